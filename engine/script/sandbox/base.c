/* The basic functions through which a script could get at the collector, or run with no hook. */
#include "script/sandbox/library.h"
#include "script/vm/collector.h"
#include "script/vm/guard.h"
#include "script/vm/memory.h"
#include "script/vm/tables.h"

#include <limits.h>
#include <string.h>

/* Up to Lua 5.4.8, the collector misses a metatable that is given, in the middle of a cycle, to a
 * table that it has seen as all-weak. So from its second on, a table's metatable is also held by a
 * table with weak keys. The arguments are setmetatable's. */
static void anchor_metatable(lua_State *L) {
    static const char anchors = 0;
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &anchors) == LUA_TNIL) {
        lua_newtable(L);
        orr_vm_make_weak(L, "k");
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &anchors);
    }
    orr_table_put(L, lua_gettop(L), 1, 2);
}

static int set_metatable(lua_State *L) {
    int type = lua_type(L, 2);
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_argexpected(L, type == LUA_TNIL || type == LUA_TTABLE, 2, "nil or table");
    uint64_t *marks = orr_table_marks(L, 1);
    if (lua_getmetatable(L, 1)) {
        lua_pushliteral(L, "__metatable");
        if (lua_rawget(L, -2) != LUA_TNIL)
            return luaL_error(L, "cannot change a protected metatable");
        if (!lua_rawequal(L, 2, -2))
            *marks |= ORR_MARK_CHANGED_METATABLE;
    }
    /* Lua too looks for it only now, so one that is added later is never called. */
    lua_pushliteral(L, "__gc");
    if (type == LUA_TTABLE && lua_rawget(L, 2) != LUA_TNIL)
        return luaL_error(L, "__gc is not allowed, since the time limit could not stop it; use "
                             "OnDestroy or a <close> variable");
    if (*marks & ORR_MARK_CHANGED_METATABLE)
        anchor_metatable(L);
    if (type == LUA_TTABLE)
        orr_collector_add_metatable(L, 2);
    lua_settop(L, 2);
    lua_setmetatable(L, 1);
    return 1;
}

void orr_library_set_metatable(lua_State *L, int table) {
    table = lua_absindex(L, table);
    lua_pushliteral(L, "__gc");
    if (lua_istable(L, -2) && lua_rawget(L, -2) != LUA_TNIL) {
        lua_pushliteral(L, "__gc");
        lua_pushnil(L);
        lua_rawset(L, -4);
    }
    lua_pop(L, 1);
    if (lua_istable(L, -1))
        orr_collector_add_metatable(L, -1);
    lua_setmetatable(L, table);
}

/* A stop is raised inside the hook, so the script's handler would run with hooks off. */
static int handle_unless_stopping(lua_State *L) {
    if (!orr_guard_is_stopping(orr_vm(L))) {
        lua_pushvalue(L, lua_upvalueindex(1));
        lua_insert(L, 1);
        lua_call(L, 1, 1);
    }
    return 1;
}

/* The stack holds the handler, and then the results or the error. */
static int finish_xpcall(lua_State *L, int status, ORR_UNUSED lua_KContext context) {
    luaL_checkstack(L, 1, NULL);
    lua_pushboolean(L, status <= LUA_YIELD);
    lua_replace(L, 1);
    return lua_gettop(L);
}

static int xpcall(lua_State *L) {
    luaL_checktype(L, 2, LUA_TFUNCTION);
    *orr_thread_marks(L) |= ORR_MARK_USED_XPCALL;
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, handle_unless_stopping, 1);
    lua_copy(L, 1, 2);
    lua_replace(L, 1);
    return finish_xpcall(L, lua_pcallk(L, lua_gettop(L) - 2, LUA_MULTRET, 1, 0, finish_xpcall), 0);
}

static int to_string(lua_State *L) {
    luaL_checkany(L, 1);
    orr_library_to_string(L, 1, NULL);
    return 1;
}

static int collect_garbage(lua_State *L) {
    const char *option = luaL_optstring(L, 1, "collect");
    if (strcmp(option, "collect") == 0) {
        orr_collector_collect(L);
        lua_pushinteger(L, 0);
    } else if (strcmp(option, "count") == 0) {
        lua_pushnumber(L, lua_gc(L, LUA_GCCOUNT) + lua_gc(L, LUA_GCCOUNTB) / 1024.0);
    } else if (strcmp(option, "step") == 0) { /* A negative size would put collection off. */
        lua_Integer size = luaL_optinteger(L, 2, 0);
        if (orr_vm(L)->global->phase == ORR_LUA_PAUSE)
            orr_collector_prepare_cycle(orr_vm(L));
        lua_pushboolean(L, lua_gc(L, LUA_GCSTEP, (int)ORR_CLAMP(size, 0, INT_MAX)));
    } else if (strcmp(option, "isrunning") == 0) {
        lua_pushboolean(L, lua_gc(L, LUA_GCISRUNNING));
    } else {
        luaL_argerror(L, 1,
                      lua_pushfstring(L,
                                      "invalid option '%s': all scripts share the collector, so "
                                      "only collect, count, step and isrunning are allowed",
                                      option));
    }
    orr_guard_poll(L);
    return 1;
}

const luaL_Reg orr_library_base[] = {{"collectgarbage", collect_garbage},
                                     {"pairs", orr_library_pairs},
                                     {"setmetatable", set_metatable},
                                     {"tostring", to_string},
                                     {"xpcall", xpcall},
                                     {NULL, NULL}};
