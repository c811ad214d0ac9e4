#include "runtime/file_changes.h"
#include "core/hash.h"
#include "core/text.h"
#include "runtime/engine.h"
#include "scene/document/document.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct Reading {
    OrrEngine *engine;
    OrrReadCause cause;
    bool trusts_watch; /* So only the files that it has seen change are read. */
    OrrSavedState *before;
    OrrFileChanges *changes;
} Reading;

static OrrLastText *last_text_of(OrrLastTexts *texts, const char *path) {
    uint64_t *place = orr_map_at(&texts->places, orr_hash_string(0, path));
    if (!*place) {
        ORR_PUSH(texts->list, (OrrLastText){0});
        *place = texts->list.count;
    }
    return &texts->list.items[*place - 1];
}

void orr_last_texts_free(OrrLastTexts *texts) {
    for (size_t i = 0; i < texts->list.count; i++)
        orr_asset_release(texts->list.items[i].version);
    free(texts->list.items);
    orr_map_free(&texts->places);
}

void orr_file_changes_add(OrrFileChanges *changes, OrrAssets *assets, OrrAssetId id,
                          OrrAsset *version) {
    OrrAsset *old = orr_assets_get(assets, id);
    if (old->kind == ORR_ASSET_TEXT)
        ORR_PUSH(changes->edits, (OrrEdit){id, orr_asset_retain(old)});
    changes->needs_set_up |= old->kind->affects_scripts ||
                             old->image.width != version->image.width ||
                             old->image.height != version->image.height;
    orr_assets_replace(assets, id, version);
}

void orr_file_changes_end(OrrEngine *engine, OrrFileChanges *changes, bool were_applied) {
    for (size_t i = 0; i < changes->edits.count; i++) {
        const OrrEdit *edit = &changes->edits.items[i];
        if (were_applied && edit->before) {
            OrrAsset *version = orr_assets_get(engine->simulation->assets, edit->file);
            OrrLastText *last = last_text_of(&engine->last_texts, version->path);
            orr_asset_retain(version);
            orr_asset_release(last->version);
            last->version = version;
        }
        orr_asset_release(edit->before);
    }
    free(changes->edits.items);
    orr_text_free(&changes->summary);
    orr_text_free(&changes->warnings);
    free(changes->unreadable.items);
}

/* Whether the scene is made from it, as opposed to reading it as data. */
static bool is_source(const OrrAsset *asset) {
    return asset->kind == ORR_ASSET_TEXT &&
           (asset->is_script || asset->glsl || orr_ends_with_any_case(asset->path, ".lua") ||
            orr_ends_with_any_case(asset->path, ORR_SCENE_SUFFIX) ||
            orr_ends_with_any_case(asset->path, ORR_TEMPLATE_SUFFIX));
}

/* A crash can leave a file full of zeros. */
static bool is_blank(const OrrAsset *text) {
    for (size_t i = 0; i < text->bytes.size; i++)
        if (text->bytes.data[i] && !isspace(text->bytes.data[i]))
            return false;
    return true;
}

static OrrWriting writing_of(const Reading *reading, const char *path) {
    return path && reading->engine->watch && reading->cause < ORR_READ_ON_REQUEST
               ? orr_watch_writing(reading->engine->watch, path)
               : ORR_WRITING_NONE;
}

/* Only a data file makes sense while it is still being written. */
static bool is_in_mid_save(const Reading *reading, const OrrAsset *asset) {
    OrrWriting writing = writing_of(reading, asset->path);
    if (asset->kind == ORR_ASSET_TEXT && !is_source(asset))
        return writing == ORR_WRITING_MID_SAVE;
    for (size_t i = 0; !writing && i < asset->named_files.count; i++)
        writing = writing_of(reading, asset->named_files.items[i].path);
    return writing;
}

static bool is_lookup_due(void *user, const char *path) {
    const Reading *reading = user;
    return writing_of(reading, path) != ORR_WRITING_MID_SAVE &&
           (!reading->trusts_watch ||
            (path && orr_watch_has_changed(reading->engine->watch, path)));
}

static bool may_have_changed(const OrrWatch *watch, const OrrAsset *asset) {
    for (size_t i = 0; i < asset->named_files.count; i++) {
        const char *path = asset->named_files.items[i].path;
        if (path && orr_watch_has_changed(watch, path))
            return true;
    }
    return orr_watch_has_changed(watch, asset->path);
}

static void prepare_for_change(const Reading *reading) {
    if (!reading->before->snapshot)
        *reading->before = orr_engine_save(reading->engine);
}

static void take(const Reading *reading, OrrAssetId id, OrrAsset *version) {
    prepare_for_change(reading);
    orr_file_changes_add(reading->changes, reading->engine->simulation->assets, id, version);
}

/* The version to go on with while the file is of no use. After a seek it is not the store's. */
static OrrAsset *last_applied(const Reading *reading, OrrAsset *old) {
    OrrAsset *last = old->kind == ORR_ASSET_TEXT
                         ? last_text_of(&reading->engine->last_texts, old->path)->version
                         : NULL;
    return last && last->hash != old->hash ? last : old;
}

/* Whether `version` would wipe what the scene has made of the file. It says so, once. */
static bool is_wipe(const Reading *reading, OrrAsset *old, const OrrAsset *version) {
    OrrSimulation *simulation = reading->engine->simulation;
    if (reading->cause == ORR_READ_FOR_RESTART || !reading->engine->is_started || !is_source(old) ||
        !is_blank(version) || is_blank(last_applied(reading, old)) ||
        orr_drafts_get(&simulation->drafts, version->path))
        return false;
    bool is_gone = version->is_optional && orr_file_kind(version->path) == ORR_FILE_MISSING;
    if (is_gone && reading->cause == ORR_READ_ON_REQUEST)
        return false;
    OrrLastText *last = last_text_of(&reading->engine->last_texts, old->path);
    if (!last->has_warned && reading->cause != ORR_READ_FOR_SEEK) {
        last->has_warned = true;
        orr_log(&simulation->log, ORR_LOG_WARNING,
                "orrery: warning: %s is %s, so the scene goes on with its last text until it is "
                "saved again, or `%s` takes it as it is",
                version->name, is_gone ? "missing" : "empty", is_gone ? ":reload" : ":restart");
    }
    return true;
}

static void read_asset(const Reading *reading, OrrAssetId id, const OrrMoves *moves) {
    OrrSimulation *simulation = reading->engine->simulation;
    OrrAsset *old = orr_assets_get(simulation->assets, id), *version = NULL;
    OrrUnreadable failure = {.id = id};
    const char *path = orr_moves_get(moves, old->kind, old->path);
    bool has_moved = strcmp(path, old->path) != 0 ||
                     strcmp(orr_roots_short_name(&simulation->roots, path), old->name) != 0;
    if (!has_moved && reading->trusts_watch && !may_have_changed(reading->engine->watch, old))
        return;
    bool is_held = !has_moved && is_in_mid_save(reading, old);
    if (!is_held &&
        !(has_moved ? orr_assets_read_moved(simulation->assets, id, path, &version, &failure.err)
                    : orr_assets_read_again(simulation->assets, id, &version, &failure.err))) {
        ORR_PUSH(reading->changes->unreadable, failure);
        if (old->kind == ORR_ASSET_TEXT)
            ORR_PUSH(reading->changes->edits, (OrrEdit){.file = id});
        return;
    }
    if (is_held || is_wipe(reading, old, version ? version : old)) {
        OrrAsset *last = last_applied(reading, old);
        if (has_moved) {
            OrrAsset *kept = orr_asset_copy_text(last, version->path, version->name);
            take(reading, id, kept);
            orr_asset_release(kept);
        } else if (last != old) {
            take(reading, id, last);
        }
    } else {
        if (is_source(old))
            last_text_of(&reading->engine->last_texts, old->path)->has_warned = false;
        if (version)
            take(reading, id, version);
    }
    orr_asset_release(version);
}

void orr_file_changes_take(OrrEngine *engine, OrrReadCause cause, OrrSavedState *before,
                           OrrFileChanges *changes) {
    OrrAssets *assets = engine->simulation->assets;
    if (engine->edit_hooks)
        engine->edit_hooks->before_reading_files(engine);
    /* After a refusal, the scene may be behind on files that the watch has not seen change. */
    bool trusts_watch =
        cause == ORR_READ_FOR_SAVE && !engine->refusal.code && !orr_watch_has_moves(engine->watch);
    Reading reading = {engine, cause, trusts_watch, before, changes};
    OrrMoves moves = {0};
    OrrPath scene_file;
    engine->file_checks++;
    if (cause != ORR_READ_FOR_RESTART)
        orr_simulation_add_moves(engine->simulation, &scene_file, &moves);
    OrrLookupScope scope = {is_lookup_due, &reading, cause != ORR_READ_FOR_SEEK};
    bool has_new_answers = orr_assets_look_again(assets, scope, &moves, &changes->needs_set_up);
    if (has_new_answers)
        prepare_for_change(&reading);
    for (OrrAssetCursor at = {0}; orr_assets_next(assets, &at);)
        if (at.asset->path && !at.asset->is_generated)
            read_asset(&reading, at.id, &moves);
    if (before->snapshot)
        orr_assets_accept_lookups(assets);
    orr_moves_free(&moves);
}
