#include "features/saves/format.h"
#include "asset/text/plain_text.h"

#include <float.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *tag;
    OrrType type;
    size_t count;
} vectors[] = {
    {"$vec3", ORR_TYPE_VEC3, 3}, {"$quat", ORR_TYPE_QUAT, 4}, {"$color", ORR_TYPE_COLOR, 4}};

static json_t *encode(const OrrValue *value);

static json_t *encode_list(const OrrValue *value) {
    json_t *list = json_array();
    for (size_t i = 0; list && i < value->list.count; i++) {
        if (json_array_append_new(list, encode(&value->list.items[i])) != 0) {
            json_decref(list);
            list = NULL;
        }
    }
    return list;
}

typedef struct Pair {
    char *text;
    json_t *key, *value;
} Pair;

static int compare_pairs(const void *a, const void *b) {
    return strcmp(((const Pair *)a)->text, ((const Pair *)b)->text);
}

/* Lua's own order differs from run to run. It takes the list. */
static json_t *sort_pairs(json_t *list) {
    size_t count = json_array_size(list) / 2;
    Pair *pairs = orr_alloc(count + 1, sizeof *pairs);
    json_t *sorted = json_array();
    for (size_t i = 0; i < count; i++) {
        pairs[i] = (Pair){NULL, json_array_get(list, 2 * i), json_array_get(list, 2 * i + 1)};
        pairs[i].text = json_dumps(pairs[i].key, JSON_ENCODE_ANY | JSON_SORT_KEYS);
    }
    qsort(pairs, count, sizeof *pairs, compare_pairs);
    for (size_t i = 0; i < count; i++) {
        json_array_append(sorted, pairs[i].key);
        json_array_append(sorted, pairs[i].value);
        free(pairs[i].text);
    }
    free(pairs);
    json_decref(list);
    return sorted;
}

static json_t *encode_record(const OrrValue *value) {
    json_t *pairs = encode_list(value), *object = pairs ? json_object() : NULL;
    for (size_t i = 0; object && i < json_array_size(pairs); i += 2) {
        const char *key = json_string_value(json_array_get(pairs, i));
        if (!key || key[0] == '$' ||
            json_object_set(object, key, json_array_get(pairs, i + 1)) != 0) {
            json_decref(object);
            return json_pack("{so}", "$pairs", sort_pairs(pairs));
        }
    }
    json_decref(pairs);
    return object;
}

static json_t *encode_string(OrrString string) {
    json_t *text =
        strlen(string.text) == string.length ? json_stringn(string.text, string.length) : NULL;
    if (text)
        return text;
    char *digits = orr_alloc(string.length + 1, 2);
    for (size_t i = 0; i < 2 * string.length; i++)
        digits[i] = "0123456789abcdef"[(uint8_t)string.text[i / 2] >> (i % 2 ? 0 : 4) & 15];
    text = json_pack("{ss}", "$bytes", digits);
    free(digits);
    return text;
}

/* NULL for an entity. */
static json_t *encode(const OrrValue *value) {
    for (size_t i = 0; i < ORR_COUNT(vectors); i++) {
        json_t *parts = vectors[i].type == value->type ? json_array() : NULL;
        for (size_t j = 0; parts && j < vectors[i].count; j++)
            json_array_append_new(parts, json_real(orr_float_widen(value->vec[j])));
        if (parts)
            return json_pack("{so}", vectors[i].tag, parts);
    }
    switch (value->type) {
    case ORR_TYPE_BOOL:
        return json_boolean(value->boolean);
    case ORR_TYPE_INT:
        return json_integer(value->integer);
    case ORR_TYPE_DOUBLE:
        return isfinite(value->f64) ? json_real(value->f64)
                                    : json_pack("{ss}", "$number",
                                                isnan(value->f64) ? "nan"
                                                : value->f64 > 0  ? "inf"
                                                                  : "-inf");
    case ORR_TYPE_STRING:
        return encode_string(value->string);
    case ORR_TYPE_LIST:
        return encode_list(value);
    case ORR_TYPE_RECORD:
        return encode_record(value);
    default:
        return NULL;
    }
}

bool orr_save_encode(const OrrValue *value, OrrBytes *out, OrrError *err) {
    json_t *root = json_pack("{siso}", "format", ORR_SAVE_FORMAT, "value", encode(value));
    char *text = root ? json_dumps(root, JSON_COMPACT | JSON_SORT_KEYS) : NULL;
    json_decref(root);
    *out = (OrrBytes){(uint8_t *)text, text ? strlen(text) : 0};
    return text || ORR_FAIL(err, ORR_ERROR_VALUE,
                            "an entity cannot be saved, since it ends with the run; save its name");
}

typedef struct Decoder {
    OrrCall *call;
    OrrError *err;
} Decoder;

static bool decode(const Decoder *job, json_t *json, int depth, OrrValue *out);

static bool refuse(const Decoder *job, const char *what) {
    return ORR_FAIL(job->err, ORR_ERROR_FORMAT, "it has %s", what);
}

static bool decode_text(const Decoder *job, const char *text, bool is_hex, OrrValue *out) {
    size_t length = strlen(text) >> is_hex;
    char *copy = orr_call_scratch(job->call, length + 1, 1, job->err);
    if (is_hex && (strlen(text) % 2 || text[strspn(text, "0123456789abcdef")]))
        return refuse(job, "bytes that are not in hexadecimal");
    for (size_t i = 0; copy && i < length; i++)
        copy[i] = (char)(is_hex ? strtol((char[]){text[2 * i], text[2 * i + 1], '\0'}, NULL, 16)
                                : text[i]);
    *out = (OrrValue){.type = ORR_TYPE_STRING, .string = {copy, length}};
    return copy;
}

static OrrValue *start_table(const Decoder *job, OrrType type, size_t count, OrrValue *out) {
    OrrValue *items = orr_call_scratch(job->call, count + 1, sizeof *items, job->err);
    *out = (OrrValue){.type = type, .list = {items, count}};
    return items;
}

static bool decode_items(const Decoder *job, json_t *array, OrrType type, int depth,
                         OrrValue *out) {
    OrrValue *items = start_table(job, type, json_array_size(array), out);
    for (size_t i = 0; items && i < out->list.count; i++) {
        if (!decode(job, json_array_get(array, i), depth + 1, &items[i]))
            return false;
        if (type == ORR_TYPE_RECORD && i % 2 == 0 && items[i].type == ORR_TYPE_DOUBLE &&
            isnan(items[i].f64))
            return refuse(job, "a key that is no number");
    }
    return items;
}

static bool decode_tagged(const Decoder *job, const char *tag, json_t *json, int depth,
                          OrrValue *out) {
    const char *text = json_string_value(json);
    if (strcmp(tag, "$pairs") == 0 && json_is_array(json) && json_array_size(json) % 2 == 0)
        return decode_items(job, json, ORR_TYPE_RECORD, depth, out);
    if (strcmp(tag, "$bytes") == 0 && text)
        return decode_text(job, text, true, out);
    if (strcmp(tag, "$number") == 0 && text) {
        *out = (OrrValue){.type = ORR_TYPE_DOUBLE, .f64 = strtod(text, NULL)};
        return true;
    }
    for (size_t i = 0; i < ORR_COUNT(vectors); i++) {
        if (strcmp(tag, vectors[i].tag) != 0 || json_array_size(json) != vectors[i].count)
            continue;
        *out = (OrrValue){.type = vectors[i].type};
        for (size_t j = 0; j < vectors[i].count; j++) {
            json_t *part = json_array_get(json, j);
            if (!json_is_number(part) || fabs(json_number_value(part)) > 3.4028235e38)
                return refuse(job, "a vector with a part that is no number");
            out->vec[j] = (float)ORR_CLAMP(json_number_value(part), -FLT_MAX, FLT_MAX);
        }
        return true;
    }
    return refuse(job, "an unknown or ill-formed tag");
}

static bool decode_object(const Decoder *job, json_t *object, int depth, OrrValue *out) {
    OrrValue *items = start_table(job, ORR_TYPE_RECORD, 2 * json_object_size(object), out);
    for (void *at = json_object_iter(object); items && at;
         at = json_object_iter_next(object, at), items += 2) {
        const char *key = json_object_iter_key(at);
        if (key[0] == '$')
            return decode_tagged(job, json_object_size(object) == 1 ? key : "",
                                 json_object_iter_value(at), depth, out);
        if (!decode_text(job, key, false, items) ||
            !decode(job, json_object_iter_value(at), depth + 1, items + 1))
            return false;
    }
    return items;
}

static bool decode(const Decoder *job, json_t *json, int depth, OrrValue *out) {
    if (depth > ORR_MAX_SAVE_DEPTH)
        return refuse(job, "tables that are nested too deep");
    if (json_is_object(json))
        return decode_object(job, json, depth, out);
    if (json_is_array(json))
        return decode_items(job, json, ORR_TYPE_LIST, depth, out);
    if (json_is_string(json))
        return decode_text(job, json_string_value(json), false, out);
    *out = json_is_integer(json)
               ? (OrrValue){.type = ORR_TYPE_INT, .integer = json_integer_value(json)}
           : json_is_real(json) ? (OrrValue){.type = ORR_TYPE_DOUBLE, .f64 = json_real_value(json)}
                                : (OrrValue){.type = ORR_TYPE_BOOL, .boolean = json_is_true(json)};
    return (json && !json_is_null(json)) || refuse(job, "no value where one is due");
}

bool orr_save_decode(OrrCall *call, OrrBytes text, OrrValue *out, OrrError *err) {
    json_error_t fault;
    OrrBytes plain = {0};
    if (!orr_plain_text_read(text, &plain, err)) {
        err->code = ORR_ERROR_FORMAT;
        return false;
    }
    json_t *root = json_loadb((const char *)plain.data, plain.size, 0, &fault);
    json_int_t format = json_integer_value(json_object_get(root, "format"));
    bool ok =
        !root ? ORR_FAIL(err, ORR_ERROR_FORMAT, "line %d: %s", ORR_MAX(fault.line, 1), fault.text)
        : format < 1 ? ORR_FAIL(err, ORR_ERROR_FORMAT, "it has no format")
        : format > ORR_SAVE_FORMAT
            ? ORR_FAIL(
                  err, ORR_ERROR_VALUE,
                  "it is of format %lld, from a newer version of Orrery; this one reads format %d",
                  (long long)format, ORR_SAVE_FORMAT)
            : decode(&(Decoder){call, err}, json_object_get(root, "value"), 0, out);
    json_decref(root);
    orr_bytes_free(&plain);
    return ok;
}
