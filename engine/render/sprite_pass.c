#include "render/sprite_pass.h"
#include "render/resources/cache.h"
#include "render/shader/pass.h"

#include <stdlib.h>
#include <string.h>

/* In pixels. Points cost less than quads, but vanish once their middle leaves the picture. */
static const float widest_point = 24;

static float largest_size(const OrrSpriteList *list) {
    return fmaxf(list->look.sizes[0], list->look.sizes[1]);
}

/* Locates the middle of its bounds, and returns how far ahead of that they reach. */
static float locate(const OrrSpriteList *list, const OrrFrustum *frustum, float at[3],
                    float *radius) {
    float middle[3], reach = 0;
    *radius = orr_sprite_list_sphere(list, middle);
    for (int i = 0; i < 3; i++)
        reach += (list->bounds.max[i] - middle[i]) * fabsf(frustum->axes[2][i]);
    orr_frustum_locate(frustum, middle, at);
    return reach;
}

void orr_sprite_pass_gather(OrrSpritePass *pass, const OrrFrame *frame) {
    const OrrSpriteLists *lists = frame->picture->sprites;
    pass->seen.count = 0;
    for (uint32_t i = 0; lists && i < lists->count; i++) {
        float at[3], radius;
        locate(&lists->items[i], &frame->frustum, at, &radius);
        if (orr_frustum_touches(&frame->frustum, at, radius))
            ORR_PUSH(pass->seen, (OrrSortItem){orr_sort_key(-at[2]), i});
    }
    orr_sort(&pass->seen, &pass->spare);
}

static bool fits_points(const OrrSpriteList *list, const OrrFrame *frame) {
    float at[3], radius, reach = locate(list, &frame->frustum, at, &radius);
    float height =
        2 * frame->frustum.slopes[1] * orr_frustum_spread(&frame->frustum, at[2] - reach);
    return largest_size(list) * (float)frame->picture->height <= widest_point * height;
}

/* Large sprites that cover each other go from back to front. */
static void upload(OrrSpritePass *pass, const OrrFrame *frame, const OrrSpriteList *list,
                   bool sorts) {
    pass->order.count = 0;
    for (uint32_t i = 0; sorts && i < list->count; i++) {
        float at[3];
        orr_frustum_locate(&frame->frustum, list->items[i].position, at);
        ORR_PUSH(pass->order, (OrrSortItem){orr_sort_key(-at[2]), i});
    }
    orr_sort(&pass->order, &pass->spare);
    float(*texels)[4] =
        orr_gpu_buffer_map(frame->gpu, &pass->sprites.texels, list->count * sizeof *texels);
    if (!texels)
        return;
    for (size_t i = 0; i < list->count; i++)
        memcpy(texels[i], &list->items[pass->order.count ? pass->order.items[i].value : i],
               sizeof *texels);
    orr_gpu_buffer_unmap(frame->gpu, &pass->sprites.texels);
    orr_gpu_texel_buffer_attach(frame->gpu, &pass->sprites, ORR_GPU_RGBA32F);
}

void orr_sprite_pass_draw(OrrSpritePass *pass, const OrrFrame *frame, size_t place,
                          OrrGpuPassDesc scene) {
    const OrrSpriteList *list = &frame->picture->sprites->items[pass->seen.items[place].value];
    OrrAsset *image = orr_assets_get(frame->picture->assets, list->look.texture);
    const float range[] = {frame->frustum.near, frame->frustum.far};
    const OrrGpuInput inputs[] = {
        {"depths", scene.depth.texture},
        {"depth_range", .numbers = range},
        {"sprites", &pass->sprites},
        {"sizes", .numbers = list->look.sizes},
        {"start_color", .numbers = list->look.colors[0]},
        {"end_color", .numbers = list->look.colors[1]},
        {"image", image ? orr_cache_premultiplied(frame, image, &(const float *){NULL}) : NULL}};
    OrrVariant variant = {"sprites/sprite", frame->effects};
    bool has_points = fits_points(list, frame);
    variant.defines.POINTS = has_points;
    variant.defines.MSAA = (uint8_t)scene.depth.texture->stored_samples;
    variant.defines.TEXTURED = image != NULL;
    variant.defines.ADDITIVE = list->look.is_additive;
    upload(pass, frame, list, !has_points && !list->look.is_additive);
    scene.depth = (OrrGpuOutput){0};
    orr_pass_begin(frame, scene);
    OrrGpuDraw draw = {.state.blend = list->look.is_additive ? ORR_GPU_ADD : ORR_GPU_OVER,
                       .inputs = {inputs, ORR_COUNT(inputs)},
                       .attributes = {{&pass->sprites.texels, .floats = 4}},
                       .primitive = has_points ? ORR_GPU_POINTS : ORR_GPU_TRIANGLES,
                       .sizes_points = true,
                       .count = (uint32_t)list->count * (has_points ? 1 : 6)};
    if (orr_pass_has_shader(frame, &variant, NULL, &draw))
        draw.program = orr_pass_program(frame, &variant, &draw);
    orr_gpu_draw(frame->gpu, &draw);
}

void orr_sprite_pass_free(OrrGpu *gpu, OrrSpritePass *pass) {
    free(pass->seen.items);
    free(pass->order.items);
    free(pass->spare.items);
    orr_gpu_texture_free(gpu, &pass->sprites);
}
