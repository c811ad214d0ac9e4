/* Occlusion culling. The largest meshes in view are rasterised on the CPU, coarsely, into the cells
 * that they cover wholly, so what is said to be hidden always is. It is for software renderers, to
 * which a hidden mesh costs nearly as much as a seen one. */
#pragma once
#include "render/geometry/batches.h"

/* Zeroed is empty. */
typedef struct OrrOccluders {
    int columns, rows, cell; /* `cell` is a side, in pixels. */
    /* By cell. All is hidden that has less nearness, which is linear across a triangle's picture:
     * the inverse of depth or, in a parallel view, its negative. */
    ORR_ARRAY(float) nearness;
    ORR_ARRAY(struct OrrCoverCell) cover; /* Of the mesh at hand. */
    ORR_ARRAY(struct OrrCoverVertex) vertices;
} OrrOccluders;

/* False if it found none worth the work. */
bool orr_occluders_draw(OrrOccluders *occluders, const OrrBatches *seen, const OrrFrame *frame,
                        bool has_sky);
/* Gives `out` the list and the instances of `seen`, less what is hidden. */
void orr_occluders_cull(const OrrOccluders *occluders, const OrrFrame *frame,
                        const OrrBatches *seen, OrrBatches *out);
/* The pixels in which the sky or the background may show. Zeroed is none. */
OrrGpuRect orr_occluders_gap(const OrrOccluders *occluders);
void orr_occluders_free(OrrOccluders *occluders);
