/* Private to edit/. Replacing literals in the scene's scripts, and nothing else in them. */
#pragma once
#include "edit/state.h"
#include "script/literals.h"

typedef struct OrrPatch {
    size_t script, literal;
    char *text;
} OrrPatch;

typedef struct OrrPatchedScript {
    OrrAssetId file;
    OrrAsset *source; /* A reference to it as it was. */
    OrrSourceLiterals literals;
} OrrPatchedScript;

/* The loaded scripts of the scene's folder, and the patches so far. Later patches win. */
typedef struct OrrPatches {
    OrrEngine *engine;
    ORR_ARRAY(OrrPatchedScript) scripts;
    ORR_ARRAY(OrrPatch) list;
} OrrPatches;

/* It fails if a script on disk is not the one that is running. Free them even then. */
bool orr_patches_begin(OrrPatches *patches, OrrEngine *engine, OrrError *err);
void orr_patches_free(OrrPatches *patches);

/* A number is written in the manner of the one that it replaces. A string goes within the quotes.
 */
void orr_patches_add_number(OrrPatches *patches, size_t script, size_t literal, double number,
                            bool is_float);
void orr_patches_add_text(OrrPatches *patches, size_t script, size_t literal, const char *text);
void orr_patches_cut(OrrPatches *patches, size_t count);
bool orr_patches_are_in(const OrrPatches *patches, size_t script);
/* The literal's new text, or NULL. */
const char *orr_patches_find(const OrrPatches *patches, size_t script, size_t literal);

/* Reloads the scene with them, as orr_engine_try_draft does. */
bool orr_patches_try(const OrrPatches *patches);
/* Writes them to disk, all or none, takes that into the scene, and records the steps. */
bool orr_patches_save(const OrrPatches *patches, const char *label, OrrError *err);
