/* Taking saved files into a running scene, all or nothing. */
#include "core/text.h"
#include "platform/clock.h"
#include "runtime/edits.h"
#include "world/components.h"

#include <stdlib.h>
#include <string.h>

/* A file that could not be read. It stops the reload only if the scene still needs it. */
typedef struct Unreadable {
    OrrAssetId id;
    OrrError err;
} Unreadable;

typedef struct Changes {
    ORR_ARRAY(OrrEdit) edits; /* Each holds a reference to its `before`. */
    ORR_ARRAY(Unreadable) unreadable;
    size_t count;
    bool needs_set_up; /* Scripts could tell the difference. */
} Changes;

static void take_version(OrrAssets *assets, OrrAssetId id, OrrAsset *version, Changes *changes) {
    OrrAsset *old = orr_assets_get(assets, id);
    if (old->kind == ORR_ASSET_TEXT)
        ORR_PUSH(changes->edits, (OrrEdit){id, orr_asset_retain(old)});
    changes->needs_set_up |= old->kind == ORR_ASSET_TEXT || old->kind == ORR_ASSET_MODEL ||
                             old->kind == ORR_ASSET_MESH ||
                             old->image.width != version->image.width ||
                             old->image.height != version->image.height;
    changes->count++;
    orr_assets_replace(assets, id, version);
}

static bool may_have_changed(OrrWatch *watch, const OrrAsset *asset) {
    bool lacks_a_file = false;
    for (size_t i = 0; i < asset->named_files.count; i++) {
        const char *path = asset->named_files.items[i].path;
        if (path && orr_watch_has_changed(watch, path))
            return true;
        lacks_a_file |= !path;
    }
    return orr_watch_has_changed(watch, asset->path) ||
           (lacks_a_file && orr_watch_has_new_file(watch));
}

/* Swaps in the files that differ from the store's. `before` is saved ahead of the first change. */
static void refresh_assets(OrrEngine *engine, bool trust_watch, OrrSavedState *before,
                           Changes *changes) {
    OrrAssets *assets = engine->simulation->assets;
    engine->file_checks++;
    for (OrrAssetId id = ORR_FIRST_LOADED_ASSET; id < orr_assets_end(assets); id++) {
        const OrrAsset *old = orr_assets_get(assets, id);
        OrrAsset *version;
        Unreadable failure = {.id = id};
        if (!old || !old->path || old->is_generated ||
            (trust_watch && !may_have_changed(engine->watch, old)))
            continue;
        if (!orr_assets_read_again(assets, id, &version, &failure.err)) {
            ORR_PUSH(changes->unreadable, failure);
            if (old->kind == ORR_ASSET_TEXT)
                ORR_PUSH(changes->edits, (OrrEdit){.file = id});
        } else if (version) {
            if (!before->snapshot)
                *before = orr_simulation_save(engine->simulation, NULL);
            take_version(assets, id, version, changes);
            orr_asset_release(version);
        }
    }
}

static bool check_unreadable(OrrEngine *engine, const Changes *changes) {
    OrrSimulation *simulation = engine->simulation;
    for (size_t i = 0; i < changes->unreadable.count; i++) {
        const Unreadable *file = &changes->unreadable.items[i];
        if (orr_world_uses_asset(simulation->world, file->id) ||
            orr_scripts_use_file(simulation->scripts, file->id)) {
            engine->refusal = file->err;
            orr_log(&simulation->log, ORR_LOG_ERROR, "orrery: %s", file->err.message);
            return false;
        }
    }
    return true;
}

static void free_changes(Changes *changes) {
    for (size_t i = 0; i < changes->edits.count; i++)
        orr_asset_release(changes->edits.items[i].before);
    free(changes->edits.items);
    free(changes->unreadable.items);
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

static bool merge(OrrEngine *engine, const Changes *changes, bool is_silent, OrrError *err) {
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

bool orr_engine_restart(OrrEngine *engine, bool read_files) {
    OrrSavedState before = orr_simulation_save(engine->simulation, NULL);
    OrrError refused_save = engine->refusal;
    size_t events = count_events(engine->simulation);
    Changes changes = {0};
    if (read_files) {
        orr_edits_notice_disk(engine);
        refresh_assets(engine, false, &before, &changes);
    }
    bool ok = conclude(engine, &before, events,
                       start_afresh(engine) && check_unreadable(engine, &changes));
    if (ok && !read_files)
        engine->refusal = refused_save; /* It is still on disk. */
    free_changes(&changes);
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

bool orr_engine_apply_files(OrrEngine *engine, bool trust_watch) {
    OrrSimulation *simulation = engine->simulation;
    OrrSavedState before = {0};
    size_t events = count_events(simulation);
    Changes changes = {0};
    if (engine->watch && !trust_watch)
        orr_watch_catch_up(engine->watch, orr_clock_now());
    if (engine->renderer)
        apply_shaders(engine);
    orr_edits_notice_disk(engine);
    refresh_assets(engine, trust_watch, &before, &changes);
    /* A file that has appeared or gone may be one that the set-up asks for. */
    uint64_t arrivals = engine->arrivals + (engine->watch && orr_watch_has_new_file(engine->watch));
    uint64_t missing = 0;
    for (size_t i = 0; i < changes.edits.count; i++)
        if (!changes.edits.items[i].before)
            missing = missing * 31 + changes.edits.items[i].file;
    uint64_t file_set = arrivals << 32 ^ missing;
    changes.needs_set_up |= !engine->is_started || file_set != simulation->file_set;
    bool ok = true;
    if (changes.needs_set_up) {
        if (!before.snapshot)
            before = orr_simulation_save(simulation, NULL);
        ok = orr_scripts_can_reload(simulation->scripts)
                 ? merge(engine, &changes, false, &engine->refusal)
                 : start_afresh(engine);
    }
    if ((ok = ok && check_unreadable(engine, &changes)) && before.snapshot) {
        engine->reload_count++;
        engine->arrivals = arrivals;
        simulation->file_set = file_set;
        orr_log(&simulation->log, ORR_LOG_INFO, "reloaded");
    }
    if (ok && engine->watch)
        orr_watch_accept(engine->watch);
    free_changes(&changes);
    if (conclude(engine, &before, events, ok) && changes.needs_set_up)
        orr_edits_follow_reload(engine);
    return ok;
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
    Changes changes = {0};
    take_version(simulation->assets, file, version, &changes);
    orr_asset_release(version);
    bool ok = merge(engine, &changes, true, err);
    if (!ok)
        roll_back(simulation, &before, events);
    else if (engine->has_timeline_keys) /* A window's view stays still under the user's hand. */
        simulation->frame->framing = framing;
    if (ok)
        orr_engine_note_change(engine);
    orr_saved_state_free(&before);
    free_changes(&changes);
    return ok;
}
