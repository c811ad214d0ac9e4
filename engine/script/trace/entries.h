/* Private to script/trace/. The trace's entries. */
#pragma once
#include "core/hash.h"
#include "script/trace/shallow_copy.h"
#include "script/trace/trace.h"
#include "script/vm/tables.h"

enum { ORR_ENTRY_CELLS = 3 };
enum { ORR_LONGEST_CHAIN = 64 }; /* Of parents or metatables that is followed. */

static inline bool orr_slot_is_whole(lua_State *L, int key) {
    return lua_islightuserdata(L, key) && lua_touserdata(L, key) == ORR_SLOT_WHOLE;
}

/* Whether an object, or the entity with a serial, is older than the open scope. */
bool orr_trace_is_older(lua_State *L, int index);
bool orr_trace_is_older_entity(const OrrTrace *trace, uint64_t serial);
bool orr_trace_is_older_object(const OrrTrace *trace, uint64_t serial);

/* Whether the open scope has an entry for a slot, by its hash. */
bool orr_trace_has_met(const OrrTrace *trace, uint64_t hash);
bool orr_trace_is_unmet_entity(const OrrScripts *scripts, OrrEntity entity);
/* Pops the entry's cells. */
void orr_trace_add_entry(lua_State *L, uint64_t hash);
