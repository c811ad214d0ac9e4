/* All that is asked of Bullet: collision detection between convex shapes, and the constraint
 * solver. Each is a plugin, and keeps nothing from one call to the next. So the state of a scene is
 * plain data, which rewinds; sleeping bodies cost nothing; and all work can be counted. */
#pragma once
#include "features/physics/geometry/convex.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns false if their cores are in each other, which takes much longer. */
bool orr_bullet_nearest(const OrrConvex *a, const OrrConvex *b, OrrProximity *out);
/* For two boxes. Returns how many points there are that are nearer than `reach`. */
int orr_bullet_box_manifold(const OrrConvex *a, const OrrConvex *b, double reach,
                            OrrProximity out[4]);

/* Replaces the points by those of their hull, and gives a normal for each face, of either sign,
 * with a point on it. Returns how many faces there are. */
int orr_bullet_hull(OrrVector points[ORR_HULL_POINTS], uint32_t *count,
                    OrrProximity faces[2 * ORR_HULL_POINTS]);
/* The rotation that takes the axes to a symmetric matrix's eigenvectors, and its eigenvalues. */
OrrVector orr_bullet_diagonalize(const OrrVector matrix[3], OrrVector *values);

typedef struct OrrSolverBody {
    OrrRigid pose; /* Of its centre of mass and its principal axes. */
    OrrVector velocity, spin, inertia;
    double mass; /* This or an inertia of 0 is infinite. */
} OrrSolverBody;

typedef struct OrrSolverContact {
    uint32_t bodies[2];
    OrrProximity place;
    double friction, restitution;
    double impulse; /* A first guess, and then the answer. */
} OrrSolverContact;

typedef enum OrrJointType {
    ORR_JOINT_FIXED,
    ORR_JOINT_HINGE,
    ORR_JOINT_BALL,
    ORR_JOINT_SLIDER,
    ORR_JOINT_SPRING,
} OrrJointType;

/* In radians or metres, about or along the X axis of the frames. */
typedef struct OrrJointSettings {
    OrrJointType type;
    double min, max, motor_speed, motor_force, frequency, damping;
} OrrJointSettings;

typedef struct OrrSolverJoint {
    uint32_t bodies[2];
    OrrRigid frames[2]; /* In the world. */
    OrrJointSettings settings;
    OrrVector
        parting; /* The first frame's velocity less the second's, before this step's forces. */
} OrrSolverJoint;

typedef struct OrrIsland {
    OrrSolverBody *bodies; /* The first stands for all that stays still. */
    OrrSolverContact *contacts;
    const OrrSolverJoint *joints;
    size_t body_count, contact_count, joint_count;
    double dt;
    int iterations;   /* At most. */
    bool is_thorough; /* Friction then acts in two directions, and the guesses are taken whole. */
} OrrIsland;

typedef struct OrrSolver OrrSolver; /* Scratch memory. */

OrrSolver *orr_bullet_create_solver(void);
void orr_bullet_destroy_solver(OrrSolver *solver);
/* Corrects the velocities, and moves bodies out of each other. Returns the iterations taken. */
int orr_bullet_solve(OrrSolver *solver, const OrrIsland *island);

#ifdef __cplusplus
}
#endif

/* clang-format off */
#define ORR_COLLISION_FUNCTIONS(X)                                                                 \
    X(orr_bullet_nearest) X(orr_bullet_box_manifold) X(orr_bullet_hull) X(orr_bullet_diagonalize)
#define ORR_SOLVER_FUNCTIONS(X)                                                                    \
    X(orr_bullet_create_solver) X(orr_bullet_destroy_solver) X(orr_bullet_solve)
/* clang-format on */
