#include "render/lighting/environment.h"
#include "render/resources/cache.h"
#include "render/shader/pass.h"

static void prepare_fog(OrrFrame *frame) {
    float height = frame->environment->fog_height;
    frame->block.fog_falloff = height > 0 ? 1 / fmaxf(height, 1e-9F) : 0;
    frame->block.fog_density = frame->environment->fog_density;
    for (int i = 0; i < 3; i++)
        frame->block.fog_color[i] = orr_srgb_decode(frame->srgb, frame->environment->fog_color[i]);
    frame->effects.FOG = frame->block.fog_density > 0 ? 1 + (height > 0) : 0;
}

/* An environment's textures, either of which may be NULL. */
typedef struct Maps {
    const OrrGpuTexture *light, *sky;
    float light_scale, sky_scale, turn;
} Maps;

static Maps maps_of_asset(OrrFrame *frame, bool needs_light) {
    const OrrEnvironment *settings = frame->environment;
    OrrAsset *map = needs_light || settings->skybox
                        ? orr_assets_get(frame->picture->assets, settings->map)
                        : NULL;
    const OrrRadianceTexture *light =
        map && needs_light ? orr_cache_environment(frame, map, false) : NULL;
    const OrrRadianceTexture *sky =
        map && settings->skybox ? orr_cache_environment(frame, map, true) : NULL;
    frame->environment_hash = light ? map->hash : 0;
    return (Maps){light ? &light->texture : NULL, sky ? &sky->texture : NULL,
                  light ? light->scale : 0, sky ? sky->scale : 0,
                  fmodf(settings->rotation, 360) * (float)ORR_PI / 180};
}

static Maps maps_of_sky(OrrFrame *frame, OrrPhysicalSky *sky, bool needs_light) {
    orr_physical_sky_update(sky, frame);
    frame->environment_hash = sky->hash;
    *orr_frame_find(frame, "sun") = (OrrGpuInput){"sun", .numbers = sky->disc};
    *orr_frame_find(frame, "sun_light") = (OrrGpuInput){"sun_light", .numbers = sky->disc_light};
    return (Maps){needs_light ? &sky->light : NULL, frame->environment->skybox ? &sky->image : NULL,
                  needs_light ? sky->scale : 0, sky->scale, sky->turn};
}

const OrrGpuTexture *orr_environment_prepare(OrrFrame *frame, OrrPhysicalSky *physical,
                                             const OrrDefines *meshes, bool is_lit) {
    const OrrEnvironment *settings = frame->environment;
    bool needs_light = is_lit && settings->intensity > 0,
         is_physical = settings->map == ORR_SKY_ENVIRONMENT;
    if (!is_physical)
        orr_physical_sky_free(frame->gpu, physical);
    Maps maps =
        is_physical ? maps_of_sky(frame, physical, needs_light) : maps_of_asset(frame, needs_light);
    frame->block.environment_turn[0] = cosf(maps.turn);
    frame->block.environment_turn[1] = sinf(maps.turn);
    frame->block.environment_scale = maps.light_scale * settings->intensity;
    frame->block.sky_scale = maps.sky_scale * settings->intensity;
    frame->block.ambient = settings->ambient;
    frame->block.background_gap = maps.sky ? 0 : 1 - settings->background[3];
    frame->lighting.ENVIRONMENT = maps.light ? 1 + is_physical : 0; /* What divides its side. */
    frame->lighting.FOOTPRINTS = maps.light && maps.light->desc.type == ORR_GPU_TEXEL_BUFFER;
    frame->lighting.AMBIENT =
        !maps.light && is_lit && (settings->ambient > 0 || frame->lighting.OCCLUSION);
    if (maps.light)
        orr_frame_share(frame, "environment", maps.light);
    if (maps.light || frame->lighting.AMBIENT || meshes->LAYERS)
        orr_frame_share(frame, "brdf_table", orr_cache_brdf_table(frame, meshes->SHEEN));
    prepare_fog(frame);
    return maps.sky;
}

void orr_environment_draw_sky(const OrrFrame *frame, const OrrGpuTexture *sky, OrrGpuRect scissor) {
    OrrVariant variant = {"sky/sky", frame->display};
    orr_defines_add(&variant.defines, &frame->effects);
    variant.defines.SUN = frame->environment->map == ORR_SKY_ENVIRONMENT;
    OrrGpuInput image = {"sky", sky, {.wrap_u = ORR_GPU_REPEAT}};
    orr_pass_draw(frame, variant,
                  (OrrGpuDraw){.state.depth = ORR_GPU_DEPTH_TEST,
                               .inputs = {&image, 1},
                               .count = 3,
                               .scissor = scissor});
}
