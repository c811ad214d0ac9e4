/* How a material's maps lie on its surface. */
#include "api/material.h"

static const OrrChoice wraps[] = {
    [ORR_WRAP_REPEAT] = {"repeat", "It starts again."},
    [ORR_WRAP_CLAMP] = {"clamp", "Its edge stretches on."},
    [ORR_WRAP_MIRROR] = {"mirror", "It starts again, mirrored every other time."},
};

static const OrrEnum wrap_enum =
    ORR_ENUM("TextureWrap", wraps, "What lies beyond a texture's edge.");

enum { SMOOTH, NEAREST };

static const OrrChoice filters[] = {
    [SMOOTH] = {"smooth", "Pixels blend into each other."},
    [NEAREST] = {"nearest", "Pixels show as sharp squares."},
};

static const OrrEnum filter_enum =
    ORR_ENUM("TextureFilter", filters, "How a texture looks from close by.");

enum { OFFSET_U, OFFSET_V, SCALE_U, SCALE_V, ROTATION, UV_SET, WRAP_U, WRAP_V, FILTER };

static const OrrLimits any = {-1e6, 1e6};

#define PART(...) ORR_FIELD(__VA_ARGS__, .flags = ORR_FIELD_OPTIONAL)

static const OrrField parts[] = {
    [OFFSET_U] = PART("offsetU", FLOAT, "Added to U last. At first 0.", .limits = &any),
    [OFFSET_V] = PART("offsetV", FLOAT, "Added to V last. At first 0.", .limits = &any),
    [SCALE_U] = PART("scaleU", FLOAT, "Multiplies U. At first 1.", .limits = &any),
    [SCALE_V] = PART("scaleV", FLOAT, "Multiplies V. At first 1.", .limits = &any),
    [ROTATION] =
        PART("rotation", FLOAT, "Turns the picture clockwise about its top left. At first 0.",
             .limits = &any, .unit = "degrees"),
    [UV_SET] = PART("uvSet", INT, "Which of a model's two sets of UVs to use. At first 0.",
                    ORR_RANGE(0, 1)),
    [WRAP_U] = PART("wrapU", ENUM, "Across. At first \"repeat\".", .choices = &wrap_enum),
    [WRAP_V] = PART("wrapV", ENUM, "Down. At first \"repeat\".", .choices = &wrap_enum),
    [FILTER] = PART("filter", ENUM, "At first \"smooth\".", .choices = &filter_enum),
};

const OrrObjectType orr_texture_mapping_type = {
    .name = "TextureMapping",
    .doc = "The table that SetTextureMapping takes. What it leaves out stays as it was.",
    .example = "CreateCube():SetTextureMapping({ scaleU = 4, filter = \"nearest\" })",
    .see = "SetTextureMapping",
    ORR_FIELDS(parts),
};

static void change(OrrMapping *mapping, const OrrValue *given) {
    float *numbers[] = {[OFFSET_U] = &mapping->offset[0],
                        [OFFSET_V] = &mapping->offset[1],
                        [SCALE_U] = &mapping->scale[0],
                        [SCALE_V] = &mapping->scale[1],
                        [ROTATION] = &mapping->rotation};
    for (size_t i = 0; i < ORR_COUNT(numbers); i++)
        if (given[i].type)
            *numbers[i] = given[i].f32;
    if (given[UV_SET].type)
        mapping->sampler.uv_set = (uint8_t)given[UV_SET].integer;
    if (given[WRAP_U].type)
        mapping->sampler.wrap_u = (uint8_t)given[WRAP_U].choice;
    if (given[WRAP_V].type)
        mapping->sampler.wrap_v = (uint8_t)given[WRAP_V].choice;
    if (given[FILTER].type)
        mapping->sampler.filter =
            given[FILTER].choice == NEAREST ? ORR_FILTER_NEAREST_MAGNIFIED : 0;
}

ORR_MATERIAL_BINDING(set_mapping) {
    OrrMaterialMappings *mappings =
        orr_component_add(call->world, args[0].entity, ORR_COMPONENT_MATERIAL, err)
            ? orr_component_add(call->world, args[0].entity, ORR_COMPONENT_MATERIAL_MAPPINGS, err)
            : NULL;
    for (uint32_t slot = 0; mappings && slot < ORR_SLOT_COUNT; slot++)
        if (!args[2].type || slot == args[2].choice)
            change(&mappings->slots[slot], args[1].list.items);
    return mappings;
}

const OrrFunction orr_api_set_texture_mapping = {
    .name = "SetTextureMapping",
    .call = set_mapping,
    .doc = "Moves, scales or turns a material's maps, or changes how they wrap and are filtered.",
    .example = "local belt = CreatePlane()\n"
               "belt:SetTexture(CreateTexture(2, 1, function(x) return x, x, x end))\n"
               "function Update()\n  belt:SetTextureMapping({ offsetU = GetTime() % 1 })\nend",
    .see = "TextureMapping SetTexture",
    .params = {ORR_ENTITY_PARAM("The entity to change."),
               ORR_FIELD("mapping", RECORD, "What to change.", .object = &orr_texture_mapping_type),
               ORR_FIELD("slot", ENUM, "The map to change. Left out, all of them.",
                         .choices = &orr_texture_slot_enum, .flags = ORR_FIELD_OPTIONAL)},
};
