/* Gathers a scene's faults from its set-up, from its text and from lua-language-server, and reports
 * each once, in order of file and line. */
#include "cli/check_shaders.h"
#include "cli/commands.h"
#include "cli/language_server.h"
#include "cli/workspace.h"
#include "core/text.h"
#include "script/lint.h"

#include <stdlib.h>
#include <string.h>

typedef enum Origin { WARNING, SET_UP, TEXT, SERVER } Origin;

typedef struct Finding {
    char *message;
    size_t file_length; /* Of the "file" in "file:line: ", or 0. */
    long line;
    Origin origin;
} Finding;

typedef struct Check {
    ORR_ARRAY(Finding) findings;
    ORR_ARRAY(const OrrAsset *) sources;
    OrrSimulation *simulation;
    ORR_ARRAY(OrrAssetId) scripts; /* Those of the scene's folder. */
    bool has_failed, is_cut_short;
} Check;

/* It borrows the message. */
static Finding locate(const char *message, Origin origin) {
    Finding finding = {.message = (char *)message, .origin = origin};
    const char *colon = orr_message_find_place(message);
    if (colon) {
        finding.file_length = (size_t)(colon - message);
        finding.line = strtol(colon + 1, NULL, 10);
    }
    return finding;
}

static int compare_places(const Finding *a, const Finding *b) {
    int order = memcmp(a->message, b->message, ORR_MIN(a->file_length, b->file_length));
    if (!order && a->file_length != b->file_length)
        order = a->file_length < b->file_length ? -1 : 1;
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

static int compare_findings(const void *a, const void *b) {
    int order = compare_places(a, b);
    return order ? order : strcmp(((const Finding *)a)->message, ((const Finding *)b)->message);
}

static void add(Check *check, Finding finding) {
    check->has_failed |= finding.origin != WARNING;
    if (check->findings.count == ORR_MAX_FINDINGS) {
        check->is_cut_short = true;
        return;
    }
    finding.message = orr_strdup(finding.message);
    ORR_PUSH(check->findings, finding);
}

static void on_log(void *check, OrrLogKind kind, const char *message) {
    if (kind == ORR_LOG_ERROR || kind == ORR_LOG_WARNING)
        add(check, locate(message, kind == ORR_LOG_ERROR ? SET_UP : WARNING));
}

static void on_file(void *user, const OrrAsset *source) {
    Check *check = user;
    ORR_PUSH(check->sources, source);
}

static bool is_same_fault(const Finding *met, const Finding *found, const char *subject) {
    if (!met->file_length) /* Lua names no place for code that is nested too deeply. */
        return orr_find_bytes(found->message, strlen(found->message), met->message,
                              strcspn(met->message, "\n"));
    return compare_places(met, found) == 0 && strstr(met->message + met->file_length, subject);
}

/* It takes the place of the same fault as set-up met it. */
static void on_fault(void *user, const char *message, const char *subject) {
    Check *check = user;
    Finding fault = locate(message, TEXT);
    for (size_t i = check->findings.count; i-- > 0;) {
        Finding *other = &check->findings.items[i];
        if (other->origin == SET_UP && is_same_fault(other, &fault, subject)) {
            free(other->message);
            *other = check->findings.items[--check->findings.count];
        }
    }
    add(check, fault);
}

/* On a line that is already reported, the server nearly always says the same in other words. */
static void on_server_finding(void *user, const char *message) {
    Check *check = user;
    Finding finding = locate(message, SERVER);
    for (size_t i = 0; i < check->findings.count; i++) {
        const Finding *other = &check->findings.items[i];
        if ((other->origin == SET_UP || other->origin == TEXT) &&
            compare_places(other, &finding) == 0)
            return;
    }
    add(check, finding);
}

static void on_script_found(void *user, const char *path) {
    Check *check = user;
    OrrAssetId id;
    OrrError err;
    if (orr_workspace_is_generated(path))
        return;
    if (orr_assets_load(check->simulation->assets, ORR_ASSET_TEXT, NULL, path, &id, &err))
        ORR_PUSH(check->scripts, id);
    else
        add(check, locate(err.message, TEXT));
}

static void on_shader_fault(void *check, const char *message) {
    add(check, locate(message, TEXT));
}

static void gather(Check *check, OrrEngine *engine, bool is_thorough) {
    OrrSimulation *simulation = engine->simulation;
    OrrError err;
    OrrAssetId scene;
    simulation->output = (OrrLog){on_log, check};
    check->has_failed |= !orr_simulation_set_up(simulation, &err);
    if (orr_simulation_is_viewer(simulation))
        return; /* Reading it was the check. */
    if (!orr_assets_load_optional(simulation->assets, simulation->scene_path.text, &scene, &err))
        return; /* Set-up has said what is wrong. */
    check->simulation = simulation;
    orr_folder_search(simulation->roots.scene.text, ".lua", on_script_found, check);
    orr_scripts_inspect(
        simulation->scripts, scene,
        &(OrrLinter){check, on_file, on_fault, false, check->scripts.items, check->scripts.count});
    if (!is_thorough)
        return;
    orr_check_shaders(engine, on_shader_fault, check);
    if (!orr_language_server_check(check->sources.items, check->sources.count, on_server_finding,
                                   check, &err))
        orr_log(&simulation->log, ORR_LOG_WARNING, "orrery: warning: types were not checked: %s",
                err.message);
}

/* One line each: usage and tracebacks are left out. */
static void report(Check *check) {
    Finding *findings = check->findings.items;
    if (findings)
        qsort(findings, check->findings.count, sizeof *findings, compare_findings);
    for (size_t i = 0; findings && i < check->findings.count; i++) {
        const char *message = findings[i].message;
        if (i == 0 || compare_findings(&findings[i - 1], &findings[i]) != 0)
            orr_log_bytes(&(OrrLog){0}, ORR_LOG_ERROR, message, strcspn(message, "\n"));
    }
    if (check->is_cut_short)
        orr_log(&(OrrLog){0}, ORR_LOG_ERROR, "orrery: only %d findings are shown",
                ORR_MAX_FINDINGS);
}

int orr_command_check(const OrrOptions *options) {
    OrrError err;
    OrrEngine *engine = orr_cli_open(options, options->operand, &err);
    if (!engine)
        return orr_cli_fail(&err);
    Check check = {0};
    gather(&check, engine, options->command == ORR_COMMAND_CHECK);
    orr_engine_destroy(engine);
    report(&check);
    for (size_t i = 0; i < check.findings.count; i++)
        free(check.findings.items[i].message);
    free(check.findings.items);
    free(check.sources.items);
    free(check.scripts.items);
    return check.has_failed ? ORR_EXIT_FAILURE : 0;
}
