#include "player/recorder.h"
#include "platform/clock.h"
#include "player/progress_bar.h"
#include "player/video.h"
#include "runtime/output_check.h"

#include <stdio.h>
#include <stdlib.h>

struct OrrRecorder {
    OrrRecorderDesc desc;
    OrrVideo *video; /* NULL: PNG files. */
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

OrrRecorder *orr_recorder_create(const OrrRecorderDesc *desc, OrrError *err) {
    OrrVideo *video = NULL;
    if (!(orr_video_is_named(desc->path)
              ? (video = orr_video_create(desc->path, 1 / desc->dt, err)) != NULL
              : prepare_folder(desc->path, err)))
        return NULL;
    OrrRecorder *recorder = orr_alloc(1, sizeof *recorder);
    *recorder = (OrrRecorder){.desc = *desc, .video = video};
    recorder->desc.first = ORR_MAX(desc->first, 1);
    return recorder;
}

void orr_recorder_destroy(OrrRecorder *recorder) {
    if (!recorder)
        return;
    orr_progress_erase(&recorder->progress);
    orr_video_destroy(recorder->video);
    free(recorder);
}

OrrLog orr_recorder_log(OrrRecorder *recorder) {
    return orr_progress_log(&recorder->progress);
}

bool orr_recorder_is_waiting(const OrrRecorder *recorder) {
    return recorder->frame + 1 < recorder->desc.first;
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

bool orr_recorder_add(OrrRecorder *recorder, OrrEngine *engine, OrrError *err) {
    OrrImage image = {0};
    bool ok = ++recorder->frame < recorder->desc.first ||
              (read_picture(recorder, engine, &image, err) &&
               (recorder->video ? orr_video_add(recorder->video, &image, err)
                                : write_png(recorder, engine->simulation->assets, &image, err)));
    orr_image_free(&image);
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
    if (recorder->video && !orr_video_finish(recorder->video, err))
        return false;
    orr_log(&(OrrLog){0}, ORR_LOG_INFO, "recorded frames %lld to %lld in %s",
            (long long)desc->first, (long long)recorder->frame, desc->path);
    return true;
}
