/* Checking, reading and writing values as their declarations say. */
#pragma once
#include "reflect/declare.h"

/* Shorthand for declarations. A `TYPE` is what follows ORR_TYPE_. After it comes the doc, and then
 * any other members, as designated initialisers. */
#define ORR_FIELD(field_name, TYPE, ...)                                                           \
    { .name = (field_name), .type = ORR_TYPE_##TYPE, .doc = __VA_ARGS__ }
/* One that is stored in a member of a struct. */
#define ORR_MEMBER(Struct, member, field_name, TYPE, ...)                                          \
    {                                                                                              \
        .name = (field_name), .type = ORR_TYPE_##TYPE, .offset = offsetof(Struct, member),         \
        .doc = __VA_ARGS__                                                                         \
    }
/* An OrrEnum, from an array of OrrChoice. */
#define ORR_ENUM(enum_name, array, ...)                                                            \
    { .name = (enum_name), .values = (array), .value_count = ORR_COUNT(array), .doc = __VA_ARGS__ }
/* These are members of a declaration. A default is a member of an OrrValue, as in `.f32 = 2`. */
#define ORR_RANGE(least, most) .limits = (&(const OrrLimits){least, most})
#define ORR_DEFAULT(...) .default_value = (&(const OrrValue){__VA_ARGS__})
#define ORR_FIELDS(array) .fields = (array), .field_count = ORR_COUNT(array)
#define ORR_METHODS(array) .methods = (array), .method_count = ORR_COUNT(array)

/* Checks a value of the field's type against its declaration. A number that is outside its limits
 * by a rounding error is moved inside. The error says what was wanted and what came. */
bool orr_value_check(const OrrField *field, OrrValue *value, OrrError *err);
/* For the types that can be stored in place, and strings. */
bool orr_value_equal(const OrrValue *a, const OrrValue *b);
uint64_t orr_value_hash(uint64_t hash, const OrrValue *value);

/* The bytes that a field of this type takes in place, or 0 if it cannot be stored so. */
size_t orr_type_size(OrrType type);
bool orr_type_is_asset(OrrType type);

OrrValue orr_field_read(const OrrField *field, OrrOwner owner);
/* The value must have been checked. */
bool orr_field_write(const OrrField *field, OrrOwner owner, const OrrValue *value, OrrError *err);

const OrrField *orr_field_find(const OrrField *fields, size_t count, const char *name);
size_t orr_field_count(const OrrField *fields, size_t most); /* Up to the first with no type. */
/* How many of its fields, the first ones, are not stored in an auxiliary component. */
static inline size_t orr_own_field_count(const OrrComponentType *type) {
    return type->field_count - type->auxiliary_field_count;
}
bool orr_field_is_read_only(const OrrField *field);
bool orr_field_is_optional(const OrrField *field);

/* Finds a value by name. The error suggests one, or lists them. */
bool orr_enum_find(const OrrEnum *choices, const char *name, uint32_t *out, OrrError *err);
bool orr_object_type_is(const OrrObjectType *type, const OrrObjectType *ancestor);
/* The vector that one number stands for. */
void orr_field_spread_number(const OrrField *field, float number, float out[3]);
