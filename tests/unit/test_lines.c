/* Following lines through an edit. */
#include "check.h"
#include "core/line_map.h"
#include "core/random.h"
#include "core/text.h"

#include <string.h>

/* `expected` has a digit for each old line: the new line that it became. */
static void check(const char *old, const char *new, const char *expected) {
    OrrLineMap map = orr_lines_follow(old, new);
    char actual[16] = "";
    for (uint32_t line = 1; line <= strlen(expected); line++)
        actual[line - 1] = (char)('0' + orr_line_map_get(&map, line));
    orr_line_map_free(&map);
    assert_string_equal(actual, expected);
}

static void lines_are_followed_past_insertions_and_deletions(ORR_UNUSED void **state) {
    check("one\ntwo\nthree\n", "one\ntwo\nthree\n", "123");
    check("one\ntwo\nthree\n", "zero\none\ntwo\nhalf\nthree", "235");
    check("one\ntwo\nthree", "one\nthree\n", "102");
}

static void moved_lines_are_followed(ORR_UNUSED void **state) {
    check("one\ntwo\nthree\n", "three\none\ntwo\n", "231");
    check("make()\nred()\nmake()\nblue()\n", "make()\nblue()\nmake()\nred()\n", "3412");
}

static void indentation_blank_lines_and_comments_count_for_nothing(ORR_UNUSED void **state) {
    check("x()\nx()\n", "-- Why.\n\n  x()\t\n  -- Again.\n\tx()\n", "35");
    check("-- Why.\nx()\n\n", "-- Why.\nx()\n\n", "020");
}

static void a_changed_line_is_followed_to_the_one_most_like_it(ORR_UNUSED void **state) {
    check("top\nx\nend\n", "top\nnothing alike\nend\n", "123");
    check("top\nplanet(1, red)\nend\n", "top\nlocal n = 0\nplanet(2, red)\nmoon()\nend\n", "135");
    check("top\nplanet(1, red)\nend\n", "top\nlocal n = 0\nmoon()\nend\n", "104");
}

static void one_more_of_a_run_of_equal_lines_is_its_last(ORR_UNUSED void **state) {
    check("top\nx()\nx()\nend\n", "top\nx()\nx()\nx()\nend\n", "1235");
    check("top\nx()\nx()\nx()\nend\n", "top\nx()\nx()\nend\n", "12304");
}

static void equal_lines_are_told_apart_by_those_that_follow(ORR_UNUSED void **state) {
    check("e = make()\nred(e)\n", "e = make()\nblue(e)\ne = make()\nred(e)\n", "34");
    check("e = make()\nblue(e)\ne = make()\nred(e)\n", "e = make()\nred(e)\n", "0012");
}

static void empty_texts_and_lines_past_the_end_lead_nowhere(ORR_UNUSED void **state) {
    check("", "", "00");
    check("", "one\n", "00");
    check("one\n", "", "000");
    check("one", "one", "100");
}

static uint32_t write_text(OrrText *text, OrrRandom *random, uint32_t most) {
    static const char *const lines[] = {"end\n", "x()\n", "x(1)\n", "y = 2\n", "z\n", "\n"};
    uint32_t count = (uint32_t)(orr_random_bits(random) % most);
    orr_text_clear(text);
    orr_text_add(text, "", 0);
    for (uint32_t i = 0; i < count; i++) {
        const char *line = lines[orr_random_bits(random) % ORR_COUNT(lines)];
        orr_text_add(text, line, strlen(line));
    }
    return count;
}

static void no_two_lines_become_one(ORR_UNUSED void **state) {
    enum { SHORT = 12, LONG = 1200 };
    OrrRandom random = orr_random_seeded(1, 0);
    OrrText old = {0}, new = {0};
    for (int round = 0; round < 3000; round++) {
        uint32_t most = round % 100 ? SHORT : LONG;
        uint32_t old_count = write_text(&old, &random, most);
        uint32_t new_count = write_text(&new, &random, most);
        OrrLineMap map = orr_lines_follow(old.data, new.data);
        bool is_taken[LONG] = {0};
        for (uint32_t line = 1; line <= old_count; line++) {
            uint32_t became = orr_line_map_get(&map, line);
            assert_in_range(became, 0, new_count);
            assert_false(became && is_taken[became]);
            is_taken[became] = true;
        }
        orr_line_map_free(&map);
    }
    orr_text_free(&old);
    orr_text_free(&new);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_followed_past_insertions_and_deletions),
        cmocka_unit_test(moved_lines_are_followed),
        cmocka_unit_test(indentation_blank_lines_and_comments_count_for_nothing),
        cmocka_unit_test(a_changed_line_is_followed_to_the_one_most_like_it),
        cmocka_unit_test(one_more_of_a_run_of_equal_lines_is_its_last),
        cmocka_unit_test(equal_lines_are_told_apart_by_those_that_follow),
        cmocka_unit_test(empty_texts_and_lines_past_the_end_lead_nowhere),
        cmocka_unit_test(no_two_lines_become_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
