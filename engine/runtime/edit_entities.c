#include "asset/model_file.h"
#include "reflect/field.h"
#include "runtime/edit_state.h"
#include "scene/json_value.h"
#include "world/hierarchy.h"
#include "world/names.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Name {
    char text[ORR_MAX_NAME + 1];
} Name;

static OrrScripts *scripts_of(const OrrPlace *place) {
    return place->engine->simulation->scripts;
}

static bool is_top_level(const OrrPlace *place) {
    return !place->subject.template && !place->subject.entity.index;
}

static const char *name_of(const OrrPlace *place) {
    return place->subject.template
               ? place->plan.parts.items[place->subject.part].name
               : orr_entity_name(place->engine->simulation->world, place->subject.entity);
}

static const char *label_of(const OrrPlace *place) {
    return name_of(place)[0] ? name_of(place) : "an entity";
}

/* In a scene, a name that no other entity has is the surest identity, for paths and for reloads. */
static bool is_taken(const OrrPlace *parent, const char *name) {
    if (parent->subject.template)
        return orr_plan_find_child(&parent->plan, parent->subject.part, name);
    const OrrWorld *worlds[] = {parent->engine->simulation->world,
                                orr_scripts_defined_world(scripts_of(parent)),
                                orr_scripts_base_world(scripts_of(parent))};
    for (size_t i = 0; i < ORR_COUNT(worlds); i++)
        if (orr_paths_find_first(worlds[i], ORR_ROOT, name).index)
            return true;
    return false;
}

/* "lamp", or else "lamp-2" and so on. `length` bytes of `wanted` count. */
static Name free_name(const OrrPlace *parent, const char *wanted, size_t length) {
    Name name;
    size_t stem = length =
        length && length < ORR_MAX_NAME - 16 ? length : strlen(wanted = "entity");
    snprintf(name.text, sizeof name.text, "%.*s", (int)length, wanted);
    while (stem && wanted[stem - 1] >= '0' && wanted[stem - 1] <= '9')
        stem--;
    stem = stem > 1 && stem < length && wanted[stem - 1] == '-' ? stem - 1 : length;
    for (int number = 2; is_taken(parent, name.text); number++)
        snprintf(name.text + stem, sizeof name.text - stem, "-%d", number);
    return name;
}

/* Adds a node, whose reference it takes, as the parent's last child. */
static bool add_node(OrrChange *change, const OrrPlace *parent, json_t *node) {
    bool has_node =
        !is_top_level(parent) && (parent->subject.template || orr_place_has_node(parent));
    json_t *holder = has_node ? orr_change_node(change, parent) : change->root;
    return json_array_append_new(
               holder ? orr_json_list_at(holder, has_node ? "children" : "entities") : NULL,
               node) == 0;
}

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
    return add_node(change, parent, node);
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
    Name name = free_name(&change.place, orr_path_name(what), strcspn(orr_path_name(what), "."));
    bool ok = add_new_node(&change, &change.place, node_for(what, err), name.text) &&
              orr_change_commit(&change, "create %s", name.text);
    if (ok)
        *out = find_new(engine, parent, name.text);
    return orr_change_end(&change, ok);
}

/* Begins a change to an entity or a part, as opposed to the settings or a whole template. */
static bool begin_entity(OrrChange *change, OrrEngine *engine, OrrSubject subject, OrrError *err) {
    if (!orr_change_begin(change, engine, subject, err))
        return false;
    const OrrPlace *place = &change->place;
    if (!subject.entity.index && !subject.part)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "that cannot be done to %s",
                        subject.template ? "a whole template" : "the settings");
    OrrLayers layers = orr_place_layers(place);
    for (size_t i = 0; subject.template && !orr_place_is_owned(place); i++)
        if (layers.items[i].node != layers.items[i].document->json.root)
            return ORR_FAIL(err, ORR_ERROR_VALUE, "the part comes from %s, so do that there",
                            layers.items[i].document->name);
    return true;
}

static OrrSubject parent_of(const OrrPlace *place) {
    OrrSubject parent = place->subject;
    if (parent.template)
        parent.part = place->plan.parts.items[parent.part].parent;
    else
        parent.entity =
            orr_entity_parent(orr_scripts_defined_world(scripts_of(place)), parent.entity);
    return parent;
}

/* Finds a place that must be in the change's document. Free it even after a failure. */
static bool find_parent(const OrrChange *change, OrrSubject parent, OrrPlace *out) {
    return orr_place_find(change->place.engine, parent, out, change->err) &&
           (out->document == change->place.document ||
            ORR_FAIL(change->err, ORR_ERROR_VALUE, "%s",
                     out->document
                         ? "the parent is in another file"
                         : "the parent was made while the scene ran, so no file defines it"));
}

/* Gives the copy, which will be at `to`, the overrides of the entity and its descendants. */
static void copy_overrides(const OrrChange *change, const char *to) {
    const OrrPlace *place = &change->place;
    char *from = orr_edits_path_in(place->engine, orr_scripts_base_world(scripts_of(place)),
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

static bool add_copy(OrrChange *change, const OrrPlace *parent, const char *name) {
    const OrrPlace *place = &change->place;
    if (!orr_place_is_owned(place)) {
        json_t *node = orr_place_describe(place, change->err);
        return node && add_new_node(change, parent, node, name);
    }
    if (!place->subject.template) {
        OrrText path = {0};
        if (!is_top_level(parent) && orr_place_has_node(parent)) {
            char *above = orr_edits_path_in(
                place->engine, orr_scripts_base_world(scripts_of(place)), parent->subject.entity);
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
    bool ok = begin_entity(&change, engine, subject, err) &&
              find_parent(&change, parent_of(&change.place), &parent);
    if (ok) {
        Name name = free_name(&parent, name_of(&change.place), strlen(name_of(&change.place)));
        ok = add_copy(&change, &parent, name.text) &&
             orr_change_commit(&change, "duplicate %s", label_of(&change.place));
        if (ok)
            *out = find_new(engine, parent.subject, name.text);
    }
    orr_place_free(&parent);
    return orr_change_end(&change, ok);
}

static bool take_from(json_t *holder, const char *key, json_t *node) {
    json_t *list = json_object_get(holder, key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (json_array_get(list, i) == node) {
            json_array_remove(list, i);
            orr_json_drop_if_empty(holder, key);
            return true;
        }
    }
    return false;
}

/* Takes the subject's node out of its list, and returns a reference to it. */
static json_t *take_node(OrrChange *change) {
    json_t *node = json_incref(orr_change_node(change, &change->place));
    bool is_taken_out = take_from(change->root, "entities", node);
    for (size_t i = 0; !is_taken_out; i++)
        is_taken_out = take_from(change->nodes.items[i], "children", node);
    return node;
}

bool orr_edit_delete(OrrEngine *engine, OrrSubject subject, OrrError *err) {
    OrrChange change;
    bool ok = begin_entity(&change, engine, subject, err);
    if (ok && orr_place_is_owned(&change.place)) {
        json_decref(take_node(&change));
        if (!subject.template && (ok = orr_change_foresee(&change)))
            orr_entity_destroy(change.future, subject.entity);
    } else if (ok) {
        ok = json_object_set(orr_change_override(&change, &change.place), "removed", json_true()) ==
             0;
    }
    return orr_change_end(&change,
                          ok && orr_change_commit(&change, "delete %s", label_of(&change.place)));
}

static void clear_override_key(const OrrChange *change, const char *key) {
    json_t *override;
    for (size_t i = 0; (override = orr_place_override(&change->place, change->root, i)); i++)
        json_object_del(override, key);
}

/* Commits a change after which the entity may have another handle. */
static bool commit_and_find(OrrChange *change, const char *verb, OrrSubject *out) {
    OrrEngine *engine = change->place.engine;
    OrrScripts *scripts = scripts_of(&change->place);
    char *path =
        orr_edits_path_in(engine, change->future ? change->future : orr_scripts_base_world(scripts),
                          change->place.subject.entity);
    bool ok = orr_change_commit(change, "%s %s", verb, label_of(&change->place));
    if (ok)
        *out = (OrrSubject){.entity =
                                orr_edits_find_in(engine, orr_scripts_base_world(scripts), path)};
    free(path);
    return ok;
}

static bool has_child_named(const OrrPlace *parent, const char *name) {
    if (parent->subject.template)
        return is_taken(parent, name);
    const OrrWorld *world = orr_scripts_defined_world(scripts_of(parent));
    for (uint32_t at = world->nodes[parent->subject.entity.index].first_child; at;
         at = world->nodes[at].next_sibling)
        if (strcmp(orr_entity_name(world, orr_entity_at(world, at)), name) == 0)
            return true;
    return false;
}

static bool rename_to(OrrChange *change, const char *name) {
    const OrrPlace *place = &change->place;
    bool is_owned = orr_place_is_owned(place);
    clear_override_key(change, "name");
    if (!is_owned && strcmp(name, orr_entity_name(orr_scripts_base_world(scripts_of(place)),
                                                  place->subject.entity)) == 0)
        return true;
    if (json_object_set_new(is_owned ? orr_change_node(change, place)
                                     : orr_change_override(change, place),
                            "name", json_string(name)) != 0)
        return orr_change_refuse_name(change);
    return !is_owned || place->subject.template ||
           ((change->future || orr_change_foresee(change)) &&
            orr_entity_set_name(change->future, place->subject.entity, name, change->err));
}

bool orr_edit_rename(OrrEngine *engine, OrrSubject subject, const char *name, OrrSubject *out,
                     OrrError *err) {
    OrrChange change;
    OrrPlace parent = {0};
    *out = subject;
    bool ok = begin_entity(&change, engine, subject, err) && orr_name_check(name, err) &&
              (name[0] || ORR_FAIL(err, ORR_ERROR_VALUE, "the name is empty")) &&
              find_parent(&change, parent_of(&change.place), &parent);
    if (ok && strcmp(name, name_of(&change.place)) != 0)
        ok = (!has_child_named(&parent, name) ||
              ORR_FAIL(err, ORR_ERROR_VALUE, "another there is called '%s' already", name)) &&
             rename_to(&change, name) &&
             (subject.template ? orr_change_commit(&change, "rename %s", label_of(&change.place))
                               : commit_and_find(&change, "rename", out));
    orr_place_free(&parent);
    return orr_change_end(&change, ok);
}

/* Lays a template's parts out as entities that have only their transforms. */
static bool lay_out(OrrPlan *plan, OrrWorld *world, OrrError *err) {
    for (size_t i = 0; i < plan->parts.count; i++) {
        OrrPart *part = &plan->parts.items[i];
        OrrLayers layers = orr_plan_layers(plan, i);
        if (!orr_entity_create(world, NULL, &part->entity, err) ||
            (i && !orr_entity_set_parent(world, part->entity,
                                         plan->parts.items[part->parent].entity, false, err)))
            return false;
        for (size_t j = 0; j < layers.count * orr_transform_type.field_count; j++) {
            const OrrField *field = &orr_transform_type.fields[j % orr_transform_type.field_count];
            json_t *json =
                json_object_get(orr_layer_section(&layers.items[j / orr_transform_type.field_count],
                                                  orr_transform_type.name, false),
                                field->name);
            OrrValue value;
            if (json && orr_value_from_json(field, json, &value, err))
                orr_field_set(world, part->entity, ORR_COMPONENT_TRANSFORM, field, &value, err);
        }
    }
    return true;
}

/* To five decimal places, which takes away what the sums have added. */
static void round_off(OrrValue *value) {
    for (int axis = 0; axis < 3; axis++)
        value->vec[axis] = (float)(round(value->vec[axis] * 1e5) / 1e5) + 0.0F;
}

/* Sets the transform that leaves the subject where it is defined to be, under its new parent. */
static bool keep_place(OrrChange *change, OrrWorld *world, OrrEntity entity, OrrEntity parent) {
    const OrrField *fields = orr_transform_type.fields;
    OrrValue before[3];
    for (size_t i = 0; i < ORR_COUNT(before); i++)
        before[i] = orr_field_get(world, entity, ORR_COMPONENT_TRANSFORM, &fields[i]);
    bool ok = orr_entity_set_parent(world, entity, parent, true, change->err);
    for (size_t i = 0; ok && i < ORR_COUNT(before); i++) {
        OrrValue after = orr_field_get(world, entity, ORR_COMPONENT_TRANSFORM, &fields[i]);
        round_off(&before[i]);
        round_off(&after);
        json_t *json = orr_value_to_json(&fields[i], &after);
        ok = orr_value_equal(&before[i], &after) ||
             orr_change_put_field(change, (OrrFieldName){orr_transform_type.name, fields[i].name},
                                  json);
        json_decref(json);
    }
    return ok;
}

static bool put_transform(OrrChange *change, OrrSubject parent) {
    OrrPlace *place = &change->place;
    OrrWorld *world = orr_edits_make_world(place->engine, change->err);
    const OrrPart *parts = place->plan.parts.items;
    bool ok = world && (parent.template
                            ? lay_out(&place->plan, world, change->err) &&
                                  keep_place(change, world, parts[place->subject.part].entity,
                                             parts[parent.part].entity)
                            : orr_world_copy(world, orr_scripts_defined_world(scripts_of(place)),
                                             change->err) &&
                                  keep_place(change, world, place->subject.entity, parent.entity));
    orr_world_destroy(world);
    return ok;
}

static bool move(OrrChange *change, const OrrPlace *parent) {
    const OrrPlace *place = &change->place;
    OrrEntity entity = place->subject.entity, above = parent->subject.entity;
    bool is_owned = orr_place_is_owned(place);
    if (is_owned && !add_node(change, parent, take_node(change)))
        return false;
    if (place->subject.template)
        return true;
    clear_override_key(change, "parent");
    bool is_settled =
        is_owned ? orr_place_has_node(parent)
                 : orr_entity_equal(
                       above, orr_entity_parent(orr_scripts_base_world(scripts_of(place)), entity));
    if (!is_settled &&
        json_object_set_new(orr_change_override(change, place), "parent",
                            above.index ? orr_change_reference(change, above) : json_null()) != 0)
        return false;
    return !is_owned || ((change->future || orr_change_foresee(change)) &&
                         orr_entity_set_parent(change->future, entity,
                                               is_settled ? above : ORR_ROOT, false, change->err));
}

/* The parent's own number has gone down if the part came before it. */
static OrrSubject find_moved_part(OrrEngine *engine, OrrSubject parent, const char *name) {
    OrrPlace place;
    OrrSubject found = {.template = parent.template};
    if (orr_place_find(engine, found, &place, &(OrrError){0}))
        for (uint32_t i = 1; i < place.plan.parts.count; i++)
            if (strcmp(place.plan.parts.items[i].name, name) == 0 &&
                (!found.part || place.plan.parts.items[i].parent <= parent.part))
                found.part = i;
    orr_place_free(&place);
    return found;
}

bool orr_edit_reparent(OrrEngine *engine, OrrSubject subject, OrrSubject parent, OrrSubject *out,
                       OrrError *err) {
    OrrChange change;
    OrrPlace above = {0};
    *out = subject;
    bool ok = begin_entity(&change, engine, subject, err) && find_parent(&change, parent, &above);
    OrrSubject now = ok ? parent_of(&change.place) : parent;
    if (ok && (now.part != parent.part || !orr_entity_equal(now.entity, parent.entity))) {
        Name name;
        snprintf(name.text, sizeof name.text, "%s", name_of(&change.place));
        bool clashes = name.text[0] && has_child_named(&above, name.text);
        if (clashes)
            name = free_name(&above, name_of(&change.place), strlen(name.text));
        ok = put_transform(&change, parent) && (!clashes || rename_to(&change, name.text)) &&
             move(&change, &above) &&
             (subject.template ? orr_change_commit(&change, "move %s", label_of(&change.place))
                               : commit_and_find(&change, "move", out));
        if (ok && subject.template)
            *out = find_moved_part(engine, parent, name.text);
    }
    orr_place_free(&above);
    return orr_change_end(&change, ok);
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
    if (!begin_entity(&change, engine, subject, err))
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
