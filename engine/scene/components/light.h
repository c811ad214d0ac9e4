/* The Light component. */
#pragma once
#include "reflect/declare.h"

typedef enum OrrLightType { ORR_LIGHT_DIRECTIONAL, ORR_LIGHT_POINT, ORR_LIGHT_SPOT } OrrLightType;

/* Units and falloff are those of KHR_lights_punctual. It shines along its entity's -Z. */
typedef struct OrrLight {
    uint32_t type; /* OrrLightType */
    float color[4];
    float intensity;
    float range;                    /* 0: no limit. */
    float inner_angle, outer_angle; /* Degrees from the axis. The inner may be the larger. */
    float radius;                   /* In metres or, of a directional light, degrees. */
    bool shadows;
} OrrLight;

extern const OrrEnum orr_light_type_enum;
