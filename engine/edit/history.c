/* Undo and redo, and keeping edits to running values through a reload. */
#include "core/hash.h"
#include "edit/state.h"
#include "reflect/field.h"

#include <stdlib.h>
#include <string.h>

#define MOST_HISTORY_BYTES (256 * ORR_MB)

void orr_edit_step_free(OrrEditStep *step) {
    char *texts[] = {step->label, step->section, step->field, step->entity_path};
    orr_rewrite_free(step->rewrite);
    orr_revision_free(&step->before);
    orr_revision_free(&step->after);
    for (size_t i = 0; i < ORR_COUNT(texts); i++)
        free(texts[i]);
}

void orr_edits_free_steps(OrrEdits *edits, size_t first) {
    while (edits->steps.count > first)
        orr_edit_step_free(&edits->steps.items[--edits->steps.count]);
}

void orr_edits_record(OrrEngine *engine, OrrEditStep step) {
    OrrEdits *edits = orr_edits_of(engine);
    orr_edits_free_steps(edits, edits->steps_done);
    edits->steps_recorded++;
    step.size = step.rewrite
                    ? step.rewrite->before.length + step.rewrite->after.length
                    : strlen(step.before.text) + strlen(step.after.text) +
                          (step.before.ids.count + step.after.ids.count) * sizeof(uint32_t);
    step.renames = json_array_size(edits->renames);
    if (orr_step_is_live(&step)) {
        uint32_t *latest = &engine->simulation->frame->latest_live_edit;
        ORR_PUSH(edits->earlier_live_edits, *latest);
        step.live_edit = *latest = (uint32_t)edits->earlier_live_edits.count;
    }
    size_t first = edits->steps.count;
    for (size_t bytes = step.size;
         first && (bytes += edits->steps.items[first - 1].size) < MOST_HISTORY_BYTES;)
        first--;
    ORR_PUSH(edits->steps, step);
    for (size_t i = 0; i < first; i++)
        orr_edit_step_free(&edits->steps.items[i]);
    edits->steps_done = edits->steps.count -= first;
    memmove(edits->steps.items, edits->steps.items + first, edits->steps.count * sizeof step);
}

uint64_t orr_edits_mark(const OrrEngine *engine) {
    return engine->edits ? engine->edits->steps_recorded : 0;
}

void orr_edits_join(OrrEngine *engine, uint64_t mark) {
    OrrEdits *edits = orr_edits_of(engine);
    for (size_t back = 1; back < edits->steps_recorded - mark && back < edits->steps_done; back++)
        edits->steps.items[edits->steps_done - back].goes_with_previous = true;
}

void orr_edits_fuse(OrrEngine *engine, uint64_t mark) {
    OrrEdits *edits = engine->edits;
    OrrEditStep *last = edits->steps_recorded == mark + 2 && edits->steps_done >= 2
                            ? &edits->steps.items[edits->steps_done - 1]
                            : NULL;
    if (!last || !last->file || last[-1].file != last->file)
        return;
    ORR_SWAP(last[-1].after, last->after);
    edits->steps_recorded--;
    orr_edits_free_steps(edits, --edits->steps_done);
}

size_t orr_edits_count_lost(const OrrEngine *engine) {
    size_t count, lost = 0;
    OrrEntity scene;
    ORR_EACH_SCENE(scene, engine) {
        const OrrOverrideTarget *targets =
            orr_scripts_targets(engine->simulation->scripts, scene, &count);
        for (size_t i = 0; i < count; i++)
            lost +=
                !targets[i].entity.index && targets[i].key != orr_hash_string(0, ORR_SETTINGS_PATH);
    }
    return lost;
}

void orr_edits_warn_of_lost(const OrrEngine *engine, size_t lost_before) {
    if (orr_edits_count_lost(engine) > lost_before)
        orr_log(&engine->simulation->log, ORR_LOG_WARNING,
                "orrery: warning: the edit leaves an override without its entity; it is kept");
}

/* After a rewind or a restart to before a live edit, its handle may be another entity's. */
static bool is_in_effect(const OrrEngine *engine, const OrrEditStep *step) {
    uint32_t at = engine->simulation->frame->latest_live_edit;
    while (at > step->live_edit)
        at = engine->edits->earlier_live_edits.items[at - 1];
    return at == step->live_edit &&
           (!step->entity.index || orr_entity_is_alive(engine->simulation->world, step->entity));
}

static bool set_running(OrrEngine *engine, const OrrEditStep *step, const OrrRevision *to,
                        OrrError *err) {
    json_t *value = json_loads(to->text, JSON_DECODE_ANY, NULL);
    bool ok = orr_edits_set_running(engine, step->entity,
                                    (OrrFieldName){step->section, step->field}, value, err);
    json_decref(value);
    return ok;
}

static bool pass_over(const OrrEngine *engine, const OrrEditStep *step) {
    if (!orr_step_is_live(step))
        orr_log(&engine->simulation->log, ORR_LOG_WARNING,
                "orrery: warning: '%s' is passed over, since that has been changed in %s on disk",
                step->label, step->file ? step->file->name : orr_path_name(step->rewrite->path));
    else
        orr_log(&engine->simulation->log, ORR_LOG_WARNING,
                "orrery: warning: '%s' is passed over, since its entity is gone or the scene has "
                "gone back to before it",
                step->label);
    return true;
}

static const OrrWorld *base_of(const OrrEngine *engine, const OrrEditStep *step) {
    return orr_scripts_base_world(engine->simulation->scripts, step->scene);
}

/* A reload, a restart or a rewind may have given the handle to another. */
static bool has_same_entity(OrrEngine *engine, const OrrEditStep *step) {
    const OrrSimulation *simulation = engine->simulation;
    const OrrAsset *file = orr_assets_get(simulation->assets,
                                          orr_scripts_scene_file(simulation->scripts, step->scene));
    return file && strcmp(file->path, step->file->path) == 0 &&
           (!step->entity.index ||
            orr_entity_equal(
                orr_edits_find_in(engine, base_of(engine, step), step->scene, step->entity_path),
                step->entity));
}

/* A step from before a conflict, as if it had been made on what the disk then came to hold. So what
 * it hid there shows again when it is undone. */
static OrrRevision rebase(OrrEngine *engine, const OrrEditStep *step, const OrrRevision *revision) {
    const OrrEditedFile *file = step->file;
    OrrRevision rebased;
    if (!step->precedes_conflict)
        return orr_revision_copy(revision);
    orr_revision_merge(engine, file, &(OrrMergeDesc){&file->fork, revision, &file->clash, 0},
                       &rebased);
    return rebased;
}

/* The file may have been changed by others since, and those changes stay. */
static bool replay(OrrEngine *engine, const OrrEditStep *step, const OrrRevision *from,
                   const OrrRevision *to, OrrError *err) {
    OrrEditedFile *file = step->file;
    bool is_stale;
    for (size_t i = 0; step->rewrite && i < engine->edits->steps_done; i++)
        if (engine->edits->steps.items[i].written_at == step->rewrite->mark)
            engine->edits->steps.items[i].written_at = 0;
    if (step->rewrite)
        return orr_rewrite_replay(engine, step->rewrite, to == &step->after, &is_stale, err) &&
               (!is_stale || pass_over(engine, step));
    if (!file)
        return is_in_effect(engine, step) ? set_running(engine, step, to, err)
                                          : pass_over(engine, step);
    if (!orr_edits_catch_up(engine, file, err))
        return false;
    OrrRevision before = rebase(engine, step, from), after = rebase(engine, step, to), merged = {0};
    OrrMergeDesc desc = {&before, &after, orr_edited_file_present(file),
                         json_array_size(engine->edits->renames) - step->renames};
    bool is_clean = (strcmp(desc.theirs->text, before.text) == 0 && !desc.missed_renames) ||
                    orr_revision_merge(engine, file, &desc, &merged);
    bool ok = is_clean && orr_edits_put(engine, file, merged.text ? &merged : &after, err);
    orr_revision_free(&before);
    orr_revision_free(&after);
    orr_revision_free(&merged);
    if (!is_clean)
        return pass_over(engine, step);
    file->has_conflict = file->has_conflict && orr_edited_file_clashes(engine, file);
    if (ok && step->field && has_same_entity(engine, step))
        orr_edits_run_as_defined(engine, (OrrSubject){step->entity, .level = step->scene},
                                 (OrrFieldName){step->section, step->field});
    return ok;
}

static bool has_value(OrrEngine *engine, const OrrEditStep *step) {
    OrrOwnedInspectorModel inspected = {0};
    OrrValue value;
    orr_inspect_subject(&inspected, engine, (OrrSubject){.entity = step->entity}, &(OrrError){0});
    const OrrInspectorRow *row =
        orr_inspected_row(&inspected.inspected, (OrrFieldName){step->section, step->field});
    json_t *json = json_loads(step->after.text, JSON_DECODE_ANY, NULL);
    bool has = row && json && orr_row_from_json(row, json, &value, &(OrrError){0}) &&
               orr_value_equal(&value, &row->value);
    json_decref(json);
    orr_inspected_free(&inspected);
    return has;
}

bool orr_step_holds(OrrEngine *engine, const OrrEditStep *step) {
    return orr_step_is_live(step) && is_in_effect(engine, step) && has_value(engine, step);
}

void orr_edits_pin_undone(OrrEngine *engine) {
    for (size_t i = engine->edits->steps_done; i < engine->edits->steps.count; i++) {
        OrrEditStep *step = &engine->edits->steps.items[i];
        step->is_held = step->entity_path && step->entity.index && has_same_entity(engine, step);
    }
}

void orr_edits_follow_undone(OrrEngine *engine, json_t *renames) {
    for (size_t i = engine->edits->steps_done; i < engine->edits->steps.count; i++) {
        OrrEditStep *step = &engine->edits->steps.items[i];
        if (!step->is_held || !step->entity_path ||
            !orr_entity_is_alive(base_of(engine, step), step->entity) ||
            has_same_entity(engine, step))
            continue;
        char *path = orr_edits_path_in(engine, base_of(engine, step), step->scene, step->entity);
        json_object_set_new(orr_json_object_at(renames, step->file->name), step->entity_path,
                            json_string(path));
        free(step->entity_path);
        step->entity_path = path;
    }
}

void orr_edits_hold_running(OrrEngine *engine) {
    for (size_t i = 0; engine->edits && i < engine->edits->steps_done; i++) {
        OrrEditStep *step = &engine->edits->steps.items[i];
        step->is_held = orr_step_holds(engine, step);
    }
}

void orr_edits_restore_running(OrrEngine *engine) {
    for (size_t i = 0; engine->edits && i < engine->edits->steps_done; i++) {
        const OrrEditStep *step = &engine->edits->steps.items[i];
        if (step->is_held && !has_value(engine, step))
            set_running(engine, step, &step->after, &(OrrError){0});
    }
}

bool orr_edits_undo(OrrEngine *engine, OrrError *err) {
    OrrEdits *edits = orr_edits_of(engine);
    if (!edits->steps_done)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "there is nothing to undo");
    size_t lost = orr_edits_count_lost(engine);
    const OrrEditStep *step;
    do {
        step = &edits->steps.items[edits->steps_done - 1];
        if (!replay(engine, step, &step->after, &step->before, err))
            return false;
    } while (--edits->steps_done && step->goes_with_previous);
    orr_edits_warn_of_lost(engine, lost);
    return true;
}

bool orr_edits_redo(OrrEngine *engine, OrrError *err) {
    OrrEdits *edits = orr_edits_of(engine);
    if (edits->steps_done == edits->steps.count)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "there is nothing to redo");
    size_t lost = orr_edits_count_lost(engine);
    do {
        const OrrEditStep *step = &edits->steps.items[edits->steps_done];
        if (!replay(engine, step, &step->before, &step->after, err))
            return false;
    } while (++edits->steps_done < edits->steps.count &&
             edits->steps.items[edits->steps_done].goes_with_previous);
    orr_edits_warn_of_lost(engine, lost);
    return true;
}
