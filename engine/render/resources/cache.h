/* The GPU resource cache: its copies of assets. Each is made when it is first drawn with, holds a
 * reference to its asset, and goes once only the timeline's snapshots hold another. What is
 * returned lasts until the next sweep. */
#pragma once
#include "render/frame.h"
#include "render/resources/environment.h"

/* The locations in shaders/mesh/mesh.vert. */
typedef enum OrrAttribute {
    ORR_ATTRIBUTE_POSITION,
    ORR_ATTRIBUTE_NORMAL,
    ORR_ATTRIBUTE_UV,
    ORR_ATTRIBUTE_TANGENT,
    ORR_ATTRIBUTE_COLOR,
    ORR_ATTRIBUTE_SECOND_UV,
    ORR_ATTRIBUTE_JOINTS,
    ORR_ATTRIBUTE_WEIGHTS,
    ORR_ATTRIBUTE_INSTANCE, /* And those after it. */
} OrrAttribute;

typedef struct OrrGpuMesh {
    OrrGpuBuffer vertices, indices;
    OrrGpuAttribute attributes[ORR_ATTRIBUTE_INSTANCE];
    OrrGpuTexture morph_targets; /* All positions, then normals, then tangents. */
    uint32_t index_count;
    bool is_solid;
} OrrGpuMesh;

/* Zeroed is empty. */
typedef struct OrrResourceCache {
    ORR_ARRAY(struct OrrCachedAsset *) assets;
    OrrGpuTexture brdf_table;
    bool table_has_sheen;
} OrrResourceCache;

const OrrGpuMesh *orr_cache_mesh(const OrrFrame *frame, OrrAsset *asset);
const OrrGpuTexture *orr_cache_texture(const OrrFrame *frame, OrrAsset *asset, bool is_srgb);
/* Two textures, for data and for colour, that stand for the asset for the rest of this picture. */
OrrGpuTexture *orr_cache_view_textures(const OrrFrame *frame, OrrAsset *asset);
bool orr_cache_shows_view(const OrrFrame *frame, OrrAsset *asset);
/* A colour map whose colours are multiplied by their alpha, so that filtering ignores the unseen.
 * If it is a cut-out, whose texels are mostly either seen or not, `*solid_alpha` is that of the
 * seen; else 0. */
const OrrGpuTexture *orr_cache_premultiplied(const OrrFrame *frame, OrrAsset *asset,
                                             const float **solid_alpha);
/* Of a mesh, in one of the orders of render/resources/triangle_order.h. */
const OrrGpuBuffer *orr_cache_sorted_indices(const OrrFrame *frame, OrrAsset *asset, uint8_t order);
/* The prefiltered light, or the sky. NULL if the file is broken, which is logged once. */
const OrrRadianceTexture *orr_cache_environment(const OrrFrame *frame, OrrAsset *asset,
                                                bool as_sky);
const OrrGpuTexture *orr_cache_brdf_table(const OrrFrame *frame, bool needs_sheen);

void orr_cache_sweep(OrrGpu *gpu, OrrResourceCache *cache);
void orr_cache_free(OrrGpu *gpu, OrrResourceCache *cache);
