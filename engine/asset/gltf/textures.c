/* Reads glTF's textures, and finds and decodes their images. */
#include "asset/gltf/reader.h"
#include "core/jobs.h"
#include "core/system.h"

#include <stdlib.h>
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
static void lose_image(OrrGltf *gltf, uint32_t index, bool has_fallback, OrrError *cause) {
    const char *uri = orr_gltf_string(gltf, orr_gltf_enter(gltf, "images", index), "uri", "data:");
    if (strncmp(uri, "data:", 5) != 0)
        orr_error_prefix(cause, "'%.200s'", uri);
    if (cause->code == ORR_ERROR_LIMIT)
        orr_gltf_refuse(gltf, cause);
    orr_error_prefix(cause, "images[%u]", index);
    if (has_fallback)
        orr_model_note_flaw(gltf->model, "%s; the texture's other image is used", cause->message);
    else if (gltf->source->is_converted)
        orr_model_note_flaw(gltf->model, "%s; it is left out", cause->message);
    else
        orr_model_add_loss(gltf->model, cause->message);
    gltf->images[index].is_lost = true;
}

/* All are found and paid for before any is decoded, so that too many are refused quickly. One
 * that has a fallback cannot wait. */
static void find_image(OrrGltf *gltf, uint32_t index, bool has_fallback) {
    if (index == ORR_MODEL_NONE || gltf->failed || gltf->images[index].data ||
        gltf->images[index].is_lost)
        return;
    const json_t *object = orr_gltf_enter(gltf, "images", index);
    const char *uri = orr_gltf_string(gltf, object, "uri", NULL);
    const OrrGltfSpan *view = uri ? NULL : orr_gltf_view(gltf, object);
    OrrGltfSpan *image = &gltf->images[index];
    OrrError cause = {0};
    if (!view && !(uri && orr_gltf_read_uri(gltf, uri, &image->owned, &cause))) {
        if (cause.code)
            lose_image(gltf, index, has_fallback, &cause);
        return;
    }
    image->data = view ? view->data : image->owned.data;
    image->size = view ? view->size : image->owned.size;
    uint32_t width, height;
    image->is_lost = image->size > 4 && memcmp(image->data + 1, "KTX", 3) == 0;
    if (image->is_lost)
        orr_model_note_flaw(gltf->model,
                            "images[%u] is KTX, which is not supported; it is left out", index);
    else if (!orr_image_measure((OrrBytes){(uint8_t *)image->data, image->size}, &width, &height,
                                &cause) ||
             !orr_model_spend(gltf->source, (size_t)width * height, 4, &cause) ||
             (has_fallback && !orr_image_decode((OrrBytes){(uint8_t *)image->data, image->size},
                                                &gltf->model->images.items[index], &cause)))
        lose_image(gltf, index, has_fallback, &cause);
    orr_gltf_spend(gltf, view ? view->size : 0, 1); /* Many images may name one view. */
    gltf->passing_bytes += view ? view->size : 0;
}

/* One pixel that adds no colour, bump or glow. It keeps the place of a lost image in every copy of
 * the model, for when the file is mended. */
static OrrImage stand_in(OrrModelSlot slot) {
    static const uint8_t white[] = {255, 255, 255, 255}, black[] = {0, 0, 0, 255},
                         flat[] = {128, 128, 255, 255};
    bool is_bumps = slot == ORR_MODEL_MAP_NORMAL || slot == ORR_MODEL_MAP_CLEARCOAT_NORMAL;
    static const uint8_t along[] = {255, 128, 255, 255};
    OrrImage image = {.width = 1, .height = 1, .pixels = orr_alloc(1, sizeof white)};
    memcpy(image.pixels,
           is_bumps                           ? flat
           : slot == ORR_MODEL_MAP_ANISOTROPY ? along
           : slot == ORR_MODEL_MAP_EMISSIVE   ? black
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
    const json_t *webp = orr_gltf_extension(gltf, object, "EXT_texture_webp");
    uint32_t plain = orr_gltf_index(gltf, object, "source", "images");
    map->image =
        json_object_get(webp, "source") ? orr_gltf_index(gltf, webp, "source", "images") : plain;
    const char *other =
        json_object_iter_key(json_object_iter(json_object_get(object, "extensions")));
    if (map->image == ORR_MODEL_NONE && other)
        orr_gltf_fail(gltf, "it has only an image for %.100s%s, which is not supported", other,
                      strcmp(other, "KHR_texture_basisu") == 0 ? " (KTX2)" : "");
    if (sampler != ORR_MODEL_NONE)
        read_sampler(gltf, sampler, map);
    find_image(gltf, map->image, plain != ORR_MODEL_NONE && plain != map->image);
    if (plain != ORR_MODEL_NONE && !gltf->failed && gltf->images[map->image].is_lost)
        find_image(gltf, map->image = plain, false);
}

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

const json_t *orr_gltf_read_map(OrrGltf *gltf, const json_t *holder, const char *key,
                                OrrModelMap *map) {
    orr_gltf_forgive(gltf, "a default stands in");
    const json_t *info = read_map(gltf, holder, key, map);
    if (gltf->failed)
        map->image = ORR_MODEL_NONE;
    orr_gltf_forgive(gltf, "that texture is left out");
    return info;
}

typedef struct Decoding {
    const OrrGltfSpan *file;
    OrrImage *image;
    OrrError cause;
} Decoding;

static void decode_range(void *decodings, size_t begin, size_t end) {
    for (Decoding *job = (Decoding *)decodings + begin; begin++ < end; job++)
        orr_image_decode((OrrBytes){(uint8_t *)job->file->data, job->file->size}, job->image,
                         &job->cause);
}

void orr_gltf_decode_images(OrrGltf *gltf) {
    enum { WORTH_A_THREAD = 20000 }; /* Bytes of a file. */
    OrrModel *model = gltf->model;
    ORR_ARRAY(Decoding) decodings = {0};
    size_t large = 0;
    for (size_t i = 0; i < model->images.count && !gltf->failed; i++) {
        const OrrGltfSpan *file = &gltf->images[i];
        if (file->data && !file->is_lost && !model->images.items[i].pixels &&
            orr_gltf_spend(gltf, 1, sizeof(Decoding))) {
            ORR_PUSH(decodings, (Decoding){file, &model->images.items[i]});
            large += file->size > WORTH_A_THREAD;
        }
    }
    OrrJobs *jobs =
        large > 1 ? orr_jobs_create((int)ORR_MIN((size_t)orr_core_count(), large)) : NULL;
    orr_jobs_for(jobs, gltf->failed ? 0 : decodings.count, 1, decode_range, decodings.items);
    orr_jobs_destroy(jobs);
    for (size_t i = 0; i < decodings.count && !gltf->failed; i++) {
        Decoding *job = &decodings.items[i];
        uint32_t index = (uint32_t)(job->file - gltf->images);
        if (!job->image->pixels)
            lose_image(gltf, index, false, &job->cause);
        else if (job->image->flaw)
            orr_model_note_flaw(model, "images[%u]: %s", index, job->image->flaw);
    }
    free(decodings.items);
    if (!gltf->failed)
        add_stand_ins(model);
}
