/* A model's variants: other materials for its parts. */
#include "api/material.h"
#include "core/map.h"
#include "core/suggest.h"
#include "scene/model/instantiate.h"
#include "world/hierarchy.h"

#include <string.h>

#define MODEL_PARAM ORR_ENTITY_PARAM("What CreateModel returned, or one of its parts.")
#define EXAMPLE "local shoe = CreateModel(\"models/arm.gltf\")\nlocal names = shoe:GetVariants()\n"

static const OrrAsset *find_model(OrrCall *call, OrrEntity entity, OrrError *err) {
    for (OrrEntity at = entity; at.index; at = orr_entity_parent(call->world, at)) {
        const OrrModelLink *link = orr_model_root_link(call->world, at);
        const OrrAsset *asset = link ? orr_assets_get(orr_call_assets(call), link->model) : NULL;
        if (asset && asset->model)
            return asset;
    }
    orr_error_set(err, ORR_ERROR_VALUE, "the entity is not part of a model: see CreateModel");
    return NULL;
}

static bool find_variant(const OrrModel *model, const char *name, size_t *out, OrrError *err) {
    OrrSuggestion suggestion = {.wrong = name};
    for (*out = 0; *out < model->variants.count; ++*out) {
        if (strcmp(model->variants.items[*out], name) == 0)
            return true;
        orr_suggest_offer(&suggestion, model->variants.items[*out]);
    }
    orr_error_set(err, ORR_ERROR_NOT_FOUND, "there is no variant \"%.60s\"%s", name,
                  model->variants.count ? " among " : ": the model has none");
    for (size_t i = 0; i < ORR_MIN(model->variants.count, 10); i++)
        orr_error_append(err, "%s\"%.60s\"", i ? ", " : "", model->variants.items[i]);
    orr_suggest_append(&suggestion, err);
    return false;
}

ORR_BINDING(set_variant) {
    OrrWorld *world = call->world;
    OrrAssets *assets = orr_call_assets(call);
    const OrrAsset *asset = find_model(call, args[0].entity, err);
    size_t variant = 0;
    if (!asset || (args[1].type && !find_variant(asset->model, args[1].string.text, &variant, err)))
        return false;
    const OrrModelPrimitive *primitives = asset->model->primitives.items;
    OrrMap numbers = {0}; /* Of primitives, from 1, by their meshes. */
    for (size_t i = 0; i < asset->model->primitives.count; i++)
        if (primitives[i].variant_materials)
            *orr_map_at(&numbers, orr_assets_find_part(assets, asset, i)) = i + 1;
    bool ok = true, is_own = true;
    for (uint32_t top = args[0].entity.index, at = top; ok && at;
         at = orr_hierarchy_next(world, top, at, is_own)) {
        OrrEntity entity = orr_entity_at(world, at);
        const OrrMesh *mesh = orr_component_get(world, entity, ORR_COMPONENT_MESH);
        size_t number = mesh ? orr_map_get(&numbers, mesh->source) : 0;
        if (!(is_own = at == top || !orr_model_root_link(world, entity)) || !number)
            continue;
        const OrrModelPrimitive *primitive = &primitives[number - 1];
        OrrWholeMaterial material = orr_model_material(
            assets, asset,
            args[1].type ? primitive->variant_materials[variant] : primitive->material);
        material.base.unlit |= primitive->is_unlit;
        ok = orr_material_assign(world, entity, &material, err);
    }
    orr_map_free(&numbers);
    return ok;
}

const OrrFunction orr_api_set_variant = {
    .name = "SetVariant",
    .call = set_variant,
    .doc = "Gives a model's parts the materials of one of its variants, which "
           "KHR_materials_variants lists.",
    .example = EXAMPLE "shoe:SetVariant(names[#names])",
    .see = "GetVariants CreateModel",
    .params = {MODEL_PARAM, ORR_FIELD("name", STRING, "Nil: the materials that it began with.",
                                      .flags = ORR_FIELD_OPTIONAL)},
};

ORR_BINDING(get_variants) {
    const OrrAsset *asset = find_model(call, args[0].entity, err);
    size_t count = asset ? asset->model->variants.count : 0;
    OrrValue *items = asset ? orr_call_scratch(call, count, sizeof *items, err) : NULL;
    for (size_t i = 0; items && i < count; i++)
        items[i] = orr_string_value(asset->model->variants.items[i]);
    call->results[0].list.items = items;
    call->results[0].list.count = count;
    return items;
}

const OrrFunction orr_api_get_variants = {
    .name = "GetVariants",
    .call = get_variants,
    .doc = "The names of a model's variants.",
    .example = EXAMPLE "print(table.concat(names, \", \"))",
    .see = "SetVariant",
    .params = {MODEL_PARAM},
    .results = {ORR_FIELD("names", LIST, "In the file's order. Most models have none.",
                          .item = &(const OrrField){.type = ORR_TYPE_STRING})},
};
