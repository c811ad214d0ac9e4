#include "scene/components.h"
#include "world/transform.h"

static const OrrField fields[] = {
    {.name = "speed",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrRotator, speed),
     .unit = "degrees a second",
     .doc = "Anticlockwise, seen from the tip of the axis."},
    {.name = "axis",
     .type = ORR_TYPE_VEC3,
     .offset = offsetof(OrrRotator, axis),
     .flags = ORR_FIELD_NONZERO,
     .doc = "In the entity's own space. Its length does not matter."},
};

const OrrComponentType orr_rotator_type = {
    .name = "Rotator",
    .doc = "Turns an entity steadily, at almost no cost. Its children go round with it.",
    .example = "local top = CreateCone()\nAddComponent(top, \"Rotator\").speed = 180",
    .see = "SetRotationSpeed SetRotationAxis",
    .size = sizeof(OrrRotator),
    .defaults = &(const OrrRotator){.axis = {0, 1, 0}},
    .fields = fields,
    .field_count = ORR_COUNT(fields),
};

void orr_rotators_update(OrrWorld *world, float dt) {
    _Static_assert(sizeof(OrrRotator) == sizeof(float[4]), "a rotator is a spin");
    OrrComponentList rotators = orr_component_list(world, ORR_COMPONENT_ROTATOR);
    orr_transforms_spin(world, rotators.owners, rotators.items, rotators.count, dt);
}
