/* An environment blurred by the GGX lobes of rising roughnesses, as the levels of a cube map. The
 * lobe of roughness 1 is the cosine, so the last level is also the diffuse light. */
#pragma once
#include "asset/image/image.h"
#include "core/jobs.h"

enum {
    ORR_PREFILTER_SIDE = 256,
    ORR_PREFILTER_LEVELS = 6,
    ORR_PREFILTER_TEXELS = 6 * (256 * 256 + 128 * 128 + 64 * 64 + 32 * 32 + 16 * 16 + 8 * 8),
    ORR_PREFILTER_VERSION = 1, /* Names the cached files: raise it when the result changes. */
};

typedef struct OrrPrefiltered {
    uint64_t checksum; /* For the cache to fill. */
    float scale;
    uint32_t texels[ORR_PREFILTER_TEXELS]; /* Packed radiance by level, face (OpenGL's) and row. */
} OrrPrefiltered;

float orr_prefilter_roughness(int level);
/* The unit direction through a face, where `s` and `t` run from 0 to 1. */
void orr_cube_direction(int face, float s, float t, float direction[3]);

/* `scale` is what orr_radiance_limit gave for the equirectangular image. */
void orr_prefilter(const OrrImage *image, float scale, OrrJobs *jobs, OrrPrefiltered *out);
