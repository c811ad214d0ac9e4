#include "world/hierarchy.h"
#include "world/ring.h"
#include "world/transform.h"

void orr_hierarchy_link(OrrWorld *world, uint32_t child, uint32_t parent) {
    orr_ring_append(world, ORR_SIBLING_RING, &world->nodes[parent].first_child, child);
    world->locals[child].parent = parent;
    if (parent) {
        world->flags[child] |= ORR_ENTITY_HAS_PARENT;
        world->flags[parent] |= ORR_ENTITY_HAS_CHILDREN;
        world->state->order_is_stale = true;
    }
    orr_transform_touch(world, child);
}

void orr_hierarchy_unlink(OrrWorld *world, uint32_t child) {
    uint32_t parent = world->locals[child].parent;
    orr_ring_remove(world, ORR_SIBLING_RING, &world->nodes[parent].first_child, child);
    if (!parent)
        return;
    world->flags[child] &= (uint8_t)~ORR_ENTITY_HAS_PARENT;
    if (!world->nodes[parent].first_child)
        world->flags[parent] &= (uint8_t)~ORR_ENTITY_HAS_CHILDREN;
    world->state->order_is_stale = true;
}

/* Climbs from `entity` while walking the descendants of `top`, and stops when either walk ends.
 * So hanging a small tree under a deep one is as quick as the reverse. */
bool orr_hierarchy_is_within(const OrrWorld *world, uint32_t entity, uint32_t top) {
    for (uint32_t down = top; entity && down; down = orr_hierarchy_next(world, top, down, true)) {
        if (entity == top)
            return true;
        entity = world->locals[entity].parent;
    }
    return false;
}

static bool local_under(OrrWorld *world, OrrEntity child, OrrEntity parent, OrrLocal *out,
                        OrrError *err) {
    OrrMatrix inverse;
    if (!orr_matrix_invert(orr_entity_matrix(world, parent), &inverse))
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "cannot keep the world transform under a parent of zero scale");
    OrrMatrix local = orr_matrix_multiply(&inverse, orr_entity_matrix(world, child));
    orr_matrix_split(&local, out->position, out->rotation, out->scale);
    return (orr_all_finite(out->position, 3) && orr_all_finite(out->rotation, 4) &&
            orr_all_finite(out->scale, 3)) ||
           ORR_FAIL(err, ORR_ERROR_VALUE, "keeping the world transform would need infinite values");
}

bool orr_entity_set_parent(OrrWorld *world, OrrEntity child, OrrEntity parent, bool keep_world,
                           OrrError *err) {
    if (orr_entity_is_none(parent))
        parent = ORR_ROOT;
    else if (!orr_entity_check(world, parent, err))
        return false;
    if (!orr_entity_check(world, child, err))
        return false;
    OrrLocal local = world->locals[child.index];
    if (local.parent == parent.index)
        return true;
    if (orr_hierarchy_is_within(world, parent.index, child.index))
        return ORR_FAIL(err, ORR_ERROR_CYCLE, "that would make a cycle: the parent is %s",
                        parent.index == child.index ? "the entity itself"
                                                    : "one of the entity's own descendants");
    if (keep_world && !local_under(world, child, parent, &local, err))
        return false;
    world->locals[child.index] = local;
    world->reparent_count++;
    orr_hierarchy_unlink(world, child.index);
    orr_hierarchy_link(world, child.index, parent.index);
    return true;
}

static size_t add_children(const OrrWorld *world, uint32_t parent, uint32_t *order, size_t count) {
    if (world->flags[parent] & ORR_ENTITY_HAS_CHILDREN)
        for (uint32_t i = world->nodes[parent].first_child; i; i = world->nodes[i].next_sibling)
            order[count++] = i;
    return count;
}

void orr_hierarchy_sort(OrrWorld *world) {
    if (!world->state->order_is_stale)
        return;
    /* Making a slot committed room for it in both arenas, so resizing them cannot fail. */
    OrrArena *order_arena = &world->arenas[ORR_WORLD_ORDER];
    OrrArena *level_arena = &world->arenas[ORR_WORLD_LEVELS];
    uint32_t *order = (uint32_t *)order_arena->base, *levels = (uint32_t *)level_arena->base;
    size_t count = 0, level_count = 0;
    orr_arena_resize(order_arena, world->state->entity_count * sizeof *order);
    for (uint32_t i = 1; i < world->state->index_count; i++)
        if (!(world->flags[i] & ORR_ENTITY_HAS_PARENT))
            count = add_children(world, i, order, count);
    for (size_t at = 0; at < count;) {
        orr_arena_fit(level_arena, (level_count + 1) * sizeof *levels);
        uint32_t end = levels[level_count++] = (uint32_t)count;
        for (; at < end; at++)
            count = add_children(world, order[at], order, count);
    }
    orr_arena_resize(order_arena, count * sizeof *order);
    orr_arena_resize(level_arena, level_count * sizeof *levels);
    world->state->order_is_stale = false;
}
