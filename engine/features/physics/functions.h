/* What scripts call, and are called with. */
#pragma once
#include "features/physics/scene.h"

extern const OrrFunction orr_physics_add_collider, orr_physics_add_body, orr_physics_add_joint,
    orr_physics_apply_impulse, orr_physics_apply_force, orr_physics_move_and_slide,
    orr_physics_overlap;

/* As OrrSystem.cast_ray. */
bool orr_physics_cast_ray(OrrSystemContext *context, OrrCall *call, const OrrColliderRay *ray,
                          OrrHit *out, OrrError *err);

/* To a body's component. `point` may be NULL. */
void orr_physics_push(OrrPhysicsScene *scene, const OrrRigidActor *actor, OrrVector impulse,
                      const float *point);
