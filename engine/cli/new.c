/* Starts a project, from the starter scene or a demo. In a folder that has a scene, it only brings
 * the editor's stubs up to date. */
#include "cli/commands.h"
#include "cli/workspace.h"

#include <string.h>

enum { MAX_COPIED_FILE = 64 << 20 };

/* The files under a folder, by their paths from it. */
typedef struct Listing {
    OrrPath root, within;
    OrrStrings names;
} Listing;

static void list_entry(void *user, const char *name) {
    Listing *listing = user;
    OrrPath outer = listing->within, inner, path;
    if (!orr_path_join(&inner, outer.text, name) ||
        !orr_path_join(&path, listing->root.text, inner.text))
        return;
    if (orr_file_kind(path.text) != ORR_FILE_FOLDER) {
        ORR_PUSH(listing->names, orr_strdup(inner.text + strlen("./")));
    } else if (!orr_file_is_link(path.text)) {
        listing->within = inner;
        orr_folder_list(path.text, list_entry, listing);
        listing->within = outer;
    }
}

static bool list_source(const char *demo, Listing *listing, OrrError *err) {
    OrrPath *root = &listing->root;
    if (!demo) {
        if (!orr_path_engine_data(root, err) || !orr_path_join(root, root->text, "assets/starter"))
            return false;
    } else if (orr_demo_find(demo, root)) {
        orr_path_folder(root, root->text);
    } else {
        orr_error_set(err, ORR_ERROR_NOT_FOUND, "there is no demo '%s'", demo);
        orr_demo_suggest(demo, NULL, err);
        orr_error_append(err, "\n'orrery demos' lists them.");
        return false;
    }
    strcpy(listing->within.text, ".");
    orr_folder_list(root->text, list_entry, listing);
    return true;
}

static bool has_file(const char *folder, const char *name) {
    OrrPath path;
    return orr_path_join(&path, folder, name) &&
           (orr_file_kind(path.text) != ORR_FILE_MISSING || orr_file_is_link(path.text));
}

/* Half of a demo among the user's own files would be of no use. */
static bool check_room(const Listing *listing, const char *folder, const char *demo,
                       OrrError *err) {
    const char *taken = has_file(folder, "main.scene.json") ? "main.scene.json" : NULL;
    for (size_t i = 0; i < listing->names.count; i++)
        if (has_file(folder, listing->names.items[i]))
            taken = listing->names.items[i];
    return !taken || ORR_FAIL(err, ORR_ERROR_DENIED,
                              "cannot copy the demo '%s': '%s' already has a %s, so name a new "
                              "folder",
                              demo, folder, taken);
}

static bool copy_file(const Listing *listing, const char *name, const char *folder, OrrError *err) {
    OrrPath from;
    OrrBytes bytes;
    orr_path_join(&from, listing->root.text, name);
    if (!orr_file_read(from.text, MAX_COPIED_FILE, &bytes, err))
        return ORR_FAIL_IN(err, "cannot read '%s'", from.text);
    bool ok =
        orr_workspace_add(folder, name, (const char *)bytes.data, bytes.size, &(OrrLog){0}, err);
    orr_bytes_free(&bytes);
    return ok;
}

/* main.lua comes last, so that a failed attempt does not count as a project. */
static bool copy_scene(const Listing *listing, const char *folder, OrrError *err) {
    const char *quote = strpbrk(folder, " '&();") ? "\"" : "";
    for (size_t i = 0; i < listing->names.count; i++)
        if (strcmp(listing->names.items[i], "main.lua") != 0 &&
            !copy_file(listing, listing->names.items[i], folder, err))
            return false;
    if (!copy_file(listing, "main.lua", folder, err))
        return false;
    orr_log(&(OrrLog){0}, ORR_LOG_PRINT, "Run `orrery run %s%s%s`, then edit main.lua and save.",
            quote, folder, quote);
    return true;
}

int orr_command_new(const OrrOptions *options) {
    const char *folder = options->operand, *demo = options->from;
    const OrrLog log = {0};
    Listing listing = {0};
    OrrError err = {.message = "the engine's folder has too long a path"};
    bool ok = list_source(demo, &listing, &err) &&
              (!demo || check_room(&listing, folder, demo, &err)) &&
              orr_folder_create(folder, &err) && orr_workspace_write(folder, &log, &err) &&
              orr_workspace_write_schema(folder, &log, &err) &&
              (has_file(folder, "main.lua") || copy_scene(&listing, folder, &err));
    orr_strings_free(&listing.names);
    return ok ? 0 : orr_cli_fail(&err);
}
