/* The program that plays an exported game, with its data, its libraries and their licences. */
#include "cli/export/plan.h"
#include "core/log.h"
#include "platform/library.h"
#include "platform/names.h"

#include <string.h>

#define PLUGINS "lib/orrery"
#define WINDOWS_PACKAGE "orrery-" ORR_VERSION "-windows-x86_64"

typedef struct Bundling {
    OrrExportPlan *plan;
    size_t linked; /* The copies before this are not to be made again. */
    OrrPath plugins;
} Bundling;

static void add_library(void *user, const char *name, const char *path) {
    Bundling *bundling = user;
    OrrPath licence, package;
    for (size_t i = 0; i < bundling->linked; i++)
        if (strcmp(bundling->plan->items[i].from, path) == 0)
            return;
    /* One with a minor version in its name may call itself by another, as libsndio.so.7.0 does. It
     * must then be found by the loader's own search. */
    const char *version = strstr(name, ".so.");
    bool is_searched = !bundling->linked || (version && strchr(version + strlen(".so."), '.'));
    orr_export_plan_add(bundling->plan, path,
                        is_searched ? PLUGINS "/" ORR_LINKED_LIBRARIES
                                    : PLUGINS "/" ORR_SPARE_LIBRARIES,
                        name, ORR_COPY_PLAIN);
    if (!orr_library_find_licence(path, &licence)) {
        orr_log(&(OrrLog){0}, ORR_LOG_WARNING,
                "orrery: warning: add the licence of %s to licences/, since it could not be found",
                name);
        return;
    }
    orr_path_folder(&package, licence.text);
    OrrText file = {0};
    orr_text_printf(&file, "%s.txt", orr_path_name(package.text));
    orr_export_plan_add(bundling->plan, licence.text, "licences", file.data, ORR_COPY_PLAIN);
    orr_text_free(&file);
}

/* OpenEXR files are converted beforehand. */
static void add_plugin(void *user, const char *name) {
    Bundling *bundling = user;
    OrrPath path;
    bool is_library = orr_ends_with(name, ORR_PLUGIN_SUFFIX);
    if (strcmp(name, "decode-exr") == 0 || !orr_path_join(&path, bundling->plugins.text, name))
        return;
    if (is_library)
        orr_library_load(path.text, &(OrrError){0});
    orr_export_plan_add(bundling->plan, path.text, PLUGINS, name,
                        is_library ? ORR_COPY_PLAIN : ORR_COPY_PROGRAM);
}

/* The loader knows what each library needs in turn, so it is asked to load them all. */
static bool add_own_player(OrrExportPlan *plan, const char *name, OrrError *err) {
    static const struct {
        const char *stem;
        int version;
    } loaded[] = {{"freetype", 6},   {"harfbuzz", 0}, {"fribidi", 0},
                  {"fontconfig", 1}, {"openal", 1},   {"sndfile", 1},
                  {"jpeg", 62},      {"webp", 7},     {"deflate", 0}};
    Bundling bundling = {plan};
    OrrPath program, data;
    if (!orr_path_engine_data(&data, err) || !orr_path_engine_plugins(&bundling.plugins, err))
        return false;
    if (!orr_path_program(&program))
        return ORR_FAIL(err, ORR_ERROR_SYSTEM, "cannot find this program's own file");
    orr_export_plan_add(plan, program.text, "", name, ORR_COPY_PROGRAM);
    orr_export_plan_add_folder(plan, data.text, "share/orrery");
    orr_libraries_list(add_library, &bundling);
    bundling.linked = plan->count;
    orr_folder_list(bundling.plugins.text, add_plugin, &bundling);
    for (size_t i = 0; i < ORR_COUNT(loaded); i++)
        if (!orr_library_bind(NULL, (const char *const[]){NULL}, loaded[i].stem, loaded[i].version,
                              err))
            orr_log(&(OrrLog){0}, ORR_LOG_WARNING, "orrery: warning: a library is left out: %s",
                    err->message);
    orr_libraries_list(add_library, &bundling);
    orr_export_plan_add_folder(plan, "/usr/share/common-licenses",
                               "licences/common"); /* Those refer to these. */
    return true;
}

static bool has_windows_player(OrrPath *out, const char *folder, const char *below) {
    OrrPath program;
    return orr_path_join(out, folder, below) && orr_path_join(&program, out->text, "orrery.exe") &&
           orr_file_kind(program.text) == ORR_FILE_REGULAR;
}

static bool find_windows_player(OrrPath *out, OrrError *err) {
    OrrPath own = {""}, data = {""};
    if (orr_path_program(&own))
        orr_path_folder(&own, own.text);
    return (strcmp(ORR_SYSTEM_NAME, "windows") == 0 && orr_path_join(out, ".", own.text)) ||
           has_windows_player(out, own.text, "packages/" WINDOWS_PACKAGE) ||
           (orr_path_user_data(&data) &&
            has_windows_player(out, data.text, "players/" WINDOWS_PACKAGE)) ||
           ORR_FAIL(err, ORR_ERROR_NOT_FOUND,
                    "the player for Windows is missing. Unzip " WINDOWS_PACKAGE
                    ".zip into '%s/players'.\n"
                    "In Orrery's source, './dev package --target windows' makes that file.",
                    data.text);
}

static bool add_windows_player(OrrExportPlan *plan, const char *name, OrrError *err) {
    static const char *const folders[] = {"share/orrery", PLUGINS, "licences"};
    OrrPath player, path;
    if (!find_windows_player(&player, err))
        return false;
    OrrText program = {0};
    orr_text_printf(&program, "%s.exe", name);
    orr_path_join(&path, player.text, "orrery.exe");
    orr_export_plan_add(plan, path.text, "", program.data, ORR_COPY_WINDOWED);
    orr_text_free(&program);
    for (size_t i = 0; i < ORR_COUNT(folders); i++)
        if (orr_path_join(&path, player.text, folders[i]))
            orr_export_plan_add_folder(plan, path.text, folders[i]);
    return true;
}

bool orr_export_plan_add_player(OrrExportPlan *plan, const char *target, const char *name,
                                OrrError *err) {
    if (strcmp(target, "windows") == 0)
        return add_windows_player(plan, name, err);
    if (strcmp(ORR_SYSTEM_NAME, "linux") != 0)
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "only --target windows works here; export for Linux on Linux");
    bool is_taken =
        strcmp(name, "lib") == 0 || strcmp(name, "share") == 0 || strcmp(name, "licences") == 0;
    return add_own_player(plan, is_taken ? "play" : name, err);
}
