/* All the declarations of one engine, gathered from its modules. Zeroed is empty. */
#pragma once
#include "core/memory.h"
#include "reflect/declare.h"

typedef enum OrrKind {
    ORR_KIND_FUNCTION,
    ORR_KIND_CALLBACK,
    ORR_KIND_COMPONENT,
    ORR_KIND_ENUM,
    ORR_KIND_FLAGS,
    ORR_KIND_TYPE,
    ORR_KIND_VARIABLE,
    ORR_KIND_CONSTANT,
    ORR_KIND_COUNT,
} OrrKind;

/* One declaration, with what all kinds have in common at hand. Enums have no example. */
typedef struct OrrItem {
    OrrKind kind;
    const char *name, *doc, *example, *see;
    const char *group, *group_doc;
    void *user;
    bool is_from_host; /* A program that embeds the engine declared it. */
    union {
        const OrrFunction *function;
        const OrrCallback *callback;
        const OrrComponentType *component;
        const OrrEnum *choices;
        const OrrObjectType *type;
        const OrrVariable *variable;
        const OrrConstant *constant;
    };
} OrrItem;

typedef struct OrrRegistry {
    ORR_ARRAY(OrrItem) items;                       /* In the order added. */
    ORR_ARRAY(const OrrComponentType *) components; /* By OrrComponentId. */
} OrrRegistry;

/* `user` is what its functions and variables are given. */
void orr_registry_add(OrrRegistry *registry, const OrrModule *module, void *user);
void orr_registry_free(OrrRegistry *registry);

const OrrItem *orr_registry_find(const OrrRegistry *registry, OrrKind kind, const char *name);
const char *orr_kind_name(OrrKind kind); /* "function", "flag set". */

#define ORR_EACH_ITEM(item, registry)                                                              \
    for (const OrrItem *(item) = (registry)->items.items;                                          \
         (item) < (registry)->items.items + (registry)->items.count; (item)++)

bool orr_item_is_in_group(const OrrItem *item, const char *group);
/* Whether the item is the first of its group. */
bool orr_item_starts_group(const OrrRegistry *registry, const OrrItem *item);
/* Whether it is a type that shares its name with a function. */
bool orr_item_has_constructor(const OrrRegistry *registry, const OrrItem *item);

/* Steps `*see`, which may be NULL, past its next name, which no NUL follows. False at the end. */
bool orr_see_next(const char **see, OrrString *name);
bool orr_item_is_named(const OrrItem *item, OrrString name);
