/* The glyph atlas. Each glyph is rasterised at its size when it is first shown. */
#pragma once
#include "core/map.h"
#include "gpu/gpu.h"
#include "text/face.h"

enum {
    ORR_MAX_GLYPH_SIZE = 256, /* Pixels to the em. Larger text is magnified. */
    ORR_GLYPH_STEPS = 4,      /* Sizes and horizontal positions come in these parts of a pixel. */
};

/* In pixels. A width of 0 means that it has no ink. */
typedef struct OrrGlyph {
    int atlas_x, atlas_y, width, height;
    int left, top; /* From the pen, which is on the baseline. */
    bool has_colors;
} OrrGlyph;

/* Zeroed is empty. */
typedef struct OrrGlyphs {
    OrrGpuTexture atlas;
    int shelf_x, shelf_y, shelf_height; /* The row of the atlas that is being filled. */
    OrrMap by_desc;
    ORR_ARRAY(OrrGlyph) list;
    OrrGlyphImage image;
} OrrGlyphs;

/* False if the atlas is full. After it is emptied, any glyph fits. */
bool orr_glyphs_get(OrrGpu *gpu, OrrGlyphs *glyphs, OrrFace *face, OrrGlyphDesc desc,
                    OrrGlyph *out);
void orr_glyphs_empty(OrrGlyphs *glyphs);
void orr_glyphs_free(OrrGpu *gpu, OrrGlyphs *glyphs);
