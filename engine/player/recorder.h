/* Saves the frames of a run as numbered PNG files, as a video, or as sound alone. They are counted
 * from 1, through any restart or rewind. */
#pragma once
#include "runtime/engine.h"

typedef struct OrrRecorder OrrRecorder;

typedef struct OrrRecorderDesc {
    const char *path; /* Of a video or a folder. It must outlive the recorder. */
    int64_t first;
    int64_t last; /* Negative if it is not known. */
    double dt;
    int width, height; /* A dense screen scales them up, as it does a window. */
} OrrRecorderDesc;

bool orr_recorder_is_for_sound(const char *path); /* By its suffix. */

/* Finds out at once whether there is anywhere to write. */
OrrRecorder *orr_recorder_create(const OrrRecorderDesc *desc, OrrError *err);
void orr_recorder_destroy(OrrRecorder *recorder);
/* For the engine to write to, so that its words and the progress bar do not mix. */
OrrLog orr_recorder_log(OrrRecorder *recorder);

/* Whether it needs no picture of the coming frame. */
bool orr_recorder_is_waiting(const OrrRecorder *recorder);
/* Call after each frame. It draws the picture, if that is not current. */
bool orr_recorder_add(OrrRecorder *recorder, OrrEngine *engine, OrrError *err);
/* Whether it has frames, and has not failed. */
bool orr_recorder_has_frames(const OrrRecorder *recorder);
/* Completes the video, and says what was recorded. */
bool orr_recorder_finish(OrrRecorder *recorder, OrrError *err);
