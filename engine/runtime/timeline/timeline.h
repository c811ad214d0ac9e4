/* The past of a running scene: every frame's input, the console's lines, and enough snapshots to
 * get to any frame by replay. While an engine has one, its frames and lines all go through it. */
#pragma once
#include "runtime/timeline/keyframes.h"
#include "runtime/timeline/recording.h"

enum {
    ORR_RECORDED_FRAMES = 60 * 60 * 60, /* That a seek can reach: an hour at 60 Hz. */
    ORR_MAX_ERROR_MARKS = 64,
};

typedef struct OrrTimeline OrrTimeline;

typedef struct OrrTimelineDesc {
    OrrSimulation *simulation;
    const bool *is_started;
    const uint64_t *reload_count;    /* Goes up with every change that no replay leads to. */
    void (*apply_files)(void *user); /* After a seek. */
    bool (*play_preview)(void *user, const char *preview, OrrError *err);
    void (*before_frame)(void *user); /* Once its input has been recorded. */
    void (*before_reset)(void *user);
    void *user;
} OrrTimelineDesc;

OrrTimeline *orr_timeline_create(const OrrTimelineDesc *desc);
void orr_timeline_destroy(OrrTimeline *timeline);
/* Forgets everything, and starts from the present state. */
void orr_timeline_reset(OrrTimeline *timeline);
/* Likewise, just after a set-up, with a recording for its future. It empties that, which may be its
 * own, and runs the lines of frame 0. */
void orr_timeline_load(OrrTimeline *timeline, OrrRecording *recording);
OrrRecording *orr_timeline_recording(OrrTimeline *timeline);

/* Runs the next frame: with its recorded input if it has any, and else with this. */
void orr_timeline_step(OrrTimeline *timeline, const OrrFrameInput *input);
/* Runs a line of Lua, and keeps it for replay. */
bool orr_timeline_run_line(OrrTimeline *timeline, const char *line, size_t length, OrrError *err);
/* Likewise, for what runtime/simulation/net_events.h writes. In the past, it becomes history only
 * if the scene goes on from there; a seek undoes it, and then any event among it is owed. */
void orr_timeline_tell(OrrTimeline *timeline, const char *net_event, size_t length);
bool orr_timeline_has_tentative(const OrrTimeline *timeline); /* That a seek would undo. */
bool orr_timeline_owes_events(const OrrTimeline *timeline);
/* Tells again, unheard, the events that are owed: one client's or, with 0, all. */
void orr_timeline_replay_pending_events(OrrTimeline *timeline, uint32_t client);
/* As orr_timeline_run_line, for an edit in progress, so that a drag does not force a snapshot at
 * each frame. */
bool orr_timeline_preview(OrrTimeline *timeline, const char *preview, OrrError *err);
/* Goes to the frame or, with a warning, to the nearest before it that can be reached. Then applies
 * the files as they are now. It fails, changing nothing, outside the recorded range. */
bool orr_timeline_seek(OrrTimeline *timeline, int64_t frame, OrrError *err);
/* Makes the present the newest frame. */
void orr_timeline_drop_future(OrrTimeline *timeline);

typedef struct OrrFrameRange {
    int64_t first, last;
} OrrFrameRange;

typedef struct OrrTimelineSummary {
    int64_t present;
    OrrFrameRange recorded;
    OrrFrameRange reachable[ORR_MAX_KEYFRAMES]; /* In order, with gaps between them. */
    size_t reachable_count;
    const int64_t *errors; /* The frames at which new ones came, in order. Borrowed. */
    size_t error_count;
} OrrTimelineSummary;

OrrTimelineSummary orr_timeline_summarise(OrrTimeline *timeline);
const OrrKeyframes *orr_timeline_keyframes(const OrrTimeline *timeline);
