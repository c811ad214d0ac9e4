/* Starts a project or, in one that has a main.lua, brings the editor's stubs up to date. */
#include "cli/commands.h"
#include "cli/workspace.h"

static bool copy_starter_file(const char *folder, const char *name, const OrrLog *log,
                              OrrError *err) {
    OrrPath from;
    OrrBytes bytes;
    if (!orr_path_engine_data(&from, err))
        return false;
    if (!orr_path_join(&from, from.text, "assets/starter") ||
        !orr_path_join(&from, from.text, name))
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the engine's folder has too long a path");
    if (!orr_file_read(from.text, ORR_MAX_TEXT_FILE, &bytes, err)) {
        orr_error_prefix(err, "cannot read '%s'", from.text);
        return false;
    }
    bool ok = orr_workspace_add(folder, name, (const char *)bytes.data, bytes.size, log, err);
    orr_bytes_free(&bytes);
    return ok;
}

int orr_command_new(const OrrOptions *options) {
    const char *folder = options->operand;
    const OrrLog log = {0};
    OrrPath script;
    OrrError err;
    if (!orr_folder_create(folder, &err))
        return orr_cli_fail(&err);
    bool is_project = orr_path_join(&script, folder, "main.lua") &&
                      orr_file_kind(script.text) != ORR_FILE_MISSING;
    /* main.lua comes last, so that a failed attempt does not count as a project. */
    if (!orr_workspace_write(folder, &log, &err) ||
        !orr_workspace_write_schema(folder, &log, &err) ||
        !(is_project || (copy_starter_file(folder, "hover.lua", &log, &err) &&
                         copy_starter_file(folder, "main.lua", &log, &err))))
        return orr_cli_fail(&err);
    if (!is_project)
        orr_log(&log, ORR_LOG_PRINT, "Run `orrery %s`, then edit main.lua and save.", folder);
    return 0;
}
