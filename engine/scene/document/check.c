/* Checks a parsed scene file or template against the format. */
#include "core/suggest.h"
#include "scene/document/document.h"
#include "scene/document/json_value.h"
#include "scene/document/uniforms.h"
#include "world/names.h"

#include <string.h>

enum { MOST_WARNINGS = 100 };

typedef struct Check {
    OrrDocument *document;
    const OrrWorld *world;
    OrrError *err;
} Check;

/* A key that an object may have, and the kinds of its value, a bit for each json_type. */
typedef struct Member {
    const char *key, *wanted;
    unsigned kinds;
} Member;

#define TEXT "a string", 1U << JSON_STRING
#define OBJECT "an object", 1U << JSON_OBJECT
#define LIST "a list", 1U << JSON_ARRAY
#define NUMBER "a number", ~0U /* check_format has seen to it. */

static const Member scene_members[] = {{"$schema", TEXT},
                                       {"format", NUMBER},
                                       {"settings", OBJECT},
                                       {"entities", LIST},
                                       {"overrides", OBJECT},
                                       {ORR_TWEAKS_KEY, OBJECT},
                                       {0}};
static const Member template_members[] = {
    {"$schema", TEXT},      {"format", NUMBER},  {"extends", TEXT},  {"model", TEXT},
    {"components", OBJECT}, {"scripts", OBJECT}, {"children", LIST}, {0}};
static const Member node_members[] = {{"name", TEXT},
                                      {"template", TEXT},
                                      {"model", TEXT},
                                      {"components", OBJECT},
                                      {"scripts", OBJECT},
                                      {"children", LIST},
                                      {0}};

/* Turns the error into a warning that the key is not understood. */
static void keep_unknown(const Check *check, const char *key) {
    OrrDocument *document = check->document;
    OrrText text = {0};
    if (document->warnings.count == MOST_WARNINGS)
        return;
    orr_text_printf(&text, "%s:%d: warning: %s (it is kept, and does nothing)", document->name,
                    orr_json_line(&document->json, key), check->err->message);
    ORR_PUSH(document->warnings, text.data);
}

static bool wrong_kind(const Check *check, const char *key, const char *wanted, json_t *value) {
    orr_error_set(check->err, ORR_ERROR_VALUE, "%.80s: expected %s, got %s", key, wanted,
                  orr_json_kind(value));
    return orr_document_blame(check->document, key, check->err);
}

static bool check_fields(const Check *check, const OrrComponentType *type, const char *name,
                         json_t *fields) {
    if (!json_is_object(fields) &&
        !(json_is_null(fields) && !type->is_required && !type->is_settings))
        return wrong_kind(check, name, "an object", fields);
    ORR_JSON_EACH_MEMBER(fields, key, json) {
        const OrrField *field = orr_component_field(type, key, check->err);
        OrrValue value;
        if (!field) {
            keep_unknown(check, key);
        } else if (!orr_value_from_json(field, json, &value, check->err)) {
            orr_error_prefix(check->err, "%s.%s", name, key);
            return orr_document_blame(check->document, key, check->err);
        }
    }
    return true;
}

static bool check_uniforms(const Check *check, const char *name, json_t *values) {
    if (!json_is_object(values))
        return wrong_kind(check, name, "an object", values);
    ORR_JSON_EACH_MEMBER(values, key, json) {
        if (!orr_uniform_from_json(key, json, &(OrrUniform){0}, check->err))
            return orr_document_blame(check->document, key, check->err);
    }
    return true;
}

static bool check_components(const Check *check, json_t *components, bool is_settings) {
    ORR_JSON_EACH_MEMBER(components, key, fields) {
        OrrComponentId id;
        bool ok = true;
        if (!is_settings && orr_is_uniforms(key))
            ok = check_uniforms(check, key, fields);
        else if (orr_component_find(check->world, key, is_settings, &id, check->err))
            ok = check_fields(check, check->world->pools[id].type, key, fields);
        else
            keep_unknown(check, key);
        if (!ok)
            return false;
    }
    return true;
}

static bool check_members(const Check *check, json_t *object, const Member *members) {
    ORR_JSON_EACH_MEMBER(object, key, value) {
        const Member *member = members;
        while (member->key && strcmp(member->key, key) != 0)
            member++;
        if (member->key && !(member->kinds >> json_typeof(value) & 1))
            return wrong_kind(check, key, member->wanted, value);
        if (member->key)
            continue;
        OrrSuggestion suggestion = {.wrong = key};
        for (member = members; member->key; member++)
            orr_suggest_offer(&suggestion, member->key);
        orr_error_set(check->err, ORR_ERROR_VALUE, "unknown key '%.80s'", key);
        orr_suggest_append(&suggestion, check->err);
        keep_unknown(check, key);
    }
    return true;
}

static bool check_name(const Check *check, json_t *object) {
    return orr_name_check(orr_node_name(object), check->err) ||
           orr_document_blame(check->document, orr_json_key(object, "name"), check->err);
}

static bool check_list(const Check *check, json_t *object, const char *key) {
    ORR_JSON_EACH_ITEM(json_object_get(object, key), i, item) {
        if (!json_is_object(item))
            return wrong_kind(check, orr_json_key(object, key), "an object for each entity", item);
    }
    return true;
}

static bool check_node(const Check *check, json_t *node) {
    bool is_root = node == check->document->json.root;
    if (!check_members(check, node, is_root ? template_members : node_members) ||
        !(is_root || check_name(check, node)) || !check_list(check, node, "children"))
        return false;
    ORR_JSON_EACH_MEMBER(json_object_get(node, "scripts"), key, properties) {
        if (!json_is_object(properties) && !json_is_null(properties))
            return wrong_kind(check, key, "an object of properties", properties);
    }
    return check_components(check, json_object_get(node, "components"), false);
}

/* A key that is no component's may be a script's, which only the scene can tell. */
static bool check_override(const Check *check, const char *path, json_t *override) {
    if (!json_is_object(override))
        return wrong_kind(check, path, "an object", override);
    if (strcmp(path, ORR_SETTINGS_PATH) == 0)
        return check_components(check, override, true);
    ORR_JSON_EACH_MEMBER(override, key, value) {
        OrrComponentId id;
        bool is_section = json_is_object(value);
        if (orr_component_find(check->world, key, false, &id, check->err) &&
            !check_fields(check, check->world->pools[id].type, key, value))
            return false;
        if (orr_is_uniforms(key) && !check_uniforms(check, key, value))
            return false;
        if (strcmp(key, "name") == 0 && !is_section && !json_is_string(value))
            return wrong_kind(check, key, "a string", value);
        if (strcmp(key, "parent") == 0 && !is_section && !json_is_string(value) &&
            !json_is_null(value))
            return wrong_kind(check, key, "a path or null", value);
        if (strcmp(key, "removed") == 0 && !is_section && !json_is_boolean(value))
            return wrong_kind(check, key, "true or false", value);
    }
    return check_name(check, override);
}

static bool check_format(const Check *check, json_t *root) {
    json_t *format = json_object_get(root, "format");
    const char *key = orr_json_key(root, "format");
    if (!format || json_number_value(format) == ORR_FILE_FORMAT)
        return true;
    if (!(json_number_value(format) > ORR_FILE_FORMAT))
        return wrong_kind(check, key, "1", format);
    orr_error_set(check->err, ORR_ERROR_FORMAT,
                  "format %g is newer than this Orrery, which reads up to format %d",
                  json_number_value(format), ORR_FILE_FORMAT);
    return orr_document_blame(check->document, key, check->err);
}

static bool check_scene(const Check *check, json_t *root) {
    if (!check_members(check, root, scene_members) || !check_list(check, root, "entities") ||
        !check_components(check, json_object_get(root, "settings"), true))
        return false;
    ORR_JSON_EACH_MEMBER(json_object_get(root, "overrides"), key, override) {
        if (!check_override(check, key, override))
            return false;
    }
    return true;
}

bool orr_document_check(OrrDocument *document, const OrrWorld *world, OrrError *err) {
    const Check *check = &(Check){document, world, err};
    json_t *root = document->json.root;
    if (!json_is_object(root))
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "%s:1: expected an object, got %s", document->name,
                        orr_json_kind(root));
    if (!check_format(check, root) || (document->is_scene && !check_scene(check, root)))
        return false;
    orr_document_list_nodes(root, document->is_scene, &document->nodes);
    for (size_t i = 0; i < document->nodes.count; i++) {
        *orr_map_at(&document->numbers, (uintptr_t)document->nodes.items[i]) = i;
        if (!check_node(check, document->nodes.items[i]))
            return false;
    }
    return true;
}
