/* The Material component. What few materials use is kept in its auxiliary components. */
#pragma once
#include "asset/glsl.h"
#include "world/components.h"

typedef enum OrrAlphaMode {
    ORR_ALPHA_OPAQUE,
    ORR_ALPHA_MASK,
    ORR_ALPHA_BLEND,
    ORR_ALPHA_ADD
} OrrAlphaMode;

typedef enum OrrTextureSlot {
    ORR_SLOT_COLOR,                 /* sRGB, with alpha. */
    ORR_SLOT_NORMAL,                /* Tangent space, green up. */
    ORR_SLOT_METALLIC_ROUGHNESS,    /* Green is roughness and blue is metalness. */
    ORR_SLOT_ROUGHNESS,             /* Green, so a grey image and a packed one both work. */
    ORR_SLOT_METALLIC,              /* Blue, likewise. */
    ORR_SLOT_OCCLUSION,             /* Red. */
    ORR_SLOT_EMISSIVE,              /* sRGB. */
    ORR_SLOT_SPECULAR,              /* Alpha. From here on they are in OrrMaterialLayers. */
    ORR_SLOT_SPECULAR_COLOR,        /* sRGB. */
    ORR_SLOT_CLEARCOAT,             /* Red. */
    ORR_SLOT_CLEARCOAT_ROUGHNESS,   /* Green. */
    ORR_SLOT_CLEARCOAT_NORMAL,      /* As ORR_SLOT_NORMAL. */
    ORR_SLOT_SHEEN_COLOR,           /* sRGB. */
    ORR_SLOT_SHEEN_ROUGHNESS,       /* Alpha. */
    ORR_SLOT_TRANSMISSION,          /* Red. */
    ORR_SLOT_THICKNESS,             /* Green. */
    ORR_SLOT_ANISOTROPY,            /* Red and green are a direction, and blue is its strength. */
    ORR_SLOT_IRIDESCENCE,           /* Red. */
    ORR_SLOT_IRIDESCENCE_THICKNESS, /* Green. */
    ORR_SLOT_COUNT,
    ORR_BASIC_SLOT_COUNT = ORR_SLOT_SPECULAR,
} OrrTextureSlot;

/* Colours are sRGB, as scripts give them. A mesh with no Material is drawn with the defaults. */
typedef struct OrrMaterial {
    float color[4];
    float emissive[4];
    float roughness, metallic, emissive_strength, alpha_cutoff;
    float tiling;        /* Multiplies the UVs of every map. */
    uint32_t alpha_mode; /* OrrAlphaMode */
    OrrAssetId maps[ORR_BASIC_SLOT_COUNT];
    bool unlit, double_sided, shadow_catcher;
} OrrMaterial;

/* An auxiliary component: the values of glTF's KHR_materials_ extensions. Colours are sRGB, from 0
 * to 1. */
typedef struct OrrMaterialLayers {
    float normal_scale, occlusion_strength;
    float ior; /* 0 stands for infinity, as in glTF. */
    float specular, specular_color[4];
    float specular_color_strength; /* Multiplies the linear colour, which glTF lets exceed 1. */
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    float sheen_color[4], sheen_roughness;
    float transmission, thickness, attenuation_color[4];
    float attenuation_distance;                        /* 0 stands for infinity. */
    float dispersion, anisotropy, anisotropy_rotation; /* The last is in degrees. */
    float iridescence, iridescence_ior, iridescence_thickness, iridescence_min_thickness;
    OrrAssetId maps[ORR_SLOT_COUNT - ORR_BASIC_SLOT_COUNT]; /* From ORR_SLOT_SPECULAR on. */
} OrrMaterialLayers;

typedef enum OrrWrap { ORR_WRAP_REPEAT, ORR_WRAP_CLAMP, ORR_WRAP_MIRROR } OrrWrap;

typedef enum OrrFilterFlags {
    ORR_FILTER_NEAREST_MAGNIFIED = 1 << 0,
    ORR_FILTER_NEAREST_MINIFIED = 1 << 1,
    ORR_FILTER_NEAREST_LEVEL = 1 << 2, /* One mipmap rather than a blend of two. */
    ORR_FILTER_NO_MIPMAPS = 1 << 3,
} OrrFilterFlags;

/* Zeroed is the first UV set, repeating, with the smoothest filter. */
typedef struct OrrSampler {
    uint8_t uv_set;         /* 0 or 1. */
    uint8_t wrap_u, wrap_v; /* OrrWrap */
    uint8_t filter;         /* OrrFilterFlags */
} OrrSampler;

/* How a map lies on a mesh. As in KHR_texture_transform, UVs are scaled, rotated, then offset. */
typedef struct OrrMapping {
    float offset[2], scale[2];
    float rotation; /* Degrees. */
    OrrSampler sampler;
} OrrMapping;

/* An auxiliary component. */
typedef struct OrrMaterialMappings {
    OrrMapping slots[ORR_SLOT_COUNT];
} OrrMaterialMappings;

typedef struct OrrUniform {
    uint32_t key; /* As in OrrGlslUniform. */
    float numbers[4];
    OrrAssetId texture;
} OrrUniform;

/* An auxiliary component, and that of Render for its `effect`. */
typedef struct OrrMaterialShader {
    OrrAssetId file;
    OrrUniform uniforms[ORR_MAX_UNIFORMS]; /* Those that were set, by key, and then zeros. */
} OrrMaterialShader;

const OrrUniform *orr_uniform_find(const OrrMaterialShader *shader, uint32_t key); /* Or NULL. */
void orr_uniform_remove(OrrMaterialShader *shader, uint32_t key);
/* Adds or replaces it. Adding to a full list drops the last. */
void orr_uniform_put(OrrMaterialShader *shader, const OrrUniform *uniform);

/* A material as a file describes it. */
typedef struct OrrWholeMaterial {
    OrrMaterial base;
    OrrMaterialLayers layers;
    OrrMaterialMappings mappings;
} OrrWholeMaterial;

extern const OrrEnum orr_texture_slot_enum;
extern const OrrField *const orr_material_map_fields; /* By OrrTextureSlot. */

/* Gives the entity a Material, and those auxiliary components that differ from their defaults. */
bool orr_material_assign(OrrWorld *world, OrrEntity entity, const OrrWholeMaterial *material,
                         OrrError *err);
