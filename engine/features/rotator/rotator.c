#include "features/rotator/rotator.h"
#include "api/feature.h"
#include "world/transform.h"

#include <string.h>

static const OrrField fields[] = {
    ORR_MEMBER(OrrRotator, speed, "speed", FLOAT, "Anticlockwise, seen from the tip of the axis.",
               .unit = "degrees a second"),
    ORR_MEMBER(OrrRotator, axis, "axis", VEC3,
               "In the entity's own space. Its length does not matter.",
               .flags = ORR_FIELD_NONZERO),
};

const OrrComponentType orr_rotator_type = {
    .name = "Rotator",
    .doc = "Turns an entity steadily, at almost no cost. Its children go round with it.",
    .example = "local top = CreateCone()\nAddComponent(top, \"Rotator\").speed = 180",
    .see = "SetRotationSpeed SetRotationAxis",
    .size = sizeof(OrrRotator),
    .defaults = &(const OrrRotator){.axis = {0, 1, 0}},
    ORR_FIELDS(fields),
    .predictors = ORR_LIST_OF(OrrPredictor, &orr_rotator_predictor),
};

static void step(OrrSystemContext *context, double dt) {
    _Static_assert(sizeof(OrrRotator) == sizeof(float[4]), "a rotator is a spin");
    OrrComponentList rotators = orr_component_list(context->world, context->component);
    orr_transforms_spin(context->world, rotators.owners, rotators.items, rotators.count, (float)dt);
}

ORR_BINDING(set_rotation_speed) {
    OrrRotator *rotator =
        orr_component_add(call->world, args[0].entity, orr_call_component_id(call), err);
    if (rotator)
        rotator->speed = args[1].f32;
    return rotator;
}

static const OrrFunction rotation_speed = {
    .name = "SetRotationSpeed",
    .call = set_rotation_speed,
    .doc = "Keeps an entity turning about its own axis, with no Update needed.",
    .example = "CreateCube():SetRotationSpeed(90)",
    .see = "SetRotationAxis Rotator",
    .params = {ORR_ENTITY_PARAM("The entity to spin."),
               ORR_FIELD("speed", FLOAT, "Anticlockwise, seen from the tip of the axis.",
                         .unit = "degrees a second")},
};

ORR_BINDING(set_rotation_axis) {
    OrrRotator *rotator =
        orr_component_add(call->world, args[0].entity, orr_call_component_id(call), err);
    if (rotator)
        memcpy(rotator->axis, args[1].vec, sizeof rotator->axis);
    return rotator;
}

static const OrrFunction rotation_axis = {
    .name = "SetRotationAxis",
    .call = set_rotation_axis,
    .doc = "Chooses the axis that an entity spins about, in place of +Y.",
    .example =
        "local wheel = CreateTorus()\nwheel:SetRotationAxis(1, 0, 0)\nwheel:SetRotationSpeed(60)",
    .see = "SetRotationSpeed Rotator",
    .params = {ORR_ENTITY_PARAM("The entity to spin."),
               ORR_FIELD("axis", VEC3, "In the entity's own space. Its length does not matter.",
                         .flags = ORR_FIELD_NONZERO)},
};

const OrrFeature orr_rotator_feature = {
    .module =
        &(const OrrModule){
            .group = "Rotators",
            .doc = "They turn entities after every `Update` and before every `LateUpdate`.",
            .functions = ORR_LIST_OF(OrrFunction, &rotation_speed, &rotation_axis),
            .components = ORR_LIST_OF(OrrComponentType, &orr_rotator_type),
        },
    .system = &(const OrrSystem){.step = step, .component = &orr_rotator_type},
};
