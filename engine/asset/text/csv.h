/* Tables as spreadsheets save them. docs/scripting.md has the rules. */
#pragma once
#include "asset/text/span.h"
#include "core/error.h"
#include "core/memory.h"

enum { ORR_MAX_CSV_CELLS = 5000000 };

typedef struct OrrCsvCell {
    OrrSpan text;          /* With no quotes. */
    uint32_t line, column; /* The second is from 0. */
    enum { ORR_CSV_TEXT, ORR_CSV_INTEGER, ORR_CSV_REAL } kind;
    union {
        int64_t integer;
        double real;
    };
} OrrCsvCell;

/* Zeroed, it holds nothing. */
typedef struct OrrCsv {
    char *text;
    ORR_ARRAY(OrrCsvCell) cells; /* Those that are not empty, row by row. */
    ORR_ARRAY(size_t) rows; /* Where each below the header starts in those, and then the end. */
    OrrStrings names;       /* By column. No two are the same. */
} OrrCsv;

/* `text` is UTF-8, with "\n" for line ends. The error starts with `name` and the line. Free the
 * table whether or not this succeeds. */
bool orr_csv_parse(const char *name, OrrSpan text, OrrCsv *out, OrrError *err);
void orr_csv_free(OrrCsv *csv);

/* Private. Finds which cells are numbers, by the decimal mark that the table shows. */
bool orr_csv_read_numbers(const char *name, OrrCsv *csv, char separator, OrrError *err);
bool orr_csv_looks_like_number(OrrSpan text);
