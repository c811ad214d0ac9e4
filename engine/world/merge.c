#include "world/merge.h"
#include "core/sort.h"
#include "reflect/field.h"
#include "world/components.h"
#include "world/hierarchy.h"
#include "world/names.h"
#include "world/transform.h"

#include <stdlib.h>
#include <string.h>

bool orr_world_clone_entity(OrrWorld *to, OrrWorld *from, OrrEntity entity, OrrError *err) {
    if (!orr_entity_create_as(to, orr_entity_name(from, entity), entity, err))
        return false;
    to->locals[entity.index] = orr_entity_bare_local(from, entity);
    for (OrrComponentId id = 0; id < from->pool_count; id++) {
        const void *data = orr_component_get(from, entity, id);
        if (data && !orr_component_assign(to, entity, id, data, err))
            return false;
    }
    return true;
}

/* One definition of an entity: in a world, or else in an image. */
typedef struct Side {
    OrrWorld *world;
    const OrrEntityImage *image;
} Side;

typedef struct Merge {
    OrrWorld *running;
    OrrEntity entity;
    Side old, new;
    bool differs;
    OrrError *err;
} Merge;

static const void *component_of(const Merge *merge, Side side, OrrComponentId id) {
    return side.image ? orr_entity_image_component(side.world, side.image, id)
                      : orr_component_get(side.world, merge->entity, id);
}

static const char *local_of(const Merge *merge, Side side) {
    return side.image ? (const char *)side.image->local
                      : (const char *)&side.world->locals[merge->entity.index];
}

static const char *name_of(const Merge *merge, Side side) {
    return side.image ? orr_entity_image_name(side.world, side.image)
                      : orr_entity_name(side.world, merge->entity);
}

/* By its stored parts rather than its fields, so that a quaternion stays exactly what it is. */
static void merge_transform(Merge *merge) {
    static const struct {
        size_t offset, size;
    } parts[] = {{offsetof(OrrLocal, position), sizeof(float[3])},
                 {offsetof(OrrLocal, rotation), sizeof(float[4])},
                 {offsetof(OrrLocal, scale), sizeof(float[3])}};
    uint32_t index = merge->entity.index;
    for (size_t i = 0; i < ORR_COUNT(parts); i++) {
        const char *new = local_of(merge, merge->new) + parts[i].offset;
        if (memcmp(local_of(merge, merge->old) + parts[i].offset, new, parts[i].size) != 0) {
            memcpy((char *)&merge->running->locals[index] + parts[i].offset, new, parts[i].size);
            orr_transform_touch(merge->running, index);
            merge->differs = true;
        }
    }
}

static bool merge_fields(Merge *merge, OrrComponentId id, const void *old, const void *new) {
    const OrrComponentType *type = merge->running->pools[id].type;
    OrrEntity entity = merge->entity;
    for (size_t i = 0; i < orr_own_field_count(type); i++) {
        const OrrField *field = &type->fields[i];
        if (field->get && !field->set)
            continue;
        OrrValue was = orr_field_read(field, (OrrOwner){merge->old.world, entity, (void *)old});
        OrrValue now = orr_field_read(field, (OrrOwner){merge->new.world, entity, (void *)new});
        if (orr_value_equal(&was, &now))
            continue;
        merge->differs = true;
        if (now.type == ORR_TYPE_ENTITY && !orr_entity_is_alive(merge->running, now.entity) &&
            merge->new.image)
            now = (OrrValue){.type = ORR_TYPE_NONE};
        if (!orr_field_set(merge->running, entity, id, field, &now, merge->err))
            return false;
    }
    return true;
}

static bool merge_whole(Merge *merge, OrrComponentId id, const void *old, const void *new) {
    const OrrComponentType *type = merge->running->pools[id].type;
    void *merged = orr_alloc(1, type->size);
    memcpy(merged, orr_component_or_defaults(merge->running, merge->entity, id), type->size);
    type->merge(old, new, merged);
    bool ok = orr_component_assign(merge->running, merge->entity, id, merged, merge->err);
    free(merged);
    merge->differs = true;
    return ok;
}

/* An auxiliary component that comes or goes changes only the values in it that differ from the
 * defaults. */
static bool merge_auxiliary(Merge *merge, OrrComponentId id, const void *old, const void *new) {
    const OrrComponentType *type = merge->running->pools[id].type;
    old = old ? old : type->defaults;
    new = new ? new : type->defaults;
    return !orr_component_has(merge->running, merge->entity,
                              orr_component_id(merge->running, type->primary)) ||
           memcmp(old, new, type->size) == 0 ||
           (type->merge ? merge_whole : merge_fields)(merge, id, old, new);
}

static bool merge_component(Merge *merge, OrrComponentId id, const void *old, const void *new) {
    const OrrComponentType *type = merge->running->pools[id].type;
    bool is_running = orr_component_has(merge->running, merge->entity, id);
    merge->differs |= !old != !new;
    if (old && !new)
        orr_component_remove(merge->running, merge->entity, id);
    if (!new || (old && (!is_running || memcmp(old, new, type->size) == 0)))
        return true;
    if (!old && (!is_running || !type->defaults))
        return orr_component_assign(merge->running, merge->entity, id, new, merge->err);
    /* A component that only the running entity had so far takes what differs from the defaults. */
    return merge_fields(merge, id, old ? old : type->defaults, new);
}

static bool merge_entity(Merge *merge) {
    const char *name = name_of(merge, merge->new);
    if ((merge->differs = strcmp(name_of(merge, merge->old), name) != 0) &&
        !orr_entity_set_name(merge->running, merge->entity, name, merge->err))
        return false;
    merge_transform(merge);
    for (int is_auxiliary = 0; is_auxiliary < 2; is_auxiliary++) {
        for (OrrComponentId id = 0; id < merge->running->pool_count; id++) {
            if ((merge->running->pools[id].type->primary != NULL) != is_auxiliary)
                continue;
            const void *old = component_of(merge, merge->old, id);
            const void *new = component_of(merge, merge->new, id);
            if ((old || new) &&
                !(is_auxiliary ? merge_auxiliary : merge_component)(merge, id, old, new))
                return false;
        }
    }
    return true;
}

bool orr_merge_entity(const OrrWorldMerge *worlds, OrrEntity entity, bool *differs, OrrError *err) {
    Merge merge = {worlds->running, entity, {worlds->old}, {worlds->new}, .err = err};
    bool ok = merge_entity(&merge);
    *differs = merge.differs;
    return ok;
}

void orr_merge_images(OrrWorld *world, const OrrEntityImage *old, const OrrEntityImage *new) {
    OrrError ignored; /* What it named may be gone. */
    merge_entity(&(Merge){world, new->entity, {world, old}, {world, new}, .err = &ignored});
    if (!orr_entity_equal(old->parent, new->parent))
        orr_entity_set_parent(world, new->entity, new->parent, false, &ignored);
}

static bool has_same_children(const OrrWorldMerge *merge, OrrEntity parent) {
    if (parent.index && !orr_entity_is_alive(merge->old, parent))
        return false;
    uint32_t a = merge->old->nodes[parent.index].first_child;
    uint32_t b = merge->new->nodes[parent.index].first_child;
    while (a && a == b) {
        a = merge->old->nodes[a].next_sibling;
        b = merge->new->nodes[b].next_sibling;
    }
    return a == b;
}

static void move_last(OrrWorld *world, uint32_t child, uint32_t parent) {
    orr_hierarchy_unlink(world, child);
    orr_hierarchy_link(world, child, parent);
}

void orr_merge_child_order(const OrrWorldMerge *merge, OrrEntity parent) {
    OrrWorld *world = merge->running;
    const OrrNode *nodes = merge->new->nodes;
    uint32_t first = 0;
    if (has_same_children(merge, parent))
        return;
    for (uint32_t child = nodes[parent.index].first_child; child;
         child = nodes[child].next_sibling) {
        if (orr_entity_is_alive(world, orr_entity_at(merge->new, child)) &&
            world->locals[child].parent == parent.index) {
            move_last(world, child, parent.index);
            first = first ? first : child;
        }
    }
    while (first && world->nodes[parent.index].first_child != first)
        move_last(world, world->nodes[parent.index].first_child, parent.index);
}

void orr_world_sort_names(OrrWorld *world) {
    OrrSortList sharing = {0}, spare = {0};
    for (uint32_t i = 1; i < world->state->index_count; i++)
        if (world->nodes[i].name && world->nodes[i].previous_named != i)
            ORR_PUSH(sharing, (OrrSortItem){world->nodes[i].serial, i});
    orr_sort(&sharing, &spare);
    for (size_t i = 0; i < sharing.count; i++)
        orr_entity_list_name_last(world, orr_entity_at(world, sharing.items[i].value));
    free(sharing.items);
    free(spare.items);
}
