/* The three-way merge of a document that was edited both here and on disk. */
#include "scene/document.h"

static bool is_same(json_t *a, json_t *b) {
    return a == b || json_equal(a, b);
}

static bool is_list_of_nodes(json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!json_is_object(json_array_get(list, i)))
            return false;
    return json_is_array(list);
}

/* The nodes of a list as an object, each under its name and its place among those of that name. */
static json_t *key_by_name(json_t *list) {
    json_t *keyed = json_object(), *counts = json_object(), *node;
    OrrText key = {0};
    size_t i;
    json_array_foreach(list, i, node) {
        const char *name = orr_node_name(node);
        json_int_t count = json_integer_value(json_object_get(counts, name));
        json_object_set_new(counts, name, json_integer(count + 1));
        orr_text_clear(&key);
        orr_text_printf(&key, "%s/%lld", name, (long long)count);
        json_object_set(keyed, key.data, node);
    }
    orr_text_free(&key);
    json_decref(counts);
    return keyed;
}

static json_t *merge_objects(json_t *base, json_t *ours, json_t *theirs, bool *has_conflict) {
    json_t *merged = json_object(), *sides[] = {theirs, ours}, *value;
    const char *key;
    for (size_t side = 0; side < ORR_COUNT(sides); side++) {
        json_object_foreach(sides[side], key, value) {
            if (side && json_object_get(theirs, key))
                continue;
            value = orr_document_merge(json_object_get(base, key), json_object_get(ours, key),
                                       json_object_get(theirs, key), has_conflict);
            if (value)
                json_object_set_new(merged, key, value);
        }
    }
    return merged;
}

static json_t *merge_lists(json_t *base, json_t *ours, json_t *theirs, bool *has_conflict) {
    json_t *keyed[] = {key_by_name(base), key_by_name(ours), key_by_name(theirs)};
    json_t *merged = merge_objects(keyed[0], keyed[1], keyed[2], has_conflict);
    json_t *list = json_array(), *node;
    const char *key;
    json_object_foreach(merged, key, node) {
        json_array_append(list, node);
    }
    json_decref(merged);
    for (size_t i = 0; i < ORR_COUNT(keyed); i++)
        json_decref(keyed[i]);
    return list;
}

json_t *orr_document_merge(json_t *base, json_t *ours, json_t *theirs, bool *has_conflict) {
    if (is_same(base, ours))
        return json_incref(theirs);
    if (is_same(base, theirs) || is_same(ours, theirs))
        return json_incref(ours);
    /* Where ours is gone, what they have added to it stays. */
    if (json_is_object(theirs) && (!ours || json_is_object(ours)))
        return merge_objects(base, ours, theirs, has_conflict);
    if (is_list_of_nodes(theirs) && (!ours || is_list_of_nodes(ours)))
        return merge_lists(base, ours, theirs, has_conflict);
    *has_conflict = true;
    return json_incref(ours);
}
