/* Sorting in linear time, which allocates nothing once it has met a list of the size. */
#pragma once
#include "core/memory.h"

typedef struct OrrSortItem {
    uint64_t key;
    uint32_t value;
} OrrSortItem;

typedef ORR_ARRAY(OrrSortItem) OrrSortList;

/* By rising key, keeping the order of equal ones. A sorted list costs one pass. It may trade its
 * memory with `spare`. */
void orr_sort(OrrSortList *list, OrrSortList *spare);
/* A key that orders as the number does. */
uint32_t orr_sort_key(float number);
