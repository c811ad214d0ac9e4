/* Private to script/. Script files. Each is compiled and run once a stage, with globals of its own,
 * however many entities and `require` calls use it. A file is known by its source's asset id. */
#pragma once
#include "script/vm.h"

typedef enum OrrRole { ORR_ROLE_SCENE, ORR_ROLE_ENTITY, ORR_ROLE_MODULE } OrrRole;

/* A file's record is a Lua table with these keys. */
typedef enum OrrFilePart {
    ORR_FILE_GLOBALS = 1,
    ORR_FILE_VALUE,      /* What its top level returned, or true; nil until then. */
    ORR_FILE_ERROR,      /* Why its top level failed. */
    ORR_FILE_PATHS,      /* Names that it has used, to the OrrAssetId of each text. */
    ORR_FILE_PROPERTIES, /* See script/properties.h. Nil until it is first attached. */
    ORR_FILE_METATABLE,  /* Of its instances, if it returned a class. */
    ORR_FILE_SELF_SIZE,  /* How many fields its first instance had after Init. */
    ORR_FILE_PAUSED,     /* The set of the scene script's callbacks that failed; true for all. */
    ORR_FILE_PART_COUNT = ORR_FILE_PAUSED,
} OrrFilePart;

/* Runs the file's top level, unless that was done before. False, with the error pushed, if it
 * failed then or fails now. */
bool orr_files_load(lua_State *L, OrrAssetId file, OrrRole role);

/* Pushes a part, or nil, and returns its type. */
int orr_files_push_part(lua_State *L, OrrAssetId file, OrrFilePart part);
/* Pops a value into a part of a file, if that has a record. */
void orr_files_set_part(lua_State *L, OrrAssetId file, OrrFilePart part);

/* Pushes the function of this name from the class that the file returned, or else from its globals.
 * False, pushing nothing, if it has none. */
bool orr_files_push_callback(lua_State *L, OrrAssetId file, const char *name);

/* The file whose code called the running C function, or 0. */
OrrAssetId orr_files_calling(lua_State *L);
/* The file that a function's `source` stands for, or 0 for code from `load` or the console. */
OrrAssetId orr_files_of_source(lua_State *L, const char *source);
/* Finds an asset as the file `from` names it; 0 is the calling file. */
bool orr_files_find(lua_State *L, OrrAssetId from, OrrAssetKind kind, const char *name,
                    OrrAssetId *out, OrrError *err);

/* Collects garbage, and frees the textures and meshes that nothing uses. */
void orr_files_collect(lua_State *L);
/* The same, if enough of those have been made since last time. */
void orr_files_sweep_assets(lua_State *L);

const char *orr_files_name(const OrrScripts *scripts, OrrAssetId file);
/* Whether it is in the engine's scripts/. */
bool orr_files_is_shipped(const OrrScripts *scripts, OrrAssetId file);

/* What to add to the name of a script to attach: ".lua", unless it has a suffix. */
const char *orr_files_script_suffix(const char *name);
/* The file that `require` means: "ai.flock" is ai/flock.lua. False if that is too long. */
bool orr_files_module_path(OrrPath *out, const char *name);
