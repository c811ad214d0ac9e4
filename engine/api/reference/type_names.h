/* Private to api/: how every writer, and `help`, spells types, values and signatures. Types are
 * spelt as lua-language-server reads them. */
#pragma once
#include "core/text.h"
#include "reflect/field.h"
#include "reflect/function.h"
#include "reflect/registry.h"

/* Scripts may give more forms of a value than they get back: `Vec3Like` for `Vec3`. */
typedef enum OrrDirection { ORR_FROM_SCRIPT, ORR_TO_SCRIPT } OrrDirection;

typedef struct OrrAlias {
    const char *name, *type, *doc;
} OrrAlias;

enum { ORR_ALIAS_COUNT = 3 };
extern const OrrAlias orr_aliases[ORR_ALIAS_COUNT];

/* Whether scripts ever give this field of `owner`, which is NULL unless it is a type's. */
OrrDirection orr_field_direction(const OrrRegistry *registry, const OrrObjectType *owner,
                                 const OrrField *field);
/* A parameter's or a record field's default or, given its component, a field's. Else of no type. */
OrrValue orr_field_default(const OrrField *field, const OrrComponentType *component);

void orr_put_type(OrrText *out, const OrrField *field, OrrDirection direction);
void orr_put_value(OrrText *out, const OrrField *field, const OrrValue *value); /* As Lua. */
void orr_put_range(OrrText *out, const OrrField *field); /* " From 0 to 90 degrees." */
/* Its doc, then its range, unit and default. `component` may be NULL. */
void orr_put_field_doc(OrrText *out, const OrrField *field, const OrrComponentType *component);
void orr_put_lines(OrrText *out, const char *lead, const char *text); /* Each after `lead`. */

/* "(entity, name?, values...)", from the parameter `first` on. */
void orr_put_params(OrrText *out, const OrrField params[ORR_MAX_PARAMS], size_t first);
/* "Find(path) -> Entity|nil" or, given the type that it belongs to, "Vec3:Dot(other) -> number" or
 * "Vec3 * number -> Vec3". */
void orr_put_signature(OrrText *out, const OrrFunction *form, const OrrObjectType *owner);
