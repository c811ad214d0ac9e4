/* What, in a frame, decides the variant of every mesh's shader. */
#pragma once
#include "render/frame.h"

typedef struct OrrFrameVariant {
    OrrDefines lighting, display, effects;
    bool has_few_lights;
    struct OrrQualityVariant {
        uint8_t samples;
        bool is_all_in_focus;
        bool is_unsteady[2]; /* Its width and height: see orr_gpu_steady_side. */
    } quality;
} OrrFrameVariant;

/* Lights the frame with an earlier one's shaders, which may read what this has no more. */
void orr_frame_keep_variant(OrrFrame *frame, const OrrFrameVariant *variant);
