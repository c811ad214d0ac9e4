/* Finds the engine's own files. No absolute path is compiled in, so an installed tree can move. */
#include "platform/system.h"

/* The ways to it from the installed program and library, which cmake/data.cmake works out. */
#ifndef ORR_INSTALLED_DATA
#define ORR_INSTALLED_DATA "../share/orrery"
#define ORR_INSTALLED_PLUGINS "../lib/orrery"
#endif

static bool find_folder(bool (*find_file)(OrrPath *out), OrrPath *out) {
    if (!find_file(out))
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
    if ((find_folder(orr_system_own_file, &own) && find_from(&own, places, out)) ||
        (find_folder(orr_path_program, &program) && find_from(&program, places, out)))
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
