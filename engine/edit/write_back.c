/* "Write to script": gathers the edits, has each traced to its literals, and saves. */
#include "edit/literal_search.h"
#include "runtime/notices.h"
#include "scene/components/editor_hints.h"
#include "script/tweaks.h"

#include <stdlib.h>

#define LABEL "write to script"

typedef struct Job {
    OrrEngine *engine;
    OrrPatches patches;
    ORR_ARRAY(OrrWish) wishes;
    size_t first_tweak;
} Job;

static OrrWish *add_wish(Job *job, OrrSubject subject, const char *section, const char *field) {
    const OrrWorld *world = job->engine->simulation->world;
    OrrText label = {0};
    if (orr_entity_is_alive(world, subject.entity))
        orr_text_printf(&label, "%s ", orr_entity_label(world, subject.entity));
    orr_text_printf(&label, "%s%s%s", section, field[0] ? "." : "", field);
    ORR_PUSH(job->wishes,
             (OrrWish){subject, orr_strdup(section), orr_strdup(field), .label = label.data});
    return &job->wishes.items[job->wishes.count - 1];
}

static void add_override(Job *job, OrrSubject subject, json_t *override) {
    bool is_there = !subject.entity.index ||
                    orr_entity_is_alive(job->engine->simulation->world, subject.entity);
    ORR_JSON_EACH_MEMBER(override, key, section) {
        if (!json_object_size(section))
            add_wish(job, subject, key, "")->obstacle = "only the values of fields can be written";
        ORR_JSON_EACH_MEMBER(section, field, value) {
            add_wish(job, subject, key, field)->obstacle =
                is_there ? NULL : "its entity has been destroyed; restart, and write again";
        }
    }
}

static void add_overrides(Job *job, OrrEntity scene) {
    OrrPlace place;
    size_t count, i = 0;
    if (orr_place_find(job->engine, (OrrSubject){.level = scene}, &place, &(OrrError){0}) &&
        place.document) {
        const OrrOverrideTarget *targets = orr_place_targets(&place, &count);
        ORR_JSON_EACH_MEMBER(json_object_get(place.document->json.root, "overrides"), path,
                             override) {
            OrrEntity entity = i < count ? targets[i++].entity : ORR_ROOT;
            if (entity.index || strcmp(path, ORR_SETTINGS_PATH) == 0)
                add_override(job, entity.index ? (OrrSubject){.entity = entity} : place.subject,
                             override);
        }
    }
    orr_place_free(&place);
}

static bool is_same_field(const OrrEditStep *a, const OrrEditStep *b) {
    return orr_step_is_live(a) && orr_entity_equal(a->entity, b->entity) &&
           strcmp(a->section, b->section) == 0 && strcmp(a->field, b->field) == 0;
}

/* Each field once, with the value that it had before its first edit since the last write. */
static void add_live_edits(Job *job) {
    const OrrEdits *edits = job->engine->edits;
    const OrrEditStep *steps = edits->steps.items;
    for (size_t last = 0; last < edits->steps_done; last++) {
        bool is_latest = orr_step_is_live(&steps[last]) && !steps[last].written_at;
        for (size_t i = last + 1; is_latest && i < edits->steps_done; i++)
            is_latest = !is_same_field(&steps[i], &steps[last]);
        if (!is_latest || !orr_step_holds(job->engine, &steps[last]))
            continue;
        size_t first = last;
        for (size_t i = last;
             i-- > 0 && !(is_same_field(&steps[i], &steps[last]) && steps[i].written_at);)
            first = is_same_field(&steps[i], &steps[last]) ? i : first;
        OrrWish *wish = add_wish(job, (OrrSubject){.entity = steps[last].entity},
                                 steps[last].section, steps[last].field);
        wish->live_before = orr_strdup(steps[first].before.text);
    }
}

static void mark_written(const OrrEdits *edits, const OrrWish *wish) {
    OrrEditStep like = {
        .entity = wish->subject.entity, .section = wish->section, .field = wish->field};
    for (size_t i = 0; i < edits->steps_done; i++)
        if (is_same_field(&edits->steps.items[i], &like) && !edits->steps.items[i].written_at)
            edits->steps.items[i].written_at = edits->steps_recorded;
}

static void search_all(Job *job) {
    OrrSimulation *simulation = job->engine->simulation;
    OrrSavedState before = orr_simulation_save(simulation, NULL);
    unsigned discarded = simulation->side_effects.discarded;
    simulation->side_effects.discarded = ORR_SIDE_EFFECT_ALL;
    orr_edits_unpin_overrides(job->engine);
    for (size_t i = 0; i < job->wishes.count; i++)
        if (!job->wishes.items[i].obstacle)
            orr_wish_search(&job->wishes.items[i], &job->patches);
    orr_simulation_restore(simulation, &before);
    orr_saved_state_free(&before);
    simulation->side_effects.discarded = discarded;
}

static void add_tweaks(Job *job, const OrrTweakList *tweaks) {
    const OrrScripts *scripts = job->engine->simulation->scripts;
    job->first_tweak = job->wishes.count;
    for (size_t i = 0; i < tweaks->count; i++) {
        const OrrTweak *tweak = &tweaks->items[i];
        OrrValue value;
        if (!orr_scripts_moved_tweak(scripts, tweak->name).json ||
            !orr_scripts_tweak_value(scripts, tweak, &value, &(OrrError){0}))
            continue;
        OrrWish *wish = add_wish(job, (OrrSubject){0}, ORR_TWEAKS_SECTION, tweak->name);
        wish->value = value;
        orr_wish_find_tweak(wish, &job->patches);
    }
}

static void take_out(OrrChange *change, const OrrWish *wish) {
    OrrPlace scene = change->place;
    OrrComponentId id;
    const OrrWorld *world = scene.engine->simulation->world;
    bool is_script =
        !orr_is_uniforms(wish->section) &&
        !orr_component_find(world, wish->section, !wish->subject.entity.index, &id, &(OrrError){0});
    if (orr_place_find(scene.engine, wish->subject, &change->place, &(OrrError){0}) &&
        change->place.document == scene.document)
        orr_change_take_out(change, (OrrFieldName){wish->section, wish->field}, is_script);
    change->place = scene;
}

/* Even a scene with none to drop may name an entity by a line that has been rewritten. */
static bool drop_written(const Job *job, OrrEntity scene, OrrError *err) {
    OrrChange change;
    if (!orr_change_begin(&change, job->engine, (OrrSubject){.level = scene}, &(OrrError){0}))
        return orr_change_end(&change, true);
    for (size_t i = 0; i < job->wishes.count; i++) {
        const OrrWish *wish = &job->wishes.items[i];
        if (!wish->obstacle && i >= job->first_tweak)
            orr_change_take_out_tweak(&change, wish->field);
        else if (!wish->obstacle && !wish->live_before)
            take_out(&change, wish);
    }
    change.err = err;
    return orr_change_end(&change, orr_change_commit(&change, LABEL));
}

static void tell_outcome(const Job *job) {
    const OrrLog *log = &job->engine->simulation->log;
    OrrText line = {0}, warnings = {0};
    size_t count = 0;
    for (const OrrWish *wish = job->wishes.items;
         wish && wish < job->wishes.items + job->wishes.count; wish++) {
        enum { MOST_NAMED = 4 };
        size_t start = warnings.length;
        if (wish->obstacle) {
            orr_text_printf(&warnings, "%s %s: %s\n", wish->label,
                            wish->live_before ? "is not saved" : "stays an override",
                            wish->obstacle);
            orr_log(log, ORR_LOG_WARNING, "orrery: warning: %.*s",
                    (int)(warnings.length - start - 1), warnings.data + start);
        } else if (count++ <= MOST_NAMED) {
            orr_text_printf(&line, "%s%s", count > 1 ? ", " : "wrote ",
                            count > MOST_NAMED ? "and more" : wish->label);
        }
    }
    const char *joint = " to ";
    for (size_t i = 0; i < job->patches.scripts.count; i++) {
        if (orr_patches_are_in(&job->patches, i)) {
            orr_text_printf(&line, "%s%s", joint, job->patches.scripts.items[i].source->name);
            joint = ", ";
        }
    }
    orr_text_put(&line, count ? "" : "nothing was written to a script");
    orr_log(log, ORR_LOG_INFO, "%s", line.data);
    orr_notices_show_toast(job->engine, line.data, orr_text_string(&warnings));
    orr_text_free(&line);
    orr_text_free(&warnings);
}

static bool write_all(Job *job, OrrError *err) {
    OrrEngine *engine = job->engine;
    OrrScripts *scripts = engine->simulation->scripts;
    OrrTweakList tweaks = orr_scripts_tweaks(scripts);
    OrrEntity scene;
    ORR_EACH_SCENE(scene, engine) {
        add_overrides(job, scene);
    }
    add_live_edits(job);
    search_all(job);
    add_tweaks(job, &tweaks);
    free(tweaks.items);
    uint64_t mark = orr_edits_mark(engine);
    bool ok = orr_patches_save(&job->patches, LABEL, err);
    for (size_t i = 0; ok && i < job->wishes.count; i++)
        if (job->wishes.items[i].live_before && !job->wishes.items[i].obstacle)
            mark_written(engine->edits, &job->wishes.items[i]);
    ORR_EACH_SCENE(scene, engine) {
        ok = ok && drop_written(job, scene, err);
    }
    orr_edits_join(engine, mark);
    for (size_t i = job->first_tweak; ok && i < job->wishes.count; i++)
        if (!job->wishes.items[i].obstacle)
            orr_scripts_set_tweak_default(scripts, job->wishes.items[i].field,
                                          &job->wishes.items[i].value);
    if (ok)
        tell_outcome(job);
    return ok && (!orr_edits_status(engine).has_unsaved || orr_edits_save(engine, false, err));
}

bool orr_edits_write_to_scripts(OrrEngine *engine, OrrError *err) {
    Job job = {.engine = engine};
    if (!orr_scripts_can_reload(engine->simulation->scripts))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the scene has to be restarted first");
    bool ok = orr_edits_check_disk(engine, err) && orr_patches_begin(&job.patches, engine, err) &&
              write_all(&job, err);
    for (size_t i = 0; i < job.wishes.count; i++) {
        char *texts[] = {job.wishes.items[i].section, job.wishes.items[i].field,
                         job.wishes.items[i].live_before, job.wishes.items[i].label};
        for (size_t j = 0; j < ORR_COUNT(texts); j++)
            free(texts[j]);
    }
    free(job.wishes.items);
    orr_patches_free(&job.patches);
    return ok;
}
