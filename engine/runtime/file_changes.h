/* The first step of a reload: finds the files that differ from the store's, and swaps them in. A
 * file that is in mid-save, and a script that has been left empty, are no change. */
#pragma once
#include "runtime/simulation/simulation.h"

struct OrrEngine;

typedef enum OrrReadCause {
    ORR_READ_FOR_SAVE, /* The watch has told of one. */
    ORR_READ_FOR_SEEK,
    ORR_READ_ON_REQUEST, /* So a file that is open, or a scene's that is gone, is taken as it is. */
    ORR_READ_FOR_RESTART, /* So an empty script is too. */
} OrrReadCause;

/* A file that could not be read. It stops the reload only if the scene still needs it. */
typedef struct OrrUnreadable {
    OrrAssetId id;
    OrrError err;
} OrrUnreadable;

/* Zeroed is empty. */
typedef struct OrrFileChanges {
    ORR_ARRAY(OrrEdit) edits; /* Each holds a reference to its `before`. */
    ORR_ARRAY(OrrUnreadable) unreadable;
    bool needs_set_up;         /* Scripts could tell the difference. */
    OrrText summary, warnings; /* What came of them, as for OrrReloadDesc. */
} OrrFileChanges;

typedef struct OrrLastText {
    OrrAsset *version; /* A reference; NULL if the file has only ever had one. */
    bool has_warned;   /* That the file is empty. */
} OrrLastText;

/* The version of each text that was last applied, which a seek does not undo. Zeroed is empty. */
typedef struct OrrLastTexts {
    ORR_ARRAY(OrrLastText) list;
    OrrMap places; /* By path. */
} OrrLastTexts;

void orr_last_texts_free(OrrLastTexts *texts);

/* `before`, unless it holds a state already, is saved ahead of the first change. */
void orr_file_changes_take(struct OrrEngine *engine, OrrReadCause cause, OrrSavedState *before,
                           OrrFileChanges *changes);
/* Swaps in one version, and retains it. */
void orr_file_changes_add(OrrFileChanges *changes, OrrAssets *assets, OrrAssetId id,
                          OrrAsset *version);
/* Frees the lists. Call it once the changes have been applied, or have failed. */
void orr_file_changes_end(struct OrrEngine *engine, OrrFileChanges *changes, bool were_applied);
