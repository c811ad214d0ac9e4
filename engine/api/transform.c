/* Placing, measuring and spinning entities. */
#include "world/transform.h"
#include "api/modules.h"
#include "scene/query/query.h"

#include <string.h>

#define POSITION_PARAM(extra)                                                                      \
    ORR_FIELD("position", VEC3, "Relative to its parent.", .flags = (extra), .unit = "m")
#define ROTATION_PARAM(extra)                                                                      \
    ORR_FIELD("rotation", VEC3, "Euler angles, applied about Z, then X, then Y.",                  \
              .flags = ORR_FIELD_ROTATION | (extra), .unit = "degrees")
#define SCALE_PARAM(extra)                                                                         \
    ORR_FIELD("scale", VEC3, "Along each axis, or one number for all. Negative mirrors.",          \
              .flags = ORR_FIELD_UNIFORM | (extra))
#define VECTOR_RESULT(result_name, text) ORR_FIELD(result_name, VEC3, text)

ORR_BINDING(set_position) {
    orr_entity_set_position(call->world, args[0].entity, args[1].vec);
    return true;
}

static const OrrFunction position = {
    .name = "SetPosition",
    .call = set_position,
    .doc = "Moves an entity. Its children follow.",
    .example = "local cube = CreateCube()\nSetPosition(cube, 0, 1, 0)\ncube:SetPosition{2, 0, 0}",
    .see = "GetPosition SetWorldPosition SetTransform",
    .params = {ORR_ENTITY_PARAM("The entity to move."), POSITION_PARAM(0)},
};

ORR_BINDING(set_rotation) {
    orr_entity_set_euler(call->world, args[0].entity, args[1].vec);
    return true;
}

static const OrrFunction rotation = {
    .name = "SetRotation",
    .call = set_rotation,
    .doc = "Turns an entity, relative to its parent.",
    .example = "CreateMonkey():SetRotation(0, 45, 0)",
    .see = "GetRotation LookAt SetRotationSpeed",
    .params = {ORR_ENTITY_PARAM("The entity to turn."), ROTATION_PARAM(0)},
};

ORR_BINDING(set_scale) {
    orr_entity_set_scale(call->world, args[0].entity, args[1].vec);
    return true;
}

static const OrrFunction scale = {
    .name = "SetScale",
    .call = set_scale,
    .doc = "Resizes an entity, and its children with it.",
    .example = "CreateCube():SetScale(4, 0.2, 2)\nCreateSphere():SetScale(0.5)",
    .see = "GetScale SetTransform",
    .params = {ORR_ENTITY_PARAM("The entity to resize."), SCALE_PARAM(0)},
};

ORR_BINDING(set_transform) {
    orr_entity_set_position(call->world, args[0].entity, args[1].vec);
    if (args[2].type)
        orr_entity_set_euler(call->world, args[0].entity, args[2].vec);
    if (args[3].type)
        orr_entity_set_scale(call->world, args[0].entity, args[3].vec);
    return true;
}

static const OrrFunction transform = {
    .name = "SetTransform",
    .call = set_transform,
    .doc = "Moves, turns and resizes an entity at once. What is left out stays as it is.",
    .example = "SetTransform(CreateCube(), {0, 1, 0}, {0, 45, 0}, 2)",
    .see = "SetPosition SetRotation SetScale",
    .params = {ORR_ENTITY_PARAM("The entity to place."), POSITION_PARAM(0),
               ROTATION_PARAM(ORR_FIELD_OPTIONAL), SCALE_PARAM(ORR_FIELD_OPTIONAL)},
};

ORR_BINDING(get_position) {
    call->results[0] = orr_vec3_value(call->world->locals[args[0].entity.index].position);
    return true;
}

static const OrrFunction position_getter = {
    .name = "GetPosition",
    .call = get_position,
    .doc = "Where an entity is, relative to its parent.",
    .example = "local cube = CreateCube()\ncube:SetPosition(cube:GetPosition() + Vec3(0, 1, 0))",
    .see = "SetPosition GetWorldPosition",
    .params = {ORR_ENTITY_PARAM("The entity to ask.")},
    .results = {VECTOR_RESULT("position", "In metres.")},
};

ORR_BINDING(get_rotation) {
    orr_entity_euler(call->world, args[0].entity, call->results[0].vec);
    return true;
}

static const OrrFunction rotation_getter = {
    .name = "GetRotation",
    .call = get_rotation,
    .doc = "How an entity is turned, relative to its parent.",
    .example = "print(CreateCube():GetRotation().y)",
    .see = "SetRotation GetForward",
    .params = {ORR_ENTITY_PARAM("The entity to ask.")},
    .results = {VECTOR_RESULT("rotation", "Euler angles in degrees: those that were set or, once "
                                          "something else has turned it, from -180 to 180.")},
};

ORR_BINDING(get_scale) {
    call->results[0] = orr_vec3_value(call->world->locals[args[0].entity.index].scale);
    return true;
}

static const OrrFunction scale_getter = {
    .name = "GetScale",
    .call = get_scale,
    .doc = "An entity's size, relative to its parent.",
    .example = "local cube = CreateCube()\ncube:SetScale(cube:GetScale() * 2)",
    .see = "SetScale GetBounds",
    .params = {ORR_ENTITY_PARAM("The entity to ask.")},
    .results = {VECTOR_RESULT("scale", "Along each axis.")},
};

ORR_BINDING(get_world_position) {
    orr_matrix_column(orr_entity_matrix(call->world, args[0].entity), 3, call->results[0].vec);
    return true;
}

static const OrrFunction world_position_getter = {
    .name = "GetWorldPosition",
    .call = get_world_position,
    .doc = "Where an entity is in the world, its ancestors' latest moves included.",
    .example = "local ship, flag = CreateCube(), CreateCone()\nflag:SetParent(ship)\n"
               "ship:SetPosition(5, 0, 0)\nprint(flag:GetWorldPosition())",
    .see = "SetWorldPosition GetPosition",
    .params = {ORR_ENTITY_PARAM("The entity to ask.")},
    .results = {VECTOR_RESULT("position", "In metres.")},
};

ORR_BINDING(set_world_position) {
    return orr_entity_set_world_position(call->world, args[0].entity, args[1].vec, err);
}

static const OrrFunction world_position = {
    .name = "SetWorldPosition",
    .call = set_world_position,
    .doc = "Moves an entity to a point in the world, whatever its parent.",
    .example = "local hand, ball = CreateCube(), CreateSphere()\nball:SetParent(hand)\n"
               "ball:SetWorldPosition(0, 3, 0)",
    .see = "GetWorldPosition SetPosition",
    .params = {ORR_ENTITY_PARAM("The entity to move."),
               ORR_FIELD("position", VEC3, "In the world.", .unit = "m")},
};

ORR_BINDING(get_forward) {
    float *forward = call->results[0].vec;
    orr_matrix_direction(orr_entity_matrix(call->world, args[0].entity), (float[]){0, 0, -1},
                         forward);
    if (!orr_all_finite(forward, 3) || !orr_normalize(forward, 3)) /* Scaled out of existence. */
        call->results[0] = orr_vec3_value((float[]){0, 0, -1});
    return true;
}

static const OrrFunction forward = {
    .name = "GetForward",
    .call = get_forward,
    .doc = "The way an entity faces: its -Z, in the world.",
    .example = "local ship = CreateCone()\nfunction Update(dt)\n"
               "  ship:SetPosition(ship:GetPosition() + ship:GetForward() * dt)\nend",
    .see = "LookAt",
    .params = {ORR_ENTITY_PARAM("The entity to ask.")},
    .results = {VECTOR_RESULT("direction", "Of length 1.")},
};

ORR_BINDING(look_at_point) {
    return orr_entity_look_at(call->world, args[0].entity, args[1].vec, err);
}

static const OrrFunction look_at = {
    .name = "LookAt",
    .call = look_at_point,
    .doc = "Turns an entity's -Z to a point, keeping it upright.",
    .example = "local camera = CreateCamera()\ncamera:SetPosition(3, 2, 4)\ncamera:LookAt(0, 0, 0)",
    .see = "GetForward SetRotation",
    .params = {ORR_ENTITY_PARAM("The entity to turn."),
               ORR_FIELD("point", VEC3, "In the world.", .unit = "m")},
};

ORR_BINDING(get_bounds) {
    orr_api_derive(call);
    OrrBox box = orr_query_bounds(call->world, orr_call_assets(call), args[0].entity,
                                  orr_api_time_check(call));
    if (!orr_call_check_time(call, err))
        return false;
    if (orr_box_is_empty(&box)) {
        orr_matrix_column(orr_entity_matrix(call->world, args[0].entity), 3, box.min);
        memcpy(box.max, box.min, sizeof box.max);
    }
    call->results[0] = orr_vec3_value(box.min);
    call->results[1] = orr_vec3_value(box.max);
    return true;
}

static const OrrFunction bounds = {
    .name = "GetBounds",
    .call = get_bounds,
    .doc =
        "The exact box, in the world, around the vertices of an entity and its descendants. With "
        "no vertices, both corners are its position.",
    .example = "local monkey = CreateMonkey()\nlocal min = monkey:GetBounds()\n"
               "monkey:SetPosition(0, -min.y, 0) -- stand it on the ground",
    .see = "GetWorldPosition",
    .params = {ORR_ENTITY_PARAM("The entity to measure.")},
    .results = {VECTOR_RESULT("min", "The lowest corner."), VECTOR_RESULT("max", "The highest.")},
};

const OrrModule orr_transform_module = {
    .group = "Transform",
    .doc =
        "Space is right-handed, with +Y up, in metres and degrees. A *vector* is three numbers, a "
        "Vec3, `{1, 2, 3}` or `{x = 1, y = 2, z = 3}`.",
    .functions = ORR_LIST_OF(OrrFunction, &position, &rotation, &scale, &transform,
                             &position_getter, &rotation_getter, &scale_getter,
                             &world_position_getter, &world_position, &forward, &look_at, &bounds),
};
