#include "asset/drafts.h"

#include <stdlib.h>
#include <string.h>

static OrrDraft *find(const OrrDrafts *drafts, const char *path) {
    for (size_t i = 0; i < drafts->count; i++)
        if (strcmp(drafts->items[i].path, path) == 0)
            return &drafts->items[i];
    return NULL;
}

const char *orr_drafts_get(const OrrDrafts *drafts, const char *path) {
    const OrrDraft *draft = find(drafts, path);
    return draft ? draft->text : NULL;
}

void orr_drafts_set(OrrDrafts *drafts, const char *path, const char *text) {
    OrrDraft *draft = find(drafts, path), old = {0};
    if (draft) {
        old = *draft;
        *draft = drafts->items[--drafts->count];
    }
    if (text)
        ORR_PUSH(*drafts, (OrrDraft){orr_strdup(path), orr_strdup(text)});
    free(old.path);
    free(old.text);
}

void orr_drafts_free(OrrDrafts *drafts) {
    for (size_t i = 0; i < drafts->count; i++) {
        free(drafts->items[i].path);
        free(drafts->items[i].text);
    }
    free(drafts->items);
    *drafts = (OrrDrafts){0};
}
