/* Private to script/. The two halves of attaching a script. */
#pragma once
#include "script/vm/vm.h"

/* Runs the script's top level, if that has not run. A broken file is its own fault, not the
 * caller's: it is reported, and its instances wait for a good save. */
bool orr_attach_prepare(lua_State *L, OrrAssetId file, OrrError *err);
/* Adds the instance, with the properties of the table at `given` (0: none), runs its Init, and
 * pushes its `self`. */
bool orr_attach(lua_State *L, OrrActor actor, int given, OrrError *err);

/* Calls Init on a new instance, which must be the journal's last entry if there is one. Its
 * record keeps `given`, which is then not to be changed. */
void orr_attach_run_init(lua_State *L, uint32_t number, int self, int given);

/* The number of the entity's instance that is known by this name (NULL: any), or 0. */
uint32_t orr_attach_find(const OrrScripts *scripts, OrrEntity entity, const char *name);
/* Says that it has no such script, lists those that it has, and is false. */
bool orr_attach_refuse_name(const OrrScripts *scripts, OrrEntity entity, const char *name,
                            OrrError *err);
