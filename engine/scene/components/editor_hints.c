#include "scene/components/editor_hints.h"

#include <cglm/cglm.h>

enum { CIRCLE_STEPS = 48 };

const OrrEditorHints *orr_editor_hints_of(const OrrWorld *world, OrrEntity entity,
                                          const void **component) {
    const OrrEditorHints *hints = NULL;
    ORR_EACH_COMPONENT(id, world, entity) {
        if (world->pools[id].type->editor_hints) {
            hints = world->pools[id].type->editor_hints;
            *component = orr_component_get(world, entity, id);
        }
    }
    return hints;
}

void orr_wireframe_circle(const OrrWireframePen *pen, int axis, float radius, float ahead) {
    vec3 points[2] = {{0}};
    for (int i = 0; i <= CIRCLE_STEPS; i++) {
        float angle = (float)i * 2 * GLM_PIf / CIRCLE_STEPS, *point = points[i % 2];
        point[axis] = -ahead;
        point[(axis + 1) % 3] = radius * cosf(angle);
        point[(axis + 2) % 3] = radius * sinf(angle);
        if (i)
            pen->line(pen, points[0], points[1]);
    }
}
