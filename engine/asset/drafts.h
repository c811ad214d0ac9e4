/* Texts that stand in for files: edits that have not been saved. Zeroed is empty. */
#pragma once
#include "core/memory.h"

typedef struct OrrDraft {
    char *path; /* Absolute. */
    char *text;
} OrrDraft;

typedef ORR_ARRAY(OrrDraft) OrrDrafts;

/* NULL if the file has none. */
const char *orr_drafts_get(const OrrDrafts *drafts, const char *path);
/* Copies the text. NULL takes the draft away. */
void orr_drafts_set(OrrDrafts *drafts, const char *path, const char *text);
void orr_drafts_free(OrrDrafts *drafts);
