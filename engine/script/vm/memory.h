/* Private to script/. Lua's allocator, and the memory limit.
 *
 * Passing the limit does not refuse the allocation: whoever asks for the last byte is seldom the
 * one who holds the rest. It asks the guard for attention, which collects garbage and, if that is
 * not enough, stops whoever holds the most and takes it away. Only far beyond is a request refused.
 */
#pragma once
#include "script/vm/vm.h"

/* `user` is the OrrScripts. */
void *orr_memory_allocate(void *user, void *block, size_t old_size, size_t size);
void orr_memory_enforce(lua_State *L);
/* Replaces Lua's bare "not enough memory", on top, by a message that says where and why. */
void orr_memory_explain(lua_State *L);

/* A table's or a thread's marks, which are the top bits of the word that holds its serial. */
#define ORR_MARK_CHANGED_METATABLE (1ULL << 63)
#define ORR_MARK_TASK (1ULL << 62) /* A task's thread that a script has got hold of. */
#define ORR_MARK_STOPPED (1ULL << 61)
#define ORR_MARK_USED_XPCALL (1ULL << 60)
#define ORR_MARK_METATABLE (1ULL << 59) /* It is in ORR_REGISTRY_METATABLES. */
#define ORR_MARKS (31ULL << 59)

static inline uint64_t *orr_table_marks(lua_State *L, int index) {
    return (uint64_t *)lua_topointer(L, index) - 1;
}

static inline uint64_t *orr_thread_marks(lua_State *thread) {
    return (uint64_t *)lua_getextraspace(thread) - 1;
}

#define ORR_OVER_MEMORY_LIMIT                                                                      \
    "not enough memory: scripts are over their memory limit of %zu MB (--memory-limit)"
