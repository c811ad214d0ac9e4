/* Finds a subject by its path, and then in the documents that define it. */
#include "core/suggest.h"
#include "edit/state.h"
#include "scene/components/editor_hints.h"
#include "world/hierarchy.h"
#include "world/names.h"

#include <stdlib.h>
#include <string.h>

OrrPaths orr_edits_paths(OrrEngine *engine, const OrrWorld *world, OrrEntity scene) {
    OrrPaths paths = orr_scripts_paths(engine->simulation->scripts, world);
    paths.top = orr_entity_is_alive(world, scene) ? scene : ORR_ROOT;
    return paths;
}

char *orr_edits_path_in(OrrEngine *engine, const OrrWorld *world, OrrEntity scene,
                        OrrEntity entity) {
    OrrPaths paths = orr_edits_paths(engine, world, scene);
    OrrText text = {0};
    orr_text_put(&text, entity.index ? "" : ORR_SETTINGS_PATH);
    orr_paths_write(&paths, entity, &text);
    orr_scripts_paths_free(&paths);
    return text.data;
}

OrrEntity orr_edits_find_in(OrrEngine *engine, const OrrWorld *world, OrrEntity scene,
                            const char *path) {
    OrrPaths paths = orr_edits_paths(engine, world, scene);
    OrrEntity entity = orr_paths_find(&paths, path);
    orr_scripts_paths_free(&paths);
    return entity;
}

char *orr_place_path_to(const OrrPlace *place, OrrEntity entity) {
    return orr_edits_path_in(place->engine, orr_place_base(place), place->from.scene, entity);
}

OrrEntity orr_place_find_path(const OrrPlace *place, const char *path) {
    return orr_edits_find_in(place->engine, orr_place_base(place), place->from.scene, path);
}

void orr_edits_write_path(OrrEngine *engine, OrrEntity entity, OrrText *out) {
    char *path = orr_edits_path_in(engine, engine->simulation->world, ORR_ROOT, entity);
    orr_text_put(out, path);
    free(path);
}

bool orr_edits_find(OrrEngine *engine, const char *path, OrrEntity *out, OrrError *err) {
    const OrrWorld *world = engine->simulation->world;
    if ((*out = orr_edits_find_in(engine, world, ORR_ROOT, path)).index)
        return true;
    OrrSuggestion suggestion = {.wrong = orr_path_name(path)};
    for (OrrEntity at = ORR_ROOT; orr_world_next_entity(world, &at);)
        if (world->nodes[at.index].name)
            orr_suggest_offer(&suggestion, orr_entity_name(world, at));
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
    if (subject.level.index && !orr_entity_check(simulation->world, subject.level, err))
        return false;
    out->from.scene = subject.level;
    if (subject.entity.index)
        orr_scripts_provenance(scripts, subject.entity, &out->from);
    OrrAssetId file =
        orr_scripts_can_reload(scripts) ? orr_scripts_scene_file(scripts, out->from.scene) : 0;
    OrrDocument *document = file ? orr_assets_get(simulation->assets, file)->document : NULL;
    if (subject.entity.index) {
        out->from.is_defined &=
            document && orr_entity_is_alive(orr_place_base(out), subject.entity);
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
    const OrrOverrideTarget *targets = orr_place_targets(place, &count);
    while (count &&
           !(orr_entity_equal(targets[count - 1].entity, place->subject.entity) && nth-- == 0))
        count--;
    void *at = count ? json_object_iter(overrides) : NULL;
    while (at && --count)
        at = json_object_iter_next(overrides, at);
    return json_object_iter_value(at);
}

OrrScripts *orr_place_scripts(const OrrPlace *place) {
    return place->engine->simulation->scripts;
}

OrrWorld *orr_place_base(const OrrPlace *place) {
    return orr_scripts_base_world(orr_place_scripts(place), place->from.scene);
}

OrrWorld *orr_place_defined(const OrrPlace *place) {
    return orr_scripts_defined_world(orr_place_scripts(place), place->from.scene);
}

OrrOverrideTarget *orr_place_targets(const OrrPlace *place, size_t *count) {
    return orr_scripts_targets(orr_place_scripts(place), place->from.scene, count);
}

OrrEntity orr_place_as_parent(const OrrPlace *place) {
    return place->subject.entity.index ? place->subject.entity : place->from.scene;
}

OrrSubject orr_subject_within(const OrrEngine *engine, OrrSubject subject) {
    return subject.entity.index &&
                   orr_scripts_scene_file(engine->simulation->scripts, subject.entity)
               ? (OrrSubject){.level = subject.entity}
               : subject;
}

const char *orr_place_name(const OrrPlace *place) {
    return place->subject.template
               ? place->plan.parts.items[place->subject.part].name
               : orr_entity_name(place->engine->simulation->world, place->subject.entity);
}

const char *orr_place_label(const OrrPlace *place) {
    if (!place->subject.template)
        return orr_entity_label(place->engine->simulation->world, place->subject.entity);
    return orr_place_name(place)[0] ? orr_place_name(place) : "part";
}

OrrSubject orr_place_parent(const OrrPlace *place) {
    OrrSubject parent = place->subject;
    if (parent.template)
        parent.part = place->plan.parts.items[parent.part].parent;
    else
        parent.entity = orr_entity_parent(orr_place_defined(place), parent.entity);
    return orr_subject_within(place->engine, parent);
}

OrrSubject orr_edits_top_level(OrrEngine *engine, OrrSubject subject) {
    OrrScripts *scripts = engine->simulation->scripts;
    OrrProvenance from = {.scene = subject.entity};
    if (subject.entity.index && !orr_scripts_scene_file(scripts, subject.entity))
        orr_scripts_provenance(scripts, subject.entity, &from);
    return orr_edits_viewed_part(
        engine, (OrrSubject){orr_scripts_scene_file(scripts, from.scene) ? from.scene : ORR_ROOT,
                             .template = subject.template});
}
