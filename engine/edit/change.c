/* An edit under way: a copy of a document, which is changed and then committed as its draft. */
#include "edit/state.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void gather_references(OrrChange *change, json_t *original, json_t *copy) {
    ORR_JSON_EACH_MEMBER(original, key, value) {
        if (orr_map_get(&change->place.document->references, (uintptr_t)key))
            json_array_append(change->references, json_object_get(copy, key));
        gather_references(change, value, json_object_get(copy, key));
    }
    ORR_JSON_EACH_ITEM(original, i, value) {
        gather_references(change, value, json_array_get(copy, i));
    }
}

static bool check_editable(const OrrPlace *place, OrrError *err) {
    const OrrSimulation *simulation = place->engine->simulation;
    if (!place->document)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "%s",
                        orr_scripts_scene_file(simulation->scripts, ORR_ROOT)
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

static bool copy_document(OrrChange *change) {
    if (!check_editable(&change->place, change->err))
        return false;
    const OrrDocument *document = change->place.document;
    change->root = json_deep_copy(document->json.root);
    change->tree = orr_tree_create(change->root, document->is_scene, NULL);
    change->tree.comments = orr_document_comments(document, change->root);
    if (document->is_scene && document->references.count)
        gather_references(change, document->json.root, change->root);
    return true;
}

bool orr_change_begin(OrrChange *change, OrrEngine *engine, OrrSubject subject, OrrError *err) {
    *change = (OrrChange){.references = json_array(), .err = err};
    return orr_place_find(engine, subject, &change->place, err) && copy_document(change);
}

bool orr_change_begin_file(OrrChange *change, OrrEngine *engine, const char *path, OrrError *err) {
    *change = (OrrChange){
        .place.engine = engine, .references = json_array(), .is_unloaded = true, .err = err};
    if (!orr_edits_plan(engine, path, &change->place.plan, err))
        return false;
    OrrAssets *assets = engine->edits->scratch->assets;
    change->place.document = orr_assets_get(assets, orr_assets_find_text(assets, path))->document;
    return copy_document(change);
}

json_t *orr_change_layer(const OrrChange *change, const OrrLayer *layer) {
    if (layer->node == layer->document->json.root)
        return change->root;
    uint64_t number = orr_map_get(&layer->document->numbers, (uintptr_t)layer->node);
    return change->tree.nodes.items[number + change->tree.is_scene].json;
}

/* An inherited part is described further by a child of the same name. */
json_t *orr_change_node_of_part(OrrChange *change, const OrrPlan *plan, uint32_t index) {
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
    json_t *parent = orr_change_node_of_part(change, plan, part->parent);
    return orr_node_child_at(parent, part->name);
}

json_t *orr_change_node(OrrChange *change, const OrrPlace *place) {
    if (place->subject.template)
        return orr_change_node_of_part(change, &place->plan, place->subject.part);
    return orr_place_has_node(place)
               ? orr_change_layer(change, &place->from.layers[place->from.layer_count - 1])
               : NULL;
}

bool orr_change_refuse_name(const OrrChange *change) {
    return ORR_FAIL(change->err, ORR_ERROR_VALUE, "a file cannot hold a name that is not UTF-8");
}

json_t *orr_change_override(OrrChange *change, const OrrPlace *place) {
    json_t *override = orr_place_override(place, change->root, 0);
    if (override)
        return override;
    char *path = orr_place_path_to(place, place->subject.entity);
    override = orr_json_object_at(orr_json_object_at(change->root, "overrides"), path);
    free(path);
    if (!override)
        orr_change_refuse_name(change);
    return override;
}

json_t *orr_change_reference(OrrChange *change, OrrEntity entity) {
    OrrEngine *engine = change->place.engine;
    char *path = orr_entity_is_alive(orr_place_base(&change->place), entity)
                     ? orr_place_path_to(&change->place, entity)
                     : orr_edits_path_in(engine, engine->simulation->world, ORR_ROOT, entity);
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
    if (change->future)
        return true;
    change->future = orr_edits_make_world(change->place.engine, change->err);
    return change->future &&
           orr_world_copy(change->future, orr_place_base(&change->place), change->err);
}

/* It has no `file` if nothing has changed. */
static OrrEditStep write_step(OrrChange *change, const char *label) {
    OrrEngine *engine = change->place.engine;
    OrrEntity entity = change->place.subject.entity;
    if (json_equal(change->root, change->place.document->json.root))
        return (OrrEditStep){0};
    OrrEditedFile *file = orr_edits_open(engine, change->place.document);
    const OrrRevision *before = orr_edited_file_present(file);
    orr_tree_set_ids(&change->tree, &before->ids);
    OrrEditStep step = {.label = label ? orr_strdup(label) : NULL,
                        .file = file,
                        .before = orr_revision_copy(before),
                        .after = orr_revision_write(engine, &change->tree),
                        .goes_with_previous = change->goes_with_previous,
                        .entity = entity,
                        .scene = change->place.from.scene};
    if (change->field) {
        step.section = orr_strdup(change->field->section);
        step.field = orr_strdup(change->field->field);
        step.entity_path = orr_place_path_to(&change->place, entity);
    }
    return step;
}

/* All steps are written first, since taking one in may free another's document. */
bool orr_change_put(OrrChange *change, const char *label) {
    OrrEngine *engine = change->place.engine;
    ORR_ARRAY(OrrEditStep) steps = {0};
    for (OrrChange *at = change; at && (at == change || steps.count); at = at->sequel) {
        OrrEditStep step = write_step(at, label);
        if (step.file)
            ORR_PUSH(steps, step);
    }
    size_t done = 0;
    while (done < steps.count &&
           orr_edits_put(engine, steps.items[done].file, &steps.items[done].after, change->err))
        done++;
    bool ok = done == steps.count;
    while (!ok && done-- > 0)
        orr_edits_put(engine, steps.items[done].file, &steps.items[done].before, &(OrrError){0});
    for (size_t i = 0; i < steps.count; i++) {
        if (ok && label)
            orr_edits_record(engine, steps.items[i]);
        else
            orr_edit_step_free(&steps.items[i]);
    }
    free(steps.items);
    return ok;
}

bool orr_change_commit(OrrChange *change, const char *format, ...) {
    OrrText label = {0};
    va_list args;
    va_start(args, format);
    orr_text_vprintf(&label, format, args);
    va_end(args);
    size_t lost = orr_edits_count_lost(change->place.engine);
    for (const OrrChange *at = change; at; at = at->sequel)
        if (at->place.document->is_scene && !at->is_unloaded)
            orr_change_keep_paths_true(at, NULL);
    bool ok = orr_change_put(change, orr_text_string(&label));
    orr_edits_warn_of_lost(change->place.engine, lost);
    orr_text_free(&label);
    return ok;
}

bool orr_change_end(OrrChange *change, bool ok) {
    orr_place_free(&change->place);
    json_decref(change->root);
    json_decref(change->references);
    orr_tree_free(&change->tree);
    orr_world_destroy(change->future);
    return ok;
}
