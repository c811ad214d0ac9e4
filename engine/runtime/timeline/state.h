/* Private to runtime/timeline/. */
#pragma once
#include "runtime/timeline/timeline.h"

struct OrrTimeline {
    OrrTimelineDesc desc;
    OrrSimulation *simulation;
    OrrKeyframes keyframes;
    OrrKeyframes former; /* As they were before the past was changed, until a frame is played. */
    OrrRecording recording;
    OrrCommandLog tentative; /* Network events that the present has had, and history has not. */
    OrrCommandLog owed;      /* Events that a seek has undone. */
    int64_t present;
    int64_t loaded; /* Playing runs the lines up to this frame, and drops later ones. */
    int64_t errors[ORR_MAX_ERROR_MARKS];
    size_t error_count;

    bool must_save; /* No replay leads to the present state. */
    /* A seek applied newer files to the present. Any seek would, so history has not changed until
     * something is done with the result. */
    bool is_provisional;
    bool has_said_too_big;
    uint64_t reload_count; /* The engine's, when it was last looked at. */
    double savings, price; /* Seconds: put aside for a snapshot, and what the last one took. */
};

/* Runs a recorded frame on the simulation as it is. */
void orr_timeline_run_frame(OrrTimeline *timeline, int64_t frame);
bool orr_timeline_run_command(OrrTimeline *timeline, const OrrLoggedCommand *command,
                              OrrError *err);
