#include "runtime/replay.h"
#include "asset/text/plain_text.h"
#include "core/hash.h"
#include "platform/interrupt.h"

bool orr_engine_replay(OrrEngine *engine, OrrError *err) {
    OrrSimulation *simulation = engine->simulation;
    if (!engine->timeline || engine->network)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "a scene on a network cannot be replayed");
    int64_t goal = orr_timeline_summarise(engine->timeline).present;
    OrrRecording *recording = orr_timeline_recording(engine->timeline);
    if (recording->dropped || recording->lacks_lines)
        return ORR_FAIL(err, ORR_ERROR_LIMIT,
                        "the run is so long that its start is no longer kept");
    OrrFrameInput input = simulation->frame->input;
    simulation->frame->input = orr_set_up_input(recording->width, recording->height);
    simulation->saves.is_replaying = true;
    if (!orr_engine_restart(engine, true)) {
        simulation->saves.is_replaying = false;
        simulation->frame->input = input;
        return true; /* It has been logged and shown, as for any restart. */
    }
    OrrFrameState *frame = simulation->frame;
    orr_recording_detach(recording);
    orr_timeline_load(engine->timeline, recording);
    int64_t at = 0;
    for (; at < goal && !frame->wants_restart && !frame->wants_quit && !orr_interrupt_is_pending();
         at++)
        orr_timeline_step(engine->timeline, NULL);
    simulation->saves.is_replaying = false;
    if (frame->wants_restart || frame->wants_quit)
        orr_log(&simulation->log, ORR_LOG_WARNING,
                "orrery: warning: the scene now %s at frame %lld, so the replay stops there",
                frame->wants_quit ? "quits" : "restarts", (long long)at);
    else
        orr_log(&simulation->log, ORR_LOG_INFO, "replayed %lld frame%s", (long long)at,
                at == 1 ? "" : "s");
    frame->wants_quit = false;
    engine->has_failed |= orr_scripts_problems(simulation->scripts)->count > 0;
    return true;
}

/* A file that is missing is as one that is empty. */
static uint64_t hash_on_disk(const OrrRoots *roots, const char *name) {
    OrrPath path;
    OrrBytes file = {0}, text = {0};
    OrrError ignored;
    if (orr_roots_locate(roots, NULL, name, &path, &ignored) &&
        orr_roots_read(roots, path.text, ORR_MAX_TEXT_FILE, &file, &ignored))
        orr_plain_text_read(file, &text, &ignored);
    uint64_t hash = orr_hash_bytes(0, text.size ? (const char *)text.data : "", text.size);
    orr_bytes_free(&file);
    orr_bytes_free(&text);
    return hash;
}

static void warn_of_other_files(const OrrSimulation *simulation, const OrrReplay *replay) {
    enum { MOST_NAMED = 5 };
    OrrText names = {0};
    OrrMap hashes = {0}, named = {0};
    size_t count = 0;
    for (size_t i = 0; i < replay->files.count && count <= MOST_NAMED; i++) {
        const OrrFingerprint *file = &replay->files.items[i];
        uint64_t key = orr_hash_string(0, file->name), *hash = orr_map_at(&hashes, key);
        *hash = *hash ? *hash : hash_on_disk(&simulation->roots, file->name);
        if (*hash == file->hash || (*orr_map_at(&named, key))++)
            continue;
        orr_text_printf(&names, "%s%.200s", count ? ", " : "",
                        count < MOST_NAMED ? file->name : "and more");
        count++;
    }
    if (count)
        orr_log(&simulation->log, ORR_LOG_WARNING,
                "orrery: warning: the scripts differ from those that were recorded (%s), so the "
                "replay may play differently",
                names.data);
    orr_text_free(&names);
    orr_map_free(&hashes);
    orr_map_free(&named);
}

void orr_engine_play(OrrEngine *engine, OrrReplay *replay) {
    engine->replay = replay;
    warn_of_other_files(engine->simulation, replay);
    orr_engine_play_next_run(engine);
}

void orr_engine_play_next_run(OrrEngine *engine) {
    if (engine->replay && engine->runs_played < engine->replay->runs.count)
        orr_timeline_load(engine->timeline, &engine->replay->runs.items[engine->runs_played++]);
}

bool orr_engine_is_due_to_restart(OrrEngine *engine) {
    return engine->replay && engine->runs_played < engine->replay->runs.count &&
           orr_scripts_clock(engine->simulation->scripts)->frame ==
               orr_recording_newest(orr_timeline_recording(engine->timeline));
}

void orr_engine_take_over(OrrEngine *engine) {
    engine->replay = NULL;
    if (engine->timeline && engine->is_started)
        orr_timeline_drop_future(engine->timeline);
}
