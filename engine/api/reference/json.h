/* Private to api/: what the two writers of JSON share. Each function that returns JSON returns a
 * new reference, and each that is given a `value` or a `root` takes it. */
#pragma once
#include "asset/text/json.h"
#include "core/text.h"
#include "reflect/declare.h"

#include <jansson.h>

/* Sets a key, unless `value` is NULL, and returns the object itself. */
static inline json_t *with(json_t *object, const char *key, json_t *value) {
    if (value)
        json_object_set_new(object, key, value);
    return object;
}

/* NULL for nil. */
json_t *orr_json_of_default(const OrrField *field, const OrrValue *fallback);
void orr_put_json(OrrText *out, json_t *root);
