/* The light of one layer of a picture's surfaces, from its G-buffer to the textures that meshes
 * read. */
#pragma once
#include "render/gi/mirrors.h"

typedef struct OrrLitGrid {
    OrrSurfelGrid now, before;
    ORR_ARRAY(OrrSurfelLight) light;
} OrrLitGrid;

/* Zeroed is empty. */
typedef struct OrrOcclusionLayer {
    OrrGBuffer gbuffer;
    OrrLitGrid seen, mirrored;
    size_t surfel_count, mirror_count; /* Those that show something, in both; and the sharp. */
    ORR_ARRAY(OrrLanes) upload;
    OrrGpuTexture light, mirrors; /* As shaders/gi/occlusion.glsl reads them. */
} OrrOcclusionLayer;

/* Takes a surfel from each square of its G-buffer that is `stride` texels a side. */
void orr_layer_find_surfels(OrrOcclusionLayer *layer, const OrrTracer *tracer, int stride,
                            OrrJobs *jobs);
/* Each grid has its own history, unless `desc` keeps none. */
void orr_layer_light(OrrOcclusionLayer *layer, OrrGatherDesc desc, OrrDenoiser *denoiser,
                     const OrrFrame *frame);
void orr_layer_free(OrrGpu *gpu, OrrOcclusionLayer *layer);
