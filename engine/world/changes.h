/* Tells those who keep something worked out from a world which entities to look at again: those
 * that have moved, or whose name or components have changed. It is no part of the simulation. */
#pragma once
#include "world/world.h"

/* One who follows a world's changes. It needs no more than to exist, at one address: the world
 * keeps a list for it from its first read on. Zeroed is new. */
typedef struct OrrChangeReader {
    const OrrWorld *world;
    uint64_t epoch;
    int list;
} OrrChangeReader;

void orr_changes_list(OrrWorld *world, uint32_t index);

static inline void orr_changes_note(OrrWorld *world, uint32_t index) {
    if (world->changes.readers & ~((uint16_t *)world->changes.marks.base)[index])
        orr_changes_list(world, index);
}

/* For when the world's memory has been overwritten. */
void orr_changes_note_all(OrrWorld *world);

/* The indices of what has changed since the list was last cleared, each once; some may be free now.
 * NULL if anything may have: the reader is new, or has been idle while ORR_CHANGE_LISTS others
 * read, or last read another world or in another epoch, which is any number that its results also
 * depend on. The list then starts empty. What orr_transforms_spin has turned is listed only after
 * orr_transforms_update. */
const OrrIndexList *orr_changes_read(OrrWorld *world, OrrChangeReader *reader, uint64_t epoch);
/* Call it after that. */
void orr_changes_clear(OrrWorld *world, const OrrChangeReader *reader);
