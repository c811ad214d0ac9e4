/* The file that marks a folder as an exported game. A program that finds one beside it plays that
 * game, and a later export learns from it which files are its own. */
#pragma once
#include "core/text.h"
#include "platform/files.h"

#define ORR_MANIFEST_FILE "share/export.json"
#define ORR_GAME_FOLDER "share/game"

typedef struct OrrManifest {
    char name[256];
    char id[32];   /* Of its saved data. */
    OrrPath scene; /* In ORR_GAME_FOLDER. */
    int size[2];
    int64_t time_limit, memory_limit;
    OrrStrings files; /* From the exported folder. */
} OrrManifest;

bool orr_manifest_is_in(const char *folder);
bool orr_manifest_read(const char *folder, OrrManifest *out, OrrError *err);
bool orr_manifest_write(const char *folder, const OrrManifest *manifest, OrrError *err);
void orr_manifest_free(OrrManifest *manifest);
