/* Image-based light, the sky and fog: what the world's Environment adds to a frame. */
#pragma once
#include "render/lighting/physical_sky.h"

/* Completes the frame's block, inputs and defines, for meshes that have these defines between them.
 * Returns the sky's texture, or NULL. */
const OrrGpuTexture *orr_environment_prepare(OrrFrame *frame, OrrPhysicalSky *physical,
                                             const OrrDefines *meshes, bool is_lit);
/* In the pass that has been begun, behind what that has drawn. */
void orr_environment_draw_sky(const OrrFrame *frame, const OrrGpuTexture *sky, OrrGpuRect scissor);
