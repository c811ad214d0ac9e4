/* Text layout: from UTF-8 to glyphs in their places, through bidirectional reordering, font
 * fallback, shaping and line breaking. Lengths are in ems, so nothing depends on a screen. */
#pragma once
#include "text/fonts.h"

#define ORR_LINE_HEIGHT 1.25F

typedef enum OrrTextAlign { ORR_ALIGN_LEFT, ORR_ALIGN_CENTER, ORR_ALIGN_RIGHT } OrrTextAlign;

typedef struct OrrLayoutDesc {
    const char *text;
    size_t length;
    OrrFace *face;
    OrrTextAlign align; /* About x = 0. */
    float width;        /* At which lines wrap. 0: they do not. */
    bool is_fixed_width, needs_outlines;
} OrrLayoutDesc;

typedef struct OrrPlacedGlyph {
    OrrFace *face;
    uint32_t index;
    float x, y; /* Of its pen, with y down from the top of the first line. */
} OrrPlacedGlyph;

typedef struct OrrTextLayout {
    ORR_ARRAY(OrrPlacedGlyph) glyphs;
    float width, height;
} OrrTextLayout;

/* Lays text out, and remembers the results. */
typedef struct OrrTypesetter OrrTypesetter;

/* It has fonts of its own, as from orr_fonts_create. */
OrrTypesetter *orr_typesetter_create(const char *data_dir, const OrrLog *log);
void orr_typesetter_destroy(OrrTypesetter *typesetter);
OrrFonts *orr_typesetter_fonts(OrrTypesetter *typesetter);
/* The result lasts until the next call. */
const OrrTextLayout *orr_typeset(OrrTypesetter *typesetter, const OrrLayoutDesc *desc);
