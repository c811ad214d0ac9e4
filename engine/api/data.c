/* Reading text and JSON files. */
#include "api/modules.h"
#include "asset/text/plain_text.h"
#include "core/text.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define PATH_PARAM                                                                                 \
    { .name = "path", .type = ORR_TYPE_STRING, .doc = "The file, of at most 64 MB." }

static const OrrAsset *load(OrrCall *call, const OrrValue *path, OrrError *err) {
    OrrAssetId id;
    return orr_call_load_asset(call, ORR_ASSET_TEXT, path->string.text, &id, err)
               ? orr_assets_get(orr_call_assets(call), id)
               : NULL;
}

static OrrString text_of(const OrrAsset *file) {
    return (OrrString){(const char *)file->bytes.data, file->bytes.size};
}

ORR_BINDING(read_text) {
    const OrrAsset *file = load(call, &args[0], err);
    if (!file)
        return false;
    OrrString text = call->results[0].string = text_of(file);
    return orr_plain_text_check(file->name, text.text, text.length, err);
}

static const OrrFunction text = {
    .name = "ReadText",
    .call = read_text,
    .doc = "Reads a text file.",
    .example = "for line in ReadText(\"CREDITS.md\"):gmatch(\"[^\\n]+\") do\n  print(line)\nend",
    .see = "ReadJSON",
    .params = {PATH_PARAM},
    .results = {{.name = "text",
                 .type = ORR_TYPE_STRING,
                 .doc = "As UTF-8, with `\\n` for line ends and no byte-order mark."}},
};

/* Where the string, number or other character at `at` ends. */
static const char *token_end(const char *at, const char *end) {
    if (*at != '"')
        return at + ORR_MAX(strspn(at, "0123456789+-.eE"), 1);
    for (at++; at < end && *at != '"'; at++)
        at += *at == '\\';
    return at < end ? at + 1 : end;
}

/* Jansson refuses an integer beyond 64 bits, so this adds a fraction to each. */
static OrrText widen_integers(OrrString source) {
    OrrText widened = {0};
    const char *end = source.text + source.length;
    for (const char *at = source.text, *next; at < end; at = next) {
        next = token_end(at, end);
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
    OrrString source = text_of(file);
    json_error_t fault;
    json_t *root = json_load_callback(feed_piece, &(Feed){call, source}, flags, &fault);
    if (!root && json_error_code(&fault) == json_error_numeric_overflow) {
        OrrText widened = widen_integers(source);
        root = json_load_callback(feed_piece, &(Feed){call, {widened.data, widened.length}}, flags,
                                  &fault);
        orr_text_free(&widened);
    }
    if (!root)
        orr_error_set(err, ORR_ERROR_FORMAT, "%s:%d: %s", file->name, ORR_MAX(fault.line, 1),
                      json_error_code(&fault) == json_error_stack_overflow
                          ? "arrays and objects are nested more than 2048 deep"
                          : fault.text);
    return root;
}

ORR_BINDING(read_json) {
    const OrrAsset *file = load(call, &args[0], err);
    json_t *root =
        file && orr_plain_text_check(file->name, text_of(file).text, file->bytes.size, err)
            ? parse(call, file, err)
            : NULL;
    bool ok = root && orr_call_read_json(call, root, &call->results[0], err);
    json_decref(root);
    return ok;
}

static const OrrFunction json = {
    .name = "ReadJSON",
    .call = read_json,
    .doc = "Reads a JSON file into new tables. Null becomes nil, and an integer stays one unless "
           "it is beyond 64 bits. A fault is an error that gives the file's line.",
    .example = "local found, level = pcall(ReadJSON, \"level.json\")\n"
               "for _, place in ipairs(found and level.crates or {}) do\n"
               "  CreateCube():SetPosition(place)\nend",
    .see = "ReadText",
    .params = {PATH_PARAM},
    .results = {{.name = "value", .type = ORR_TYPE_ANY, .doc = "What the file holds."}},
};

const OrrModule orr_data_module = {
    .group = "Data",
    .doc = "Data files are found and confined like every path, and watched like scripts.",
    .functions = ORR_LIST_OF(OrrFunction, &text, &json),
};
