/* Shadow maps, as the layers of one texture: cascades for a directional light, one for a narrow
 * spot, and the faces of a cube for a point light or a wide spot. */
#pragma once
#include "render/geometry/depth_view.h"

enum { ORR_SHADOW_SIDE = 1024, ORR_MAX_SHADOW_MAPS = 64 };

/* What a layer holds. It is kept while its view is the same, and nothing in that changes. */
typedef struct OrrDrawnMap {
    uint64_t picture; /* The last that it was right for, or 0. */
    OrrCullView cull_view;
    float rows[3][4]; /* Of its view. */
} OrrDrawnMap;

/* Zeroed is empty. */
typedef struct OrrShadows {
    OrrDepthView views[ORR_MAX_SHADOW_MAPS];
    float ranges[ORR_MAX_SHADOW_MAPS][4]; /* Of a local light's views: its place and its reach. */
    int count;
    const OrrBatches *seen;  /* The meshes in view. */
    float nearest, farthest; /* Their distances from the eye. Both 0 until they are needed. */
    OrrGpuTexture maps;
    OrrDrawnMap drawn[ORR_MAX_SHADOW_MAPS];
    bool has_warned;
} OrrShadows;

void orr_shadows_begin(OrrShadows *shadows, const OrrBatches *seen);
/* Plans a light's maps. `place` is relative to the eye, and `back` is its +Z. Returns the first
 * map's index times 8 plus their number, or 0 if there is no room. */
int orr_shadows_add(OrrShadows *shadows, const OrrFrame *frame, const OrrLight *light,
                    const float place[3], const float back[3]);
/* Draws the maps, with `casters` as room to work in, and shares them with the frame's passes. */
void orr_shadows_draw(OrrShadows *shadows, OrrDrawList *casters, OrrFrame *frame);
