/* Private to script/. The part of Lua's standard library that scripts get. */
#pragma once
#include "script/vm.h"

/* Fills ORR_REGISTRY_GLOBALS. */
void orr_library_open(lua_State *L);

/* Pushes a fresh table of globals. Its libraries are copies, so no file can alter another's. */
void orr_library_push_globals(lua_State *L);

/* Replacements for stock functions, each group in the file of its name. */
extern const luaL_Reg orr_library_coroutine[], orr_library_random[];
int orr_library_pairs(lua_State *L);
