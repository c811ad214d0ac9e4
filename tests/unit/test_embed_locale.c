/* A host that has set a locale with a decimal comma, and another order of letters. */
#include "check.h"
#include "orrery.h"
#include "platform/process.h"
#include "scratch_folder.h"

#include <locale.h>

typedef struct Heard {
    char text[1024];
} Heard;

static void hear(void *user, ORR_UNUSED OrrLogKind kind, const char *message) {
    Heard *heard = user;
    size_t length = strlen(heard->text);
    snprintf(heard->text + length, sizeof heard->text - length, "%.1f %s\n", 0.5, message);
}

static bool decimal_point(OrrCall *call, ORR_UNUSED const OrrValue *args,
                          ORR_UNUSED OrrError *err) {
    call->results[0].string = (OrrString){localeconv()->decimal_point, 1};
    return true;
}

/* Made here, since a system need not have it installed. */
static void use_german(const char *folder) {
    OrrPath program;
    const char *argv[] = {program.text, "-f", "ISO-8859-1", "-i", "de_DE", "./comma", NULL};
    assert_true(orr_program_find("localedef", &program));
    assert_true(orr_program_run(argv, 100, &(OrrError){0}));
    assert_int_equal(setenv("LOCPATH", folder, 1), 0);
    assert_non_null(setlocale(LC_ALL, "comma"));
    unsetenv("LOCPATH");
    assert_true(strcoll("a", "B") < 0);
}

static void scripts_and_files_ignore_the_locale_and_the_host_keeps_it(void **state) {
    static const OrrFunction point = {"Point", .call = decimal_point,
                                      .results = {{.name = "point", .type = ORR_TYPE_STRING}}};
    const OrrModule module = {.functions = (const OrrFunction *const[]){&point, NULL}};
    Heard heard = {""};
    OrrError err;
    use_german(*state);
    put_file(
        "main.scene.json",
        "{\"entities\": [{\"name\": \"a\", \"components\": {\"Rotator\": {\"speed\": 1.5}}}]}");
    put_file("main.lua", "print(0.5, ('%.2f'):format(0.25), tonumber('1,5'), Point(), 0.75 .. '')\n"
                         "function Update() print('a' < 'B', Find('a').Rotator.speed) end");
    OrrEngine *engine =
        orr_engine_create(&(OrrEngineDesc){.log = {hear, &heard},
                                           .modules = (const OrrModule *const[]){&module, NULL}},
                          &err);
    assert_true(engine && orr_engine_load(engine, "main.lua", &err));
    assert_true(orr_engine_step(engine, 0.1, &err));
    assert_false(orr_engine_step(engine, -0.5, &err));
    assert_non_null(strstr(err.message, "got -0.5"));
    orr_engine_destroy(engine);
    assert_string_equal(heard.text, "0,5 0.5\t0.25\tnil\t,\t0.75\n0,5 false\t1.5\n");
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH_FOLDER(scripts_and_files_ignore_the_locale_and_the_host_keeps_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
