#include "scene/document/apply.h"
#include "asset/glsl.h"
#include "scene/document/json_value.h"
#include "world/components.h"

bool orr_value_load(OrrAssets *assets, const OrrField *field, OrrValue *value, OrrError *err) {
    const char *name = value->string.text;
    *value = (OrrValue){.type = field->type};
    return orr_assets_load(assets, orr_asset_kind_of(field), NULL, name, &value->asset, err) &&
           (field->type != ORR_TYPE_SHADER || orr_glsl_get(assets, value->asset, err));
}

static bool load_named(const OrrShelf *shelf, OrrDocument *document, const OrrField *field,
                       OrrValue *value, OrrError *err) {
    const char *name = value->string.text;
    *value = (OrrValue){.type = field->type};
    return orr_document_load(shelf, document, orr_asset_kind_of(field), name, &value->asset, err) &&
           (field->type != ORR_TYPE_SHADER || orr_glsl_get(shelf->assets, value->asset, err));
}

OrrValue orr_dresser_find(const OrrDresser *dresser, OrrDocument *document, const char *key,
                          const char *path, OrrEntity top) {
    OrrValue value = {0};
    *orr_map_at(&document->references, (uintptr_t)key) = 1;
    if (orr_entity_is_alive(dresser->world, top))
        value.entity = orr_paths_find_first(dresser->world, top, path);
    if (orr_entity_is_none(value.entity))
        value.entity = orr_paths_find(dresser->paths, path);
    if (!orr_entity_is_none(value.entity)) {
        value.type = ORR_TYPE_ENTITY;
        return value;
    }
    OrrError what;
    orr_error_set(&what, ORR_ERROR_NOT_FOUND, "%.80s: there is no entity '%.200s'", key, path);
    orr_document_warn(dresser->shelf, document, key, &what);
    return value;
}

static bool set_fields(OrrDresser *dresser, OrrDocument *document, json_t *fields,
                       OrrComponentId id, OrrEntity entity, OrrEntity top, OrrError *err) {
    const OrrComponentType *type = dresser->world->pools[id].type;
    const char *key;
    json_t *json;
    json_object_foreach(fields, key, json) {
        const OrrField *field = orr_component_field(type, key, err);
        OrrValue value;
        if (!field)
            continue;
        bool ok = orr_value_from_json(field, json, &value, err);
        if (ok && value.type && field->type == ORR_TYPE_ENTITY)
            value = orr_dresser_find(dresser, document, key, value.string.text, top);
        else if (ok && value.type && orr_type_is_named(field->type))
            ok = load_named(dresser->shelf, document, field, &value, err);
        if (!ok || !orr_field_set(dresser->world, entity, id, field, &value, err)) {
            orr_error_prefix(err, "%s.%s", type->name, key);
            return orr_document_blame(document, key, err);
        }
    }
    return true;
}

bool orr_dress(OrrDresser *dresser, OrrDocument *document, json_t *sections, OrrEntity entity,
               OrrEntity top, OrrError *err) {
    OrrWorld *world = dresser->world;
    const char *key;
    json_t *fields;
    json_object_foreach(sections, key, fields) {
        OrrComponentId id;
        if (!orr_component_find(world, key, orr_entity_is_none(entity), &id, err))
            continue;
        if (json_is_null(fields))
            orr_component_remove(world, entity, id);
        else if (!world->pools[id].type->is_required && !orr_component_add(world, entity, id, err))
            return orr_document_blame(document, key, err);
        if (!set_fields(dresser, document, fields, id, entity, top, err))
            return false;
    }
    return true;
}
