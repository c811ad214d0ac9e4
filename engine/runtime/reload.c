/* Taking saved files into a running scene, all or nothing. */
#include "platform/clock.h"
#include "runtime/engine.h"
#include "runtime/notices.h"
#include "runtime/replay.h"
#include "script/origins.h"
#include "world/components.h"

#include <string.h>

static bool refuse(OrrEngine *engine, const OrrError *why) {
    engine->refusal = *why;
    orr_log(&engine->simulation->log, ORR_LOG_ERROR, "orrery: %s", why->message);
    return false;
}

static bool check_unreadable(OrrEngine *engine, OrrFileChanges *changes) {
    OrrSimulation *simulation = engine->simulation;
    for (size_t i = 0; i < changes->unreadable.count; i++) {
        const OrrUnreadable *file = &changes->unreadable.items[i];
        OrrScriptUse use = orr_scripts_use_file(simulation->scripts, file->id);
        if (orr_world_uses_asset(simulation->world, file->id) || use > ORR_USED_BY_LEVEL)
            return refuse(engine, &file->err);
        if (use)
            orr_text_printf(
                &changes->warnings,
                "orrery: %s; so its level goes on with the last text, until it is loaded again\n",
                file->err.message);
    }
    return true;
}

/* What the running scene had before a reload's set-ups and trials, which must not show. */
typedef struct Merge {
    OrrSimulation *simulation;
    unsigned discarded; /* Side effects, in every step. */
    OrrFrameState frame;
    OrrOverlayMark overlay;
    bool is_at_start;
} Merge;

static void on_step(void *user, OrrReloadStep step) {
    static const unsigned discarded[] = {[ORR_RELOAD_SET_UP] = ORR_SIDE_EFFECT_ACTION,
                                         [ORR_RELOAD_OLD_INITS] = ORR_SIDE_EFFECT_ALL,
                                         [ORR_RELOAD_NEW_INITS] =
                                             ORR_SIDE_EFFECT_ACTION | ORR_SIDE_EFFECT_PRINT,
                                         [ORR_RELOAD_MERGED] = 0};
    Merge *job = user;
    OrrSimulation *simulation = job->simulation;
    simulation->side_effects.discarded = job->discarded | discarded[step];
    *simulation->frame = job->frame;
    if (step == ORR_RELOAD_NEW_INITS && orr_scripts_clock(simulation->scripts)->frame == 0)
        job->overlay = orr_overlay_mark(&simulation->overlay); /* What the set-up drew shows. */
    orr_overlay_cut(&simulation->overlay, job->overlay);
    simulation->api.reload_steps++;
    simulation->api.is_setting_up_aside = step == ORR_RELOAD_SET_UP;
    simulation->api.is_redoing_set_up = step == ORR_RELOAD_SET_UP && job->is_at_start;
    if (simulation->api.is_redoing_set_up)
        orr_systems_reset(&simulation->systems);
    if (step == ORR_RELOAD_SET_UP) {
        orr_side_effects_flush(&simulation->side_effects, 0);
        simulation->frame->input =
            orr_set_up_input(job->frame.input.width, job->frame.input.height);
    }
}

/* Its side effects are held until `commit_or_roll_back`. */
static bool merge(OrrEngine *engine, OrrFileChanges *changes, bool is_silent, OrrError *err) {
    OrrSimulation *simulation = engine->simulation;
    OrrWorld *defined = orr_scripts_defined_world(simulation->scripts, ORR_ROOT);
    OrrFraming old_framing = orr_framing_measure(defined, simulation->assets);
    OrrSideEffects *effects = &simulation->side_effects;
    unsigned discarded = effects->discarded;
    Merge job = {simulation, is_silent ? discarded | ~(unsigned)ORR_SIDE_EFFECT_ACTION : discarded,
                 .frame = *simulation->frame,
                 .is_at_start = orr_scripts_clock(simulation->scripts)->frame == 0};
    if (!job.is_at_start)
        job.overlay = orr_overlay_mark(&simulation->overlay);
    effects->held = ORR_SIDE_EFFECT_ALL;
    OrrReloadDesc desc = {changes->edits.items, changes->edits.count, on_step, &job,
                          &changes->summary,    &changes->warnings};
    bool ok = orr_scripts_reload(simulation->scripts, &desc) ||
              ORR_FAIL(err, ORR_ERROR_SCRIPT, "%s",
                       orr_scripts_problems(simulation->scripts)->shown[0].text);
    effects->discarded = discarded;
    simulation->api.is_redoing_set_up = false;
    if (!ok)
        return false;
    /* The default view follows the definition, like any other value. */
    OrrFraming framing = orr_framing_measure(defined, simulation->assets);
    if (!orr_framing_equal(&framing, &old_framing) ||
        orr_scripts_clock(simulation->scripts)->frame == 0)
        simulation->frame->framing = framing;
    orr_simulation_settle(simulation);
    simulation->frame->is_overlay_stale |=
        changes->summary.length && orr_scripts_clock(simulation->scripts)->frame > 0;
    return true;
}

static void commit_or_roll_back(OrrSimulation *simulation, OrrSavedState *before, bool ok) {
    if (!ok && before->snapshot)
        orr_simulation_restore(simulation, before);
    orr_saved_state_free(before);
    simulation->side_effects.held = 0;
    orr_side_effects_flush(&simulation->side_effects,
                           ok ? ORR_SIDE_EFFECT_ALL
                              : ORR_SIDE_EFFECT_NOTICE | ORR_SIDE_EFFECT_ERROR);
}

static bool conclude(OrrEngine *engine, OrrSavedState *before, bool ok) {
    if (ok)
        engine->refusal.code = ORR_OK;
    commit_or_roll_back(engine->simulation, before, ok);
    engine->is_started |= ok;
    engine->is_picture_current = false;
    engine->has_failed |= !ok || orr_scripts_problems(engine->simulation->scripts)->count > 0;
    return ok;
}

static bool start_afresh(OrrEngine *engine) {
    OrrSaveStore *saves = &engine->simulation->saves;
    engine->simulation->side_effects.held = ORR_SIDE_EFFECT_ACTION;
    saves->is_scene_ending = true;
    orr_scripts_end_scene(engine->simulation->scripts);
    saves->is_scene_ending = false;
    orr_save_store_begin_run(saves);
    bool ok = orr_simulation_set_up(engine->simulation, &engine->refusal);
    orr_save_store_end_set_up(saves, ok);
    return ok;
}

/* Before anything is read, so that a folder that has gone is not taken for files that have. */
static bool find_scene(OrrEngine *engine) {
    OrrError err;
    if (orr_simulation_find_again(engine->simulation, &err))
        return true;
    return conclude(engine, &(OrrSavedState){0}, refuse(engine, &err));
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

static void tell_outcome(OrrEngine *engine, const OrrFileChanges *changes, bool is_shown) {
    enum { MOST_NAMED = 3 };
    OrrSimulation *simulation = engine->simulation;
    OrrText line = {0};
    bool is_all_code = true;
    orr_text_put(&line, "reloaded");
    for (size_t i = 0; i < changes->edits.count; i++) {
        const OrrEdit *edit = &changes->edits.items[i];
        is_all_code &= edit->before && (edit->before->is_script || edit->before->document);
        if (i < MOST_NAMED)
            orr_text_printf(&line, "%s %s", i ? "," : "",
                            orr_assets_name(simulation->assets, edit->file));
    }
    if (changes->edits.count > MOST_NAMED)
        orr_text_printf(&line, " and %zu more", changes->edits.count - MOST_NAMED);
    if (changes->summary.length || !changes->edits.count || (is_all_code && changes->needs_set_up))
        orr_text_printf(&line, ": %s",
                        changes->summary.length ? changes->summary.data : "nothing changed");
    orr_log(&simulation->log, ORR_LOG_INFO, "%s", line.data);
    for (const char *at = orr_text_string(&changes->warnings); *at; at += strcspn(at, "\n") + 1) {
        const char *cause = strstr(at, ": ");
        int length = (int)strcspn(at, "\n"),
            place = cause && cause < at + length ? (int)(cause - at) + 2 : 0;
        orr_log(&simulation->log, ORR_LOG_WARNING, "%.*swarning: %.*s", place, at, length - place,
                at + place);
    }
    if (is_shown)
        orr_notices_show_toast(engine, line.data, orr_text_string(&changes->warnings));
    orr_text_free(&line);
}

static bool apply_files(OrrEngine *engine, OrrReadCause cause) {
    OrrSimulation *simulation = engine->simulation;
    OrrSavedState before = {0};
    OrrFileChanges changes = {0};
    if (engine->watch && cause != ORR_READ_FOR_SAVE)
        orr_watch_catch_up(engine->watch, orr_clock_now());
    if (engine->renderer)
        apply_shaders(engine);
    if (!find_scene(engine))
        return false;
    orr_file_changes_take(engine, cause, &before, &changes);
    uint64_t file_set = 0; /* A file that has gone may be one that the set-up asks for. */
    for (size_t i = 0; i < changes.edits.count; i++)
        if (!changes.edits.items[i].before)
            file_set = file_set * 31 + changes.edits.items[i].file;
    changes.needs_set_up |= !engine->is_started || file_set != simulation->file_set ||
                            orr_simulation_views_another(simulation);
    bool ok = true;
    if (changes.needs_set_up && !before.snapshot)
        before = orr_engine_save(engine);
    if (changes.needs_set_up || cause != ORR_READ_FOR_SEEK)
        orr_engine_retry_files(engine);
    if (changes.needs_set_up && orr_scripts_can_reload(simulation->scripts) &&
        !orr_simulation_views_another(simulation)) {
        ok = merge(engine, &changes, false, &engine->refusal);
    } else if (changes.needs_set_up) {
        ok = start_afresh(engine);
        orr_text_put(&changes.summary, "started afresh");
    }
    if ((ok = ok && check_unreadable(engine, &changes)) && before.snapshot) {
        engine->reload_count++;
        simulation->file_set = file_set;
    }
    if (ok && (before.snapshot || (engine->refusal.code && cause != ORR_READ_FOR_SEEK)))
        tell_outcome(engine, &changes, cause != ORR_READ_FOR_SEEK);
    if (ok && engine->watch)
        orr_watch_accept(engine->watch);
    orr_file_changes_end(engine, &changes, ok);
    if (conclude(engine, &before, ok) && changes.needs_set_up && engine->edit_hooks)
        engine->edit_hooks->after_reload(engine);
    return ok;
}

/* Only a reload knows which entity has become which, and so where unsaved edits belong. */
static void carry_edits_over(OrrEngine *engine) {
    OrrSideEffects *effects = &engine->simulation->side_effects;
    bool has_failed = engine->has_failed;
    if (!engine->edit_hooks || !engine->edit_hooks->has_unsaved(engine))
        return;
    effects->discarded = ~(unsigned)ORR_SIDE_EFFECT_NOTICE;
    apply_files(engine, ORR_READ_ON_REQUEST);
    effects->discarded = 0;
    engine->has_failed = has_failed;
}

bool orr_engine_restart(OrrEngine *engine, bool read_files) {
    if (read_files && !find_scene(engine))
        return false;
    if (read_files)
        carry_edits_over(engine);
    OrrSavedState before = orr_simulation_save(engine->simulation, NULL);
    OrrError refused_save = engine->refusal;
    OrrFileChanges changes = {0};
    if (read_files)
        orr_file_changes_take(engine, ORR_READ_FOR_RESTART, &before, &changes);
    orr_engine_retry_files(engine);
    bool ok = conclude(engine, &before, start_afresh(engine) && check_unreadable(engine, &changes));
    if (ok && !read_files)
        engine->refusal = refused_save; /* It is still on disk. */
    orr_file_changes_end(engine, &changes, ok);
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

OrrSavedState orr_engine_save(OrrEngine *engine) {
    const OrrKeyframe *near =
        engine->timeline ? orr_keyframes_find(orr_timeline_keyframes(engine->timeline),
                                              orr_timeline_summarise(engine->timeline).present)
                         : NULL;
    return orr_simulation_save(engine->simulation, near ? &near->state : NULL);
}

void orr_engine_keep_timeline(OrrEngine *engine) {
    engine->timeline = orr_timeline_create(&(OrrTimelineDesc){
        engine->simulation, &engine->is_started, &engine->reload_count, apply_files_to_past,
        play_preview, orr_replay_saving_note_frame, orr_replay_saving_note_reset, engine});
}

void orr_engine_note_change(OrrEngine *engine) {
    orr_simulation_settle(engine->simulation);
    engine->reload_count++;
    engine->is_picture_current = false;
}

static bool take_draft(OrrEngine *engine, OrrAssetId file, bool is_for_good, OrrError *err) {
    OrrSimulation *simulation = engine->simulation;
    OrrAsset *version;
    if (!orr_assets_read_again(simulation->assets, file, &version, err))
        return false;
    if (!version)
        return true;
    OrrSavedState before = orr_simulation_save(simulation, NULL);
    OrrFraming framing = simulation->frame->framing;
    OrrFileChanges changes = {0};
    orr_file_changes_add(&changes, simulation->assets, file, version);
    orr_asset_release(version);
    bool ok = merge(engine, &changes, true, err);
    commit_or_roll_back(simulation, &before, ok);
    if (ok && engine->has_timeline_keys) /* A window's view stays still under the user's hand. */
        simulation->frame->framing = framing;
    if (ok && is_for_good)
        orr_engine_note_change(engine);
    orr_file_changes_end(engine, &changes, ok && is_for_good);
    return ok;
}

bool orr_engine_apply_draft(OrrEngine *engine, OrrAssetId file, OrrError *err) {
    return take_draft(engine, file, true, err);
}

bool orr_engine_try_draft(OrrEngine *engine, OrrAssetId file) {
    return take_draft(engine, file, false, &(OrrError){0});
}
