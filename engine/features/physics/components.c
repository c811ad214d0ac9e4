#include "features/physics/components.h"
#include "features/physics/wireframes.h"

#include <string.h>

#define FIELD(Type, field_name, field_type, member, ...)                                           \
    {                                                                                              \
        .name = (field_name), .type = ORR_TYPE_##field_type, .offset = offsetof(Type, member),     \
        __VA_ARGS__                                                                                \
    }
#define BETWEEN(least, most)                                                                       \
    .limits = &(const OrrLimits) {                                                                 \
        least, most                                                                                \
    }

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

const OrrEnum orr_collider_shape_enum = {.name = "ColliderShape",
                                         .doc = "What a collider is like.",
                                         .values = shapes,
                                         .value_count = ORR_COUNT(shapes)};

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
    FIELD(OrrCollider, "shape", ENUM, shape, .choices = &orr_collider_shape_enum,
          .doc = "It is fitted to the entity's mesh or, with none, to its descendants'."),
    FIELD(OrrCollider, "size", VEC3, size, .flags = ORR_FIELD_UNIFORM, .unit = "m",
          .doc = "Before the entity's scale, about its origin. A side of 0 fits the meshes; with "
                 "none, it is 1."),
    FIELD(OrrCollider, "offset", VEC3, offset, .unit = "m",
          .doc = "Moves it, in the entity's space."),
    FIELD(OrrCollider, "friction", FLOAT, friction, BETWEEN(0, 100),
          .doc = "Ice is 0.05, and rubber 1. Two colliders take their geometric mean."),
    FIELD(OrrCollider, "bounce", FLOAT, bounce, BETWEEN(0, 1),
          .doc =
              "The share of its speed that comes back from a blow. Two colliders take the larger."),
    FIELD(OrrCollider, "trigger", BOOL, is_trigger,
          .doc = "Things pass through it, and OnTrigger tells of them."),
    {.name = "layer",
     .type = ORR_TYPE_STRING,
     .get = get_layer,
     .set = set_layer,
     .doc = "A name by which Raycast and Overlap can pick it out."},
};

const OrrComponentType orr_collider_type = {
    .name = "Collider",
    .doc = "A solid shape. It is part of the nearest Body, on the entity or above it. With none it "
           "stays put, unless a script moves it.",
    .example = "local floor = CreatePlane()\nfloor:SetScale(20)\nAddCollider(floor).bounce = 0.6",
    .see = "AddCollider Body OnCollision OnTrigger MoveAndSlide",
    .size = sizeof(OrrCollider),
    .defaults = &(const OrrCollider){.friction = 0.5F},
    .fields = collider_fields,
    .field_count = ORR_COUNT(collider_fields),
    .editor_hints =
        &(const OrrEditorHints){"collider", .position = {0, 1, 0},
                                .draw_wireframe = orr_collider_wireframe, .yields_to_mesh = true},
};

const OrrLimits orr_mass_limits = {1e-6, 1e12};

static const OrrField body_fields[] = {
    FIELD(OrrBody, "mass", FLOAT, mass, .limits = &orr_mass_limits, .unit = "kg",
          .doc = "It is spread evenly through its colliders."),
    FIELD(OrrBody, "velocity", VEC3, velocity, .unit = "m/s", .step = 1.0 / 64,
          .doc = "Of its centre of mass, in the world."),
    FIELD(OrrBody, "spin", VEC3, spin, .unit = "degrees a second", .step = 1,
          .doc = "Along the axis that it turns about, in the world."),
    FIELD(OrrBody, "damping", FLOAT, damping, BETWEEN(0, 1e4), .unit = "a second",
          .doc = "How quickly it loses speed and spin."),
    FIELD(OrrBody, "gravityScale", FLOAT, gravity_scale, BETWEEN(-1e4, 1e4),
          .doc = "Multiplies gravity."),
    FIELD(OrrBody, "upright", BOOL, is_upright,
          .doc = "Nothing that it meets turns it, and it spins about Y alone."),
    FIELD(OrrBody, "sleeping", BOOL, is_sleeping,
          .doc = "It has come to rest, and costs nothing until something disturbs it."),
};

const OrrComponentType orr_body_type = {
    .name = "Body",
    .doc = "A rigid body: it falls, and its colliders and its descendants' collide. Setting its "
           "position or rotation teleports it.",
    .example = "AddBody(CreateSphere()).velocity = {2, 5, 0}",
    .see = "AddBody Collider ApplyImpulse Joint Physics",
    .size = sizeof(OrrBody),
    .defaults = &(const OrrBody){.mass = 1, .gravity_scale = 1},
    .fields = body_fields,
    .field_count = ORR_COUNT(body_fields),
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

const OrrEnum orr_joint_type_enum = {.name = "JointType",
                                     .doc = "How a joint lets a body move.",
                                     .values = joint_types,
                                     .value_count = ORR_COUNT(joint_types)};

static const OrrField joint_fields[] = {
    FIELD(OrrJoint, "type", ENUM, type, .choices = &orr_joint_type_enum, .doc = "What it allows."),
    FIELD(OrrJoint, "other", ENTITY, other, .flags = ORR_FIELD_NULLABLE,
          .doc = "Any entity. Nil is the world. If it is destroyed, the joint lets go."),
    FIELD(OrrJoint, "anchor", VEC3, anchor, .unit = "m",
          .doc = "The pivot, in the entity's space."),
    FIELD(OrrJoint, "axis", VEC3, axis, .flags = ORR_FIELD_NONZERO,
          .doc = "In the entity's space."),
    FIELD(OrrJoint, "min", FLOAT, min,
          .doc = "How far back it may go from where it began: degrees for a hinge, and else metres "
                 "along the axis."),
    FIELD(OrrJoint, "max", FLOAT, max,
          .doc = "And how far on. A hinge's limits are less than a turn apart."),
    FIELD(OrrJoint, "motorSpeed", FLOAT, motor_speed, BETWEEN(-1e5, 1e5),
          .doc = "Drives a hinge, in degrees a second, or a slider, in m/s."),
    FIELD(OrrJoint, "motorForce", FLOAT, motor_force, BETWEEN(0, 1e15),
          .doc = "The most that the motor gives, in N m or N; at no speed, it is a brake. 0: "
                 "whatever a speed needs."),
    FIELD(OrrJoint, "frequency", FLOAT, frequency, BETWEEN(0.001, 1000), .unit = "Hz",
          .doc = "Of a spring, whatever the mass."),
    FIELD(OrrJoint, "damping", FLOAT, damping, BETWEEN(0, 100),
          .doc = "Of a spring. At 1 it just fails to overshoot."),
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
    .fields = joint_fields,
    .field_count = ORR_COUNT(joint_fields),
    .editor_hints =
        &(const OrrEditorHints){"joint", .position = {0, 1, 0},
                                .draw_wireframe = orr_joint_wireframe, .yields_to_mesh = true},
};

static const OrrField settings_fields[] = {
    FIELD(OrrPhysicsSettings, "gravity", VEC3, gravity,
          .flags = ORR_FIELD_UNIFORM | ORR_FIELD_DOWNWARD, .unit = "m/s²",
          .doc = "One number is that much downwards."),
    FIELD(OrrPhysicsSettings, "rate", FLOAT, rate, BETWEEN(1, 10000), .unit = "steps a second",
          .doc = "More make stacks and joints stiffer."),
};

const OrrComponentType orr_physics_type = {
    .name = "Physics",
    .doc = "For all bodies.",
    .example = "Physics.gravity = {0, -1.62, 0}",
    .see = "Body",
    .size = sizeof(OrrPhysicsSettings),
    .defaults = &(const OrrPhysicsSettings){{0, -9.81F, 0}, 60},
    .fields = settings_fields,
    .field_count = ORR_COUNT(settings_fields),
    .is_settings = true,
};

OrrPhysicsIds orr_physics_ids(const OrrWorld *world) {
    return (OrrPhysicsIds){
        orr_component_id(world, &orr_collider_type), orr_component_id(world, &orr_body_type),
        orr_component_id(world, &orr_joint_type), orr_component_id(world, &orr_physics_type)};
}
