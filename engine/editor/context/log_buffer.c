#include "editor/context/log_buffer.h"

#include <stdlib.h>
#include <string.h>

static OrrLogLine *add_line(OrrLogBuffer *log_buffer, const char *text, size_t length) {
    size_t place = log_buffer->added++ % ORR_LOG_BUFFER_LINES;
    if (place == log_buffer->ring.count)
        ORR_PUSH(log_buffer->ring, (OrrLogLine){0});
    OrrLogLine *line = &log_buffer->ring.items[place];
    *line = (OrrLogLine){.text = line->text};
    const char *at = text;
    while (at < text + ORR_MIN(length, ORR_LOG_BUFFER_WIDTH))
        orr_utf8_next(&at, text + length);
    orr_text_clear(&line->text);
    orr_text_add(&line->text, text, (size_t)(at - text));
    for (char *tab = line->text.data; tab && (tab = strchr(tab, '\t'));)
        *tab = ' ';
    return line;
}

static void write_message(void *user, OrrLogKind kind, const char *message) {
    OrrLogBuffer *log_buffer = user;
    orr_log_bytes(&log_buffer->onward, kind, message, strlen(message));
    log_buffer->error_count += kind == ORR_LOG_ERROR;
    do {
        size_t length = strcspn(message, "\n");
        add_line(log_buffer, message, length)->kind = kind;
        message += length;
    } while (*message++);
}

void orr_log_buffer_init(OrrLogBuffer *log_buffer, OrrLog *source) {
    *log_buffer = (OrrLogBuffer){.source = source, .onward = *source};
    *source = (OrrLog){write_message, log_buffer};
}

void orr_log_buffer_free(OrrLogBuffer *log_buffer) {
    *log_buffer->source = log_buffer->onward;
    for (size_t i = 0; i < log_buffer->ring.count; i++)
        orr_text_free(&log_buffer->ring.items[i].text);
    free(log_buffer->ring.items);
}

void orr_log_buffer_add_typed(OrrLogBuffer *log_buffer, const char *line) {
    add_line(log_buffer, line, strlen(line))->is_typed = true;
}
