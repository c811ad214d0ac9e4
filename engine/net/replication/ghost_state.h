/* What ghosts.c, which finds a client's news, shares with dispatch.c, which sends it. */
#pragma once
#include "core/sort.h"
#include "net/replication/ghosts.h"
#include "scene/components/components.h"

enum { IN_FLIGHT = 2048 }; /* Packets whose fate is not known, at most. */

typedef struct Ghost {
    OrrDirtyMask dirty;
    OrrTrackedEntity *tracked; /* NULL once it has left, while that is being told. */
    OrrEntity entity;
    uint32_t seen, since; /* Ticks: when it was last in scope, and when it became dirty. */
    uint32_t references;  /* A hash of the ghosts that its fields name. */
    uint32_t root;        /* The index of its top-level entity, when it was last in scope. */
    bool is_sent;  /* Its creation or, once it has left, its end is on the way or has arrived. */
    bool was_sent; /* At some time. One that has left is kept only if so. */
    bool is_acked;
    bool is_initial;  /* The client script is not set up until news of it has arrived. */
    bool is_follower; /* It comes or goes in one hierarchy with the one that is due before it. */
} Ghost;

/* One update in a packet. */
typedef struct SentUpdate {
    OrrDirtyMask dirty;
    uint32_t ghost, since;
    OrrUpdateKind kind;
} SentUpdate;

typedef ORR_ARRAY(SentUpdate) SentUpdates;

struct OrrGhosts {
    OrrChangeTracker *tracker;
    OrrObserver observer;
    ORR_ARRAY(Ghost) all; /* By number. */
    ORR_ARRAY(uint32_t) free_numbers;
    ORR_ARRAY(uint32_t) by_index; /* An entity's ghost, or 0. */
    OrrSortList due, spare;       /* Numbers, the most pressing first. */
    OrrMap awaited; /* By ghost and field: a datablock that it named before that had arrived. */
    size_t unloaded;

    SentUpdates packets[IN_FLIGHT]; /* By sequence. */
    uint32_t sequence, settled;     /* The newest sent, and the newest whose fate is known. */
    uint32_t must_settle;           /* The newest that mattered. */
    OrrPacketHeader sent_header;    /* In the last packet. */
    double sent_at, heard_at;
};

static inline uint32_t number_of(const OrrGhosts *ghosts, OrrEntity entity) {
    uint32_t number =
        entity.index < ghosts->by_index.count ? ghosts->by_index.items[entity.index] : 0;
    return orr_entity_equal(ghosts->all.items[number].entity, entity) ? number : 0;
}

static inline void note_loaded(OrrGhosts *ghosts, Ghost *ghost) {
    ghosts->unloaded -= ghost->is_initial;
    ghost->is_initial = false;
}

static inline void forget(OrrGhosts *ghosts, uint32_t number) {
    note_loaded(ghosts, &ghosts->all.items[number]);
    ghosts->all.items[number] = (Ghost){0};
    ORR_PUSH(ghosts->free_numbers, number);
}

static inline void make_dirty(Ghost *ghost, OrrDirtyMask changes, uint32_t since) {
    if (changes && (since < ghost->since || (!ghost->dirty && ghost->is_sent)))
        ghost->since = since;
    ghost->dirty |= changes;
}
