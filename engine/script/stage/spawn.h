/* Private to script/. Making what templates and the scene file describe. */
#pragma once
#include "script/stage/stage.h"

OrrDocumentContext orr_spawn_context(const OrrScripts *scripts);
/* From the root of the scene or the level that is being set up. */
OrrPaths orr_stage_paths(OrrScripts *scripts);

/* Makes an instance of a template. After a failure, nothing of it is left. */
bool orr_spawn(lua_State *L, OrrAssetId template, const char *name, OrrEntity *out, OrrError *err);
/* Makes the entities of the stage's scene file, and applies its settings. */
bool orr_spawn_scene(lua_State *L, OrrError *err);

/* A section of a document that gives a script its properties. */
typedef struct OrrPropertySource {
    const OrrDocumentContext *context;
    OrrAssetId document_file, script;
    OrrEntity top; /* Paths of entities are tried below it first. */
} OrrPropertySource;

/* Finds the script that a document's `key` names, and runs its top level if that has not run. */
bool orr_spawn_find_script(lua_State *L, OrrPropertySource *giving, const char *key, OrrError *err);
/* Checks the properties, and sets them in the table on top. An unknown one is a warning. */
bool orr_spawn_give(lua_State *L, const OrrPropertySource *giving, json_t *properties,
                    OrrError *err);
