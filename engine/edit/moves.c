/* Renaming and reparenting. */
#include "edit/state.h"
#include "reflect/field.h"
#include "scene/document/json_value.h"
#include "world/hierarchy.h"
#include "world/names.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Commits a change after which the entity may have another handle. */
static bool commit_and_find(OrrChange *change, const char *verb, OrrSubject *out) {
    const OrrPlace *place = &change->place;
    char *path =
        orr_edits_path_in(place->engine, change->future ? change->future : orr_place_base(place),
                          place->from.scene, place->subject.entity);
    bool ok = orr_change_commit(change, "%s %s", verb, orr_place_label(place));
    if (ok)
        *out = (OrrSubject){.entity = orr_place_find_path(place, path)};
    free(path);
    return ok;
}

static bool has_child_in(const OrrWorld *world, OrrEntity parent, const char *name,
                         OrrEntity apart_from) {
    for (uint32_t at = world->nodes[parent.index].first_child; at;
         at = world->nodes[at].next_sibling)
        if (at != apart_from.index &&
            strcmp(orr_entity_name(world, orr_entity_at(world, at)), name) == 0)
            return true;
    return false;
}

static bool has_child_named(const OrrPlace *parent, const char *name) {
    return parent->subject.template ? orr_place_is_name_taken(parent, name)
                                    : has_child_in(orr_place_defined(parent),
                                                   orr_place_as_parent(parent), name, ORR_ROOT);
}

static bool put_name(const OrrChange *change, json_t *holder, const char *name) {
    return json_object_set_new(holder, "name", json_string(name)) == 0 ||
           orr_change_refuse_name(change);
}

/* A sibling that an override will rename, move or remove may still have the name as nodes are
 * read, and the two would be confused. Then the node has another, until its own override. */
static bool name_node(OrrChange *change, const char *name) {
    const OrrPlace *place = &change->place;
    OrrEntity entity = place->subject.entity;
    if (!orr_change_foresee(change))
        return false;
    bool clashes =
        has_child_in(change->future, orr_entity_parent(change->future, entity), name, entity);
    OrrNewName spare = orr_place_new_name(place, name, strlen(name));
    const char *own = clashes ? spare.text : name;
    return put_name(change, orr_change_node(change, place), own) &&
           orr_entity_set_name(change->future, entity, own, change->err) &&
           (!clashes || put_name(change, orr_change_override(change, place), name));
}

static bool rename_to(OrrChange *change, const char *name) {
    const OrrPlace *place = &change->place;
    if (place->subject.template)
        return put_name(change, orr_change_node(change, place), name);
    orr_change_clear_overrides(change, "name", false);
    if (orr_place_is_owned(place))
        return name_node(change, name);
    return strcmp(name, orr_entity_name(orr_place_base(place), place->subject.entity)) == 0 ||
           put_name(change, orr_change_override(change, place), name);
}

bool orr_edit_rename(OrrEngine *engine, OrrSubject subject, const char *name, OrrSubject *out,
                     OrrError *err) {
    OrrChange change;
    OrrPlace parent = {0};
    *out = subject;
    bool ok = orr_change_begin_entity(&change, engine, subject, err) && orr_name_check(name, err) &&
              (name[0] || ORR_FAIL(err, ORR_ERROR_VALUE, "the name is empty")) &&
              orr_change_find_parent(&change, orr_place_parent(&change.place), &parent);
    if (ok && strcmp(name, orr_place_name(&change.place)) != 0)
        ok =
            (!has_child_named(&parent, name) ||
             ORR_FAIL(err, ORR_ERROR_VALUE, "another there is called '%s' already", name)) &&
            rename_to(&change, name) &&
            (subject.template ? orr_change_commit_part(&change, "rename", parent.subject.part, name)
                              : commit_and_find(&change, "rename", out));
    orr_place_free(&parent);
    return orr_change_end(&change, ok);
}

static void take_transform(OrrWorld *world, OrrEntity entity, const OrrLayer *layer) {
    json_t *fields = orr_layer_section(layer, orr_transform_type.name, false);
    for (size_t i = 0; i < orr_transform_type.field_count; i++) {
        const OrrField *field = &orr_transform_type.fields[i];
        json_t *json = json_object_get(fields, field->name);
        OrrValue value;
        OrrError ignored;
        if (json && orr_value_from_json(field, json, &value, &ignored))
            orr_field_set(world, entity, ORR_COMPONENT_TRANSFORM, field, &value, &ignored);
    }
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
        for (size_t j = 0; j < layers.count; j++)
            take_transform(world, part->entity, &layers.items[j]);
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
    bool ok =
        world &&
        (parent.template ? lay_out(&place->plan, world, change->err) &&
                               keep_place(change, world, parts[place->subject.part].entity,
                                          parts[parent.part].entity)
                         : orr_world_copy(world, orr_place_defined(place), change->err) &&
                               keep_place(change, world, place->subject.entity,
                                          parent.entity.index ? parent.entity : place->from.scene));
    orr_world_destroy(world);
    return ok;
}

static bool move(OrrChange *change, const OrrPlace *parent) {
    const OrrPlace *place = &change->place;
    OrrEntity entity = place->subject.entity, above = orr_place_as_parent(parent);
    bool is_owned = orr_place_is_owned(place);
    if (is_owned &&
        !orr_change_add_node(change, parent,
                             orr_change_take_node(change, orr_change_node(change, place))))
        return false;
    if (place->subject.template)
        return true;
    orr_change_clear_overrides(change, "parent", false);
    bool is_settled =
        is_owned
            ? orr_place_has_node(parent)
            : orr_entity_equal(above, orr_entity_parent(orr_place_base(&change->place), entity));
    if (!is_settled &&
        json_object_set_new(orr_change_override(change, place), "parent",
                            parent->subject.entity.index ? orr_change_reference(change, above)
                                                         : json_null()) != 0)
        return false;
    return !is_owned ||
           (orr_change_foresee(change) &&
            orr_entity_set_parent(change->future, entity, is_settled ? above : place->from.scene,
                                  false, change->err));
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
    parent = orr_subject_within(engine, parent);
    *out = subject;
    bool ok = orr_change_begin_entity(&change, engine, subject, err) &&
              orr_change_find_parent(&change, parent, &above);
    OrrSubject now = ok ? orr_place_parent(&change.place) : parent;
    if (ok && (now.part != parent.part || !orr_entity_equal(now.entity, parent.entity))) {
        OrrNewName name;
        snprintf(name.text, sizeof name.text, "%s", orr_place_name(&change.place));
        if (name.text[0] && has_child_named(&above, name.text))
            name = orr_place_new_name(&above, orr_place_name(&change.place), strlen(name.text));
        ok = put_transform(&change, parent) && move(&change, &above) &&
             (!name.text[0] || rename_to(&change, name.text)) &&
             (subject.template ? orr_change_commit_part(&change, "move", parent.part, name.text)
                               : commit_and_find(&change, "move", out));
        if (ok && subject.template)
            *out = find_moved_part(engine, parent, name.text);
    }
    orr_place_free(&above);
    return orr_change_end(&change, ok);
}
