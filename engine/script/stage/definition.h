/* Private to script/. While a set-up runs, its stage keeps a journal of the entities, instances and
 * timers that it makes; when it ends, copies of its Lua objects and of the world. That is the
 * definition, which a reload compares with the next. A file that is first loaded later adds its top
 * level to it. None of this happens in a scene that cannot be reloaded. */
#pragma once
#include "script/stage/stage.h"

typedef struct OrrDefining {
    size_t first_entry;
    uint64_t serial;  /* Of the newest Lua object before it. */
    int known, roots; /* As for OrrCopier. */
    OrrLateFile late;
    size_t borrowed_bytes; /* What a late file has added to `engine_bytes` while it loads. */
} OrrDefining;

OrrDefining orr_definition_begin(lua_State *L);
void orr_definition_end(lua_State *L, OrrDefining defining);

/* Lets go of it all, so that the next reload has to start the scene afresh. */
void orr_definition_forget(lua_State *L);

/* Of an entity that documents describe. A reload knows it by these, within its parent. */
typedef struct OrrOrigin {
    OrrEntity parent;
    OrrLayers layers;
    bool is_scripted; /* It is the root of a spawn, and is known as any that a script makes. */
} OrrOrigin;

/* `origin` is NULL for an entity that a script makes by itself. */
bool orr_definition_create_entity(lua_State *L, const char *name, const OrrOrigin *origin,
                                  OrrEntity *out, OrrError *err);
/* Each notes what is on top of the stack: a `self`, or a timer's object. */
void orr_definition_note_instance(lua_State *L, OrrActor actor);
void orr_definition_note_timer(lua_State *L);
