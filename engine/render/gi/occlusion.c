#include "render/gi/occlusion.h"
#include "platform/clock.h"
#include "render/shader/pass.h"

enum {
    COMPLETE_PATHS = 2400000, /* In a saved picture, */
    FEWEST_PATHS = 8,         /* and from each of its surfels. */
    MOST_PATHS = 256,
    MOST_SURFELS = 240000,
    MOST_MIRROR_TEXELS = 2100000,
    FEWEST_MOVING_SURFELS = 14400,
    MOST_MOVING_SURFELS = 57600,
    PATHS_FOR_A_THREAD = 30000, /* In a picture that moves; */
    STILL_SPEED_UP = 8,         /* one that does not may take longer. */
};

/* In seconds: old light fades by a factor of e in the first, and for the second after a change. */
static const double fading = 0.2, fading_span = 1;

/* The sizes of the grid, and how many texels of the G-buffer go to a side of a surfel. */
typedef struct Layout {
    int width, height, stride;
} Layout;

static Layout lay_out(const OrrFrame *frame, bool is_moving) {
    int width = frame->picture->width, height = frame->picture->height;
    double pixels = (double)width * height;
    double fewest = FEWEST_MOVING_SURFELS * fmin(2 * frame->quality.cost, 1);
    double most = is_moving ? ORR_CLAMP(pixels / 16, fewest, MOST_MOVING_SURFELS) : MOST_SURFELS;
    int step = ORR_MAX((int)ceil(sqrt(pixels / most)),
                       !is_moving && pixels > MOST_MOVING_SURFELS * 2 ? 2 : 1);
    Layout layout = {(width + step - 1) / step, (height + step - 1) / step, 1};
    if (frame->picture->is_live) {
        layout.width = orr_gpu_steady_side(frame->gpu, layout.width);
        layout.height = orr_gpu_steady_side(frame->gpu, layout.height);
    }
    if (frame->lighting.MIRRORS)
        layout.stride = ORR_MIN(
            step,
            is_moving ? 2 : (int)sqrt((double)MOST_MIRROR_TEXELS / layout.width / layout.height));
    return layout;
}

static int power_of_two(double most, int low, int high) {
    while (low < high && low * 2 <= most)
        low *= 2;
    return low;
}

static bool has_lit_see_through(const OrrBatches *batches) {
    for (size_t i = 0; i < batches->list.count; i++)
        if (orr_batch_is_see_through(&batches->list.items[i]) &&
            !batches->list.items[i].defines.UNLIT)
            return true;
    return false;
}

/* Returns how many there are. */
static size_t find_surfels(OrrOcclusion *occlusion, OrrDrawList *seen, const OrrFrame *frame,
                           Layout layout) {
    size_t count = 0;
    orr_gpu_texture_fit(frame->gpu, &occlusion->depth,
                        (OrrGpuTextureDesc){"occlusion", ORR_GPU_2D, ORR_GPU_DEPTH32F,
                                            layout.width * layout.stride,
                                            layout.height * layout.stride});
    for (int i = 0; i < 2; i++) {
        OrrOcclusionLayer *layer = &occlusion->layers[i];
        if (i && !has_lit_see_through(&seen->batches)) {
            orr_layer_free(frame->gpu, layer);
            break;
        }
        orr_gbuffer_draw(&layer->gbuffer, &occlusion->depth, seen, frame, i);
        orr_layer_find_surfels(layer, &occlusion->tracer, layout.stride, frame->jobs);
        count += layer->surfel_count;
    }
    return ORR_MAX(count, 1);
}

/* What the G-buffer shows, beyond what paths can tell. */
static uint64_t hash_view(const OrrOcclusion *occlusion, const OrrBatches *seen,
                          const OrrFrame *frame, Layout layout) {
    uint64_t hash = orr_hash_bytes(orr_hash_bytes(0, &layout, sizeof layout), &frame->frustum,
                                   sizeof frame->frustum);
    hash = orr_hash_bytes(hash + frame->lighting.MIRRORS, &frame->block.exposure, sizeof(float));
    bool has_changed = !seen->is_kept;
    for (size_t i = 0; i < seen->list.count; i++)
        if (seen->list.items[i].shader)
            hash = orr_hash_bytes(hash, &frame->block.time, sizeof(float));
    for (size_t i = 0; i < seen->renewed.count; i++)
        has_changed |=
            !orr_poses_find(&frame->poses->poses, seen->instances.items[seen->renewed.items[i]]);
    return has_changed ? hash + occlusion->pictures + 1 : hash;
}

static void share(OrrOcclusion *occlusion, OrrFrame *frame) {
    orr_frame_share(frame, "occlusion", &occlusion->layers[0].light);
    orr_frame_share(frame, "mirrors", &occlusion->layers[0].mirrors);
    orr_frame_share(frame, "front_occlusion", &occlusion->layers[1].light);
    orr_frame_share(frame, "front_mirrors", &occlusion->layers[1].mirrors);
    orr_frame_find(frame, "occlusion")->sampler =
        orr_frame_find(frame, "front_occlusion")->sampler =
            (OrrGpuSampler){.magnified = ORR_GPU_NEAREST, .minified = ORR_GPU_NEAREST};
    frame->block.occlusion_size[0] = (float)occlusion->layers[0].light.desc.width;
    frame->block.occlusion_size[1] = (float)occlusion->layers[0].light.desc.height;
}

static void light(OrrOcclusion *occlusion, const OrrGatherDesc *desc, const OrrFrame *frame) {
    for (int i = 0; i < 2 && occlusion->layers[i].gbuffer.width; i++)
        orr_layer_light(&occlusion->layers[i], *desc, &occlusion->denoiser, frame);
}

static void draw_complete(OrrOcclusion *occlusion, OrrDrawList *seen, const OrrFrame *frame) {
    size_t surfels = find_surfels(occlusion, seen, frame, lay_out(frame, false));
    int shared_by = ORR_MIN(frame->sample_count, 4);
    int paths = power_of_two((double)COMPLETE_PATHS / (double)surfels, FEWEST_PATHS, MOST_PATHS);
    light(occlusion,
          &(OrrGatherDesc){&occlusion->tracer, power_of_two((double)paths / shared_by, 1, paths),
                           (uint64_t)frame->sample},
          frame);
    occlusion->view_hash = 0;
}

static void draw_fleeting(OrrOcclusion *occlusion, OrrDrawList *seen, const OrrFrame *frame,
                          uint64_t world_hash) {
    Layout layout = lay_out(frame, !frame->is_still);
    uint64_t view_hash = hash_view(occlusion, &seen->batches, frame, layout);
    double now = frame->picture->is_live ? orr_clock_now() : occlusion->drawn_at + 1.0 / 60;
    double interval = fmax(now - occlusion->drawn_at, 0);
    bool has_moved = view_hash != occlusion->view_hash;
    if (world_hash != occlusion->world_hash)
        occlusion->changed_at = now;
    bool is_fading = now - occlusion->changed_at < fading_span;
    occlusion->paths = has_moved || is_fading ? 0 : occlusion->paths;
    occlusion->view_hash = view_hash;
    occlusion->drawn_at = now;
    frame->stats->is_provisional = true;
    frame->stats->is_settling |= !frame->is_still;
    if (occlusion->paths >= COMPLETE_PATHS)
        return;
    size_t surfels = find_surfels(occlusion, seen, frame, layout);
    double affordable = (double)PATHS_FOR_A_THREAD * orr_jobs_threads(frame->jobs) *
                        pow(fmin(frame->quality.cost, 1), 1.3) *
                        (frame->is_still ? STILL_SPEED_UP : 1);
    OrrGatherDesc desc = {&occlusion->tracer, power_of_two(affordable / (double)surfels, 1, 16),
                          ++occlusion->pictures};
    /* After a rest, the interval says nothing of how long the old light has been wrong. */
    desc.kept = is_fading ? (float)exp(-fmin(interval, 2 * fading) / fading) : 1;
    desc.most_paths = (float)desc.paths * (is_fading ? 16.0F : has_moved ? 40.0F : 1e6F);
    desc.most_gloss = has_moved ? 6.0F * (float)desc.paths : desc.most_paths;
    light(occlusion, &desc, frame);
    occlusion->paths += fmax((double)surfels * desc.paths, COMPLETE_PATHS / 32.0);
    frame->stats->is_settling |= occlusion->paths < COMPLETE_PATHS;
}

void orr_occlusion_draw(OrrOcclusion *occlusion, OrrDrawList *seen, OrrFrame *frame) {
    uint64_t world_hash = orr_tracer_update(&occlusion->tracer, frame);
    if (frame->picture->is_fleeting)
        draw_fleeting(occlusion, seen, frame, world_hash);
    else
        draw_complete(occlusion, seen, frame);
    occlusion->world_hash = world_hash;
    share(occlusion, frame);
}

void orr_occlusion_free(OrrGpu *gpu, OrrOcclusion *occlusion) {
    if (!occlusion->tracer.sky.texels)
        return;
    orr_tracer_free(gpu, &occlusion->tracer);
    for (size_t i = 0; i < ORR_COUNT(occlusion->layers); i++)
        orr_layer_free(gpu, &occlusion->layers[i]);
    orr_denoiser_free(&occlusion->denoiser);
    orr_gpu_texture_free(gpu, &occlusion->depth);
    *occlusion = (OrrOcclusion){0};
}
