/* Draws the picture's overlays. */
#pragma once
#include "render/frame.h"
#include "render/glyphs.h"

/* The attributes of shaders/quad.vert, which describes them. */
typedef struct OrrQuad {
    float box[4], color[4], glyph[4], shape;
} OrrQuad;

/* Zeroed is empty. */
typedef struct OrrOverlayPass {
    OrrGlyphs glyphs;
    ORR_ARRAY(OrrQuad) quads; /* Waiting to be drawn. */
    OrrStream line_stream, quad_stream;
    GLuint line_array, quad_array;
} OrrOverlayPass;

/* Into the scene's target, whose depth hides them. */
bool orr_overlay_pass_draw_lines(OrrOverlayPass *pass, const OrrFrame *frame, OrrError *err);
/* Panels and text. Over an opaque picture they blend in sRGB, as interfaces are designed to. Any
 * other is premultiplied in linear light, so they must be too. */
bool orr_overlay_pass_draw_items(OrrOverlayPass *pass, const OrrFrame *frame, bool is_opaque,
                                 OrrError *err);
void orr_overlay_pass_free(OrrDevice *device, OrrOverlayPass *pass);
