/* Drafts: the unsaved version of each edited file, and how the scene takes one in. */
#include "core/hash.h"
#include "edit/state.h"

#include <stdlib.h>
#include <string.h>

static bool has_unsaved(const OrrEngine *engine) {
    return orr_edits_status(engine).has_unsaved;
}

void orr_edits_attach(OrrEngine *engine) {
    static const OrrEditHooks hooks = {orr_edits_notice_disk, orr_edits_follow_reload,
                                       orr_edits_play_preview, has_unsaved, orr_edits_destroy};
    engine->edit_hooks = &hooks;
}

OrrEdits *orr_edits_of(OrrEngine *engine) {
    orr_edits_attach(engine);
    if (!engine->edits)
        engine->edits = orr_alloc(1, sizeof *engine->edits);
    return engine->edits;
}

OrrEditedFile *orr_edits_find_file(const OrrEdits *edits, const char *path) {
    for (size_t i = 0; i < edits->files.count; i++)
        if (strcmp(edits->files.items[i]->path, path) == 0)
            return edits->files.items[i];
    return NULL;
}

const OrrRevision *orr_edited_file_present(const OrrEditedFile *file) {
    return file->draft.text ? &file->draft : &file->saved;
}

void orr_edited_file_set_saved(OrrEngine *engine, OrrEditedFile *file, OrrRevision saved,
                               const OrrDocument *document) {
    json_t *root = json_deep_copy(document->json.root);
    OrrJsonComments *comments = orr_document_comments(document, root);
    orr_revision_free(&file->saved);
    free(file->saved_tidy);
    json_decref(file->saved_overrides);
    file->saved = saved;
    file->saved_tidy = orr_edits_tidy(engine, root, comments);
    file->saved_overrides = json_incref(json_object_get(root, "overrides"));
    file->seen = file->saved_hash = orr_hash_string(0, saved.text);
    orr_json_comments_free(comments);
    json_decref(root);
}

/* Edits that cancel out leave the file as the user laid it out. */
void orr_edited_file_set_draft(OrrEngine *engine, OrrEditedFile *file, const OrrRevision *draft) {
    OrrRevision copy = {0};
    if (draft)
        copy = orr_revision_copy(strcmp(draft->text, file->saved_tidy) == 0 ? &file->saved : draft);
    orr_revision_free(&file->draft);
    file->draft = copy;
    file->is_unsaved = draft && strcmp(copy.text, file->saved.text) != 0;
    orr_drafts_set(&engine->simulation->drafts, file->path, copy.text);
    orr_edits_clear_scratch(engine->edits);
}

OrrEditedFile *orr_edits_open(OrrEngine *engine, const OrrDocument *document) {
    OrrEdits *edits = orr_edits_of(engine);
    OrrEditedFile *file = orr_edits_find_file(edits, document->path);
    if (!file) {
        ORR_PUSH(edits->files, file = orr_alloc(1, sizeof *file));
        file->path = orr_strdup(document->path);
        file->name = orr_strdup(orr_roots_short_name(&engine->simulation->roots, file->path));
    }
    if (!file->saved.text || (!file->draft.text && strcmp(file->saved.text, document->text) != 0))
        orr_edited_file_set_saved(engine, file, orr_revision_follow(engine, file, document),
                                  document);
    return file;
}

bool orr_edits_catch_up(OrrEngine *engine, OrrEditedFile *file, OrrError *err) {
    if (file->draft.text)
        return true;
    OrrSimulation *holder = engine->simulation;
    OrrAssetId id = orr_assets_find_text(holder->assets, file->path);
    if (!id && !((holder = orr_edits_scratch(engine, err)) &&
                 orr_assets_load(holder->assets, ORR_ASSET_TEXT, NULL, file->path, &id, err)))
        return false;
    const OrrDocument *document = orr_document_get(
        &(OrrDocumentContext){.assets = holder->assets, .world = holder->world}, id, err);
    return document && orr_edits_open(engine, document);
}

static bool apply(OrrEngine *engine, const char *path, OrrError *err) {
    OrrAssetId id = orr_assets_find_text(engine->simulation->assets, path);
    OrrPlan plan = {0};
    orr_edits_unpin_overrides(engine);
    orr_edits_hold_running(engine);
    bool ok = (orr_ends_with(path, ORR_SCENE_SUFFIX) || orr_edits_plan(engine, path, &plan, err)) &&
              (!id || orr_engine_apply_draft(engine, id, err));
    orr_plan_free(&plan);
    orr_edits_restore_running(engine);
    return ok;
}

bool orr_edits_put(OrrEngine *engine, OrrEditedFile *file, const OrrRevision *draft,
                   OrrError *err) {
    if (!orr_scripts_can_reload(engine->simulation->scripts))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the scene has to be restarted first");
    OrrRevision before = file->draft;
    file->draft = (OrrRevision){0};
    orr_edited_file_set_draft(engine, file, draft);
    bool ok = apply(engine, file->path, err);
    if (!ok)
        orr_edited_file_set_draft(engine, file, before.text ? &before : NULL);
    orr_revision_free(&before);
    engine->edits->is_abandoned = false;
    file->has_conflict &= file->is_unsaved;
    file->has_changed &= file->is_unsaved;
    orr_rescue_update(engine, file);
    return ok;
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
        const OrrEditedFile *file = edits->files.items[i];
        bool is_unreadable = file->seen != file->saved_hash;
        status.has_unsaved |= file->is_unsaved;
        if (file->is_unsaved && !status.changed_on_disk && (file->has_changed || is_unreadable)) {
            status.changed_on_disk = file->name;
            status.can_merge = !file->has_conflict && !is_unreadable;
        }
    }
    return status;
}

bool orr_edits_revert(OrrEngine *engine, OrrError *err) {
    OrrEdits *edits = orr_edits_of(engine);
    bool is_first = true;
    for (size_t i = 0; i < edits->files.count; i++) {
        OrrEditedFile *file = edits->files.items[i];
        if (!file->is_unsaved)
            continue;
        OrrEditStep step = {orr_strdup("revert"), .goes_with_previous = !is_first, .file = file,
                            .before = orr_revision_copy(&file->draft),
                            .after = orr_revision_copy(&file->saved)};
        if (!orr_edits_put(engine, file, &step.after, err)) {
            orr_edit_step_free(&step);
            return false;
        }
        orr_edits_record(engine, step);
        is_first = false;
    }
    return true;
}

void orr_edits_destroy(OrrEngine *engine) {
    OrrEdits *edits = engine->edits;
    if (!edits)
        return;
    for (size_t i = 0; i < edits->files.count; i++) {
        OrrEditedFile *file = edits->files.items[i];
        orr_edited_file_set_draft(engine, file, NULL);
        orr_revision_free(&file->saved);
        orr_revision_free(&file->fork);
        orr_revision_free(&file->clash);
        json_decref(file->saved_overrides);
        orr_file_unlock(&file->rescue_lock);
        free(file->rescue_path);
        free(file->saved_tidy);
        free(file->path);
        free(file->name);
        free(file);
    }
    free(edits->files.items);
    orr_edits_free_steps(edits, 0);
    free(edits->steps.items);
    free(edits->earlier_live_edits.items);
    json_decref(edits->renames);
    orr_map_free(&edits->pinned);
    orr_map_free(&edits->pinned_places);
    orr_map_free(&edits->pinned_namesakes);
    orr_map_free(&edits->gone_places);
    orr_map_free(&edits->pinned_references);
    free(edits->previewed);
    orr_tweaks_end_drag(edits);
    orr_map_free(&edits->implied);
    orr_inspected_free(&edits->shown);
    orr_edits_free_templates(edits);
    free(edits);
    engine->edits = NULL;
}
