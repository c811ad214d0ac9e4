/* Edited files on disk: taking in what others have saved, and saving. */
#include "asset/text/plain_text.h"
#include "core/hash.h"
#include "edit/state.h"

#include <stdlib.h>
#include <string.h>

/* A file that is absent or cannot be read is empty. The caller frees the text. */
static char *read_disk(const char *path) {
    OrrBytes bytes;
    if (!orr_file_read(path, ORR_MAX_TEXT_FILE, &bytes, &(OrrError){0}))
        return orr_strdup("");
    OrrBytes text;
    bool is_text = orr_plain_text_read(bytes, &text, &(OrrError){0});
    orr_bytes_free(&bytes);
    return is_text ? (char *)text.data : orr_strdup("");
}

bool orr_edits_is_on_disk(const char *path, const char *text) {
    char *disk = read_disk(path);
    bool is_same = strcmp(disk, text) == 0;
    free(disk);
    return is_same;
}

/* It takes the revision. */
static void set_saved(OrrEngine *engine, OrrEditedFile *file, OrrRevision saved) {
    OrrAssets *assets = engine->simulation->assets;
    const OrrAsset *loaded = orr_assets_get(assets, orr_assets_find_text(assets, file->path));
    bool is_parsed = loaded && loaded->document && strcmp(loaded->document->text, saved.text) == 0;
    OrrDocument *document = is_parsed
                                ? loaded->document
                                : orr_edited_file_parse(engine, file, saved.text, &(OrrError){0});
    if (document)
        orr_edited_file_set_saved(engine, file, saved, document);
    else
        orr_revision_free(&saved);
    file->is_unsaved = strcmp(file->draft.text, file->saved.text) != 0;
    if (!is_parsed)
        orr_document_destroy(document);
}

/* In a conflict, the edits are carried back to the fork first, since the disk may have been too. */
static bool merge_with(OrrEngine *engine, const OrrEditedFile *file, const OrrRevision *disk,
                       OrrRevision *out) {
    if (!file->has_conflict)
        return orr_revision_merge(engine, file,
                                  &(OrrMergeDesc){&file->saved, &file->draft, disk, 0}, out);
    OrrRevision ours;
    orr_revision_merge(engine, file, &(OrrMergeDesc){&file->saved, &file->draft, &file->fork, 0},
                       &ours);
    bool is_clean =
        orr_revision_merge(engine, file, &(OrrMergeDesc){&file->fork, &ours, disk, 0}, out);
    orr_revision_free(&ours);
    return is_clean;
}

bool orr_edited_file_clashes(OrrEngine *engine, const OrrEditedFile *file) {
    OrrRevision merged;
    bool is_clean = merge_with(engine, file, &file->saved, &merged);
    orr_revision_free(&merged);
    return !is_clean;
}

static void note_conflict(OrrEdits *edits, OrrEditedFile *file, const OrrRevision *disk) {
    orr_revision_free(&file->clash);
    file->clash = orr_revision_copy(disk);
    file->needs_backup = true;
    if (file->has_conflict)
        return;
    orr_revision_free(&file->fork);
    file->fork = orr_revision_copy(&file->saved);
    for (size_t i = 0; i < edits->steps.count; i++)
        edits->steps.items[i].precedes_conflict |= edits->steps.items[i].file == file;
}

static void take_in(OrrEngine *engine, OrrEditedFile *file, const char *text) {
    const OrrLog *log = &engine->simulation->log;
    OrrError err;
    file->seen = orr_hash_string(0, text);
    if (!text[strspn(text, " \t\n")] || strcmp(text, file->saved.text) == 0)
        return;
    OrrDocument *document = orr_edited_file_parse(engine, file, text, &err);
    if (!document) {
        orr_log(log, ORR_LOG_ERROR, "%s", err.message);
        return;
    }
    OrrRevision disk = orr_revision_follow(engine, file, document), merged;
    bool is_clean = merge_with(engine, file, &disk, &merged);
    if (!is_clean || file->has_conflict)
        note_conflict(engine->edits, file, &disk);
    orr_edited_file_set_saved(engine, file, disk, document);
    orr_edited_file_set_draft(engine, file, &merged);
    orr_revision_free(&merged);
    orr_document_destroy(document);
    file->has_changed = file->is_unsaved;
    file->has_conflict = file->is_unsaved && !is_clean;
    orr_rescue_update(engine, file);
    orr_log(log, ORR_LOG_WARNING,
            "orrery: warning: %s has changed on disk; your unsaved edits are kept on top of it%s",
            file->name, file->has_conflict ? ", and conflict with some of its changes" : "");
}

void orr_edits_notice_disk(OrrEngine *engine) {
    if (!engine->edits && !orr_edits_have_overrides(engine))
        return;
    OrrEdits *edits = orr_edits_of(engine);
    orr_edits_clear_scratch(edits);
    orr_edits_hold_running(engine);
    orr_edits_pin_overrides(engine);
    for (size_t i = 0; i < edits->files.count; i++) {
        OrrEditedFile *file = edits->files.items[i];
        file->asset = orr_assets_find_text(engine->simulation->assets, file->path);
        if (!file->is_unsaved) {
            orr_edited_file_set_draft(engine, file, NULL);
            continue;
        }
        char *disk = read_disk(file->path);
        if (orr_hash_string(0, disk) != file->seen)
            take_in(engine, file, disk);
        free(disk);
    }
    orr_edits_pin_merged_overrides(engine);
}

/* An earlier record of the file at that path gives way, and leaves its steps to this one. */
static void move_file(OrrEngine *engine, OrrEditedFile *file, const char *path) {
    OrrEdits *edits = engine->edits;
    OrrEditedFile *other = orr_edits_find_file(edits, path);
    if (other && other->is_unsaved)
        return;
    for (size_t i = 0; other && i < edits->steps.count; i++)
        if (edits->steps.items[i].file == other)
            edits->steps.items[i].file = file;
    if (other)
        other->path[0] = '\0';
    orr_drafts_set(&engine->simulation->drafts, file->path, NULL);
    orr_rescue_remove(file);
    free(file->path);
    free(file->name);
    file->path = orr_strdup(path);
    file->name = orr_strdup(orr_roots_short_name(&engine->simulation->roots, path));
    char *disk = read_disk(path);
    take_in(engine, file, disk);
    free(disk);
    OrrRevision draft = orr_revision_copy(&file->draft);
    OrrError err;
    if (!orr_edits_put(engine, file, &draft, &err))
        orr_log(&engine->simulation->log, ORR_LOG_ERROR, "%s", err.message);
    orr_revision_free(&draft);
}

void orr_edits_follow_moves(OrrEngine *engine) {
    for (size_t i = 0; engine->edits && i < engine->edits->files.count; i++) {
        OrrEditedFile *file = engine->edits->files.items[i];
        const OrrAsset *asset = orr_assets_get(engine->simulation->assets, file->asset);
        if (file->is_unsaved && asset && asset->path && strcmp(asset->path, file->path) != 0)
            move_file(engine, file, asset->path);
    }
}

void orr_edits_accept_disk(OrrEngine *engine) {
    for (size_t i = 0; engine->edits && i < engine->edits->files.count; i++) {
        OrrEditedFile *file = engine->edits->files.items[i];
        file->has_changed = file->has_conflict;
        file->is_gone = file->is_unsaved && orr_file_kind(file->path) == ORR_FILE_MISSING;
        if (file->is_gone)
            file->seen = file->saved_hash;
    }
}

/* Whether the disk holds something that no draft has taken in. */
static bool has_unseen_change(const OrrEditedFile *file) {
    return !orr_edits_is_on_disk(file->path, file->saved.text) &&
           !(file->is_gone && orr_file_kind(file->path) == ORR_FILE_MISSING);
}

/* `backup` is left empty if there is nothing to lose. */
static bool back_up(const OrrEditedFile *file, OrrPath *backup, OrrError *err) {
    OrrBytes bytes;
    if (!orr_file_read(file->path, ORR_MAX_TEXT_FILE, &bytes, err)) {
        orr_error_prefix(err, "cannot back up '%s'", file->path);
        return err->code == ORR_ERROR_NOT_FOUND;
    }
    bool ok = !bytes.size || orr_file_create_unique(backup, file->path, ".bak", file->path, err);
    if (ok && bytes.size && !(ok = orr_file_save(backup->text, bytes.data, bytes.size, err)))
        orr_file_remove(backup->text);
    orr_bytes_free(&bytes);
    return ok;
}

static bool save_file(OrrEngine *engine, OrrEditedFile *file, OrrError *err) {
    size_t size = strlen(file->draft.text);
    OrrPath backup = {0};
    if (size > ORR_MAX_TEXT_FILE)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "%s would be over the limit of %zu MB", file->name,
                        ORR_MAX_TEXT_FILE / ORR_MB);
    if ((file->needs_backup || has_unseen_change(file)) && !back_up(file, &backup, err))
        return false;
    if (!orr_file_save(file->path, file->draft.text, size, err)) {
        orr_file_remove(backup.text);
        return false;
    }
    orr_log(&engine->simulation->log, ORR_LOG_INFO, "saved %s%s%s", file->name,
            backup.text[0] ? "; the old file is beside it, as " : "", orr_path_name(backup.text));
    set_saved(engine, file, orr_revision_copy(&file->draft));
    file->needs_backup = file->has_changed = file->has_conflict = file->is_gone = false;
    orr_rescue_update(engine, file);
    if (engine->watch)
        orr_watch_expect(engine->watch, file->path);
    return true;
}

bool orr_edits_check_disk(OrrEngine *engine, OrrError *err) {
    OrrEdits *edits = orr_edits_of(engine);
    for (size_t i = 0; i < edits->files.count; i++) {
        OrrEditedFile *file = edits->files.items[i];
        if (file->is_unsaved && (file->has_changed |= has_unseen_change(file)))
            return ORR_FAIL(
                err, ORR_ERROR_VALUE, "%s has changed on disk%s, so nothing was saved", file->name,
                file->has_conflict ? " in what you have edited" : " since it was loaded");
    }
    return true;
}

bool orr_edits_save(OrrEngine *engine, bool overwrite, OrrError *err) {
    OrrEdits *edits = orr_edits_of(engine);
    if (!orr_edits_status(engine).has_unsaved)
        orr_log(&engine->simulation->log, ORR_LOG_INFO, "there are no edits to save");
    if (!overwrite && !orr_edits_check_disk(engine, err))
        return false;
    edits->has_failed_to_save = false;
    for (size_t i = 0; !edits->has_failed_to_save && i < edits->files.count; i++)
        edits->has_failed_to_save =
            edits->files.items[i]->is_unsaved && !save_file(engine, edits->files.items[i], err);
    return !edits->has_failed_to_save;
}
