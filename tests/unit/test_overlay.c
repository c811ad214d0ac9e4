/* The lists of lines, panels and text that are drawn over a frame. */
#include "core/memory.h"
#include "scene/view/overlay.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static int create(void **state) {
    OrrError err;
    *state = orr_alloc(1, sizeof(OrrOverlay));
    return !orr_overlay_init(*state, &err);
}

static int destroy(void **state) {
    orr_overlay_free(*state);
    free(*state);
    return 0;
}

static void items_form_an_array_in_the_order_added(void **state) {
    OrrOverlay *overlay = *state;
    OrrOverlayItem text = {.kind = ORR_OVERLAY_TEXT, .color = {0, 0, 0, 1}, .is_fixed_width = true};
    OrrError err;
    assert_true(orr_overlay_add(overlay, text, "one!", 3, &err));
    assert_true(orr_overlay_add(overlay, (OrrOverlayItem){.width = 5}, NULL, 0, &err));
    assert_true(orr_overlay_add(overlay, text, "two", 3, &err));

    const OrrOverlayItem *items = (const OrrOverlayItem *)overlay->items.base;
    assert_int_equal(overlay->items.used, 3 * sizeof *items);
    assert_true(items[1].width == 5 && items[1].text_length == 0);
    assert_true(items[2].text_start == 3 && items[2].text_length == 3);
    assert_true(items[2].color[3] == 1 && items[2].is_fixed_width);
    assert_memory_equal(overlay->text.base, "onetwo", 6);
}

static void each_limit_is_exact_and_clearing_lifts_it(void **state) {
    OrrOverlay *overlay = *state;
    OrrError err;
    char *text = orr_alloc(ORR_MAX_OVERLAY_TEXT, 1);
    assert_true(orr_overlay_add(overlay, (OrrOverlayItem){0}, text, ORR_MAX_OVERLAY_TEXT, &err));
    assert_false(orr_overlay_add(overlay, (OrrOverlayItem){0}, text, 1, &err));
    free(text);

    size_t items = 1, lines = 0;
    while (orr_overlay_add(overlay, (OrrOverlayItem){0}, NULL, 0, &err))
        items++;
    while (orr_overlay_add_line(overlay, &(OrrOverlayLine){0}, &err))
        lines++;
    assert_int_equal(items, ORR_MAX_OVERLAY_ITEMS);
    assert_int_equal(lines, ORR_MAX_OVERLAY_LINES);
    assert_int_equal(err.code, ORR_ERROR_LIMIT);

    orr_overlay_clear(overlay);
    assert_true(orr_overlay_add(overlay, (OrrOverlayItem){0}, "a", 1, &err));
    assert_true(orr_overlay_add_line(overlay, &(OrrOverlayLine){0}, &err));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(items_form_an_array_in_the_order_added, create, destroy),
        cmocka_unit_test_setup_teardown(each_limit_is_exact_and_clearing_lifts_it, create, destroy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
