/* Path resolution cache, with a history: where each name that a scene has asked for led, or why it
 * led nowhere. The states of the disk that it has seen are numbered, as epochs. A simulation keeps
 * its epoch, so asking again costs no trip to the disk, and a replay gets the same answers. */
#pragma once
#include "asset/asset.h"
#include "asset/files/roots.h"
#include "core/map.h"

#define ORR_LOOKUP_BUDGET (64 * ORR_MB)

/* A name, as the file `from` (which may be NULL) gives it. */
typedef struct OrrQuery {
    const OrrAssetKind *kind;
    const char *from, *name;
} OrrQuery;

typedef struct OrrLookupResult {
    uint64_t since; /* An epoch. */
    char *path;     /* NULL if it found nothing. */
    uint64_t stamp; /* Of that file. */
    OrrErrorCode code;
    char *message; /* Unless the code is ORR_OK: why the file was not found, or not understood. */
    uint64_t checked; /* For the caller's use. */
} OrrLookupResult;

typedef struct OrrLookup {
    const OrrAssetKind *kind;
    char *from, *name;
    OrrLookupResult *answers; /* Oldest first. Most have only one. */
    size_t answer_count;
} OrrLookup;

/* Set `roots` and `loaded`, and leave the rest zero. */
typedef struct OrrLookups {
    const OrrRoots *roots;
    const OrrMap *loaded; /* By orr_asset_key: not 0 for what is in the store. */
    ORR_ARRAY(OrrLookup) list;
    OrrMap places;
    uint64_t epoch; /* The newest. */
    size_t bytes;
} OrrLookups;

void orr_lookups_free(OrrLookups *lookups);

/* NULL if it has never been asked. Valid until the next change. */
OrrLookupResult *orr_lookups_get(const OrrLookups *lookups, OrrQuery query, uint64_t epoch);
/* Records what the disk has just said: `path` is NULL if it found nothing, and `err` if all went
 * well. If that is news, and `*epoch` is the newest, it moves on to a new one. False if it is not
 * recorded, so that a replay could not repeat it. */
bool orr_lookups_put(OrrLookups *lookups, OrrQuery query, const char *path, const OrrError *err,
                     uint64_t *epoch);

/* Which names to look up again. */
typedef struct OrrLookupScope {
    /* Whether to look again at a name that leads to this path, which is NULL for none. */
    bool (*is_due)(void *user, const char *path);
    void *user;
    bool retries_models; /* One that failed may have lacked a file that it names. */
} OrrLookupScope;

/* Asks the disk again, and begins a new epoch if any answer differs. */
void orr_lookups_refresh(OrrLookups *lookups, const OrrLookupScope *scope);

/* For loaded files, the paths that their names now lead to. Zeroed is empty. */
typedef struct OrrMoves {
    OrrMap places;
    ORR_ARRAY(const char *) paths; /* Borrowed. */
} OrrMoves;

const char *orr_moves_get(const OrrMoves *moves, const OrrAssetKind *kind,
                          const char *path); /* Or it. */
void orr_moves_set(OrrMoves *moves, const OrrAssetKind *kind, const char *path, const char *to);
void orr_moves_free(OrrMoves *moves);

/* Adds to `moves` where each loaded file has gone since `epoch`. One stays if any of its names
 * still leads to it. Returns whether a script could tell that any answer has changed. */
bool orr_lookups_compare(OrrLookups *lookups, uint64_t epoch, OrrMoves *moves);
