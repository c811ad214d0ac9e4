/* A range of addresses that grows in place and never moves. All that a frame can change lives in
 * arenas, so copying their used bytes away and back (core/snapshot.h) rewinds the simulation. */
#pragma once
#include "core/error.h"
#include "core/memory.h"

typedef struct OrrArena {
    uint8_t *base;
    size_t used, committed, reserved;
    size_t touched; /* Bytes from here on are known to be zero. */
    /* Under AddressSanitizer, marks the arena's free bytes again after a copy into it. */
    void (*poison)(struct OrrArena *arena);
    /* Unless NULL, it sets the flag of each span of `size` bytes whose contents mean nothing. */
    void (*mark_vacant)(const struct OrrArena *arena, size_t size, bool *flags);
} OrrArena;

bool orr_arena_init(OrrArena *arena, size_t reserve, OrrError *err);
void orr_arena_free(OrrArena *arena);

/* Sets `used`. Bytes that this adds are zero. Fails only when growing. */
bool orr_arena_resize(OrrArena *arena, size_t used);

/* Makes sure that resizing up to `size` will not fail. */
bool orr_arena_commit(OrrArena *arena, size_t size);

/* Makes sure that the first `size` bytes are in use. */
static inline bool orr_arena_fit(OrrArena *arena, size_t size) {
    return size <= arena->used || orr_arena_resize(arena, size);
}

/* Adds `size` zeroed bytes, aligned to 16, or returns NULL. */
void *orr_arena_push(OrrArena *arena, size_t size);

/* Returns the memory past `used` to the system, if there is more of it than `slack`. */
void orr_arena_trim(OrrArena *arena, size_t slack);

/* Empties the arena and returns its memory to the system. */
void orr_arena_reset(OrrArena *arena);

/* Overwriting a whole arena: `begin` sets `used` and opens every byte to reading and writing, and
 * `end` follows the copy. Call both with the present size around reading a whole arena. */
bool orr_arena_begin_copy(OrrArena *arena, size_t used);
void orr_arena_end_copy(OrrArena *arena);

bool orr_arena_copy(OrrArena *to, OrrArena *from);

/* The arenas that together hold one simulation. Zeroed is empty. */
typedef ORR_ARRAY(OrrArena *) OrrArenaList;

static inline void orr_arena_list_add(OrrArenaList *list, OrrArena *arena) {
    ORR_PUSH(*list, arena);
}

/* For a reservation that only the largest scenes need: `size`, or less in proportion where the
 * process's address space is limited. */
size_t orr_arena_scale(size_t size);
