#include "script/memory.h"
#include "script/collector.h"
#include "script/collisions.h"
#include "script/definition.h"
#include "script/files.h"
#include "script/guard.h"
#include "script/instances.h"
#include "script/invoke.h"
#include "script/timers.h"
#include "script/walk.h"

#include <stdio.h>

#define OVER_THE_LIMIT                                                                             \
    "not enough memory: scripts are over their memory limit of %zu MB (--memory-limit)"

static size_t limit_of(const OrrScripts *scripts) {
    return scripts->desc.memory_limit + scripts->state->engine_bytes;
}

/* Lua has loops of its own that meet no hook, as when string.pack pads. They grow a block, and so
 * can be ended here. */
static bool is_deaf_to_hooks(OrrScripts *scripts, size_t more) {
    enum { PATIENCE_RINGS = 2, LARGE = 64 * 1024 };
    return scripts->guard.overdue_rings > PATIENCE_RINGS && more >= LARGE &&
           orr_guard_check_time(scripts->running);
}

/* The engine's own work, between calls and while it judges, is not limited. */
static bool may_grow(OrrScripts *scripts, size_t size, size_t more) {
    OrrGuard *guard = &scripts->guard;
    size_t limit = limit_of(scripts), bytes = scripts->state->lua_bytes + more;
    if (ORR_LIKELY(scripts->global) && ORR_UNLIKELY(scripts->global->phase == ORR_LUA_PAUSE))
        orr_collector_prepare_cycle(scripts);
    if (ORR_LIKELY(bytes <= limit && !guard->refused_size && !guard->fail_countdown &&
                   !guard->overdue_rings))
        return true;
    /* Lua mostly answers a refusal by collecting at once, wherever it is, and asking again. Before
     * 5.4.8 that can free a table that is in use, so the second request is refused too, and Lua
     * unwinds without touching anything. A string buffer does not ask again. */
    bool is_second_request = size == guard->refused_size;
    guard->refused_size = 0;
    if (!scripts->depth || guard->is_judging)
        return true;
    if (is_second_request)
        return false;
    bool is_refused = more > limit || bytes > limit + limit / 2 ||
                      (guard->fail_countdown && --guard->fail_countdown == 0) ||
                      is_deaf_to_hooks(scripts, more);
    if (is_refused) {
        guard->refused_size = size;
        orr_guard_place(scripts->running, guard->refused_place, sizeof guard->refused_place);
        scripts->unrepeatable_events++;
    } else if (bytes > limit && !guard->is_over_memory) {
        guard->is_over_memory = true;
        orr_guard_ask_attention(scripts);
    }
    return !is_refused;
}

__attribute__((noinline)) static bool may_rehash(OrrScripts *scripts, size_t size) {
    lua_State *L = scripts->running;
    if (!scripts->depth || scripts->guard.is_judging ||
        !orr_guard_foresee(L, orr_collisions_foresee(L, size),
                           "growing a table whose keys collide"))
        return true;
    scripts->guard.refused_size = size;
    return false;
}

/* Objects with an identity get their serial number in a word before their block. Other blocks are
 * aligned to 16, so the address tells which is which. */
void *orr_memory_allocate(void *user, void *block, size_t old_size, size_t size) {
    OrrScripts *scripts = user;
    OrrVmState *state = scripts->state;
    if (size == 0) {
        if (block) {
            size_t header = (uintptr_t)block & sizeof(uint64_t);
            orr_heap_free(&scripts->heap, (char *)block - header, old_size + header);
            state->lua_bytes -= old_size;
        }
        return NULL;
    }
    if (block) { /* Lua never resizes an object, so this has no header. */
        if (size > old_size && !may_grow(scripts, size, size - old_size))
            return NULL;
        block = orr_heap_resize(&scripts->heap, block, old_size, size);
        state->lua_bytes += block ? size - old_size : 0;
        return block;
    }
    if (!may_grow(scripts, size, size) ||
        (ORR_UNLIKELY(orr_is_large_hash_part(size)) && !old_size && !may_rehash(scripts, size)))
        return NULL;
    bool has_identity = old_size >= LUA_TTABLE && old_size <= LUA_TTHREAD; /* Here it is a type. */
    uint64_t *fresh = orr_heap_alloc(&scripts->heap, size + (has_identity ? sizeof *fresh : 0));
    if (!fresh)
        return NULL;
    state->lua_bytes += size;
    if (has_identity)
        *fresh++ = ++state->next_serial;
    return fresh;
}

void orr_scripts_fail_allocation(OrrScripts *scripts, size_t nth) {
    scripts->guard.fail_countdown = nth;
}

void orr_memory_explain(lua_State *L) {
    OrrScripts *scripts = orr_vm(L);
    OrrGuard *guard = &scripts->guard;
    char place[sizeof guard->refused_place], message[512];
    snprintf(place, sizeof place, "%s: ", orr_files_name(scripts, orr_invoke_actor(scripts).file));
    snprintf(message, sizeof message, "%s" OVER_THE_LIMIT,
             guard->refused_place[0] ? guard->refused_place : place,
             scripts->desc.memory_limit / ORR_MB);
    orr_vm_replace_error(L, message);
}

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
        const OrrInstance *instance = &stage->instances.items[i];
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
        lua_Debug function;
        if (!lua_isfunction(L, -1))
            continue;
        lua_pushvalue(L, -1);
        lua_getinfo(L, ">Su", &function);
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
        const OrrInstance *instance = &stage->instances.items[i];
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

static int judge(lua_State *L) {
    OrrScripts *scripts = orr_vm(L);
    char reason[160];
    snprintf(reason, sizeof reason, OVER_THE_LIMIT, scripts->desc.memory_limit / ORR_MB);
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

void orr_memory_judge(lua_State *L) {
    OrrScripts *scripts = orr_vm(L);
    size_t limit = limit_of(scripts);
    orr_collector_collect(L);
    /* With less than this to spare, the scene would do little but collect garbage. */
    if (scripts->state->lua_bytes > limit - scripts->desc.memory_limit / 16 &&
        lua_checkstack(L, 2)) {
        lua_pushcfunction(L, judge);
        if (lua_pcall(L, 0, 0, 0) != LUA_OK)
            lua_pop(L, 1);
        orr_collector_collect(L);
    } else {
        scripts->guard.suspect = 0;
    }
    scripts->guard.is_over_memory = false;
}
