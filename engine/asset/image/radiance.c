/* Reading Radiance .hdr files: a text header, then rows of three mantissas and an exponent. */
#include "asset/image/formats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Reader {
    const uint8_t *at, *end;
    uint32_t size[2];
    double exposure;    /* What the pixels have been multiplied by. */
    bool is_flipped[2]; /* Stored from the right; from the bottom. */
} Reader;

enum { LINE_SIZE = 128 };

/* Keeps the start of the line, without its end or trailing spaces. */
static bool read_line(Reader *reader, char line[LINE_SIZE], OrrError *err) {
    const uint8_t *end = memchr(reader->at, '\n', (size_t)(reader->end - reader->at));
    if (!end)
        return ORR_IMAGE_CUT_OFF(err);
    size_t length = ORR_MIN((size_t)(end - reader->at), LINE_SIZE - 1);
    while (length && (reader->at[length - 1] == '\r' || reader->at[length - 1] == ' '))
        length--;
    memcpy(line, reader->at, length);
    line[length] = '\0';
    reader->at = end + 1;
    return true;
}

/* Such as "-Y 512". `usual` is the sign of rows from the top and of pixels from the left. */
static bool parse_axis(Reader *reader, char **text, char name, char usual) {
    char *at = *text + strspn(*text, " ");
    if ((at[0] != '+' && at[0] != '-') || at[1] != name)
        return false;
    unsigned long count = strtoul(at + 2, text, 10);
    reader->size[name - 'X'] = (uint32_t)ORR_MIN(count, UINT32_MAX);
    reader->is_flipped[name - 'X'] = at[0] != usual;
    return true;
}

static bool matches(OrrBytes bytes) {
    return bytes.size >= 2 && memcmp(bytes.data, "#?", 2) == 0;
}

static bool read_header(OrrBytes bytes, Reader *reader, OrrError *err) {
    if (!matches(bytes))
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "not a Radiance .hdr or OpenEXR image");
    *reader = (Reader){.at = bytes.data, .end = bytes.data + bytes.size, .exposure = 1};
    char line[LINE_SIZE], *rest = line;
    do {
        if (!read_line(reader, line, err))
            return false;
        if (strncmp(line, "FORMAT=", 7) == 0 && !strstr(line, "32-bit_rle_rgbe"))
            return ORR_FAIL(err, ORR_ERROR_FORMAT, "only RGB .hdr images are supported, not XYZ");
        double exposure = strncmp(line, "EXPOSURE=", 9) == 0 ? strtod(line + 9, NULL) : 0;
        if (exposure > 0)
            reader->exposure = ORR_CLAMP(reader->exposure * exposure, 1e-30, 1e30);
    } while (line[0]);
    if (!read_line(reader, line, err))
        return false;
    if (!parse_axis(reader, &rest, 'Y', '-') || !parse_axis(reader, &rest, 'X', '+'))
        return ORR_IMAGE_DAMAGED(err, "its size is not given as \"-Y height +X width\"");
    return orr_image_check_size(reader->size, err);
}

static bool measure(OrrBytes bytes, uint32_t size[2], OrrError *err) {
    Reader reader;
    if (!read_header(bytes, &reader, err))
        return false;
    memcpy(size, reader.size, sizeof reader.size);
    return true;
}

const OrrImageFormat orr_radiance_format = {"a Radiance .hdr", matches, measure, NULL};

/* A row is held as four planes, one for each byte of a pixel. With no `planes`, it is skipped. */
static bool read_coded_row(Reader *reader, uint8_t *planes, OrrError *err) {
    size_t width = reader->size[0];
    for (size_t plane = 0; plane < 4; plane++) {
        for (size_t x = 0; x < width;) {
            if (reader->at == reader->end)
                return ORR_IMAGE_CUT_OFF(err);
            bool is_run = *reader->at > 128;
            size_t count = *reader->at++ - (is_run ? 128 : 0), stored = is_run ? 1 : count;
            if (count == 0 || count > width - x)
                return ORR_IMAGE_DAMAGED(err, "a run of pixels does not fit its row");
            if (stored > (size_t)(reader->end - reader->at))
                return ORR_IMAGE_CUT_OFF(err);
            if (planes && is_run)
                memset(planes + plane * width + x, *reader->at, count);
            else if (planes)
                memcpy(planes + plane * width + x, reader->at, count);
            reader->at += stored;
            x += count;
        }
    }
    return true;
}

/* Whole pixels. Mantissas of 1, 1, 1 mark a repeat of the pixel before, and each further marker in
 * a row holds the next higher byte of the count. */
static bool read_plain_row(Reader *reader, uint8_t *planes, OrrError *err) {
    size_t width = reader->size[0], shift = 0;
    const uint8_t *pixel = NULL;
    for (size_t x = 0; x < width; reader->at += 4) {
        if (reader->end - reader->at < 4)
            return ORR_IMAGE_CUT_OFF(err);
        bool is_run = pixel && memcmp(reader->at, "\1\1\1", 3) == 0;
        size_t count = is_run ? (size_t)reader->at[3] << shift : 1;
        if (count > width - x || (is_run && shift > 8))
            return ORR_IMAGE_DAMAGED(err, "a run of pixels does not fit its row");
        pixel = is_run ? pixel : reader->at;
        shift = is_run ? shift + 8 : 0;
        for (size_t plane = 0; planes && plane < 4; plane++)
            memset(planes + plane * width + x, pixel[plane], count);
        x += count;
    }
    return true;
}

static bool read_row(Reader *reader, uint8_t *planes, OrrError *err) {
    const uint8_t *start = reader->at;
    if (reader->size[0] < 8 || reader->end - start < 4 || start[0] != 2 || start[1] != 2 ||
        start[2] & 0x80)
        return read_plain_row(reader, planes, err);
    if (orr_big_endian(start + 2, 2) != reader->size[0])
        return ORR_IMAGE_DAMAGED(err, "a row has the wrong length");
    reader->at += 4;
    return read_coded_row(reader, planes, err);
}

bool orr_image_check_hdr(OrrBytes bytes, OrrError *err) {
    Reader reader;
    bool ok = read_header(bytes, &reader, err);
    for (uint32_t y = 0; ok && y < reader.size[1]; y++)
        ok = read_row(&reader, NULL, err);
    return ok;
}

bool orr_image_decode_hdr(OrrBytes bytes, OrrImage *out, OrrError *err) {
    Reader reader;
    /* Checked first, so that a cut file never costs the memory that its header claims. */
    if (!orr_image_check_hdr(bytes, err) || !read_header(bytes, &reader, err))
        return false;
    float scales[256] = {0};
    const double most = ldexp(1, 119); /* 255 times this fits a float. */
    for (int exponent = 1; exponent < 256; exponent++)
        scales[exponent] = (float)fmin(ldexp(1, exponent - 136) / reader.exposure, most);

    size_t width = reader.size[0], height = reader.size[1];
    uint8_t *planes = orr_alloc(width, 4);
    *out = (OrrImage){reader.size[0], reader.size[1],
                      .radiance = orr_alloc(width * height, 3 * sizeof(float))};
    for (size_t y = 0; y < height && read_row(&reader, planes, err); y++) {
        float *row = out->radiance + 3 * width * (reader.is_flipped[1] ? height - 1 - y : y);
        for (size_t x = 0; x < width; x++) {
            float *pixel = row + 3 * (reader.is_flipped[0] ? width - 1 - x : x);
            for (size_t c = 0; c < 3; c++)
                pixel[c] = (float)planes[c * width + x] * scales[planes[3 * width + x]];
        }
    }
    free(planes);
    return true;
}
