/* A bounding volume hierarchy with four children to a node, for rays by the million. */
#pragma once
#include "core/lanes.h"
#include "core/memory.h"

typedef struct OrrWideNode {
    OrrLanes bounds[2][3]; /* The least and the most, along each axis, of each child. */
    int32_t children[4];   /* A node; or, if negative, the complement of a leaf. */
} OrrWideNode;

typedef struct OrrBvhItem {
    OrrLanes min, max; /* Finite. */
    uint32_t number;
} OrrBvhItem;

/* Zeroed is empty. */
typedef struct OrrWideBvh {
    ORR_ARRAY(OrrWideNode) nodes;
} OrrWideBvh;

typedef struct OrrBvhDesc {
    OrrBvhItem *items; /* They are put in another order. */
    size_t count, leaf_size;
    uint32_t (*make_leaf)(void *user, const OrrBvhItem *items, size_t count);
    void *user;
} OrrBvhDesc;

void orr_wide_bvh_build(OrrWideBvh *bvh, const OrrBvhDesc *desc);

/* One over each part, and never infinite. */
static inline OrrLanes orr_ray_inverse(OrrLanes direction) {
    const OrrLanes least = orr_lanes(1e-20F);
    return 1 / orr_lanes_choose(orr_lanes_abs(direction) > least, direction, least);
}

/* Visits the leaves that a ray may meet, the nearer first, until `visit` returns true. That may
 * shorten `*reach`. */
__attribute__((always_inline)) static inline bool
orr_wide_bvh_walk(const OrrWideBvh *bvh, OrrLanes origin, OrrLanes direction, const float *reach,
                  bool (*visit)(void *user, uint32_t leaf), void *user) {
    struct {
        int32_t child;
        float distance;
    } stack[192];
    OrrLanes inverse = orr_ray_inverse(direction);
    const int x = inverse[0] < 0, y = inverse[1] < 0, z = inverse[2] < 0;
    for (int32_t at = 0, count = 0;; at = stack[count].child) {
        if (at >= 0) {
            const OrrWideNode *node = &bvh->nodes.items[at];
            OrrLanes near = orr_lanes_max(
                orr_lanes_max((node->bounds[x][0] - origin[0]) * inverse[0],
                              (node->bounds[y][1] - origin[1]) * inverse[1]),
                orr_lanes_max((node->bounds[z][2] - origin[2]) * inverse[2], orr_lanes(0)));
            OrrLanes far = orr_lanes_min(
                orr_lanes_min((node->bounds[!x][0] - origin[0]) * inverse[0],
                              (node->bounds[!y][1] - origin[1]) * inverse[1]),
                orr_lanes_min((node->bounds[!z][2] - origin[2]) * inverse[2], orr_lanes(*reach)));
            int32_t first = count;
            for (unsigned met = orr_lanes_bits(near <= far * 1.000001F); met; met &= met - 1) {
                int lane = __builtin_ctz(met), place = count++;
                for (; place > first && stack[place - 1].distance < near[lane]; place--)
                    stack[place] = stack[place - 1];
                stack[place].child = node->children[lane];
                stack[place].distance = near[lane];
            }
        } else if (visit(user, (uint32_t)~at)) {
            return true;
        }
        do {
            if (--count < 0)
                return false;
        } while (stack[count].distance > *reach);
    }
}
