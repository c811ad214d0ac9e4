/* Reading text, JSON and CSV files. */
#include "api/modules.h"
#include "asset/text/csv.h"
#include "asset/text/json.h"
#include "asset/text/plain_text.h"
#include "core/text.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define PATH_PARAM ORR_FIELD("path", STRING, "The file, of at most 64 MB.")

static OrrString text_of(const OrrAsset *file) {
    return (OrrString){(const char *)file->bytes.data, file->bytes.size};
}

/* NULL unless the file is there, and is UTF-8. */
static const OrrAsset *load(OrrCall *call, const OrrValue *path, OrrError *err) {
    OrrAssetId id;
    if (!orr_call_load_asset(call, ORR_ASSET_TEXT, path->string.text, &id, err))
        return NULL;
    const OrrAsset *file = orr_assets_get(orr_call_assets(call), id);
    return file && orr_plain_text_check(file->name, text_of(file).text, file->bytes.size, err)
               ? file
               : NULL;
}

ORR_BINDING(read_text) {
    const OrrAsset *file = load(call, &args[0], err);
    if (file)
        call->results[0].string = text_of(file);
    return file;
}

static const OrrFunction text = {
    .name = "ReadText",
    .call = read_text,
    .doc = "Reads a text file.",
    .example = "for line in ReadText(\"CREDITS.md\"):gmatch(\"[^\\n]+\") do\n  print(line)\nend",
    .see = "ReadJSON",
    .params = {PATH_PARAM},
    .results = {ORR_FIELD("text", STRING,
                          "As UTF-8, with `\\n` for line ends and no byte-order mark.")},
};

/* Jansson refuses an integer beyond 64 bits, so this adds a fraction to each. */
static OrrText widen_integers(OrrString source) {
    OrrText widened = {0};
    const char *end = source.text + source.length;
    for (const char *at = source.text, *next; at < end; at = next) {
        next =
            *at == '"' ? orr_json_string_end(at) : at + ORR_MAX(strspn(at, "0123456789+-.eE"), 1);
        orr_text_add(&widened, at, (size_t)(next - at));
        if (next - at < 19 || *at == '"')
            continue;
        char *digits_end;
        errno = 0;
        if (strtoll(at, &digits_end, 10) && errno == ERANGE && digits_end == next)
            orr_text_put(&widened, ".0");
    }
    return widened;
}

typedef struct Feed {
    OrrCall *call;
    OrrString rest;
} Feed;

/* Ends the text early if the script is over its time. */
static size_t feed_piece(void *buffer, size_t size, void *user) {
    Feed *feed = user;
    size = orr_api_has_time(feed->call) ? ORR_MIN(size, feed->rest.length) : 0;
    memcpy(buffer, feed->rest.text, size);
    feed->rest = (OrrString){feed->rest.text + size, feed->rest.length - size};
    return size;
}

static json_t *parse(OrrCall *call, const OrrAsset *file, OrrError *err) {
    size_t flags = JSON_DECODE_ANY | JSON_ALLOW_NUL;
    OrrBytes strict = orr_bytes_copy(file->bytes);
    OrrString source = {(const char *)strict.data, strict.size};
    json_error_t fault;
    if (!orr_json_make_strict(file->name, (char *)strict.data, err)) {
        orr_bytes_free(&strict);
        return NULL;
    }
    json_t *root = json_load_callback(feed_piece, &(Feed){call, source}, flags, &fault);
    if (!root && json_error_code(&fault) == json_error_numeric_overflow) {
        OrrText widened = widen_integers(source);
        root = json_load_callback(feed_piece, &(Feed){call, {widened.data, widened.length}}, flags,
                                  &fault);
        orr_text_free(&widened);
    }
    orr_bytes_free(&strict);
    if (!root)
        orr_error_set(err, ORR_ERROR_FORMAT, "%s:%d: %s", file->name, ORR_MAX(fault.line, 1),
                      json_error_code(&fault) == json_error_stack_overflow
                          ? "arrays and objects are nested more than 2048 deep"
                          : fault.text);
    return root;
}

ORR_BINDING(read_json) {
    const OrrAsset *file = load(call, &args[0], err);
    json_t *root = file ? parse(call, file, err) : NULL;
    bool ok = root && orr_call_read_json(call, root, &call->results[0], err);
    json_decref(root);
    return ok;
}

static const OrrFunction json = {
    .name = "ReadJSON",
    .call = read_json,
    .doc = "Reads a JSON file, which may have comments and trailing commas, into new tables. Null "
           "becomes nil, and an integer stays one unless "
           "it is beyond 64 bits. A fault is an error that gives the file's line.",
    .example = "local found, level = pcall(ReadJSON, \"level.json\")\n"
               "for _, place in ipairs(found and level.crates or {}) do\n"
               "  CreateCube():SetPosition(place)\nend",
    .see = "ReadText ReadCSV",
    .params = {PATH_PARAM},
    .results = {ORR_FIELD("value", ANY, "What the file holds.")},
};

static OrrValue value_of(const OrrCsvCell *cell, char **strings) {
    size_t length = (size_t)(cell->text.end - cell->text.at);
    if (cell->kind == ORR_CSV_INTEGER)
        return (OrrValue){.type = ORR_TYPE_INT, .integer = cell->integer};
    if (cell->kind == ORR_CSV_REAL)
        return (OrrValue){.type = ORR_TYPE_DOUBLE, .f64 = cell->real};
    const char *copy = memcpy(*strings, cell->text.at, length);
    *strings += length + 1;
    return (OrrValue){.type = ORR_TYPE_STRING, .string = {copy, length}};
}

/* A record is keys and values in turn. */
static bool hand_over(OrrCall *call, const OrrCsv *table, size_t text_size, OrrError *err) {
    size_t count = table->rows.count - 1, columns = table->names.count;
    OrrValue *rows =
        orr_call_scratch(call, count + columns + 2 * table->cells.count, sizeof *rows, err);
    char *strings = rows ? orr_call_scratch(call, text_size + 8 * columns + 1, 1, err) : NULL;
    if (!strings)
        return false;
    OrrValue *names = rows + count, *next = names + columns;
    for (size_t i = 0; i < columns; i++) {
        const char *name = table->names.items[i];
        names[i] = value_of(&(OrrCsvCell){{name, name + strlen(name)}}, &strings);
    }
    for (size_t row = 0; row < count; row++) {
        const size_t *range = &table->rows.items[row];
        rows[row] = (OrrValue){.type = ORR_TYPE_RECORD, .list = {next, 2 * (range[1] - range[0])}};
        for (size_t i = range[0]; i < range[1]; i++) {
            *next++ = names[table->cells.items[i].column];
            *next++ = value_of(&table->cells.items[i], &strings);
        }
    }
    call->results[0] = (OrrValue){.type = ORR_TYPE_LIST, .list = {rows, count}};
    return true;
}

ORR_BINDING(read_csv) {
    const OrrAsset *file = load(call, &args[0], err);
    if (!file)
        return false;
    OrrString source = text_of(file);
    OrrCsv table = {0};
    bool ok = orr_csv_parse(file->name, (OrrSpan){source.text, source.text + source.length}, &table,
                            err) &&
              hand_over(call, &table, source.length, err);
    orr_csv_free(&table);
    return ok;
}

static const OrrFunction csv = {
    .name = "ReadCSV",
    .call = read_csv,
    .doc = "Reads a table as spreadsheets save it, with commas, semicolons or tabs, and decimal "
           "points or commas. What is ambiguous is an error that gives the file's line.",
    .example = "local found, towns = pcall(ReadCSV, \"towns.csv\")\n"
               "for _, town in ipairs(found and towns or {}) do\n"
               "  CreateCube(town.name):SetPosition(town.x, 0, town.z)\nend",
    .see = "ReadJSON ReadText",
    .params = {PATH_PARAM},
    .results = {ORR_FIELD(
        "rows", ANY,
        "A table for each row, by the header's names. Numbers are numbers, and an "
        "empty cell is nil.",
        .signature = "table<string, any>[]")},
};

const OrrModule orr_data_module = {
    .group = "Data",
    .doc = "Data files are found and confined like every path, and watched like scripts.",
    .functions = ORR_LIST_OF(OrrFunction, &text, &json, &csv),
};
