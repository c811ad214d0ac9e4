/* Moving a tweak. A set-up may have used it, so even a preview has to be a whole edit. */
#include "script/tweaks.h"
#include "core/hash.h"
#include "edit/state.h"
#include "platform/clock.h"

#include <stdlib.h>

/* In the file that has the value, or else in the main scene's. */
static bool begin(OrrChange *change, OrrEngine *engine, const char *name, OrrError *err) {
    OrrEntity scene = orr_scripts_moved_tweak(engine->simulation->scripts, name).scene;
    return orr_change_begin(change, engine, (OrrSubject){.level = scene}, err);
}

static bool put(OrrEngine *engine, const char *name, json_t *value, OrrError *err) {
    OrrChange change;
    return orr_change_end(
        &change,
        begin(&change, engine, name, err) &&
            (json_object_set(orr_json_object_at(change.root, ORR_TWEAKS_KEY), name, value) == 0 ||
             orr_change_refuse_name(&change)) &&
            orr_change_commit(&change, "set " ORR_TWEAKS_SECTION ".%s", name));
}

void orr_tweaks_end_drag(OrrEdits *edits) {
    free(edits->sliding.first);
    free(edits->sliding.last);
    memset(&edits->sliding, 0, sizeof edits->sliding);
}

/* A drag that is cancelled, or comes back to where it began, leaves nothing. */
static bool take_back(OrrEngine *engine, OrrError *err) {
    OrrEdits *edits = engine->edits;
    bool has_moved = edits->sliding.mark != orr_edits_mark(engine),
         ok = !has_moved || orr_edits_undo(engine, err);
    if (ok && has_moved)
        orr_edits_free_steps(edits, edits->steps_done);
    orr_tweaks_end_drag(edits);
    return ok;
}

bool orr_tweak_move(OrrEngine *engine, const char *name, const char *before, json_t *value,
                    bool is_preview, OrrError *err) {
    OrrEdits *edits = orr_edits_of(engine);
    uint64_t hash = orr_hash_string(0, name);
    if (edits->sliding.of != hash || orr_edits_mark(engine) > edits->sliding.mark + 1 ||
        strcmp(before, edits->sliding.last) != 0) {
        orr_tweaks_end_drag(edits);
        edits->sliding.of = hash;
        edits->sliding.mark = orr_edits_mark(engine);
        edits->sliding.first = orr_strdup(before);
        edits->sliding.last = orr_strdup(before);
    }
    char *text = orr_json_to_text(json_incref(value));
    double start = orr_clock_now();
    bool ok = true;
    if (is_preview && strcmp(text, edits->sliding.first) == 0) {
        ok = take_back(engine, err);
    } else if (!is_preview || (strcmp(text, before) != 0 && start >= edits->sliding.next_at)) {
        if ((ok = put(engine, name, value, err))) {
            free(edits->sliding.last);
            edits->sliding.last = orr_strdup(text);
        }
        orr_edits_fuse(engine, edits->sliding.mark);
        edits->sliding.next_at = 2 * orr_clock_now() - start; /* So frames get half the time. */
    }
    if (!is_preview)
        orr_tweaks_end_drag(edits);
    free(text);
    return ok;
}

void orr_change_take_out_tweak(OrrChange *change, const char *name) {
    if (json_object_del(json_object_get(change->root, ORR_TWEAKS_KEY), name) == 0)
        orr_json_drop_if_empty(change->root, ORR_TWEAKS_KEY);
}

bool orr_tweak_unset(OrrEngine *engine, const char *name, OrrError *err) {
    OrrChange change;
    bool ok = begin(&change, engine, name, err);
    if (ok)
        orr_change_take_out_tweak(&change, name);
    return orr_change_end(
        &change, ok && orr_change_commit(&change, "unset " ORR_TWEAKS_SECTION ".%s", name));
}
