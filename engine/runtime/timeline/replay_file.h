/* The text of a replay file, which docs/replays.md describes. */
#pragma once
#include "core/text.h"
#include "runtime/timeline/recording.h"

enum { ORR_REPLAY_FORMAT = 1 };

/* A script or a data file, as the recorded run had it. */
typedef struct OrrFingerprint {
    char *name;
    uint64_t hash;
} OrrFingerprint;

/* Zeroed is empty. */
typedef struct OrrReplay {
    int64_t seed;
    ORR_ARRAY(OrrFingerprint) files;
    ORR_ARRAY(OrrRecording) runs; /* From each set-up to the next. */
    int64_t frame_count;          /* Of them all. */
} OrrReplay;

/* The error names the file, the line and the cause. Free it even then. */
bool orr_replay_read(const char *path, OrrReplay *out, OrrError *err);
void orr_replay_free(OrrReplay *replay);

/* How much of a recording has been written. Zeroed is none. */
typedef struct OrrReplayCursor {
    bool has_started;
    int64_t frame;
    size_t line, saves;
} OrrReplayCursor;

/* An unfinished file is one that is still being added to, and so has no end. */
void orr_replay_write_start(OrrText *out, int64_t seed, bool is_finished);
void orr_replay_write_fingerprint(OrrText *out, const char *name, uint64_t hash);
void orr_replay_write_run(OrrText *out, const OrrRecording *run, const OrrSaves *saves,
                          OrrReplayCursor *cursor);
void orr_replay_write_end(OrrText *out);
