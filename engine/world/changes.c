#include "world/changes.h"

void orr_changes_list(OrrWorld *world, uint32_t index) {
    OrrChanges *changes = &world->changes;
    unsigned unaware = changes->readers & ~changes->marks.base[index];
    changes->marks.base[index] |= (uint8_t)unaware;
    for (; unaware; unaware &= unaware - 1)
        ORR_PUSH(changes->lists[__builtin_ctz(unaware)], index);
}

void orr_changes_note_all(OrrWorld *world) {
    world->changes.readers = 0;
}

const OrrIndexList *orr_changes_read(OrrWorld *world, OrrChangeReader reader,
                                     OrrChangeCursor *cursor, uint64_t epoch) {
    OrrChanges *changes = &world->changes;
    if (changes->readers >> reader & 1 && changes->cursors[reader] == cursor &&
        cursor->world == world && cursor->epoch == epoch)
        return &changes->lists[reader];
    orr_changes_clear(world, reader);
    changes->readers |= (uint8_t)(1 << reader);
    changes->cursors[reader] = cursor;
    *cursor = (OrrChangeCursor){world, epoch};
    return NULL;
}

void orr_changes_clear(OrrWorld *world, OrrChangeReader reader) {
    OrrIndexList *list = &world->changes.lists[reader];
    uint8_t *marks = world->changes.marks.base;
    for (size_t i = 0, count = list->count; i < count; i++)
        marks[list->items[i]] &= (uint8_t) ~(1 << reader);
    list->count = 0;
}
