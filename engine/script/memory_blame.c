#include "script/memory_blame.h"
#include "script/stage/definition.h"
#include "script/stage/files.h"
#include "script/stage/instances.h"
#include "script/stage/levels.h"
#include "script/stage/timers.h"
#include "script/vm/guard.h"
#include "script/vm/invoke.h"
#include "script/vm/memory.h"
#include "script/vm/walk.h"

#include <stdio.h>

typedef struct Holder {
    OrrActor actor;
    size_t bytes;
} Holder;

static void weigh_timers(OrrWalk *walk, const OrrTimer *timer, OrrAssetId file) {
    lua_rawgeti(walk->L, LUA_REGISTRYINDEX, ORR_REGISTRY_TIMERS);
    for (; timer; timer = timer->next) {
        if (timer->owner.file == file) {
            lua_rawgetp(walk->L, -1, timer);
            orr_walk_from(walk);
        }
    }
    lua_pop(walk->L, 1);
}

/* The file as a whole, or else the one instance that holds most of its memory. */
static Holder weigh_file(OrrWalk *walk, OrrAssetId file) {
    const OrrStage *stage = orr_stage(orr_vm(walk->L));
    size_t start = walk->bytes;
    orr_files_push_part(walk->L, file, ORR_FILE_GLOBALS);
    orr_walk_from(walk);
    orr_files_push_part(walk->L, file, ORR_FILE_VALUE);
    orr_walk_from(walk);
    weigh_timers(walk, stage->instances.items[0].timers, file);
    Holder heaviest = {0};
    for (uint32_t i = 1; i < stage->instances.count; i++) {
        const OrrScriptInstance *instance = &stage->instances.items[i];
        if (instance->actor.file != file || instance->state == ORR_INSTANCE_GONE)
            continue;
        size_t before = walk->bytes;
        orr_instance_push_self(walk->L, i);
        orr_walk_from(walk);
        weigh_timers(walk, instance->timers, file);
        if (walk->bytes - before > heaviest.bytes)
            heaviest = (Holder){instance->actor, walk->bytes - before};
    }
    size_t all = walk->bytes - start;
    return heaviest.bytes * 2 > all ? heaviest : (Holder){{.file = file}, all};
}

/* Returns the holder of the most, and in `held` what all of them hold. */
static Holder weigh(lua_State *L, size_t *held) {
    int top = lua_gettop(L);
    OrrWalk walk = orr_walk_begin(L, NULL, NULL);
    walk.is_thorough = true;
    /* One script may refer to another's table, but does not hold it for that. */
    for (uint32_t i = 1; i < orr_stage(orr_vm(L))->instances.count; i++, lua_pop(L, 1)) {
        orr_instance_push_self(L, i);
        orr_walk_exclude(&walk, -1);
    }
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_FILES);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 3)) {
        lua_rawgeti(L, -1, ORR_FILE_GLOBALS);
        lua_rawgeti(L, -2, ORR_FILE_VALUE);
        orr_walk_exclude(&walk, -1);
        orr_walk_exclude(&walk, -2);
    }
    Holder heaviest = {0};
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        Holder holder = weigh_file(&walk, (OrrAssetId)lua_tointeger(L, -2));
        if (holder.bytes > heaviest.bytes)
            heaviest = holder;
    }
    const OrrStage *stage = orr_stage(orr_vm(L));
    for (size_t i = 0; i < stage->levels.count; i++) { /* Their files have no record. */
        OrrActor level =
            stage->instances.items[orr_instance_first(stage, stage->levels.items[i]->root)].actor;
        Holder holder = orr_files_push_part(L, level.file, ORR_FILE_GLOBALS) == LUA_TNIL
                            ? weigh_file(&walk, level.file)
                            : (Holder){0};
        heaviest = holder.bytes > heaviest.bytes ? holder : heaviest;
        lua_pop(L, 1);
    }
    lua_settop(L, top);
    *held = walk.bytes;
    return heaviest;
}

/* Lua shrinks a table only when it adds to it, so the room is moved to one that is garbage. */
static void give_up_room(lua_State *L, OrrLuaTable *table) {
    lua_newtable(L);
    OrrLuaTable *spare = orr_lua_table(L, -1), empty = *spare;
    size_t start = offsetof(OrrLuaTable, flags), size = offsetof(OrrLuaTable, metatable) - start;
    memcpy((char *)spare + start, (char *)table + start, size);
    memcpy((char *)table + start, (char *)&empty + start, size);
    lua_pop(L, 1);
}

static void empty_table(lua_State *L) {
    enum { MUCH_ROOM = 64 * 1024 };
    orr_vm_empty_table(L, -1);
    if (lua_istable(L, -1) && orr_lua_table_room(orr_lua_table(L, -1)) > MUCH_ROOM)
        give_up_room(L, orr_lua_table(L, -1));
    lua_pop(L, 1);
}

/* Empties the table on top, which is the file's. Its callbacks may be on the engine's stack until
 * the frame ends, so they are made to let go of its local variables. */
static void empty_definitions(lua_State *L, OrrAssetId file) {
    int table = lua_gettop(L);
    for (lua_pushnil(L); lua_istable(L, table) && lua_next(L, table); lua_settop(L, table + 1)) {
        if (!lua_isfunction(L, -1))
            continue;
        lua_Debug function = orr_vm_function_info(L, -1);
        for (int i = 1; i <= function.nups && orr_files_of_source(L, function.source) == file;
             i++) {
            lua_pushnil(L);
            lua_setupvalue(L, -2, i);
        }
    }
    lua_settop(L, table);
    empty_table(L);
}

static void cancel_timers(lua_State *L, OrrTimer *timer, OrrAssetId file) {
    for (OrrTimer *next; timer; timer = next) {
        next = timer->next;
        if (timer->owner.file == file)
            orr_timer_cancel(L, timer);
    }
}

static void take_away(lua_State *L, OrrActor holder, const char *reason) {
    OrrStage *stage = orr_stage(orr_vm(L));
    bool is_whole_file = orr_entity_is_none(holder.entity);
    for (uint32_t i = 1; i < stage->instances.count; i++) {
        const OrrScriptInstance *instance = &stage->instances.items[i];
        if (instance->state == ORR_INSTANCE_GONE || !orr_actor_covers(holder, instance->actor))
            continue;
        cancel_timers(L, instance->timers, holder.file);
        orr_instance_push_self(L, i);
        empty_table(L);
    }
    if (is_whole_file) {
        cancel_timers(L, stage->instances.items[0].timers, holder.file);
        orr_files_push_part(L, holder.file, ORR_FILE_GLOBALS);
        empty_definitions(L, holder.file);
        orr_files_push_part(L, holder.file, ORR_FILE_VALUE);
        empty_definitions(L, holder.file);
        lua_pushnil(L);
        orr_files_set_part(L, holder.file, ORR_FILE_VALUE);
        lua_pushfstring(L, "%s:1: %s", orr_files_name(orr_vm(L), holder.file), reason);
        orr_files_set_part(L, holder.file, ORR_FILE_ERROR);
    }
    orr_definition_forget(L);
}

int orr_memory_blame(lua_State *L) {
    OrrScripts *scripts = orr_vm(L);
    char reason[160];
    snprintf(reason, sizeof reason, ORR_OVER_MEMORY_LIMIT, scripts->desc.memory_limit / ORR_MB);
    size_t held, live = scripts->state->lua_bytes -
                        ORR_MIN(scripts->state->engine_bytes, scripts->state->lua_bytes);
    Holder holder = weigh(L, &held);
    scripts->unrepeatable_events++;
    bool is_unseen = held < live && live - held > 2 * holder.bytes;
    OrrGuard *guard = &scripts->guard;
    int running = orr_invoke_answerable(scripts, scripts->depth - 1);
    if (is_unseen && guard->suspect) {
        /* It did not go with the call, so the engine holds it for that file. */
        holder = (Holder){{.file = guard->suspect}, live - held};
        is_unseen = false;
    }
    guard->suspect = 0;
    if (is_unseen && scripts->depth) {
        /* Most of it is in the running call's own variables, and goes with the call. */
        guard->suspect = scripts->invocations[running].actor.file;
        orr_guard_stop(L, running, "%s", reason);
    } else if (!is_unseen && holder.bytes) {
        orr_instances_stop(L, holder.actor, reason);
        /* A module's function runs as its caller, and cannot go on with its variables gone. */
        if (scripts->depth && orr_entity_is_none(holder.actor.entity) &&
            orr_files_calling(L) == holder.actor.file)
            orr_guard_stop(L, running, "%s", reason);
        take_away(L, holder.actor, reason);
    }
    return 0;
}
