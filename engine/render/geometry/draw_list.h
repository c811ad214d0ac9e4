/* A draw list: batches with their instances and materials on the GPU, which passes can draw any
 * number of times. */
#pragma once
#include "render/geometry/batches.h"

/* Zeroed is empty. */
typedef struct OrrDrawList {
    OrrBatches batches;
    OrrGpuBuffer instances, material_blocks;
    const OrrGpuBuffer *blocks; /* Its own, or those of the list that it is a part of. */
    OrrSortList backdrops, spare;
    bool has_warned_of_maps;
} OrrDrawList;

/* Finds and uploads the meshes to be drawn: those in view, or the frame's casters. */
void orr_draw_list_gather(OrrDrawList *list, const OrrFrame *frame);
/* Uploads a list whose batches have been given some of those of `whole`. */
void orr_draw_list_upload_part(OrrDrawList *list, const OrrDrawList *whole, const OrrFrame *frame);
/* These draw in the pass that has been begun. Where the frame's display is RADIANCE, glass is left
 * out. A batch's own culling and winding replace those of `state`. */
void orr_draw_list_draw_opaque(OrrDrawList *list, const OrrFrame *frame, OrrGpuState state);
void orr_draw_list_draw_blended(OrrDrawList *list, const OrrFrame *frame, const OrrBatch *batch);
void orr_draw_list_draw(OrrDrawList *list, const OrrFrame *frame, const OrrBatch *batch,
                        OrrGpuState state);
void orr_draw_list_free(OrrGpu *gpu, OrrDrawList *list);
