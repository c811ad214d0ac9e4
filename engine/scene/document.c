#include "scene/document.h"
#include "core/hash.h"
#include "core/suggest.h"
#include "reflect/field.h"
#include "scene/json_value.h"
#include "world/names.h"

#include <stdlib.h>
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
#define CONTENTS                                                                                   \
    {"model", TEXT}, {"components", OBJECT}, {"scripts", OBJECT}, {                                \
        "children", LIST                                                                           \
    }
#define HEADING                                                                                    \
    {"$schema", TEXT}, {                                                                           \
        "format", "a number", ~0U                                                                  \
    }

static const Member scene_members[] = {
    HEADING, {"settings", OBJECT}, {"entities", LIST}, {"overrides", OBJECT}, {0}};
static const Member template_members[] = {HEADING, {"extends", TEXT}, CONTENTS, {0}};
static const Member node_members[] = {{"name", TEXT}, {"template", TEXT}, CONTENTS, {0}};

bool orr_document_blame(const OrrDocument *document, const void *at, OrrError *err) {
    orr_error_prefix(err, "%s:%d", document->name, orr_json_line(&document->json, at));
    return false;
}

static bool is_unsaid(const OrrShelf *shelf, OrrDocument *document, const void *about) {
    if (!shelf->log || orr_map_get(&document->said, (uintptr_t)about) == shelf->round)
        return false;
    *orr_map_at(&document->said, (uintptr_t)about) = shelf->round;
    return true;
}

void orr_document_warn(const OrrShelf *shelf, OrrDocument *document, const void *at,
                       const OrrError *what) {
    if (is_unsaid(shelf, document, at))
        orr_log(shelf->log, ORR_LOG_WARNING, "%s:%d: warning: %s", document->name,
                orr_json_line(&document->json, at), what->message);
}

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

bool orr_component_find(const OrrWorld *world, const char *name, bool is_settings,
                        OrrComponentId *out, OrrError *err) {
    for (*out = 0; *out < world->pool_count; ++*out) {
        const OrrComponentType *type = world->pools[*out].type;
        if (!type->host && strcmp(type->name, name) == 0)
            return type->is_settings == is_settings ||
                   ORR_FAIL(err, ORR_ERROR_VALUE, "%s belongs to %s", name,
                            is_settings ? "an entity, not to the settings"
                                        : "the scene's settings, not to an entity");
    }
    OrrSuggestion suggestion = {.wrong = name};
    for (OrrComponentId id = 0; id < world->pool_count; id++)
        if (!world->pools[id].type->host && world->pools[id].type->is_settings == is_settings)
            orr_suggest_offer(&suggestion, world->pools[id].type->name);
    orr_error_set(err, ORR_ERROR_NOT_FOUND, "unknown %s '%.80s'",
                  is_settings ? "settings" : "component", name);
    orr_suggest_append(&suggestion, err);
    return false;
}

const OrrField *orr_component_field(const OrrComponentType *type, const char *name, OrrError *err) {
    const OrrField *field = orr_field_find(type->fields, type->field_count, name);
    if (field && orr_field_is_saved(field))
        return field;
    OrrSuggestion suggestion = {.wrong = name};
    for (size_t i = 0; !field && i < type->field_count; i++)
        orr_suggest_offer(&suggestion, type->fields[i].name);
    orr_error_set(err, ORR_ERROR_NOT_FOUND, "%s has no field '%.80s'%s", type->name, name,
                  field ? " that can be set" : "");
    orr_suggest_append(&suggestion, err);
    return NULL;
}

static OrrString stem_of(const char *path) {
    const char *name = orr_path_name(path);
    return (OrrString){name, strlen(name) - (orr_ends_with(name, ".lua") ? 4 : 0)};
}

bool orr_is_same_script(const char *a, const char *b) {
    OrrString x = stem_of(a), y = stem_of(b);
    return x.length == y.length && memcmp(x.text, y.text, x.length) == 0;
}

const char *orr_script_key(json_t *object, const char *script) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        if (orr_is_same_script(key, script) && !orr_override_key_is_structural(key, value) &&
            (json_is_object(value) || json_is_null(value)))
            return key;
    }
    return NULL;
}

json_t *orr_section_of(json_t *holder, const char *name, bool is_script) {
    const char *key = is_script ? orr_script_key(holder, name) : name;
    return key ? json_object_get(holder, key) : NULL;
}

bool orr_override_key_is_structural(const char *key, const json_t *value) {
    return !json_is_object(value) &&
           (strcmp(key, "name") == 0 || strcmp(key, "parent") == 0 || strcmp(key, "removed") == 0);
}

static bool check_fields(const Check *check, const OrrComponentType *type, const char *name,
                         json_t *fields) {
    const char *key;
    json_t *json;
    if (!json_is_object(fields) &&
        !(json_is_null(fields) && !type->is_required && !type->is_settings))
        return wrong_kind(check, name, "an object", fields);
    json_object_foreach(fields, key, json) {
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

static bool check_components(const Check *check, json_t *components, bool is_settings) {
    const char *key;
    json_t *fields;
    json_object_foreach(components, key, fields) {
        OrrComponentId id;
        if (!orr_component_find(check->world, key, is_settings, &id, check->err))
            keep_unknown(check, key);
        else if (!check_fields(check, check->world->pools[id].type, key, fields))
            return false;
    }
    return true;
}

static bool check_members(const Check *check, json_t *object, const Member *members) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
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
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(object, key), i, item) {
        if (!json_is_object(item))
            return wrong_kind(check, orr_json_key(object, key), "an object for each entity", item);
    }
    return true;
}

static bool check_node(const Check *check, json_t *node) {
    bool is_root = node == check->document->json.root;
    const char *key;
    json_t *properties;
    if (!check_members(check, node, is_root ? template_members : node_members) ||
        !(is_root || check_name(check, node)) || !check_list(check, node, "children"))
        return false;
    json_object_foreach(json_object_get(node, "scripts"), key, properties) {
        if (!json_is_object(properties) && !json_is_null(properties))
            return wrong_kind(check, key, "an object of properties", properties);
    }
    return check_components(check, json_object_get(node, "components"), false);
}

/* A key that is no component's may be a script's, which only the scene can tell. */
static bool check_override(const Check *check, const char *path, json_t *override) {
    const char *key;
    json_t *value;
    if (!json_is_object(override))
        return wrong_kind(check, path, "an object", override);
    if (strcmp(path, ORR_SETTINGS_PATH) == 0)
        return check_components(check, override, true);
    json_object_foreach(override, key, value) {
        OrrComponentId id;
        bool is_section = json_is_object(value);
        if (orr_component_find(check->world, key, false, &id, check->err) &&
            !check_fields(check, check->world->pools[id].type, key, value))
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
    const char *key;
    json_t *override;
    if (!check_members(check, root, scene_members) || !check_list(check, root, "entities") ||
        !check_components(check, json_object_get(root, "settings"), true))
        return false;
    json_object_foreach(json_object_get(root, "overrides"), key, override) {
        if (!check_override(check, key, override))
            return false;
    }
    return true;
}

static void list_children(json_t *children, OrrNodeList *out) {
    size_t i;
    json_t *child;
    json_array_foreach(children, i, child) {
        ORR_PUSH(*out, child);
        list_children(json_object_get(child, "children"), out);
    }
}

void orr_document_list_nodes(json_t *root, bool is_scene, OrrNodeList *out) {
    out->count = 0;
    if (!is_scene)
        ORR_PUSH(*out, root);
    list_children(json_object_get(root, is_scene ? "entities" : "children"), out);
}

static bool check_document(const Check *check) {
    OrrDocument *document = check->document;
    json_t *root = document->json.root;
    if (!json_is_object(root))
        return ORR_FAIL(check->err, ORR_ERROR_FORMAT, "%s:1: expected an object, got %s",
                        document->name, orr_json_kind(root));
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

void orr_document_destroy(OrrDocument *document) {
    if (!document)
        return;
    orr_map_free(&document->references);
    orr_map_free(&document->found);
    orr_json_free(&document->json);
    free(document->nodes.items);
    orr_map_free(&document->numbers);
    for (size_t i = 0; i < document->warnings.count; i++)
        free(document->warnings.items[i]);
    free(document->warnings.items);
    orr_map_free(&document->said);
    free(document);
}

OrrDocument *orr_document_create(const OrrWorld *world, const char *name, const char *path,
                                 OrrString text, OrrError *err) {
    OrrDocument *document = orr_alloc(1, sizeof *document);
    document->name = name;
    document->path = path;
    document->is_scene = orr_ends_with(path, ORR_SCENE_SUFFIX);
    if (orr_json_parse(name, text.text, text.length, &document->json, err) &&
        check_document(&(Check){document, world, err}))
        return document;
    orr_document_destroy(document);
    return NULL;
}

OrrDocument *orr_document_get(const OrrShelf *shelf, OrrAssetId file, OrrError *err) {
    OrrAsset *asset = orr_assets_get(shelf->assets, file);
    OrrString text = {(const char *)asset->bytes.data, asset->bytes.size};
    if (!asset->document &&
        !(asset->document = orr_document_create(shelf->world, asset->name, asset->path, text, err)))
        return NULL;
    asset->destroy_document = orr_document_destroy;
    OrrDocument *document = asset->document;
    size_t count = document->warnings.count;
    for (size_t i = count && is_unsaid(shelf, document, document) ? 0 : count; i < count; i++)
        orr_log(shelf->log, ORR_LOG_WARNING, "%s", document->warnings.items[i]);
    return document;
}

/* An id with a hash of what it stands for, since a sweep or a rewind may give it to another. */
static uint64_t seal(OrrAssets *assets, OrrAssetId id) {
    const OrrAsset *asset = orr_assets_get(assets, id);
    return asset && asset->path ? orr_hash_string(asset->kind, asset->path) << 32 | id : 0;
}

bool orr_document_load(const OrrShelf *shelf, OrrDocument *document, OrrAssetKind kind,
                       const char *name, OrrAssetId *out, OrrError *err) {
    if (document->found_in != shelf->round)
        orr_map_clear(&document->found);
    document->found_in = shelf->round;
    uint64_t *known = orr_map_at(&document->found, orr_hash_string(kind, name));
    *out = (OrrAssetId)*known;
    if (*known && seal(shelf->assets, *out) == *known)
        return true;
    if (!orr_assets_load(shelf->assets, kind, document->path, name, out, err))
        return false;
    *known = seal(shelf->assets, *out);
    return true;
}

const char *orr_node_template_key(const OrrDocument *document, json_t *node) {
    return orr_json_key(node, node == document->json.root ? "extends" : "template");
}

const char *orr_node_name(const json_t *node) {
    const char *name = json_string_value(json_object_get(node, "name"));
    return name ? name : "";
}
