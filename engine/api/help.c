/* The reference, printed from a script. */
#include "api/modules.h"
#include "api/reference/type_names.h"
#include "scene/synonyms.h"

#include <string.h>

enum { LINE_WIDTH = 100 };

static void put_field(OrrText *out, const char *lead, const OrrField *field, OrrDirection direction,
                      const OrrComponentType *component) {
    orr_text_printf(out, "  %s%s (", lead, field->name);
    orr_put_type(out, field, direction);
    orr_text_put(out, "): ");
    orr_put_field_doc(out, field, component);
    orr_text_put(out, "\n");
}

static void put_usage(OrrText *out, const char *example, const char *see) {
    if (example) {
        orr_text_put(out, "Example:\n");
        orr_put_lines(out, "  ", example);
    }
    if (see)
        orr_text_printf(out, "See also: %s\n", see);
}

/* A host's own declarations may have no docs. */
static const char *or_empty(const char *text) {
    return text ? text : "";
}

static void put_function(OrrText *out, const OrrFunction *function, const OrrObjectType *owner) {
    const OrrFunction *form = function;
    do {
        orr_put_signature(out, form, owner);
        orr_text_printf(out, "\n  %s\n", or_empty(form->doc));
        for (size_t i = owner != NULL; i < orr_field_count(form->params, ORR_MAX_PARAMS); i++)
            put_field(out, "", &form->params[i], ORR_FROM_SCRIPT, NULL);
        for (size_t i = 0; i < orr_field_count(form->results, ORR_MAX_RESULTS); i++)
            put_field(out, "returns ", &form->results[i], ORR_TO_SCRIPT, NULL);
    } while ((form = form->overload));
    put_usage(out, function->example, function->see);
}

/* Adds a word to a list, on a new line if this one is full. */
static void put_word(OrrText *out, const char *word) {
    const char *line = strrchr(out->data, '\n');
    bool is_full = strlen(line ? line : out->data) + strlen(word) > LINE_WIDTH;
    orr_text_printf(out, "%s %s", is_full ? "\n   " : "", word);
}

static void put_entity_members(OrrText *out, const OrrRegistry *registry) {
    orr_text_put(out, "  members:");
    ORR_EACH_ITEM(item, registry) {
        if (item->kind == ORR_KIND_FUNCTION
                ? orr_function_is_method(item->function)
                : item->kind == ORR_KIND_COMPONENT && !item->component->is_settings)
            put_word(out, item->name);
    }
    orr_text_put(out, "\n");
}

static void put_type_members(OrrText *out, const OrrRegistry *registry, const OrrObjectType *type) {
    if (type->parent)
        put_type_members(out, registry, type->parent);
    if (type->builtin == ORR_TYPE_ENTITY)
        put_entity_members(out, registry);
    for (size_t i = 0; i < type->field_count; i++)
        put_field(out, "", &type->fields[i], orr_field_direction(registry, type, &type->fields[i]),
                  NULL);
    for (size_t i = 0; i < type->method_count; i++) {
        orr_text_put(out, "  ");
        orr_put_signature(out, type->methods[i], type);
        orr_text_printf(out, ": %s\n", or_empty(type->methods[i]->doc));
    }
}

static void put_members(OrrText *out, const OrrRegistry *registry, const OrrItem *item) {
    switch (item->kind) {
    case ORR_KIND_CALLBACK:
        for (size_t i = 0; i < orr_field_count(item->callback->params, ORR_MAX_PARAMS); i++)
            put_field(out, "", &item->callback->params[i], ORR_TO_SCRIPT, NULL);
        break;
    case ORR_KIND_COMPONENT:
        for (size_t i = 0; i < item->component->field_count; i++)
            put_field(out, "", &item->component->fields[i], ORR_FROM_SCRIPT, item->component);
        break;
    case ORR_KIND_TYPE:
        put_type_members(out, registry, item->type);
        break;
    case ORR_KIND_VARIABLE:
        put_field(out, "", &item->variable->field, ORR_TO_SCRIPT, NULL);
        break;
    case ORR_KIND_ENUM:
    case ORR_KIND_FLAGS:
        for (size_t i = 0; i < item->choices->value_count; i++)
            orr_text_printf(out, "  \"%s\": %s\n", item->choices->values[i].name,
                            or_empty(item->choices->values[i].doc));
        break;
    default:
        break;
    }
}

static void put_item(OrrText *out, const OrrRegistry *registry, const OrrItem *item) {
    if (item->kind == ORR_KIND_FUNCTION) {
        put_function(out, item->function, NULL);
        return;
    }
    orr_text_put(out, item->name);
    if (item->kind == ORR_KIND_CALLBACK)
        orr_put_params(out, item->callback->params, 0);
    orr_text_printf(out, " (%s)\n", orr_kind_name(item->kind));
    if (item->kind != ORR_KIND_VARIABLE)
        orr_text_printf(out, "  %s\n", or_empty(item->doc));
    put_members(out, registry, item);
    put_usage(out, item->example, item->see);
}

static void put_group(OrrText *out, const OrrRegistry *registry, const char *group) {
    orr_text_printf(out, "%s:", group);
    ORR_EACH_ITEM(item, registry) {
        if (orr_item_is_in_group(item, group) && !orr_item_has_constructor(registry, item))
            put_word(out, item->name);
    }
    orr_text_put(out, "\n");
}

typedef struct Search {
    const char *name;            /* "SetColor", "Dot", "Vec3:Dot" or "Material.roughness". */
    const OrrFunction *function; /* If it is set, only this one fits. */
    OrrSuggestion suggestion;
} Search;

static bool fits(Search *search, const char *owner, const char *name) {
    size_t length = owner ? strlen(owner) : 0;
    const char *wanted = search->name;
    if (owner && strncmp(wanted, owner, length) == 0 && wanted[length] &&
        strchr(".:", wanted[length]))
        wanted += length + 1;
    orr_suggest_api_name(&search->suggestion, name);
    return !search->function && strcmp(wanted, name) == 0;
}

static void find_fields(OrrText *out, Search *search, const OrrItem *item, const OrrField *fields,
                        size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (fits(search, item->name, fields[i].name)) {
            orr_text_printf(out, "%s.%s\n", item->name, fields[i].name);
            put_field(out, "", &fields[i], ORR_TO_SCRIPT,
                      item->kind == ORR_KIND_COMPONENT ? item->component : NULL);
        }
    }
}

static void find_in_item(OrrText *out, const OrrRegistry *registry, Search *search,
                         const OrrItem *item) {
    if (fits(search, "Entity", item->name) ||
        (search->function && item->function == search->function))
        put_item(out, registry, item);
    if (item->kind == ORR_KIND_COMPONENT)
        find_fields(out, search, item, item->component->fields, item->component->field_count);
    if (item->kind != ORR_KIND_TYPE)
        return;
    const OrrObjectType *type = item->type;
    find_fields(out, search, item, type->fields, type->field_count);
    for (size_t i = 0; i < type->method_count; i++)
        if (fits(search, type->name, type->methods[i]->name) ||
            (search->function && type->methods[i] == search->function))
            put_function(out, type->methods[i], type);
}

static void put_topic(OrrText *out, const OrrRegistry *registry, OrrTopic topic) {
    if (!topic.name) {
        orr_text_put(out, "That is not one of the engine's values. Try its name in quotes, or "
                          "help() for a list.\n");
        return;
    }
    Search search = {topic.name, topic.function, {.wrong = topic.name}};
    size_t start = out->length;
    ORR_EACH_ITEM(item, registry) {
        find_in_item(out, registry, &search, item);
    }
    ORR_EACH_ITEM(item, registry) {
        if (out->length == start && item->group && fits(&search, NULL, item->group)) {
            orr_text_printf(out, "%s\n", or_empty(item->group_doc));
            put_group(out, registry, item->group);
        }
    }
    if (out->length > start)
        return;
    OrrError note;
    orr_error_set(&note, ORR_OK, "There is no help on '%.60s'", topic.name);
    if (!orr_suggest_append(&search.suggestion, &note))
        orr_error_append(&note, "; help() lists the names.");
    orr_text_printf(out, "%s\n", note.message);
}

static void put_contents(OrrText *out, const OrrRegistry *registry) {
    ORR_EACH_ITEM(item, registry) {
        if (orr_item_starts_group(registry, item))
            put_group(out, registry, item->group);
    }
    orr_text_put(out, "help(SetColor) or help(\"Material\") says more.\n");
}

/* A topic at a time, so that the limits on time and output apply to a long list of them. */
ORR_BINDING(print_help) {
    const OrrRegistry *registry = orr_api(call)->registry;
    OrrText text = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < ORR_MAX(call->arg_count, 1); i++) {
        orr_text_clear(&text);
        if (call->arg_count)
            put_topic(&text, registry, orr_call_topic(call, &args[i]));
        else
            put_contents(&text, registry);
        OrrString lines = {text.data, text.length - 1};
        ok = orr_call_check_time(call, err) && orr_call_print(call, &lines, 1, err);
    }
    orr_text_free(&text);
    return ok;
}

const OrrFunction orr_api_help = {
    .name = "help",
    .call = print_help,
    .doc = "Prints what the reference says of something. With no argument, it lists every name.",
    .example = "help(SetColor)\nhelp(CreateCube().Material)\nhelp(\"Vec3:Dot\")",
    .see = "print",
    .params = {ORR_FIELD("topics", ANY,
                         "One of the engine's functions, an entity, a component, a value such as a "
                         "Vec3, or any name from the reference.",
                         .flags = ORR_FIELD_VARIADIC)},
};
