/* What is done to linear light, before tone mapping: the mean of samples, depth of field, and
 * the scene's own effect.
 *
 * Meshes write their light beside the colour that they would have had anyway. What tone mapping the
 * light does not explain of that colour is its *residual*, which keeps unlit colours, fog and
 * antialiased edges as they were. It is carried along, and added back at the end. */
#pragma once
#include "render/geometry/draw_list.h"

/* Zeroed is empty. Each pair has the light and alpha, and then the colour or residual and levelled
 * depth. */
typedef struct OrrDevelop {
    OrrGpuTexture drawn, sharp[2], blurred[2], reach;
    OrrGpuTexture other_depth; /* Of what else a pixel shows, through glass or over all. */
} OrrDevelop;

bool orr_develop_is_needed(const OrrFrame *frame);
/* The forward pass's second output. */
OrrGpuOutput orr_develop_prepare(OrrDevelop *develop, const OrrFrame *frame, int samples,
                                 const float background[4]);
/* Takes in what that pass drew. */
void orr_develop_collect(OrrDevelop *develop, const OrrFrame *frame, OrrDrawList *seen,
                         const OrrGpuTexture *scene, const OrrGpuTexture *depth);
/* Replaces the scene, and fills `glare` if there is one. */
void orr_develop_finish(OrrDevelop *develop, const OrrFrame *frame, const OrrGpuTexture *scene,
                        const OrrGpuTexture *glare);
void orr_develop_free(OrrGpu *gpu, OrrDevelop *develop);
