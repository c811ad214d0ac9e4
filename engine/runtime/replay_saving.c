/* Keeps a replay file up with the timeline. New frames are added to its end, and a change to the
 * past writes it afresh. */
#include "core/hash.h"
#include "platform/streams.h"
#include "runtime/output_check.h"
#include "runtime/replay.h"

#include <stdlib.h>

typedef struct OrrReplaySaving {
    const char *path;
    bool is_kept_up; /* Else it is a pipe or the like, which is written once. */
    bool is_full;    /* `runs` has all that it ever will. */
    OrrText runs;    /* Those before the present one, */
    size_t bytes;    /* and how much memory they took. */
    OrrText files;
    OrrMap names, versions;         /* Of those. */
    uint64_t reads, asset_revision; /* The store's, when it was last looked through. */
    bool is_current;                /* The file has what the cursor and `files_length` say. */
    uint64_t revision;
    OrrReplayCursor cursor;
    size_t files_length;
} OrrReplaySaving;

static void gather_files(OrrEngine *engine, bool only_new_names) {
    OrrReplaySaving *saving = engine->replay_saving;
    OrrAssets *assets = engine->simulation->assets;
    saving->reads = orr_assets_disk_reads(assets);
    saving->asset_revision = orr_assets_revision(assets);
    for (OrrAssetCursor at = {0}; orr_assets_next(assets, &at);) {
        if (at.asset->kind != ORR_ASSET_TEXT || at.asset->is_generated || at.asset->glsl)
            continue;
        const char *name = orr_roots_short_name(&engine->simulation->roots, at.asset->path);
        uint64_t key = orr_hash_string(0, name),
                 hash = orr_hash_bytes(0, at.asset->bytes.data, at.asset->bytes.size);
        if (((*orr_map_at(&saving->names, key))++ && only_new_names) ||
            (*orr_map_at(&saving->versions, orr_hash_mix(key, hash)))++)
            continue;
        if (!orr_path_root_length(name)) /* Which would say where the user keeps things. */
            orr_replay_write_fingerprint(&saving->files, name, hash);
    }
}

static bool write_whole(OrrEngine *engine, bool is_finished, OrrError *err) {
    OrrReplaySaving *saving = engine->replay_saving;
    const OrrRecording *recording = orr_timeline_recording(engine->timeline);
    OrrText text = {0};
    orr_replay_write_start(&text, engine->simulation->desc.seed, is_finished);
    orr_text_put(&text, orr_text_string(&saving->files));
    orr_text_put(&text, orr_text_string(&saving->runs));
    saving->cursor = (OrrReplayCursor){0};
    if (!saving->is_full)
        orr_replay_write_run(&text, recording, &engine->simulation->saves.initial, &saving->cursor);
    if (is_finished)
        orr_replay_write_end(&text);
    saving->revision = recording->revision;
    saving->files_length = saving->files.length;
    bool ok = orr_file_write(saving->path, text.data, text.length, err);
    orr_text_free(&text);
    return ok;
}

static void append(OrrEngine *engine) {
    OrrReplaySaving *saving = engine->replay_saving;
    OrrText text = {0};
    orr_text_put(&text, orr_text_string(&saving->files) + saving->files_length);
    saving->files_length = saving->files.length;
    orr_replay_write_run(&text, orr_timeline_recording(engine->timeline),
                         &engine->simulation->saves.initial, &saving->cursor);
    if (text.length) /* A failure matters only at the end. */
        saving->is_kept_up = orr_file_append(saving->path, text.data, text.length, &(OrrError){0});
    orr_text_free(&text);
}

static void close_run(OrrEngine *engine, const OrrSaves *saves) {
    OrrReplaySaving *saving = engine->replay_saving;
    const OrrRecording *recording = orr_timeline_recording(engine->timeline);
    orr_replay_write_run(&saving->runs, recording, saves, &(OrrReplayCursor){0});
    saving->bytes += orr_recording_bytes(recording) + sizeof *recording;
}

/* It stops a little before the recording has to forget anything. */
static bool has_room(OrrEngine *engine) {
    OrrReplaySaving *saving = engine->replay_saving;
    const OrrRecording *recording = orr_timeline_recording(engine->timeline);
    if (saving->is_full ||
        (saving->bytes + orr_recording_bytes(recording) < ORR_RECORDING_BUDGET - ORR_MB &&
         recording->lines.bytes < ORR_COMMAND_LOG_BUDGET / 2))
        return !saving->is_full;
    close_run(engine, &engine->simulation->saves.initial);
    saving->is_full = true;
    orr_log(&engine->simulation->log, ORR_LOG_WARNING,
            "orrery: warning: the replay has reached its limit, so '%s' ends at frame %lld",
            saving->path, (long long)orr_recording_newest(recording));
    return false;
}

void orr_replay_saving_note_frame(void *user) {
    OrrEngine *engine = user;
    OrrReplaySaving *saving = engine->replay_saving;
    const OrrAssets *assets = engine->simulation->assets;
    if (!saving || !has_room(engine))
        return;
    bool is_first =
        !saving->runs.length && orr_scripts_clock(engine->simulation->scripts)->frame == 0;
    if (is_first) { /* What the files were before plays no part. */
        orr_text_clear(&saving->files);
        orr_map_clear(&saving->names);
        orr_map_clear(&saving->versions);
        saving->is_current = false;
    }
    if (is_first || saving->reads != orr_assets_disk_reads(assets) ||
        saving->asset_revision != orr_assets_revision(assets))
        gather_files(engine, false);
    saving->is_current &= saving->revision == orr_timeline_recording(engine->timeline)->revision;
    if (saving->is_kept_up && saving->is_current)
        append(engine);
    else if (saving->is_kept_up)
        saving->is_kept_up = saving->is_current = write_whole(engine, false, &(OrrError){0});
}

void orr_replay_saving_note_reset(void *user) {
    OrrEngine *engine = user;
    if (engine->replay_saving && has_room(engine))
        close_run(engine, &engine->simulation->saves.previous);
}

void orr_replay_saving_begin(OrrEngine *engine, const char *path) {
    engine->replay_saving = orr_alloc(1, sizeof *engine->replay_saving);
    engine->replay_saving->path = path;
    engine->replay_saving->is_kept_up =
        orr_file_kind(path) != ORR_FILE_SPECIAL && orr_streams_find(path, &(bool){0}) < 0;
}

bool orr_replay_saving_end(OrrEngine *engine) {
    OrrReplaySaving *saving = engine->replay_saving;
    OrrError err;
    if (!saving)
        return true;
    gather_files(engine, true);
    bool ok = orr_output_check(engine->simulation->assets, saving->path, &err) &&
              write_whole(engine, true, &err);
    if (!ok)
        orr_log(&engine->simulation->log, ORR_LOG_ERROR, "orrery: %s", err.message);
    orr_text_free(&saving->runs);
    orr_text_free(&saving->files);
    orr_map_free(&saving->names);
    orr_map_free(&saving->versions);
    free(saving);
    engine->replay_saving = NULL;
    return ok;
}
