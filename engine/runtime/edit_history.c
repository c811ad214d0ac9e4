#include "runtime/edit_state.h"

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

/* The file may have been changed by others since, and those changes stay. */
static bool replay(OrrEngine *engine, const OrrEditStep *step, const char *from, const char *to,
                   OrrError *err) {
    if (!step->path) {
        json_t *value = json_loads(to, JSON_DECODE_ANY, NULL);
        bool ok =
            !orr_entity_is_alive(engine->simulation->world, step->entity) && step->entity.index;
        ok = ok || orr_edits_set_running(engine, step->entity,
                                         (OrrFieldName){step->section, step->field}, value, err);
        json_decref(value);
        return ok;
    }
    const char *current = orr_edits_text(engine, step->path, err);
    if (!current)
        return false;
    if (strcmp(current, from) == 0)
        return orr_edits_put(engine, step->path, to, err);
    char *merged =
        orr_edits_merge(engine, step->path, (const char *[]){from, to, current}, &(bool){0}, err);
    bool ok = merged && orr_edits_put(engine, step->path, merged, err);
    free(merged);
    return ok;
}

bool orr_edits_undo(OrrEngine *engine, OrrError *err) {
    OrrEdits *edits = orr_edits_of(engine);
    if (!edits->steps_done)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "there is nothing to undo");
    const OrrEditStep *step;
    do {
        step = &edits->steps.items[edits->steps_done - 1];
        if (!replay(engine, step, step->after, step->before, err))
            return false;
    } while (--edits->steps_done && step->goes_with_previous);
    return true;
}

bool orr_edits_redo(OrrEngine *engine, OrrError *err) {
    OrrEdits *edits = orr_edits_of(engine);
    if (edits->steps_done == edits->steps.count)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "there is nothing to redo");
    do {
        const OrrEditStep *step = &edits->steps.items[edits->steps_done];
        if (!replay(engine, step, step->before, step->after, err))
            return false;
    } while (++edits->steps_done < edits->steps.count &&
             edits->steps.items[edits->steps_done].goes_with_previous);
    return true;
}
