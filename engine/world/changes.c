#include "world/changes.h"

void orr_changes_list(OrrWorld *world, uint32_t index) {
    OrrChanges *changes = &world->changes;
    uint16_t *mark = (uint16_t *)changes->marks.base + index;
    unsigned unaware = changes->readers & ~*mark;
    *mark |= (uint16_t)unaware;
    for (; unaware; unaware &= unaware - 1)
        ORR_PUSH(changes->lists[__builtin_ctz(unaware)].indices, index);
}

void orr_changes_note_all(OrrWorld *world) {
    world->changes.readers = 0;
    for (uint32_t id = 0; id < world->pool_count; id++)
        world->pools[id].revision++;
}

/* Its own, or else the one that was read longest ago. */
static int choose_list(const OrrChanges *changes, const OrrChangeReader *reader) {
    int oldest = 0;
    for (int i = 0; i < ORR_CHANGE_LISTS; i++) {
        if (changes->lists[i].reader == reader)
            return i;
        oldest = changes->lists[i].last_read < changes->lists[oldest].last_read ? i : oldest;
    }
    return oldest;
}

const OrrIndexList *orr_changes_read(OrrWorld *world, OrrChangeReader *reader, uint64_t epoch) {
    OrrChanges *changes = &world->changes;
    int place = choose_list(changes, reader);
    struct OrrChangeList *list = &changes->lists[place];
    list->last_read = ++changes->reads;
    if (changes->readers >> place & 1 && list->reader == reader && reader->world == world &&
        reader->epoch == epoch)
        return &list->indices;
    *reader = (OrrChangeReader){world, epoch, place};
    list->reader = reader;
    changes->readers |= (uint16_t)(1 << place);
    orr_changes_clear(world, reader);
    return NULL;
}

void orr_changes_clear(OrrWorld *world, const OrrChangeReader *reader) {
    OrrIndexList *list = &world->changes.lists[reader->list].indices;
    uint16_t *marks = (uint16_t *)world->changes.marks.base,
             others = (uint16_t) ~(1 << reader->list);
    for (size_t i = 0, count = list->count; i < count; i++)
        marks[list->items[i]] &= others;
    list->count = 0;
}
