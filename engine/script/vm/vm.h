/* Private to script/: the Lua state and what hangs on it. */
#pragma once
#include "core/heap.h"
#include "core/map.h"
#include "core/text.h"
#include "platform/alarm.h"
#include "script/calls.h"
#include "script/lua54/layout.h"
#include "script/scripts.h"

#include <lauxlib.h>
#include <lua.h>

/* What the names of the engine's own scripts start with. */
#define ORR_SHIPPED_CHUNK "@<orrery>/"

/* Integer keys of Lua's registry. */
enum {
    ORR_REGISTRY_GLOBALS = LUA_RIDX_LAST + 1, /* What each file's globals start as a copy of. */
    ORR_REGISTRY_VARIABLES,                   /* Declared variables: name to OrrItem. */
    ORR_REGISTRY_SOURCES,                     /* Chunk name to OrrAssetId. */
    ORR_REGISTRY_TEXTURES,                    /* OrrAssetId to its handle, weakly. */
    ORR_REGISTRY_ENTITY_MEMBERS,              /* Name to method, or to OrrComponentId. */
    ORR_REGISTRY_METATABLES,                  /* These two are script/vm/collector.c's. */
    ORR_REGISTRY_PINS,
    ORR_REGISTRY_ADDRESSES, /* Each object that has been shown, weakly, to its address. */
    ORR_REGISTRY_TRACE,     /* These two are script/trace/trace.c's. */
    ORR_REGISTRY_ACCESSORS,
    ORR_REGISTRY_BIRTHPLACES,  /* A chain of calls, as bytes, to its number. */
    ORR_REGISTRY_OPEN_RECORDS, /* By depth. */
    ORR_REGISTRY_INTERNALS,    /* What the engine's own scripts get as their `...`. */
    ORR_REGISTRY_FILES,        /* These belong to the stage: see script/vm/stage_state.h. */
    ORR_REGISTRY_SELVES,
    ORR_REGISTRY_TIMERS,
    ORR_REGISTRY_LEVELS,
    ORR_REGISTRY_TWEAKS,
    ORR_REGISTRY_MADE,
    ORR_REGISTRY_COPIES,
    ORR_REGISTRY_RECORDS,
    ORR_REGISTRY_END,
};

/* Whose code is running: an entity's script or, with no entity, a file as a whole. */
typedef struct OrrActor {
    OrrEntity entity;
    OrrAssetId file;
} OrrActor;

/* Whether `group`, which with no entity is a whole file, includes the actor. */
static inline bool orr_actor_covers(OrrActor group, OrrActor actor) {
    return group.file == actor.file &&
           (orr_entity_is_none(group.entity) || orr_entity_equal(group.entity, actor.entity));
}

typedef enum OrrCallTiming {
    ORR_OWN_TIME,     /* It has a time limit of its own, and its failure is reported as its own. */
    ORR_CALLERS_TIME, /* Its failure becomes its caller's, so its time is too. */
} OrrCallTiming;

/* One call from the engine into a script. */
typedef struct OrrInvocation {
    OrrActor actor;
    const char *what; /* For tracebacks: "Update", "a timer". */
    OrrCallTiming timing;
    int64_t noticed, refund; /* Microseconds, kept by script/vm/guard.c. */
} OrrInvocation;

/* See script/vm/guard.h and script/vm/memory.h. None of it is part of the simulation. */
typedef struct OrrGuard {
    OrrAlarm alarm;
    volatile bool is_interrupt_pending, is_unlimited;
    volatile int stopped;       /* How deep the outermost stopped call is, from 1; 0 if none is. */
    volatile int overdue_rings; /* Since the last judgement, that found a call over its time. */
    char reason[320];
    int cause_at;                    /* In `reason`, after the place. */
    int64_t frame_start, call_start; /* Of the outermost call. */
    struct {
        OrrAssetId file;
        uint32_t count;
    } samples[64]; /* Whom the alarm found running in this frame. */
    size_t printed;
    int loading_levels;
    int coroutine_depth;   /* The depth at which a script resumed the running coroutine. */
    uintptr_t first_close; /* Where the outermost coroutine.close is on the C stack, or 0. */

    const void *call_name; /* Lua's "__call", which script/vm/guard.c takes away at times. */
    struct {
        uint8_t white; /* Tells one cycle from the next; 0 if the last ring found another phase. */
        int64_t last_ring_us, stall_us;
    } atomic; /* The collector's atomic phase, as script/vm/collector.c watches it. */
    volatile bool is_collector_stalled;

    bool is_over_memory;
    OrrAssetId suspect;  /* Stopped for memory that has not come back since. */
    size_t refused_size; /* Of the last request for more, if that was refused. */
    size_t fail_countdown;
    char refused_place[LUA_IDSIZE + 16];
} OrrGuard;

/* See script/trace/trace.h. */
typedef struct OrrTraceScope {
    size_t first; /* Its first entry. */
    uint64_t serial,
        entity_serial; /* Up to the one and below the other, things are older than it. */
    int64_t budget;    /* The instructions that it may yet look at. */
    int events;        /* The mask of its hook; 0 if no scope is open. */
} OrrTraceScope;

typedef struct OrrAddition {
    double left, right, sum; /* `right` is NaN for a subtraction. */
    bool is_default;         /* The sum stands in for nil. */
} OrrAddition;

/* It is empty between calls, and so no part of the simulation. */
typedef struct OrrTrace {
    OrrTraceScope scope;
    size_t count;
    OrrMap latest; /* A hash of an object and a key, to its last entry plus one. */
    OrrMap summed;
    OrrAddition additions[64]; /* A ring of the latest. */
    size_t addition_count;
    ORR_ARRAY(OrrTraceScope) lasting; /* Pairs: between them was made what outlasts every scope. */
    bool has_failed;                  /* For want of memory. */
    struct {
        lua_CFunction function;
        int table; /* Which argument. */
    } users[16];   /* Of tables, as a whole. */
} OrrTrace;

/* Where a set-up began: see script/stage/definition.h. */
typedef struct OrrDefining {
    size_t first_entry, first_site;
    uint64_t serial; /* Of the newest Lua object before it. */
} OrrDefining;

/* A late set-up that is under way: see script/stage/records.h. */
typedef struct OrrOpenRecord {
    struct OrrRecord *record;
    lua_State *thread;
    OrrDefining defining;
    OrrTraceScope outer;
} OrrOpenRecord;

/* See script/trace/birthplaces.h. */
typedef struct OrrBirthplaces {
    ORR_ARRAY(struct OrrBirthplace) list;
    ORR_ARRAY(struct OrrBirth) births; /* By entity index. */
} OrrBirthplaces;

enum { ORR_MAX_INVOCATIONS = 64, ORR_REMEMBERED_PROBLEMS = 256 };
enum { ORR_FIRST_OLD_TRIAL = 2, ORR_TRIAL_WORLDS = 6 };

/* The part of the scripts' own state that is in the simulation. */
typedef struct OrrVmState {
    size_t lua_bytes;
    size_t engine_bytes; /* Of those, what is kept for reloading, which the limit leaves out. */
    uint64_t next_serial;
    uint64_t library_serial; /* Objects up to this one are the engine's own. */
    struct OrrStage *stage;
    OrrBirthplaces birthplaces;
    OrrProblems problems;
    struct {
        uint64_t message, place; /* Hashes. */
    } reported[ORR_REMEMBERED_PROBLEMS];
} OrrVmState;

/* What the VM needs of the layers above it. */
typedef struct OrrVmHooks {
    void (*describe_value)(lua_State *L, int index, OrrError *err);
    void (*hint_for_error)(lua_State *L, lua_State *thread, const char *message, OrrError *hint);
    void (*stop_actor)(lua_State *L, OrrActor actor, const char *reason);
    lua_CFunction blame_memory;
    lua_Hook trace;
    void (*drop_records)(OrrScripts *scripts); /* Those that can no longer be ended. */
} OrrVmHooks;

struct OrrScripts {
    lua_State *main;
    lua_State *volatile running; /* The thread whose code is running. */
    OrrLuaGlobal *global;        /* NULL until its layout has been checked. */
    OrrLuaTable *metatables;     /* ORR_REGISTRY_METATABLES. */
    OrrWorld *world;             /* The current stage's. The running one is `desc.world`. */
    OrrWorld *defined;           /* As the set-up left it; NULL if the scene cannot be reloaded. */
    OrrWorld *base;              /* Likewise, before overrides, if there are any. */
    OrrWorld *trials[ORR_TRIAL_WORLDS]; /* To define things in. No part of the simulation. */
    struct {
        OrrWorld *base, *defined;
        uint64_t hash;
    } shown_level; /* Nor are these, which are made from one level's images for an editor. */
    struct OrrSubstreams *substreams; /* Those that the reload under way keeps, or NULL. */
    bool is_reloading;
    OrrExternalOwner keeper;  /* Zeroed if there is none. */
    uint64_t set_ups;         /* How many have begun, those of reloads included. */
    uint64_t standing_set_up; /* The last of those to succeed. */
    OrrVmState *state;
    OrrInvocation invocations[ORR_MAX_INVOCATIONS];
    volatile int depth; /* How many of those are under way. */
    uint64_t overflows; /* How many have been refused for being nested too deeply. */

    OrrGuard guard;
    OrrTrace trace;
    OrrOpenRecord open_records[ORR_MAX_INVOCATIONS];
    int open_record_count;
    struct OrrCosts *wanted_costs, *costs; /* The second is set only during a frame. */
    int runs;                              /* How many of orr_vm_run are under way. */
    uint64_t unrepeatable_events; /* Time-outs and the like, which a replay would not repeat. */

    OrrScriptsDesc desc;
    OrrVmHooks hooks;
    OrrText host_string; /* The last that a host program read. */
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

/* Every full userdata that a script can reach starts with this. */
typedef struct OrrObject {
    const OrrObjectType *type;
    uint64_t serial;
    _Alignas(8) unsigned char data[];
} OrrObject;

/* Runs the engine's own work on the running thread, where a Lua error is caught and logged. */
bool orr_vm_run(OrrScripts *scripts, void (*work)(lua_State *L, void *user), void *user);

/* Zeroed memory that lasts until the binding, or the orr_vm_run, that is under way ends. */
void *orr_scratch(OrrScripts *scripts, size_t count, size_t size, OrrError *err);

/* Calls a function of the engine's with `user` as its one argument, with no limit on memory. It
 * pushes the results or, if it fails, nothing. */
bool orr_vm_unlimited(lua_State *L, lua_CFunction function, void *user, int result_count);
void orr_vm_out_of_memory(lua_State *L) __attribute__((noreturn));

/* Unless it is there already. */
bool orr_vm_make_world(const OrrScripts *scripts, OrrWorld **world, OrrError *err);

/* Where the function at `index` was defined, and how many parameters and upvalues it has. */
static inline lua_Debug orr_vm_function_info(lua_State *L, int index) {
    lua_Debug info;
    lua_pushvalue(L, index);
    lua_getinfo(L, ">Su", &info);
    return info;
}

/* When a table, function, thread or userdata was made, as a count that is the same in every run.
 * 0 for a value of any other kind. */
uint64_t orr_vm_serial(lua_State *L, int index);

/* Writes "file:line: " for the innermost Lua function, or nothing, and returns the length. It does
 * not allocate. */
int orr_vm_place(lua_State *L, char *out, size_t size);
/* Replaces the value on top by the text. It cannot fail, though it may have to leave the value. */
void orr_vm_replace_error(lua_State *L, const char *message);

/* Raises the error in the script that called the running C function. */
_Noreturn int orr_vm_raise(lua_State *L, const OrrError *err);

/* Gets a field as `table[name]` would, through __index tables, but runs no script code. */
int orr_vm_get_inherited(lua_State *L, int table, const char *name);
/* Replaces the table on top by its __index table; false, popping it, if it has none. */
bool orr_vm_step_to_parent(lua_State *L);
/* Pushes a shallow copy, without a metatable. */
void orr_vm_copy_table(lua_State *L, int table);
/* The copy has room for that many times the keys, so that few share a slot. */
void orr_vm_copy_table_with_room(lua_State *L, int table, int room);
/* Sets every key to nil, which allocates nothing. A value that is no table is left alone. */
void orr_vm_empty_table(lua_State *L, int table);
void orr_vm_make_weak(lua_State *L, const char *mode); /* The table on top, with this __mode. */
