/* The Transform component. Its values are the world's own: see world/transform.h. */
#include "world/transform.h"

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
    {.name = "position",
     .type = ORR_TYPE_VEC3,
     .get = get_position,
     .set = set_position,
     .unit = "m",
     .step = 0.002,
     .doc = "Where it is, relative to its parent."},
    {.name = "rotation",
     .type = ORR_TYPE_VEC3,
     .get = get_rotation,
     .set = set_rotation,
     .flags = ORR_FIELD_ROTATION,
     .unit = "degrees",
     .step = 0.1,
     .doc = "Euler angles, applied about Z, then X, then Y."},
    {.name = "scale",
     .type = ORR_TYPE_VEC3,
     .get = get_scale,
     .set = set_scale,
     .flags = ORR_FIELD_UNIFORM,
     .doc = "Its size along each axis. Negative mirrors."},
};

const OrrComponentType orr_transform_type = {
    .name = "Transform",
    .doc = "Places an entity relative to its parent. Every entity has one.",
    .example = "CreateCube().Transform.position = {0, 2, 0}",
    .see = "SetPosition SetRotation SetScale",
    .fields = fields,
    .field_count = ORR_COUNT(fields),
    .is_required = true,
};
