/* Text that Dear ImGui's atlas cannot show, such as Japanese or Arabic, as the engine lays it out.
 */
#pragma once
#include "core/map.h"
#include "render/screen.h"
#include "text/layout.h"

/* In pixels, from the top left of its line. */
typedef struct OrrShapedImage {
    OrrScreenImage image;
    float x, y, width, height;
    bool has_colors;
} OrrShapedImage;

/* Set `renderer` and `typesetter`, which it then owns, and zero the rest. */
typedef struct OrrShapedText {
    OrrRenderer *renderer;
    OrrTypesetter *typesetter;
    OrrMap by_glyph; /* A place in `glyphs`, from 1. */
    ORR_ARRAY(OrrShapedImage) glyphs;
    ORR_ARRAY(OrrShapedImage) line;
    OrrGlyphImage pixels;
} OrrShapedText;

/* `height` is from the font's ascent to its descent, as Dear ImGui counts sizes. */
typedef struct OrrLineDesc {
    const char *text, *end;
    OrrBuiltinFont font;
    float height;
} OrrLineDesc;

float orr_shaped_text_width(OrrShapedText *shaped, OrrLineDesc desc);
void orr_shaped_text_place(OrrShapedText *shaped, OrrLineDesc desc); /* Fills `line`. */
void orr_shaped_text_trim(OrrShapedText *shaped); /* Between passes: it may free the images. */
void orr_shaped_text_free(OrrShapedText *shaped);
