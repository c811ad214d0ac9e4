/* Private to script/. Tells whether two Lua functions have the same code. */
#pragma once
#include "core/text.h"
#include "script/lua54/layout.h"

/* A hash of what the Lua function on top does: its instructions, constants and inner functions, but
 * not where in its file it is. `buffer` is scratch. */
uint64_t orr_hash_code(lua_State *L, OrrText *buffer);
