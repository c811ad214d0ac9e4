/* The environment and the ambient, as paths see them. What is much brighter than the rest, such as
 * a sun, is taken out as *peaks*, at which paths aim; they find the *base* by chance. */
#pragma once
#include "render/frame.h"
#include "render/gi/sampling.h"

enum { ORR_SKY_SIDE = 128, ORR_IRRADIANCE_SIDE = 17 }; /* As in shaders/gi/sky_table.frag. */

/* Zeroed is empty. */
typedef struct OrrSkyTable {
    OrrLanes *texels;          /* Two octahedral maps: the base, and below that the irradiance. */
    ORR_ARRAY(OrrLanes) peaks; /* The light of each over its chance, and then its texel. */
    ORR_ARRAY(float) totals;
    uint64_t hash;
    OrrGpuTexture image;
} OrrSkyTable;

void orr_sky_table_update(OrrSkyTable *sky, const OrrFrame *frame);
void orr_sky_table_free(OrrGpu *gpu, OrrSkyTable *sky);

static inline OrrLanes orr_sky_base(const OrrSkyTable *sky, OrrLanes direction) {
    OrrSample2 at = orr_to_octahedral(direction);
    OrrLanes place =
        orr_lanes_max(((OrrLanes){at.u, at.v} + 1) * (ORR_SKY_SIDE * 0.49999F), orr_lanes(0));
    return sky->texels[(int)place[1] * ORR_SKY_SIDE + (int)place[0]];
}

/* The mean radiance that a surface sees of all of it. */
OrrLanes orr_sky_irradiance(const OrrSkyTable *sky, OrrLanes normal);
/* There must be a peak. Returns an estimate of the light of all, as if it came from `direction`. */
OrrLanes orr_sky_sample_peaks(const OrrSkyTable *sky, OrrSample2 pair, OrrLanes *direction);
