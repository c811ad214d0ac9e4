/* Checking TGA files. */
#include "asset/image/formats.h"

enum { HEADER_SIZE = 18, TYPE_MAPPED = 1, TYPE_COLOR = 2, TYPE_GREY = 3, RUN_LENGTH_CODED = 8 };

typedef struct Header {
    size_t id_size;
    uint32_t has_palette, type;
    bool is_run_length_coded;
    size_t palette_start, palette_count, palette_bits, pixel_bits;
} Header;

static Header read_header(const uint8_t *data) {
    return (Header){
        .id_size = data[0],
        .has_palette = data[1],
        .type = data[2] & ~RUN_LENGTH_CODED,
        .is_run_length_coded = data[2] & RUN_LENGTH_CODED,
        .palette_start = orr_little_endian(data + 3, 2),
        .palette_count = orr_little_endian(data + 5, 2),
        .palette_bits = data[7],
        .pixel_bits = data[16],
    };
}

static bool is_depth(size_t bits) {
    return bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

/* There is no signature, so a TGA is whatever has a header that makes sense. */
static bool matches(OrrBytes bytes) {
    if (bytes.size < HEADER_SIZE)
        return false;
    Header header = read_header(bytes.data);
    if (header.type == TYPE_MAPPED)
        return header.has_palette == 1 && is_depth(header.palette_bits) &&
               (header.pixel_bits == 8 || header.pixel_bits == 16);
    return (header.type == TYPE_COLOR || header.type == TYPE_GREY) && !header.has_palette &&
           is_depth(header.pixel_bits);
}

static bool measure(OrrBytes bytes, uint32_t size[2], ORR_UNUSED OrrError *err) {
    size[0] = orr_little_endian(bytes.data + 12, 2);
    size[1] = orr_little_endian(bytes.data + 14, 2);
    return true;
}

static bool decode(OrrBytes bytes, const uint32_t size[2], OrrImage *out, OrrError *err) {
    Header header = read_header(bytes.data);
    size_t at = HEADER_SIZE + header.id_size, pixel_size = (header.pixel_bits + 7) / 8;
    size_t pixels = (size_t)size[0] * size[1];
    if (header.has_palette && header.palette_start != 0)
        return ORR_FAIL(err, ORR_ERROR_FORMAT,
                        "a TGA whose palette does not start at 0 is not supported");
    if (header.has_palette)
        at += header.palette_count * ((header.palette_bits + 7) / 8);
    while (header.is_run_length_coded && pixels > 0 && at < bytes.size) {
        size_t count = ORR_MIN((bytes.data[at] & 0x7FU) + 1, pixels);
        at += 1 + (bytes.data[at] & 0x80 ? 1 : count) * pixel_size;
        pixels -= count;
    }
    if (at + pixels * pixel_size > bytes.size)
        return ORR_IMAGE_CUT_OFF(err);
    return orr_image_decode_vetted(bytes, "TGA", out, err);
}

const OrrImageFormat orr_tga_format = {"TGA", matches, measure, decode};
