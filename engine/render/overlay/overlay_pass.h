/* Draws the picture's overlays. */
#pragma once
#include "render/frame.h"
#include "render/overlay/glyphs.h"

/* The attributes of shaders/overlay/quad.vert, which describes them. */
typedef struct OrrQuad {
    float box[4], color[4], glyph[4], shape;
} OrrQuad;

/* Zeroed is empty. */
typedef struct OrrOverlayPass {
    OrrGlyphs glyphs;
    ORR_ARRAY(OrrQuad) quads; /* Waiting to be drawn. */
    OrrAsset *image;          /* That they show, or NULL if they are panels and glyphs. */
    OrrGpuBuffer line_buffer, quad_buffer;
} OrrOverlayPass;

/* `depth` hides them. It may be smaller than `color`. */
void orr_overlay_pass_draw_lines(OrrOverlayPass *pass, const OrrFrame *frame,
                                 const OrrGpuTexture *color, const OrrGpuTexture *depth);
/* Panels, text and images. Over an opaque picture they blend in sRGB, as interfaces are designed
 * to. Any other is premultiplied in linear light, so they must be too. */
void orr_overlay_pass_draw_items(OrrOverlayPass *pass, const OrrFrame *frame,
                                 const OrrGpuTexture *picture, bool is_opaque);
void orr_overlay_pass_free(OrrGpu *gpu, OrrOverlayPass *pass);
