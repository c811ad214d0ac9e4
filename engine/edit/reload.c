/* Keeps overrides on their entities through a reload. A path such as "crate#2" leads to another
 * entity once a script or a template makes one more before it. So an override with unsaved edits is
 * *pinned* to its entity's handle for the reload, and its path is mended afterwards. */
#include "core/hash.h"
#include "edit/state.h"
#include "world/hierarchy.h"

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
        target++;
    }
}

static bool starts_at_script_entity(OrrScripts *scripts, OrrEntity entity) {
    const OrrWorld *base = orr_scripts_base_world(scripts);
    OrrProvenance from;
    while (orr_entity_is_alive(base, entity) && orr_entity_parent(base, entity).index)
        entity = orr_entity_parent(base, entity);
    orr_scripts_provenance(scripts, entity, &from);
    return from.file;
}

void orr_edits_unpin_merged_overrides(OrrEngine *engine) {
    OrrScripts *scripts = engine->simulation->scripts;
    const OrrDocument *document = scene_document(engine);
    const OrrEditedFile *file =
        document ? orr_edits_find_file(engine->edits, document->path) : NULL;
    if (!file || !file->draft.text || strcmp(file->draft.text, document->text) == 0)
        return;
    size_t count;
    OrrOverrideTarget *targets = orr_scripts_targets(scripts, &count);
    for (OrrOverrideTarget *target = targets; count && target < targets + count; target++) {
        if (target->is_pinned && !starts_at_script_entity(scripts, target->entity)) {
            target->is_pinned = false;
            *orr_map_at(&engine->edits->pinned, target->key) = 0;
        }
    }
}

/* An edit whose entity has gone must not pass to a namesake. True if there was one. */
static bool drop_stray_edits(OrrChange *change, const OrrEditedFile *file) {
    OrrEngine *engine = change->place.engine;
    json_t *overrides = json_object_get(change->root, "overrides"), *override;
    size_t count, i = 0;
    const OrrOverrideTarget *targets = orr_scripts_targets(engine->simulation->scripts, &count);
    const char *path;
    bool has_dropped = false;
    json_object_foreach(overrides, path, override) {
        uint64_t pinned = orr_map_get(&engine->edits->pinned, orr_hash_string(0, path));
        OrrEntity entity = i < count ? targets[i++].entity : ORR_ROOT;
        if (!pinned || !entity.index || pinned == orr_entity_bits(entity))
            continue;
        json_t *saved = json_deep_copy(json_object_get(file->saved_overrides, path));
        json_object_clear(override);
        json_object_update_new(override, saved);
        orr_log(&engine->simulation->log, ORR_LOG_WARNING,
                "orrery: warning: the '%s' that you edited is gone, and another has its path, so "
                "that edit is taken back; undo gives it to the other",
                path);
        has_dropped = true;
    }
    return has_dropped;
}

void orr_edits_follow_reload(OrrEngine *engine) {
    const OrrDocument *document = scene_document(engine);
    bool has_pins = engine->edits && engine->edits->pinned.count;
    OrrChange change;
    OrrError err;
    orr_edits_restore_running(engine);
    if (!document || !(has_pins || strchr(document->text, '@')))
        return;
    const OrrEditedFile *file = has_pins ? unsaved_file(engine, document) : NULL;
    if (orr_change_begin(&change, engine, (OrrSubject){0}, &err)) {
        bool has_dropped = file && drop_stray_edits(&change, file);
        json_t *renames = json_object();
        orr_change_keep_paths_true(&change, renames);
        if (!json_equal(change.root, document->json.root) &&
            orr_change_put(&change,
                           has_dropped ? "take back an edit whose entity is gone" : NULL) &&
            !has_dropped) {
            OrrEdits *edits = engine->edits;
            edits->renames = edits->renames ? edits->renames : json_array();
            json_array_append(edits->renames, renames);
            if (!file)
                orr_log(&engine->simulation->log, ORR_LOG_WARNING,
                        "orrery: warning: a line that makes an edited entity has changed; save the "
                        "scene, so that its overrides find it next time");
        }
        json_decref(renames);
    }
    orr_change_end(&change, true);
}
