/* What a material asks of the shaders, beyond the values that each instance carries. */
#pragma once
#include "render/shader/defines.h"
#include "scene/components/material_parts.h"

/* The uniform block of shaders/mesh/material.glsl, in std140 layout. Colours are linear. */
typedef struct OrrMaterialBlock {
    float specular_f0[3], specular;
    float sheen[3], sheen_roughness;
    float absorption[3], transmission; /* Per metre. */
    float coat, coat_roughness, coat_normal_scale, thickness;
    float normal_scale, occlusion_strength, ior, dispersion;
    float grain[2], anisotropy, padding; /* The first is the cosine and sine of its rotation. */
    float iridescence, film_ior, film_thickness[2];
    float mappings[ORR_SLOT_COUNT][2][4]; /* Rows of a 2D matrix. The first ends with the UV set. */
} OrrMaterialBlock;

/* For depth, all that counts is what a material cuts out, and its shader if that moves vertices.
 * The result may point to `spare`. */
static inline OrrMaterialParts orr_material_for_depth(OrrMaterialParts parts, bool is_cut,
                                                      bool is_deformed, OrrMaterial *spare) {
    static const OrrMaterial solid = {.unlit = true, .double_sided = true};
    if (!is_cut)
        return (OrrMaterialParts){.base = &solid, .shader = is_deformed ? parts.shader : NULL};
    *spare = *parts.base;
    spare->alpha_mode = ORR_ALPHA_MASK;
    spare->unlit = spare->double_sided = true;
    spare->shadow_catcher = false;
    return (OrrMaterialParts){.base = spare, .mappings = parts.mappings, .shader = parts.shader};
}

/* All but the defines of its maps. */
OrrDefines orr_material_defines(OrrMaterialParts material);
/* 0 if the slot is empty, or makes no difference with these defines. */
OrrAssetId orr_material_map_in_use(OrrMaterialParts material, const OrrDefines *defines,
                                   OrrTextureSlot slot);
OrrMaterialBlock orr_material_block(const OrrMaterialLayers *layers,
                                    const OrrMaterialMappings *mappings);
