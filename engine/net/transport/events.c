#include "net/transport/events.h"
#include "reflect/field.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Packing {
    OrrWire *wire;
    OrrEvent *event;
    const OrrTranslator *translator;
} Packing;

/* By their numbers on the wire. Those up to the entity may be keys. */
static const OrrType types[] = {ORR_TYPE_NONE,   ORR_TYPE_BOOL,   ORR_TYPE_INT,   ORR_TYPE_DOUBLE,
                                ORR_TYPE_STRING, ORR_TYPE_ENTITY, ORR_TYPE_VEC3,  ORR_TYPE_QUAT,
                                ORR_TYPE_COLOR,  ORR_TYPE_LIST,   ORR_TYPE_RECORD};

static bool is_key(const OrrValue *value) {
    return value->type == ORR_TYPE_BOOL || value->type == ORR_TYPE_INT ||
           value->type == ORR_TYPE_STRING || value->type == ORR_TYPE_ENTITY ||
           (value->type == ORR_TYPE_DOUBLE && !isnan(value->f64));
}

static OrrValue wire_plain(const Packing *job, OrrValue value, int depth);

/* A pair whose key is an entity that this end lacks is left out. */
static size_t keep_pairs(OrrWire *wire, OrrValue *items, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; orr_wire_require(wire, count % 2 == 0) && i < count; i += 2) {
        if (!orr_wire_require(wire, is_key(&items[i])) ||
            (items[i].type == ORR_TYPE_ENTITY && orr_entity_is_none(items[i].entity)))
            continue;
        items[kept++] = items[i];
        items[kept++] = items[i + 1];
    }
    return kept;
}

static OrrValue wire_table(const Packing *job, OrrValue table, int depth) {
    OrrWire *wire = job->wire;
    OrrValue *read = NULL;
    table.list.count =
        orr_wire_count(wire, table.list.count, ORR_MAX_EVENT_VALUES - job->event->value_count);
    job->event->value_count += table.list.count;
    if (!orr_wire_require(wire, depth < ORR_MAX_EVENT_DEPTH))
        return (OrrValue){0};
    if (orr_wire_is_reading(wire) && table.list.count) {
        table.list.items = read = orr_alloc(table.list.count, sizeof *read);
        ORR_PUSH(job->event->blocks, read);
    }
    for (size_t i = 0; i < table.list.count && !wire->has_failed; i++) {
        OrrValue item = wire_plain(job, table.list.items[i], depth + 1);
        if (read)
            read[i] = item;
    }
    if (read && table.type == ORR_TYPE_RECORD)
        table.list.count = keep_pairs(wire, read, table.list.count);
    return table;
}

static OrrEntity wire_entity(const Packing *job, OrrEntity entity) {
    entity = orr_wire_handle(job->wire, entity);
    return job->translator && !orr_entity_is_none(entity)
               ? job->translator->translate(job->translator->user, entity)
               : entity;
}

static OrrValue wire_plain(const Packing *job, OrrValue value, int depth) {
    OrrWire *wire = job->wire;
    OrrError ignored;
    size_t tag = 0;
    while (tag + 1 < ORR_COUNT(types) && types[tag] != value.type)
        tag++;
    tag = orr_wire_bits(wire, tag, 4);
    switch (value.type =
                orr_wire_require(wire, tag < ORR_COUNT(types)) ? types[tag] : ORR_TYPE_NONE) {
    case ORR_TYPE_NONE:
        break;
    case ORR_TYPE_BOOL:
        value.boolean = orr_wire_flag(wire, value.boolean);
        break;
    case ORR_TYPE_INT: {
        uint64_t flip = orr_wire_flag(wire, value.integer < 0) ? UINT64_MAX : 0;
        value.integer =
            (int64_t)(orr_wire_number(wire, (uint64_t)value.integer ^ flip, INT64_MAX) ^ flip);
        break;
    }
    case ORR_TYPE_DOUBLE:
        value.f64 = orr_wire_double(wire, value.f64);
        break;
    case ORR_TYPE_STRING:
        value.string = orr_wire_bytes(wire, value.string, ORR_MAX_EVENT_BYTES);
        break;
    case ORR_TYPE_ENTITY:
        value.entity = wire_entity(job, value.entity);
        break;
    case ORR_TYPE_LIST:
    case ORR_TYPE_RECORD:
        return wire_table(job, value, depth);
    default:
        for (size_t i = 0; i < orr_type_size(value.type) / sizeof(float); i++)
            value.vec[i] = orr_wire_float(wire, value.vec[i]);
        orr_wire_require(wire, orr_value_check(&(OrrField){.type = value.type}, &value, &ignored));
        break;
    }
    return value;
}

void orr_wire_event(OrrWire *wire, OrrEvent *event, const OrrTranslator *translator) {
    event->value_count = 1;
    orr_wire_text(wire, event->name, sizeof event->name);
    event->data = wire_plain(&(Packing){wire, event, translator}, event->data, 0);
    orr_wire_require(wire, orr_wire_size(wire) <= ORR_MAX_EVENT_BYTES);
}

void orr_event_free(OrrEvent *event) {
    for (size_t i = 0; i < event->blocks.count; i++)
        free(event->blocks.items[i]);
    free(event->blocks.items);
}

size_t orr_event_translate(OrrString packed, const OrrTranslator *translator, OrrWire *out) {
    OrrWire wire = orr_wire_reader(packed.text, packed.length);
    OrrEvent event = {0};
    orr_wire_event(&wire, &event, translator);
    size_t count = orr_wire_is_done(&wire) ? event.value_count : 0;
    if (count && out)
        orr_wire_event(out, &event, NULL);
    orr_event_free(&event);
    return count;
}

bool orr_event_queue_add(OrrEventQueue *events, uint32_t to, OrrDelivery delivery,
                         OrrString packed) {
    if (events->bytes + sizeof(OrrQueuedEvent) + packed.length > ORR_MAX_WAITING_EVENTS)
        return false;
    events->bytes += sizeof(OrrQueuedEvent) + packed.length;
    OrrBytes copy = orr_bytes_copy((OrrBytes){(uint8_t *)packed.text, packed.length});
    ORR_PUSH(events->list, (OrrQueuedEvent){to, delivery, copy});
    return true;
}

void orr_event_queue_drop(OrrEventQueue *events, size_t first, size_t end) {
    OrrQueuedEvent *items = events->list.items;
    if (first >= end)
        return;
    for (size_t i = first; i < end; i++) {
        events->bytes -= sizeof(OrrQueuedEvent) + items[i].packed.size;
        orr_bytes_free(&items[i].packed);
    }
    memmove(items + first, items + end, (events->list.count - end) * sizeof *items);
    events->list.count -= end - first;
}

void orr_event_queue_free(OrrEventQueue *events) {
    orr_event_queue_drop(events, 0, events->list.count);
    free(events->list.items);
    *events = (OrrEventQueue){0};
}
