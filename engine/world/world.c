#include "world/world.h"
#include "world/components.h"
#include "world/kernels.h"

#include <stdlib.h>

/* Retired indices, and those that a reload holds back, need room beside the live ones. */
#define MAX_INDICES orr_arena_scale((size_t)1 << ORR_INDEX_BITS)
#define NAMES_RESERVE orr_arena_scale(512 * ORR_MB)

static const size_t sizes_by_index[ORR_WORLD_ARENA_COUNT] = {
    [ORR_WORLD_GENERATIONS] = sizeof(uint32_t), [ORR_WORLD_NODES] = sizeof(OrrNode),
    [ORR_WORLD_LOCALS] = sizeof(OrrLocal),      [ORR_WORLD_MATRICES] = sizeof(OrrMatrix),
    [ORR_WORLD_FLAGS] = sizeof(uint8_t),        [ORR_WORLD_FREE_INDICES] = sizeof(uint32_t),
    [ORR_WORLD_ORDER] = sizeof(uint32_t),       [ORR_WORLD_LEVELS] = sizeof(uint32_t),
    [ORR_WORLD_ASSET_USES] = sizeof(uint32_t),
};

bool orr_world_fit_indices(OrrWorld *world, size_t count, OrrError *err) {
    count = (count + 63) / 64 * 64;
    if (count <= world->arenas[ORR_WORLD_FLAGS].used)
        return true;
    /* The lists of indices get their room now, so that destroying and sorting cannot fail. */
    bool ok = count <= (size_t)1 << ORR_INDEX_BITS &&
              orr_arena_fit(&world->changes.marks, count * sizeof(uint16_t));
    for (int i = ORR_WORLD_FREE_INDICES; ok && i <= ORR_WORLD_LEVELS; i++)
        ok = orr_arena_commit(&world->arenas[i], count * sizes_by_index[i]);
    for (int i = ORR_WORLD_GENERATIONS; ok && i <= ORR_WORLD_FLAGS; i++)
        ok = orr_arena_fit(&world->arenas[i], count * sizes_by_index[i]);
    return ok || ORR_FAIL(err, ORR_ERROR_LIMIT, "no memory is left for more entities");
}

static bool reserve(OrrWorld *world, OrrError *err) {
    size_t indices = MAX_INDICES;
    for (int i = 0; i < ORR_WORLD_ARENA_COUNT; i++)
        if (!orr_arena_init(&world->arenas[i], indices * sizes_by_index[i], err))
            return false;
    for (uint32_t i = 0; i < world->pool_count; i++) {
        OrrPool *pool = &world->pools[i];
        size_t most = pool->type->is_settings || pool->type->is_required ? 1 : indices;
        size_t items = ORR_MIN(most, world->most_entities + 1);
        if (!orr_arena_init(&pool->items, items * pool->type->size, err) ||
            !orr_arena_init(&pool->owners, most * sizeof(uint32_t), err) ||
            !orr_arena_init(&pool->places, most * sizeof(uint32_t), err))
            return false;
    }
    world->state = (OrrWorldState *)world->arenas[ORR_WORLD_STATE].base;
    world->generations = (uint32_t *)world->arenas[ORR_WORLD_GENERATIONS].base;
    world->nodes = (OrrNode *)world->arenas[ORR_WORLD_NODES].base;
    world->locals = (OrrLocal *)world->arenas[ORR_WORLD_LOCALS].base;
    world->matrices = (OrrMatrix *)world->arenas[ORR_WORLD_MATRICES].base;
    world->flags = world->arenas[ORR_WORLD_FLAGS].base;
    return orr_arena_init(&world->changes.marks, indices * sizeof(uint16_t), err) &&
           orr_heap_init(&world->names, NAMES_RESERVE, err);
}

OrrWorld *orr_world_create(const OrrComponentType *const *types, size_t type_count,
                           struct OrrJobs *jobs, OrrError *err) {
    if (type_count > ORR_MAX_COMPONENTS) {
        orr_error_set(err, ORR_ERROR_LIMIT, "over the limit of %d component types",
                      ORR_MAX_COMPONENTS);
        return NULL;
    }
    OrrWorld *world = orr_alloc(1, sizeof *world);
    const OrrKernels *kernels[3];
    world->kernels = kernels[orr_kernels_available(kernels) - 1];
    world->jobs = jobs;
    world->most_entities = (uint32_t)orr_arena_scale(ORR_MAX_ENTITIES);
    world->pool_count = (uint32_t)type_count;
    world->pools = orr_alloc(type_count, sizeof *world->pools);
    for (int i = 0; i < ORR_WORLD_ARENA_COUNT; i++)
        orr_arena_list_add(&world->all_arenas, &world->arenas[i]);
    for (uint32_t i = 0; i < type_count; i++) {
        world->pools[i].type = types[i];
        world->required_components |= types[i]->is_required ? orr_component_bit(i) : 0;
        orr_arena_list_add(&world->all_arenas, &world->pools[i].items);
        orr_arena_list_add(&world->all_arenas, &world->pools[i].owners);
        orr_arena_list_add(&world->all_arenas, &world->pools[i].places);
    }
    orr_heap_list_arenas(&world->names, &world->all_arenas);
    if (reserve(world, err) && orr_world_reset(world, err))
        return world;
    orr_world_destroy(world);
    return NULL;
}

void orr_world_list_arenas(const OrrWorld *world, OrrArenaList *list) {
    for (size_t i = 0; i < world->all_arenas.count; i++)
        orr_arena_list_add(list, world->all_arenas.items[i]);
}

void orr_world_destroy(OrrWorld *world) {
    if (!world)
        return;
    for (size_t i = 0; i < world->all_arenas.count; i++)
        orr_arena_free(world->all_arenas.items[i]);
    orr_arena_free(&world->changes.marks);
    for (size_t i = 0; i < ORR_CHANGE_LISTS; i++)
        free(world->changes.lists[i].indices.items);
    free(world->all_arenas.items);
    free(world->pools);
    free(world->path.items);
    free(world);
}

bool orr_world_reset(OrrWorld *world, OrrError *err) {
    for (size_t i = 0; i < world->all_arenas.count; i++)
        orr_arena_reset(world->all_arenas.items[i]);
    orr_heap_reset(&world->names);
    orr_changes_note_all(world);
    if (!orr_arena_resize(&world->arenas[ORR_WORLD_STATE], sizeof *world->state))
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the system is out of memory");
    if (!orr_world_fit_indices(world, 1, err))
        return false;
    world->state->index_count = 1;
    world->matrices[0] = orr_matrix_identity;
    for (uint32_t i = 0; i < world->pool_count; i++)
        if (world->pools[i].type->is_settings && !orr_component_add(world, ORR_ROOT, i, err))
            return false;
    return true;
}

bool orr_world_copy(OrrWorld *to, OrrWorld *from, OrrError *err) {
    if (!orr_world_fit_indices(to, from->arenas[ORR_WORLD_FLAGS].used, err))
        return false;
    orr_changes_note_all(to);
    for (size_t i = 0; i < from->all_arenas.count; i++)
        if (!orr_arena_copy(to->all_arenas.items[i], from->all_arenas.items[i]))
            return ORR_FAIL(err, ORR_ERROR_LIMIT, "the system is out of memory");
    return true;
}
