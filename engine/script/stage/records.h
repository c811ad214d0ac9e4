/* Private to script/. A *late set-up* is one that runs after the scene's own: a level, a script's
 * Init, a spawn, a file's top level, or a class's Init. Each leaves a *record* of what it was
 * given, what it read and wrote of older things, and what it made. From that a reload runs it
 * again, with the old code and with the new, and merges the difference as for any set-up.
 *
 * ORR_REGISTRY_RECORDS maps a record's key to it. There are none in a scene that cannot be
 * reloaded. */
#pragma once
#include "script/stage/stage.h"
#include "script/trace/trace.h"

typedef enum OrrRecordKind {
    ORR_RECORD_FILE,     /* Its key is the file's id; */
    ORR_RECORD_LEVEL,    /* its globals; */
    ORR_RECORD_INSTANCE, /* its `self`; */
    ORR_RECORD_SPAWN,    /* its root; */
    ORR_RECORD_OBJECT,   /* the object. */
} OrrRecordKind;

/* A userdata, with the user values below. */
typedef struct OrrRecord {
    OrrRecordKind kind;
    OrrActor actor;  /* Of a level or a spawn, its root and its file. */
    OrrEntity level; /* The root of the one that it was made in, or none. */
    uint64_t order;
    OrrSceneClock clock;
    OrrRandom random; /* As it began, like the next. */
    uint64_t last_address;
    OrrSubstream substream;
    OrrFootprint footprint;
    bool is_whole;     /* It ran to its end. */
    uint32_t failures; /* How many did not, of it and its parts. */
} OrrRecord;

enum {
    ORR_RECORD_KEY = 1,
    ORR_RECORD_GIVEN, /* A table: the properties by name, or else the arguments and their `n`. */
    ORR_RECORD_OUTER, /* The record that it is a part of, or nil. */
    ORR_RECORD_MADE,  /* Entities, timers and selves, in the order made; or nil. */
    ORR_RECORD_FOOTPRINT,  /* An entity's spare cell lists its scripts: each a file and a `self`. */
    ORR_RECORD_COPIES,     /* Of a level or a file: as ORR_REGISTRY_COPIES. */
    ORR_RECORD_SUBSTREAMS, /* Of a level: its instances', whose own records go when they do. */
    ORR_RECORD_USER_VALUES = ORR_RECORD_SUBSTREAMS,
};

static inline bool orr_stage_keeps_records(const OrrStage *stage) {
    return stage->has_definition && (stage->is_set_up || stage->is_trial);
}

/* `key` and `given` are stack indices, or 0. NULL if no record is kept, which `end` takes too. */
OrrRecord *orr_record_begin(lua_State *L, OrrRecordKind kind, OrrActor actor, int key, int given);
void orr_record_end(lua_State *L, OrrRecord *record, bool is_whole);
/* Gives up the open ones that an error or a yield has left behind. It allocates nothing. */
void orr_records_drop(OrrScripts *scripts);

/* Whether what the record at `index` set up is still there, and it is part of none that is. */
bool orr_record_is_alive(lua_State *L, int index);
bool orr_record_is_outermost(lua_State *L, int index);
/* Lets go of those whose spawns or objects are gone. No script may be running. */
void orr_records_sweep(lua_State *L);

/* Pushes what the `self` on top held when its set-up ended, or nil if that was not kept. */
void orr_record_push_defined_self(lua_State *L);

/* For class.lua, which calls it with a new object and its arguments, and closes the result when
 * Init ends. */
int orr_record_object(lua_State *L);
