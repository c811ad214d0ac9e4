/* Global illumination: what meshes block of the environment's light, and what they send each other.
 *
 * The environment is cut into samples, each with a small depth map of the whole scene. A G-buffer
 * holds the view at a reduced size, with its light, depth and normals. From each of its pixels,
 * rays go along the samples: a map says whether a ray is blocked, and a march through the G-buffer
 * finds what blocks it, and whatever is too small for the maps. Each round is lit by the one
 * before, and so adds a bounce. Emissive meshes become virtual point lights, which have depth maps
 * too, and need no rays. */
#pragma once
#include "render/geometry/draw_list.h"
#include "render/gi/environment_samples.h"

/* Zeroed is empty. */
typedef struct OrrOcclusion {
    /* Along the axes of the environment's image. */
    OrrEnvironmentSample samples[ORR_MAX_ENVIRONMENT_SAMPLES];
    int sample_count;
    uint64_t sample_source; /* That environment's hash, or 0 for none. */
    OrrGpuBuffer block;
    OrrGpuTexture maps, gbuffer, gbuffer_depth;
    OrrGpuTexture result, spare; /* Each pass reads one and draws to the other. */
} OrrOcclusion;

/* Works it out for the meshes that are `seen`, with `casters` as room to work in, and shares it
 * with the frame's passes. */
void orr_occlusion_draw(OrrOcclusion *occlusion, OrrDrawList *seen, OrrDrawList *casters,
                        OrrFrame *frame);
void orr_occlusion_free(OrrGpu *gpu, OrrOcclusion *occlusion);
