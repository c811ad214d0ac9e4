#include "scene/components.h"

static const OrrChoice alpha_modes[] = {
    [ORR_ALPHA_OPAQUE] = {"opaque", "Alpha is ignored."},
    [ORR_ALPHA_MASK] = {"mask", "Whatever has less alpha than `alphaCutoff` is cut out."},
    [ORR_ALPHA_BLEND] = {"blend", "What is behind shows through."},
};

static const OrrEnum alpha_mode_enum = {.name = "AlphaMode",
                                        .doc = "What a material's alpha does.",
                                        .values = alpha_modes,
                                        .value_count = ORR_COUNT(alpha_modes)};

/* X(slot, name, doc) */
#define SLOTS(X)                                                                                   \
    X(ORR_SLOT_COLOR, "color", "An sRGB picture that multiplies `color`, alpha included.")         \
    X(ORR_SLOT_NORMAL, "normal", "Bumps, as tangent-space normals with green pointing up.")        \
    X(ORR_SLOT_METALLIC_ROUGHNESS, "metallicRoughness",                                            \
      "Green multiplies `roughness` and blue multiplies `metallic`, as in glTF.")                  \
    X(ORR_SLOT_ROUGHNESS, "roughness", "A grey picture that multiplies `roughness`.")              \
    X(ORR_SLOT_METALLIC, "metallic", "A grey picture that multiplies `metallic`.")                 \
    X(ORR_SLOT_OCCLUSION, "occlusion", "Red tells how much of the surroundings' light arrives.")   \
    X(ORR_SLOT_EMISSIVE, "emissive", "An sRGB picture that multiplies `emissive`.")

#define SLOT_CHOICE(slot, slot_name, slot_doc) [slot] = {slot_name, slot_doc},
#define SLOT_FIELD(slot, slot_name, slot_doc)                                                      \
    {.name = slot_name "Map",                                                                      \
     .type = ORR_TYPE_TEXTURE,                                                                     \
     .flags = ORR_FIELD_NULLABLE,                                                                  \
     .offset = offsetof(OrrMaterial, maps[slot]),                                                  \
     .doc = (slot_doc)},

static const OrrChoice slots[] = {SLOTS(SLOT_CHOICE)};

const OrrEnum orr_texture_slot_enum = {.name = "TextureSlot",
                                       .doc = "What a texture does in a material.",
                                       .values = slots,
                                       .value_count = ORR_COUNT(slots)};

static const OrrLimits unit = {0, 1};

static const OrrField fields[] = {
    {.name = "color",
     .type = ORR_TYPE_COLOR,
     .offset = offsetof(OrrMaterial, color),
     .doc = "The colour of the surface, or of a metal's reflections."},
    {.name = "roughness",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrMaterial, roughness),
     .limits = &unit,
     .doc = "0 is polished and 1 is matt."},
    {.name = "metallic",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrMaterial, metallic),
     .limits = &unit,
     .doc = "1 for metal, 0 for anything else."},
    {.name = "emissive",
     .type = ORR_TYPE_COLOR,
     .offset = offsetof(OrrMaterial, emissive),
     .doc = "The colour that it glows with. It lights nothing else."},
    {.name = "emissiveStrength",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrMaterial, emissive_strength),
     .limits = &(const OrrLimits){0, 1e6},
     .doc = "Multiplies `emissive`."},
    {.name = "unlit",
     .type = ORR_TYPE_BOOL,
     .offset = offsetof(OrrMaterial, unlit),
     .doc = "Shows `color` as given, whatever the light."},
    {.name = "alphaMode",
     .type = ORR_TYPE_ENUM,
     .offset = offsetof(OrrMaterial, alpha_mode),
     .choices = &alpha_mode_enum,
     .doc = "What the alpha of `color` and `colorMap` does."},
    {.name = "alphaCutoff",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrMaterial, alpha_cutoff),
     .limits = &unit,
     .doc = "The least alpha that is drawn when `alphaMode` is \"mask\"."},
    {.name = "doubleSided",
     .type = ORR_TYPE_BOOL,
     .offset = offsetof(OrrMaterial, double_sided),
     .doc = "Draws the backs of faces too."},
    {.name = "tiling",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrMaterial, tiling),
     .limits = &(const OrrLimits){0, 1e6},
     .doc = "How many times the maps repeat each way."},
    SLOTS(SLOT_FIELD) /* Last, for orr_material_map_fields. */
};

const OrrField *const orr_material_map_fields = &fields[ORR_COUNT(fields) - ORR_SLOT_COUNT];

const OrrComponentType orr_material_type = {
    .name = "Material",
    .doc = "How an entity's mesh takes the light: glTF's metallic-roughness model.",
    .example = "local ball = CreateSphere()\nball.Material.metallic = 1\n"
               "ball.Material.roughness = 0.2",
    .see = "SetColor SetRoughness SetMetallic SetEmissive SetTexture",
    .size = sizeof(OrrMaterial),
    .defaults = &(const OrrMaterial){.color = {1, 1, 1, 1},
                                     .emissive = {0, 0, 0, 1},
                                     .roughness = 0.5F,
                                     .emissive_strength = 1,
                                     .alpha_cutoff = 0.5F,
                                     .tiling = 1},
    .fields = fields,
    .field_count = ORR_COUNT(fields),
};
