#include "cli/options.h"
#include "cli/export/manifest.h"
#include "core/suggest.h"
#include "net/server.h"
#include "net/transport/link.h"
#include "platform/process.h"
#include "player/recorder.h"
#include "player/video.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE = 16384 };

static const struct {
    const char *name, *operand, *doc;
} commands[ORR_COMMAND_COUNT] = {
    [ORR_COMMAND_RUN] = {"run", "[SCENE]",
                         "Run a script, its folder, a model or a demo; or open the gallery"},
    [ORR_COMMAND_EDIT] = {"edit", "SCENE", "Run it with the editor open"},
    [ORR_COMMAND_SERVE] = {"serve", "SCENE", "Run it with no picture, for others to join"},
    [ORR_COMMAND_JOIN] = {"join", "HOST[:PORT]", "Show a scene that is being served"},
    [ORR_COMMAND_DEMOS] = {"demos", "", "List the demos"},
    [ORR_COMMAND_NEW] = {"new", "DIR", "Start a project, or refresh its editor stubs"},
    [ORR_COMMAND_CHECK] = {"check", "SCENE", "Report a scene's faults, without a window"},
    [ORR_COMMAND_EXPORT] = {"export", "SCENE DIR", "Make a folder that plays it with no Orrery"},
    [ORR_COMMAND_API] = {"api", "", "Print the script reference"},
};

static const char *const formats[ORR_FORMAT_COUNT] = {[ORR_FORMAT_MARKDOWN] = "markdown",
                                                      [ORR_FORMAT_LUA] = "lua",
                                                      [ORR_FORMAT_JSON] = "json",
                                                      [ORR_FORMAT_CHEAT_SHEET] = "cheatsheet",
                                                      [ORR_FORMAT_SCHEMA] = "schema"};
static const char *const targets[] = {"linux", "windows"};
#define FORMAT_NAMES "markdown, lua, json, cheatsheet or schema"

typedef enum Kind { FLAG, INTEGER, SECONDS, SIZE, TEXT, SECRET, FOLDERS, FORMAT, TARGET } Kind;

#define AT(member) offsetof(OrrOptions, member)
#define SERVE (1U << ORR_COMMAND_SERVE)
#define JOIN (1U << ORR_COMMAND_JOIN)
#define ALONE (1U << ORR_COMMAND_RUN | 1U << ORR_COMMAND_EDIT)
#define RUN (ALONE | SERVE | JOIN)
#define SCENE (RUN | 1U << ORR_COMMAND_CHECK) /* The commands that set a scene up. */
#define NEW (1U << ORR_COMMAND_NEW)
#define API (1U << ORR_COMMAND_API)
#define EXPORT (1U << ORR_COMMAND_EXPORT)
#define GAME (1U << ORR_COMMAND_COUNT) /* An exported program, which has no commands. */
#define ANY (~0U)

static const struct Option {
    const char *name, *value;
    Kind kind;
    unsigned commands;
    size_t offset;
    int64_t least, most;
    const char *doc;
} all_options[] = {
    {"--headless", "", FLAG, RUN | GAME, AT(headless), .doc = "Draw off screen, with no display"},
    {"--no-render", "", FLAG, RUN | GAME, AT(no_render), .doc = "Simulate only, with no OpenGL"},
    {"--frames", "N", INTEGER, RUN | GAME, AT(frames), 0, INT64_MAX,
     "Run N frames without waiting, then exit"},
    {"--dt", "SECONDS", SECONDS, RUN | GAME, AT(dt), .doc = "The length of those frames (1/60)"},
    {"--size", "WxH", SIZE, SCENE | EXPORT | GAME, AT(size),
     .doc = "The picture's size (1280x720)"},
    {"--msaa", "N", INTEGER, RUN | GAME, AT(msaa), 0, 32, "Samples for each pixel; 0 is off (4)"},
    {"--samples", "N", INTEGER, RUN & ~SERVE, AT(samples), 1, 4096,
     "Each saved picture is the mean of N jittered ones (1)"},
    {"--min-fps", "N", INTEGER, (RUN & ~SERVE) | GAME, AT(min_fps), 0, 1000,
     "A window lowers its quality to keep this rate; 0 is never (30)"},
    {"--seed", "N", INTEGER, SCENE | GAME, AT(seed), INT64_MIN, INT64_MAX,
     "The seed of math.random (1)"},
    {"--screenshot", "F.png", TEXT, (RUN & ~SERVE) | GAME, AT(screenshot),
     .doc = "Save the last frame"},
    {"--record", "DIR|F.mp4", TEXT, RUN & ~SERVE, AT(record),
     .doc = "Save every frame, as PNG files, a video, or F.wav for its sound"},
    {"--mute", "", FLAG, RUN | GAME, AT(mute), .doc = "Play nothing on the speakers"},
    {"--from", "N|DEMO", TEXT, (RUN & ~SERVE) | NEW, AT(from),
     .doc = "The first frame to record (1); for new, a demo to copy"},
    {"--stats", "F.json", TEXT, RUN, AT(stats), .doc = "Save counts and frame times"},
    {"--save-replay", "F", TEXT, ALONE, AT(save_replay), .doc = "Save the run's seed and input"},
    {"--replay", "F", TEXT, ALONE | GAME, AT(replay), .doc = "Play such a file"},
    {"--data-dir", "DIR", TEXT, RUN | GAME, AT(data_dir),
     .doc = "Keep saved data there, even in a batch"},
    {"--time-limit", "MS", INTEGER, SCENE | EXPORT, AT(time_limit), 1, 86400000,
     "Time for one call into a script (1000)"},
    {"--memory-limit", "MB", INTEGER, SCENE | EXPORT, AT(memory_limit), 1, 262144,
     "Memory for all scripts (1024)"},
    {"--allow-read", "DIR", FOLDERS, SCENE & ~JOIN, AT(allow_read),
     .doc = "Let scripts read DIR too; may be repeated"},
    {"--format", "NAME", FORMAT, API, AT(format), .doc = "For api: " FORMAT_NAMES},
    {"--target", "SYSTEM", TARGET, EXPORT, AT(target),
     .doc = "For export: linux or windows (this one)"},
    {"--console", "", FLAG, RUN, AT(console), .doc = "Read Lua and commands from standard input"},
    {"--paused", "", FLAG, RUN, AT(paused), .doc = "Start stopped after set-up, at frame 0"},
    {"--port", "N", INTEGER, SERVE, AT(port), 0, UINT16_MAX,
     "The UDP port to serve on; 0 is any (7477)"},
    {"--bind", "ADDRESS", TEXT, SERVE, AT(bind), .doc = "The address to serve on (127.0.0.1)"},
    {"--key", "TEXT", SECRET, SERVE | JOIN, AT(key),
     .doc = "A secret that admits clients, and encrypts"},
    {"--key-file", "F", TEXT, SERVE | JOIN, AT(key_file),
     .doc = "A file that holds it; or set ORRERY_KEY"},
    {"--open", "", FLAG, SERVE, AT(open), .doc = "Serve beyond this machine with no key"},
    {"--rate", "KBIT", INTEGER, SERVE, AT(rate), 8, 1000000,
     "Kilobits a second for each client (4000)"},
    {"--help", "", FLAG, ANY, AT(help), .doc = "Show this"},
    {"--version", "", FLAG, ANY, AT(version), .doc = "Show the version"},
};

static bool parse_seconds(const char *text, double *out) {
    char *end;
    *out = strtod(text, &end);
    if (end > text && *end == '/')
        *out /= strtod(end + 1, &end);
    return end > text && !*end && *out > 0 && *out <= 86400;
}

static bool parse_size(const char *text, int out[2]) {
    int64_t width, height;
    const char *rest = orr_parse_integer(text, 'x', 1, MAX_SIDE, &width);
    if (!rest || !orr_parse_integer(rest, '\0', 1, MAX_SIDE, &height))
        return false;
    out[0] = (int)width;
    out[1] = (int)height;
    return true;
}

static bool set_option(OrrOptions *options, const struct Option *option, char *value,
                       OrrError *err) {
    void *place = (char *)options + option->offset;
    switch (option->kind) {
    case FLAG:
        return *(bool *)place = true;
    case INTEGER:
        if (orr_parse_integer(value, '\0', option->least, option->most, place))
            return true;
        orr_error_set(err, ORR_ERROR_VALUE, "a whole number");
        if (option->least > INT64_MIN)
            orr_error_append(err, " from %lld", (long long)option->least);
        if (option->most < INT64_MAX)
            orr_error_append(err, " to %lld", (long long)option->most);
        return false;
    case SECONDS:
        return parse_seconds(value, place) ||
               ORR_FAIL(err, ORR_ERROR_VALUE,
                        "seconds above 0 and at most 86400, as in 0.02 or 1/60");
    case SIZE:
        options->has_size = true;
        return parse_size(value, place) ||
               ORR_FAIL(err, ORR_ERROR_VALUE, "a size such as 1280x720, at most %d a side",
                        MAX_SIDE);
    case FORMAT:
        for (options->format = 0; options->format < ORR_FORMAT_COUNT; options->format++)
            if (strcmp(value, formats[options->format]) == 0)
                return true;
        return ORR_FAIL(err, ORR_ERROR_VALUE, FORMAT_NAMES);
    case TARGET:
        for (size_t i = 0; i < ORR_COUNT(targets); i++)
            if (strcmp(value, targets[i]) == 0)
                return (options->target = targets[i]);
        return ORR_FAIL(err, ORR_ERROR_VALUE, "linux or windows");
    case TEXT:
        orr_path_use_slashes(value);
        *(const char **)place = value;
        break;
    case SECRET:
        free(*(char **)place);
        *(char **)place = orr_strdup(value);
        orr_argument_erase(value);
        value = *(char **)place;
        break;
    case FOLDERS:
        orr_path_use_slashes(value);
        ORR_PUSH(options->allow_read, value);
        break;
    }
    return value[0] || ORR_FAIL(err, ORR_ERROR_VALUE, "%s", option->value);
}

static const struct Option *find_option(const char *word, OrrError *err) {
    char name[64];
    snprintf(name, sizeof name, "%s", strcmp(word, "-h") == 0 ? "--help" : word);
    name[strcspn(name, "=")] = '\0';
    OrrSuggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < ORR_COUNT(all_options); i++) {
        if (strcmp(all_options[i].name, name) == 0)
            return &all_options[i];
        orr_suggest_offer(&suggestion, all_options[i].name);
    }
    orr_error_set(err, ORR_ERROR_VALUE, "unknown option '%s'", name);
    orr_suggest_append(&suggestion, err);
    return NULL;
}

/* Reads the option at `*at`, and its value. */
static bool parse_option(OrrOptions *options, char ***at, const struct Option **used,
                         OrrError *err) {
    const struct Option *option = find_option(**at, err);
    if (!option)
        return false;
    if (options->game && !(option->commands & GAME))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "an exported game takes no %s", option->name);
    used[option - all_options] = option;
    options->has_seed |= option->offset == AT(seed);
    char *equals = strchr(**at, '='), *value = equals ? equals + 1 : "";
    if (option->kind == FLAG && equals)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "%s takes no value", option->name);
    /* A value that does begin with two dashes goes after an equals sign. */
    if (option->kind != FLAG && !equals && (!(value = *++*at) || strncmp(value, "--", 2) == 0))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "%s needs a value: %s", option->name, option->value);
    OrrError wanted;
    return set_option(options, option, value, &wanted) ||
           ORR_FAIL(err, ORR_ERROR_VALUE, "%s needs %s, not '%s'", option->name, wanted.message,
                    value);
}

static bool take_word(OrrOptions *options, const char *word, bool is_first, OrrError *err) {
    OrrSuggestion suggestion = {.wrong = options->operand ? options->operand : ""};
    if (options->game)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "unexpected argument '%s'", word);
    if (options->command == ORR_COMMAND_EXPORT && options->operand && !options->destination)
        return (options->destination = word);
    for (OrrCommandId id = 0; id < ORR_COMMAND_COUNT; id++) {
        if (is_first && strcmp(word, commands[id].name) == 0) {
            options->command = id;
            return true;
        }
        orr_suggest_offer(&suggestion, commands[id].name);
    }
    if (!options->operand && commands[options->command].operand[0]) {
        options->operand = word;
        return true;
    }
    if (suggestion.best[0])
        orr_error_set(err, ORR_ERROR_VALUE, "unknown command '%s'", options->operand);
    else
        orr_error_set(err, ORR_ERROR_VALUE, "unexpected argument '%s'", word);
    orr_suggest_append(&suggestion, err);
    return false;
}

static bool read_host(OrrOptions *options, OrrError *err) {
    const char *text = options->operand, *colon = strchr(text, ':');
    size_t length = strcspn(text, ":");
    snprintf(options->host, sizeof options->host, "%.*s", (int)length, text);
    return (length && length < sizeof options->host &&
            (!colon || orr_parse_integer(colon + 1, '\0', 1, UINT16_MAX, &options->port))) ||
           ORR_FAIL(err, ORR_ERROR_VALUE,
                    "'join' needs a name or an IPv4 address, as in localhost:%d, not '%.300s'",
                    ORR_DEFAULT_PORT, text);
}

static bool check_exposure(const OrrOptions *options, OrrError *err) {
    bool is_private;
    if (options->key && options->open)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "give --key or --open, not both");
    return orr_address_is_loopback(options->bind, &is_private, err) &&
           (is_private || options->key || options->open ||
            ORR_FAIL(err, ORR_ERROR_VALUE,
                     "others can reach %.200s, so give --key TEXT, or --open to let anyone in",
                     options->bind));
}

static bool check_recording(OrrOptions *options, OrrError *err) {
    static const char *const other_files[] = {".png", ".jpg", ".jpeg", ".webp", ".avi", ".m4v",
                                              ".mpg", ".ogv", ".mp3",  ".ogg",  ".flac"};
    if (options->command == ORR_COMMAND_NEW)
        return true;
    if (!options->record)
        return !options->from || ORR_FAIL(err, ORR_ERROR_VALUE, "--from needs --record");
    bool is_other = strcmp(options->record, "-") == 0;
    for (size_t i = 0; i < ORR_COUNT(other_files); i++)
        is_other |= orr_ends_with_any_case(options->record, other_files[i]);
    if (is_other)
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "--record needs a folder, or a name that ends in .wav, " ORR_VIDEO_SUFFIXES
                        ", not '%.300s'",
                        options->record);
    if (options->from &&
        !orr_parse_integer(options->from, '\0', 0, INT64_MAX, &options->first_frame))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "--from needs a frame's number, not '%.300s'",
                        options->from);
    int64_t first = ORR_MAX(options->first_frame, 1);
    return options->frames < 0 || options->console || first <= options->frames ||
           ORR_FAIL(err, ORR_ERROR_VALUE,
                    "there is nothing to record from frame %lld: --frames %lld is the last frame, "
                    "not how many to record",
                    (long long)first, (long long)options->frames);
}

static bool check_together(OrrOptions *options, const struct Option **used, OrrError *err) {
    const char *command = commands[options->command].name,
               *operand = commands[options->command].operand;
    if (options->help || options->version)
        return true;
    for (size_t i = 0; i < ORR_COUNT(all_options); i++)
        if (used[i] && !(used[i]->commands >> options->command & 1))
            return ORR_FAIL(err, ORR_ERROR_VALUE, "'%s' takes no %s", command, used[i]->name);
    if (options->command == ORR_COMMAND_EXPORT && !options->destination)
        return ORR_FAIL(
            err, ORR_ERROR_VALUE,
            "'export' needs a SCENE and a DIR, as in: orrery export my-game for-friends");
    if (!options->operand && operand[0] && operand[0] != '[')
        return ORR_FAIL(err, ORR_ERROR_VALUE, "'%s' needs a %s", command, operand);
    if (options->no_render &&
        (options->screenshot || (options->record && !orr_recorder_is_for_sound(options->record))))
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "%s needs a picture: use --headless in place of --no-render",
                        options->screenshot ? "--screenshot" : "--record");
    if ((options->replay || options->save_replay) && !options->operand)
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "a replay needs its scene, as in: orrery my-game --replay F");
    if (options->replay && options->has_seed)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "a replay has its own seed, so give no --seed");
    if (!check_recording(options, err))
        return false;
    options->no_render |= options->command == ORR_COMMAND_SERVE;
    if (options->command == ORR_COMMAND_JOIN)
        return read_host(options, err) && orr_key_take(options, err);
    return options->command != ORR_COMMAND_SERVE ||
           (orr_key_take(options, err) && check_exposure(options, err));
}

bool orr_options_parse(OrrOptions *options, const OrrManifest *game, int argc, char **argv,
                       OrrError *err) {
    *options = (OrrOptions){.frames = -1,
                            .msaa = 4,
                            .min_fps = 30,
                            .port = ORR_DEFAULT_PORT,
                            .rate = ORR_DEFAULT_RATE,
                            .bind = "127.0.0.1",
                            .seed = 1,
                            .time_limit = 1000,
                            .memory_limit = 1024,
                            .dt = 1.0 / 60,
                            .size = {1280, 720}};
    if ((options->game = game)) {
        options->operand = game->scene.text;
        options->time_limit = game->time_limit;
        options->memory_limit = game->memory_limit;
        memcpy(options->size, game->size, sizeof options->size);
    }
    const struct Option *used[ORR_COUNT(all_options)] = {0};
    bool only_words = false, is_first = true;
    for (char **at = argv + 1; at < argv + argc; at++) {
        if (!only_words && strcmp(*at, "--") == 0) {
            only_words = true;
        } else if (!only_words && (*at)[0] == '-') {
            if (!parse_option(options, &at, used, err))
                return false;
        } else {
            orr_path_use_slashes(*at);
            if (!take_word(options, *at, is_first && !only_words, err))
                return false;
            is_first = false;
        }
    }
    /* Nobody could end this run, or edit in it. */
    if (options->command == ORR_COMMAND_EDIT && options->headless && options->screenshot &&
        !options->console && options->frames < 0)
        options->frames = 1;
    return check_together(options, used, err);
}

void orr_options_free(OrrOptions *options) {
    free(options->allow_read.items);
    free(options->key);
}

static void add_row(OrrText *out, const char *lead, const char *name, const char *value,
                    const char *doc) {
    int padding = 22 - (int)(strlen(lead) + strlen(name));
    orr_text_printf(out, "  %s%s %-*s %s\n", lead, name, padding, value, doc);
}

static void describe_options(unsigned wanted, OrrText *out) {
    orr_text_put(out, "\nOptions:\n");
    for (size_t i = 0; i < ORR_COUNT(all_options); i++)
        if (all_options[i].commands & wanted)
            add_row(out, "", all_options[i].name, all_options[i].value, all_options[i].doc);
}

void orr_options_describe(const OrrOptions *options, OrrText *out) {
    if (options->game) {
        orr_text_printf(out, "%s, made with Orrery.\n", options->game->name);
        describe_options(GAME, out);
        return;
    }
    orr_text_put(out, "Orrery runs 3D scenes written in Lua, and reloads them as you save.\n\n"
                      "Usage (`run` may be left out):\n");
    for (size_t i = 0; i < ORR_COUNT(commands); i++)
        add_row(out, "orrery ", commands[i].name, commands[i].operand, commands[i].doc);
    describe_options(ANY, out);
    orr_text_put(out,
                 "\nIn the window, drag to orbit, press F1 for the editor, F5 to pause, and F2 "
                 "for all the keys.");
}
