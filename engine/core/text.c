#include "core/text.h"
#include "core/memory.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *extend(OrrText *text, size_t length) {
    if (!text->data || text->length + length >= text->capacity)
        text->data = orr_array_grow(text->data, &text->capacity, text->length + length + 1, 1);
    text->length += length;
    text->data[text->length] = '\0';
    return text->data + text->length - length;
}

void orr_text_add(OrrText *text, const char *bytes, size_t length) {
    char *end = extend(text, length);
    if (length)
        memcpy(end, bytes, length);
}

void orr_text_put(OrrText *text, const char *string) {
    orr_text_add(text, string, strlen(string));
}

void orr_text_vprintf(OrrText *text, const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    int length = vsnprintf(NULL, 0, format, args);
    if (length >= 0)
        vsnprintf(extend(text, (size_t)length), (size_t)length + 1, format, again);
    va_end(again);
}

void orr_text_printf(OrrText *text, const char *format, ...) {
    va_list args;
    va_start(args, format);
    orr_text_vprintf(text, format, args);
    va_end(args);
}

void orr_text_quote(OrrText *text, const char *string) {
    orr_text_put(text, "\"");
    for (; *string; string++) {
        if (*string == '"' || *string == '\\' || *string == '\n')
            orr_text_printf(text, "\\%c", *string == '\n' ? 'n' : *string);
        else if ((uint8_t)*string < ' ')
            orr_text_printf(text, "\\u%04x", *string);
        else
            orr_text_add(text, string, 1);
    }
    orr_text_put(text, "\"");
}

void orr_text_number(OrrText *text, double number, bool is_float) {
    char digits[32];
    for (int count = is_float ? 6 : 15; count <= 17; count++) {
        snprintf(digits, sizeof digits, "%.*g", count, number);
        if (is_float ? strtof(digits, NULL) == (float)number : strtod(digits, NULL) == number)
            break;
    }
    orr_text_put(text, digits);
}

void orr_text_clear(OrrText *text) {
    text->length = 0;
    if (text->data)
        text->data[0] = '\0';
}

void orr_text_free(OrrText *text) {
    free(text->data);
    *text = (OrrText){0};
}

const char *orr_text_string(const OrrText *text) {
    return text->data ? text->data : "";
}

bool orr_ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string), tail = strlen(suffix);
    return length >= tail && strcmp(string + length - tail, suffix) == 0;
}

bool orr_ends_with_any_case(const char *string, const char *suffix) {
    size_t length = strlen(string), tail = strlen(suffix);
    return length >= tail && orr_compare_any_case(string + length - tail, suffix, SIZE_MAX) == 0;
}

const char *orr_parse_integer(const char *text, char stop, int64_t least, int64_t most,
                              int64_t *out) {
    char *end;
    errno = 0;
    *out = strtoll(text, &end, 10);
    return end > text && *end == stop && !errno && *out >= least && *out <= most ? end + 1 : NULL;
}

uint32_t orr_utf8_next(const char **at, const char *end) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)(*at)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    int more = bytes[0] >= 0xF0 ? 3 : bytes[0] >= 0xE0 ? 2 : 1;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || end - *at < more)
        return ORR_UTF8_INVALID;
    uint32_t code = bytes[0] & (0x3FU >> more);
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return ORR_UTF8_INVALID;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    if (code < smallest[more] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
        return ORR_UTF8_INVALID;
    *at += more;
    return code;
}

bool orr_is_utf8(const char *string) {
    for (const char *end = string + strlen(string), *at = string; at < end; string = at)
        if (orr_utf8_next(&at, end) == ORR_UTF8_INVALID && at == string + 1)
            return false;
    return true;
}

size_t orr_utf8_fit(const char *text, size_t most) {
    size_t length = orr_length_within(text, most);
    while (length && (text[length] & 0xC0) == 0x80)
        length--;
    return length;
}

void orr_utf8_add(OrrText *text, uint32_t code_point) {
    static const uint8_t lead[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    char *out = extend(text, (size_t)more + 1);
    for (int i = more; i > 0; i--, code_point >>= 6)
        out[i] = (char)(0x80 | (code_point & 0x3F));
    out[0] = (char)(lead[more] | code_point);
}

bool orr_has_quoted(const char *text, const char *name) {
    for (const char *at = text; *name && (at = strstr(at, name)); at++)
        if (at > text && (at[-1] == '"' || at[-1] == '\'') && at[strlen(name)] == at[-1])
            return true;
    return false;
}

const char *orr_find_last_byte(const void *text, int wanted, size_t length) {
    while (length--)
        if (((const char *)text)[length] == (char)wanted)
            return (const char *)text + length;
    return NULL;
}

const char *orr_message_find_place(const char *message) {
    for (const char *at = message; *at && *at != '\n'; at++) {
        size_t digits = *at == ':' ? strspn(at + 1, "0123456789") : 0;
        if (digits && at[digits + 1] == ':')
            return at;
    }
    return NULL;
}
