#include "core/memory.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

/* Knuth, Morris and Pratt's search, whose time no text can make quadratic. */
static const char *find_long(const char *text, size_t length, const char *wanted, size_t count) {
    size_t *borders = orr_alloc(count + 1, sizeof *borders), matched = 0, i = 0;
    for (size_t end = 1, border = 0; end < count; end++) {
        while (border && wanted[end] != wanted[border])
            border = borders[border];
        borders[end + 1] = border += wanted[end] == wanted[border];
    }
    for (; i < length && matched < count; i++) {
        while (matched && text[i] != wanted[matched])
            matched = borders[matched];
        matched += text[i] == wanted[matched];
    }
    free(borders);
    return matched == count ? text + i - count : NULL;
}

const char *orr_find_bytes(const void *text, size_t length, const void *wanted,
                           size_t wanted_length) {
    enum { SHORT = 32 };
    const char *at = text, *end = at + length;
    if (wanted_length == 0)
        return at;
    if (wanted_length > SHORT && wanted_length <= length)
        return find_long(text, length, wanted, wanted_length);
    for (; (size_t)(end - at) >= wanted_length &&
           (at = memchr(at, *(const char *)wanted, (size_t)(end - at) - wanted_length + 1));
         at++)
        if (memcmp(at, wanted, wanted_length) == 0)
            return at;
    return NULL;
}

const char *orr_find_any_case(const char *text, const char *wanted) {
    for (size_t length = strlen(wanted); _strnicmp(text, wanted, length) != 0; text++)
        if (!*text)
            return NULL;
    return text;
}

int orr_compare_any_case(const char *a, const char *b, size_t most) {
    return _strnicmp(a, b, ORR_MIN(most, INT32_MAX)); /* It refuses more. */
}

size_t orr_length_within(const char *text, size_t most) {
    return strnlen(text, most);
}

char *orr_split(char **rest, const char *separators) {
    char *part = *rest, *end = part ? strpbrk(part, separators) : NULL;
    if (end)
        *end = '\0';
    *rest = end ? end + 1 : NULL;
    return part;
}
