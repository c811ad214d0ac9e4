/* Making an engine for the scene that the command line names. */
#include "cli/commands.h"

#include <string.h>

/* A demo gives way to a project's folder of its name, but not to a file: that is likely to be this
 * program, which shares its name with a demo. To `edit`, even an empty folder is a project. */
bool orr_cli_is_demo(const OrrOptions *options, const char *scene, OrrPath *script) {
    return scene && !orr_path_is_scene(scene) &&
           !(options->command == ORR_COMMAND_EDIT && orr_file_kind(scene) == ORR_FILE_FOLDER) &&
           orr_demo_find(scene, script);
}

static bool open_scene(OrrSimulation *simulation, const OrrOptions *options, const char *scene,
                       OrrError *err) {
    OrrPath script;
    if (!scene)
        return orr_gallery_find(&script, err) && orr_simulation_open(simulation, script.text, err);
    bool is_demo = orr_cli_is_demo(options, scene, &script);
    if (orr_simulation_open(simulation, is_demo ? script.text : scene, err))
        return true;
    if (!strchr(scene, '/'))
        orr_demo_suggest(scene, ".", err);
    return false;
}

static bool open_new_scene(OrrSimulation *simulation, const char *scene) {
    if (!scene || !orr_simulation_open_new(simulation, scene))
        return false;
    orr_log(&simulation->log, ORR_LOG_INFO,
            "orrery: there is no scene at '%s' yet; saving makes it", scene);
    return true;
}

OrrEngine *orr_cli_open(const OrrOptions *options, const char *scene, OrrError *err) {
    bool is_edit = options->command == ORR_COMMAND_EDIT,
         is_client = options->command == ORR_COMMAND_JOIN;
    OrrSimulationDesc desc = {.seed = options->seed,
                              .is_reloadable =
                                  is_edit || is_client ||
                                  (options->command != ORR_COMMAND_CHECK && !options->game &&
                                   (options->frames < 0 || options->console)),
                              .time_limit_ms = options->time_limit,
                              .memory_limit = (size_t)options->memory_limit * ORR_MB,
                              .width = options->size[0],
                              .height = options->size[1]};
    OrrEngine *engine = orr_engine_new(&desc, err);
    bool ok = engine && (is_client || open_scene(engine->simulation, options, scene, err) ||
                         (is_edit && open_new_scene(engine->simulation, scene)));
    for (size_t i = 0; ok && i < options->allow_read.count; i++)
        ok = orr_roots_allow(&engine->simulation->roots, options->allow_read.items[i], err);
    if (!ok) {
        orr_engine_destroy(engine);
        return NULL;
    }
    engine->msaa = (int)options->msaa;
    engine->samples = (int)options->samples;
    return engine;
}
