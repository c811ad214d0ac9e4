/* Private to script/trace/. Reading the trace. */
#pragma once
#include "core/hash.h"
#include "script/trace/shallow_copy.h"
#include "script/trace/trace.h"
#include "script/vm/tables.h"

enum { ORR_ENTRY_CELLS = 3 };

static inline bool orr_slot_is_whole(lua_State *L, int key) {
    return lua_islightuserdata(L, key) && lua_touserdata(L, key) == ORR_SLOT_WHOLE;
}

/* Whether an object, or the entity with a serial, is older than the open scope. */
bool orr_trace_is_older(lua_State *L, int index);
bool orr_trace_is_older_entity(const OrrTrace *trace, uint64_t serial);
