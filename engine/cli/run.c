/* run, edit, serve and join: one scene after another, in one window. */
#include "cli/commands.h"
#include "cli/editing.h"
#include "cli/export/manifest.h"
#include "cli/outputs.h"
#include "core/hash.h"
#include "edit/edits.h"
#include "platform/clock.h"
#include "platform/interrupt.h"
#include "platform/streams.h"
#include "player/player.h"
#include "runtime/network.h"
#include "runtime/timeline/replay_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* What lasts from one scene to the next. */
typedef struct Run {
    const OrrOptions *options;
    OrrReplay replay; /* Like the one that is saved, it is of the first scene alone. */
    bool is_first;
    OrrSurface *window; /* Between two scenes. */
    OrrRecorder *recorder;
    const char *scene; /* NULL: the gallery. */
    OrrSceneSwitch departure;
    OrrPath next;     /* What `scene` points to, after the first. */
    char demo[64];    /* The last one shown, or "". */
    bool is_demo;     /* That one is on show. */
    bool has_gallery; /* The run began with it or with a demo. Elsewhere F3 is the scene's own. */
    bool has_failed_to_write;
} Run;

/* A batch is drawn off screen if it has no display, or is a video, which no stray key may change.
 */
static bool wants_window(const OrrOptions *options) {
    return !options->headless && !options->no_render &&
           (options->frames < 0 || (orr_display_is_named() && !options->record));
}

static void write_title(const Run *run, const OrrSimulation *simulation, char *out, size_t size) {
    if (run->options->game)
        snprintf(out, size, "%s", run->options->game->name);
    else if (run->options->command == ORR_COMMAND_JOIN)
        snprintf(out, size, "%.200s - Orrery", run->scene);
    else if (!run->scene)
        snprintf(out, size, "Demos - Orrery");
    else
        snprintf(out, size, "%.100s/%.100s - Orrery", orr_path_name(simulation->roots.scene.text),
                 orr_path_name(simulation->scene_path.text));
}

static bool open_surface(Run *run, OrrEngine *engine, OrrError *err) {
    const OrrOptions *options = run->options;
    if (options->no_render)
        return true;
    orr_malloc_prefer_huge_pages();
    if (!wants_window(options))
        return orr_engine_use_surface(engine, orr_surface_open_headless(err), err);
    char title[256];
    write_title(run, engine->simulation, title, sizeof title);
    OrrWindowDesc desc = {title, options->size[0], options->size[1], .vsync = options->frames < 0};
    OrrSurface *window = run->window;
    run->window = NULL;
    if (window)
        orr_window_reuse(window, title);
    else if (!(window = orr_surface_open_window(&desc, err)) && !run->scene)
        orr_error_append(err, "\n'orrery demos' lists the demos, and 'orrery --help' the rest.");
    return orr_engine_use_surface(engine, window, err);
}

static bool open_network(OrrEngine *engine, const OrrOptions *options, OrrError *err) {
    OrrNetworkDesc desc = {options->bind, (uint16_t)options->port, options->key, options->rate};
    if (options->command == ORR_COMMAND_SERVE)
        return orr_engine_serve(engine, &desc, err);
    desc.address = options->host;
    return options->command != ORR_COMMAND_JOIN || orr_engine_join(engine, &desc, err);
}

static OrrPlayerDesc describe_player(Run *run, const OrrPlayerHooks *editor) {
    const OrrOptions *options = run->options;
    bool is_client = options->command == ORR_COMMAND_JOIN;
    bool can_leave = options->frames < 0 && !is_client;
    OrrPlayerDesc desc = {.frames = options->frames,
                          .dt = options->dt,
                          .has_console = options->console,
                          .is_paused = options->paused && run->scene,
                          .is_client = is_client,
                          .is_exported = options->game,
                          .has_timeline =
                              !is_client && run->scene &&
                              ((options->frames < 0 && !options->game) || options->console ||
                               options->replay || options->save_replay),
                          .has_window = wants_window(options),
                          .has_speakers = options->frames < 0 && !options->mute &&
                                          options->command != ORR_COMMAND_SERVE,
                          .min_fps = (float)options->min_fps,
                          .editor = *editor,
                          .recorder = run->recorder,
                          .replay = run->is_first && options->replay ? &run->replay : NULL,
                          .replay_path = run->is_first ? options->save_replay : NULL,
                          .help = {.has_editor = editor->user,
                                   .takes_drops = can_leave,
                                   .leads_to_gallery = can_leave && run->has_gallery && run->scene,
                                   .is_gallery = !run->scene,
                                   .demo = run->is_demo ? run->demo : NULL},
                          .departure = &run->departure};
    if (desc.help.leads_to_gallery)
        orr_help_overlay_show_toast(&desc.help, "F2 keys   F3 more demos");
    return desc;
}

/* False if the run is over. */
static bool choose_next_scene(Run *run, OrrEngine *engine) {
    OrrValue chosen;
    if (run->departure.to) {
        run->is_demo = false;
        run->next = run->departure.scene;
        run->scene = run->departure.to == ORR_TO_SCENE ? run->next.text : NULL;
        return true;
    }
    if (run->scene || !wants_window(run->options) || !engine->simulation->frame->wants_quit ||
        !orr_engine_get(engine, "Demo", ORR_TYPE_STRING, &chosen, &(OrrError){0}))
        return false;
    snprintf(run->demo, sizeof run->demo, "%s", chosen.string.text);
    run->is_demo = true;
    run->scene = run->next.text; /* In full, since a folder of that name would come first. */
    return orr_demo_find(run->demo, &run->next);
}

static int exit_status(const Run *run, const OrrEngine *engine) {
    OrrSimulation *simulation = engine->simulation;
    if (simulation->frame->quit_status)
        return simulation->frame->quit_status;
    bool has_failed = engine->has_failed || orr_scripts_problems(simulation->scripts)->count ||
                      orr_assets_have_losses(simulation->assets);
    return !engine->is_started || (run->options->frames >= 0 && has_failed) ? ORR_EXIT_FAILURE : 0;
}

/* A project is its folder. What a client runs is its server's. */
static void open_saved_data(const Run *run, OrrSimulation *simulation) {
    const OrrOptions *options = run->options;
    const char *folder = simulation->roots.scene.text;
    char server[sizeof options->host + 32];
    snprintf(server, sizeof server, "%s:%lld", options->host, (long long)options->port);
    if (options->game)
        orr_save_store_open(&simulation->saves, options->data_dir, options->game->name,
                            options->game->id);
    else if (options->command == ORR_COMMAND_JOIN)
        orr_save_store_open(&simulation->saves, options->data_dir, "server", server);
    else
        orr_save_store_open(&simulation->saves, options->data_dir, orr_path_name(folder), folder);
}

enum { GOES_ON = -1 }; /* In place of an exit status. */

static int play(Run *run, OrrEngine *engine, const OrrPlayerHooks *editor, OrrStats *stats) {
    OrrError err;
    OrrPlayerDesc desc = describe_player(run, editor);
    bool is_live = desc.frames < 0 || desc.has_console;
    if (is_live || engine->network || desc.replay_path)
        orr_interrupt_catch();
    if (is_live && !desc.is_client && !desc.is_exported && run->scene)
        orr_engine_watch(engine);
    orr_edits_attach(engine);
    if (desc.replay) {
        const OrrRecording *first = run->replay.runs.items;
        engine->simulation->frame->input = orr_set_up_input(first->width, first->height);
        engine->simulation->saves.next_run = &first->saves;
    } else if (desc.frames < 0 || desc.is_exported || run->options->data_dir) {
        open_saved_data(run, engine->simulation);
    }
    bool is_ready = desc.is_client || orr_engine_restart(engine, true);
    if (!desc.is_client && !desc.is_exported && run->scene)
        orr_edits_recover(engine);
    if (!is_ready && (desc.frames >= 0 || !desc.has_window || desc.is_exported)) {
        orr_streams_alert(engine->refusal.message);
        return ORR_EXIT_FAILURE;
    }
    if (!orr_outputs_check(run->options, engine->simulation->assets, &err))
        return orr_cli_fail(&err);
    OrrValue last_demo = orr_string_value(run->demo);
    if (!run->scene)
        orr_engine_call(engine, "ComeBackFrom", &last_demo, 1, ORR_TYPE_NONE, NULL, &err);
    if (!orr_player_run(engine, &desc, stats, &err))
        return orr_cli_fail(&err);
    bool goes_on = choose_next_scene(run, engine);
    if (!goes_on && !orr_outputs_write(run->options, engine, editor, stats, &err))
        return orr_cli_fail(&err);
    orr_scripts_end_scene(engine->simulation->scripts);
    return goes_on ? GOES_ON : exit_status(run, engine);
}

static int run_scene(Run *run) {
    const OrrOptions *options = run->options;
    OrrError err;
    OrrOptions sized = *options;
    if (run->window)
        orr_window_size(run->window, &sized.size[0], &sized.size[1]);
    OrrEngine *engine = orr_cli_open(&sized, run->scene, &err);
    if (!engine)
        return orr_cli_fail(&err);
    if (run->recorder)
        engine->simulation->output = orr_recorder_log(run->recorder);
    OrrStats *stats = orr_alloc(1, sizeof *stats);
    OrrPlayerHooks editor = {0};
    bool is_ready = open_surface(run, engine, &err) && open_network(engine, options, &err) &&
                    (!run->scene || orr_cli_add_editor(engine, options, wants_window(options),
                                                       stats, &editor, &err));
    int status = is_ready ? play(run, engine, &editor, stats) : orr_cli_fail(&err);
    run->has_failed_to_write |= !orr_edits_finish(engine) || engine->has_failed_to_write;
    run->has_failed_to_write |= !orr_save_store_close(&engine->simulation->saves);
    orr_cli_remove_editor(&editor);
    free(stats);
    if (status == GOES_ON)
        run->window = orr_engine_give_up_surface(engine);
    orr_engine_destroy(engine);
    return status;
}

/* With no window to watch it in, or with a film to make, a replay is a batch. */
static bool take_replay(OrrOptions *options, OrrReplay *replay, OrrError *err) {
    if (!orr_replay_read(options->replay, replay, err))
        return false;
    options->seed = replay->seed;
    if (!options->has_size) {
        options->size[0] = replay->runs.items[0].width;
        options->size[1] = replay->runs.items[0].height;
    }
    if (options->frames < 0 &&
        (!wants_window(options) || !orr_display_is_named() || options->record))
        options->frames = replay->frame_count;
    return true;
}

static int64_t fresh_seed(void) {
    return (int64_t)orr_hash_mix((uint64_t)time(NULL), (uint64_t)(orr_clock_now() * 1e9));
}

int orr_command_run(const OrrOptions *given) {
    OrrError err;
    OrrOptions copy = *given, *options = &copy;
    Run run = {.options = options, .is_first = true, .scene = options->operand};
    if (options->game && !options->has_seed)
        options->seed = fresh_seed();
    if ((options->replay && !take_replay(options, &run.replay, &err)) ||
        !orr_cli_check_editor(options, &err) || !orr_outputs_open(options, &run.recorder, &err)) {
        orr_replay_free(&run.replay);
        return orr_cli_fail(&err);
    }
    if ((run.is_demo = orr_cli_is_demo(options, run.scene, &(OrrPath){0})))
        snprintf(run.demo, sizeof run.demo, "%s", run.scene);
    run.has_gallery = !run.scene || run.is_demo;
    int status = GOES_ON;
    for (; status == GOES_ON; run.is_first = false)
        status = run_scene(&run);
    orr_replay_free(&run.replay);
    orr_surface_close(run.window);
    status = orr_outputs_close(options, run.recorder, status);
    return !status && run.has_failed_to_write ? ORR_EXIT_FAILURE : status;
}
