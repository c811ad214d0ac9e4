/* Tells those who keep something worked out from a world which entities to look at again: those
 * that have moved, or whose name or components have changed. It is no part of the simulation. */
#pragma once
#include "world/world.h"

/* Where a reader has got to. Zeroed is nowhere. */
typedef struct OrrChangeCursor {
    const OrrWorld *world;
    uint64_t epoch;
} OrrChangeCursor;

void orr_changes_list(OrrWorld *world, uint32_t index);

static inline void orr_changes_note(OrrWorld *world, uint32_t index) {
    if (world->changes.readers & ~world->changes.marks.base[index])
        orr_changes_list(world, index);
}

/* For when the world's memory has been overwritten. */
void orr_changes_note_all(OrrWorld *world);

/* The indices of what has changed since the list was last cleared, each once; some may be free now.
 * NULL if anything may have: the cursor is new, or was last used on another world or in another
 * epoch, which is any number that the reader's results also depend on. The list then starts empty.
 * What rotators have turned is listed only after orr_transforms_update. */
const OrrIndexList *orr_changes_read(OrrWorld *world, OrrChangeReader reader,
                                     OrrChangeCursor *cursor, uint64_t epoch);
void orr_changes_clear(OrrWorld *world, OrrChangeReader reader);
