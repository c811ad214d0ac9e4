/* Other people's images, against the answers that come with them in ../shared/testdata. */
#include "asset/image/image.h"
#include "platform/files.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static uint32_t rotate(uint32_t x, int bits) {
    return x >> bits | x << (32 - bits);
}

/* SHA-256's constants are the fractions of the roots of the first primes (FIPS 180-4). */
static void fractions_of_roots(double (*root)(double), uint32_t *out, int count) {
    for (int n = 2, found = 0; found < count; n++) {
        int divisor = 2;
        while (n % divisor)
            divisor++;
        if (divisor == n)
            out[found++] = (uint32_t)ldexp(fmod(root(n), 1), 32);
    }
}

static void hash_block(uint32_t hash[8], const uint8_t *block, const uint32_t constants[64]) {
    uint32_t w[64] = {0}, s[8];
    for (int i = 0; i < 64; i++)
        w[i / 4] = w[i / 4] << 8 | block[i];
    for (int i = 16; i < 64; i++)
        w[i] = w[i - 16] + (rotate(w[i - 15], 7) ^ rotate(w[i - 15], 18) ^ w[i - 15] >> 3) +
               w[i - 7] + (rotate(w[i - 2], 17) ^ rotate(w[i - 2], 19) ^ w[i - 2] >> 10);
    memcpy(s, hash, sizeof s);
    for (int i = 0; i < 64; i++) {
        uint32_t t1 = s[7] + (rotate(s[4], 6) ^ rotate(s[4], 11) ^ rotate(s[4], 25)) +
                      ((s[4] & s[5]) ^ (~s[4] & s[6])) + constants[i] + w[i];
        uint32_t t2 = (rotate(s[0], 2) ^ rotate(s[0], 13) ^ rotate(s[0], 22)) +
                      ((s[0] & s[1]) ^ (s[0] & s[2]) ^ (s[1] & s[2]));
        memmove(s + 1, s, 7 * sizeof *s);
        s[4] += t1;
        s[0] = t1 + t2;
    }
    for (int i = 0; i < 8; i++)
        hash[i] += s[i];
}

static void sha256(const uint8_t *data, size_t size, char hex[65]) {
    uint32_t hash[8], constants[64];
    fractions_of_roots(sqrt, hash, 8);
    fractions_of_roots(cbrt, constants, 64);
    size_t padded_size = (size + 72) / 64 * 64;
    uint8_t *padded = memcpy(orr_alloc(padded_size, 1), data, size);
    padded[size] = 0x80;
    for (int i = 0; i < 8; i++)
        padded[padded_size - 1 - i] = (uint8_t)((uint64_t)size * 8 >> 8 * i);
    for (size_t at = 0; at < padded_size; at += 64)
        hash_block(hash, padded + at, constants);
    for (size_t i = 0; i < 8; i++)
        snprintf(hex + 8 * i, 9, "%08x", hash[i]);
    free(padded);
}

typedef struct Samples {
    OrrPath folder;
    OrrBytes answers;
    void (*check)(const char *name, OrrBytes file, const char *answer);
    int count;
} Samples;

static OrrBytes read_in(const OrrPath *folder, const char *name) {
    OrrPath path;
    OrrBytes bytes = {0};
    OrrError err;
    assert_true(orr_path_join(&path, folder->text, name));
    assert_true(orr_file_read(path.text, 64 * ORR_MB, &bytes, &err));
    return bytes;
}

static void visit(void *user, const char *name) {
    Samples *samples = user;
    const char *answer = strstr((const char *)samples->answers.data, name);
    if (answer) {
        OrrBytes file = read_in(&samples->folder, name);
        samples->check(name, file, answer);
        samples->count++;
        orr_bytes_free(&file);
    }
}

/* Checks each file that the folder's expected.json names, and returns how many there were. */
static int check_folder(const char *name, void (*check)(const char *, OrrBytes, const char *)) {
    Samples samples = {.check = check};
    OrrError err;
    assert_true(orr_path_engine_data(&samples.folder, &err));
    /* In a build, assets is a link into the source. */
    orr_path_join(&samples.folder, samples.folder.text, "assets/../../shared/testdata");
    orr_path_join(&samples.folder, samples.folder.text, name);
    if (orr_file_kind(samples.folder.text) != ORR_FILE_FOLDER) {
        print_message("needs the test data in ../shared, which is absent\n");
        skip();
    }
    samples.answers = read_in(&samples.folder, "expected.json");
    orr_folder_list(samples.folder.text, visit, &samples);
    orr_bytes_free(&samples.answers);
    return samples.count;
}

/* The text of the first value under `key`, past any opening quote or bracket. */
static const char *value_of(const char *answer, const char *key) {
    const char *at = strstr(answer, key) + strlen(key);
    return at + strspn(at, "\": [\n");
}

static double number_of(const char *answer, const char *key, int index) {
    const char *at = value_of(answer, key);
    while (index--)
        at = strchr(at, ',') + 1;
    return strtod(at, NULL);
}

static void assert_size(const OrrImage *image, const char *answer) {
    assert_int_equal(image->width, number_of(answer, "width", 0));
    assert_int_equal(image->height, number_of(answer, "height", 0));
}

static void check_png(const char *name, OrrBytes file, const char *answer) {
    OrrImage image = {0};
    OrrError err = {0};
    bool is_valid = strncmp(value_of(answer, "valid"), "true", 4) == 0;
    if (orr_image_decode(file, &image, &err) != is_valid)
        fail_msg("%s: %s", name, is_valid ? err.message : "accepted");
    if (!is_valid)
        return;
    for (size_t i = 0; i < orr_image_size(&image); i += 4)
        if (image.pixels[i + 3] == 0)
            memset(image.pixels + i, 0, 4);
    char hash[65];
    sha256(image.pixels, orr_image_size(&image), hash);
    if (strncmp(hash, value_of(answer, "rgba8_sha256"), strlen(hash)) != 0)
        fail_msg("%s has the wrong pixels", name);
    assert_size(&image, answer);
    orr_image_free(&image);
}

static void check_jpeg(ORR_UNUSED const char *name, OrrBytes file, const char *answer) {
    OrrImage image = {0};
    OrrError err;
    assert_true(orr_image_decode(file, &image, &err));
    assert_size(&image, answer);
    size_t count = (size_t)image.width * image.height;
    for (int c = 0; c < 3; c++) {
        double sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += image.pixels[4 * i + c];
        assert_true(fabs(sum / count - number_of(answer, "mean_rgb", c)) < 0.25);
    }
    orr_image_free(&image);
    assert_false(orr_image_decode((OrrBytes){file.data, file.size / 2}, &image, &err));
    assert_string_equal(err.message, "the image is cut off");
}

static void check_hdr(ORR_UNUSED const char *name, OrrBytes file, const char *answer) {
    OrrImage image = {0};
    OrrError err;
    assert_true(orr_image_decode_hdr(file, &image, &err));
    assert_size(&image, answer);
    size_t count = (size_t)image.width * image.height;
    for (int c = 0; c < 3; c++) {
        double sum = 0, greatest = 0;
        for (size_t i = 0; i < count; i++) {
            sum += image.radiance[3 * i + c];
            greatest = fmax(greatest, image.radiance[3 * i + c]);
        }
        assert_true(fabs(sum / count - number_of(answer, "mean_rgb", c)) < 1e-6);
        assert_true(greatest == number_of(answer, "max_rgb", c));
    }
    orr_image_free(&image);
}

static void valid_pngs_match_exactly_and_invalid_ones_are_refused(ORR_UNUSED void **state) {
    assert_true(check_folder("png", check_png) >= 117);
}

static void photographs_have_their_mean_colours(ORR_UNUSED void **state) {
    assert_true(check_folder("jpeg", check_jpeg) >= 2);
}

static void environments_have_their_mean_and_greatest_radiance(ORR_UNUSED void **state) {
    assert_true(check_folder("hdr", check_hdr) >= 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(valid_pngs_match_exactly_and_invalid_ones_are_refused),
        cmocka_unit_test(photographs_have_their_mean_colours),
        cmocka_unit_test(environments_have_their_mean_and_greatest_radiance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
