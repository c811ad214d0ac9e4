/* Reads glTF's materials. */
#include "asset/gltf/reader.h"
#include "core/map.h"

#include <string.h>

static void read_core(OrrGltf *gltf, const json_t *object, OrrModelMaterial *out) {
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    const json_t *pbr = orr_gltf_object(gltf, object, "pbrMetallicRoughness");
    OrrModelMap *maps = out->maps;
    orr_gltf_numbers(gltf, pbr, "baseColorFactor", out->color, 4);
    orr_gltf_number(gltf, pbr, "metallicFactor", &out->metallic);
    orr_gltf_number(gltf, pbr, "roughnessFactor", &out->roughness);
    orr_gltf_read_map(gltf, pbr, "baseColorTexture", &maps[ORR_MODEL_MAP_COLOR]);
    orr_gltf_read_map(gltf, pbr, "metallicRoughnessTexture",
                      &maps[ORR_MODEL_MAP_METALLIC_ROUGHNESS]);
    orr_gltf_number(gltf,
                    orr_gltf_read_map(gltf, object, "normalTexture", &maps[ORR_MODEL_MAP_NORMAL]),
                    "scale", &out->normal_scale);
    orr_gltf_number(
        gltf, orr_gltf_read_map(gltf, object, "occlusionTexture", &maps[ORR_MODEL_MAP_OCCLUSION]),
        "strength", &out->occlusion_strength);
    orr_gltf_read_map(gltf, object, "emissiveTexture", &maps[ORR_MODEL_MAP_EMISSIVE]);
    orr_gltf_numbers(gltf, object, "emissiveFactor", out->emissive, 3);
    uint32_t alpha_mode = orr_gltf_choice(gltf, object, "alphaMode", alpha_modes);
    out->alpha_mode = alpha_mode == ORR_MODEL_NONE ? ORR_MODEL_OPAQUE : alpha_mode;
    orr_gltf_number(gltf, object, "alphaCutoff", &out->alpha_cutoff);
    out->double_sided = orr_gltf_bool(gltf, object, "doubleSided");
}

static void read_layers(OrrGltf *gltf, const json_t *object, OrrModelMaterial *out) {
    OrrModelMap *maps = out->maps;
    const json_t *coat = orr_gltf_extension(gltf, object, "KHR_materials_clearcoat");
    orr_gltf_number(gltf, coat, "clearcoatFactor", &out->clearcoat);
    orr_gltf_number(gltf, coat, "clearcoatRoughnessFactor", &out->clearcoat_roughness);
    orr_gltf_read_map(gltf, coat, "clearcoatTexture", &maps[ORR_MODEL_MAP_CLEARCOAT]);
    orr_gltf_read_map(gltf, coat, "clearcoatRoughnessTexture",
                      &maps[ORR_MODEL_MAP_CLEARCOAT_ROUGHNESS]);
    orr_gltf_number(gltf,
                    orr_gltf_read_map(gltf, coat, "clearcoatNormalTexture",
                                      &maps[ORR_MODEL_MAP_CLEARCOAT_NORMAL]),
                    "scale", &out->clearcoat_normal_scale);

    const json_t *sheen = orr_gltf_extension(gltf, object, "KHR_materials_sheen");
    orr_gltf_numbers(gltf, sheen, "sheenColorFactor", out->sheen_color, 3);
    orr_gltf_number(gltf, sheen, "sheenRoughnessFactor", &out->sheen_roughness);
    orr_gltf_read_map(gltf, sheen, "sheenColorTexture", &maps[ORR_MODEL_MAP_SHEEN_COLOR]);
    orr_gltf_read_map(gltf, sheen, "sheenRoughnessTexture", &maps[ORR_MODEL_MAP_SHEEN_ROUGHNESS]);
}

static void read_optics(OrrGltf *gltf, const json_t *object, OrrModelMaterial *out) {
    OrrModelMap *maps = out->maps;
    out->unlit = orr_gltf_extension(gltf, object, "KHR_materials_unlit");
    orr_gltf_number(gltf, orr_gltf_extension(gltf, object, "KHR_materials_emissive_strength"),
                    "emissiveStrength", &out->emissive_strength);
    orr_gltf_number(gltf, orr_gltf_extension(gltf, object, "KHR_materials_ior"), "ior", &out->ior);

    const json_t *specular = orr_gltf_extension(gltf, object, "KHR_materials_specular");
    orr_gltf_number(gltf, specular, "specularFactor", &out->specular);
    orr_gltf_numbers(gltf, specular, "specularColorFactor", out->specular_color, 3);
    orr_gltf_read_map(gltf, specular, "specularTexture", &maps[ORR_MODEL_MAP_SPECULAR]);
    orr_gltf_read_map(gltf, specular, "specularColorTexture", &maps[ORR_MODEL_MAP_SPECULAR_COLOR]);

    const json_t *clear = orr_gltf_extension(gltf, object, "KHR_materials_transmission");
    orr_gltf_number(gltf, clear, "transmissionFactor", &out->transmission);
    orr_gltf_read_map(gltf, clear, "transmissionTexture", &maps[ORR_MODEL_MAP_TRANSMISSION]);

    const json_t *volume = orr_gltf_extension(gltf, object, "KHR_materials_volume");
    orr_gltf_number(gltf, volume, "thicknessFactor", &out->thickness);
    orr_gltf_number(gltf, volume, "attenuationDistance", &out->attenuation_distance);
    orr_gltf_numbers(gltf, volume, "attenuationColor", out->attenuation_color, 3);
    orr_gltf_read_map(gltf, volume, "thicknessTexture", &maps[ORR_MODEL_MAP_THICKNESS]);
}

static void read_finishes(OrrGltf *gltf, const json_t *object, OrrModelMaterial *out) {
    OrrModelMap *maps = out->maps;
    orr_gltf_number(gltf, orr_gltf_extension(gltf, object, "KHR_materials_dispersion"),
                    "dispersion", &out->dispersion);

    const json_t *grain = orr_gltf_extension(gltf, object, "KHR_materials_anisotropy");
    orr_gltf_number(gltf, grain, "anisotropyStrength", &out->anisotropy);
    orr_gltf_number(gltf, grain, "anisotropyRotation", &out->anisotropy_rotation);
    orr_gltf_read_map(gltf, grain, "anisotropyTexture", &maps[ORR_MODEL_MAP_ANISOTROPY]);

    const json_t *film = orr_gltf_extension(gltf, object, "KHR_materials_iridescence");
    orr_gltf_number(gltf, film, "iridescenceFactor", &out->iridescence);
    orr_gltf_number(gltf, film, "iridescenceIor", &out->iridescence_ior);
    orr_gltf_number(gltf, film, "iridescenceThicknessMinimum", &out->iridescence_thickness[0]);
    orr_gltf_number(gltf, film, "iridescenceThicknessMaximum", &out->iridescence_thickness[1]);
    orr_gltf_read_map(gltf, film, "iridescenceTexture", &maps[ORR_MODEL_MAP_IRIDESCENCE]);
    orr_gltf_read_map(gltf, film, "iridescenceThicknessTexture",
                      &maps[ORR_MODEL_MAP_IRIDESCENCE_THICKNESS]);
}

/* At an infinite index of refraction, a dielectric reflects just its specular colour. A converter
 * writes Phong's values here, which are no such reflectances. */
static void read_specular_glossiness(OrrGltf *gltf, const json_t *object, OrrModelMaterial *out) {
    const json_t *own = orr_gltf_extension(gltf, object, "KHR_materials_pbrSpecularGlossiness");
    if (!own || gltf->source->is_converted)
        return;
    const OrrModelMap none = orr_model_default_material().maps[0];
    float glossiness = 1;
    for (int i = 0; i < 4; i++)
        out->color[i] = 1;
    out->metallic = out->ior = 0;
    out->maps[ORR_MODEL_MAP_COLOR] = out->maps[ORR_MODEL_MAP_METALLIC_ROUGHNESS] = none;
    orr_gltf_numbers(gltf, own, "diffuseFactor", out->color, 4);
    orr_gltf_numbers(gltf, own, "specularFactor", out->specular_color, 3);
    orr_gltf_number(gltf, own, "glossinessFactor", &glossiness);
    out->roughness = 1 - ORR_CLAMP(glossiness, 0, 1);
    orr_gltf_read_map(gltf, own, "diffuseTexture", &out->maps[ORR_MODEL_MAP_COLOR]);
    orr_gltf_read_map(gltf, own, "specularGlossinessTexture",
                      &out->maps[ORR_MODEL_MAP_SPECULAR_COLOR]);
    out->maps[ORR_MODEL_MAP_ROUGHNESS] = out->maps[ORR_MODEL_MAP_SPECULAR_COLOR];
}

/* Only a specular-glossiness material has a roughness map: so far, the glossiness in an alpha. */
static void make_roughness_map(OrrGltf *gltf, OrrModelMaterial *material, OrrMap *made) {
    OrrModel *model = gltf->model;
    uint32_t *index = &material->maps[ORR_MODEL_MAP_ROUGHNESS].image;
    if (*index == ORR_MODEL_NONE)
        return;
    unsigned factor = (unsigned)((1 - material->roughness) * 255 + 0.5F);
    uint64_t *known = orr_map_at(made, (uint64_t)*index << 8 | factor);
    OrrImage from = model->images.items[*index], image = {from.width, from.height};
    OrrError cause;
    if (!*known && !orr_model_spend(gltf->source, orr_image_size(&from), 1, &cause)) {
        orr_gltf_refuse(gltf, &cause);
        return;
    }
    if (!*known) {
        image.pixels = orr_alloc(orr_image_size(&from), 1);
        for (size_t at = 0; at < orr_image_size(&from); at += 4) {
            memset(image.pixels + at, (int)(255 - (from.pixels[at + 3] * factor + 127) / 255), 3);
            image.pixels[at + 3] = 255;
        }
        ORR_PUSH(model->images, image);
        *known = model->images.count;
    }
    *index = (uint32_t)*known - 1;
    material->roughness = 1;
}

void orr_gltf_read_materials(OrrGltf *gltf) {
    OrrModel *model = gltf->model;
    uint32_t count = orr_gltf_count(gltf, "materials"), images = orr_gltf_count(gltf, "images");
    if (!orr_gltf_spend(gltf, count, sizeof(OrrModelMaterial)) ||
        !orr_gltf_spend(gltf, images, sizeof(OrrImage)))
        return;
    while (model->images.count < images)
        ORR_PUSH(model->images, (OrrImage){0});
    for (uint32_t i = 0; i < count && !gltf->failed; i++) {
        const json_t *object = orr_gltf_enter(gltf, "materials", i);
        OrrModelMaterial material = orr_model_default_material();
        read_core(gltf, object, &material);
        read_layers(gltf, object, &material);
        read_optics(gltf, object, &material);
        read_finishes(gltf, object, &material);
        read_specular_glossiness(gltf, object, &material);
        orr_gltf_forgive(gltf, "a default stands in");
        ORR_PUSH(model->materials, material);
    }
    orr_gltf_decode_images(gltf);
    OrrMap made = {0};
    for (size_t i = 0; i < model->materials.count && !gltf->failed; i++)
        make_roughness_map(gltf, &model->materials.items[i], &made);
    orr_map_free(&made);
}
