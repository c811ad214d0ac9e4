#include "features/physics/components.h"
#include "features/physics/wireframes.h"

#include <string.h>

static const OrrChoice shapes[] = {
    [ORR_COLLIDER_AUTO] = {"auto", "A cube, a sphere or a cylinder is itself. Other meshes are "
                                   "\"hull\" on a body or a trigger, and else \"mesh\"."},
    [ORR_COLLIDER_BOX] = {"box", "A box."},
    [ORR_COLLIDER_SPHERE] = {"sphere", "A ball, as wide as the largest side."},
    [ORR_COLLIDER_CAPSULE] = {"capsule", "Along Y, with round ends. It suits a character."},
    [ORR_COLLIDER_CYLINDER] = {"cylinder", "Along Y."},
    [ORR_COLLIDER_HULL] = {"hull", "Each mesh's convex hull, of up to 128 corners."},
    [ORR_COLLIDER_MESH] = {"mesh", "The triangles themselves, from both sides. It is hollow."},
};

const OrrEnum orr_collider_shape_enum =
    ORR_ENUM("ColliderShape", shapes, "What a collider is like.");

static void get_layer(OrrOwner owner, OrrValue *out) {
    *out = orr_string_value(((const OrrCollider *)owner.data)->layer);
}

static bool set_layer(OrrOwner owner, const OrrValue *value, OrrError *err) {
    OrrCollider *collider = owner.data;
    if (value->string.length >= sizeof collider->layer)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "a layer's name is over the limit of %zu bytes",
                        sizeof collider->layer - 1);
    memmove(collider->layer, value->string.text, value->string.length);
    memset(collider->layer + value->string.length, 0,
           sizeof collider->layer - value->string.length);
    return true;
}

static const OrrField collider_fields[] = {
    ORR_MEMBER(OrrCollider, shape, "shape", ENUM,
               "It is fitted to the entity's mesh or, with none, to its descendants'.",
               .choices = &orr_collider_shape_enum),
    ORR_MEMBER(OrrCollider, size, "size", VEC3,
               "Before the entity's scale, about its origin. A side of 0 fits the meshes; with "
               "none, it is 1.",
               .flags = ORR_FIELD_UNIFORM, .unit = "m"),
    ORR_MEMBER(OrrCollider, offset, "offset", VEC3, "Moves it, in the entity's space.",
               .unit = "m"),
    ORR_MEMBER(OrrCollider, friction, "friction", FLOAT,
               "Ice is 0.05, and rubber 1. Two colliders take their geometric mean.",
               ORR_RANGE(0, 100)),
    ORR_MEMBER(OrrCollider, bounce, "bounce", FLOAT,
               "The share of its speed that comes back from a blow. Two colliders take the larger.",
               ORR_RANGE(0, 1)),
    ORR_MEMBER(OrrCollider, is_trigger, "trigger", BOOL,
               "Things pass through it, and OnTrigger tells of them."),
    ORR_FIELD("layer", STRING, "A name by which Raycast and Overlap can pick it out.",
              .get = get_layer, .set = set_layer),
};

const OrrComponentType orr_collider_type = {
    .name = "Collider",
    .doc = "A solid shape. It is part of the nearest Body, on the entity or above it. With none it "
           "stays put, unless a script moves it.",
    .example = "local floor = CreatePlane()\nfloor:SetScale(20)\nAddCollider(floor).bounce = 0.6",
    .see = "AddCollider Body OnCollision OnTrigger MoveAndSlide",
    .size = sizeof(OrrCollider),
    .defaults = &(const OrrCollider){.friction = 0.5F},
    ORR_FIELDS(collider_fields),
    .editor_hints =
        &(const OrrEditorHints){"collider", .position = {0, 1, 0},
                                .draw_wireframe = orr_collider_wireframe, .yields_to_mesh = true},
};

const OrrLimits orr_mass_limits = {1e-6, 1e12};

static const OrrField body_fields[] = {
    ORR_MEMBER(OrrBody, mass, "mass", FLOAT, "It is spread evenly through its colliders.",
               .limits = &orr_mass_limits, .unit = "kg"),
    ORR_MEMBER(OrrBody, velocity, "velocity", VEC3, "Of its centre of mass, in the world.",
               .unit = "m/s", .step = 1.0 / 64),
    ORR_MEMBER(OrrBody, spin, "spin", VEC3, "Along the axis that it turns about, in the world.",
               .unit = "degrees a second", .step = 1),
    ORR_MEMBER(OrrBody, damping, "damping", FLOAT, "How quickly it loses speed and spin.",
               ORR_RANGE(0, 1e4), .unit = "a second"),
    ORR_MEMBER(OrrBody, gravity_scale, "gravityScale", FLOAT, "Multiplies gravity.",
               ORR_RANGE(-1e4, 1e4)),
    ORR_MEMBER(OrrBody, is_upright, "upright", BOOL,
               "Nothing that it meets turns it, and it spins about Y alone."),
    ORR_MEMBER(OrrBody, is_sleeping, "sleeping", BOOL,
               "It has come to rest, and costs nothing until something disturbs it."),
};

const OrrComponentType orr_body_type = {
    .name = "Body",
    .doc = "A rigid body: it falls, and its colliders and its descendants' collide. Setting its "
           "position or rotation teleports it.",
    .example = "AddBody(CreateSphere()).velocity = {2, 5, 0}",
    .see = "AddBody Collider ApplyImpulse Joint Physics",
    .size = sizeof(OrrBody),
    .defaults = &(const OrrBody){.mass = 1, .gravity_scale = 1},
    ORR_FIELDS(body_fields),
    .editor_hints =
        &(const OrrEditorHints){"body", .position = {0, 1, 0}, .draw_wireframe = orr_body_wireframe,
                                .yields_to_mesh = true},
};

static const OrrChoice joint_types[] = {
    {"fixed", "They move as one."},
    {"hinge", "It turns about the axis, as a door or a wheel does."},
    {"ball", "It turns every way about the anchor."},
    {"slider", "It moves along the axis, and does not turn."},
    {"spring", "Its anchor is pulled back to where that began, and it turns freely."},
};

const OrrEnum orr_joint_type_enum =
    ORR_ENUM("JointType", joint_types, "How a joint lets a body move.");

static const OrrField joint_fields[] = {
    ORR_MEMBER(OrrJoint, type, "type", ENUM, "What it allows.", .choices = &orr_joint_type_enum),
    ORR_MEMBER(OrrJoint, other, "other", ENTITY,
               "Any entity. Nil is the world. If it is destroyed, the joint lets go.",
               .flags = ORR_FIELD_NULLABLE),
    ORR_MEMBER(OrrJoint, anchor, "anchor", VEC3, "The pivot, in the entity's space.", .unit = "m"),
    ORR_MEMBER(OrrJoint, axis, "axis", VEC3, "In the entity's space.", .flags = ORR_FIELD_NONZERO),
    ORR_MEMBER(OrrJoint, min, "min", FLOAT,
               "How far back it may go from where it began: degrees for a hinge, and else metres "
               "along the axis."),
    ORR_MEMBER(OrrJoint, max, "max", FLOAT,
               "And how far on. A hinge's limits are less than a turn apart."),
    ORR_MEMBER(OrrJoint, motor_speed, "motorSpeed", FLOAT,
               "Drives a hinge, in degrees a second, or a slider, in m/s.", ORR_RANGE(-1e5, 1e5)),
    ORR_MEMBER(OrrJoint, motor_force, "motorForce", FLOAT,
               "The most that the motor gives, in N m or N; at no speed, it is a brake. 0: "
               "whatever a speed needs.",
               ORR_RANGE(0, 1e15)),
    ORR_MEMBER(OrrJoint, frequency, "frequency", FLOAT, "Of a spring, whatever the mass.",
               ORR_RANGE(0.001, 1000), .unit = "Hz"),
    ORR_MEMBER(OrrJoint, damping, "damping", FLOAT, "Of a spring. At 1 it just fails to overshoot.",
               ORR_RANGE(0, 100)),
};

const OrrComponentType orr_joint_type = {
    .name = "Joint",
    .doc = "Joins the entity's body to another entity, or to the world, as they stand at the next "
           "step. The two do not collide. For a second joint, use a child.",
    .example = "local door = CreateCube()\ndoor:SetScale(1, 2, 0.1)\nlocal hinge = AddJoint(door, "
               "\"hinge\")\n"
               "hinge.anchor, hinge.min, hinge.max = {-0.5, 0, 0}, 0, 110",
    .see = "AddJoint Body",
    .size = sizeof(OrrJoint),
    .defaults =
        &(const OrrJoint){
            .axis = {0, 1, 0}, .min = -1e6F, .max = 1e6F, .frequency = 1.5F, .damping = 0.1F},
    ORR_FIELDS(joint_fields),
    .editor_hints =
        &(const OrrEditorHints){"joint", .position = {0, 1, 0},
                                .draw_wireframe = orr_joint_wireframe, .yields_to_mesh = true},
};

static const OrrField settings_fields[] = {
    ORR_MEMBER(OrrPhysicsSettings, gravity, "gravity", VEC3, "One number is that much downwards.",
               .flags = ORR_FIELD_UNIFORM | ORR_FIELD_DOWNWARD, .unit = "m/s²"),
    ORR_MEMBER(OrrPhysicsSettings, rate, "rate", FLOAT, "More make stacks and joints stiffer.",
               ORR_RANGE(1, 10000), .unit = "steps a second"),
};

const OrrComponentType orr_physics_type = {
    .name = "Physics",
    .doc = "For all bodies.",
    .example = "Physics.gravity = {0, -1.62, 0}",
    .see = "Body",
    .size = sizeof(OrrPhysicsSettings),
    .defaults = &(const OrrPhysicsSettings){{0, -9.81F, 0}, 60},
    ORR_FIELDS(settings_fields),
    .is_settings = true,
};

OrrPhysicsIds orr_physics_ids(const OrrWorld *world) {
    return (OrrPhysicsIds){
        orr_component_id(world, &orr_collider_type), orr_component_id(world, &orr_body_type),
        orr_component_id(world, &orr_joint_type), orr_component_id(world, &orr_physics_type)};
}
