/* Keeps overrides on their entities through a reload. A path such as "crate#2" leads to another
 * entity once a script or a template makes one more before it. So an override with unsaved edits is
 * *pinned* to its entity's handle for the reload, and its path is mended afterwards. */
#include "core/hash.h"
#include "edit/state.h"
#include "world/hierarchy.h"
#include "world/names.h"

#include <stdlib.h>
#include <string.h>

/* NULL if the scene has none that can be edited. */
static const OrrDocument *scene_document(const OrrEngine *engine) {
    const OrrSimulation *simulation = engine->simulation;
    const OrrAsset *file =
        orr_scripts_can_reload(simulation->scripts)
            ? orr_assets_get(simulation->assets, orr_scripts_scene_file(simulation->scripts))
            : NULL;
    return file ? file->document : NULL;
}

static const OrrEditedFile *unsaved_file(const OrrEngine *engine, const OrrDocument *document) {
    const OrrEditedFile *file =
        document ? orr_edits_find_file(engine->edits, document->path) : NULL;
    return file && file->is_unsaved ? file : NULL;
}

void orr_edits_unpin_overrides(OrrEngine *engine) {
    size_t count;
    OrrOverrideTarget *targets = orr_scripts_targets(engine->simulation->scripts, &count);
    for (size_t i = 0; i < count; i++)
        targets[i].is_pinned = false;
    orr_map_clear(&engine->edits->pinned);
    orr_map_clear(&engine->edits->pinned_places);
    orr_map_clear(&engine->edits->pinned_references);
}

static uint64_t hash_place(const OrrWorld *world, OrrEntity entity) {
    OrrLocal local = world->locals[entity.index];
    local.parent = 0;
    return orr_hash_bytes(orr_hash_string(0, orr_entity_name(world, entity)), &local,
                          sizeof local) |
           1;
}

/* Those that the saved file does not have. */
static void pin_references(OrrEngine *engine, const OrrEditedFile *file) {
    OrrChange change;
    OrrText quoted = {0};
    json_t *reference;
    size_t i;
    orr_change_begin(&change, engine, (OrrSubject){0}, &(OrrError){0});
    json_array_foreach(change.references, i, reference) {
        const char *path = json_string_value(reference);
        if (!path)
            continue;
        orr_text_clear(&quoted);
        orr_text_quote(&quoted, path);
        if (!strstr(file->saved_tidy, quoted.data))
            *orr_map_at(&engine->edits->pinned_references, orr_hash_string(0, path)) =
                orr_entity_bits(orr_edits_find_in(engine, orr_change_base(&change), path));
    }
    orr_text_free(&quoted);
    orr_change_end(&change, true);
}

void orr_edits_pin_overrides(OrrEngine *engine) {
    const OrrDocument *document = scene_document(engine);
    const OrrEditedFile *file = unsaved_file(engine, document);
    size_t count, i = 0;
    OrrOverrideTarget *target = orr_scripts_targets(engine->simulation->scripts, &count);
    const char *path;
    json_t *override;
    orr_edits_unpin_overrides(engine);
    json_object_foreach(file ? json_object_get(document->json.root, "overrides") : NULL, path,
                        override) {
        if (i++ == count)
            break;
        target->is_pinned = target->entity.index && !strchr(path, '@') &&
                            !json_equal(override, json_object_get(file->saved_overrides, path));
        if (target->is_pinned)
            *orr_map_at(&engine->edits->pinned, target->key) = orr_entity_bits(target->entity);
        if (target->is_pinned && json_is_true(json_object_get(override, "removed")))
            *orr_map_at(&engine->edits->pinned_places, target->key) =
                hash_place(orr_scripts_base_world(engine->simulation->scripts), target->entity);
        target++;
    }
    if (file && document->references.count)
        pin_references(engine, file);
    if (document)
        orr_edits_pin_undone(engine);
}

static bool starts_at_script_entity(OrrScripts *scripts, OrrEntity entity) {
    const OrrWorld *base = orr_scripts_base_world(scripts);
    OrrProvenance from;
    while (orr_entity_is_alive(base, entity) && orr_entity_parent(base, entity).index)
        entity = orr_entity_parent(base, entity);
    orr_scripts_provenance(scripts, entity, &from);
    return from.file;
}

/* The merge has mended paths for what the file's own changes do, and handles cannot be trusted with
 * those. So the scene takes the file in first, and is then pinned afresh for the other files. */
void orr_edits_pin_merged_overrides(OrrEngine *engine) {
    OrrScripts *scripts = engine->simulation->scripts;
    OrrEdits *edits = engine->edits;
    const OrrDocument *document = scene_document(engine);
    const OrrEditedFile *file = document ? orr_edits_find_file(edits, document->path) : NULL;
    if (!file || !file->draft.text || strcmp(file->draft.text, document->text) == 0)
        return;
    for (size_t i = edits->steps_done; i < edits->steps.count; i++)
        edits->steps.items[i].is_held = false;
    size_t count;
    OrrOverrideTarget *targets = orr_scripts_targets(scripts, &count);
    bool has_unpinned = edits->pinned_references.count;
    orr_map_clear(&edits->pinned_references);
    for (OrrOverrideTarget *target = targets; count && target < targets + count; target++) {
        if (target->is_pinned && !starts_at_script_entity(scripts, target->entity)) {
            target->is_pinned = false;
            *orr_map_at(&edits->pinned, target->key) = 0;
            has_unpinned = true;
        }
    }
    if (has_unpinned && orr_engine_apply_draft(engine, file->asset, &(OrrError){0}))
        orr_edits_pin_overrides(engine);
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

/* An edit whose entity has gone must not pass to a namesake, so it is put under a path that leads
 * nowhere. What the saved file has under the old path stays there. */
static void move_stray_edits(OrrChange *change, const OrrEditedFile *file, json_t *strays) {
    OrrEngine *engine = change->place.engine;
    const OrrWorld *base = orr_change_base(change);
    json_t *overrides = json_object_get(change->root, "overrides"), *override;
    size_t count, i = 0;
    const OrrOverrideTarget *targets = orr_scripts_targets(engine->simulation->scripts, &count);
    const char *path;
    json_object_foreach(overrides, path, override) {
        uint64_t key = orr_hash_string(0, path), pinned = orr_map_get(&engine->edits->pinned, key);
        uint64_t place = orr_map_get(&engine->edits->pinned_places, key);
        OrrEntity entity = i < count ? targets[i++].entity : ORR_ROOT;
        OrrEntity removed = place && entity.index ? find_removed(base, entity, place) : ORR_ROOT;
        if (!pinned || !entity.index ||
            (removed.index ? removed.index == entity.index : pinned == orr_entity_bits(entity)))
            continue;
        char *found = removed.index ? orr_edits_path_in(engine, base, removed) : NULL;
        OrrText aside = {0};
        orr_text_printf(&aside, "%s (gone)", path);
        orr_json_add_merging(strays, found ? found : aside.data, override = json_incref(override));
        json_object_set_new(overrides, path, json_object());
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
    const OrrWorld *base = orr_change_base(change);
    json_t *reference;
    size_t i;
    json_array_foreach(change->references, i, reference) {
        const char *old = json_string_value(reference);
        OrrEntity entity = orr_entity_of_bits(
            old ? orr_map_get(&engine->edits->pinned_references, orr_hash_string(0, old)) : 0);
        if (!orr_entity_is_alive(base, entity) ||
            orr_entity_equal(orr_edits_find_in(engine, base, old), entity))
            continue;
        char *path = orr_edits_path_in(engine, base, entity);
        json_string_set(reference, path);
        free(path);
    }
}

static void mend_paths(OrrEngine *engine, const OrrDocument *document, json_t *renames) {
    const OrrEditedFile *file = engine->edits ? unsaved_file(engine, document) : NULL;
    json_t *strays = json_object(), *override;
    const char *path;
    OrrChange change;
    OrrError err;
    if (orr_change_begin(&change, engine, (OrrSubject){0}, &err)) {
        if (file) {
            move_stray_edits(&change, file, strays);
            follow_references(&change);
        }
        orr_change_keep_paths_true(&change, renames);
        json_object_foreach(strays, path, override) {
            orr_json_add_merging(orr_json_object_at(change.root, "overrides"), path, override);
        }
        if (!json_equal(change.root, document->json.root) &&
            orr_change_put(&change, json_object_size(strays)
                                        ? "move an edit whose path has passed to another"
                                        : NULL) &&
            !file)
            orr_log(&engine->simulation->log, ORR_LOG_WARNING,
                    "orrery: warning: a line that makes an edited entity has changed; save the "
                    "scene, so that its overrides find it next time");
    }
    orr_change_end(&change, true);
    json_decref(strays);
}

void orr_edits_follow_reload(OrrEngine *engine) {
    orr_edits_follow_moves(engine);
    orr_edits_restore_running(engine);
    const OrrDocument *document = scene_document(engine);
    OrrEdits *edits = engine->edits;
    if (!document)
        return;
    json_t *renames = json_object();
    if (edits)
        orr_edits_follow_undone(engine, renames);
    if ((edits && (edits->pinned.count || edits->pinned_references.count)) ||
        strchr(document->text, '@'))
        mend_paths(engine, document, renames);
    if ((edits = engine->edits) && json_object_size(renames))
        json_array_append(edits->renames = edits->renames ? edits->renames : json_array(), renames);
    json_decref(renames);
}
