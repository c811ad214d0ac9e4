/* A dynamic bounding volume tree in a heap. It is kept balanced, so that no order of insertion, and
 * no number of equal boxes, makes it deep. */
#pragma once
#include "core/heap.h"
#include "features/physics/geometry/vector.h"

typedef struct OrrAabbNode {
    OrrAabb box;
    struct OrrAabbNode *parent, *children[2];
    void *item; /* Of a leaf. */
    int height;
} OrrAabbNode;

/* Returns the leaf, or NULL if memory is short. An empty tree's root is NULL. */
OrrAabbNode *orr_tree_insert(OrrAabbNode **root, OrrHeap *heap, OrrAabb box, void *item);
void orr_tree_remove(OrrAabbNode **root, OrrHeap *heap, OrrAabbNode *leaf);

/* Visits the items that it may meet, until `visit` returns false. */
void orr_tree_walk(const OrrAabbNode *root, const OrrSweptBox *swept,
                   bool (*visit)(void *user, void *item), void *user);
