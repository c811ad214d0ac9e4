#include "core/map.h"
#include "core/hash.h"
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

static OrrMapEntry *probe(const OrrMap *map, uint64_t key) {
    size_t mask = map->capacity - 1, i = orr_hash_mix(0, key) & mask;
    while (map->entries[i].used && map->entries[i].key != key)
        i = (i + 1) & mask;
    return &map->entries[i];
}

static void grow(OrrMap *map) {
    OrrMap old = *map;
    map->capacity = ORR_MAX(old.capacity * 2, 16);
    map->entries = orr_alloc(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].used)
            *probe(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

uint64_t orr_map_get(const OrrMap *map, uint64_t key) {
    return map->count ? probe(map, key)->value : 0;
}

uint64_t *orr_map_at(OrrMap *map, uint64_t key) {
    if (map->count * 3 >= map->capacity * 2)
        grow(map);
    OrrMapEntry *entry = probe(map, key);
    map->count += !entry->used;
    entry->used = true;
    entry->key = key;
    return &entry->value;
}

void orr_map_clear(OrrMap *map) {
    if (map->count)
        memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}

void orr_map_free(OrrMap *map) {
    free(map->entries);
    *map = (OrrMap){0};
}
