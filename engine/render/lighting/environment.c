#include "render/lighting/environment.h"
#include "render/resources/cache.h"
#include "render/shader/pass.h"

static void prepare_fog(OrrFrame *frame) {
    frame->block.fog_start = frame->picture->view.setback;
    frame->block.fog_density = frame->environment->fog_density;
    for (int i = 0; i < 3; i++)
        frame->block.fog_color[i] = orr_srgb_decode(frame->srgb, frame->environment->fog_color[i]);
    frame->effects.FOG = frame->block.fog_density > 0;
}

const OrrGpuTexture *orr_environment_prepare(OrrFrame *frame, const OrrDefines *meshes,
                                             bool is_lit) {
    const OrrEnvironment *settings = frame->environment;
    bool needs_light = is_lit && settings->intensity > 0;
    OrrAsset *map = needs_light || settings->skybox
                        ? orr_assets_get(frame->picture->assets, settings->map)
                        : NULL;
    const OrrRadianceTexture *light =
        map && needs_light ? orr_cache_environment(frame, map, false) : NULL;
    const OrrRadianceTexture *sky =
        map && settings->skybox ? orr_cache_environment(frame, map, true) : NULL;

    float turn = fmodf(settings->rotation, 360) * (float)ORR_PI / 180;
    frame->block.environment_turn[0] = cosf(turn);
    frame->block.environment_turn[1] = sinf(turn);
    frame->block.environment_scale = light ? light->scale * settings->intensity : 0;
    frame->block.sky_scale = sky ? sky->scale * settings->intensity : 0;
    frame->block.ambient = settings->ambient;
    frame->block.background_gap = sky ? 0 : 1 - settings->background[3];
    frame->lighting.ENVIRONMENT = light != NULL;
    frame->lighting.AMBIENT =
        !light && is_lit && (settings->ambient > 0 || frame->lighting.OCCLUSION);
    if (light)
        orr_frame_share(frame, "environment", &light->texture);
    if (light || frame->lighting.AMBIENT || meshes->LAYERS)
        orr_frame_share(frame, "brdf_table", orr_cache_brdf_table(frame, meshes->SHEEN));
    prepare_fog(frame);
    return sky ? &sky->texture : NULL;
}

void orr_environment_draw_sky(const OrrFrame *frame, const OrrGpuTexture *sky) {
    OrrVariant variant = {"sky/sky", frame->display};
    orr_defines_add(&variant.defines, &frame->effects);
    OrrGpuInput image = {"sky", sky, {.wrap_u = ORR_GPU_REPEAT}};
    orr_pass_draw_triangle(frame, variant,
                           (OrrGpuDraw){.state.depth = ORR_GPU_DEPTH_TEST, .inputs = {&image, 1}});
}
