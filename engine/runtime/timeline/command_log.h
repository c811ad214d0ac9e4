/* The console's lines of Lua, the network's network events and the editor's previews, by the frame
 * at which each came. Zeroed is empty. */
#pragma once
#include "core/memory.h"

#define ORR_COMMAND_LOG_BUDGET (16 * ORR_MB)

typedef enum OrrCommandKind { ORR_LINE_LUA, ORR_LINE_NET_EVENT, ORR_LINE_PREVIEW } OrrCommandKind;

typedef struct OrrLoggedCommand {
    int64_t frame;
    char *text;
    size_t length;
    OrrCommandKind kind;
} OrrLoggedCommand;

typedef struct OrrCommandLog {
    ORR_ARRAY(OrrLoggedCommand) lines; /* In order of frame, then of typing. */
    size_t bytes;
} OrrCommandLog;

/* False, adding nothing, if the log is full. */
bool orr_command_log_add(OrrCommandLog *log, int64_t frame, const char *text, size_t length,
                         OrrCommandKind kind);
/* Returns how many lines the frame has. They start at `*first`, if that is not NULL. */
size_t orr_command_log_find(const OrrCommandLog *log, int64_t frame, size_t *first);
/* Drops the lines of the frames from `first` to `last`. */
void orr_command_log_drop(OrrCommandLog *log, int64_t first, int64_t last);
void orr_command_log_free(OrrCommandLog *log);
