/* A copy of one entity, or of the settings, in one block that holds no pointers. */
#pragma once
#include "world/world.h"

typedef struct OrrEntityImage {
    OrrEntity entity, parent;
    uint64_t serial;
    uint64_t size;                         /* Of the whole, which is a multiple of 8. */
    unsigned char local[sizeof(OrrLocal)]; /* With no parent in it. */
    /* Then its items. */
} OrrEntityImage;

/* One component, in order of id. The last item has `pool_count` for its id, and holds the name. */
typedef struct OrrImageItem {
    OrrComponentId id;
    uint32_t room; /* From this to the next. */
    char data[];   /* Aligned to 16. */
} OrrImageItem;

static inline OrrImageItem *orr_image_item_first(const OrrEntityImage *image) {
    OrrImageItem *item = (OrrImageItem *)(image + 1);
    return (uintptr_t)item->data % 16 ? item + 1 : item;
}

static inline OrrImageItem *orr_image_item_next(const OrrImageItem *item) {
    return (OrrImageItem *)((const char *)item + item->room);
}

/* The entity's transform with no parent in it, for copying, comparing and hashing. */
static inline OrrLocal orr_entity_bare_local(const OrrWorld *world, OrrEntity entity) {
    OrrLocal local = world->locals[entity.index];
    local.parent = 0;
    return local;
}

size_t orr_entity_image_size(const OrrWorld *world, OrrEntity entity);
/* `out` has that size, and is aligned to 8. Its address decides where the items lie, so the image
 * must not be moved. */
void orr_entity_image_take(const OrrWorld *world, OrrEntity entity, OrrEntityImage *out);
/* Whether taking one now would give the same. */
bool orr_entity_image_is_current(const OrrWorld *world, OrrEntity entity,
                                 const OrrEntityImage *image);

/* The world is any with the same component types. NULL if it lacks the component. */
void *orr_entity_image_component(const OrrWorld *world, const OrrEntityImage *image,
                                 OrrComponentId id);
const char *orr_entity_image_name(const OrrWorld *world, const OrrEntityImage *image);

/* Makes the entity as it was, creating it if its index is free. It gets its parent if that lives,
 * and keeps its children. */
bool orr_entity_image_restore(OrrWorld *world, const OrrEntityImage *image, OrrError *err);

/* A hash of a live entity's transform and, with `is_whole`, of its components too. */
uint64_t orr_entity_hash(const OrrWorld *world, OrrEntity entity, bool is_whole);
