/* Culls the world's meshes and groups those that one instanced draw can show. The order depends on
 * nothing but what the world holds and the order of creation. */
#pragma once
#include "core/sort.h"
#include "render/frame.h"
#include "render/geometry/pose_buffer.h"
#include "render/geometry/proxies.h"
#include "render/material/material_block.h"
#include "scene/components/components.h"

/* The per-instance attributes of shaders/mesh/mesh.vert. Colours are linear. */
typedef struct OrrInstanceData {
    float rows[3][4];
    float color[4];
    float emissive[3], alpha_cutoff;
    float roughness, metallic, tiling;
    float handed_pose; /* 1 more than its pose's first texel, negated if it is mirrored. */
} OrrInstanceData;

typedef struct OrrBatch {
    OrrAsset *mesh;
    OrrAsset *maps[ORR_SLOT_COUNT];  /* NULL where the defines have none. */
    const OrrMaterialLayers *layers; /* Likewise. */
    const OrrMaterialMappings *mappings;
    const OrrMaterialShader *shader;
    uint32_t block; /* Its number, from 1, among the batches with layers or mappings. */
    OrrDefines defines;
    bool is_mirrored;
    uint32_t first, count;                 /* Its instances. */
    uint64_t state;                        /* Theirs, with their level of detail. */
    bool glows, is_smooth;                 /* As any of their proxies. */
    bool is_matt, is_dielectric, is_black; /* As all of them. */
    uint8_t order; /* Of its triangles: see render/resources/triangle_order.h. */
    /* Of a lone mesh that is large and near, such as a floor or a sky, which others hide; or 0. */
    float backdrop_radius;
} OrrBatch;

/* Whether lit things may show behind it. A shadow catcher has none there. */
static inline bool orr_batch_is_see_through(const OrrBatch *batch) {
    return (batch->defines.TRANSMISSION || batch->defines.ALPHA_BLEND) &&
           !batch->defines.SHADOW_CATCHER;
}

/* What decides which meshes a pass has, and their levels of detail. */
typedef struct OrrCullView {
    OrrFrustum frustum;
    OrrVolume casters; /* With a count of -1 if the pass is in colour. */
    uint32_t caster_flags;
    int height;
    float lod_error;
} OrrCullView;

/* Zeroed is empty. */
typedef struct OrrBatches {
    ORR_ARRAY(OrrBatch) list; /* The opaque ones, then the blended ones from back to front. */
    size_t opaque_count;
    uint32_t block_count;
    OrrDefines defines;     /* Of all together. */
    OrrIndexList instances; /* The entity that each stands for. */
    /* Whether they are as they were at the last build, but for those in `renewed`. */
    bool is_kept;
    OrrIndexList renewed;

    uint64_t picture; /* Of the last build, or 0 if that cannot be kept. */
    OrrCullView cull_view;
    OrrIndexList places; /* By entity. It means nothing unless that instance is the entity's. */
    OrrSortList opaque, blended, spare;
    OrrMap by_state;
} OrrBatches;

OrrCullView orr_cull_view_of(const OrrFrame *frame);
bool orr_cull_view_equal(const OrrCullView *a, const OrrCullView *b);

void orr_batches_build(OrrBatches *batches, const OrrFrame *frame);
/* Fills `out`, in order and without reading it, with `count` instances from `first` on. */
void orr_batches_write(const OrrBatches *batches, const OrrFrame *frame, size_t first, size_t count,
                       OrrInstanceData *out);
/* Whether it is of triangles that no scene's shader moves or discards. */
bool orr_batch_is_plain(const OrrBatch *batch, const OrrFrame *frame);
/* Adds to `extent`, in x and y from 0 to 1 across the picture, all that the batch may cover if each
 * mesh is `margin` times its own scale larger. */
void orr_batches_add_extent(const OrrBatches *batches, const OrrFrame *frame, const OrrBatch *batch,
                            float margin, OrrBox *extent);
/* The pixels of that, with a border, in an image of this size. It is never empty. */
OrrGpuRect orr_extent_rect(const OrrBox *extent, int width, int height, int border);
/* The same of a sphere, whose centre is located in the frustum. */
OrrGpuRect orr_sphere_rect(const OrrFrame *frame, const float at[3], float radius, int border);
/* What two rectangles share, or else a zeroed one. */
OrrGpuRect orr_rect_meet(OrrGpuRect a, OrrGpuRect b);
/* A box in the world that holds an instance. */
OrrBox orr_batches_box(const OrrBatches *batches, const OrrFrame *frame, size_t instance);
void orr_batches_free(OrrBatches *batches);
