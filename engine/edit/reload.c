/* Keeps overrides on their entities through a reload. A path such as "crate#2" leads to another
 * entity once a script or a template makes one more before it. So an override is *pinned* to its
 * entity's handle for the reload, and its path is mended afterwards. A saved one is not if the
 * scene file has changed too, since its paths may then be meant for the new script. */
#include "core/hash.h"
#include "edit/state.h"
#include "world/entity_image.h"
#include "world/hierarchy.h"
#include "world/names.h"

#include <stdlib.h>
#include <string.h>

enum { SAVED_ONES }; /* In place of a path's hash: whether the saved overrides are pinned too. */

/* NULL if the scene has none that can be edited. */
static const OrrDocument *scene_document(const OrrEngine *engine, OrrEntity scene) {
    const OrrSimulation *simulation = engine->simulation;
    const OrrAsset *file =
        orr_scripts_can_reload(simulation->scripts)
            ? orr_assets_get(simulation->assets, orr_scripts_scene_file(simulation->scripts, scene))
            : NULL;
    return file ? file->document : NULL;
}

static const OrrEditedFile *unsaved_file(const OrrEngine *engine, const OrrDocument *document) {
    const OrrEditedFile *file =
        document ? orr_edits_find_file(engine->edits, document->path) : NULL;
    return file && file->is_unsaved ? file : NULL;
}

static uint64_t *pin_of(OrrMap *pins, OrrEntity scene, uint64_t path_hash) {
    return orr_map_at(pins, orr_hash_mix(path_hash, orr_entity_bits(scene)));
}

static uint64_t find_pin(const OrrMap *pins, OrrEntity scene, const char *path) {
    return orr_map_get(pins, orr_hash_mix(orr_hash_string(0, path), orr_entity_bits(scene)));
}

bool orr_edits_have_overrides(const OrrEngine *engine) {
    size_t count = 0;
    OrrEntity scene;
    ORR_EACH_SCENE(scene, engine) {
        if (!count && scene_document(engine, scene))
            orr_scripts_targets(engine->simulation->scripts, scene, &count);
    }
    return count;
}

void orr_edits_unpin_overrides(OrrEngine *engine) {
    size_t count;
    OrrEntity scene;
    ORR_EACH_SCENE(scene, engine) {
        OrrOverrideTarget *targets =
            orr_scripts_targets(engine->simulation->scripts, scene, &count);
        for (size_t i = 0; i < count; i++)
            targets[i].is_pinned = targets[i].is_pinned_among_namesakes = false;
    }
    orr_map_clear(&engine->edits->pinned);
    orr_map_clear(&engine->edits->pinned_places);
    orr_map_clear(&engine->edits->pinned_namesakes);
    orr_map_clear(&engine->edits->pinned_references);
}

static uint64_t hash_place(const OrrWorld *world, OrrEntity entity) {
    OrrLocal local = orr_entity_bare_local(world, entity);
    return orr_hash_bytes(orr_hash_string(0, orr_entity_name(world, entity)), &local,
                          sizeof local) |
           1;
}

static uint64_t count_namesakes(const OrrWorld *world, OrrEntity entity) {
    uint64_t count = 0;
    for (uint32_t at = world->nodes[world->locals[entity.index].parent].first_child; at;
         at = world->nodes[at].next_sibling)
        count += world->nodes[at].name == world->nodes[entity.index].name;
    return count;
}

/* Those that the saved file does not have. */
static void pin_references(OrrEngine *engine, OrrEntity scene, const OrrEditedFile *file) {
    OrrChange change;
    OrrText quoted = {0};
    orr_change_begin(&change, engine, (OrrSubject){.level = scene}, &(OrrError){0});
    ORR_JSON_EACH_ITEM(change.references, i, reference) {
        const char *path = json_string_value(reference);
        if (!path)
            continue;
        orr_text_clear(&quoted);
        orr_text_quote(&quoted, path);
        if (!strstr(file->saved_tidy, quoted.data))
            *pin_of(&engine->edits->pinned_references, scene, orr_hash_string(0, path)) =
                orr_entity_bits(orr_place_find_path(&change.place, path));
    }
    orr_text_free(&quoted);
    orr_change_end(&change, true);
}

static void pin_target(OrrEngine *engine, OrrEntity scene, const OrrOverrideTarget *target,
                       bool is_removal) {
    OrrEdits *edits = engine->edits;
    const OrrWorld *base = orr_scripts_base_world(engine->simulation->scripts, scene);
    *pin_of(&edits->pinned, scene, target->key) = orr_entity_bits(target->entity);
    *pin_of(&edits->pinned_places, scene, target->key) = hash_place(base, target->entity);
    if (!target->is_pinned)
        *pin_of(&edits->pinned_namesakes, scene, target->key) =
            is_removal ? count_namesakes(base, target->entity) : 1;
}

static void pin_scene(OrrEngine *engine, OrrEntity scene) {
    const OrrDocument *document = scene_document(engine, scene);
    const OrrEditedFile *file = unsaved_file(engine, document);
    size_t count, i = 0;
    OrrOverrideTarget *target = orr_scripts_targets(engine->simulation->scripts, scene, &count);
    bool pins_saved =
        document && count &&
        orr_edits_is_on_disk(document->path, file ? file->saved.text : document->text);
    if (pins_saved)
        *pin_of(&engine->edits->pinned, scene, SAVED_ONES) = true;
    ORR_JSON_EACH_MEMBER(file || pins_saved ? json_object_get(document->json.root, "overrides")
                                            : NULL,
                         path, override) {
        if (i++ == count)
            break;
        bool can_be = target->entity.index && !strchr(path, '@');
        target->is_pinned =
            can_be && file && !json_equal(override, json_object_get(file->saved_overrides, path));
        target->is_pinned_among_namesakes = can_be && pins_saved;
        if (target->is_pinned || target->is_pinned_among_namesakes)
            pin_target(engine, scene, target, json_is_true(json_object_get(override, "removed")));
        target++;
    }
    if (file && document->references.count)
        pin_references(engine, scene, file);
}

void orr_edits_pin_overrides(OrrEngine *engine) {
    OrrEntity scene;
    orr_edits_unpin_overrides(engine);
    ORR_EACH_SCENE(scene, engine) {
        pin_scene(engine, scene);
    }
    if (scene_document(engine, ORR_ROOT))
        orr_edits_pin_undone(engine);
}

static bool starts_at_script_entity(OrrScripts *scripts, OrrEntity scene, OrrEntity entity) {
    const OrrWorld *base = orr_scripts_base_world(scripts, scene);
    OrrProvenance from;
    while (orr_entity_is_alive(base, entity) &&
           orr_entity_parent(base, entity).index != scene.index)
        entity = orr_entity_parent(base, entity);
    orr_scripts_provenance(scripts, entity, &from);
    return from.file;
}

/* The merge has mended paths for what the file's own changes do, and handles cannot be trusted with
 * those. So the scene takes the file in first, and is then pinned afresh for the other files. */
static void pin_merged(OrrEngine *engine, OrrEntity scene) {
    OrrScripts *scripts = engine->simulation->scripts;
    OrrEdits *edits = engine->edits;
    const OrrDocument *document = scene_document(engine, scene);
    const OrrEditedFile *file = document ? orr_edits_find_file(edits, document->path) : NULL;
    if (!file || !file->draft.text || strcmp(file->draft.text, document->text) == 0)
        return;
    for (size_t i = edits->steps_done; i < edits->steps.count; i++)
        edits->steps.items[i].is_held = false;
    size_t count;
    OrrOverrideTarget *targets = orr_scripts_targets(scripts, scene, &count);
    bool has_unpinned = edits->pinned_references.count;
    orr_map_clear(&edits->pinned_references);
    for (OrrOverrideTarget *target = targets; count && target < targets + count; target++) {
        if (target->is_pinned && !starts_at_script_entity(scripts, scene, target->entity)) {
            target->is_pinned = false;
            *pin_of(&edits->pinned, scene, target->key) = 0;
            has_unpinned = true;
        }
    }
    if (has_unpinned && orr_engine_apply_draft(engine, file->asset, &(OrrError){0}))
        orr_edits_pin_overrides(engine);
}

void orr_edits_pin_merged_overrides(OrrEngine *engine) {
    OrrEntity scene;
    ORR_EACH_SCENE(scene, engine) {
        pin_merged(engine, scene);
    }
}

/* A reload does not follow what has been removed, so it is known by its name and its place. */
static OrrEntity find_removed(const OrrWorld *base, OrrEntity namesake, uint64_t place) {
    OrrEntity found = ORR_ROOT;
    uint32_t parent = base->locals[namesake.index].parent;
    for (uint32_t at = base->nodes[parent].first_child; at; at = base->nodes[at].next_sibling)
        if (hash_place(base, orr_entity_at(base, at)) == place &&
            (!found.index || at == namesake.index))
            found = orr_entity_at(base, at);
    return found;
}

/* None unless there is just one. */
static OrrEntity find_returned(const OrrWorld *base, OrrEntity scene, uint64_t place) {
    OrrEntity found = ORR_ROOT;
    size_t count = 0;
    for (OrrEntity entity = ORR_ROOT; orr_world_next_entity(base, &entity);)
        if (hash_place(base, entity) == place &&
            (!scene.index || orr_hierarchy_is_within(base, entity.index, scene.index)) && !count++)
            found = entity;
    return count == 1 ? found : ORR_ROOT;
}

/* Whether an override has come to `entity`, which may be none, in place of its own. That may be
 * none too. */
static bool has_strayed(const OrrChange *change, const char *path, const json_t *override,
                        OrrEntity entity, OrrEntity *own) {
    const OrrEdits *edits = change->place.engine->edits;
    const OrrWorld *base = orr_place_base(&change->place);
    OrrEntity scene = change->place.from.scene;
    OrrEntity pinned = orr_entity_of_bits(find_pin(&edits->pinned, scene, path));
    uint64_t saved = find_pin(&edits->pinned_namesakes, scene, path);
    uint64_t gone = find_pin(&edits->gone_places, scene, path);
    *own = gone && !entity.index ? find_returned(base, scene, gone) : ORR_ROOT;
    if (!pinned.index || !entity.index)
        return own->index;
    if (!json_is_true(json_object_get(override, "removed")))
        return !orr_entity_equal(pinned, entity) && !(saved && orr_entity_is_alive(base, pinned));
    if (saved && saved == count_namesakes(base, entity))
        return false;
    *own = find_removed(base, entity, find_pin(&edits->pinned_places, scene, path));
    return !orr_entity_equal(own->index ? *own : pinned, entity);
}

/* An edit whose entity has gone must not pass to a namesake, so it is put under a path that leads
 * nowhere, until a save brings it back. What a changed file has under the old path stays there. */
static void move_stray_edits(OrrChange *change, const OrrEditedFile *file, json_t *strays) {
    OrrEngine *engine = change->place.engine;
    OrrEntity scene = change->place.from.scene;
    json_t *overrides = json_object_get(change->root, "overrides");
    size_t count, i = 0;
    const OrrOverrideTarget *targets = orr_place_targets(&change->place, &count);
    ORR_JSON_EACH_MEMBER(overrides, path, override) {
        OrrEntity entity = i < count ? targets[i++].entity : ORR_ROOT, own;
        if (!has_strayed(change, path, override, entity, &own))
            continue;
        char *found = own.index ? orr_place_path_to(&change->place, own) : NULL;
        OrrText aside = {0};
        orr_text_printf(&aside, "%s (gone)", path);
        orr_json_add_merging(strays, found ? found : aside.data, override = json_incref(override));
        json_object_set_new(overrides, path, json_object());
        if (!found)
            *pin_of(&engine->edits->gone_places, scene, orr_hash_string(0, aside.data)) =
                find_pin(&engine->edits->pinned_places, scene, path);
        if (file && !*pin_of(&engine->edits->pinned, change->place.from.scene, SAVED_ONES))
            json_object_update_new(json_object_get(overrides, path),
                                   json_deep_copy(json_object_get(file->saved_overrides, path)));
        if (!found)
            orr_log(
                &engine->simulation->log, ORR_LOG_WARNING,
                "orrery: warning: the '%s' that you edited is gone, and another has its path, so "
                "the edit is kept as the override '%s'",
                path, aside.data);
        json_decref(override);
        orr_text_free(&aside);
        free(found);
    }
}

static void follow_references(OrrChange *change) {
    OrrEngine *engine = change->place.engine;
    const OrrWorld *base = orr_place_base(&change->place);
    ORR_JSON_EACH_ITEM(change->references, i, reference) {
        const char *old = json_string_value(reference);
        OrrEntity entity = orr_entity_of_bits(
            old ? find_pin(&engine->edits->pinned_references, change->place.from.scene, old) : 0);
        if (!orr_entity_is_alive(base, entity) ||
            orr_entity_equal(orr_place_find_path(&change->place, old), entity))
            continue;
        char *path = orr_place_path_to(&change->place, entity);
        json_string_set(reference, path);
        free(path);
    }
}

static void mend_paths(OrrEngine *engine, OrrEntity scene, const OrrDocument *document,
                       json_t *renames) {
    const OrrEditedFile *file = engine->edits ? unsaved_file(engine, document) : NULL;
    json_t *strays = json_object();
    OrrChange change;
    OrrError err;
    if (orr_change_begin(&change, engine, (OrrSubject){.level = scene}, &err)) {
        if (engine->edits)
            move_stray_edits(&change, file, strays);
        if (file)
            follow_references(&change);
        const char *name = orr_roots_short_name(&engine->simulation->roots, document->path);
        orr_change_keep_paths_true(&change, orr_json_object_at(renames, name));
        orr_json_drop_if_empty(renames, name);
        ORR_JSON_EACH_MEMBER(strays, path, override) {
            orr_json_add_merging(orr_json_object_at(change.root, "overrides"), path, override);
        }
        if (!json_equal(change.root, document->json.root) &&
            orr_change_put(&change, json_object_size(strays)
                                        ? "move an edit whose path has passed to another"
                                        : NULL) &&
            !file)
            orr_log(&engine->simulation->log, ORR_LOG_WARNING,
                    "orrery: warning: the path of an edited entity has changed; save the scene, "
                    "so that its overrides find it next time");
    }
    orr_change_end(&change, true);
    json_decref(strays);
}

void orr_edits_follow_reload(OrrEngine *engine) {
    orr_edits_follow_moves(engine);
    orr_edits_restore_running(engine);
    OrrEdits *edits = engine->edits;
    OrrEntity scene;
    if (!scene_document(engine, ORR_ROOT))
        return;
    json_t *renames = json_object();
    if (edits)
        orr_edits_follow_undone(engine, renames);
    bool has_pins = edits && (edits->pinned.count || edits->pinned_references.count ||
                              edits->gone_places.count);
    ORR_EACH_SCENE(scene, engine) {
        const OrrDocument *document = scene_document(engine, scene);
        if (document && (has_pins || strchr(document->text, '@')))
            mend_paths(engine, scene, document, renames);
    }
    if ((edits = engine->edits) && json_object_size(renames))
        json_array_append(edits->renames = edits->renames ? edits->renames : json_array(), renames);
    json_decref(renames);
}
