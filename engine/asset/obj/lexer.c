#include "asset/obj/lexer.h"
#include "asset/text/plain_text.h"
#include "core/hash.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Control characters count, so that the mark with which DOS ends a file is no word. */
static bool is_space(char c) {
    return (unsigned char)c <= ' ';
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

static OrrSpan trim(OrrSpan span) {
    while (span.at < span.end && is_space(*span.at))
        span.at++;
    while (span.at < span.end && is_space(span.end[-1]))
        span.end--;
    return span;
}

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
    return trim((OrrSpan){start, at});
}

static bool is_continued(OrrSpan line) {
    return line.at < line.end && line.end[-1] == '\\';
}

static OrrSpan join_lines(OrrObjText *text, OrrSpan line) {
    orr_text_clear(&text->joined);
    for (; is_continued(line); line = next_line(text)) {
        line = trim((OrrSpan){line.at, line.end - 1});
        orr_text_add(&text->joined, line.at, (size_t)(line.end - line.at));
        orr_text_put(&text->joined, " ");
    }
    orr_text_add(&text->joined, line.at, (size_t)(line.end - line.at));
    return trim((OrrSpan){text->joined.data, text->joined.data + text->joined.length});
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

OrrSpan orr_span_word(OrrSpan *span) {
    OrrSpan word = {span->at, span->at};
    while (word.end < span->end && !is_space(*word.end) && *word.end != '#')
        word.end++;
    span->at = word.end;
    while (span->at < span->end && is_space(*span->at))
        span->at++;
    return word;
}

OrrSpan orr_span_name(OrrSpan span) {
    enum { MAX_NAME = 4096 }; /* Every node keeps a copy of its name. */
    span.end = span.end - span.at > MAX_NAME ? span.at + MAX_NAME : span.end;
    for (const char *at = span.at; span.end - at > 2; at++)
        if (is_space(at[0]) && at[1] == '#' && is_space(at[2]))
            span = trim((OrrSpan){span.at, at});
    if (span.end - span.at >= 2 && *span.at == '"' &&
        memchr(span.at + 1, '"', (size_t)(span.end - span.at - 1)) == span.end - 1)
        return trim((OrrSpan){span.at + 1, span.end - 1});
    return span;
}

bool orr_span_is(OrrSpan span, const char *word) {
    while (span.at < span.end && *word && lower(*span.at) == lower(*word))
        span.at++, word++;
    return span.at == span.end && !*word;
}

static int take_sign(OrrSpan *span) {
    if (span->at == span->end || (*span->at != '-' && *span->at != '+'))
        return 1;
    return *span->at++ == '-' ? -1 : 1;
}

static bool take_exponent(OrrSpan *span, int64_t *exponent) {
    if (span->at == span->end || lower(*span->at) != 'e')
        return true;
    span->at++;
    int64_t sign = take_sign(span), value = 0;
    const char *start = span->at;
    for (; span->at < span->end && is_digit(*span->at); span->at++)
        value = ORR_MIN(value * 10 + (*span->at - '0'), INT32_MAX);
    *exponent += sign * value;
    return span->at > start;
}

/* strtof is much slower. */
bool orr_span_number(OrrSpan span, float *out) {
    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    int sign = take_sign(&span);
    uint64_t digits = 0;
    int64_t exponent = 0;
    bool has_digit = false, has_point = false;
    for (; span.at < span.end; span.at++) {
        if (!has_point && (*span.at == '.' || *span.at == ',')) {
            has_point = true;
            continue;
        }
        if (!is_digit(*span.at))
            break;
        has_digit = true;
        if (digits < UINT64_MAX / 100)
            digits = digits * 10 + (uint64_t)(*span.at - '0');
        else
            exponent++;
        exponent -= has_point;
    }
    if (!has_digit || !take_exponent(&span, &exponent) || span.at != span.end)
        return false;
    double value = exponent <= 0 && -exponent < (int64_t)ORR_COUNT(powers)
                       ? (double)digits / powers[-exponent]
                       : (double)digits * pow(10, (double)ORR_MIN(exponent, 100));
    if (value > FLT_MAX)
        return false;
    *out = (float)(sign * value);
    return true;
}

int orr_span_numbers(OrrSpan *span, float *out, int most) {
    int count = 0;
    for (OrrSpan rest = *span; count < most && orr_span_number(orr_span_word(&rest), &out[count]);
         count++)
        *span = rest;
    return count;
}

uint64_t orr_span_hash(OrrSpan span, bool any_case) {
    uint64_t hash = any_case;
    for (; span.at < span.end; span.at++)
        hash = orr_hash_mix(hash, (uint64_t)(any_case ? lower(*span.at) : *span.at) << 1);
    return hash;
}

char *orr_span_copy(OrrSpan span) {
    size_t length = (size_t)(span.end - span.at);
    char *copy = orr_alloc(length + 1, 1);
    return length ? memcpy(copy, span.at, length) : copy;
}
