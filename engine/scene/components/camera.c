/* The Camera component. */
#include "scene/components/components.h"

static const OrrLimits depth = {1e-9, 1e15};

static const OrrField fields[] = {
    {.name = "fov",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrCamera, fov),
     .limits = &(const OrrLimits){0.01, 179},
     .unit = "degrees",
     .doc = "The angle from the bottom of the picture to its top."},
    {.name = "near",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrCamera, near),
     .limits = &depth,
     .unit = "m",
     .doc = "Nothing nearer is drawn."},
    {.name = "far",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrCamera, far),
     .limits = &depth,
     .unit = "m",
     .doc = "Nothing farther is drawn."},
    {.name = "orthoHeight",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrCamera, height),
     .limits = &(const OrrLimits){0, 1e12},
     .unit = "m",
     .doc = "Above 0, the view is orthographic and shows this much from bottom to top."},
};

const OrrComponentType orr_camera_type = {
    .name = "Camera",
    .doc = "A point of view, looking along its entity's -Z.",
    .example = "CreateCamera().Camera.fov = 35",
    .see = "CreateCamera SetActiveCamera",
    .size = sizeof(OrrCamera),
    .defaults = &(const OrrCamera){.fov = 60, .near = 0.1F, .far = 1000},
    .fields = fields,
    .field_count = ORR_COUNT(fields),
};
