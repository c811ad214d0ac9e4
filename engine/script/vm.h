/* Private to script/: the Lua state and what hangs on it. */
#pragma once
#include "core/heap.h"
#include "core/text.h"
#include "script/calls.h"
#include "script/scripts.h"

#include <lauxlib.h>
#include <lua.h>

/* Integer keys of Lua's registry. */
enum {
    ORR_REGISTRY_GLOBALS = LUA_RIDX_LAST + 1, /* What each file's globals start as a copy of. */
    ORR_REGISTRY_VARIABLES,                   /* Declared variables: name to OrrItem. */
    ORR_REGISTRY_SOURCES,                     /* Chunk name to OrrAssetId. */
    ORR_REGISTRY_TEXTURES,                    /* OrrAssetId to its handle, weakly. */
    ORR_REGISTRY_ENTITY_MEMBERS,              /* Name to method, or to OrrComponentId. */
    ORR_REGISTRY_FILES,                       /* These belong to the stage: see script/stage.h. */
    ORR_REGISTRY_SELVES,
    ORR_REGISTRY_TIMERS,
    ORR_REGISTRY_END,
};

/* Whose code is running: an entity's script or, with no entity, a file as a whole. */
typedef struct OrrActor {
    OrrEntity entity;
    OrrAssetId file;
} OrrActor;

/* One call from the engine into a script. */
typedef struct OrrInvocation {
    OrrActor actor;
    const char *what; /* For tracebacks: "Update", "a timer". */
} OrrInvocation;

enum { ORR_MAX_INVOCATIONS = 64, ORR_REMEMBERED_PROBLEMS = 256 };

/* The part of the scripts' own state that is in the simulation. */
typedef struct OrrVmState {
    size_t lua_bytes;
    uint64_t next_serial;
    struct OrrStage *stage;
    OrrProblems problems;
    struct {
        uint64_t message, place; /* Hashes. */
    } reported[ORR_REMEMBERED_PROBLEMS];
} OrrVmState;

struct OrrScripts {
    lua_State *main;
    lua_State *volatile running; /* The thread whose code is running. */
    OrrWorld *world;
    OrrVmState *state;
    OrrInvocation invocations[ORR_MAX_INVOCATIONS];
    volatile int depth; /* How many of those are under way. */

    OrrScriptsDesc desc;
    OrrHeap heap;
    OrrArena state_arena;
    OrrArena scratch; /* For converted arguments. Not part of the simulation. */
    OrrText text;     /* For building a message or a line; never kept across a call into Lua. */
    const OrrObjectType *builtin_types[ORR_TYPE_ANY + 1];
    OrrTimer *task; /* The innermost task that has been resumed and has not yet yielded. */
    lua_State *task_thread;
    bool wants_yield; /* Set by Wait, for the bridge. */
};

static inline OrrScripts *orr_vm(lua_State *L) {
    return *(OrrScripts **)lua_getextraspace(L);
}

/* Runs the engine's own work on the running thread, where a Lua error is caught and logged. */
bool orr_vm_run(OrrScripts *scripts, void (*work)(lua_State *L, void *user), void *user);

/* When a table, function, thread or userdata was made, as a count that is the same in every run.
 * 0 for a value of any other kind. */
uint64_t orr_vm_serial(lua_State *L, int index);

/* Raises the error in the script that called the running C function. */
int orr_vm_raise(lua_State *L, const OrrError *err);

/* Gets a field as `table[name]` would, through __index tables, but runs no script code. */
int orr_vm_get_inherited(lua_State *L, int table, const char *name);
/* Replaces the table on top by its __index table; false, popping it, if it has none. */
bool orr_vm_step_to_parent(lua_State *L);
/* Pushes a shallow copy, without a metatable. */
void orr_vm_copy_table(lua_State *L, int table);
