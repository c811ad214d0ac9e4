#include "script/sandbox/library.h"

#include <lualib.h>

/* Those that scripts get as they are. */
static const char *const base_names[] = {"_VERSION", "assert", "error",    "getmetatable", "ipairs",
                                         "next",     "pcall",  "rawequal", "rawget",       "rawlen",
                                         "rawset",   "select", "tonumber", "type"};

static const luaL_Reg string_wrappers[] = {{"char", orr_library_bounded},
                                           {"format", orr_library_format},
                                           {"pack", orr_library_bounded},
                                           {NULL, NULL}};
static const luaL_Reg utf8_wrappers[] = {{"char", orr_library_bounded}, {NULL, NULL}};

static const struct {
    const char *name;
    lua_CFunction open;
    const luaL_Reg *replacements, *wrappers;
} libraries[] = {
    {"coroutine", luaopen_coroutine, orr_library_coroutine, NULL},
    {"math", luaopen_math, orr_library_math, NULL},
    {"string", luaopen_string, orr_library_string, string_wrappers},
    {"table", luaopen_table, orr_library_table, NULL},
    {"utf8", luaopen_utf8, NULL, utf8_wrappers},
};

/* Lua makes these strings where it could not recover from a refused allocation. While they exist
 * already, making them allocates nothing. */
static void keep_unprotected_messages(lua_State *L) {
    static const char *const messages[] = {"error in error handling", "C stack overflow",
                                           "cannot resume dead coroutine",
                                           "cannot resume non-suspended coroutine"};
    for (size_t i = 0; i < ORR_COUNT(messages); i++) {
        lua_pushstring(L, messages[i]);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &messages[i]);
    }
}

/* Lua's own table of globals stays out of reach. It serves to name functions in error messages. */
static void open_base(lua_State *L, int globals) {
    luaL_requiref(L, LUA_GNAME, luaopen_base, false);
    for (size_t i = 0; i < ORR_COUNT(base_names); i++) {
        lua_getfield(L, -1, base_names[i]);
        lua_setfield(L, globals, base_names[i]);
    }
    for (lua_pushnil(L); lua_next(L, -2);) {
        lua_copy(L, -2, -1);
        lua_pushvalue(L, -1);
        lua_rawget(L, globals);
        lua_rawset(L, -4);
    }
    luaL_setfuncs(L, orr_library_base, 0);
    lua_pushvalue(L, globals);
    luaL_setfuncs(L, orr_library_base, 0);
    lua_pop(L, 2);
}

void orr_library_open(lua_State *L) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_GLOBALS);
    int globals = lua_gettop(L);
    keep_unprotected_messages(L);
    open_base(L, globals);
    for (size_t i = 0; i < ORR_COUNT(libraries); i++) {
        luaL_requiref(L, libraries[i].name, libraries[i].open, false);
        if (libraries[i].replacements)
            luaL_setfuncs(L, libraries[i].replacements, 0);
        for (const luaL_Reg *wrapper = libraries[i].wrappers; wrapper && wrapper->name; wrapper++) {
            lua_getfield(L, -1, wrapper->name);
            lua_pushcclosure(L, wrapper->func, 1);
            lua_setfield(L, -2, wrapper->name);
        }
        lua_pushnil(L);
        lua_setfield(L, -2, "dump");
        lua_setfield(L, globals, libraries[i].name);
    }
    /* Its __index is the original `string`, of which scripts see only copies. */
    lua_pushliteral(L, "string");
    lua_getmetatable(L, -1);
    lua_insert(L, -2);
    lua_setfield(L, -2, "__metatable");
    lua_settop(L, globals - 1);
}

void orr_library_push_globals(lua_State *L) {
    enum { ROOM = 4 }; /* Nearly every line of a script looks something up in these. */
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_GLOBALS);
    orr_vm_copy_table_with_room(L, -1, ROOM);
    lua_remove(L, -2);
    for (size_t i = 0; i < ORR_COUNT(libraries); i++) {
        lua_getfield(L, -1, libraries[i].name);
        orr_vm_copy_table_with_room(L, -1, ROOM);
        lua_setfield(L, -3, libraries[i].name);
        lua_pop(L, 1);
    }
    lua_pushvalue(L, -1);
    lua_pushcclosure(L, orr_library_load_text, 1);
    lua_setfield(L, -2, "load");
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, LUA_GNAME);
}
