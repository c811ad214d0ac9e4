/* A hash table in a heap, from keys that are not 0 to numbers that are not 0. */
#pragma once
#include "core/heap.h"

/* Zeroed is empty. */
typedef struct OrrTable {
    struct OrrTableEntry {
        uint64_t key, value;
    } * entries;
    uint32_t count, capacity;
} OrrTable;

uint64_t orr_table_find(const OrrTable *table, uint64_t key); /* 0 if it is not there. */
/* A value of 0 removes it. False if memory is short, which only a new key can find. */
bool orr_table_set(OrrTable *table, OrrHeap *heap, uint64_t key, uint64_t value);
/* For a table of counts. Returns the new count, or 0 if memory is short. */
uint64_t orr_table_add(OrrTable *table, OrrHeap *heap, uint64_t key, int change);

/* The same whichever way round. */
static inline uint64_t orr_table_key(uint32_t a, uint32_t b) {
    return (uint64_t)ORR_MAX(a, b) << 32 | ORR_MIN(a, b);
}
