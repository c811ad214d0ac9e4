#include "reflect/registry.h"

#include <stdlib.h>
#include <string.h>

typedef struct Adding {
    OrrRegistry *registry;
    const OrrModule *module;
    void *user;
} Adding;

#define ADD(adding, item_kind, member, from)                                                       \
    add(adding, (OrrItem){.kind = (item_kind),                                                     \
                          .member = (from),                                                        \
                          .name = (from)->name,                                                    \
                          .doc = (from)->doc,                                                      \
                          .example = (from)->example,                                              \
                          .see = (from)->see})

static void add(const Adding *adding, OrrItem item) {
    item.group = adding->module->group;
    item.group_doc = adding->module->doc;
    item.user = adding->user;
    ORR_PUSH(adding->registry->items, item);
}

static void add_enum(const Adding *adding, const OrrEnum *choices) {
    ORR_EACH_ITEM(item, adding->registry) {
        if (item->choices == choices)
            return;
    }
    add(adding, (OrrItem){.kind = choices->is_flags ? ORR_KIND_FLAGS : ORR_KIND_ENUM,
                          .choices = choices,
                          .name = choices->name,
                          .doc = choices->doc});
}

static void add_enums(const Adding *adding, const OrrField *fields, size_t count) {
    for (size_t i = 0; fields && i < count; i++)
        for (const OrrField *field = &fields[i]; field; field = field->item)
            if (field->choices)
                add_enum(adding, field->choices);
}

static void add_function_enums(const Adding *adding, const OrrFunction *function) {
    for (; function; function = function->overload) {
        add_enums(adding, function->params, ORR_MAX_PARAMS);
        add_enums(adding, function->results, ORR_MAX_RESULTS);
    }
}

#define EACH(item, list) for (__typeof__(*(list)) *(item) = (list); (item) && *(item); (item)++)

void orr_registry_add(OrrRegistry *registry, const OrrModule *module, void *user) {
    const Adding *adding = &(Adding){registry, module, user};
    EACH(function, module->functions) {
        ADD(adding, ORR_KIND_FUNCTION, function, *function);
        add_function_enums(adding, *function);
    }
    EACH(callback, module->callbacks) {
        ADD(adding, ORR_KIND_CALLBACK, callback, *callback);
        add_enums(adding, (*callback)->params, ORR_MAX_PARAMS);
    }
    EACH(component, module->components) {
        ORR_PUSH(registry->components, *component);
        if ((*component)->primary)
            continue;
        ADD(adding, ORR_KIND_COMPONENT, component, *component);
        add_enums(adding, (*component)->fields, (*component)->field_count);
    }
    EACH(type, module->types) {
        ADD(adding, ORR_KIND_TYPE, type, *type);
        add_enums(adding, (*type)->fields, (*type)->field_count);
        for (size_t i = 0; (*type)->methods && i < (*type)->method_count; i++)
            add_function_enums(adding, (*type)->methods[i]);
    }
    EACH(variable, module->variables) {
        const OrrField *field = &(*variable)->field;
        add(adding, (OrrItem){.kind = ORR_KIND_VARIABLE,
                              .variable = *variable,
                              .name = field->name,
                              .doc = field->doc,
                              .example = (*variable)->example,
                              .see = (*variable)->see});
        add_enums(adding, field, 1);
    }
    EACH(constant, module->constants) {
        ADD(adding, ORR_KIND_CONSTANT, constant, *constant);
    }
}

void orr_registry_free(OrrRegistry *registry) {
    free(registry->items.items);
    free(registry->components.items);
    *registry = (OrrRegistry){0};
}

const OrrItem *orr_registry_find(const OrrRegistry *registry, OrrKind kind, const char *name) {
    ORR_EACH_ITEM(item, registry) {
        if (item->kind == kind && item->name && strcmp(item->name, name) == 0)
            return item;
    }
    return NULL;
}

const char *orr_kind_name(OrrKind kind) {
    static const char *const names[ORR_KIND_COUNT] = {
        "function", "callback", "component", "enum", "flag set", "type", "variable", "constant"};
    return names[kind];
}

bool orr_item_is_in_group(const OrrItem *item, const char *group) {
    return item->group && group && strcmp(item->group, group) == 0;
}

bool orr_item_starts_group(const OrrRegistry *registry, const OrrItem *item) {
    for (const OrrItem *earlier = registry->items.items; earlier < item; earlier++)
        if (orr_item_is_in_group(earlier, item->group))
            return false;
    return item->group;
}

bool orr_item_has_constructor(const OrrRegistry *registry, const OrrItem *item) {
    return item->kind == ORR_KIND_TYPE &&
           orr_registry_find(registry, ORR_KIND_FUNCTION, item->name);
}

bool orr_see_next(const char **see, OrrString *name) {
    if (!*see)
        return false;
    name->text = *see + strspn(*see, " ");
    name->length = strcspn(name->text, " ");
    *see = name->text + name->length;
    return name->length;
}

bool orr_item_is_named(const OrrItem *item, OrrString name) {
    return item->name && strncmp(item->name, name.text, name.length) == 0 &&
           !item->name[name.length];
}
