/* Private to script/. While a set-up runs, its stage keeps a journal of the entities, instances and
 * timers that it makes; when it ends, copies of its Lua objects and of the world. That is the
 * definition, which a reload compares with the next. A late set-up uses the end of the journal
 * while it runs. None of this happens in a scene that cannot be reloaded. */
#pragma once
#include "script/stage/stage.h"

OrrDefining orr_definition_begin(lua_State *L);
/* Completes the stage's definition. `known` and `roots` are as for OrrCopier. */
void orr_definition_end(lua_State *L, OrrDefining defining, int known, int roots);
/* In place of that, for a level or a late set-up. It allocates nothing. */
void orr_definition_leave(lua_State *L, OrrDefining defining);

/* Notes what the entities of the scene or level that is loading are like, before its overrides. */
void orr_definition_hash_entities(const OrrScripts *scripts);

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
