#include "core/snapshot.h"
#include "core/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define CHUNK ((size_t)32 << 10)

typedef struct Chunk {
    size_t references, size;
    uint8_t bytes[];
} Chunk;

typedef struct Copy {
    size_t used, chunk_count;
    Chunk **chunks; /* NULL for one that was vacant. */
} Copy;

struct OrrSnapshot {
    size_t *total_bytes, count;
    Copy copies[];
};

static Chunk *share_or_copy(Chunk *old, const uint8_t *bytes, size_t size, size_t *total_bytes) {
    if (old && old->size == size && memcmp(old->bytes, bytes, size) == 0) {
        old->references++;
        return old;
    }
    Chunk *chunk = orr_realloc(NULL, sizeof *chunk + size, 1);
    *chunk = (Chunk){.references = 1, .size = size};
    memcpy(chunk->bytes, bytes, size);
    *total_bytes += size;
    return chunk;
}

static size_t own_size(const OrrSnapshot *snapshot) {
    size_t size = sizeof *snapshot + snapshot->count * sizeof(Copy);
    for (size_t i = 0; i < snapshot->count; i++)
        size += snapshot->copies[i].chunk_count * sizeof(Chunk *);
    return size;
}

OrrSnapshot *orr_snapshot_take(const OrrArenaList *arenas, const OrrSnapshot *previous,
                               size_t *total_bytes) {
    OrrSnapshot *snapshot = orr_alloc(1, sizeof *snapshot + arenas->count * sizeof(Copy));
    snapshot->total_bytes = total_bytes;
    snapshot->count = arenas->count;
    for (size_t i = 0; i < arenas->count; i++) {
        OrrArena *arena = arenas->items[i];
        if (!arena->used)
            continue;
        const Copy *old = previous ? &previous->copies[i] : &(Copy){0};
        Copy *copy = &snapshot->copies[i];
        copy->used = arena->used;
        copy->chunk_count = (arena->used + CHUNK - 1) / CHUNK;
        copy->chunks = orr_alloc(copy->chunk_count, sizeof(Chunk *));
        bool *is_vacant = orr_alloc(copy->chunk_count, sizeof *is_vacant);
        if (arena->mark_vacant)
            arena->mark_vacant(arena, CHUNK, is_vacant);
        orr_arena_begin_copy(arena, arena->used);
        for (size_t c = 0; c < copy->chunk_count; c++)
            if (!is_vacant[c])
                copy->chunks[c] = share_or_copy(
                    c < old->chunk_count ? old->chunks[c] : NULL, arena->base + c * CHUNK,
                    ORR_MIN(CHUNK, arena->used - c * CHUNK), total_bytes);
        orr_arena_end_copy(arena);
        free(is_vacant);
    }
    *total_bytes += own_size(snapshot);
    return snapshot;
}

void orr_snapshot_restore(const OrrSnapshot *snapshot, const OrrArenaList *arenas) {
    assert(snapshot->count == arenas->count);
    for (size_t i = 0; i < arenas->count; i++) {
        const Copy *copy = &snapshot->copies[i];
        OrrArena *arena = arenas->items[i];
        orr_arena_begin_copy(arena, copy->used); /* Cannot fail: pages once committed stay so. */
        for (size_t c = 0; c < copy->chunk_count; c++)
            if (copy->chunks[c])
                memcpy(arena->base + c * CHUNK, copy->chunks[c]->bytes, copy->chunks[c]->size);
        orr_arena_end_copy(arena);
    }
}

void orr_snapshot_free(OrrSnapshot *snapshot) {
    if (!snapshot)
        return;
    *snapshot->total_bytes -= own_size(snapshot);
    for (size_t i = 0; i < snapshot->count; i++) {
        Copy *copy = &snapshot->copies[i];
        for (size_t c = 0; c < copy->chunk_count; c++) {
            if (copy->chunks[c] && --copy->chunks[c]->references == 0) {
                *snapshot->total_bytes -= copy->chunks[c]->size;
                free(copy->chunks[c]);
            }
        }
        free(copy->chunks);
    }
    free(snapshot);
}
