#include "asset/obj/lexer.h"
#include "asset/text/plain_text.h"

#include <string.h>

/* Text that was copied from a web page has no-break spaces. */
static OrrBytes with_plain_spaces(OrrBytes text) {
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        bool is_no_break = text.data[i] == 0xC2 && text.data[i + 1] == 0xA0;
        text.data[size++] = is_no_break ? ' ' : text.data[i];
        i += is_no_break;
    }
    text.data[size] = 0;
    return (OrrBytes){text.data, size};
}

bool orr_obj_text_open(OrrObjText *text, OrrBytes file, OrrError *err) {
    *text = (OrrObjText){0};
    if (file.size == 0)
        return true;
    bool needs_decoding = false; /* Most files are ASCII, and can be read where they lie. */
    for (size_t i = 0; i < file.size; i++)
        needs_decoding |= (int8_t)file.data[i] <= 0;
    if (needs_decoding && !orr_plain_text_read(file, &text->decoded, err))
        return false;
    if (needs_decoding)
        file = text->decoded = with_plain_spaces(text->decoded);
    while (file.size > 0 && file.data[file.size - 1] == 0)
        file.size--;
    text->rest = (OrrSpan){(const char *)file.data, (const char *)file.data + file.size};
    return !needs_decoding || !memchr(file.data, 0, file.size) ||
           ORR_FAIL(err, ORR_ERROR_FORMAT, "it is not text, as OBJ and MTL files are");
}

static OrrSpan next_line(OrrObjText *text) {
    const char *start = text->rest.at, *at = start, *end = text->rest.end;
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    text->is_unended = at == end;
    text->rest.at = at == end ? at : at + (end - at > 1 && at[0] == '\r' && at[1] == '\n' ? 2 : 1);
    text->lines_read++;
    return orr_span_trim((OrrSpan){start, at});
}

static bool is_continued(OrrSpan line) {
    return line.at < line.end && line.end[-1] == '\\';
}

static OrrSpan join_lines(OrrObjText *text, OrrSpan line) {
    orr_text_clear(&text->joined);
    for (; is_continued(line); line = next_line(text)) {
        line = orr_span_trim((OrrSpan){line.at, line.end - 1});
        orr_text_add(&text->joined, line.at, (size_t)(line.end - line.at));
        orr_text_put(&text->joined, " ");
    }
    orr_text_add(&text->joined, line.at, (size_t)(line.end - line.at));
    return orr_span_trim((OrrSpan){text->joined.data, text->joined.data + text->joined.length});
}

bool orr_obj_text_next(OrrObjText *text, OrrSpan *statement) {
    while (!orr_span_is_empty(text->rest)) {
        OrrSpan line = next_line(text);
        /* A comment is never continued: it may end with the name of a Windows folder. */
        if (orr_span_is_empty(line) || *line.at == '#')
            continue;
        text->line = text->lines_read;
        *statement = is_continued(line) ? join_lines(text, line) : line;
        return true;
    }
    return false;
}

void orr_obj_text_close(OrrObjText *text) {
    orr_bytes_free(&text->decoded);
    orr_text_free(&text->joined);
}
