#include "core/suggest.h"

#include <string.h>

enum { LONGEST = sizeof((OrrSuggestion *)0)->best - 1 };

/* Lower case, without underscores: set_color is as good as SetColor. */
static size_t fold(const char *name, char out[LONGEST]) {
    size_t length = 0;
    for (; *name; name++)
        if (*name != '_')
            out[length++] = (char)(*name >= 'A' && *name <= 'Z' ? *name + 'a' - 'A' : *name);
    return length;
}

/* Insertions, deletions, substitutions and swaps of neighbours each cost one. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t gap = ORR_MIN(above[j], row[j - 1]) + 1;
            row[j] = ORR_MIN(gap, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = ORR_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void orr_suggest_offer(OrrSuggestion *suggestion, const char *candidate) {
    char a[LONGEST + 1] = "", b[LONGEST + 1] = "";
    size_t size = strlen(candidate) + 1;
    if (strlen(suggestion->wrong) > LONGEST || size > sizeof suggestion->best ||
        strcmp(suggestion->wrong, candidate) == 0)
        return;
    size_t a_length = fold(suggestion->wrong, a), b_length = fold(candidate, b);
    size_t allowed = a_length < 3 ? 0 : a_length < 6 ? 1 : a_length < 14 ? 2 : 3;
    size_t distance = edit_distance(a, a_length, b, b_length);
    size_t shorter = ORR_MIN(a_length, b_length);
    bool is_cut_short =
        shorter >= 4 && shorter * 2 >= ORR_MAX(a_length, b_length) && memcmp(a, b, shorter) == 0;
    if (distance > allowed && !is_cut_short)
        return;
    /* Ties go by name, so the answer does not depend on the order of the offers. */
    if (!suggestion->best[0] || distance < suggestion->distance ||
        (distance == suggestion->distance && strcmp(candidate, suggestion->best) < 0)) {
        memcpy(suggestion->best, candidate, size);
        suggestion->distance = distance;
    }
}

bool orr_suggest_append(const OrrSuggestion *suggestion, OrrError *err) {
    if (suggestion->best[0])
        orr_error_append(err, "; did you mean '%s'?", suggestion->best);
    return suggestion->best[0];
}

bool orr_names_are_alike(const char *a, const char *b) {
    char x[LONGEST + 1] = "", y[LONGEST + 1] = "";
    return strlen(a) <= LONGEST && strlen(b) <= LONGEST && fold(a, x) == fold(b, y) &&
           strcmp(x, y) == 0;
}
