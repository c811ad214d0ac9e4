#include "platform/files.h"
#include "platform/library.h"
#include "platform/names.h"

#include <stdio.h>
#include <string.h>

static bool bind(void *table, const char *const *names, const char *file, OrrError *err) {
    OrrLibrary *library = orr_library_load(file, err);
    for (size_t i = 0; library && names[i]; i++) {
        OrrLibraryFunction function = orr_library_function(library, names[i]);
        if (!function)
            return ORR_FAIL(err, ORR_ERROR_SYSTEM, "%s is too old: it lacks %s", file, names[i]);
        memcpy((char *)table + i * sizeof function, (const void *)&function, sizeof function);
    }
    return library;
}

bool orr_library_bind(void *table, const char *const *names, const char *stem, int version,
                      OrrError *err) {
    char file[128];
    snprintf(file, sizeof file, ORR_LIBRARY_FILE, stem, version);
    return bind(table, names, file, err);
}

bool orr_plugin_bind(void *table, const char *const *names, const char *name, OrrError *err) {
    OrrPath folder, path;
    char file[128];
    snprintf(file, sizeof file, "%s" ORR_PLUGIN_SUFFIX, name);
    if (orr_path_engine_plugins(&folder, err) && orr_path_join(&path, folder.text, file) &&
        bind(table, names, path.text, err))
        return true;
    orr_error_prefix(err, "cannot load the plugin '%s'", name);
    return false;
}
