#include "scene/document/tree.h"

#include <stdlib.h>

const char *orr_tree_children_key(const OrrDocumentTree *tree, uint32_t place) {
    return tree->is_scene && !place ? "entities" : "children";
}

static void add_node(OrrDocumentTree *tree, json_t *json, uint32_t parent) {
    uint32_t place = (uint32_t)tree->nodes.count;
    ORR_PUSH(tree->nodes, (OrrTreeNode){json_incref(json), .parent = parent});
    ORR_JSON_EACH_ITEM(json_object_get(json, orr_tree_children_key(tree, place)), i, child) {
        add_node(tree, child, place);
    }
    tree->nodes.items[place].end = (uint32_t)tree->nodes.count;
}

OrrDocumentTree orr_tree_create(json_t *root, bool is_scene, const OrrNodeIds *ids) {
    OrrDocumentTree tree = {.is_scene = is_scene};
    add_node(&tree, root, 0);
    if (ids)
        orr_tree_set_ids(&tree, ids);
    return tree;
}

/* A template's root has a number, and a scene's has not. */
void orr_tree_set_ids(OrrDocumentTree *tree, const OrrNodeIds *ids) {
    for (size_t i = 1; i < tree->nodes.count; i++)
        tree->nodes.items[i].id = ids->items[i - tree->is_scene];
}

void orr_tree_free(OrrDocumentTree *tree) {
    for (size_t i = 0; i < tree->nodes.count; i++)
        json_decref(tree->nodes.items[i].json);
    free(tree->nodes.items);
    orr_json_comments_free(tree->comments);
    *tree = (OrrDocumentTree){0};
}

OrrNodeIds orr_tree_ids(const OrrDocumentTree *tree, uint32_t *last_id) {
    OrrMap known = {0};
    OrrNodeList nodes = {0};
    OrrNodeIds ids = {0};
    for (size_t i = 0; i < tree->nodes.count; i++)
        *orr_map_at(&known, (uintptr_t)tree->nodes.items[i].json) = tree->nodes.items[i].id;
    orr_document_list_nodes(tree->nodes.items[0].json, tree->is_scene, &nodes);
    for (size_t i = 0; i < nodes.count; i++) {
        uint32_t id = (uint32_t)orr_map_get(&known, (uintptr_t)nodes.items[i]);
        ORR_PUSH(ids, id ? id : ++*last_id);
    }
    free(nodes.items);
    orr_map_free(&known);
    return ids;
}
