#include "player/console.h"
#include "core/suggest.h"
#include "core/text.h"
#include "edit/edits.h"
#include "runtime/replay.h"
#include "runtime/timeline/timeline.h"
#include "scene/document/document.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

typedef struct Request {
    OrrEngine *engine;
    OrrPlayerState *playback;
    char *argument; /* Empty if there is none. */
    OrrError *err;
} Request;

static char *unquote(char *text) {
    size_t length = strlen(text);
    if (length < 2 || !strchr("\"'", *text) || text[length - 1] != *text)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

/* Cuts the text at `gap`, and returns the rest, less the blanks around it. */
static char *cut_at(char *gap) {
    char *rest = gap + strspn(gap, BLANKS), *end = rest + strlen(rest);
    while (end > rest && strchr(BLANKS, end[-1]))
        end--;
    *gap = *end = '\0';
    return rest;
}

static bool read_count(const Request *request, int64_t *out) {
    return orr_parse_integer(request->argument, '\0', 0, INT64_MAX, out) ||
           ORR_FAIL(request->err, ORR_ERROR_VALUE, "expected a whole number from 0, not '%.80s'",
                    request->argument);
}

static bool command_pause(const Request *request) {
    request->playback->is_paused = true;
    return true;
}

static bool command_play(const Request *request) {
    request->playback->is_paused = false;
    return true;
}

static bool command_step(const Request *request) {
    int64_t count = 1;
    if (request->argument[0] && !read_count(request, &count))
        return false;
    request->playback->steps_left = count;
    return command_pause(request);
}

static bool command_seek(const Request *request) {
    int64_t frame;
    if (!request->engine->timeline)
        return ORR_FAIL(request->err, ORR_ERROR_VALUE, "only the server can rewind");
    return read_count(request, &frame) &&
           orr_timeline_seek(request->engine->timeline, frame, request->err) &&
           command_pause(request);
}

static bool command_hash(const Request *request) {
    OrrSimulation *simulation = request->engine->simulation;
    uint64_t hash;
    if (!orr_simulation_hash(simulation, &hash, request->err))
        return false;
    orr_log(&simulation->log, ORR_LOG_PRINT, "%016llx", (unsigned long long)hash);
    return true;
}

/* This and the next log their own failures. */
static bool command_reload(const Request *request) {
    if (orr_engine_apply_files(request->engine, false))
        orr_edits_accept_disk(request->engine);
    return true;
}

static bool command_restart(const Request *request) {
    orr_engine_start_over(request->engine, true);
    return true;
}

static bool command_screenshot(const Request *request) {
    return orr_engine_save_picture(request->engine, unquote(request->argument), request->err);
}

static bool command_quit(const Request *request) {
    request->playback->wants_quit = true;
    return true;
}

/* A word such as "Light.range", as opposed to a path, a file's name or a value. */
static bool is_field_name(const char *word) {
    size_t length = strcspn(word, BLANKS);
    const char *dot = orr_find_last_byte(word, '.', length);
    return dot && dot > word && (isalpha((unsigned char)dot[1]) || dot[1] == '_') &&
           strcspn(word, "/\"'@[{") >= length;
}

typedef struct FieldRequest {
    OrrSubject subject;
    OrrFieldName name;
    const char *value;
} FieldRequest;

/* A tweak's name may hold anything, so it ends where the value begins, unless it is in quotes. */
static void read_tweak(char *name, bool has_value, FieldRequest *out) {
    char *end = strchr("\"'", *name) && *name ? strchr(name + 1, *name) : NULL;
    if (end) {
        *end++ = '\0';
        name++;
    } else {
        for (end = name + strcspn(name, BLANKS); *end; end += 1 + strcspn(end + 1, BLANKS))
            if (has_value && (strchr("-0123456789\"[{", end[1]) || !strpbrk(end + 1, BLANKS)))
                break;
    }
    *out = (FieldRequest){.name = {ORR_TWEAKS_SECTION, name}, .value = cut_at(end)};
}

/* A path may have blanks in it, with or without quotes. The settings need none. */
static bool read_field(const Request *request, bool has_value, FieldRequest *out) {
    char *path = request->argument, *word = path, *end;
    if (strncmp(path, ORR_TWEAKS_SECTION ".", sizeof ORR_TWEAKS_SECTION) == 0) {
        read_tweak(path + sizeof ORR_TWEAKS_SECTION, has_value, out);
        return true;
    }
    const char *close = strchr("\"'", *path) ? strchr(path + 1, *path) : NULL;
    do {
        end = word + (close && word == path ? close + 1 - path : (ptrdiff_t)strcspn(word, BLANKS));
        word = end + strspn(end, BLANKS);
    } while (*word && !is_field_name(word));
    if (!*word && !is_field_name(word = path))
        return ORR_FAIL(request->err, ORR_ERROR_VALUE,
                        "expected a path and then a field, as in: lamp/bulb Light.range");
    out->value = cut_at(word + strcspn(word, BLANKS));
    char *dot = strrchr(word, '.');
    *dot = '\0';
    out->name = (OrrFieldName){word, dot + 1};
    if (word != path)
        *end = '\0';
    const char *subject = word == path ? "/" : unquote(path);
    if (orr_edits_find_subject(request->engine, subject, &out->subject, request->err))
        return true;
    /* What people type for the settings, expecting that a path is needed. */
    return (!subject[0] || orr_compare_any_case(subject, "settings", SIZE_MAX) == 0 ||
            strcmp(subject, word) == 0) &&
           orr_component_find(request->engine->simulation->world, word, true, &(OrrComponentId){0},
                              &(OrrError){0});
}

static bool command_set(const Request *request) {
    FieldRequest field;
    return read_field(request, true, &field) &&
           orr_edit_set_json(request->engine, field.subject, field.name, field.value, request->err);
}

static bool command_unset(const Request *request) {
    FieldRequest field;
    return read_field(request, false, &field) &&
           (!field.value[0] || ORR_FAIL(request->err, ORR_ERROR_VALUE, "it takes no value")) &&
           orr_edit_unset(request->engine, field.subject, field.name, request->err);
}

static bool command_save(const Request *request) {
    bool overwrite = strcmp(request->argument, "overwrite") == 0;
    if (request->argument[0] && !overwrite)
        return ORR_FAIL(request->err, ORR_ERROR_VALUE,
                        "expected 'overwrite' or nothing, not '%.80s'", request->argument);
    if (orr_edits_save(request->engine, overwrite, request->err))
        return true;
    OrrEditStatus status = orr_edits_status(request->engine);
    if (!overwrite && status.changed_on_disk)
        orr_error_append(
            request->err,
            "; %s`:save overwrite` lets your edits win and backs up what they replace, "
            "and `:revert` drops your edits",
            status.can_merge ? "`:reload` takes its changes in, " : "");
    return false;
}

static const struct Command {
    const char *name;
    const char *argument;                /* In brackets if it may be left out. */
    bool (*run)(const Request *request); /* Or one of the next two. */
    bool (*act)(OrrEngine *engine, OrrError *err);
    bool (*give_input)(OrrConsoleInput *input, char *argument, OrrError *err);
    bool is_edit;
} commands[] = {
    {":pause", "", command_pause},
    {":play", "", command_play},
    {":step", "[N]", command_step},
    {":seek", "FRAME", command_seek},
    {":hash", "", command_hash},
    {":reload", "", command_reload},
    {":restart", "", command_restart},
    {":replay", "", .act = orr_engine_replay},
    {":screenshot", "F.png", command_screenshot},
    {":set", "PATH Component.field JSON", command_set, .is_edit = true},
    {":unset", "PATH Component.field", command_unset, .is_edit = true},
    {":undo", "", .act = orr_edits_undo, .is_edit = true},
    {":redo", "", .act = orr_edits_redo, .is_edit = true},
    {":save", "[overwrite]", command_save, .is_edit = true},
    {":write", "", .act = orr_edits_write_to_scripts, .is_edit = true},
    {":revert", "", .act = orr_edits_revert, .is_edit = true},
    {":key", "NAME down|up", .give_input = orr_console_key},
    {":mouse", "X Y", .give_input = orr_console_mouse},
    {":button", "NAME down|up", .give_input = orr_console_button},
    {":wheel", "N", .give_input = orr_console_wheel},
    {":type", "TEXT", .give_input = orr_console_type},
    {":pad", "NAME VALUE", .give_input = orr_console_pad},
    {":quit", "", command_quit},
};

static const struct Command *find_command(const char *name, OrrError *err) {
    OrrSuggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < ORR_COUNT(commands); i++) {
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
        orr_suggest_offer(&suggestion, commands[i].name);
    }
    orr_error_set(err, ORR_ERROR_VALUE, "unknown command '%.80s'", name);
    if (!orr_suggest_append(&suggestion, err))
        for (size_t i = 0; i < ORR_COUNT(commands); i++)
            orr_error_append(err, "%s%s", i ? ", " : "; the commands are ", commands[i].name);
    return NULL;
}

static bool run_command(Request *request, char *text) {
    OrrError *err = request->err;
    request->argument = cut_at(text + strcspn(text, BLANKS));
    const struct Command *command = find_command(text, err);
    if (!command)
        return false;
    if (command->is_edit && request->engine->simulation->roots.pack)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "%s: only the server can edit the scene", text);
    if (request->argument[0] && !command->argument[0])
        return ORR_FAIL(err, ORR_ERROR_VALUE, "%s takes no argument", text);
    if (!request->argument[0] && command->argument[0] && command->argument[0] != '[')
        return ORR_FAIL(err, ORR_ERROR_VALUE, "%s needs an argument: %s %s", text, text,
                        command->argument);
    bool ok = command->run ? command->run(request)
              : command->act
                  ? command->act(request->engine, err)
                  : command->give_input(&request->playback->input, unquote(request->argument), err);
    if (!ok)
        orr_error_prefix(err, "%s", text);
    else if (command->give_input)
        orr_engine_take_over(request->engine);
    return ok;
}

static bool run_line(Request *request, const char *line, size_t length) {
    size_t indent = strspn(line, BLANKS);
    if (indent == length)
        return true;
    if (line[indent] != ':' || line[indent + 1] == ':') /* Two begin a Lua label. */
        return orr_engine_run_line(request->engine, line, length, request->err);
    char *text = orr_strdup(line + indent);
    bool ok = run_command(request, text);
    free(text);
    if (!ok)
        orr_error_prefix(request->err, "console:1");
    return ok;
}

void orr_console_run(OrrEngine *engine, OrrPlayerState *playback, const char *line, size_t length) {
    OrrError err;
    engine->is_picture_current = false;
    if (!run_line(&(Request){engine, playback, .err = &err}, line, length))
        orr_log(&engine->simulation->log, ORR_LOG_ERROR, "%s", err.message);
}

OrrLineStatus orr_console_run_next(OrrLineReader *reader, OrrEngine *engine,
                                   OrrPlayerState *playback) {
    const char *line;
    size_t length;
    OrrLineStatus status = orr_lines_next(reader, &line, &length);
    if (status == ORR_LINE_TOO_LONG)
        orr_log(&engine->simulation->log, ORR_LOG_ERROR,
                "console:1: the line is too long: the limit is %d bytes", ORR_LONGEST_LINE);
    else if (status == ORR_LINE_READ)
        orr_console_run(engine, playback, line, length);
    return status;
}
