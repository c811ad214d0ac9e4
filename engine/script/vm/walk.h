/* Private to script/. Visits every table, function, thread and object that can be reached from some
 * values, each once, without recursing and without running script code. */
#pragma once
#include "script/vm/vm.h"

typedef struct OrrWalk {
    lua_State *L;
    /* May be NULL. It gets each on top of the stack, before what it refers to has been looked at.
     * It may change the value, must leave the stack as it was, and returns whether to go in. */
    bool (*visit)(struct OrrWalk *walk);
    void *user;
    bool is_thorough; /* It goes into what C functions hold, and weighs compiled code. */
    size_t bytes;     /* A rough sum of the memory of what has been reached, strings included. */

    int pending; /* The stack index of the list of what is still to visit. */
    lua_Integer pending_count;
    uint64_t *seen; /* A bit for every 16 bytes of the heap. */
    size_t seen_count;
} OrrWalk;

/* Pushes two values, which must stay on the stack for as long as the walk is used. */
OrrWalk orr_walk_begin(lua_State *L, bool (*visit)(OrrWalk *walk), void *user);
/* Keeps the walk out of the value at `index`, unless it is given to orr_walk_from. */
void orr_walk_exclude(OrrWalk *walk, int index);
/* For a visitor that goes through a value itself: has the one at `index` visited later. */
void orr_walk_reach(OrrWalk *walk, int index);
/* The same for the named variables and the functions of the main thread and of the walk's own. */
void orr_walk_reach_running(OrrWalk *walk);
/* Whether the value has been visited, or will be. One that is not in the heap has. */
bool orr_walk_has_reached(const OrrWalk *walk, int index);
/* Pops a value, and visits it and all that it leads to. */
void orr_walk_from(OrrWalk *walk);

/* The same, unless the walk has been there. */
void orr_walk_from_unseen(OrrWalk *walk);

/* Calls `each` with every local and temporary of a suspended thread on top of `L`. If it returns
 * true, the value that it left in that place is put back into the thread. */
void orr_walk_locals(lua_State *L, lua_State *thread, bool (*each)(lua_State *L, void *user),
                     void *user);
