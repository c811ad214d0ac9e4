#include "scene/document/apply.h"
#include "asset/glsl.h"
#include "scene/document/json_value.h"
#include "scene/document/uniforms.h"
#include "world/components.h"

bool orr_value_load(const OrrDocumentContext *context, OrrDocument *document, const OrrField *field,
                    OrrValue *value, OrrError *err) {
    const char *name = value->string.text;
    *value = (OrrValue){.type = field->type};
    return orr_document_load(context, document, orr_asset_kind_of(field), name, &value->asset,
                             err) &&
           (field->type != ORR_TYPE_SHADER || orr_glsl_get(context->assets, value->asset, err));
}

OrrValue orr_loader_find(const OrrComponentLoader *loader, OrrDocument *document, const char *key,
                         const char *path, OrrEntity top) {
    OrrValue value = {0};
    *orr_map_at(&document->references, (uintptr_t)key) = 1;
    if (orr_entity_is_alive(loader->world, top))
        value.entity = orr_paths_find_first(loader->world, top, path);
    if (orr_entity_is_none(value.entity))
        value.entity = orr_paths_find(loader->paths, path);
    if (orr_entity_is_none(value.entity) && loader->paths->top.index) /* Outside the level. */
        value.entity = orr_paths_find_first(loader->world, ORR_ROOT, path);
    if (!orr_entity_is_none(value.entity)) {
        value.type = ORR_TYPE_ENTITY;
        return value;
    }
    OrrError what;
    orr_error_set(&what, ORR_ERROR_NOT_FOUND, "%.80s: there is no entity '%.200s'", key, path);
    orr_document_warn(loader->context, document, key, &what);
    return value;
}

static bool set_fields(OrrComponentLoader *loader, OrrDocument *document, json_t *fields,
                       OrrComponentId id, OrrEntity entity, OrrEntity top, OrrError *err) {
    const OrrComponentType *type = loader->world->pools[id].type;
    ORR_JSON_EACH_MEMBER(fields, key, json) {
        const OrrField *field = orr_component_field(type, key, err);
        OrrValue value;
        if (!field)
            continue;
        bool ok = orr_value_from_json(field, json, &value, err);
        if (ok && value.type && field->type == ORR_TYPE_ENTITY)
            value = orr_loader_find(loader, document, key, value.string.text, top);
        else if (ok && value.type && orr_type_is_named(field->type))
            ok = orr_value_load(loader->context, document, field, &value, err);
        if (!ok || !orr_field_set(loader->world, entity, id, field, &value, err)) {
            orr_error_prefix(err, "%s.%s", type->name, key);
            return orr_document_blame(document, key, err);
        }
    }
    return true;
}

static bool set_uniforms(const OrrComponentLoader *loader, OrrDocument *document, json_t *values,
                         OrrEntity entity, OrrError *err) {
    ORR_JSON_EACH_MEMBER(values, key, json) {
        const char *texture = orr_uniform_texture_name(json);
        OrrUniform uniform;
        if (!orr_uniform_from_json(key, json, &uniform, err) ||
            (texture && !orr_document_load(loader->context, document, ORR_ASSET_TEXTURE, texture,
                                           &uniform.texture, err)) ||
            !orr_uniform_set(loader->world, entity, &uniform, err))
            return orr_document_blame(document, key, err);
    }
    return true;
}

bool orr_apply_components(OrrComponentLoader *loader, OrrDocument *document, json_t *sections,
                          OrrEntity entity, OrrEntity top, OrrError *err) {
    OrrWorld *world = loader->world;
    ORR_JSON_EACH_MEMBER(sections, key, fields) {
        OrrComponentId id;
        if (!orr_component_find(world, key, orr_entity_is_none(entity), &id, err))
            continue;
        if (json_is_null(fields))
            orr_component_remove(world, entity, id);
        else if (!world->pools[id].type->is_required && !orr_component_add(world, entity, id, err))
            return orr_document_blame(document, key, err);
        if (!set_fields(loader, document, fields, id, entity, top, err))
            return false;
    }
    return !entity.index ||
           set_uniforms(loader, document, json_object_get(sections, ORR_UNIFORMS_SECTION), entity,
                        err);
}
