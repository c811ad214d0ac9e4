#include "scene/components/components.h"

#include <string.h>

static const OrrChoice alpha_modes[] = {
    [ORR_ALPHA_OPAQUE] = {"opaque", "Alpha is ignored."},
    [ORR_ALPHA_MASK] = {"mask", "Whatever has less alpha than `alphaCutoff` is cut out."},
    [ORR_ALPHA_BLEND] = {"blend", "What is behind shows through."},
    [ORR_ALPHA_ADD] = {"add",
                       "Its colour, times its alpha, is added to what is behind, as a glow."},
};

static const OrrEnum alpha_mode_enum =
    ORR_ENUM("AlphaMode", alpha_modes, "What a material's alpha does.");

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
    ORR_MEMBER(OrrMaterial, maps[slot], slot_name "Map", TEXTURE, slot_doc,                        \
               .flags = ORR_FIELD_NULLABLE),

#define LAYER_FIELD(...)                                                                           \
    ORR_MEMBER(OrrMaterialLayers, __VA_ARGS__, .auxiliary = &orr_material_layers_type)
#define LAYER_SLOT_FIELD(slot, slot_name, slot_doc)                                                \
    LAYER_FIELD(maps[(slot)-ORR_BASIC_SLOT_COUNT], slot_name "Map", TEXTURE, slot_doc,             \
                .flags = ORR_FIELD_NULLABLE),

static const OrrChoice slots[] = {SLOTS(SLOT_CHOICE) LAYER_SLOTS(SLOT_CHOICE)};

const OrrEnum orr_texture_slot_enum =
    ORR_ENUM("TextureSlot", slots, "What a texture does in a material.");

static const OrrLimits unit = {0, 1}, positive = {0, 1e6}, any = {-1e6, 1e6};

enum { FIRST_MAP = 11, FIRST_LAYER = FIRST_MAP + ORR_BASIC_SLOT_COUNT };

static const OrrField fields[] = {
    ORR_MEMBER(OrrMaterial, color, "color", COLOR,
               "The colour of the surface, or of a metal's reflections."),
    ORR_MEMBER(OrrMaterial, roughness, "roughness", FLOAT, "0 is polished and 1 is matt.",
               .limits = &unit),
    ORR_MEMBER(OrrMaterial, metallic, "metallic", FLOAT, "1 for metal, 0 for anything else.",
               .limits = &unit),
    ORR_MEMBER(OrrMaterial, emissive, "emissive", COLOR,
               "The colour that it glows with. It lights others with `Render.occlusion`."),
    ORR_MEMBER(OrrMaterial, emissive_strength, "emissiveStrength", FLOAT, "Multiplies `emissive`.",
               .limits = &positive),
    ORR_MEMBER(OrrMaterial, unlit, "unlit", BOOL, "Shows `color` as given, whatever the light."),
    ORR_MEMBER(OrrMaterial, alpha_mode, "alphaMode", ENUM,
               "What the alpha of `color` and `colorMap` does.", .choices = &alpha_mode_enum),
    ORR_MEMBER(OrrMaterial, alpha_cutoff, "alphaCutoff", FLOAT,
               "The least alpha that is drawn when `alphaMode` is \"mask\".", .limits = &unit),
    ORR_MEMBER(OrrMaterial, double_sided, "doubleSided", BOOL, "Draws the backs of faces too."),
    ORR_MEMBER(OrrMaterial, tiling, "tiling", FLOAT, "How many times the maps repeat each way.",
               .limits = &positive),
    ORR_MEMBER(OrrMaterial, shadow_catcher, "shadowCatcher", BOOL,
               "Shows only the shadows that fall on it, which darken whatever is behind."),
    [FIRST_MAP] = SLOTS(SLOT_FIELD) LAYER_SLOTS(LAYER_SLOT_FIELD) /* In the order of the slots. */
    LAYER_FIELD(normal_scale, "normalScale", FLOAT, "Multiplies the slopes of `normalMap`.",
                .limits = &any),
    LAYER_FIELD(occlusion_strength, "occlusionStrength", FLOAT, "How much `occlusionMap` counts.",
                .limits = &unit),
    LAYER_FIELD(ior, "ior", FLOAT,
                "The index of refraction: 1.33 for water, 1.5 for glass, 2.42 for diamond. "
                "It is at least 1, or 0 for infinity.",
                .limits = &positive, .flags = ORR_FIELD_NO_FRACTION),
    LAYER_FIELD(specular, "specular", FLOAT,
                "The strength of the reflections of what is not metal.", .limits = &unit),
    LAYER_FIELD(specular_color, "specularColor", COLOR,
                "Tints those reflections where the surface faces the eye."),
    LAYER_FIELD(specular_color_strength, "specularColorStrength", FLOAT,
                "Multiplies `specularColor`.", .limits = &positive),
    LAYER_FIELD(clearcoat, "clearcoat", FLOAT, "How much clear varnish lies over the surface.",
                .limits = &unit),
    LAYER_FIELD(clearcoat_roughness, "clearcoatRoughness", FLOAT, "The roughness of that varnish.",
                .limits = &unit),
    LAYER_FIELD(clearcoat_normal_scale, "clearcoatNormalScale", FLOAT,
                "Multiplies the slopes of `clearcoatNormalMap`.", .limits = &any),
    LAYER_FIELD(sheen_color, "sheenColor", COLOR,
                "The colour of a cloth's fibres, which shine at its edges. Black is none."),
    LAYER_FIELD(sheen_roughness, "sheenRoughness", FLOAT,
                "How far that shine spreads from the edges.", .limits = &unit),
    LAYER_FIELD(transmission, "transmission", FLOAT,
                "How much light passes through, tinted by `color`: 1 for glass.", .limits = &unit),
    LAYER_FIELD(thickness, "thickness", FLOAT,
                "How far that light goes inside, in the mesh's own units. 0 is a thin wall, "
                "which bends no light.",
                .limits = &positive),
    LAYER_FIELD(attenuation_color, "attenuationColor", COLOR,
                "What white light becomes after `attenuationDistance` inside."),
    LAYER_FIELD(attenuation_distance, "attenuationDistance", FLOAT,
                "See `attenuationColor`. 0 is no limit: nothing is absorbed.", .limits = &positive,
                .unit = "m"),
    LAYER_FIELD(dispersion, "dispersion", FLOAT,
                "How far a `thickness` splits light into colours: 0.3 for glass, 1 for flint.",
                .limits = &positive),
    LAYER_FIELD(anisotropy, "anisotropy", FLOAT,
                "How far reflections are stretched, as on brushed metal.", .limits = &unit),
    LAYER_FIELD(anisotropy_rotation, "anisotropyRotation", FLOAT,
                "Which way, anticlockwise from the U of the mesh's UVs.", .limits = &any,
                .unit = "degrees"),
    LAYER_FIELD(iridescence, "iridescence", FLOAT,
                "How much of a thin film, as of soap or oil, colours the reflections.",
                .limits = &unit),
    LAYER_FIELD(iridescence_ior, "iridescenceIor", FLOAT, "The film's index of refraction.",
                ORR_RANGE(1, 1e6)),
    LAYER_FIELD(iridescence_thickness, "iridescenceThickness", FLOAT,
                "The film's thickness, which decides its colours.", .limits = &positive,
                .unit = "nm"),
    LAYER_FIELD(iridescence_min_thickness, "iridescenceMinThickness", FLOAT,
                "That where `iridescenceThicknessMap` is black.", .limits = &positive,
                .unit = "nm"),
    ORR_MEMBER(OrrMaterialShader, file, "shader", SHADER,
               "A GLSL file whose `surface` changes the material at each pixel, or whose `vertex` "
               "moves the mesh.",
               .flags = ORR_FIELD_NULLABLE, .auxiliary = &orr_material_shader_type),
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
    ORR_FIELDS(fields),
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
    ORR_MEMBER(OrrMaterialMappings, slots[slot].member, slot_name "." #member, field_type, NULL,   \
               .auxiliary = &orr_material_mappings_type),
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
    ORR_FIELDS(mapping_fields),
};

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
