#include "asset/lookups.h"
#include "core/hash.h"
#include "platform/links.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROUNDS = 256 }; /* Files that name each other, in a chain. */

void orr_lookups_free(OrrLookups *lookups) {
    for (size_t i = 0; i < lookups->list.count; i++) {
        OrrLookup *lookup = &lookups->list.items[i];
        for (size_t j = 0; j < lookup->answer_count; j++) {
            free(lookup->answers[j].path);
            free(lookup->answers[j].message);
        }
        free(lookup->answers);
        free(lookup->from);
        free(lookup->name);
    }
    free(lookups->list.items);
    orr_map_free(&lookups->places);
}

static uint64_t key_of(OrrQuery query) {
    return orr_hash_string(orr_asset_key(query.kind, query.from ? query.from : ""), query.name);
}

static OrrLookup *find(const OrrLookups *lookups, OrrQuery query) {
    uint64_t place = orr_map_get(&lookups->places, key_of(query));
    return place ? &lookups->list.items[place - 1] : NULL;
}

static OrrLookupResult *answer_at(const OrrLookup *lookup, uint64_t epoch) {
    size_t place = lookup->answer_count - 1;
    while (place && lookup->answers[place].since > epoch)
        place--;
    return &lookup->answers[place];
}

OrrLookupResult *orr_lookups_get(const OrrLookups *lookups, OrrQuery query, uint64_t epoch) {
    const OrrLookup *lookup = find(lookups, query);
    return lookup ? answer_at(lookup, epoch) : NULL;
}

static bool is_same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static char *keep(OrrLookups *lookups, const char *text) {
    lookups->bytes += text ? strlen(text) + 1 : 0;
    return text ? orr_strdup(text) : NULL;
}

static uint64_t stamp_of(const OrrLookups *lookups, const char *path) {
    return path && !lookups->roots->pack ? orr_path_stamp(path) : 0;
}

static void add_answer(OrrLookups *lookups, OrrLookup *lookup, uint64_t since, const char *path,
                       const OrrError *err) {
    lookup->answers =
        orr_realloc(lookup->answers, lookup->answer_count + 1, sizeof(OrrLookupResult));
    lookup->answers[lookup->answer_count++] = (OrrLookupResult){
        since, keep(lookups, path), stamp_of(lookups, path), err ? err->code : ORR_OK,
        .message = keep(lookups, err ? err->message : NULL)};
    lookups->bytes += sizeof(OrrLookupResult);
}

static OrrLookup *add_lookup(OrrLookups *lookups, OrrQuery query, const char *path,
                             const OrrError *err) {
    if (lookups->bytes > ORR_LOOKUP_BUDGET)
        return NULL;
    OrrLookup lookup = {query.kind, keep(lookups, query.from), .name = keep(lookups, query.name)};
    add_answer(lookups, &lookup, lookups->epoch, path, err);
    lookups->bytes += sizeof lookup;
    ORR_PUSH(lookups->list, lookup);
    *orr_map_at(&lookups->places, key_of(query)) = lookups->list.count;
    return &lookups->list.items[lookups->list.count - 1];
}

bool orr_lookups_put(OrrLookups *lookups, OrrQuery query, const char *path, const OrrError *err,
                     uint64_t *epoch) {
    OrrLookup *lookup = find(lookups, query);
    if (!lookup)
        return add_lookup(lookups, query, path, err);
    OrrLookupResult *known = answer_at(lookup, *epoch);
    if (is_same_text(known->path, path) && is_same_text(known->message, err ? err->message : NULL))
        return true;
    if (*epoch == lookups->epoch && lookups->bytes <= ORR_LOOKUP_BUDGET)
        add_answer(lookups, lookup, *epoch = ++lookups->epoch, path, err);
    return false;
}

static bool is_loaded(const OrrLookups *lookups, const OrrAssetKind *kind, const char *path) {
    return orr_map_get(lookups->loaded, orr_asset_key(kind, path));
}

/* A loaded file's contents are the store's concern. Any other's may have shaped the scene. */
static bool refresh(OrrLookups *lookups, OrrLookup *lookup, const OrrLookupScope *scope) {
    OrrLookupResult *known = answer_at(lookup, lookups->epoch);
    OrrPath path;
    OrrError err;
    if (!scope->is_due(scope->user, known->path))
        return false;
    bool is_found = orr_roots_locate(lookups->roots, lookup->from, lookup->name, &path, &err);
    if (is_found ? !scope->is_due(scope->user, path.text) : !known->path && err.code == known->code)
        return false;
    if (is_found && is_same_text(known->path, path.text)) {
        uint64_t stamp = stamp_of(lookups, path.text);
        if (!known->code && is_loaded(lookups, lookup->kind, path.text))
            known->stamp = stamp;
        bool is_model = !lookup->kind->decode;
        if (known->stamp == stamp && !(known->code && is_model && scope->retries_models))
            return false;
    }
    add_answer(lookups, lookup, lookups->epoch + 1, is_found ? path.text : NULL,
               is_found ? NULL : &err);
    return true;
}

void orr_lookups_refresh(OrrLookups *lookups, const OrrLookupScope *scope) {
    bool has_news = false;
    for (size_t i = 0; i < lookups->list.count; i++)
        has_news |= refresh(lookups, &lookups->list.items[i], scope);
    lookups->epoch += has_news;
}

static const char *move_of(const OrrMoves *moves, const OrrAssetKind *kind, const char *path) {
    uint64_t place = orr_map_get(&moves->places, orr_asset_key(kind, path));
    return place && moves->paths.items ? moves->paths.items[place - 1] : NULL;
}

const char *orr_moves_get(const OrrMoves *moves, const OrrAssetKind *kind, const char *path) {
    const char *to = move_of(moves, kind, path);
    return to ? to : path;
}

void orr_moves_set(OrrMoves *moves, const OrrAssetKind *kind, const char *path, const char *to) {
    ORR_PUSH(moves->paths, to);
    *orr_map_at(&moves->places, orr_asset_key(kind, path)) = moves->paths.count;
}

void orr_moves_free(OrrMoves *moves) {
    orr_map_free(&moves->places);
    free(moves->paths.items);
    *moves = (OrrMoves){0};
}

/* The newest answer, from the place that the asking file has moved to. NULL if there is no room. */
static const OrrLookupResult *answer_after(OrrLookups *lookups, OrrQuery query,
                                           const OrrMoves *moves) {
    OrrPath path;
    OrrError err;
    if (query.from)
        query.from = orr_moves_get(moves, ORR_ASSET_TEXT, query.from);
    const OrrLookup *lookup = find(lookups, query);
    if (!lookup)
        lookup = orr_roots_find(lookups->roots, query.from, query.name, &path, &err)
                     ? add_lookup(lookups, query, path.text, NULL)
                     : add_lookup(lookups, query, NULL, &err);
    return lookup ? answer_at(lookup, lookups->epoch) : NULL;
}

/* That a picture or a model has gone matters only to a scene that shows it, which the store sees.
 */
static bool matters(const OrrLookups *lookups, const OrrAssetKind *kind, const OrrLookupResult *old,
                    const OrrLookupResult *new) {
    if (!old->path || new->path)
        return !is_same_text(old->path, new->path) || old->code != new->code ||
               old->stamp != new->stamp;
    return kind == ORR_ASSET_TEXT ||
           orr_roots_locate(lookups->roots, NULL, old->path, &(OrrPath){0}, &(OrrError){0});
}

/* One round: where files go, given where those that name them have gone. */
static bool find_moves(OrrLookups *lookups, size_t count, uint64_t epoch, const OrrMoves *known,
                       OrrMoves *out) {
    bool does_matter = false;
    for (size_t i = 0; i < count; i++) {
        OrrLookup lookup = lookups->list.items[i];
        OrrLookupResult old = *answer_at(&lookup, epoch);
        if (lookup.from && !is_loaded(lookups, ORR_ASSET_TEXT, lookup.from))
            continue;
        const OrrLookupResult *new =
            answer_after(lookups, (OrrQuery){lookup.kind, lookup.from, lookup.name}, known);
        does_matter = does_matter || !new || matters(lookups, lookup.kind, &old, new);
        if (new &&new->path && old.path &&is_loaded(lookups, lookup.kind, old.path) &&
            (!move_of(out, lookup.kind, old.path) || strcmp(old.path, new->path) == 0))
            orr_moves_set(out, lookup.kind, old.path, new->path);
    }
    return does_matter;
}

bool orr_lookups_compare(OrrLookups *lookups, uint64_t epoch, OrrMoves *moves) {
    size_t count = lookups->list.count, given = moves->paths.count;
    bool does_matter = false, is_settled = false;
    for (int round = 0; round < MOST_ROUNDS && !is_settled; round++) {
        OrrMoves found = {0};
        does_matter = find_moves(lookups, count, epoch, moves, &found);
        is_settled = true;
        for (size_t i = 0; i < count; i++) {
            const OrrAssetKind *kind = lookups->list.items[i].kind;
            const char *path = answer_at(&lookups->list.items[i], epoch)->path;
            uint64_t place = path ? orr_map_get(&moves->places, orr_asset_key(kind, path)) : 0;
            if (!path || (place && place <= given) ||
                !strcmp(orr_moves_get(&found, kind, path), orr_moves_get(moves, kind, path)))
                continue;
            orr_moves_set(moves, kind, path, orr_moves_get(&found, kind, path));
            is_settled = false;
        }
        orr_moves_free(&found);
    }
    return does_matter;
}
