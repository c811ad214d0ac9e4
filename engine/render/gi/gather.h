/* The final gather: sends paths from a grid of surfels, and adds up what they bring.
 *
 * What is near a surfel changes quickly from one to the next, but needs few paths; what is far
 * needs many, but changes slowly. So their sums are kept apart, to be filtered by different widths.
 * Each is only ever divided by another that was filtered alike. */
#pragma once
#include "render/gi/paths.h"
#include "render/gi/surfels.h"

typedef enum OrrSum {
    /* Filtered narrowly. */
    ORR_SUM_NEAR,        /* The direct light of near meshes, and that of lamps; then the paths. */
    ORR_SUM_NEAR_ALBEDO, /* Then the paths that met nothing near. */
    ORR_SUM_BASE_PASSED, /* The sky's base along those. */
    ORR_SUM_PEAKS_PASSED,
    ORR_SUM_SKY, /* All of it, blocked or not. */
    /* Filtered by the roughness. */
    ORR_SUM_GLOSS, /* Direct light; then the paths. */
    ORR_SUM_GLOSS_ALBEDO,
    ORR_SUM_GLOSS_SKY, /* Its brightness where it was seen, and everywhere. */
    /* Filtered widely. */
    ORR_SUM_FAR,        /* The light of far meshes; then the paths that met nothing near. */
    ORR_SUM_FAR_SKY,    /* As for gloss, along those. */
    ORR_SUM_NEAR_LATER, /* Then its weight. */
    ORR_SUM_GLOSS_LATER,
    ORR_SUM_COUNT,
} OrrSum;

typedef struct OrrSums {
    OrrLanes of[ORR_SUM_COUNT];
} OrrSums;

/* Zeroed is empty. */
typedef struct OrrSurfelGrid {
    int width, height;
    OrrFrustum frustum;
    ORR_ARRAY(OrrSurfel) surfels;
    ORR_ARRAY(OrrSums) sums;
} OrrSurfelGrid;

typedef struct OrrGatherDesc {
    const OrrTracer *tracer;
    int paths; /* From each surfel: a power of two. */
    uint64_t seed;
    const OrrSurfelGrid *history; /* An earlier picture's, to build on; or NULL. */
    float kept;                   /* The share of that which still counts, */
    float most_paths, most_gloss; /* up to so many. */
} OrrGatherDesc;

/* Fills the sums of a grid that has its surfels. */
void orr_gather(OrrSurfelGrid *grid, const OrrGatherDesc *desc, OrrJobs *jobs);

/* How far a glossy lobe is traced, rather than taken to see what the matt one does. */
static inline float orr_gloss_share(float roughness) {
    return ORR_CLAMP((0.75F - roughness) * 4, 0, 1);
}
