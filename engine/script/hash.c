/* The hash of all that scripts can observe. Whatever has an identity is numbered as it is first met
 * and looked into later, in that order, so that sharing and cycles count and nothing recurses. */
#include "core/hash.h"
#include "core/map.h"
#include "scene/digest.h"
#include "script/bind/bridge.h"
#include "script/lua54/code_hash.h"
#include "script/sandbox/library.h"
#include "script/stage/files.h"
#include "script/stage/instances.h"
#include "script/stage/timers.h"
#include "script/vm/collector.h"
#include "script/vm/walk.h"

#include <stdlib.h>

/* The stack slot of what is still to be looked into: a value, then whether it is an upvalue's. */
enum { PENDING = 1 };
typedef struct Hasher {
    lua_State *L;
    OrrDigest digest;
    OrrMap numbers;   /* By the address of an object or an upvalue. */
    OrrMap functions; /* By address: the hash of a closure's code, or of a C function's names. */
    lua_Integer pending_count;
    ORR_ARRAY(const OrrTimer *) timers;
} Hasher;

static void add(Hasher *hasher, uint64_t value) {
    orr_digest_integer(&hasher->digest, value);
}

/* Pops the value that is at the address, or is held there. */
static void add_identity(Hasher *hasher, const void *address, bool is_upvalue) {
    lua_State *L = hasher->L;
    uint64_t *number = orr_map_at(&hasher->numbers, (uintptr_t)address);
    if (*number) {
        lua_pop(L, 1);
    } else {
        *number = hasher->numbers.count;
        lua_rawseti(L, PENDING, ++hasher->pending_count);
        lua_pushboolean(L, is_upvalue);
        lua_rawseti(L, PENDING, ++hasher->pending_count);
    }
    add(hasher, *number);
}

/* A function is its code and its variables. It has no identity of its own, since a reload swaps it
 * for an equal one in some places and not in others. */
static void add_function(Hasher *hasher) {
    lua_State *L = hasher->L;
    const OrrFunction *declared = orr_to_function(L, -1);
    if (declared) {
        orr_digest_string(&hasher->digest, declared->name);
        return;
    }
    bool is_c = lua_iscfunction(L, -1);
    uint64_t *code = orr_map_at(&hasher->functions, (uintptr_t)lua_topointer(L, -1));
    if (!*code && !is_c)
        *code = orr_hash_code(orr_lua_proto(L, -1));
    add(hasher, *code);
    for (int i = 1; lua_getupvalue(L, -1, i); i++) {
        /* An iterator's place and a wrapped coroutine count; the rest is the engine's. */
        if (!is_c || lua_isstring(L, -1) || lua_isthread(L, -1))
            add_identity(hasher, lua_upvalueid(L, -2, i), true);
        else
            lua_pop(L, 1);
    }
}

static void add_object(Hasher *hasher) {
    const OrrObject *object = lua_touserdata(hasher->L, -1);
    /* The stack of a coroutine that failed inside a library function may hold any block. */
    if (luaL_getmetafield(hasher->L, -1, "__index") == LUA_TNIL)
        return;
    lua_pop(hasher->L, 1);
    orr_digest_string(&hasher->digest, object->type->name);
    if (object->type->builtin == ORR_TYPE_TEXTURE) {
        orr_digest_asset(&hasher->digest, *(const OrrAssetId *)object->data);
    } else if (object->type->builtin) { /* Immutable, so equal ones are as good as one. */
        orr_digest_bytes(&hasher->digest, object->data, object->type->size);
    } else {
        lua_pushvalue(hasher->L, -1);
        add_identity(hasher, object, false);
    }
}

/* Pops the value. */
static void add_value(Hasher *hasher) {
    lua_State *L = hasher->L;
    size_t length;
    add(hasher, (uint64_t)lua_type(L, -1) * 2 + (uint64_t)lua_isinteger(L, -1));
    switch (lua_type(L, -1)) {
    case LUA_TBOOLEAN:
        add(hasher, (uint64_t)lua_toboolean(L, -1));
        break;
    case LUA_TNUMBER:
        if (lua_isinteger(L, -1))
            add(hasher, (uint64_t)lua_tointeger(L, -1));
        else
            orr_digest_number(&hasher->digest, lua_tonumber(L, -1));
        break;
    case LUA_TSTRING: {
        const char *text = lua_tolstring(L, -1, &length);
        orr_digest_bytes(&hasher->digest, text, length);
        break;
    }
    case LUA_TLIGHTUSERDATA:
        orr_digest_entity(&hasher->digest, orr_handle_entity(lua_touserdata(L, -1)));
        add(hasher, orr_handle_component_plus_one(lua_touserdata(L, -1)));
        break;
    case LUA_TFUNCTION:
        add_function(hasher);
        break;
    case LUA_TUSERDATA:
        add_object(hasher);
        break;
    case LUA_TTABLE:
    case LUA_TTHREAD:
        add_identity(hasher, lua_topointer(L, -1), false);
        return;
    default:
        break;
    }
    lua_pop(L, 1);
}

static void open_table(Hasher *hasher, int table) {
    lua_State *L = hasher->L;
    size_t count = orr_keys_push_sorted(L, table);
    add(hasher, count);
    for (size_t i = 1; i <= count; i++) {
        lua_rawgeti(L, table + 1, (lua_Integer)i);
        lua_pushvalue(L, -1);
        add_value(hasher);
        lua_rawget(L, table);
        add_value(hasher);
    }
    if (!lua_getmetatable(L, table))
        lua_pushnil(L);
    add_value(hasher);
}

static bool add_local(lua_State *L, void *hasher) {
    lua_pushvalue(L, -1);
    add_value(hasher);
    return false;
}

static void open_thread(Hasher *hasher, lua_State *thread) {
    lua_Debug frame;
    if (thread == hasher->L)
        return;
    add(hasher, (uint64_t)lua_status(thread));
    for (bool more = lua_getstack(thread, 0, &frame); more; more = orr_lua_step_out(&frame)) {
        lua_getinfo(thread, "Sl", &frame);
        add(hasher, (uint64_t)(frame.currentline - frame.linedefined));
    }
    orr_walk_locals(hasher->L, thread, add_local, hasher);
}

static void add_actor(Hasher *hasher, OrrActor actor) {
    orr_digest_entity(&hasher->digest, actor.entity);
    orr_digest_string(&hasher->digest, orr_files_name(orr_vm(hasher->L), actor.file));
}

static void open_timer(Hasher *hasher, int object, const OrrTimer *timer) {
    add(hasher, timer->state);
    if (timer->state == ORR_TIMER_ENDED)
        return;
    add(hasher, timer->kind * 2 + timer->is_unscaled);
    add_actor(hasher, timer->owner);
    const double times[] = {timer->start, timer->seconds, timer->firings, timer->due};
    orr_digest_bytes(&hasher->digest, times, sizeof times);
    lua_getiuservalue(hasher->L, object,
                      timer->kind == ORR_TIMER_TASK ? ORR_TIMER_THREAD : ORR_TIMER_FUNCTION);
    add_value(hasher);
}

static void open_object(Hasher *hasher, int index) {
    const OrrObject *object = lua_touserdata(hasher->L, index);
    if (lua_getiuservalue(hasher->L, index, ORR_TIMER_THREAD) != LUA_TNONE)
        open_timer(hasher, index, (const OrrTimer *)object->data);
    else
        orr_digest_bytes(&hasher->digest, object->data, object->type->size);
}

static void open_pending(Hasher *hasher) {
    lua_State *L = hasher->L;
    for (lua_Integer at = 1; at < hasher->pending_count; at += 2) {
        lua_settop(L, PENDING);
        lua_rawgeti(L, PENDING, at + 1);
        bool is_upvalue = lua_toboolean(L, -1);
        lua_pop(L, 1);
        int type = lua_rawgeti(L, PENDING, at);
        if (is_upvalue)
            add_value(hasher);
        else if (type == LUA_TTABLE)
            open_table(hasher, PENDING + 1);
        else if (type == LUA_TTHREAD)
            open_thread(hasher, lua_tothread(L, -1));
        else
            open_object(hasher, PENDING + 1);
    }
}

static void name_function(Hasher *hasher, uint64_t name) {
    if (lua_iscfunction(hasher->L, -1)) /* A sum, since it may have several, met in any order. */
        *orr_map_at(&hasher->functions, (uintptr_t)lua_topointer(hasher->L, -1)) += name;
}

/* The standard library's functions are known by the names that every file starts with. */
static void name_library(Hasher *hasher) {
    lua_State *L = hasher->L;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_GLOBALS);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        uint64_t name = orr_hash_string(0, lua_tostring(L, -2));
        name_function(hasher, name);
        if (lua_istable(L, -1))
            for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
                if (lua_type(L, -2) == LUA_TSTRING)
                    name_function(hasher, orr_hash_string(name, lua_tostring(L, -2)));
    }
    lua_pop(L, 1);
}

/* As one table, by path, so that they are met in an order that owes nothing to their ids. */
static void add_files(Hasher *hasher) {
    static const OrrFilePart parts[] = {ORR_FILE_GLOBALS, ORR_FILE_VALUE, ORR_FILE_PAUSED};
    lua_State *L = hasher->L;
    lua_newtable(L);
    int by_path = lua_gettop(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_FILES);
    for (lua_pushnil(L); lua_next(L, by_path + 1); lua_pop(L, 1)) {
        OrrAssetId file = (OrrAssetId)lua_tointeger(L, -2);
        /* A shipped file and one of the scene's may have the same name. */
        lua_pushfstring(L, "%s%s", orr_files_is_shipped(orr_vm(L), file) ? "/" : "",
                        orr_files_name(orr_vm(L), file));
        lua_createtable(L, ORR_COUNT(parts), 0);
        for (size_t i = 0; i < ORR_COUNT(parts); i++) {
            orr_files_push_part(L, file, parts[i]);
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
        lua_rawset(L, by_path);
    }
    lua_pop(L, 1);
    add_value(hasher);
}

static int compare_timers(const void *a, const void *b) {
    uint64_t x = (*(const OrrTimer *const *)a)->order, y = (*(const OrrTimer *const *)b)->order;
    return (x > y) - (x < y);
}

static void add_instances_and_timers(Hasher *hasher, const OrrStage *stage) {
    lua_State *L = hasher->L;
    ORR_RESERVE(hasher->timers, stage->timer_count);
    for (uint32_t i = 0; i < stage->instances.count; i++) {
        const OrrScriptInstance *instance = &stage->instances.items[i];
        for (const OrrTimer *timer = instance->timers; timer; timer = timer->next)
            ORR_PUSH(hasher->timers, timer);
        if (i == 0 || instance->state == ORR_INSTANCE_GONE)
            continue;
        add_actor(hasher, instance->actor);
        add(hasher, instance->state);
        orr_instance_push_self(L, i);
        add_value(hasher);
    }
    qsort(hasher->timers.items, hasher->timers.count, sizeof(OrrTimer *), compare_timers);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_TIMERS);
    for (size_t i = 0; i < hasher->timers.count; i++) {
        lua_rawgetp(L, -1, hasher->timers.items[i]);
        add_value(hasher);
    }
    lua_pop(L, 1);
}

static void add_scripts(lua_State *L, void *user) {
    Hasher *hasher = user;
    const OrrStage *stage = orr_stage(orr_vm(L));
    const OrrSceneClock *clock = &stage->clock;
    hasher->L = L;
    orr_collector_collect(L); /* So that weak tables hold only what is alive, */
    lua_gc(L, LUA_GCSTOP);    /* and no address is used twice. */
    lua_newtable(L);
    add(hasher, (uint64_t)clock->frame);
    const double times[] = {clock->time, clock->dt, clock->scale, clock->rounding,
                            clock->unscaled_time};
    orr_digest_bytes(&hasher->digest, times, sizeof times);
    orr_digest_bytes(&hasher->digest, &stage->random, sizeof stage->random);
    name_library(hasher);
    add_files(hasher);
    add_instances_and_timers(hasher, stage);
    open_pending(hasher);
}

bool orr_scripts_hash(OrrScripts *scripts, uint64_t *out) {
    Hasher hasher = {.digest = orr_digest_begin(scripts->world, scripts->desc.assets)};
    bool ok = orr_vm_run(scripts, add_scripts, &hasher);
    *out = orr_digest_end(&hasher.digest);
    orr_map_free(&hasher.numbers);
    orr_map_free(&hasher.functions);
    free(hasher.timers.items);
    return ok;
}
