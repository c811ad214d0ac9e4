#include "render/material/material_block.h"

#include <math.h>
#include <string.h>

static bool is_default(const void *component, const OrrComponentType *type) {
    return memcmp(component, type->defaults, type->size) == 0;
}

OrrDefines orr_material_defines(OrrMaterialParts material) {
    const OrrMaterial *base = material.base;
    const OrrMaterialLayers *layers = material.layers;
    if (base->shadow_catcher)
        return (OrrDefines){
            .SHADOW_CATCHER = true, .ALPHA_BLEND = true, .DOUBLE_SIDED = base->double_sided};
    OrrDefines defines = {
        .ALPHA_MASK = base->alpha_mode == ORR_ALPHA_MASK,
        .ALPHA_BLEND = base->alpha_mode >= ORR_ALPHA_BLEND,
        .ADDITIVE = base->alpha_mode == ORR_ALPHA_ADD,
        .DOUBLE_SIDED = base->double_sided,
        .BACK_THEN_FRONT = base->double_sided && base->alpha_mode == ORR_ALPHA_BLEND,
        .MAPPED = material.mappings && !is_default(material.mappings, &orr_material_mappings_type),
        .UNLIT = base->unlit,
        .LAYERS = !base->unlit && layers && !is_default(layers, &orr_material_layers_type)};
    if (layers && defines.LAYERS) {
        defines.CLEARCOAT = layers->clearcoat > 0;
        defines.SHEEN =
            layers->sheen_color[0] + layers->sheen_color[1] + layers->sheen_color[2] > 0;
        defines.TRANSMISSION = layers->transmission > 0;
        defines.DISPERSION =
            defines.TRANSMISSION && layers->dispersion > 0 && layers->thickness > 0;
        defines.ANISOTROPY = layers->anisotropy > 0;
        defines.IRIDESCENCE = layers->iridescence > 0;
    }
    return defines;
}

OrrAssetId orr_material_map_in_use(OrrMaterialParts material, const OrrDefines *defines,
                                   OrrTextureSlot slot) {
    if (slot < ORR_BASIC_SLOT_COUNT)
        return slot == ORR_SLOT_COLOR || !material.base->unlit ? material.base->maps[slot] : 0;
    bool is_used = slot >= ORR_SLOT_IRIDESCENCE    ? defines->IRIDESCENCE
                   : slot >= ORR_SLOT_ANISOTROPY   ? defines->ANISOTROPY
                   : slot >= ORR_SLOT_TRANSMISSION ? defines->TRANSMISSION
                   : slot >= ORR_SLOT_SHEEN_COLOR  ? defines->SHEEN
                   : slot >= ORR_SLOT_CLEARCOAT    ? defines->CLEARCOAT
                                                   : defines->LAYERS;
    return is_used ? material.layers->maps[slot - ORR_BASIC_SLOT_COUNT] : 0;
}

static void write_layers(const OrrMaterialLayers *layers, OrrMaterialBlock *block) {
    float root_f0 = (layers->ior - 1) / (layers->ior + 1);
    for (int c = 0; c < 3; c++) {
        block->specular_f0[c] = root_f0 * root_f0 * layers->specular_color_strength *
                                orr_srgb_to_linear(layers->specular_color[c]);
        block->sheen[c] = orr_srgb_to_linear(layers->sheen_color[c]);
        if (layers->attenuation_distance > 0)
            block->absorption[c] =
                -logf(fmaxf(orr_srgb_to_linear(layers->attenuation_color[c]), 1e-20F)) /
                fmaxf(layers->attenuation_distance, 1e-20F);
    }
    block->specular = layers->specular;
    block->sheen_roughness = layers->sheen_roughness;
    block->transmission = layers->transmission;
    block->coat = layers->clearcoat;
    block->coat_roughness = layers->clearcoat_roughness;
    block->coat_normal_scale = layers->clearcoat_normal_scale;
    block->thickness = layers->thickness;
    block->normal_scale = layers->normal_scale;
    block->occlusion_strength = layers->occlusion_strength;
    block->ior = layers->ior > 0 ? fmaxf(layers->ior, 1e-3F) : 1e6F;
    block->dispersion = layers->dispersion;
    block->anisotropy = layers->anisotropy;
    block->grain[0] = cosf(fmodf(layers->anisotropy_rotation, 360) * (float)ORR_PI / 180);
    block->grain[1] = sinf(fmodf(layers->anisotropy_rotation, 360) * (float)ORR_PI / 180);
    block->iridescence = layers->iridescence;
    block->film_ior = layers->iridescence_ior;
    block->film_thickness[0] = layers->iridescence_min_thickness;
    block->film_thickness[1] = layers->iridescence_thickness;
}

static void write_mapping(const OrrMapping *mapping, float rows[2][4]) {
    float turn = fmodf(mapping->rotation, 360) * (float)ORR_PI / 180;
    float cosine = cosf(turn), sine = sinf(turn);
    const float *scale = mapping->scale;
    const float made[2][4] = {
        {cosine * scale[0], sine * scale[1], mapping->offset[0], mapping->sampler.uv_set},
        {-sine * scale[0], cosine * scale[1], mapping->offset[1], 0}};
    memcpy(rows, made, sizeof made);
}

OrrMaterialBlock orr_material_block(const OrrMaterialLayers *layers,
                                    const OrrMaterialMappings *mappings) {
    OrrMaterialBlock block = {0};
    if (layers)
        write_layers(layers, &block);
    for (int slot = 0; mappings && slot < ORR_SLOT_COUNT; slot++)
        write_mapping(&mappings->slots[slot], block.mappings[slot]);
    return block;
}
