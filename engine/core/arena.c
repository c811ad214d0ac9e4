#include "core/arena.h"
#include "core/poison.h"
#include "core/system.h"

#include <string.h>

#define COMMIT_STEP ((size_t)256 << 10)
#define HUGE_PAGE ((size_t)2 << 20)
/* Beyond this, a sweep would spend much of its time on looking up pages. Before it, the unused end
 * of a huge page would be much of the arena. */
#define HUGE_FROM (2 * HUGE_PAGE)

static size_t round_up(size_t size, size_t step) {
    return (size + step - 1) / step * step;
}

bool orr_arena_init(OrrArena *arena, size_t reserve, OrrError *err) {
    reserve = round_up(ORR_MAX(reserve, 1), COMMIT_STEP);
    *arena = (OrrArena){.base = orr_pages_reserve(reserve), .reserved = reserve};
    if (arena->base && reserve > HUGE_FROM)
        orr_pages_prefer_huge(arena->base + HUGE_FROM, reserve - HUGE_FROM);
    return arena->base ||
           ORR_FAIL(err, ORR_ERROR_SYSTEM,
                    "cannot reserve %zu MB of address space (is `ulimit -v` set?)", reserve >> 20);
}

void orr_arena_free(OrrArena *arena) {
    if (arena->base) {
        ORR_UNPOISON(arena->base, arena->committed);
        orr_pages_release(arena->base, arena->reserved);
    }
    *arena = (OrrArena){0};
}

bool orr_arena_commit(OrrArena *arena, size_t size) {
    if (size <= arena->committed)
        return true;
    if (size > arena->reserved)
        return false;
    size_t end = round_up(size, COMMIT_STEP), start = (uintptr_t)arena->base;
    if (end > HUGE_FROM)
        end = ORR_MIN(round_up(start + end, HUGE_PAGE) - start, arena->reserved);
    size_t more = end - arena->committed;
    if (!orr_pages_commit(arena->base + arena->committed, more))
        return false;
    ORR_POISON(arena->base + arena->committed, more);
    arena->committed += more;
    return true;
}

static bool set_used(OrrArena *arena, size_t used) {
    if (!orr_arena_commit(arena, used))
        return false;
    if (used > arena->used)
        ORR_UNPOISON(arena->base + arena->used, used - arena->used);
    else
        ORR_POISON(arena->base + used, arena->used - used);
    arena->used = used;
    arena->touched = ORR_MAX(arena->touched, used);
    return true;
}

bool orr_arena_resize(OrrArena *arena, size_t used) {
    size_t start = arena->used, dirty_end = ORR_MIN(used, arena->touched);
    if (!set_used(arena, used))
        return false;
    if (dirty_end > start)
        memset(arena->base + start, 0, dirty_end - start);
    return true;
}

void *orr_arena_push(OrrArena *arena, size_t size) {
    size_t start = round_up(arena->used, 16);
    if (size > arena->reserved || !orr_arena_resize(arena, start + size))
        return NULL;
    return arena->base + start;
}

void orr_arena_trim(OrrArena *arena, size_t slack) {
    size_t keep = round_up(arena->used, COMMIT_STEP);
    if (arena->touched > keep + slack) {
        orr_pages_discard(arena->base + keep, arena->committed - keep);
        arena->touched = keep;
    }
}

void orr_arena_reset(OrrArena *arena) {
    set_used(arena, 0);
    orr_arena_trim(arena, COMMIT_STEP);
}

bool orr_arena_begin_copy(OrrArena *arena, size_t used) {
    if (!set_used(arena, used))
        return false;
    ORR_UNPOISON(arena->base, used);
    return true;
}

void orr_arena_end_copy(OrrArena *arena) {
    if (ORR_ASAN && arena->poison)
        arena->poison(arena);
}

bool orr_arena_copy(OrrArena *to, OrrArena *from) {
    if (!orr_arena_begin_copy(to, from->used))
        return false;
    orr_arena_begin_copy(from, from->used);
    memcpy(to->base, from->base, from->used);
    orr_arena_end_copy(from);
    orr_arena_end_copy(to);
    return true;
}

size_t orr_arena_scale(size_t size) {
    /* Room for a reloadable scene's worlds and heaps, twice over. */
    const double ample = 256.0 * 1024 * ORR_MB;
    return (size_t)((double)size * ORR_MIN((double)orr_address_space_limit() / ample, 1));
}
