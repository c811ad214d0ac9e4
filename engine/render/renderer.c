#include "render/renderer.h"
#include "platform/files.h"
#include "render/material/user_shaders.h"
#include "render/resources/cache.h"
#include "render/screen_pass.h"
#include "render/view.h"

#include <stdlib.h>

struct OrrRenderer {
    OrrGpu *gpu;
    OrrJobs *jobs;
    char *data_dir;
    OrrPrograms programs;
    OrrUserShaders user_shaders;
    OrrResourceCache cache;
    OrrGpuBuffer frame_block;
    OrrOverlayPass overlay;
    OrrScreenPass screen;
    OrrSrgbTables srgb;
};

struct OrrRenderView {
    OrrRenderer *renderer;
    const OrrLog *log;
    OrrRenderStats stats;
    uint64_t shaders; /* The hash of those that its kept work was done with. */
    OrrPoseBuffer poses;
    OrrProxies proxies;
    OrrViewState state;
};

OrrRenderer *orr_renderer_create(const OrrRendererDesc *desc, OrrError *err) {
    OrrGpu *gpu = orr_gpu_create(desc->load_gl, err);
    if (!gpu)
        return NULL;
    OrrRenderer *renderer = orr_alloc(1, sizeof *renderer);
    renderer->gpu = gpu;
    renderer->jobs = desc->jobs;
    renderer->overlay.glyphs.data_dir = renderer->data_dir = orr_strdup(desc->data_dir);
    renderer->programs = (OrrPrograms){gpu, desc->log};
    orr_srgb_tables_init(&renderer->srgb);
    if (orr_renderer_reload_shaders(renderer, &(bool){0}, err))
        return renderer;
    orr_renderer_destroy(renderer);
    return NULL;
}

void orr_renderer_destroy(OrrRenderer *renderer) {
    if (!renderer)
        return;
    OrrGpu *gpu = renderer->gpu;
    orr_screen_pass_free(gpu, &renderer->screen);
    orr_overlay_pass_free(gpu, &renderer->overlay);
    orr_gpu_buffer_free(gpu, &renderer->frame_block);
    orr_user_shaders_free(gpu, &renderer->user_shaders);
    orr_cache_free(gpu, &renderer->cache);
    orr_programs_free(&renderer->programs);
    orr_gpu_destroy(gpu);
    free(renderer->data_dir);
    free(renderer);
}

bool orr_renderer_reload_shaders(OrrRenderer *renderer, bool *has_changed, OrrError *err) {
    OrrPath folder = {""};
    orr_path_join(&folder, renderer->data_dir, "shaders");
    return orr_programs_reload(&renderer->programs, folder.text, has_changed, err);
}

const char *orr_renderer_shader_path(const OrrRenderer *renderer, size_t index) {
    const OrrShaderFiles *shaders = &renderer->programs.files;
    return index < shaders->files.count ? shaders->files.items[index].path : NULL;
}

void orr_renderer_finish(OrrRenderer *renderer) {
    renderer->user_shaders.is_waited_for = true;
    orr_gpu_finish(renderer->gpu);
}

OrrRenderView *orr_render_view_create(OrrRenderer *renderer, const OrrLog *log) {
    OrrRenderView *view = orr_alloc(1, sizeof *view);
    view->renderer = renderer;
    view->log = log;
    return view;
}

void orr_render_view_destroy(OrrRenderView *view) {
    if (!view)
        return;
    orr_view_state_free(view->renderer->gpu, &view->state);
    orr_proxies_free(&view->proxies);
    orr_pose_buffer_free(view->renderer->gpu, &view->poses);
    free(view);
}

static bool draw(OrrRenderView *view, const OrrPicture *picture, OrrError *err) {
    OrrRenderer *renderer = view->renderer;
    OrrFrame frame = {.gpu = renderer->gpu,
                      .jobs = renderer->jobs,
                      .programs = &renderer->programs,
                      .user_shaders = &renderer->user_shaders,
                      .cache = &renderer->cache,
                      .srgb = &renderer->srgb,
                      .block_buffer = &renderer->frame_block,
                      .poses = &view->poses,
                      .proxies = &view->proxies,
                      .environment =
                          orr_component_get(picture->world, ORR_ROOT, ORR_COMPONENT_ENVIRONMENT),
                      .log = view->log,
                      .stats = &view->stats,
                      .picture = picture,
                      .inputs = {{"Frame", .block = &renderer->frame_block}}};
    uint64_t draws = orr_gpu_info(frame.gpu)->draws;
    view->stats.triangles = 0;
    view->stats.shader_fault.code = ORR_OK;
    orr_cache_sweep(frame.gpu, frame.cache);
    if (!orr_pose_buffer_prepare(&view->poses, &frame, err))
        return false;
    if (view->shaders != renderer->programs.files.hash)
        view->proxies.reader = (OrrChangeReader){0}; /* So that nothing is kept. */
    orr_proxies_update(&view->proxies, picture, &view->poses.poses, frame.jobs);
    orr_view_state_draw(&view->state, &frame, &renderer->overlay);
    view->stats.draw_calls = (uint32_t)(orr_gpu_info(frame.gpu)->draws - draws);
    bool ok = orr_gpu_check(frame.gpu, err);
    if (!ok) /* An upload may be what failed. */
        orr_cache_free(frame.gpu, frame.cache);
    view->shaders = ok ? renderer->programs.files.hash : 0;
    return ok;
}

bool orr_render_view_draw(OrrRenderView *view, const OrrPicture *picture, OrrError *err) {
    OrrRenderer *renderer = view->renderer;
    bool ok;
    do
        ok = draw(view, picture, err);
    while (!orr_user_shaders_check_loops(&renderer->user_shaders, renderer->gpu, picture->assets) &&
           ok);
    return ok;
}

void orr_render_view_present(OrrRenderView *view, int window_width, int window_height) {
    /* Premultiplied is over black. */
    orr_gpu_present(view->renderer->gpu, &view->state.target.color, window_width, window_height);
}

bool orr_render_view_read(OrrRenderView *view, OrrImage *out, OrrError *err) {
    return orr_target_read(view->renderer->gpu, &view->state.target, out, err);
}

const OrrRenderStats *orr_render_view_stats(OrrRenderView *view) {
    const OrrGpuInfo *gpu = orr_gpu_info(view->renderer->gpu);
    view->stats.renderer = gpu->name;
    view->stats.gl_objects = gpu->objects;
    return &view->stats;
}

OrrScreenImage orr_renderer_add_image(OrrRenderer *renderer, int width, int height,
                                      const uint8_t *pixels, bool has_mipmaps) {
    return orr_screen_pass_add_image(renderer->gpu, &renderer->screen, width, height, pixels,
                                     has_mipmaps);
}

void orr_renderer_remove_image(OrrRenderer *renderer, OrrScreenImage image) {
    if (image)
        orr_gpu_texture_free(renderer->gpu, &renderer->screen.images.items[image - 1]);
}

bool orr_renderer_draw_screen(OrrRenderer *renderer, const OrrScreenDesc *desc, OrrError *err) {
    orr_screen_pass_draw(&renderer->screen, &renderer->programs,
                         desc->view ? &desc->view->state.target.color : &(OrrGpuTexture){0}, desc);
    return orr_gpu_check(renderer->gpu, err);
}

void orr_renderer_present_screen(OrrRenderer *renderer, int window_width, int window_height) {
    orr_gpu_present(renderer->gpu, &renderer->screen.target.color, window_width, window_height);
}

bool orr_renderer_read_screen(OrrRenderer *renderer, OrrImage *out, OrrError *err) {
    return orr_target_read(renderer->gpu, &renderer->screen.target, out, err);
}
