#include "cli/commands.h"
#include "cli/editing.h"
#include "platform/interrupt.h"
#include "runtime/network.h"
#include "runtime/player.h"

#include <stdio.h>
#include <stdlib.h>

#define DEFAULT_DEMO "solar-system"

static bool open_scene(OrrSimulation *simulation, const char *scene, OrrError *err) {
    OrrPath demo;
    if (scene && orr_simulation_open(simulation, scene, err))
        return true;
    if (!scene)
        orr_error_set(err, ORR_ERROR_NOT_FOUND, "name a scene to run");
    return orr_demo_find(scene ? scene : DEFAULT_DEMO, &demo, err) &&
           orr_simulation_open(simulation, demo.text, err);
}

static bool open_new_scene(OrrSimulation *simulation, const char *scene) {
    if (!scene || !orr_simulation_open_new(simulation, scene))
        return false;
    orr_log(&simulation->log, ORR_LOG_INFO,
            "orrery: there is no scene at '%s' yet; saving makes it", scene);
    return true;
}

OrrEngine *orr_cli_open(const OrrOptions *options, OrrError *err) {
    bool is_edit = options->command == ORR_COMMAND_EDIT,
         is_client = options->command == ORR_COMMAND_JOIN;
    OrrSimulationDesc desc = {.seed = options->seed,
                              .is_reloadable = is_edit || is_client ||
                                               (options->command != ORR_COMMAND_CHECK &&
                                                (options->frames < 0 || options->console)),
                              .time_limit_ms = options->time_limit,
                              .memory_limit = (size_t)options->memory_limit * ORR_MB,
                              .width = options->size[0],
                              .height = options->size[1]};
    OrrEngine *engine = orr_engine_new(&desc, err);
    bool ok = engine && (is_client || open_scene(engine->simulation, options->operand, err) ||
                         (is_edit && open_new_scene(engine->simulation, options->operand)));
    for (size_t i = 0; ok && i < options->allow_read.count; i++)
        ok = orr_roots_allow(&engine->simulation->roots, options->allow_read.items[i], err);
    if (!ok) {
        orr_engine_destroy(engine);
        return NULL;
    }
    engine->msaa = (int)options->msaa;
    return engine;
}

/* A batch with no display to show it on is drawn off screen. */
static bool wants_window(const OrrOptions *options) {
    return !options->headless && !options->no_render &&
           (options->frames < 0 || orr_display_is_named());
}

static bool open_surface(OrrEngine *engine, const OrrOptions *options, OrrError *err) {
    if (options->no_render)
        return true;
    if (!wants_window(options))
        return orr_engine_use_surface(engine, orr_surface_open_headless(err), err);
    const OrrSimulation *simulation = engine->simulation;
    char title[256];
    snprintf(title, sizeof title, "%.100s/%.100s - Orrery",
             orr_path_name(simulation->roots.scene.text),
             orr_path_name(simulation->scene_path.text));
    if (options->command == ORR_COMMAND_JOIN)
        snprintf(title, sizeof title, "%.200s - Orrery", options->operand);
    OrrWindowDesc window = {title, options->size[0], options->size[1],
                            .vsync = options->frames < 0};
    return orr_engine_use_surface(engine, orr_surface_open_window(&window, err), err);
}

/* So that a long run does not end by finding that it has nowhere to write. */
static bool check_output(const char *path, OrrError *err) {
    OrrPath folder;
    if (!path)
        return true;
    orr_path_folder(&folder, path);
    return orr_file_kind(folder.text) == ORR_FILE_FOLDER ||
           ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "cannot write '%s': there is no folder '%s'", path,
                    folder.text);
}

static bool open_network(OrrEngine *engine, const OrrOptions *options, OrrError *err) {
    OrrNetworkDesc desc = {options->bind, (uint16_t)options->port, options->key, options->rate};
    if (options->command == ORR_COMMAND_SERVE)
        return orr_engine_serve(engine, &desc, err);
    desc.address = options->host;
    return options->command != ORR_COMMAND_JOIN || orr_engine_join(engine, &desc, err);
}

static int play(OrrEngine *engine, const OrrOptions *options, const OrrPlayerHooks *editor,
                OrrStats *stats) {
    OrrError err;
    bool is_batch = options->frames >= 0;
    bool is_client = options->command == ORR_COMMAND_JOIN;
    if (!is_batch || options->console || engine->network)
        orr_interrupt_catch();
    if ((!is_batch || options->console) && !is_client)
        orr_engine_watch(engine);
    OrrPlayerDesc desc = {.frames = options->frames,
                          .dt = options->dt,
                          .has_console = options->console,
                          .is_paused = options->paused,
                          .is_client = is_client,
                          .has_window = wants_window(options),
                          .editor = *editor};
    if (!is_client && !orr_engine_restart(engine, true) && (is_batch || !desc.has_window))
        return ORR_EXIT_FAILURE;
    if (!orr_player_run(engine, &desc, stats, &err) ||
        (options->screenshot &&
         !orr_cli_save_screenshot(engine, editor, options->screenshot, &err)) ||
        (options->stats && !orr_stats_write(stats, engine, options->stats, &err)))
        return orr_cli_fail(&err);

    OrrSimulation *simulation = engine->simulation;
    orr_scripts_end_scene(simulation->scripts);
    if (simulation->frame->quit_status)
        return simulation->frame->quit_status;
    bool has_failed = engine->has_failed || orr_scripts_problems(simulation->scripts)->count ||
                      orr_assets_have_losses(simulation->assets);
    return !engine->is_started || (is_batch && has_failed) ? ORR_EXIT_FAILURE : 0;
}

int orr_command_run(const OrrOptions *options) {
    OrrError err;
    OrrEngine *engine = orr_cli_check_editor(options, &err) ? orr_cli_open(options, &err) : NULL;
    if (!engine)
        return orr_cli_fail(&err);
    OrrStats *stats = orr_alloc(1, sizeof *stats);
    OrrPlayerHooks editor = {0};
    bool is_ready =
        check_output(options->screenshot, &err) && check_output(options->stats, &err) &&
        open_surface(engine, options, &err) && open_network(engine, options, &err) &&
        orr_cli_add_editor(engine, options, wants_window(options), stats, &editor, &err);
    int status = is_ready ? play(engine, options, &editor, stats) : orr_cli_fail(&err);
    orr_cli_remove_editor(&editor);
    free(stats);
    orr_engine_destroy(engine);
    return status;
}
