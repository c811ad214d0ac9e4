/* A host program in a temporary folder. Of the engine, it knows orrery.h alone. */
#pragma once
#include "check.h"
#include "orrery.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Host {
    OrrEngine *engine;
    OrrError err;
    char folder[32], printed[4096], errors[4096];
} Host;

static inline int enter_host(void **state) {
    Host *host = *state = calloc(1, sizeof *host);
    if (!host)
        return -1;
    *host = (Host){.folder = "/tmp/orrery-test-XXXXXX"};
    return mkdtemp(host->folder) ? chdir(host->folder) : -1;
}

static inline int leave_host(void **state) {
    static const char *const files[] = {"main.lua", "bad.lua", "part.lua"};
    Host *host = *state;
    orr_engine_destroy(host->engine);
    for (size_t i = 0; i < ORR_COUNT(files); i++)
        remove(files[i]);
    int status = chdir("/") || rmdir(host->folder);
    free(host);
    return status;
}

#define HOST_TEST(test) cmocka_unit_test_setup_teardown(test, enter_host, leave_host)

#define assert_done(host, ok)                                                                      \
    do {                                                                                           \
        if (!(ok))                                                                                 \
            fail_msg("%s", (host)->err.message);                                                   \
    } while (0)

#define assert_refused(host, ok, words)                                                            \
    do {                                                                                           \
        assert_false(ok);                                                                          \
        if (!strstr((host)->err.message, words))                                                   \
            fail_msg("'%s' is not in: %s", words, (host)->err.message);                            \
    } while (0)

/* All that was printed since the last time, with no errors. */
#define assert_printed(host, expected)                                                             \
    do {                                                                                           \
        assert_string_equal((host)->errors, "");                                                   \
        assert_string_equal((host)->printed, expected);                                            \
        (host)->printed[0] = '\0';                                                                 \
    } while (0)

static inline void keep_log(void *user, OrrLogKind kind, const char *message) {
    Host *host = user;
    char *text = kind == ORR_LOG_PRINT ? host->printed : host->errors;
    size_t length = strlen(text);
    if (kind != ORR_LOG_INFO)
        snprintf(text + length, sizeof host->printed - length, "%s\n", message);
}

static inline Host *start(void **state, OrrEngineDesc desc) {
    Host *host = *state;
    desc.log = (OrrLog){keep_log, host};
    assert_done(host, (host->engine = orr_engine_create(&desc, &host->err)));
    return host;
}

static inline void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static inline void load(Host *host, const char *lua) {
    write_file("main.lua", lua);
    assert_done(host, orr_engine_load(host->engine, "main.lua", &host->err));
}

static inline void step(Host *host, double dt) {
    assert_done(host, orr_engine_step(host->engine, dt, &host->err));
}

static inline OrrValue get(Host *host, const char *name, OrrType type) {
    OrrValue value;
    assert_done(host, orr_engine_get(host->engine, name, type, &value, &host->err));
    return value;
}
