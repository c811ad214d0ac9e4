/* A copy of the used bytes of some arenas. It is held in chunks, and a chunk that equals the
 * previous snapshot's is shared with it, so what a scene does not change is stored once. */
#pragma once
#include "core/arena.h"

typedef struct OrrSnapshot OrrSnapshot;

/* `previous` may be NULL. `*total_bytes` follows the memory of all the snapshots that are given
 * it, and must outlive them. */
OrrSnapshot *orr_snapshot_take(const OrrArenaList *arenas, const OrrSnapshot *previous,
                               size_t *total_bytes);
/* Into the very arenas that it was taken from. */
void orr_snapshot_restore(const OrrSnapshot *snapshot, const OrrArenaList *arenas);
void orr_snapshot_free(OrrSnapshot *snapshot);
