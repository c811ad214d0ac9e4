#include "asset/text/json.h"
#include "asset/text/plain_text.h"
#include "core/hash.h"
#include "core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

typedef struct Scan {
    char *text;            /* A copy, from which what jansson would refuse is blanked out. */
    ORR_ARRAY(int) places; /* The line of each object and key, in order. */
    int line;
    bool has_comments;
} Scan;

const char *orr_json_string_end(const char *at) {
    for (at++; *at && *at != '"' && *at != '\n'; at++)
        at += *at == '\\' && at[1] && at[1] != '\n';
    return at + (*at == '"');
}

const char *orr_json_comment_end(const char *at) {
    if (at[1] == '/')
        return at + strcspn(at, "\n");
    const char *close = strstr(at + 2, "*/");
    return close ? close + 2 : NULL;
}

static char *blank_comment(Scan *scan, char *at, const char *end) {
    for (; at < end; at++) {
        scan->line += *at == '\n';
        *at = *at == '\n' ? '\n' : ' ';
    }
    scan->has_comments = true;
    return at;
}

static bool scan_text(const char *name, Scan *scan, OrrError *err) {
    char *last = NULL, *before_last = NULL; /* The tokens before this one. */
    int last_line = 0;
    for (char *at = scan->text; *at;) {
        if (strchr(BLANKS, *at)) {
            scan->line += *at++ == '\n';
        } else if (at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
            const char *end = orr_json_comment_end(at);
            if (!end)
                return ORR_FAIL(err, ORR_ERROR_FORMAT, "%s:%d: this comment has no closing */",
                                name, scan->line);
            at = blank_comment(scan, at, end);
        } else {
            if (*at == '{' || *at == ':')
                ORR_PUSH(scan->places, *at == ':' ? last_line : scan->line);
            if (strchr("]}", *at) && before_last && *last == ',' && !strchr("[{", *before_last))
                *last = ' ';
            before_last = last;
            last = at;
            last_line = scan->line;
            at += *at == '"' ? orr_json_string_end(at) - at : 1;
        }
    }
    return true;
}

/* Jansson keeps members in the order of the text, so a walk meets them as the scan did. */
static void note_lines(OrrJson *json, json_t *value, const int **place) {
    if (json_is_object(value))
        *orr_map_at(&json->lines, (uintptr_t)value) = (uint64_t) * (*place)++;
    ORR_JSON_EACH_MEMBER(value, key, item) {
        *orr_map_at(&json->lines, (uintptr_t)key) = (uint64_t) * (*place)++;
        note_lines(json, item, place);
    }
    ORR_JSON_EACH_ITEM(value, i, item) {
        note_lines(json, item, place);
    }
}

bool orr_json_make_strict(const char *name, char *text, OrrError *err) {
    Scan scan = {.line = 1};
    scan.text = text;
    bool ok = scan_text(name, &scan, err);
    free(scan.places.items);
    return ok;
}

static bool load(const char *name, Scan *scan, size_t length, OrrJson *out, OrrError *err) {
    json_error_t fault;
    if (!scan_text(name, scan, err))
        return false;
    out->has_comments = scan->has_comments;
    if (strspn(scan->text, BLANKS) == length)
        return (out->root = json_object());
    out->root = json_loadb(scan->text, length, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &fault);
    if (!out->root)
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "%s:%d: %s", name, ORR_MAX(fault.line, 1),
                        json_error_code(&fault) == json_error_stack_overflow
                            ? "lists and objects are nested more than 2048 deep"
                            : fault.text);
    if (scan->places.count)
        note_lines(out, out->root, &(const int *){scan->places.items});
    return true;
}

bool orr_json_parse(const char *name, const char *text, size_t length, OrrJson *out,
                    OrrError *err) {
    *out = (OrrJson){0};
    if (memchr(text, '\0', length))
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "%s:1: this is not text: it holds a NUL byte", name);
    if (!orr_plain_text_check(name, text, length, err))
        return false;
    Scan scan = {.text = memcpy(orr_alloc(length + 1, 1), text, length), .line = 1};
    bool ok = load(name, &scan, length, out, err);
    free(scan.text);
    free(scan.places.items);
    return ok;
}

void orr_json_free(OrrJson *json) {
    json_decref(json->root);
    orr_map_free(&json->lines);
    *json = (OrrJson){0};
}

int orr_json_line(const OrrJson *json, const void *object_or_key) {
    int line = (int)orr_map_get(&json->lines, (uintptr_t)object_or_key);
    return ORR_MAX(line, 1);
}

const char *orr_json_key(json_t *object, const char *key) {
    return json_object_iter_key(json_object_iter_at(object, key));
}

json_t *orr_json_object_at(json_t *object, const char *key) {
    if (!json_is_object(json_object_get(object, key)))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

json_t *orr_json_list_at(json_t *object, const char *key) {
    if (!json_is_array(json_object_get(object, key)))
        json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

void orr_json_add_merging(json_t *object, const char *key, json_t *value) {
    if (json_object_update_recursive(json_object_get(object, key), value) != 0)
        json_object_set(object, key, value);
}

void orr_json_drop_if_empty(json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if ((json_is_object(value) || json_is_array(value)) &&
        json_object_size(value) + json_array_size(value) == 0)
        json_object_del(object, key);
}

json_t *orr_json_of_number(double number) {
    return number == floor(number) && fabs(number) < 1e15 ? json_integer((json_int_t)number)
                                                          : json_real(number);
}

const char *orr_json_kind(const json_t *value) {
    static const char *const kinds[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list",  [JSON_STRING] = "a string",
        [JSON_INTEGER] = "a number", [JSON_REAL] = "a number", [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",      [JSON_NULL] = "null"};
    return kinds[json_typeof(value)];
}

uint64_t orr_json_hash(uint64_t hash, json_t *value) {
    if (json_is_string(value))
        return orr_hash_string(hash, json_string_value(value));
    if (json_is_number(value))
        return orr_hash_bytes(hash, &(double){json_number_value(value)}, sizeof(double));
    uint64_t members = 0; /* Summed, so that their order does not count. */
    ORR_JSON_EACH_MEMBER(value, key, item) {
        members += orr_json_hash(orr_hash_string(0, key), item);
    }
    ORR_JSON_EACH_ITEM(value, i, item) {
        hash = orr_json_hash(hash, item);
    }
    return orr_hash_mix(hash, members + (value ? json_typeof(value) + 1U : 0));
}
