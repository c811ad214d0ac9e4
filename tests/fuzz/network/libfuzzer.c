/* What libFuzzer calls. Messages are packed bit by bit, and random bytes rarely leave one well
 * formed, so most changes are made to what a message says. FUZZ_FORMAT names the end. */
#include "../models/readers.h"
#include "core/hash.h"
#include "ends.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(readability-identifier-naming) */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
/* NOLINTEND(readability-identifier-naming) */

enum { ROOM = 4096 };

typedef struct Change {
    uint64_t dice;
    OrrWire wire;
    uint8_t bytes[ROOM];
} Change;

static size_t roll(Change *change, size_t sides) {
    change->dice = orr_hash_mix(change->dice, 1);
    return change->dice % sides;
}

static OrrString mutated(Change *change, OrrString old, size_t most) {
    size_t size = ORR_MIN(old.length, most);
    memmove(change->bytes, size ? old.text : "", size);
    size = LLVMFuzzerMutate(change->bytes, size, ORR_MIN(size + 32, most));
    return (OrrString){(const char *)change->bytes, size};
}

static uint32_t odd_integer(Change *change) {
    static const uint32_t integers[] = {31, 32, 255, 65536, INT32_MAX, 1U << 31, UINT32_MAX};
    return roll(change, 4) ? (uint32_t)roll(change, 1 + roll(change, 20))
                           : integers[roll(change, ORR_COUNT(integers))];
}

static double odd_real(Change *change, const OrrLimits *limits) {
    static const double reals[] = {0, 1, 0.5, 2, 90, 1e-45, 1e-20, 1e9, 1e19, 3e38, 1e300, NAN};
    double real = reals[roll(change, ORR_COUNT(reals))] * (roll(change, 3) ? 1 : -1);
    return limits && roll(change, 16) ? fmin(fmax(real, limits->min), limits->max) : real;
}

static void change_value(Change *change, const OrrField *field, OrrValue *value) {
    const OrrLimits *limits = field->type == ORR_TYPE_COLOR ? &(OrrLimits){0, 1} : field->limits;
    if (field->type == ORR_TYPE_STRING) {
        float numbers[16];
        for (size_t i = 0; i < ORR_COUNT(numbers); i++)
            numbers[i] = roll(change, 4) ? 0 : (float)odd_real(change, &(OrrLimits){-3e38, 3e38});
        value->string = mutated(
            change, roll(change, 2) ? value->string : (OrrString){(char *)numbers, sizeof numbers},
            ORR_LONGEST_FIELD_STRING);
    } else if (field->type == ORR_TYPE_DOUBLE) {
        value->f64 = odd_real(change, limits);
    } else if (field->type >= ORR_TYPE_FLOAT && field->type <= ORR_TYPE_COLOR) {
        for (size_t i = 0; i < 4; i++)
            value->vec[i] = roll(change, 2) ? value->vec[i] : (float)odd_real(change, limits);
    } else if (field->type == ORR_TYPE_BOOL) {
        value->boolean = roll(change, 2);
    } else {
        value->integer = (int32_t)odd_integer(change);
    }
}

/* Adds it to a list that is in order, or takes it out. */
static void toggle(OrrIndexList *list, uint32_t index) {
    size_t at = 0;
    while (at < list->count && list->items[at] < index)
        at++;
    if (orr_index_list_has(list, index)) {
        memmove(list->items + at, list->items + at + 1, (--list->count - at) * sizeof index);
        return;
    }
    ORR_PUSH(*list, index);
    memmove(list->items + at + 1, list->items + at, (list->count - 1 - at) * sizeof index);
    list->items[at] = index;
}

static void change_group(Change *change, const OrrSchema *schema, OrrUpdate *update) {
    uint32_t group = 0;
    bool has_it = false;
    /* Often, one that it has already. */
    for (int tries = roll(change, 2) ? 100 : 1; !has_it && tries--;) {
        group = (uint32_t)roll(change, schema->groups.count);
        tries += schema->components.items[schema->groups.items[group].component].is_settings ==
                 (update->ghost != 0);
        has_it = group < ORR_FIRST_FIELD_GROUP ? orr_update_has(update, (int)group)
                                               : orr_index_list_has(&update->groups, group);
    }
    ORR_EACH_GROUP_FIELD(i, schema, group) {
        if (!has_it)
            update->values[i] = schema->fields.items[i].fallback;
        if (roll(change, schema->groups.items[group].count) < 2)
            change_value(change, schema->fields.items[i].field, &update->values[i]);
    }
    if (group < ORR_FIRST_FIELD_GROUP)
        update->basics |= 1U << group;
    else if (!has_it)
        toggle(&update->groups, group);
}

static void change_update(Change *change, const OrrSchema *schema, OrrUpdate *update) {
    size_t action = roll(change, 16);
    if (action == 0) {
        update->ghost = (uint32_t)roll(change, 10);
    } else if (action == 1) {
        update->kind = (OrrUpdateKind)roll(change, ORR_UPDATE_KILL + 1);
        update->handle = (OrrEntity){odd_integer(change), odd_integer(change)};
    } else if (action == 2) {
        update->basics ^= 1U << ORR_GROUP_PARENT;
        update->parent = (uint32_t)roll(change, 10);
    } else if (action == 3) {
        update->basics |= 1U << ORR_GROUP_COMPONENTS;
        toggle(&update->components, (uint32_t)roll(change, schema->components.count));
    } else if (action == 4) {
        update->waited = odd_integer(change);
        update->quantisation = (int)roll(change, ORR_MAX_QUANTISATION + 1);
    } else {
        change_group(change, schema, update);
    }
}

static void change_header(Change *change, OrrPacketHeader *header) {
    size_t action = roll(change, 24);
    if (action == 0)
        header->sequence += odd_integer(change);
    else if (action == 1)
        header->stamp = 1ULL << roll(change, 49);
    else if (action == 2)
        header->time = odd_real(change, &(OrrLimits){-9e17, 9e17});
    else if (action == 3)
        header->pace = (float)odd_real(change, &(OrrLimits){-9e11, 9e11});
}

static void change_packet(Change *change, OrrString packet) {
    const OrrSchema *schema = fuzzed_schema(FUZZ_FORMAT);
    OrrWire old = orr_wire_reader(packet.text, packet.length);
    OrrUpdate update;
    orr_update_init(&update, schema);
    OrrPacketHeader header = {0};
    orr_wire_header(&old, &header);
    change_header(change, &header);
    orr_wire_header(&change->wire, &header);
    for (uint32_t read = 0, written = 0;; written = update.ghost) {
        bool is_old = orr_wire_flag(&old, false);
        if (is_old)
            orr_wire_update(&old, schema, read, &update);
        if (!is_old || old.has_failed) {
            if (roll(change, 3))
                break;
            old.has_failed = true;
            orr_update_free(&update);
            orr_update_init(&update, schema);
            update.ghost = (uint32_t)roll(change, 8);
        }
        read = update.ghost;
        if (!(update.basics || update.groups.count) || roll(change, 3) == 0)
            change_update(change, schema, &update);
        orr_wire_flag(&change->wire, true);
        orr_wire_update(&change->wire, schema, written, &update);
    }
    orr_wire_flag(&change->wire, false);
    orr_update_free(&update);
}

static void change_ack(Change *change) {
    OrrAck ack = {.newest = odd_integer(change)};
    for (size_t i = 0, odds = 1 + roll(change, 4); i < ORR_ACK_SPAN; i++)
        ack.was_used[i] = i < 24 && roll(change, odds) == 0;
    orr_wire_ack(&change->wire, &ack);
}

static void change_message(Change *change, OrrMessage *message) {
    size_t action = roll(change, 8);
    if (action == 0) {
        message->kind = (OrrMessageKind)roll(change, ORR_MESSAGE_FRAMING + 1);
    } else if (message->kind == ORR_MESSAGE_FRAMING) {
        OrrFraming *framing = &message->framing;
        float *parts[] = {&framing->radius, &framing->centre[action % 3],
                          &framing->box.min[action % 3], &framing->box.max[action % 3]};
        *parts[roll(change, ORR_COUNT(parts))] = (float)odd_real(change, NULL);
    } else if (message->bytes.length) {
        message->bytes = mutated(change, message->bytes, ROOM);
    } else if (action < 3) {
        message->number = odd_integer(change);
    } else if (action < 5) {
        message->asset_kind = (uint32_t)roll(change, 6);
        message->source = (OrrBlockSource)roll(change, ORR_BLOCK_ALIAS + 1);
    } else {
        OrrString name = mutated(change, orr_string_value(message->name.text).string, ROOM - 1);
        memcpy(message->name.text, name.text, name.length);
        message->name.text[name.length] = '\0';
    }
    orr_wire_message(&change->wire, message);
}

static OrrString change_contents(Change *change, Record record) {
    OrrMessage message;
    bool is_state = (record.kind & RECORD_KINDS) == ORR_CHANNEL_STATE;
    if (roll(change, 8) == 0 || !(is_state || read_message(record, &message)))
        return mutated(change, record.bytes, ROOM);
    if (!is_state)
        change_message(change, &message);
    else if (strcmp(FUZZ_FORMAT, "server") == 0)
        change_ack(change);
    else
        change_packet(change, record.bytes);
    return orr_wire_written(&change->wire);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    Change change = {.dice = seed};
    ORR_ARRAY(Record) records = {0};
    OrrText result = {0};
    OrrString rest = {(const char *)data, size};
    for (Record record; take_record(&rest, &record);)
        ORR_PUSH(records, record);
    if (!records.count)
        return LLVMFuzzerMutate(data, size, max_size);
    size_t place = roll(&change, records.count), action = roll(&change, 16);
    for (int tries = 0; action > 3 && tries < 4 && !records.items[place].bytes.length; tries++)
        place = roll(&change, records.count);
    for (size_t i = 0; i < records.count; i++) {
        Record record = records.items[i];
        if (i == place && action == 0)
            continue;
        if (i == place && action == 1)
            add_record(&result, records.items[roll(&change, records.count)]);
        if (i == place && action == 2)
            record.kind =
                roll(&change, 2) ? record.kind ^ RECORD_OTHER : (unsigned)roll(&change, 8);
        if (i == place && action > 2)
            record.bytes = change_contents(&change, record);
        add_record(&result, record);
    }
    if (result.length && result.length <= max_size)
        memcpy(data, result.data, size = result.length);
    orr_text_free(&result);
    orr_wire_free(&change.wire);
    free(records.items);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    OrrError err;
    read_input(FUZZ_FORMAT, data, size, &err);
    return 0;
}
