/* Private to script/. Tells whether two Lua functions have the same code. */
#pragma once
#include "script/lua54/layout.h"

/* A hash of what a function does: its instructions, constants and inner functions, but not where in
 * its file it is. */
uint64_t orr_hash_code(const OrrLuaProto *proto);
/* The same, and the names of the variables that it shares. */
uint64_t orr_hash_code_and_names(const OrrLuaProto *proto);
