#include "cli/outputs.h"
#include "cli/commands.h"
#include "cli/editing.h"
#include "platform/interrupt.h"
#include "runtime/video.h"

static bool check_folder(const char *path, OrrError *err) {
    OrrPath folder;
    if (!path)
        return true;
    orr_path_folder(&folder, path);
    return orr_file_kind(folder.text) == ORR_FILE_FOLDER ||
           ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "cannot write '%s': there is no folder '%s'", path,
                    folder.text);
}

bool orr_outputs_open(const OrrOptions *options, OrrRecorder **film, OrrError *err) {
    *film = NULL;
    if (!check_folder(options->screenshot, err) || !check_folder(options->stats, err))
        return false;
    if (!options->record)
        return true;
    if (orr_video_is_named(options->record) && !check_folder(options->record, err))
        return false;
    orr_interrupt_catch();
    orr_interrupt_catch_closed_output();
    OrrRecorderDesc desc = {options->record, options->first_frame, options->frames,
                            options->dt,     options->size[0],     options->size[1]};
    return (*film = orr_recorder_create(&desc, err));
}

bool orr_outputs_write(const OrrOptions *options, OrrEngine *engine, const OrrPlayerHooks *editor,
                       OrrStats *stats, OrrError *err) {
    return (!options->screenshot ||
            orr_cli_save_screenshot(engine, editor, options->screenshot, err)) &&
           (!options->stats || orr_stats_write(stats, engine, options->stats, err));
}

int orr_outputs_close(const OrrOptions *options, OrrRecorder *film, int status) {
    OrrError err;
    if (!film)
        return status;
    bool is_whole = options->frames < 0 || !orr_interrupt_is_pending();
    if ((orr_recorder_has_film(film) || status == 0) && !orr_recorder_finish(film, &err)) {
        orr_cli_fail(&err);
        is_whole = false;
    }
    orr_recorder_destroy(film);
    return status || is_whole ? status : ORR_EXIT_FAILURE;
}
