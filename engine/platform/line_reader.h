/* Reads standard input a line at a time, without ever blocking for one. */
#pragma once
#include "core/text.h"

enum { ORR_LONGEST_LINE = 1 << 20 }; /* Bytes. */

/* Zeroed, it is ready. */
typedef struct OrrLineReader {
    OrrText buffer;
    size_t start; /* Of what has not been handed out. */
    bool has_begun, has_ended;
    bool is_skipping; /* The rest of a line that is too long. */
} OrrLineReader;

typedef enum OrrLineStatus {
    ORR_LINE_READ,
    ORR_LINE_TOO_LONG, /* It is dropped whole. */
    ORR_LINE_NOT_YET,
    ORR_LINE_NO_MORE,
} OrrLineStatus;

/* The line has no line end or byte order mark, is followed by a NUL, and lasts until the next
 * call. */
OrrLineStatus orr_lines_next(OrrLineReader *reader, const char **line, size_t *length);
/* Sleeps for that long, or until there is input. Returns whether there is. */
bool orr_lines_wait(const OrrLineReader *reader, double seconds);
void orr_lines_free(OrrLineReader *reader);

/* Whether standard error is a terminal, where a line can be drawn over. */
bool orr_errors_go_to_terminal(void);
