/* Images that the tests make, whole and damaged. */
#include "asset/image/image.h"
#include "core/text.h"
#include "platform/files.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include <cmocka.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

enum { WIDTH = 19, HEIGHT = 11, PIXELS = WIDTH * HEIGHT };

typedef enum Format { PNG, BMP, TGA, PLAIN_TGA, JPEG, HDR, FORMAT_COUNT } Format;

/* Ramps, with runs in them. Radiance holds these values exactly. */
static uint8_t sample(int x, int y, int channel) {
    const int values[] = {x / 4 * 16, y * 8, 200, 255 - y};
    return (uint8_t)values[channel];
}

static void collect(void *text, void *data, int size) {
    orr_text_add(text, data, (size_t)size);
}

static OrrBytes bytes_of(OrrText text) {
    return (OrrBytes){(uint8_t *)text.data, text.length};
}

static OrrBytes encode(Format format) {
    uint8_t pixels[PIXELS * 4];
    float radiance[PIXELS * 4];
    for (int i = 0; i < PIXELS * 4; i++)
        radiance[i] = pixels[i] = sample(i / 4 % WIDTH, i / 4 / WIDTH, i % 4);
    OrrText file = {0};
    stbi_write_tga_with_rle = format == TGA;
    if (format == PNG)
        stbi_write_png_to_func(collect, &file, WIDTH, HEIGHT, 4, pixels, 0);
    else if (format == BMP)
        stbi_write_bmp_to_func(collect, &file, WIDTH, HEIGHT, 4, pixels);
    else if (format == JPEG)
        stbi_write_jpg_to_func(collect, &file, WIDTH, HEIGHT, 4, pixels, 100);
    else if (format == HDR)
        stbi_write_hdr_to_func(collect, &file, WIDTH, HEIGHT, 4, radiance);
    else
        stbi_write_tga_to_func(collect, &file, WIDTH, HEIGHT, 4, pixels);
    return bytes_of(file);
}

static bool decode(Format format, OrrBytes bytes, OrrImage *image, OrrError *err) {
    if (format != HDR)
        return orr_image_decode(bytes, image, err);
    bool passes_check = orr_image_check_hdr(bytes, err);
    assert_int_equal(orr_image_decode_hdr(bytes, image, err), passes_check);
    return passes_check;
}

static void assert_refused(Format format, OrrBytes bytes, const char *cause) {
    OrrImage image = {0};
    OrrError err = {0};
    assert_false(decode(format, bytes, &image, &err));
    assert_true(!image.pixels && !image.radiance);
    if (!strstr(err.message, cause))
        fail_msg("format %d, %zu bytes: '%s' lacks '%s'", format, bytes.size, err.message, cause);
}

#define LITERAL(text) ((OrrBytes){(uint8_t *)(text), sizeof(text) - 1})

static void every_format_decodes_upright(ORR_UNUSED void **state) {
    for (Format format = 0; format < FORMAT_COUNT; format++) {
        OrrBytes file = encode(format);
        OrrImage image = {0};
        OrrError err;
        uint32_t width = 0, height = 0;
        assert_true(orr_image_measure(file, &width, &height, &err));
        assert_true(decode(format, file, &image, &err));
        assert_true(width == WIDTH && height == HEIGHT);
        assert_true(image.width == WIDTH && image.height == HEIGHT);
        int channels = format == HDR ? 3 : 4;
        for (int i = 0; i < PIXELS * channels; i++) {
            int expected = sample(i / channels % WIDTH, i / channels / WIDTH, i % channels);
            if (format == HDR)
                assert_true(image.radiance[i] == expected);
            else if (format == JPEG)
                assert_true(abs(image.pixels[i] - (i % 4 == 3 ? 255 : expected)) <= 4);
            else
                assert_int_equal(image.pixels[i], expected);
        }
        orr_image_free(&image);
        orr_bytes_free(&file);
    }
}

static void assert_only_flawed(Format format, const OrrImage *image) {
    OrrBytes file = encode(format);
    OrrImage whole;
    assert_true(orr_image_decode(file, &whole, &(OrrError){0}));
    assert_true(image->flaw && !whole.flaw);
    assert_memory_equal(image->pixels, whole.pixels, orr_image_size(&whole));
    orr_image_free(&whole);
    orr_bytes_free(&file);
}

static void a_file_cut_before_its_end_marker_is_refused(ORR_UNUSED void **state) {
    enum { ENOUGH_TO_RECOGNISE = 18 };
    for (Format format = 0; format < FORMAT_COUNT; format++) {
        OrrBytes file = encode(format);
        for (size_t size = 0; size < file.size; size++) {
            /* A copy, so that AddressSanitizer sees a read past the cut. */
            OrrBytes cut = {memcpy(orr_alloc(size, 1), file.data, size), size};
            OrrImage image = {0};
            if (file.size - size > (format == PNG ? 12U : format == JPEG ? 2U : 0U)) {
                assert_refused(format, cut, size < ENOUGH_TO_RECOGNISE ? "" : "cut off");
            } else {
                assert_true(orr_image_decode(cut, &image, &(OrrError){0}));
                assert_only_flawed(format, &image);
            }
            orr_image_free(&image);
            orr_bytes_free(&cut);
        }
        orr_bytes_free(&file);
    }
}

static void
a_changed_byte_gives_an_error_or_an_image_of_the_measured_size(ORR_UNUSED void **state) {
    static const uint8_t changes[] = {0x01, 0x10, 0x80, 0xFF};
    for (Format format = 0; format < FORMAT_COUNT; format++) {
        OrrBytes file = encode(format);
        for (size_t i = 0; i < file.size * sizeof changes; i++) {
            OrrImage image = {0};
            OrrError err = {0};
            uint32_t width = 0, height = 0;
            file.data[i / sizeof changes] ^= changes[i % sizeof changes];
            if (decode(format, file, &image, &err)) {
                if (format == PNG) /* Checksums cover all of it. */
                    assert_only_flawed(format, &image);
                assert_true(orr_image_measure(file, &width, &height, &err));
                assert_true(image.width == width && image.height == height);
            } else {
                assert_true(err.code == ORR_ERROR_FORMAT || err.code == ORR_ERROR_LIMIT);
            }
            file.data[i / sizeof changes] ^= changes[i % sizeof changes];
            orr_image_free(&image);
        }
        orr_bytes_free(&file);
    }
}

static void other_files_are_named_for_what_they_are(ORR_UNUSED void **state) {
    assert_refused(PNG, LITERAL("BMW is not a picture, but a car"),
                   "not a PNG, JPEG, WebP, TGA or BMP");
    assert_refused(PNG, LITERAL(""), "the file is empty");
    assert_refused(PNG, LITERAL("GIF89a and so on"), "it is a GIF file");
    assert_refused(PNG, LITERAL("#?RADIANCE\n"), "it is a Radiance .hdr file");
    assert_refused(HDR, LITERAL("\x89PNG\r\n\x1A\n"), "not a Radiance .hdr or OpenEXR image");
    assert_refused(HDR, LITERAL("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n"), "not XYZ");
}

static void add_chunk(OrrText *file, const char *type, const void *data, uint32_t size) {
    uint32_t length = __builtin_bswap32(size);
    uint32_t sum = __builtin_bswap32(crc32(crc32(0, (const uint8_t *)type, 4), data, size));
    collect(file, &length, 4);
    orr_text_put(file, type);
    orr_text_add(file, data, size);
    collect(file, &sum, 4);
}

/* A sound grey PNG, but for its `stored` bytes of zeros, which need not suit its size. */
static OrrBytes black_png(uint32_t width, uint32_t height, size_t stored) {
    const uint32_t header[4] = {__builtin_bswap32(width), __builtin_bswap32(height), 8};
    uLongf size = compressBound(stored);
    uint8_t *zeros = orr_alloc(stored, 1), *data = orr_alloc(size, 1);
    assert_int_equal(compress(data, &size, zeros, stored), Z_OK);
    OrrText file = {0};
    orr_text_put(&file, "\x89PNG\r\n\x1A\n");
    add_chunk(&file, "IHDR", header, 13);
    add_chunk(&file, "IDAT", data, size);
    add_chunk(&file, "IEND", "", 0);
    free(zeros);
    free(data);
    return bytes_of(file);
}

static void sizes_are_checked_before_decoding(ORR_UNUSED void **state) {
    static const struct {
        uint32_t width, height;
        const char *cause;
    } cases[] = {
        {16385, 1, "16385x1 pixels is over the limit of 16384"},
        {16384, 8193, "over the limit"},
        {65536, 65536, "over the limit"},
        {0, 4, "it is 0x4 pixels"},
        {16384, 8192, "cut off"},
        {10, 10, "cut off"},
    };
    for (size_t i = 0; i < ORR_COUNT(cases); i++) {
        OrrBytes file = black_png(cases[i].width, cases[i].height, 100);
        assert_refused(PNG, file, cases[i].cause);
        orr_bytes_free(&file);
    }
    assert_refused(HDR, LITERAL("#?RADIANCE\n\n-Y 99999999999 +X 2\n"), "over the limit");
    assert_refused(HDR, LITERAL("#?RADIANCE\n\n-Y 8192 +X 16384\n"), "cut off");
}

static void png_data_beyond_the_last_row_is_ignored(ORR_UNUSED void **state) {
    OrrBytes file = black_png(300, 300, 4 * ORR_MB);
    OrrImage image = {0};
    OrrError err;
    assert_true(orr_image_decode(file, &image, &err));
    assert_memory_equal(image.pixels + orr_image_size(&image) - 4, "\0\0\0\xFF", 4);
    orr_image_free(&image);
    orr_bytes_free(&file);
}

static void a_jpeg_table_of_too_many_codes_is_refused(ORR_UNUSED void **state) {
    OrrBytes file = encode(JPEG);
    uint8_t *table = memmem(file.data, file.size, "\xFF\xC4", 2);
    memset(table + 5, 0xFF, 16);
    assert_refused(JPEG, file, "damaged: Bogus Huffman table");
    orr_bytes_free(&file);
}

static void radiance_may_have_crlf_old_runs_and_rows_from_the_bottom(ORR_UNUSED void **state) {
    OrrBytes file = LITERAL("#?RGBE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n+Y 2 +X 3\r\n"
                            "\x80\x40\x20\x81\1\1\1\2"
                            "\xFF\0\0\xFF\7\7\7\0\1\1\1\1");
    const float expected[2][9] = {{0x1.FEp126F}, {1, 0.5F, 0.25F, 1, 0.5F, 0.25F, 1, 0.5F, 0.25F}};
    OrrImage image = {0};
    OrrError err;
    assert_true(decode(HDR, file, &image, &err));
    assert_int_equal(orr_image_size(&image), sizeof expected);
    assert_memory_equal(image.radiance, expected, sizeof expected);
    orr_image_free(&image);
}

static void a_written_png_reads_back_the_same(ORR_UNUSED void **state) {
    static const uint32_t sizes[][2] = {{1, 1}, {1, 300}, {301, 1}, {257, 129}};
    char path[] = "/tmp/orrery-test-XXXXXX";
    close(mkstemp(path));
    for (size_t s = 0; s < ORR_COUNT(sizes); s++) {
        OrrImage image = {.width = sizes[s][0], .height = sizes[s][1]}, back = {0};
        image.pixels = orr_alloc(orr_image_size(&image), 1);
        uint32_t noise = 1; /* What compresses worst. */
        for (size_t i = 0; i < orr_image_size(&image); i++)
            image.pixels[i] = (uint8_t)((noise = noise * 1664525 + 1013904223) >> 24);
        OrrBytes file = {0};
        OrrError err;
        assert_true(orr_image_write_png(&image, path, &err));
        assert_true(orr_file_read(path, ORR_MB, &file, &err));
        assert_true(orr_image_decode(file, &back, &err));
        assert_true(back.width == image.width && back.height == image.height);
        assert_memory_equal(back.pixels, image.pixels, orr_image_size(&image));
        orr_bytes_free(&file);
        orr_image_free(&image);
        orr_image_free(&back);
    }
    unlink(path);
}

static void a_failed_write_names_the_file(ORR_UNUSED void **state) {
    OrrImage image = {.width = 1, .height = 1, .pixels = (uint8_t[4]){0}};
    OrrError err;
    assert_false(orr_image_write_png(&image, "no such folder/a.png", &err));
    assert_non_null(strstr(err.message, "'no such folder/a.png'"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_decodes_upright),
        cmocka_unit_test(a_file_cut_before_its_end_marker_is_refused),
        cmocka_unit_test(a_changed_byte_gives_an_error_or_an_image_of_the_measured_size),
        cmocka_unit_test(other_files_are_named_for_what_they_are),
        cmocka_unit_test(sizes_are_checked_before_decoding),
        cmocka_unit_test(png_data_beyond_the_last_row_is_ignored),
        cmocka_unit_test(a_jpeg_table_of_too_many_codes_is_refused),
        cmocka_unit_test(radiance_may_have_crlf_old_runs_and_rows_from_the_bottom),
        cmocka_unit_test(a_written_png_reads_back_the_same),
        cmocka_unit_test(a_failed_write_names_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
