/* Versions of a document whose nodes have ids, which last through edits and saves: matching one
 * version to the next, and the three-way merge. */
#pragma once
#include "scene/document/document.h"

/* By a node's number. An id is above 0. */
typedef ORR_ARRAY(uint32_t) OrrNodeIds;

typedef struct OrrTreeNode {
    json_t *json;
    uint32_t id;     /* 0 for the root. */
    uint32_t parent; /* These two are places in the tree: its parent's, */
    uint32_t end;    /* and the first after its descendants'. */
} OrrTreeNode;

/* The root, and then every node before its children. It holds a reference to each. */
typedef struct OrrDocumentTree {
    ORR_ARRAY(OrrTreeNode) nodes;
    bool is_scene;
    OrrJsonComments *comments; /* Its root's, if it is to be written. They are freed with it. */
} OrrDocumentTree;

/* With no `ids`, every id is 0. */
OrrDocumentTree orr_tree_create(json_t *root, bool is_scene, const OrrNodeIds *ids);
void orr_tree_set_ids(OrrDocumentTree *tree, const OrrNodeIds *ids);
void orr_tree_free(OrrDocumentTree *tree);
const char *orr_tree_children_key(const OrrDocumentTree *tree, uint32_t place);
/* The ids of the nodes of the tree's root, which may have been edited in place since. Any that the
 * tree has none for is given the one after `*last_id`. */
OrrNodeIds orr_tree_ids(const OrrDocumentTree *tree, uint32_t *last_id);

/* Gives the nodes of `next`, which someone edited as text, the ids that they had in `old`. A node
 * that cannot be told from others is left with none. */
void orr_tree_match(const OrrDocumentTree *old, OrrDocumentTree *next);

/* Makes in `theirs` the changes that lead from `base` to `ours`, and spoils those two. Where both
 * changed one thing, ours stands and the result is false. Paths of entities are rewritten to lead
 * where they did: those of overrides, and the values of `path_fields`, by their names' hashes. */
bool orr_tree_merge(OrrDocumentTree *base, OrrDocumentTree *ours, OrrDocumentTree *theirs,
                    const OrrMap *path_fields);

/* anchors.c: an *anchored* path starts from a node's id, so it means the same in every
 * version however nodes are renamed, moved or put before their namesakes. */

void orr_tree_anchor_paths(const OrrDocumentTree *tree, const OrrMap *path_fields);
/* The id that a string is anchored at, or 0. */
uint32_t orr_anchor_of(const char *path);
/* Makes them plain again, in the tree's root as it is now. False if one's node is gone. */
bool orr_tree_resolve_paths(const OrrDocumentTree *tree, const OrrMap *path_fields);
