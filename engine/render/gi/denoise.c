#include "render/gi/denoise.h"

#include <stdlib.h>

enum { NARROW, GLOSS, WIDE }; /* The lanes of a link: how much each kind of sum passes along it. */
enum { LINES_PER_JOB = 8 };

/* How many paths each kind would like to have under its filter. */
static const OrrLanes wanted_paths = {640, 400, 24000, 1};

typedef struct Denoising {
    OrrDenoiser *denoiser;
    const OrrSurfelGrid *grid;
    const OrrSums *from;
    OrrSurfelLight *out;
    bool is_upright;
} Denoising;

/* In texels: how far each kind's weights go before they fall to 1/e. */
static OrrLanes widths_at(const OrrSurfelGrid *grid, size_t index) {
    const OrrLanes *sums = grid->sums.items[index].of;
    float paths = sums[ORR_SUM_NEAR][3], roughness = grid->surfels.items[index].roughness;
    OrrLanes widths =
        wanted_paths / (OrrLanes){paths, ORR_MAX(sums[ORR_SUM_GLOSS][3], 1), paths, 1};
    for (int i = 0; i <= WIDE; i++)
        widths[i] = sqrtf(widths[i]) / 6;
    widths[WIDE] = ORR_MIN(widths[WIDE], (float)grid->height / 20);
    widths[GLOSS] *= 0.5F + 5 * roughness;
    return orr_lanes_min(widths, orr_lanes(ORR_MAX(widths[WIDE], widths[NARROW])));
}

static OrrLanes link_between(const OrrSurfel *a, const OrrSurfel *b, OrrLanes widths) {
    const float widest_turn = 0.22F; /* Radians. */
    if (!(b->size > 0))
        return orr_lanes(0);
    OrrLanes apart = (a->position - b->position) / ORR_MIN(a->size, b->size),
             turn = a->normal - b->normal;
    OrrLanes bump = a->bumped - b->bumped;
    float distance = sqrtf(orr_lanes_dot(apart, apart)), angle = sqrtf(orr_lanes_dot(turn, turn));
    float step = orr_lanes_dot(apart, a->normal + b->normal) / (1 + 0.05F * distance);
    if (!(distance < 1e6F))
        return orr_lanes(0);
    OrrLanes way = sqrtf(ORR_CLAMP(distance, 1, 9)) / widths + (angle / widest_turn + step * step);
    way[GLOSS] += sqrtf(orr_lanes_dot(bump, bump)) / (0.1F + a->roughness) +
                  8 * fabsf(a->roughness - b->roughness);
    OrrLanes link = 1 / (1 + way * (1 + way * (0.5F + way * 0.25F))); /* Nearly exp(-way). */
    return (OrrLanes)((link > 1e-3F) & (OrrLaneMask)link);
}

static void link_rows(void *user, size_t begin, size_t end) {
    const Denoising *job = user;
    const OrrSurfel *surfels = job->grid->surfels.items;
    size_t width = (size_t)job->grid->width;
    for (size_t i = begin * width; i < end * width; i++) {
        OrrLanes *links = &job->denoiser->links.items[i * 2];
        links[0] = links[1] = orr_lanes(0);
        if (!(surfels[i].size > 0))
            continue;
        OrrLanes widths = widths_at(job->grid, i);
        if (i % width)
            links[0] = link_between(&surfels[i], &surfels[i - 1], widths);
        if (i >= width)
            links[1] = link_between(&surfels[i], &surfels[i - width], widths);
    }
}

static inline float passed(OrrLanes link, int sum) {
    return link[sum < ORR_SUM_GLOSS ? NARROW : sum < ORR_SUM_FAR ? GLOSS : WIDE];
}

/* The constant keeps a long tail from becoming subnormal. */
static void filter_line(const OrrSums *from, OrrSums *to, const OrrLanes *links, size_t count,
                        size_t stride, OrrSums *ahead) {
    const float least = 1e-25F;
    OrrSums carried = {0};
    for (size_t i = 0; i < count; i++)
        for (int s = 0; s < ORR_SUM_COUNT; s++)
            ahead[i].of[s] = carried.of[s] =
                carried.of[s] * passed(links[i * stride * 2], s) + (from[i * stride].of[s] + least);
    carried = (OrrSums){0};
    for (size_t i = count; i-- > 0;) {
        for (int s = 0; s < ORR_SUM_COUNT; s++) {
            OrrLanes own = from[i * stride].of[s] + least;
            to[i * stride].of[s] = ahead[i].of[s] + carried.of[s];
            carried.of[s] = (carried.of[s] + own) * passed(links[i * stride * 2], s);
        }
    }
}

static void filter_lines(void *user, size_t begin, size_t end) {
    const Denoising *job = user;
    size_t width = (size_t)job->grid->width,
           count = job->is_upright ? (size_t)job->grid->height : width;
    OrrSums *ahead = orr_realloc(NULL, count, sizeof *ahead);
    for (size_t line = begin; line < end; line++) {
        size_t first = job->is_upright ? line : line * width;
        size_t stride = job->is_upright ? width : 1;
        for (size_t at = 0, run; at < count; at += run + 1) { /* No link crosses a gap. */
            size_t start = first + at * stride;
            for (run = 0;
                 at + run < count && job->grid->surfels.items[start + run * stride].size > 0;)
                run++;
            if (run)
                filter_line(job->from + start, job->denoiser->sums.items + start,
                            job->denoiser->links.items + start * 2 + job->is_upright, run, stride,
                            ahead);
        }
    }
    free(ahead);
}

static OrrLanes mean_of(OrrLanes weighted) {
    return weighted / (weighted[3] + 1e-18F);
}

static OrrSurfelLight light_of(const OrrLanes *sums, float roughness) {
    float far_open = sums[ORR_SUM_FAR_SKY][0] / (sums[ORR_SUM_FAR_SKY][1] + 1e-19F);
    OrrLanes passed_sky = sums[ORR_SUM_BASE_PASSED] * far_open + sums[ORR_SUM_PEAKS_PASSED];
    OrrSurfelLight light = {orr_lanes_min(passed_sky / sums[ORR_SUM_SKY], orr_lanes(1))};
    light.bounced =
        (sums[ORR_SUM_NEAR] + sums[ORR_SUM_NEAR_ALBEDO] * mean_of(sums[ORR_SUM_NEAR_LATER]) +
         sums[ORR_SUM_NEAR_ALBEDO][3] * mean_of(sums[ORR_SUM_FAR])) /
        sums[ORR_SUM_NEAR][3];
    light.open[3] = orr_lanes_sum(passed_sky) / orr_lanes_sum(sums[ORR_SUM_SKY]);
    light.reflected = light.bounced;
    float paths = sums[ORR_SUM_GLOSS][3], share = orr_gloss_share(roughness);
    if (paths < 0.5F)
        return light;
    OrrLanes reflected =
        (sums[ORR_SUM_GLOSS] + sums[ORR_SUM_GLOSS_ALBEDO] * mean_of(sums[ORR_SUM_GLOSS_LATER])) /
        paths;
    light.open[3] +=
        (sums[ORR_SUM_GLOSS_SKY][0] / sums[ORR_SUM_GLOSS_SKY][1] - light.open[3]) * share;
    light.reflected += (reflected - light.reflected) * share;
    return light;
}

static void resolve_rows(void *user, size_t begin, size_t end) {
    const Denoising *job = user;
    for (size_t i = begin * (size_t)job->grid->width; i < end * (size_t)job->grid->width; i++) {
        const OrrSurfel *surfel = &job->grid->surfels.items[i];
        job->out[i] = surfel->size > 0
                          ? light_of(job->denoiser->sums.items[i].of, surfel->roughness)
                          : (OrrSurfelLight){orr_lanes(1)};
    }
}

void orr_denoise(OrrDenoiser *denoiser, const OrrSurfelGrid *grid, OrrJobs *jobs,
                 OrrSurfelLight *out) {
    Denoising job = {denoiser, grid, grid->sums.items, out};
    ORR_RESERVE(denoiser->sums, grid->sums.count);
    ORR_RESERVE(denoiser->links, grid->sums.count * 2);
    orr_jobs_for(jobs, (size_t)grid->height, LINES_PER_JOB, link_rows, &job);
    for (int pass = 0; pass < 4; pass++) {
        job.is_upright = pass % 2;
        orr_jobs_for(jobs, (size_t)(job.is_upright ? grid->width : grid->height), LINES_PER_JOB,
                     filter_lines, &job);
        job.from = denoiser->sums.items;
    }
    orr_jobs_for(jobs, (size_t)grid->height, LINES_PER_JOB, resolve_rows, &job);
}

void orr_denoiser_free(OrrDenoiser *denoiser) {
    free(denoiser->sums.items);
    free(denoiser->links.items);
    *denoiser = (OrrDenoiser){0};
}
