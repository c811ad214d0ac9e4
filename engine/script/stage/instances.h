/* Private to script/. Scripts on entities, and calls to their callbacks and the scene script's. */
#pragma once
#include "script/stage/stage.h"

/* The number of the entity's first instance, or of the actor's; 0 if there is none. */
uint32_t orr_instance_first(const OrrStage *stage, OrrEntity entity);
uint32_t orr_instance_find(const OrrStage *stage, OrrActor actor);

/* The entity's instance whose `self` is at `index`, or 0. */
uint32_t orr_instance_with_self(lua_State *L, OrrEntity entity, int index);

void orr_instance_push_self(lua_State *L, uint32_t number);

/* Pops a `self` and adds its instance, after all others. */
bool orr_instance_add(lua_State *L, OrrActor actor, OrrInstanceState state, uint32_t *out,
                      OrrError *err);
/* Ends its timers and forgets it, without calling OnDestroy. */
void orr_instance_remove(lua_State *L, uint32_t number);
/* Drops the gone instances once they are many. No script may be running. */
void orr_instances_compact(lua_State *L);

/* Renumbers the instances so that these come first. No script may be running. */
void orr_instances_put_first(lua_State *L, const uint32_t *numbers, size_t count);

/* Pops the explained error of one of the actor's calls, reports it, and pauses the instance. */
void orr_instance_fail(lua_State *L, OrrActor actor);

/* Pauses one instance, or all that a file has running, and reports why. It does not allocate. */
void orr_instances_stop(lua_State *L, OrrActor group, const char *reason);

/* Each calls a callback, if the script has it, with the values on top of the stack, which it pops.
 * A failure is reported and pauses the instance, or that callback of the scene script. With
 * `keep_result`, the function's result is pushed if and only if it was called and succeeded. */
bool orr_instance_call(lua_State *L, uint32_t number, const char *name, int arg_count,
                       bool keep_result);
bool orr_scene_call(lua_State *L, const char *name, int arg_count);
/* The same, but only a time-out or a memory stop pauses it, and its results are left pushed. */
void orr_scene_ask(lua_State *L, const char *name, int arg_count);

/* Whether any file but the scene script has a function of this name, or a level may. */
bool orr_any_entity_script_has(lua_State *L, const char *name);

/* Calls OnDestroy in the scripts of the entity and its descendants, and destroys them. */
bool orr_instances_destroy_entity(lua_State *L, OrrEntity entity, OrrError *err);
/* Calls OnDestroy, and removes the instance. */
void orr_instance_end(lua_State *L, uint32_t number);
/* Destroys an entity as if it had never been: no script is told. */
void orr_instances_discard_entity(lua_State *L, OrrEntity entity);
