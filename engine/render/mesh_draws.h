/* Hands batches to the driver. */
#pragma once
#include "render/batches.h"
#include "render/samplers.h"

/* Zeroed is empty. */
typedef struct OrrMeshDraws {
    OrrStream instances, material_blocks;
    OrrSamplers samplers;
    bool is_whole; /* The last upload succeeded. */
    bool has_warned_of_maps;
} OrrMeshDraws;

/* Uploads the batches' instances and materials. They can then be drawn many times. */
bool orr_mesh_draws_upload(OrrMeshDraws *draws, const OrrBatches *batches, const OrrFrame *frame,
                           OrrError *err);
bool orr_mesh_draws_draw(OrrMeshDraws *draws, const OrrFrame *frame, const OrrBatch *batch,
                         OrrError *err);
void orr_mesh_draws_free(OrrDevice *device, OrrMeshDraws *draws);
