/* Where skins and morphs put a mesh's vertices now. Poses follow from the world alone, and are
 * worked out by whoever needs them, outside the simulation. */
#pragma once
#include "scene/skinning/rig.h"

/* A vertex is first morphed, and then either skinned straight into the world, or, with no joints,
 * placed by its entity's matrix as usual. */
typedef struct OrrPose {
    uint32_t entity;                     /* Its index. */
    uint32_t first_joint, joint_count;   /* None, or one for each of the geometry's joints. */
    uint32_t first_weight, weight_count; /* None, or one for each of its targets. */
    OrrBox bounds; /* In the world. It holds every vertex, and is not tight. */
} OrrPose;

/* Zeroed is empty. Building again uses the same memory. */
typedef struct OrrPoses {
    ORR_ARRAY(OrrMatrix) joints; /* From the mesh's space to the world's. */
    ORR_ARRAY(float) weights;
    ORR_ARRAY(OrrPose) list;
    OrrMap by_entity; /* A place in `list`, from 1, by entity index. */
    OrrMap by_skin;   /* A place in `joints`, from 1. */
    OrrRigs rigs;
} OrrPoses;

/* Poses every visible mesh that has a skin or morph targets. It costs nothing in a world with none.
 */
void orr_poses_build(OrrPoses *poses, OrrWorld *world, OrrAssets *assets);
/* NULL if the entity's mesh is to be drawn as it is, even if its geometry has joints or targets.
 * Any thread may ask. */
static inline const OrrPose *orr_poses_find(const OrrPoses *poses, uint32_t entity_index) {
    uint64_t place = poses->list.count ? orr_map_get(&poses->by_entity, entity_index) : 0;
    return place ? &poses->list.items[place - 1] : NULL;
}

/* Poses one more entity, whose mesh has this geometry. The result lasts until the next. */
const OrrPose *orr_poses_add(OrrPoses *poses, OrrWorld *world, OrrAssets *assets, OrrEntity entity,
                             const OrrGeometry *geometry);
/* The matrix that decides whether a mesh is mirrored: its entity's or, since a skin ignores that,
 * its first joint's. `pose` may be NULL. */
static inline const OrrMatrix *orr_pose_winding_matrix(const OrrPoses *poses, const OrrPose *pose,
                                                       const OrrMatrix *matrix) {
    return pose && pose->joint_count ? &poses->joints.items[pose->first_joint] : matrix;
}
/* A vertex in the world. `matrix` is the entity's, and `normal` may be NULL. */
void orr_pose_vertex(const OrrPoses *poses, const OrrPose *pose, const OrrGeometry *geometry,
                     const OrrMatrix *matrix, uint32_t vertex, float position[3], float normal[3]);
/* The exact box around all of those. */
OrrBox orr_pose_measure(const OrrPoses *poses, const OrrPose *pose, const OrrGeometry *geometry,
                        const OrrMatrix *matrix);
void orr_poses_free(OrrPoses *poses);
