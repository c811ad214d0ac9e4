/* The tiles of a picture that meshes may touch. Clearing and resolving samples is much of the cost
 * of a model on a plain background, and is needed only there. */
#pragma once
#include "render/geometry/batches.h"

/* Zeroed is empty. */
typedef struct OrrTiles {
    ORR_ARRAY(OrrGpuRect) rects; /* At least one. They do not overlap. */
    OrrGpuBuffer places;         /* Their corners, from 0 to 1. */
    float share;                 /* Of the picture. */
} OrrTiles;

/* With no `batches`, it takes all. With `is_of_lit`, unlit meshes are left out. */
void orr_tiles_find(OrrTiles *tiles, const OrrBatches *batches, const OrrFrame *frame,
                    bool is_of_lit);
/* Covers them with a shader, in a pass of any size. */
void orr_tiles_draw(const OrrTiles *tiles, const OrrFrame *frame, OrrVariant shader);
void orr_tiles_free(OrrGpu *gpu, OrrTiles *tiles);
