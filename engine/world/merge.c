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
    to->locals[entity.index] = from->locals[entity.index];
    to->locals[entity.index].parent = 0;
    for (OrrComponentId id = 0; id < from->pool_count; id++) {
        const void *data = orr_component_get(from, entity, id);
        if (data && !orr_component_assign(to, entity, id, data, err))
            return false;
    }
    return true;
}

/* By its stored parts rather than its fields, so that a quaternion stays exactly what it is. */
static void merge_transform(const OrrWorldMerge *merge, uint32_t index) {
    static const struct {
        size_t offset, size;
    } parts[] = {{offsetof(OrrLocal, position), sizeof(float[3])},
                 {offsetof(OrrLocal, rotation), sizeof(float[4])},
                 {offsetof(OrrLocal, scale), sizeof(float[3])}};
    for (size_t i = 0; i < ORR_COUNT(parts); i++) {
        const char *new = (const char *)&merge->new->locals[index] + parts[i].offset;
        if (memcmp((const char *)&merge->old->locals[index] + parts[i].offset, new,
                   parts[i].size) != 0) {
            memcpy((char *)&merge->running->locals[index] + parts[i].offset, new, parts[i].size);
            orr_transform_touch(merge->running, index);
        }
    }
}

static bool merge_fields(const OrrWorldMerge *merge, OrrEntity entity, OrrComponentId id,
                         const void *old, const void *new, OrrError *err) {
    const OrrComponentType *type = merge->running->pools[id].type;
    for (size_t i = 0; i < orr_own_field_count(type); i++) {
        const OrrField *field = &type->fields[i];
        if (field->get && !field->set)
            continue;
        OrrValue was = orr_field_read(field, (OrrOwner){merge->old, entity, (void *)old});
        OrrValue now = orr_field_read(field, (OrrOwner){merge->new, entity, (void *)new});
        if (!orr_value_equal(&was, &now) &&
            !orr_field_set(merge->running, entity, id, field, &now, err))
            return false;
    }
    return true;
}

static bool merge_whole(const OrrWorldMerge *merge, OrrEntity entity, OrrComponentId id,
                        const void *old, const void *new, OrrError *err) {
    const OrrComponentType *type = merge->running->pools[id].type;
    void *merged = orr_alloc(1, type->size);
    memcpy(merged, orr_component_or_defaults(merge->running, entity, id), type->size);
    type->merge(old, new, merged);
    bool ok = orr_component_assign(merge->running, entity, id, merged, err);
    free(merged);
    return ok;
}

/* An auxiliary component that comes or goes changes only the values in it that differ from the
 * defaults. */
static bool merge_auxiliaries(const OrrWorldMerge *merge, OrrEntity entity, OrrComponentId primary,
                              OrrError *err) {
    if (!orr_component_has(merge->running, entity, primary))
        return true;
    for (OrrComponentId id = 0; id < merge->running->pool_count; id++) {
        const OrrComponentType *type = merge->running->pools[id].type;
        if (type->primary != merge->running->pools[primary].type)
            continue;
        const void *old = orr_component_or_defaults(merge->old, entity, id);
        const void *new = orr_component_or_defaults(merge->new, entity, id);
        if (memcmp(old, new, type->size) != 0 &&
            !(type->merge ? merge_whole : merge_fields)(merge, entity, id, old, new, err))
            return false;
    }
    return true;
}

static bool merge_component(const OrrWorldMerge *merge, OrrEntity entity, OrrComponentId id,
                            OrrError *err) {
    const OrrComponentType *type = merge->running->pools[id].type;
    const void *old = orr_component_get(merge->old, entity, id);
    const void *new = orr_component_get(merge->new, entity, id);
    bool is_running = orr_component_has(merge->running, entity, id);
    if (old && !new)
        orr_component_remove(merge->running, entity, id);
    if (!new || (old && (!is_running || memcmp(old, new, type->size) == 0)))
        return true;
    if (!old && (!is_running || !type->defaults))
        return orr_component_assign(merge->running, entity, id, new, err);
    /* A component that only the running entity had so far takes what differs from the defaults. */
    return merge_fields(merge, entity, id, old ? old : type->defaults, new, err);
}

bool orr_merge_entity(const OrrWorldMerge *merge, OrrEntity entity, OrrError *err) {
    const char *name = orr_entity_name(merge->new, entity);
    if (strcmp(orr_entity_name(merge->old, entity), name) != 0 &&
        !orr_entity_set_name(merge->running, entity, name, err))
        return false;
    merge_transform(merge, entity.index);
    for (OrrComponentId id = 0; id < merge->running->pool_count; id++)
        if (!merge->running->pools[id].type->primary &&
            !(merge_component(merge, entity, id, err) && merge_auxiliaries(merge, entity, id, err)))
            return false;
    return true;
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
