/* Cascaded shadow maps: where those of a directional light lie, and what each must hold. */
#pragma once
#include "render/lighting/shadows.h"

/* Fills up to ORR_MAX_CASCADES maps, and returns how many. `light` has its direction, and gets its
 * shadow's axis and depth. */
int orr_cascades_plan(const OrrReceivers *receivers, const OrrFrame *frame, OrrGpuLight *light,
                      OrrCascades *cascades, OrrShadowMap *maps);
