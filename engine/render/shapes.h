/* What the passes need to know of each mesh, whatever the view. It is kept from picture to picture,
 * and worked out again only for the entities that have changed. */
#pragma once
#include "render/material_block.h"
#include "scene/skinning/pose.h"

enum { ORR_GROUP_SIZE = 64, ORR_FEW_CHANGES = 1024 };

typedef struct OrrSphere {
    float centre[3], radius;
} OrrSphere;

typedef struct OrrShape {
    OrrSphere sphere;
    uint64_t serial;
    uint64_t state,
        depth_state; /* Equal for meshes that can share a draw, in colour and in depth. */
    float unit;      /* A metre in the mesh's own space, or 0 if it has no levels of detail. */
    uint8_t shadows; /* OrrShadowFlags */
    bool blocks_light : 1, is_mirrored : 1, is_blended : 1, glows : 1;
    bool is_new : 1; /* Its last change put another entity here, or began or ended its glow. */
} OrrShape;

/* Entities of neighbouring indices. Those made together tend to be near each other. */
typedef struct OrrShapeGroup {
    OrrSphere sphere;        /* Around its shapes. */
    uint64_t drawn, changed; /* A bit for each entity. Only those that are drawn have a shape. */
} OrrShapeGroup;

/* A mesh asset's bounding sphere. */
typedef struct OrrMeshBound {
    uint64_t picture;            /* The last that it was looked up for. */
    const OrrGeometry *geometry; /* NULL if there is nothing to draw. */
    OrrSphere sphere;
    bool has_levels;
} OrrMeshBound;

/* Zeroed is empty. */
typedef struct OrrShapes {
    ORR_ARRAY(OrrShape) list; /* By entity index. */
    ORR_ARRAY(OrrShapeGroup) groups;
    uint64_t picture; /* Counts the updates. */
    /* If only a few shapes differ from the last picture's: their entities, and their spheres both
     * then and now. */
    bool has_few_changes;
    OrrIndexList changed;
    ORR_ARRAY(OrrSphere) disturbed;

    OrrChangeReader reader;
    OrrIndexList changed_groups, posed;
    ORR_ARRAY(OrrMeshBound) bounds; /* By OrrAssetId. */
} OrrShapes;

void orr_shapes_update(OrrShapes *shapes, const OrrPicture *picture, const OrrPoses *poses,
                       OrrJobs *jobs);
void orr_shapes_free(OrrShapes *shapes);

/* NULL if the entity is not drawn. */
static inline const OrrShape *orr_shape_of(const OrrShapes *shapes, uint32_t index) {
    return shapes->groups.items[index / ORR_GROUP_SIZE].drawn >> index % ORR_GROUP_SIZE & 1
               ? &shapes->list.items[index]
               : NULL;
}

static inline OrrFeatures orr_pose_features(const OrrPose *pose) {
    return (pose && pose->joint_count ? ORR_FEATURE(SKINNED) : 0) |
           (pose && pose->weight_count ? ORR_FEATURE(MORPHED) : 0);
}
