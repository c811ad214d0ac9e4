#include "reflect/field.h"
#include "core/hash.h"
#include "core/suggest.h"

#include <math.h>
#include <string.h>

#define ROUNDING 1e-4

OrrValue orr_string_value(const char *text) {
    return (OrrValue){.type = ORR_TYPE_STRING, .string = {text, strlen(text)}};
}

OrrValue orr_vec3_value(const float vector[3]) {
    return (OrrValue){.type = ORR_TYPE_VEC3, .vec = {vector[0], vector[1], vector[2]}};
}

static bool check_finite(double number, OrrError *err) {
    return isfinite(number) || ORR_FAIL(err, ORR_ERROR_VALUE, "expected a finite number, got %s",
                                        isnan(number) ? "NaN" : "infinity");
}

static bool check_number(const OrrLimits *limits, double *number, OrrError *err) {
    if (!check_finite(*number, err))
        return false;
    if (!limits)
        return true;
    double inside = ORR_CLAMP(*number, limits->min, limits->max);
    double slack = isfinite(limits->max - limits->min) ? fmin(limits->max - limits->min, 1) : 0;
    if (inside != 0) /* A limit just above zero is there to keep zero out. */
        slack = fmin(slack, fabs(inside));
    if (fabs(inside - *number) <= fmax(slack * ROUNDING / 10, fabs(inside) * 1e-7)) {
        *number = inside;
        return true;
    }
    if (isinf(limits->max) || isinf(limits->min))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "expected at %s %.9g, got %.7g",
                        isinf(limits->max) ? "least" : "most", inside, *number);
    return ORR_FAIL(err, ORR_ERROR_VALUE, "expected a number from %.9g to %.9g, got %.7g",
                    limits->min, limits->max, *number);
}

static bool check_parts(const float *parts, int count, OrrError *err) {
    for (int i = 0; i < count; i++)
        if (!check_finite(parts[i], err))
            return false;
    return true;
}

static bool check_color(float color[4], OrrError *err) {
    float least = fminf(fminf(color[0], color[1]), fminf(color[2], color[3]));
    float most = fmaxf(fmaxf(color[0], color[1]), fmaxf(color[2], color[3]));
    if (least >= -ROUNDING && most <= 1 + ROUNDING) {
        for (int i = 0; i < 4; i++)
            color[i] = ORR_CLAMP(color[i], 0, 1);
        return true;
    }
    orr_error_set(err, ORR_ERROR_VALUE, "expected a colour with parts from 0 to 1, got (%g, %g, %g",
                  color[0], color[1], color[2]);
    if (color[3] != 1)
        orr_error_append(err, ", %g", color[3]);
    orr_error_append(err, ")");
    if (least >= 0 && most >= 2 && most <= 255)
        orr_error_append(err,
                         "; for colours from 0 to 255, divide by 255 or write \"#%02x%02x%02x\"",
                         (unsigned)color[0], (unsigned)color[1], (unsigned)color[2]);
    return false;
}

static bool check_integer(const OrrLimits *limits, int64_t integer, OrrError *err) {
    if (!limits || ((double)integer >= limits->min && (double)integer <= limits->max))
        return true;
    if (isinf(limits->max) || isinf(limits->min))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "expected at %s %.0f, got %lld",
                        isinf(limits->max) ? "least" : "most",
                        isinf(limits->max) ? limits->min : limits->max, (long long)integer);
    return ORR_FAIL(err, ORR_ERROR_VALUE, "expected an integer from %.0f to %.0f, got %lld",
                    limits->min, limits->max, (long long)integer);
}

bool orr_value_check(const OrrField *field, OrrValue *value, OrrError *err) {
    const float *v = value->vec;
    double number;
    if (field->flags & ORR_FIELD_UNBOUNDED)
        return true;
    switch (value->type) {
    case ORR_TYPE_INT:
        return check_integer(field->limits, value->integer, err);
    case ORR_TYPE_FLOAT:
        number = value->f32;
        if (field->flags & ORR_FIELD_NO_FRACTION && number < 1 && number != 0)
            return ORR_FAIL(err, ORR_ERROR_VALUE, "expected 0 or at least 1, got %.7g", number);
        if (!check_number(field->limits, &number, err))
            return false;
        value->f32 = (float)number;
        return true;
    case ORR_TYPE_DOUBLE:
        return check_number(field->limits, &value->f64, err);
    case ORR_TYPE_STRING:
        return (field->flags & ORR_FIELD_BINARY) ||
               !memchr(value->string.text, '\0', value->string.length) ||
               ORR_FAIL(err, ORR_ERROR_VALUE, "a NUL byte is not allowed here");
    case ORR_TYPE_VEC3:
        if ((field->flags & ORR_FIELD_NONZERO) && v[0] == 0 && v[1] == 0 && v[2] == 0)
            return ORR_FAIL(err, ORR_ERROR_VALUE, "expected a direction, got the zero vector");
        return check_parts(v, 3, err);
    case ORR_TYPE_QUAT:
        return check_parts(v, 4, err) &&
               (v[0] != 0 || v[1] != 0 || v[2] != 0 || v[3] != 0 ||
                ORR_FAIL(err, ORR_ERROR_VALUE, "expected a rotation, got the zero quaternion"));
    case ORR_TYPE_COLOR:
        return check_parts(v, 4, err) && check_color(value->vec, err);
    case ORR_TYPE_ENUM:
        return value->choice < field->choices->value_count ||
               ORR_FAIL(err, ORR_ERROR_VALUE, "%u is no %s", value->choice, field->choices->name);
    case ORR_TYPE_FLAGS:
        return (uint64_t)value->flags >> field->choices->value_count == 0 ||
               ORR_FAIL(err, ORR_ERROR_VALUE, "%#x is no %s", value->flags, field->choices->name);
    default:
        return true;
    }
}

size_t orr_type_size(OrrType type) {
    static const uint8_t sizes[] = {
        [ORR_TYPE_BOOL] = sizeof(bool), [ORR_TYPE_INT] = 4,     [ORR_TYPE_FLOAT] = 4,
        [ORR_TYPE_DOUBLE] = 8,          [ORR_TYPE_VEC3] = 12,   [ORR_TYPE_QUAT] = 16,
        [ORR_TYPE_COLOR] = 16,          [ORR_TYPE_ENUM] = 4,    [ORR_TYPE_FLAGS] = 4,
        [ORR_TYPE_ENTITY] = 8,          [ORR_TYPE_TEXTURE] = 4, [ORR_TYPE_MESH] = 4,
        [ORR_TYPE_ENVIRONMENT] = 4,     [ORR_TYPE_SHADER] = 4,  [ORR_TYPE_ASSET] = 4,
    };
    return (size_t)type < ORR_COUNT(sizes) ? sizes[type] : 0;
}

bool orr_type_is_asset(OrrType type) {
    return type >= ORR_TYPE_TEXTURE && type <= ORR_TYPE_ASSET;
}

static OrrString bytes_of(const OrrValue *value) {
    if (value->type == ORR_TYPE_STRING)
        return value->string;
    size_t size = value->type == ORR_TYPE_INT ? sizeof value->integer : orr_type_size(value->type);
    return (OrrString){(const char *)value, size};
}

bool orr_value_equal(const OrrValue *a, const OrrValue *b) {
    OrrString x = bytes_of(a), y = bytes_of(b);
    return a->type == b->type && x.length == y.length && memcmp(x.text, y.text, x.length) == 0;
}

uint64_t orr_value_hash(uint64_t hash, const OrrValue *value) {
    OrrString bytes = bytes_of(value);
    return orr_hash_bytes(hash, bytes.text, bytes.length);
}

OrrValue orr_field_read(const OrrField *field, OrrOwner owner) {
    OrrValue value;
    memset(&value, 0, sizeof value);
    value.type = field->type;
    if (field->get) {
        field->get(owner, &value);
    } else if (field->type == ORR_TYPE_INT) {
        value.integer = *(const int32_t *)((const char *)owner.data + field->offset);
    } else {
        memcpy(&value, (const char *)owner.data + field->offset, orr_type_size(field->type));
    }
    return value;
}

bool orr_field_write(const OrrField *field, OrrOwner owner, const OrrValue *value, OrrError *err) {
    if (field->get)
        return field->set ? field->set(owner, value, err)
                          : ORR_FAIL(err, ORR_ERROR_VALUE, "it is read-only");
    void *place = (char *)owner.data + field->offset;
    if (value->type == ORR_TYPE_NONE) {
        memset(place, 0, orr_type_size(field->type));
    } else if (field->type == ORR_TYPE_INT) {
        if (!check_integer(&(OrrLimits){INT32_MIN, INT32_MAX}, value->integer, err))
            return false;
        *(int32_t *)place = (int32_t)value->integer;
    } else {
        memcpy(place, value, orr_type_size(field->type));
    }
    return true;
}

const OrrField *orr_field_find(const OrrField *fields, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (fields[i].name[0] == name[0] && strcmp(fields[i].name, name) == 0)
            return &fields[i];
    return NULL;
}

size_t orr_field_count(const OrrField *fields, size_t most) {
    size_t count = 0;
    while (count < most && fields[count].type != ORR_TYPE_NONE)
        count++;
    return count;
}

bool orr_field_is_read_only(const OrrField *field) {
    return (field->flags & ORR_FIELD_READ_ONLY) || (field->get && !field->set);
}

bool orr_field_is_optional(const OrrField *field) {
    return field->default_value || (field->flags & (ORR_FIELD_OPTIONAL | ORR_FIELD_VARIADIC));
}

bool orr_enum_find(const OrrEnum *choices, const char *name, uint32_t *out, OrrError *err) {
    for (*out = 0; *out < choices->value_count; ++*out)
        if (strcmp(choices->values[*out].name, name) == 0)
            return true;
    OrrSuggestion suggestion = {.wrong = name};
    orr_error_set(err, ORR_ERROR_VALUE, "expected one of ");
    for (size_t i = 0; i < choices->value_count; i++) {
        orr_suggest_offer(&suggestion, choices->values[i].name);
        if (i < 10)
            orr_error_append(err, "%s\"%s\"", i ? ", " : "", choices->values[i].name);
    }
    orr_error_append(err, "%s, got \"%.60s\"", choices->value_count > 10 ? ", ..." : "", name);
    orr_suggest_append(&suggestion, err);
    return false;
}

bool orr_object_type_is(const OrrObjectType *type, const OrrObjectType *ancestor) {
    while (type && type != ancestor)
        type = type->parent;
    return type;
}

void orr_field_spread_number(const OrrField *field, float number, float out[3]) {
    bool is_downward = field->flags & ORR_FIELD_DOWNWARD;
    out[0] = out[2] = is_downward ? 0 : number;
    out[1] = is_downward ? 0 - number : number;
}
