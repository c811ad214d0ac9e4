/* The clear sky of `Environment.map = "sky"`, for a sun of one lux towards +X. Only the sun's
 * height changes it: the environment's turn and scale do the rest. */
#pragma once
#include "render/frame.h"

/* Zeroed is empty. */
typedef struct OrrPhysicalSky {
    OrrGpuTexture image, light; /* As an environment asset's, the second of half the side. */
    uint64_t hash;
    float turn, scale;
    float disc[4], disc_light[4]; /* The sun's direction and radius; and its radiance. */
} OrrPhysicalSky;

/* Also gives the frame its sun. */
void orr_physical_sky_update(OrrPhysicalSky *sky, OrrFrame *frame);
void orr_physical_sky_free(OrrGpu *gpu, OrrPhysicalSky *sky);
