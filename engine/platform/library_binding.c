#include "platform/files.h"
#include "platform/library.h"
#include "platform/names.h"

#include <stdio.h>
#include <string.h>

typedef struct Spares {
    OrrPath folder;
    size_t loaded;
} Spares;

static void load_spare(void *user, const char *name) {
    Spares *spares = user;
    OrrPath path;
    OrrError ignored;
    spares->loaded +=
        orr_library_load(name, &ignored) ||
        (orr_path_join(&path, spares->folder.text, name) && orr_library_load(path.text, &ignored));
}

/* A package may bring libraries for systems that lack them. They never hide the system's own, which
 * its drivers may need. Each round finds those whose needs the last one has met. */
static OrrLibrary *load(const char *file, OrrError *err) {
    OrrLibrary *library = orr_library_load(file, err);
    Spares spares = {0};
    OrrPath own, linked;
    if (library || !orr_path_engine_plugins(&spares.folder, &(OrrError){0}) ||
        !orr_path_join(&linked, spares.folder.text, ORR_LINKED_LIBRARIES) ||
        !orr_path_join(&spares.folder, spares.folder.text, ORR_SPARE_LIBRARIES))
        return library;
    if (orr_path_join(&own, spares.folder.text, file))
        library = orr_library_load(own.text, &(OrrError){0});
    for (size_t before = SIZE_MAX; !library && spares.loaded != before;
         library = orr_library_load(file, err)) {
        before = spares.loaded;
        spares.loaded = 0;
        orr_folder_list(spares.folder.text, load_spare, &spares);
        orr_folder_list(linked.text, load_spare, &spares);
    }
    return library;
}

static bool bind(void *table, const char *const *names, const char *file, OrrError *err) {
    OrrLibrary *library = load(file, err);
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
    return ORR_FAIL_IN(err, "cannot load the plugin '%s'", name);
}
