/* Surface elements: the points of a picture from which paths start. */
#pragma once
#include "render/geometry/draw_list.h"
#include "render/gi/ray_queries.h"

typedef struct OrrSurfel {
    OrrLanes position, face;
    OrrLanes normal, bumped; /* Without its maps, and with. */
    OrrLanes incoming;       /* The direction in which it is seen. */
    float depth;             /* At which it appears to be. */
    float size;              /* Of a texel there. It is 0 if nothing lit is seen. */
    float roughness;
    bool is_glossy, is_sharp; /* Whether it reflects at all; and whether as a mirror does. */
} OrrSurfel;

/* What a view shows, as shaders/gi/gbuffer.glsl packs it. Zeroed is empty. */
typedef struct OrrGBuffer {
    ORR_ARRAY(OrrLanes) texels;
    int width, height;
    OrrFrustum frustum;
    OrrGpuTexture image;
} OrrGBuffer;

/* Draws the opaque meshes, and clears `depth` first; or else what is seen through, in front of
 * those. */
void orr_gbuffer_draw(OrrGBuffer *gbuffer, const OrrGpuTexture *depth, OrrDrawList *seen,
                      const OrrFrame *frame, bool is_see_through);
void orr_gbuffer_free(OrrGpu *gpu, OrrGBuffer *gbuffer);

bool orr_gbuffer_is_sharp(const OrrGBuffer *gbuffer, int x, int y);
OrrSurfel orr_gbuffer_surfel(const OrrGBuffer *gbuffer, int x, int y);
/* A ray that leaves it. */
OrrRay orr_surfel_ray(const OrrSurfel *surfel, OrrLanes direction, float reach);
