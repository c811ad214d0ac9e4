/* Checking BMP files. */
#include "asset/image/formats.h"

#include <stdlib.h>

enum { FILE_HEADER = 14, OS2_HEADER = 12, WINDOWS_HEADER = 40, UNCOMPRESSED = 0, BIT_FIELDS = 3 };

static uint32_t header_size(OrrBytes bytes) {
    return orr_little_endian(bytes.data + FILE_HEADER, 4);
}

/* "BM" alone could start a text. */
static bool matches(OrrBytes bytes) {
    return bytes.size >= FILE_HEADER + 4 && bytes.data[0] == 'B' && bytes.data[1] == 'M' &&
           (header_size(bytes) == OS2_HEADER ||
            (header_size(bytes) >= WINDOWS_HEADER && header_size(bytes) <= 124));
}

static bool measure(OrrBytes bytes, uint32_t size[2], OrrError *err) {
    if (bytes.size < FILE_HEADER + header_size(bytes))
        return ORR_IMAGE_CUT_OFF(err);
    int field = header_size(bytes) == OS2_HEADER ? 2 : 4;
    size[0] = orr_little_endian(bytes.data + 18, field);
    /* A negative height means that rows run from the top. */
    size[1] = (uint32_t)llabs((int32_t)orr_little_endian(bytes.data + 18 + field, field));
    return true;
}

static bool indices_are_below(const uint8_t *row, size_t width, size_t bits, size_t limit) {
    for (size_t bit = 0; bit < width * bits; bit += bits)
        if ((row[bit / 8] >> (8 - bits - bit % 8) & ((1U << bits) - 1)) >= limit)
            return false;
    return true;
}

static bool decode(OrrBytes bytes, const uint32_t size[2], OrrImage *out, OrrError *err) {
    bool is_os2 = header_size(bytes) == OS2_HEADER;
    size_t start = orr_little_endian(bytes.data + 10, 4),
           headers = FILE_HEADER + header_size(bytes);
    size_t bits = orr_little_endian(bytes.data + (is_os2 ? 24 : 28), 2);
    uint32_t compression = is_os2 ? UNCOMPRESSED : orr_little_endian(bytes.data + 30, 4);
    /* stb_image misreads the palette of the first, and the bit fields of the second. */
    bool is_misread = is_os2 ? bits != 24 : header_size(bytes) == 56 && compression == BIT_FIELDS;
    if (is_misread || (compression != UNCOMPRESSED && compression != BIT_FIELDS))
        return ORR_FAIL(err, ORR_ERROR_FORMAT,
                        "this kind of BMP (compressed, or with a rare header) is not supported: "
                        "save it as a PNG");
    if (start < headers ||
        (bits != 1 && bits != 4 && bits != 8 && bits != 16 && bits != 24 && bits != 32))
        return ORR_IMAGE_DAMAGED(err, "its BMP header is not valid");

    size_t stride = (size[0] * bits + 31) / 32 * 4, last_row = (size[0] * bits + 7) / 8;
    if (bytes.size < start + stride * (size[1] - 1) + last_row)
        return ORR_IMAGE_CUT_OFF(err);
    for (size_t y = 0; bits <= 8 && y < size[1]; y++)
        if (!indices_are_below(bytes.data + start + y * stride, size[0], bits,
                               (start - headers) / 4))
            return ORR_IMAGE_DAMAGED(err, "a pixel is not in its palette");
    return orr_image_decode_vetted(bytes, "BMP", out, err);
}

const OrrImageFormat orr_bmp_format = {"BMP", matches, measure, decode};
