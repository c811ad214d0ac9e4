/* The declarations as JSON, for other people's tools. docs/editor-setup.md describes it. */
#include "api/reference.h"
#include "api/type_names.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Takes `value`. NULL leaves the key out. */
static void set(json_t *object, const char *key, json_t *value) {
    if (value)
        json_object_set_new(object, key, value);
}

static json_t *take_text(OrrText *text) {
    json_t *string = json_string(orr_text_string(text));
    orr_text_free(text);
    return string;
}

/* NULL for an infinity. */
static json_t *number(double value) {
    return value == floor(value) && fabs(value) < 1e15 ? json_integer((json_int_t)value)
                                                       : json_real(value);
}

json_t *orr_default_to_json(const OrrField *field, const OrrValue *value) {
    OrrText text = {0};
    orr_put_value(&text, field, value);
    if (text.data[0] == '{') { /* Lua's lists are JSON's in other brackets. */
        text.data[0] = '[';
        text.data[text.length - 1] = ']';
    }
    json_t *json = json_loads(text.data, JSON_DECODE_ANY, NULL); /* NULL for nil. */
    orr_text_free(&text);
    return json;
}

static json_t *type_of(const OrrField *field, OrrDirection direction) {
    OrrText text = {0};
    orr_put_type(&text, field, direction);
    return take_text(&text);
}

static json_t *named(const char *name, const char *doc) {
    return json_pack("{ssss}", "name", name, "doc", doc);
}

static json_t *describe_field(json_t *json, const OrrField *field, OrrDirection direction,
                              const OrrComponentType *component) {
    OrrValue value = orr_field_default(field, component);
    set(json, "type", type_of(field, direction));
    set(json, "default", orr_default_to_json(field, &value));
    set(json, "min", field->limits ? number(field->limits->min) : NULL);
    set(json, "max", field->limits ? number(field->limits->max) : NULL);
    set(json, "unit", json_string(field->unit));
    set(json, "optional", orr_field_is_optional(field) ? json_true() : NULL);
    set(json, "variadic", field->flags & ORR_FIELD_VARIADIC ? json_true() : NULL);
    set(json, "readOnly", orr_field_is_read_only(field) ? json_true() : NULL);
    return json;
}

static void append_field(json_t *list, const OrrField *field, OrrDirection direction,
                         const OrrComponentType *component) {
    json_array_append_new(
        list, describe_field(named(field->name, field->doc), field, direction, component));
}

static json_t *add_list(json_t *object, const char *key) {
    json_t *list = json_array();
    set(object, key, list);
    return list;
}

static void add_signature(json_t *list, const OrrField *fields, size_t most,
                          OrrDirection direction) {
    for (size_t i = 0; i < orr_field_count(fields, most); i++)
        append_field(list, &fields[i], direction, NULL);
}

static void describe_usage(json_t *json, const char *example, const char *see) {
    set(json, "example", json_string(example));
    json_t *names = add_list(json, "see");
    while (see && *(see += strspn(see, " "))) {
        size_t length = strcspn(see, " ");
        json_array_append_new(names, json_stringn(see, length));
        see += length;
    }
}

static json_t *describe_form(json_t *json, const OrrFunction *form, const OrrObjectType *owner) {
    OrrText signature = {0};
    orr_put_signature(&signature, form, owner);
    set(json, "signature", take_text(&signature));
    add_signature(add_list(json, "params"), form->params, ORR_MAX_PARAMS, ORR_FROM_SCRIPT);
    add_signature(add_list(json, "results"), form->results, ORR_MAX_RESULTS, ORR_TO_SCRIPT);
    return json;
}

static json_t *describe_function(json_t *json, const OrrFunction *function,
                                 const OrrObjectType *owner) {
    describe_form(json, function, owner);
    json_t *overloads = add_list(json, "overloads");
    for (const OrrFunction *form = function->overload; form; form = form->overload)
        json_array_append_new(overloads, describe_form(named(form->name, form->doc), form, owner));
    return json;
}

static void describe_type(json_t *json, const OrrRegistry *registry, const OrrObjectType *type) {
    set(json, "parent", type->parent ? json_string(type->parent->name) : NULL);
    json_t *fields = add_list(json, "fields"), *methods = add_list(json, "methods");
    for (const OrrField *field = type->fields; field != type->fields + type->field_count; field++)
        append_field(fields, field, orr_field_direction(registry, type, field), NULL);
    for (size_t i = 0; i < type->method_count; i++) {
        const OrrFunction *method = type->methods[i];
        json_t *entry = named(method->name, method->doc);
        describe_usage(entry, method->example, method->see);
        json_array_append_new(methods, describe_function(entry, method, type));
    }
}

static void describe_component(json_t *json, const OrrComponentType *component) {
    set(json, "settings", json_boolean(component->is_settings));
    json_t *fields = add_list(json, "fields");
    for (size_t i = 0; i < component->field_count; i++)
        append_field(fields, &component->fields[i],
                     orr_field_direction(NULL, NULL, &component->fields[i]), component);
}

static void describe_enum(json_t *json, const OrrEnum *choices) {
    json_t *values = add_list(json, "values");
    for (size_t i = 0; i < choices->value_count; i++)
        json_array_append_new(values, named(choices->values[i].name, choices->values[i].doc));
}

static json_t *describe_item(const OrrRegistry *registry, const OrrItem *item) {
    json_t *json = named(item->name, item->doc);
    set(json, "group", json_string(item->group));
    describe_usage(json, item->example, item->see);
    switch (item->kind) {
    case ORR_KIND_FUNCTION:
        set(json, "method", json_boolean(orr_function_is_method(item->function)));
        describe_function(json, item->function, NULL);
        break;
    case ORR_KIND_CALLBACK:
        add_signature(add_list(json, "params"), item->callback->params, ORR_MAX_PARAMS,
                      ORR_TO_SCRIPT);
        break;
    case ORR_KIND_COMPONENT:
        describe_component(json, item->component);
        break;
    case ORR_KIND_TYPE:
        describe_type(json, registry, item->type);
        break;
    case ORR_KIND_VARIABLE:
        describe_field(json, &item->variable->field,
                       orr_field_direction(NULL, NULL, &item->variable->field), NULL);
        break;
    case ORR_KIND_CONSTANT:
        set(json, "type", type_of(&(OrrField){.type = item->constant->value.type}, ORR_TO_SCRIPT));
        set(json, "value", orr_default_to_json(NULL, &item->constant->value));
        break;
    default:
        describe_enum(json, item->choices);
    }
    return json;
}

void orr_write_json(const OrrRegistry *registry, OrrText *out) {
    static const char *const keys[ORR_KIND_COUNT] = {
        [ORR_KIND_FUNCTION] = "functions",   [ORR_KIND_CALLBACK] = "callbacks",
        [ORR_KIND_COMPONENT] = "components", [ORR_KIND_ENUM] = "enums",
        [ORR_KIND_FLAGS] = "flags",          [ORR_KIND_TYPE] = "types",
        [ORR_KIND_VARIABLE] = "variables",   [ORR_KIND_CONSTANT] = "constants",
    };
    json_t *root = json_object();
    for (size_t i = 0; i < ORR_KIND_COUNT; i++)
        add_list(root, keys[i]);
    ORR_EACH_ITEM(item, registry) {
        json_array_append_new(json_object_get(root, keys[item->kind]),
                              describe_item(registry, item));
    }
    char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(7));
    orr_text_printf(out, "%s\n", text ? text : "");
    free(text);
    json_decref(root);
}
