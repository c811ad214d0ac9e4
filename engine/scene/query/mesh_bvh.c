#include "scene/query/mesh_bvh.h"
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

enum { LEAF_SIZE = 8 };

typedef struct Item {
    float centre[3];
    uint32_t triangle;
} Item;

typedef struct Builder {
    const OrrGeometry *geometry;
    Item *items;
    ORR_ARRAY(OrrBvhNode) nodes;
} Builder;

static const float *corner_of(const OrrGeometry *geometry, size_t triangle, size_t corner) {
    return geometry->positions[geometry->indices[triangle * 3 + corner]];
}

/* Moves the items below the middle of their longest side to the front, and returns their count. */
static uint32_t partition(Item *items, uint32_t count) {
    OrrBox box = orr_box_empty;
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            box.min[axis] = ORR_MIN(box.min[axis], items[i].centre[axis]);
            box.max[axis] = ORR_MAX(box.max[axis], items[i].centre[axis]);
        }
    }
    int axis = 0;
    for (int i = 1; i < 3; i++)
        if (box.max[i] - box.min[i] > box.max[axis] - box.min[axis])
            axis = i;
    float middle = box.min[axis] / 2 + box.max[axis] / 2;
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        Item item = items[i];
        if (item.centre[axis] < middle) {
            items[i] = items[below];
            items[below++] = item;
        }
    }
    return below;
}

static OrrBvhNode build(Builder *builder, uint32_t first, uint32_t count, int depth) {
    OrrBvhNode node = {.box = orr_box_empty, .first = first, .count = count};
    if (count <= LEAF_SIZE) {
        for (uint32_t i = 0; i < count * 3; i++)
            orr_box_add(&node.box, corner_of(builder->geometry,
                                             builder->items[first + i / 3].triangle, i % 3));
        return node;
    }
    /* Halving, in whatever order they are, keeps even the most lopsided mesh within the depth. */
    uint32_t below = depth < ORR_TREE_MAX_DEPTH / 2 ? partition(builder->items + first, count) : 0;
    if (below == 0 || below == count)
        below = count / 2;
    node.first = (uint32_t)builder->nodes.count;
    node.count = 0;
    builder->nodes.count += 2;
    ORR_RESERVE(builder->nodes, builder->nodes.count);
    for (uint32_t i = 0; i < 2; i++) {
        OrrBvhNode child =
            build(builder, i ? first + below : first, i ? count - below : below, depth + 1);
        builder->nodes.items[node.first + i] = child;
        orr_box_add(&node.box, child.box.min);
        orr_box_add(&node.box, child.box.max);
    }
    return node;
}

const OrrMeshBvh *orr_triangle_tree(OrrAsset *mesh) {
    if (mesh->bvh)
        return mesh->bvh;
    uint32_t count = mesh->geometry.index_count / 3;
    Builder builder = {.geometry = &mesh->geometry, .items = orr_alloc(count, sizeof(Item))};
    for (uint32_t i = 0; i < count; i++) {
        builder.items[i].triangle = i;
        for (size_t corner = 0; corner < 3; corner++)
            for (int axis = 0; axis < 3; axis++)
                builder.items[i].centre[axis] += corner_of(&mesh->geometry, i, corner)[axis] / 3;
    }
    ORR_PUSH(builder.nodes, (OrrBvhNode){0});
    OrrBvhNode root = build(&builder, 0, count, 0);
    builder.nodes.items[0] = root;

    size_t node_bytes = builder.nodes.count * sizeof root;
    OrrMeshBvh *tree = orr_alloc(1, sizeof *tree + node_bytes + count * sizeof(uint32_t));
    uint32_t *triangles = (uint32_t *)(tree->nodes + builder.nodes.count);
    memcpy(tree->nodes, builder.nodes.items, node_bytes);
    for (uint32_t i = 0; i < count; i++)
        triangles[i] = builder.items[i].triangle;
    tree->triangles = triangles;
    free(builder.items);
    free(builder.nodes.items);
    return mesh->bvh = tree;
}
