/* Adding and removing components and scripts. */
#include "core/hash.h"
#include "edit/state.h"
#include "world/components.h"

#include <string.h>

uint64_t orr_section_key(OrrSubject subject, const char *section) {
    uint64_t part = (uint64_t)subject.template << 32 | subject.part;
    return orr_hash_string(
        orr_hash_mix(orr_entity_bits(subject.entity.index ? subject.entity : subject.level), part),
        section);
}

const char *orr_subject_holder_key(OrrSubject subject, bool is_script) {
    return orr_subject_is_settings(subject) ? "settings" : is_script ? "scripts" : "components";
}

const char *orr_place_script_key(const OrrPlace *place, json_t *scripts, const char *name) {
    OrrLayers layers = orr_layers_of_section(orr_place_layers(place), name, true);
    const char *key = orr_script_key(scripts, name);
    return key || !layers.count
               ? key
               : orr_script_key(json_object_get(layers.items[0].node, "scripts"), name);
}

bool orr_place_inherits(const OrrPlace *place, const char *section, bool is_script) {
    OrrLayers layers = orr_place_layers(place);
    layers.count -= orr_place_has_node(place);
    return orr_subject_is_settings(place->subject) ||
           strcmp(section, orr_transform_type.name) == 0 || orr_is_uniforms(section) ||
           orr_layers_of_section(layers, section, is_script).count;
}

bool orr_place_has_in_base(const OrrPlace *place, const char *component) {
    const OrrWorld *base = orr_place_base(place);
    OrrEntity entity = place->subject.entity;
    OrrComponentId id;
    return orr_is_uniforms(component) ||
           (orr_component_find(base, component, !entity.index, &id, &(OrrError){0}) &&
            (base->pools[id].type->is_required || orr_component_has(base, entity, id)));
}

static bool find_section(const OrrChange *change, const char *section, bool *is_script) {
    const OrrPlace *place = &change->place;
    const OrrWorld *world = place->engine->simulation->world;
    OrrComponentId id;
    if (orr_subject_is_settings(place->subject))
        return ORR_FAIL(change->err, ORR_ERROR_VALUE, "the settings cannot be added to or removed");
    if (orr_component_find(world, section, false, &id, change->err)) {
        *is_script = false;
        return !world->pools[id].type->is_required ||
               ORR_FAIL(change->err, ORR_ERROR_VALUE, "every entity has a %s", section);
    }
    return *is_script;
}

bool orr_change_clear_overrides(const OrrChange *change, const char *section, bool is_script) {
    bool was_removed = false;
    json_t *override;
    for (size_t i = 0; (override = orr_place_override(&change->place, change->root, i)); i++) {
        const char *key = is_script ? orr_script_key(override, section) : section;
        was_removed |= key && json_is_null(json_object_get(override, key));
        if (key)
            json_object_del(override, key);
    }
    return was_removed;
}

static bool has_section(const OrrPlace *place, const char *name) {
    OrrOwnedInspectorModel inspected = {0};
    orr_inspected_fill(&inspected, place);
    bool has = orr_inspected_section(&inspected.inspected, name);
    orr_inspected_free(&inspected);
    return has;
}

static bool add_section(OrrChange *change, const char *section, bool is_script) {
    const OrrPlace *place = &change->place;
    if (has_section(place, section))
        return ORR_FAIL(change->err, ORR_ERROR_VALUE, "it has %s already", section);
    *orr_map_at(&orr_edits_of(place->engine)->implied, orr_section_key(place->subject, section)) =
        false;
    if (orr_change_clear_overrides(change, section, is_script))
        return true;
    bool in_node = place->subject.template || orr_place_has_node(place);
    json_t *holder = in_node ? orr_change_node(change, place) : orr_change_override(change, place);
    if (holder && in_node)
        holder = orr_json_object_at(holder, orr_subject_holder_key(place->subject, is_script));
    const char *key = is_script ? orr_script_key(holder, section) : NULL;
    return holder &&
           (orr_json_object_at(holder, key ? key : section) || orr_change_refuse_name(change));
}

bool orr_edit_add_section(OrrEngine *engine, OrrSubject subject, const char *section,
                          OrrError *err) {
    OrrChange change;
    bool is_script = orr_ends_with(section, ".lua");
    return orr_change_end(&change, orr_change_begin(&change, engine, subject, err) &&
                                       find_section(&change, section, &is_script) &&
                                       add_section(&change, section, is_script) &&
                                       orr_change_commit(&change, "add %s", section));
}

static bool remove_from_node(OrrChange *change, const char *section, bool is_script) {
    const OrrPlace *place = &change->place;
    json_t *node = orr_change_node(change, place);
    if (!node)
        return false;
    const char *holder_name = orr_subject_holder_key(place->subject, is_script);
    json_t *holder = orr_json_object_at(node, holder_name);
    const char *key = is_script ? orr_place_script_key(place, holder, section) : section;
    if (orr_place_inherits(place, section, is_script))
        json_object_set(holder, key, json_null());
    else
        json_object_del(holder, key);
    orr_json_drop_if_empty(node, holder_name);
    return true;
}

static bool remove_section(OrrChange *change, const char *section, bool is_script) {
    const OrrPlace *place = &change->place;
    if (!has_section(place, section))
        return ORR_FAIL(change->err, ORR_ERROR_VALUE, "it has no %s", section);
    const char *key = orr_script_key(orr_place_override(place, change->root, 0), section);
    bool is_added = is_script ? key && orr_ends_with(key, ".lua")
                              : !place->subject.template && !orr_place_has_in_base(place, section);
    bool is_in_files = orr_layers_of_section(orr_place_layers(place), section, is_script).count;
    orr_change_clear_overrides(change, section, is_script);
    if (place->subject.template || (orr_place_has_node(place) && is_in_files))
        return remove_from_node(change, section, is_script);
    if (is_added && !is_in_files)
        return true;
    json_t *override = orr_change_override(change, place);
    return override &&
           (json_object_set(override, section, json_null()) == 0 || orr_change_refuse_name(change));
}

bool orr_edit_remove_section(OrrEngine *engine, OrrSubject subject, const char *section,
                             OrrError *err) {
    OrrChange change;
    bool is_script = true;
    return orr_change_end(&change, orr_change_begin(&change, engine, subject, err) &&
                                       find_section(&change, section, &is_script) &&
                                       remove_section(&change, section, is_script) &&
                                       orr_change_commit(&change, "remove %s", section));
}
