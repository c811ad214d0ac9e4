#include "core/text.h"

#include <string.h>

const char *orr_find_bytes(const void *text, size_t length, const void *wanted,
                           size_t wanted_length) {
    const char *at = text, *end = at + length;
    if (wanted_length == 0)
        return at;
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
