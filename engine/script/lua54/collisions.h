/* Private to script/. Foresees a rehash that would take quadratic time.
 *
 * Lua places a number by its remainder, with no seed, so keys can be spread out at a table's size
 * and all collide at the next. Moving them is one step, which no hook interrupts. */
#pragma once
#include "script/lua54/layout.h"

/* Whether a request for a new block could be for a large table's hash part. */
static inline bool orr_is_large_hash_part(size_t size) {
    enum { FEWEST_NODES = 8192 };
    return size >= FEWEST_NODES * sizeof(OrrLuaNode) && size % sizeof(OrrLuaNode) == 0 &&
           __builtin_popcountll(size / sizeof(OrrLuaNode)) == 1;
}

/* For the allocator, given such a request. About how many microseconds the thread will spend on
 * keys that collide. */
int64_t orr_collisions_foresee(lua_State *L, size_t size);
