/* A JSON Schema (draft 7, which editors know best) of scene files and templates. */
#include "api/reference/json.h"
#include "api/reference/reference.h"
#include "api/reference/type_names.h"
#include "asset/store.h"
#include "scene/document/document.h"
#include "scene/document/uniforms.h"

static json_t *of_type(const char *type) {
    return json_pack("{ss}", "type", type);
}

static json_t *described(json_t *schema, const char *doc) {
    return with(schema, "description", json_string(doc));
}

static json_t *reference(const char *name) {
    return json_pack("{ss+}", "$ref", "#/definitions/", name);
}

/* Draft 7 ignores whatever stands beside a reference. */
static json_t *described_reference(const char *name, const char *doc) {
    return described(json_pack("{s[o]}", "allOf", reference(name)), doc);
}

static json_t *or_null(json_t *schema) {
    return json_pack("{s[oo]}", "anyOf", schema, of_type("null"));
}

static json_t *list_of(json_t *item) {
    return with(of_type("array"), "items", item);
}

/* An object with these keys and no others. */
static json_t *record(json_t *properties) {
    return with(with(of_type("object"), "properties", properties), "additionalProperties",
                json_false());
}

static json_t *limited(const char *type, const OrrLimits *limits) {
    json_t *schema = of_type(type);
    return limits ? with(with(schema, "minimum", orr_json_of_number(limits->min)), "maximum",
                         orr_json_of_number(limits->max))
                  : schema;
}

/* [1, 2, 3] or {"x": 1, "y": 2, "z": 3}, given "xyz". Parts after `least` may be absent. */
static json_t *parts(const char *names, int least, const OrrLimits *limits) {
    json_t *properties = json_object(), *required = json_array();
    int count = 0;
    for (; names[count]; count++) {
        const char name[] = {names[count], '\0'};
        with(properties, name, limited("number", limits));
        if (count < least)
            json_array_append_new(required, json_string(name));
    }
    json_t *list = list_of(limited("number", limits));
    with(with(list, "minItems", json_integer(least)), "maxItems", json_integer(count));
    return json_pack("{s[oo]}", "anyOf", list, with(record(properties), "required", required));
}

static json_t *color(void) {
    json_t *schema = parts("rgba", 3, &(OrrLimits){0, 1});
    json_array_insert_new(json_object_get(schema, "anyOf"), 0,
                          json_pack("{ssssss}", "type", "string", "format", "color-hex", "pattern",
                                    "^#([0-9a-fA-F]{2}){3,4}$"));
    return schema;
}

static json_t *choice(const OrrEnum *choices) {
    json_t *names = json_array(), *docs = json_array();
    for (size_t i = 0; i < choices->value_count; i++) {
        json_array_append_new(names, json_string(choices->values[i].name));
        json_array_append_new(docs, json_string(choices->values[i].doc));
    }
    return json_pack("{soso}", "enum", names, "enumDescriptions", docs);
}

/* Any name, with the built-in ones from `first` to `last` as suggestions. */
static json_t *asset_name(OrrAssetId first, OrrAssetId last) {
    json_t *names = json_array();
    for (OrrAssetId id = first; id <= last; id++)
        json_array_append_new(names, json_string(orr_builtin_asset_name(id)));
    return with(of_type("string"), "examples", names);
}

static json_t *vector(const OrrField *field) {
    if (field->flags & ORR_FIELD_UNIFORM)
        return json_pack("{s[oo]}", "anyOf", reference("vector"), of_type("number"));
    json_t *schema = json_pack("{s[o]}", "allOf", reference("vector"));
    if (field->flags & ORR_FIELD_NONZERO)
        with(schema, "not",
             json_pack("{s[[iii]{sisisi}]}", "enum", 0, 0, 0, "x", 0, "y", 0, "z", 0));
    return schema;
}

static json_t *value_schema(const OrrField *field) {
    switch (field->type) {
    case ORR_TYPE_BOOL:
        return of_type("boolean");
    case ORR_TYPE_INT:
        return limited("integer", field->limits);
    case ORR_TYPE_FLOAT:
    case ORR_TYPE_DOUBLE:
        return limited("number", field->limits);
    case ORR_TYPE_VEC3:
        return vector(field);
    case ORR_TYPE_QUAT:
        return parts("xyzw", 4, NULL);
    case ORR_TYPE_COLOR:
        return json_pack("{s[o]}", "allOf", reference("color"));
    case ORR_TYPE_ENUM:
        return choice(field->choices);
    case ORR_TYPE_FLAGS:
        return list_of(choice(field->choices));
    case ORR_TYPE_MESH:
        return asset_name(ORR_PRIMITIVE_ASSET(0), ORR_DEFAULT_ENVIRONMENT - 1);
    case ORR_TYPE_ENVIRONMENT:
        return asset_name(ORR_DEFAULT_ENVIRONMENT, ORR_SKY_ENVIRONMENT);
    default:
        return of_type("string");
    }
}

static json_t *field_schema(const OrrField *field, const OrrComponentType *component) {
    json_t *schema = value_schema(field);
    if (field->flags & (ORR_FIELD_NULLABLE | ORR_FIELD_OPTIONAL))
        schema = or_null(schema);
    OrrValue value = orr_field_default(field, component);
    OrrText text = {0};
    orr_text_put(&text, field->doc);
    orr_put_range(&text, field);
    with(described(schema, text.data), "default", orr_json_of_default(field, &value));
    orr_text_free(&text);
    return schema;
}

static json_t *component_schema(const OrrComponentType *component) {
    json_t *fields = json_object();
    for (size_t i = 0; i < component->field_count; i++)
        if (!orr_field_is_read_only(&component->fields[i]))
            with(fields, component->fields[i].name, field_schema(&component->fields[i], component));
    return described(record(fields), component->doc);
}

/* The settings, or else the components of entities, by name. */
static json_t *components(const OrrRegistry *registry, bool settings) {
    json_t *by_name = json_object();
    ORR_EACH_ITEM(item, registry) {
        if (item->kind != ORR_KIND_COMPONENT || item->component->is_settings != settings)
            continue;
        json_t *schema = reference(item->name);
        bool can_remove = !settings && !item->component->is_required;
        with(by_name, item->name, can_remove ? described(or_null(schema), item->doc) : schema);
    }
    return settings ? by_name
                    : with(by_name, ORR_UNIFORMS_SECTION,
                           described(of_type("object"),
                                     "Values for the uniforms of its material's shader."));
}

static json_t *text_schema(const char *doc) {
    return described(of_type("string"), doc);
}

static json_t *script_schema(void) {
    return described(or_null(of_type("object")),
                     "The script's properties, or null to remove an inherited script.");
}

/* What an entity and a template's root have in common. */
static json_t *add_contents(json_t *keys) {
    with(keys, "model", text_schema("The path of a model, whose parts become its descendants."));
    with(keys, "components",
         described_reference("components", "Its components. Null removes an inherited one."));
    with(keys, "scripts",
         described_reference("scripts", "Its scripts, by path, each with its properties."));
    return with(keys, "children", described(list_of(reference("entity")), "Its children."));
}

static json_t *entity_schema(void) {
    json_t *keys = json_object();
    with(keys, "name", text_schema("What paths call it."));
    with(keys, "template", text_schema("The path of the template that it is an instance of."));
    return record(add_contents(keys));
}

/* A script may be named without ".lua". Capitals are left to components, so that a slip shows. */
static json_t *override_schema(const OrrRegistry *registry) {
    json_t *keys = components(registry, false);
    with(keys, "name", text_schema("Its new name."));
    with(keys, "parent",
         described(or_null(of_type("string")), "The path of its new parent; null for none."));
    with(keys, "removed", described(of_type("boolean"), "Whether it is left out of the scene."));
    return with(record(keys), "patternProperties",
                json_pack("{so}", "\\.lua$|^(?!(name|parent|removed)$)[^A-Z]", script_schema()));
}

static json_t *file_keys(void) {
    return json_pack("{soso}", "$schema", text_schema("The schema that an editor checks it by."),
                     "format",
                     described(json_pack("{si}", "const", 1), "The version of the file's format."));
}

static json_t *scene_schema(const OrrRegistry *registry) {
    json_t *keys = file_keys();
    with(keys, "settings", described(record(components(registry, true)), "The scene's settings."));
    with(keys, ORR_TWEAKS_KEY, described(of_type("object"), "Where each Tweak has been moved to."));
    with(keys, "entities",
         described(list_of(reference("entity")), "They are made before the script is set up."));
    json_t *by_path = record(json_pack("{so}", "/", record(components(registry, true))));
    with(keys, "overrides",
         described(with(by_path, "additionalProperties", override_schema(registry)),
                   "Changes, by path, to templates' children and to what the script made."));
    return record(keys);
}

static json_t *template_schema(void) {
    return record(add_contents(
        with(file_keys(), "extends", text_schema("The path of the template that it builds on."))));
}

static json_t *definitions(const OrrRegistry *registry) {
    json_t *all = json_pack("{sososososososo}", "scene", scene_schema(registry), "template",
                            template_schema(), "entity", entity_schema(), "components",
                            record(components(registry, false)), "scripts",
                            with(of_type("object"), "additionalProperties", script_schema()),
                            "vector", parts("xyz", 3, NULL), "color", color());
    ORR_EACH_ITEM(item, registry) {
        if (item->kind == ORR_KIND_COMPONENT)
            with(all, item->name, component_schema(item->component));
    }
    return all;
}

void orr_write_schema(const OrrRegistry *registry, OrrText *out) {
    json_t *root =
        json_pack("{sssssssbsbs[oo]so}", "$comment", ORR_GENERATED_WORDS, "$schema",
                  "http://json-schema.org/draft-07/schema#", "title", "An Orrery scene or template",
                  "allowComments", true, "allowTrailingCommas", true, "anyOf", reference("scene"),
                  reference("template"), "definitions", definitions(registry));
    orr_put_json(out, root);
}
