/* Private to asset/. The statements, words and numbers of OBJ and MTL files. */
#pragma once
#include "core/error.h"
#include "core/memory.h"
#include "core/text.h"

/* Borrowed text with no NUL at its end. */
typedef struct OrrSpan {
    const char *at, *end;
} OrrSpan;

/* The arguments for "%.*s", cut short enough for a message. */
#define ORR_SPAN_SHOWN(span) (int)ORR_MIN((span).end - (span).at, 60), (span).at

typedef struct OrrObjText {
    uint32_t line;   /* Where the last statement started. */
    bool is_unended; /* The file ends in that statement, with no line break. */
    OrrSpan rest;
    uint32_t lines_read;
    OrrBytes decoded;
    OrrText joined;
} OrrObjText;

/* Borrows `file`, which may be in any encoding of asset/text/plain_text.h. False if it is not text.
 */
bool orr_obj_text_open(OrrObjText *text, OrrBytes file, OrrError *err);
/* The next statement, trimmed, with its continuation lines joined. Valid until the next call. */
bool orr_obj_text_next(OrrObjText *text, OrrSpan *statement);
void orr_obj_text_close(OrrObjText *text);

/* Takes the first word off a trimmed span. It is empty at the end, and at a comment. */
OrrSpan orr_span_word(OrrSpan *span);
/* All of a trimmed span but a comment and quotes. A name may hold spaces, and a '#' as in
 * "Material #25". */
OrrSpan orr_span_name(OrrSpan span);
bool orr_span_is(OrrSpan span, const char *word); /* In any case. */
/* False unless all of it is a number that a float can hold. A comma may be the decimal point. */
bool orr_span_number(OrrSpan span, float *out);
/* Takes off as many as `most` words that are numbers, and counts them. */
int orr_span_numbers(OrrSpan *span, float *out, int most);
uint64_t orr_span_hash(OrrSpan span, bool any_case);
char *orr_span_copy(OrrSpan span);

static inline bool orr_span_is_empty(OrrSpan span) {
    return span.at == span.end;
}
