/* Carries the difference between two definitions' entities, settings, files, instances and timers
 * into the running stage. */
#include "core/hash.h"
#include "core/map.h"
#include "reflect/field.h"
#include "scene/components/editor_hints.h"
#include "script/reload/counts.h"
#include "script/reload/renames.h"
#include "script/stage/external.h"
#include "script/stage/instances.h"
#include "script/stage/level_settings.h"
#include "script/stage/levels.h"
#include "script/stage/timers.h"
#include "script/tweaks.h"
#include "script/vm/sources.h"
#include "world/changes.h"
#include "world/hierarchy.h"
#include "world/merge.h"

#include <stdio.h>

#define EACH_MADE(made, stage, made_kind)                                                          \
    for (const OrrJournalEntry *(made) = (stage)->journal.items;                                   \
         (made) && (made) < (stage)->journal.items + (stage)->journal.count; (made)++)             \
        if ((made)->kind == (made_kind))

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
    const OrrStage *stage = comparison->new.stage;
    OrrError ignored; /* The script has since put the parent under the child, so it stays so. */
    for (size_t i = 0; i < stage->journal.count; i++) {
        OrrEntity entity = defined_entity(comparison, &stage->journal.items[i]);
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

/* Pushes the `self` or the timer of an entry. */
static int push_made(lua_State *L, const OrrStageRef *ref, const OrrJournalEntry *made) {
    lua_rawgeti(L, orr_stage_table(ref, ORR_REGISTRY_MADE), made - ref->stage->journal.items + 1);
    return lua_gettop(L);
}

static uint64_t actor_key(OrrActor actor) {
    return orr_hash_bytes(0, &actor, sizeof actor);
}

/* As orr_reload_match: an instance is known by its entity and its file. */
static const uint32_t *match_instances(const OrrComparison *comparison) {
    const OrrStage *old = comparison->old.stage, *new = comparison->new.stage;
    uint32_t *partners = orr_reload_alloc(comparison->reload, new->journal.count, sizeof *partners);
    OrrMap entries = {0};
    EACH_MADE(made, old, ORR_MADE_INSTANCE) {
        if (made->is_kept)
            *orr_map_at(&entries, actor_key(made->maker)) =
                (uint64_t)(made - old->journal.items) + 1;
    }
    EACH_MADE(made, new, ORR_MADE_INSTANCE) {
        if (made->is_kept)
            partners[made - new->journal.items] =
                (uint32_t)orr_map_get(&entries, actor_key(made->maker));
    }
    orr_map_free(&entries);
    return partners;
}

/* Pushes it, and is false if the stage has no level with that root. */
static bool push_level(lua_State *L, const OrrStageRef *ref, OrrEntity root) {
    size_t place = orr_level_find(ref->stage, root);
    if (place)
        orr_level_push(L, orr_stage_table(ref, ORR_REGISTRY_LEVELS),
                       ref->stage->levels.items[place - 1]);
    return place;
}

static void take_level(const OrrComparison *comparison, OrrEntity root) {
    lua_State *L = comparison->reload->L;
    int top = lua_gettop(L);
    bool inherits =
        comparison->new.stage->is_trial &&push_level(L, &comparison->reload->running, root) &&
        push_level(L, &comparison->old, root);
    if (push_level(L, &comparison->new, root)) {
        if (inherits)
            orr_level_settings_inherit(L);
        orr_level_add(L);
    }
    lua_settop(L, top);
}

static void note_script(const OrrComparison *comparison, OrrOutcome outcome, OrrActor actor) {
    if (orr_entity_is_alive(comparison->old.world, actor.entity)) /* Else the entity says it all. */
        orr_summary_note(&comparison->reload->summary, outcome,
                         orr_files_name(orr_vm(comparison->reload->L), actor.file));
}

/* Returns the running instance that the new entry stands for, or 0 if that has gone. */
static uint32_t merge_instance(const OrrComparison *comparison, OrrPairing *pairing,
                               const OrrJournalEntry *made, const OrrJournalEntry *old) {
    lua_State *L = comparison->reload->L;
    const OrrStageRef *running = &comparison->reload->running;
    uint32_t number = 0;
    OrrError err;
    int self = push_made(L, &comparison->new, made);
    if (old) {
        int running_self = push_made(L, &comparison->old, old);
        number = orr_instance_with_self(L, made->maker.entity, running_self);
        lua_pushvalue(L, running_self);
        lua_pushvalue(L, self);
        orr_rename_own_keys(pairing, made->maker.file, !made->is_level);
        if (made->is_level)
            orr_pair_scope_moves(pairing, made->maker.file);
        orr_pairing_add(pairing);
    } else if (orr_entity_is_alive(running->world, made->maker.entity) &&
               !orr_instance_find(running->stage, made->maker)) {
        lua_pushvalue(L, self);
        if (!orr_instance_add(L, made->maker, ORR_INSTANCE_RUNNING, &number, &err))
            orr_vm_raise(L, &err);
        running->stage->instances.items[number].is_level = made->is_level;
        note_script(comparison, ORR_ADDED, made->maker);
    }
    if (number && made->is_level)
        take_level(comparison, made->maker.entity);
    lua_settop(L, self - 1);
    return number;
}

static void merge_instances(const OrrComparison *comparison, OrrPairing *pairing) {
    lua_State *L = comparison->reload->L;
    const OrrStage *old = comparison->old.stage, *new = comparison->new.stage;
    const uint32_t *partners = match_instances(comparison);
    bool *is_matched = orr_reload_alloc(comparison->reload, old->journal.count + 1, sizeof(bool));
    for (size_t i = 0; i < new->journal.count; i++)
        is_matched[partners[i]] = true;
    EACH_MADE(made, old, ORR_MADE_INSTANCE) {
        if (made->is_kept && !is_matched[made - old->journal.items + 1]) {
            uint32_t number =
                orr_instance_with_self(L, made->maker.entity, push_made(L, &comparison->old, made));
            if (number)
                note_script(comparison, ORR_REMOVED, made->maker);
            orr_instance_remove(L, number);
            lua_pop(L, 1);
        }
    }
    uint32_t *order = orr_reload_alloc(comparison->reload, new->journal.count, sizeof *order);
    size_t count = 0;
    EACH_MADE(made, new, ORR_MADE_INSTANCE) {
        uint32_t partner = partners[made - new->journal.items];
        if (!made->is_kept)
            continue;
        order[count] = merge_instance(comparison, pairing, made,
                                      partner ? &old->journal.items[partner - 1] : NULL);
        count += order[count] && !new->is_trial;
    }
    orr_instances_put_first(L, order, count);
}

static void copy_user_value(lua_State *L, int from, int to, int which) {
    lua_getiuservalue(L, from, which);
    lua_setiuservalue(L, to, which);
}

/* The running timer's object is below the new one's, on top. */
static void update_timer(const OrrComparison *comparison, const OrrJournalEntry *old,
                         const OrrJournalEntry *made) {
    lua_State *L = comparison->reload->L;
    OrrStage *stage = comparison->reload->running.stage;
    int new_object = lua_gettop(L), object = new_object - 1;
    OrrTimer *timer = orr_to_timer(L, object), *new = orr_to_timer(L, new_object);
    double now = orr_timer_now(stage, timer);
    lua_getiuservalue(L, object, ORR_TIMER_FUNCTION);
    lua_getiuservalue(L, new_object, ORR_TIMER_FUNCTION);
    if (timer->kind == ORR_TIMER_TASK) {
        if (stage->clock.frame == 0 || timer->has_failed ||
            orr_reload_function_was_edited(comparison->reload, new_object + 1, new_object + 2)) {
            copy_user_value(L, new_object, object, ORR_TIMER_THREAD);
            timer->start = now;
            timer->seconds = new->seconds;
            timer->has_failed = false;
        }
    } else if (made->seconds != old->seconds) { /* The wait since it last fired counts. */
        timer->start = ORR_MAX(timer->start + timer->firings * timer->seconds, now - made->seconds);
        timer->firings = 0;
        timer->seconds = made->seconds;
        orr_summary_note(&comparison->reload->summary, ORR_CHANGED, "a timer");
    }
    copy_user_value(L, new_object, object, ORR_TIMER_FUNCTION);
    if (!comparison->new.stage->is_trial)
        timer->order = new->order;
    if (timer->state == ORR_TIMER_QUEUED)
        orr_timer_requeue(stage, timer);
    lua_settop(L, new_object);
}

static void merge_timer(const OrrComparison *comparison, OrrPairing *pairing,
                        const OrrJournalEntry *old, const OrrJournalEntry *made) {
    lua_State *L = comparison->reload->L;
    int object = push_made(L, &comparison->old, old),
        new_object = push_made(L, &comparison->new, made);
    OrrTimer *timer = orr_to_timer(L, object);
    lua_getiuservalue(L, object, ORR_TIMER_FUNCTION);
    lua_getiuservalue(L, new_object, ORR_TIMER_FUNCTION);
    orr_pairing_offer(pairing);
    lua_pushvalue(L, new_object);
    lua_pushvalue(L, object);
    lua_rawset(L, pairing->replacements);
    if (!made->is_kept)
        orr_timer_cancel(L, timer);
    else if (orr_timer_is_active(timer))
        update_timer(comparison, old, made);
    else
        copy_user_value(L, new_object, object, ORR_TIMER_FUNCTION);
    lua_settop(L, object - 1);
}

/* A running timer cannot change its clock or owner. One of an entity ends with that. */
static bool can_carry_on(const OrrComparison *comparison, const OrrJournalEntry *old,
                         const OrrJournalEntry *made) {
    lua_State *L = comparison->reload->L;
    const OrrTimer *timer = orr_to_timer(L, push_made(L, &comparison->old, old));
    const OrrTimer *new = orr_to_timer(L, push_made(L, &comparison->new, made));
    lua_pop(L, 2);
    bool has_one_owner = actor_key(old->maker) == actor_key(made->maker);
    if (!orr_timer_is_active(timer))
        return has_one_owner || !old->maker.entity.index;
    return has_one_owner &&
           (timer->is_unscaled == new->is_unscaled && timer->has_instance == new->has_instance);
}

static void note_timer(const OrrComparison *comparison, OrrOutcome outcome, const OrrTimer *timer) {
    if (orr_timer_is_active(timer) &&
        (!timer->owner.entity.index ||
         orr_entity_is_alive(comparison->old.world, timer->owner.entity)))
        orr_summary_note(&comparison->reload->summary, outcome,
                         timer->kind == ORR_TIMER_TASK ? "a task" : "a timer");
}

static void merge_timers(const OrrComparison *comparison, OrrPairing *pairing) {
    lua_State *L = comparison->reload->L;
    const OrrStage *old = comparison->old.stage, *new = comparison->new.stage;
    const uint32_t *partners = orr_reload_match(comparison, ORR_MADE_TIMER);
    bool *is_matched = orr_reload_alloc(comparison->reload, old->journal.count + 1, sizeof(bool));
    EACH_MADE(made, new, ORR_MADE_TIMER) {
        uint32_t partner = partners[made - new->journal.items];
        /* One that the old set-up itself ended never ran, so the new one starts. */
        if (partner && (old->journal.items[partner - 1].is_kept || !made->is_kept) &&
            can_carry_on(comparison, &old->journal.items[partner - 1], made)) {
            is_matched[partner] = true;
            merge_timer(comparison, pairing, &old->journal.items[partner - 1], made);
        } else if (made->is_kept) {
            push_made(L, &comparison->new, made);
            orr_timer_adopt(L, new->is_trial);
            note_timer(comparison, ORR_ADDED, orr_to_timer(L, -1));
            lua_pop(L, 1);
        }
    }
    EACH_MADE(made, old, ORR_MADE_TIMER) {
        if (!is_matched[made - old->journal.items + 1]) {
            OrrTimer *timer = orr_to_timer(L, push_made(L, &comparison->old, made));
            note_timer(comparison, ORR_REMOVED, timer);
            orr_timer_cancel(L, timer);
            lua_pop(L, 1);
        }
    }
}

/* The running stage takes the new records, whose tables are about to be replaced by its own. */
static void merge_files(const OrrComparison *comparison, OrrPairing *pairing) {
    static const OrrFilePart parts[] = {ORR_FILE_GLOBALS, ORR_FILE_VALUE, ORR_FILE_METATABLE};
    lua_State *L = comparison->reload->L;
    int running = orr_stage_table(&comparison->reload->running, ORR_REGISTRY_FILES),
        file = lua_gettop(L) + 1;
    for (lua_pushnil(L); lua_next(L, orr_stage_table(&comparison->new, ORR_REGISTRY_FILES));
         lua_settop(L, file)) {
        bool is_paired = orr_table_get(L, running, file) == LUA_TTABLE && !lua_rawequal(L, -1, -2);
        for (size_t i = 0; is_paired && i < ORR_COUNT(parts); i++) {
            lua_rawgeti(L, file + 2, parts[i]);
            lua_rawgeti(L, file + 1, parts[i]);
            orr_rename_own_keys(pairing, (OrrAssetId)lua_tointeger(L, file),
                                parts[i] != ORR_FILE_GLOBALS);
            if (parts[i] == ORR_FILE_GLOBALS)
                orr_pair_scope_moves(pairing, (OrrAssetId)lua_tointeger(L, file));
            orr_pairing_add(pairing);
        }
        orr_table_put(L, running, file, file + 1);
    }
}

static void note_new_tweaks(const OrrComparison *comparison) {
    lua_State *L = comparison->reload->L;
    int running = orr_stage_table(&comparison->reload->running, ORR_REGISTRY_TWEAKS);
    for (lua_pushnil(L); lua_next(L, orr_stage_table(&comparison->new, ORR_REGISTRY_TWEAKS));
         lua_pop(L, 1))
        if (!orr_table_has(L, running, -2))
            orr_summary_note(&comparison->reload->summary, ORR_ADDED,
                             ((const OrrTweak *)lua_touserdata(L, -1))->name);
}

void orr_reload_merge_scripts(const OrrComparison *comparison, OrrPairing *pairing) {
    note_new_tweaks(comparison);
    merge_files(comparison, pairing);
    merge_instances(comparison, pairing);
    merge_timers(comparison, pairing);
}
