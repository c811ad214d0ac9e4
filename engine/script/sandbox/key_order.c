/* An order of table keys that is the same in every run: numbers, rising; then strings, by their
 * bytes; booleans; entities; and other values, oldest first. */
#include "script/bind/bridge.h"
#include "script/sandbox/library.h"
#include "script/vm/guard.h"
#include "script/vm/tables.h"

#include <string.h>

typedef enum Rank { NUMBER, STRING, BOOLEAN, ENTITY, OTHER_HANDLE, C_FUNCTION, OBJECT } Rank;

typedef struct Key {
    uint64_t order; /* For a string, its first bytes. */
    union {
        const char *text;
        lua_Integer integer; /* Tells apart integers that are one double. */
    };
    size_t length;
    uint32_t rank, place;
} Key;

/* Bits that sort as the number does. */
static uint64_t number_order(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits >> 63 ? ~bits : bits | 1ULL << 63;
}

static Key describe(lua_State *L, int index) {
    Key key = {.rank = OBJECT};
    const OrrWorld *world = orr_vm(L)->world;
    switch (lua_type(L, index)) {
    case LUA_TNUMBER:
        return (Key){.rank = NUMBER,
                     .order = number_order(lua_tonumber(L, index)),
                     .integer = lua_isinteger(L, index) ? lua_tointeger(L, index) : LUA_MAXINTEGER};
    case LUA_TSTRING:
        key.rank = STRING;
        key.text = lua_tolstring(L, index, &key.length);
        for (size_t i = 0; i < 8 && i < key.length; i++)
            key.order |= (uint64_t)(uint8_t)key.text[i] << (56 - 8 * i);
        return key;
    case LUA_TBOOLEAN:
        return (Key){.rank = BOOLEAN, .order = (uint64_t)lua_toboolean(L, index)};
    case LUA_TLIGHTUSERDATA: {
        const void *handle = lua_touserdata(L, index);
        OrrEntity entity = orr_handle_entity(handle);
        if (!orr_entity_is_alive(world, entity))
            return (Key){.rank = OTHER_HANDLE, .order = (uintptr_t)handle};
        return (Key){.rank = ENTITY,
                     .order = world->nodes[entity.index].serial,
                     .integer = orr_handle_component_plus_one(handle)};
    }
    default:
        if ((key.order = orr_vm_serial(L, index)))
            return key;
        return (Key){.rank = C_FUNCTION, .order = (uintptr_t)lua_topointer(L, index)};
    }
}

static bool is_before(const Key *a, const Key *b) {
    if (a->rank != b->rank || a->order != b->order)
        return a->rank != b->rank ? a->rank < b->rank : a->order < b->order;
    if (a->rank != STRING)
        return a->integer < b->integer;
    int difference = memcmp(a->text, b->text, ORR_MIN(a->length, b->length));
    return difference ? difference < 0 : a->length < b->length;
}

/* A merge sort between the two halves of `keys`. Returns the half that holds the result. */
static const Key *sort(lua_State *L, Key *keys, size_t count) {
    Key *from = keys, *to = keys + count;
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t start = 0; start < count; start += 2 * width) {
            orr_guard_poll_time(L);
            size_t middle = ORR_MIN(start + width, count), end = ORR_MIN(middle + width, count);
            for (size_t a = start, b = middle, i = start; i < end; i++)
                to[i] = from[b < end && (a == middle || is_before(&from[b], &from[a])) ? b++ : a++];
        }
        ORR_SWAP(to, from);
    }
    return from;
}

size_t orr_keys_push_sorted(lua_State *L, int table) {
    enum { ON_STACK = 32 };
    table = lua_absindex(L, table);
    size_t count = orr_table_count(L, table);
    lua_createtable(L, (int)count, 0);
    int list = lua_gettop(L);
    Key few[2 * ON_STACK];
    Key *keys = count > ON_STACK ? lua_newuserdatauv(L, 2 * count * sizeof *keys, 0) : few;

    /* Allocating may have collected some keys of a weak table; from here on nothing allocates. */
    count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        keys[count] = describe(L, -2);
        keys[count].place = (uint32_t)count;
        count++;
    }
    const Key *sorted = sort(L, keys, count);
    uint32_t *places = (uint32_t *)(sorted == keys ? keys + count : keys);
    for (size_t i = 0; i < count; i++)
        places[sorted[i].place] = (uint32_t)i + 1;
    lua_pushnil(L);
    for (size_t i = 0; i < count && lua_next(L, table); i++) {
        lua_copy(L, -2, -1);
        lua_rawseti(L, list, places[i]);
    }
    lua_settop(L, list);
    return count;
}

/* Its upvalues are the sorted keys and how many of them it has passed. */
static int next_sorted(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer place = lua_tointeger(L, lua_upvalueindex(2));
    while (lua_rawgeti(L, lua_upvalueindex(1), ++place) != LUA_TNIL) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, 1) != LUA_TNIL) {
            lua_pushinteger(L, place);
            lua_replace(L, lua_upvalueindex(2));
            return 2;
        }
        lua_pop(L, 2); /* It was cleared during the loop. */
    }
    return 1;
}

/* For a table whose own order is rising integers. */
static int next_rising(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer key = lua_tointegerx(L, 2, NULL) + 1;
    lua_pushinteger(L, key);
    if (ORR_LIKELY(lua_rawgeti(L, 1, key) != LUA_TNIL))
        return 2;
    lua_settop(L, 2);
    if (lua_next(L, 1))
        return 2;
    lua_pushnil(L);
    return 1;
}

static bool keys_are_rising(lua_State *L, int table) {
    if (!orr_lua_node_count(orr_lua_table(L, table)))
        return true;
    lua_Integer previous = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_settop(L, -2)) {
        lua_Integer key = lua_isinteger(L, -2) ? lua_tointegerx(L, -2, NULL) : 0;
        if (key <= previous || key == LUA_MAXINTEGER) {
            lua_pop(L, 2);
            return false;
        }
        previous = key;
    }
    return true;
}

static int finish_pairs(ORR_UNUSED lua_State *L, ORR_UNUSED int status,
                        ORR_UNUSED lua_KContext context) {
    return 3;
}

int orr_library_pairs(lua_State *L) {
    luaL_checkany(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(L, 1);
        lua_callk(L, 1, 3, 0, finish_pairs);
        return 3;
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    if (keys_are_rising(L, 1)) {
        lua_pushcfunction(L, next_rising);
    } else {
        orr_keys_push_sorted(L, 1);
        lua_pushinteger(L, 0);
        lua_pushcclosure(L, next_sorted, 2);
    }
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}
