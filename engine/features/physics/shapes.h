/* From the colliders and meshes of a hierarchy to the fixtures of one actor. */
#pragma once
#include "features/physics/components.h"
#include "features/physics/dynamics/space.h"
#include "world/components.h"

enum { ORR_DEEPEST_COLLIDER = 64 }; /* Levels below its body, and of a mesh below its collider. */

typedef struct OrrShapeList {
    OrrWorld *world;
    OrrAssets *assets;
    OrrPhysicsIds ids;
    bool follows_skins; /* Else a skinned mesh is only marked, which is quick, and does not change
                           as it moves. */
    ORR_ARRAY(OrrFixtureDesc) descs;
    OrrIndexList visited; /* The descendants that it was made from. */
} OrrShapeList;

/* In the space of `root`, less its scale, which is `scale`. */
void orr_shapes_gather(OrrShapeList *list, OrrEntity root, OrrVector scale);
void orr_shapes_free(OrrShapeList *list);

/* The entity itself or the nearest above it that has a Body, or none. */
OrrEntity orr_body_of(const OrrWorld *world, OrrPhysicsIds ids, OrrEntity entity);
OrrAffine orr_affine_of_matrix(const OrrMatrix *matrix);
OrrRigid orr_rigid_of_matrix(const OrrMatrix *matrix, OrrVector *scale);
