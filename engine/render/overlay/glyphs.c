#include "render/overlay/glyphs.h"
#include "core/hash.h"

#include <stdlib.h>

enum { ATLAS_SIDE = ORR_MAX_GLYPH_SIDE, MAX_GLYPHS = 16384 };

static bool find_room(OrrGlyphs *glyphs, OrrGlyph *glyph) {
    if (glyphs->shelf_x + glyph->width > ATLAS_SIDE) {
        glyphs->shelf_y += glyphs->shelf_height;
        glyphs->shelf_x = glyphs->shelf_height = 0;
    }
    if (glyphs->shelf_y + glyph->height > ATLAS_SIDE)
        return false;
    glyph->atlas_x = glyphs->shelf_x;
    glyph->atlas_y = glyphs->shelf_y;
    glyphs->shelf_x += glyph->width;
    glyphs->shelf_height = ORR_MAX(glyphs->shelf_height, glyph->height);
    return true;
}

static bool rasterise(OrrGpu *gpu, OrrGlyphs *glyphs, OrrFace *face, OrrGlyphDesc desc,
                      OrrGlyph *out) {
    const OrrGlyphImage *image = &glyphs->image;
    orr_face_rasterise(face, desc, &glyphs->image);
    *out =
        (OrrGlyph){0, 0, image->width, image->height, image->left, image->top, image->has_colors};
    if (!out->width)
        return true;
    if (!find_room(glyphs, out))
        return false;
    orr_gpu_texture_fit(
        gpu, &glyphs->atlas,
        (OrrGpuTextureDesc){"glyphs", ORR_GPU_2D, ORR_GPU_RGBA8, ATLAS_SIDE, ATLAS_SIDE});
    orr_gpu_texture_write(
        gpu, &glyphs->atlas,
        (OrrGpuRegion){.rect = {out->atlas_x, out->atlas_y, out->width, out->height}},
        image->pixels.items);
    return true;
}

bool orr_glyphs_get(OrrGpu *gpu, OrrGlyphs *glyphs, OrrFace *face, OrrGlyphDesc desc,
                    OrrGlyph *out) {
    uint64_t key = orr_hash_bytes(orr_face_id(face), &desc, sizeof desc);
    uint64_t known = orr_map_get(&glyphs->by_desc, key);
    if (known) {
        *out = glyphs->list.items[known - 1];
        return true;
    }
    if (glyphs->list.count == MAX_GLYPHS || !rasterise(gpu, glyphs, face, desc, out))
        return false;
    ORR_PUSH(glyphs->list, *out);
    *orr_map_at(&glyphs->by_desc, key) = glyphs->list.count;
    return true;
}

void orr_glyphs_empty(OrrGlyphs *glyphs) {
    orr_map_clear(&glyphs->by_desc);
    glyphs->list.count = 0;
    glyphs->shelf_x = glyphs->shelf_y = glyphs->shelf_height = 0;
}

void orr_glyphs_free(OrrGpu *gpu, OrrGlyphs *glyphs) {
    orr_gpu_texture_free(gpu, &glyphs->atlas);
    orr_map_free(&glyphs->by_desc);
    free(glyphs->list.items);
    free(glyphs->image.pixels.items);
    *glyphs = (OrrGlyphs){0};
}
