#include "core/text.h"

#include <string.h>
#include <strings.h>

const char *orr_find_bytes(const void *text, size_t length, const void *wanted,
                           size_t wanted_length) {
    return memmem(text, length, wanted, wanted_length);
}

const char *orr_find_any_case(const char *text, const char *wanted) {
    return strcasestr(text, wanted);
}

int orr_compare_any_case(const char *a, const char *b, size_t most) {
    return strncasecmp(a, b, most);
}

size_t orr_length_within(const char *text, size_t most) {
    return strnlen(text, most);
}

char *orr_split(char **rest, const char *separators) {
    return strsep(rest, separators);
}
