/* Definitions for lua-language-server, which gives editors completion and type checks. */
#include "api/reference/reference.h"
#include "api/reference/type_names.h"

#include <string.h>

static const char properties[] = "---An entity script's settings, which AttachScript checks and "
                                 "puts in `self`. Each is a default,\n"
                                 "---or `{type =, default =, min =, max =, choices =, doc =}`.\n"
                                 "---@type table<string, any>\n"
                                 "Properties = {}\n\n";

static void put_docs(OrrText *out, const char *doc, const char *example, const char *see) {
    orr_put_lines(out, "---", doc);
    if (example) {
        orr_text_put(out, "---\n---```lua\n");
        orr_put_lines(out, "---", example);
        orr_text_put(out, "---```\n");
    }
    if (see)
        orr_text_printf(out, "---\n---See also: %s\n", see);
}

/* Lua's keywords cannot name a parameter. */
static void put_name(OrrText *out, const OrrField *param) {
    static const char *const keywords[] = {"end", "function", "in", "local", "repeat", "until"};
    orr_text_put(out, param->flags & ORR_FIELD_VARIADIC ? "..." : param->name);
    for (size_t i = 0; i < ORR_COUNT(keywords); i++)
        orr_text_add(out, "_", strcmp(param->name, keywords[i]) == 0);
}

static const char *optional_mark(const OrrField *field) {
    return orr_field_is_optional(field) && !(field->flags & ORR_FIELD_VARIADIC) ? "?" : "";
}

/* A function's type is bracketed, or it would take what follows for more results. */
static void put_type(OrrText *out, const OrrField *field, OrrDirection direction) {
    orr_text_add(out, "(", field->signature != NULL);
    orr_put_type(out, field, direction);
    orr_text_add(out, ")", field->signature != NULL);
}

static void put_tag(OrrText *out, const char *tag, const OrrField *field, OrrDirection direction,
                    const OrrComponentType *component) {
    orr_text_printf(out, "---@%s ", tag);
    if (strcmp(tag, "param") == 0)
        put_name(out, field);
    else
        orr_text_put(out, field->name);
    orr_text_printf(out, "%s ", optional_mark(field));
    put_type(out, field, direction);
    orr_text_put(out, " # ");
    orr_put_field_doc(out, field, component);
    orr_text_put(out, "\n");
}

/* The parameters that may be given as separate numbers, as bits. */
static unsigned spreadable(const OrrFunction *form, size_t first) {
    unsigned bits = 0;
    for (size_t i = first; i < ORR_MAX_PARAMS; i++)
        if (form->params[i].type == ORR_TYPE_VEC3 || form->params[i].type == ORR_TYPE_COLOR)
            bits |= 1U << i;
    return bits;
}

static void put_spread_param(OrrText *out, const OrrField *param, OrrType next, bool is_alone) {
    const char *parts = param->type == ORR_TYPE_VEC3 ? "xyz" : "rgb";
    const char *prefix = is_alone ? "" : param->name, *joint = is_alone ? "" : "_";
    for (int i = 0; i < 3; i++)
        orr_text_printf(out, "%s%s%s%c: number", i ? ", " : "", prefix, joint, parts[i]);
    if (param->type == ORR_TYPE_COLOR && (next == ORR_TYPE_NONE || next == ORR_TYPE_FLOAT))
        orr_text_printf(out, ", %s%sa?: number", prefix, joint);
}

/* The form with the parameters in `spread` as separate numbers. */
static void put_overload(OrrText *out, const OrrFunction *form, const char *owner,
                         unsigned spread) {
    size_t first = owner != NULL, count = orr_field_count(form->params, ORR_MAX_PARAMS);
    orr_text_printf(out, "---@overload fun(%s%s", owner ? "self: " : "", owner ? owner : "");
    for (size_t i = first; i < count; i++) {
        const OrrField *param = &form->params[i];
        orr_text_put(out, i ? ", " : "");
        if (spread >> i & 1) {
            put_spread_param(out, param, i + 1 < count ? param[1].type : ORR_TYPE_NONE,
                             spreadable(form, first) == 1U << i);
        } else {
            put_name(out, param);
            orr_text_printf(out, "%s: ", spread >> i ? "" : optional_mark(param));
            put_type(out, param, ORR_FROM_SCRIPT);
        }
    }
    orr_text_put(out, ")");
    for (size_t i = 0; i < orr_field_count(form->results, ORR_MAX_RESULTS); i++) {
        orr_text_put(out, i ? ", " : ": ");
        put_type(out, &form->results[i], ORR_TO_SCRIPT);
    }
    orr_text_put(out, "\n");
}

static void put_definition(OrrText *out, const char *owner, const char *name,
                           const OrrField *params) {
    size_t first = owner != NULL;
    orr_text_printf(out, "function %s%s%s(", owner ? owner : "", owner ? "Class:" : "", name);
    for (size_t i = first; i < orr_field_count(params, ORR_MAX_PARAMS); i++) {
        orr_text_put(out, i > first ? ", " : "");
        put_name(out, &params[i]);
    }
    orr_text_put(out, ") end\n\n");
}

/* `owner` names the type that it is a method of, or is NULL. */
static void put_form(OrrText *out, const OrrFunction *function, const OrrFunction *form,
                     const char *owner) {
    put_docs(out, form->doc, function->example, function->see);
    for (size_t i = owner != NULL; i < orr_field_count(form->params, ORR_MAX_PARAMS); i++)
        put_tag(out, "param", &form->params[i], ORR_FROM_SCRIPT, NULL);
    for (size_t i = 0; i < orr_field_count(form->results, ORR_MAX_RESULTS); i++) {
        orr_text_put(out, "---@return ");
        put_type(out, &form->results[i], ORR_TO_SCRIPT);
        orr_text_printf(out, " %s # %s\n", form->results[i].name, form->results[i].doc);
    }
    unsigned all = spreadable(form, owner != NULL);
    for (unsigned spread = all; spread; spread = (spread - 1) & all)
        put_overload(out, form, owner, spread);
    put_definition(out, owner, form->name, form->params);
}

static void put_function(OrrText *out, const OrrFunction *function, const char *owner) {
    for (const OrrFunction *form = function; form; form = form->overload)
        put_form(out, function, form, owner);
}

static void put_callback(OrrText *out, const OrrCallback *callback) {
    put_docs(out, callback->doc, callback->example, callback->see);
    orr_text_put(out, "---\n---Define it, and the engine calls it. In an entity script it takes "
                      "`self` first.\n");
    for (size_t i = 0; i < orr_field_count(callback->params, ORR_MAX_PARAMS); i++)
        put_tag(out, "param", &callback->params[i], ORR_TO_SCRIPT, NULL);
    put_definition(out, NULL, callback->name, callback->params);
}

/* The server tries an operator on either operand, so a form with the type on the right is implied.
 */
static void put_operators(OrrText *out, const OrrObjectType *type, const OrrFunction *function) {
    for (const OrrFunction *form = function; form; form = form->overload) {
        const OrrField *left = &form->params[0];
        bool is_comparison = form->results[0].type == ORR_TYPE_BOOL;
        if (is_comparison || (left->object != type && left->type != type->builtin))
            continue;
        orr_text_printf(out, "---@operator %s", form->name + 2);
        if (form->params[1].type) {
            orr_text_put(out, "(");
            put_type(out, &form->params[1], ORR_TO_SCRIPT); /* Looser ones would overlap. */
            orr_text_put(out, ")");
        }
        orr_text_put(out, ": ");
        put_type(out, &form->results[0], ORR_TO_SCRIPT);
        orr_text_put(out, "\n");
    }
}

/* Components are not marked optional: a script that names one nearly always knows that it is there.
 */
static void put_entity_members(OrrText *out, const OrrRegistry *registry) {
    for (size_t i = 0; i < registry->components.count; i++) {
        const OrrComponentType *type = registry->components.items[i];
        if (!type->is_settings && !type->primary)
            orr_text_printf(out, "---@field %s %s # %s%s\n", type->name, type->name, type->doc,
                            type->is_required ? "" : " Nil if the entity has none.");
    }
    orr_text_put(out, "local EntityClass = {}\n\n");
    ORR_EACH_ITEM(item, registry) {
        const OrrFunction *form = item->kind == ORR_KIND_FUNCTION ? item->function : NULL;
        for (; form; form = form->overload)
            if (form->params[0].type == ORR_TYPE_ENTITY)
                put_form(out, item->function, form, "Entity");
    }
}

static void put_class(OrrText *out, const OrrRegistry *registry, const OrrObjectType *type) {
    orr_text_printf(out, "---@class %s%s%s\n", type->name, type->parent ? ": " : "",
                    type->parent ? type->parent->name : "");
    if (type->builtin == ORR_TYPE_ENTITY) {
        put_entity_members(out, registry);
        return;
    }
    for (size_t i = 0; i < type->field_count; i++)
        put_tag(out, "field", &type->fields[i],
                orr_field_direction(registry, type, &type->fields[i]), NULL);
    for (size_t i = 0; i < type->method_count; i++)
        if (orr_function_is_operator(type->methods[i]))
            put_operators(out, type, type->methods[i]);
    if (type->method_count)
        orr_text_printf(out, "local %sClass = {}\n", type->name);
    orr_text_put(out, "\n");
    for (size_t i = 0; i < type->method_count; i++)
        if (!orr_function_is_operator(type->methods[i]))
            put_function(out, type->methods[i], type->name);
}

static void put_component(OrrText *out, const OrrComponentType *component) {
    orr_text_printf(out, "---@class %s\n", component->name);
    for (size_t i = 0; i < component->field_count; i++)
        put_tag(out, "field", &component->fields[i],
                orr_field_direction(NULL, NULL, &component->fields[i]), component);
    if (component->is_settings) /* Declared apart, or the server would let scripts add fields. */
        orr_text_printf(out, "\n---%s\n---@type %s\n%s = nil\n", component->doc, component->name,
                        component->name);
    orr_text_put(out, "\n");
}

static void put_global(OrrText *out, const char *name, const OrrField *field,
                       OrrDirection direction) {
    orr_text_put(out, "---@type ");
    put_type(out, field, direction);
    orr_text_printf(out, "\n%s = nil\n\n", name);
}

static void put_enum(OrrText *out, const OrrEnum *choices) {
    orr_text_printf(out, "---@alias %s\n", choices->name);
    for (size_t i = 0; i < choices->value_count; i++) {
        orr_text_put(out, "---| ");
        orr_text_quote(out, choices->values[i].name);
        orr_text_printf(out, " # %s\n", choices->values[i].doc);
    }
    orr_text_put(out, "\n");
}

static void put_item(OrrText *out, const OrrRegistry *registry, const OrrItem *item) {
    if (item->kind != ORR_KIND_FUNCTION && item->kind != ORR_KIND_CALLBACK)
        put_docs(out, item->doc, item->example, item->see);
    switch (item->kind) {
    case ORR_KIND_FUNCTION:
        put_function(out, item->function, NULL);
        break;
    case ORR_KIND_CALLBACK:
        put_callback(out, item->callback);
        break;
    case ORR_KIND_COMPONENT:
        put_component(out, item->component);
        break;
    case ORR_KIND_TYPE:
        put_class(out, registry, item->type);
        break;
    case ORR_KIND_VARIABLE:
        put_global(out, item->name, &item->variable->field,
                   orr_field_direction(NULL, NULL, &item->variable->field));
        break;
    case ORR_KIND_CONSTANT:
        put_global(out, item->name, &(OrrField){.type = item->constant->value.type}, ORR_TO_SCRIPT);
        break;
    default:
        put_enum(out, item->choices);
    }
}

void orr_write_stubs(const OrrRegistry *registry, OrrText *out) {
    orr_text_put(out, "---@meta\n" ORR_GENERATED_MARK "\n");
    for (size_t i = 0; i < ORR_ALIAS_COUNT; i++)
        orr_text_printf(out, "---%s\n---@alias %s %s\n\n", orr_aliases[i].doc, orr_aliases[i].name,
                        orr_aliases[i].type);
    orr_text_put(out, properties);
    ORR_EACH_ITEM(item, registry) {
        put_item(out, registry, item);
    }
    out->data[--out->length] = '\0'; /* Every definition ends with a blank line. */
}
