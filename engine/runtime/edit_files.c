/* Drafts, and what is on disk: saving, and taking in what others have saved. */
#include "asset/plain_text.h"
#include "core/hash.h"
#include "runtime/edit_state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

OrrEdits *orr_edits_of(OrrEngine *engine) {
    if (!engine->edits)
        engine->edits = orr_alloc(1, sizeof *engine->edits);
    return engine->edits;
}

static OrrEditedFile *find_file(const OrrEdits *edits, const char *path) {
    for (size_t i = 0; i < edits->files.count; i++)
        if (strcmp(edits->files.items[i].path, path) == 0)
            return &edits->files.items[i];
    return NULL;
}

static const char *draft_of(const OrrEngine *engine, const OrrEditedFile *file) {
    return orr_drafts_get(&engine->simulation->drafts, file->path);
}

static bool is_unsaved(const OrrEngine *engine, const OrrEditedFile *file) {
    return strcmp(draft_of(engine, file), file->saved) != 0;
}

char *orr_edits_tidy(const OrrEngine *engine, json_t *root) {
    OrrText text = {0};
    json_t *whole = json_copy(root);
    json_object_set_new(whole, "format", json_integer(ORR_FILE_FORMAT));
    orr_document_write(engine->simulation->world, whole, &text);
    json_decref(whole);
    return text.data;
}

static OrrDocument *parse(const OrrEngine *engine, const char *path, const char *text,
                          OrrError *err) {
    const OrrSimulation *simulation = engine->simulation;
    return orr_document_create(simulation->world, orr_roots_short_name(&simulation->roots, path),
                               path, orr_string_value(text).string, err);
}

char *orr_edits_merge(OrrEngine *engine, const char *path, const char *const base_ours_theirs[3],
                      bool *has_conflict, OrrError *err) {
    OrrDocument *sides[3] = {0};
    char *text = NULL;
    size_t count = 0;
    while (count < 3 && (sides[count] = parse(engine, path, base_ours_theirs[count], err)))
        json_object_del(sides[count++]->json.root, "format");
    if (count == 3) {
        json_t *merged = orr_document_merge(sides[0]->json.root, sides[1]->json.root,
                                            sides[2]->json.root, has_conflict);
        text = orr_edits_tidy(engine, merged);
        json_decref(merged);
    }
    while (count)
        orr_document_destroy(sides[--count]);
    return text;
}

static void set_saved(const OrrEngine *engine, OrrEditedFile *file, const char *text) {
    OrrAssets *assets = engine->simulation->assets;
    const OrrAsset *loaded = orr_assets_get(assets, orr_assets_find_text(assets, file->path));
    bool is_parsed =
        loaded && loaded->document && strcmp((const char *)loaded->bytes.data, text) == 0;
    OrrDocument *document =
        is_parsed ? loaded->document : parse(engine, file->path, text, &(OrrError){0});
    char *copy = orr_strdup(text);
    free(file->saved);
    free(file->saved_tidy);
    file->saved = copy;
    file->saved_tidy = document ? orr_edits_tidy(engine, document->json.root) : orr_strdup(copy);
    file->has_comments = document && document->json.has_comments;
    file->seen = file->saved_hash = orr_hash_string(0, copy);
    if (!is_parsed)
        orr_document_destroy(document);
}

/* Edits that cancel out leave the file as the user laid it out. */
static void set_draft(OrrEngine *engine, const OrrEditedFile *file, const char *text) {
    orr_drafts_set(&engine->simulation->drafts, file->path,
                   strcmp(text, file->saved_tidy) == 0 ? file->saved : text);
    orr_edits_clear_bench(engine->edits);
}

static void free_file(OrrEngine *engine, OrrEditedFile *file) {
    orr_drafts_set(&engine->simulation->drafts, file->path, NULL);
    free(file->path);
    free(file->name);
    free(file->saved);
    free(file->saved_tidy);
}

const char *orr_edits_text(OrrEngine *engine, const char *path, OrrError *err) {
    const char *draft = orr_drafts_get(&engine->simulation->drafts, path);
    OrrSimulation *holder = engine->simulation;
    OrrAssetId id = orr_assets_find_text(holder->assets, path);
    if (draft)
        return draft;
    if (!id && !((holder = orr_edits_bench(engine, err)) &&
                 orr_assets_load(holder->assets, ORR_ASSET_TEXT, NULL, path, &id, err)))
        return NULL;
    return (const char *)orr_assets_get(holder->assets, id)->bytes.data;
}

static bool apply(OrrEngine *engine, const char *path, OrrError *err) {
    OrrAssetId id = orr_assets_find_text(engine->simulation->assets, path);
    OrrPlan plan = {0};
    orr_edits_hold_running(engine);
    bool ok = (orr_ends_with(path, ORR_SCENE_SUFFIX) || orr_edits_plan(engine, path, &plan, err)) &&
              (!id || orr_engine_apply_draft(engine, id, err));
    orr_plan_free(&plan);
    orr_edits_restore_running(engine);
    return ok;
}

static void warn_of_comments(const OrrEngine *engine, const OrrEditedFile *file) {
    orr_log(&engine->simulation->log, ORR_LOG_WARNING,
            "orrery: warning: saving drops the comments in %s, so it first copies the file to "
            "%s.bak",
            file->name, file->name);
}

bool orr_edits_put(OrrEngine *engine, const char *path, const char *text, OrrError *err) {
    OrrEdits *edits = orr_edits_of(engine);
    const char *current = orr_edits_text(engine, path, err);
    if (!current)
        return false;
    if (!orr_scripts_can_reload(engine->simulation->scripts))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the scene has to be restarted first");
    char *before = orr_strdup(current);
    OrrEditedFile *file = find_file(edits, path);
    if (!file) {
        const char *name = orr_roots_short_name(&engine->simulation->roots, path);
        ORR_PUSH(edits->files, (OrrEditedFile){.path = orr_strdup(path), .name = orr_strdup(name)});
        file = &edits->files.items[edits->files.count - 1];
        set_saved(engine, file, before);
    }
    set_draft(engine, file, text);
    bool ok = apply(engine, file->path, err);
    if (!ok)
        set_draft(engine, file, before);
    else if (file->has_comments && strcmp(before, file->saved) == 0 && is_unsaved(engine, file))
        warn_of_comments(engine, file);
    edits->is_abandoned = false;
    free(before);
    return ok;
}

/* A file that is absent or cannot be read is empty. The caller frees the text. */
static char *read_disk(const char *path) {
    OrrBytes bytes;
    if (!orr_file_read(path, ORR_MAX_TEXT_FILE, &bytes, &(OrrError){0}))
        return orr_strdup("");
    OrrBytes text = orr_plain_text_decode(bytes);
    orr_bytes_free(&bytes);
    return (char *)text.data;
}

static void take_in(OrrEngine *engine, OrrEditedFile *file, const char *disk) {
    const OrrLog *log = &engine->simulation->log;
    const char *sides[] = {file->saved, draft_of(engine, file), disk};
    OrrError err;
    file->seen = orr_hash_string(0, disk);
    if (!disk[0] || strcmp(disk, file->saved) == 0)
        return;
    char *merged = orr_edits_merge(engine, file->path, sides, &file->has_conflict, &err);
    if (!merged) {
        orr_log(log, ORR_LOG_ERROR, "%s", err.message);
        return;
    }
    set_saved(engine, file, disk);
    set_draft(engine, file, merged);
    free(merged);
    file->has_changed = true;
    orr_log(log, ORR_LOG_WARNING,
            "orrery: warning: %s has changed on disk; your unsaved edits are kept on top of it%s",
            file->name, file->has_conflict ? ", and hide some of its changes" : "");
}

void orr_edits_notice_disk(OrrEngine *engine) {
    OrrEdits *edits = engine->edits;
    if (!edits)
        return;
    orr_edits_clear_bench(edits);
    orr_edits_hold_running(engine);
    for (size_t i = edits->files.count; i-- > 0;) {
        OrrEditedFile *file = &edits->files.items[i];
        if (!is_unsaved(engine, file)) {
            free_file(engine, file);
            *file = edits->files.items[--edits->files.count];
            continue;
        }
        char *disk = read_disk(file->path);
        if (orr_hash_string(0, disk) != file->seen)
            take_in(engine, file, disk);
        free(disk);
    }
}

void orr_edits_accept_disk(OrrEngine *engine) {
    for (size_t i = 0; engine->edits && i < engine->edits->files.count; i++) {
        OrrEditedFile *file = &engine->edits->files.items[i];
        file->has_changed = file->has_conflict;
        if (orr_file_kind(file->path) == ORR_FILE_MISSING)
            set_saved(engine, file, "");
    }
}

/* Whether the disk holds something that no draft has taken in. */
static bool has_unseen_change(const OrrEditedFile *file) {
    char *disk = read_disk(file->path);
    bool differs = strcmp(disk, file->saved) != 0;
    free(disk);
    return differs;
}

OrrEditStatus orr_edits_status(const OrrEngine *engine) {
    const OrrEdits *edits = engine->edits;
    OrrEditStatus status = {0};
    if (!edits)
        return status;
    if (edits->steps_done)
        status.undo = edits->steps.items[edits->steps_done - 1].label;
    if (edits->steps_done < edits->steps.count)
        status.redo = edits->steps.items[edits->steps_done].label;
    for (size_t i = 0; i < edits->files.count; i++) {
        const OrrEditedFile *file = &edits->files.items[i];
        if (!is_unsaved(engine, file))
            continue;
        status.has_unsaved = true;
        if (file->has_changed || file->seen != file->saved_hash)
            status.changed_on_disk = file->name;
        if (file->has_comments)
            status.has_comments = file->name;
    }
    return status;
}

static bool back_up(const OrrEditedFile *file, OrrError *err) {
    OrrBytes bytes;
    char path[ORR_PATH_MAX + 8];
    if (!orr_file_read(file->path, ORR_MAX_TEXT_FILE, &bytes, err))
        return true; /* There is nothing to lose. */
    snprintf(path, sizeof path, "%s.bak", file->path);
    /* A scene from someone else may have put a link there. */
    bool ok = (!orr_file_is_link(path) ||
               ORR_FAIL(err, ORR_ERROR_DENIED, "cannot write '%s': it is a link", path)) &&
              orr_file_save(path, bytes.data, bytes.size, err);
    orr_bytes_free(&bytes);
    return ok;
}

static bool save_file(OrrEngine *engine, OrrEditedFile *file, OrrError *err) {
    const char *draft = draft_of(engine, file);
    bool loses_something = file->has_comments || file->has_conflict || has_unseen_change(file);
    if (strlen(draft) > ORR_MAX_TEXT_FILE)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "%s would be over the limit of %zu MB", file->name,
                        ORR_MAX_TEXT_FILE / ORR_MB);
    if ((loses_something && !back_up(file, err)) ||
        !orr_file_save(file->path, draft, strlen(draft), err))
        return false;
    orr_log(&engine->simulation->log, ORR_LOG_INFO, "saved %s%s", file->name,
            file->has_comments ? " without its comments; the old file is beside it, as .bak"
            : loses_something  ? "; the old file is beside it, as .bak"
                               : "");
    set_saved(engine, file, draft);
    file->has_changed = file->has_conflict = false;
    if (engine->watch)
        orr_watch_expect(engine->watch, file->path);
    return true;
}

bool orr_edits_save(OrrEngine *engine, bool overwrite, OrrError *err) {
    OrrEdits *edits = orr_edits_of(engine);
    if (!orr_edits_status(engine).has_unsaved)
        orr_log(&engine->simulation->log, ORR_LOG_INFO, "there are no edits to save");
    for (size_t i = 0; !overwrite && i < edits->files.count; i++) {
        OrrEditedFile *file = &edits->files.items[i];
        if (is_unsaved(engine, file) && (file->has_changed |= has_unseen_change(file)))
            return ORR_FAIL(err, ORR_ERROR_VALUE,
                            "%s has changed on disk since it was loaded, so nothing was saved",
                            file->name);
    }
    for (size_t i = 0; i < edits->files.count; i++)
        if (is_unsaved(engine, &edits->files.items[i]) &&
            !save_file(engine, &edits->files.items[i], err))
            return false;
    return true;
}

bool orr_edits_revert(OrrEngine *engine, OrrError *err) {
    OrrEdits *edits = orr_edits_of(engine);
    bool is_first = true;
    for (size_t i = 0; i < edits->files.count; i++) {
        const OrrEditedFile *file = &edits->files.items[i];
        if (!is_unsaved(engine, file))
            continue;
        char *before = orr_strdup(draft_of(engine, file));
        if (!orr_edits_put(engine, file->path, file->saved, err)) {
            free(before);
            return false;
        }
        orr_edits_record(engine,
                         (OrrEditStep){orr_strdup("revert"), orr_strdup(file->path), before,
                                       orr_strdup(file->saved), .goes_with_previous = !is_first});
        is_first = false;
    }
    return true;
}

void orr_edits_abandon(OrrEngine *engine) {
    orr_edits_of(engine)->is_abandoned = true;
}

static void keep_copy(const OrrEngine *engine, const OrrEditedFile *file) {
    const char *draft = draft_of(engine, file);
    OrrPath folder, path;
    OrrError err = {.message = "there is no cache folder"};
    char name[320];
    snprintf(name, sizeof name, "unsaved-%016llx-%.200s",
             (unsigned long long)orr_hash_string(0, file->path), orr_path_name(file->path));
    bool is_kept = orr_path_cache(&folder) && orr_path_join(&path, folder.text, name) &&
                   orr_file_save(path.text, draft, strlen(draft), &err);
    orr_log(
        &engine->simulation->log, ORR_LOG_WARNING, "orrery: warning: %s has unsaved edits; %s %s",
        file->name,
        is_kept ? "a copy with them is in" : "they are lost:", is_kept ? path.text : err.message);
}

void orr_edits_destroy(OrrEngine *engine) {
    OrrEdits *edits = engine->edits;
    if (!edits)
        return;
    for (size_t i = 0; i < edits->files.count; i++) {
        if (!edits->is_abandoned && is_unsaved(engine, &edits->files.items[i]))
            keep_copy(engine, &edits->files.items[i]);
        free_file(engine, &edits->files.items[i]);
    }
    free(edits->files.items);
    orr_edits_free_steps(edits, 0);
    free(edits->steps.items);
    free(edits->previewed);
    orr_map_free(&edits->implied);
    orr_sheet_free(&edits->shown);
    orr_edits_free_templates(edits);
    free(edits);
    engine->edits = NULL;
}
