/* Checking PNG files, and writing them. */
#include "asset/image/formats.h"
#include "asset/image/png_rows.h"
#include "core/text.h"
#include "platform/files.h"

#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#define SIGNATURE "\x89PNG\r\n\x1A\n"

enum {
    SIGNATURE_SIZE = 8,
    CHUNK_FRAME = 12, /* A chunk's length, type and checksum. */
    HEADER_SIZE = 13,
    PALETTE_SIZE = 3 * 256,
    STORED_BLOCK = 65535, /* The most that one uncompressed deflate block holds, */
    STORED_FRAME = 5,     /* and the size of its header. */
    COLOR_RGB = 2,
    COLOR_PALETTE = 3,
    COLOR_RGBA = 6,
    FILTER_UP = 2,
};

typedef struct Chunk {
    const uint8_t *type, *data;
    uint32_t size;
    bool is_damaged; /* Only one that decides no pixel can be. */
} Chunk;

static bool is(const Chunk *chunk, const char *type) {
    return memcmp(chunk->type, type, 4) == 0;
}

static bool next_chunk(OrrBytes bytes, size_t *at, Chunk *chunk, OrrError *err) {
    if (bytes.size < *at + CHUNK_FRAME)
        return ORR_IMAGE_CUT_OFF(err);
    const uint8_t *start = bytes.data + *at;
    *chunk = (Chunk){start + 4, start + 8, orr_big_endian(start, 4)};
    if (chunk->size > bytes.size - *at - CHUNK_FRAME)
        return ORR_IMAGE_CUT_OFF(err);
    *at += (size_t)chunk->size + CHUNK_FRAME;
    chunk->is_damaged = crc32_z(0, chunk->type, (size_t)chunk->size + 4) !=
                        orr_big_endian(chunk->data + chunk->size, 4);
    bool is_ancillary = chunk->type[0] & 0x20;
    return !chunk->is_damaged || (is_ancillary && !is(chunk, "tRNS")) || is(chunk, "IEND") ||
           ORR_IMAGE_DAMAGED(err, "a PNG checksum is wrong");
}

static void put_big_endian(uint8_t *at, uint32_t value) {
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(value >> (24 - 8 * i));
}

/* Where the data of the chunk that comes next goes. */
static uint8_t *chunk_data(const OrrBytes *file) {
    return file->data + file->size + 8;
}

/* Frames the data that is at chunk_data, leaving its checksum unset. */
static void frame_chunk(OrrBytes *file, const void *type, size_t size) {
    put_big_endian(file->data + file->size, (uint32_t)size);
    memcpy(file->data + file->size + 4, type, 4);
    file->size += size + CHUNK_FRAME;
}

static void finish_chunk(OrrBytes *file, const char *type, size_t size) {
    uint8_t *data = chunk_data(file);
    frame_chunk(file, type, size);
    put_big_endian(data + size, (uint32_t)crc32_z(0, data - 4, size + 4));
}

static OrrBytes start_file(size_t chunks_size) {
    OrrBytes file = {orr_alloc(SIGNATURE_SIZE + chunks_size + 1, 1), SIGNATURE_SIZE};
    memcpy(file.data, SIGNATURE, SIGNATURE_SIZE);
    return file;
}

static bool matches(OrrBytes bytes) {
    return bytes.size >= 4 && memcmp(bytes.data, SIGNATURE, 4) == 0;
}

/* 0 if PNG has no such kind of pixel. */
static size_t bits_per_pixel(const uint8_t *header) {
    static const uint8_t channels[] = {1, 0, 3, 1, 2, 0, 4};
    static const uint8_t depths[] = {
        1 | 2 | 4 | 8 | 16, 0, 8 | 16, 1 | 2 | 4 | 8, 8 | 16, 0, 8 | 16};
    size_t depth = header[8], color = header[9];
    bool valid = color < ORR_COUNT(channels) && depths[color] & depth && !(depth & (depth - 1));
    return valid ? depth * channels[color] : 0;
}

static bool measure(OrrBytes bytes, uint32_t size[2], OrrError *err) {
    size_t at = SIGNATURE_SIZE;
    Chunk header;
    if (memcmp(bytes.data, SIGNATURE, ORR_MIN(bytes.size, SIGNATURE_SIZE)) != 0)
        return ORR_IMAGE_DAMAGED(err, "its line ends were changed, as if it were text");
    if (!next_chunk(bytes, &at, &header, err))
        return false;
    if (!is(&header, "IHDR") || header.size != HEADER_SIZE || !bits_per_pixel(header.data))
        return ORR_IMAGE_DAMAGED(err, "its PNG header is not valid");
    size[0] = orr_big_endian(header.data, 4);
    size[1] = orr_big_endian(header.data + 4, 4);
    return true;
}

/* Bytes of pixel data once inflated. Every row starts with a byte that names its filter. */
static size_t inflated_size(const uint8_t *header, const uint32_t size[2]) {
    /* The first pixel's x and y and the steps between pixels: of a plain image, then of Adam7. */
    static const uint8_t passes[8][4] = {{0, 0, 1, 1}, {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8},
                                         {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    bool is_interlaced = header[12];
    size_t total = 0;
    for (int p = is_interlaced; p < (is_interlaced ? 8 : 1); p++) {
        size_t width = (size[0] + passes[p][2] - 1 - passes[p][0]) / passes[p][2];
        size_t height = (size[1] + passes[p][3] - 1 - passes[p][1]) / passes[p][3];
        total += width ? height * (1 + (width * bits_per_pixel(header) + 7) / 8) : 0;
    }
    return total;
}

/* The chunks that decide the pixels. */
typedef struct Parts {
    Chunk header, palette, transparency;
    ORR_ARRAY(Chunk) data;
    size_t data_size;
    const char *flaw;
} Parts;

static bool find_parts(OrrBytes bytes, Parts *parts, OrrError *err) {
    size_t at = SIGNATURE_SIZE;
    Chunk chunk;
    if (!next_chunk(bytes, &at, &parts->header, err))
        return false;
    do {
        if (parts->data_size && bytes.size - at < CHUNK_FRAME) {
            parts->flaw = "it has no end marker";
            break;
        }
        if (!next_chunk(bytes, &at, &chunk, err))
            return false;
        parts->flaw =
            chunk.is_damaged ? "a chunk that holds no pixels has a wrong checksum" : parts->flaw;
        if (is(&chunk, "PLTE")) {
            parts->palette = chunk;
        } else if (is(&chunk, "tRNS")) {
            parts->transparency = chunk;
        } else if (is(&chunk, "IDAT") && chunk.size) {
            ORR_PUSH(parts->data, chunk);
            parts->data_size += chunk.size;
        }
    } while (!is(&chunk, "IEND"));
    bool lacks_palette = parts->header.data[9] == COLOR_PALETTE && !parts->palette.size;
    return (!lacks_palette && parts->palette.size <= PALETTE_SIZE) ||
           ORR_IMAGE_DAMAGED(err, "its palette is missing or too long");
}

/* Inflates `size` bytes of pixel data into an IDAT chunk of uncompressed blocks. */
static bool add_stored_data(OrrBytes *file, const Parts *parts, size_t size, OrrError *err) {
    z_stream stream = {0};
    int status = inflateInit(&stream);
    size_t next = 0;
    uint8_t *at = chunk_data(file);
    *at++ = 0x78; /* The plainest zlib header. */
    *at++ = 0x01;
    while (size && status == Z_OK) {
        uint32_t block = (uint32_t)ORR_MIN(size, STORED_BLOCK);
        const uint8_t frame[STORED_FRAME] = {block == size, (uint8_t)block, (uint8_t)(block >> 8),
                                             (uint8_t)~block, (uint8_t)(~block >> 8)};
        memcpy(at, frame, sizeof frame);
        stream.next_out = at + sizeof frame;
        stream.avail_out = block;
        while (stream.avail_out && status == Z_OK) {
            if (!stream.avail_in && next < parts->data.count) {
                stream.next_in = parts->data.items[next].data;
                stream.avail_in = parts->data.items[next++].size;
            }
            status = inflate(&stream, Z_NO_FLUSH);
        }
        size -= block - stream.avail_out;
        at = stream.next_out;
    }
    inflateEnd(&stream);
    frame_chunk(file, "IDAT", (size_t)(at + 4 - chunk_data(file))); /* 4 for zlib's checksum. */
    if (status == Z_DATA_ERROR || status == Z_NEED_DICT)
        return ORR_IMAGE_DAMAGED(err, "its PNG data cannot be decompressed");
    return size == 0 || ORR_IMAGE_CUT_OFF(err);
}

static void copy_chunk(OrrBytes *file, const Chunk *chunk, size_t padded_size) {
    memcpy(chunk_data(file), chunk->data, chunk->size);
    frame_chunk(file, chunk->type, padded_size);
}

/* stb_image inflates without limit, so a small file could fill the memory, and it reads past a
 * short palette. It is given a copy with a full palette and just the data that the size needs. */
static bool decode_any_kind(const Parts *parts, size_t inflated, OrrImage *out, OrrError *err) {
    enum { ZLIB_FRAME = 6, CHUNK_COUNT = 5 };
    OrrBytes plain = start_file(inflated + (inflated / STORED_BLOCK + 1) * STORED_FRAME +
                                ZLIB_FRAME + parts->transparency.size + HEADER_SIZE + PALETTE_SIZE +
                                (size_t)CHUNK_COUNT * CHUNK_FRAME);
    uint8_t color = parts->header.data[9];
    bool has_alpha = color & 4;
    copy_chunk(&plain, &parts->header, HEADER_SIZE);
    if (color == COLOR_PALETTE)
        copy_chunk(&plain, &parts->palette, PALETTE_SIZE);
    if (parts->transparency.size && !has_alpha)
        copy_chunk(&plain, &parts->transparency, parts->transparency.size);
    bool ok = add_stored_data(&plain, parts, inflated, err);
    frame_chunk(&plain, "IEND", 0);
    ok = ok && orr_image_decode_vetted(plain, "PNG", out, err);
    orr_bytes_free(&plain);
    return ok;
}

static bool decode_usual_kind(const Parts *parts, const uint32_t size[2], OrrImage *out) {
    const uint8_t *header = parts->header.data;
    if (header[8] != 8 || header[10] || header[11] || header[12] ||
        (header[9] != COLOR_RGBA && (header[9] != COLOR_RGB || parts->transparency.size)))
        return false;
    OrrText stream = {0};
    for (size_t i = 0; i < parts->data.count; i++)
        orr_text_add(&stream, (const char *)parts->data.items[i].data, parts->data.items[i].size);
    bool ok = orr_png_decode_rows((OrrBytes){(uint8_t *)stream.data, stream.length}, size,
                                  header[9] == COLOR_RGB ? 3 : 4, out);
    orr_text_free(&stream);
    return ok;
}

static bool decode(OrrBytes bytes, const uint32_t size[2], OrrImage *out, OrrError *err) {
    enum { BEST_DEFLATE_RATIO = 1032 };
    Parts parts = {0};
    bool ok = find_parts(bytes, &parts, err);
    size_t inflated = ok ? inflated_size(parts.header.data, size) : 0;
    ok = ok &&
         ((parts.data_size && inflated / BEST_DEFLATE_RATIO <= parts.data_size) ||
          ORR_IMAGE_CUT_OFF(err)) &&
         (decode_usual_kind(&parts, size, out) || decode_any_kind(&parts, inflated, out, err));
    if (ok)
        out->flaw = parts.flaw;
    free(parts.data.items);
    return ok;
}

const OrrImageFormat orr_png_format = {"PNG", matches, measure, decode};

static void deflate_rows(z_stream *stream, const OrrImage *image) {
    size_t stride = (size_t)image->width * 4;
    uint8_t *filtered = orr_alloc(stride + 1, 1);
    filtered[0] = FILTER_UP;
    memcpy(filtered + 1, image->pixels, stride);
    for (uint32_t y = 0; y < image->height; y++) {
        const uint8_t *row = image->pixels + y * stride, *above = y ? row - stride : NULL;
        for (size_t i = 0; above && i < stride; i++)
            filtered[1 + i] = (uint8_t)(row[i] - above[i]);
        stream->next_in = filtered;
        stream->avail_in = (uInt)stride + 1;
        deflate(stream, y + 1 < image->height ? Z_NO_FLUSH : Z_FINISH);
    }
    free(filtered);
}

bool orr_image_write_png(const OrrImage *image, const char *path, OrrError *err) {
    z_stream stream = {0};
    if (deflateInit(&stream, Z_BEST_SPEED) != Z_OK)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "cannot write '%s': out of memory", path);
    size_t most = deflateBound(&stream, orr_image_size(image) + image->height);
    OrrBytes file = start_file(most + HEADER_SIZE + (size_t)3 * CHUNK_FRAME);

    uint8_t *header = chunk_data(&file);
    put_big_endian(header, image->width);
    put_big_endian(header + 4, image->height);
    header[8] = 8;
    header[9] = COLOR_RGBA;
    finish_chunk(&file, "IHDR", HEADER_SIZE);

    stream.next_out = chunk_data(&file);
    stream.avail_out = (uInt)most;
    deflate_rows(&stream, image);
    finish_chunk(&file, "IDAT", stream.total_out);
    deflateEnd(&stream);
    finish_chunk(&file, "IEND", 0);

    bool ok = orr_file_write(path, file.data, file.size, err);
    orr_bytes_free(&file);
    return ok;
}
