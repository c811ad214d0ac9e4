/* The latest lines of the engine's log, which go on to wherever they went before. */
#pragma once
#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"

enum { ORR_LOG_BUFFER_LINES = 2000, ORR_LOG_BUFFER_WIDTH = 2000 }; /* The width is in bytes. */

typedef struct OrrLogLine {
    OrrText text;
    size_t columns, rows; /* For whoever shows it: how it was last wrapped. */
    OrrLogKind kind;
    bool is_typed; /* At the console. */
} OrrLogLine;

typedef struct OrrLogBuffer {
    OrrLog *source, onward;
    ORR_ARRAY(OrrLogLine) ring;
    size_t added;       /* Since it was last cleared. */
    size_t error_count; /* Likewise. */
} OrrLogBuffer;

/* It takes the place of `*source` until it is freed, and must not move. */
void orr_log_buffer_init(OrrLogBuffer *log_buffer, OrrLog *source);
void orr_log_buffer_free(OrrLogBuffer *log_buffer);
void orr_log_buffer_add_typed(OrrLogBuffer *log_buffer, const char *line);

static inline size_t orr_log_buffer_count(const OrrLogBuffer *log_buffer) {
    return ORR_MIN(log_buffer->added, ORR_LOG_BUFFER_LINES);
}

/* 0 is the oldest. */
static inline OrrLogLine *orr_log_buffer_line(OrrLogBuffer *log_buffer, size_t index) {
    return &log_buffer->ring.items[(log_buffer->added - orr_log_buffer_count(log_buffer) + index) %
                                   ORR_LOG_BUFFER_LINES];
}
