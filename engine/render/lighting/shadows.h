/* Shadow maps, as the layers of one texture: cascades for a directional light, one for a narrow
 * spot, and the faces of a cube for a point light or a wide spot. */
#pragma once
#include "render/geometry/depth_view.h"
#include "render/lighting/receivers.h"

enum { ORR_MAX_SHADOW_MAPS = 64 };

typedef struct OrrShadowMap {
    OrrDepthView view;
    OrrVolume casters;
    OrrGpuRect used; /* The texels that receivers may read. It is empty if there are none. */
} OrrShadowMap;

/* What a layer holds. While its map is the same, it is drawn again only where casters change. */
typedef struct OrrDrawnMap {
    uint64_t picture; /* The last that it was right for, or 0. */
    OrrCullView cull_view;
    float rows[3][4]; /* Of its view. */
    OrrGpuRect used;
} OrrDrawnMap;

/* Zeroed is empty. */
typedef struct OrrShadows {
    OrrShadowMap planned[ORR_MAX_SHADOW_MAPS];
    int count;
    const OrrBatches *seen; /* The meshes in view, until `receivers` has been measured. */
    OrrReceivers receivers;
    OrrGpuTexture maps;
    OrrDrawnMap drawn[ORR_MAX_SHADOW_MAPS];
    bool has_warned;
} OrrShadows;

bool orr_shadows_need_cube(const OrrLight *light);
void orr_shadows_begin(OrrShadows *shadows, const OrrBatches *seen);
/* Plans the maps of a light whose +Z is `back`, if there is room. It completes `placed`, and for a
 * directional light fills `cascades`. */
void orr_shadows_add(OrrShadows *shadows, const OrrFrame *frame, const OrrLight *light,
                     const float back[3], OrrGpuLight *placed, OrrCascades *cascades);
/* Draws the maps, with `casters` as room to work in, and shares them with the frame's passes. */
void orr_shadows_draw(OrrShadows *shadows, OrrDrawList *casters, OrrFrame *frame);
