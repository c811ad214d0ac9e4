/* Makes a folder that plays a scene where there is no Orrery. */
#include "cli/commands.h"
#include "cli/export/plan.h"
#include "core/hash.h"
#include "platform/links.h"
#include "platform/names.h"

#include <string.h>

enum { SLOWER_MACHINE = 10 }; /* How many times as long a player's may take over a call. */

static bool find_folder(const char *given, OrrPath *out, OrrManifest *old, OrrError *err) {
    OrrPath absolute;
    if (!given[0] || !orr_path_absolute(&absolute, given) ||
        !orr_links_follow(out, absolute.text, NULL, NULL))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the folder's name is empty or too long");
    OrrFileKind kind = orr_file_kind(out->text);
    if (orr_manifest_is_in(out->text))
        return orr_manifest_read(out->text, old, err);
    return kind == ORR_FILE_MISSING ||
           (kind == ORR_FILE_FOLDER && orr_folder_is_empty(out->text)) ||
           ORR_FAIL(err, ORR_ERROR_DENIED,
                    "will not write over '%s', which no export made: name a new folder", given);
}

/* A game keeps its players' saved data from one export to the next. */
static void describe(const OrrSimulation *simulation, const OrrOptions *options,
                     const OrrManifest *old, OrrManifest *out) {
    const char *project = simulation->roots.scene.text;
    *out = (OrrManifest){.size = {options->size[0], options->size[1]},
                         .time_limit = options->time_limit * SLOWER_MACHINE,
                         .memory_limit = options->memory_limit};
    snprintf(out->name, sizeof out->name, "%.255s",
             orr_path_name(project) + strspn(orr_path_name(project), "."));
    snprintf(out->scene.text, sizeof out->scene.text, "%s",
             orr_path_name(simulation->scene_path.text));
    if (strcmp(old->name, out->name) == 0)
        memcpy(out->id, old->id, sizeof out->id);
    else
        snprintf(out->id, sizeof out->id, "%016llx",
                 (unsigned long long)orr_hash_string(0, project));
}

static bool has_scene(const OrrExportPlan *plan, const OrrSimulation *simulation, OrrError *err) {
    const char *scene = simulation->scene_path.text;
    bool is_planned = orr_file_kind(scene) == ORR_FILE_MISSING;
    for (size_t i = 0; i < plan->count; i++)
        is_planned |= strcmp(plan->items[i].from, scene) == 0;
    return is_planned ||
           ORR_FAIL(err, ORR_ERROR_VALUE,
                    "'%s' is named as a hidden file or a backup is: rename it", scene);
}

static bool can_start(OrrEngine *engine, OrrError *err) {
    return (orr_engine_restart(engine, true) &&
            !orr_scripts_problems(engine->simulation->scripts)->count) ||
           ORR_FAIL(err, ORR_ERROR_VALUE,
                    "nothing was exported, since the scene does not start cleanly");
}

static void ignore_prints(ORR_UNUSED void *user, OrrLogKind kind, const char *message) {
    if (kind != ORR_LOG_PRINT)
        orr_log(&(OrrLog){0}, kind, "%s", message);
}

int orr_command_export(const OrrOptions *options) {
    OrrError err;
    OrrEngine *engine = orr_cli_open(options, options->operand, &err);
    if (!engine)
        return orr_cli_fail(&err);
    const char *target = options->target ? options->target : ORR_SYSTEM_NAME;
    OrrManifest old = {0}, manifest = {0};
    OrrExportPlan plan = {0};
    OrrPath folder;
    size_t bytes = 0;
    engine->simulation->output = (OrrLog){ignore_prints};
    bool ok = find_folder(options->destination, &folder, &old, &err);
    describe(engine->simulation, options, &old, &manifest);
    ok = ok && orr_export_plan_add_player(&plan, target, manifest.name, &err);
    size_t player_files = plan.count;
    ok = ok &&
         orr_export_plan_add_project(&plan, engine->simulation->roots.scene.text, folder.text,
                                     &err) &&
         has_scene(&plan, engine->simulation, &err) &&
         (strcmp(target, "windows") != 0 || orr_export_plan_check_for_windows(&plan, &err)) &&
         can_start(engine, &err) &&
         orr_export_plan_write(&plan, folder.text, &old, &manifest, &bytes, &err);
    if (ok)
        orr_log(&(OrrLog){0}, ORR_LOG_PRINT,
                "Exported %zu of the project's files, and the player: %.0f MB. Hand over the whole "
                "folder; '%s/%s' starts the game.",
                plan.count - player_files, (double)bytes / ORR_MB, options->destination,
                plan.items[0].name);
    orr_export_plan_free(&plan);
    orr_manifest_free(&old);
    orr_manifest_free(&manifest);
    orr_engine_destroy(engine);
    return ok ? 0 : orr_cli_fail(&err);
}
