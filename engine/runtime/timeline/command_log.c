#include "runtime/timeline/command_log.h"

#include <stdlib.h>
#include <string.h>

/* How many lines are at or before the frame. */
static size_t count_up_to(const OrrCommandLog *log, int64_t frame) {
    size_t low = 0, high = log->lines.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (log->lines.items[middle].frame <= frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool orr_command_log_add(OrrCommandLog *log, int64_t frame, const char *text, size_t length,
                         OrrCommandKind kind) {
    if (log->bytes + sizeof(OrrLoggedCommand) + length > ORR_COMMAND_LOG_BUDGET)
        return false;
    log->bytes += sizeof(OrrLoggedCommand) + length;
    size_t place = count_up_to(log, frame);
    ORR_RESERVE(log->lines, log->lines.count + 1);
    OrrLoggedCommand *line = &log->lines.items[place];
    memmove(line + 1, line, (log->lines.count++ - place) * sizeof *line);
    *line = (OrrLoggedCommand){frame, memcpy(orr_alloc(length + 1, 1), text, length), length, kind};
    return true;
}

size_t orr_command_log_find(const OrrCommandLog *log, int64_t frame, size_t *first) {
    size_t start = count_up_to(log, frame - 1);
    if (first)
        *first = start;
    return count_up_to(log, frame) - start;
}

void orr_command_log_drop(OrrCommandLog *log, int64_t first, int64_t last) {
    size_t start = count_up_to(log, first - 1), end = count_up_to(log, last);
    if (start >= end)
        return;
    OrrLoggedCommand *lines = log->lines.items;
    for (size_t i = start; i < end; i++) {
        log->bytes -= sizeof *lines + lines[i].length;
        free(lines[i].text);
    }
    memmove(lines + start, lines + end, (log->lines.count - end) * sizeof *lines);
    log->lines.count -= end - start;
}

void orr_command_log_free(OrrCommandLog *log) {
    orr_command_log_drop(log, 0, INT64_MAX);
    free(log->lines.items);
    *log = (OrrCommandLog){0};
}
