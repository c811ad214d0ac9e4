/* Puts paired Lua objects in each other's places, and gives the running ones what differs between
 * their two definitions. */
#include "script/reload/reload.h"
#include "script/sandbox/library.h"
#include "script/stage/shallow_copy.h"

static bool is_reference(lua_State *L, int index) {
    return lua_type(L, index) > LUA_TSTRING;
}

/* Replaces the value on top if it has a replacement, and tells whether it had. */
static bool replace_top(lua_State *L, void *user) {
    if (!is_reference(L, -1))
        return false;
    lua_pushvalue(L, -1);
    bool has_replacement = lua_rawget(L, ((const OrrPairing *)user)->replacements) != LUA_TNIL;
    lua_remove(L, has_replacement ? -2 : -1);
    return has_replacement;
}

/* It leads the walk on as it goes, since going through tables is most of a large reload. */
static void replace_in_table(OrrWalk *walk, int table) {
    lua_State *L = walk->L;
    void *pairing = walk->user;
    int moved = table + 1, key = table + 2; /* Keys cannot be added while going through it. */
    lua_pushnil(L);
    for (lua_pushnil(L); lua_next(L, table); lua_settop(L, key)) {
        if (replace_top(L, pairing)) {
            lua_pushvalue(L, key);
            lua_pushvalue(L, -2);
            lua_rawset(L, table);
        }
        orr_walk_reach(walk, key + 1);
        if (!is_reference(L, key))
            continue;
        lua_pushvalue(L, key);
        bool has_moved = replace_top(L, pairing);
        orr_walk_reach(walk, -1);
        if (!has_moved)
            continue;
        if (lua_isnil(L, moved)) {
            lua_newtable(L);
            lua_replace(L, moved);
        }
        lua_insert(L, -2);
        lua_rawset(L, moved);
        lua_pushvalue(L, key);
        lua_pushnil(L);
        lua_rawset(L, table);
    }
    for (lua_pushnil(L); lua_istable(L, moved) && lua_next(L, moved); lua_rawset(L, table)) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
    }
    if (lua_getmetatable(L, table) && replace_top(L, pairing))
        orr_library_set_metatable(L, table);
    if (lua_getmetatable(L, table))
        orr_walk_reach(walk, -1);
}

static bool replace_within(OrrWalk *walk) {
    lua_State *L = walk->L;
    int object = lua_gettop(L);
    if (lua_istable(L, object)) {
        replace_in_table(walk, object);
        lua_settop(L, object);
        return false;
    }
    if (lua_isthread(L, object))
        orr_walk_locals(L, lua_tothread(L, object), replace_top, walk->user);
    for (int i = 1; lua_isfunction(L, object) && lua_getupvalue(L, object, i);
         i++, lua_settop(L, object))
        if (replace_top(L, walk->user))
            lua_setupvalue(L, object, i);
    for (int i = 1; lua_isuserdata(L, object) && lua_getiuservalue(L, object, i) != LUA_TNONE;
         i++, lua_settop(L, object))
        if (replace_top(L, walk->user))
            lua_setiuservalue(L, object, i);
    lua_settop(L, object);
    return true;
}

void orr_reload_replace(const OrrPairing *pairing, int count) {
    lua_State *L = pairing->reload->L;
    int top = lua_gettop(L);
    OrrWalk walk = orr_walk_begin(L, replace_within, (void *)pairing);
    for (int i = top - count + 1; i <= top; i++) {
        lua_pushvalue(L, i);
        orr_walk_from_unseen(&walk);
    }
    lua_settop(L, top - count);
}

/* Pushes a list with four items for each paired variable: a new function that has it, its index
 * there, and its old and its new definition. */
static void substream_variables(const OrrPairing *pairing) {
    lua_State *L = pairing->reload->L;
    lua_newtable(L);
    int list = lua_gettop(L), function = list + 1, copy = list + 2, pair = list + 3;
    lua_Integer count = 0;
    for (lua_pushnil(L); lua_next(L, pairing->new_copies); lua_settop(L, function)) {
        const void *id;
        for (int i = 1; lua_isfunction(L, function) && lua_istable(L, copy) &&
                        (id = lua_upvalueid(L, function, i));
             i++, lua_settop(L, copy)) {
            if (lua_rawgetp(L, pairing->variables, id) != LUA_TTABLE)
                continue;
            lua_rawgeti(L, pair, 1);
            lua_rawgeti(L, pair, 2);
            int old_index = (int)lua_tointeger(L, -1);
            lua_upvaluejoin(L, function, i, pair + 1, old_index);
            lua_pushvalue(L, function);
            lua_rawseti(L, list, ++count);
            lua_pushinteger(L, i);
            lua_rawseti(L, list, ++count);
            lua_pushvalue(L, pair + 1);
            lua_rawget(L, pairing->old_copies);
            lua_rawgeti(L, -1, old_index);
            lua_rawseti(L, list, ++count);
            lua_rawgeti(L, copy, i);
            lua_rawseti(L, list, ++count);
        }
    }
}

static void merge_variables(lua_State *L, int list) {
    int top = lua_gettop(L);
    for (lua_Integer at = 1; lua_rawgeti(L, list, at) != LUA_TNIL; at += 4, lua_settop(L, top)) {
        for (int part = 1; part < 4; part++)
            lua_rawgeti(L, list, at + part);
        if (!orr_same_value(L, -1, -2))
            lua_setupvalue(L, top + 1, (int)lua_tointeger(L, top + 2));
    }
    lua_settop(L, top);
}

/* The length of a table's list if that holds only entities and objects, each known by its identity,
 * and no other integer is a key; else -1. */
static lua_Integer length_as_list(lua_State *L, int table) {
    lua_Integer count = 0, length = (lua_Integer)lua_rawlen(L, table);
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (!lua_isinteger(L, -2))
            continue;
        lua_Integer key = lua_tointeger(L, -2);
        bool has_identity =
            lua_islightuserdata(L, -1) || lua_istable(L, -1) || lua_isfunction(L, -1);
        if (!has_identity || key < 1 || key > length) {
            lua_pop(L, 2);
            return -1;
        }
        count++;
    }
    return count == length ? length : -1;
}

/* Up to the first hole, since a table with holes can have any length at all. */
static bool lists_are_equal(lua_State *L, int a, int b) {
    bool equal = true, is_over = false;
    for (lua_Integer i = 1; equal && !is_over; i++, lua_pop(L, 2)) {
        is_over = lua_rawgeti(L, a, i) == LUA_TNIL;
        lua_rawgeti(L, b, i);
        equal = orr_same_value(L, -1, -2);
    }
    return equal;
}

/* Pushes a table from each item of the list to its place. */
static int push_places(lua_State *L, int list) {
    lua_newtable(L);
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, list); i > 0; i--) {
        lua_rawgeti(L, list, i);
        lua_pushinteger(L, i);
        lua_rawset(L, -3);
    }
    return lua_gettop(L);
}

static lua_Integer place_of(lua_State *L, int places, int list, lua_Integer i) {
    lua_rawgeti(L, list, i);
    lua_rawget(L, places);
    lua_Integer place = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return place;
}

/* Once a script has added to a list or removed from it, its indices no longer mean what they did in
 * the definition. So it loses the items that are no longer defined, and gains the newly defined,
 * each before the first item that follows it in the new definition or is in none. */
static void merge_list(lua_State *L, int running, int old, int new) {
    int top = lua_gettop(L), in_old = push_places(L, old), in_new = push_places(L, new);
    lua_Integer length = (lua_Integer)lua_rawlen(L, running), count = 0, next_new = 1;
    lua_Integer new_length = (lua_Integer)lua_rawlen(L, new), last_defined = 0;
    orr_vm_copy_table(L, running);
    int before = lua_gettop(L);
    for (lua_Integer i = 1; i <= length; i++)
        last_defined = place_of(L, in_old, before, i) ? i : last_defined;
    for (lua_Integer i = 1; i <= length + 1; i++) {
        lua_Integer place = i <= length ? place_of(L, in_new, before, i) : 0;
        for (; next_new < (i > last_defined ? new_length + 1 : place); next_new++) {
            if (!place_of(L, in_old, new, next_new)) {
                lua_rawgeti(L, new, next_new);
                lua_rawseti(L, running, ++count);
            }
        }
        if (i <= length && (place > 0) == (place_of(L, in_old, before, i) > 0)) {
            lua_rawgeti(L, before, i);
            lua_rawseti(L, running, ++count);
        }
    }
    for (; length > count; length--) {
        lua_pushnil(L);
        lua_rawseti(L, running, length);
    }
    lua_settop(L, top);
}

/* Gives the running table the value on top, under the key below it, and pops both. */
static void assign(lua_State *L, int running) {
    if (orr_is_metatable_key(L, -2)) {
        orr_library_set_metatable(L, running);
        lua_pop(L, 1);
    } else {
        lua_rawset(L, running);
    }
}

static void merge_table(lua_State *L, int running, int old, int new) {
    bool as_list = !lists_are_equal(L, old, new) && !lists_are_equal(L, old, running) &&
                   length_as_list(L, old) >= 0 && length_as_list(L, new) >= 0 &&
                   length_as_list(L, running) >= 0;
    if (as_list)
        merge_list(L, running, old, new);
    int key = lua_gettop(L) + 1;
    for (lua_pushnil(L); lua_next(L, new); lua_settop(L, key)) {
        lua_pushvalue(L, key);
        lua_rawget(L, old);
        if (!orr_same_value(L, -1, -2) && !(as_list && lua_isinteger(L, key))) {
            lua_pushvalue(L, key);
            lua_pushvalue(L, key + 1);
            assign(L, running);
        }
    }
    for (lua_pushnil(L); lua_next(L, old); lua_settop(L, key)) {
        lua_pushvalue(L, key);
        if (lua_rawget(L, new) == LUA_TNIL && !(as_list && lua_isinteger(L, key))) {
            lua_pushvalue(L, key);
            lua_pushnil(L);
            assign(L, running);
        }
    }
}

void orr_reload_merge_values(const OrrComparison *comparison, const OrrPairing *pairing,
                             int extra) {
    lua_State *L = pairing->reload->L;
    substream_variables(pairing);
    int variables = lua_gettop(L);
    for (int i = variables - extra; i <= variables; i++)
        lua_pushvalue(L, i);
    for (int key = ORR_REGISTRY_FILES; key < ORR_REGISTRY_END; key++)
        lua_pushvalue(L, orr_stage_table(&pairing->reload->running, key));
    lua_pushvalue(L, orr_stage_table(&comparison->new, ORR_REGISTRY_MADE));
    lua_pushvalue(L, pairing->old_copies);
    lua_pushvalue(L, pairing->new_copies);
    orr_reload_replace(pairing, lua_gettop(L) - variables);

    /* Now both definitions name the running objects and the new functions, and can be compared. */
    merge_variables(L, variables);
    for (lua_pushnil(L); lua_next(L, pairing->new_copies); lua_settop(L, variables + 1)) {
        lua_pushvalue(L, variables + 1);
        if (lua_istable(L, -1) && lua_rawget(L, pairing->old_copies) == LUA_TTABLE)
            merge_table(L, variables + 1, variables + 3, variables + 2);
    }
    lua_settop(L, variables - 1 - extra);
}
