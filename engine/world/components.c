#include "world/components.h"
#include "reflect/field.h"

#include <assert.h>
#include <string.h>

static uint32_t *asset_uses(const OrrWorld *world) {
    return (uint32_t *)world->arenas[ORR_WORLD_ASSET_USES].base;
}

static bool fit_asset(OrrWorld *world, OrrAssetId asset, OrrError *err) {
    return orr_arena_fit(&world->arenas[ORR_WORLD_ASSET_USES], (asset + 1) * sizeof(uint32_t)) ||
           ORR_FAIL(err, ORR_ERROR_LIMIT, "the system is out of memory");
}

/* The asset that a field stored in place names, or 0. */
static OrrAssetId asset_in(const OrrField *field, const void *data) {
    if (field->get || !orr_type_is_asset(field->type))
        return 0;
    assert(data); /* Only a type whose fields all have getters has no struct. */
    return *(const OrrAssetId *)((const char *)data + field->offset);
}

static bool fit_assets(OrrWorld *world, const OrrComponentType *type, const void *data,
                       OrrError *err) {
    for (size_t i = 0; i < orr_own_field_count(type); i++) {
        OrrAssetId asset = asset_in(&type->fields[i], data);
        if (asset && !fit_asset(world, asset, err))
            return false;
    }
    return true;
}

static void count_assets(OrrWorld *world, const OrrComponentType *type, const void *data,
                         int change) {
    for (size_t i = 0; i < orr_own_field_count(type); i++) {
        OrrAssetId asset = asset_in(&type->fields[i], data);
        if (asset)
            asset_uses(world)[asset] += (uint32_t)change;
    }
}

uint32_t orr_world_uses_asset(const OrrWorld *world, OrrAssetId asset) {
    return asset < world->arenas[ORR_WORLD_ASSET_USES].used / sizeof(uint32_t)
               ? asset_uses(world)[asset]
               : 0;
}

OrrComponentId orr_component_id(const OrrWorld *world, const OrrComponentType *type) {
    OrrComponentId id = 0;
    while (world->pools[id].type != type)
        id++;
    return id;
}

bool orr_pool_has(const OrrPool *pool, uint32_t index) {
    if (index >= pool->places.used / sizeof(uint32_t))
        return false;
    uint32_t place = ((const uint32_t *)pool->places.base)[index];
    return place < pool->owners.used / sizeof(uint32_t) &&
           ((const uint32_t *)pool->owners.base)[place] == index;
}

void *orr_component_add(OrrWorld *world, OrrEntity entity, OrrComponentId id, OrrError *err) {
    if (orr_component_has(world, entity, id))
        return orr_component_edit(world, entity, id);
    OrrPool *pool = &world->pools[id];
    const OrrComponentType *type = pool->type;
    size_t place = pool->owners.used / sizeof(uint32_t);
    if (type->defaults && !fit_assets(world, type, type->defaults, err))
        return NULL;
    if (!orr_arena_fit(&pool->places, (entity.index + 1) * sizeof(uint32_t)) ||
        !orr_arena_resize(&pool->items, (place + 1) * type->size) ||
        !orr_arena_resize(&pool->owners, (place + 1) * sizeof(uint32_t))) {
        orr_arena_resize(&pool->items, place * type->size);
        orr_error_set(err, ORR_ERROR_LIMIT, "no memory is left for another %s", type->name);
        return NULL;
    }
    void *data = pool->items.base + place * type->size;
    ((uint32_t *)pool->owners.base)[place] = entity.index;
    ((uint32_t *)pool->places.base)[entity.index] = (uint32_t)place;
    world->nodes[entity.index].components |= orr_component_bit(id);
    pool->revision++;
    orr_changes_note(world, entity.index);
    if (type->defaults) {
        memcpy(data, type->defaults, type->size);
        count_assets(world, type, data, 1);
    }
    return data;
}

bool orr_component_assign(OrrWorld *world, OrrEntity entity, OrrComponentId id, const void *from,
                          OrrError *err) {
    const OrrComponentType *type = world->pools[id].type;
    void *data =
        fit_assets(world, type, from, err) ? orr_component_add(world, entity, id, err) : NULL;
    if (!data)
        return false;
    count_assets(world, type, data, -1);
    memcpy(data, from, type->size);
    count_assets(world, type, data, 1);
    return true;
}

void orr_component_remove(OrrWorld *world, OrrEntity entity, OrrComponentId id) {
    void *data = orr_component_edit(world, entity, id);
    if (!data)
        return;
    OrrPool *pool = &world->pools[id];
    uint32_t *owners = (uint32_t *)pool->owners.base, *places = (uint32_t *)pool->places.base;
    size_t size = pool->type->size, last = pool->owners.used / sizeof *owners - 1;
    count_assets(world, pool->type, data, -1);
    memmove(data, pool->items.base + last * size, size);
    owners[places[entity.index]] = owners[last];
    places[owners[last]] = places[entity.index];
    orr_arena_resize(&pool->items, last * size);
    orr_arena_resize(&pool->owners, last * sizeof *owners);
    pool->revision++;
    if (pool->announced && entity.index < pool->announced->used / sizeof(uint32_t))
        ((uint32_t *)pool->announced->base)[entity.index] = 0;
    if (id < ORR_MASKED_COMPONENTS)
        world->nodes[entity.index].components &= ~orr_component_bit(id);
    ORR_EACH_COMPONENT(other, world, entity) {
        if (world->pools[other].type->primary == pool->type)
            orr_component_remove(world, entity, other);
    }
}

const void *orr_component_or_defaults(const OrrWorld *world, OrrEntity entity, OrrComponentId id) {
    const void *data = orr_component_get(world, entity, id);
    return data ? data : world->pools[id].type->defaults;
}

OrrValue orr_field_get(OrrWorld *world, OrrEntity entity, OrrComponentId id,
                       const OrrField *field) {
    const void *data =
        field->auxiliary
            ? orr_component_or_defaults(world, entity, orr_component_id(world, field->auxiliary))
            : orr_component_get(world, entity, id);
    return orr_field_read(field, (OrrOwner){world, entity, (void *)data});
}

static void note_setting(OrrIndexList *keys, uint32_t key) {
    for (size_t i = 0; i < keys->count; i++)
        if (keys->items[i] == key)
            return;
    ORR_PUSH(*keys, key);
}

bool orr_field_set(OrrWorld *world, OrrEntity entity, OrrComponentId id, const OrrField *field,
                   const OrrValue *value, OrrError *err) {
    OrrValue checked = *value;
    bool is_asset = !field->get && orr_type_is_asset(field->type);
    if (!world->pools[id].type->is_settings && !orr_entity_check(world, entity, err))
        return false;
    if (!orr_value_check(field, &checked, err) ||
        (is_asset && checked.type != ORR_TYPE_NONE && !fit_asset(world, checked.asset, err)))
        return false;
    if (ORR_UNLIKELY(world->set_settings) && !entity.index)
        note_setting(world->set_settings,
                     orr_setting_key(id, (size_t)(field - world->pools[id].type->fields)));
    if (field->auxiliary) {
        if (!orr_component_add(world, entity, orr_component_id(world, field->auxiliary->primary),
                               err))
            return false;
        id = orr_component_id(world, field->auxiliary);
    }
    bool had = orr_component_has(world, entity, id);
    if (!had && !orr_component_add(world, entity, id, err))
        return false;

    OrrOwner owner = {world, entity, orr_component_edit(world, entity, id)};
    OrrAssetId before = asset_in(field, owner.data);
    if (!orr_field_write(field, owner, &checked, err)) {
        if (!had)
            orr_component_remove(world, entity, id);
        return false;
    }
    OrrAssetId after = asset_in(field, owner.data);
    if (before)
        asset_uses(world)[before]--;
    if (after)
        asset_uses(world)[after]++;
    return true;
}

bool orr_entity_is_hidden(const OrrWorld *world, OrrEntity entity) {
    ORR_EACH_COMPONENT(id, world, entity) {
        if (world->pools[id].type->hides_entity)
            return true;
    }
    return false;
}

size_t orr_world_count_hidden(const OrrWorld *world) {
    size_t count = 0;
    for (OrrComponentId id = 0; id < world->pool_count; id++)
        count += world->pools[id].type->hides_entity ? orr_component_list(world, id).count : 0;
    return count;
}
