/* Private to script/. Shallow copies of Lua objects, which remember what a set-up left while the
 * objects themselves run on. A table of copies maps each object to:
 *
 *   a table       its keys and values, and its metatable under the key ORR_COPY_METATABLE
 *   a function    upvalue i at [i], and true at [-i] if that variable is one of its own making
 *   a struct      its bytes, as a string
 *   a coroutine   true, as for a C function
 *
 * Timers and immutable values have no copy. */
#pragma once
#include "script/vm/walk.h"

/* As a light userdata, it is no handle that a script can hold. */
#define ORR_COPY_METATABLE NULL

/* Pushes a copy of the object at `index`, or pushes nothing and is false. The variables in the set
 * at `known` (0: none) are not counted as a function's own. */
bool orr_copy_push(lua_State *L, int index, int known);

typedef struct OrrCopier {
    int copies, known;   /* Stack indices. */
    int roots;           /* That of a list of more values to start from, or 0. */
    uint64_t newer_than; /* Objects with a serial up to this are neither copied nor entered. */
} OrrCopier;

/* Each goes through all that can be reached from the current stage's files, instances and timers.
 */
void orr_walk_stage(OrrWalk *walk);
void orr_copy_stage(lua_State *L, OrrCopier copier);

/* Puts a table or a struct back as it was copied. */
void orr_copy_revert(lua_State *L, int object, int copy);

/* Whether two values are the same definition: as ==, without metamethods, except that 1 is not 1.0,
 * NaN is NaN, and vectors and colours go by value. */
bool orr_same_value(lua_State *L, int a, int b);
uint64_t orr_hash_value(lua_State *L, int index); /* Equal for those. */
static inline bool orr_is_metatable_key(lua_State *L, int index) {
    return lua_islightuserdata(L, index) && lua_touserdata(L, index) == ORR_COPY_METATABLE;
}
