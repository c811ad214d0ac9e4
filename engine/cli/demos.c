/* Each demo is a folder whose main.lua starts with a comment that describes it. */
#include "cli/commands.h"
#include "core/suggest.h"

#include <string.h>

static bool demos_folder(OrrPath *out, OrrError *err) {
    return orr_path_engine_data(out, err) && orr_path_join(out, out->text, "demos");
}

static bool script_of(const char *demos, const char *name, OrrPath *out) {
    return orr_path_join(out, demos, name) && orr_path_join(out, out->text, "main.lua") &&
           orr_file_kind(out->text) == ORR_FILE_REGULAR;
}

bool orr_demo_find(const char *name, OrrPath *out) {
    OrrPath demos;
    return !strchr(name, '/') && demos_folder(&demos, &(OrrError){0}) &&
           script_of(demos.text, name, out);
}

bool orr_gallery_find(OrrPath *out, OrrError *err) {
    return demos_folder(out, err) && orr_path_join(out, out->text, "gallery.lua");
}

static void offer_name(void *suggestion, const char *name) {
    orr_suggest_offer(suggestion, name);
}

static void offer_demo(void *suggestion, const char *name) {
    if (orr_demo_find(name, &(OrrPath){0}))
        orr_suggest_offer(suggestion, name);
}

void orr_demo_suggest(const char *wrong, const char *folder, OrrError *err) {
    OrrPath demos;
    OrrSuggestion suggestion = {.wrong = wrong};
    if (demos_folder(&demos, &(OrrError){0}))
        orr_folder_list(demos.text, offer_demo, &suggestion);
    if (folder)
        orr_folder_list(folder, offer_name, &suggestion);
    orr_suggest_append(&suggestion, err);
}

static void print_demo(void *demos, const char *name) {
    OrrPath script;
    OrrBytes bytes;
    if (!script_of(demos, name, &script) ||
        !orr_file_read(script.text, ORR_MAX_TEXT_FILE, &bytes, &(OrrError){0}))
        return;
    const char *line = (const char *)bytes.data;
    line += strspn(line, "- ");
    orr_log(&(OrrLog){0}, ORR_LOG_PRINT, "%-14s %.*s", name, (int)strcspn(line, "\r\n"), line);
    orr_bytes_free(&bytes);
}

int orr_command_demos(ORR_UNUSED const OrrOptions *options) {
    OrrPath demos;
    OrrError err;
    if (!demos_folder(&demos, &err))
        return orr_cli_fail(&err);
    orr_folder_list(demos.text, print_demo, demos.text);
    return 0;
}
