/* The table functions that loop. A __len or an argument can make any of those loops endless. */
#include "core/hash.h"
#include "script/sandbox/library.h"
#include "script/vm/guard.h"

#include <limits.h>

enum { READ = 1, WRITE = 2, MEASURE = 4 };

/* Any value will do for a table if it has the metamethods for what is asked of it. */
static void check_list(lua_State *L, int argument, unsigned uses) {
    static const char *const events[] = {"__index", "__newindex", "__len"};
    for (size_t i = 0; i < ORR_COUNT(events) && !lua_istable(L, argument); i++) {
        if (!(uses >> i & 1))
            continue;
        if (luaL_getmetafield(L, argument, events[i]) == LUA_TNIL)
            luaL_checktype(L, argument, LUA_TTABLE);
        lua_pop(L, 1);
    }
}

static lua_Integer list_length(lua_State *L, unsigned uses) {
    if (!lua_istable(L, 1))
        check_list(L, 1, uses | MEASURE);
    return luaL_len(L, 1);
}

/* Pushes an item of the first argument. */
static inline void get(lua_State *L, lua_Integer index) {
    orr_guard_poll(L);
    lua_geti(L, 1, index);
}

static int insert(lua_State *L) {
    lua_Integer last = luaL_intop(+, list_length(L, READ | WRITE), 1), place = last;
    int count = lua_gettop(L);
    if (count == 3) {
        place = luaL_checkinteger(L, 2);
        luaL_argcheck(L, (lua_Unsigned)place - 1 < (lua_Unsigned)last, 2, "position out of bounds");
    } else if (count != 2) {
        return luaL_error(L, "wrong number of arguments to 'insert'");
    }
    for (; last > place; last--) {
        get(L, last - 1);
        lua_seti(L, 1, last);
    }
    lua_seti(L, 1, place);
    return 0;
}

static int remove_item(lua_State *L) {
    lua_Integer length = list_length(L, READ | WRITE), place = luaL_optinteger(L, 2, length);
    luaL_argcheck(L, place == length || (lua_Unsigned)place - 1 <= (lua_Unsigned)length, 2,
                  "position out of bounds");
    get(L, place);
    for (; place < length; place++) {
        get(L, place + 1);
        lua_seti(L, 1, place);
    }
    lua_pushnil(L);
    lua_seti(L, 1, place);
    return 1;
}

static int move(lua_State *L) {
    lua_Integer first = luaL_checkinteger(L, 2), last = luaL_checkinteger(L, 3);
    lua_Integer to = luaL_checkinteger(L, 4);
    int target = lua_isnoneornil(L, 5) ? 1 : 5;
    check_list(L, 1, READ);
    check_list(L, target, WRITE);
    if (first <= last) {
        lua_Unsigned span = (lua_Unsigned)last - (lua_Unsigned)first;
        luaL_argcheck(L, span < LUA_MAXINTEGER, 3, "too many elements to move");
        lua_Integer most = (lua_Integer)span;
        luaL_argcheck(L, to <= LUA_MAXINTEGER - most, 4, "destination wrap around");
        bool overlaps =
            first < to && to <= last && (target == 1 || lua_compare(L, 1, target, LUA_OPEQ));
        for (lua_Integer done = 0; done <= most; done++) {
            lua_Integer offset = overlaps ? most - done : done;
            get(L, first + offset);
            lua_seti(L, target, to + offset);
        }
    }
    lua_pushvalue(L, target);
    return 1;
}

static int concat(lua_State *L) {
    lua_Integer length = list_length(L, READ);
    size_t separator_length;
    const char *separator = luaL_optlstring(L, 2, "", &separator_length);
    lua_Integer first = luaL_optinteger(L, 3, 1), last = luaL_optinteger(L, 4, length);
    luaL_Buffer out;
    luaL_buffinit(L, &out);
    for (lua_Integer i = first; i <= last; i++) {
        get(L, i);
        if (!lua_isstring(L, -1))
            return luaL_error(L, "invalid value (%s) at index %I in table for 'concat'",
                              luaL_typename(L, -1), i);
        luaL_addvalue(&out);
        if (i == last) /* Which may be the largest integer. */
            break;
        luaL_addlstring(&out, separator, separator_length);
    }
    luaL_pushresult(&out);
    return 1;
}

static int unpack(lua_State *L) {
    lua_Integer first = luaL_optinteger(L, 2, 1);
    lua_Integer last = lua_isnoneornil(L, 3) ? luaL_len(L, 1) : luaL_checkinteger(L, 3);
    if (first > last)
        return 0;
    lua_Unsigned span = (lua_Unsigned)last - (lua_Unsigned)first;
    if (span >= INT_MAX || !lua_checkstack(L, (int)span + 1))
        return luaL_error(L, "too many results to unpack");
    for (int i = 0; i <= (int)span; i++)
        get(L, first + i);
    return (int)span + 1;
}

/* Sorting is quicksort on the median of three. Scripts come to rely on the order of ties, so it
 * makes the same comparisons as the stock sort, up to where that asks the clock for a pivot. */

typedef struct Sort {
    lua_State *L;
    bool has_comparator;
} Sort;

/* `a` and `b` count from the top of the stack. */
static inline bool is_less(Sort sort, int a, int b) {
    if (!sort.has_comparator)
        return lua_compare(sort.L, a, b, LUA_OPLT);
    lua_pushvalue(sort.L, 2);
    lua_pushvalue(sort.L, a - 1);
    lua_pushvalue(sort.L, b - 2);
    lua_call(sort.L, 2, 1);
    bool answer = lua_toboolean(sort.L, -1);
    lua_pop(sort.L, 1);
    return answer;
}

/* Pops the items that came from `lower` and then `upper`, each into the other's place. */
static inline void exchange(lua_State *L, lua_Integer lower, lua_Integer upper) {
    lua_seti(L, 1, lower);
    lua_seti(L, 1, upper);
}

/* The item at `place` is on top. If the one at `later` is less, they change places. Pops it. */
static void order_with(Sort sort, lua_Integer place, lua_Integer later) {
    get(sort.L, later);
    if (is_less(sort, -1, -2))
        exchange(sort.L, place, later);
    else
        lua_pop(sort.L, 2);
}

/* The ends are in order already. */
static void order_middle(Sort sort, lua_Integer low, lua_Integer middle, lua_Integer high) {
    get(sort.L, middle);
    get(sort.L, low);
    if (is_less(sort, -2, -1)) {
        exchange(sort.L, middle, low);
    } else {
        lua_pop(sort.L, 1);
        order_with(sort, middle, high);
    }
}

static void check_order(lua_State *L, bool is_within) {
    if (!is_within)
        luaL_error(L, "invalid order function for sorting");
}

/* Returns where the item at `middle` belongs, with none greater before it and none less after. */
static lua_Integer partition(Sort sort, lua_Integer low, lua_Integer middle, lua_Integer high) {
    lua_State *L = sort.L;
    lua_Integer parked = high - 1, up = low, down = parked;
    get(L, middle);
    lua_pushvalue(L, -1);
    get(L, parked);
    exchange(L, middle, parked);
    for (;;) {
        for (get(L, ++up); is_less(sort, -1, -2); get(L, ++up)) {
            check_order(L, up != parked);
            lua_pop(L, 1);
        }
        for (get(L, --down); is_less(sort, -3, -1); get(L, --down)) {
            check_order(L, down >= up);
            lua_pop(L, 1);
        }
        if (down < up)
            break;
        exchange(L, up, down);
    }
    lua_pop(L, 1);
    exchange(L, parked, up);
    return up;
}

/* After a lopsided split, `salt` is not 0, and picks the pivots of long ranges. */
static void sort_range(Sort sort, lua_Integer low, lua_Integer high, uint64_t salt) {
    enum { LONG_RANGE = 100, LOPSIDED = 128 };
    while (low < high) {
        lua_Integer span = high - low, middle = low + span / 2;
        get(sort.L, low);
        order_with(sort, low, high);
        if (span == 1)
            return;
        if (salt && span >= LONG_RANGE)
            middle = low + span / 4 + (lua_Integer)(salt % (uint64_t)(span / 2));
        order_middle(sort, low, middle, high);
        if (span == 2)
            return;
        lua_Integer pivot = partition(sort, low, middle, high);
        lua_Integer shorter = ORR_MIN(pivot - low, high - pivot);
        if (pivot - low < high - pivot) {
            sort_range(sort, low, pivot - 1, salt);
            low = pivot + 1;
        } else {
            sort_range(sort, pivot + 1, high, salt);
            high = pivot - 1;
        }
        if ((high - low) / LOPSIDED > shorter)
            salt = orr_hash_bytes(salt, &pivot, sizeof pivot);
    }
}

static int sort_list(lua_State *L) {
    lua_Integer length = list_length(L, READ | WRITE);
    if (length < 2)
        return 0;
    luaL_argcheck(L, length < INT_MAX, 1, "array too big");
    Sort sort = {L, !lua_isnoneornil(L, 2)};
    if (sort.has_comparator)
        luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_settop(L, 2);
    sort_range(sort, 1, length, 0);
    return 0;
}

const luaL_Reg orr_library_table[] = {
    {"concat", concat},  {"insert", insert}, {"move", move}, {"remove", remove_item},
    {"sort", sort_list}, {"unpack", unpack}, {NULL, NULL}};
