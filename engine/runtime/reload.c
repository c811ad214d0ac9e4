/* Taking saved files into a running scene, all or nothing. */
#include "core/text.h"
#include "platform/clock.h"
#include "runtime/engine.h"
#include "world/components.h"

#include <stdlib.h>
#include <string.h>

static bool refuse(OrrEngine *engine, const OrrError *why) {
    engine->refusal = *why;
    orr_log(&engine->simulation->log, ORR_LOG_ERROR, "orrery: %s", why->message);
    return false;
}

static bool check_unreadable(OrrEngine *engine, const OrrFileChanges *changes) {
    OrrSimulation *simulation = engine->simulation;
    for (size_t i = 0; i < changes->unreadable.count; i++) {
        const OrrUnreadable *file = &changes->unreadable.items[i];
        if (orr_world_uses_asset(simulation->world, file->id) ||
            orr_scripts_use_file(simulation->scripts, file->id))
            return refuse(engine, &file->err);
    }
    return true;
}

/* Keeps a reload's set-ups and trials from being seen or heard until it is known to succeed. */
typedef struct Curtain {
    OrrSimulation *simulation;
    OrrLog log;
    OrrLetters *outbox;
    bool is_silent;
    OrrReloadStep step;
    OrrText held; /* Messages: each is its kind in one byte, and its text with a NUL. */
    OrrFrameState frame;
    OrrOverlayMark overlay;
} Curtain;

static void hold_message(void *user, OrrLogKind kind, const char *message) {
    Curtain *curtain = user;
    if (curtain->is_silent || curtain->step == ORR_RELOAD_OLD_INITS ||
        (curtain->step == ORR_RELOAD_NEW_INITS && kind == ORR_LOG_PRINT))
        return;
    orr_text_add(&curtain->held, &(char){(char)kind}, 1);
    orr_text_add(&curtain->held, message, strlen(message) + 1);
}

static void on_step(void *user, OrrReloadStep step) {
    Curtain *curtain = user;
    OrrSimulation *simulation = curtain->simulation;
    const OrrFrameInput *input = &curtain->frame.input;
    curtain->step = step;
    simulation->api.outbox = step == ORR_RELOAD_MERGED ? curtain->outbox : NULL;
    *simulation->frame = curtain->frame;
    if (step == ORR_RELOAD_OLD_INITS && orr_scripts_clock(simulation->scripts)->frame == 0)
        curtain->overlay = orr_overlay_mark(&simulation->overlay); /* What the set-up drew shows. */
    orr_overlay_cut(&simulation->overlay, curtain->overlay);
    if (step == ORR_RELOAD_SET_UP) {
        orr_text_clear(&curtain->held);
        simulation->frame->input = orr_set_up_input(input->width, input->height);
    }
}

static void lift(Curtain *curtain, bool ok) {
    curtain->simulation->log = curtain->log;
    curtain->simulation->api.outbox = curtain->outbox;
    for (size_t at = 0; at < curtain->held.length; at += strlen(curtain->held.data + at + 1) + 2) {
        OrrLogKind kind = (OrrLogKind)curtain->held.data[at];
        const char *message = curtain->held.data + at + 1;
        if (ok || kind != ORR_LOG_PRINT)
            orr_log_bytes(&curtain->log, kind, message, strlen(message));
    }
    orr_text_free(&curtain->held);
}

static bool merge(OrrEngine *engine, const OrrFileChanges *changes, bool is_silent, OrrError *err) {
    OrrSimulation *simulation = engine->simulation;
    OrrWorld *defined = orr_scripts_defined_world(simulation->scripts);
    OrrFraming old_framing = orr_framing_measure(defined, simulation->assets);
    Curtain curtain = {.simulation = simulation,
                       .log = simulation->log,
                       .outbox = simulation->api.outbox,
                       .is_silent = is_silent,
                       .frame = *simulation->frame};
    if (orr_scripts_clock(simulation->scripts)->frame > 0)
        curtain.overlay = orr_overlay_mark(&simulation->overlay);
    simulation->log = (OrrLog){hold_message, &curtain};
    OrrReloadDesc desc = {changes->edits.items, changes->edits.count, on_step, &curtain};
    bool ok = orr_scripts_reload(simulation->scripts, &desc) ||
              ORR_FAIL(err, ORR_ERROR_SCRIPT, "%s",
                       orr_scripts_problems(simulation->scripts)->shown[0].text);
    lift(&curtain, ok);
    if (!ok)
        return false;
    /* The default view follows the definition, like any other value. */
    OrrFraming framing = orr_framing_measure(defined, simulation->assets);
    if (!orr_framing_equal(&framing, &old_framing) ||
        orr_scripts_clock(simulation->scripts)->frame == 0)
        simulation->frame->framing = framing;
    orr_simulation_settle(simulation);
    return true;
}

static size_t count_events(const OrrSimulation *simulation) {
    return simulation->api.outbox ? simulation->api.outbox->list.count : 0;
}

/* The events that scripts sent meanwhile go too; `events` were waiting before. */
static void roll_back(OrrSimulation *simulation, const OrrSavedState *before, size_t events) {
    orr_simulation_restore(simulation, before);
    if (simulation->api.outbox)
        orr_letters_drop(simulation->api.outbox, events, count_events(simulation));
}

static bool conclude(OrrEngine *engine, OrrSavedState *before, size_t events, bool ok) {
    if (ok)
        engine->refusal.code = ORR_OK;
    else if (before->snapshot)
        roll_back(engine->simulation, before, events);
    orr_saved_state_free(before);
    engine->is_started |= ok;
    engine->is_picture_current = false;
    engine->has_failed |= !ok || orr_scripts_problems(engine->simulation->scripts)->count > 0;
    return ok;
}

static bool start_afresh(OrrEngine *engine) {
    orr_scripts_end_scene(engine->simulation->scripts);
    return orr_simulation_set_up(engine->simulation, &engine->refusal);
}

/* Before anything is read, so that a folder that has gone is not taken for files that have. */
static bool find_scene(OrrEngine *engine) {
    OrrError err;
    if (orr_simulation_find_again(engine->simulation, &err))
        return true;
    return conclude(engine, &(OrrSavedState){0}, 0, refuse(engine, &err));
}

bool orr_engine_restart(OrrEngine *engine, bool read_files) {
    if (read_files && !find_scene(engine))
        return false;
    OrrSavedState before = orr_simulation_save(engine->simulation, NULL);
    OrrError refused_save = engine->refusal;
    size_t events = count_events(engine->simulation);
    OrrFileChanges changes = {0};
    if (read_files) {
        if (engine->edit_hooks)
            engine->edit_hooks->before_reading_files(engine);
        orr_file_changes_take(engine, ORR_READ_FOR_RESTART, &before, &changes);
    }
    orr_engine_retry_files(engine);
    bool ok = conclude(engine, &before, events,
                       start_afresh(engine) && check_unreadable(engine, &changes));
    if (ok && !read_files)
        engine->refusal = refused_save; /* It is still on disk. */
    orr_file_changes_end(engine, &changes, ok);
    return ok;
}

/* They are no part of the simulation, so they stand or fall apart from the scene's files. */
static void apply_shaders(OrrEngine *engine) {
    const OrrLog *log = &engine->simulation->log;
    bool has_changed;
    OrrError err;
    orr_surface_make_current(engine->surface);
    if (orr_renderer_reload_shaders(engine->renderer, &has_changed, &err)) {
        engine->shader_fault.code = ORR_OK;
        if (has_changed)
            orr_log(log, ORR_LOG_INFO, "reloaded the shaders");
        orr_engine_watch_shaders(engine);
    } else if (!engine->shader_fault.code ||
               strcmp(engine->shader_fault.message, err.message) != 0) {
        engine->shader_fault = err;
        orr_log(log, ORR_LOG_ERROR, "%s", err.message);
    }
}

static bool apply_files(OrrEngine *engine, OrrReadCause cause) {
    OrrSimulation *simulation = engine->simulation;
    OrrSavedState before = {0};
    size_t events = count_events(simulation);
    OrrFileChanges changes = {0};
    if (engine->watch && cause != ORR_READ_FOR_SAVE)
        orr_watch_catch_up(engine->watch, orr_clock_now());
    if (engine->renderer)
        apply_shaders(engine);
    if (!find_scene(engine))
        return false;
    if (engine->edit_hooks)
        engine->edit_hooks->before_reading_files(engine);
    orr_file_changes_take(engine, cause, &before, &changes);
    uint64_t file_set = 0; /* A file that has gone may be one that the set-up asks for. */
    for (size_t i = 0; i < changes.edits.count; i++)
        if (!changes.edits.items[i].before)
            file_set = file_set * 31 + changes.edits.items[i].file;
    changes.needs_set_up |= !engine->is_started || file_set != simulation->file_set ||
                            orr_simulation_views_another(simulation);
    bool ok = true;
    if (changes.needs_set_up && !before.snapshot)
        before = orr_simulation_save(simulation, NULL);
    if (changes.needs_set_up || cause != ORR_READ_FOR_SEEK)
        orr_engine_retry_files(engine);
    if (changes.needs_set_up) {
        ok =
            orr_scripts_can_reload(simulation->scripts) && !orr_simulation_views_another(simulation)
                ? merge(engine, &changes, false, &engine->refusal)
                : start_afresh(engine);
    }
    if ((ok = ok && check_unreadable(engine, &changes)) && before.snapshot) {
        engine->reload_count++;
        simulation->file_set = file_set;
        orr_log(&simulation->log, ORR_LOG_INFO, "reloaded");
    }
    if (ok && engine->watch)
        orr_watch_accept(engine->watch);
    orr_file_changes_end(engine, &changes, ok);
    if (conclude(engine, &before, events, ok) && changes.needs_set_up && engine->edit_hooks)
        engine->edit_hooks->after_reload(engine);
    return ok;
}

bool orr_engine_apply_files(OrrEngine *engine, bool is_from_watch) {
    return apply_files(engine, is_from_watch ? ORR_READ_FOR_SAVE : ORR_READ_ON_REQUEST);
}

static void apply_files_to_past(void *engine) {
    apply_files(engine, ORR_READ_FOR_SEEK);
}

static bool play_preview(void *user, const char *preview, OrrError *err) {
    OrrEngine *engine = user;
    return engine->edit_hooks->play_preview(engine, preview, err);
}

void orr_engine_keep_timeline(OrrEngine *engine) {
    engine->timeline = orr_timeline_create(
        &(OrrTimelineDesc){engine->simulation, &engine->is_started, &engine->reload_count,
                           apply_files_to_past, play_preview, engine});
}

void orr_engine_note_change(OrrEngine *engine) {
    orr_simulation_settle(engine->simulation);
    engine->reload_count++;
    engine->is_picture_current = false;
}

bool orr_engine_apply_draft(OrrEngine *engine, OrrAssetId file, OrrError *err) {
    OrrSimulation *simulation = engine->simulation;
    OrrAsset *version;
    if (!orr_assets_read_again(simulation->assets, file, &version, err))
        return false;
    if (!version)
        return true;
    OrrSavedState before = orr_simulation_save(simulation, NULL);
    OrrFraming framing = simulation->frame->framing;
    size_t events = count_events(simulation);
    OrrFileChanges changes = {0};
    orr_file_changes_add(&changes, simulation->assets, file, version);
    orr_asset_release(version);
    bool ok = merge(engine, &changes, true, err);
    if (!ok)
        roll_back(simulation, &before, events);
    else if (engine->has_timeline_keys) /* A window's view stays still under the user's hand. */
        simulation->frame->framing = framing;
    if (ok)
        orr_engine_note_change(engine);
    orr_saved_state_free(&before);
    orr_file_changes_end(engine, &changes, ok);
    return ok;
}
