/* The lights, in view or not, and the meshes that glow, which are *lamps*: what paths aim at. */
#pragma once
#include "render/gi/ray_queries.h"
#include "render/gi/sampling.h"

/* Light that reaches a point unless something is in the way. Like the sky's irradiance, it is what
 * a white surface there would show. */
typedef struct OrrLightSample {
    OrrLanes light, direction;
    float distance;
    bool has_shadows;
} OrrLightSample;

/* Zeroed is empty. */
typedef struct OrrRayLights {
    ORR_ARRAY(OrrGpuLight) lights; /* In the world. Those with shadows have 1 map. */
    ORR_ARRAY(struct OrrLamp {
        const OrrRayInstance *instance;
        OrrLanes centre;
        float power;
        size_t first_area; /* Of the running totals of its triangles. */
    })
    lamps;
    ORR_ARRAY(float) areas;
    uint64_t hash; /* Of the lights. */
} OrrRayLights;

void orr_ray_lights_update(OrrRayLights *lights, const OrrFrame *frame);
/* Call whenever the scene has been made again. */
void orr_ray_lights_find_lamps(OrrRayLights *lights, OrrRayScene *scene);
void orr_ray_lights_free(OrrRayLights *lights);

OrrLightSample orr_sample_light(const OrrGpuLight *light, OrrLanes position, OrrLanes normal);
/* An estimate for all lamps, of which there must be one, less what is left to chance. */
OrrLightSample orr_sample_lamps(const OrrRayLights *lights, const OrrRayScene *scene,
                                OrrLanes position, OrrLanes normal, OrrSample2 pair,
                                uint64_t *random);
/* The share of a lamp's light that is left to the rays that meet it by chance: Veach's power
 * heuristic. `cosines` is the product of those at both ends. */
static inline float orr_lamp_share_by_chance(const OrrRayInstance *lamp, float distance,
                                             float cosines) {
    float ratio = lamp->lamp_area * cosines / ((float)ORR_PI * distance * distance + 1e-30F);
    return lamp->lamp_area > 0 ? 1 - 1 / (1 + ratio * ratio) : 1;
}
