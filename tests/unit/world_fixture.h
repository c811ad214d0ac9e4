/* A world with the built-in components, for tests. */
#pragma once
#include "check.h"
#include "scene/components/components.h"
#include "world/hierarchy.h"
#include "world/transform.h"

static inline OrrWorld *new_world(struct OrrJobs *jobs) {
    OrrWorld *world = orr_world_create(orr_components_module.components,
                                       ORR_BUILTIN_COMPONENT_COUNT, jobs, &(OrrError){0});
    assert_non_null(world);
    return world;
}

static inline OrrEntity new_entity(OrrWorld *world, const char *name, OrrEntity parent) {
    OrrEntity entity;
    OrrError err;
    assert_true(orr_entity_create(world, name, &entity, &err));
    assert_true(orr_entity_set_parent(world, entity, parent, false, &err));
    return entity;
}
