/* Makes an OBJ model's maps into the kinds that glTF has. */
#include "asset/obj/parts.h"
#include "core/hash.h"

#include <string.h>

/* What an image was made for, in the key of OrrObj's `images`. */
enum { FROM_HEIGHTS = 1, WITH_OPACITY, NEEDS_BLENDING };

/* How far white stands above black in a height map, as a part of the image's width. */
#define BUMP_DEPTH 0.01F

static uint32_t keep(OrrObj *obj, uint64_t key, OrrImage image) {
    ORR_PUSH(obj->model->images, image);
    *orr_map_at(&obj->images, key) = obj->model->images.count;
    return (uint32_t)obj->model->images.count - 1;
}

/* False if nothing has been made for the key. `*index` is none if the making failed. */
static bool recall(const OrrObj *obj, uint64_t key, uint32_t *index) {
    uint64_t known = orr_map_get(&obj->images, key);
    *index = (uint32_t)(known - 1);
    return known != 0;
}

static bool load(OrrObj *obj, const OrrObjMap *map, uint32_t *index, OrrError *err) {
    uint64_t key = orr_hash_string(orr_hash_string(0, map->library), map->file);
    if (recall(obj, key, index))
        return true;
    OrrImage image = {0};
    bool ok = orr_model_find_image(obj->source, map->library, map->file, &image, err);
    if (image.flaw)
        orr_model_note_flaw(obj->model, "texture '%s': %s", map->file, image.flaw);
    if (ok) {
        *index = keep(obj, key, image);
        return true;
    }
    *orr_map_at(&obj->images, key) = (uint64_t)ORR_MODEL_NONE + 1;
    orr_model_warn(obj->model, "%s:%u: texture '%s' is left out: %s", map->library, map->line,
                   map->file, err->message);
    return err->code != ORR_ERROR_LIMIT;
}

/* OBJ's v runs up the image, and the model's runs down. */
static void place(const OrrObjMap *map, OrrModelMap *out) {
    for (int i = 0; i < 2; i++) {
        out->scale[i] = ORR_CLAMP(map->scale[i], -1e9F, 1e9F);
        out->offset[i] = ORR_CLAMP(map->offset[i], -1e9F, 1e9F);
        out->wrap[i] = map->clamps ? ORR_MODEL_CLAMP : ORR_MODEL_REPEAT;
    }
    out->offset[1] = 1 - out->scale[1] - out->offset[1];
}

bool orr_obj_set_map(OrrObj *obj, const OrrObjMap *map, OrrModelMap *out, OrrError *err) {
    if (!load(obj, map, &out->image, err))
        return false;
    if (out->image != ORR_MODEL_NONE)
        place(map, out);
    return true;
}

static const uint8_t *pixel_at(const OrrImage *image, size_t x, size_t y) {
    return image->pixels + (y % image->height * image->width + x % image->width) * 4;
}

/* On the whole, normals point out of the surface, which is far more blue than red or green. */
static bool holds_normals(const OrrImage *image) {
    int64_t excess = 0, count = (int64_t)image->width * image->height;
    for (const uint8_t *p = image->pixels; p < image->pixels + count * 4; p += 4)
        excess += 2 * p[2] - p[0] - p[1];
    return excess > 80 * count;
}

static OrrImage normals_from_heights(const OrrImage *heights) {
    size_t width = heights->width, height = heights->height;
    OrrImage image = {heights->width, heights->height, .pixels = orr_alloc(width * height, 4)};
    float slope = BUMP_DEPTH * (float)width / (2 * 255);
    for (size_t i = 0; i < width * height; i++) {
        size_t x = i % width + width, y = i / width + height;
        float normal[3] = {
            slope * (float)(pixel_at(heights, x - 1, y)[1] - pixel_at(heights, x + 1, y)[1]),
            slope * (float)(pixel_at(heights, x, y + 1)[1] - pixel_at(heights, x, y - 1)[1]), 1};
        orr_normalize(normal, 3);
        for (int c = 0; c < 4; c++)
            image.pixels[i * 4 + c] = c < 3 ? (uint8_t)(normal[c] * 127.5F + 128) : 255;
    }
    return image;
}

bool orr_obj_set_bump(OrrObj *obj, const OrrObjMap *map, OrrModelMaterial *out, OrrError *err) {
    OrrModelMap *slot = &out->maps[ORR_MODEL_MAP_NORMAL];
    if (!orr_obj_set_map(obj, map, slot, err))
        return false;
    uint32_t source = slot->image;
    if (source == ORR_MODEL_NONE)
        return true;
    out->normal_scale = ORR_CLAMP(map->bump, -100, 100);
    uint64_t key = orr_hash_mix(FROM_HEIGHTS, (uint64_t)source << 32);
    if (recall(obj, key, &slot->image))
        return true;
    const OrrImage *image = &obj->model->images.items[source];
    if (holds_normals(image)) {
        *orr_map_at(&obj->images, key) = source + 1;
        slot->image = source;
        return true;
    }
    if (!orr_model_spend(obj->source, 1, orr_image_size(image), err))
        return false;
    slot->image = keep(obj, key, normals_from_heights(image));
    return true;
}

/* The opacity is the mask's alpha if it has any, and otherwise its brightness. `color` may be NULL.
 * `*is_soft` says whether more of the result is half clear than the edges of a cut-out explain. */
static OrrImage join_opacity(const OrrImage *color, const OrrImage *mask, OrrImage image,
                             bool *is_soft) {
    int channel = mask == color ? 3 : 1;
    for (size_t i = 3; i < orr_image_size(mask); i += 4)
        channel = mask->pixels[i] < 255 ? 3 : channel;
    size_t width = image.width, height = image.height, soft = 0;
    image.pixels = memset(orr_alloc(width * height, 4), 255, width * height * 4);
    for (size_t i = 0; i < width * height; i++) {
        size_t x = i % width, y = i / width;
        uint8_t *pixel = image.pixels + i * 4;
        if (color)
            memcpy(pixel, pixel_at(color, x * color->width / width, y * color->height / height), 3);
        pixel[3] = pixel_at(mask, x * mask->width / width, y * mask->height / height)[channel];
        soft += pixel[3] > 25 && pixel[3] < 230;
    }
    *is_soft = soft > width * height / 10;
    return image;
}

bool orr_obj_set_opacity(OrrObj *obj, const OrrObjMap *map, OrrModelMaterial *out, OrrError *err) {
    OrrModelMap *slot = &out->maps[ORR_MODEL_MAP_COLOR];
    uint32_t color_index = slot->image, mask_index;
    if (!load(obj, map, &mask_index, err))
        return false;
    if (mask_index == ORR_MODEL_NONE)
        return true;
    if (color_index == ORR_MODEL_NONE)
        place(map, slot);
    uint64_t pair = (uint64_t)color_index << 32 | mask_index;
    uint64_t key = orr_hash_mix(orr_hash_mix(0, WITH_OPACITY), pair);
    if (!recall(obj, key, &slot->image)) {
        const OrrImage *images = obj->model->images.items, *mask = &images[mask_index];
        const OrrImage *color = color_index == ORR_MODEL_NONE ? NULL : &images[color_index];
        OrrImage larger = *mask;
        if (color && orr_image_size(color) > orr_image_size(&larger))
            larger = *color;
        if (!orr_model_spend(obj->source, 1, orr_image_size(&larger), err))
            return false;
        bool is_soft;
        slot->image = keep(obj, key, join_opacity(color, mask, larger, &is_soft));
        *orr_map_at(&obj->images, orr_hash_mix(key, NEEDS_BLENDING)) = is_soft;
    }
    if (orr_map_get(&obj->images, orr_hash_mix(key, NEEDS_BLENDING)))
        out->alpha_mode = ORR_MODEL_BLEND;
    else if (out->alpha_mode == ORR_MODEL_OPAQUE)
        out->alpha_mode = ORR_MODEL_MASK;
    return true;
}
