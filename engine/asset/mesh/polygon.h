/* Cuts faces of any shape into triangles. */
#pragma once
#include "core/memory.h"

typedef struct OrrPolygonCorner {
    double position[3];
    /* The rest is the cutter's own. */
    double x, y;
    uint32_t previous, next;
    bool is_cut;
} OrrPolygonCorner;

/* Zeroed is empty. One serves for any number of faces in turn. */
typedef struct OrrPolygon {
    ORR_ARRAY(OrrPolygonCorner) corners; /* The caller's: at least three, in order. */
    ORR_ARRAY(uint32_t) triangles;       /* The answer: three corners for each. */
    ORR_ARRAY(uint32_t) hollows;
    uint64_t steps; /* The work done so far. A concave face takes about its corners squared. */
} OrrPolygon;

/* The direction that the face looks in, of length 1, or zero if it has no area. */
void orr_polygon_normal(const OrrPolygon *polygon, double normal[3]);
/* Makes two triangles fewer than there are corners, wound as the face is. They cover exactly a face
 * that does not cross itself; it may touch itself, as one with a bridge to a hole does. False if
 * `steps` went over the limit. */
bool orr_polygon_cut(OrrPolygon *polygon, uint64_t step_limit);
void orr_polygon_free(OrrPolygon *polygon);
