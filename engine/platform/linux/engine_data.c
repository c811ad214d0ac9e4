/* Finds the engine's own files. No absolute path is compiled in, so an installed tree can move. */
#include "platform/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The ways to it from the installed program and library, which cmake/data.cmake works out. */
#ifndef ORR_INSTALLED_DATA
#define ORR_INSTALLED_DATA "../share/orrery"
#define ORR_INSTALLED_PLUGINS "../lib/orrery"
#endif

/* The folder of the program or shared library that holds this code. Unlike dladdr, the kernel gives
 * an absolute path with its links resolved, which outlasts a change of working folder. */
static bool find_own_folder(OrrPath *out) {
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return false;
    uintptr_t here = (uintptr_t)find_own_folder;
    char line[ORR_PATH_MAX + 128];
    const char *path = NULL;
    while (!path && fgets(line, sizeof line, maps)) { /* "START-END ... /PATH" */
        char *rest;
        if (here >= strtoull(line, &rest, 16) && *rest == '-' &&
            here < strtoull(rest + 1, &rest, 16))
            path = strchr(rest, '/');
    }
    fclose(maps);
    if (path)
        orr_path_folder(out, path);
    return path != NULL;
}

static bool find_program_folder(OrrPath *out) {
    if (!orr_path_real(out, "/proc/self/exe"))
        return false;
    orr_path_folder(out, out->text);
    return true;
}

static bool find_from(const OrrPath *folder, const char *const *places, OrrPath *out) {
    for (; *places; places++)
        if (orr_path_join(out, folder->text, *places) && orr_path_real(out, out->text))
            return true;
    return false;
}

static bool find(const char *const *places, OrrPath *out, OrrError *err) {
    OrrPath own = {""}, program;
    if ((find_own_folder(&own) && find_from(&own, places, out)) ||
        (find_program_folder(&program) && find_from(&program, places, out)))
        return true;
    if (!own.text[0])
        return ORR_FAIL(err, ORR_ERROR_SYSTEM,
                        "cannot find the engine's files: /proc is not mounted");
    return ORR_FAIL(err, ORR_ERROR_NOT_FOUND,
                    "cannot find the engine's files: no %s in or beside '%s'", places[0], own.text);
}

bool orr_path_engine_data(OrrPath *out, OrrError *err) {
    return find((const char *const[]){"share/orrery", ORR_INSTALLED_DATA, "../share/orrery", NULL},
                out, err);
}

bool orr_path_engine_plugins(OrrPath *out, OrrError *err) {
    return find((const char *const[]){"lib/orrery", ORR_INSTALLED_PLUGINS, "../lib/orrery", NULL},
                out, err);
}
