#include "asset/text/csv.h"
#include "core/map.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLED_ROWS = 200, MOST_COLUMNS = 65536 };

typedef struct Scan {
    OrrSpan rest;
    char separator;
    uint32_t line, column;
    bool is_unclosed;
} Scan;

/* The text is as written, and ends with its quote if it starts with one. Returns whether the row
 * goes on. */
static bool next_cell(Scan *scan, OrrCsvCell *cell) {
    const char *at = scan->rest.at, *end = scan->rest.end;
    while (at < end && *at == ' ' && scan->separator != ' ')
        at++;
    *cell = (OrrCsvCell){{at}, scan->line, scan->column++};
    for (bool is_open = at < end && *at == '"'; is_open;) {
        for (at++; at < end && *at != '"'; at++)
            scan->line += *at == '\n';
        scan->is_unclosed |= at == end;
        at += at < end;
        is_open = at < end && *at == '"';
    }
    while (at < end && *at != scan->separator && *at != '\n')
        at++;
    cell->text = orr_span_trim((OrrSpan){cell->text.at, at});
    scan->rest.at = at + (at < end);
    if (at < end && *at != '\n')
        return true;
    scan->line++;
    scan->column = 0;
    return false;
}

/* How many of the first rows have the commonest number of cells, if that is over 1. */
static size_t agreement(OrrSpan text, char separator) {
    Scan scan = {text, separator};
    uint32_t widths[SAMPLED_ROWS], best_width = 1;
    size_t count = 0, best = 0;
    while (count < SAMPLED_ROWS && !orr_span_is_empty(scan.rest)) {
        OrrCsvCell cell;
        while (next_cell(&scan, &cell))
            continue;
        if (cell.column || !orr_span_is_empty(cell.text))
            widths[count++] = cell.column + 1;
    }
    for (size_t i = 0; i < count; i++) {
        size_t same = 0;
        for (size_t j = 0; j < count; j++)
            same += widths[j] == widths[i];
        if (same > best || (same == best && widths[i] > best_width))
            best = same, best_width = widths[i];
    }
    return best_width > 1 ? best : 0;
}

/* Commas come last, since they are the likeliest to be text. "\n" is for one column. */
static char find_separator(Scan *scan) {
    const char *text = scan->rest.at;
    if (scan->rest.end - text >= 6 && !memcmp(text, "sep=", 4) && text[5] == '\n') { /* Excel's. */
        scan->rest.at += 6;
        scan->line++;
        return text[4];
    }
    char found = '\n';
    size_t best = 0;
    for (const char *mark = "\t;|,"; *mark; mark++) {
        size_t score = agreement(scan->rest, *mark);
        found = (char)(score > best ? *mark : found);
        best = ORR_MAX(best, score);
    }
    return found;
}

static void unquote(OrrSpan *text) {
    if (text->end - text->at < 2 || *text->at != '"' || text->end[-1] != '"')
        return;
    char *to = (char *)text->at;
    for (const char *from = text->at + 1; from < text->end - 1;
         from += 1 + (from[0] == '"' && from[1] == '"'))
        *to++ = *from;
    text->end = to;
}

static bool read_cells(const char *name, Scan *scan, OrrCsv *csv, OrrError *err) {
    for (bool is_new_row = true; !orr_span_is_empty(scan->rest);) {
        OrrCsvCell cell;
        bool goes_on = next_cell(scan, &cell);
        if (scan->is_unclosed)
            return ORR_FAIL(err, ORR_ERROR_FORMAT, "%s:%u: this quote is never closed", name,
                            cell.line);
        unquote(&cell.text);
        if (!orr_span_is_empty(cell.text)) {
            if (csv->cells.count == ORR_MAX_CSV_CELLS || cell.column >= MOST_COLUMNS)
                return ORR_FAIL(err, ORR_ERROR_LIMIT,
                                "%s:%u: the table is over the limits of %d cells and %d columns",
                                name, cell.line, ORR_MAX_CSV_CELLS, MOST_COLUMNS);
            if (is_new_row)
                ORR_PUSH(csv->rows, csv->cells.count);
            ORR_PUSH(csv->cells, cell);
            is_new_row = false;
        }
        is_new_row |= !goes_on;
    }
    ORR_PUSH(csv->rows, csv->cells.count);
    return true;
}

static size_t filled_in(const OrrCsv *csv, size_t row) {
    return csv->rows.items[row + 1] - csv->rows.items[row];
}

static const OrrCsvCell *first_of(const OrrCsv *csv, size_t row) {
    return &csv->cells.items[csv->rows.items[row]];
}

static uint32_t width_of(const OrrCsv *csv, size_t row) {
    return first_of(csv, row + 1)[-1].column + 1;
}

static bool is_above_gap(const OrrCsv *csv, size_t row) {
    return first_of(csv, row + 1)->line > first_of(csv, row + 1)[-1].line + 1;
}

/* Years name columns too. */
static bool has_data(const OrrCsv *csv, size_t row) {
    for (const OrrCsvCell *cell = first_of(csv, row); cell < first_of(csv, row + 1); cell++)
        if (orr_csv_looks_like_number(cell->text) &&
            !(cell->text.end - cell->text.at == 4 && strspn(cell->text.at, "0123456789") == 4 &&
              *cell->text.at <= '2'))
            return true;
    return false;
}

static bool has_words(const OrrCsv *csv, size_t row) {
    for (const OrrCsvCell *cell = first_of(csv, row); cell < first_of(csv, row + 1); cell++)
        if (!orr_csv_looks_like_number(cell->text))
            return true;
    return false;
}

/* A title, or a note such as a date. Another row follows it. */
static bool is_title(const OrrCsv *csv, size_t row, size_t widest) {
    const OrrCsvCell *first = first_of(csv, row);
    size_t filled = filled_in(csv, row);
    bool is_above_header =
        row + 3 < csv->rows.count && !has_data(csv, row + 1) && has_data(csv, row + 2);
    bool is_comment = *first->text.at == '#' && first->text.end - first->text.at > 1 &&
                      (first->text.at[1] == ' ' || filled != filled_in(csv, row + 1));
    if (is_comment && (is_above_header || *first_of(csv, row + 1)->text.at == '#'))
        return true;
    return 2 * filled < widest ||
           (filled == 1 && widest > 1 && (!first->column || is_above_gap(csv, row))) ||
           (width_of(csv, row) < width_of(csv, row + 1) && is_above_header);
}

/* Whether each row of a table of words has a space after a separator other than a comma. */
static bool is_prose(const OrrCsv *csv, size_t row, char separator) {
    for (; row + 1 < csv->rows.count; row++)
        if (filled_in(csv, row) < 2 || first_of(csv, row)[1].text.at[-1] != ' ' ||
            has_data(csv, row))
            return false;
    return separator != ',';
}

static bool find_header(const char *name, const OrrCsv *csv, char separator, size_t *out,
                        OrrError *err) {
    size_t count = ORR_MIN(csv->rows.count - 1, SAMPLED_ROWS), widest = 0, row = 0;
    for (size_t i = 0; i < count; i++)
        if (*first_of(csv, i)->text.at != '#')
            widest = ORR_MAX(widest, filled_in(csv, i));
    while (row + 1 < count && is_title(csv, row, widest))
        row++;
    *out = row;
    bool is_unclear = row ? !is_above_gap(csv, row - 1) && has_words(csv, row) &&
                                (has_data(csv, row) || is_prose(csv, row, separator))
                          : widest == 1 && count > 2 && is_above_gap(csv, 0) &&
                                !is_above_gap(csv, 1) && !has_data(csv, 1);
    return !is_unclear ||
           ORR_FAIL(err, ORR_ERROR_FORMAT,
                    "%s:%u: this row may be the header or a title; delete a title, or else give "
                    "every column a name and quote cells that hold a separator",
                    name, first_of(csv, row - (row > 0))->line);
}

static bool add_name(const char *name, OrrCsv *csv, OrrMap *met, OrrCsvCell cell, OrrError *err) {
    ORR_PUSH(csv->names, orr_span_copy(cell.text));
    return !(*orr_map_at(met, orr_span_hash(cell.text, false)))++ ||
           ORR_FAIL(err, ORR_ERROR_FORMAT, "%s:%u: the header names two columns '%.*s'", name,
                    cell.line, ORR_SPAN_SHOWN(cell.text));
}

/* Of the row that starts on that line, with its empty cells. */
static uint32_t width_as_written(OrrSpan text, uint32_t line, char separator) {
    Scan scan = {text, separator, .line = 1};
    OrrCsvCell cell;
    while (scan.line < line && !orr_span_is_empty(scan.rest))
        next_cell(&scan, &cell);
    while (next_cell(&scan, &cell))
        continue;
    return ORR_MIN(cell.column + 1, MOST_COLUMNS);
}

/* A column that has no name goes by its number. */
static bool read_names(const char *name, OrrCsv *csv, size_t row, uint32_t width, OrrError *err) {
    const OrrCsvCell *cell = first_of(csv, row), *end = first_of(csv, row + 1);
    /* Numbers may head a table whose corner is blank. */
    if (cell->column == 0 && !has_words(csv, row))
        return ORR_FAIL(err, ORR_ERROR_FORMAT,
                        "%s:%u: this row should name the columns, and has only numbers; add a "
                        "header or, for one column with decimal commas, a first line 'sep=;'",
                        name, end[-1].line);
    OrrMap met = {0};
    bool ok = true;
    while (ok && (cell < end || csv->names.count < width)) {
        char number[24];
        int length = snprintf(number, sizeof number, "%zu", csv->names.count + 1);
        bool is_named = cell < end && cell->column == csv->names.count;
        ok = add_name(name, csv, &met,
                      is_named ? *cell++ : (OrrCsvCell){{number, number + length}, end[-1].line},
                      err);
    }
    orr_map_free(&met);
    return ok;
}

bool orr_csv_parse(const char *name, OrrSpan text, OrrCsv *out, OrrError *err) {
    *out = (OrrCsv){orr_span_copy(text)};
    Scan scan = {{out->text, out->text + (text.end - text.at)}, .line = 1};
    scan.separator = find_separator(&scan);
    if (!read_cells(name, &scan, out, err))
        return false;
    if (!out->cells.count)
        return true;
    size_t header;
    if (!find_header(name, out, scan.separator, &header, err))
        return false;
    uint32_t header_line = first_of(out, header)->line;
    if (!read_names(name, out, header, width_as_written(text, header_line, scan.separator), err))
        return false;
    out->rows.count -= header + 1;
    memmove(out->rows.items, out->rows.items + header + 1, out->rows.count * sizeof(size_t));
    for (size_t i = out->rows.items[0]; i < out->cells.count; i++)
        if (out->cells.items[i].column >= out->names.count)
            return ORR_FAIL(
                err, ORR_ERROR_FORMAT,
                "%s:%u: this row has a cell in column %u, and the header on line %u names %zu",
                name, out->cells.items[i].line, out->cells.items[i].column + 1, header_line,
                out->names.count);
    return orr_csv_read_numbers(name, out, scan.separator, err);
}

void orr_csv_free(OrrCsv *csv) {
    orr_strings_free(&csv->names);
    free(csv->text);
    free(csv->cells.items);
    free(csv->rows.items);
}
