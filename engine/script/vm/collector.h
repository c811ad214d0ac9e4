/* Private to script/. Guards against two faults of Lua's garbage collector.
 *
 * A missed write barrier. If a metatable is its own __newindex, a write to that very field through
 * it applies the barrier to the wrong object, and the new value is freed while in use. No write can
 * be intercepted, so every metatable is traversed again in the atomic phase, and needs no barrier.
 *
 * Ephemeron chains. The atomic phase goes over the tables with weak keys once for each link of a
 * chain of key to value to key, and cannot be interrupted. A cycle that stalls there is given up,
 * and the live values of such tables are found in linear time and pinned. */
#pragma once
#include "script/vm/walk.h"

void orr_collector_open(lua_State *L);

/* Call before a table that scripts can reach becomes a metatable. */
void orr_collector_add_metatable(lua_State *L, int index);
/* Call between two cycles, when the phase is ORR_LUA_PAUSE. Safe in the allocator. */
void orr_collector_prepare_cycle(OrrScripts *scripts);

/* For each ring of the alarm. True if it gave a cycle up: orr_collector_collect must follow. */
bool orr_collector_watch(OrrScripts *scripts, int64_t now_us);
/* A full collection, which lets go of what is pinned and no longer alive. */
void orr_collector_collect(lua_State *L);

typedef struct OrrPinning {
    int pins;    /* A list of the values whose keys are alive. */
    int waiting; /* A key that has not been reached, to a list of its values. */
    lua_Integer count;
} OrrPinning;

/* A walk that, as the collector does, reaches nothing through weak references. It pushes four
 * values, which like `pinning` must stay for as long as it is used. */
OrrWalk orr_collector_begin_walk(lua_State *L, OrrPinning *pinning);
