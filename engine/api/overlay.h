/* What the overlay's declarations share, with each other and with text in the world. */
#pragma once
#include "api/modules.h"

#define ORR_PIXELS(pixels_name, text) ORR_FIELD(pixels_name, FLOAT, text, .unit = "pixels")
#define ORR_X_PARAM ORR_PIXELS("x", "Of its left edge, from the picture's.")
#define ORR_Y_PARAM ORR_PIXELS("y", "Of its top edge, from the picture's.")
#define ORR_OVERLAY_COLOR(text)                                                                    \
    ORR_FIELD("color", COLOR, text, .default_value = &(const OrrValue){.vec = {1, 1, 1, 1}})

extern const OrrFunction orr_api_draw_text, orr_api_measure_text;
extern const OrrObjectType orr_text_style_type;
extern const OrrEnum orr_text_align_enum;
