/* The words and numbers of the model formats that are text. */
#pragma once
#include "core/base.h"

/* Borrowed text with no NUL at its end. */
typedef struct OrrSpan {
    const char *at, *end;
} OrrSpan;

/* The arguments for "%.*s", cut short enough for a message. */
#define ORR_SPAN_SHOWN(span) (int)ORR_MIN((span).end - (span).at, 60), (span).at

OrrSpan orr_span_trim(OrrSpan span);
/* Takes off the next run of what is not blank, whatever line it is on. It is empty at the end. */
OrrSpan orr_span_token(OrrSpan *span);
uint32_t orr_span_line(const char *text, const char *at); /* From 1. */
/* Takes the first word off a trimmed span. It is empty at the end, and at a comment. */
OrrSpan orr_span_word(OrrSpan *span);
/* All of a trimmed span but a comment and quotes. A name may hold spaces, and a '#' as in
 * "Material #25". */
OrrSpan orr_span_name(OrrSpan span);
bool orr_span_is(OrrSpan span, const char *word); /* In any case. */
/* False unless all of it is a number that a float can hold. A comma may be the decimal point. */
bool orr_span_number(OrrSpan span, float *out);
/* Likewise, but what C libraries print for a NaN or an infinity gives a NaN. */
bool orr_span_float(OrrSpan span, float *out);
/* Takes off as many as `most` words that are numbers, and counts them. */
int orr_span_numbers(OrrSpan *span, float *out, int most);
uint64_t orr_span_hash(OrrSpan span, bool any_case);
char *orr_span_copy(OrrSpan span);

static inline bool orr_span_is_empty(OrrSpan span) {
    return span.at == span.end;
}
