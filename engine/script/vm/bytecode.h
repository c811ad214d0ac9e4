/* Private to script/. Mends the wrong code that Lua's compiler makes, up to 5.4.7, for three kinds
 * of valid source. It goes by the code and not by the release, and leaves right code as it is. */
#pragma once
#include "script/vm/vm.h"

/* These two take the newly compiled chunk on top of the stack. */

/* Whether its source must be compiled again, as orr_bytecode_push_safe_source gives it. */
bool orr_bytecode_needs_safe_source(lua_State *L);
/* If the chunk is over a limit, it returns false, and a message has taken its place. */
bool orr_bytecode_repair(lua_State *L);

/* Takes valid source on top of the stack, and pushes source with the same meaning and lines. */
void orr_bytecode_push_safe_source(lua_State *L);
