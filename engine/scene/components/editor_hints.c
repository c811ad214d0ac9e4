#include "scene/components/editor_hints.h"
#include "asset/store.h"
#include "scene/components/components.h"
#include "world/names.h"

#include <cglm/cglm.h>

enum { CIRCLE_STEPS = 48 };

const OrrEditorHints *orr_editor_hints_of(const OrrWorld *world, OrrEntity entity,
                                          const void **component) {
    const OrrEditorHints *hints = NULL;
    ORR_EACH_COMPONENT(id, world, entity) {
        const OrrEditorHints *own = world->pools[id].type->editor_hints;
        if (own &&
            !(own->yields_to_mesh && (hints || world->nodes[entity.index].first_child ||
                                      orr_component_has(world, entity, ORR_COMPONENT_MESH)))) {
            hints = own;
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

const char *orr_entity_label(const OrrWorld *world, OrrEntity entity) {
    if (orr_entity_is_none(entity))
        return "Scene";
    const char *name = orr_entity_name(world, entity);
    if (name[0])
        return name;
    const OrrEditorHints *hints = orr_editor_hints_of(world, entity, &(const void *){0});
    if (hints)
        return hints->label;
    if (!orr_component_has(world, entity, ORR_COMPONENT_MESH))
        return "entity";
    const OrrMesh *mesh = orr_component_get(world, entity, ORR_COMPONENT_MESH);
    const char *shape = orr_builtin_asset_name(mesh->source);
    return mesh->source && shape[0] ? shape : "mesh";
}
