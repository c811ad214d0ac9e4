/* Carries the difference between two definitions' files, instances and timers into the running
 * stage. */
#include "core/hash.h"
#include "core/map.h"
#include "script/reload/renames.h"
#include "script/stage/instances.h"
#include "script/stage/level_settings.h"
#include "script/stage/levels.h"
#include "script/stage/timers.h"
#include "script/tweaks.h"
#include "script/vm/sources.h"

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
    orr_table_put(L, pairing->replacements, new_object, object);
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
