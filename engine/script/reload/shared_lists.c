/* A list that is made on first use, as in `lists[name] = lists[name] or {}`, is defined by whoever
 * came first, but holds what others have added too. So when that definition comes or goes, only its
 * own items do. A file's globals, which have a metatable, and lists of plain values are taken to be
 * made so only by a late set-up. */
#include "script/reload/pairing.h"

static bool is_bare(lua_State *L, int index) {
    return lua_istable(L, index) && !orr_lua_table(L, index)->metatable;
}

/* Plain values may be the parts of one thing, such as a point. */
static bool is_list_of_things(lua_State *L, int index) {
    if (!is_bare(L, index))
        return false;
    int type = lua_rawgeti(L, index, 1);
    lua_pop(L, 1);
    return type == LUA_TFUNCTION || type == LUA_TTABLE || type == LUA_TLIGHTUSERDATA;
}

void orr_shared_lists_adopt(OrrPairing *pairing, int running, int old, int new) {
    lua_State *L = pairing->reload->L;
    int key = lua_gettop(L) + 1, defined = key + 1, list = key + 2;
    if (!is_bare(L, running))
        return;
    for (lua_pushnil(L); lua_next(L, new); lua_settop(L, key)) {
        if (!is_list_of_things(L, defined) || orr_table_has(L, old, key))
            continue;
        orr_table_get(L, running, key);
        if (!is_list_of_things(L, list) || orr_table_has(L, pairing->old_copies, list) ||
            !orr_table_has(L, pairing->new_copies, defined) ||
            orr_table_has(L, pairing->partners, defined))
            continue;
        orr_table_put(L, pairing->old_copies, list, orr_table_push_new(L));
        orr_table_put(L, old, key, list);
        lua_pushvalue(L, list);
        lua_pushvalue(L, defined);
        orr_pairing_add(pairing);
    }
}

bool orr_shared_list_stays(const OrrTableMerge *merge, int list) {
    lua_State *L = merge->reload->L;
    int defined = lua_gettop(L) + 1;
    bool stays =
        is_bare(L, list) && orr_table_get(L, merge->old_copies, list) == LUA_TTABLE &&
        (merge->is_late ? orr_list_length(L, defined) > 0
                        : is_bare(L, merge->running) && is_list_of_things(L, list) &&
                              is_list_of_things(L, defined)) &&
        orr_merge_list(&(OrrTableMerge){merge->reload, list, defined, orr_table_push_new(L)}) &&
        orr_list_length(L, list);
    lua_settop(L, defined - 1);
    return stays;
}
