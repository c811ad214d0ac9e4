#include "asset/image/png_rows.h"
#include "platform/library.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTIONS(X)                                                                               \
    X(libdeflate_alloc_decompressor) X(libdeflate_zlib_decompress) X(libdeflate_free_decompressor)

enum { NONE, SUB, UP, AVERAGE, PAETH };

typedef uint8_t Bytes __attribute__((vector_size(16)));
typedef int16_t Pixel __attribute__((vector_size(16))); /* The first four count. */
typedef uint32_t Words __attribute__((vector_size(16)));

static inline Pixel load(const uint8_t *at) {
    uint32_t word;
    memcpy(&word, at, sizeof word);
    Bytes bytes = (Bytes)(Words){word};
    return (Pixel)__builtin_shufflevector(bytes, (Bytes){0}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5,
                                          21, 6, 22, 7, 23);
}

static inline void store(uint8_t *at, Pixel pixel, uint32_t opaque) {
    typedef uint8_t Narrow __attribute__((vector_size(8)));
    Narrow bytes = __builtin_convertvector(pixel, Narrow);
    uint32_t word;
    memcpy(&word, &bytes, sizeof word);
    word |= opaque;
    memcpy(at, &word, sizeof word);
}

static inline Pixel magnitude(Pixel v) {
    return (v ^ (v >> 15)) - (v >> 15);
}

static inline Pixel paeth(Pixel left, Pixel up, Pixel corner) {
    Pixel to_left = magnitude(up - corner), to_up = magnitude(left - corner);
    Pixel to_corner = magnitude(up - corner + left - corner);
    Pixel is_corner = to_corner < to_up, other = (is_corner & corner) | (~is_corner & up);
    Pixel is_other = (to_up < to_left) | (to_corner < to_left);
    return (is_other & other) | (~is_other & left);
}

static inline __attribute__((always_inline)) void unfilter(int filter, const uint8_t *from,
                                                           size_t channels, size_t width,
                                                           const uint8_t *above, uint8_t *to) {
    Pixel left = {0}, corner = {0};
    for (size_t x = 0; x < width; x++) {
        Pixel up = load(above + 4 * x);
        Pixel guess = filter == SUB       ? left
                      : filter == UP      ? up
                      : filter == AVERAGE ? (left + up) >> 1
                      : filter == PAETH   ? paeth(left, up, corner)
                                          : (Pixel){0};
        left = (load(from + x * channels) + guess) & 0xFF;
        corner = up;
        store(to + 4 * x, left, channels == 3 ? 0xFF000000 : 0);
    }
}

static bool unfilter_row(const uint8_t *from, size_t channels, size_t width, const uint8_t *above,
                         uint8_t *to) {
    int filter = *from++;
    if (filter == NONE)
        unfilter(NONE, from, channels, width, above, to);
    else if (filter == SUB)
        unfilter(SUB, from, channels, width, above, to);
    else if (filter == UP)
        unfilter(UP, from, channels, width, above, to);
    else if (filter == AVERAGE)
        unfilter(AVERAGE, from, channels, width, above, to);
    else if (filter == PAETH)
        unfilter(PAETH, from, channels, width, above, to);
    return filter <= PAETH;
}

static bool inflate_exactly(OrrBytes stream, uint8_t *out, size_t size) {
    struct {
        FUNCTIONS(ORR_LIBRARY_MEMBER)
    } library;
    struct libdeflate_decompressor *state =
        ORR_LIBRARY_BIND(&library, FUNCTIONS, "deflate", 0, &(OrrError){0})
            ? library.libdeflate_alloc_decompressor()
            : NULL;
    bool ok = state && library.libdeflate_zlib_decompress(state, stream.data, stream.size, out,
                                                          size, NULL) == LIBDEFLATE_SUCCESS;
    if (state)
        library.libdeflate_free_decompressor(state);
    return ok;
}

/* The rows are inflated into the end of the pixels' own block, which never catch up with them. */
bool orr_png_decode_rows(OrrBytes stream, const uint32_t size[2], size_t channels, OrrImage *out) {
    size_t width = size[0], height = size[1], stride = 1 + width * channels;
    size_t room = (4 * width + 1) * height;
    uint8_t *pixels = orr_alloc(room + 1, 1), *rows = pixels + room - stride * height;
    uint8_t *zeros = orr_alloc(width, 4);
    bool ok = inflate_exactly(stream, rows, stride * height);
    for (size_t y = 0; ok && y < height; y++)
        ok = unfilter_row(rows + y * stride, channels, width,
                          y ? pixels + (y - 1) * width * 4 : zeros, pixels + y * width * 4);
    free(zeros);
    if (ok)
        *out = (OrrImage){size[0], size[1], pixels};
    else
        free(pixels);
    return ok;
}
