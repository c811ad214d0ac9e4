/* Private to api/: what the functions that change a material share. */
#pragma once
#include "api/modules.h"
#include "scene/skinning/rig.h"
#include "world/hierarchy.h"

#include <string.h>

/* NULL unless the entity is a model's root. */
static inline const OrrModelLink *orr_model_root_link(const OrrWorld *world, OrrEntity entity) {
    const OrrModelLink *link = orr_component_get(world, entity, ORR_COMPONENT_MODEL_LINK);
    return link && orr_entity_equal(link->root, entity) ? link : NULL;
}

/* A model's root has no mesh, so what is set on it is set on every mesh below it. */
static inline bool orr_set_on_parts(OrrCall *call, const OrrValue *args, OrrError *err,
                                    bool (*set)(OrrCall *call, const OrrValue *args,
                                                OrrError *err)) {
    OrrWorld *world = call->world;
    uint32_t root = args[0].entity.index;
    if (ORR_LIKELY(!orr_model_root_link(world, args[0].entity)))
        return set(call, args, err);
    OrrValue part_args[ORR_MAX_PARAMS];
    memcpy(part_args, args, call->arg_count * sizeof *args);
    for (uint32_t at = root; at; at = orr_hierarchy_next(world, root, at, true)) {
        part_args[0].entity = orr_entity_at(world, at);
        if (orr_component_has(world, part_args[0].entity, ORR_COMPONENT_MESH) &&
            !set(call, part_args, err))
            return false;
    }
    return true;
}

/* As ORR_BINDING, for a body that orr_set_on_parts gives one entity at a time. */
#define ORR_MATERIAL_BINDING(name)                                                                 \
    ORR_BINDING(name##_of_one);                                                                    \
    ORR_BINDING(name) {                                                                            \
        return orr_set_on_parts(call, args, err, name##_of_one);                                   \
    }                                                                                              \
    ORR_BINDING(name##_of_one)
