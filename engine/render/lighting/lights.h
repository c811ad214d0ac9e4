/* The world's lights, as the shaders read them. The oldest few that have no range, or have shadows,
 * are the main lights, which shaders are compiled for. Other lights with no range are applied
 * everywhere, and the rest by cluster. */
#pragma once
#include "core/sort.h"
#include "render/lighting/clusters.h"
#include "render/lighting/shadows.h"

enum { ORR_MAX_LIGHTS_IN_VIEW = 16384 };

/* The value of a main light's macro. */
typedef enum OrrLightKind {
    ORR_LIGHT_IS_MAIN = 1,
    ORR_LIGHT_IS_LOCAL = 2,
    ORR_LIGHT_HAS_CONE = 4,
    ORR_LIGHT_HAS_SHADOWS = 8,
    ORR_LIGHT_HAS_CUBE = 16,
} OrrLightKind;

/* Zeroed is empty. */
typedef struct OrrLights {
    OrrSortList order, spare;
    int main_count;
    bool has_main_cascades;
    bool are_few; /* Set by the caller. Those with a range are then main lights too. */
    ORR_ARRAY(OrrGpuLight) list;
    ORR_ARRAY(OrrCascades) cascades; /* Of the listed lights that have them. */
    ORR_ARRAY(OrrLightBound) bounds; /* Of those at the end of the list. */
    ORR_ARRAY(float) radii;
    float main_radii[ORR_MAIN_LIGHTS], first_radius; /* The last is a texel of the list's. */
    OrrClusters clusters;
    OrrShadows shadows;
    OrrGpuTexture list_texture, cell_texture, index_texture;
    bool has_warned;
} OrrLights;

/* With its place in the world, and no shadow maps. */
OrrGpuLight orr_light_in_world(const OrrFrame *frame, const OrrLight *light, uint32_t entity);
/* Adds them to the frame's block, inputs and lighting. */
void orr_lights_prepare(OrrLights *lights, OrrFrame *frame);
void orr_lights_free(OrrGpu *gpu, OrrLights *lights);
