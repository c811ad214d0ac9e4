/* The glTF reader's faults, its budget of memory, and checked members of JSON objects. */
#include "asset/gltf/reader.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Compression, sparse morph targets and shared accessors all make a model larger than its files.
 * Real ones stay far below this, and one that is made to swell is stopped early. */
#define FREE_BYTES (64 * ORR_MB)
enum { MAX_GROWTH = 256 };

bool orr_gltf_refuse(OrrGltf *gltf, const OrrError *cause) {
    if (gltf->failed)
        return false;
    gltf->failed = true;
    gltf->is_fatal = cause->code != ORR_ERROR_FORMAT;
    *gltf->err = *cause;
    if (gltf->place.list)
        orr_error_prefix(gltf->err, "%s[%zu]", gltf->place.list, gltf->place.index);
    return false;
}

bool orr_gltf_fail(OrrGltf *gltf, const char *format, ...) {
    OrrError cause = {.code = ORR_ERROR_FORMAT};
    va_list args;
    va_start(args, format);
    vsnprintf(cause.message, sizeof cause.message, format, args);
    va_end(args);
    return orr_gltf_refuse(gltf, &cause);
}

bool orr_gltf_forgive(OrrGltf *gltf, const char *remedy) {
    if (!gltf->failed || gltf->is_fatal)
        return false;
    orr_model_note_flaw(gltf->model, "%s; %s", gltf->err->message, remedy);
    gltf->last_flaw = *gltf->err;
    gltf->failed = false;
    return true;
}

size_t orr_gltf_budget(const OrrGltf *gltf) {
    size_t most = FREE_BYTES + MAX_GROWTH * gltf->read_bytes;
    return ORR_MIN(gltf->source->room, most - ORR_MIN(gltf->built_bytes, most));
}

bool orr_gltf_spend(OrrGltf *gltf, size_t count, size_t size) {
    OrrError cause;
    if (gltf->failed)
        return false;
    if (!orr_model_spend(gltf->source, count, size, &cause))
        return orr_gltf_refuse(gltf, &cause);
    gltf->built_bytes += count * size;
    if (gltf->built_bytes <= FREE_BYTES + MAX_GROWTH * gltf->read_bytes)
        return true;
    orr_error_set(&cause, ORR_ERROR_LIMIT,
                  "it is too large: it would take over %zu MB and %d times the size of its files",
                  FREE_BYTES / ORR_MB, MAX_GROWTH);
    return orr_gltf_refuse(gltf, &cause);
}

void *orr_gltf_alloc(OrrGltf *gltf, size_t count, size_t size) {
    return orr_gltf_spend(gltf, count, size) ? orr_alloc(count, size) : NULL;
}

static json_t *member(OrrGltf *gltf, const json_t *object, const char *key, json_type type,
                      const char *type_name) {
    json_t *value = json_object_get(object, key);
    if (!value || json_is_null(value))
        return NULL;
    if (json_typeof(value) == type)
        return value;
    orr_gltf_fail(gltf, "'%s' must be %s", key, type_name);
    return NULL;
}

json_t *orr_gltf_object(OrrGltf *gltf, const json_t *object, const char *key) {
    return member(gltf, object, key, JSON_OBJECT, "an object");
}

json_t *orr_gltf_array(OrrGltf *gltf, const json_t *object, const char *key) {
    return member(gltf, object, key, JSON_ARRAY, "an array");
}

json_t *orr_gltf_extension(OrrGltf *gltf, const json_t *object, const char *name) {
    return orr_gltf_object(gltf, orr_gltf_object(gltf, object, "extensions"), name);
}

static json_t *root_list(OrrGltf *gltf, const char *list) {
    const json_t *holder = strcmp(list, "lights") == 0
                               ? orr_gltf_extension(gltf, gltf->root, "KHR_lights_punctual")
                           : strcmp(list, "variants") == 0
                               ? orr_gltf_extension(gltf, gltf->root, "KHR_materials_variants")
                               : gltf->root;
    return orr_gltf_array(gltf, holder, list);
}

json_t *orr_gltf_enter(OrrGltf *gltf, const char *list, size_t index) {
    json_t *object = json_array_get(root_list(gltf, list), index);
    gltf->place = (OrrGltfPlace){list, index};
    if (!json_is_object(object))
        orr_gltf_fail(gltf, "it must be an object");
    return object;
}

uint32_t orr_gltf_count(OrrGltf *gltf, const char *list) {
    return (uint32_t)json_array_size(root_list(gltf, list));
}

const char *orr_gltf_string(OrrGltf *gltf, const json_t *object, const char *key,
                            const char *fallback) {
    const json_t *value = member(gltf, object, key, JSON_STRING, "a string");
    return value ? json_string_value(value) : fallback;
}

char *orr_gltf_name(const json_t *object) {
    const char *name = json_string_value(json_object_get(object, "name"));
    return name && name[0] ? orr_strdup(name) : NULL;
}

bool orr_gltf_bool(OrrGltf *gltf, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (value && !json_is_boolean(value))
        orr_gltf_fail(gltf, "'%s' must be true or false", key);
    return json_is_true(value);
}

static uint32_t integer_of(OrrGltf *gltf, const json_t *value, const char *what,
                           uint32_t fallback) {
    double number = json_number_value(value);
    if (json_is_number(value) && number >= 0 && number < UINT32_MAX && number == floor(number))
        return (uint32_t)number;
    if (value)
        orr_gltf_fail(gltf, "'%s' must be a whole number from 0 to %u", what, UINT32_MAX - 1);
    return fallback;
}

uint32_t orr_gltf_integer(OrrGltf *gltf, const json_t *object, const char *key, uint32_t fallback) {
    return integer_of(gltf, json_object_get(object, key), key, fallback);
}

static void take_float(OrrGltf *gltf, const json_t *value, const char *key, float *out) {
    if (json_is_number(value))
        *out = (float)ORR_CLAMP(json_number_value(value), -FLT_MAX, FLT_MAX);
    else
        orr_gltf_fail(gltf, "'%s' holds something that is not a number", key);
}

void orr_gltf_number(OrrGltf *gltf, const json_t *object, const char *key, float *out) {
    const json_t *value = json_object_get(object, key);
    if (value)
        take_float(gltf, value, key, out);
}

void orr_gltf_numbers(OrrGltf *gltf, const json_t *object, const char *key, float *out,
                      size_t count) {
    const json_t *array = orr_gltf_array(gltf, object, key);
    if (array && json_array_size(array) != count)
        orr_gltf_fail(gltf, "'%s' must have %zu numbers, and has %zu", key, count,
                      json_array_size(array));
    for (size_t i = 0; array && i < count && !gltf->failed; i++)
        take_float(gltf, json_array_get(array, i), key, &out[i]);
}

uint32_t orr_gltf_choice(OrrGltf *gltf, const json_t *object, const char *key,
                         const char *const *names) {
    const char *name = orr_gltf_string(gltf, object, key, "");
    for (uint32_t i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return ORR_MODEL_NONE;
}

uint32_t orr_gltf_index_of(OrrGltf *gltf, const json_t *value, const char *what, const char *list) {
    uint32_t index = integer_of(gltf, value, what, ORR_MODEL_NONE);
    if (index == ORR_MODEL_NONE || index < orr_gltf_count(gltf, list))
        return index;
    orr_gltf_fail(gltf, "'%s' names %s[%u], but there are only %u", what, list, index,
                  orr_gltf_count(gltf, list));
    return ORR_MODEL_NONE;
}

uint32_t orr_gltf_index(OrrGltf *gltf, const json_t *object, const char *key, const char *list) {
    return orr_gltf_index_of(gltf, json_object_get(object, key), key, list);
}

bool orr_gltf_require(OrrGltf *gltf, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (!value || json_is_null(value))
        orr_gltf_fail(gltf, "'%s' is missing", key);
    return !gltf->failed;
}
