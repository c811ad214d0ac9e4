#include "features/features.h"
#include "feature_list.h" /* The build writes it. */

#define DECLARE(name) extern const OrrFeature orr_##name##_feature;
#define ADDRESS(name) &orr_##name##_feature,

ORR_FEATURE_FOLDERS(DECLARE)
const OrrFeature *const orr_features[] = {ORR_FEATURE_FOLDERS(ADDRESS) NULL};

void orr_declare_all(OrrRegistry *registry) {
    orr_api_register(registry, NULL);
    for (const OrrFeature *const *feature = orr_features; *feature; feature++)
        orr_registry_add(registry, (*feature)->module, NULL);
}
