/* Private to script/. Raw access to Lua tables. Tables, keys and values are given by stack index,
 * counted from the bottom, since most of these push before they use one. */
#pragma once
#include "script/vm/vm.h"

/* Pops a value on to the end of a list. */
static inline void orr_list_append(lua_State *L, int list) {
    lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1);
}

/* Up to the first hole, since a table with holes can have any length at all. */
static inline size_t orr_list_length(lua_State *L, int table) {
    lua_Integer length = 0;
    for (; lua_rawgeti(L, table, length + 1) != LUA_TNIL; lua_pop(L, 1))
        length++;
    lua_pop(L, 1);
    return (size_t)length;
}

/* Pushes table[key], and returns its type. */
static inline int orr_table_get(lua_State *L, int table, int key) {
    lua_pushvalue(L, key);
    return lua_rawget(L, table);
}

static inline bool orr_table_has(lua_State *L, int table, int key) {
    bool is_there = orr_table_get(L, table, key) != LUA_TNIL;
    lua_pop(L, 1);
    return is_there;
}

static inline void orr_table_put(lua_State *L, int table, int key, int value) {
    lua_pushvalue(L, key);
    lua_pushvalue(L, value);
    lua_rawset(L, table);
}

static inline void orr_table_put_all(lua_State *L, int table, int from) {
    int key = lua_gettop(L) + 1;
    for (lua_pushnil(L); lua_next(L, from); lua_pop(L, 1))
        orr_table_put(L, table, key, key + 1);
}

static inline void orr_table_remove(lua_State *L, int table, int key) {
    lua_pushvalue(L, key);
    lua_pushnil(L);
    lua_rawset(L, table);
}

static inline int orr_table_push_new(lua_State *L) {
    lua_newtable(L);
    return lua_gettop(L);
}

static inline size_t orr_table_count(lua_State *L, int table) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        count++;
    return count;
}

/* Pushes an entry of the registry's table at `key`, and returns its type. */
static inline int orr_entry_push(lua_State *L, int key, lua_Integer number) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, key);
    int type = lua_rawgeti(L, -1, number);
    lua_remove(L, -2);
    return type;
}

/* Pops a value into such an entry. */
static inline void orr_entry_set(lua_State *L, int key, lua_Integer number) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, key);
    lua_insert(L, -2);
    lua_rawseti(L, -2, number);
    lua_pop(L, 1);
}

/* The `__mode` of a table, or "". */
static inline const char *orr_table_weakness(lua_State *L, int table) {
    int type = lua_istable(L, table) ? luaL_getmetafield(L, table, "__mode") : LUA_TNIL;
    const char *mode = type == LUA_TSTRING ? lua_tostring(L, -1) : "";
    lua_pop(L, type == LUA_TNIL ? 0 : 1);
    return mode;
}
