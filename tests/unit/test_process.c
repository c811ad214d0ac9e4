#include "platform/process.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void a_program_that_overruns_is_stopped(ORR_UNUSED void **state) {
    OrrPath program;
    OrrError err;
    assert_true(orr_program_find("sleep", &program));
    assert_true(orr_program_run((const char *[]){program.text, "0", NULL}, 100, &err));
    assert_false(orr_program_run((const char *[]){program.text, "1000", NULL}, 0.05, &err));
    assert_int_equal(err.code, ORR_ERROR_TIMEOUT);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_program_that_overruns_is_stopped)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
