/* Building text, and reading UTF-8. */
#pragma once
#include "core/base.h"

#include <stdarg.h>

/* Zeroed is empty. Once anything has been added, `data` ends with an uncounted NUL. */
typedef struct OrrText {
    char *data;
    size_t length, capacity;
} OrrText;

void orr_text_add(OrrText *text, const char *bytes, size_t length);
void orr_text_put(OrrText *text, const char *string);
void orr_text_printf(OrrText *text, const char *format, ...) ORR_PRINTF(2, 3);
void orr_text_vprintf(OrrText *text, const char *format, va_list args) ORR_PRINTF(2, 0);
void orr_text_quote(OrrText *text, const char *string); /* As a JSON string. */
/* The fewest digits that read back as the same double or, with `is_float`, the same float. */
void orr_text_number(OrrText *text, double number, bool is_float);
void orr_text_clear(OrrText *text); /* Keeps the memory. */
void orr_text_free(OrrText *text);
const char *orr_text_string(const OrrText *text); /* Never NULL. */

const char *orr_find_last_byte(const void *text, int wanted, size_t length);
bool orr_ends_with(const char *string, const char *suffix);
/* Whether the text has the name between two like quotes. */
bool orr_has_quoted(const char *text, const char *name);
bool orr_ends_with_any_case(const char *string, const char *suffix);

/* Reads a whole number up to `stop`, and returns what follows that, or NULL. */
const char *orr_parse_integer(const char *text, char stop, int64_t least, int64_t most,
                              int64_t *out);

#define ORR_UTF8_INVALID 0xFFFDU

/* Returns the code point at `*at` (which is before `end`) and steps past it. A byte that starts
 * no valid sequence gives ORR_UTF8_INVALID and is stepped over alone. */
uint32_t orr_utf8_next(const char **at, const char *end);
bool orr_is_utf8(const char *string);
void orr_utf8_add(OrrText *text, uint32_t code_point);
/* The length of as many whole characters as fit in `most` bytes. */
size_t orr_utf8_fit(const char *text, size_t most);

/* What standard C lacks. platform/ provides these, and those of core/system.h. */
const char *orr_find_bytes(const void *text, size_t length, const void *wanted,
                           size_t wanted_length);
const char *orr_find_any_case(const char *text, const char *wanted);
int orr_compare_any_case(const char *a, const char *b, size_t most);
size_t orr_length_within(const char *text, size_t most);
/* Cuts off and returns what is before the next separator. NULL once `*rest` is. */
char *orr_split(char **rest, const char *separators);

/* In a message whose first line has "file:line:", the colon after the file; else NULL. */
const char *orr_message_find_place(const char *message);
