#include "cli/commands.h"
#include "cli/export/manifest.h"
#include "platform/interrupt.h"
#include "platform/streams.h"

int orr_cli_fail(const OrrError *err) {
    orr_log(&(OrrLog){0}, ORR_LOG_ERROR, "orrery: %s", err->message);
    orr_streams_alert(err->message);
    return ORR_EXIT_FAILURE;
}

static int dispatch(const OrrOptions *options) {
    static int (*const commands[ORR_COMMAND_COUNT])(const OrrOptions *) = {
        [ORR_COMMAND_RUN] = orr_command_run,     [ORR_COMMAND_EDIT] = orr_command_run,
        [ORR_COMMAND_SERVE] = orr_command_run,   [ORR_COMMAND_JOIN] = orr_command_run,
        [ORR_COMMAND_DEMOS] = orr_command_demos, [ORR_COMMAND_NEW] = orr_command_new,
        [ORR_COMMAND_CHECK] = orr_command_check, [ORR_COMMAND_EXPORT] = orr_command_export,
        [ORR_COMMAND_API] = orr_command_api,
    };
    if (!options->help && !options->version)
        return commands[options->command](options);
    OrrText text = {0};
    if (options->help)
        orr_options_describe(options, &text);
    else
        orr_text_put(&text, "orrery " ORR_VERSION);
    orr_log_bytes(&(OrrLog){0}, ORR_LOG_PRINT, text.data, text.length);
    orr_text_free(&text);
    return 0;
}

static int obey(const OrrManifest *game, int argc, char **argv) {
    OrrOptions options;
    OrrError err;
    int status = ORR_EXIT_USAGE;
    if (orr_options_parse(&options, game, argc, argv, &err)) {
        status = dispatch(&options);
    } else {
        orr_error_append(&err, "\nSee '%s --help'.", game ? game->name : "orrery");
        orr_cli_fail(&err);
    }
    orr_options_free(&options);
    return status;
}

static int play_game(const OrrPath *folder, int argc, char **argv) {
    OrrManifest game;
    OrrPath project;
    OrrError err;
    if (!orr_manifest_read(folder->text, &game, &err))
        return orr_cli_fail(&err);
    OrrPath scene = game.scene;
    orr_path_join(&project, folder->text, ORR_GAME_FOLDER);
    orr_path_join(&game.scene, project.text, scene.text);
    int status = obey(&game, argc, argv);
    orr_manifest_free(&game);
    return status;
}

int main(int argc, char **argv) {
    OrrError err;
    OrrPath folder = {""};
    orr_streams_guard();
    orr_interrupt_ignore_file_limit();
    if (orr_path_program(&folder))
        orr_path_folder(&folder, folder.text);
    int status =
        orr_manifest_is_in(folder.text) ? play_game(&folder, argc, argv) : obey(NULL, argc, argv);
    if (orr_streams_check_output(&err))
        return status;
    if (err.message[0])
        orr_cli_fail(&err);
    return status ? status : ORR_EXIT_FAILURE;
}
