/* Private to script/. An order of table keys that is the same in every run: numbers, rising; then
 * strings, by their bytes; booleans; entities; and other values, oldest first. */
#pragma once
#include "script/vm/vm.h"

/* Pushes a list of the table's keys in that order, and returns their count. */
size_t orr_keys_push_sorted(lua_State *L, int table);
