/* Global illumination: what meshes block of the environment's light, and what they send each other.
 *
 * The GPU draws a G-buffer of the view. From a grid of its points, the CPU traces paths through the
 * whole scene, so that their light owes nothing to the camera. It is filtered, and read by the
 * meshes' shaders. A picture that is saved traces all of its paths at once. Any other traces a few,
 * and adds them to those of the pictures before. */
#pragma once
#include "render/gi/layer.h"

/* Zeroed is empty. */
typedef struct OrrOcclusion {
    OrrTracer tracer;
    OrrOcclusionLayer layers[2]; /* Of opaque meshes, and of the nearest that is seen through. */
    OrrDenoiser denoiser;
    OrrGpuTexture depth;
    uint64_t world_hash, view_hash, pictures;
    double drawn_at, changed_at; /* When it last was, and the world last did. */
    double paths;                /* Traced since the view or the world changed. */
} OrrOcclusion;

/* Works it out for the meshes that are `seen`, and shares it with the frame's passes. */
void orr_occlusion_draw(OrrOcclusion *occlusion, OrrDrawList *seen, OrrFrame *frame);
void orr_occlusion_free(OrrGpu *gpu, OrrOcclusion *occlusion);
