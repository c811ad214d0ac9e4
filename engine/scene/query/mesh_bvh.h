/* Private to scene/. Nested boxes around a mesh's triangles, so that a ray meets few of them. */
#pragma once
#include "asset/asset.h"

enum { ORR_TREE_MAX_DEPTH = 64 };

typedef struct OrrTreeNode {
    OrrBox box;
    /* A leaf has `count` triangles from `first`. Else its children are nodes `first` and next. */
    uint32_t first, count;
} OrrTreeNode;

/* One block of memory. Node 0 is the root. */
typedef struct OrrTriangleTree {
    const uint32_t *triangles; /* The number of each, in the leaves' order. */
    OrrTreeNode nodes[];
} OrrTriangleTree;

/* Built when first asked for, and freed with the mesh, which must have a triangle. */
const OrrTriangleTree *orr_triangle_tree(OrrAsset *mesh);
