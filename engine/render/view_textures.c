#include "render/view_textures.h"
#include "core/hash.h"
#include "render/resources/cache.h"
#include "render/shader/pass.h"

#include <stdlib.h>

enum { MOST_VIEWS = 32 };

/* Of all the slots of all cameras. 0 unless more than its camera uses it. */
static OrrAssetId texture_in_use(const OrrPicture *picture, OrrComponentList cameras, size_t slot) {
    OrrAssetId id = ((const OrrViewTextures *)cameras.items)[slot / ORR_MAX_VIEW_TEXTURES]
                        .textures[slot % ORR_MAX_VIEW_TEXTURES];
    bool is_used =
        id && (orr_world_uses_asset(picture->world, id) > 1 ||
               (picture->overlays[0] && orr_overlay_uses_asset(picture->overlays[0], id)));
    return is_used ? id : 0;
}

uint64_t orr_texture_views_hash(const OrrPicture *picture) {
    OrrComponentList cameras = orr_component_list(picture->world, ORR_COMPONENT_VIEW_TEXTURES);
    uint64_t hash = 0;
    for (size_t slot = 0; slot < cameras.count * ORR_MAX_VIEW_TEXTURES; slot++)
        hash = orr_hash_mix(hash, texture_in_use(picture, cameras, slot));
    return hash;
}

static void copy_out(const OrrFrame *frame, const OrrGpuTexture *source, OrrAsset *asset) {
    OrrGpuTexture *textures = orr_cache_view_textures(frame, asset);
    OrrGpuTextureDesc desc = {"a camera's texture", .width = source->desc.width,
                              .height = source->desc.height};
    for (int side = ORR_MAX(desc.width, desc.height); side; side /= 2)
        desc.levels++;
    for (int is_srgb = 0; is_srgb < 2; is_srgb++) {
        desc.format = is_srgb ? ORR_GPU_SRGBA8 : ORR_GPU_RGBA8;
        orr_gpu_texture_fit(frame->gpu, &textures[is_srgb], desc);
    }
    orr_pass_begin(frame, (OrrGpuPassDesc){desc.label,
                                           {{&textures[1]}, {&textures[0]}},
                                           .inputs = {{"source", source}},
                                           .is_encoded = true});
    orr_pass_draw_full_screen(
        frame,
        (OrrVariant){"post/view_texture", {.ENCODED = source->desc.format != ORR_GPU_SRGBA8}},
        (OrrGpuState){0});
    for (int i = 0; i < 2; i++)
        orr_gpu_texture_make_mipmaps(frame->gpu, &textures[i]);
}

static bool draw_one(OrrViewState *state, const OrrFrame *shared, uint32_t camera,
                     OrrAssetId texture, bool keeps_variant) {
    OrrPicture picture = *shared->picture;
    OrrFrame frame = *shared;
    OrrAsset *asset = orr_assets_get(picture.assets, texture);
    picture.view = orr_view_from((OrrWorld *)picture.world, orr_entity_at(picture.world, camera));
    picture.width = (int)asset->image.width;
    picture.height = (int)asset->image.height;
    picture.overlays[1] = picture.overlays[2] = NULL;
    picture.outlined_count = 0;
    frame.picture = &picture;
    frame.effect = NULL;
    frame.sample = 0;
    frame.sample_count = 1;
    if (!orr_view_state_draw_scene(state, &frame, keeps_variant))
        return false;
    copy_out(&frame, &state->target.color, asset);
    return true;
}

static void keep_states(OrrGpu *gpu, OrrTextureViews *views, size_t count) {
    while (views->states.count > count) {
        OrrViewState *state = views->states.items[--views->states.count];
        orr_view_state_free(gpu, state);
        free(state);
    }
    while (views->states.count < count)
        ORR_PUSH(views->states, orr_alloc(1, sizeof(OrrViewState)));
}

bool orr_texture_views_draw(OrrTextureViews *views, const OrrFrame *shared, bool keeps_variant) {
    const OrrPicture *picture = shared->picture;
    OrrComponentList cameras = orr_component_list(picture->world, ORR_COMPONENT_VIEW_TEXTURES);
    views->due.count = 0;
    for (uint32_t slot = 0; slot < cameras.count * ORR_MAX_VIEW_TEXTURES; slot++) {
        OrrEntity camera =
            orr_entity_at(picture->world, cameras.owners[slot / ORR_MAX_VIEW_TEXTURES]);
        if (texture_in_use(picture, cameras, slot) &&
            orr_component_has(picture->world, camera, ORR_COMPONENT_CAMERA))
            ORR_PUSH(views->due, (OrrSortItem){picture->world->nodes[camera.index].serial, slot});
    }
    orr_sort(&views->due, &views->spare);
    if (views->due.count > MOST_VIEWS && !views->has_warned)
        orr_log(shared->log, ORR_LOG_WARNING,
                "over the limit of %d view textures in use; the newest are black", MOST_VIEWS);
    views->has_warned |= views->due.count > MOST_VIEWS;
    keep_states(shared->gpu, views, ORR_MIN(views->due.count, MOST_VIEWS));
    bool is_drawn = true;
    for (size_t i = 0; i < views->states.count; i++) {
        uint32_t slot = views->due.items[i].value;
        is_drawn &=
            draw_one(views->states.items[i], shared, cameras.owners[slot / ORR_MAX_VIEW_TEXTURES],
                     texture_in_use(picture, cameras, slot), keeps_variant);
    }
    return is_drawn;
}

void orr_texture_views_free(OrrGpu *gpu, OrrTextureViews *views) {
    keep_states(gpu, views, 0);
    free((void *)views->states.items);
    free(views->due.items);
    free(views->spare.items);
}
