/* A hash map from 64-bit keys to 64-bit values, outside the simulation. Zeroed is empty. */
#pragma once
#include "core/base.h"

typedef struct OrrMapEntry {
    uint64_t key, value;
    bool used;
} OrrMapEntry;

typedef struct OrrMap {
    OrrMapEntry *entries;
    size_t count, capacity;
} OrrMap;

/* The key's value, or 0 if it has none. */
uint64_t orr_map_get(const OrrMap *map, uint64_t key);
/* Where the key's value is kept, added as 0 if new. Valid until another key is added. */
uint64_t *orr_map_at(OrrMap *map, uint64_t key);
void orr_map_clear(OrrMap *map); /* Keeps the memory. */
void orr_map_free(OrrMap *map);
