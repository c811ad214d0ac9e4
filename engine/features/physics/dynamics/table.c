/* Open addressing, with linear probing. */
#include "features/physics/dynamics/table.h"
#include "core/hash.h"

#include <string.h>

static uint32_t home_of(const OrrTable *table, uint64_t key) {
    return (uint32_t)orr_hash_mix(0, key) & (table->capacity - 1);
}

static uint32_t find(const OrrTable *table, uint64_t key) {
    uint32_t at = home_of(table, key);
    while (table->entries[at].key && table->entries[at].key != key)
        at = (at + 1) & (table->capacity - 1);
    return at;
}

uint64_t orr_table_find(const OrrTable *table, uint64_t key) {
    return table->count ? table->entries[find(table, key)].value : 0;
}

static bool grow(OrrTable *table, OrrHeap *heap) {
    OrrTable grown = {.count = table->count, .capacity = ORR_MAX(2 * table->capacity, 16)};
    if (!(grown.entries = orr_heap_alloc(heap, grown.capacity * sizeof *grown.entries)))
        return false;
    memset(grown.entries, 0, grown.capacity * sizeof *grown.entries);
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->entries[i].key)
            grown.entries[find(&grown, table->entries[i].key)] = table->entries[i];
    orr_heap_free(heap, table->entries, table->capacity * sizeof *table->entries);
    *table = grown;
    return true;
}

/* Later entries move back into the hole, unless that would put them before their homes. */
static void remove_at(OrrTable *table, uint32_t hole) {
    uint32_t mask = table->capacity - 1;
    for (uint32_t at = (hole + 1) & mask; table->entries[at].key; at = (at + 1) & mask) {
        if (((at - home_of(table, table->entries[at].key)) & mask) >= ((at - hole) & mask)) {
            table->entries[hole] = table->entries[at];
            hole = at;
        }
    }
    table->entries[hole] = (struct OrrTableEntry){0};
    table->count--;
}

bool orr_table_set(OrrTable *table, OrrHeap *heap, uint64_t key, uint64_t value) {
    bool is_new = !orr_table_find(table, key);
    if (!value && !is_new)
        remove_at(table, find(table, key));
    if (!value)
        return true;
    if (is_new && 2 * table->count >= table->capacity && !grow(table, heap))
        return false;
    table->entries[find(table, key)] = (struct OrrTableEntry){key, value};
    table->count += is_new;
    return true;
}

uint64_t orr_table_add(OrrTable *table, OrrHeap *heap, uint64_t key, int change) {
    uint64_t count = orr_table_find(table, key) + (uint64_t)change;
    return orr_table_set(table, heap, key, count) ? count : 0;
}
