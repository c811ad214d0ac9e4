#include "script/trace/shallow_copy.h"
#include "core/hash.h"
#include "script/bind/bridge.h"
#include "script/sandbox/library.h"
#include "script/vm/sources.h"
#include "script/vm/tables.h"

#include <string.h>

static void push_function_copy(lua_State *L, int function, int known) {
    lua_newtable(L);
    for (int i = 1; lua_getupvalue(L, function, i); i++) {
        lua_rawseti(L, -2, i);
        if (!known || lua_rawgetp(L, known, lua_upvalueid(L, function, i)) == LUA_TNIL) {
            lua_pushboolean(L, true);
            lua_rawseti(L, known ? -3 : -2, -i);
        }
        lua_pop(L, known ? 1 : 0);
    }
}

static bool is_struct(lua_State *L, int index) {
    bool is_timer = lua_getiuservalue(L, index, 1) != LUA_TNONE;
    lua_pop(L, 1);
    return !is_timer && !orr_to_object(L, index)->type->builtin;
}

bool orr_copy_push(lua_State *L, int index, int known) {
    index = lua_absindex(L, index);
    switch (lua_type(L, index)) {
    case LUA_TTABLE:
        orr_vm_copy_table(L, index);
        if (lua_getmetatable(L, index))
            lua_rawsetp(L, -2, ORR_COPY_METATABLE);
        return true;
    case LUA_TFUNCTION:
        if (lua_iscfunction(L, index))
            lua_pushboolean(L, true);
        else
            push_function_copy(L, index, known);
        return true;
    case LUA_TTHREAD:
        lua_pushboolean(L, true);
        return true;
    case LUA_TUSERDATA:
        if (!is_struct(L, index))
            return false;
        lua_pushlstring(L, (const char *)orr_to_object(L, index)->data,
                        lua_rawlen(L, index) - sizeof(OrrObject));
        return true;
    default:
        return false;
    }
}

static bool copy_if_new(OrrWalk *walk) {
    const OrrCopier *copier = walk->user;
    if (orr_vm_serial(walk->L, -1) <= copier->newer_than)
        return false;
    lua_pushvalue(walk->L, -1);
    if (orr_copy_push(walk->L, -1, copier->known))
        lua_rawset(walk->L, copier->copies);
    else
        lua_pop(walk->L, 1);
    return true;
}

static void walk_values(OrrWalk *walk, int registry_key) {
    lua_rawgeti(walk->L, LUA_REGISTRYINDEX, registry_key);
    for (lua_pushnil(walk->L); lua_next(walk->L, -2);)
        orr_walk_from_unseen(walk);
    lua_pop(walk->L, 1);
}

void orr_walk_stage(OrrWalk *walk) {
    static const OrrFilePart parts[] = {ORR_FILE_GLOBALS, ORR_FILE_VALUE, ORR_FILE_METATABLE};
    lua_State *L = walk->L;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_FILES);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        for (size_t i = 0; i < ORR_COUNT(parts); i++) {
            lua_rawgeti(L, -1, parts[i]);
            orr_walk_from_unseen(walk);
        }
    }
    lua_pop(L, 1);
    walk_values(walk, ORR_REGISTRY_SELVES);
    walk_values(walk, ORR_REGISTRY_TIMERS);
}

/* Of the value on top. A footprint has entities' images among its values. */
static bool is_raw_memory(lua_State *L) {
    bool has_metatable = lua_getmetatable(L, -1);
    lua_pop(L, has_metatable ? 1 : 0);
    return lua_type(L, -1) == LUA_TUSERDATA && !has_metatable;
}

void orr_copy_stage(lua_State *L, OrrCopier copier) {
    int top = lua_gettop(L);
    OrrWalk walk = orr_walk_begin(L, copy_if_new, &copier);
    orr_walk_stage(&walk);
    for (lua_pushnil(L); copier.roots && lua_next(L, copier.roots);) {
        if (is_raw_memory(L))
            lua_pop(L, 1);
        else
            orr_walk_from_unseen(&walk);
    }
    lua_settop(L, top);
}

static void revert_table(lua_State *L, int table, int copy) {
    int key = lua_gettop(L) + 1;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 2))
        if (orr_table_get(L, copy, key) == LUA_TNIL)
            orr_table_remove(L, table, key);
    for (lua_pushnil(L); lua_next(L, copy); lua_pop(L, 1))
        if (!orr_is_metatable_key(L, key))
            orr_table_put(L, table, key, key + 1);
    lua_rawgetp(L, copy, ORR_COPY_METATABLE);
    orr_library_set_metatable(L, table);
}

void orr_copy_revert(lua_State *L, int object, int copy) {
    OrrObject *value = orr_to_object(L, object);
    if (!value)
        revert_table(L, object, copy);
    else
        memcpy(value->data, lua_tostring(L, copy), lua_rawlen(L, copy));
}

bool orr_same_value(lua_State *L, int a, int b) {
    int type = lua_type(L, a);
    if (type != lua_type(L, b))
        return false;
    if (type == LUA_TNUMBER) {
        lua_Number x = lua_tonumber(L, a), y = lua_tonumber(L, b);
        return lua_isinteger(L, a) == lua_isinteger(L, b) &&
               (lua_rawequal(L, a, b) || (x != x && y != y));
    }
    const OrrObject *x = orr_to_object(L, a), *y = orr_to_object(L, b);
    if (x && y && x->type == y->type && x->type->builtin)
        return memcmp(x->data, y->data, x->type->size) == 0;
    return lua_rawequal(L, a, b);
}

uint64_t orr_hash_value(lua_State *L, int index) {
    const OrrObject *object = orr_to_object(L, index);
    size_t length;
    if (object && object->type->builtin)
        return orr_hash_bytes(object->type->builtin, object->data, object->type->size);
    if (lua_type(L, index) == LUA_TSTRING) {
        const char *text = lua_tolstring(L, index, &length);
        return orr_hash_bytes(0, text, length);
    }
    if (lua_isinteger(L, index))
        return orr_hash_mix(1, (uint64_t)lua_tointeger(L, index));
    if (lua_type(L, index) == LUA_TNUMBER)
        return orr_hash_bytes(2, &(double){lua_tonumber(L, index) + 0.0}, sizeof(double));
    return orr_hash_mix(3 + (uint64_t)lua_toboolean(L, index), (uintptr_t)lua_topointer(L, index));
}
