/* Private to script/. Rename detection. A name is taken to have become another if the places that
 * have lost the one are, for the most part, those that have gained the other. */
#pragma once
#include "script/reload/pairing.h"

typedef struct OrrRename {
    OrrAssetId file;
    char from[64], to[64];
    bool is_field;
    bool is_gone; /* The file assigned to it, and no longer has it at all. */
} OrrRename;

void orr_renames_find(OrrReload *reload);
bool orr_is_renamed_variable(const OrrReload *reload, OrrAssetId file, const char *from,
                             const char *to);

/* Renames the fields that no script names any more, in every table. */
void orr_rename_fields_everywhere(const OrrReload *reload);
/* Renames what is gone from a file in the running table below the top, and in its old copy:
 * globals, or else the fields of a `self`. */
void orr_rename_own_keys(const OrrPairing *pairing, OrrAssetId file, bool are_fields);
/* Renames the keys that the old copy of a table has and the new one has under their new names. */
void orr_rename_defined_keys(const OrrReload *reload, int running, int old, int new);
/* Replaces the key on top by its new name, if the table has taken that. */
void orr_rename_follow_key(const OrrReload *reload, int table);
