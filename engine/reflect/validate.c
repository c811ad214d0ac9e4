#include "reflect/validate.h"
#include "reflect/field.h"

#include <string.h>

enum { MAX_FLAGS = 32, MAX_CHAIN = 32 /* Of overloads, parents or nested lists. */ };

typedef struct Validator {
    const OrrRegistry *registry;
    bool needs_docs;
    OrrError *err;
} Validator;

typedef enum Role { PARAMETER, GIVEN_PARAMETER, RESULT, RECORD_FIELD, STORED_FIELD } Role;

#define REQUIRE(condition, ...) ((condition) || ORR_FAIL(v->err, ORR_ERROR_VALUE, __VA_ARGS__))

static bool has_text(const char *text) {
    return text && text[0];
}

/* Says where the error just set was found, and is false. */
static bool inside(const Validator *v, const char *what, const char *name) {
    return ORR_FAIL_IN(v->err, "%s '%s'", what, name ? name : "");
}

static bool check_name(const Validator *v, const char *name) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return REQUIRE(has_text(name), "it has no name") &&
           REQUIRE(!name[strspn(name, letters)] && name[0] > '9',
                   "a name holds only letters, digits and _, and starts with no digit");
}

static bool check_doc(const Validator *v, const char *doc) {
    return REQUIRE(!v->needs_docs || has_text(doc), "it has no doc");
}

static bool is_declared(const OrrRegistry *registry, OrrString name) {
    ORR_EACH_ITEM(item, registry) {
        if (orr_item_is_named(item, name))
            return true;
    }
    return false;
}

static bool check_usage(const Validator *v, const char *example, const char *see) {
    if (!v->needs_docs)
        return true;
    for (OrrString name; orr_see_next(&see, &name);)
        if (!REQUIRE(is_declared(v->registry, name), "its see-also '%.*s' does not exist",
                     (int)name.length, name.text))
            return false;
    return REQUIRE(has_text(example), "it has no example");
}

static bool check_listed(const Validator *v, const OrrObjectType *type) {
    ORR_EACH_ITEM(item, v->registry) {
        if (item->type == type)
            return true;
    }
    return REQUIRE(false, "the type '%s' is in no module's `types`", type->name ? type->name : "");
}

static bool check_type_of(const Validator *v, const OrrField *field) {
    for (int depth = 0; field->type == ORR_TYPE_LIST; field = field->item)
        if (!REQUIRE(field->item, "a list needs `item`") ||
            !REQUIRE(++depth < MAX_CHAIN, "its lists are nested too deeply"))
            return false;
    if (!REQUIRE(!field->limits || field->limits->min <= field->limits->max,
                 "its limits allow no value"))
        return false;
    switch (field->type) {
    case ORR_TYPE_ASSET:
        return REQUIRE(field->asset_kind, "its type needs `asset_kind`");
    case ORR_TYPE_ENUM:
    case ORR_TYPE_FLAGS:
        return REQUIRE(field->choices, "its type needs `choices`") &&
               REQUIRE(field->choices->is_flags == (field->type == ORR_TYPE_FLAGS),
                       "its type and the `is_flags` of its choices disagree") &&
               REQUIRE(!field->choices->is_flags || field->choices->value_count <= MAX_FLAGS,
                       "a flag set has at most %d values", MAX_FLAGS);
    case ORR_TYPE_OBJECT:
    case ORR_TYPE_RECORD:
        return REQUIRE(field->object, "its type needs `object`") &&
               REQUIRE((field->object->size == 0) == (field->type == ORR_TYPE_RECORD),
                       "an object's type has a size, and a record's has none") &&
               check_listed(v, field->object);
    default:
        return REQUIRE(field->type > ORR_TYPE_NONE && field->type <= ORR_TYPE_ANY,
                       "it has no type");
    }
}

static bool check_default(const Validator *v, const OrrField *field, Role role) {
    if (!field->default_value)
        return true;
    OrrValue value = *field->default_value;
    value.type = field->type;
    if (!REQUIRE(role == PARAMETER || role == RECORD_FIELD,
                 "only a function's parameter or a record's field can have a default") ||
        !REQUIRE(!(field->flags & ORR_FIELD_VARIADIC), "a variadic parameter has no default") ||
        !REQUIRE(value.type != ORR_TYPE_STRING || value.string.text, "its default has no text"))
        return false;
    if (orr_value_check(field, &value, v->err))
        return true;
    return ORR_FAIL_IN(v->err, "its default");
}

/* `size` is that of the struct that holds it. */
static bool check_storage(const Validator *v, const OrrField *field, size_t size) {
    size_t own = orr_type_size(field->type);
    size = field->auxiliary ? field->auxiliary->size : size;
    return field->get ||
           (REQUIRE(!field->set, "it has `set` but no `get`") &&
            REQUIRE(own, "its type cannot be stored in place, so it needs `get`") &&
            REQUIRE(own <= size && field->offset <= size - own, "it lies outside its struct"));
}

static bool check_field(const Validator *v, const OrrField *field, Role role, size_t size) {
    return check_name(v, field->name) && check_doc(v, field->doc) && check_type_of(v, field) &&
           check_default(v, field, role) && (role != STORED_FIELD || check_storage(v, field, size));
}

static bool check_order(const Validator *v, const OrrField *params, size_t i, size_t count) {
    return REQUIRE(i + 1 == count || !(params[i].flags & ORR_FIELD_VARIADIC),
                   "only the last parameter can be variadic") &&
           REQUIRE(i == 0 || !orr_field_is_optional(&params[i - 1]) ||
                       orr_field_is_optional(&params[i]),
                   "it is required, but follows an optional parameter");
}

static bool check_fields(const Validator *v, const OrrField *fields, size_t count, Role role,
                         size_t size) {
    const char *what = role < RESULT ? "parameter" : role == RESULT ? "result" : "field";
    if (!REQUIRE(fields || !count, "it has a `field_count` but no `fields`"))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!check_field(v, &fields[i], role, size) ||
            !REQUIRE(!orr_field_find(fields, i, fields[i].name), "the name is used twice") ||
            (role == PARAMETER && !check_order(v, fields, i, count)))
            return inside(v, what, fields[i].name);
    return true;
}

/* Takes in every entry that was filled in, so that one with no type cannot cut the list short. */
static bool check_signature(const Validator *v, const OrrField *fields, size_t most, Role role) {
    while (most && !fields[most - 1].type && !fields[most - 1].name)
        most--;
    return check_fields(v, fields, most, role, 0);
}

static bool check_function(const Validator *v, const OrrFunction *function) {
    int count = 0;
    for (const OrrFunction *form = function; form; form = form->overload)
        if (!REQUIRE(++count < MAX_CHAIN, "its overloads never end") ||
            !REQUIRE(form->name && strcmp(form->name, function->name) == 0,
                     "an overload has another name") ||
            !REQUIRE(form->call, "it has no body (`call`)") || !check_doc(v, form->doc) ||
            !check_usage(v, function->example, form->see) ||
            !check_signature(v, form->params, ORR_MAX_PARAMS, PARAMETER) ||
            !check_signature(v, form->results, ORR_MAX_RESULTS, RESULT))
            return false;
    return true;
}

static bool check_enum(const Validator *v, const OrrEnum *choices) {
    if (!REQUIRE(choices->values && choices->value_count, "it has no values"))
        return false;
    for (size_t i = 0; i < choices->value_count; i++) {
        const OrrChoice *value = &choices->values[i];
        bool ok = REQUIRE(has_text(value->name), "it has no name") && check_doc(v, value->doc);
        for (size_t j = 0; ok && j < i; j++)
            ok = REQUIRE(strcmp(value->name, choices->values[j].name) != 0,
                         "the name is used twice");
        if (!ok)
            return inside(v, "value", value->name);
    }
    return true;
}

static bool check_method(const Validator *v, const OrrObjectType *type, size_t index) {
    const OrrFunction *method = type->methods[index];
    bool ok = check_name(v, method->name) && check_function(v, method) &&
              REQUIRE(!orr_field_find(type->fields, type->field_count, method->name),
                      "a field has the same name");
    for (size_t i = 0; ok && i < index; i++)
        ok = REQUIRE(strcmp(type->methods[i]->name, method->name) != 0, "the name is used twice");
    return ok || inside(v, "method", method->name);
}

static bool check_object_type(const Validator *v, const OrrObjectType *type) {
    int depth = 0;
    for (const OrrObjectType *at = type; at->parent; at = at->parent)
        if (!REQUIRE(++depth < MAX_CHAIN, "its parents never end") ||
            !check_listed(v, at->parent) ||
            !REQUIRE(at->size && at->parent->size, "a record cannot have a parent, or be one") ||
            !REQUIRE(at->size >= at->parent->size,
                     "its struct must start with its parent's, but their sizes are %zu and %zu",
                     at->size, at->parent->size))
            return false;
    bool ok = check_fields(v, type->fields, type->field_count,
                           type->size ? STORED_FIELD : RECORD_FIELD, type->size) &&
              REQUIRE(type->size || !type->method_count, "a record cannot have methods");
    for (size_t i = 0; ok && i < type->method_count; i++)
        ok = REQUIRE(type->methods && type->methods[i], "it has fewer methods than it counts") &&
             check_method(v, type, i);
    return ok;
}

static bool check_kind(const Validator *v, const OrrItem *item) {
    switch (item->kind) {
    case ORR_KIND_FUNCTION:
        return check_function(v, item->function);
    case ORR_KIND_CALLBACK:
        return check_signature(v, item->callback->params, ORR_MAX_PARAMS, GIVEN_PARAMETER);
    case ORR_KIND_COMPONENT:
        return check_fields(v, item->component->fields, item->component->field_count, STORED_FIELD,
                            item->component->is_required ? 0 : item->component->size);
    case ORR_KIND_TYPE:
        return check_object_type(v, item->type);
    case ORR_KIND_VARIABLE:
        return check_field(v, &item->variable->field, STORED_FIELD, SIZE_MAX) &&
               REQUIRE(item->variable->field.get || item->user,
                       "it is stored in place, so its module needs a `user`");
    case ORR_KIND_CONSTANT: {
        const OrrValue *value = &item->constant->value;
        return REQUIRE(value->type > ORR_TYPE_NONE && value->type <= ORR_TYPE_COLOR,
                       "its value must be a boolean, number, string, vector, rotation or colour") &&
               REQUIRE(value->type != ORR_TYPE_STRING || value->string.text, "it has no text");
    }
    default:
        return check_enum(v, item->choices);
    }
}

/* The scopes that an item's name is in, as bits. A type may share its name with its constructor. */
static unsigned scopes_of(const OrrItem *item) {
    enum { GLOBALS = 1, TYPES = 2, ENTITY_MEMBERS = 4 };
    switch (item->kind) {
    case ORR_KIND_FUNCTION:
        return GLOBALS | (item->function->params[0].type == ORR_TYPE_ENTITY ? ENTITY_MEMBERS : 0);
    case ORR_KIND_COMPONENT:
        return TYPES | (item->component->is_settings ? GLOBALS : ENTITY_MEMBERS);
    case ORR_KIND_ENUM:
    case ORR_KIND_FLAGS:
    case ORR_KIND_TYPE:
        return TYPES;
    default:
        return GLOBALS;
    }
}

static bool check_item(const Validator *v, const OrrItem *item) {
    if (!check_name(v, item->name))
        return false;
    for (const OrrItem *other = v->registry->items.items; other < item; other++)
        if (strcmp(other->name, item->name) == 0 && (scopes_of(other) & scopes_of(item)))
            return REQUIRE(false, "the name is taken by an earlier %s", orr_kind_name(other->kind));
    bool is_enum = item->kind == ORR_KIND_ENUM || item->kind == ORR_KIND_FLAGS;
    return check_doc(v, item->doc) && (is_enum || check_usage(v, item->example, item->see)) &&
           check_kind(v, item);
}

bool orr_registry_validate(const OrrRegistry *registry, bool needs_docs, OrrError *err) {
    const Validator *v = &(Validator){registry, needs_docs, err};
    ORR_EACH_ITEM(item, registry) {
        if (!check_item(v, item))
            return inside(v, orr_kind_name(item->kind), item->name);
    }
    return true;
}
