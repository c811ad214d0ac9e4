#include "scene/components/components.h"

#include <string.h>

static const OrrChoice alpha_modes[] = {
    [ORR_ALPHA_OPAQUE] = {"opaque", "Alpha is ignored."},
    [ORR_ALPHA_MASK] = {"mask", "Whatever has less alpha than `alphaCutoff` is cut out."},
    [ORR_ALPHA_BLEND] = {"blend", "What is behind shows through."},
    [ORR_ALPHA_ADD] = {"add",
                       "Its colour, times its alpha, is added to what is behind, as a glow."},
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
#define LAYER_SLOTS(X)                                                                             \
    X(ORR_SLOT_SPECULAR, "specular", "Alpha multiplies `specular`.")                               \
    X(ORR_SLOT_SPECULAR_COLOR, "specularColor",                                                    \
      "An sRGB picture that multiplies `specularColor`.")                                          \
    X(ORR_SLOT_CLEARCOAT, "clearcoat", "Red multiplies `clearcoat`.")                              \
    X(ORR_SLOT_CLEARCOAT_ROUGHNESS, "clearcoatRoughness",                                          \
      "Green multiplies `clearcoatRoughness`.")                                                    \
    X(ORR_SLOT_CLEARCOAT_NORMAL, "clearcoatNormal",                                                \
      "Bumps in the coat, which ignores `normalMap`.")                                             \
    X(ORR_SLOT_SHEEN_COLOR, "sheenColor", "An sRGB picture that multiplies `sheenColor`.")         \
    X(ORR_SLOT_SHEEN_ROUGHNESS, "sheenRoughness", "Alpha multiplies `sheenRoughness`.")            \
    X(ORR_SLOT_TRANSMISSION, "transmission", "Red multiplies `transmission`.")                     \
    X(ORR_SLOT_THICKNESS, "thickness", "Green multiplies `thickness`.")                            \
    X(ORR_SLOT_ANISOTROPY, "anisotropy",                                                           \
      "Red and green turn the grain, as in glTF, and blue multiplies `anisotropy`.")               \
    X(ORR_SLOT_IRIDESCENCE, "iridescence", "Red multiplies `iridescence`.")                        \
    X(ORR_SLOT_IRIDESCENCE_THICKNESS, "iridescenceThickness",                                      \
      "Green goes from `iridescenceMinThickness` to `iridescenceThickness`.")

#define SLOT_CHOICE(slot, slot_name, slot_doc) [slot] = {slot_name, slot_doc},
#define SLOT_FIELD(slot, slot_name, slot_doc)                                                      \
    {.name = slot_name "Map",                                                                      \
     .type = ORR_TYPE_TEXTURE,                                                                     \
     .flags = ORR_FIELD_NULLABLE,                                                                  \
     .offset = offsetof(OrrMaterial, maps[slot]),                                                  \
     .doc = (slot_doc)},

#define LAYER_FIELD(field_name, field_type, member, ...)                                           \
    {                                                                                              \
        .name = (field_name), .type = ORR_TYPE_##field_type,                                       \
        .auxiliary = &orr_material_layers_type, .offset = offsetof(OrrMaterialLayers, member),     \
        __VA_ARGS__                                                                                \
    }
#define LAYER_SLOT_FIELD(slot, slot_name, slot_doc)                                                \
    LAYER_FIELD(slot_name "Map", TEXTURE, maps[(slot)-ORR_BASIC_SLOT_COUNT],                       \
                .flags = ORR_FIELD_NULLABLE, .doc = (slot_doc)),

static const OrrChoice slots[] = {SLOTS(SLOT_CHOICE) LAYER_SLOTS(SLOT_CHOICE)};

const OrrEnum orr_texture_slot_enum = {.name = "TextureSlot",
                                       .doc = "What a texture does in a material.",
                                       .values = slots,
                                       .value_count = ORR_COUNT(slots)};

static const OrrLimits unit = {0, 1}, positive = {0, 1e6}, any = {-1e6, 1e6};

enum { FIRST_MAP = 11, FIRST_LAYER = FIRST_MAP + ORR_BASIC_SLOT_COUNT };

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
     .doc = "The colour that it glows with. It lights others with `Render.occlusion`."},
    {.name = "emissiveStrength",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrMaterial, emissive_strength),
     .limits = &positive,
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
     .limits = &positive,
     .doc = "How many times the maps repeat each way."},
    {.name = "shadowCatcher",
     .type = ORR_TYPE_BOOL,
     .offset = offsetof(OrrMaterial, shadow_catcher),
     .doc = "Shows only the shadows that fall on it, which darken whatever is behind."},
    [FIRST_MAP] = SLOTS(SLOT_FIELD) LAYER_SLOTS(LAYER_SLOT_FIELD) /* In the order of the slots. */
    LAYER_FIELD("normalScale", FLOAT, normal_scale, .limits = &any,
                .doc = "Multiplies the slopes of `normalMap`."),
    LAYER_FIELD("occlusionStrength", FLOAT, occlusion_strength, .limits = &unit,
                .doc = "How much `occlusionMap` counts."),
    LAYER_FIELD("ior", FLOAT, ior, .limits = &positive, .flags = ORR_FIELD_NO_FRACTION,
                .doc = "The index of refraction: 1.33 for water, 1.5 for glass, 2.42 for diamond. "
                       "It is at least 1, or 0 for infinity."),
    LAYER_FIELD("specular", FLOAT, specular, .limits = &unit,
                .doc = "The strength of the reflections of what is not metal."),
    LAYER_FIELD("specularColor", COLOR, specular_color,
                .doc = "Tints those reflections where the surface faces the eye."),
    LAYER_FIELD("specularColorStrength", FLOAT, specular_color_strength, .limits = &positive,
                .doc = "Multiplies `specularColor`."),
    LAYER_FIELD("clearcoat", FLOAT, clearcoat, .limits = &unit,
                .doc = "How much clear varnish lies over the surface."),
    LAYER_FIELD("clearcoatRoughness", FLOAT, clearcoat_roughness, .limits = &unit,
                .doc = "The roughness of that varnish."),
    LAYER_FIELD("clearcoatNormalScale", FLOAT, clearcoat_normal_scale, .limits = &any,
                .doc = "Multiplies the slopes of `clearcoatNormalMap`."),
    LAYER_FIELD("sheenColor", COLOR, sheen_color,
                .doc = "The colour of a cloth's fibres, which shine at its edges. Black is none."),
    LAYER_FIELD("sheenRoughness", FLOAT, sheen_roughness, .limits = &unit,
                .doc = "How far that shine spreads from the edges."),
    LAYER_FIELD("transmission", FLOAT, transmission, .limits = &unit,
                .doc = "How much light passes through, tinted by `color`: 1 for glass."),
    LAYER_FIELD("thickness", FLOAT, thickness, .limits = &positive,
                .doc = "How far that light goes inside, in the mesh's own units. 0 is a thin wall, "
                       "which bends no light."),
    LAYER_FIELD("attenuationColor", COLOR, attenuation_color,
                .doc = "What white light becomes after `attenuationDistance` inside."),
    LAYER_FIELD("attenuationDistance", FLOAT, attenuation_distance, .limits = &positive,
                .unit = "m", .doc = "See `attenuationColor`. 0 is no limit: nothing is absorbed."),
    LAYER_FIELD("dispersion", FLOAT, dispersion, .limits = &positive,
                .doc =
                    "How far a `thickness` splits light into colours: 0.3 for glass, 1 for flint."),
    LAYER_FIELD("anisotropy", FLOAT, anisotropy, .limits = &unit,
                .doc = "How far reflections are stretched, as on brushed metal."),
    LAYER_FIELD("anisotropyRotation", FLOAT, anisotropy_rotation, .limits = &any, .unit = "degrees",
                .doc = "Which way, anticlockwise from the U of the mesh's UVs."),
    LAYER_FIELD("iridescence", FLOAT, iridescence, .limits = &unit,
                .doc = "How much of a thin film, as of soap or oil, colours the reflections."),
    LAYER_FIELD("iridescenceIor", FLOAT, iridescence_ior, .limits = (&(const OrrLimits){1, 1e6}),
                .doc = "The film's index of refraction."),
    LAYER_FIELD("iridescenceThickness", FLOAT, iridescence_thickness, .limits = &positive,
                .unit = "nm", .doc = "The film's thickness, which decides its colours."),
    LAYER_FIELD("iridescenceMinThickness", FLOAT, iridescence_min_thickness, .limits = &positive,
                .unit = "nm", .doc = "That where `iridescenceThicknessMap` is black."),
    {.name = "shader",
     .type = ORR_TYPE_SHADER,
     .flags = ORR_FIELD_NULLABLE,
     .auxiliary = &orr_material_shader_type,
     .offset = offsetof(OrrMaterialShader, file),
     .doc = "A GLSL file whose `surface` changes the material at each pixel, or whose `vertex` "
            "moves the mesh."},
};

const OrrField *const orr_material_map_fields = &fields[FIRST_MAP];

const OrrComponentType orr_material_type = {
    .name = "Material",
    .doc = "How an entity's mesh takes the light: glTF's metallic-roughness model.",
    .example = "local ball = CreateSphere()\nball.Material.metallic = 1\n"
               "ball.Material.roughness = 0.2",
    .see = "SetColor SetRoughness SetMetallic SetEmissive SetTexture SetUniform",
    .size = sizeof(OrrMaterial),
    .defaults = &(const OrrMaterial){.color = {1, 1, 1, 1},
                                     .emissive = {0, 0, 0, 1},
                                     .roughness = 0.5F,
                                     .emissive_strength = 1,
                                     .alpha_cutoff = 0.5F,
                                     .tiling = 1},
    .fields = fields,
    .field_count = ORR_COUNT(fields),
    .auxiliary_field_count = ORR_COUNT(fields) - FIRST_LAYER,
};

const OrrComponentType orr_material_layers_type = {
    .name = "MaterialLayers",
    .primary = &orr_material_type,
    .size = sizeof(OrrMaterialLayers),
    .defaults = &(const OrrMaterialLayers){.normal_scale = 1,
                                           .occlusion_strength = 1,
                                           .ior = 1.5F,
                                           .specular = 1,
                                           .specular_color = {1, 1, 1, 1},
                                           .specular_color_strength = 1,
                                           .clearcoat_normal_scale = 1,
                                           .sheen_color = {0, 0, 0, 1},
                                           .attenuation_color = {1, 1, 1, 1},
                                           .iridescence_ior = 1.3F,
                                           .iridescence_thickness = 400,
                                           .iridescence_min_thickness = 100},
    .fields = &fields[FIRST_LAYER],
    .field_count = ORR_COUNT(fields) - FIRST_LAYER - 1, /* Not `shader`. */
};

#define MAPPING_FIELD(slot, slot_name, field_type, member)                                         \
    {.name = slot_name "." #member,                                                                \
     .type = ORR_TYPE_##field_type,                                                                \
     .auxiliary = &orr_material_mappings_type,                                                     \
     .offset = offsetof(OrrMaterialMappings, slots[slot].member)},
#define MAPPING_FIELDS(slot, slot_name, slot_doc)                                                  \
    MAPPING_FIELD(slot, slot_name, FLOAT, offset[0])                                               \
    MAPPING_FIELD(slot, slot_name, FLOAT, offset[1])                                               \
    MAPPING_FIELD(slot, slot_name, FLOAT, scale[0])                                                \
    MAPPING_FIELD(slot, slot_name, FLOAT, scale[1])                                                \
    MAPPING_FIELD(slot, slot_name, FLOAT, rotation)                                                \
    MAPPING_FIELD(slot, slot_name, INT, sampler)
#define MAPPING_DEFAULT(slot, slot_name, slot_doc) [slot] = {.scale = {1, 1}},

static const OrrField mapping_fields[] = {SLOTS(MAPPING_FIELDS) LAYER_SLOTS(MAPPING_FIELDS)};

const OrrComponentType orr_material_mappings_type = {
    .name = "MaterialMappings",
    .primary = &orr_material_type,
    .size = sizeof(OrrMaterialMappings),
    .defaults = &(const OrrMaterialMappings){{SLOTS(MAPPING_DEFAULT) LAYER_SLOTS(MAPPING_DEFAULT)}},
    .fields = mapping_fields,
    .field_count = ORR_COUNT(mapping_fields),
};

OrrWholeMaterial orr_material_defaults(void) {
    return (OrrWholeMaterial){*(const OrrMaterial *)orr_material_type.defaults,
                              *(const OrrMaterialLayers *)orr_material_layers_type.defaults,
                              *(const OrrMaterialMappings *)orr_material_mappings_type.defaults};
}

OrrAssetId *orr_material_map(OrrWholeMaterial *material, OrrTextureSlot slot) {
    return slot < ORR_BASIC_SLOT_COUNT ? &material->base.maps[slot]
                                       : &material->layers.maps[slot - ORR_BASIC_SLOT_COUNT];
}

static bool assign_auxiliary(OrrWorld *world, OrrEntity entity, OrrComponentId id, const void *data,
                             OrrError *err) {
    const OrrComponentType *type = world->pools[id].type;
    if (memcmp(data, type->defaults, type->size) != 0)
        return orr_component_assign(world, entity, id, data, err);
    orr_component_remove(world, entity, id);
    return true;
}

bool orr_material_assign(OrrWorld *world, OrrEntity entity, const OrrWholeMaterial *material,
                         OrrError *err) {
    return orr_component_assign(world, entity, ORR_COMPONENT_MATERIAL, &material->base, err) &&
           assign_auxiliary(world, entity, ORR_COMPONENT_MATERIAL_LAYERS, &material->layers, err) &&
           assign_auxiliary(world, entity, ORR_COMPONENT_MATERIAL_MAPPINGS, &material->mappings,
                            err);
}
