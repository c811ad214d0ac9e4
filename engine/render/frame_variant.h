/* What, in a frame, decides the variant of every mesh's shader. */
#pragma once
#include "render/frame.h"

typedef struct OrrFrameVariant {
    OrrDefines lighting, display, effects;
    uint8_t samples;
    bool has_few_lights, is_all_in_focus;
} OrrFrameVariant;

/* Lights the frame with an earlier one's shaders, which may read what this has no more. */
void orr_frame_keep_variant(OrrFrame *frame, const OrrFrameVariant *variant);
