#include "cli/workspace.h"
#include "api/reference/reference.h"
#include "features/features.h"

#include <string.h>

/* Each file has its own globals, so lower-case ones are harmless. Find and its like may return nil,
 * which the engine reports well; checking every such result would bury the findings that matter. */
static const char settings[] =
    "{\n"
    "  \"runtime.version\": \"Lua 5.4\",\n"
    "  \"runtime.builtin\": { \"io\": \"disable\", \"os\": \"disable\", \"debug\": \"disable\", "
    "\"package\": \"disable\" },\n"
    "  \"workspace.library\": [\"stubs\"],\n"
    "  \"workspace.checkThirdParty\": \"Disable\",\n"
    "  \"diagnostics.libraryFiles\": \"Disable\",\n"
    "  \"diagnostics.disable\": [\"lowercase-global\", \"need-check-nil\", "
    "\"duplicate-set-field\", \"cast-local-type\"],\n"
    "  \"type.weakNilCheck\": true,\n"
    "  \"type.weakUnionCheck\": true\n"
    "}\n";

/* VS Code takes a "url" that starts with a dot to be in the folder that it has open. */
static const char json_settings[] =
    "{\n"
    "  \"files.associations\": { \"*.scene.json\": \"jsonc\", \"*.template.json\": \"jsonc\" },\n"
    "  \"json.schemas\": [\n"
    "    { \"fileMatch\": [\"*.scene.json\", \"*.template.json\"], "
    "\"url\": \"./stubs/orrery.schema.json\" }\n"
    "  ]\n"
    "}\n";

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool orr_workspace_is_generated(const char *path) {
    OrrBytes bytes;
    if (!orr_file_read(path, ORR_MAX_TEXT_FILE, &bytes, &(OrrError){0}))
        return false;
    const char *text = (const char *)bytes.data;
    if (starts_with(text, "---@meta"))
        text += 8 + strspn(text + 8, "\r\n");
    bool is_marked =
        starts_with(text, "-- " ORR_GENERATED_WORDS) ||
        starts_with(text + strspn(text, "{ \t\r\n"), "\"$comment\": \"" ORR_GENERATED_WORDS);
    orr_bytes_free(&bytes);
    return is_marked;
}

bool orr_workspace_add(const char *folder, const char *name, const char *text, size_t length,
                       const OrrLog *log, OrrError *err) {
    OrrPath path, parent;
    if (!orr_path_join(&path, folder, name))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the path of '%s' is too long", name);
    bool is_kept =
        orr_file_kind(path.text) != ORR_FILE_MISSING && !orr_workspace_is_generated(path.text);
    orr_path_folder(&parent, path.text);
    if (!is_kept &&
        !(orr_folder_create(parent.text, err) && orr_file_write(path.text, text, length, err)))
        return false;
    orr_log(log, ORR_LOG_PRINT, "%s %s", is_kept ? "kept " : "wrote", path.text);
    return true;
}

typedef struct Copying {
    const char *folder;
    OrrPath scripts;
    const OrrLog *log;
    OrrError *err;
    bool ok;
} Copying;

/* Behaviours return nothing, and are left out: their globals and classes would show up in every
 * file. */
static void copy_module(void *user, const char *name) {
    Copying *job = user;
    OrrPath from, to;
    OrrBytes bytes;
    if (!job->ok || !orr_ends_with(name, ".lua") ||
        !orr_path_join(&from, job->scripts.text, name) || !orr_path_join(&to, "stubs", name) ||
        !orr_file_read(from.text, ORR_MAX_TEXT_FILE, &bytes, &(OrrError){0}))
        return;
    OrrText text = {0};
    orr_text_put(&text, ORR_GENERATED_MARK);
    orr_text_add(&text, (const char *)bytes.data, bytes.size);
    if (strstr(text.data, "\nreturn "))
        job->ok =
            orr_workspace_add(job->folder, to.text, text.data, text.length, job->log, job->err);
    orr_text_free(&text);
    orr_bytes_free(&bytes);
}

static bool add_declarations(const char *folder, const char *name,
                             void (*writer)(const OrrRegistry *, OrrText *), const OrrLog *log,
                             OrrError *err) {
    OrrRegistry registry = {0};
    OrrText text = {0};
    orr_declare_all(&registry);
    writer(&registry, &text);
    bool ok = orr_workspace_add(folder, name, text.data, text.length, log, err);
    orr_text_free(&text);
    orr_registry_free(&registry);
    return ok;
}

bool orr_workspace_write(const char *folder, const OrrLog *log, OrrError *err) {
    Copying job = {.folder = folder, .log = log, .err = err};
    job.ok = orr_path_engine_data(&job.scripts, err) &&
             orr_workspace_add(folder, ".luarc.json", settings, sizeof settings - 1, log, err) &&
             add_declarations(folder, "stubs/orrery.lua", orr_write_stubs, log, err);
    if (job.ok && orr_path_join(&job.scripts, job.scripts.text, "scripts"))
        orr_folder_list(job.scripts.text, copy_module, &job);
    return job.ok;
}

bool orr_workspace_write_schema(const char *folder, const OrrLog *log, OrrError *err) {
    return add_declarations(folder, "stubs/orrery.schema.json", orr_write_schema, log, err) &&
           orr_workspace_add(folder, ".vscode/settings.json", json_settings,
                             sizeof json_settings - 1, log, err);
}
