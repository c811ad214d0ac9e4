/* The Render settings. */
#pragma once
#include "reflect/declare.h"

typedef enum OrrToneMap { ORR_TONE_NEUTRAL, ORR_TONE_ACES, ORR_TONE_NONE, ORR_TONE_AGX } OrrToneMap;
typedef enum OrrEncoding { ORR_ENCODING_SRGB, ORR_ENCODING_GAMMA22 } OrrEncoding;

typedef struct OrrRenderSettings {
    uint32_t tone_map; /* OrrToneMap */
    uint32_t encoding; /* OrrEncoding */
    float exposure;    /* Multiplies light before tone mapping. */
    OrrEntity camera;  /* May be stale, or lack a Camera: ask scene/view/view.h. */
    float bloom;       /* The share of the light above white that spreads. */
    bool occlusion;
    float focus[3], focus_radius;
} OrrRenderSettings;
