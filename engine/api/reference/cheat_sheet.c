/* Every name on one page, docs/cheat-sheet.md. */
#include "api/reference/reference.h"
#include "api/reference/type_names.h"

static const char introduction[] =
    "# Cheat sheet\n\n"
    "<!-- Generated from the declarations by `./dev docs`. -->\n\n"
    "[api.md](api.md) explains each name, and so does `help(\"Name\")` in a script. +Y is up; "
    "units are metres, seconds and degrees. `?` marks what may be left out.\n\n"
    "```lua\n"
    "local cube = CreateCube(\"box\")\n"
    "SetPosition(cube, 0, 1, 0)      -- A vector: three numbers, {0, 1, 0} or a Vec3.\n"
    "cube:SetColor(\"#ff8800\")        -- A colour, or 1, 0.5, 0. Functions of an entity are "
    "methods.\n"
    "cube.Material.roughness = 0.2   -- Components have fields.\n"
    "cube:SetPosition(cube:GetPosition() + Vec3(1, 0, 0))   -- A Vec3 never changes; make a new "
    "one.\n"
    "function Update(dt) end         -- In an entity script: Update(self, dt).\n"
    "```\n";

static void put_field_names(OrrText *out, const OrrField *fields, size_t count) {
    for (size_t i = 0; i < count; i++)
        orr_text_printf(out, " `.%s`", fields[i].name);
}

static void put_call(OrrText *out, const char *lead, const char *name, const OrrField *params,
                     size_t first) {
    orr_text_printf(out, " `%s%s", lead, name);
    orr_put_params(out, params, first);
    orr_text_put(out, "`");
}

static void put_global(OrrText *out, const OrrItem *item) {
    if (item->kind == ORR_KIND_VARIABLE || item->kind == ORR_KIND_CONSTANT)
        orr_text_printf(out, " `%s`", item->name);
    if (item->kind == ORR_KIND_CALLBACK)
        put_call(out, "function ", item->name, item->callback->params, 0);
    if (item->kind == ORR_KIND_FUNCTION)
        for (const OrrFunction *form = item->function; form; form = form->overload)
            put_call(out, "", form->name, form->params, 0);
}

static void put_groups(OrrText *out, const OrrRegistry *registry) {
    orr_text_put(out, "\n| Subject | Functions, callbacks and globals |\n|---|---|\n");
    ORR_EACH_ITEM(first, registry) {
        if (!orr_item_starts_group(registry, first))
            continue;
        OrrText row = {0};
        ORR_EACH_ITEM(item, registry) {
            if (orr_item_is_in_group(item, first->group))
                put_global(&row, item);
        }
        if (row.length)
            orr_text_printf(out, "| %s |%s |\n", first->group, row.data);
        orr_text_free(&row);
    }
}

static void put_type(OrrText *out, const OrrObjectType *type) {
    orr_text_printf(out, "| `%s` |", type->name);
    put_field_names(out, type->fields, type->field_count);
    for (size_t i = 0; i < type->method_count; i++) {
        const OrrFunction *method = type->methods[i];
        if (orr_function_is_operator(method)) {
            orr_text_put(out, " `");
            orr_put_signature(out, method, type);
            orr_text_put(out, "`");
        } else {
            put_call(out, ":", method->name, method->params, 1);
        }
    }
    orr_text_put(out, " |\n");
}

static void put_enum(OrrText *out, const OrrEnum *choices) {
    orr_text_printf(out, "| `%s` |%s", choices->name, choices->is_flags ? " a list of" : "");
    for (size_t i = 0; i < choices->value_count; i++)
        orr_text_printf(out, " `\"%s\"`", choices->values[i].name);
    orr_text_put(out, " |\n");
}

void orr_write_cheat_sheet(const OrrRegistry *registry, OrrText *out) {
    orr_text_put(out, introduction);
    put_groups(out, registry);
    orr_text_put(out, "\n| Component or settings | Fields |\n|---|---|\n");
    for (size_t i = 0; i < registry->components.count; i++) {
        const OrrComponentType *type = registry->components.items[i];
        if (type->primary)
            continue;
        orr_text_printf(out, "| `%s%s` |", type->is_settings ? "" : "entity.", type->name);
        put_field_names(out, type->fields, type->field_count);
        orr_text_put(out, " |\n");
    }
    orr_text_put(out, "\n| Type | Members or values |\n|---|---|\n");
    ORR_EACH_ITEM(item, registry) {
        if (item->kind == ORR_KIND_TYPE && item->type->field_count + item->type->method_count)
            put_type(out, item->type);
    }
    ORR_EACH_ITEM(item, registry) {
        if (item->kind == ORR_KIND_ENUM || item->kind == ORR_KIND_FLAGS)
            put_enum(out, item->choices);
    }
}
