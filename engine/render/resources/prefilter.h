/* An environment blurred by the GGX lobes of rising roughnesses. The lobe of roughness 1 is the
 * cosine, so the last level is also the diffuse light. Each level is an octahedral map of half the
 * side of the one before, less a spare last row and column, so that texels lie on all of
 * its seams and folds. A texture holds them in a row. */
#pragma once
#include "asset/image/image.h"
#include "core/jobs.h"

enum {
    ORR_PREFILTER_SIDE = 640,
    ORR_PREFILTER_LEVELS = 6,
    ORR_PREFILTER_TEXELS = 640 * 640 + 320 * 320 + 160 * 160 + 80 * 80 + 40 * 40 + 20 * 20,
    ORR_PREFILTER_VERSION = 3, /* Names the cached files: raise it when the result changes. */
};

typedef struct OrrPrefiltered {
    uint64_t checksum; /* For the cache to fill. */
    float scale;
    uint32_t texels[ORR_PREFILTER_TEXELS]; /* Packed radiance by level and row. */
} OrrPrefiltered;

float orr_prefilter_roughness(int level);
/* The unit direction at a place in a level, in texels from the centre of its first. */
void orr_octahedral_direction(float x, float y, int side, float direction[3]);

/* `scale` is what orr_radiance_limit gave for the equirectangular image. */
void orr_prefilter(const OrrImage *image, float scale, OrrJobs *jobs, OrrPrefiltered *out);
