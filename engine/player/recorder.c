#include "player/recorder.h"
#include "platform/clock.h"
#include "player/output_file.h"
#include "player/progress_bar.h"
#include "player/soundtrack.h"
#include "player/video.h"
#include "runtime/output_check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct OrrRecorder {
    OrrRecorderDesc desc;
    OrrVideo *video; /* NULL: PNG files, or the sound alone. */
    OrrSoundtrack *sound;
    OrrOutputFile sound_file; /* A video's is never kept. */
    OrrProgress progress;
    int64_t frame;     /* The last that has run. */
    int width, height; /* Fixed by the first that was saved. */
    double began_at;   /* When that one had been. */
    bool has_failed;
};

static bool prepare_folder(const char *path, OrrError *err) {
    return orr_folder_create(path, err) &&
           (orr_file_is_writable(path) ||
            ORR_FAIL(err, ORR_ERROR_DENIED, "cannot record in '%s': it is not writable", path));
}

bool orr_recorder_is_for_sound(const char *path) {
    return orr_ends_with_any_case(path, ".wav");
}

static bool open_outputs(OrrRecorder *recorder, OrrError *err) {
    const char *path = recorder->desc.path;
    if (orr_video_is_named(path) &&
        !(recorder->video = orr_video_create(path, 1 / recorder->desc.dt, err)))
        return false;
    if (recorder->video ? !orr_video_takes_sound(recorder->video)
                        : !orr_recorder_is_for_sound(path))
        return recorder->video || prepare_folder(path, err);
    return orr_output_file_open(&recorder->sound_file, path, err) &&
           (recorder->sound = orr_soundtrack_create(recorder->sound_file.partial.text, path, err));
}

OrrRecorder *orr_recorder_create(const OrrRecorderDesc *desc, OrrError *err) {
    OrrRecorder *recorder = orr_alloc(1, sizeof *recorder);
    recorder->desc = *desc;
    recorder->desc.first = ORR_MAX(desc->first, 1);
    if (open_outputs(recorder, err))
        return recorder;
    orr_recorder_destroy(recorder);
    return NULL;
}

void orr_recorder_destroy(OrrRecorder *recorder) {
    if (!recorder)
        return;
    orr_progress_erase(&recorder->progress);
    orr_video_destroy(recorder->video);
    orr_soundtrack_destroy(recorder->sound);
    orr_output_file_close(&recorder->sound_file);
    free(recorder);
}

/* Writes as a zeroed log does, but takes the bar out of the way first. */
static void write_message(void *progress, OrrLogKind kind, const char *message) {
    orr_progress_erase(progress);
    orr_log_bytes(&(OrrLog){0}, kind, message, strlen(message));
}

OrrLog orr_recorder_log(OrrRecorder *recorder) {
    return (OrrLog){write_message, &recorder->progress};
}

bool orr_recorder_is_waiting(const OrrRecorder *recorder) {
    return recorder->frame + 1 < recorder->desc.first || (recorder->sound && !recorder->video);
}

/* The video keeps its size, whatever a window or the editor's panels do to the picture's. */
static bool read_picture(OrrRecorder *recorder, OrrEngine *engine, OrrImage *out, OrrError *err) {
    int width = engine->width, height = engine->height;
    if (!recorder->width) {
        recorder->width = ORR_MAX((int)((float)recorder->desc.width * engine->scale), 1);
        recorder->height = ORR_MAX((int)((float)recorder->desc.height * engine->scale), 1);
    }
    bool is_resized = width != recorder->width || height != recorder->height;
    engine->width = recorder->width;
    engine->height = recorder->height;
    engine->is_picture_current &= !is_resized;
    bool ok = orr_engine_read_picture(engine, out, err);
    engine->is_picture_current &= !is_resized;
    engine->width = width;
    engine->height = height;
    return ok;
}

static bool write_png(const OrrRecorder *recorder, const OrrAssets *assets, const OrrImage *image,
                      OrrError *err) {
    char name[32];
    OrrPath path;
    snprintf(name, sizeof name, "%06lld.png", (long long)recorder->frame);
    if (!orr_path_join(&path, recorder->desc.path, name))
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the path to record in is too long");
    if (!orr_output_check(assets, path.text, err))
        return false;
    if (orr_image_write_png(image, path.text, err))
        return true;
    if (recorder->frame > recorder->desc.first)
        orr_error_append(err, "\nThe frames before it are whole: --from %lld goes on from there.",
                         (long long)recorder->frame);
    return false;
}

static void show_progress(OrrRecorder *recorder) {
    long long frame = recorder->frame, first = recorder->desc.first, last = recorder->desc.last;
    char caption[96];
    double share = -1;
    if (frame <= first)
        recorder->began_at = orr_clock_now();
    if (frame < first) {
        snprintf(caption, sizeof caption, "Simulating: frame %lld, to record from %lld", frame,
                 first);
    } else if (last < frame) {
        snprintf(caption, sizeof caption, "Recording: frame %lld", frame);
    } else {
        share = (double)(frame - first + 1) / (double)(last - first + 1);
        int length = snprintf(caption, sizeof caption, "Frame %lld of %lld", frame, last);
        if (frame > first) {
            double each = (orr_clock_now() - recorder->began_at) / (double)(frame - first);
            int left = (int)ORR_MIN(each * (double)(last - frame) + 0.5, 1e9);
            snprintf(caption + length, sizeof caption - (size_t)length, ", %d:%02d left", left / 60,
                     left % 60);
        }
    }
    orr_progress_show(&recorder->progress, share, caption);
}

static bool add_picture(OrrRecorder *recorder, OrrEngine *engine, OrrError *err) {
    OrrImage image = {0};
    bool ok = read_picture(recorder, engine, &image, err) &&
              (recorder->video ? orr_video_add(recorder->video, &image, err)
                               : write_png(recorder, engine->simulation->assets, &image, err));
    orr_image_free(&image);
    return ok;
}

/* A replay's frames have their own lengths. A video shows each for as long as any other. */
bool orr_recorder_add(OrrRecorder *recorder, OrrEngine *engine, OrrError *err) {
    double dt = engine->simulation->frame->input.dt;
    bool ok = ++recorder->frame < recorder->desc.first ||
              ((!recorder->sound ||
                orr_soundtrack_add(recorder->sound, engine,
                                   recorder->video || !dt ? recorder->desc.dt : dt, err)) &&
               ((recorder->sound && !recorder->video) || add_picture(recorder, engine, err)));
    if (ok)
        show_progress(recorder);
    else
        orr_progress_erase(&recorder->progress);
    recorder->has_failed |= !ok;
    return ok;
}

bool orr_recorder_has_frames(const OrrRecorder *recorder) {
    return recorder->frame >= recorder->desc.first && !recorder->has_failed;
}

bool orr_recorder_finish(OrrRecorder *recorder, OrrError *err) {
    const OrrRecorderDesc *desc = &recorder->desc;
    orr_progress_erase(&recorder->progress);
    if (recorder->frame < desc->first)
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "nothing was recorded in '%s': the run ended before frame %lld", desc->path,
                        (long long)desc->first);
    if (recorder->sound && !orr_soundtrack_finish(recorder->sound, err))
        return false;
    bool has_sound = recorder->sound && orr_soundtrack_has_sound(recorder->sound);
    if (recorder->video
            ? !orr_video_finish(recorder->video,
                                has_sound ? recorder->sound_file.partial.text : NULL, err)
            : recorder->sound && !orr_output_file_keep(&recorder->sound_file, err))
        return false;
    orr_log(&(OrrLog){0}, ORR_LOG_INFO, "recorded frames %lld to %lld in %s",
            (long long)desc->first, (long long)recorder->frame, desc->path);
    return true;
}
