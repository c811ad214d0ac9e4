#include "api/modules.h"

void orr_api_register(OrrRegistry *registry, OrrApi *api) {
    static const OrrModule *const modules[] = {
        &orr_create_module,  &orr_transform_module,  &orr_hierarchy_module, &orr_material_module,
        &orr_scripts_module, &orr_time_module,       &orr_general_module,   &orr_values_module,
        &orr_input_module,   &orr_overlay_module,    &orr_random_module,    &orr_data_module,
        &orr_network_module, &orr_components_module,
    };
    for (size_t i = 0; i < ORR_COUNT(modules); i++)
        orr_registry_add(registry, modules[i], api);
}
