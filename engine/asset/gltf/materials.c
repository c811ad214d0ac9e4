/* Reads glTF's materials, and the textures and images that they use. */
#include "asset/gltf/reader.h"

#include <string.h>

/* OpenGL's numbers, which samplers use. */
enum {
    NEAREST = 9728,
    LINEAR = 9729,
    NEAREST_MIPMAP_NEAREST = 9984,
    LINEAR_MIPMAP_NEAREST = 9985,
    NEAREST_MIPMAP_LINEAR = 9986,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648
};

/* An image that is too large is a fault. Any other gets a stand-in, and the model goes on. */
static void lose_image(OrrGltf *gltf, uint32_t index, OrrError *cause) {
    const char *uri = orr_gltf_string(gltf, orr_gltf_enter(gltf, "images", index), "uri", "data:");
    if (strncmp(uri, "data:", 5) != 0)
        orr_error_prefix(cause, "'%.200s'", uri);
    if (cause->code == ORR_ERROR_LIMIT)
        orr_gltf_refuse(gltf, cause);
    orr_error_prefix(cause, "images[%u]", index);
    orr_model_add_loss(gltf->model, cause->message);
    gltf->images[index].is_lost = true;
}

/* All are found and paid for before any is decoded, so that too many are refused quickly. */
static void find_image(OrrGltf *gltf, uint32_t index) {
    const json_t *object = orr_gltf_enter(gltf, "images", index);
    const char *uri = orr_gltf_string(gltf, object, "uri", NULL);
    const OrrGltfSpan *view = uri ? NULL : orr_gltf_view(gltf, object);
    OrrGltfSpan *image = &gltf->images[index];
    OrrError cause = {0};
    if (!view && !(uri && orr_gltf_read_uri(gltf, uri, &image->owned, &cause))) {
        if (cause.code)
            lose_image(gltf, index, &cause);
        return;
    }
    image->data = view ? view->data : image->owned.data;
    image->size = view ? view->size : image->owned.size;
    uint32_t width, height;
    if (!orr_image_measure((OrrBytes){(uint8_t *)image->data, image->size}, &width, &height,
                           &cause) ||
        !orr_model_spend(gltf->source, (size_t)width * height, 4, &cause))
        lose_image(gltf, index, &cause);
    orr_gltf_spend(gltf, view ? view->size : 0, 1); /* Many images may name one view. */
    gltf->passing_bytes += view ? view->size : 0;
}

static void decode_images(OrrGltf *gltf) {
    for (uint32_t i = 0; i < gltf->model->images.count && !gltf->failed; i++) {
        const OrrGltfSpan *image = &gltf->images[i];
        OrrError cause;
        if (image->data && !image->is_lost &&
            !orr_image_decode((OrrBytes){(uint8_t *)image->data, image->size},
                              &gltf->model->images.items[i], &cause))
            lose_image(gltf, i, &cause);
    }
}

/* One pixel that adds no colour, bump or glow. It keeps the place of a lost image in every copy of
 * the model, for when the file is mended. */
static OrrImage stand_in(OrrModelSlot slot) {
    static const uint8_t white[] = {255, 255, 255, 255}, black[] = {0, 0, 0, 255},
                         flat[] = {128, 128, 255, 255};
    bool is_bumps = slot == ORR_MODEL_MAP_NORMAL || slot == ORR_MODEL_MAP_CLEARCOAT_NORMAL;
    OrrImage image = {.width = 1, .height = 1, .pixels = orr_alloc(1, sizeof white)};
    memcpy(image.pixels,
           is_bumps                         ? flat
           : slot == ORR_MODEL_MAP_EMISSIVE ? black
                                            : white,
           sizeof white);
    return image;
}

static void add_stand_ins(OrrModel *model) {
    for (size_t i = 0; i < model->materials.count; i++) {
        for (OrrModelSlot slot = 0; slot < ORR_MODEL_MAP_COUNT; slot++) {
            uint32_t image = model->materials.items[i].maps[slot].image;
            if (image != ORR_MODEL_NONE && !model->images.items[image].pixels)
                model->images.items[image] = stand_in(slot);
        }
    }
}

static void read_sampler(OrrGltf *gltf, uint32_t index, OrrModelMap *map) {
    const json_t *object = orr_gltf_enter(gltf, "samplers", index);
    uint32_t smaller = orr_gltf_integer(gltf, object, "minFilter", 0);
    map->is_nearest_magnified = orr_gltf_integer(gltf, object, "magFilter", 0) == NEAREST;
    map->is_nearest_minified =
        smaller == NEAREST || smaller == NEAREST_MIPMAP_NEAREST || smaller == NEAREST_MIPMAP_LINEAR;
    map->is_nearest_level = smaller == NEAREST_MIPMAP_NEAREST || smaller == LINEAR_MIPMAP_NEAREST;
    map->lacks_mipmaps = smaller == NEAREST || smaller == LINEAR;
    for (int axis = 0; axis < 2; axis++) {
        uint32_t wrap = orr_gltf_integer(gltf, object, axis ? "wrapT" : "wrapS", 0);
        map->wrap[axis] = wrap == CLAMP_TO_EDGE     ? ORR_MODEL_CLAMP
                          : wrap == MIRRORED_REPEAT ? ORR_MODEL_MIRROR
                                                    : ORR_MODEL_REPEAT;
    }
}

static void read_texture(OrrGltf *gltf, uint32_t index, OrrModelMap *map) {
    const json_t *object = orr_gltf_enter(gltf, "textures", index);
    uint32_t sampler = orr_gltf_index(gltf, object, "sampler", "samplers");
    map->image = orr_gltf_index(gltf, object, "source", "images");
    if (sampler != ORR_MODEL_NONE)
        read_sampler(gltf, sampler, map);
    if (map->image != ORR_MODEL_NONE && !gltf->images[map->image].data &&
        !gltf->images[map->image].is_lost && !gltf->failed)
        find_image(gltf, map->image);
}

/* Returns the texture's description, where some kinds have a factor of their own. */
static const json_t *read_map(OrrGltf *gltf, const json_t *holder, const char *key,
                              OrrModelMap *map) {
    const json_t *info = orr_gltf_object(gltf, holder, key);
    const json_t *transform = orr_gltf_extension(gltf, info, "KHR_texture_transform");
    uint32_t texture = orr_gltf_index(gltf, info, "index", "textures");
    if (!info || !orr_gltf_require(gltf, info, "index"))
        return NULL;
    map->uv_set =
        orr_gltf_integer(gltf, transform, "texCoord", orr_gltf_integer(gltf, info, "texCoord", 0));
    if (map->uv_set > 1) {
        orr_model_warn(gltf->model,
                       "materials[%zu]: '%s' is left out: it uses UV set %u, and "
                       "only 0 and 1 are read",
                       gltf->place.index, key, map->uv_set);
        map->uv_set = 0;
        return info;
    }
    orr_gltf_numbers(gltf, transform, "offset", map->offset, 2);
    orr_gltf_numbers(gltf, transform, "scale", map->scale, 2);
    orr_gltf_number(gltf, transform, "rotation", &map->rotation);
    OrrGltfPlace place = gltf->place;
    read_texture(gltf, texture, map);
    gltf->place = place;
    return info;
}

static void read_core(OrrGltf *gltf, const json_t *object, OrrModelMaterial *out) {
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    const json_t *pbr = orr_gltf_object(gltf, object, "pbrMetallicRoughness");
    OrrModelMap *maps = out->maps;
    orr_gltf_numbers(gltf, pbr, "baseColorFactor", out->color, 4);
    orr_gltf_number(gltf, pbr, "metallicFactor", &out->metallic);
    orr_gltf_number(gltf, pbr, "roughnessFactor", &out->roughness);
    read_map(gltf, pbr, "baseColorTexture", &maps[ORR_MODEL_MAP_COLOR]);
    read_map(gltf, pbr, "metallicRoughnessTexture", &maps[ORR_MODEL_MAP_METALLIC_ROUGHNESS]);
    orr_gltf_number(gltf, read_map(gltf, object, "normalTexture", &maps[ORR_MODEL_MAP_NORMAL]),
                    "scale", &out->normal_scale);
    orr_gltf_number(gltf,
                    read_map(gltf, object, "occlusionTexture", &maps[ORR_MODEL_MAP_OCCLUSION]),
                    "strength", &out->occlusion_strength);
    read_map(gltf, object, "emissiveTexture", &maps[ORR_MODEL_MAP_EMISSIVE]);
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
    read_map(gltf, coat, "clearcoatTexture", &maps[ORR_MODEL_MAP_CLEARCOAT]);
    read_map(gltf, coat, "clearcoatRoughnessTexture", &maps[ORR_MODEL_MAP_CLEARCOAT_ROUGHNESS]);
    orr_gltf_number(
        gltf, read_map(gltf, coat, "clearcoatNormalTexture", &maps[ORR_MODEL_MAP_CLEARCOAT_NORMAL]),
        "scale", &out->clearcoat_normal_scale);

    const json_t *sheen = orr_gltf_extension(gltf, object, "KHR_materials_sheen");
    orr_gltf_numbers(gltf, sheen, "sheenColorFactor", out->sheen_color, 3);
    orr_gltf_number(gltf, sheen, "sheenRoughnessFactor", &out->sheen_roughness);
    read_map(gltf, sheen, "sheenColorTexture", &maps[ORR_MODEL_MAP_SHEEN_COLOR]);
    read_map(gltf, sheen, "sheenRoughnessTexture", &maps[ORR_MODEL_MAP_SHEEN_ROUGHNESS]);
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
    read_map(gltf, specular, "specularTexture", &maps[ORR_MODEL_MAP_SPECULAR]);
    read_map(gltf, specular, "specularColorTexture", &maps[ORR_MODEL_MAP_SPECULAR_COLOR]);

    const json_t *clear = orr_gltf_extension(gltf, object, "KHR_materials_transmission");
    orr_gltf_number(gltf, clear, "transmissionFactor", &out->transmission);
    read_map(gltf, clear, "transmissionTexture", &maps[ORR_MODEL_MAP_TRANSMISSION]);

    const json_t *volume = orr_gltf_extension(gltf, object, "KHR_materials_volume");
    orr_gltf_number(gltf, volume, "thicknessFactor", &out->thickness);
    orr_gltf_number(gltf, volume, "attenuationDistance", &out->attenuation_distance);
    orr_gltf_numbers(gltf, volume, "attenuationColor", out->attenuation_color, 3);
    read_map(gltf, volume, "thicknessTexture", &maps[ORR_MODEL_MAP_THICKNESS]);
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
        ORR_PUSH(model->materials, material);
    }
    decode_images(gltf);
    if (!gltf->failed)
        add_stand_ins(model);
}
