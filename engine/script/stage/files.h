/* Private to script/. Script files. Each is compiled and run once a stage, with globals of its own,
 * however many entities and `require` calls use it. A file is known by its source's asset id. */
#pragma once
#include "script/vm/sources.h"

typedef enum OrrRole { ORR_ROLE_SCENE, ORR_ROLE_ENTITY, ORR_ROLE_MODULE } OrrRole;

/* Runs the file's top level, unless that was done before. False, with the error pushed, if it
 * failed then or fails now. */
bool orr_files_load(lua_State *L, OrrAssetId file, OrrRole role);

/* Pushes a version of the file, compiled, or else the error. */
bool orr_files_compile(lua_State *L, OrrAssetId file, OrrAsset *source);
void orr_files_push_globals(lua_State *L); /* Fresh ones. */
/* Runs the top level of the call's file among the globals. It pushes the result, or the error. */
bool orr_files_run(lua_State *L, OrrInvocation call, int globals);

/* As below, from a table of globals alone. */
bool orr_files_push_global_function(lua_State *L, int globals, const char *name);
/* Pushes the function of this name from the class that the file returned, or else from its globals.
 * False, pushing nothing, if it has none. */
bool orr_files_push_callback(lua_State *L, OrrAssetId file, const char *name);

/* Collects garbage, and frees the textures and meshes that nothing uses. */
void orr_files_collect(lua_State *L);
/* The same, if enough of those have been made since last time. */
void orr_files_sweep_assets(lua_State *L);

/* Whether it is in the engine's scripts/. */
bool orr_files_is_shipped(const OrrScripts *scripts, OrrAssetId file);

/* What to add to the name of a script to attach: ".lua", unless it has a suffix. */
const char *orr_files_script_suffix(const char *name);
/* The file that `require` means: "ai.flock" is ai/flock.lua. False if that is too long. */
bool orr_files_module_path(OrrPath *out, const char *name);
