#include "script/library.h"

#include <lualib.h>
#include <string.h>

static const char *const base_names[] = {
    "_VERSION", "assert",       "collectgarbage", "error",    "getmetatable", "ipairs",
    "next",     "pcall",        "rawequal",       "rawget",   "rawlen",       "rawset",
    "select",   "setmetatable", "tonumber",       "tostring", "type",         "xpcall"};

static const struct {
    const char *name;
    lua_CFunction open;
    const luaL_Reg *replacements;
} libraries[] = {
    {"coroutine", luaopen_coroutine, orr_library_coroutine},
    {"math", luaopen_math, orr_library_random},
    {"string", luaopen_string, NULL},
    {"table", luaopen_table, NULL},
    {"utf8", luaopen_utf8, NULL},
};

void orr_library_open(lua_State *L) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_GLOBALS);
    int globals = lua_gettop(L);
    luaL_requiref(L, LUA_GNAME, luaopen_base, false);
    for (size_t i = 0; i < ORR_COUNT(base_names); i++) {
        lua_getfield(L, -1, base_names[i]);
        lua_setfield(L, globals, base_names[i]);
    }
    lua_pushcfunction(L, orr_library_pairs);
    lua_setfield(L, globals, "pairs");
    for (size_t i = 0; i < ORR_COUNT(libraries); i++) {
        luaL_requiref(L, libraries[i].name, libraries[i].open, false);
        if (libraries[i].replacements)
            luaL_setfuncs(L, libraries[i].replacements, 0);
        lua_pushnil(L);
        lua_setfield(L, -2, "dump");
        lua_setfield(L, globals, libraries[i].name);
    }
    lua_settop(L, globals - 1);
}

void orr_library_push_globals(lua_State *L) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_GLOBALS);
    orr_vm_copy_table(L, -1);
    lua_remove(L, -2);
    for (size_t i = 0; i < ORR_COUNT(libraries); i++) {
        lua_getfield(L, -1, libraries[i].name);
        orr_vm_copy_table(L, -1);
        lua_setfield(L, -3, libraries[i].name);
        lua_pop(L, 1);
    }
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, LUA_GNAME);
}
