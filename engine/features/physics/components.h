/* The components of physics. */
#pragma once
#include "reflect/field.h"

typedef enum OrrColliderShape {
    ORR_COLLIDER_AUTO,
    ORR_COLLIDER_BOX,
    ORR_COLLIDER_SPHERE,
    ORR_COLLIDER_CAPSULE,
    ORR_COLLIDER_CYLINDER,
    ORR_COLLIDER_HULL,
    ORR_COLLIDER_MESH,
} OrrColliderShape;

typedef struct OrrCollider {
    uint32_t shape; /* OrrColliderShape */
    float size[3], offset[3], friction, bounce;
    bool is_trigger;
    char layer[63]; /* With zeros to its end. */
} OrrCollider;

typedef struct OrrBody {
    float mass, velocity[3], spin[3], damping, gravity_scale;
    bool is_upright, is_sleeping;
} OrrBody;

typedef struct OrrJoint {
    uint32_t type; /* OrrJointType */
    OrrEntity other;
    float anchor[3], axis[3], min, max, motor_speed, motor_force, frequency, damping;
} OrrJoint;

typedef struct OrrPhysicsSettings {
    float gravity[3], rate;
} OrrPhysicsSettings;

typedef struct OrrPhysicsIds {
    uint32_t collider, body, joint, settings;
} OrrPhysicsIds;

extern const OrrComponentType orr_collider_type, orr_body_type, orr_joint_type, orr_physics_type;
extern const OrrEnum orr_collider_shape_enum, orr_joint_type_enum;
extern const OrrLimits orr_mass_limits;

OrrPhysicsIds orr_physics_ids(const OrrWorld *world);
