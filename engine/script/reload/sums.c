/* A number that late set-ups add to, such as a score or the last id, has since been added to in
 * play too. So it gains the difference between what the old code added and what the new does. */
#include "script/reload/counts.h"
#include "script/reload/late.h"

/* Pushes the table and the key that stand for the slot of a footprint's item. */
static int push_slot(const OrrLate *late, int item) {
    lua_State *L = late->reload->L;
    if (lua_isfunction(L, item)) {
        lua_rawgetp(L, late->cells, lua_upvalueid(L, item, 1));
        lua_pushliteral(L, ORR_CELL_KEY);
    } else {
        lua_pushvalue(L, item);
        lua_pushvalue(L, item + 1);
    }
    return lua_gettop(L) - 1;
}

/* `operation` adds what the record added, or takes it away. */
static void count_record(const OrrLate *late, int gains, int record, int operation) {
    lua_State *L = late->reload->L;
    OrrFootprint counts = ((const OrrRecord *)lua_touserdata(L, record))->footprint;
    lua_getiuservalue(L, record, ORR_RECORD_FOOTPRINT);
    int footprint = lua_gettop(L);
    for (size_t i = 0; i < counts.writes; i++, lua_settop(L, footprint)) {
        int item = orr_footprint_push_item(L, footprint, counts.reads + i);
        int table = push_slot(late, item), key = table + 1, own = table + 2, gain = table + 3;
        if (!lua_istable(L, table))
            continue;
        if (orr_table_get(L, gains, table) == LUA_TNIL) {
            lua_pop(L, 1);
            orr_table_put(L, gains, table, orr_table_push_new(L));
        }
        if (orr_table_get(L, own, key) == LUA_TNIL) {
            lua_pushinteger(L, 0);
            lua_replace(L, gain);
        }
        if (i < counts.sums && !lua_isboolean(L, gain)) {
            lua_pushvalue(L, item + 3);
            if (!lua_isnil(L, item + 2)) {
                lua_pushvalue(L, item + 2);
                lua_arith(L, LUA_OPSUB);
            }
            lua_arith(L, operation);
        } else {
            lua_pushboolean(L, false);
        }
        orr_table_put(L, own, key, lua_gettop(L));
    }
}

int orr_sums_push_gains(const OrrLate *late, const OrrRecordGroup *group, const OrrTrial *new) {
    lua_State *L = late->reload->L;
    int gains = orr_table_push_new(L);
    for (lua_Integer place = 1; place <= (lua_Integer)group->count; place++, lua_settop(L, gains)) {
        if (lua_rawgeti(L, new->records, place) == LUA_TNIL ||
            lua_rawgeti(L, group->old.records, place) == LUA_TNIL)
            continue;
        count_record(late, gains, gains + 1, LUA_OPADD);
        count_record(late, gains, gains + 2, LUA_OPSUB);
    }
    return gains;
}

void orr_sums_apply(const OrrTableMerge *merge, int gains) {
    lua_State *L = merge->reload->L;
    int own = lua_gettop(L) + 1, key = own + 1, gain = own + 2, old = own + 3, running = own + 4,
        new = own + 5;
    bool has_any = orr_table_get(L, gains, merge->running) == LUA_TTABLE;
    for (lua_pushnil(L); has_any && lua_next(L, own); lua_settop(L, key)) {
        orr_table_get(L, merge->old, key);
        if (orr_table_get(L, merge->running, key) != LUA_TNUMBER || lua_isboolean(L, gain))
            continue;
        orr_table_get(L, merge->new, key);
        if (orr_counts_carry_over(merge->reload, NULL, old, running)) /* That merges it. */
            continue;
        lua_pushvalue(L, running);
        lua_pushvalue(L, gain);
        lua_arith(L, LUA_OPADD);
        if (lua_isnil(L, new) && lua_tonumber(L, -1) == 0) /* Nobody has added to it. */
            continue;
        int is_whole;
        lua_Integer whole = lua_tointegerx(L, -1, &is_whole);
        if (is_whole && lua_isinteger(L, new) && !lua_isinteger(L, gain)) /* A fraction has gone. */
            lua_pushinteger(L, whole);
        orr_table_put(L, merge->new, key, lua_tonumber(L, gain) == 0 ? running : lua_gettop(L));
        orr_table_put(L, merge->old, key, running);
    }
    lua_settop(L, own - 1);
}
