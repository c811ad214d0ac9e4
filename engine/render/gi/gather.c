#include "render/gi/gather.h"

/* What is near is within about this share of the picture's height. */
static const float nearness = 0.12F;
static const float faint = 1e-12F; /* Added to the sky, so that its ratios exist in the dark. */

typedef struct Gathering {
    OrrSurfelGrid *grid;
    const OrrGatherDesc *desc;
    uint64_t seeds[4];
} Gathering;

enum { MATT, GLOSS, PEAKS, LAMPS };

/* One surfel's work. */
typedef struct Start {
    const OrrTracer *tracer;
    const OrrSurfel *surfel;
    OrrLanes *sums;
    uint64_t random;
    float near;
    bool has_gloss;
} Start;

static void send_matt(Start *start, OrrSample2 pair) {
    const OrrSurfel *surfel = start->surfel;
    OrrLanes *sums = start->sums;
    OrrRay ray = orr_surfel_ray(
        surfel, orr_above(orr_cosine_direction(surfel->normal, pair), surfel->face), 1e30F);
    float cosine = ORR_MAX(orr_lanes_dot(ray.direction, surfel->normal), 1e-6F);
    OrrPathLight path = orr_trace_path(start->tracer, &ray, cosine, &start->random);
    OrrLanes sky = orr_sky_base(&start->tracer->sky, ray.direction) + faint;
    float far = ORR_CLAMP(path.distance / start->near - 0.5F, 0, 1), near = 1 - far;
    float weight = near * orr_lanes_sum(path.albedo), brightness = orr_lanes_sum(sky) * far;
    sums[ORR_SUM_NEAR] += orr_lanes_with(path.direct * near, 1);
    sums[ORR_SUM_NEAR_ALBEDO] += orr_lanes_with(path.albedo * near, far);
    sums[ORR_SUM_NEAR_LATER] += orr_lanes_with(path.later, 1) * weight;
    sums[ORR_SUM_BASE_PASSED] += sky * far;
    sums[ORR_SUM_SKY] += sky;
    sums[ORR_SUM_FAR] += orr_lanes_with(path.direct + path.albedo * path.later, 1) * far;
    sums[ORR_SUM_FAR_SKY] += (OrrLanes){path.distance < INFINITY ? 0 : brightness, brightness};
}

static void send_gloss(Start *start, OrrSample2 pair) {
    const OrrSurfel *surfel = start->surfel;
    OrrLanes direction =
        orr_reflect(surfel->incoming, orr_microfacet(surfel->bumped, surfel->roughness, pair));
    OrrRay ray = orr_surfel_ray(surfel, orr_above(direction, surfel->face), 1e30F);
    OrrPathLight path = orr_trace_path(start->tracer, &ray, 0, &start->random);
    float brightness = orr_lanes_sum(orr_sky_base(&start->tracer->sky, ray.direction)) + faint;
    start->sums[ORR_SUM_GLOSS] += orr_lanes_with(path.direct, 1);
    start->sums[ORR_SUM_GLOSS_ALBEDO] += path.albedo;
    start->sums[ORR_SUM_GLOSS_LATER] += orr_lanes_with(path.later, 1) * orr_lanes_sum(path.albedo);
    start->sums[ORR_SUM_GLOSS_SKY] +=
        (OrrLanes){path.distance < INFINITY ? 0 : brightness, brightness};
}

/* How densely the glossy lobe sends rays that way. */
static float gloss_density(const OrrSurfel *surfel, OrrLanes direction) {
    OrrLanes halfway = orr_lanes_unit(direction - surfel->incoming);
    float alpha = ORR_MAX(surfel->roughness * surfel->roughness, 0.02F);
    float cosine = ORR_MAX(orr_lanes_dot(halfway, surfel->bumped), 0);
    float spread = 1 + cosine * cosine * (alpha * alpha - 1);
    return alpha * alpha * cosine /
           (4 * (float)ORR_PI * spread * spread *
            ORR_MAX(orr_lanes_dot(halfway, direction), 0.05F));
}

static void aim_at_peaks(Start *start, OrrSample2 pair) {
    const OrrSurfel *surfel = start->surfel;
    OrrLanes direction, light = orr_sky_sample_peaks(&start->tracer->sky, pair, &direction);
    float cosine = orr_lanes_dot(direction, surfel->normal);
    if (cosine <= 0)
        return;
    OrrRay ray = orr_surfel_ray(surfel, orr_above(direction, surfel->face), 1e30F);
    float open = !orr_ray_is_blocked(&start->tracer->scene, &ray, false);
    start->sums[ORR_SUM_SKY] += light * (cosine / (float)ORR_PI);
    start->sums[ORR_SUM_PEAKS_PASSED] += light * (open * cosine / (float)ORR_PI);
    if (start->has_gloss)
        start->sums[ORR_SUM_GLOSS_SKY] +=
            (OrrLanes){open, 1} * (orr_lanes_sum(light) * gloss_density(surfel, direction));
}

static void aim_at_lamps(Start *start, OrrSample2 pair) {
    const OrrSurfel *surfel = start->surfel;
    const OrrTracer *tracer = start->tracer;
    OrrLightSample sample = orr_sample_lamps(&tracer->lights, &tracer->scene, surfel->position,
                                             surfel->normal, pair, &start->random);
    OrrRay ray = orr_surfel_ray(surfel, sample.direction, sample.distance);
    if (orr_lanes_sum(sample.light) > 0 && orr_lanes_dot(ray.direction, surfel->face) > 0 &&
        !orr_ray_is_blocked(&tracer->scene, &ray, false))
        start->sums[ORR_SUM_NEAR] += orr_lanes_with(sample.light, 0);
}

static OrrLanes apparent_position(const OrrSurfelGrid *grid, int x, int y, float depth) {
    const OrrFrustum *frustum = &grid->frustum;
    OrrLanes aside =
        orr_lanes_of(frustum->rays[0]) * (((float)x * 2 + 1) / (float)grid->width - 1) +
        orr_lanes_of(frustum->rays[1]) * (((float)y * 2 + 1) / (float)grid->height - 1);
    return orr_lanes_of(frustum->eye) + orr_lanes_of(frustum->rays[2]) * depth +
           aside * orr_frustum_spread(frustum, depth);
}

/* The sums of an earlier surfel at the same place, or NULL. Rounding by chance keeps a slow motion
 * from dragging them along. */
static const OrrSums *recall(const OrrSurfelGrid *old, const OrrSurfel *surfel, OrrLanes apparent,
                             OrrSample2 chance) {
    float at[3];
    orr_frustum_locate(&old->frustum, (float[]){apparent[0], apparent[1], apparent[2]}, at);
    float spread = orr_frustum_spread(&old->frustum, at[2]);
    float x = (at[0] / (spread * old->frustum.slopes[0]) + 1) * (float)old->width / 2 - 0.5F;
    float y = (at[1] / (spread * old->frustum.slopes[1]) + 1) * (float)old->height / 2 - 0.5F;
    if (!(at[2] > 0 && x > -2 && y > -2 && x < (float)old->width + 1 && y < (float)old->height + 1))
        return NULL;
    const float roundings[][2] = {
        {0.02F + chance.u * 0.96F, 0.02F + chance.v * 0.96F}, {0, 0}, {1, 1}};
    for (size_t i = 0; i < ORR_COUNT(roundings); i++) {
        int index = ORR_CLAMP((int)(y + roundings[i][1]), 0, old->height - 1) * old->width +
                    ORR_CLAMP((int)(x + roundings[i][0]), 0, old->width - 1);
        const OrrSurfel *then = &old->surfels.items[index];
        if (then->size > 0 && orr_lanes_dot(then->normal, surfel->normal) > 0.85F &&
            fabsf(orr_lanes_dot(then->position - surfel->position, surfel->face)) <
                1.5F * (then->size + surfel->size))
            return &old->sums.items[index];
    }
    return NULL;
}

static void inherit(const Gathering *job, int x, int y, Start *start) {
    const OrrGatherDesc *desc = job->desc;
    const OrrSums *old = desc->history
                             ? recall(desc->history, start->surfel,
                                      apparent_position(job->grid, x, y, start->surfel->depth),
                                      orr_random_pair(&start->random))
                             : NULL;
    if (!old) {
        *(OrrSums *)start->sums = (OrrSums){0};
        return;
    }
    float matt = ORR_MIN(desc->kept, desc->most_paths / old->of[ORR_SUM_NEAR][3]);
    float gloss = ORR_MIN(matt, desc->most_gloss / (old->of[ORR_SUM_GLOSS][3] + 1e-9F));
    for (int i = 0; i < ORR_SUM_COUNT; i++) {
        OrrLanes kept = old->of[i] * (i >= ORR_SUM_GLOSS && i < ORR_SUM_FAR ? gloss : matt);
        /* What has all but faded would become subnormal, and slow. */
        start->sums[i] = (OrrLanes)((kept > 1e-20F) & (OrrLaneMask)kept);
    }
}

static uint32_t spread_bits(uint32_t x) {
    x = (x | x << 8) & 0x00FF00FF;
    x = (x | x << 4) & 0x0F0F0F0F;
    x = (x | x << 2) & 0x33333333;
    return (x | x << 1) & 0x55555555;
}

/* Surfels take their points in Morton's order, so that those of any square of them are even too
 * (Ahmed and Wonka, 2020). */
static void gather_at(const Gathering *job, int x, int y) {
    const OrrGatherDesc *desc = job->desc;
    const OrrSurfel *surfel = &job->grid->surfels.items[y * job->grid->width + x];
    if (!(surfel->size > 0))
        return; /* Nothing reads its sums. */
    uint32_t first =
        (spread_bits((uint32_t)x) | spread_bits((uint32_t)y) << 1) * (uint32_t)desc->paths;
    Start start = {desc->tracer,
                   surfel,
                   job->grid->sums.items[y * job->grid->width + x].of,
                   orr_hash_mix(job->seeds[MATT], first),
                   surfel->size * (float)job->grid->height * nearness,
                   surfel->is_glossy && orr_gloss_share(surfel->roughness) > 0};
    inherit(job, x, y, &start);
    for (uint32_t index = first; index != first + (uint32_t)desc->paths; index++) {
        start.random = orr_hash_mix(job->seeds[GLOSS], index);
        send_matt(&start, orr_even_pair(index, job->seeds[MATT]));
        if (start.has_gloss)
            send_gloss(&start, orr_even_pair(index, job->seeds[GLOSS]));
        if (desc->tracer->sky.peaks.count)
            aim_at_peaks(&start, orr_even_pair(index, job->seeds[PEAKS]));
        if (desc->tracer->lights.lamps.count)
            aim_at_lamps(&start, orr_even_pair(index, job->seeds[LAMPS]));
    }
}

static void gather_rows(void *user, size_t begin, size_t end) {
    const Gathering *job = user;
    for (int y = (int)begin; y < (int)end; y++)
        for (int x = 0; x < job->grid->width; x++)
            gather_at(job, x, y);
}

void orr_gather(OrrSurfelGrid *grid, const OrrGatherDesc *desc, OrrJobs *jobs) {
    Gathering job = {grid, desc};
    for (size_t i = 0; i < ORR_COUNT(job.seeds); i++)
        job.seeds[i] = orr_hash_mix(orr_hash_mix(0, desc->seed), i);
    ORR_RESERVE(grid->sums, grid->sums.count = grid->surfels.count);
    orr_jobs_for(jobs, (size_t)grid->height, 1, gather_rows, &job);
}
