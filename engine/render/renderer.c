#include "render/renderer.h"
#include "core/hash.h"
#include "platform/clock.h"
#include "platform/files.h"
#include "render/changes.h"
#include "render/jitter.h"
#include "render/material/user_shaders.h"
#include "render/pacing.h"
#include "render/resources/cache.h"
#include "render/screen_pass.h"
#include "render/view.h"
#include "render/view_textures.h"

#include <stdlib.h>

struct OrrRenderer {
    OrrGpu *gpu;
    OrrJobs *jobs;
    OrrPath shader_folder;
    OrrPrograms programs;
    OrrUserShaders user_shaders;
    OrrResourceCache cache;
    OrrBackground background;

    OrrGpuBuffer frame_block;
    OrrOverlayPass overlay;
    OrrScreenPass screen;
    uint64_t screen_hash, screen_version, screen_picture;
    bool is_screen_held;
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
    OrrTextureViews texture_views;

    /* Of a window's. */
    OrrPacing pacing;
    OrrPictureChanges changes;
    bool is_live;     /* The last picture was. */
    bool has_overlay; /* Then `bare` is that picture without its panels and text. */
    OrrGpuTexture bare;
    uint64_t finished; /* The background's count then. */
    bool is_window, awaits_variant;
    float min_fps;
};

OrrRenderer *orr_renderer_create(const OrrRendererDesc *desc, OrrError *err) {
    OrrGpu *gpu = orr_gpu_create(desc->load_gl, err);
    if (!gpu)
        return NULL;
    OrrRenderer *renderer = orr_alloc(1, sizeof *renderer);
    renderer->gpu = gpu;
    renderer->jobs = desc->jobs;
    orr_path_join(&renderer->shader_folder, desc->data_dir, "shaders");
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
    orr_background_free(&renderer->background);
    orr_screen_pass_free(gpu, &renderer->screen);
    orr_overlay_pass_free(gpu, &renderer->overlay);
    orr_gpu_buffer_free(gpu, &renderer->frame_block);
    orr_user_shaders_free(gpu, &renderer->user_shaders);
    orr_cache_free(gpu, &renderer->cache);
    orr_programs_free(&renderer->programs);
    orr_gpu_destroy(gpu);
    free(renderer);
}

bool orr_renderer_reload_shaders(OrrRenderer *renderer, bool *has_changed, OrrError *err) {
    return orr_programs_reload(&renderer->programs, renderer->shader_folder.text, has_changed, err);
}

const char *orr_renderer_shader_path(const OrrRenderer *renderer, size_t index) {
    const OrrShaderFiles *shaders = &renderer->programs.files;
    return index < shaders->files.count ? shaders->files.items[index].path : NULL;
}

bool orr_renderer_check_shader(OrrRenderer *renderer, const OrrGlsl *glsl, bool is_effect,
                               OrrError *err) {
    OrrVariant variant = {is_effect ? "post/develop" : "mesh/mesh",
                          {.TEXTURED = true, .USER_EFFECT = is_effect}};
    OrrGpuProgram *program = orr_programs_build_user(&renderer->programs, &variant, glsl, NULL,
                                                     (bool[ORR_MAX_UNIFORMS]){0}, err);
    orr_gpu_program_destroy(renderer->gpu, program);
    return program;
}

void orr_renderer_finish(OrrRenderer *renderer) {
    orr_gpu_finish(renderer->gpu);
}

OrrRenderView *orr_render_view_create(OrrRenderer *renderer, const OrrLog *log) {
    OrrRenderView *view = orr_alloc(1, sizeof *view);
    view->renderer = renderer;
    view->log = log;
    view->stats.scale = 1;
    return view;
}

void orr_render_view_destroy(OrrRenderView *view) {
    if (!view)
        return;
    orr_view_state_free(view->renderer->gpu, &view->state);
    orr_gpu_texture_free(view->renderer->gpu, &view->bare);
    orr_texture_views_free(view->renderer->gpu, &view->texture_views);
    orr_proxies_free(&view->proxies);
    orr_pose_buffer_free(view->renderer->gpu, &view->poses);
    free(view);
}

static OrrFrame frame_of(OrrRenderView *view, const OrrPicture *picture, int level) {
    OrrRenderer *renderer = view->renderer;
    const OrrMaterialShader *effect =
        orr_component_or_defaults(picture->world, ORR_ROOT, ORR_COMPONENT_RENDER_EFFECT);
    return (OrrFrame){.gpu = renderer->gpu,
                      .jobs = renderer->jobs,
                      .programs = &renderer->programs,
                      .user_shaders = &renderer->user_shaders,
                      .cache = &renderer->cache,
                      .srgb = &renderer->srgb,
                      .block_buffer = &renderer->frame_block,
                      .overlay = &renderer->overlay,
                      .poses = &view->poses,
                      .proxies = &view->proxies,
                      .number = view->proxies.picture,
                      .effect = effect->file ? effect : NULL,
                      .environment =
                          orr_component_get(picture->world, ORR_ROOT, ORR_COMPONENT_ENVIRONMENT),
                      .log = view->log,
                      .stats = &view->stats,
                      .picture = picture,
                      .quality = orr_qualities[level],
                      .background = view->is_window ? &renderer->background : NULL,
                      .may_wait = !picture->is_live || !view->state.variant.quality.samples,
                      .is_still = picture->is_live && view->pacing.is_still,
                      .sample_count = 1,
                      .inputs = {{"Frame", .block = &renderer->frame_block}}};
}

/* False if it needs a new variant of the shaders, which is not ready. */
static bool try_to_draw_scene(OrrRenderView *view, OrrFrame frame) {
    OrrRenderer *renderer = view->renderer;
    OrrError err;
    view->stats.triangles = view->stats.uses_time = 0;
    view->stats.is_settling = false;
    view->stats.is_provisional = frame.picture->samples > frame.sample_count;
    view->stats.shader_fault.code = ORR_OK;
    orr_cache_sweep(frame.gpu, frame.cache);
    if (!orr_pose_buffer_prepare(&view->poses, &frame, &err)) {
        orr_gpu_fail(frame.gpu, &err);
        return true;
    }
    if (view->shaders != renderer->programs.files.hash || view->pacing.is_lacking)
        view->proxies.reader = (OrrChangeReader){0}; /* So that nothing is kept. */
    view->shaders = renderer->programs.files.hash;
    orr_proxies_update(&view->proxies, frame.picture, &view->poses.poses, frame.jobs);
    frame.number = view->proxies.picture;
    uint64_t missed = renderer->background.missed;
    bool is_drawn = orr_texture_views_draw(&view->texture_views, &frame, view->awaits_variant);
    is_drawn &= orr_view_state_draw_scene(&view->state, &frame, view->awaits_variant);
    view->pacing.is_lacking = !frame.may_wait && (renderer->background.missed != missed ||
                                                  !orr_background_is_idle(&renderer->background));
    return is_drawn;
}

static void draw_scene_once(OrrRenderView *view, OrrFrame frame) {
    OrrBackground *background = &view->renderer->background;
    view->awaits_variant &= !frame.may_wait && !orr_background_is_idle(background);
    if (frame.picture->is_live && orr_gpu_info(frame.gpu)->is_software)
        orr_background_open_pool(background, frame.programs, orr_jobs_threads(frame.jobs));
    bool is_drawn = try_to_draw_scene(view, frame);
    if (orr_background_close_pool(background)) {
        view->pacing.is_lacking = true;
        is_drawn = try_to_draw_scene(view, frame);
    }
    if (is_drawn)
        return;
    view->awaits_variant = true;
    try_to_draw_scene(view, frame);
    view->pacing.is_lacking = true;
}

static void draw_samples(OrrRenderView *view, const OrrPicture *picture) {
    OrrShutter present = {0};
    if (picture->shutter)
        orr_shutter_open(&present, picture->world, &picture->view, picture->time);
    for (int sample = 0; sample < picture->samples; sample++) {
        OrrPicture jittered = orr_jitter(picture, &present, sample);
        OrrFrame frame = frame_of(view, &jittered, 0);
        frame.sample = sample;
        frame.sample_count = picture->samples;
        if (picture->shutter) /* No list of changes has those moves. */
            view->proxies.reader = (OrrChangeReader){0};
        draw_scene_once(view, frame);
    }
    orr_shutter_free(&present);
}

/* A picture that a runaway loop has spoilt is drawn again without that shader. */
static void draw_scene(OrrRenderView *view, const OrrPicture *picture, int level) {
    OrrRenderer *renderer = view->renderer;
    bool checks_all = !picture->is_live || !view->pacing.is_measurable;
    do {
        if (picture->samples > 1 && !picture->is_fleeting)
            draw_samples(view, picture);
        else
            draw_scene_once(view, frame_of(view, picture, level));
    } while (!orr_user_shaders_check_loops(&renderer->user_shaders, renderer->gpu, picture->assets,
                                           checks_all));
    view->pacing.shown_level = level;
    view->pacing.is_settling = view->stats.is_settling;
    view->stats.is_reduced = level > 0 || view->pacing.is_lacking;
}

/* For a window with no GPU, which will likely need the shaders for no MSAA. A dear scene climbs
 * from the last step, since even two frames at full size would be a stutter. */
static int find_first_level(OrrRenderView *view, const OrrPicture *picture) {
    if (picture->width * picture->height <= 640 * 480)
        return 1;
    double start = 0;
    for (int i = 0; i < 2; i++) { /* The first uploads and compiles. */
        start = orr_clock_now();
        draw_scene(view, picture, ORR_QUALITY_LEVELS - 1);
        orr_gpu_finish(view->renderer->gpu);
    }
    if ((orr_clock_now() - start) * picture->min_fps > 0.3)
        return ORR_QUALITY_LEVELS - 1;
    view->state.variant = (OrrFrameVariant){0}; /* So that it waits for its shaders. */
    return 1;
}

/* Returns whether the target now holds the scene, and wants its overlay. */
static bool draw_live(OrrRenderView *view, const OrrPicture *picture) {
    OrrRenderer *renderer = view->renderer;
    OrrPacing *pacing = &view->pacing;
    OrrGpuTexture *target = &view->state.target.color;
    bool is_first = !view->is_window;
    view->is_window = true;
    if (is_first && picture->min_fps > 0 && orr_gpu_info(renderer->gpu)->is_software)
        pacing->governor.level = find_first_level(view, picture);
    view->min_fps = picture->min_fps;
    pacing->governor.has_lens = picture->view.aperture > 0;
    orr_background_collect(&renderer->background);
    bool has_changed = orr_scene_has_changed(&view->changes, picture, view->stats.uses_time) ||
                       view->shaders != renderer->programs.files.hash;
    bool has_new_overlay = orr_overlay_has_changed(&view->changes, picture);
    int level = orr_pacing_choose(pacing, orr_clock_now(), has_changed,
                                  view->finished != renderer->background.finished);
    level = level == ORR_DRAW_NOTHING && !view->is_live ? 0 : level;
    if (level != ORR_DRAW_NOTHING) {
        view->finished = renderer->background.finished;
        draw_scene(view, picture, level);
        pacing->changed_at = has_changed ? orr_clock_now() : pacing->changed_at;
    } else if (!has_new_overlay) {
        return false;
    } else if (view->has_overlay) {
        orr_gpu_copy(renderer->gpu, &view->bare, target, 0, 0);
    }
    view->is_live = true;
    view->has_overlay = false;
    for (size_t i = 0; i < ORR_COUNT(picture->overlays); i++)
        view->has_overlay |= picture->overlays[i] && picture->overlays[i]->items.used;
    if (view->has_overlay) {
        orr_gpu_texture_fit(renderer->gpu, &view->bare, target->desc);
        orr_gpu_copy(renderer->gpu, target, &view->bare, 0, 0);
    }
    return true;
}

bool orr_render_view_draw(OrrRenderView *view, const OrrPicture *picture, OrrError *err) {
    OrrGpu *gpu = view->renderer->gpu;
    uint64_t draws = orr_gpu_info(gpu)->draws;
    if (!picture->is_live) {
        view->is_live = false;
        draw_scene(view, picture, 0);
    } else if (!draw_live(view, picture)) {
        return true;
    }
    OrrFrame frame = frame_of(view, picture, 0);
    orr_view_state_draw_overlay(&view->state, &frame);
    view->stats.draw_calls = (uint32_t)(orr_gpu_info(gpu)->draws - draws);
    view->stats.version++;
    if (orr_gpu_check(gpu, err))
        return true;
    orr_cache_free(gpu, frame.cache); /* An upload may be what failed. */
    view->shaders = 0;
    return false;
}

void orr_render_view_note_times(OrrRenderView *view, double draw_seconds, double other_seconds) {
    if (!view->pacing.is_measurable || view->min_fps <= 0)
        return;
    /* A slow simulation is not worth much of the picture, which cannot make up for it. */
    double period = 1 / view->min_fps, budget = ORR_MAX(period - other_seconds, other_seconds / 2);
    orr_governor_disturb(&view->pacing.governor, view->pacing.is_lacking);
    orr_governor_add(&view->pacing.governor, (float)draw_seconds, (float)budget);
}

void orr_render_view_clear_ahead(OrrRenderView *view) {
    orr_view_state_clear_ahead(&view->state, view->renderer->gpu);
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
    renderer->screen_hash = 0;
    return orr_screen_pass_add_image(renderer->gpu, &renderer->screen, width, height, pixels,
                                     has_mipmaps);
}

void orr_renderer_remove_image(OrrRenderer *renderer, OrrScreenImage image) {
    if (image)
        orr_gpu_texture_free(renderer->gpu, &renderer->screen.images.items[image - 1]);
}

static uint64_t hash_screen(const OrrScreenDesc *desc) {
    const int layout[] = {desc->width, desc->height, desc->picture_left, desc->picture_top};
    uint64_t hash =
        orr_hash_bytes(desc->view ? desc->view->stats.version : 0, layout, sizeof layout);
    hash = orr_hash_bytes(hash, desc->vertices, desc->vertex_count * sizeof *desc->vertices);
    hash = orr_hash_bytes(hash, desc->indices, desc->index_count * sizeof *desc->indices);
    return orr_hash_bytes(hash, desc->runs, desc->run_count * sizeof *desc->runs);
}

uint64_t orr_renderer_screen_version(const OrrRenderer *renderer) {
    return renderer->screen_version;
}

void orr_renderer_hold_screen(OrrRenderer *renderer, bool is_held) {
    renderer->is_screen_held = is_held;
}

bool orr_renderer_draw_screen(OrrRenderer *renderer, const OrrScreenDesc *desc, OrrError *err) {
    uint64_t hash = hash_screen(desc), picture = desc->view ? desc->view->stats.version : 0;
    if (hash == renderer->screen_hash ||
        (renderer->is_screen_held && picture == renderer->screen_picture))
        return true;
    renderer->screen_picture = picture;
    renderer->screen_hash = hash;
    renderer->screen_version++;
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
