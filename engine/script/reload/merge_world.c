/* Carries the difference between two definitions' entities and settings into the running world. */
#include "reflect/field.h"
#include "scene/components/editor_hints.h"
#include "script/bind/bridge.h"
#include "script/reload/counts.h"
#include "script/reload/reload.h"
#include "script/stage/external.h"
#include "script/stage/instances.h"
#include "script/stage/level_settings.h"
#include "world/changes.h"
#include "world/hierarchy.h"
#include "world/merge.h"

#include <stdio.h>

static void count_entity(const OrrComparison *comparison, OrrOutcome outcome, const OrrWorld *world,
                         OrrEntity entity) {
    orr_summary_count_entity(&comparison->reload->summary, outcome,
                             orr_entity_label(world, entity));
}

/* Gives an entity that is alive in all three its name, components and fields. */
static void merge_entity(const OrrComparison *comparison, const OrrWorldMerge *merge,
                         OrrEntity entity) {
    OrrError err;
    bool differs;
    if (!orr_merge_entity(merge, entity, &differs, &err))
        orr_vm_raise(comparison->reload->L, &err);
    if (differs || !orr_entity_equal(orr_entity_parent(merge->old, entity),
                                     orr_entity_parent(merge->new, entity)))
        count_entity(comparison, ORR_CHANGED, merge->new, entity);
}

static void merge_or_make(const OrrComparison *comparison, const OrrWorldMerge *merge,
                          const OrrJournalEntry *made) {
    OrrEntity maker = made->maker.entity;
    OrrError err;
    if (orr_entity_is_alive(merge->old, made->entity)) {
        if (orr_entity_is_alive(merge->running, made->entity))
            merge_entity(comparison, merge, made->entity);
    } else if ((!orr_entity_is_alive(merge->new, maker) ||
                orr_entity_is_alive(merge->running, maker)) &&
               !orr_world_clone_entity(merge->running, merge->new, made->entity, &err)) {
        orr_vm_raise(comparison->reload->L, &err);
    }
}

static void discard(const OrrComparison *comparison, OrrEntity entity) {
    count_entity(comparison, ORR_REMOVED, comparison->reload->running.world, entity);
    orr_instances_discard_entity(comparison->reload->L, entity);
}

/* The entity of an entry, if that is alive in the new definition and running. */
static OrrEntity defined_entity(const OrrComparison *comparison, const OrrJournalEntry *made) {
    return made->is_kept && orr_entity_is_alive(comparison->reload->running.world, made->entity)
               ? made->entity
               : ORR_ROOT;
}

/* Gives each entity whose defined parent has changed that parent or, at first, none. */
static void move_entities(const OrrComparison *comparison, const OrrWorldMerge *merge,
                          bool is_detaching) {
    OrrError ignored; /* The script has since put the parent under the child, so it stays so. */
    EACH_MADE(made, comparison->new.stage, ORR_MADE_ENTITY) {
        OrrEntity entity = defined_entity(comparison, made);
        if (!entity.index)
            continue;
        OrrEntity parent = orr_entity_parent(merge->new, entity);
        bool has_moved = !orr_entity_is_alive(merge->old, entity) ||
                         !orr_entity_equal(parent, orr_entity_parent(merge->old, entity));
        if (has_moved && (!parent.index || orr_entity_is_alive(merge->running, parent)))
            orr_entity_set_parent(merge->running, entity, is_detaching ? ORR_ROOT : parent, false,
                                  &ignored);
    }
}

static void merge_parents(const OrrComparison *comparison, const OrrWorldMerge *merge) {
    const OrrStage *stage = comparison->new.stage;
    move_entities(comparison, merge, true); /* So that two may change places. */
    move_entities(comparison, merge, false);
    EACH_MADE(made, stage, ORR_MADE_ENTITY) { /* A new child of what was destroyed went with it. */
        OrrEntity entity = defined_entity(comparison, made);
        OrrEntity parent = entity.index ? orr_entity_parent(merge->new, entity) : ORR_ROOT;
        if (!entity.index || orr_entity_is_alive(merge->old, entity))
            continue;
        if (parent.index && !orr_entity_is_alive(merge->running, parent))
            orr_instances_discard_entity(comparison->reload->L, entity);
        else if (!parent.index || orr_entity_is_alive(merge->old, parent))
            count_entity(comparison, ORR_ADDED, merge->new, entity);
    }
}

/* So that searching, listing and drawing go as they would after a cold start. */
static void merge_order(const OrrComparison *comparison, const OrrWorldMerge *merge) {
    bool is_late = comparison->new.stage->is_trial;
    if (!is_late)
        orr_merge_child_order(merge, ORR_ROOT);
    EACH_MADE(made, comparison->new.stage, ORR_MADE_ENTITY) {
        OrrEntity entity = defined_entity(comparison, made);
        if (entity.index) {
            if (!is_late)
                merge->running->nodes[entity.index].serial = merge->new->nodes[entity.index].serial;
            orr_merge_child_order(merge, entity);
        }
    }
    if (!is_late)
        orr_world_sort_names(merge->running);
    orr_changes_note_all(merge->running);
}

static const OrrEntityImage *image_of(const OrrReload *reload, const OrrWorld *world,
                                      OrrEntity entity) {
    OrrEntityImage *image = orr_reload_alloc(reload, 1, orr_entity_image_size(world, entity));
    orr_entity_image_take(world, entity, image);
    return image;
}

static void merge_touched(const OrrComparison *comparison, const OrrWorldMerge *merge,
                          OrrEntity entity) {
    if (!orr_entity_is_alive(merge->running, entity) || !orr_entity_is_alive(merge->new, entity))
        return;
    if (!orr_entity_is_alive(merge->old, entity)) { /* This very save has added it. */
        orr_merge_images(merge->running, image_of(comparison->reload, merge->running, entity),
                         image_of(comparison->reload, merge->new, entity));
        return;
    }
    OrrEntity parent = orr_entity_parent(merge->new, entity);
    merge_entity(comparison, merge, entity);
    if (!orr_entity_equal(parent, orr_entity_parent(merge->old, entity)))
        orr_entity_set_parent(merge->running, entity, parent, false, &(OrrError){0});
}

static OrrWorldMerge worlds_of(const OrrComparison *comparison) {
    return (OrrWorldMerge){comparison->reload->running.world, comparison->old.world,
                           comparison->new.world};
}

static bool is_dropped(const OrrWorldMerge *merge, OrrEntity entity) {
    return !orr_entity_is_alive(merge->new, entity) && orr_entity_is_alive(merge->running, entity);
}

void orr_reload_merge_entities(const OrrComparison *comparison, int touched) {
    lua_State *L = comparison->reload->L;
    const OrrStage *stage = comparison->new.stage;
    OrrWorldMerge merge = worlds_of(comparison);
    OrrError err;
    orr_counts_take(comparison);
    EACH_MADE(made, stage, ORR_MADE_ENTITY) {
        if (made->is_kept)
            merge_or_make(comparison, &merge, made);
        if (touched) {
            orr_push_handle(L, made->entity, 0);
            lua_pushnil(L);
            lua_rawset(L, touched);
        }
    }
    merge_parents(comparison, &merge);
    for (lua_pushnil(L); touched && lua_next(L, touched); lua_pop(L, 1))
        merge_touched(comparison, &merge, orr_handle_entity(lua_touserdata(L, -2)));
    lua_pop(L, !touched);
    if (!stage->is_trial && !orr_kept_merge(orr_vm(L), &merge, orr_vm(L)->trials[1], &err))
        orr_vm_raise(L, &err);
    EACH_MADE(made, comparison->old.stage, ORR_MADE_ENTITY) {
        if (made->is_kept && is_dropped(&merge, made->entity))
            discard(comparison, made->entity);
    }
    for (lua_pushnil(L); touched && lua_next(L, touched); lua_pop(L, 1))
        if (is_dropped(&merge, orr_handle_entity(lua_touserdata(L, -2))))
            discard(comparison, orr_handle_entity(lua_touserdata(L, -2)));
    lua_pop(L, !touched);
    merge_order(comparison, &merge);
    orr_reload_spend_handles(comparison->reload, stage);
}

static void note_settings(const OrrComparison *comparison, const OrrWorldMerge *merge,
                          OrrComponentId id) {
    const OrrComponentType *type = merge->running->pools[id].type;
    for (const OrrField *field = type->fields; field < type->fields + type->field_count; field++) {
        OrrValue old = orr_field_get(merge->old, ORR_ROOT, id, field);
        OrrValue new = orr_field_get(merge->new, ORR_ROOT, id, field);
        OrrValue running = orr_field_get(merge->running, ORR_ROOT, id, field);
        char name[128];
        if (orr_value_equal(&old, &new) || orr_value_equal(&running, &new))
            continue;
        if (type->primary)
            snprintf(name, sizeof name, "%s", type->primary->name);
        else
            snprintf(name, sizeof name, "%s.%s", type->name, field->name);
        orr_summary_note(&comparison->reload->summary, ORR_CHANGED, name);
    }
}

/* The scene's own settings lie under those of the levels that were loaded later. */
void orr_reload_merge_settings(const OrrComparison *comparison) {
    lua_State *L = comparison->reload->L;
    OrrWorldMerge merge = worlds_of(comparison);
    OrrError err;
    if (!comparison->new.stage->is_trial)
        orr_level_settings_exchange(L, true);
    for (OrrComponentId id = 0; id < merge.running->pool_count; id++)
        if (merge.running->pools[id].type->is_settings)
            note_settings(comparison, &merge, id);
    if (!orr_merge_entity(&merge, ORR_ROOT, &(bool){0}, &err))
        orr_vm_raise(L, &err);
    if (!comparison->new.stage->is_trial)
        orr_level_settings_exchange(L, false);
}
