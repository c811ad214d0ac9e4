/* An environment cut into a few beams of light, which are narrow where it is bright. */
#pragma once
#include "core/base.h"

enum { ORR_MAX_BEAMS = 128 };

typedef struct OrrBeam {
    float direction[3]; /* Towards the light. */
    float spread;       /* The radius of a disc like it, one unit away. */
    float light[3];     /* Radiance times solid angle. */
    float area;         /* Solid angle. */
} OrrBeam;

/* `radiance` is the faces of a cube map, at least 16 texels a side, or NULL for even light of 1.
 * Neighbours in `beams` are near in the sky, so every nth beam is a fair sample of it. */
void orr_beams_cut(const float *radiance, int side, OrrBeam *beams, int count);
