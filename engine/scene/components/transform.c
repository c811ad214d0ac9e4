/* The Transform component. Its values are the world's own: see world/transform.h. */
#include "world/transform.h"
#include "reflect/field.h"

static void get_position(OrrOwner owner, OrrValue *out) {
    *out = orr_vec3_value(owner.world->locals[owner.entity.index].position);
}

static bool set_position(OrrOwner owner, const OrrValue *value, ORR_UNUSED OrrError *err) {
    orr_entity_set_position(owner.world, owner.entity, value->vec);
    return true;
}

static void get_rotation(OrrOwner owner, OrrValue *out) {
    orr_entity_euler(owner.world, owner.entity, out->vec);
}

static bool set_rotation(OrrOwner owner, const OrrValue *value, ORR_UNUSED OrrError *err) {
    orr_entity_set_euler(owner.world, owner.entity, value->vec);
    return true;
}

static void get_scale(OrrOwner owner, OrrValue *out) {
    *out = orr_vec3_value(owner.world->locals[owner.entity.index].scale);
}

static bool set_scale(OrrOwner owner, const OrrValue *value, ORR_UNUSED OrrError *err) {
    orr_entity_set_scale(owner.world, owner.entity, value->vec);
    return true;
}

static const OrrField fields[] = {
    ORR_FIELD("position", VEC3, "Where it is, relative to its parent.", .get = get_position,
              .set = set_position, .unit = "m", .step = 0.002),
    ORR_FIELD("rotation", VEC3, "Euler angles, applied about Z, then X, then Y.",
              .get = get_rotation, .set = set_rotation, .flags = ORR_FIELD_ROTATION,
              .unit = "degrees", .step = 0.1),
    ORR_FIELD("scale", VEC3, "Its size along each axis. Negative mirrors.", .get = get_scale,
              .set = set_scale, .flags = ORR_FIELD_UNIFORM),
};

const OrrComponentType orr_transform_type = {
    .name = "Transform",
    .doc = "Places an entity relative to its parent. Every entity has one.",
    .example = "CreateCube().Transform.position = {0, 2, 0}",
    .see = "SetPosition SetRotation SetScale",
    ORR_FIELDS(fields),
    .is_required = true,
};
