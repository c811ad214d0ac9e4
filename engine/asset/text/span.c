#include "asset/text/span.h"
#include "core/hash.h"
#include "core/memory.h"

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

OrrSpan orr_span_trim(OrrSpan span) {
    while (span.at < span.end && is_space(*span.at))
        span.at++;
    while (span.at < span.end && is_space(span.end[-1]))
        span.end--;
    return span;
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
            span = orr_span_trim((OrrSpan){span.at, at});
    if (span.end - span.at >= 2 && *span.at == '"' &&
        memchr(span.at + 1, '"', (size_t)(span.end - span.at - 1)) == span.end - 1)
        return orr_span_trim((OrrSpan){span.at + 1, span.end - 1});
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

OrrSpan orr_span_token(OrrSpan *span) {
    while (span->at < span->end && is_space(*span->at))
        span->at++;
    OrrSpan token = {span->at, span->at};
    while (token.end < span->end && !is_space(*token.end))
        token.end++;
    span->at = token.end;
    return token;
}

bool orr_span_float(OrrSpan span, float *out) {
    if (orr_span_number(span, out))
        return true;
    take_sign(&span);
    span.end = span.end - span.at > 3 ? span.at + 3 : span.end;
    *out = NAN;
    return orr_span_is(span, "nan") || orr_span_is(span, "inf") || orr_span_is(span, "1.#");
}

uint32_t orr_span_line(const char *text, const char *at) {
    uint32_t line = 1;
    for (; text < at; text++)
        line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return line;
}
