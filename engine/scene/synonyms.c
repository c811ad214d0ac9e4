#include "scene/synonyms.h"

#include <stdio.h>
#include <string.h>

void orr_suggest_api_name(OrrSuggestion *suggestion, const char *candidate) {
    static const struct {
        const char *theirs, *ours;
    } words[] = {{"create_box", "CreateCube"}, {"albedo", "color"},
                 {"base_color", "color"},      {"metalness", "metallic"},
                 {"map", "colorMap"},          {"metalness_map", "metallicMap"},
                 {"ao_map", "occlusionMap"},   {"emissive_intensity", "emissiveStrength"},
                 {"opacity", "alphaMode"},     {"transparent", "alphaMode"},
                 {"cast_shadow", "shadows"},   {"distance", "range"}};
    orr_suggest_offer(suggestion, candidate);
    for (size_t i = 0; i < ORR_COUNT(words); i++) {
        if (strcmp(candidate, words[i].ours) == 0 &&
            orr_names_are_alike(suggestion->wrong, words[i].theirs)) {
            snprintf(suggestion->best, sizeof suggestion->best, "%s", candidate);
            suggestion->distance = 0;
        }
    }
}
