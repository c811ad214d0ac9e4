/* Where the program and the user's folders are. */
#include "platform/system.h"

#include <stdlib.h>
#include <string.h>

/* Unlike dladdr, the kernel gives
 * an absolute path with its links resolved, which outlasts a change of working folder. */
bool orr_system_own_file(OrrPath *out) {
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return false;
    uintptr_t here = (uintptr_t)orr_system_own_file;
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
        snprintf(out->text, sizeof out->text, "%.*s", (int)strcspn(path, "\n"), path);
    return path != NULL;
}

bool orr_path_program(OrrPath *out) {
    return orr_path_real(out, "/proc/self/exe");
}

bool orr_system_user_folder(OrrUserFolder which, OrrPath *out) {
    const char *named = getenv(which == ORR_USER_CACHE ? "XDG_CACHE_HOME" : "XDG_DATA_HOME"),
               *home = getenv("HOME");
    return named && named[0] == '/'
               ? orr_path_join(out, "/", named)
               : home && home[0] == '/' &&
                     orr_path_join(out, home, which == ORR_USER_CACHE ? ".cache" : ".local/share");
}
