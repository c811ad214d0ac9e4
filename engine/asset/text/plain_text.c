#include "asset/text/plain_text.h"
#include "core/text.h"

#include <string.h>

bool orr_plain_text_read(OrrBytes file, OrrBytes *out, OrrError *err) {
    const uint8_t *head = file.data;
    *out = (OrrBytes){0};
    if (file.size >= 2 &&
        (!memcmp(head, "\xFF\xFE", 2) || !memcmp(head, "\xFE\xFF", 2) || !head[0] != !head[1]))
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "it is UTF-16 (\"Unicode\"); save it as UTF-8");
    out->data = orr_alloc(file.size + 1, 1);
    for (size_t at = file.size >= 3 && !memcmp(head, "\xEF\xBB\xBF", 3) ? 3 : 0; at < file.size;
         at++)
        if (head[at] != '\n' || !at || head[at - 1] != '\r')
            out->data[out->size++] = head[at] == '\r' ? '\n' : head[at];
    return true;
}

int orr_plain_text_find_invalid(const char *text, size_t length) {
    int line = 1;
    for (const char *at = text, *start; (start = at) < text + length; line += *start == '\n') {
        if ((uint8_t)*at < 0x80)
            at++;
        else if (orr_utf8_next(&at, text + length) == ORR_UTF8_INVALID && at == start + 1)
            return line;
    }
    return 0;
}

bool orr_plain_text_check(const char *name, const char *text, size_t length, OrrError *err) {
    int line = orr_plain_text_find_invalid(text, length);
    return !line || ORR_FAIL(err, ORR_ERROR_FORMAT,
                             "%s:%d: this is not UTF-8, but in a code page such as Windows-1252; "
                             "save the file as UTF-8",
                             name, line);
}
