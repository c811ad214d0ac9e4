/* Events: a name, and plain data. Entities in them go by the handles that the server has. */
#pragma once
#include "net/transport/wire.h"

enum {
    ORR_MAX_EVENT_NAME = 255,
    ORR_MAX_EVENT_BYTES = 1 << 20,
    ORR_MAX_EVENT_VALUES = 200000,
    ORR_MAX_EVENT_DEPTH = 64,
};

#define ORR_MAX_WAITING_EVENTS (32 * ORR_MB) /* In an outbox, or for one client. */

typedef enum OrrDelivery { ORR_ORDERED, ORR_RELIABLE, ORR_UNRELIABLE } OrrDelivery;

/* Set `name` and `data` to write one, and zero the rest. */
typedef struct OrrEvent {
    char name[ORR_MAX_EVENT_NAME + 1];
    OrrValue data; /* A table is a list, or a record of keys and values in turn. */
    size_t value_count;
    ORR_ARRAY(void *) blocks; /* What reading has allocated. */
} OrrEvent;

/* Gives each entity in an event the handle that it has at the other end, or none. */
typedef struct OrrTranslator {
    OrrEntity (*translate)(void *user, OrrEntity entity);
    void *user;
} OrrTranslator;

/* `translator` may be NULL. What is read points into the wire; free it even after a failure. */
void orr_wire_event(OrrWire *wire, OrrEvent *event, const OrrTranslator *translator);
void orr_event_free(OrrEvent *event);
/* Writes an event again, unless `out` is NULL, with its entities translated. It returns how many
 * values it has, or 0 if it is malformed. */
size_t orr_event_translate(OrrString packed, const OrrTranslator *translator, OrrWire *out);

typedef struct OrrQueuedEvent {
    uint32_t to; /* A client, or 0 for all. */
    OrrDelivery delivery;
    OrrBytes packed;
} OrrQueuedEvent;

/* Events that are waiting to go. Zeroed is empty. */
typedef struct OrrEventQueue {
    ORR_ARRAY(OrrQueuedEvent) list;
    size_t bytes;
} OrrEventQueue;

/* Copies the event. False if there are too many already. */
bool orr_event_queue_add(OrrEventQueue *events, uint32_t to, OrrDelivery delivery,
                         OrrString packed);
/* Drops those from `first` up to `end`. */
void orr_event_queue_drop(OrrEventQueue *events, size_t first, size_t end);
void orr_event_queue_free(OrrEventQueue *events);

static inline OrrString orr_queued_event_bytes(const OrrQueuedEvent *event) {
    return (OrrString){(const char *)event->packed.data, event->packed.size};
}
