/* A space of rigid bodies. It knows nothing of entities but their handles. All of it is plain data
 * in one heap, and no result depends on an address. */
#pragma once
#include "asset/store.h"
#include "core/heap.h"
#include "features/physics/bullet/bullet.h"
#include "features/physics/dynamics/aabb_tree.h"
#include "features/physics/dynamics/table.h"
#include "platform/library.h"

enum {
    ORR_MAX_FIXTURES = 200000,
    ORR_MAX_JOINTS_SOLVED = 50000,
    ORR_MAX_PAIRS = 400000,
    ORR_MAX_CONTACTS = 300000, /* In a step. */
    ORR_MAX_PAIR_TRIANGLES = 20000,
    /* Work is counted, not timed, so that a replay gives up where the run did. A unit is about a
     * microsecond. This much is for a query, or for the collision detection of a step. */
    ORR_MAX_WORK = 1500000,
};

#define ORR_LEAST_BOUNCE 0.2 /* Metres a second. */
#define ORR_FARTHEST 1e7     /* Metres. What reaches beyond is left out. */

typedef struct OrrRigidActor OrrRigidActor;
typedef struct OrrPair OrrPair;

/* It has no padding. */
typedef struct OrrFixtureDesc {
    OrrAffine frame; /* In the actor's space. No axis is zero. */
    OrrEntity collider;
    OrrEntity subject; /* What touches are told of. */
    uint64_t mesh_hash;
    OrrAssetId mesh; /* For a hull, or triangles. Its box is the frame's cube. */
    OrrShapeKind kind;
    float friction, bounce;
    uint32_t is_trigger, is_posed;
} OrrFixtureDesc;

/* One shape of an actor. */
typedef struct OrrFixture {
    OrrFixtureDesc desc;
    OrrRigidActor *actor;
    struct OrrFixture *next;
    OrrConvex convex; /* In the world. For triangles it is their hull, which is made at need. */
    OrrAabb bounds;
    double size, thinnest; /* The middle and the least of its half sides. */
    OrrAabbNode *leaf;
    OrrPair *pairs;
    uint32_t serial, crowd; /* How many of those pairs are between things that have moved. */
    uint32_t scenery;       /* How many of them are with what is no body. */
    uint32_t queued;        /* Its place in `moved`, from 1. */
} OrrFixture;

typedef struct OrrContact {
    OrrVector offset; /* From the first actor's origin. */
    OrrVector normal;
    double distance, impulse;
} OrrContact;

/* Two fixtures whose boxes overlap. If either has triangles, the second has. */
struct OrrPair {
    OrrFixture *fixtures[2];
    OrrPair *next[2], *previous[2];
    OrrContact *contacts;
    uint32_t contact_count, updated_in, solved_in;
    bool is_touching, is_crowding;
    bool is_new; /* It has been updated only once. */
};

struct OrrRigidActor {
    OrrEntity entity;
    OrrFixture *fixtures;
    struct OrrJointLink *joints;
    OrrRigid pose, last_pose; /* After and before the last step. */
    OrrVector velocity, spin; /* Of its centre of mass, which for a static one is its origin. */
    OrrVector force, torque;
    OrrRigid principal; /* Its centre of mass and principal axes, in its own space. */
    OrrVector inertia;  /* For a mass of 1. */
    double mass, damping, gravity_scale, radius;
    OrrRigid still_pose; /* Its centre has stayed near this */
    double still_time;   /* for so long. */
    OrrVector motion;    /* In the step under way. */
    OrrVector walked;    /* By a character, in a straight line since the last step, */
    OrrVector walked_to; /* to here. */
    uint32_t listed;     /* Its place in `active`, from 1. */
    uint32_t island, solver_body;
    bool is_dynamic, is_upright, is_remote;
    bool is_awake; /* A static one is for the step after it has changed. */
    bool has_moved, is_falling, whirls;
};

typedef struct OrrJointLink {
    OrrEntity entity;
    OrrRigidActor *actors[2]; /* NULL is the world. */
    struct OrrJointLink *next[2], *previous[2];
    OrrRigid frames[2]; /* In the actors' spaces. */
    OrrJointSettings settings;
    uint32_t solved_in;
} OrrJointLink;

typedef struct OrrTouch {
    enum { ORR_TOUCH_BEGINS, ORR_TOUCH_ENTERS, ORR_TOUCH_LEAVES } kind;
    OrrEntity subjects[2], colliders[2];
    OrrVector point, normal; /* It points to the first. */
    double speed;
} OrrTouch;

typedef enum OrrOverrun {
    ORR_OVERRUN_SHAPES = 1,
    ORR_OVERRUN_PAIRS = 2,
    ORR_OVERRUN_WORK = 4,
    ORR_OVERRUN_FRAME = 8
} OrrOverrun;

typedef struct OrrBullet {
    ORR_COLLISION_FUNCTIONS(ORR_LIBRARY_MEMBER)
} OrrBullet;

typedef struct OrrBulletSolver {
    ORR_SOLVER_FUNCTIONS(ORR_LIBRARY_MEMBER)
} OrrBulletSolver;

typedef struct OrrTriangleContact {
    OrrConvex triangle;
    OrrProximity nearest;
    uint32_t number;
} OrrTriangleContact;

/* What a space works with, outside the simulation. Zeroed, but for the first three, it is ready. */
typedef struct OrrWorkspace {
    OrrBullet bullet;
    OrrBulletSolver solving;
    OrrAssets *assets;
    OrrSolver *solver;
    int64_t work;                /* What is left of it. */
    ORR_ARRAY(OrrTouch) touches; /* Of the last step. */
    ORR_ARRAY(OrrPair *) parted, struck;
    ORR_ARRAY(OrrTriangleContact) triangles;
    ORR_ARRAY(OrrProximity) points;
    ORR_ARRAY(OrrRigidActor *) members;
    ORR_ARRAY(OrrContact *) sources;
    ORR_ARRAY(OrrSolverBody) bodies;
    ORR_ARRAY(OrrSolverContact) contacts;
    ORR_ARRAY(OrrSolverJoint) joints;
} OrrWorkspace;

/* Zeroed, but for the first two, it is empty. */
typedef struct OrrSpace {
    OrrHeap *heap;
    OrrWorkspace *tools;
    OrrAabbNode *trees[2]; /* By whether the actor has ever moved. */
    OrrTable pairs, hulls;
    OrrTable touching, joined;         /* Counts, by two entities. */
    ORR_ARRAY(OrrRigidActor *) active; /* Those that are awake, and some that have been. */
    ORR_ARRAY(OrrFixture *) moved;     /* Those that may have new pairs. */
    OrrVector gravity;
    uint32_t fixture_count, actor_count, last_serial, step, last_island;
    uint32_t trigger_count, bouncy_balls; /* Among the fixtures. */
    uint32_t solved_contacts;             /* In the last step. */
    unsigned overruns;                    /* OrrOverrun */
    bool is_unsorted;
} OrrSpace;

void orr_workspace_free(OrrWorkspace *tools);

/* The caller owns the actor's memory, and has set its entity, its pose and whether it is dynamic.
 */
bool orr_actor_add(OrrSpace *space, OrrRigidActor *actor);
void orr_actor_remove(OrrSpace *space, OrrRigidActor *actor); /* Its joints must have gone. */
/* Those of the same colliders as before keep their touches. */
void orr_actor_set_fixtures(OrrSpace *space, OrrRigidActor *actor, const OrrFixtureDesc *descs,
                            size_t count);
/* Call it when its pose has changed, and if it is about to move on by `motion`. */
void orr_actor_place(OrrSpace *space, OrrRigidActor *actor, OrrVector motion);
void orr_actor_wake(OrrSpace *space, OrrRigidActor *actor);
void orr_actor_note_moved(OrrSpace *space, OrrRigidActor *actor);
/* Takes those that are not awake out of `active`. */
void orr_space_drop_idle(OrrSpace *space);

static inline bool orr_is_bouncy_ball(const OrrFixtureDesc *desc) {
    return desc->kind == ORR_SHAPE_SPHERE && desc->bounce > 0;
}

static inline bool orr_actor_is_still(const OrrRigidActor *actor) {
    return orr_vector_is_zero(actor->velocity) && orr_vector_is_zero(actor->spin);
}

/* But for the rounding of an entity's position. */
static inline bool orr_actor_is_where_it_walked(const OrrRigidActor *actor) {
    return orr_length(actor->pose.position - actor->walked_to) <
           1e-3 + 1e-6 * orr_length(actor->walked_to);
}

static inline OrrVector orr_actor_centre(const OrrRigidActor *actor) {
    return orr_rigid_point(&actor->pose, actor->principal.position);
}

static inline OrrVector orr_actor_velocity_at(const OrrRigidActor *actor, OrrVector point) {
    return actor->velocity + orr_cross(actor->spin, point - orr_actor_centre(actor));
}

static inline OrrVector orr_actor_acceleration(const OrrSpace *space, const OrrRigidActor *actor) {
    return actor->is_dynamic ? space->gravity * actor->gravity_scale + actor->force / actor->mass
                             : (OrrVector){0};
}

/* What an angular impulse adds to its spin. */
OrrVector orr_actor_response(const OrrRigidActor *actor, OrrVector impulse);

/* The caller owns its memory, and has filled it in. Joined actors do not collide. */
bool orr_joint_add(OrrSpace *space, OrrJointLink *joint);
void orr_joint_remove(OrrSpace *space, OrrJointLink *joint);

static inline OrrJointLink *orr_joint_next(const OrrJointLink *joint, const OrrRigidActor *actor) {
    return joint->next[joint->actors[1] == actor];
}

/* Static actors are already where they will be `behind` seconds from the step's start. It leaves
 * touches in the workspace, and returns how much work it has done. */
int64_t orr_space_step(OrrSpace *space, double dt, double behind);
