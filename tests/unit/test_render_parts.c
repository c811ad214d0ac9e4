/* Sorting, mipmaps and shader sources, none of which needs a context. */
#include "core/sort.h"
#include "platform/files.h"
#include "render/resources/mipmaps.h"
#include "render/shader/source.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void sorting_orders_numbers_and_keeps_equal_ones_as_they_were(void **state) {
    (void)state;
    const float numbers[] = {3, 0, -1e30F, 0.5F, -0.0F, 3, -2};
    const uint32_t expected[] = {2, 6, 1, 4, 3, 0, 5};
    OrrSortList list = {0}, spare = {0};
    for (uint32_t i = 0; i < ORR_COUNT(numbers); i++)
        ORR_PUSH(list, (OrrSortItem){(uint64_t)orr_sort_key(numbers[i]) << 32, i});
    orr_sort(&list, &spare);
    for (size_t i = 0; i < ORR_COUNT(expected); i++)
        assert_int_equal(list.items[i].value, expected[i]);
    free(list.items);
    free(spare.items);
}

static void mipmaps_average_colours_as_light_and_data_as_numbers(void **state) {
    (void)state;
    OrrSrgbTables *srgb = orr_alloc(1, sizeof *srgb);
    orr_srgb_tables_init(srgb);
    for (int level = 0; level < 256; level++) {
        uint8_t pixels[] = {0, level, 0, 0, 255, level, 0, 255};
        OrrImage image = {1, 2, pixels, NULL};
        OrrImage color = orr_mipmap_halve(&image, srgb, NULL);
        OrrImage data = orr_mipmap_halve(&image, NULL, NULL);
        assert_memory_equal(color.pixels, ((uint8_t[]){188, level, 0, 128}), 4);
        assert_memory_equal(data.pixels, ((uint8_t[]){128, level, 0, 128}), 4);
        orr_image_free(&color);
        orr_image_free(&data);
    }
    free(srgb);
}

static void mipmaps_of_an_odd_size_drop_no_pixel(void **state) {
    (void)state;
    uint8_t pixels[5][4] = {{0}, {0}, {100}, {0}, {250}};
    OrrImage half = orr_mipmap_halve(&(OrrImage){5, 1, pixels[0], NULL}, NULL, NULL);
    assert_int_equal(half.width, 2);
    assert_int_equal(half.pixels[0], 20);
    assert_int_equal(half.pixels[4], 120);
    orr_image_free(&half);
}

/* Loads main.frag, which includes part.glsl on its second line. */
static bool load_with_part(OrrShaderSource *source, const char *part, OrrError *err) {
    const char *names[] = {"main.frag", "part.glsl"};
    const char *texts[] = {"\xEF\xBB\xBFone\r\n # include \"part.glsl\"\r\nthree", part};
    char folder[] = "/tmp/orrery-shaders-XXXXXX";
    OrrPath paths[2];
    assert_non_null(mkdtemp(folder));
    for (int i = 0; i < 2; i++)
        assert_true(orr_path_join(&paths[i], folder, names[i]) &&
                    orr_file_write(paths[i].text, texts[i], strlen(texts[i]), err));
    OrrShaderFiles files = orr_shader_files_read(folder);
    bool ok = orr_shader_source_load(source, &files, names[0], "#version\n", err);
    orr_shader_files_free(&files);
    remove(paths[0].text);
    remove(paths[1].text);
    remove(folder);
    return ok;
}

static void each_drivers_errors_name_the_real_file_and_line(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"0:4(12): error: bad\n", "/part.glsl:2: error: bad"},
        {"0(5) : error C1008: bad", "/main.frag:3: error C1008: bad"},
        {"ERROR: 0:2: 'x' : bad", "/main.frag:1: 'x' : bad"},
        {"ERROR: 1 error", "ERROR: 1 error"},
    };
    OrrShaderSource source = {0};
    OrrError err = {0};
    assert_true(load_with_part(&source, "a\nb", &err));
    assert_string_equal(source.text.data, "#version\none\na\nb\nthree\n");
    for (size_t i = 0; i < ORR_COUNT(cases); i++) {
        OrrText message = {0};
        orr_shader_source_explain(&source, cases[i][0], &message);
        assert_true(orr_ends_with(message.data, cases[i][1]));
        orr_text_free(&message);
    }
    orr_shader_source_free(&source);
}

static void a_bad_include_is_refused_at_its_line(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"\n#include \"gone.glsl\"", "gone.glsl': no such file"},
        {"\n#include <a.glsl>", "expected #include \"file\""},
        {"\n#include \"part.glsl\"", "include itself?"},
    };
    for (size_t i = 0; i < ORR_COUNT(cases); i++) {
        OrrShaderSource source = {0};
        OrrError err = {0};
        assert_false(load_with_part(&source, cases[i][0], &err));
        assert_non_null(strstr(err.message, "/part.glsl:2: "));
        assert_true(orr_ends_with(err.message, cases[i][1]));
        orr_shader_source_free(&source);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorting_orders_numbers_and_keeps_equal_ones_as_they_were),
        cmocka_unit_test(mipmaps_average_colours_as_light_and_data_as_numbers),
        cmocka_unit_test(mipmaps_of_an_odd_size_drop_no_pixel),
        cmocka_unit_test(each_drivers_errors_name_the_real_file_and_line),
        cmocka_unit_test(a_bad_include_is_refused_at_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
