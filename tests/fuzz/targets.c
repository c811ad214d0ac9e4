#include "targets.h"
#include "orrery.h"
#include "reflect/field.h"

#include <stdio.h>
#include <string.h>

#define GROUP "Fuzzer"

static void add_forms(Targets *targets, Target target, const OrrFunction *function) {
    target.name = function->name;
    target.example = function->example ? function->example : target.example;
    for (const OrrFunction *form = function; form; form = form->overload) {
        target.params = form->params;
        target.param_count = orr_field_count(form->params, ORR_MAX_PARAMS);
        ORR_PUSH(targets->list, target);
    }
}

static void add_fields(Targets *targets, Target target, const OrrField *fields, size_t count) {
    for (size_t i = 0; i < count; i++) {
        target.name = fields[i].name;
        target.params = &fields[i];
        target.param_count = 1;
        ORR_PUSH(targets->list, target);
    }
}

static void add_item(Targets *targets, const OrrItem *item) {
    Target target = {
        .owner = item->name, .name = item->name, .example = item->example ? item->example : ""};
    if (item->kind == ORR_KIND_FUNCTION) {
        target.kind = "function";
        add_forms(targets, target, item->function);
    } else if (item->kind == ORR_KIND_CALLBACK) {
        target.kind = "callback";
        ORR_PUSH(targets->list, target);
    } else if (item->kind == ORR_KIND_VARIABLE) {
        target.kind = "variable";
        add_fields(targets, target, &item->variable->field, 1);
    } else if (item->kind == ORR_KIND_COMPONENT) {
        target.kind = item->component->is_settings ? "setting" : "component";
        add_fields(targets, target, item->component->fields, item->component->field_count);
    } else if (item->kind == ORR_KIND_TYPE && item->type->size) {
        target.kind = "field";
        add_fields(targets, target, item->type->fields, item->type->field_count);
        target.kind = "method";
        for (size_t i = 0; i < item->type->method_count; i++)
            add_forms(targets, target, item->type->methods[i]);
    }
}

void targets_collect(Targets *targets, const OrrRegistry *registry) {
    if (targets->list.count)
        return;
    for (size_t i = 0; i < registry->items.count; i++)
        if (strcmp(registry->items.items[i].group, GROUP) != 0)
            add_item(targets, &registry->items.items[i]);
}

/* A list, or a record of keys and values in turn, with room for `count` values. */
static OrrValue *new_table(OrrCall *call, OrrType type, size_t count, OrrValue *out) {
    OrrError err;
    OrrValue *items = orr_call_alloc(call, count, sizeof *items, &err);
    *out = (OrrValue){.type = type, .list = {items, count}};
    return items;
}

static OrrValue record_of(OrrCall *call, const char *const *keys, const OrrValue *values,
                          size_t count) {
    OrrValue record, *items = new_table(call, ORR_TYPE_RECORD, count * 2, &record);
    for (size_t i = 0; i < count; i++) {
        items[i * 2] = orr_string_value(keys[i]);
        items[i * 2 + 1] = values[i];
    }
    return record;
}

static OrrValue boolean(bool value) {
    return (OrrValue){.type = ORR_TYPE_BOOL, .boolean = value};
}

static const char *type_name(const OrrField *field) {
    static const char *const names[ORR_TYPE_ANY + 1] = {
        [ORR_TYPE_BOOL] = "boolean",  [ORR_TYPE_INT] = "integer",
        [ORR_TYPE_FLOAT] = "number",  [ORR_TYPE_DOUBLE] = "number",
        [ORR_TYPE_STRING] = "string", [ORR_TYPE_VEC3] = "Vec3",
        [ORR_TYPE_QUAT] = "Quat",     [ORR_TYPE_COLOR] = "Color",
        [ORR_TYPE_ENUM] = "enum",     [ORR_TYPE_FLAGS] = "flags",
        [ORR_TYPE_ENTITY] = "Entity", [ORR_TYPE_TEXTURE] = "Texture",
        [ORR_TYPE_MESH] = "string",   [ORR_TYPE_ENVIRONMENT] = "string",
        [ORR_TYPE_SHADER] = "string", [ORR_TYPE_ASSET] = "string",
        [ORR_TYPE_RECORD] = "record", [ORR_TYPE_LIST] = "list",
        [ORR_TYPE_TABLE] = "table",   [ORR_TYPE_FUNCTION] = "function"};
    if (field->type == ORR_TYPE_OBJECT)
        return field->object->name;
    return names[field->type] ? names[field->type] : "any";
}

/* `depth` ends the description of a record that holds its own kind. */
static OrrValue describe_fields(OrrCall *call, const OrrField *fields, size_t count, int depth) {
    static const char *const keys[] = {"name", "type", "optional", "variadic",
                                       "min",  "max",  "choices",  "parts"};
    enum { MIN = 4, MAX, CHOICES, PARTS };
    OrrValue list, *items = new_table(call, ORR_TYPE_LIST, depth ? count : 0, &list);
    for (size_t i = 0; i < list.list.count; i++) {
        const OrrField *field = &fields[i];
        OrrValue values[ORR_COUNT(keys)] = {
            orr_string_value(field->name ? field->name : ""), orr_string_value(type_name(field)),
            boolean(orr_field_is_optional(field)), boolean(field->flags & ORR_FIELD_VARIADIC)};
        if (field->limits) {
            values[MIN] = (OrrValue){.type = ORR_TYPE_DOUBLE, .f64 = field->limits->min};
            values[MAX] = (OrrValue){.type = ORR_TYPE_DOUBLE, .f64 = field->limits->max};
        }
        size_t choice_count = field->choices ? field->choices->value_count : 0;
        OrrValue *choices = new_table(call, ORR_TYPE_LIST, choice_count, &values[CHOICES]);
        for (size_t j = 0; j < choice_count; j++)
            choices[j] = orr_string_value(field->choices->values[j].name);
        if (field->type == ORR_TYPE_LIST)
            values[PARTS] = describe_fields(call, field->item, 1, depth - 1);
        if (field->type == ORR_TYPE_RECORD)
            values[PARTS] =
                describe_fields(call, field->object->fields, field->object->field_count, depth - 1);
        items[i] = record_of(call, keys, values, ORR_COUNT(keys));
    }
    return list;
}

static bool list_targets(OrrCall *call, ORR_UNUSED const OrrValue *args, ORR_UNUSED OrrError *err) {
    static const char *const keys[] = {"kind", "owner", "name", "example", "params"};
    const Targets *targets = call->user;
    OrrValue *items = new_table(call, ORR_TYPE_LIST, targets->list.count, &call->results[0]);
    for (size_t i = 0; i < targets->list.count; i++) {
        const Target *target = &targets->list.items[i];
        const OrrValue values[] = {orr_string_value(target->kind), orr_string_value(target->owner),
                                   orr_string_value(target->name),
                                   orr_string_value(target->example),
                                   describe_fields(call, target->params, target->param_count, 4)};
        items[i] = record_of(call, keys, values, ORR_COUNT(keys));
    }
    return true;
}

static bool get_edition_path(OrrCall *call, ORR_UNUSED const OrrValue *args,
                             ORR_UNUSED OrrError *err) {
    call->results[0] = orr_string_value(((const Targets *)call->user)->edition_path);
    return true;
}

static bool trace(OrrCall *call, const OrrValue *args, ORR_UNUSED OrrError *err) {
    call->results[0].boolean = ((const Targets *)call->user)->is_verbose;
    if (args[0].type)
        puts(args[0].string.text);
    return true;
}

static bool count(OrrCall *call, const OrrValue *args, ORR_UNUSED OrrError *err) {
    Target *target = &((Targets *)call->user)->list.items[args[0].integer - 1];
    target->calls++;
    target->accepted += args[1].boolean;
    return true;
}

static const OrrFunction *const functions[] = {
    &(const OrrFunction){.name = "FuzzTargets",
                         .call = list_targets,
                         .results = {{.name = "targets", .type = ORR_TYPE_ANY}}},
    &(const OrrFunction){.name = "FuzzEditionPath",
                         .call = get_edition_path,
                         .results = {{.name = "path", .type = ORR_TYPE_STRING}}},
    &(const OrrFunction){
        .name = "FuzzTrace",
        .call = trace,
        .params = {{.name = "line", .type = ORR_TYPE_STRING, .flags = ORR_FIELD_OPTIONAL}},
        .results = {{.name = "isWanted", .type = ORR_TYPE_BOOL}}},
    &(const OrrFunction){.name = "FuzzCount",
                         .call = count,
                         .params = {{.name = "target", .type = ORR_TYPE_INT},
                                    {.name = "wasAccepted", .type = ORR_TYPE_BOOL}}},
    NULL};

OrrModule targets_module(Targets *targets) {
    return (OrrModule){.group = GROUP, .functions = functions, .user = targets};
}
