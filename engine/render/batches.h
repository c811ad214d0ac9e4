/* Culls the world's meshes and groups those that one instanced draw can show. The order depends on
 * nothing but what the world holds and the order of creation. */
#pragma once
#include "render/frame.h"
#include "render/material_block.h"
#include "render/sort.h"
#include "scene/components.h"

/* The per-instance attributes of shaders/mesh.vert. Colours are linear. */
typedef struct OrrInstance {
    float rows[3][4];
    float color[4];
    float emissive[3], alpha_cutoff;
    float roughness, metallic, tiling;
    float handed_pose; /* 1 more than its pose's first texel, negated if it is mirrored. */
} OrrInstance;

typedef struct OrrBatch {
    OrrAsset *mesh;
    OrrAsset *maps[ORR_SLOT_COUNT];  /* NULL where the features have none. */
    const OrrMaterialLayers *layers; /* Likewise. */
    const OrrMaterialMappings *mappings;
    const OrrMaterialShader *shader;
    uint32_t block; /* Its number, from 1, among the batches with layers or mappings. */
    OrrFeatures features;
    bool is_mirrored;
    uint32_t first, count; /* Its instances. */
} OrrBatch;

/* A mesh asset's bounding sphere. */
typedef struct OrrMeshBound {
    uint64_t picture; /* The last that it was looked up for. */
    OrrAsset *asset;  /* NULL if there is nothing to draw. */
    float centre[3], radius;
    bool has_levels;
} OrrMeshBound;

/* What culling found out about one Mesh component. */
typedef struct OrrSighting {
    uint64_t serial;
    uint64_t state; /* Equal for meshes that can share a draw, and 0 for those out of sight. */
    float depth;
    float allowance; /* The error that a level of detail may have, in the mesh's own space. */
    bool is_mirrored, is_blended, glows;
} OrrSighting;

/* Zeroed is empty. */
typedef struct OrrBatches {
    ORR_ARRAY(OrrBatch) list; /* The opaque ones, then the blended ones from back to front. */
    size_t opaque_count;
    uint32_t block_count;
    OrrFeatures features;          /* Of all together. */
    ORR_ARRAY(uint32_t) instances; /* The Mesh component that each stands for. */

    uint64_t picture;
    ORR_ARRAY(OrrMeshBound) bounds;   /* By OrrAssetId. */
    ORR_ARRAY(OrrSighting) sightings; /* By Mesh component. */
    OrrSortList opaque, blended, spare;
    OrrMap by_state;
} OrrBatches;

void orr_batches_build(OrrBatches *batches, const OrrFrame *frame);
/* Fills `out`, in order and without reading it, with `instances.count` instances. */
void orr_batches_write(const OrrBatches *batches, const OrrFrame *frame, OrrInstance *out);
/* A box in the world that holds an instance. */
OrrBox orr_batches_box(const OrrBatches *batches, const OrrFrame *frame, size_t instance);
void orr_batches_free(OrrBatches *batches);
