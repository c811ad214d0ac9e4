#include "runtime/engine.h"
#include "core/c_locale.h"
#include "platform/clock.h"
#include "runtime/network.h"
#include "runtime/notices.h"
#include "runtime/output_check.h"
#include "runtime/replay.h"
#include "runtime/simulation/net_events.h"
#include "runtime/timeline/timeline.h"

#include <stdlib.h>
#include <string.h>

#define RETRY_SECONDS 0.25 /* With no watch, how often a missing file is looked for. */

OrrEngine *orr_engine_new(const OrrSimulationDesc *desc, OrrError *err) {
    OrrEngine *engine = orr_alloc(1, sizeof *engine);
    *engine = (OrrEngine){.width = desc->width, .height = desc->height, .scale = 1};
    if ((engine->simulation = orr_simulation_create(desc, err)) &&
        orr_overlay_init(&engine->notices, err)) {
        orr_assets_cache_lookups(engine->simulation->assets);
        return engine;
    }
    orr_engine_destroy(engine);
    return NULL;
}

void orr_engine_destroy(OrrEngine *engine) {
    if (!engine)
        return;
    ORR_USE_C_LOCALE();
    if (engine->is_hosted && engine->is_started)
        orr_scripts_end_scene(engine->simulation->scripts);
    if (engine->network)
        engine->network->destroy(engine->network);
    if (engine->edit_hooks)
        engine->edit_hooks->destroy(engine);
    orr_timeline_destroy(engine->timeline);
    orr_surface_close(orr_engine_give_up_surface(engine));
    orr_watch_destroy(engine->watch);
    orr_last_texts_free(&engine->last_texts);
    orr_overlay_free(&engine->notices);
    orr_shutter_free(&engine->shutter);
    free(engine->soundscape.voices.items);
    orr_simulation_destroy(engine->simulation);
    free(engine);
}

bool orr_engine_use_surface(OrrEngine *engine, OrrSurface *surface, OrrError *err) {
    OrrSimulation *simulation = engine->simulation;
    if (!(engine->surface = surface))
        return false;
    OrrRendererDesc desc = {.load_gl = orr_surface_gl_loader(surface),
                            .data_dir = simulation->roots.data.text,
                            .jobs = simulation->jobs,
                            .log = &simulation->log};
    engine->renderer = orr_renderer_create(&desc, err);
    if (engine->renderer)
        engine->view = orr_render_view_create(engine->renderer, &simulation->log);
    return engine->renderer;
}

OrrSurface *orr_engine_give_up_surface(OrrEngine *engine) {
    OrrSurface *surface = engine->surface;
    if (engine->renderer) {
        orr_surface_make_current(surface);
        orr_render_view_destroy(engine->view);
        orr_renderer_destroy(engine->renderer);
    }
    engine->renderer = NULL;
    engine->view = NULL;
    engine->surface = NULL;
    return surface;
}

static void watch_path(void *user, const char *path) {
    OrrEngine *engine = user;
    if (orr_watch_add(engine->watch, path) || engine->has_said_unwatched)
        return;
    engine->has_said_unwatched = true;
    orr_log(&engine->simulation->log, ORR_LOG_WARNING,
            "orrery: warning: over %d missing files and links are being watched, so further ones "
            "are looked for four times a second",
            ORR_MAX_WATCHED_NAMES);
}

void orr_engine_watch_shaders(OrrEngine *engine) {
    const char *path;
    for (size_t i = 0; engine->watch && engine->renderer &&
                       (path = orr_renderer_shader_path(engine->renderer, i));
         i++)
        orr_watch_add(engine->watch, path);
}

void orr_engine_watch(OrrEngine *engine) {
    engine->watch = orr_watch_create();
    engine->simulation->roots.user = engine;
    engine->simulation->roots.on_look = watch_path;
    orr_engine_watch_shaders(engine);
}

static OrrView view_of(const OrrEngine *engine) {
    return orr_view_get(engine->simulation->world, &engine->simulation->frame->framing,
                        &engine->orbit, (float)engine->width / (float)engine->height);
}

bool orr_engine_start_over(OrrEngine *engine, bool read_files) {
    if (engine->replay && engine->runs_played < engine->replay->runs.count)
        engine->simulation->saves.next_run = &engine->replay->runs.items[engine->runs_played].saves;
    bool ok = orr_engine_restart(engine, read_files);
    engine->shutter.matrices.count = 0;
    if (ok && engine->timeline) {
        orr_timeline_reset(engine->timeline);
        orr_engine_play_next_run(engine);
    }
    return ok;
}

/* Keys may have gone down or up while the scene was paused, or was following a recording. */
static void mend_keys(OrrInput *input, OrrKeySet was_down) {
    for (size_t i = 0; i < ORR_COUNT(was_down.bits); i++) {
        input->pressed.bits[i] |= input->down.bits[i] & ~was_down.bits[i];
        input->released.bits[i] |= was_down.bits[i] & ~input->down.bits[i];
    }
}

/* Acts on what scripts have just done. */
static void follow_scripts(OrrEngine *engine) {
    OrrSimulation *simulation = engine->simulation;
    engine->is_picture_current = false;
    engine->has_failed |= orr_scripts_problems(simulation->scripts)->count > 0;
    if (simulation->frame->wants_restart && !simulation->frame->wants_quit) {
        simulation->frame->wants_restart = false;
        orr_engine_start_over(engine, false);
    }
    while (orr_engine_is_due_to_restart(engine) && !simulation->frame->wants_quit)
        if (!orr_engine_start_over(engine, false))
            break;
}

/* A host may make a file at any moment, and expect scripts to find it. */
void orr_engine_retry_files(OrrEngine *engine) {
    orr_assets_retry_failures(engine->simulation->assets,
                              engine->is_hosted ? ORR_ALWAYS_RETRY : ++engine->retry_round);
}

static void retry_files_if_due(OrrEngine *engine) {
    double now = orr_clock_now();
    bool is_watched = engine->watch && !engine->has_said_unwatched;
    if (is_watched ? orr_watch_take_arrival(engine->watch, now)
                   : now - engine->retried_at >= RETRY_SECONDS) {
        engine->retried_at = now;
        orr_engine_retry_files(engine);
    }
}

static bool has_moved(const OrrOrbit *from, const OrrOrbit *to) {
    bool has = from->yaw != to->yaw || from->pitch != to->pitch || from->distance != to->distance;
    for (int i = 0; i < 3; i++)
        has |= from->target[i] != to->target[i];
    return has;
}

void orr_engine_run_frame(OrrEngine *engine, double dt, const OrrInput *devices) {
    OrrSimulation *simulation = engine->simulation;
    OrrFrameInput input = {dt, engine->width, engine->height, engine->orbit, .devices = *devices};
    OrrOrbit recorded = simulation->frame->input.orbit;
    if (simulation->frame->wants_restart || orr_engine_is_due_to_restart(engine))
        follow_scripts(engine); /* A seek or a replay has stopped just short of that. */
    if (orr_assets_have_failures(simulation->assets))
        retry_files_if_due(engine);
    if (engine->is_filming && engine->samples > 1) {
        OrrView view = view_of(engine);
        orr_shutter_open(&engine->shutter, simulation->world, &view,
                         orr_scripts_clock(simulation->scripts)->time);
    }
    if (engine->timeline) {
        if (orr_scripts_clock(simulation->scripts)->frame > 0)
            mend_keys(&input.devices, simulation->frame->input.devices.down);
        orr_timeline_step(engine->timeline, &input);
    } else {
        orr_simulation_aim(simulation, &input);
        orr_simulation_step(simulation, &input);
    }
    if (engine->replay && has_moved(&recorded, &simulation->frame->input.orbit))
        engine->orbit = simulation->frame->input.orbit;
    follow_scripts(engine);
    orr_save_store_poll(&simulation->saves);
}

const OrrSoundscape *orr_engine_listen(OrrEngine *engine) {
    OrrSimulation *simulation = engine->simulation;
    OrrSoundscape *scape = &engine->soundscape;
    orr_systems_list_voices(&simulation->systems, scape);
    if (orr_scripts_clock(simulation->scripts)->frame == 0) /* It has just restarted. */
        scape->voices.count = 0;
    scape->dt = simulation->frame->input.dt;
    scape->listener = view_of(engine).eye;
    scape->is_listener_moving = !orr_entity_is_none(orr_view_camera(simulation->world));
    return scape;
}

bool orr_engine_run_line(OrrEngine *engine, const char *line, size_t length, OrrError *err) {
    orr_engine_retry_files(engine);
    bool ok = engine->timeline ? orr_timeline_run_line(engine->timeline, line, length, err)
                               : orr_simulation_run_line(engine->simulation, line, length, err);
    follow_scripts(engine);
    return ok;
}

void orr_engine_tell(OrrEngine *engine, const char *net_event, size_t length) {
    if (engine->timeline)
        orr_timeline_tell(engine->timeline, net_event, length);
    else
        orr_net_event_tell(engine->simulation, net_event, length);
    follow_scripts(engine);
}

/* A replay's scripts are told the size that was recorded. */
static float overlay_zoom(const OrrEngine *engine) {
    const OrrFrameInput *told = &engine->simulation->frame->input;
    if (!engine->replay || told->width < 1 || told->height < 1)
        return 0;
    return ORR_MIN((float)engine->width / (float)told->width,
                   (float)engine->height / (float)told->height);
}

bool orr_engine_draw_with_notices(OrrEngine *engine, OrrError *err) {
    OrrSimulation *simulation = engine->simulation;
    if (!engine->renderer)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "nothing is drawn with --no-render");
    orr_simulation_redraw_overlay(simulation);
    OrrPicture picture = {
        .world = simulation->world,
        .assets = simulation->assets,
        .view = engine->aids.view ? *engine->aids.view : view_of(engine),
        .time = orr_scripts_clock(simulation->scripts)->time,
        .overlays = {&simulation->overlay, &engine->notices, engine->aids.lines},
        .overlay_zoom = overlay_zoom(engine),
        .sprites = orr_systems_list_sprites(&simulation->systems),
        .width = engine->width,
        .height = engine->height,
        .msaa = engine->msaa,
        .outlined = engine->aids.outlined,
        .outlined_count = engine->aids.outlined_count,
        .outline_scale = engine->aids.outline_scale,
        .is_live = engine->is_live,
        .is_fleeting = engine->is_fleeting,
        .waits_for_shaders = engine->is_exported,
        .samples = engine->samples,
        .shutter = engine->shutter.matrices.count && !engine->aids.view ? &engine->shutter : NULL,
        .min_fps = engine->min_fps};
    engine->is_picture_current = false;
    bool ok = orr_render_view_draw(engine->view, &picture, err);
    engine->has_failed |= orr_render_view_stats(engine->view)->asset_errors > 0;
    return ok;
}

bool orr_engine_draw(OrrEngine *engine, OrrError *err) {
    OrrError shown =
        engine->renderer ? orr_render_view_stats(engine->view)->shader_fault : (OrrError){0};
    orr_notices_build(engine);
    if (!orr_engine_draw_with_notices(engine, err))
        return false;
    /* Only drawing finds out whether a shader works, so the notice may be out of date. */
    const OrrError *fault = &orr_render_view_stats(engine->view)->shader_fault;
    if (fault->code == shown.code && (!fault->code || strcmp(fault->message, shown.message) == 0))
        return engine->is_picture_current = true;
    orr_notices_build(engine);
    return engine->is_picture_current = orr_engine_draw_with_notices(engine, err);
}

bool orr_engine_read_picture(OrrEngine *engine, OrrImage *out, OrrError *err) {
    bool is_ready =
        engine->is_picture_current && !orr_render_view_stats(engine->view)->is_provisional;
    return (is_ready || orr_engine_draw(engine, err)) &&
           orr_render_view_read(engine->view, out, err);
}

bool orr_engine_save_picture(OrrEngine *engine, const char *path, OrrError *err) {
    OrrImage image = {0};
    if (!orr_engine_read_picture(engine, &image, err))
        return false;
    bool ok = orr_output_check(engine->simulation->assets, path, err) &&
              orr_image_write_png(&image, path, err);
    engine->has_failed_to_write |= !ok;
    orr_image_free(&image);
    return ok;
}
