/* Undo and redo, and keeping edits to running values through a reload. */
#include "core/hash.h"
#include "reflect/field.h"
#include "runtime/edit_state.h"
#include "scene/json_value.h"

#include <stdlib.h>
#include <string.h>

#define MOST_HISTORY_BYTES (256 * ORR_MB)

void orr_edit_step_free(OrrEditStep *step) {
    char *texts[] = {step->label, step->path,    step->before,
                     step->after, step->section, step->field};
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
    step.size = strlen(step.before) + strlen(step.after);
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

size_t orr_edits_count_lost(const OrrEngine *engine) {
    size_t count, lost = 0;
    const OrrTarget *targets = orr_scripts_targets(engine->simulation->scripts, &count);
    for (size_t i = 0; i < count; i++)
        lost += !targets[i].entity.index && targets[i].key != orr_hash_string(0, ORR_SETTINGS_PATH);
    return lost;
}

void orr_edits_warn_of_lost(const OrrEngine *engine, size_t lost_before) {
    if (orr_edits_count_lost(engine) > lost_before)
        orr_log(&engine->simulation->log, ORR_LOG_WARNING,
                "orrery: warning: the edit leaves an override without its entity; it is kept");
}

/* The file may have been changed by others since, and those changes stay. */
static bool replay(OrrEngine *engine, const OrrEditStep *step, const char *from, const char *to,
                   OrrError *err) {
    if (!step->path) {
        if (step->entity.index && !orr_entity_is_alive(engine->simulation->world, step->entity))
            return true;
        json_t *value = json_loads(to, JSON_DECODE_ANY, NULL);
        bool ok = orr_edits_set_running(engine, step->entity,
                                        (OrrFieldName){step->section, step->field}, value, err);
        json_decref(value);
        return ok;
    }
    const char *current = orr_edits_text(engine, step->path, err);
    if (!current)
        return false;
    char *merged = strcmp(current, from) == 0
                       ? orr_strdup(to)
                       : orr_edits_merge(engine, step->path, (const char *[]){from, to, current},
                                         &(bool){0}, err);
    bool ok = merged && orr_edits_put(engine, step->path, merged, err);
    free(merged);
    if (ok && step->field)
        orr_edits_run_as_defined(engine, step->entity, (OrrFieldName){step->section, step->field});
    return ok;
}

static bool has_value(OrrEngine *engine, const OrrEditStep *step) {
    OrrOwnedSheet sheet = {0};
    OrrPlace place;
    OrrValue value;
    if (orr_place_find(engine, (OrrSubject){.entity = step->entity}, &place, &(OrrError){0}))
        orr_sheet_fill(&sheet, &place);
    const OrrSheetRow *row =
        orr_sheet_row(&sheet.sheet, (OrrFieldName){step->section, step->field});
    json_t *json = json_loads(step->after, JSON_DECODE_ANY, NULL);
    bool has = row && json && orr_value_from_json(&row->field, json, &value, &(OrrError){0}) &&
               orr_value_equal(&value, &row->value);
    json_decref(json);
    orr_sheet_free(&sheet);
    orr_place_free(&place);
    return has;
}

void orr_edits_hold_running(OrrEngine *engine) {
    for (size_t i = 0; engine->edits && i < engine->edits->steps_done; i++) {
        OrrEditStep *step = &engine->edits->steps.items[i];
        step->is_held = !step->path && has_value(engine, step);
    }
}

void orr_edits_restore_running(OrrEngine *engine) {
    for (size_t i = 0; engine->edits && i < engine->edits->steps_done; i++) {
        const OrrEditStep *step = &engine->edits->steps.items[i];
        if (step->is_held && !has_value(engine, step))
            replay(engine, step, step->before, step->after, &(OrrError){0});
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
        if (!replay(engine, step, step->after, step->before, err))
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
        if (!replay(engine, step, step->before, step->after, err))
            return false;
    } while (++edits->steps_done < edits->steps.count &&
             edits->steps.items[edits->steps_done].goes_with_previous);
    orr_edits_warn_of_lost(engine, lost);
    return true;
}
