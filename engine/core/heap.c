/* Memory is cut into pages. A small block comes from a page of blocks of its size class; a large
 * one is a run of pages. Empty pages merge into free runs, so memory passes between classes. */
#include "core/heap.h"
#include "core/poison.h"

#include <string.h>

enum {
    PAGE = 16384,
    LARGEST_SMALL = PAGE / 2,
    CLASS_COUNT = 36,
    RUN_BINS = 32,
    NO_BLOCK = 0xFFFF,
};

typedef enum PageKind { PAGE_TAKEN, PAGE_SMALL, PAGE_FREE } PageKind;

/* Of a run, only the first and last records mean anything. */
typedef struct Page {
    uint32_t next, previous; /* In its class's pages with room, or its bin of free runs. */
    uint32_t run;            /* Pages in its run. */
    uint16_t kind, block_size;
    uint16_t free_block, fresh; /* The head of its free list, and where untouched bytes start. */
    uint16_t live, capacity;
} Page;

typedef struct State {
    uint32_t with_room[CLASS_COUNT];
    uint32_t free_runs[RUN_BINS]; /* By the logarithm of their length. */
    Page pages[];
} State;

static State *state_of(const OrrHeap *heap) {
    return (State *)heap->pages.base;
}

static uint32_t page_count(const OrrHeap *heap) {
    return (uint32_t)(heap->blocks.used / PAGE);
}

static unsigned floor_log2(size_t value) {
    return 63U - (unsigned)__builtin_clzll(value);
}

/* Steps of 16 up to 256, then four classes to each doubling. */
static unsigned class_of(size_t size) {
    if (ORR_LIKELY(size <= 256))
        return size ? (unsigned)(size - 1) / 16 : 0;
    unsigned power = floor_log2(size - 1);
    return 16 + (power - 8) * 4 + (unsigned)((size - 1) >> (power - 2) & 3);
}

static uint16_t class_size(unsigned size_class) {
    if (size_class < 16)
        return (uint16_t)(size_class * 16 + 16);
    return (uint16_t)((5 + size_class % 4) << (size_class / 4 + 2));
}

static size_t pages_for(size_t size) {
    return size / PAGE + (size % PAGE != 0);
}

static void link_page(Page *pages, uint32_t *head, uint32_t index) {
    pages[index].previous = 0;
    pages[index].next = *head;
    if (*head)
        pages[*head].previous = index;
    *head = index;
}

static void unlink_page(Page *pages, uint32_t *head, uint32_t index) {
    Page *page = &pages[index];
    *(page->previous ? &pages[page->previous].next : head) = page->next;
    if (page->next)
        pages[page->next].previous = page->previous;
}

static void mark_run(State *state, uint32_t first, uint32_t run, PageKind kind) {
    state->pages[first] = state->pages[first + run - 1] = (Page){.run = run, .kind = kind};
    if (kind == PAGE_FREE)
        link_page(state->pages, &state->free_runs[floor_log2(run)], first);
}

static uint32_t claim_free_run(State *state, uint32_t first) {
    uint32_t run = state->pages[first].run;
    unlink_page(state->pages, &state->free_runs[floor_log2(run)], first);
    return run;
}

static bool set_page_count(OrrHeap *heap, size_t count) {
    return orr_arena_fit(&heap->pages, sizeof(State) + count * sizeof(Page)) &&
           orr_arena_resize(&heap->blocks, count * PAGE);
}

static uint32_t find_free_run(const State *state, size_t run) {
    for (unsigned bin = floor_log2(run); bin < RUN_BINS; bin++) {
        uint32_t first = state->free_runs[bin];
        for (int tries = 0; first && tries < 16; tries++, first = state->pages[first].next)
            if (state->pages[first].run >= run)
                return first;
    }
    return 0;
}

static uint32_t take_pages(OrrHeap *heap, size_t run) {
    State *state = state_of(heap);
    uint32_t first = find_free_run(state, run);
    if (first) {
        uint32_t spare = claim_free_run(state, first) - (uint32_t)run;
        if (spare)
            mark_run(state, first + (uint32_t)run, spare, PAGE_FREE);
    } else {
        first = page_count(heap);
        if (run > heap->blocks.reserved / PAGE - first || !set_page_count(heap, first + run))
            return 0;
        ORR_POISON(heap->blocks.base + (size_t)first * PAGE, run * PAGE);
    }
    mark_run(state, first, (uint32_t)run, PAGE_TAKEN);
    return first;
}

static void give_pages(OrrHeap *heap, uint32_t first, uint32_t run) {
    State *state = state_of(heap);
    if (state->pages[first - 1].kind == PAGE_FREE) {
        first -= state->pages[first - 1].run;
        run += claim_free_run(state, first);
    }
    if (first + run == page_count(heap)) {
        set_page_count(heap, first);
        orr_arena_trim(&heap->blocks, 64 * ORR_MB);
        return;
    }
    if (state->pages[first + run].kind == PAGE_FREE)
        run += claim_free_run(state, first + run);
    mark_run(state, first, run, PAGE_FREE);
}

/* A free block holds the offset of the next. These two reach it through its poison. */
ORR_READS_POISON static uint16_t next_free(const uint8_t *block) {
    return *(const uint16_t *)block;
}

ORR_READS_POISON static void set_next_free(uint8_t *block, uint16_t next) {
    *(uint16_t *)block = next;
}

static const OrrHeap *heap_of(const OrrArena *blocks) {
    return (const OrrHeap *)((const uint8_t *)blocks - offsetof(OrrHeap, blocks));
}

static void mark_free_runs(const OrrArena *blocks, size_t size, bool *flags) {
    const OrrHeap *heap = heap_of(blocks);
    const Page *pages = state_of(heap)->pages;
    for (size_t i = 0; i < page_count(heap); i += pages[i].run)
        for (size_t span = (i * PAGE + size - 1) / size;
             pages[i].kind == PAGE_FREE && (span + 1) * size <= (i + pages[i].run) * PAGE; span++)
            flags[span] = true;
}

static void poison_free_blocks(OrrArena *blocks) {
    const OrrHeap *heap = heap_of(blocks);
    const Page *pages = state_of(heap)->pages;
    for (uint32_t i = 0; i < page_count(heap); i += pages[i].run) {
        const Page *page = &pages[i];
        uint8_t *start = blocks->base + (size_t)i * PAGE;
        if (page->kind == PAGE_FREE)
            ORR_POISON(start, (size_t)page->run * PAGE);
        if (page->kind != PAGE_SMALL)
            continue;
        ORR_POISON(start + page->fresh, (size_t)PAGE - page->fresh);
        for (uint16_t at = page->free_block; at != NO_BLOCK; at = next_free(start + at))
            ORR_POISON(start + at, page->block_size);
    }
}

static bool start(OrrHeap *heap) {
    if (!set_page_count(heap, 1))
        return false;
    mark_run(state_of(heap), 0, 1, PAGE_TAKEN);
    return true;
}

bool orr_heap_init(OrrHeap *heap, size_t reserve, OrrError *err) {
    if (!orr_arena_init(&heap->blocks, reserve, err) ||
        !orr_arena_init(&heap->pages, sizeof(State) + heap->blocks.reserved / PAGE * sizeof(Page),
                        err))
        return false;
    heap->blocks.poison = poison_free_blocks;
    heap->blocks.mark_vacant = mark_free_runs;
    return start(heap) || ORR_FAIL(err, ORR_ERROR_LIMIT, "the system is out of memory");
}

void orr_heap_destroy(OrrHeap *heap) {
    orr_arena_free(&heap->pages);
    orr_arena_free(&heap->blocks);
}

void orr_heap_reset(OrrHeap *heap) {
    orr_arena_reset(&heap->pages);
    orr_arena_reset(&heap->blocks);
    start(heap); /* Its pages are committed already. */
}

void orr_heap_list_arenas(OrrHeap *heap, OrrArenaList *list) {
    orr_arena_list_add(list, &heap->pages); /* First, since poisoning the blocks reads it. */
    orr_arena_list_add(list, &heap->blocks);
}

static uint8_t *alloc_small(OrrHeap *heap, unsigned size_class) {
    State *state = state_of(heap);
    uint32_t *head = &state->with_room[size_class], index = *head;
    if (ORR_UNLIKELY(!index)) {
        if (!(index = take_pages(heap, 1)))
            return NULL;
        uint16_t size = class_size(size_class);
        state->pages[index] = (Page){.run = 1,
                                     .kind = PAGE_SMALL,
                                     .block_size = size,
                                     .free_block = NO_BLOCK,
                                     .capacity = PAGE / size};
        link_page(state->pages, head, index);
    }
    Page *page = &state->pages[index];
    uint8_t *block = heap->blocks.base + (size_t)index * PAGE;
    if (page->free_block != NO_BLOCK) {
        block += page->free_block;
        page->free_block = next_free(block);
    } else {
        block += page->fresh;
        page->fresh += page->block_size;
    }
    if (++page->live == page->capacity)
        unlink_page(state->pages, head, index);
    return block;
}

void *orr_heap_alloc(OrrHeap *heap, size_t size) {
    uint8_t *block;
    if (ORR_LIKELY(size <= LARGEST_SMALL)) {
        block = alloc_small(heap, class_of(size));
    } else {
        uint32_t first = take_pages(heap, pages_for(size));
        block = first ? heap->blocks.base + (size_t)first * PAGE : NULL;
    }
    if (block)
        ORR_UNPOISON(block, size);
    return block;
}

void orr_heap_free(OrrHeap *heap, void *block, size_t size) {
    if (!block)
        return;
    State *state = state_of(heap);
    size_t offset = (size_t)((uint8_t *)block - heap->blocks.base);
    uint32_t index = (uint32_t)(offset / PAGE);
    Page *page = &state->pages[index];
    if (size > LARGEST_SMALL) {
        ORR_POISON(block, (size_t)page->run * PAGE);
        give_pages(heap, index, page->run);
        return;
    }
    ORR_POISON(block, page->block_size);
    set_next_free(block, page->free_block);
    page->free_block = (uint16_t)(offset % PAGE);
    uint32_t *head = &state->with_room[class_of(size)];
    if (page->live-- == page->capacity) {
        link_page(state->pages, head, index);
    } else if (page->live == 0 && (page->next || page->previous)) { /* A class keeps one page. */
        unlink_page(state->pages, head, index);
        give_pages(heap, index, 1);
    }
}

void *orr_heap_resize(OrrHeap *heap, void *block, size_t old_size, size_t size) {
    bool fits = size <= LARGEST_SMALL
                    ? old_size <= LARGEST_SMALL && class_of(size) == class_of(old_size)
                    : old_size > LARGEST_SMALL && pages_for(size) == pages_for(old_size);
    if (block && fits) {
        ORR_POISON(block, old_size);
        ORR_UNPOISON(block, size);
        return block;
    }
    void *moved = orr_heap_alloc(heap, size);
    if (moved && block) {
        memcpy(moved, block, ORR_MIN(size, old_size));
        orr_heap_free(heap, block, old_size);
    }
    return moved;
}

bool orr_heap_grow(OrrHeap *heap, void *items_pointer, size_t *capacity, size_t wanted,
                   size_t size) {
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    size_t grown = ORR_MAX(wanted, *capacity + *capacity / 2 + 8);
    if (!(items = orr_heap_resize(heap, items, *capacity * size, grown * size)))
        return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = grown;
    return true;
}
