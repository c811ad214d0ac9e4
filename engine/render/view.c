#include "render/view.h"
#include "render/lighting/environment.h"
#include "render/shader/pass.h"

static void set_up_camera(OrrFrame *frame) {
    const OrrPicture *picture = frame->picture;
    const OrrRenderSettings *settings =
        orr_component_get(picture->world, ORR_ROOT, ORR_COMPONENT_RENDER);
    const OrrFrustum *frustum = &frame->frustum;
    frame->frustum = orr_frustum_of(&picture->view, picture->width, picture->height);
    frame->block = (OrrFrameBlock){.exposure = settings->exposure,
                                   .bloom = settings->bloom,
                                   .far_z = orr_gpu_info(frame->gpu)->far_z,
                                   .picture_size = {(float)picture->width, (float)picture->height}};
    frame->lighting.OCCLUSION = settings->occlusion;
    frame->effects.BLOOM = settings->bloom > 0;
    frame->display = (OrrDefines){.TONE_NEUTRAL = settings->tone_map == ORR_TONE_NEUTRAL,
                                  .TONE_ACES = settings->tone_map == ORR_TONE_ACES,
                                  .GAMMA22 = settings->encoding == ORR_ENCODING_GAMMA22};
    orr_frustum_projection(frustum, frame->block.far_z, frame->block.clip_from_relative);
    for (int i = 0; i < 3; i++) {
        frame->block.eye[i] = frustum->eye[i];
        frame->block.ray_right[i] = frustum->axes[0][i] * frustum->slopes[0];
        frame->block.ray_up[i] = frustum->axes[1][i] * frustum->slopes[1];
        frame->block.ray_forward[i] = frustum->axes[2][i];
    }
}

static bool has_lit_mesh(const OrrBatches *batches) {
    for (size_t i = 0; i < batches->list.count; i++)
        if (!batches->list.items[i].defines.UNLIT)
            return true;
    return false;
}

/* The passes that lighting reads. An effect that is off gives back its memory. */
static void draw_light(OrrViewState *view, OrrFrame *frame) {
    const OrrBatches *seen = &view->forward.meshes.batches;
    uint64_t triangles = frame->stats->triangles;
    bool is_lit = has_lit_mesh(seen);
    frame->lighting.OCCLUSION &= is_lit;
    view->forward.sky = orr_environment_prepare(frame, &seen->defines, is_lit);
    orr_shadows_begin(&view->lights.shadows, seen);
    if (is_lit)
        orr_lights_prepare(&view->lights, frame);
    orr_shadows_draw(&view->lights.shadows, &view->casters, frame);
    if (frame->lighting.OCCLUSION)
        orr_occlusion_draw(&view->occlusion, &view->forward.meshes, &view->casters, frame);
    else
        orr_occlusion_free(frame->gpu, &view->occlusion);
    frame->stats->triangles = triangles;
}

/* Leaves the picture resolved. */
static void draw_world(OrrViewState *view, const OrrFrame *frame, OrrOverlayPass *overlay) {
    static const float black[4] = {0, 0, 0, 1};
    const OrrPicture *picture = frame->picture;
    OrrRenderTarget *target = &view->target;
    OrrGpuPassDesc pass = {"a picture", .depth = {&target->depth, .clears = true}};
    pass.colors[0] =
        orr_target_prepare(frame->gpu, target, picture->width, picture->height, picture->msaa,
                           view->forward.sky ? black : frame->environment->background);
    OrrGpuTextureDesc depth = pass.colors[0].texture->desc;
    depth.format = ORR_GPU_DEPTH32F;
    orr_gpu_texture_fit(frame->gpu, &target->depth, depth);
    if (frame->effects.BLOOM)
        pass.colors[1] = orr_bloom_prepare(&view->bloom, frame, depth.samples);
    else
        orr_bloom_free(frame->gpu, &view->bloom);
    orr_forward_draw(&view->forward, frame, pass);
    orr_overlay_pass_draw_lines(overlay, frame, pass.colors[0].texture, &target->depth);
    orr_gpu_copy(frame->gpu, &target->multisampled, &target->color, 0, 0);
    if (frame->effects.BLOOM)
        orr_bloom_draw(&view->bloom, frame, &target->color);
}

void orr_view_state_draw(OrrViewState *view, const OrrFrame *shared, OrrOverlayPass *overlay) {
    OrrFrame frame = *shared;
    set_up_camera(&frame);
    orr_draw_list_gather(&view->forward.meshes, &frame);
    draw_light(view, &frame);
    draw_world(view, &frame, overlay);
    orr_overlay_pass_draw_items(overlay, &frame, &view->target.color,
                                view->forward.sky || frame.environment->background[3] >= 1);
    orr_outline_draw(&view->outline, &view->casters, &frame, &view->target.color);
}

void orr_view_state_free(OrrGpu *gpu, OrrViewState *view) {
    orr_target_free(gpu, &view->target);
    orr_forward_free(gpu, &view->forward);
    orr_draw_list_free(gpu, &view->casters);
    orr_lights_free(gpu, &view->lights);
    orr_occlusion_free(gpu, &view->occlusion);
    orr_bloom_free(gpu, &view->bloom);
    orr_outline_free(gpu, &view->outline);
}
