/* The Rotator component, and the turning that it asks for. */
#include "scene/components/components.h"
#include "world/transform.h"

#include <cglm/cglm.h>
#include <math.h>
#include <string.h>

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

void orr_rotator_turn(const OrrRotator *rotator, const float from[4], double seconds,
                      float out[4]) {
    double half = fmod(rotator->speed * seconds, 720) * (M_PI / 360);
    versor start, turn = {rotator->axis[0], rotator->axis[1], rotator->axis[2], (float)cos(half)},
                  end;
    orr_normalize(turn, 3);
    glm_vec3_scale(turn, (float)sin(half), turn);
    memcpy(start, from, sizeof start);
    glm_quat_mul(start, turn, end);
    memcpy(out, end, sizeof end);
}
