#include "core/suggest.h"
#include "runtime/edit_state.h"
#include "world/names.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *orr_edits_path_in(OrrEngine *engine, const OrrWorld *world, OrrEntity entity) {
    OrrPaths paths = orr_scripts_paths(engine->simulation->scripts, world);
    OrrText text = {0};
    orr_text_put(&text, entity.index ? "" : ORR_SETTINGS_PATH);
    orr_paths_write(&paths, entity, &text);
    orr_scripts_paths_free(&paths);
    return text.data;
}

OrrEntity orr_edits_find_in(OrrEngine *engine, const OrrWorld *world, const char *path) {
    OrrPaths paths = orr_scripts_paths(engine->simulation->scripts, world);
    OrrEntity entity = orr_paths_find(&paths, path);
    orr_scripts_paths_free(&paths);
    return entity;
}

void orr_edits_write_path(OrrEngine *engine, OrrEntity entity, OrrText *out) {
    char *path = orr_edits_path_in(engine, engine->simulation->world, entity);
    orr_text_put(out, path);
    free(path);
}

bool orr_edits_find(OrrEngine *engine, const char *path, OrrEntity *out, OrrError *err) {
    const OrrWorld *world = engine->simulation->world;
    if ((*out = orr_edits_find_in(engine, world, path)).index)
        return true;
    OrrSuggestion suggestion = {.wrong = orr_path_name(path)};
    for (uint32_t i = 1; i < world->state->slot_count; i++)
        if (orr_entity_is_alive(world, orr_entity_at(world, i)) && world->nodes[i].name)
            orr_suggest_offer(&suggestion, orr_entity_name(world, orr_entity_at(world, i)));
    orr_error_set(err, ORR_ERROR_NOT_FOUND, "there is no entity '%.300s'", path);
    if (strcmp(suggestion.best, suggestion.wrong) != 0)
        orr_suggest_append(&suggestion, err);
    return false;
}

static bool find_part(OrrPlace *place, OrrError *err) {
    const OrrEdits *edits = orr_edits_of(place->engine);
    OrrSubject subject = place->subject;
    if (subject.template <= edits->template_paths.count &&
        !orr_edits_plan(place->engine, edits->template_paths.items[subject.template - 1],
                        &place->plan, err))
        return false;
    if (subject.part >= place->plan.parts.count)
        return ORR_FAIL(err, ORR_ERROR_STALE, "that part of the template is gone");
    OrrLayers root = orr_plan_layers(&place->plan, 0);
    place->document = root.items[root.count - 1].document;
    place->from.is_defined = true;
    return true;
}

bool orr_place_find(OrrEngine *engine, OrrSubject subject, OrrPlace *out, OrrError *err) {
    const OrrSimulation *simulation = engine->simulation;
    OrrScripts *scripts = simulation->scripts;
    *out = (OrrPlace){.engine = engine, .subject = subject};
    if (subject.template)
        return find_part(out, err);
    if (subject.entity.index && !orr_entity_check(simulation->world, subject.entity, err))
        return false;
    OrrAssetId file = orr_scripts_can_reload(scripts) ? orr_scripts_scene_file(scripts) : 0;
    OrrDocument *document = file ? orr_assets_get(simulation->assets, file)->document : NULL;
    if (subject.entity.index) {
        orr_scripts_provenance(scripts, subject.entity, &out->from);
        out->from.is_defined &=
            document && orr_entity_is_alive(orr_scripts_base_world(scripts), subject.entity);
    } else if (document) {
        out->from.layers[out->from.layer_count++] =
            (OrrLayer){document, document->json.root, file, ORR_NO_PART};
        out->from.is_defined = true;
    }
    out->document = out->from.is_defined ? document : NULL;
    return true;
}

void orr_place_free(OrrPlace *place) {
    orr_plan_free(&place->plan);
}

OrrLayers orr_place_layers(const OrrPlace *place) {
    return place->subject.template ? orr_plan_layers(&place->plan, place->subject.part)
                                   : (OrrLayers){place->from.layers, place->from.layer_count};
}

bool orr_place_has_node(const OrrPlace *place) {
    OrrLayers layers = orr_place_layers(place);
    return layers.count && layers.items[layers.count - 1].document == place->document;
}

bool orr_place_is_owned(const OrrPlace *place) {
    OrrLayers layers = orr_place_layers(place);
    for (size_t i = 0; i + 1 < layers.count; i++)
        if (layers.items[i].node != layers.items[i].document->json.root)
            return false;
    return orr_place_has_node(place);
}

json_t *orr_place_override(const OrrPlace *place, json_t *root, size_t nth) {
    json_t *overrides = place->subject.template ? NULL : json_object_get(root, "overrides");
    if (!place->subject.entity.index)
        return nth ? NULL : json_object_get(overrides, ORR_SETTINGS_PATH);
    size_t count;
    const OrrTarget *targets = orr_scripts_targets(place->engine->simulation->scripts, &count);
    while (count &&
           !(orr_entity_equal(targets[count - 1].entity, place->subject.entity) && nth-- == 0))
        count--;
    void *at = count ? json_object_iter(overrides) : NULL;
    while (at && --count)
        at = json_object_iter_next(overrides, at);
    return json_object_iter_value(at);
}

static void gather_references(OrrChange *change, json_t *original, json_t *copy) {
    const char *key;
    json_t *value;
    size_t i;
    json_object_foreach(original, key, value) {
        if (orr_map_get(&change->place.document->references, (uintptr_t)key))
            json_array_append(change->references, json_object_get(copy, key));
        gather_references(change, value, json_object_get(copy, key));
    }
    json_array_foreach(original, i, value) {
        gather_references(change, value, json_array_get(copy, i));
    }
}

static bool check_editable(const OrrPlace *place, OrrError *err) {
    const OrrSimulation *simulation = place->engine->simulation;
    if (!place->document)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "%s",
                        orr_scripts_scene_file(simulation->scripts)
                            ? "the entity was made while the scene ran, so no file defines it"
                            : "this scene has no scene file to keep the edit in");
    const char *path = place->document->path, *folder = simulation->roots.scene.text;
    if (folder[1] && (strncmp(path, folder, strlen(folder)) != 0 || path[strlen(folder)] != '/'))
        return ORR_FAIL(err, ORR_ERROR_DENIED,
                        "%s is outside the scene's folder; make a template that extends it",
                        place->document->name);
    const char *draft = orr_drafts_get(&simulation->drafts, path);
    const OrrAsset *taken =
        orr_assets_get(simulation->assets, orr_assets_find_text(simulation->assets, path));
    return !draft || !taken || strcmp(draft, (const char *)taken->bytes.data) == 0 ||
           ORR_FAIL(err, ORR_ERROR_VALUE,
                    "the scene has not taken in the last save of %s; mend its error first",
                    place->document->name);
}

bool orr_change_begin(OrrChange *change, OrrEngine *engine, OrrSubject subject, OrrError *err) {
    *change = (OrrChange){.references = json_array(), .err = err};
    if (!orr_place_find(engine, subject, &change->place, err) ||
        !check_editable(&change->place, err))
        return false;
    const OrrDocument *document = change->place.document;
    change->root = json_deep_copy(document->json.root);
    orr_document_list_nodes(change->root, document->is_scene, &change->nodes);
    if (document->is_scene && document->references.count)
        gather_references(change, document->json.root, change->root);
    return true;
}

json_t *orr_change_layer(const OrrChange *change, const OrrLayer *layer) {
    return layer->node == layer->document->json.root
               ? change->root
               : change->nodes
                     .items[orr_map_get(&layer->document->numbers, (uintptr_t)layer->node)];
}

/* An inherited part is described further by a child of the same name. */
static json_t *node_of_part(OrrChange *change, const OrrPlan *plan, uint32_t index) {
    OrrLayers layers = orr_plan_layers(plan, index);
    const OrrLayer *top = &layers.items[layers.count - 1];
    const OrrPart *part = &plan->parts.items[index];
    if (top->document == change->place.document)
        return orr_change_layer(change, top);
    if (!part->name[0] || orr_plan_find_child(plan, part->parent, part->name) != index) {
        orr_error_set(change->err, ORR_ERROR_VALUE,
                      "the part comes from %s, and needs a name of its own there before it can be "
                      "changed here",
                      top->document->name);
        return NULL;
    }
    json_t *parent = node_of_part(change, plan, part->parent);
    return orr_node_child_at(parent, part->name);
}

json_t *orr_change_node(OrrChange *change, const OrrPlace *place) {
    if (place->subject.template)
        return node_of_part(change, &place->plan, place->subject.part);
    return orr_place_has_node(place)
               ? orr_change_layer(change, &place->from.layers[place->from.layer_count - 1])
               : NULL;
}

static OrrWorld *base_of(const OrrChange *change) {
    return orr_scripts_base_world(change->place.engine->simulation->scripts);
}

bool orr_change_refuse_name(const OrrChange *change) {
    return ORR_FAIL(change->err, ORR_ERROR_VALUE, "a file cannot hold a name that is not UTF-8");
}

json_t *orr_change_override(OrrChange *change, const OrrPlace *place) {
    json_t *override = orr_place_override(place, change->root, 0);
    if (override)
        return override;
    char *path = orr_edits_path_in(place->engine, base_of(change), place->subject.entity);
    override = orr_json_object_at(orr_json_object_at(change->root, "overrides"), path);
    free(path);
    if (!override)
        orr_change_refuse_name(change);
    return override;
}

json_t *orr_change_reference(OrrChange *change, OrrEntity entity) {
    char *path = orr_edits_path_in(change->place.engine, base_of(change), entity);
    json_t *reference = json_string(path);
    json_array_append(change->references, reference);
    free(path);
    if (!reference)
        orr_change_refuse_name(change);
    return reference;
}

OrrWorld *orr_edits_make_world(const OrrEngine *engine, OrrError *err) {
    const OrrRegistry *registry = &engine->simulation->registry;
    return orr_world_create(registry->components.items, registry->components.count, NULL, err);
}

bool orr_change_foresee(OrrChange *change) {
    change->future = orr_edits_make_world(change->place.engine, change->err);
    return change->future && orr_world_copy(change->future, base_of(change), change->err);
}

typedef struct Repathing {
    OrrPaths before, after;
    bool keeps_what_works; /* Else a path whose script line has been edited is written afresh. */
    OrrText text;
} Repathing;

static bool is_whole(OrrPaths *paths, const char *path, OrrEntity entity, OrrText *text) {
    orr_text_clear(text);
    orr_paths_write(paths, entity, text);
    return strcmp(path, text->data) == 0;
}

/* A path that no longer starts at the top level works only until another entity fits it. */
static bool is_made_partial(Repathing *job, const char *path, OrrEntity entity) {
    return job->before.world != job->after.world &&
           orr_entity_is_alive(job->before.world, entity) &&
           is_whole(&job->before, path, entity, &job->text) &&
           !is_whole(&job->after, path, entity, &job->text);
}

/* The path that will lead to the entity; NULL if that will be gone. */
static const char *repath(Repathing *job, const char *path, OrrEntity entity) {
    if (!entity.index)
        return path;
    if (!orr_entity_is_alive(job->after.world, entity))
        return NULL;
    bool works = orr_entity_equal(orr_paths_find(&job->after, path), entity);
    if (works &&
        (job->keeps_what_works || !(strchr(path, '@') || is_made_partial(job, path, entity))))
        return path;
    orr_text_clear(&job->text);
    orr_paths_write(&job->after, entity, &job->text);
    return works && !orr_paths_differ(path, job->text.data) ? path : job->text.data;
}

static void repath_references(const OrrChange *change, Repathing *job) {
    json_t *reference;
    size_t i;
    json_array_foreach(change->references, i, reference) {
        const char *old = json_string_value(reference);
        const char *path = old ? repath(job, old, orr_paths_find(&job->before, old)) : NULL;
        if (path && path != old)
            json_string_set(reference, path);
    }
}

/* What was moved under an entity goes when that does. */
static void follow_parent(Repathing *job, json_t *override) {
    const char *parent = json_string_value(json_object_get(override, "parent"));
    if (parent && !repath(job, parent, orr_paths_find(&job->before, parent))) {
        json_object_del(override, "parent");
        json_object_set(override, "removed", json_true());
    }
}

static void repath_overrides(const OrrChange *change, Repathing *job) {
    json_t *had = json_object_get(change->place.document->json.root, "overrides");
    json_t *kept = json_object(), *override;
    const char *key;
    size_t count, i = 0;
    const OrrTarget *targets =
        orr_scripts_targets(change->place.engine->simulation->scripts, &count);
    json_object_foreach(json_object_get(change->root, "overrides"), key, override) {
        follow_parent(job, override);
        const char *path =
            repath(job, key, i < count ? targets[i].entity : orr_paths_find(&job->before, key));
        if (path && (json_object_size(override) || json_equal(override, json_object_get(had, key))))
            json_object_update_recursive(orr_json_object_at(kept, path), override);
        i++;
    }
    if (json_object_size(kept) || json_equal(kept, had))
        json_object_set(change->root, "overrides", kept);
    else
        json_object_del(change->root, "overrides");
    json_decref(kept);
}

static void keep_paths_true(const OrrChange *change, bool keeps_what_works) {
    OrrScripts *scripts = change->place.engine->simulation->scripts;
    Repathing job = {orr_scripts_paths(scripts, base_of(change)),
                     orr_scripts_paths(scripts, change->future ? change->future : base_of(change)),
                     .keeps_what_works = keeps_what_works};
    repath_overrides(change, &job);
    repath_references(change, &job);
    orr_scripts_paths_free(&job.before);
    orr_scripts_paths_free(&job.after);
    orr_text_free(&job.text);
}

/* It has no `path` if nothing has changed. With no label, it is no step to undo. */
static bool write_step(const OrrChange *change, const char *label, OrrEditStep *out) {
    OrrEngine *engine = change->place.engine;
    const OrrDocument *document = change->place.document;
    if (json_equal(change->root, document->json.root))
        return true;
    const char *before = orr_edits_text(engine, document->path, change->err);
    if (!before)
        return false;
    *out = (OrrEditStep){.label = label ? orr_strdup(label) : NULL,
                         .path = orr_strdup(document->path),
                         .before = orr_strdup(before),
                         .after = orr_edits_tidy(engine, change->root),
                         .goes_with_previous = change->goes_with_previous,
                         .entity = change->place.subject.entity,
                         .section = change->field ? orr_strdup(change->field->section) : NULL,
                         .field = change->field ? orr_strdup(change->field->field) : NULL};
    return true;
}

/* Both steps are written first, since taking one in may free the other's document. */
static bool put(const OrrChange *change, const char *label) {
    OrrEngine *engine = change->place.engine;
    OrrEditStep steps[2] = {0};
    bool ok = write_step(change, label, &steps[0]) &&
              (!change->sequel || write_step(change->sequel, label, &steps[1])) &&
              (!steps[0].path || orr_edits_put(engine, steps[0].path, steps[0].after, change->err));
    if (ok && steps[0].path && steps[1].path &&
        !(ok = orr_edits_put(engine, steps[1].path, steps[1].after, change->err)))
        orr_edits_put(engine, steps[0].path, steps[0].before, &(OrrError){0});
    for (size_t i = 0; i < ORR_COUNT(steps); i++) {
        if (ok && steps[0].path && steps[i].label)
            orr_edits_record(engine, steps[i]);
        else
            orr_edit_step_free(&steps[i]);
    }
    return ok;
}

bool orr_change_commit(OrrChange *change, const char *format, ...) {
    OrrText label = {0};
    va_list args;
    va_start(args, format);
    orr_text_vprintf(&label, format, args);
    va_end(args);
    size_t lost = orr_edits_count_lost(change->place.engine);
    if (change->place.document->is_scene || change->sequel)
        keep_paths_true(change->sequel ? change->sequel : change, false);
    bool ok = put(change, orr_text_string(&label));
    orr_edits_warn_of_lost(change->place.engine, lost);
    orr_text_free(&label);
    return ok;
}

bool orr_change_end(OrrChange *change, bool ok) {
    orr_place_free(&change->place);
    json_decref(change->root);
    json_decref(change->references);
    free(change->nodes.items);
    orr_world_destroy(change->future);
    return ok;
}

void orr_edits_follow_reload(OrrEngine *engine) {
    OrrSimulation *simulation = engine->simulation;
    const OrrAsset *file =
        orr_assets_get(simulation->assets, orr_scripts_scene_file(simulation->scripts));
    OrrChange change;
    OrrError err;
    orr_edits_restore_running(engine);
    if (!file || !strchr((const char *)file->bytes.data, '@'))
        return;
    if (orr_change_begin(&change, engine, (OrrSubject){0}, &err)) {
        keep_paths_true(&change, true);
        if (!json_equal(change.root, change.place.document->json.root) && put(&change, NULL))
            orr_log(&simulation->log, ORR_LOG_WARNING,
                    "orrery: warning: a line that makes an edited entity has changed; save the "
                    "scene, so that its overrides find it next time");
    }
    orr_change_end(&change, true);
}
