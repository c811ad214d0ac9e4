#include "render/gi/layer.h"
#include "render/resources/radiance.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS_PER_JOB = 8 };

typedef struct Work {
    OrrOcclusionLayer *layer;
    const OrrTracer *tracer;
    int stride;
    float scale; /* Of the packed light. */
} Work;

static void begin_grid(OrrLitGrid *grid, const OrrGBuffer *gbuffer, int stride) {
    ORR_SWAP(grid->before, grid->now);
    grid->now.width = gbuffer->width / stride;
    grid->now.height = gbuffer->height / stride;
    grid->now.frustum = gbuffer->frustum;
    grid->now.sums.count = 0;
    ORR_RESERVE(grid->now.surfels,
                grid->now.surfels.count = (size_t)grid->now.width * (size_t)grid->now.height);
}

static void find_rows(void *user, size_t begin, size_t end) {
    const Work *job = user;
    OrrSurfelGrid *grid = &job->layer->seen.now;
    float pixel = grid->frustum.is_parallel ? 0 : 2 * grid->frustum.slopes[1] / (float)grid->height;
    for (int i = (int)begin * grid->width; i < (int)end * grid->width; i++) {
        OrrSurfel *surfel = &grid->surfels.items[i];
        *surfel = orr_gbuffer_surfel(&job->layer->gbuffer,
                                     i % grid->width * job->stride + job->stride / 2,
                                     i / grid->width * job->stride + job->stride / 2);
        surfel->size *= (float)job->stride;
        job->layer->mirrored.now.surfels.items[i] = orr_mirrored_surfel(job->tracer, surfel, pixel);
    }
}

void orr_layer_find_surfels(OrrOcclusionLayer *layer, const OrrTracer *tracer, int stride,
                            OrrJobs *jobs) {
    begin_grid(&layer->seen, &layer->gbuffer, stride);
    begin_grid(&layer->mirrored, &layer->gbuffer, stride);
    orr_jobs_for(jobs, (size_t)layer->seen.now.height, ROWS_PER_JOB, find_rows,
                 &(Work){layer, tracer, stride});
    layer->surfel_count = layer->mirror_count = 0;
    for (size_t i = 0; i < layer->seen.now.surfels.count; i++) {
        layer->mirror_count += layer->mirrored.now.surfels.items[i].size > 0;
        layer->surfel_count += layer->seen.now.surfels.items[i].size > 0;
    }
    layer->surfel_count += layer->mirror_count;
}

static void light_grid(OrrLitGrid *grid, OrrGatherDesc desc, OrrDenoiser *denoiser, OrrJobs *jobs) {
    desc.history = desc.kept > 0 && grid->before.sums.count ? &grid->before : NULL;
    if (grid->before.surfels.count <
        grid->now.surfels.count) /* Several will have the same paths. */
        desc.kept *= (float)grid->before.surfels.count / (float)grid->now.surfels.count;
    ORR_RESERVE(grid->light, grid->now.surfels.count);
    orr_gather(&grid->now, &desc, jobs);
    orr_denoise(denoiser, &grid->now, jobs, grid->light.items);
}

/* At the middle of its square, where shaders take it to be. */
static float depth_of(const OrrSurfelGrid *grid, const OrrSurfel *surfel, int stride) {
    const OrrFrustum *frustum = &grid->frustum;
    OrrLanes off = (orr_lanes_of(frustum->rays[0]) / (float)grid->width +
                    orr_lanes_of(frustum->rays[1]) / (float)grid->height) *
                   (stride % 2 ? 0 : orr_frustum_spread(frustum, surfel->depth) / (float)stride);
    float change = orr_lanes_dot(off, surfel->face) *
                   orr_lanes_dot(surfel->incoming, orr_lanes_of(frustum->axes[2])) /
                   ORR_MIN(orr_lanes_dot(surfel->incoming, surfel->face), -0.02F);
    return fmaxf(surfel->depth + change, surfel->depth / 2);
}

static uint32_t pack_light(OrrLanes light, float scale) {
    light = orr_lanes_max(light, orr_lanes(0));
    return orr_radiance_pack((float[]){light[0], light[1], light[2]}, scale);
}

/* The shares have few bits, so what they lose by rounding down goes into the light. */
static void pack_rows(void *user, size_t begin, size_t end) {
    const Work *job = user;
    const OrrSurfelGrid *grid = &job->layer->seen.now;
    for (size_t i = begin * (size_t)grid->width; i < end * (size_t)grid->width; i++) {
        const OrrSurfel *surfel = &grid->surfels.items[i];
        const OrrSurfelLight *light = &job->layer->seen.light.items[i];
        uint32_t words[4] = {0};
        if (surfel->size > 0) {
            OrrLanes open = orr_lanes_min(orr_lanes_max(light->open, orr_lanes(0)), orr_lanes(1));
            OrrLaneMask steps = __builtin_convertvector(open * 63 + 0.02F, OrrLaneMask);
            OrrLaneMask normal = __builtin_convertvector(surfel->normal * 15 + 15.5F, OrrLaneMask);
            OrrLanes lost = open - __builtin_convertvector(steps, OrrLanes) / 63;
            OrrLanes sky = orr_sky_irradiance(&job->tracer->sky, surfel->normal);
            uint32_t normal_bits = (uint32_t)(normal[0] | normal[1] << 5 | normal[2] << 10);
            float depth = depth_of(grid, surfel, job->stride);
            memcpy(&words[3], &depth, sizeof depth);
            words[0] = (uint32_t)(steps[0] | steps[1] << 6 | steps[2] << 12 | steps[3] << 18) |
                       normal_bits << 24;
            words[1] = pack_light(light->bounced + lost * sky, job->scale);
            words[2] = pack_light(light->reflected + lost[3] * sky, job->scale);
            words[3] = (words[3] & ~0x7FU) | normal_bits >> 8;
        }
        memcpy(&job->layer->upload.items[i], words, sizeof words);
    }
}

static void upload(OrrGpu *gpu, OrrGpuTexture *texture, OrrGpuTextureDesc desc,
                   const void *texels) {
    orr_gpu_texture_fit(gpu, texture, desc);
    orr_gpu_texture_write(gpu, texture, (OrrGpuRegion){0}, texels);
}

void orr_layer_light(OrrOcclusionLayer *layer, OrrGatherDesc desc, OrrDenoiser *denoiser,
                     const OrrFrame *frame) {
    const OrrSurfelGrid *grid = &layer->seen.now;
    const OrrGBuffer *gbuffer = &layer->gbuffer;
    light_grid(&layer->seen, desc, denoiser, frame->jobs);
    ORR_RESERVE(layer->upload, gbuffer->texels.count);
    Work job = {layer, desc.tracer, gbuffer->width / grid->width,
                1 / (64 * fmaxf(frame->block.exposure, 1e-12F))};
    orr_jobs_for(frame->jobs, (size_t)grid->height, ROWS_PER_JOB, pack_rows, &job);
    upload(frame->gpu, &layer->light,
           (OrrGpuTextureDesc){"occlusion", ORR_GPU_2D, ORR_GPU_RGBA32I, grid->width, grid->height},
           layer->upload.items);
    if (!frame->lighting.MIRRORS)
        return;
    if (layer->mirror_count)
        light_grid(&layer->mirrored, desc, denoiser, frame->jobs);
    orr_mirrors_trace(&(OrrMirrorDesc){desc.tracer, gbuffer, &layer->mirrored.now,
                                       layer->mirrored.light.items, layer->seen.light.items,
                                       !frame->picture->is_fleeting || frame->is_still},
                      frame->jobs, layer->upload.items);
    upload(frame->gpu, &layer->mirrors,
           (OrrGpuTextureDesc){"reflections", ORR_GPU_2D, ORR_GPU_RGBA32F, gbuffer->width,
                               gbuffer->height},
           layer->upload.items);
}

static void free_grid(OrrLitGrid *grid) {
    free(grid->now.surfels.items);
    free(grid->now.sums.items);
    free(grid->before.surfels.items);
    free(grid->before.sums.items);
    free(grid->light.items);
}

void orr_layer_free(OrrGpu *gpu, OrrOcclusionLayer *layer) {
    orr_gbuffer_free(gpu, &layer->gbuffer);
    free_grid(&layer->seen);
    free_grid(&layer->mirrored);
    free(layer->upload.items);
    orr_gpu_texture_free(gpu, &layer->light);
    orr_gpu_texture_free(gpu, &layer->mirrors);
    *layer = (OrrOcclusionLayer){0};
}
