/* The world's lights, as the shaders read them. The oldest directional light with no shadows is
 * the sun, and has uniforms of its own. Others with no range are applied everywhere, and the rest
 * by cluster. */
#pragma once
#include "core/sort.h"
#include "render/frame.h"
#include "render/lighting/clusters.h"
#include "render/lighting/shadows.h"

enum { ORR_MAX_LIGHTS_IN_VIEW = 16384 };

typedef struct OrrGpuLight {
    float place[3];       /* Relative to the eye, or the direction to a directional light. */
    float inverse_range2; /* 0 for no limit, and -1 for a directional light. */
    float color[3];       /* Times its intensity. */
    float shadow_maps;    /* As orr_shadows_add gives them. */
    float cone[4]; /* dot(cone.xyz, direction to the light) + cone.w is 0 to 1 across the edge. */
} OrrGpuLight;

/* Zeroed is empty. */
typedef struct OrrLights {
    OrrSortList order, spare;
    ORR_ARRAY(OrrGpuLight) list;
    ORR_ARRAY(OrrLightBound) bounds; /* Of those at the end of the list. */
    OrrClusters clusters;
    OrrShadows shadows;
    OrrGpuTexture list_texture, cell_texture, index_texture;
    bool has_warned;
} OrrLights;

/* Adds them to the frame's block, inputs and lighting. */
void orr_lights_prepare(OrrLights *lights, OrrFrame *frame);
void orr_lights_free(OrrGpu *gpu, OrrLights *lights);
