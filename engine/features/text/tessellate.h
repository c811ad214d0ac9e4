/* Tessellation: from a glyph's contours to triangles, by trapezoidal decomposition. Contours may
 * overlap and cross, and no vertex lies within another triangle's side, so there are no cracks. */
#pragma once
#include "text/face.h"

typedef struct OrrFlatPoint {
    float x, y;
} OrrFlatPoint;

/* Part of the outline, with ink on its left. */
typedef struct OrrGlyphWall {
    OrrFlatPoint ends[2], normals[2];
} OrrGlyphWall;

typedef struct OrrGlyphMesh {
    ORR_ARRAY(OrrFlatPoint) points;
    ORR_ARRAY(uint32_t) corners; /* Three points for each triangle, anticlockwise. */
    ORR_ARRAY(OrrGlyphWall) walls;
} OrrGlyphMesh;

OrrGlyphMesh orr_tessellate(const OrrOutlineEdges *outline);
void orr_glyph_mesh_free(OrrGlyphMesh *mesh);
