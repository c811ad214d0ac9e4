/* Importance sampling: an environment cut into a few cones of light, which are narrow where it is
 * bright. */
#pragma once
#include "core/base.h"

enum { ORR_MAX_ENVIRONMENT_SAMPLES = 128 };

typedef struct OrrEnvironmentSample {
    float direction[3]; /* Towards the light. */
    float spread;       /* The radius of a disc like it, one unit away. */
    float light[3];     /* Radiance times solid angle. */
    float area;         /* Solid angle. */
} OrrEnvironmentSample;

/* `radiance` is the prefiltered texture's texels, or NULL for even light of 1.
 * Neighbours in `samples` are near in the sky, so every nth one covers it evenly. */
void orr_environment_sample(const float *radiance, int side, OrrEnvironmentSample *samples,
                            int count);
