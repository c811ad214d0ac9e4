/* Private to script/. Finds which script holds the most memory, stops it, and frees what it held.
 */
#pragma once
#include "script/vm/vm.h"

int orr_memory_blame(lua_State *L);
