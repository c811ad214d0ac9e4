/* The Environment settings. */
#pragma once
#include "reflect/declare.h"

typedef struct OrrEnvironment {
    OrrAssetId map; /* 0: none. */
    float intensity;
    float rotation; /* Degrees about +Y, turning the surroundings as it would turn an entity. */
    float ambient;  /* Radiance from every direction, beside the map's; `intensity` leaves it be. */
    float background[4];
    float fog_color[4];
    float fog_density; /* For each metre. 0: no fog. */
    float fog_height;  /* 0: it is the same at every height. */
    bool skybox;
} OrrEnvironment;
