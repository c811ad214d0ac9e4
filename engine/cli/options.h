/* The command line. */
#pragma once
#include "core/error.h"
#include "core/memory.h"
#include "core/text.h"

enum { ORR_EXIT_FAILURE = 1, ORR_EXIT_USAGE = 2 };

typedef enum OrrCommandId {
    ORR_COMMAND_RUN,
    ORR_COMMAND_EDIT,
    ORR_COMMAND_SERVE,
    ORR_COMMAND_JOIN,
    ORR_COMMAND_DEMOS,
    ORR_COMMAND_NEW,
    ORR_COMMAND_CHECK,
    ORR_COMMAND_EXPORT,
    ORR_COMMAND_API,
    ORR_COMMAND_COUNT,
} OrrCommandId;

typedef enum OrrFormat {
    ORR_FORMAT_MARKDOWN,
    ORR_FORMAT_LUA,
    ORR_FORMAT_JSON,
    ORR_FORMAT_CHEAT_SHEET,
    ORR_FORMAT_SCHEMA,
    ORR_FORMAT_COUNT,
} OrrFormat;

/* Its constant strings point into argv. */
typedef struct OrrOptions {
    OrrCommandId command;
    const char *operand; /* NULL if none was given. */
    const char *destination, *target;
    const struct OrrManifest *game; /* If this program is an exported one. */
    bool help, version, headless, no_render, console, paused, open, mute;
    int64_t frames; /* Negative if not given. */
    int64_t msaa, samples, min_fps, seed, time_limit, memory_limit, port, rate;
    OrrFormat format;
    double dt;
    int size[2];
    bool has_size, has_seed; /* It was given. */
    const char *screenshot, *stats, *record, *replay, *save_replay, *data_dir;
    const char *from; /* A demo for `new`. Elsewhere a frame, which is in `first_frame`. */
    int64_t first_frame;
    const char *bind, *key_file;
    char *key;      /* A copy, since argv shows in the process list. */
    char host[256]; /* Of `join`; its port is in `port`. */
    ORR_ARRAY(const char *) allow_read;
} OrrOptions;

/* `game` may be NULL. */
bool orr_options_parse(OrrOptions *options, const struct OrrManifest *game, int argc, char **argv,
                       OrrError *err);
/* Leaves the key, if there is one, in `options->key`, and nowhere that another process can read. */
bool orr_key_take(OrrOptions *options, OrrError *err);
void orr_options_free(OrrOptions *options);
void orr_options_describe(const OrrOptions *options, OrrText *out);
