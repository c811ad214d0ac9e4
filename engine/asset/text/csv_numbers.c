/* The numbers of a table, which has either a point or a comma for its decimal mark. */
#include "asset/text/csv.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    POINT = 1,
    COMMA = 2,
    LONGEST = 64
}; /* The first two are flags, for ways to read a number. */

static size_t take_digits(OrrSpan *text, char **out) {
    const char *start = text->at;
    while (text->at < text->end && *text->at >= '0' && *text->at <= '9')
        *(*out)++ = *text->at++;
    return (size_t)(text->at - start);
}

static bool take_one_of(OrrSpan *text, const char *marks, char **out) {
    bool is_there = text->at < text->end && *text->at && strchr(marks, *text->at);
    if (is_there && out)
        *(*out)++ = *text->at;
    text->at += is_there;
    return is_there;
}

/* Spreadsheets also group with an apostrophe, or a space that does not break. */
static bool take_grouping(OrrSpan *text, int way) {
    static const char *const marks[] = {"'", "\u00A0", "\u202F", "\u2019"};
    for (size_t i = 0; i < ORR_COUNT(marks); i++) {
        size_t length = strlen(marks[i]);
        if ((size_t)(text->end - text->at) > length && memcmp(text->at, marks[i], length) == 0)
            return (text->at += length);
    }
    return take_one_of(text, way == POINT ? "," : ".", NULL);
}

static bool is_ip_address(OrrSpan text) {
    int parts = 1, value = 0;
    for (; text.at < text.end && value <= 255; text.at++) {
        if (*text.at != '.' && (*text.at < '0' || *text.at > '9'))
            return false;
        parts += *text.at == '.';
        value = *text.at == '.' ? 0 : value * 10 + *text.at - '0';
    }
    return parts == 4 && value <= 255;
}

/* Writes it as C would, if it is a number with that decimal mark. What starts with a needless zero
 * is a code, such as a postcode. */
static bool respell(OrrSpan text, int way, char out[LONGEST + 1]) {
    if (text.end - text.at > LONGEST || is_ip_address(text))
        return false;
    take_one_of(&text, "+-", &out);
    bool starts_with_zero = text.at < text.end && *text.at == '0';
    size_t digits = take_digits(&text, &out);
    if (starts_with_zero && digits > 1)
        return false;
    while (digits >= 1 && digits <= 3 && !starts_with_zero && take_grouping(&text, way))
        if (take_digits(&text, &out) != 3)
            return false;
    if (take_one_of(&text, way == POINT ? "." : ",", NULL)) {
        *out++ = '.';
        size_t decimals = take_digits(&text, &out);
        digits = decimals ? digits + decimals : 0;
    }
    if (take_one_of(&text, "eE", &out) &&
        (take_one_of(&text, "+-", &out), !take_digits(&text, &out)))
        return false;
    *out = '\0';
    return digits && text.at == text.end;
}

static int ways_to_read(OrrSpan text) {
    char spelt[LONGEST + 1];
    return respell(text, POINT, spelt) * POINT | respell(text, COMMA, spelt) * COMMA;
}

bool orr_csv_looks_like_number(OrrSpan text) {
    return ways_to_read(text);
}

static bool holds(OrrSpan text, char mark) {
    return memchr(text.at, mark, (size_t)(text.end - text.at));
}

/* Points alone in groups of three may as well be a version, but for among semicolons. */
static int evidence_of(OrrSpan text, char separator) {
    int ways = ways_to_read(text);
    return ways == (POINT | COMMA) || (ways == COMMA && !holds(text, ',') && separator != ';')
               ? 0
               : ways;
}

/* A whole number too long for an integer is an identifier, whose digits must all be kept. */
static void read_number(OrrCsvCell *cell, int way) {
    char spelt[LONGEST + 1];
    if (!respell(cell->text, way, spelt))
        return;
    errno = 0;
    if (strpbrk(spelt, ".eE")) {
        cell->real = strtod(spelt, NULL);
        cell->kind = isfinite(cell->real) ? ORR_CSV_REAL : ORR_CSV_TEXT;
    } else {
        cell->integer = strtoll(spelt, NULL, 10);
        cell->kind = errno ? ORR_CSV_TEXT : ORR_CSV_INTEGER;
    }
}

/* 0 if nothing tells. */
static int choose_way(OrrSpan text, int of_column, int of_table, char separator) {
    int own = evidence_of(text, separator), shown = of_column ? of_column : of_table;
    if (own || shown == POINT || shown == COMMA)
        return own ? own : shown;
    if (!ways_to_read(text))
        return POINT;
    if (!holds(text, ','))
        return separator == ';' && holds(text, '.') ? 0 : POINT;
    return separator == ';' && !shown ? COMMA : 0;
}

bool orr_csv_read_numbers(const char *name, OrrCsv *csv, char separator, OrrError *err) {
    OrrCsvCell *first = csv->cells.items + csv->rows.items[0],
               *end = csv->cells.items + csv->cells.count;
    int *of_columns = orr_alloc(csv->names.count, sizeof *of_columns), of_table = 0, way = POINT;
    for (OrrCsvCell *cell = first; cell < end; cell++)
        of_table |= of_columns[cell->column] |= evidence_of(cell->text, separator);
    for (OrrCsvCell *cell = first; cell < end && way; cell++) {
        if ((way = choose_way(cell->text, of_columns[cell->column], of_table, separator)))
            read_number(cell, way);
        else
            orr_error_set(
                err, ORR_ERROR_FORMAT,
                "%s:%u: the %s in %.*s may be a decimal mark or may group thousands, and no "
                "other number tells which; save the numbers without thousands separators",
                name, cell->line, holds(cell->text, ',') ? "comma" : "point",
                ORR_SPAN_SHOWN(cell->text));
    }
    free(of_columns);
    return way;
}
