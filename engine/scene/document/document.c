#include "scene/document/document.h"
#include "core/hash.h"
#include "reflect/field.h"
#include "scene/document/json_value.h"
#include "scene/synonyms.h"

#include <stdlib.h>
#include <string.h>

bool orr_document_blame(const OrrDocument *document, const void *at, OrrError *err) {
    return ORR_FAIL_IN(err, "%s:%d", document->name, orr_json_line(&document->json, at));
}

static bool is_unsaid(const OrrDocumentContext *context, OrrDocument *document, const void *about) {
    if (!context->log || orr_map_get(&document->said, (uintptr_t)about) == context->round)
        return false;
    *orr_map_at(&document->said, (uintptr_t)about) = context->round;
    return true;
}

void orr_document_warn(const OrrDocumentContext *context, OrrDocument *document, const void *at,
                       const OrrError *what) {
    if (is_unsaid(context, document, at))
        orr_log(context->log, ORR_LOG_WARNING, "%s:%d: warning: %s", document->name,
                orr_json_line(&document->json, at), what->message);
}

bool orr_component_find(const OrrWorld *world, const char *name, bool is_settings,
                        OrrComponentId *out, OrrError *err) {
    for (*out = 0; *out < world->pool_count; ++*out) {
        const OrrComponentType *type = world->pools[*out].type;
        if (!type->primary && strcmp(type->name, name) == 0)
            return type->is_settings == is_settings ||
                   ORR_FAIL(err, ORR_ERROR_VALUE, "%s belongs to %s", name,
                            is_settings ? "an entity, not to the settings"
                                        : "the scene's settings, not to an entity");
    }
    OrrSuggestion suggestion = {.wrong = name};
    for (OrrComponentId id = 0; id < world->pool_count; id++)
        if (!world->pools[id].type->primary && world->pools[id].type->is_settings == is_settings)
            orr_suggest_api_name(&suggestion, world->pools[id].type->name);
    return ORR_FAIL_SUGGESTING(&suggestion, err, ORR_ERROR_NOT_FOUND, "unknown %s '%.80s'",
                               is_settings ? "settings" : "component", name);
}

const OrrField *orr_component_field(const OrrComponentType *type, const char *name, OrrError *err) {
    const OrrField *field = orr_field_find(type->fields, type->field_count, name);
    if (field && orr_field_is_saved(field))
        return field;
    OrrSuggestion suggestion = {.wrong = name};
    for (size_t i = 0; !field && i < type->field_count; i++)
        orr_suggest_api_name(&suggestion, type->fields[i].name);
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
    ORR_JSON_EACH_MEMBER(object, key, value) {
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

static void list_children(json_t *children, OrrNodeList *out) {
    ORR_JSON_EACH_ITEM(children, i, child) {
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

void orr_document_destroy(OrrDocument *document) {
    if (!document)
        return;
    orr_map_free(&document->references);
    orr_map_free(&document->found);
    orr_json_free(&document->json);
    free(document->nodes.items);
    orr_map_free(&document->numbers);
    orr_strings_free(&document->warnings);
    orr_map_free(&document->said);
    free(document);
}

OrrDocument *orr_document_create(const OrrWorld *world, const char *name, const char *path,
                                 OrrString text, OrrError *err) {
    OrrDocument *document = orr_alloc(1, sizeof *document);
    document->name = name;
    document->path = path;
    document->text = text.text;
    document->is_scene = orr_ends_with(path, ORR_SCENE_SUFFIX);
    if (orr_json_parse(name, text.text, text.length, &document->json, err) &&
        orr_document_check(document, world, err))
        return document;
    orr_document_destroy(document);
    return NULL;
}

OrrJsonComments *orr_document_comments(const OrrDocument *document, json_t *root) {
    return document->json.has_comments ? orr_json_comments_read(document->text, root) : NULL;
}

OrrDocument *orr_document_get(const OrrDocumentContext *context, OrrAssetId file, OrrError *err) {
    OrrAsset *asset = orr_assets_get(context->assets, file);
    OrrString text = {(const char *)asset->bytes.data, asset->bytes.size};
    if (!asset->document && !(asset->document = orr_document_create(context->world, asset->name,
                                                                    asset->path, text, err)))
        return NULL;
    asset->destroy_document = orr_document_destroy;
    OrrDocument *document = asset->document;
    size_t count = document->warnings.count;
    for (size_t i = count && is_unsaid(context, document, document) ? 0 : count; i < count; i++)
        orr_log(context->log, ORR_LOG_WARNING, "%s", document->warnings.items[i]);
    return document;
}

/* An id with a hash of what it stands for, since a sweep or a rewind may give it to another. */
static uint64_t seal(OrrAssets *assets, OrrAssetId id) {
    const OrrAsset *asset = orr_assets_get(assets, id);
    return asset && asset->path ? orr_hash_string((uintptr_t)asset->kind, asset->path) << 32 | id
                                : 0;
}

bool orr_document_load(const OrrDocumentContext *context, OrrDocument *document,
                       const OrrAssetKind *kind, const char *name, OrrAssetId *out, OrrError *err) {
    if (!document)
        return orr_assets_load(context->assets, kind, NULL, name, out, err);
    if (document->found_in != context->round)
        orr_map_clear(&document->found);
    document->found_in = context->round;
    uint64_t *known = orr_map_at(&document->found, orr_hash_string((uintptr_t)kind, name));
    *out = (OrrAssetId)*known;
    if (*known && seal(context->assets, *out) == *known)
        return true;
    if (!orr_assets_load(context->assets, kind, document->path, name, out, err))
        return false;
    *known = seal(context->assets, *out);
    return true;
}

const char *orr_node_template_key(const OrrDocument *document, json_t *node) {
    return orr_json_key(node, node == document->json.root ? "extends" : "template");
}

const char *orr_node_name(const json_t *node) {
    const char *name = json_string_value(json_object_get(node, "name"));
    return name ? name : "";
}
