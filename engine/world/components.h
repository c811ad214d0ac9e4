/* Components of entities, and their declared fields. Settings are components of ORR_ROOT.
 * A pointer to a component lasts until one of its type is removed. */
#pragma once
#include "world/changes.h"

/* A node's mask has a bit for each of the first types. The last says that it may have others, which
 * their pools know: each is a sparse set. */
enum { ORR_MASKED_COMPONENTS = 63 };

static inline uint64_t orr_component_bit(OrrComponentId id) {
    return (uint64_t)1 << ORR_MIN(id, ORR_MASKED_COMPONENTS);
}

bool orr_pool_has(const OrrPool *pool, uint32_t index);

static inline bool orr_component_has(const OrrWorld *world, OrrEntity entity, OrrComponentId id) {
    return (world->nodes[entity.index].components & orr_component_bit(id)) &&
           (id < ORR_MASKED_COMPONENTS || orr_pool_has(&world->pools[id], entity.index));
}

/* The first that the entity has from `id` on, or else `pool_count`. */
static inline OrrComponentId orr_component_next(const OrrWorld *world, OrrEntity entity,
                                                OrrComponentId id) {
    uint64_t left = world->nodes[entity.index].components & -orr_component_bit(id);
    id = left ? ORR_MAX(id, (OrrComponentId)__builtin_ctzll(left)) : world->pool_count;
    while (id >= ORR_MASKED_COMPONENTS && id < world->pool_count &&
           !orr_pool_has(&world->pools[id], entity.index))
        id++;
    return id;
}

#define ORR_EACH_COMPONENT(id, world, entity)                                                      \
    for (OrrComponentId id = 0;                                                                    \
         ((id) = orr_component_next(world, entity, id)) < (world)->pool_count; (id)++)

/* Of one of the types that the world was made with. */
OrrComponentId orr_component_id(const OrrWorld *world, const OrrComponentType *type);

/* The struct, or NULL if the entity lacks it or the type has none. */
static inline const void *orr_component_get(const OrrWorld *world, OrrEntity entity,
                                            OrrComponentId id) {
    const OrrPool *pool = &world->pools[id];
    if (!orr_component_has(world, entity, id) || pool->type->is_required)
        return NULL;
    return pool->items.base + ((uint32_t *)pool->places.base)[entity.index] * pool->type->size;
}

/* The same, to be written to at once. Write fields that name assets with orr_field_set alone, since
 * the world counts their uses. */
static inline void *orr_component_edit(OrrWorld *world, OrrEntity entity, OrrComponentId id) {
    orr_changes_note(world, entity.index);
    return (void *)orr_component_get(world, entity, id);
}

/* Both go by OrrComponentType.hides_entity. */
bool orr_entity_is_hidden(const OrrWorld *world, OrrEntity entity);
size_t orr_world_count_hidden(const OrrWorld *world);

/* The struct, or else the type's defaults. */
const void *orr_component_or_defaults(const OrrWorld *world, OrrEntity entity, OrrComponentId id);

/* Every component of one type, in no promised order. */
typedef struct OrrComponentList {
    const void *items;
    const uint32_t *owners; /* Entity indices. */
    size_t count;
} OrrComponentList;

static inline OrrComponentList orr_component_list(const OrrWorld *world, OrrComponentId id) {
    const OrrPool *pool = &world->pools[id];
    return (OrrComponentList){pool->items.base, (const uint32_t *)pool->owners.base,
                              pool->owners.used / sizeof(uint32_t)};
}

/* Returns the struct, added with its defaults if the entity lacked it. Not for required types. */
void *orr_component_add(OrrWorld *world, OrrEntity entity, OrrComponentId id, OrrError *err);
/* Gives the entity a copy of a whole struct, which may come from another world. */
bool orr_component_assign(OrrWorld *world, OrrEntity entity, OrrComponentId id, const void *from,
                          OrrError *err);
/* With its auxiliary components. Does nothing if the entity lacks it. Not for required types. */
void orr_component_remove(OrrWorld *world, OrrEntity entity, OrrComponentId id);

/* The entity must have the component. */
OrrValue orr_field_get(OrrWorld *world, OrrEntity entity, OrrComponentId id, const OrrField *field);
/* Checks the value, adds the component if need be, and changes nothing on failure. */
bool orr_field_set(OrrWorld *world, OrrEntity entity, OrrComponentId id, const OrrField *field,
                   const OrrValue *value, OrrError *err);

static inline uint32_t orr_setting_key(OrrComponentId id, size_t field) {
    return id << 16 | (uint32_t)field;
}

/* How many fields stored in place name the asset. */
uint32_t orr_world_uses_asset(const OrrWorld *world, OrrAssetId asset);
