/* All that a scene has been given since its set-up: each frame's input, and the commands between
 * frames. Zeroed is empty. */
#pragma once
#include "api/api.h"
#include "runtime/timeline/command_log.h"

#define ORR_RECORDING_BUDGET (128 * ORR_MB)

typedef struct OrrRecordedFrame {
    double dt;
    uint32_t controls;      /* Where its devices, size and orbit are. Frames in a row share them. */
    uint16_t controls_size; /* Less the zeros at their end. */
    bool has_ray;
    float ray[2][3];
} OrrRecordedFrame;

typedef struct OrrRecording {
    int width, height; /* That the set-up was told. */
    int64_t dropped;   /* How many frames, the first ones, it no longer has. */
    bool lacks_lines;
    uint64_t revision; /* Goes up with any change but an addition at its end. */
    ORR_ARRAY(OrrRecordedFrame) frames;
    ORR_ARRAY(uint8_t) controls;
    OrrCommandLog lines;
    OrrSaves saves; /* Of one from a file: the saved data that it began with. */
} OrrRecording;

/* Frames are numbered from 1. */
static inline int64_t orr_recording_newest(const OrrRecording *recording) {
    return recording->dropped + (int64_t)recording->frames.count;
}

size_t orr_recording_bytes(const OrrRecording *recording);
void orr_recording_free(OrrRecording *recording);

/* Its ray is not kept, but is worked out when the frame first runs. */
void orr_recording_add(OrrRecording *recording, const OrrFrameInput *input);
/* False if the frame has no ray yet. */
bool orr_recording_get(const OrrRecording *recording, int64_t frame, OrrFrameInput *out);
void orr_recording_set_ray(OrrRecording *recording, int64_t frame, const OrrFrameInput *input);

/* As in runtime/timeline/command_log.h. */
bool orr_recording_add_line(OrrRecording *recording, int64_t frame, const char *text, size_t length,
                            OrrCommandKind kind);
void orr_recording_drop_lines(OrrRecording *recording, int64_t first, int64_t last);

/* Both keep the lines of the frame itself. */
void orr_recording_drop_through(OrrRecording *recording, int64_t frame);
void orr_recording_drop_after(OrrRecording *recording, int64_t frame);
/* Forgets the rays and the editor's previews, which belong to the run that it was made in. */
void orr_recording_detach(OrrRecording *recording);
