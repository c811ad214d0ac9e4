/* Arenas, the heap inside them, and snapshots of both. */
#include "check.h"
#include "core/heap.h"
#include "core/random.h"
#include "core/snapshot.h"

#include <stdlib.h>
#include <string.h>

static bool is_filled(const uint8_t *bytes, size_t size, uint8_t value) {
    return size == 0 || (bytes && bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static void an_arena_grows_in_place_and_adds_only_zeros(ORR_UNUSED void **state) {
    OrrArena arena;
    assert_true(orr_arena_init(&arena, 8 * ORR_MB, &(OrrError){0}));
    uint8_t *first = orr_arena_push(&arena, 3);
    assert_ptr_equal(orr_arena_push(&arena, 4 * ORR_MB), first + 16);
    for (int round = 0; round < 3; round++) {
        memset(first, 7, arena.used);
        assert_true(orr_arena_resize(&arena, 5));
        if (round == 1)
            orr_arena_trim(&arena, 0);
        if (round == 2)
            orr_arena_reset(&arena);
        assert_true(orr_arena_resize(&arena, 5 * ORR_MB));
        assert_true(is_filled(first, 5, round == 2 ? 0 : 7));
        assert_true(is_filled(first + 5, arena.used - 5, 0));
    }
    assert_null(orr_arena_push(&arena, 4 * ORR_MB));
    assert_null(orr_arena_push(&arena, SIZE_MAX));
    assert_int_equal(arena.used, 5 * ORR_MB);
    orr_arena_free(&arena);
}

enum { BLOCKS = 500 };

/* What a heap should hold. It keeps offsets, so that it also describes a copy. */
typedef struct Model {
    struct {
        size_t offset, size;
        uint8_t fill;
    } blocks[BLOCKS];
    OrrRandom random;
} Model;

static void churn(OrrHeap *heap, Model *model, int steps) {
    for (int step = 0; step < steps; step++) {
        uint64_t bits = orr_random_bits(&model->random);
        __typeof__(&model->blocks[0]) entry = &model->blocks[bits % BLOCKS];
        uint8_t *block = entry->offset ? heap->blocks.base + entry->offset : NULL;
        size_t size = 1 + (bits >> 16) % ((size_t)2 << (bits >> 48) % 16);
        if (bits >> 62 == 0) {
            assert_true(is_filled(block, entry->size, entry->fill));
            orr_heap_free(heap, block, entry->size);
            entry->offset = entry->size = 0;
            continue;
        }
        block = orr_heap_resize(heap, block, entry->size, size);
        assert_true(block && (uintptr_t)block % 16 == 0);
        assert_true(is_filled(block, ORR_MIN(size, entry->size), entry->fill));
        entry->offset = (size_t)(block - heap->blocks.base);
        memset(block, entry->fill = (uint8_t)step, entry->size = size);
    }
}

static void heap_blocks_never_overlap_and_a_copy_goes_on_alike(ORR_UNUSED void **state) {
    OrrHeap heap, copy;
    Model model = {.random = orr_random_seeded(1, 0)};
    assert_true(orr_heap_init(&heap, 16 * ORR_MB, &(OrrError){0}));
    assert_true(orr_heap_init(&copy, 16 * ORR_MB, &(OrrError){0}));
    churn(&heap, &model, 100000);
    assert_true(orr_arena_copy(&copy.pages, &heap.pages));
    assert_true(orr_arena_copy(&copy.blocks, &heap.blocks));
    Model copied = model;
    churn(&heap, &model, 5000);
    churn(&copy, &copied, 5000);
    for (size_t i = 0; i < BLOCKS; i++)
        assert_int_equal(model.blocks[i].offset, copied.blocks[i].offset);
    orr_heap_destroy(&heap);
    orr_heap_destroy(&copy);
}

static void freed_memory_passes_between_size_classes(ORR_UNUSED void **state) {
    static const size_t sizes[] = {16, 3072, 48, 8192, 65536, 640, ORR_MB};
    OrrHeap heap;
    assert_true(orr_heap_init(&heap, 16 * ORR_MB, &(OrrError){0}));
    for (size_t i = 0; i < ORR_COUNT(sizes); i++) {
        void **last = NULL;
        size_t bytes = 0;
        for (void **block; (block = orr_heap_alloc(&heap, sizes[i])); bytes += sizes[i]) {
            *block = last;
            last = block;
        }
        assert_in_range(bytes, 12 * ORR_MB, 16 * ORR_MB);
        assert_null(orr_heap_resize(&heap, last, sizes[i], SIZE_MAX));
        for (void **before; last; last = before) {
            before = *last;
            orr_heap_free(&heap, last, sizes[i]);
        }
    }
    orr_heap_destroy(&heap);
}

static void a_restored_heap_replays_exactly(ORR_UNUSED void **state) {
    OrrHeap heap;
    OrrArenaList arenas = {0};
    Model model = {.random = orr_random_seeded(2, 0)};
    size_t bytes = 0;
    assert_true(orr_heap_init(&heap, 16 * ORR_MB, &(OrrError){0}));
    orr_heap_list_arenas(&heap, &arenas);
    churn(&heap, &model, 3000);
    OrrSnapshot *snapshot = orr_snapshot_take(&arenas, NULL, &bytes);
    Model saved = model;
    churn(&heap, &model, 3000);
    orr_heap_reset(&heap);
    orr_snapshot_restore(snapshot, &arenas);
    churn(&heap, &saved, 3000);
    for (size_t i = 0; i < BLOCKS; i++)
        assert_int_equal(model.blocks[i].offset, saved.blocks[i].offset);
    orr_snapshot_free(snapshot);
    assert_int_equal(bytes, 0);
    orr_heap_destroy(&heap);
    free(arenas.items);
}

static void snapshots_share_what_is_unchanged_and_outlive_each_other(ORR_UNUSED void **state) {
    OrrArena arena;
    OrrArenaList arenas = {.items = (OrrArena *[]){&arena}, .count = 1};
    size_t bytes = 0, size = 4 * ORR_MB + 5;
    assert_true(orr_arena_init(&arena, 8 * ORR_MB, &(OrrError){0}));
    memset(orr_arena_push(&arena, size), 1, size);
    OrrSnapshot *first = orr_snapshot_take(&arenas, NULL, &bytes);
    arena.base[ORR_MB] = 2;
    OrrSnapshot *second = orr_snapshot_take(&arenas, first, &bytes);
    assert_in_range(bytes, size, size + size / 50);

    memset(orr_arena_push(&arena, 99), 3, 99);
    orr_snapshot_restore(first, &arenas);
    assert_int_equal(arena.used, size);
    assert_true(is_filled(arena.base, size, 1));
    assert_true(is_filled(orr_arena_push(&arena, 99), 99, 0));
    orr_snapshot_free(first);
    orr_arena_reset(&arena);
    orr_snapshot_restore(second, &arenas);
    assert_true(arena.base[ORR_MB] == 2 && is_filled(arena.base, ORR_MB, 1));
    orr_snapshot_free(second);
    assert_int_equal(bytes, 0);
    orr_arena_free(&arena);
}

static void a_snapshot_leaves_out_the_free_pages_of_a_heap(ORR_UNUSED void **state) {
    OrrHeap heap = {0};
    OrrArenaList arenas = {0};
    size_t bytes = 0, small = 20000;
    assert_true(orr_heap_init(&heap, 16 * ORR_MB, &(OrrError){0}));
    orr_heap_list_arenas(&heap, &arenas);
    uint8_t *before = memset(orr_heap_alloc(&heap, small), 1, small);
    void *gap = orr_heap_alloc(&heap, 8 * ORR_MB);
    uint8_t *after = memset(orr_heap_alloc(&heap, small), 2, small);
    orr_heap_free(&heap, gap, 8 * ORR_MB);
    OrrSnapshot *snapshot = orr_snapshot_take(&arenas, NULL, &bytes);
    assert_in_range(bytes, 2 * small, ORR_MB / 4);
    orr_heap_reset(&heap);
    orr_snapshot_restore(snapshot, &arenas);
    assert_true(is_filled(before, small, 1) && is_filled(after, small, 2));
    assert_ptr_equal(orr_heap_alloc(&heap, 8 * ORR_MB), gap);
    orr_snapshot_free(snapshot);
    orr_heap_destroy(&heap);
    free(arenas.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_arena_grows_in_place_and_adds_only_zeros),
        cmocka_unit_test(heap_blocks_never_overlap_and_a_copy_goes_on_alike),
        cmocka_unit_test(freed_memory_passes_between_size_classes),
        cmocka_unit_test(a_restored_heap_replays_exactly),
        cmocka_unit_test(snapshots_share_what_is_unchanged_and_outlive_each_other),
        cmocka_unit_test(a_snapshot_leaves_out_the_free_pages_of_a_heap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
