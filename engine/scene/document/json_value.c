#include "scene/document/json_value.h"
#include "reflect/color.h"
#include "reflect/field.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool orr_type_is_named(OrrType type) {
    return orr_type_is_asset(type) || type == ORR_TYPE_ENTITY;
}

const OrrAssetKind *orr_asset_kind_of(const OrrField *field) {
    static const OrrAssetKind *const kinds[] = {[ORR_TYPE_TEXTURE] = ORR_ASSET_TEXTURE,
                                                [ORR_TYPE_MESH] = ORR_ASSET_MESH,
                                                [ORR_TYPE_ENVIRONMENT] = ORR_ASSET_ENVIRONMENT,
                                                [ORR_TYPE_SHADER] = ORR_ASSET_TEXT};
    return field->type == ORR_TYPE_ASSET ? field->asset_kind : kinds[field->type];
}

bool orr_field_is_saved(const OrrField *field) {
    return (orr_type_size(field->type) || field->type == ORR_TYPE_STRING) &&
           !orr_field_is_read_only(field);
}

static float narrow(const json_t *json) {
    double number = json_number_value(json);
    return fabs(number) > FLT_MAX ? INFINITY : (float)number;
}

/* Reads [1, 2, 3] or {"x": 1, "y": 2, "z": 3}, given "xyz". Parts after `least` may be absent. */
static bool read_parts(json_t *json, const char *names, size_t least, float *out) {
    size_t count = json_array_size(json) + json_object_size(json);
    if (count < least || count > strlen(names))
        return false;
    for (size_t i = 0; i < count; i++) {
        const json_t *part =
            json_is_array(json) ? json_array_get(json, i) : json_object_getn(json, &names[i], 1);
        if (!json_is_number(part))
            return false;
        out[i] = narrow(part);
    }
    return true;
}

static bool is_list_of_strings(json_t *json) {
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!json_is_string(json_array_get(json, i)))
            return false;
    return json_is_array(json);
}

/* NULL if the value has the right shape, and else what was wanted. */
static const char *read_shape(const OrrField *field, json_t *json, OrrValue *out) {
    double number = json_number_value(json);
    switch (field->type) {
    case ORR_TYPE_BOOL:
        out->boolean = json_is_true(json);
        return json_is_boolean(json) ? NULL : "true or false";
    case ORR_TYPE_INT:
        if (!json_is_number(json) || number != floor(number) || fabs(number) > 9e18)
            return "a whole number";
        out->integer = json_is_integer(json) ? json_integer_value(json) : (int64_t)number;
        return NULL;
    case ORR_TYPE_FLOAT:
        out->f32 = narrow(json);
        return json_is_number(json) ? NULL : "a number";
    case ORR_TYPE_DOUBLE:
        out->f64 = number;
        return json_is_number(json) ? NULL : "a number";
    case ORR_TYPE_VEC3:
        orr_field_spread_number(field, narrow(json), out->vec);
        return (json_is_number(json) && (field->flags & ORR_FIELD_UNIFORM)) ||
                       read_parts(json, "xyz", 3, out->vec)
                   ? NULL
                   : "a vector, as [x, y, z]";
    case ORR_TYPE_QUAT:
        return read_parts(json, "xyzw", 4, out->vec) ? NULL : "a rotation, as [x, y, z, w]";
    case ORR_TYPE_COLOR:
        out->vec[3] = 1;
        return json_is_string(json) || read_parts(json, "rgba", 3, out->vec)
                   ? NULL
                   : "a colour, as \"#rrggbb\" or [r, g, b]";
    case ORR_TYPE_FLAGS:
        return is_list_of_strings(json) ? NULL : "a list of strings";
    default:
        return json_is_string(json) ? NULL : "a string";
    }
}

static bool wrong_shape(const char *wanted, json_t *json, OrrError *err) {
    orr_error_set(err, ORR_ERROR_VALUE, "expected %s, got %s", wanted, orr_json_kind(json));
    if (json_is_string(json))
        orr_error_append(err, " (\"%.40s\")", json_string_value(json));
    else if (json_is_number(json))
        orr_error_append(err, " (%g)", json_number_value(json));
    else if (json_is_array(json))
        orr_error_append(err, " of %zu", json_array_size(json));
    return false;
}

bool orr_value_from_json(const OrrField *field, json_t *json, OrrValue *out, OrrError *err) {
    memset(out, 0, sizeof *out);
    if (json_is_null(json) && (field->flags & (ORR_FIELD_NULLABLE | ORR_FIELD_OPTIONAL)))
        return true;
    const char *wanted = read_shape(field, json, out), *text = json_string_value(json);
    if (wanted)
        return wrong_shape(wanted, json, err);
    out->type = field->type;
    if (field->type == ORR_TYPE_STRING || orr_type_is_named(field->type))
        *out = orr_string_value(text);
    if ((field->type == ORR_TYPE_COLOR && text && !orr_color_parse(text, out->vec, err)) ||
        (field->type == ORR_TYPE_ENUM && !orr_enum_find(field->choices, text, &out->choice, err)))
        return false;
    for (size_t i = 0; field->type == ORR_TYPE_FLAGS && i < json_array_size(json); i++) {
        uint32_t bit;
        if (!orr_enum_find(field->choices, json_string_value(json_array_get(json, i)), &bit, err))
            return false;
        out->flags |= 1U << bit;
    }
    return orr_value_check(field, out, err);
}

/* With the fewest digits that read back as the same float. */
static json_t *from_float(float number) {
    char text[32];
    for (int digits = 1; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtof(text, NULL) == number)
            break;
    }
    return orr_json_of_number(strtod(text, NULL));
}

static json_t *from_floats(const float *parts, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, from_float(parts[i]));
    return list;
}

static json_t *from_color(const float color[4]) {
    char text[10] = "#";
    size_t count = color[3] == 1 ? 3 : 4;
    for (size_t i = 0; i < count; i++) {
        float level = roundf(color[i] * 255);
        if (!(level >= 0 && level <= 255) || level / 255 != color[i])
            return from_floats(color, count);
        snprintf(text + 1 + 2 * i, 3, "%02x", (unsigned char)level);
    }
    return json_string(text);
}

static json_t *from_flags(const OrrEnum *choices, uint32_t flags) {
    json_t *list = json_array();
    for (size_t i = 0; i < choices->value_count; i++)
        if (flags >> i & 1)
            json_array_append_new(list, json_string(choices->values[i].name));
    return list;
}

json_t *orr_value_to_json(const OrrField *field, const OrrValue *value) {
    switch (value->type) {
    case ORR_TYPE_NONE:
        return json_null();
    case ORR_TYPE_BOOL:
        return json_boolean(value->boolean);
    case ORR_TYPE_INT:
        return json_integer(value->integer);
    case ORR_TYPE_FLOAT:
        return from_float(value->f32);
    case ORR_TYPE_DOUBLE:
        return orr_json_of_number(value->f64);
    case ORR_TYPE_STRING:
        return json_string(value->string.text);
    case ORR_TYPE_VEC3:
        return from_floats(value->vec, 3);
    case ORR_TYPE_QUAT:
        return from_floats(value->vec, 4);
    case ORR_TYPE_COLOR:
        return from_color(value->vec);
    case ORR_TYPE_ENUM:
        return value->choice < field->choices->value_count
                   ? json_string(field->choices->values[value->choice].name)
                   : NULL;
    case ORR_TYPE_FLAGS:
        return from_flags(field->choices, value->flags);
    default:
        return NULL;
    }
}
