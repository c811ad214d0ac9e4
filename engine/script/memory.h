/* Private to script/. Lua's allocator, and the memory limit.
 *
 * Passing the limit does not refuse the allocation: whoever asks for the last byte is seldom the
 * one who holds the rest. It asks the guard for attention, which collects garbage and, if that is
 * not enough, stops whoever holds the most and takes it away. Only far beyond is a request refused.
 */
#pragma once
#include "script/vm.h"

void *orr_memory_allocate(void *scripts, void *block, size_t old_size, size_t size);
void orr_memory_judge(lua_State *L);
/* Replaces Lua's bare "not enough memory", on top, by a message that says where and why. */
void orr_memory_explain(lua_State *L);
