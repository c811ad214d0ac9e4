#include "runtime/timeline/recording.h"

#include <stdlib.h>
#include <string.h>

/* The part of an OrrFrameInput that seldom changes. */
#define CONTROLS_START offsetof(OrrFrameInput, width)
#define CONTROLS_SIZE (offsetof(OrrFrameInput, ray_origin) - CONTROLS_START)

size_t orr_recording_bytes(const OrrRecording *recording) {
    return recording->frames.count * sizeof(OrrRecordedFrame) + recording->controls.count +
           recording->lines.bytes;
}

void orr_recording_free(OrrRecording *recording) {
    free(recording->frames.items);
    free(recording->controls.items);
    orr_command_log_free(&recording->lines);
    orr_saves_free(&recording->saves);
    *recording = (OrrRecording){.revision = recording->revision + 1};
}

static OrrRecordedFrame *frame_at(const OrrRecording *recording, int64_t frame) {
    return &recording->frames.items[frame - recording->dropped - 1];
}

void orr_recording_add(OrrRecording *recording, const OrrFrameInput *input) {
    const uint8_t *controls = (const uint8_t *)input + CONTROLS_START;
    size_t size = CONTROLS_SIZE - sizeof input->devices.text + strlen(input->devices.text);
    while (size > 1 && !controls[size - 1])
        size--;
    const OrrRecordedFrame *last =
        recording->frames.count ? frame_at(recording, orr_recording_newest(recording)) : NULL;
    if (!last || last->controls_size != size ||
        memcmp(recording->controls.items + last->controls, controls, size) != 0) {
        ORR_RESERVE(recording->controls, recording->controls.count + size);
        memcpy(recording->controls.items + recording->controls.count, controls, size);
        recording->controls.count += size;
    }
    ORR_PUSH(recording->frames,
             (OrrRecordedFrame){input->dt, (uint32_t)(recording->controls.count - size),
                                .controls_size = (uint16_t)size});
}

bool orr_recording_get(const OrrRecording *recording, int64_t frame, OrrFrameInput *out) {
    const OrrRecordedFrame *kept = frame_at(recording, frame);
    memset(out, 0, sizeof *out);
    out->dt = kept->dt;
    memcpy((uint8_t *)out + CONTROLS_START, recording->controls.items + kept->controls,
           kept->controls_size);
    memcpy(out->ray_origin, kept->ray[0], sizeof kept->ray[0]);
    memcpy(out->ray_direction, kept->ray[1], sizeof kept->ray[1]);
    return kept->has_ray;
}

void orr_recording_set_ray(OrrRecording *recording, int64_t frame, const OrrFrameInput *input) {
    OrrRecordedFrame *kept = frame_at(recording, frame);
    kept->has_ray = true;
    memcpy(kept->ray[0], input->ray_origin, sizeof kept->ray[0]);
    memcpy(kept->ray[1], input->ray_direction, sizeof kept->ray[1]);
}

bool orr_recording_add_line(OrrRecording *recording, int64_t frame, const char *text, size_t length,
                            OrrCommandKind kind) {
    bool is_added = orr_command_log_add(&recording->lines, frame, text, length, kind);
    recording->lacks_lines |= !is_added && kind == ORR_LINE_LUA;
    recording->revision += frame < orr_recording_newest(recording);
    return is_added;
}

void orr_recording_drop_lines(OrrRecording *recording, int64_t first, int64_t last) {
    size_t count = recording->lines.lines.count;
    orr_command_log_drop(&recording->lines, first, last);
    recording->revision += recording->lines.lines.count != count;
}

void orr_recording_drop_through(OrrRecording *recording, int64_t frame) {
    OrrRecordedFrame *first = frame_at(recording, frame + 1);
    uint32_t unused = first->controls;
    recording->frames.count -= (size_t)(frame - recording->dropped);
    recording->dropped = frame;
    recording->revision++;
    memmove(recording->frames.items, first, recording->frames.count * sizeof *first);
    memmove(recording->controls.items, recording->controls.items + unused,
            recording->controls.count -= unused);
    for (size_t i = 0; i < recording->frames.count; i++)
        recording->frames.items[i].controls -= unused;
    orr_recording_drop_lines(recording, 0, frame - 1);
}

void orr_recording_drop_after(OrrRecording *recording, int64_t frame) {
    if (frame >= orr_recording_newest(recording))
        return;
    const OrrRecordedFrame *last = frame > recording->dropped ? frame_at(recording, frame) : NULL;
    recording->controls.count = last ? last->controls + last->controls_size : 0;
    recording->frames.count = (size_t)(frame - recording->dropped);
    recording->revision++;
    orr_recording_drop_lines(recording, frame + 1, INT64_MAX);
}

void orr_recording_detach(OrrRecording *recording) {
    OrrCommandLog kept = {0};
    for (size_t i = 0; i < recording->frames.count; i++)
        recording->frames.items[i].has_ray = false;
    for (size_t i = 0; i < recording->lines.lines.count; i++) {
        const OrrLoggedCommand *line = &recording->lines.lines.items[i];
        if (line->kind == ORR_LINE_LUA)
            orr_command_log_add(&kept, line->frame, line->text, line->length, line->kind);
    }
    orr_command_log_free(&recording->lines);
    recording->lines = kept;
    recording->revision++;
}
