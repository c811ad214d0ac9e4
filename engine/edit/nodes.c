/* What making and moving entities share: new names, parents, and lists of nodes. */
#include "edit/state.h"

#include <stdio.h>
#include <string.h>

bool orr_place_is_name_taken(const OrrPlace *parent, const char *name) {
    if (parent->subject.template)
        return orr_plan_find_child(&parent->plan, parent->subject.part, name);
    const OrrWorld *worlds[] = {parent->engine->simulation->world, orr_place_defined(parent),
                                orr_place_base(parent)};
    for (size_t i = 0; i < ORR_COUNT(worlds); i++)
        if (orr_paths_find_first(worlds[i], parent->from.scene, name).index)
            return true;
    return false;
}

OrrNewName orr_place_new_name(const OrrPlace *parent, const char *wanted, size_t length) {
    OrrNewName name;
    size_t stem = length =
        length && length < ORR_MAX_NAME - 16 ? length : strlen(wanted = "entity");
    snprintf(name.text, sizeof name.text, "%.*s", (int)length, wanted);
    while (stem && wanted[stem - 1] >= '0' && wanted[stem - 1] <= '9')
        stem--;
    stem = stem > 1 && stem < length && wanted[stem - 1] == '-' ? stem - 1 : length;
    for (int number = 2; orr_place_is_name_taken(parent, name.text); number++)
        snprintf(name.text + stem, sizeof name.text - stem, "-%d", number);
    return name;
}

json_t *orr_node_child_at(json_t *node, const char *name) {
    json_t *children = orr_json_list_at(node, "children");
    ORR_JSON_EACH_ITEM(children, i, child) {
        if (strcmp(orr_node_name(child), name) == 0)
            return child;
    }
    json_t *child = json_pack("{ss}", "name", name);
    return json_array_append_new(children, child) == 0 ? child : NULL;
}

bool orr_change_add_node(OrrChange *change, const OrrPlace *parent, json_t *node) {
    bool has_node = !orr_subject_is_settings(parent->subject) &&
                    (parent->subject.template || orr_place_has_node(parent));
    json_t *holder = has_node ? orr_change_node(change, parent) : change->root;
    return json_array_append_new(
               holder ? orr_json_list_at(holder, has_node ? "children" : "entities") : NULL,
               node) == 0;
}

bool orr_change_begin_entity(OrrChange *change, OrrEngine *engine, OrrSubject subject,
                             OrrError *err) {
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

bool orr_change_find_parent(const OrrChange *change, OrrSubject parent, OrrPlace *out) {
    return orr_place_find(change->place.engine, parent, out, change->err) &&
           (out->document == change->place.document ||
            ORR_FAIL(change->err, ORR_ERROR_VALUE, "%s",
                     out->document
                         ? "the parent is in another file"
                         : "the parent was made while the scene ran, so no file defines it"));
}

json_t *orr_change_take_node(OrrChange *change, json_t *node) {
    for (uint32_t place = 0;; place++) {
        const char *key = orr_tree_children_key(&change->tree, place);
        json_t *holder = change->tree.nodes.items[place].json, *list = json_object_get(holder, key);
        for (size_t i = 0; i < json_array_size(list); i++) {
            if (json_array_get(list, i) == node) {
                json_incref(node);
                json_array_remove(list, i);
                orr_json_drop_if_empty(holder, key);
                return node;
            }
        }
    }
}
