/* Change tracker. Finds what has changed in the entities that clients see, by comparing each that
 * the world lists as touched with a copy. So a reload or a rewind is a change like any other. What
 * a client predicts counts as no change. */
#pragma once
#include "asset/store.h"
#include "net/replication/update.h"
#include "world/changes.h"

typedef struct OrrMirror OrrMirror;

/* Most entities are at rest, and this tells so without a look at the far larger mirror. */
typedef struct OrrMirrorPlace {
    OrrMirror *mirror;
    uint32_t compared; /* The last tick at which it was. */
    bool is_touched;   /* Since then. */
    bool is_predicted; /* So a client may stray, though the entity stays as it is. */
} OrrMirrorPlace;

/* Set the first three, and zero the rest. */
typedef struct OrrMirrors {
    const OrrSchema *schema;
    OrrWorld *world;
    OrrAssets *assets;
    ORR_ARRAY(OrrMirrorPlace) by_index;
    OrrChangeReader reader;
    uint32_t tick;
    double time; /* The scene's. */
} OrrMirrors;

/* All who see an entity share its mirror. ORR_ROOT has one too. */
OrrMirror *orr_mirror_retain(OrrMirrors *mirrors, OrrEntity entity);
void orr_mirror_release(OrrMirrors *mirrors, OrrMirror *mirror);
void orr_mirrors_free(OrrMirrors *mirrors);

/* Call when the world is as the tick will send it. */
void orr_mirrors_begin_tick(OrrMirrors *mirrors);
/* What has changed since the tick before. Ask on every tick, while its mirror is held. */
OrrDirtyMask orr_mirror_changes(OrrMirrors *mirrors, OrrEntity entity);
/* Comparing waits mostly on memory. Call before each entity of a list, with the indices from it on,
 * to fetch what those a little further will need. */
void orr_mirrors_prefetch(const OrrMirrors *mirrors, const uint32_t *indices, size_t count);
/* Whether a group that has no bit of its own has changed at that tick or later. */
bool orr_mirror_has_changed(const OrrMirror *mirror, uint32_t group, uint32_t since);
/* Whether a new entity has the group right already. */
bool orr_mirror_is_default(const OrrMirrors *mirrors, OrrEntity entity, uint32_t group);

/* How often a position's step is halved, so that a parent's scale does not magnify it. */
int orr_fineness_of(const OrrWorld *world, OrrEntity entity);
