/* Which of a project's files its players get: all that a script could read, since it may work out a
 * name as it runs, but for what only its author needs. */
#include "asset/limits.h"
#include "cli/export/plan.h"
#include "core/log.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 100000 };

typedef struct Walk {
    OrrExportPlan *plan;
    const char *project, *out;
    const struct Walk *parent;
    const char *real, *name; /* Of this folder; the second is from the project's. */
    OrrError *err;
    bool (*is_stub)(const char *path);
} Walk;

static bool is_backup(const char *name) {
    static const char *const endings[] = {"~",    ".bak", ".orig",   ".rej",    ".swp",   ".swo",
                                          ".old", ".tmp", ".blend1", ".blend2", ".zip",   ".7z",
                                          ".rar", ".tar", ".tgz",    ".tar.gz", ".tar.xz"};
    static const char *const litter[] = {"Thumbs.db", "desktop.ini", "__MACOSX", "__pycache__"};
    static const char rescue[] = "unsaved-"; /* And then a hash. */
    bool is = (name[0] == '#' && orr_ends_with(name, "#")) ||
              (strncmp(name, rescue, strlen(rescue)) == 0 &&
               strspn(name + strlen(rescue), "0123456789abcdef") == 16);
    for (size_t i = 0; i < ORR_COUNT(endings); i++)
        is |= orr_ends_with_any_case(name, endings[i]);
    for (size_t i = 0; i < ORR_COUNT(litter); i++)
        is |= orr_compare_any_case(name, litter[i], SIZE_MAX) == 0;
    return is;
}

static bool is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}

/* Why it is left out, if that may surprise. */
static const char *find_obstacle(const Walk *walk, const char *name, const char *real) {
    if (!is_within(real, walk->project))
        return "it is a link that leads out of the project";
    if (strstr(real + strlen(walk->project), "/.") || is_backup(orr_path_name(real)))
        return "it is a link to a hidden file or a backup";
    if (!orr_is_utf8(name))
        return "its name is not UTF-8";
    if (orr_file_size(real) > ORR_MAX_ASSET_FILE)
        return "it is larger than a script can read";
    for (; walk; walk = walk->parent)
        if (strcmp(walk->real, real) == 0)
            return "it is a link to a folder above it";
    return NULL;
}

static void add_entry(void *user, const char *name) {
    const Walk *walk = user;
    OrrPath real, own;
    if (walk->err->code || is_backup(name) || !orr_path_join(&real, walk->real, name) ||
        !orr_path_real(&real, real.text) ||
        snprintf(own.text, sizeof own.text, "%s%s%s", walk->name, walk->parent ? "/" : "", name) >=
            ORR_PATH_MAX)
        return;
    const char *obstacle = find_obstacle(walk, name, real.text);
    OrrFileKind kind = orr_file_kind(real.text);
    if (obstacle) {
        orr_log(&(OrrLog){0}, ORR_LOG_WARNING, "orrery: warning: '%s' is left out: %s", own.text,
                obstacle);
    } else if (!orr_file_is_readable(real.text)) {
        orr_error_set(walk->err, ORR_ERROR_DENIED, "cannot read '%s'", real.text);
    } else if (walk->plan->count > MOST_FILES) {
        orr_error_set(walk->err, ORR_ERROR_LIMIT,
                      "'%s' holds over %d files: give the game a folder of its own", walk->project,
                      MOST_FILES);
    } else if (kind == ORR_FILE_FOLDER && strcmp(real.text, walk->out) != 0 &&
               !orr_manifest_is_in(real.text)) {
        orr_folder_list(real.text, add_entry,
                        &(Walk){walk->plan, walk->project, walk->out, walk, real.text, own.text,
                                walk->err, walk->is_stub});
    } else if (kind == ORR_FILE_REGULAR &&
               !(strcmp(orr_path_name(walk->real), "stubs") == 0 && walk->is_stub(real.text))) {
        orr_export_plan_add(walk->plan, real.text, ORR_GAME_FOLDER, own.text, ORR_COPY_ASSET);
    }
}

static bool holds_home(const char *project) {
    const char *home = getenv("USERPROFILE") ? getenv("USERPROFILE") : getenv("HOME");
    OrrPath real;
    return !project[orr_path_root_length(project)] ||
           (home && orr_path_real(&real, home) && is_within(real.text, project));
}

bool orr_export_plan_add_project(OrrExportPlan *plan, const char *project, const char *out,
                                 bool (*is_stub)(const char *path), OrrError *err) {
    if (holds_home(project))
        return ORR_FAIL(
            err, ORR_ERROR_DENIED,
            "all that is in '%s' would be handed over: give the game a folder of its own", project);
    if (is_within(project, out))
        return ORR_FAIL(err, ORR_ERROR_DENIED,
                        "will not export into '%s': the game's own files are there", out);
    *err = (OrrError){0};
    orr_folder_list(project, add_entry,
                    &(Walk){plan, project, out, NULL, project, "", err, is_stub});
    return !err->code;
}
