/* A general allocator inside arenas. Its bookkeeping is all offsets, so a heap can be snapshotted
 * or copied, and the same requests always get the same places. Blocks are aligned to 16, are not
 * zeroed, and carry no header: whoever frees one says how big it is. */
#pragma once
#include "core/arena.h"

typedef struct OrrHeap {
    OrrArena pages;  /* The heap's state, then a record for each page. */
    OrrArena blocks; /* No block is at offset 0, so holders of offsets can use it for none. */
} OrrHeap;

/* The heap must not move afterwards. */
bool orr_heap_init(OrrHeap *heap, size_t reserve, OrrError *err);
void orr_heap_destroy(OrrHeap *heap);
void orr_heap_reset(OrrHeap *heap); /* Frees every block. */
void orr_heap_list_arenas(OrrHeap *heap, OrrArenaList *list);

void *orr_heap_alloc(OrrHeap *heap, size_t size); /* NULL when the reserve is spent. */
void orr_heap_free(OrrHeap *heap, void *block, size_t size);
/* `block` may be NULL. On failure it returns NULL and the old block stays. */
void *orr_heap_resize(OrrHeap *heap, void *block, size_t old_size, size_t size);

/* Makes room for `wanted` items in an ORR_ARRAY whose items are in the heap; false on failure. */
#define ORR_HEAP_RESERVE(heap, array, wanted)                                                      \
    ((size_t)(wanted) <= (array).capacity ||                                                       \
     orr_heap_grow(heap, &(array).items, &(array).capacity, wanted,                                \
                   sizeof(__typeof__(*(array).items))))
#define ORR_HEAP_RELEASE(heap, array)                                                              \
    (orr_heap_free(heap, (array).items, (array).capacity * sizeof(__typeof__(*(array).items))),    \
     (void)((array).items = NULL), (void)((array).count = (array).capacity = 0))

bool orr_heap_grow(OrrHeap *heap, void *items_pointer, size_t *capacity, size_t wanted,
                   size_t size);
