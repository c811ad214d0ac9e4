/* Instances that were attached after set-up. Their old and their new Init each run in a trial: on a
 * copy of the running world from which their spawn records are undone, with the time and random
 * numbers of their spawn records, and with every Lua object put back afterwards. The two trials are
 * then the definitions. When a template is edited, late spawns are made again in the same trials.
 */
#include "script/bind/bridge.h"
#include "script/reload/reload.h"
#include "script/stage/definition.h"
#include "script/stage/files.h"
#include "script/stage/instances.h"
#include "script/stage/properties.h"
#include "script/stage/shallow_copy.h"
#include "script/stage/spawn.h"
#include "script/stage/spawn_records.h"
#include "script/stage/timers.h"
#include "script/vm/guard.h"
#include "script/vm/problems.h"
#include "world/names.h"

#include <stdlib.h>

typedef struct OrrLateInstance {
    OrrActor actor;  /* Of a spawn: its root, and no file. */
    uint64_t serial; /* Of a spawn's root. */
    bool is_skipped; /* Its old Init no longer runs, so there is nothing to compare. */
    size_t first_entry, end_entry; /* In the old trial's journal. */
} Late;

/* Pushes the running instance's spawn record, or nil. */
static bool push_spawn_record(const OrrReload *reload, OrrActor actor) {
    const OrrStageRef *running = &reload->running;
    if (actor.file)
        lua_rawgeti(reload->L, orr_stage_table(running, ORR_REGISTRY_SELVES),
                    orr_instance_find(running->stage, actor));
    else
        orr_push_handle(reload->L, actor.entity, 0);
    return lua_rawget(reload->L, orr_stage_table(running, ORR_REGISTRY_SPAWN_RECORDS)) != LUA_TNIL;
}

/* Pushes what the spawn record on top made, as a list, and returns its length. */
static lua_Integer push_made(lua_State *L) {
    lua_getiuservalue(L, -1, ORR_SPAWN_RECORD_MADE);
    return (lua_Integer)lua_rawlen(L, -1);
}

/* An Init that failed half way is run as if for the first time, so what it made has to go. */
static void clear_failed_spawn_record(lua_State *L, OrrActor actor) {
    orr_spawn_record_undo(L, actor.entity);
    for (lua_Integer i = push_made(L); i > 0; i--, lua_pop(L, 1))
        if (lua_rawgeti(L, -1, i) == LUA_TUSERDATA)
            orr_timer_cancel(L, orr_to_timer(L, -1));
    lua_pop(L, 1);
}

/* Adds what the spawn record on top made to the set at `covered`. */
static void cover(lua_State *L, int covered) {
    for (lua_Integer i = push_made(L); i > 0; i--) {
        lua_rawgeti(L, -1, i);
        lua_pushboolean(L, true);
        lua_rawset(L, covered);
    }
}

static bool edits_a_template(const OrrReload *reload) {
    for (size_t i = 0; i < reload->desc->edit_count; i++) {
        const OrrAsset *before = reload->desc->edits[i].before;
        if (before && before->document && !before->document->is_scene)
            return true;
    }
    return false;
}

static int compare_serials(const void *a, const void *b) {
    uint64_t x = ((const Late *)a)->serial, y = ((const Late *)b)->serial;
    return (x > y) - (x < y);
}

static void gather_spawns(const OrrReload *reload, OrrLateInstances *late, int covered) {
    lua_State *L = reload->L;
    const OrrWorld *world = reload->running.world;
    int spawn_records = orr_stage_table(&reload->running, ORR_REGISTRY_SPAWN_RECORDS),
        key = lua_gettop(L) + 1;
    for (lua_pushnil(L); lua_next(L, spawn_records); lua_settop(L, key)) {
        OrrEntity root = orr_handle_entity(lua_touserdata(L, key));
        if (!lua_islightuserdata(L, key) || !orr_entity_is_alive(world, root) ||
            !orr_spawn_record_complete_spawn(L))
            continue;
        late->items[late->count++] =
            (Late){{.entity = root}, .serial = world->nodes[root.index].serial};
        cover(L, covered);
    }
    qsort(late->items, late->count, sizeof *late->items, compare_serials);
}

/* Those that another's Init attached are left out, since they run again as part of it. */
static void gather(OrrReload *reload, OrrLateInstances *late) {
    lua_State *L = reload->L;
    const OrrStage *stage = reload->running.stage;
    size_t most_spawns = edits_a_template(reload) ? reload->running.world->state->entity_count : 0;
    late->items =
        orr_reload_alloc(reload, stage->instances.count + most_spawns, sizeof *late->items);
    lua_newtable(L);
    int covered = lua_gettop(L);
    if (most_spawns)
        gather_spawns(reload, late, covered);
    for (uint32_t number = 1; number < stage->instances.count; number++, lua_settop(L, covered)) {
        OrrActor actor = stage->instances.items[number].actor;
        orr_instance_push_self(L, number);
        if (!lua_istable(L, -1) || lua_rawget(L, covered) != LUA_TNIL ||
            !push_spawn_record(reload, actor))
            continue;
        late->items[late->count++].actor = actor;
        if (!((const OrrSpawnRecord *)lua_touserdata(L, -1))->is_whole)
            clear_failed_spawn_record(L, actor);
        else
            cover(L, covered);
    }
    lua_settop(L, covered - 1);
}

/* A stage with the running files and other instances, on a world as it was before the Inits. */
static OrrStageRef begin_trial(OrrReload *reload, const OrrLateInstances *late, OrrWorld *world) {
    lua_State *L = reload->L;
    const OrrStageRef *running = &reload->running;
    OrrError err;
    if (!orr_world_copy(world, running->world, &err))
        orr_vm_raise(L, &err);
    OrrStageRef trial = orr_stage_create(L, running->stage->scene, world);
    orr_vm_copy_table(L, orr_stage_table(running, ORR_REGISTRY_FILES));
    lua_replace(L, orr_stage_table(&trial, ORR_REGISTRY_FILES));
    trial.stage->is_trial = true;
    trial.stage->trial_serial = orr_vm(L)->state->next_serial;
    orr_stage_enter(L, &trial);
    for (uint32_t number = 1, added; number < running->stage->instances.count; number++) {
        const OrrScriptInstance *instance = &running->stage->instances.items[number];
        if (instance->state == ORR_INSTANCE_GONE)
            continue;
        lua_rawgeti(L, orr_stage_table(running, ORR_REGISTRY_SELVES), number);
        if (!orr_instance_add(L, instance->actor, instance->state, &added, &err))
            orr_vm_raise(L, &err);
    }
    int top = lua_gettop(L);
    for (size_t i = late->count; i-- > 0; lua_settop(L, top)) {
        OrrActor actor = late->items[i].actor;
        if (!push_spawn_record(reload, actor))
            continue;
        orr_spawn_record_undo(L, actor.entity);
        if (!actor.file)
            continue;
        orr_instance_remove(L, orr_instance_find(trial.stage, actor));
        for (lua_Integer made = push_made(L); made > 0; made--, lua_pop(L, 1))
            if (lua_rawgeti(L, -1, made) == LUA_TTABLE) /* A script that it gave its own entity. */
                orr_instance_remove(L, orr_instance_with_self(L, actor.entity, -1));
    }
    return trial;
}

static void spawn_again(const OrrReload *reload, OrrEntity root, OrrAssetId template) {
    OrrError err;
    if (!orr_spawn(reload->L, template, orr_entity_name(reload->running.world, root), &root, &err))
        orr_problems_report(orr_vm(reload->L), &err);
}

/* Attaches the script in the trial as it was attached to the running entity. */
static void attach_again(const OrrReload *reload, OrrActor actor, bool with_init) {
    lua_State *L = reload->L;
    OrrStage *stage = orr_stage(orr_vm(L));
    int spawn_record = lua_gettop(L), given = spawn_record + 1, self = spawn_record + 2;
    uint32_t number;
    OrrError err;
    const OrrSpawnRecord *born = lua_touserdata(L, spawn_record);
    stage->clock = born->clock;
    stage->random = born->random;
    if (!actor.file) {
        spawn_again(reload, actor.entity, born->template);
        return;
    }
    if (with_init && !(orr_files_load(L, actor.file, ORR_ROLE_ENTITY) &&
                       orr_properties_declare(L, actor.file))) {
        orr_problems_report_top(L);
        return;
    }
    bool has_given = lua_getiuservalue(L, spawn_record, ORR_SPAWN_RECORD_GIVEN) == LUA_TTABLE;
    orr_properties_push_self(L, actor, 0, &err);
    for (lua_pushnil(L); has_given && lua_next(L, given); lua_rawset(L, self)) { /* Checked once. */
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
    }
    lua_settop(L, self);
    orr_definition_note_instance(L, actor);
    lua_pushvalue(L, self);
    if (!orr_instance_add(L, actor, ORR_INSTANCE_RUNNING, &number, &err))
        orr_vm_raise(L, &err);
    if (with_init)
        orr_spawn_record_run_init(L, number, self, has_given ? given : 0);
}

/* The entities that the old Init makes stand for those that it made at the spawn record on top. */
static void plan_as_born(const OrrReload *reload, OrrHandlePlan *plan) {
    lua_State *L = reload->L;
    lua_Integer length = push_made(L);
    OrrEntity *handles = orr_reload_alloc(reload, (size_t)length, sizeof *handles);
    plan->handles = handles;
    plan->count = plan->next = 0;
    for (lua_Integer i = 1; i <= length; i++, lua_pop(L, 1)) {
        if (lua_rawgeti(L, -1, i) != LUA_TLIGHTUSERDATA)
            continue;
        OrrEntity entity = orr_handle_entity(lua_touserdata(L, -1));
        handles[plan->count++] =
            orr_entity_is_alive(reload->running.world, entity) ? entity : ORR_ROOT;
    }
    lua_pop(L, 1);
}

static bool run_inits(OrrReload *reload, OrrLateInstances *late, bool is_old) {
    lua_State *L = reload->L;
    OrrScripts *scripts = orr_vm(L);
    OrrStage *stage = orr_stage(scripts);
    int top = lua_gettop(L);
    orr_guard_new_frame(scripts);
    for (Late *item = late->items; item < late->items + late->count; item++, lua_settop(L, top)) {
        item->is_skipped |=
            !push_spawn_record(reload, item->actor) ||
            (item->actor.file && (!orr_entity_is_alive(scripts->world, item->actor.entity) ||
                                  orr_instance_find(stage, item->actor)));
        if (item->is_skipped)
            continue;
        if (!is_old) {
            attach_again(reload, item->actor, true);
            if (scripts->state->problems.count)
                return false;
            continue;
        }
        plan_as_born(reload, &stage->plan);
        item->first_entry = stage->journal.count;
        attach_again(reload, item->actor,
                     ((const OrrSpawnRecord *)lua_touserdata(L, -1))->is_whole);
        item->end_entry = stage->journal.count;
        item->is_skipped = scripts->state->problems.count > 0;
        if (item->is_skipped)
            orr_problems_clear(scripts);
    }
    return true;
}

static bool run_trial(OrrReload *reload, OrrLateInstances *late, OrrHandlePlan plan, bool is_old,
                      OrrStageRef *out) {
    lua_State *L = reload->L;
    OrrScripts *scripts = orr_vm(L);
    lua_newtable(L);
    int before = lua_gettop(L);
    orr_copy_stage(L, (OrrCopier){.copies = before, .newer_than = scripts->state->library_serial});
    orr_copies_push_variables(L, before);
    *out = begin_trial(reload, late, scripts->trials[is_old]);
    out->stage->plan = plan;

    scripts->state->engine_bytes = scripts->state->lua_bytes;
    OrrDefining defining = orr_definition_begin(L);
    defining.known = before + 1;
    bool ok = run_inits(reload, late, is_old);
    orr_copies_revert(L, before);
    orr_definition_end(L, defining);
    orr_stage_enter(L, &reload->running);
    return ok;
}

/* Puts the edited files' old texts in the store, for the old Inits to read, or takes them out. */
static void exchange_texts(const OrrReload *reload) {
    OrrAssets *assets = orr_vm(reload->L)->desc.assets;
    for (size_t i = 0; i < reload->desc->edit_count; i++) {
        OrrEdit *edit = &reload->desc->edits[i];
        if (!edit->before)
            continue;
        OrrAsset *current = orr_asset_retain(orr_assets_get(assets, edit->file));
        orr_assets_replace(assets, edit->file, edit->before);
        orr_asset_release(edit->before);
        edit->before = current;
    }
}

void orr_reload_try_old_inits(OrrReload *reload, OrrLateInstances *late) {
    gather(reload, late);
    if (!late->count)
        return;
    exchange_texts(reload);
    run_trial(reload, late, (OrrHandlePlan){.reserved = reload->running.world}, true, &late->old);
    exchange_texts(reload);
    /* An Init that went over the memory limit took the trial's journal with it. */
    for (size_t i = 0; !late->old.stage->has_definition && i < late->count; i++)
        late->items[i] = (Late){.actor = late->items[i].actor, .is_skipped = true};
    orr_reload_spend_handles(reload, late->old.stage);
}

/* Pushes the running `self` or timer that an entry of the old trial stands for, or nil. `timers` is
 * how far the list of what the spawn record made, on top, has been searched for timers. */
static void push_running(const OrrReload *reload, const OrrJournalEntry *made,
                         lua_Integer *timers) {
    lua_State *L = reload->L;
    if (made->kind == ORR_MADE_INSTANCE) {
        orr_instance_push_self(L, orr_instance_find(reload->running.stage, made->maker));
        return;
    }
    for (lua_Integer length = (lua_Integer)lua_rawlen(L, -1); *timers < length; lua_pop(L, 1))
        if (lua_rawgeti(L, -1, ++*timers) == LUA_TUSERDATA)
            return;
    lua_pushnil(L);
}

static void link_entry(OrrPairing *pairing, const OrrStageRef *old, OrrJournalEntry *made,
                       lua_Integer *timers) {
    lua_State *L = pairing->reload->L;
    push_running(pairing->reload, made, timers);
    int running = lua_gettop(L), trial = running + 1;
    lua_rawgeti(L, orr_stage_table(old, ORR_REGISTRY_MADE), made - old->stage->journal.items + 1);
    if (made->kind == ORR_MADE_INSTANCE) {
        orr_pairing_add(pairing);
        return;
    }
    OrrTimer *timer = orr_to_timer(L, trial);
    timer->state = ORR_TIMER_ENDED;
    if (!lua_isnil(L, running) && orr_to_timer(L, running)->kind == timer->kind) {
        lua_getiuservalue(L, running, ORR_TIMER_FUNCTION);
        lua_getiuservalue(L, trial, ORR_TIMER_FUNCTION);
        orr_pairing_offer(pairing);
        lua_pushvalue(L, running);
        lua_rawset(L, pairing->replacements);
    }
    lua_settop(L, running - 1);
}

/* Makes the old trial's tables name the running objects, as those of a set-up's definition do. */
static void link_to_running(const OrrReload *reload, const OrrLateInstances *late) {
    lua_State *L = reload->L;
    const OrrStageRef *old = &late->old;
    lua_newtable(L);
    int base = lua_gettop(L);
    OrrPairing pairing = {.reload = reload,
                          .old_copies = base,
                          .is_linking = true,
                          .new_copies = orr_stage_table(old, ORR_REGISTRY_COPIES),
                          .new_world = old->world};
    orr_pairing_begin(&pairing);
    int top = lua_gettop(L);
    for (const Late *item = late->items; item < late->items + late->count;
         item++, lua_settop(L, top)) {
        bool is_compared = !item->is_skipped && push_spawn_record(reload, item->actor);
        lua_Integer timers = 0;
        if (is_compared)
            push_made(L);
        for (size_t i = item->first_entry; i < item->end_entry; i++) {
            OrrJournalEntry *made = &old->stage->journal.items[i];
            if (!is_compared)
                *made = (OrrJournalEntry){.kind = ORR_MADE_ENTITY}; /* As if it had never been. */
            else if (made->kind != ORR_MADE_ENTITY)
                link_entry(&pairing, old, made, &timers);
        }
    }
    orr_pairing_finish(&pairing);
    lua_pushvalue(L, pairing.new_copies);
    lua_pushvalue(L, orr_stage_table(old, ORR_REGISTRY_MADE));
    orr_reload_replace(&pairing, 2);
    lua_settop(L, base - 1);
}

/* The first file that the trial has loaded and the running stage has not, or 0. */
static OrrAssetId first_new_file(const OrrReload *reload, const OrrStageRef *trial) {
    lua_State *L = reload->L;
    int running = orr_stage_table(&reload->running, ORR_REGISTRY_FILES);
    OrrAssetId first = 0;
    for (lua_pushnil(L); lua_next(L, orr_stage_table(trial, ORR_REGISTRY_FILES)); lua_pop(L, 2)) {
        OrrAssetId file = (OrrAssetId)lua_tointeger(L, -2);
        if (lua_rawgeti(L, running, file) == LUA_TNIL && (!first || file < first))
            first = file;
    }
    return first;
}

/* A file that an Init now needs is loaded for good, as a late file, and the trial is run again. */
static bool try_new_inits(OrrReload *reload, OrrHandlePlan plan, OrrStageRef *out, void *late) {
    lua_State *L = reload->L;
    for (int top = lua_gettop(L); run_trial(reload, late, plan, false, out); lua_settop(L, top)) {
        OrrAssetId file = first_new_file(reload, out);
        if (!file)
            return true;
        orr_stage_free(orr_vm(L), out->stage);
        if (!orr_files_load(L, file, ORR_ROLE_ENTITY)) {
            orr_problems_report_top(L);
            break;
        }
    }
    return false;
}

/* Each spawn is now what the new trial made of it. */
static void take_spawns(const OrrComparison *comparison, const OrrLateInstances *late) {
    lua_State *L = comparison->reload->L;
    int top = lua_gettop(L);
    for (size_t i = 0; i < late->count && !late->items[i].actor.file; i++, lua_settop(L, top)) {
        orr_push_handle(L, late->items[i].actor.entity, 0);
        lua_pushvalue(L, -1);
        if (lua_rawget(L, orr_stage_table(&comparison->new, ORR_REGISTRY_SPAWN_RECORDS)) !=
            LUA_TNIL)
            lua_rawset(L,
                       orr_stage_table(&comparison->reload->running, ORR_REGISTRY_SPAWN_RECORDS));
    }
}

bool orr_reload_merge_late(OrrReload *reload, OrrLateInstances *late) {
    if (!late->count)
        return true;
    link_to_running(reload, late);
    OrrComparison comparison = {.reload = reload, .old = late->old};
    if (!orr_reload_define(&comparison, try_new_inits, late))
        return false;
    orr_reload_merge_entities(&comparison);
    take_spawns(&comparison, late);
    OrrPairing pairing = {.reload = reload,
                          .old_copies = orr_stage_table(&comparison.old, ORR_REGISTRY_COPIES),
                          .new_copies = orr_stage_table(&comparison.new, ORR_REGISTRY_COPIES),
                          .new_world = comparison.new.world};
    orr_pairing_begin(&pairing);
    orr_reload_merge_scripts(&comparison, &pairing);
    orr_reload_merge_values(&comparison, &pairing, 0);
    orr_stage_free(orr_vm(reload->L), comparison.old.stage);
    orr_stage_free(orr_vm(reload->L), comparison.new.stage);
    return true;
}
