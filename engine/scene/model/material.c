/* A file's values are brought within the limits of the component's fields. */
#include "scene/components/components.h"
#include "scene/model/instantiate.h"

#include <math.h>

_Static_assert((int)ORR_MODEL_MAP_COUNT == ORR_SLOT_COUNT &&
                   (int)ORR_MODEL_MAP_EMISSIVE == ORR_SLOT_EMISSIVE &&
                   (int)ORR_MODEL_MIRROR == ORR_WRAP_MIRROR &&
                   (int)ORR_MODEL_BLEND == ORR_ALPHA_BLEND,
               "a model's enums are in the order of the material's");

#define MOST 1e6F

static float unit(float value) {
    return ORR_CLAMP(value, 0, 1);
}

/* Returns what the colour was divided by to bring it within 1. */
static float take_color(const float linear[3], float srgb[3]) {
    float strength = fmaxf(fmaxf(linear[0], linear[1]), fmaxf(linear[2], 1));
    for (int i = 0; i < 3; i++)
        srgb[i] = linear[i] >= strength ? 1 : unit(orr_linear_to_srgb(unit(linear[i] / strength)));
    return strength;
}

static void take_base(const OrrModelMaterial *from, OrrMaterial *to) {
    take_color(from->color, to->color);
    to->color[3] = unit(from->color[3]);
    float strength = take_color(from->emissive, to->emissive) * from->emissive_strength;
    to->emissive_strength = ORR_CLAMP(strength, 0, MOST);
    to->metallic = unit(from->metallic);
    to->roughness = unit(from->roughness);
    to->alpha_mode = from->alpha_mode;
    to->alpha_cutoff = unit(from->alpha_cutoff);
    if (from->alpha_mode == ORR_MODEL_MASK && from->alpha_cutoff > 1) /* Nothing reaches it. */
        to->color[3] = 0;
    to->unlit = from->unlit;
    to->double_sided = from->double_sided;
}

static void take_layers(const OrrModelMaterial *from, OrrMaterialLayers *to) {
    to->normal_scale = ORR_CLAMP(from->normal_scale, -MOST, MOST);
    to->occlusion_strength = unit(from->occlusion_strength);
    to->ior = from->ior == 0 ? 0 : ORR_CLAMP(from->ior, 1, MOST);
    to->specular = unit(from->specular);
    to->specular_color_strength = fminf(take_color(from->specular_color, to->specular_color), MOST);
    to->clearcoat = unit(from->clearcoat);
    to->clearcoat_roughness = unit(from->clearcoat_roughness);
    to->clearcoat_normal_scale = ORR_CLAMP(from->clearcoat_normal_scale, -MOST, MOST);
    take_color(from->sheen_color, to->sheen_color);
    to->sheen_roughness = unit(from->sheen_roughness);
    to->transmission = unit(from->transmission);
    to->thickness = ORR_CLAMP(from->thickness, 0, MOST);
    take_color(from->attenuation_color, to->attenuation_color);
    to->attenuation_distance = ORR_CLAMP(from->attenuation_distance, 0, MOST);
    to->dispersion = ORR_CLAMP(from->dispersion, 0, MOST);
    to->anisotropy = unit(from->anisotropy);
    to->anisotropy_rotation = (float)fmod(from->anisotropy_rotation * (180 / ORR_PI), 360);
    to->iridescence = unit(from->iridescence);
    to->iridescence_ior = ORR_CLAMP(from->iridescence_ior, 1, MOST);
    to->iridescence_min_thickness = ORR_CLAMP(from->iridescence_thickness[0], 0, MOST);
    to->iridescence_thickness = ORR_CLAMP(from->iridescence_thickness[1], 0, MOST);
}

static OrrMapping mapping_of(const OrrModelMap *map) {
    unsigned filter = (map->is_nearest_magnified ? ORR_FILTER_NEAREST_MAGNIFIED : 0) |
                      (map->is_nearest_minified ? ORR_FILTER_NEAREST_MINIFIED : 0) |
                      (map->is_nearest_level ? ORR_FILTER_NEAREST_LEVEL : 0) |
                      (map->lacks_mipmaps ? ORR_FILTER_NO_MIPMAPS : 0);
    return (OrrMapping){.offset = {map->offset[0], map->offset[1]},
                        .scale = {map->scale[0], map->scale[1]},
                        .rotation = (float)fmod(map->rotation * (180 / ORR_PI), 360),
                        .sampler = {.uv_set = (uint8_t)map->uv_set,
                                    .wrap_u = (uint8_t)map->wrap[0],
                                    .wrap_v = (uint8_t)map->wrap[1],
                                    .filter = (uint8_t)filter}};
}

OrrWholeMaterial orr_model_material(OrrAssets *assets, const OrrAsset *model, uint32_t material) {
    OrrModelMaterial from = material == ORR_MODEL_NONE ? orr_model_default_material()
                                                       : model->model->materials.items[material];
    /* The component's defaults are glTF's, except for `roughness` and `metallic`. */
    OrrWholeMaterial whole = {*(const OrrMaterial *)orr_material_type.defaults,
                              *(const OrrMaterialLayers *)orr_material_layers_type.defaults,
                              *(const OrrMaterialMappings *)orr_material_mappings_type.defaults};
    take_base(&from, &whole.base);
    take_layers(&from, &whole.layers);
    for (OrrTextureSlot slot = 0; slot < ORR_SLOT_COUNT; slot++) {
        if (from.maps[slot].image == ORR_MODEL_NONE)
            continue;
        OrrAssetId *map = slot < ORR_BASIC_SLOT_COUNT
                              ? &whole.base.maps[slot]
                              : &whole.layers.maps[slot - ORR_BASIC_SLOT_COUNT];
        *map = orr_assets_find_part(assets, model,
                                    model->model->primitives.count + from.maps[slot].image);
        whole.mappings.slots[slot] = mapping_of(&from.maps[slot]);
    }
    return whole;
}
