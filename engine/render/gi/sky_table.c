#include "render/gi/sky_table.h"
#include "render/shader/pass.h"

#include <stdlib.h>

enum { TEXELS = ORR_SKY_SIDE * ORR_SKY_SIDE, ROWS = ORR_SKY_SIDE + ORR_IRRADIANCE_SIDE };

/* Times the mean; and the share of all the light below which peaks are not worth a ray. */
static const float brightest_base = 4, least_peaks = 0.05F;

static OrrLanes direction_at(size_t texel, OrrSample2 within) {
    size_t row = texel / ORR_SKY_SIDE;
    return orr_from_octahedral(((float)(texel % ORR_SKY_SIDE) + within.u) * 2 / ORR_SKY_SIDE - 1,
                               ((float)row + within.v) * 2 / ORR_SKY_SIDE - 1);
}

static float solid_angle_of(size_t texel) {
    float nearness = orr_lanes_sum(orr_lanes_abs(direction_at(texel, (OrrSample2){0.5F, 0.5F})));
    return nearness * nearness * nearness * 4 / TEXELS;
}

static void take_peaks(OrrSkyTable *sky) {
    double all = 0, above = 0;
    for (size_t i = 0; i < TEXELS; i++)
        all += orr_lanes_sum(sky->texels[i]) * solid_angle_of(i);
    float limit = brightest_base * (float)(all / (4 * ORR_PI));
    for (size_t i = 0; i < TEXELS; i++)
        above += fmaxf(orr_lanes_sum(sky->texels[i]) - limit, 0) * solid_angle_of(i);
    sky->peaks.count = sky->totals.count = 0;
    double total = 0;
    for (size_t i = 0; above > all * least_peaks && i < TEXELS; i++) {
        float brightness = orr_lanes_sum(sky->texels[i]);
        if (brightness <= limit)
            continue;
        total += (brightness - limit) * solid_angle_of(i);
        ORR_PUSH(sky->totals, (float)total);
        ORR_PUSH(sky->peaks,
                 orr_lanes_with(sky->texels[i] * ((float)above / brightness), (float)i));
        sky->texels[i] *= limit / brightness;
    }
}

void orr_sky_table_update(OrrSkyTable *sky, const OrrFrame *frame) {
    const OrrFrameBlock *block = &frame->block;
    const float numbers[] = {block->environment_turn[0], block->environment_turn[1],
                             block->environment_scale, block->ambient};
    uint64_t hash = orr_hash_bytes(frame->environment_hash ^ frame->programs->files.hash, numbers,
                                   sizeof numbers);
    if (sky->texels && hash == sky->hash)
        return;
    OrrFrame patient = *frame;
    patient.is_trial = false;
    sky->hash = hash;
    sky->texels =
        sky->texels ? sky->texels : orr_alloc((size_t)ORR_SKY_SIDE * ROWS, sizeof(OrrLanes));
    orr_gpu_texture_fit(
        frame->gpu, &sky->image,
        (OrrGpuTextureDesc){"occlusion's sky", ORR_GPU_2D, ORR_GPU_RGBA32F, ORR_SKY_SIDE, ROWS});
    orr_pass_begin(&patient, (OrrGpuPassDesc){sky->image.desc.label, {{&sky->image}}});
    orr_pass_draw_full_screen(&patient,
                              (OrrVariant){"gi/sky_table",
                                           {.ENVIRONMENT = frame->lighting.ENVIRONMENT,
                                            .FOOTPRINTS = frame->lighting.FOOTPRINTS}},
                              (OrrGpuState){0});
    orr_gpu_texture_read(frame->gpu, &sky->image, sky->texels);
    take_peaks(sky);
}

OrrLanes orr_sky_irradiance(const OrrSkyTable *sky, OrrLanes normal) {
    OrrSample2 at = orr_to_octahedral(normal);
    OrrLanes place = orr_lanes_max(
        ((OrrLanes){at.u, at.v} + 1) * ((ORR_IRRADIANCE_SIDE - 1) * 0.49999F), orr_lanes(0));
    int x = (int)place[0], y = (int)place[1];
    const OrrLanes *low = &sky->texels[TEXELS + y * ORR_SKY_SIDE + x], *high = low + ORR_SKY_SIDE;
    float across = place[0] - (float)x, up = place[1] - (float)y;
    return (low[0] + (low[1] - low[0]) * across) * (1 - up) +
           (high[0] + (high[1] - high[0]) * across) * up;
}

OrrLanes orr_sky_sample_peaks(const OrrSkyTable *sky, OrrSample2 pair, OrrLanes *direction) {
    OrrLanes peak = sky->peaks.items[orr_pick(sky->totals.items, sky->totals.count, &pair.u)];
    *direction = direction_at((size_t)peak[3], pair);
    return orr_lanes_with(peak, 0);
}

void orr_sky_table_free(OrrGpu *gpu, OrrSkyTable *sky) {
    free(sky->texels);
    free(sky->peaks.items);
    free(sky->totals.items);
    orr_gpu_texture_free(gpu, &sky->image);
    *sky = (OrrSkyTable){0};
}
