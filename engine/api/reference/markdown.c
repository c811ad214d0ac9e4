/* The reference, docs/api.md. */
#include "api/reference/reference.h"
#include "api/reference/type_names.h"

#include <ctype.h>
#include <string.h>

static const char introduction[] =
    "# Script reference\n\n"
    "<!-- Generated from the declarations by `./dev docs`. -->\n\n"
    "Everything that a script can use besides Lua 5.4's own library. "
    "[cheat-sheet.md](cheat-sheet.md) has it on one page, and `help(SetColor)` prints an entry "
    "from a script. Every example runs as a scene.\n\n"
    "Space is right-handed with +Y up, in metres, seconds and degrees. A function whose first "
    "parameter is an entity is also its method: `cube:SetColor(1, 0, 0)`. A parameter marked `?` "
    "may be left out.\n\n"
    "| Type | Accepts |\n|---|---|\n";

/* Headings other than those of functions end in their kind, which keeps their anchors apart. */
static void put_heading(OrrText *out, const OrrItem *item) {
    orr_text_put(out, item->name);
    if (item->kind != ORR_KIND_FUNCTION) {
        bool is_settings = item->kind == ORR_KIND_COMPONENT && item->component->is_settings;
        orr_text_printf(out, " (%s)", is_settings ? "settings" : orr_kind_name(item->kind));
    }
}

static void put_link(OrrText *out, const char *label, const char *heading) {
    orr_text_printf(out, "[%s](#", label);
    for (const char *at = heading; *at; at++)
        if (isalnum((unsigned char)*at) || strchr("_- ", *at))
            orr_text_printf(out, "%c", *at == ' ' ? '-' : tolower((unsigned char)*at));
    orr_text_put(out, ")");
}

static void put_item_link(OrrText *out, const OrrItem *item) {
    OrrText heading = {0};
    put_heading(&heading, item);
    put_link(out, item->name, heading.data);
    orr_text_free(&heading);
}

static void put_see_also(OrrText *out, const OrrRegistry *registry, const OrrItem *from) {
    const char *lead = "See also ", *see = from->see;
    for (OrrString name; orr_see_next(&see, &name); lead = ", ") {
        ORR_EACH_ITEM(item, registry) {
            if (item != from && orr_item_is_named(item, name)) {
                orr_text_put(out, lead);
                put_item_link(out, item);
                break;
            }
        }
    }
    if (lead[0] == ',')
        orr_text_put(out, ".\n\n");
}

/* Adds a table's cell, and empties `cell`. */
static void put_cell(OrrText *out, OrrText *cell, const char *quote) {
    orr_text_printf(out, " %s", quote);
    for (const char *at = orr_text_string(cell); *at; at++)
        orr_text_printf(out, "%s%c", *at == '|' ? "\\" : "", *at == '\n' ? ' ' : *at);
    orr_text_printf(out, "%s |", quote);
    orr_text_free(cell);
}

static void put_row(OrrText *out, const char *lead, const OrrField *field, OrrDirection direction,
                    const OrrComponentType *component) {
    OrrText cell = {0};
    orr_text_printf(out, "| %s`%s%s` |", lead, field->name, orr_param_mark(field));
    orr_put_type(&cell, field, direction);
    put_cell(out, &cell, "`");
    orr_put_field_doc(&cell, field, component);
    put_cell(out, &cell, "");
    orr_text_put(out, "\n");
}

static void put_table_head(OrrText *out, const char *first) {
    orr_text_printf(out, "| %s | Type | Meaning |\n|---|---|---|\n", first);
}

static void put_example(OrrText *out, const char *example) {
    if (example)
        orr_text_printf(out, "```lua\n%s\n```\n\n", example);
}

static void put_function(OrrText *out, const OrrFunction *function, const OrrObjectType *owner) {
    for (const OrrFunction *form = function; form; form = form->overload) {
        size_t first = owner != NULL, params = orr_field_count(form->params, ORR_MAX_PARAMS),
               results = orr_field_count(form->results, ORR_MAX_RESULTS);
        orr_text_put(out, "`");
        orr_put_signature(out, form, owner);
        orr_text_printf(out, "`\n\n%s\n\n", form->doc);
        if (params <= first && !results)
            continue;
        put_table_head(out, "Name");
        for (size_t i = first; i < params; i++)
            put_row(out, "", &form->params[i], ORR_FROM_SCRIPT, NULL);
        for (size_t i = 0; i < results; i++)
            put_row(out, "returns ", &form->results[i], ORR_TO_SCRIPT, NULL);
        orr_text_put(out, "\n");
    }
}

static void put_callback(OrrText *out, const OrrCallback *callback) {
    size_t count = orr_field_count(callback->params, ORR_MAX_PARAMS);
    orr_text_printf(out, "`function %s", callback->name);
    orr_put_params(out, callback->params, 0);
    orr_text_printf(out, "`\n\n%s\n\n", callback->doc);
    if (!count)
        return;
    put_table_head(out, "Name");
    for (size_t i = 0; i < count; i++)
        put_row(out, "", &callback->params[i], ORR_TO_SCRIPT, NULL);
    orr_text_put(out, "\n");
}

static void put_fields(OrrText *out, const OrrRegistry *registry, const OrrField *fields,
                       size_t count, const OrrObjectType *type, const OrrComponentType *component) {
    if (!count)
        return;
    put_table_head(out, type || component ? "Field" : "Name");
    for (size_t i = 0; i < count; i++)
        put_row(out, "", &fields[i], orr_field_direction(registry, type, &fields[i]), component);
    orr_text_put(out, "\n");
}

static void put_operators(OrrText *out, const OrrObjectType *type) {
    const char *head = "| Operator | Meaning |\n|---|---|\n";
    for (size_t i = 0; i < type->method_count; i++) {
        const OrrFunction *form = type->methods[i];
        for (; form && orr_function_is_operator(form); form = form->overload, head = "") {
            OrrText cell = {0};
            orr_text_printf(out, "%s|", head);
            orr_put_signature(&cell, form, type);
            put_cell(out, &cell, "`");
            orr_text_printf(out, " %s |\n", form->doc);
        }
    }
    orr_text_put(out, head[0] ? "" : "\n");
}

static void put_methods(OrrText *out, const OrrObjectType *type) {
    for (size_t i = 0; i < type->method_count; i++) {
        if (orr_function_is_operator(type->methods[i]))
            continue;
        orr_text_printf(out, "#### %s:%s\n\n", type->name, type->methods[i]->name);
        put_function(out, type->methods[i], type);
        put_example(out, type->methods[i]->example);
    }
}

static void put_values(OrrText *out, const OrrEnum *choices) {
    orr_text_put(out, "| Value | Meaning |\n|---|---|\n");
    for (size_t i = 0; i < choices->value_count; i++) {
        OrrText cell = {0};
        orr_text_put(out, "|");
        orr_text_quote(&cell, choices->values[i].name);
        put_cell(out, &cell, "`");
        orr_text_put(&cell, choices->values[i].doc);
        put_cell(out, &cell, "");
        orr_text_put(out, "\n");
    }
    orr_text_put(out, "\n");
}

static void put_item(OrrText *out, const OrrRegistry *registry, const OrrItem *item) {
    orr_text_put(out, "### ");
    put_heading(out, item);
    orr_text_put(out, "\n\n");
    if (item->kind != ORR_KIND_FUNCTION && item->kind != ORR_KIND_CALLBACK &&
        item->kind != ORR_KIND_VARIABLE)
        orr_text_printf(out, "%s\n\n", item->doc);
    switch (item->kind) {
    case ORR_KIND_FUNCTION:
        put_function(out, item->function, NULL);
        break;
    case ORR_KIND_CALLBACK:
        put_callback(out, item->callback);
        break;
    case ORR_KIND_COMPONENT:
        put_fields(out, registry, item->component->fields, item->component->field_count, NULL,
                   item->component);
        break;
    case ORR_KIND_TYPE:
        if (item->type->parent)
            orr_text_printf(out, "It has all that `%s` has.\n\n", item->type->parent->name);
        put_fields(out, registry, item->type->fields, item->type->field_count, item->type, NULL);
        put_operators(out, item->type);
        break;
    case ORR_KIND_VARIABLE:
        put_fields(out, registry, &item->variable->field, 1, NULL, NULL);
        break;
    case ORR_KIND_CONSTANT:
        orr_text_put(out, "Value: `");
        orr_put_value(out, NULL, &item->constant->value);
        orr_text_put(out, "`.\n\n");
        break;
    default:
        put_values(out, item->choices);
    }
    put_example(out, item->example);
    put_see_also(out, registry, item);
    if (item->kind == ORR_KIND_TYPE)
        put_methods(out, item->type);
}

static void put_contents(OrrText *out, const OrrRegistry *registry) {
    orr_text_put(out, "\n| Group | Holds |\n|---|---|\n");
    ORR_EACH_ITEM(first, registry) {
        if (!orr_item_starts_group(registry, first))
            continue;
        orr_text_put(out, "| ");
        put_link(out, first->group, first->group);
        ORR_EACH_ITEM(item, registry) {
            if (orr_item_is_in_group(item, first->group) &&
                !orr_item_has_constructor(registry, item)) {
                orr_text_put(out, item == first ? " | " : ", ");
                put_item_link(out, item);
            }
        }
        orr_text_put(out, " |\n");
    }
    orr_text_put(out, "\n");
}

void orr_write_markdown(const OrrRegistry *registry, OrrText *out) {
    orr_text_put(out, introduction);
    for (size_t i = 0; i < ORR_ALIAS_COUNT; i++)
        orr_text_printf(out, "| `%s` | %s |\n", orr_aliases[i].name, orr_aliases[i].doc);
    put_contents(out, registry);
    ORR_EACH_ITEM(first, registry) {
        if (!orr_item_starts_group(registry, first))
            continue;
        orr_text_printf(out, "## %s\n\n", first->group);
        if (first->group_doc)
            orr_text_printf(out, "%s\n\n", first->group_doc);
        ORR_EACH_ITEM(item, registry) {
            if (orr_item_is_in_group(item, first->group))
                put_item(out, registry, item);
        }
    }
    out->data[--out->length] = '\0'; /* Every block ends with a blank line. */
}
