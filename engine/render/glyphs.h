/* The two fonts, and an atlas of their glyphs, each rasterised at its size when first shown. */
#pragma once
#include "core/map.h"
#include "render/device.h"

enum {
    ORR_MAX_GLYPH_SIZE = 256, /* Pixels to the em. Larger text is magnified. */
    ORR_GLYPH_STEPS = 4,      /* Sizes and horizontal positions come in these parts of a pixel. */
};

typedef struct OrrFont OrrFont;

/* In pixels. A width of 0 means that it has no ink. */
typedef struct OrrGlyph {
    int atlas_x, atlas_y, width, height;
    int left, top; /* From the pen, which is on the baseline. */
} OrrGlyph;

typedef struct OrrGlyphDesc {
    const OrrFont *font;
    int index;
    int size, shift; /* In ORR_GLYPH_STEPS. */
} OrrGlyphDesc;

/* Zeroed is empty. */
typedef struct OrrGlyphs {
    OrrFont *fonts[2];
    GLuint atlas;
    int shelf_x, shelf_y, shelf_height; /* The row of the atlas that is being filled. */
    OrrMap by_desc;
    ORR_ARRAY(OrrGlyph) list;
    ORR_ARRAY(uint8_t) bitmap;
} OrrGlyphs;

const OrrFont *orr_glyphs_font(OrrDevice *device, OrrGlyphs *glyphs, bool is_fixed_width,
                               OrrError *err);
int orr_font_glyph(const OrrFont *font, uint32_t code_point);
/* In ems: the baseline's depth below the top of a line, and how far the pen moves. */
float orr_font_baseline(const OrrFont *font);
float orr_font_advance(const OrrFont *font, int glyph);
float orr_font_kerning(const OrrFont *font, int before, int glyph);

/* False if the atlas is full. After it is emptied, any glyph fits. */
bool orr_glyphs_get(OrrDevice *device, OrrGlyphs *glyphs, OrrGlyphDesc desc, OrrGlyph *out);
void orr_glyphs_empty(OrrGlyphs *glyphs);
void orr_glyphs_free(OrrDevice *device, OrrGlyphs *glyphs);
