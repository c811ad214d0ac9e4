#include "render/frame_variant.h"
#include "render/lighting/lights.h"
#include "render/shader/pass.h"

#include <string.h>

/* Each light goes where those shaders expect one of its kind, or else is left out. */
static void keep_main_lights(OrrFrame *frame, const OrrDefines *kept) {
    const uint8_t *wanted = &kept->values[offsetof(OrrDefines, LIGHT0)];
    uint8_t *kinds = &frame->lighting.values[offsetof(OrrDefines, LIGHT0)];
    const uint8_t shape = ORR_LIGHT_IS_MAIN | ORR_LIGHT_IS_LOCAL | ORR_LIGHT_HAS_CONE;
    OrrGpuLight lights[ORR_MAIN_LIGHTS];
    for (int slot = 0; slot < ORR_MAIN_LIGHTS; slot++) {
        int at = 0;
        while (at < ORR_MAIN_LIGHTS && (kinds[at] & shape) != (wanted[slot] & shape))
            at++;
        lights[slot] = (OrrGpuLight){.place = {0, 1, 0}};
        if (at == ORR_MAIN_LIGHTS)
            continue;
        lights[slot] = frame->block.main_lights[at];
        lights[slot].shadow_maps = kinds[at] == wanted[slot] ? lights[slot].shadow_maps : 0;
        kinds[at] = 0;
    }
    memcpy(frame->block.main_lights, lights, sizeof lights);
}

void orr_frame_keep_variant(OrrFrame *frame, const OrrFrameVariant *variant) {
    static const char *const names[] = {"environment",   "brdf_table",     "lights",
                                        "cluster_cells", "cluster_lights", "main_radii",
                                        "first_radius"};
    if (frame->lighting.ENVIRONMENT && variant->lighting.ENVIRONMENT &&
        frame->lighting.ENVIRONMENT != variant->lighting.ENVIRONMENT) {
        orr_frame_share(frame, "environment",
                        NULL); /* It is laid out otherwise, so even light stands in. */
        frame->block.ambient += frame->environment->intensity / 2;
    }
    keep_main_lights(frame, &variant->lighting);
    frame->lighting = variant->lighting;
    frame->display = variant->display;
    uint8_t is_parallel = frame->effects.ORTHOGRAPHIC; /* No other shader could stand in. */
    frame->effects = variant->effects;
    frame->effects.ORTHOGRAPHIC = is_parallel;
    for (size_t i = 0; i < ORR_COUNT(names); i++)
        if (!orr_frame_find(frame, names[i])->name)
            orr_frame_share(frame, names[i], NULL);
}
