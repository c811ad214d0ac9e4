/* The Camera component. */
#include "scene/components/components.h"
#include "scene/components/editor_hints.h"

#include <cglm/cglm.h>

static const OrrLimits depth = {1e-9, 1e15};

static const OrrField fields[] = {
    ORR_MEMBER(OrrCamera, fov, "fov", FLOAT, "The angle from the bottom of the picture to its top.",
               ORR_RANGE(0.01, 179), .unit = "degrees"),
    ORR_MEMBER(OrrCamera, near, "near", FLOAT, "Nothing nearer is drawn.", .limits = &depth,
               .unit = "m"),
    ORR_MEMBER(OrrCamera, far, "far", FLOAT, "Nothing farther is drawn.", .limits = &depth,
               .unit = "m"),
    ORR_MEMBER(OrrCamera, height, "orthoHeight", FLOAT,
               "Above 0, the view is orthographic and shows this much from bottom to top.",
               ORR_RANGE(0, 1e12), .unit = "m"),
    ORR_MEMBER(OrrCamera, focus_distance, "focusDistance", FLOAT,
               "How far ahead things are sharp, once `fStop` is set.", .limits = &depth,
               .unit = "m"),
    ORR_MEMBER(OrrCamera, f_stop, "fStop", FLOAT,
               "Depth of field, as on a 35 mm camera: the lower, the more blur. 0 is all sharp.",
               ORR_RANGE(0, 1000)),
};

static void draw_wireframe(const void *component, const OrrWireframePen *pen) {
    static const float corners[5][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}};
    const OrrCamera *camera = component;
    float length = pen->length;
    bool is_parallel = camera->height > 0;
    float y = is_parallel ? camera->height / 2 : length * sinf(glm_rad(camera->fov) / 2);
    float x = y * pen->aspect;
    float z = is_parallel ? -length : -length * cosf(glm_rad(camera->fov) / 2);
    for (int i = 0; length > 0 && i < 4; i++) {
        vec3 corner = {corners[i][0] * x, corners[i][1] * y, z};
        pen->line(pen, is_parallel ? (vec3){corner[0], corner[1], 0} : GLM_VEC3_ZERO, corner);
        pen->line(pen, corner, (vec3){corners[i + 1][0] * x, corners[i + 1][1] * y, z});
    }
}

static OrrMarkerSymbol symbol(ORR_UNUSED const void *component, ORR_UNUSED float color[3]) {
    return ORR_SYMBOL_CAMERA;
}

const OrrComponentType orr_camera_type = {
    .name = "Camera",
    .doc = "A point of view, looking along its entity's -Z.",
    .example = "CreateCamera().Camera.fov = 35",
    .see = "CreateCamera SetActiveCamera",
    .size = sizeof(OrrCamera),
    .defaults = &(const OrrCamera){.fov = 60, .near = 0.1F, .far = 1000, .focus_distance = 10},
    ORR_FIELDS(fields),
    .editor_hints =
        &(const OrrEditorHints){"camera", .position = {0, 1, 5}, symbol, draw_wireframe},
};

#define VIEW_TEXTURE(i)                                                                            \
    ORR_MEMBER(OrrViewTextures, textures[i], #i, TEXTURE, NULL, .flags = ORR_FIELD_NULLABLE,       \
               .auxiliary = &orr_view_textures_type)

const OrrComponentType orr_view_textures_type = {
    .name = "ViewTextures",
    .primary = &orr_camera_type,
    .size = sizeof(OrrViewTextures),
    .defaults = &(const OrrViewTextures){{0}},
    .fields = (const OrrField[ORR_MAX_VIEW_TEXTURES]){VIEW_TEXTURE(0), VIEW_TEXTURE(1),
                                                      VIEW_TEXTURE(2), VIEW_TEXTURE(3)},
    .field_count = ORR_MAX_VIEW_TEXTURES,
};
