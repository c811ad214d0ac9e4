#include "cli/language_server.h"
#include "asset/text/json.h"
#include "cli/workspace.h"
#include "core/text.h"
#include "platform/process.h"

#include <stdlib.h>
#include <string.h>

enum { TIME_LIMIT_S = 60 };

/* A copy is at copies/INDEX/NAME, so that the server's answer says which it is, however the name
 * was encoded. `require` still finds it, since the server matches the ends of paths. */
#define COPIES "copies"

static bool write_copies(const char *workspace, const OrrAsset *const *sources, size_t count,
                         OrrError *err) {
    bool ok = orr_workspace_write(workspace, &orr_log_silent, err);
    for (size_t i = 0; ok && i < count; i++) {
        OrrText name = {0};
        orr_text_printf(&name, COPIES "/%zu/%s", i, sources[i]->name); /* It holds no `..`. */
        ok = orr_workspace_add(workspace, name.data, (const char *)sources[i]->bytes.data,
                               sources[i]->bytes.size, &orr_log_silent, err);
        orr_text_free(&name);
    }
    return ok;
}

static json_t *run_server(const char *program, const char *folder, const char *workspace,
                          OrrError *err) {
    /* A version that lacks --check_out_path writes check.json beside its log. */
    const char *const places[][2] = {
        {"check_out_path", "check.json"}, {"logpath", "."}, {"metapath", "meta"}};
    OrrText args[1 + ORR_COUNT(places)] = {0};
    orr_text_printf(&args[0], "--check=%s", workspace);
    for (size_t i = 0; i < ORR_COUNT(places); i++)
        orr_text_printf(&args[i + 1], "--%s=%s/%s", places[i][0], folder, places[i][1]);
    const char *argv[] = {program,      args[0].data, "--checklevel=Warning", "--locale=en-us",
                          args[1].data, args[2].data, args[3].data,           NULL};
    const char *answer = strchr(args[1].data, '=') + 1;
    /* Later versions exit with 1 if they have findings. Earlier ones write no file if they have
     * none. */
    bool has_passed = orr_program_run(argv, TIME_LIMIT_S, err);
    json_t *findings = has_passed && orr_file_kind(answer) == ORR_FILE_MISSING
                           ? json_object()
                           : json_load_file(answer, 0, NULL);
    if (has_passed && !findings)
        orr_error_set(err, ORR_ERROR_SYSTEM, "'%s' gave an answer that is not JSON", program);
    for (size_t i = 0; i < ORR_COUNT(args); i++)
        orr_text_free(&args[i]);
    return findings;
}

/* Unknown globals are the engine's to judge, file by file. A class may be declared in a file that
 * the scene does not load, or once in each of several entity scripts. */
static bool is_ignored(const char *code) {
    static const char *const codes[] = {"undefined-global", "undefined-doc-name",
                                        "undefined-doc-class", "duplicate-doc-field",
                                        "undefined-env-child"};
    for (size_t i = 0; i < ORR_COUNT(codes); i++)
        if (strcmp(code, codes[i]) == 0)
            return true;
    return false;
}

static bool describe(json_t *finding, const char *file, OrrError *out) {
    const char *code, *message;
    int line;
    if (json_unpack(finding, "{sssss{s{si}}}", "code", &code, "message", &message, "range", "start",
                    "line", &line) != 0 ||
        is_ignored(code))
        return false;
    orr_error_set(out, ORR_ERROR_SCRIPT, "%s:%d: %.*s (lua-language-server: %s)", file, line + 1,
                  (int)strcspn(message, "\n"), message, code);
    return true;
}

bool orr_language_server_check(const OrrAsset *const *sources, size_t count,
                               void (*on_finding)(void *user, const char *message), void *user,
                               OrrError *err) {
    OrrPath program, folder;
    if (!orr_program_find("lua-language-server", &program))
        return true;
    if (!orr_temporary_folder_create(&folder, err))
        return false;
    OrrText workspace = {0}, marker = {0};
    orr_text_printf(&workspace, "%s/workspace", folder.text);
    orr_text_printf(&marker, "/%s/workspace/" COPIES "/", orr_path_name(folder.text));
    json_t *findings = write_copies(workspace.data, sources, count, err)
                           ? run_server(program.text, folder.text, workspace.data, err)
                           : NULL;
    ORR_JSON_EACH_MEMBER(findings, file, list) {
        const char *copy = strstr(file, marker.data);
        size_t index = copy ? strtoul(copy + marker.length, NULL, 10) : count;
        OrrError finding;
        for (size_t i = 0; index < count && i < json_array_size(list); i++)
            if (describe(json_array_get(list, i), sources[index]->name, &finding))
                on_finding(user, finding.message);
    }
    bool ok = findings;
    json_decref(findings);
    orr_text_free(&workspace);
    orr_text_free(&marker);
    orr_temporary_folder_remove(&folder);
    return ok;
}
