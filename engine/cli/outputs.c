#include "cli/outputs.h"
#include "cli/commands.h"
#include "cli/editing.h"
#include "platform/interrupt.h"
#include "platform/streams.h"
#include "player/video.h"
#include "runtime/output_check.h"

#include <string.h>

static bool check_folder(const char *path, OrrError *err) {
    OrrPath folder;
    orr_path_folder(&folder, path);
    return orr_file_kind(folder.text) == ORR_FILE_FOLDER ||
           ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "cannot write '%s': there is no folder '%s'", path,
                    folder.text);
}

static OrrPath resolve(const char *path) {
    OrrPath real = {""}, folder;
    orr_path_folder(&folder, path);
    if (!orr_path_real(&real, path) && orr_path_real(&folder, folder.text))
        orr_path_join(&real, folder.text, orr_path_name(path));
    return real;
}

static bool is_same_file(const char *a, const char *b) {
    return a && b && strcmp(resolve(a).text, resolve(b).text) == 0;
}

bool orr_outputs_check(const OrrOptions *options, const OrrAssets *assets, OrrError *err) {
    const char *paths[] = {options->screenshot, options->stats,
                           options->record && (orr_video_is_named(options->record) ||
                                               orr_recorder_is_for_sound(options->record))
                               ? options->record
                               : NULL,
                           options->save_replay};
    for (size_t i = 0; i < ORR_COUNT(paths); i++) {
        if (paths[i] && !(check_folder(paths[i], err) && orr_output_check(assets, paths[i], err)))
            return false;
        if (is_same_file(paths[i], options->key_file))
            return ORR_FAIL(err, ORR_ERROR_DENIED, "will not write '%s': it holds the key",
                            paths[i]);
        if (is_same_file(paths[i], options->replay))
            return ORR_FAIL(err, ORR_ERROR_DENIED,
                            "will not write '%s': it is the replay that is played", paths[i]);
        for (size_t j = 0; paths[i] && j < i; j++)
            if (is_same_file(paths[i], paths[j]) && orr_file_kind(paths[i]) != ORR_FILE_SPECIAL &&
                orr_streams_find(paths[i], &(bool){0}) < 0)
                return ORR_FAIL(err, ORR_ERROR_VALUE, "two outputs are both named '%s'", paths[i]);
    }
    return !paths[2] || orr_streams_find(paths[2], &(bool){0}) < 0 ||
           ORR_FAIL(err, ORR_ERROR_DENIED,
                    "will not write '%s': this run's output is redirected to it", paths[2]);
}

bool orr_outputs_open(const OrrOptions *options, OrrRecorder **film, OrrError *err) {
    *film = NULL;
    if (!orr_outputs_check(options, NULL, err))
        return false;
    if (!options->record)
        return true;
    orr_interrupt_catch();
    OrrRecorderDesc desc = {options->record, options->first_frame, options->frames,
                            options->dt,     options->size[0],     options->size[1]};
    return (*film = orr_recorder_create(&desc, err));
}

bool orr_outputs_write(const OrrOptions *options, OrrEngine *engine, const OrrPlayerHooks *editor,
                       OrrStats *stats, OrrError *err) {
    return orr_outputs_check(options, engine->simulation->assets, err) &&
           (!options->screenshot ||
            orr_cli_save_screenshot(engine, editor, options->screenshot, err)) &&
           (!options->stats || orr_stats_write(stats, engine, options->stats, err));
}

int orr_outputs_close(const OrrOptions *options, OrrRecorder *film, int status) {
    OrrError err;
    if (!film)
        return status;
    bool is_whole = options->frames < 0 || !orr_interrupt_is_pending();
    if ((orr_recorder_has_frames(film) || status == 0) && !orr_recorder_finish(film, &err)) {
        orr_cli_fail(&err);
        is_whole = false;
    }
    orr_recorder_destroy(film);
    return status || is_whole ? status : ORR_EXIT_FAILURE;
}
