/* Gives running Lua objects what differs between their two definitions. */
#include "script/bind/bridge.h"
#include "script/reload/counts.h"
#include "script/reload/pairing.h"
#include "script/sandbox/library.h"
#include "script/trace/shallow_copy.h"

/* Pushes a list with four items for each paired variable: a new function that has it, its index
 * there, and its old and its new definition. */
static void share_variables(const OrrPairing *pairing) {
    lua_State *L = pairing->reload->L;
    int list = orr_table_push_new(L), function = list + 1, copy = list + 2, pair = list + 3;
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
            if (lua_rawgeti(L, pair, 3) != LUA_TNIL) /* Another function has listed it. */
                continue;
            lua_pushboolean(L, true);
            lua_rawseti(L, pair, 3);
            lua_pushvalue(L, function);
            lua_rawseti(L, list, ++count);
            lua_pushinteger(L, i);
            lua_rawseti(L, list, ++count);
            orr_table_get(L, pairing->old_copies, pair + 1);
            lua_rawgeti(L, -1, old_index);
            lua_rawseti(L, list, ++count);
            lua_rawgeti(L, copy, i);
            lua_rawseti(L, list, ++count);
        }
    }
}

static void merge_variables(OrrReload *reload, int list) {
    lua_State *L = reload->L;
    int top = lua_gettop(L);
    for (lua_Integer at = 1; lua_rawgeti(L, list, at) != LUA_TNIL; at += 4, lua_settop(L, top)) {
        for (int part = 1; part < 4; part++)
            lua_rawgeti(L, list, at + part);
        bool is_same = orr_same_value(L, -1, -2);
        bool is_built_in = lua_iscfunction(L, -1); /* Some are made anew each time. */
        const char *name = lua_getupvalue(L, top + 1, (int)lua_tointeger(L, top + 2));
        lua_pushvalue(L, top + 4);
        if (!orr_counts_carry_over(reload, name, top + 3, top + 5) && is_same)
            continue;
        lua_setupvalue(L, top + 1, (int)lua_tointeger(L, top + 2));
        if (!is_built_in)
            orr_summary_note(&reload->summary,
                             lua_isnil(L, top + 3) && lua_isfunction(L, top + 4) ? ORR_ADDED
                                                                                 : ORR_CHANGED,
                             name);
    }
    lua_settop(L, top);
}

/* Notes it by the name of a field or a variable that holds it, if there is one. */
static void note_table(const OrrTableMerge *merge) {
    enum { MOST_SEARCHES = 8 };
    lua_State *L = merge->reload->L;
    int holder = lua_gettop(L) + 1, copy = holder + 1;
    const char *name = NULL;
    if (merge->reload->summary.searches++ >= MOST_SEARCHES)
        return;
    for (lua_pushnil(L); !name && lua_next(L, merge->copies); lua_settop(L, holder)) {
        for (lua_pushnil(L); !name && lua_istable(L, copy) && lua_next(L, copy);
             lua_settop(L, copy + 1)) {
            if (!lua_rawequal(L, -1, merge->running))
                continue;
            if (lua_isfunction(L, holder))
                name = lua_getupvalue(L, holder, (int)lua_tointeger(L, -2));
            else if (lua_type(L, -2) == LUA_TSTRING)
                name = lua_tostring(L, -2);
        }
    }
    if (name)
        orr_summary_note(&merge->reload->summary, ORR_CHANGED, name);
    lua_settop(L, holder - 1);
}

/* What a set keeps about an entity stays gone with it. */
static bool is_gone_entity(const OrrTableMerge *merge, int key) {
    lua_State *L = merge->reload->L;
    OrrEntity entity =
        orr_handle_entity(lua_islightuserdata(L, key) ? lua_touserdata(L, key) : NULL);
    return entity.index && !orr_entity_is_alive(merge->reload->running.world, entity) &&
           !orr_table_has(L, merge->running, key);
}

/* Gives the running table what the new definition has under a key. True if that is a change that
 * the key cannot name. */
static bool merge_key(const OrrTableMerge *merge, int key) {
    lua_State *L = merge->reload->L;
    int old = lua_gettop(L) + 1, new = old + 1;
    orr_table_get(L, merge->old, key);
    orr_table_get(L, merge->new, key);
    bool is_same = orr_same_value(L, old, new);
    if ((is_same && !lua_isinteger(L, new)) || is_gone_entity(merge, key))
        return false;
    if (orr_is_metatable_key(L, key)) {
        orr_library_set_metatable(L, merge->running);
        return false;
    }
    orr_table_get(L, merge->running, key);
    lua_pushvalue(L, new);
    const char *name = lua_type(L, key) == LUA_TSTRING ? lua_tostring(L, key) : NULL;
    if (!orr_counts_carry_over(merge->reload, name, old, new + 1) && is_same)
        return false;
    lua_replace(L, new);
    if (lua_isnil(L, new) && lua_rawequal(L, old, new + 1) && orr_shared_list_stays(merge, old))
        return false;
    orr_table_put(L, merge->running, key, new);
    if (orr_same_value(L, -1, new) || lua_isfunction(L, old) || lua_isfunction(L, new))
        return false;
    if (name)
        orr_summary_note(&merge->reload->summary,
                         lua_isnil(L, old)   ? ORR_ADDED
                         : lua_isnil(L, new) ? ORR_REMOVED
                                             : ORR_CHANGED,
                         name);
    return !name;
}

void orr_merge_table(const OrrTableMerge *merge) {
    lua_State *L = merge->reload->L;
    bool is_list = orr_merge_list(merge), has_changed = is_list;
    int key = lua_gettop(L) + 1;
    for (lua_pushnil(L); lua_next(L, merge->new); lua_settop(L, key)) {
        orr_table_get(L, merge->old, key);
        if ((merge->reload->count_total || !orr_same_value(L, -1, -2)) &&
            !(is_list && lua_isinteger(L, key)))
            has_changed |= merge_key(merge, key);
    }
    for (lua_pushnil(L); lua_next(L, merge->old); lua_settop(L, key))
        if (orr_table_get(L, merge->new, key) == LUA_TNIL && !(is_list && lua_isinteger(L, key)))
            has_changed |= merge_key(merge, key);
    if (has_changed)
        note_table(merge);
}

void orr_reload_merge_values(const OrrComparison *comparison, const OrrPairing *pairing,
                             int extra) {
    lua_State *L = pairing->reload->L;
    share_variables(pairing);
    int variables = lua_gettop(L), table = variables + 1;
    for (int i = variables - extra; i <= variables; i++)
        lua_pushvalue(L, i);
    lua_pushvalue(L, orr_stage_table(&comparison->new, ORR_REGISTRY_MADE));
    lua_pushvalue(L, pairing->old_copies);
    lua_pushvalue(L, pairing->new_copies);
    for (int key = ORR_REGISTRY_FILES; key < ORR_REGISTRY_END; key++)
        lua_pushvalue(L, orr_stage_table(&pairing->reload->running, key));
    lua_pushvalue(L, pairing->reload->held);
    orr_reload_replace(pairing, lua_gettop(L) - variables);

    /* Now both definitions name the running objects and the new functions, and can be compared. */
    merge_variables(pairing->reload, variables);
    for (lua_pushnil(L); lua_next(L, pairing->new_copies); lua_settop(L, table))
        if (lua_istable(L, table) && orr_table_get(L, pairing->old_copies, table) == LUA_TTABLE)
            orr_merge_table(&(OrrTableMerge){pairing->reload, table, table + 2, table + 1,
                                             pairing->new_copies, pairing->old_copies});
    lua_settop(L, variables - 1 - extra);
}
