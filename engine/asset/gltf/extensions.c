/* Which of glTF's extensions are read, and what is said of the others. */
#include "asset/gltf/reader.h"
#include "core/text.h"

#include <stdio.h>
#include <string.h>

static const char *const supported[] = {"EXT_mesh_gpu_instancing",
                                        "EXT_meshopt_compression",
                                        "EXT_texture_webp",
                                        "KHR_draco_mesh_compression",
                                        "KHR_lights_punctual",
                                        "KHR_materials_anisotropy",
                                        "KHR_materials_clearcoat",
                                        "KHR_materials_dispersion",
                                        "KHR_materials_emissive_strength",
                                        "KHR_materials_ior",
                                        "KHR_materials_iridescence",
                                        "KHR_materials_pbrSpecularGlossiness",
                                        "KHR_materials_sheen",
                                        "KHR_materials_specular",
                                        "KHR_materials_transmission",
                                        "KHR_materials_unlit",
                                        "KHR_materials_variants",
                                        "KHR_materials_volume",
                                        "KHR_mesh_quantization",
                                        "KHR_texture_transform",
                                        NULL};

/* These change no picture, or give an image in another format, which each texture tells of. */
static const char *const harmless[] = {"EXT_mesh_features",  "EXT_structural_metadata",
                                       "EXT_texture_avif",   "FB_ngon_encoding",
                                       "KHR_texture_basisu", "KHR_xmp",
                                       "KHR_xmp_json_ld",    "MSFT_lod",
                                       "MSFT_texture_dds",   NULL};

/* Without one of Khronos's that has such a word in its name, the shapes are still right. */
static const char *const cosmetic_words[] = {"_animation_", "_lights_",   "_materials_",
                                             "_node_",      "_technique", "_texture_"};

static bool is_among(const char *const *names, const char *name) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

static bool is_passed(const char *name) {
    return is_among(supported, name) || is_among(harmless, name);
}

static bool is_cosmetic(const char *name) {
    for (size_t i = 0; i < ORR_COUNT(cosmetic_words); i++)
        if (strncmp(name, "KHR_", 4) == 0 && strstr(name, cosmetic_words[i]))
            return true;
    return false;
}

static void note_ignored(OrrText *list, const char *name) {
    enum { LONGEST = 300 };
    char quoted[104];
    snprintf(quoted, sizeof quoted, "'%.100s'", name ? name : "");
    if (name && !is_passed(name) && list->length < LONGEST &&
        !strstr(orr_text_string(list), quoted))
        orr_text_printf(list, "%s%s", list->length ? ", " : "", quoted);
}

void orr_gltf_check_extensions(OrrGltf *gltf) {
    OrrText ignored = {0};
    const json_t *required = orr_gltf_array(gltf, gltf->root, "extensionsRequired");
    const json_t *used = json_object_get(gltf->root, "extensionsUsed");
    const json_t *materials = json_object_get(gltf->root, "materials");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (!name)
            orr_gltf_fail(gltf, "'extensionsRequired' must hold names");
        else if (!is_passed(name) && !is_cosmetic(name))
            orr_gltf_fail(gltf, "it requires the extension %.100s, which is not supported", name);
        note_ignored(&ignored, name);
    }
    for (size_t i = 0; i < json_array_size(used); i++)
        note_ignored(&ignored, json_string_value(json_array_get(used, i)));
    for (size_t i = 0; i < json_array_size(materials); i++) { /* Some exporters declare none. */
        json_t *own = json_object_get(json_array_get(materials, i), "extensions");
        for (void *at = json_object_iter(own); at; at = json_object_iter_next(own, at))
            note_ignored(&ignored, json_object_iter_key(at));
    }
    if (ignored.length)
        orr_model_warn(gltf->model, "it is shown without %s, which is not supported", ignored.data);
    orr_text_free(&ignored);
}
