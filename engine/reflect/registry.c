#include "reflect/registry.h"

#include <stdlib.h>
#include <string.h>

/* A declaration's item, as yet with nothing of its module. */
#define ITEM(item_kind, member, from)                                                              \
    ((OrrItem){.kind = (item_kind),                                                                \
               .member = (from),                                                                   \
               .name = (from)->name,                                                               \
               .doc = (from)->doc,                                                                 \
               .example = (from)->example,                                                         \
               .see = (from)->see})

static void add_enum(OrrRegistry *registry, const OrrEnum *choices) {
    ORR_EACH_ITEM(item, registry) {
        if (item->choices == choices)
            return;
    }
    ORR_PUSH(registry->items, (OrrItem){.kind = choices->is_flags ? ORR_KIND_FLAGS : ORR_KIND_ENUM,
                                        .choices = choices,
                                        .name = choices->name,
                                        .doc = choices->doc});
}

static void add_enums(OrrRegistry *registry, const OrrField *fields, size_t count) {
    for (size_t i = 0; fields && i < count; i++)
        for (const OrrField *field = &fields[i]; field; field = field->item)
            if (field->choices)
                add_enum(registry, field->choices);
}

static void add_function_enums(OrrRegistry *registry, const OrrFunction *function) {
    for (; function; function = function->overload) {
        add_enums(registry, function->params, ORR_MAX_PARAMS);
        add_enums(registry, function->results, ORR_MAX_RESULTS);
    }
}

#define EACH(item, list) for (__typeof__(*(list)) *(item) = (list); (item) && *(item); (item)++)

void orr_registry_add(OrrRegistry *registry, const OrrModule *module, void *user) {
    size_t first = registry->items.count;
    EACH(function, module->functions) {
        ORR_PUSH(registry->items, ITEM(ORR_KIND_FUNCTION, function, *function));
        add_function_enums(registry, *function);
    }
    EACH(callback, module->callbacks) {
        ORR_PUSH(registry->items, ITEM(ORR_KIND_CALLBACK, callback, *callback));
        add_enums(registry, (*callback)->params, ORR_MAX_PARAMS);
    }
    EACH(component, module->components) {
        ORR_PUSH(registry->components, *component);
        if ((*component)->primary)
            continue;
        ORR_PUSH(registry->items, ITEM(ORR_KIND_COMPONENT, component, *component));
        add_enums(registry, (*component)->fields, (*component)->field_count);
    }
    EACH(type, module->types) {
        ORR_PUSH(registry->items, ITEM(ORR_KIND_TYPE, type, *type));
        add_enums(registry, (*type)->fields, (*type)->field_count);
        for (size_t i = 0; (*type)->methods && i < (*type)->method_count; i++)
            add_function_enums(registry, (*type)->methods[i]);
    }
    EACH(variable, module->variables) {
        const OrrField *field = &(*variable)->field;
        ORR_PUSH(registry->items, (OrrItem){.kind = ORR_KIND_VARIABLE,
                                            .variable = *variable,
                                            .name = field->name,
                                            .doc = field->doc,
                                            .example = (*variable)->example,
                                            .see = (*variable)->see});
        add_enums(registry, field, 1);
    }
    EACH(constant, module->constants) {
        ORR_PUSH(registry->items, ITEM(ORR_KIND_CONSTANT, constant, *constant));
    }
    for (size_t i = first; i < registry->items.count; i++) {
        registry->items.items[i].group = module->group;
        registry->items.items[i].group_doc = module->doc;
        registry->items.items[i].user = user;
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
