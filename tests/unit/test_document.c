/* Writing scene files, where the program itself cannot show it. */
#include "platform/process.h"
#include "scene/document.h"
#include "scratch_folder.h"

#include <locale.h>

static void check_numbers(void) {
    json_t *numbers = json_pack("[fffff]", 0.5, -12.25, 3.0, 1e20, 1.5e-7);
    OrrText text = {0};
    orr_document_write_value(numbers, &text);
    assert_string_equal(text.data, "[0.5, -12.25, 3.0, 1e+20, 1.5e-07]");
    orr_text_free(&text);
    json_decref(numbers);
}

/* Made here, since a system need not have one installed. */
static bool use_decimal_comma(const char *folder) {
    OrrPath program;
    put_file("letters", "CHARMAP\n<U002C> \\x2c\nEND CHARMAP\n");
    put_file("rules", "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"\"\ngrouping -1\n"
                      "END LC_NUMERIC\n");
    const char *argv[] = {program.text, "-c", "-f", "./letters", "-i", "./rules", "./comma", NULL};
    return orr_program_find("localedef", &program) && orr_program_run(argv, 100, &(OrrError){0}) &&
           setenv("LOCPATH", folder, 1) == 0 && setlocale(LC_NUMERIC, "comma");
}

static void numbers_have_a_decimal_point_in_any_locale(void **state) {
    check_numbers();
    if (!use_decimal_comma(*state))
        skip();
    unsetenv("LOCPATH");
    assert_string_equal(localeconv()->decimal_point, ",");
    check_numbers();
    setlocale(LC_NUMERIC, "C");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH_FOLDER(numbers_have_a_decimal_point_in_any_locale)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
