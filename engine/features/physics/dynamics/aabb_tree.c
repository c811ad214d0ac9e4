#include "features/physics/dynamics/aabb_tree.h"

static double area_of(OrrAabb box) {
    OrrVector side = box.max - box.min;
    return side[0] * side[1] + side[1] * side[2] + side[2] * side[0];
}

static OrrAabbNode **link_to(OrrAabbNode **root, const OrrAabbNode *node) {
    return node->parent ? &node->parent->children[node->parent->children[1] == node] : root;
}

static void refit(OrrAabbNode *node) {
    node->box = orr_aabb_union(node->children[0]->box, node->children[1]->box);
    node->height = 1 + ORR_MAX(node->children[0]->height, node->children[1]->height);
}

static void trade_places(OrrAabbNode *a, OrrAabbNode *b) {
    OrrAabbNode **to_a = link_to(NULL, a), **to_b = link_to(NULL, b), *parent = a->parent;
    *to_a = b;
    *to_b = a;
    a->parent = b->parent;
    b->parent = parent;
}

/* A child trades places with one of the other's: the taller, if that is needed for balance, and
 * else whichever makes the other's box smaller, if that keeps the balance. */
static void rotate(OrrAabbNode *node) {
    enum { SLACK = 4 }; /* With this, a million leaves are at most 50 deep. */
    OrrAabbNode *down = NULL, *up = NULL;
    double best = 0;
    for (int side = 0; side < 2; side++) {
        OrrAabbNode *child = node->children[side], *other = node->children[!side];
        for (int i = 0; other->height && i < 2; i++) {
            OrrAabbNode *lifted = other->children[i], *left = other->children[!i];
            double gain = area_of(other->box) - area_of(orr_aabb_union(child->box, left->box));
            if (other->height > child->height + SLACK)
                gain = lifted->height >= left->height ? INFINITY : 0;
            else if (ORR_MAX(child->height, left->height) + 1 > lifted->height + SLACK ||
                     child->height > left->height + SLACK)
                gain = 0;
            if (gain > best) {
                best = gain;
                down = child;
                up = lifted;
            }
        }
    }
    if (down) {
        trade_places(down, up);
        refit(down->parent);
    }
}

static void mend_upwards(OrrAabbNode *node) {
    for (; node; node = node->parent) {
        rotate(node);
        refit(node);
    }
}

/* By the surface area heuristic. */
static OrrAabbNode *find_sibling(OrrAabbNode *node, OrrAabb box) {
    while (node->height) {
        double costs[2];
        for (int i = 0; i < 2; i++) {
            const OrrAabbNode *child = node->children[i];
            costs[i] = area_of(orr_aabb_union(child->box, box)) -
                       (child->height ? area_of(child->box) : 0);
        }
        node = node->children[costs[0] == costs[1] ? area_of(node->children[1]->box) <
                                                         area_of(node->children[0]->box)
                                                   : costs[1] < costs[0]];
    }
    return node;
}

OrrAabbNode *orr_tree_insert(OrrAabbNode **root, OrrHeap *heap, OrrAabb box, void *item) {
    OrrAabbNode *leaf = orr_heap_alloc(heap, sizeof *leaf);
    OrrAabbNode *branch = leaf && *root ? orr_heap_alloc(heap, sizeof *branch) : NULL;
    if (!leaf || (*root && !branch)) {
        orr_heap_free(heap, leaf, sizeof *leaf);
        return NULL;
    }
    *leaf = (OrrAabbNode){box, branch, .item = item};
    if (!branch)
        return *root = leaf;
    OrrAabbNode *sibling = find_sibling(*root, box);
    *branch = (OrrAabbNode){.parent = sibling->parent, .children = {sibling, leaf}};
    *link_to(root, sibling) = branch;
    sibling->parent = branch;
    mend_upwards(branch);
    return leaf;
}

void orr_tree_remove(OrrAabbNode **root, OrrHeap *heap, OrrAabbNode *leaf) {
    OrrAabbNode *branch = leaf->parent;
    if (branch) {
        OrrAabbNode *sibling = branch->children[branch->children[0] == leaf];
        *link_to(root, branch) = sibling;
        sibling->parent = branch->parent;
        mend_upwards(sibling->parent);
    } else {
        *root = NULL;
    }
    orr_heap_free(heap, branch, sizeof *branch);
    orr_heap_free(heap, leaf, sizeof *leaf);
}

void orr_tree_walk(const OrrAabbNode *root, const OrrSweptBox *swept,
                   bool (*visit)(void *user, void *item), void *user) {
    bool is_still = orr_vector_is_zero(swept->motion);
    for (const OrrAabbNode *node = root; node;) {
        bool meets = is_still ? orr_aabbs_overlap(&swept->box, &node->box)
                              : orr_swept_box_meets(swept, &node->box);
        if (meets && node->height) {
            node = node->children[0];
            continue;
        }
        if (meets && !visit(user, node->item))
            return;
        while (node->parent && node->parent->children[1] == node)
            node = node->parent;
        node = node->parent ? node->parent->children[1] : NULL;
    }
}
