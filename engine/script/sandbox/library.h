/* Private to script/. The part of Lua's standard library that scripts get.
 *
 * Hooks never fire inside C, so whatever a script can make long is replaced by a function that
 * polls the guard. Replacements behave as those of Lua 5.4.4 do, to the wording of their errors. */
#pragma once
#include "script/vm/vm.h"

/* Fills ORR_REGISTRY_GLOBALS. */
void orr_library_open(lua_State *L);

/* Pushes a fresh table of globals. Its libraries are copies, so no file can alter another's. */
void orr_library_push_globals(lua_State *L);

/* As luaL_tolstring, with a serial number where that gives an address. */
const char *orr_library_to_string(lua_State *L, int index, size_t *length);

/* As luaL_loadbufferx for text, but it raises if the running call is stopped meanwhile. The
 * name starts with `@` or `=`. */
int orr_library_compile(lua_State *L, const char *text, size_t length, const char *chunk_name);

/* As lua_setmetatable, for a table that scripts can reach, and so may have given a __gc. */
void orr_library_set_metatable(lua_State *L, int table);

/* Pushes a list of the table's keys in the order of pairs, and returns their count. */
size_t orr_keys_push_sorted(lua_State *L, int table);

/* Replacements for stock functions, each group in the file of its name; pairs is in key_order.c. */
extern const luaL_Reg orr_library_base[], orr_library_coroutine[], orr_library_math[],
    orr_library_string[], orr_library_table[];
int orr_library_pairs(lua_State *L);
int orr_library_load_text(lua_State *L); /* Its upvalue is the default environment. */

/* These two check the arguments of the stock function that is their upvalue, and then call it. */
int orr_library_format(lua_State *L);
int orr_library_bounded(lua_State *L);
