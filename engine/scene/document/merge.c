/* The three-way merge of a document, node by node and field by field. */
#include "scene/document/tree.h"

#include <assert.h>
#include <string.h>

enum { BASE, OURS, THEIRS, SIDE_COUNT };

typedef struct Merge {
    OrrDocumentTree *trees[SIDE_COUNT];
    OrrMap places[SIDE_COUNT]; /* By id. */
    OrrMap needed;             /* The ids of the nodes that our changes are in or lead to. */
    bool has_conflict;
} Merge;

/* NULL if that side has no such node. */
static OrrTreeNode *node_of(const Merge *merge, int side, uint32_t id) {
    uint64_t place = orr_map_get(&merge->places[side], id);
    return place || !id ? &merge->trees[side]->nodes.items[place] : NULL;
}

static uint32_t parent_of(const Merge *merge, int side, const OrrTreeNode *node) {
    return merge->trees[side]->nodes.items[node->parent].id;
}

static const char *children_key(const Merge *merge, const OrrTreeNode *node) {
    return orr_tree_children_key(merge->trees[THEIRS], node->id);
}

/* Other tools write 1.0 as 1. */
static bool is_same(json_t *a, json_t *b) {
    if (json_is_number(a) && json_is_number(b) && json_typeof(a) != json_typeof(b))
        return json_number_value(a) == json_number_value(b);
    if (!a || !b || json_typeof(a) != json_typeof(b) || !(json_is_object(a) || json_is_array(a)))
        return a == b || json_equal(a, b);
    bool is_so =
        json_object_size(a) == json_object_size(b) && json_array_size(a) == json_array_size(b);
    ORR_JSON_EACH_MEMBER(a, key, item) {
        is_so = is_so && is_same(item, json_object_get(b, key));
    }
    ORR_JSON_EACH_ITEM(a, i, item) {
        is_so = is_so && is_same(item, json_array_get(b, i));
    }
    return is_so;
}

static json_t *copy_without_children(const OrrTreeNode *node) {
    json_t *copy = json_copy(node->json);
    json_object_del(copy, "children");
    return copy;
}

static bool has_changed(const Merge *merge, int side, const OrrTreeNode *node) {
    const OrrTreeNode *base = node_of(merge, BASE, node->id);
    if (!base || parent_of(merge, BASE, base) != parent_of(merge, side, node))
        return true;
    json_t *before = copy_without_children(base), *after = copy_without_children(node);
    bool is_so = !is_same(before, after);
    json_decref(before);
    json_decref(after);
    return is_so;
}

static void need(Merge *merge, uint32_t id) {
    for (const OrrTreeNode *node; id && (node = node_of(merge, OURS, id));
         id = parent_of(merge, OURS, node))
        if (node_of(merge, THEIRS, id) || (*orr_map_at(&merge->needed, id))++)
            return;
}

static void need_paths_in(Merge *merge, json_t *value) {
    if (json_is_string(value))
        need(merge, orr_anchor_of(json_string_value(value)));
    ORR_JSON_EACH_MEMBER(value, key, item) {
        need(merge, orr_anchor_of(key));
        need_paths_in(merge, item);
    }
}

/* How many levels of objects under a node's key only gather sections, and mean nothing themselves.
 */
static int gathering_levels(const char *key) {
    return strcmp(key, "overrides") == 0 ? 2 : 1;
}

static void merge_members(Merge *merge, json_t *const sides[SIDE_COUNT], const char *skipped,
                          int levels);

static void merge_member(Merge *merge, json_t *const holders[SIDE_COUNT], const char *key,
                         int levels) {
    json_t *base = json_object_get(holders[BASE], key), *ours = json_object_get(holders[OURS], key);
    json_t *theirs = json_object_get(holders[THEIRS], key);
    if (is_same(base, ours) || is_same(ours, theirs))
        return;
    if (ours)
        need(merge, orr_anchor_of(key));
    bool are_objects = (!base || json_is_object(base)) && (!ours || json_is_object(ours));
    if (are_objects && base && !theirs && levels > 0)
        theirs = orr_json_object_at(holders[THEIRS], key);
    /* Where ours is gone, what they have added to it stays. */
    if (are_objects && json_is_object(theirs)) {
        merge_members(merge, (json_t *[]){base, ours, theirs}, NULL, levels - 1);
        if (!ours || (levels > 0 && json_object_size(ours)))
            orr_json_drop_if_empty(holders[THEIRS], key);
        return;
    }
    merge->has_conflict |= !is_same(base, theirs);
    need_paths_in(merge, ours);
    if (ours)
        json_object_set(holders[THEIRS], key, ours);
    else
        json_object_del(holders[THEIRS], key);
}

/* Only a node has a member that is `skipped`: its children. */
static void merge_members(Merge *merge, json_t *const sides[SIDE_COUNT], const char *skipped,
                          int levels) {
    for (int side = BASE; side <= OURS; side++) {
        ORR_JSON_EACH_MEMBER(sides[side], key, value) {
            if ((side == OURS || !json_object_get(sides[OURS], key)) &&
                !(skipped && strcmp(key, skipped) == 0))
                merge_member(merge, sides, key, skipped ? gathering_levels(key) : levels);
        }
    }
}

static size_t index_in(const json_t *list, const json_t *item) {
    size_t i = 0;
    while (i < json_array_size(list) && json_array_get(list, i) != item)
        i++;
    return i;
}

static void detach(const Merge *merge, const OrrTreeNode *node) {
    const OrrTreeNode *parent = &merge->trees[THEIRS]->nodes.items[node->parent];
    const OrrTreeNode *our_parent = node_of(merge, OURS, parent->id);
    const char *key = children_key(merge, parent);
    json_t *list = json_object_get(parent->json, key);
    json_array_remove(list, index_in(list, node->json));
    if (!our_parent || !json_object_get(our_parent->json, key))
        orr_json_drop_if_empty(parent->json, key);
}

/* It goes before the first of our later siblings that is there, or else last. */
static void attach(const Merge *merge, const OrrTreeNode *ours, OrrTreeNode *node) {
    const OrrTreeNode *nodes = merge->trees[OURS]->nodes.items, *next = NULL;
    const OrrTreeNode *parent = node_of(merge, THEIRS, parent_of(merge, OURS, ours));
    assert(parent);
    node->parent = (uint32_t)(parent - merge->trees[THEIRS]->nodes.items);
    for (uint32_t at = ours->end; !next && at < nodes[ours->parent].end; at = nodes[at].end)
        if ((next = node_of(merge, THEIRS, nodes[at].id)) && next->parent != node->parent)
            next = NULL;
    json_t *list = orr_json_list_at(parent->json, children_key(merge, parent));
    json_array_insert(list, next ? index_in(list, next->json) : json_array_size(list), node->json);
}

/* One that is new, or that they removed though we have changed it. */
static void add(Merge *merge, const OrrTreeNode *ours) {
    OrrDocumentTree *theirs = merge->trees[THEIRS];
    merge->has_conflict |= node_of(merge, BASE, ours->id) != NULL;
    *orr_map_at(&merge->needed, ours->id) = true;
    *orr_map_at(&merge->places[THEIRS], ours->id) = theirs->nodes.count;
    ORR_PUSH(theirs->nodes, (OrrTreeNode){copy_without_children(ours), .id = ours->id});
    attach(merge, ours, &theirs->nodes.items[theirs->nodes.count - 1]);
}

static bool is_within(const Merge *merge, uint32_t id, uint32_t top) {
    while (id && id != top)
        id = parent_of(merge, THEIRS, node_of(merge, THEIRS, id));
    return id != 0;
}

static bool have_we_removed(const Merge *merge, uint32_t id) {
    return node_of(merge, BASE, id) && !node_of(merge, OURS, id);
}

static bool have_we_moved(const Merge *merge, const OrrTreeNode *ours) {
    const OrrTreeNode *base = node_of(merge, BASE, ours->id);
    return base && parent_of(merge, BASE, base) != parent_of(merge, OURS, ours);
}

static void move_if_need_be(Merge *merge, const OrrTreeNode *ours, OrrTreeNode *theirs) {
    const OrrTreeNode *base = node_of(merge, BASE, ours->id);
    uint32_t from = parent_of(merge, THEIRS, theirs), to = parent_of(merge, OURS, ours);
    if (from == to || !(have_we_moved(merge, ours) || have_we_removed(merge, from)))
        return;
    bool is_possible = node_of(merge, THEIRS, to) && !is_within(merge, to, ours->id);
    merge->has_conflict |= !is_possible || !base || from != parent_of(merge, BASE, base);
    if (is_possible) {
        detach(merge, theirs);
        attach(merge, ours, theirs);
    }
}

static void merge_fields(Merge *merge) {
    for (size_t i = 0; i < merge->trees[OURS]->nodes.count; i++) {
        const OrrTreeNode *ours = &merge->trees[OURS]->nodes.items[i];
        const OrrTreeNode *base = node_of(merge, BASE, ours->id);
        const OrrTreeNode *theirs = node_of(merge, THEIRS, ours->id);
        if (theirs) {
            merge_members(merge, (json_t *[]){base ? base->json : NULL, ours->json, theirs->json},
                          children_key(merge, ours), 0);
        } else if (has_changed(merge, OURS, ours)) {
            need(merge, ours->id);
            need_paths_in(merge, ours->json);
        }
        if (have_we_moved(merge, ours))
            need(merge, parent_of(merge, OURS, ours));
    }
}

static void merge_structure(Merge *merge) {
    for (size_t i = 1; i < merge->trees[OURS]->nodes.count; i++) {
        const OrrTreeNode *ours = &merge->trees[OURS]->nodes.items[i];
        OrrTreeNode *theirs = node_of(merge, THEIRS, ours->id);
        if (theirs)
            move_if_need_be(merge, ours, theirs);
        else if (orr_map_get(&merge->needed, ours->id) ||
                 orr_map_get(&merge->needed, parent_of(merge, OURS, ours)))
            add(merge, ours);
    }
    for (size_t i = 1; i < merge->trees[THEIRS]->nodes.count; i++) {
        const OrrTreeNode *theirs = &merge->trees[THEIRS]->nodes.items[i];
        bool is_removed = have_we_removed(merge, theirs->id);
        if (is_removed || have_we_removed(merge, parent_of(merge, THEIRS, theirs)))
            merge->has_conflict |= has_changed(merge, THEIRS, theirs);
        if (is_removed)
            detach(merge, theirs);
    }
}

bool orr_tree_merge(OrrDocumentTree *base, OrrDocumentTree *ours, OrrDocumentTree *theirs,
                    const OrrMap *path_fields) {
    Merge merge = {.trees = {base, ours, theirs}};
    for (int side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 1; i < merge.trees[side]->nodes.count; i++)
            *orr_map_at(&merge.places[side], merge.trees[side]->nodes.items[i].id) = i;
        orr_tree_anchor_paths(merge.trees[side], path_fields);
    }
    merge_fields(&merge);
    merge_structure(&merge);
    merge.has_conflict |= !orr_tree_resolve_paths(theirs, path_fields);
    for (int side = 0; side < SIDE_COUNT; side++)
        orr_map_free(&merge.places[side]);
    orr_map_free(&merge.needed);
    return !merge.has_conflict;
}
