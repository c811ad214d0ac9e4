/* Change tracker. Finds what has changed in the entities that clients see, by comparing each that
 * the world lists as touched with a copy. So a reload or a rewind is a change like any other. What
 * a client predicts counts as no change. */
#pragma once
#include "asset/store.h"
#include "net/replication/update.h"
#include "world/changes.h"

typedef struct OrrTrackedEntity OrrTrackedEntity;

/* Most entities are at rest, and this tells so without a look at the far larger tracked entity. */
typedef struct OrrTrackerEntry {
    OrrTrackedEntity *tracked;
    uint32_t compared; /* The last tick at which it was. */
    bool is_touched;   /* Since then. */
    bool is_predicted; /* So a client may stray, though the entity stays as it is. */
} OrrTrackerEntry;

/* Set the first three, and zero the rest. */
typedef struct OrrChangeTracker {
    const OrrSchema *schema;
    OrrWorld *world;
    OrrAssets *assets;
    ORR_ARRAY(OrrTrackerEntry) by_index;
    OrrChangeReader reader;
    uint32_t tick;
    double time; /* The scene's. */
} OrrChangeTracker;

/* All who see an entity share one record of it. ORR_ROOT has one too. */
OrrTrackedEntity *orr_tracker_retain(OrrChangeTracker *tracker, OrrEntity entity);
void orr_tracker_release(OrrChangeTracker *tracker, OrrTrackedEntity *tracked);
void orr_tracker_free(OrrChangeTracker *tracker);

/* Call when the world is as the tick will send it. */
void orr_tracker_begin_tick(OrrChangeTracker *tracker);
/* What has changed since the tick before. Ask on every tick, while its record is held. */
OrrDirtyMask orr_tracker_changes(OrrChangeTracker *tracker, OrrEntity entity);
/* Comparing waits mostly on memory. Call before each entity of a list, with the indices from it on,
 * to fetch what those a little further will need. */
void orr_tracker_prefetch(const OrrChangeTracker *tracker, const uint32_t *indices, size_t count);
/* Whether a group that has no bit of its own has changed at that tick or later. */
bool orr_tracker_has_changed(const OrrTrackedEntity *tracked, uint32_t group, uint32_t since);
/* Whether a new entity has the group right already. */
bool orr_tracker_is_default(const OrrChangeTracker *tracker, OrrEntity entity, uint32_t group);

/* How often a position's step is halved, so that a parent's scale does not magnify it. */
int orr_quantisation_of(const OrrWorld *world, OrrEntity entity);
