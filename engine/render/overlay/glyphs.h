/* The two fonts, and an atlas of their glyphs, each rasterised at its size when first shown. */
#pragma once
#include "core/map.h"
#include "core/memory.h"
#include "gpu/gpu.h"

enum {
    ORR_MAX_GLYPH_SIZE = 256, /* Pixels to the em. Larger text is magnified. */
    ORR_GLYPH_STEPS = 4,      /* Sizes and horizontal positions come in these parts of a pixel. */
};

typedef struct OrrGlyphFont OrrGlyphFont;

/* In pixels. A width of 0 means that it has no ink. */
typedef struct OrrGlyph {
    int atlas_x, atlas_y, width, height;
    int left, top; /* From the pen, which is on the baseline. */
} OrrGlyph;

typedef struct OrrGlyphDesc {
    const OrrGlyphFont *font;
    int index;
    int size, shift; /* In ORR_GLYPH_STEPS. */
} OrrGlyphDesc;

/* Set `data_dir`, and zero the rest. */
typedef struct OrrGlyphs {
    const char *data_dir;
    OrrGlyphFont *fonts[2];
    OrrGpuTexture atlas;
    int shelf_x, shelf_y, shelf_height; /* The row of the atlas that is being filled. */
    OrrMap by_desc;
    ORR_ARRAY(OrrGlyph) list;
    ORR_ARRAY(uint8_t) bitmap;
} OrrGlyphs;

const OrrGlyphFont *orr_glyphs_font(OrrGlyphs *glyphs, bool is_fixed_width, OrrError *err);
int orr_font_glyph(const OrrGlyphFont *font, uint32_t code_point);
/* In ems: the baseline's depth below the top of a line, and how far the pen moves. */
float orr_font_baseline(const OrrGlyphFont *font);
float orr_font_advance(const OrrGlyphFont *font, int glyph);
float orr_font_kerning(const OrrGlyphFont *font, int before, int glyph);

/* False if the atlas is full. After it is emptied, any glyph fits. */
bool orr_glyphs_get(OrrGpu *gpu, OrrGlyphs *glyphs, OrrGlyphDesc desc, OrrGlyph *out);
void orr_glyphs_empty(OrrGlyphs *glyphs);
void orr_glyphs_free(OrrGpu *gpu, OrrGlyphs *glyphs);
