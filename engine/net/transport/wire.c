#include "net/transport/wire.h"
#include "world/world.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

OrrWire orr_wire_reader(const void *data, size_t size) {
    return (OrrWire){.source = size ? data : (const uint8_t *)"", .end = size * 8};
}

void orr_wire_free(OrrWire *wire) {
    free(wire->bytes.items);
    *wire = (OrrWire){0};
}

void orr_wire_cut(OrrWire *wire, size_t at) {
    wire->at = at;
    if (at % 8)
        wire->bytes.items[at / 8] &= (uint8_t)((1U << at % 8) - 1);
}

bool orr_wire_is_done(const OrrWire *wire) {
    return !wire->has_failed && wire->end - wire->at < 8;
}

bool orr_wire_require(OrrWire *wire, bool is_sound) {
    wire->has_failed |= !is_sound;
    return !wire->has_failed;
}

static uint64_t read_bits(OrrWire *wire, int count) {
    uint64_t value = 0;
    if (!orr_wire_require(wire, wire->end - wire->at >= (size_t)count))
        return 0;
    for (int done = 0, taken; done < count; done += taken, wire->at += (size_t)taken) {
        int used = (int)(wire->at % 8);
        taken = ORR_MIN(8 - used, count - done);
        value |= (uint64_t)(wire->source[wire->at / 8] >> used & ((1U << taken) - 1)) << done;
    }
    return value;
}

uint64_t orr_wire_bits(OrrWire *wire, uint64_t value, int count) {
    if (wire->source)
        return read_bits(wire, count);
    ORR_RESERVE(wire->bytes, wire->at / 8 + 16);
    value &= count < 64 ? (1ULL << count) - 1 : UINT64_MAX;
    for (int done = 0, taken; done < count; done += taken, wire->at += (size_t)taken) {
        int used = (int)(wire->at % 8);
        uint8_t *byte = &wire->bytes.items[wire->at / 8];
        taken = ORR_MIN(8 - used, count - done);
        *byte = (uint8_t)((used ? *byte : 0) | value >> done << used);
    }
    return value;
}

bool orr_wire_flag(OrrWire *wire, bool value) {
    return orr_wire_bits(wire, value, 1);
}

static int width_of(uint64_t value) {
    return value ? 64 - __builtin_clzll(value) : 0;
}

/* A number whose width is known needs no top bit. */
static uint64_t of_width(OrrWire *wire, uint64_t value, int width, uint64_t most) {
    value = width ? 1ULL << (width - 1) | orr_wire_bits(wire, value, width - 1) : 0;
    return orr_wire_require(wire, value <= most) ? value : 0;
}

uint64_t orr_wire_count(OrrWire *wire, uint64_t value, uint64_t most) {
    int width = 0;
    while (width < 64 && orr_wire_flag(wire, width < width_of(value)))
        width++;
    return of_width(wire, value, width, most);
}

int64_t orr_wire_offset(OrrWire *wire, int64_t value) {
    uint64_t size = orr_wire_count(wire, (uint64_t)(value < 0 ? -value : value), INT32_MAX);
    return size && orr_wire_flag(wire, value < 0) ? -(int64_t)size : (int64_t)size;
}

uint64_t orr_wire_number(OrrWire *wire, uint64_t value, uint64_t most) {
    int width =
        (int)orr_wire_bits(wire, (uint64_t)width_of(value), width_of((uint64_t)width_of(most)));
    return orr_wire_require(wire, width <= 64) ? of_width(wire, value, width, most) : 0;
}

float orr_wire_float(OrrWire *wire, float value) {
    enum { MOST_HUNDREDTHS = 32767 };
    double hundredths = round(fabsf(value) * 100.0);
    uint32_t bits;
    if (orr_wire_flag(wire,
                      hundredths <= MOST_HUNDREDTHS && (float)(hundredths / 100) == fabsf(value))) {
        uint64_t count =
            orr_wire_number(wire, (uint64_t)fmin(hundredths, MOST_HUNDREDTHS), MOST_HUNDREDTHS);
        float size = (float)((double)count / 100);
        return count && orr_wire_flag(wire, value < 0) ? -size : size;
    }
    memcpy(&bits, &value, sizeof bits);
    bits = (uint32_t)orr_wire_bits(wire, bits, 32);
    memcpy(&value, &bits, sizeof bits);
    return value;
}

double orr_wire_double(OrrWire *wire, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = orr_wire_bits(wire, bits, 64);
    memcpy(&value, &bits, sizeof bits);
    return value;
}

/* From the next whole byte. */
static const char *span(OrrWire *wire, const void *data, size_t size) {
    orr_wire_bits(wire, 0, (int)(-wire->at % 8));
    if (!wire->source) {
        ORR_RESERVE(wire->bytes, wire->at / 8 + size);
        if (size)
            memcpy(wire->bytes.items + wire->at / 8, data, size);
    } else if (orr_wire_require(wire, (wire->end - wire->at) / 8 >= size)) {
        data = wire->source + wire->at / 8;
    } else {
        return NULL;
    }
    wire->at += size * 8;
    return data;
}

OrrString orr_wire_bytes(OrrWire *wire, OrrString value, size_t most) {
    value.length = orr_wire_count(wire, value.length, most);
    value.text = value.length ? span(wire, value.text, value.length) : NULL;
    return value.text ? value : (OrrString){"", 0};
}

void orr_wire_text(OrrWire *wire, char *buffer, size_t size) {
    OrrString text =
        orr_wire_bytes(wire, (OrrString){buffer, wire->source ? 0 : strlen(buffer)}, size - 1);
    if (!wire->source)
        return;
    orr_wire_require(wire, !memchr(text.text, '\0', text.length));
    memcpy(buffer, text.text, text.length);
    buffer[text.length] = '\0';
}

void orr_wire_block(OrrWire *wire, void *block, size_t size) {
    if (wire->source)
        memset(block, 0, size);
    const char *data = span(wire, block, size);
    if (wire->source && data)
        memcpy(block, data, size);
}

OrrEntity orr_wire_handle(OrrWire *wire, OrrEntity entity) {
    entity.index = (uint32_t)orr_wire_number(wire, entity.index, (1U << ORR_INDEX_BITS) - 1);
    entity.generation =
        (uint32_t)orr_wire_count(wire, entity.generation, (1U << ORR_GENERATION_BITS) - 1);
    return entity;
}
