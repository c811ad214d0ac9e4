#include "core/sort.h"

#include <string.h>

static void sort_by_byte(const OrrSortList *from, OrrSortList *to, int shift) {
    size_t starts[257] = {0};
    for (size_t i = 0; i < from->count; i++)
        starts[(from->items[i].key >> shift & 255) + 1]++;
    for (int byte = 1; byte < 256; byte++)
        starts[byte] += starts[byte - 1];
    for (size_t i = 0; i < from->count; i++)
        to->items[starts[from->items[i].key >> shift & 255]++] = from->items[i];
    to->count = from->count;
}

void orr_sort(OrrSortList *list, OrrSortList *spare) {
    uint64_t varying = 0;
    bool is_sorted = true;
    for (size_t i = 1; i < list->count; i++) {
        varying |= list->items[i - 1].key ^ list->items[i].key;
        is_sorted &= list->items[i - 1].key <= list->items[i].key;
    }
    for (int shift = 0; shift < 64 && !is_sorted; shift += 8) {
        if (!(varying >> shift & 255))
            continue;
        ORR_RESERVE(*spare, list->capacity);
        sort_by_byte(list, spare, shift);
        ORR_SWAP(*spare, *list);
    }
}

uint32_t orr_sort_key(float number) {
    uint32_t bits = 0;
    number += 0.0F; /* Makes -0 into 0. */
    memcpy(&bits, &number, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}
