/* The declarations as JSON, for other people's tools. docs/editor-setup.md describes it. */
#include "api/reference/json.h"
#include "api/reference/reference.h"
#include "api/reference/type_names.h"

static json_t *take_text(OrrText *text) {
    json_t *string = json_string(orr_text_string(text));
    orr_text_free(text);
    return string;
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
    with(json, "type", type_of(field, direction));
    with(json, "default", orr_json_of_default(field, &value));
    with(json, "min", field->limits ? orr_json_of_number(field->limits->min) : NULL);
    with(json, "max", field->limits ? orr_json_of_number(field->limits->max) : NULL);
    with(json, "unit", json_string(field->unit));
    with(json, "optional", orr_field_is_optional(field) ? json_true() : NULL);
    with(json, "variadic", field->flags & ORR_FIELD_VARIADIC ? json_true() : NULL);
    with(json, "readOnly", orr_field_is_read_only(field) ? json_true() : NULL);
    return json;
}

static void append_field(json_t *list, const OrrField *field, OrrDirection direction,
                         const OrrComponentType *component) {
    json_array_append_new(
        list, describe_field(named(field->name, field->doc), field, direction, component));
}

static json_t *add_list(json_t *object, const char *key) {
    json_t *list = json_array();
    with(object, key, list);
    return list;
}

static void add_signature(json_t *list, const OrrField *fields, size_t most,
                          OrrDirection direction) {
    for (size_t i = 0; i < orr_field_count(fields, most); i++)
        append_field(list, &fields[i], direction, NULL);
}

static void describe_usage(json_t *json, const char *example, const char *see) {
    with(json, "example", json_string(example));
    json_t *names = add_list(json, "see");
    for (OrrString name; orr_see_next(&see, &name);)
        json_array_append_new(names, json_stringn(name.text, name.length));
}

static json_t *describe_form(json_t *json, const OrrFunction *form, const OrrObjectType *owner) {
    OrrText signature = {0};
    orr_put_signature(&signature, form, owner);
    with(json, "signature", take_text(&signature));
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
    with(json, "parent", type->parent ? json_string(type->parent->name) : NULL);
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
    with(json, "settings", json_boolean(component->is_settings));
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
    with(json, "group", json_string(item->group));
    describe_usage(json, item->example, item->see);
    switch (item->kind) {
    case ORR_KIND_FUNCTION:
        with(json, "method", json_boolean(orr_function_is_method(item->function)));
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
        with(json, "type", type_of(&(OrrField){.type = item->constant->value.type}, ORR_TO_SCRIPT));
        with(json, "value", orr_json_of_default(NULL, &item->constant->value));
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
    orr_put_json(out, root);
}
