/* The console's lines of Lua, the network's tidings and the editor's previews, by the frame at
 * which each came. Zeroed is empty. */
#pragma once
#include "core/memory.h"

#define ORR_LINE_LOG_BUDGET (16 * ORR_MB)

typedef enum OrrLineKind { ORR_LINE_LUA, ORR_LINE_TIDING, ORR_LINE_PREVIEW } OrrLineKind;

typedef struct OrrLoggedLine {
    int64_t frame;
    char *text;
    size_t length;
    OrrLineKind kind;
} OrrLoggedLine;

typedef struct OrrLineLog {
    ORR_ARRAY(OrrLoggedLine) lines; /* In order of frame, then of typing. */
    size_t bytes;
} OrrLineLog;

/* False, adding nothing, if the log is full. */
bool orr_line_log_add(OrrLineLog *log, int64_t frame, const char *text, size_t length,
                      OrrLineKind kind);
/* Returns how many lines the frame has. They start at `*first`, if that is not NULL. */
size_t orr_line_log_find(const OrrLineLog *log, int64_t frame, size_t *first);
/* Drops the lines of the frames from `first` to `last`. */
void orr_line_log_drop(OrrLineLog *log, int64_t first, int64_t last);
void orr_line_log_free(OrrLineLog *log);
