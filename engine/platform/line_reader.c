#include "platform/line_reader.h"
#include "platform/clock.h"
#include "platform/system.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* False if there was nothing to read. */
static bool read_more(OrrLineReader *reader) {
    OrrText *buffer = &reader->buffer;
    char bytes[16384];
    if (!orr_system_wait_for_input(0))
        return false;
    ptrdiff_t count = orr_system_read_input(bytes, sizeof bytes);
    if (count < 0)
        return false;
    if (reader->start) {
        buffer->length -= reader->start;
        memmove(buffer->data, buffer->data + reader->start, buffer->length);
        reader->start = 0;
    }
    reader->has_ended = count == 0;
    if (count > 0)
        orr_text_add(buffer, bytes, (size_t)count);
    else if (buffer->length)
        orr_text_put(buffer, "\n");
    return true;
}

/* Reads on until the buffer holds a line's end, or more than any line may. */
static char *find_line_end(OrrLineReader *reader) {
    do {
        OrrText *buffer = &reader->buffer;
        size_t left = buffer->length - reader->start;
        char *end = left ? memchr(buffer->data + reader->start, '\n', left) : NULL;
        if (end)
            return end;
        if (left > ORR_LONGEST_LINE + sizeof BYTE_ORDER_MARK)
            return buffer->data + buffer->length;
    } while (!reader->has_ended && read_more(reader));
    return NULL;
}

OrrLineStatus orr_lines_next(OrrLineReader *reader, const char **line, size_t *length) {
    char *start, *end;
    for (bool is_rest = true; is_rest;) {
        if (!(end = find_line_end(reader)))
            return reader->has_ended ? ORR_LINE_NO_MORE : ORR_LINE_NOT_YET;
        is_rest = reader->is_skipping;
        reader->is_skipping = *end != '\n';
        start = reader->buffer.data + reader->start;
        reader->start = (size_t)(end - reader->buffer.data) + !reader->is_skipping;
    }
    if (!reader->has_begun && strncmp(start, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        start += strlen(BYTE_ORDER_MARK);
    reader->has_begun = true;
    end -= end > start && end[-1] == '\r';
    *end = '\0';
    *line = start;
    *length = (size_t)(end - start);
    return *length > ORR_LONGEST_LINE ? ORR_LINE_TOO_LONG : ORR_LINE_READ;
}

bool orr_lines_wait(const OrrLineReader *reader, double seconds) {
    if (!reader->has_ended)
        return orr_system_wait_for_input((int)(seconds * 1000 + 0.999));
    orr_clock_sleep(seconds);
    return false;
}

void orr_lines_free(OrrLineReader *reader) {
    orr_text_free(&reader->buffer);
}
