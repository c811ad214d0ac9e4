/* math.random, drawing from the stage's stream so that every set-up starts from the seed; the two
 * functions that loop over their arguments; and quicker forms of those that scenes call most. */
#include "script/lua54/layout.h"
#include "script/sandbox/library.h"
#include "script/vm/guard.h"
#include "script/vm/stage_state.h"

#include <math.h>

static int draw(lua_State *L) {
    OrrRandom *random = orr_stage_random(orr_stage(orr_vm(L)));
    int count = lua_gettop(L);
    if (count == 0) {
        lua_pushnumber(L, orr_random_unit(random));
        return 1;
    }
    uint64_t bits = orr_random_bits(random);
    if (count > 2)
        return luaL_error(L, "wrong number of arguments");
    lua_Integer low = count == 2 ? luaL_checkinteger(L, 1) : 1, high = luaL_checkinteger(L, count);
    if (count == 2 || high != 0) { /* math.random(0) is all 64 bits. */
        luaL_argcheck(L, low <= high, 1, "interval is empty");
        bits = orr_random_reduce(random, bits, (uint64_t)high - (uint64_t)low) + (uint64_t)low;
    }
    lua_pushinteger(L, (lua_Integer)bits);
    return 1;
}

static int seed(lua_State *L) {
    OrrRandom *random = orr_stage_random(orr_stage(orr_vm(L)));
    lua_Integer first, second = luaL_optinteger(L, 2, 0);
    if (lua_isnone(L, 1)) /* Stock Lua asks the clock, which could not be replayed. */
        first = (lua_Integer)orr_random_bits(random);
    else
        first = luaL_checkinteger(L, 1);
    *random = orr_random_seeded((uint64_t)first, (uint64_t)second);
    lua_pushinteger(L, first);
    lua_pushinteger(L, second);
    return 2;
}

/* They compare with `<`, so the arguments may be long strings, or have a metamethod. */
static inline int pick(lua_State *L, bool wants_greatest) {
    int best = 1, count = lua_gettop(L);
    luaL_argcheck(L, count > 0, 1, "value expected");
    for (int i = 2; i <= count; i++) {
        orr_guard_poll(L);
        if (lua_compare(L, wants_greatest ? best : i, wants_greatest ? i : best, LUA_OPLT))
            best = i;
    }
    lua_pushvalue(L, best);
    return 1;
}

static int greatest(lua_State *L) {
    return pick(L, true);
}

static int least(lua_State *L) {
    return pick(L, false);
}

/* A lone float is answered where it lies. */
static inline int apply(lua_State *L, double (*function)(double)) {
    OrrStackValue *slot = orr_lua_arguments(L);
    if (ORR_LIKELY(slot + 1 == orr_stack_top(L) && slot->tag == ORR_TAG_FLOAT)) {
        slot->number = function(slot->number);
        return 1;
    }
    lua_pushnumber(L, function(luaL_checknumber(L, 1)));
    return 1;
}

static double to_degrees(double radians) {
    return radians * (180 / ORR_PI);
}

static double to_radians(double degrees) {
    return degrees * (ORR_PI / 180);
}

#define OF_ONE_FLOAT(function)                                                                     \
    static int apply_##function(lua_State *L) {                                                    \
        return apply(L, function);                                                                 \
    }
OF_ONE_FLOAT(sin)
OF_ONE_FLOAT(cos)
OF_ONE_FLOAT(sqrt)
OF_ONE_FLOAT(to_degrees)
OF_ONE_FLOAT(to_radians)

const luaL_Reg orr_library_math[] = {
    {"sin", apply_sin},        {"cos", apply_cos}, {"sqrt", apply_sqrt}, {"deg", apply_to_degrees},
    {"rad", apply_to_radians}, {"max", greatest},  {"min", least},       {"random", draw},
    {"randomseed", seed},      {NULL, NULL}};
