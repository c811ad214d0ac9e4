/* Checking JPEG files. The names of markers are those of ITU-T T.81. */
#include "asset/image/formats.h"

#include <string.h>

enum {
    SOF0 = 0xC0, /* Baseline. */
    SOF2 = 0xC2, /* Progressive. */
    DHT = 0xC4,
    JPG = 0xC8,
    DAC = 0xCC,
    SOF15 = 0xCF,
    RST0 = 0xD0,
    RST7 = 0xD7,
    SOI = 0xD8,
    EOI = 0xD9,
    SOS = 0xDA,
    APP1 = 0xE1,
    /* Every scan is a pass over the whole image. Encoders write about ten. */
    MAX_SCANS = 100,
};

typedef struct Segment {
    uint8_t marker;
    const uint8_t *data;
    size_t size;
} Segment;

/* Steps over coded data and padding, in which 0xFF is followed by 0, 0xFF or a restart marker. */
static bool next_segment(OrrBytes bytes, size_t *at, Segment *segment, OrrError *err) {
    uint8_t marker = 0;
    while (marker == 0 || marker == 0xFF || (marker >= RST0 && marker <= RST7)) {
        const uint8_t *found = memchr(bytes.data + *at, 0xFF, bytes.size - *at);
        if (!found || found + 1 == bytes.data + bytes.size)
            return ORR_IMAGE_CUT_OFF(err);
        marker = found[1];
        *at = (size_t)(found + 1 - bytes.data);
    }
    *segment = (Segment){.marker = marker};
    size_t left = bytes.size - ++*at;
    if (marker == EOI)
        return true;
    size_t length = left < 2 ? SIZE_MAX : orr_big_endian(bytes.data + *at, 2);
    if (length > left)
        return ORR_IMAGE_CUT_OFF(err);
    if (length < 2)
        return ORR_IMAGE_DAMAGED(err, "a JPEG segment has no length");
    segment->data = bytes.data + *at + 2;
    segment->size = length - 2;
    *at += length;
    return true;
}

static bool is_frame(uint8_t marker) {
    return marker >= SOF0 && marker <= SOF15 && marker != DHT && marker != JPG && marker != DAC;
}

static bool matches(OrrBytes bytes) {
    return bytes.size >= 2 && bytes.data[0] == 0xFF && bytes.data[1] == SOI;
}

static bool measure(OrrBytes bytes, uint32_t size[2], OrrError *err) {
    size_t at = 2;
    Segment segment;
    do {
        if (!next_segment(bytes, &at, &segment, err))
            return false;
    } while (!is_frame(segment.marker) && segment.marker != EOI);
    if (segment.size < 6)
        return ORR_IMAGE_DAMAGED(err, "it has no JPEG frame header");
    if (segment.marker > SOF2 || segment.data[0] != 8)
        return ORR_FAIL(err, ORR_ERROR_FORMAT,
                        "lossless, arithmetic-coded and 12-bit JPEG are not supported: save it as "
                        "a baseline or progressive JPEG");
    size[0] = orr_big_endian(segment.data + 3, 2);
    size[1] = orr_big_endian(segment.data + 1, 2);
    return true;
}

/* stb_image writes past its arrays if a table has more than 256 codes. */
static bool huffman_tables_fit(const Segment *segment) {
    enum { TABLE_HEADER = 17 };
    size_t at = 0;
    while (at + TABLE_HEADER <= segment->size) {
        size_t codes = 0;
        for (int length = 1; length <= 16; length++)
            codes += segment->data[at + length];
        if (codes > 256)
            return false;
        at += TABLE_HEADER + codes;
    }
    return at == segment->size;
}

static bool vet(OrrBytes bytes, const uint32_t size[2], ORR_UNUSED OrrBytes *instead,
                OrrError *err) {
    size_t at = 2, scans = 0;
    Segment segment;
    do {
        if (!next_segment(bytes, &at, &segment, err))
            return false;
        if (segment.marker == DHT && !huffman_tables_fit(&segment))
            return ORR_IMAGE_DAMAGED(err, "a JPEG code table is not valid");
        if (segment.marker == SOS && ++scans > MAX_SCANS)
            return ORR_FAIL(err, ORR_ERROR_LIMIT, "the JPEG is over the limit of %d scans",
                            MAX_SCANS);
    } while (segment.marker != EOI);
    /* Each block of 8x8 pixels takes at least one bit. */
    return (scans > 0 && at * 8 >= (size_t)size[0] * size[1] / 64) || ORR_IMAGE_CUT_OFF(err);
}

OrrBytes orr_jpeg_exif(OrrBytes file) {
    enum { SIGNATURE = 6 };
    size_t at = 2;
    Segment segment;
    OrrError ignored;
    while (matches(file) && next_segment(file, &at, &segment, &ignored) && segment.marker != SOS &&
           segment.marker != EOI)
        if (segment.marker == APP1 && segment.size > SIGNATURE && !memcmp(segment.data, "Exif", 5))
            return (OrrBytes){file.data + at - segment.size + SIGNATURE, segment.size - SIGNATURE};
    return (OrrBytes){0};
}

const OrrImageFormat orr_jpeg_format = {"JPEG", matches, measure, vet};
