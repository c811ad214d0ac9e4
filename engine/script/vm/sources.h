/* Private to script/. Source files, by their asset ids: which one is running, what it names, and
 * its record in the stage. */
#pragma once
#include "script/vm/vm.h"

/* A file's record is a Lua table with these keys. */
typedef enum OrrFilePart {
    ORR_FILE_GLOBALS = 1,
    ORR_FILE_VALUE,      /* What its top level returned, or true; nil until then. */
    ORR_FILE_ERROR,      /* Why its top level failed. */
    ORR_FILE_PATHS,      /* Names that it has used, to the OrrAssetId of each text. */
    ORR_FILE_PROPERTIES, /* See script/stage/properties.h. Nil until it is first attached. */
    ORR_FILE_METATABLE,  /* Of its instances, if it returned a class. */
    ORR_FILE_SELF_SIZE,  /* How many fields its first instance had after Init. */
    ORR_FILE_PAUSED,     /* The set of the scene script's callbacks that failed; true for all. */
    ORR_FILE_PART_COUNT = ORR_FILE_PAUSED,
} OrrFilePart;

/* Pushes a part, or nil, and returns its type. */
int orr_files_push_part(lua_State *L, OrrAssetId file, OrrFilePart part);
/* Pops a value into a part of a file, if that has a record. */
void orr_files_set_part(lua_State *L, OrrAssetId file, OrrFilePart part);

/* The file whose code called the running C function, or 0. */
OrrAssetId orr_files_calling(lua_State *L);
/* The file that a function's `source` stands for, or 0 for code from `load` or the console. */
OrrAssetId orr_files_of_source(lua_State *L, const char *source);
/* Finds an asset as the file `from` names it; 0 is the calling file. */
bool orr_files_find(lua_State *L, OrrAssetId from, const OrrAssetKind *kind, const char *name,
                    OrrAssetId *out, OrrError *err);

const char *orr_files_name(const OrrScripts *scripts, OrrAssetId file);
