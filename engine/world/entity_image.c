#include "world/entity_image.h"
#include "core/hash.h"
#include "world/components.h"
#include "world/hierarchy.h"
#include "world/names.h"
#include "world/transform.h"

#include <string.h>

static size_t padded(size_t size, size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

static uint32_t room_for(const OrrWorld *world, OrrComponentId id) {
    return (uint32_t)padded(sizeof(OrrImageItem) + world->pools[id].type->size, 16);
}

size_t orr_entity_image_size(const OrrWorld *world, OrrEntity entity) {
    size_t size = sizeof(OrrEntityImage) + 2 * sizeof(OrrImageItem) + /* A gap, and the last. */
                  padded(strlen(orr_entity_name(world, entity)) + 1, 8);
    ORR_EACH_COMPONENT(id, world, entity) {
        size += world->pools[id].type->is_required ? 0 : room_for(world, id);
    }
    return size;
}

void orr_entity_image_take(const OrrWorld *world, OrrEntity entity, OrrEntityImage *out) {
    size_t size = orr_entity_image_size(world, entity);
    OrrLocal local = orr_entity_bare_local(world, entity);
    memset(out, 0, size);
    *out = (OrrEntityImage){entity, orr_entity_parent(world, entity),
                            world->nodes[entity.index].serial, size};
    memcpy(out->local, &local, sizeof local);
    OrrImageItem *at = orr_image_item_first(out);
    ORR_EACH_COMPONENT(id, world, entity) {
        if (world->pools[id].type->is_required)
            continue;
        *at = (OrrImageItem){id, room_for(world, id)};
        memcpy(at->data, orr_component_get(world, entity, id), world->pools[id].type->size);
        at = orr_image_item_next(at);
    }
    const char *name = orr_entity_name(world, entity);
    at->id = world->pool_count;
    memcpy(at->data, name, strlen(name) + 1);
}

bool orr_entity_image_is_current(const OrrWorld *world, OrrEntity entity,
                                 const OrrEntityImage *image) {
    OrrLocal local = orr_entity_bare_local(world, entity);
    if (!orr_entity_equal(image->entity, entity) ||
        !orr_entity_equal(image->parent, orr_entity_parent(world, entity)) ||
        image->serial != world->nodes[entity.index].serial ||
        memcmp(image->local, (const void *)&local, sizeof local) != 0)
        return false;
    const OrrImageItem *at = orr_image_item_first(image);
    ORR_EACH_COMPONENT(id, world, entity) {
        if (world->pools[id].type->is_required)
            continue;
        if (at->id != id || memcmp(at->data, orr_component_get(world, entity, id),
                                   world->pools[id].type->size) != 0)
            return false;
        at = orr_image_item_next(at);
    }
    return at->id == world->pool_count && strcmp(at->data, orr_entity_name(world, entity)) == 0;
}

void *orr_entity_image_component(const OrrWorld *world, const OrrEntityImage *image,
                                 OrrComponentId id) {
    OrrImageItem *at = orr_image_item_first(image);
    while (at->id < ORR_MIN(id, world->pool_count))
        at = orr_image_item_next(at);
    return at->id == id ? at->data : NULL;
}

const char *orr_entity_image_name(const OrrWorld *world, const OrrEntityImage *image) {
    return orr_entity_image_component(world, image, world->pool_count);
}

static bool restore_node(OrrWorld *world, const OrrEntityImage *image, OrrError *err) {
    OrrEntity entity = image->entity;
    const char *name = orr_entity_image_name(world, image);
    if (orr_entity_is_alive(world, entity) ? strcmp(name, orr_entity_name(world, entity)) != 0 &&
                                                 !orr_entity_set_name(world, entity, name, err)
                                           : !orr_entity_create_as(world, name, entity, err))
        return false;
    uint32_t parent = world->locals[entity.index].parent;
    memcpy(&world->locals[entity.index], image->local, sizeof image->local);
    world->locals[entity.index].parent = parent;
    world->nodes[entity.index].serial = image->serial;
    orr_transform_touch(world, entity.index);
    if (!orr_entity_equal(orr_entity_parent(world, entity), image->parent))
        orr_entity_set_parent(world, entity, image->parent, false, &(OrrError){0});
    return true;
}

bool orr_entity_image_restore(OrrWorld *world, const OrrEntityImage *image, OrrError *err) {
    if (image->entity.index && !restore_node(world, image, err))
        return false;
    ORR_EACH_COMPONENT(id, world, image->entity) {
        if (!world->pools[id].type->is_required && !orr_entity_image_component(world, image, id))
            orr_component_remove(world, image->entity, id);
    }
    for (const OrrImageItem *at = orr_image_item_first(image); at->id < world->pool_count;
         at = orr_image_item_next(at))
        if (!orr_component_assign(world, image->entity, at->id, at->data, err))
            return false;
    return true;
}

uint64_t orr_entity_hash(const OrrWorld *world, OrrEntity entity, bool is_whole) {
    OrrLocal local = orr_entity_bare_local(world, entity);
    uint64_t hash = orr_hash_bytes(0, &local, sizeof local);
    if (!is_whole)
        return hash;
    ORR_EACH_COMPONENT(id, world, entity) {
        if (!world->pools[id].type->is_required)
            hash = orr_hash_bytes(hash + id, orr_component_get(world, entity, id),
                                  world->pools[id].type->size);
    }
    return hash;
}
