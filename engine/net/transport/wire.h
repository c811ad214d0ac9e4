/* A stream of bits that is being written or read. Each function does whichever it is, so one piece
 * of code describes a message for both ends, and the two cannot fall out of step.
 *
 * Reading past the end, or a value beyond its bound, sets `has_failed` and gives zeros. */
#pragma once
#include "core/memory.h"
#include "reflect/value.h"

/* Zeroed, it is an empty one for writing. */
typedef struct OrrWire {
    ORR_ARRAY(uint8_t) bytes;
    const uint8_t *source; /* Set only for reading. */
    size_t at, end;        /* In bits. */
    bool has_failed;
} OrrWire;

OrrWire orr_wire_reader(const void *data, size_t size);
void orr_wire_free(OrrWire *wire);

static inline bool orr_wire_is_reading(const OrrWire *wire) {
    return wire->source;
}

static inline size_t orr_wire_size(const OrrWire *wire) {
    return (wire->at + 7) / 8;
}

/* What has been written. It lasts until the next write. */
static inline OrrString orr_wire_written(const OrrWire *wire) {
    return (OrrString){(const char *)wire->bytes.items, orr_wire_size(wire)};
}

/* Takes back what was written after that bit. */
void orr_wire_cut(OrrWire *wire, size_t at);
/* Whether all has been read, and nothing was wrong with it. */
bool orr_wire_is_done(const OrrWire *wire);
/* Fails the wire unless `is_sound`. Returns whether the wire is still good. */
bool orr_wire_require(OrrWire *wire, bool is_sound);

/* Each returns what it wrote, or what it read in place of `value`. */
uint64_t orr_wire_bits(OrrWire *wire, uint64_t value, int count);
bool orr_wire_flag(OrrWire *wire, bool value);
/* The nearer to 0, the fewer bits: one for 0 itself. */
uint64_t orr_wire_count(OrrWire *wire, uint64_t value, uint64_t most);
int64_t orr_wire_offset(OrrWire *wire, int64_t value);
/* For numbers that are seldom small. */
uint64_t orr_wire_number(OrrWire *wire, uint64_t value, uint64_t most);
float orr_wire_float(OrrWire *wire, float value);    /* Exactly, and round ones in few bits. */
double orr_wire_double(OrrWire *wire, double value); /* Exactly. */
/* What is read points into the source, and no NUL follows it. */
OrrString orr_wire_bytes(OrrWire *wire, OrrString value, size_t most);
/* Reads or writes the text in `buffer`, which holds `size` bytes with its NUL. */
void orr_wire_text(OrrWire *wire, char *buffer, size_t size);
void orr_wire_block(OrrWire *wire, void *block, size_t size);

/* An entity by the handle that the server has for it. */
OrrEntity orr_wire_handle(OrrWire *wire, OrrEntity entity);
