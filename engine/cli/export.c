/* Makes a folder that plays a scene where there is no Orrery. */
#include "cli/commands.h"
#include "cli/export/plan.h"
#include "cli/workspace.h"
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
    const char *scene = simulation->scene_path.text,
               *name = orr_path_name(simulation->roots.scene.text);
    *out = (OrrManifest){.size = {options->size[0], options->size[1]},
                         .time_limit = options->time_limit * SLOWER_MACHINE,
                         .memory_limit = options->memory_limit};
    name += strspn(name, ".");
    snprintf(out->name, sizeof out->name, "%.255s", name[0] && orr_is_utf8(name) ? name : "game");
    snprintf(out->scene.text, sizeof out->scene.text, "%s", orr_path_name(scene));
    if (strcmp(old->name, out->name) == 0 && strcmp(old->scene.text, out->scene.text) == 0)
        memcpy(out->id, old->id, sizeof out->id);
    else
        snprintf(out->id, sizeof out->id, "%016llx", (unsigned long long)orr_hash_string(0, scene));
}

typedef struct Trial {
    const OrrExportPlan *plan;
    const char *project;
    OrrPath left_out; /* A file that the set-up read. */
} Trial;

static void note_look(void *user, const char *path) {
    Trial *trial = user;
    OrrPath real;
    size_t length = strlen(trial->project);
    if (orr_file_kind(path) != ORR_FILE_REGULAR || !orr_path_real(&real, path) ||
        strncmp(real.text, trial->project, length) != 0 || real.text[length] != '/')
        return;
    for (size_t i = 0; i < trial->plan->count; i++)
        if (strcmp(trial->plan->items[i].from, real.text) == 0)
            return;
    orr_path_join(&trial->left_out, "", real.text);
}

/* `check` says what is wrong, in levels that are loaded later too. */
static bool can_start(OrrEngine *engine, const OrrOptions *options, const OrrExportPlan *plan,
                      OrrError *err) {
    OrrSimulation *simulation = engine->simulation;
    Trial trial = {plan, simulation->roots.scene.text};
    bool has_findings = orr_command_check(options) != 0;
    simulation->output = orr_log_silent;
    simulation->roots.on_look = note_look;
    simulation->roots.user = &trial;
    note_look(&trial, simulation->scene_path.text);
    bool starts =
        orr_engine_restart(engine, true) && !orr_scripts_problems(simulation->scripts)->count;
    simulation->roots.on_look = NULL;
    simulation->roots.user = NULL;
    if (!starts)
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "nothing was exported, since the scene does not start cleanly");
    if (trial.left_out.text[0])
        return ORR_FAIL(
            err, ORR_ERROR_VALUE,
            "the scene needs '%s', which is named as a hidden file or a backup is: rename it",
            trial.left_out.text);
    if (has_findings)
        orr_log(&(OrrLog){0}, ORR_LOG_WARNING,
                "orrery: warning: the game starts, but its players may meet those faults");
    return true;
}

/* Names what is at the top of the project, so that a stray file is noticed. */
static void report(const OrrExportPlan *plan, size_t player_files, size_t bytes,
                   const char *folder) {
    enum { MOST_NAMED = 60 };
    OrrText names = {0};
    const char *last = "";
    for (size_t i = player_files, count = 0; i < plan->count && count <= MOST_NAMED; i++) {
        const char *name = plan->items[i].name + sizeof ORR_GAME_FOLDER;
        size_t length = strcspn(name, "/") + 1;
        if (strncmp(name, last, length) != 0)
            orr_text_printf(&names, ++count > MOST_NAMED ? "  ..." : "  %.*s", (int)length, name);
        last = name;
    }
    orr_log(&(OrrLog){0}, ORR_LOG_PRINT,
            "Exported the player and %zu of the project's files, %.0f MB in all:\n%s\nHand over "
            "the whole folder; '%s/%s' starts the game.",
            plan->count - player_files, (double)bytes / ORR_MB, orr_text_string(&names), folder,
            plan->items[0].name);
    orr_text_free(&names);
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
    bool ok = find_folder(options->destination, &folder, &old, &err);
    describe(engine->simulation, options, &old, &manifest);
    ok = ok && orr_export_plan_add_player(&plan, target, manifest.name, &err);
    size_t player_files = plan.count;
    ok = ok &&
         orr_export_plan_add_project(&plan, engine->simulation->roots.scene.text, folder.text,
                                     orr_workspace_is_generated, &err) &&
         (strcmp(target, "windows") != 0 || orr_export_plan_check_for_windows(&plan, &err)) &&
         can_start(engine, options, &plan, &err) &&
         orr_export_plan_write(&plan, folder.text, &old, &manifest, &bytes, &err);
    if (ok)
        report(&plan, player_files, bytes, options->destination);
    orr_export_plan_free(&plan);
    orr_manifest_free(&old);
    orr_manifest_free(&manifest);
    orr_engine_destroy(engine);
    return ok ? 0 : orr_cli_fail(&err);
}
