/* Puts paired Lua objects in each other's places. */
#include "script/reload/pairing.h"
#include "script/sandbox/library.h"
#include "script/vm/walk.h"

static bool is_reference(lua_State *L, int index) {
    return lua_type(L, index) > LUA_TSTRING;
}

typedef struct Replacing {
    const OrrPairing *pairing;
    OrrWalk replaced; /* A set of what has a replacement, which is faster to ask than a table. */
} Replacing;

/* Replaces the value on top if it has a replacement, and tells whether it had. */
static bool replace_top(lua_State *L, void *user) {
    const Replacing *job = user;
    if (!is_reference(L, -1) || !orr_walk_has_reached(&job->replaced, -1))
        return false;
    bool has_replacement = orr_table_get(L, job->pairing->replacements, -1) != LUA_TNIL;
    lua_remove(L, has_replacement ? -2 : -1);
    return has_replacement;
}

/* Leads the walk to a key or a value, unless that has a replacement. */
static bool reach_unreplaced(OrrWalk *walk, void *object, uint8_t tag) {
    if (!(tag & ORR_TAG_OBJECT) || (tag & 15) == LUA_TSTRING)
        return true;
    orr_lua_push_object(walk->L, object, tag);
    bool stays = !orr_walk_has_reached(&((Replacing *)walk->user)->replaced, -1);
    if (stays)
        orr_walk_reach(walk, -1);
    orr_lua_thread(walk->L)->top--;
    return stays;
}

/* Going through tables is most of a large reload, and few hold anything to replace. */
static bool reach_all_unreplaced(OrrWalk *walk, const OrrLuaTable *table) {
    for (size_t i = 0, size = orr_lua_array_size(table); i < size; i++)
        if (!reach_unreplaced(walk, table->array[i].pointer, table->array[i].tag))
            return false;
    for (const OrrLuaNode *node = table->nodes, *end = node + orr_lua_node_count(table); node < end;
         node++)
        if (!orr_tag_is_nil(node->tag) &&
            (!reach_unreplaced(walk, node->value.pointer, node->tag) ||
             !reach_unreplaced(walk, node->key.pointer, node->key_tag)))
            return false;
    return !table->metatable || reach_unreplaced(walk, table->metatable, ORR_TAG_TABLE);
}

/* It leads the walk on as it goes. */
static void replace_in_table(OrrWalk *walk, int table) {
    lua_State *L = walk->L;
    void *job = walk->user;
    if (reach_all_unreplaced(walk, orr_lua_table(L, table)))
        return;
    int moved = table + 1, key = table + 2; /* Keys cannot be added while going through it. */
    lua_pushnil(L);
    for (lua_pushnil(L); lua_next(L, table); lua_settop(L, key)) {
        if (replace_top(L, job))
            orr_table_put(L, table, key, key + 1);
        orr_walk_reach(walk, key + 1);
        if (!is_reference(L, key))
            continue;
        lua_pushvalue(L, key);
        bool has_moved = replace_top(L, job);
        orr_walk_reach(walk, -1);
        if (!has_moved)
            continue;
        if (lua_isnil(L, moved)) {
            lua_newtable(L);
            lua_replace(L, moved);
        }
        lua_insert(L, -2);
        lua_rawset(L, moved);
        orr_table_remove(L, table, key);
    }
    if (lua_istable(L, moved))
        orr_table_put_all(L, table, moved);
    if (lua_getmetatable(L, table) && replace_top(L, job))
        orr_library_set_metatable(L, table);
    if (lua_getmetatable(L, table))
        orr_walk_reach(walk, -1);
}

static void replace_in_userdata(OrrWalk *walk, int object) {
    lua_State *L = walk->L;
    for (int i = 1; lua_getiuservalue(L, object, i) != LUA_TNONE; i++, lua_settop(L, object)) {
        bool is_replaced = replace_top(L, walk->user);
        orr_walk_reach(walk, -1);
        if (is_replaced)
            lua_setiuservalue(L, object, i);
    }
    lua_settop(L, object);
}

/* A record reaches a variable through a function that is in no definition. */
static void join_accessor(const OrrPairing *pairing, int function) {
    lua_State *L = pairing->reload->L;
    if (orr_lua_proto(L, function)->upvalue_count == 1 &&
        lua_rawgetp(L, pairing->variables, lua_upvalueid(L, function, 1)) == LUA_TTABLE) {
        lua_rawgeti(L, function + 1, 1);
        lua_rawgeti(L, function + 1, 2);
        lua_upvaluejoin(L, function, 1, function + 2, (int)lua_tointeger(L, -1));
    }
    lua_settop(L, function);
}

static bool replace_within(OrrWalk *walk) {
    lua_State *L = walk->L;
    const OrrPairing *pairing = ((const Replacing *)walk->user)->pairing;
    int object = lua_gettop(L);
    if (lua_isuserdata(L, object)) {
        replace_in_userdata(walk, object);
        return false;
    }
    if (pairing->newer_than && orr_vm_serial(L, object) <= pairing->newer_than)
        return false;
    if (pairing->closures && orr_lua_proto(L, object) &&
        !orr_table_has(L, pairing->new_copies, object) &&
        !orr_table_has(L, pairing->old_copies, object)) {
        lua_pushvalue(L, object);
        orr_list_append(L, pairing->closures);
    }
    if (lua_istable(L, object)) {
        replace_in_table(walk, object);
        lua_settop(L, object);
        return false;
    }
    if (pairing->variables && !pairing->is_linking && orr_lua_proto(L, object))
        join_accessor(pairing, object);
    if (lua_isthread(L, object))
        orr_walk_locals(L, lua_tothread(L, object), replace_top, walk->user);
    for (int i = 1; lua_isfunction(L, object) && lua_getupvalue(L, object, i);
         i++, lua_settop(L, object))
        if (replace_top(L, walk->user))
            lua_setupvalue(L, object, i);
    lua_settop(L, object);
    return true;
}

void orr_reload_replace(const OrrPairing *pairing, int count) {
    lua_State *L = pairing->reload->L;
    int top = lua_gettop(L);
    Replacing job = {pairing, orr_walk_begin(L, NULL, NULL)};
    for (lua_pushnil(L); lua_next(L, pairing->replacements); lua_pop(L, 1))
        orr_walk_exclude(&job.replaced, -2);
    OrrWalk walk = orr_walk_begin(L, replace_within, &job);
    for (int i = top - count + 1; i <= top; i++) {
        lua_pushvalue(L, i);
        orr_walk_from_unseen(&walk);
    }
    lua_settop(L, top - count);
}
