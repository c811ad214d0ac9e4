/* Headless contexts. tests/ui drives real windows. */
#include "window/surface.h"

#include <glad/gl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static OrrSurface *open_headless(GladGLContext *gl) {
    OrrError err;
    OrrSurface *surface = orr_surface_open_headless(&err);
    if (!surface)
        fail_msg("%s", err.message);
    assert_true(gladLoadGLContext(gl, orr_surface_gl_loader(surface)) >= GLAD_MAKE_VERSION(4, 1));
    return surface;
}

static void a_core_context_needs_no_display(ORR_UNUSED void **state) {
    GladGLContext gl;
    GLint profile = 0;
    OrrSurface *surface = open_headless(&gl);
    gl.GetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
    assert_int_equal(profile, GL_CONTEXT_CORE_PROFILE_BIT);
    orr_surface_close(surface);
}

static void surfaces_keep_their_own_state_and_outlive_each_other(ORR_UNUSED void **state) {
    GladGLContext gl;
    OrrSurface *first = open_headless(&gl);
    gl.Enable(GL_BLEND);
    OrrSurface *second = open_headless(&gl);
    assert_false(gl.IsEnabled(GL_BLEND));
    orr_surface_make_current(first);
    assert_true(gl.IsEnabled(GL_BLEND));
    orr_surface_close(second);
    assert_true(gl.IsEnabled(GL_BLEND));
    orr_surface_close(first);
}

static void a_window_with_no_display_says_what_to_do(ORR_UNUSED void **state) {
    OrrError err;
    assert_false(orr_display_is_named());
    assert_null(orr_surface_open_window(&(OrrWindowDesc){"test", 64, 64, false}, &err));
    assert_non_null(strstr(err.message, "there is no display"));
    assert_non_null(strstr(err.message, "--headless"));
}

int main(void) {
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_core_context_needs_no_display),
        cmocka_unit_test(surfaces_keep_their_own_state_and_outlive_each_other),
        cmocka_unit_test(a_window_with_no_display_says_what_to_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
