/* Carries the difference between two definitions' entities, instances and timers into the running
 * stage. */
#include "core/hash.h"
#include "core/map.h"
#include "script/reload/reload.h"
#include "script/stage/external.h"
#include "script/stage/instances.h"
#include "script/stage/timers.h"
#include "world/changes.h"
#include "world/hierarchy.h"
#include "world/merge.h"

#define EACH_MADE(made, stage, made_kind)                                                          \
    for (const OrrJournalEntry *(made) = (stage)->journal.items;                                   \
         (made) && (made) < (stage)->journal.items + (stage)->journal.count; (made)++)             \
        if ((made)->kind == (made_kind))

void orr_reload_spend_handles(const OrrReload *reload, const OrrStage *stage) {
    OrrWorld *world = reload->running.world;
    OrrError ignored;
    EACH_MADE(made, stage, ORR_MADE_ENTITY) {
        if (made->entity.index &&
            orr_entity_equal(orr_entity_next_at(world, made->entity.index), made->entity) &&
            orr_entity_create_as(world, NULL, made->entity, &ignored))
            orr_entity_destroy(world, made->entity);
    }
}

/* Gives the running entity its name, components and fields, making it if it is new. */
static bool merge_or_make(const OrrWorldMerge *merge, const OrrJournalEntry *made, OrrError *err) {
    if (orr_entity_is_alive(merge->old, made->entity))
        return !orr_entity_is_alive(merge->running, made->entity) ||
               orr_merge_entity(merge, made->entity, err);
    bool has_lost_maker = made->maker.entity.index &&
                          orr_entity_is_alive(merge->new, made->maker.entity) &&
                          !orr_entity_is_alive(merge->running, made->maker.entity);
    return has_lost_maker || orr_world_clone_entity(merge->running, merge->new, made->entity, err);
}

/* The entity that an entry gives a definition to, if that is alive in the new one and running. */
static OrrEntity defined_entity(const OrrComparison *comparison, const OrrJournalEntry *made) {
    /* A late instance's Init defines its own entity too. */
    bool is_own = made->kind == ORR_MADE_INSTANCE && comparison->new.stage->is_trial;
    OrrEntity entity = is_own ? made->maker.entity : made->entity;
    return made->is_kept && orr_entity_is_alive(comparison->reload->running.world, entity)
               ? entity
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
        if (parent.index && !orr_entity_is_alive(merge->running, parent) &&
            !orr_entity_is_alive(merge->old, entity))
            orr_instances_discard_entity(comparison->reload->L, entity);
    }
}

/* So that searching, listing and drawing go as they would after a cold start. */
static void merge_order(const OrrComparison *comparison, const OrrWorldMerge *merge) {
    orr_merge_child_order(merge, ORR_ROOT);
    EACH_MADE(made, comparison->new.stage, ORR_MADE_ENTITY) {
        OrrEntity entity = defined_entity(comparison, made);
        if (entity.index) {
            if (!made->is_late)
                merge->running->nodes[entity.index].serial = merge->new->nodes[entity.index].serial;
            orr_merge_child_order(merge, entity);
        }
    }
    orr_world_sort_names(merge->running);
    orr_changes_note_all(merge->running);
}

void orr_reload_merge_entities(const OrrComparison *comparison) {
    lua_State *L = comparison->reload->L;
    const OrrStage *stage = comparison->new.stage;
    OrrWorldMerge merge = {comparison->reload->running.world, comparison->old.world,
                           comparison->new.world};
    OrrError err;
    if (!stage->is_trial && !orr_merge_entity(&merge, ORR_ROOT, &err))
        orr_vm_raise(L, &err);
    for (size_t i = 0; i < stage->journal.count; i++) {
        const OrrJournalEntry *made = &stage->journal.items[i];
        OrrEntity own =
            made->kind == ORR_MADE_INSTANCE ? defined_entity(comparison, made) : ORR_ROOT;
        if ((made->kind == ORR_MADE_ENTITY && made->is_kept &&
             !merge_or_make(&merge, made, &err)) ||
            (orr_entity_is_alive(merge.old, own) && !orr_merge_entity(&merge, own, &err)))
            orr_vm_raise(L, &err);
    }
    merge_parents(comparison, &merge);
    if (!stage->is_trial && !orr_kept_merge(orr_vm(L), &merge, orr_vm(L)->trials[1], &err))
        orr_vm_raise(L, &err);
    EACH_MADE(made, comparison->old.stage, ORR_MADE_ENTITY) {
        if (made->is_kept && !orr_entity_is_alive(merge.new, made->entity) &&
            orr_entity_is_alive(merge.running, made->entity))
            orr_instances_discard_entity(L, made->entity);
    }
    if (!stage->is_trial)
        merge_order(comparison, &merge);
    orr_reload_spend_handles(comparison->reload, stage);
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

/* Moves the spawn record of the new `self` at `from`, if it has one, to the running `self` at `to`.
 */
static void take_spawn_record(const OrrComparison *comparison, int from, int to) {
    lua_State *L = comparison->reload->L;
    lua_pushvalue(L, to);
    lua_pushvalue(L, from);
    lua_rawget(L, orr_stage_table(&comparison->new, ORR_REGISTRY_SPAWN_RECORDS));
    lua_rawset(L, orr_stage_table(&comparison->reload->running, ORR_REGISTRY_SPAWN_RECORDS));
}

/* Returns the running instance that the new entry stands for, or 0 if that has gone. */
static uint32_t merge_instance(const OrrComparison *comparison, OrrPairing *pairing,
                               const OrrJournalEntry *made, const OrrJournalEntry *old) {
    lua_State *L = comparison->reload->L;
    const OrrStageRef *running = &comparison->reload->running;
    uint32_t number = 0;
    OrrError err;
    int self = push_made(L, &comparison->new, made), running_self = self;
    if (old) {
        running_self = push_made(L, &comparison->old, old);
        number = orr_instance_with_self(L, made->maker.entity, running_self);
        lua_pushvalue(L, running_self);
        lua_pushvalue(L, self);
        orr_pairing_add(pairing);
    } else if (orr_entity_is_alive(running->world, made->maker.entity) &&
               !orr_instance_find(running->stage, made->maker)) {
        lua_pushvalue(L, self);
        if (!orr_instance_add(L, made->maker, ORR_INSTANCE_RUNNING, &number, &err))
            orr_vm_raise(L, &err);
    }
    if (number)
        take_spawn_record(comparison, self, running_self);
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
            orr_instance_remove(L, orr_instance_with_self(L, made->maker.entity,
                                                          push_made(L, &comparison->old, made)));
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
        count += order[count] && !made->is_late;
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
    double now = stage->clock.time;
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
    }
    copy_user_value(L, new_object, object, ORR_TIMER_FUNCTION);
    if (!made->is_late)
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

static void merge_timers(const OrrComparison *comparison, OrrPairing *pairing) {
    lua_State *L = comparison->reload->L;
    const OrrStage *old = comparison->old.stage, *new = comparison->new.stage;
    const uint32_t *partners = orr_reload_match(comparison, ORR_MADE_TIMER);
    bool *is_matched = orr_reload_alloc(comparison->reload, old->journal.count + 1, sizeof(bool));
    EACH_MADE(made, new, ORR_MADE_TIMER) {
        uint32_t partner = partners[made - new->journal.items];
        /* One that the old set-up itself ended never ran, so the new one starts. */
        if (partner && (old->journal.items[partner - 1].is_kept || !made->is_kept)) {
            is_matched[partner] = true;
            merge_timer(comparison, pairing, &old->journal.items[partner - 1], made);
        } else if (made->is_kept) {
            push_made(L, &comparison->new, made);
            orr_timer_adopt(L, made->is_late);
            lua_pop(L, 1);
        }
    }
    EACH_MADE(made, old, ORR_MADE_TIMER) {
        if (!is_matched[made - old->journal.items + 1]) {
            orr_timer_cancel(L, orr_to_timer(L, push_made(L, &comparison->old, made)));
            lua_pop(L, 1);
        }
    }
}

void orr_reload_merge_scripts(const OrrComparison *comparison, OrrPairing *pairing) {
    merge_instances(comparison, pairing);
    merge_timers(comparison, pairing);
    orr_pairing_finish(pairing);
}
