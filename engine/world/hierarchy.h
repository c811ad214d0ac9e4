/* Parents and children. Children keep the order in which they were added. No walk recurses, so a
 * hierarchy may be of any depth. */
#pragma once
#include "world/world.h"

/* ORR_ROOT, which is none, for a top-level entity. */
static inline OrrEntity orr_entity_parent(const OrrWorld *world, OrrEntity entity) {
    return orr_entity_at(world, world->locals[entity.index].parent);
}

/* Moves `child` to the end of `parent`'s children (none: the top level), keeping its local
 * transform or its place in the world. A stale handle or a cycle changes nothing. */
bool orr_entity_set_parent(OrrWorld *world, OrrEntity child, OrrEntity parent, bool keep_world,
                           OrrError *err);

/* Whether `entity` is `top` or one of its descendants. */
bool orr_hierarchy_is_within(const OrrWorld *world, uint32_t entity, uint32_t top);

/* The index after `at` in a walk of `top` and its descendants, parents first; 0 at the end.
 * With `descend` false it passes over the descendants of `at`. */
static inline uint32_t orr_hierarchy_next(const OrrWorld *world, uint32_t top, uint32_t at,
                                          bool descend) {
    if (descend && world->nodes[at].first_child)
        return world->nodes[at].first_child;
    while (at != top && !world->nodes[at].next_sibling)
        at = world->locals[at].parent;
    return at == top ? 0 : world->nodes[at].next_sibling;
}

/* Unchecked: the caller rules out cycles, and links again what it unlinks and does not destroy. */
void orr_hierarchy_link(OrrWorld *world, uint32_t child, uint32_t parent);
void orr_hierarchy_unlink(OrrWorld *world, uint32_t child);

/* Brings ORR_WORLD_ORDER and ORR_WORLD_LEVELS up to date. */
void orr_hierarchy_sort(OrrWorld *world);
