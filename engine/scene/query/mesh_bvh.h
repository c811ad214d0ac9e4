/* Nested boxes around a mesh's triangles, so that a ray meets few of them. */
#pragma once
#include "asset/asset.h"

enum { ORR_TREE_MAX_DEPTH = 64 };

typedef struct OrrBvhNode {
    OrrBox box;
    /* A leaf has `count` triangles from `first`. Else its children are nodes `first` and next. */
    uint32_t first, count;
} OrrBvhNode;

/* One block of memory. Node 0 is the root. */
typedef struct OrrMeshBvh {
    const uint32_t *triangles; /* The number of each, in the leaves' order. */
    OrrBvhNode nodes[];
} OrrMeshBvh;

/* Built when first asked for, and freed with the mesh, which must have a triangle. */
const OrrMeshBvh *orr_triangle_tree(OrrAsset *mesh);
