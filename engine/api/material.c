/* Setting a material's colours, factors and maps. */
#include "api/material.h"

#include <assert.h>
#include <string.h>

static OrrMaterial *material_of(OrrCall *call, const OrrValue *entity, OrrError *err) {
    return orr_component_add(call->world, entity->entity, ORR_COMPONENT_MATERIAL, err);
}

ORR_MATERIAL_BINDING(set_color) {
    OrrMaterial *material = material_of(call, &args[0], err);
    if (!material)
        return false;
    memcpy(material->color, args[1].vec, sizeof material->color);
    if (material->color[3] < 1 && material->alpha_mode == ORR_ALPHA_OPAQUE)
        material->alpha_mode = ORR_ALPHA_BLEND;
    return true;
}

static const OrrFunction color = {
    .name = "SetColor",
    .call = set_color,
    .doc = "Sets the colour of an entity's surface. An alpha below 1 makes an opaque one blend.",
    .example = "SetColor(CreateCube(), 1, 0.5, 0)\nCreateSphere():SetColor(\"#3388ff80\")",
    .see = "Material SetEmissive SetTexture",
    .params = {ORR_ENTITY_PARAM("The entity to paint."),
               ORR_FIELD("color", COLOR, "sRGB, from 0 to 1.")},
};

static const OrrLimits unit = {0, 1};

ORR_MATERIAL_BINDING(set_roughness) {
    OrrMaterial *material = material_of(call, &args[0], err);
    if (material)
        material->roughness = args[1].f32;
    return material;
}

static const OrrFunction roughness = {
    .name = "SetRoughness",
    .call = set_roughness,
    .doc = "Sets how blurred an entity's reflections are.",
    .example = "CreateSphere():SetRoughness(0.1)",
    .see = "SetMetallic Material",
    .params = {ORR_ENTITY_PARAM("The entity to change."),
               ORR_FIELD("roughness", FLOAT, "0 is polished and 1 is matt.", .limits = &unit)},
};

ORR_MATERIAL_BINDING(set_metallic) {
    OrrMaterial *material = material_of(call, &args[0], err);
    if (material)
        material->metallic = args[1].f32;
    return material;
}

static const OrrFunction metallic = {
    .name = "SetMetallic",
    .call = set_metallic,
    .doc = "Sets whether an entity is metal, which tints its reflections with its colour.",
    .example = "local ring = CreateTorus()\nring:SetColor(\"#ffd27f\")\nring:SetMetallic(1)",
    .see = "SetRoughness Material",
    .params = {ORR_ENTITY_PARAM("The entity to change."),
               ORR_FIELD("metallic", FLOAT, "1 for metal, 0 for anything else.", .limits = &unit)},
};

ORR_MATERIAL_BINDING(set_emissive) {
    OrrMaterial *material = material_of(call, &args[0], err);
    if (!material)
        return false;
    memcpy(material->emissive, args[1].vec, sizeof material->emissive);
    material->emissive_strength = args[2].f32;
    return true;
}

static const OrrFunction emissive = {
    .name = "SetEmissive",
    .call = set_emissive,
    .doc = "Makes an entity glow. To light its neighbours, give it a Light too.",
    .example = "CreateSphere():SetEmissive(\"#ffaa33\", 4)",
    .see = "SetColor CreateLight",
    .params = {ORR_ENTITY_PARAM("The entity to change."),
               ORR_FIELD("color", COLOR, "The colour of the glow."),
               ORR_FIELD("strength", FLOAT, "Multiplies the colour.", ORR_RANGE(0, 1e6),
                         ORR_DEFAULT(.f32 = 1))},
};

static void raise_number(float *number) {
    *number = *number == 0 ? 1 : *number;
}

static void raise_color(float rgb[3]) {
    if (rgb[0] == 0 && rgb[1] == 0 && rgb[2] == 0)
        rgb[0] = rgb[1] = rgb[2] = 1;
}

/* A map multiplies its value, so it would not show against a default of 0. */
static void raise_for_map(OrrWorld *world, OrrEntity entity, OrrTextureSlot slot) {
    OrrMaterial *material = orr_component_edit(world, entity, ORR_COMPONENT_MATERIAL);
    OrrMaterialLayers *layers = orr_component_edit(world, entity, ORR_COMPONENT_MATERIAL_LAYERS);
    assert(material && (layers || slot < ORR_BASIC_SLOT_COUNT)); /* The map is in one of them. */
    if (slot == ORR_SLOT_METALLIC || slot == ORR_SLOT_METALLIC_ROUGHNESS)
        raise_number(&material->metallic);
    else if (slot == ORR_SLOT_EMISSIVE)
        raise_color(material->emissive);
    else if (slot == ORR_SLOT_CLEARCOAT)
        raise_number(&layers->clearcoat);
    else if (slot == ORR_SLOT_CLEARCOAT_ROUGHNESS)
        raise_number(&layers->clearcoat_roughness);
    else if (slot == ORR_SLOT_SHEEN_COLOR)
        raise_color(layers->sheen_color);
    else if (slot == ORR_SLOT_SHEEN_ROUGHNESS)
        raise_number(&layers->sheen_roughness);
    else if (slot == ORR_SLOT_TRANSMISSION)
        raise_number(&layers->transmission);
    else if (slot == ORR_SLOT_THICKNESS)
        raise_number(&layers->thickness);
    else if (slot == ORR_SLOT_ANISOTROPY)
        raise_number(&layers->anisotropy);
    else if (slot >= ORR_SLOT_IRIDESCENCE)
        raise_number(&layers->iridescence);
}

ORR_MATERIAL_BINDING(set_texture) {
    if (!orr_field_set(call->world, args[0].entity, ORR_COMPONENT_MATERIAL,
                       &orr_material_map_fields[args[2].choice], &args[1], err))
        return false;
    if (args[1].type)
        raise_for_map(call->world, args[0].entity, args[2].choice);
    return true;
}

static const OrrFunction texture = {
    .name = "SetTexture",
    .call = set_texture,
    .doc = "Gives an entity's material a map. A map multiplies its value, so one whose default "
           "is 0, such as `metallic` or `emissive`, is raised to 1 if it is still 0.",
    .example = "local stripes = CreateTexture(16, 1, function(x) return x % 2, 0.4, 0.2 end)\n"
               "SetTexture(CreateCylinder(), stripes)",
    .see = "CreateTexture SetTextureMapping Material",
    .params = {ORR_ENTITY_PARAM("The entity to change."),
               ORR_FIELD("texture", TEXTURE,
                         "A texture, the path of one, or nil to take the map away.",
                         .flags = ORR_FIELD_NULLABLE),
               ORR_FIELD("slot", ENUM,
                         "What the map does, which also decides whether it is sRGB or linear.",
                         .choices = &orr_texture_slot_enum, ORR_DEFAULT(.choice = ORR_SLOT_COLOR))},
};

const OrrModule orr_material_module = {
    .group = "Material",
    .doc = "A *colour* is r, g, b and optionally a, from 0 to 1 in sRGB; a list of those; a Color; "
           "or `\"#rrggbb[aa]\"`.",
    .functions =
        ORR_LIST_OF(OrrFunction, &color, &roughness, &metallic, &emissive, &orr_api_create_texture,
                    &orr_api_create_view_texture, &texture, &orr_api_set_texture_mapping,
                    &orr_api_set_uniform, &orr_api_set_effect_uniform),
    .types = ORR_LIST_OF(OrrObjectType, &orr_texture_type, &orr_texture_mapping_type),
};
