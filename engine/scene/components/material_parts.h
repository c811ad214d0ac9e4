/* All that an entity has of a material, in one place. */
#pragma once
#include "scene/components/components.h"

/* A material and its auxiliary components, each of which is NULL if it has none. */
typedef struct OrrMaterialParts {
    const OrrMaterial *base;
    const OrrMaterialLayers *layers;
    const OrrMaterialMappings *mappings;
    const OrrMaterialShader *shader; /* NULL too if it names no file. */
} OrrMaterialParts;

static inline OrrMaterialParts orr_material_parts(const OrrWorld *world, uint32_t entity_index) {
    OrrEntity entity = {entity_index, 0};
    const OrrMaterial *base = orr_component_get(world, entity, ORR_COMPONENT_MATERIAL);
    const OrrMaterialShader *shader =
        orr_component_get(world, entity, ORR_COMPONENT_MATERIAL_SHADER);
    return (OrrMaterialParts){base ? base : orr_material_type.defaults,
                              orr_component_get(world, entity, ORR_COMPONENT_MATERIAL_LAYERS),
                              orr_component_get(world, entity, ORR_COMPONENT_MATERIAL_MAPPINGS),
                              shader && shader->file ? shader : NULL};
}
