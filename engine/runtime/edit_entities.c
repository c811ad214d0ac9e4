#include "asset/model_file.h"
#include "reflect/field.h"
#include "runtime/edit_state.h"
#include "world/hierarchy.h"
#include "world/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A parent that no node describes is not there when nodes are read, so an override brings them
 * together. */
static bool add_new_node(OrrChange *change, const OrrPlace *parent, json_t *node,
                         const char *name) {
    if (json_object_set_new(node, "name", json_string(name)) != 0) {
        json_decref(node);
        return orr_change_refuse_name(change);
    }
    if (!parent->subject.template && !orr_place_has_node(parent))
        json_object_set_new(orr_json_object_at(orr_json_object_at(change->root, "overrides"), name),
                            "parent", orr_change_reference(change, parent->subject.entity));
    return orr_change_add_node(change, parent, node);
}

static OrrSubject find_new(OrrEngine *engine, OrrSubject parent, const char *name) {
    OrrPlace place;
    OrrSubject found = {.template = parent.template};
    if (!parent.template)
        found.entity = orr_paths_find_first(engine->simulation->world, ORR_ROOT, name);
    else if (orr_place_find(engine, parent, &place, &(OrrError){0}))
        found.part = orr_plan_find_child(&place.plan, parent.part, name);
    if (parent.template)
        orr_place_free(&place);
    else if (!found.entity.index)
        orr_log(&engine->simulation->log, ORR_LOG_WARNING,
                "orrery: warning: '%s' is in the scene file, but a script destroys it", name);
    return found;
}

static json_t *node_for(const char *what, OrrError *err) {
    uint32_t type;
    if (strcmp(what, "entity") == 0)
        return json_object();
    if (strcmp(what, "camera") == 0)
        return json_pack("{s{s{s[iii]}s{}}}", "components", "Transform", "position", 0, 1, 5,
                         "Camera");
    if (orr_enum_find(&orr_light_type_enum, what, &type, err))
        return json_pack("{s{s{ss}}}", "components", "Light", "type", what);
    if (orr_model_reader_for(what) || orr_ends_with(what, ".json"))
        return json_pack("{ss}", orr_model_reader_for(what) ? "model" : "template", what);
    return json_pack("{s{s{ss}s{}}}", "components", "Mesh", "source", what, "Material");
}

bool orr_edit_create(OrrEngine *engine, OrrSubject parent, const char *what, OrrSubject *out,
                     OrrError *err) {
    OrrChange change;
    if (!orr_change_begin(&change, engine, parent, err))
        return orr_change_end(&change, false);
    OrrNewName name =
        orr_place_new_name(&change.place, orr_path_name(what), strcspn(orr_path_name(what), "."));
    bool ok = add_new_node(&change, &change.place, node_for(what, err), name.text) &&
              orr_change_commit(&change, "create %s", name.text);
    if (ok)
        *out = find_new(engine, parent, name.text);
    return orr_change_end(&change, ok);
}

/* Gives the copy, which will be at `to`, the overrides of the entity and its descendants. */
static void copy_overrides(const OrrChange *change, const char *to) {
    const OrrPlace *place = &change->place;
    char *from = orr_edits_path_in(place->engine, orr_scripts_base_world(orr_place_scripts(place)),
                                   place->subject.entity);
    size_t length = strlen(from);
    const char *key;
    json_t *override;
    json_object_foreach(json_object_get(place->document->json.root, "overrides"), key, override) {
        if (strncmp(key, from, length) != 0 || (key[length] && key[length] != '/'))
            continue;
        OrrText path = {0};
        json_t *copy = json_deep_copy(override);
        json_object_del(copy, "parent");
        if (!key[length])
            json_object_del(copy, "name");
        orr_text_printf(&path, "%s%s", to, key + length);
        json_object_update_new(
            orr_json_object_at(json_object_get(change->root, "overrides"), path.data), copy);
        orr_text_free(&path);
    }
    free(from);
}

static bool is_below(const OrrWorld *world, OrrEntity entity, OrrEntity top) {
    while (orr_entity_is_alive(world, entity) && !orr_entity_equal(entity, top))
        entity = orr_entity_parent(world, entity);
    return orr_entity_equal(entity, top);
}

/* Whether overrides move anything to or from under the entity, so that its node is not all of it.
 */
static bool is_rearranged(const OrrPlace *place) {
    const OrrWorld *base = orr_scripts_base_world(orr_place_scripts(place));
    const OrrWorld *defined = orr_scripts_defined_world(orr_place_scripts(place));
    OrrEntity top = place->subject.entity;
    size_t count;
    const OrrTarget *targets = orr_scripts_targets(orr_place_scripts(place), &count);
    for (size_t i = 0; !place->subject.template && i < count; i++) {
        OrrEntity entity = targets[i].entity;
        if (!orr_entity_is_alive(base, entity) || orr_entity_equal(entity, top))
            continue;
        bool is_moved =
            !orr_entity_is_alive(defined, entity)
                ? json_object_get(orr_place_override(&(OrrPlace){.engine = place->engine,
                                                                 .subject.entity = entity},
                                                     place->document->json.root, 0),
                                  "parent") != NULL
                : base->locals[entity.index].parent != defined->locals[entity.index].parent;
        if (is_moved && (is_below(base, entity, top) || is_below(defined, entity, top)))
            return true;
    }
    return false;
}

static bool add_copy(OrrChange *change, const OrrPlace *parent, const char *name) {
    const OrrPlace *place = &change->place;
    if (!orr_place_is_owned(place) || is_rearranged(place)) {
        json_t *node = orr_place_describe(place, change->err);
        return node && add_new_node(change, parent, node, name);
    }
    if (!place->subject.template) {
        OrrText path = {0};
        if (!orr_subject_is_settings(parent->subject) && orr_place_has_node(parent)) {
            char *above =
                orr_edits_path_in(place->engine, orr_scripts_base_world(orr_place_scripts(place)),
                                  parent->subject.entity);
            orr_text_printf(&path, "%s/", above);
            free(above);
        }
        orr_text_put(&path, name);
        copy_overrides(change, path.data);
        orr_text_free(&path);
    }
    return add_new_node(change, parent, json_deep_copy(orr_change_node(change, place)), name);
}

bool orr_edit_duplicate(OrrEngine *engine, OrrSubject subject, OrrSubject *out, OrrError *err) {
    OrrChange change;
    OrrPlace parent = {0};
    bool ok = orr_change_begin_entity(&change, engine, subject, err) &&
              orr_change_find_parent(&change, orr_place_parent(&change.place), &parent);
    if (ok) {
        OrrNewName name = orr_place_new_name(&parent, orr_place_name(&change.place),
                                             strlen(orr_place_name(&change.place)));
        ok = add_copy(&change, &parent, name.text) &&
             orr_change_commit(&change, "duplicate %s", orr_place_label(&change.place));
        if (ok)
            *out = find_new(engine, parent.subject, name.text);
    }
    orr_place_free(&parent);
    return orr_change_end(&change, ok);
}

bool orr_edit_delete(OrrEngine *engine, OrrSubject subject, OrrError *err) {
    OrrChange change;
    bool ok = orr_change_begin_entity(&change, engine, subject, err);
    if (ok && orr_place_is_owned(&change.place)) {
        json_decref(orr_change_take_node(&change));
        if (!subject.template && (ok = orr_change_foresee(&change)))
            orr_entity_destroy(change.future, subject.entity);
    } else if (ok) {
        ok = json_object_set(orr_change_override(&change, &change.place), "removed", json_true()) ==
             0;
    }
    return orr_change_end(
        &change, ok && orr_change_commit(&change, "delete %s", orr_place_label(&change.place)));
}

/* Takes from a node what belongs to an instance of it, as a node of its own. */
static json_t *split_instance(json_t *node, const char *template) {
    json_t *instance = json_pack("{ss}", "template", template);
    json_t *components = json_object_get(node, "components");
    json_t *transform = json_object_get(components, orr_transform_type.name);
    json_object_set(instance, "name", json_object_get(node, "name"));
    if (json_object_get(transform, "position"))
        json_object_set_new(instance, "components",
                            json_pack("{s{sO}}", orr_transform_type.name, "position",
                                      json_object_get(transform, "position")));
    json_object_del(transform, "position");
    orr_json_drop_if_empty(components, orr_transform_type.name);
    orr_json_drop_if_empty(node, "components");
    json_object_set(node, "extends", json_object_get(node, "template"));
    json_object_del(node, "template");
    json_object_del(node, "name");
    return instance;
}

static bool write_template(OrrEngine *engine, const char *name, json_t *root, OrrPath *path,
                           OrrError *err) {
    if (name[0] == '.' || strpbrk(name, "/\\") ||
        !orr_path_join(path, engine->simulation->roots.scene.text, name))
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "a template's name is a plain file name, with no folder");
    if (orr_file_kind(path->text) != ORR_FILE_MISSING || orr_file_is_link(path->text))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "there is a %s already", name);
    char *text = orr_edits_tidy(engine, root);
    bool ok = orr_file_save(path->text, text, strlen(text), err);
    free(text);
    return ok;
}

bool orr_edit_make_template(OrrEngine *engine, OrrSubject subject, const char *name,
                            OrrError *err) {
    OrrChange change;
    if (!orr_change_begin_entity(&change, engine, subject, err))
        return orr_change_end(&change, false);
    OrrText file = {0};
    OrrPath path;
    orr_text_printf(&file, "%s%s", name,
                    orr_ends_with(name, ORR_TEMPLATE_SUFFIX) ? "" : ORR_TEMPLATE_SUFFIX);
    json_t *own =
        orr_place_is_owned(&change.place) ? orr_change_node(&change, &change.place) : NULL;
    json_t *root = own ? json_deep_copy(own) : orr_place_describe(&change.place, err);
    json_t *instance = root ? split_instance(root, file.data) : NULL;
    bool ok = root && (instance || ORR_FAIL(err, ORR_ERROR_VALUE, "the name is not UTF-8")) &&
              write_template(engine, file.data, root, &path, err);
    if (ok) {
        orr_edits_of(engine)->are_outlines_current = false;
        json_object_clear(own);
        json_object_update(own, instance);
        if ((ok = orr_change_commit(&change, "make %s", file.data)))
            orr_log(&engine->simulation->log, ORR_LOG_INFO, "saved %s", file.data);
        else
            remove(path.text);
    }
    json_decref(root);
    json_decref(instance);
    orr_text_free(&file);
    return orr_change_end(&change, ok);
}
