/* A space that follows a world: an actor for each body, and for each collider that is part of none.
 * It finds what has changed by comparing, so a reload, a client or a rewind need tell it nothing.
 */
#pragma once
#include "api/feature.h"
#include "core/sort.h"
#include "features/physics/shapes.h"

/* An actor, and what its entity was like when they last agreed. */
typedef struct OrrActorProxy {
    OrrRigidActor actor;
    OrrMatrix matrix;
    float local_position[3];
    OrrBody body;
    OrrVector scale;
    uint64_t shapes_hash;
    uint32_t teleports;
    bool is_nested;  /* A body below another. */
    int64_t made_in; /* A frame. */
    union {
        struct {                 /* A body's. */
            OrrVector pushes[2]; /* The force and the torque of this frame, */
            OrrVector pushed[2]; /* and their integrals since the last step. */
        };
        struct { /* The rest's. */
            OrrRigid frame_pose;
            OrrVector frame_velocity;
            int64_t moved_in;
            struct OrrFooting *footing; /* Once MoveAndSlide has moved it. */
        };
    };
} OrrActorProxy;

typedef struct OrrFooting {
    OrrEntity platform; /* None in the air. */
    OrrProximity ground;
    OrrVector position,
        on_platform; /* Of the character: in the world, and in the platform's space. */
    OrrVector rest;  /* Where the platform then put the latter. */
} OrrFooting;

typedef struct OrrPhysicsRecord {
    OrrActorProxy *proxy;
    struct OrrJointProxy *joint;
    uint32_t user;    /* The entity whose shapes were last made from this one. */
    uint32_t refused; /* The generation for which there was no room. */
    bool is_body;
} OrrPhysicsRecord;

/* The system's state. */
typedef struct OrrPhysicsState {
    OrrSpace space;
    ORR_ARRAY(OrrPhysicsRecord) records; /* By entity. */
    ORR_ARRAY(struct OrrJointProxy *) joints;
    uint32_t nested_count;
    unsigned reported; /* OrrOverrun */
    double push_time;  /* That `pushed` covers. */
    int64_t frame_work;
} OrrPhysicsState;

typedef struct OrrPhysicsScene {
    OrrWorld *world;
    OrrPhysicsState *state;
    struct OrrPhysicsCache *cache;
    OrrChangeReader reader;
    int64_t frame;
} OrrPhysicsScene;

typedef struct OrrPhysicsCache {
    OrrWorkspace tools;
    OrrShapeList shapes;
    OrrSortList due, spare;
    OrrPhysicsScene running;
    /* For the questions of a set-up that is running aside. */
    OrrPhysicsScene aside;
    OrrPhysicsState aside_state;
    OrrHeap aside_heap;
    bool is_loaded;
} OrrPhysicsCache;

/* Loads the plugins, the first time. */
bool orr_physics_load(OrrSystemContext *context, OrrError *err);
/* That of the system's world or of a call's, brought up to date, with a query's work to spend. */
OrrPhysicsScene *orr_physics_scene(OrrSystemContext *context, OrrWorld *world, OrrError *err);
void orr_physics_forget_aside(OrrPhysicsCache *cache);

static inline OrrPhysicsIds orr_scene_ids(const OrrPhysicsScene *scene) {
    return scene->cache->shapes.ids;
}

/* Or NULL. The entity is alive, or none. */
static inline OrrActorProxy *orr_collider_proxy(const OrrPhysicsScene *scene, OrrEntity entity) {
    return entity.index < scene->state->records.count
               ? scene->state->records.items[entity.index].proxy
               : NULL;
}

/* The one that a live entity is part of, or NULL. */
static inline OrrActorProxy *orr_proxy_holding(const OrrPhysicsScene *scene, OrrEntity entity) {
    OrrEntity body = orr_body_of(scene->world, orr_scene_ids(scene), entity);
    return orr_collider_proxy(scene, body.index ? body : entity);
}

/* NULL if memory is short. */
OrrPhysicsRecord *orr_physics_record(OrrPhysicsScene *scene, uint32_t index);

/* Gives entities their bodies' poses, `share` of the way through the last step. */
void orr_physics_write_poses(OrrPhysicsScene *scene, double share, bool only_sleepers);

/* For the joints, which are made only when a step is near. */
void orr_physics_follow_joints(OrrPhysicsScene *scene);
void orr_physics_drop_joints(OrrPhysicsScene *scene, OrrRigidActor *actor);
