/* What the overlay's declarations share, with each other and with text in the world. */
#pragma once
#include "api/modules.h"

#define ORR_PIXELS(pixels_name, text)                                                              \
    { .name = (pixels_name), .type = ORR_TYPE_FLOAT, .unit = "pixels", .doc = (text) }
#define ORR_X_PARAM ORR_PIXELS("x", "Of its left edge, from the picture's.")
#define ORR_Y_PARAM ORR_PIXELS("y", "Of its top edge, from the picture's.")
#define ORR_OVERLAY_COLOR(text)                                                                    \
    {                                                                                              \
        .name = "color", .type = ORR_TYPE_COLOR,                                                   \
        .default_value = &(const OrrValue){.vec = {1, 1, 1, 1}}, .doc = (text)                     \
    }

extern const OrrFunction orr_api_draw_text, orr_api_measure_text;
extern const OrrObjectType orr_text_style_type;
extern const OrrEnum orr_text_align_enum;
