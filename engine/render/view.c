#include "render/view.h"
#include "render/lighting/environment.h"
#include "render/shader/pass.h"

#include <string.h>

static void set_up_camera(OrrFrame *frame) {
    const OrrPicture *picture = frame->picture;
    const OrrRenderSettings *settings =
        orr_component_get(picture->world, ORR_ROOT, ORR_COMPONENT_RENDER);
    const OrrFrustum *frustum = &frame->frustum;
    frame->frustum = orr_frustum_of(&picture->view, picture->width, picture->height);
    frame->block = (OrrFrameBlock){.exposure = settings->exposure,
                                   .bloom = settings->bloom,
                                   .time = (float)picture->time,
                                   .shadow_side = (float)frame->quality.shadow_side,
                                   .max_taps = frame->quality.max_taps,
                                   .far_z = orr_gpu_info(frame->gpu)->far_z,
                                   .picture_size = {(float)picture->width, (float)picture->height}};
    frame->lighting.OCCLUSION = settings->occlusion;
    frame->effects.BLOOM = settings->bloom > 0;
    frame->display = (OrrDefines){.TONE_NEUTRAL = settings->tone_map == ORR_TONE_NEUTRAL,
                                  .TONE_ACES = settings->tone_map == ORR_TONE_ACES,
                                  .TONE_AGX = settings->tone_map == ORR_TONE_AGX,
                                  .GAMMA22 = settings->encoding == ORR_ENCODING_GAMMA22};
    frame->effects.ORTHOGRAPHIC = frustum->is_parallel;
    orr_frustum_projection(frustum, frame->block.far_z, frame->block.clip_from_relative);
    for (int i = 0; i < 3; i++) {
        frame->block.eye[i] = frustum->eye[i];
        frame->block.ray_right[i] = frustum->rays[0][i];
        frame->block.ray_up[i] = frustum->rays[1][i];
        frame->block.ray_forward[i] = frustum->rays[2][i];
    }
}

/* An orthographic view spreads its depths evenly, so a far plane beyond everything wastes them. */
static void draw_in_far_plane(OrrFrame *frame, const OrrBatches *seen) {
    OrrFrustum *frustum = &frame->frustum;
    float farthest = frustum->near + 2000 * frustum->slopes[1]; /* That lines may be. */
    if (!frustum->is_parallel || frustum->far <= farthest)
        return;
    for (size_t i = 0; i < seen->instances.count; i++) {
        const OrrSphere *sphere = &frame->proxies->list.items[seen->instances.items[i]].sphere;
        float at[3];
        orr_frustum_locate(frustum, sphere->centre, at);
        farthest = fmaxf(farthest, at[2] + sphere->radius);
    }
    frustum->far = fminf(frustum->far, exp2f(floorf(log2f(farthest)) + 1));
    orr_frustum_projection(frustum, frame->block.far_z, frame->block.clip_from_relative);
}

static bool has_smooth_mesh(const OrrBatches *batches) {
    for (size_t i = 0; i < batches->list.count; i++)
        if (batches->list.items[i].is_smooth)
            return true;
    return false;
}

static bool has_lit_mesh(const OrrBatches *batches) {
    for (size_t i = 0; i < batches->list.count; i++)
        if (!batches->list.items[i].defines.UNLIT)
            return true;
    return false;
}

static void resize(OrrFrame *frame, const OrrPicture *picture) {
    frame->picture = picture;
    frame->block.picture_size[0] = (float)picture->width;
    frame->block.picture_size[1] = (float)picture->height;
}

static void prepare_light(OrrViewState *view, OrrFrame *frame) {
    const OrrBatches *seen = &view->forward.meshes.batches;
    bool is_lit = has_lit_mesh(seen);
    frame->lighting.OCCLUSION &= is_lit;
    frame->lighting.MIRRORS = frame->lighting.OCCLUSION && has_smooth_mesh(seen);
    view->forward.sky = orr_environment_prepare(frame, &view->sky, &seen->defines, is_lit);
    orr_shadows_begin(&view->lights.shadows, seen);
    if (is_lit)
        orr_lights_prepare(&view->lights, frame);
}

/* The passes that lighting reads. An effect that is off gives back its memory. */
static void draw_light(OrrViewState *view, OrrFrame *frame) {
    uint64_t triangles = frame->stats->triangles;
    orr_shadows_draw(&view->lights.shadows, &view->casters, frame);
    if (frame->lighting.OCCLUSION)
        orr_occlusion_draw(&view->occlusion, &view->forward.meshes, frame);
    else
        orr_occlusion_free(frame->gpu, &view->occlusion);
    frame->stats->triangles = triangles;
}

/* The tiles in which there may be glare or, without bloom, anything but the background. */
static void find_drawn(OrrViewState *view, const OrrFrame *frame, bool is_resolved_whole) {
    const OrrPicture *picture = frame->picture;
    bool is_all = is_resolved_whole || !orr_gpu_info(frame->gpu)->is_software ||
                  view->forward.sky || frame->effects.LINEAR_LIGHT;
    for (size_t i = 0; !frame->effects.BLOOM && i < ORR_COUNT(picture->overlays); i++)
        is_all |= picture->overlays[i] && picture->overlays[i]->lines.used;
    orr_tiles_find(&view->drawn, is_all ? NULL : &view->forward.meshes.batches, frame,
                   frame->effects.BLOOM);
}

/* Clears the glare in the tiles alone or, with no bloom, the picture. For a part, drivers draw, at
 * several times the cost for each pixel. */
static void clear_few(const OrrFrame *frame, const OrrTiles *tiles, OrrGpuPassDesc *pass) {
    bool has_glare = frame->effects.BLOOM;
    if (tiles->share > 0.3F)
        return;
    OrrGpuPassDesc part = has_glare ? (OrrGpuPassDesc){pass->label, {pass->colors[1]}} : *pass;
    part.keeps_rest = true;
    for (size_t i = 0; i < tiles->rects.count; i++) {
        part.scissor = tiles->rects.items[i];
        orr_pass_begin(frame, part);
    }
    pass->colors[has_glare].clears = false;
    pass->depth.clears = has_glare;
}

/* False until it has had its last sample. */
static bool draw_developed(OrrViewState *view, const OrrFrame *frame, OrrGpuPassDesc pass,
                           const float background[4]) {
    OrrFrame linear = *frame;
    const OrrGpuTexture *glare = pass.colors[1].texture;
    linear.effects.BLOOM = false;
    pass.colors[1] =
        orr_develop_prepare(&view->develop, frame, view->scene.desc.samples, background);
    orr_forward_draw(&view->forward, &linear, pass);
    orr_develop_collect(&view->develop, frame, &view->forward.meshes, &view->scene, &view->depth);
    if (frame->sample + 1 < frame->sample_count)
        return false;
    orr_develop_finish(&view->develop, frame, &view->scene, glare);
    return true;
}

static void draw_world(OrrViewState *view, OrrFrame *frame, const OrrPicture *whole, int samples) {
    static const float black[4] = {0, 0, 0, 1};
    OrrGpu *gpu = frame->gpu;
    bool is_smaller =
        frame->picture->height != whole->height || frame->picture->width != whole->width;
    bool has_fxaa = whole->msaa > 1 && (samples == 1 || is_smaller);
    bool has_late_lines = is_smaller && samples == 1;
    bool is_direct = samples == 1 && !has_fxaa && !is_smaller && !frame->effects.BLOOM &&
                     !frame->effects.LINEAR_LIGHT;
    const float *background = view->forward.sky ? black : frame->environment->background;
    bool is_encoded = is_smaller || (!is_direct && background[3] >= 1);
    find_drawn(view, frame, samples == 1 || is_smaller);
    OrrResolveDesc resolve = {.scene = &view->scene,
                              .drawn = frame->effects.BLOOM ? NULL : &view->drawn,
                              .has_fxaa = has_fxaa,
                              .picture = orr_target_prepare(gpu, &view->target, whole->width,
                                                            whole->height, is_encoded, background)};
    OrrGpuTextureDesc desc = {"a picture",
                              ORR_GPU_2D,
                              ORR_GPU_DEPTH32F,
                              frame->picture->width,
                              frame->picture->height,
                              .samples = samples};
    OrrGpuPassDesc pass = {desc.label, {resolve.picture}, {&view->depth, .clears = true}};
    view->is_depth_clear &= !orr_gpu_texture_fit(gpu, &view->depth, desc);
    desc.format = ORR_GPU_SRGBA8;
    if (is_direct) {
        orr_gpu_texture_free(gpu, &view->scene);
    } else {
        orr_gpu_texture_fit(gpu, &view->scene, desc);
        pass.colors[0].texture = &view->scene;
    }
    if (frame->effects.BLOOM)
        pass.colors[1] = orr_bloom_prepare(&view->bloom, frame, samples);
    else
        orr_bloom_free(gpu, &view->bloom);
    clear_few(frame, &view->drawn, &pass);
    view->clears_all_depth = pass.depth.clears;
    pass.depth.clears &= !view->is_depth_clear;
    view->is_depth_clear = false;
    if (frame->effects.LINEAR_LIGHT) {
        if (!draw_developed(view, frame, pass, background))
            return;
    } else {
        orr_develop_free(gpu, &view->develop);
        orr_forward_draw(&view->forward, frame, pass);
    }
    if (!has_late_lines)
        orr_overlay_pass_draw_lines(frame->overlay, frame, pass.colors[0].texture, &view->depth);
    resolve.glow = frame->effects.BLOOM ? orr_bloom_draw(&view->bloom, frame, &view->drawn) : NULL;
    if (!is_direct)
        orr_resolve_draw(&view->resolve, frame, &resolve);
    resize(frame, whole);
    if (has_late_lines)
        orr_overlay_pass_draw_lines(frame->overlay, frame, &view->target.color, &view->depth);
    orr_outline_draw(&view->outline, &view->casters, frame, &view->target.color);
}

static bool is_unsteady(const OrrGpu *gpu, int side) {
    return orr_gpu_steady_side(gpu, side) != side;
}

/* Brings the picture to the frame's quality, or as near as the shaders of `kept` allow, unless that
 * is NULL. */
static struct OrrQualityVariant reduce(OrrPicture *picture, const OrrFrame *frame,
                                       const struct OrrQualityVariant *kept) {
    const OrrQuality *quality = &frame->quality;
    int samples = ORR_CLAMP(picture->msaa, 1, orr_gpu_info(frame->gpu)->max_samples);
    struct OrrQualityVariant variant = {quality->has_msaa ? (uint8_t)samples : 1,
                                        quality->is_all_in_focus && picture->view.aperture > 0};
    int *sides[] = {&picture->width, &picture->height};
    for (int i = 0; i < 2; i++) {
        int side = (int)ceilf((float)*sides[i] * quality->scale - 0.01F);
        side = ORR_MIN(orr_gpu_steady_side(frame->gpu, side), *sides[i]);
        if (kept && !kept->is_unsteady[i] && is_unsteady(frame->gpu, side))
            side = side * 13 / 16; /* Which stays steady when it is halved. */
        while (kept && kept->is_unsteady[i] && side > 3 && !is_unsteady(frame->gpu, side))
            side--;
        variant.is_unsteady[i] = is_unsteady(frame->gpu, *sides[i] = side);
    }
    variant = kept ? *kept : variant;
    picture->view.aperture = variant.is_all_in_focus ? 0 : picture->view.aperture;
    return variant;
}

bool orr_view_state_draw_scene(OrrViewState *view, const OrrFrame *shared, bool keeps_variant) {
    const OrrGpuInfo *gpu = orr_gpu_info(shared->gpu);
    const OrrFrameVariant *last = &view->variant;
    OrrFrame frame = *shared;
    OrrPicture scaled = *shared->picture;
    frame.may_wait |= !last->quality.samples;
    keeps_variant &= !frame.may_wait;
    /* New lighting is shown as soon as it is ready, though the quality has changed meanwhile. */
    bool keeps_quality = keeps_variant || (view->awaits_lighting && !frame.may_wait);
    frame.stats->is_settling |= keeps_quality && !keeps_variant;
    struct OrrQualityVariant quality =
        reduce(&scaled, &frame, keeps_quality ? &last->quality : NULL);
    int samples = quality.samples;
    frame.stats->scale = frame.scale = (float)scaled.height / (float)shared->picture->height;
    set_up_camera(&frame);
    resize(&frame, &scaled);
    frame.effects.LATE_DEPTH = samples > 1 && gpu->is_software && gpu->has_stencil_export;
    frame.effects.LINEAR_LIGHT = orr_develop_is_needed(&frame);
    orr_draw_list_gather(&view->forward.meshes, &frame);
    orr_sprite_pass_gather(&view->forward.sprites, &frame);
    draw_in_far_plane(&frame, &view->forward.meshes.batches);
    /* After a menu, say, there is no lighting to stand in. */
    bool is_lit = has_lit_mesh(&view->forward.meshes.batches);
    frame.may_wait |= is_lit && !view->was_lit;
    bool tries_quality = !frame.may_wait && memcmp(&quality, &last->quality, sizeof quality) != 0;
    frame.may_wait |= scaled.waits_for_shaders && !tries_quality;
    bool is_kept = keeps_variant && !frame.may_wait;
    /* A hitch is better than a blink, but not than a late step in quality. What a kept variant
     * lacks would be of no use by the time that it was made. */
    frame.patience = frame.may_wait                     ? ORR_POOLS
                     : is_kept                          ? ORR_ONLY_LOOKS
                     : tries_quality && !frame.is_still ? ORR_ASKS
                                                        : ORR_WAITS_BRIEFLY;
    view->lights.are_few =
        is_kept ? last->has_few_lights
                : orr_component_list(scaled.world, ORR_COMPONENT_LIGHT).count <= ORR_MAIN_LIGHTS;
    prepare_light(view, &frame);
    if (is_kept)
        orr_frame_keep_variant(&frame, last);

    OrrFrameVariant variant = {frame.lighting, frame.display, frame.effects, view->lights.are_few,
                               quality};
    frame.is_trial =
        !frame.may_wait && !keeps_variant && memcmp(&variant, last, sizeof variant) != 0;
    uint64_t missed = frame.is_trial ? frame.background->missed : 0;
    draw_light(view, &frame);
    draw_world(view, &frame, shared->picture, samples);
    bool has_failed = frame.is_trial && frame.background->missed != missed;
    if (!keeps_variant)
        view->awaits_lighting = has_failed && !tries_quality;
    if (has_failed)
        return false;
    view->variant = variant;
    view->was_lit = is_lit;
    return true;
}

void orr_view_state_clear_ahead(OrrViewState *view, OrrGpu *gpu) {
    if (view->is_depth_clear || !view->clears_all_depth || !view->depth.id ||
        !orr_gpu_info(gpu)->is_software)
        return;
    orr_gpu_begin_pass(gpu,
                       &(OrrGpuPassDesc){"a picture", .depth = {&view->depth, .clears = true}});
    orr_gpu_flush(gpu);
    view->is_depth_clear = true;
}

void orr_view_state_draw_overlay(OrrViewState *view, const OrrFrame *shared) {
    OrrFrame frame = *shared;
    set_up_camera(&frame);
    orr_overlay_pass_draw_items(frame.overlay, &frame, &view->target.color,
                                view->target.background[3] == 255 ||
                                    view->target.color.desc.format == ORR_GPU_BGRA8);
}

void orr_view_state_free(OrrGpu *gpu, OrrViewState *view) {
    orr_gpu_texture_free(gpu, &view->target.color);
    orr_gpu_texture_free(gpu, &view->scene);
    orr_gpu_texture_free(gpu, &view->depth);
    orr_tiles_free(gpu, &view->drawn);
    orr_forward_free(gpu, &view->forward);
    orr_draw_list_free(gpu, &view->casters);
    orr_lights_free(gpu, &view->lights);
    orr_occlusion_free(gpu, &view->occlusion);
    orr_bloom_free(gpu, &view->bloom);
    orr_develop_free(gpu, &view->develop);
    orr_physical_sky_free(gpu, &view->sky);
    orr_resolve_free(gpu, &view->resolve);
    orr_outline_free(gpu, &view->outline);
}
