#include "render/renderer.h"
#include "render/bloom.h"
#include "render/occlusion.h"
#include "render/overlay_pass.h"
#include "render/own_shaders.h"
#include "render/scene_pass.h"
#include "render/screen_pass.h"
#include "render/silhouette.h"
#include "render/target.h"

#include <stdlib.h>

struct OrrRenderer {
    OrrDevice device;
    char *data_dir;
    OrrPrograms programs;
    OrrOwnShaders own_shaders;
    OrrCopies copies;
    OrrPoseBuffer poses;
    OrrShapes shapes;
    OrrTarget target;
    OrrStream frame_block;
    OrrScenePass scene, casters;
    OrrOcclusion occlusion;
    OrrBloom bloom;
    OrrOverlayPass overlay;
    OrrSilhouette silhouette;
    OrrScreenPass screen;
    OrrSrgbTables srgb;
};

OrrRenderer *orr_renderer_create(const OrrRendererDesc *desc, OrrError *err) {
    OrrRenderer *renderer = orr_alloc(1, sizeof *renderer);
    renderer->data_dir = orr_strdup(desc->data_dir);
    renderer->device =
        (OrrDevice){.data_dir = renderer->data_dir, .jobs = desc->jobs, .log = desc->log};
    if (!orr_device_init(&renderer->device, desc->load_gl, err) ||
        !orr_renderer_reload_shaders(renderer, &(bool){0}, err)) {
        orr_renderer_destroy(renderer);
        return NULL;
    }
    orr_srgb_tables_init(&renderer->srgb);
    return renderer;
}

void orr_renderer_destroy(OrrRenderer *renderer) {
    if (!renderer)
        return;
    OrrDevice *device = &renderer->device;
    orr_silhouette_free(device, &renderer->silhouette);
    orr_screen_pass_free(device, &renderer->screen);
    orr_overlay_pass_free(device, &renderer->overlay);
    orr_scene_pass_free(device, &renderer->scene);
    orr_scene_pass_free(device, &renderer->casters);
    orr_occlusion_free(device, &renderer->occlusion);
    orr_bloom_free(device, &renderer->bloom);
    orr_stream_free(device, &renderer->frame_block);
    orr_target_free(device, &renderer->target);
    orr_shapes_free(&renderer->shapes);
    orr_pose_buffer_free(device, &renderer->poses);
    orr_own_shaders_free(device, &renderer->own_shaders);
    orr_copies_free(device, &renderer->copies);
    orr_programs_free(device, &renderer->programs);
    free(renderer->data_dir);
    free(renderer);
}

static OrrFeatures display_features(const OrrRenderSettings *settings) {
    return (settings->tone_map == ORR_TONE_NEUTRAL ? ORR_FEATURE(TONE_NEUTRAL) : 0) |
           (settings->tone_map == ORR_TONE_ACES ? ORR_FEATURE(TONE_ACES) : 0) |
           (settings->encoding == ORR_ENCODING_GAMMA22 ? ORR_FEATURE(GAMMA22) : 0);
}

static OrrFrame begin_frame(OrrRenderer *renderer, const OrrPicture *picture) {
    const OrrRenderSettings *settings =
        orr_component_get(picture->world, ORR_ROOT, ORR_COMPONENT_RENDER);
    OrrFrame frame = {
        .device = &renderer->device,
        .programs = &renderer->programs,
        .own_shaders = &renderer->own_shaders,
        .copies = &renderer->copies,
        .poses = &renderer->poses,
        .shapes = &renderer->shapes,
        .srgb = &renderer->srgb,
        .picture = picture,
        .environment = orr_component_get(picture->world, ORR_ROOT, ORR_COMPONENT_ENVIRONMENT),
        .frustum = orr_frustum_of(&picture->view, picture->width, picture->height),
        .block = {.exposure = settings->exposure,
                  .bloom = settings->bloom,
                  /* Float depth is finest near 0, which only clip control lets the far plane be. */
                  .far_z = renderer->device.gl.ARB_clip_control ? 0 : -1,
                  .picture_size = {(float)picture->width, (float)picture->height}},
        .block_stream = &renderer->frame_block,
        .lighting = settings->occlusion ? ORR_FEATURE(OCCLUSION) : 0,
        .display = display_features(settings),
        .effects = settings->bloom > 0 ? ORR_FEATURE(BLOOM) : 0,
    };
    const OrrFrustum *frustum = &frame.frustum;
    orr_frustum_projection(frustum, frame.block.far_z, frame.block.clip_from_relative);
    for (int i = 0; i < 3; i++) {
        frame.block.eye[i] = frustum->eye[i];
        frame.block.ray_right[i] = frustum->axes[0][i] * frustum->slopes[0];
        frame.block.ray_up[i] = frustum->axes[1][i] * frustum->slopes[1];
        frame.block.ray_forward[i] = frustum->axes[2][i];
    }
    return frame;
}

/* The passes that lighting reads. An effect that is off gives back its memory. */
static bool draw_light(OrrRenderer *renderer, const OrrFrame *frame, OrrError *err) {
    OrrDevice *device = &renderer->device;
    uint64_t triangles = device->stats.triangles;
    if (!orr_shadows_draw(&renderer->scene.lights.shadows, &renderer->casters, frame, err))
        return false;
    if (!(frame->lighting & ORR_FEATURE(OCCLUSION)))
        orr_occlusion_free(device, &renderer->occlusion);
    else if (!orr_occlusion_draw(&renderer->occlusion, &renderer->scene, &renderer->casters, frame,
                                 err))
        return false;
    device->stats.triangles = triangles;
    return true;
}

/* Leaves the picture resolved. */
static bool draw_world(OrrRenderer *renderer, const OrrFrame *frame, const float background[4],
                       OrrError *err) {
    OrrDevice *device = &renderer->device;
    OrrTarget *target = &renderer->target;
    bool has_bloom = frame->effects & ORR_FEATURE(BLOOM);
    if (!has_bloom)
        orr_bloom_free(device, &renderer->bloom);
    else if (!orr_bloom_prepare(&renderer->bloom, frame, err))
        return false;
    orr_frame_bind(frame);
    if (!orr_target_begin(device, target, frame->picture, background, err))
        return false;
    if (has_bloom)
        orr_bloom_begin(device, &renderer->bloom, target);
    bool ok = orr_scene_pass_draw(&renderer->scene, frame, err);
    if (has_bloom)
        orr_bloom_end(device, &renderer->bloom, target);
    if (!ok || !orr_overlay_pass_draw_lines(&renderer->overlay, frame, err))
        return false;
    orr_target_resolve(device, target);
    return !has_bloom || orr_bloom_spread(&renderer->bloom, frame, target, err);
}

static bool draw(OrrRenderer *renderer, const OrrPicture *picture, OrrError *err) {
    OrrDevice *device = &renderer->device;
    device->stats.draw_calls = 0;
    device->stats.triangles = 0;
    renderer->programs.in_use = 0;
    renderer->own_shaders.fault.code = ORR_OK;
    orr_copies_sweep(device, &renderer->copies);
    if (!orr_pose_buffer_prepare(device, &renderer->poses, picture, err))
        return false;
    orr_shapes_update(&renderer->shapes, picture, &renderer->poses.poses, device->jobs);

    OrrFrame frame = begin_frame(renderer, picture);
    if (!orr_scene_pass_prepare(&renderer->scene, &frame, err))
        return false;

    static const float black[4] = {0, 0, 0, 1};
    const float *background = renderer->scene.sky ? black : frame.environment->background;
    return draw_light(renderer, &frame, err) && draw_world(renderer, &frame, background, err) &&
           orr_overlay_pass_draw_items(&renderer->overlay, &frame, background[3] >= 1, err) &&
           orr_silhouette_draw(&renderer->silhouette, &renderer->casters, &frame, &renderer->target,
                               err) &&
           orr_device_check(device, err);
}

bool orr_renderer_draw(OrrRenderer *renderer, const OrrPicture *picture, OrrError *err) {
    bool ok;
    do
        ok = draw(renderer, picture, err);
    while (
        !orr_own_shaders_check_loops(&renderer->own_shaders, &renderer->device, picture->assets) &&
        ok);
    return ok;
}

bool orr_renderer_reload_shaders(OrrRenderer *renderer, bool *has_changed, OrrError *err) {
    renderer->shapes.reader = (OrrChangeReader){0}; /* So that no shadow map is kept. */
    return orr_programs_reload(&renderer->device, &renderer->programs, has_changed, err);
}

const char *orr_renderer_shader_path(const OrrRenderer *renderer, size_t index) {
    const OrrShaderFiles *shaders = &renderer->programs.files;
    return index < shaders->files.count ? shaders->files.items[index].path : NULL;
}

void orr_renderer_finish(OrrRenderer *renderer) {
    renderer->own_shaders.is_waited_for = true;
    renderer->device.gl.Finish();
}

void orr_renderer_present(OrrRenderer *renderer, int window_width, int window_height) {
    orr_target_present(&renderer->device, &renderer->target, window_width, window_height);
}

bool orr_renderer_read(OrrRenderer *renderer, OrrImage *out, OrrError *err) {
    return orr_target_read(&renderer->device, &renderer->target, out, err);
}

OrrScreenImage orr_renderer_add_image(OrrRenderer *renderer, int width, int height,
                                      const uint8_t *pixels) {
    return orr_screen_pass_add_image(&renderer->device, width, height, pixels);
}

void orr_renderer_smooth_image(OrrRenderer *renderer, OrrScreenImage image) {
    const GladGLContext *gl = &renderer->device.gl;
    orr_gl_bind_texture(&renderer->device, ORR_UNIT_IMAGE, GL_TEXTURE_2D, image);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 3);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    gl->GenerateMipmap(GL_TEXTURE_2D);
}

void orr_renderer_remove_image(OrrRenderer *renderer, OrrScreenImage image) {
    orr_gl_delete(&renderer->device, ORR_GL_TEXTURE, &image);
}

bool orr_renderer_draw_screen(OrrRenderer *renderer, const OrrScreenDesc *desc, OrrError *err) {
    return orr_screen_pass_draw(&renderer->device, &renderer->screen, &renderer->programs,
                                &renderer->target, desc, err);
}

void orr_renderer_present_screen(OrrRenderer *renderer, int window_width, int window_height) {
    orr_target_present(&renderer->device, &renderer->screen.target, window_width, window_height);
}

bool orr_renderer_read_screen(OrrRenderer *renderer, OrrImage *out, OrrError *err) {
    return orr_target_read(&renderer->device, &renderer->screen.target, out, err);
}

const OrrError *orr_renderer_scene_shader_fault(const OrrRenderer *renderer) {
    return &renderer->own_shaders.fault;
}

OrrRenderStats orr_renderer_stats(const OrrRenderer *renderer) {
    return renderer->device.stats;
}
