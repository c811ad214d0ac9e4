/* Rescue copies. A file's unsaved edits are written aside after each one, so they outlast however
 * the program ends. It holds a lock on a copy until then, which tells later runs to leave that be.
 *
 * A copy is named "unsaved-SCENE-DATE-TIME", perhaps a number, a hash of the file's path, and its
 * own name. */
#include "core/hash.h"
#include "edit/state.h"
#include "platform/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MENTIONED = 5 };

typedef struct Prefix {
    char text[32];
} Prefix;

/* By the path of its scene file, which need not exist. */
static Prefix prefix_of(const OrrSimulation *simulation) {
    const char *script = simulation->scene_path.text;
    size_t stem = strlen(script) - (orr_ends_with(script, ".lua") ? strlen(".lua") : 0);
    OrrText path = {0};
    Prefix prefix;
    orr_text_printf(&path, "%.*s" ORR_SCENE_SUFFIX, (int)stem, script);
    snprintf(prefix.text, sizeof prefix.text, "unsaved-%016llx-",
             (unsigned long long)orr_hash_string(0, path.data));
    orr_text_free(&path);
    return prefix;
}

typedef struct Suffix {
    char text[160];
} Suffix;

static Suffix suffix_of(const char *path) {
    const char *own = orr_path_name(path);
    Suffix suffix;
    snprintf(suffix.text, sizeof suffix.text, "-%08x-%s", (unsigned)orr_hash_string(0, path),
             own + strlen(own) - ORR_MIN(strlen(own), sizeof suffix.text - 11));
    return suffix;
}

void orr_rescue_remove(OrrEditedFile *file) {
    if (file->rescue_path)
        orr_file_remove(file->rescue_path);
    orr_file_unlock(&file->rescue_lock);
    free(file->rescue_path);
    file->rescue_path = NULL;
}

static bool write_copy(OrrEditedFile *file, const char *path, OrrError *err) {
    if (!orr_file_write(path, file->draft.text, strlen(file->draft.text), err))
        return false;
    orr_file_unlock(&file->rescue_lock);
    orr_file_lock(&file->rescue_lock, path);
    return true;
}

static bool start_copy(const OrrEngine *engine, OrrEditedFile *file, const char *folder,
                       OrrError *err) {
    char name[96], stamp[32];
    OrrPath stem, path;
    orr_clock_stamp(stamp);
    snprintf(name, sizeof name, "%s%s", prefix_of(engine->simulation).text, stamp);
    if (!orr_path_join(&stem, folder, name) ||
        !orr_file_create_unique(&path, stem.text, suffix_of(file->path).text, file->path, err))
        return false;
    OrrEditedFile old = *file;
    file->rescue_lock = (OrrFileLock){0};
    if (!write_copy(file, path.text, err)) {
        orr_file_remove(path.text);
        *file = old;
        return false;
    }
    orr_rescue_remove(&old);
    file->rescue_path = orr_strdup(path.text);
    return true;
}

static bool keep_copy(const OrrEngine *engine, OrrEditedFile *file, OrrError *err) {
    OrrPath cache;
    return (file->rescue_path && write_copy(file, file->rescue_path, err)) ||
           (orr_path_cache(&cache) && start_copy(engine, file, cache.text, err)) ||
           start_copy(engine, file, engine->simulation->roots.scene.text, err);
}

void orr_rescue_update(const OrrEngine *engine, OrrEditedFile *file) {
    if (file->is_unsaved)
        keep_copy(engine, file, &(OrrError){0}); /* A failure matters only at the end. */
    else
        orr_rescue_remove(file);
}

void orr_edits_abandon(OrrEngine *engine) {
    orr_edits_of(engine)->is_abandoned = true;
}

bool orr_edits_finish(OrrEngine *engine) {
    const OrrEdits *edits = engine->edits;
    bool ok = true;
    for (size_t i = 0; edits && i < edits->files.count; i++) {
        OrrEditedFile *file = edits->files.items[i];
        OrrError err = {.message = "the path is too long"};
        if (edits->is_abandoned || !file->is_unsaved) {
            orr_rescue_remove(file);
            continue;
        }
        bool is_kept = keep_copy(engine, file, &err);
        orr_log(&engine->simulation->log, is_kept ? ORR_LOG_WARNING : ORR_LOG_ERROR,
                "orrery: %s%s has unsaved edits; %s %s", is_kept ? "warning: " : "", file->name,
                is_kept ? "a copy with them is in" : "they are lost:",
                is_kept ? file->rescue_path : err.message);
        ok &= is_kept && !edits->has_failed_to_save;
    }
    return ok;
}

typedef struct Search {
    const OrrSimulation *simulation;
    Prefix prefix;
    const char *folder;
    OrrStrings found;
} Search;

/* The user has copied it into place, or has made the same edits again. */
static bool is_in_use(const OrrSimulation *simulation, const char *path) {
    OrrBytes copy;
    if (!orr_file_read(path, ORR_MAX_TEXT_FILE, &copy, &(OrrError){0}))
        return false;
    bool is_so = !copy.size;
    for (OrrAssetCursor at = {0}; orr_assets_next(simulation->assets, &at);)
        is_so |= at.asset->document && orr_ends_with(path, suffix_of(at.asset->path).text) &&
                 strcmp(at.asset->path, path) != 0 &&
                 strcmp(at.asset->document->text, (const char *)copy.data) == 0;
    orr_bytes_free(&copy);
    return is_so;
}

static void consider(void *user, const char *name) {
    Search *search = user;
    OrrPath path;
    OrrFileLock lock;
    if (strncmp(name, search->prefix.text, strlen(search->prefix.text)) != 0 ||
        !orr_path_join(&path, search->folder, name) || !orr_file_lock(&lock, path.text))
        return;
    if (is_in_use(search->simulation, path.text))
        orr_file_remove(path.text);
    else
        ORR_PUSH(search->found, orr_strdup(path.text));
    orr_file_unlock(&lock);
}

static void search_folder(Search *search, const char *folder) {
    search->folder = folder;
    orr_folder_remove_stale_temporaries(folder);
    orr_folder_list(folder, consider, search);
}

static void clear_template_folders(const OrrSimulation *simulation) {
    OrrMap cleared = {0};
    OrrPath folder;
    *orr_map_at(&cleared, orr_hash_string(0, simulation->roots.scene.text)) = true;
    for (OrrAssetCursor at = {0}; orr_assets_next(simulation->assets, &at);) {
        if (!at.asset->document)
            continue;
        orr_path_folder(&folder, at.asset->path);
        if (!(*orr_map_at(&cleared, orr_hash_string(0, folder.text)))++)
            orr_folder_remove_stale_temporaries(folder.text);
    }
    orr_map_free(&cleared);
}

void orr_edits_recover(const OrrEngine *engine) {
    const OrrSimulation *simulation = engine->simulation;
    Search search = {simulation, prefix_of(simulation), .folder = NULL};
    OrrPath cache;
    clear_template_folders(simulation);
    search_folder(&search, simulation->roots.scene.text);
    if (orr_path_cache(&cache))
        search_folder(&search, cache.text);
    size_t first = search.found.count - ORR_MIN(search.found.count, MOST_MENTIONED);
    if (search.found.count)
        orr_log(&simulation->log, ORR_LOG_WARNING,
                "orrery: warning: an earlier run of this scene left unsaved edits. Copy a rescue "
                "copy over its file to take them, or delete it:");
    if (first)
        orr_log(&simulation->log, ORR_LOG_WARNING, "  %zu older ones, beside these", first);
    for (size_t i = first; i < search.found.count; i++)
        orr_log(&simulation->log, ORR_LOG_WARNING, "  %s", search.found.items[i]);
    orr_strings_free(&search.found);
}
