#include "render/overlay/glyphs.h"
#include "platform/files.h"
#include "scene/view/overlay.h"

#include <stdlib.h>

#define STBTT_STATIC
#ifndef __clang_analyzer__ /* The library is not ours to lint. */
#define STB_TRUETYPE_IMPLEMENTATION
#endif
#include <stb_truetype.h>

enum { ATLAS_SIDE = 1024, MAX_GLYPHS = 16384, MIN_FONT_BYTES = 1024 };

struct OrrGlyphFont {
    OrrBytes file;
    stbtt_fontinfo info;
    float ems_per_unit;
    bool is_fixed_width;
};

static bool load_font(OrrGlyphFont *font, const char *data_dir, OrrError *err) {
    const char *name = font->is_fixed_width ? "fonts/DejaVuSansMono.ttf" : "fonts/DejaVuSans.ttf";
    OrrPath path;
    if (!orr_path_join(&path, data_dir, name))
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the path of font '%s' is too long", name);
    if (!orr_file_read(path.text, 64 * ORR_MB, &font->file, err)) {
        orr_error_prefix(err, "font '%s'", path.text);
        return false;
    }
    if (font->file.size < MIN_FONT_BYTES || stbtt_GetFontOffsetForIndex(font->file.data, 0) != 0 ||
        !stbtt_InitFont(&font->info, font->file.data, 0))
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "font '%s': not a TrueType file", path.text);
    font->ems_per_unit = stbtt_ScaleForMappingEmToPixels(&font->info, 1);
    return true;
}

static void free_font(OrrGlyphFont **font) {
    if (*font)
        orr_bytes_free(&(*font)->file);
    free(*font);
    *font = NULL;
}

const OrrGlyphFont *orr_glyphs_font(OrrGlyphs *glyphs, bool is_fixed_width, OrrError *err) {
    OrrGlyphFont **font = &glyphs->fonts[is_fixed_width];
    if (!*font) {
        *font = orr_alloc(1, sizeof **font);
        (*font)->is_fixed_width = is_fixed_width;
        if (!load_font(*font, glyphs->data_dir, err))
            free_font(font);
    }
    return *font;
}

int orr_font_glyph(const OrrGlyphFont *font, uint32_t code_point) {
    return stbtt_FindGlyphIndex(&font->info, (int)code_point);
}

float orr_font_baseline(const OrrGlyphFont *font) {
    int ascent = 0, descent = 0;
    stbtt_GetFontVMetrics(&font->info, &ascent, &descent, NULL);
    return (ORR_OVERLAY_LINE_HEIGHT + (float)(ascent + descent) * font->ems_per_unit) / 2;
}

float orr_font_advance(const OrrGlyphFont *font, int glyph) {
    int advance = 0;
    if (font->is_fixed_width)
        return ORR_OVERLAY_MONO_WIDTH;
    stbtt_GetGlyphHMetrics(&font->info, glyph, &advance, NULL);
    return (float)advance * font->ems_per_unit;
}

float orr_font_kerning(const OrrGlyphFont *font, int before, int glyph) {
    if (font->is_fixed_width || !before)
        return 0;
    return (float)stbtt_GetGlyphKernAdvance(&font->info, before, glyph) * font->ems_per_unit;
}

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

static bool rasterise(OrrGpu *gpu, OrrGlyphs *glyphs, OrrGlyphDesc desc, OrrGlyph *out) {
    const stbtt_fontinfo *info = &desc.font->info;
    float scale = desc.font->ems_per_unit * (float)desc.size / ORR_GLYPH_STEPS;
    float shift = (float)desc.shift / ORR_GLYPH_STEPS;
    int left = 0, top = 0, right = 0, bottom = 0;
    stbtt_GetGlyphBitmapBoxSubpixel(info, desc.index, scale, scale, shift, 0, &left, &top, &right,
                                    &bottom);
    *out = (OrrGlyph){0};
    if (right <= left || bottom <= top)
        return true;
    *out = (OrrGlyph){.left = left,
                      .top = top,
                      .width = ORR_MIN(right - left, ATLAS_SIDE),
                      .height = ORR_MIN(bottom - top, ATLAS_SIDE)};
    if (!find_room(glyphs, out))
        return false;
    ORR_RESERVE(glyphs->bitmap, (size_t)out->width * out->height);
    stbtt_MakeGlyphBitmapSubpixel(info, glyphs->bitmap.items, out->width, out->height, out->width,
                                  scale, scale, shift, 0, desc.index);
    orr_gpu_texture_fit(
        gpu, &glyphs->atlas,
        (OrrGpuTextureDesc){"glyphs", ORR_GPU_2D, ORR_GPU_R8, ATLAS_SIDE, ATLAS_SIDE});
    orr_gpu_texture_write(
        gpu, &glyphs->atlas,
        (OrrGpuRegion){.rect = {out->atlas_x, out->atlas_y, out->width, out->height}},
        glyphs->bitmap.items);
    return true;
}

bool orr_glyphs_get(OrrGpu *gpu, OrrGlyphs *glyphs, OrrGlyphDesc desc, OrrGlyph *out) {
    uint64_t key = (uint64_t)desc.index << 32 | (uint64_t)desc.size << 8 |
                   (uint64_t)desc.shift << 1 | desc.font->is_fixed_width;
    uint64_t known = orr_map_get(&glyphs->by_desc, key);
    if (known) {
        *out = glyphs->list.items[known - 1];
        return true;
    }
    if (glyphs->list.count == MAX_GLYPHS || !rasterise(gpu, glyphs, desc, out))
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
    for (size_t i = 0; i < ORR_COUNT(glyphs->fonts); i++)
        free_font(&glyphs->fonts[i]);
    orr_gpu_texture_free(gpu, &glyphs->atlas);
    orr_map_free(&glyphs->by_desc);
    free(glyphs->list.items);
    free(glyphs->bitmap.items);
    *glyphs = (OrrGlyphs){0};
}
