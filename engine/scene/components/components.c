#include "scene/components/components.h"

#define ADDRESS(ID, name) &orr_##name##_type,

const OrrModule orr_components_module = {
    .group = "Components",
    .doc = "An entity is a set of components. Each field is reachable, checked, as "
           "`cube.Material.roughness`; a component that the entity lacks reads as nil. Settings "
           "belong to the scene, and are globals: `Render.exposure = 2`.",
    .components = (const OrrComponentType *const[]){ORR_BUILTIN_COMPONENTS(ADDRESS) NULL},
};
