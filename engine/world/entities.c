/* Making and destroying entities. An index's generation goes up by one at each, so it is odd while
 * an entity lives there, and an index whose generations are spent is never used again. */
#include "world/components.h"
#include "world/hierarchy.h"
#include "world/names.h"

#define LAST_GENERATION ((1U << ORR_GENERATION_BITS) - 1)

bool orr_entity_check(const OrrWorld *world, OrrEntity entity, OrrError *err) {
    return orr_entity_is_alive(world, entity) ||
           ORR_FAIL(err, ORR_ERROR_STALE,
                    "the entity has been destroyed, so its handle is stale (IsValid tells)");
}

OrrEntity orr_entity_next_at(const OrrWorld *world, uint32_t index) {
    uint32_t generation = index < world->state->index_count ? world->generations[index] : 0;
    bool is_free = index > 0 && !(generation & 1) && generation < LAST_GENERATION;
    return is_free ? (OrrEntity){index, generation + 1} : ORR_ROOT;
}

static void list_free(OrrWorld *world, uint32_t index) {
    if (world->nodes[index].is_listed_free)
        return;
    OrrArena *list = &world->arenas[ORR_WORLD_FREE_INDICES];
    orr_arena_resize(list, list->used + sizeof index);
    ((uint32_t *)(list->base + list->used))[-1] = index;
    world->nodes[index].is_listed_free = true;
}

/* The list may hold indices that were since taken; they are dropped when they come to the top. */
OrrEntity orr_entity_next(OrrWorld *world) {
    OrrArena *list = &world->arenas[ORR_WORLD_FREE_INDICES];
    while (list->used) {
        uint32_t index = ((uint32_t *)(list->base + list->used))[-1];
        OrrEntity entity = orr_entity_next_at(world, index);
        if (!orr_entity_is_none(entity))
            return entity;
        world->nodes[index].is_listed_free = false;
        orr_arena_resize(list, list->used - sizeof index);
    }
    return (OrrEntity){world->state->index_count, 1};
}

bool orr_entity_create_as(OrrWorld *world, const char *name, OrrEntity entity, OrrError *err) {
    OrrWorldState *state = world->state;
    if (state->entity_count >= world->most_entities)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the scene is at its limit of %u entities%s",
                        world->most_entities,
                        world->most_entities < ORR_MAX_ENTITIES ? ", which `ulimit -v` has lowered"
                                                                : "");
    if (!orr_world_fit_indices(world, (size_t)entity.index + 1, err) ||
        !orr_entity_set_name(world, entity, name, err))
        return false;
    for (; state->index_count <= entity.index; state->index_count++)
        if (state->index_count != entity.index)
            list_free(world, state->index_count);
    world->generations[entity.index] = entity.generation;
    world->nodes[entity.index].components = world->required_components;
    world->nodes[entity.index].serial = state->next_serial++;
    world->locals[entity.index] = (OrrLocal){.rotation[3] = 1, .scale = {1, 1, 1}};
    state->entity_count++;
    orr_hierarchy_link(world, entity.index, 0);
    return true;
}

bool orr_entity_create(OrrWorld *world, const char *name, OrrEntity *out, OrrError *err) {
    OrrEntity entity = orr_entity_next(world);
    if (!orr_entity_create_as(world, name, entity, err))
        return false;
    *out = entity;
    return true;
}

static void destroy_leaf(OrrWorld *world, uint32_t index) {
    OrrEntity entity = orr_entity_at(world, index);
    ORR_EACH_COMPONENT(id, world, entity) {
        orr_component_remove(world, entity, id);
    }
    orr_entity_set_name(world, entity, NULL, NULL);
    orr_hierarchy_unlink(world, index);
    world->flags[index] = 0;
    world->generations[index]++;
    world->state->entity_count--;
    list_free(world, index);
}

void orr_entity_destroy(OrrWorld *world, OrrEntity entity) {
    /* Last children first, so that the indices come off the free list in rising order. */
    for (uint32_t at = entity.index;;) {
        while (world->nodes[at].first_child)
            at = world->nodes[world->nodes[at].first_child].previous_sibling;
        if (at == 0)
            return;
        uint32_t parent = world->locals[at].parent;
        destroy_leaf(world, at);
        if (at == entity.index)
            return;
        at = parent;
    }
}
