#include "render/post/develop.h"
#include "render/material/user_shaders.h"
#include "render/shader/pass.h"

enum { TILE = 16, BLUR_LEVELS = 4 };

static const float widest_blur = 0.035F; /* Its radius, over the picture's height. */

bool orr_develop_is_needed(const OrrFrame *frame) {
    return frame->sample_count > 1 || frame->picture->view.aperture > 0 || frame->effect;
}

static OrrGpuTextureDesc image_of(const OrrFrame *frame, int levels) {
    OrrGpuTextureDesc desc = {"linear light",         ORR_GPU_2D,
                              ORR_GPU_RGBA32F,        frame->picture->width,
                              frame->picture->height, .levels = 1};
    while (desc.levels < levels && ORR_MAX(desc.width, desc.height) >> desc.levels)
        desc.levels++;
    return desc;
}

OrrGpuOutput orr_develop_prepare(OrrDevelop *develop, const OrrFrame *frame, int samples,
                                 const float background[4]) {
    OrrGpuTextureDesc desc = image_of(frame, 1);
    desc.format = ORR_GPU_RGBA16F;
    desc.samples = samples;
    orr_gpu_texture_fit(frame->gpu, &develop->drawn, desc);
    OrrGpuOutput output = {&develop->drawn, .clears = true};
    for (int i = 0; i < 3; i++)
        output.clear[i] = orr_srgb_decode(frame->srgb, background[i]) * background[3];
    return output;
}

static OrrVariant variant_of(const OrrFrame *frame, const char *name) {
    OrrVariant variant = {name, frame->display};
    variant.defines.ORTHOGRAPHIC = frame->effects.ORTHOGRAPHIC;
    variant.defines.DEFOCUS = frame->picture->view.aperture > 0;
    variant.defines.RESIDUAL = variant.defines.DEFOCUS || frame->effect;
    return variant;
}

/* Thin or flat glass, which leaves what is behind it where it is. */
static bool is_window(const OrrBatch *batch) {
    const uint32_t indices_of_a_box = 36;
    return batch->defines.TRANSMISSION &&
           (batch->layers->thickness == 0 || batch->mesh->geometry.index_count <= indices_of_a_box);
}

/* Not a glow, whose shader mostly gives it its alpha. */
static bool is_veil(const OrrBatch *batch) {
    return batch->defines.ALPHA_BLEND && !batch->defines.ADDITIVE && !batch->shader &&
           !batch->defines.SHADOW_CATCHER;
}

/* False if it would be as the scene's own depth. */
static bool draw_other_depth(OrrDevelop *develop, const OrrFrame *frame, OrrDrawList *seen,
                             const OrrGpuTexture *depth) {
    const OrrBatch *first = seen->batches.list.items, *end = first + seen->batches.list.count;
    bool differs = false;
    for (const OrrBatch *batch = first; batch != end; batch++)
        differs |= is_window(batch) || is_veil(batch);
    if (!differs)
        return false;
    OrrFrame bare = *frame;
    bare.lighting = bare.display = (OrrDefines){0};
    bare.effects = (OrrDefines){.DEPTH_ONLY = true, .ORTHOGRAPHIC = frame->effects.ORTHOGRAPHIC};
    orr_gpu_texture_fit(frame->gpu, &develop->other_depth, depth->desc);
    orr_pass_begin(&bare, (OrrGpuPassDesc){"depth of field",
                                           .depth = {&develop->other_depth, .clears = true}});
    uint64_t triangles = frame->stats->triangles;
    for (const OrrBatch *batch = first; batch != end; batch++)
        if (!is_window(batch) &&
            (!batch->defines.ALPHA_BLEND || batch->defines.SHADOW_CATCHER || is_veil(batch)))
            orr_draw_list_draw(seen, &bare, batch, (OrrGpuState){.depth = ORR_GPU_DEPTH_WRITE});
    frame->stats->triangles = triangles;
    return true;
}

void orr_develop_collect(OrrDevelop *develop, const OrrFrame *frame, OrrDrawList *seen,
                         const OrrGpuTexture *scene, const OrrGpuTexture *depth) {
    OrrVariant variant = variant_of(frame, "post/collect");
    variant.defines.SECOND_DEPTH =
        variant.defines.DEFOCUS && draw_other_depth(develop, frame, seen, depth);
    const float range[] = {frame->frustum.near, frame->frustum.far};
    variant.defines.MSAA = (uint8_t)scene->stored_samples;
    for (int i = 0; i < 2; i++)
        orr_gpu_texture_fit(frame->gpu, &develop->sharp[i],
                            image_of(frame, variant.defines.DEFOCUS ? BLUR_LEVELS : 1));
    orr_pass_begin(frame,
                   (OrrGpuPassDesc){"linear light",
                                    {{&develop->sharp[0]}, {&develop->sharp[1]}},
                                    .inputs = {{"source", scene},
                                               {"light", &develop->drawn},
                                               {"depths", depth},
                                               {"other_depths", &develop->other_depth},
                                               {"focus", .numbers = &frame->picture->view.focus},
                                               {"depth_range", .numbers = range}}});
    orr_pass_draw_full_screen(frame, variant,
                              (OrrGpuState){.blend = frame->sample ? ORR_GPU_MIX : ORR_GPU_REPLACE,
                                            .mix = 1 / (float)(frame->sample + 1)});
}

/* With several samples, it need only close the gaps between their places on the lens. */
static void defocus(OrrDevelop *develop, const OrrFrame *frame) {
    const OrrView *view = &frame->picture->view;
    float height = (float)frame->picture->height;
    const float lens[] = {view->aperture / sqrtf((float)frame->sample_count) * height /
                              (2 * frame->frustum.slopes[1]),
                          view->focus, widest_blur * height};
    OrrGpuTextureDesc desc = image_of(frame, 1);
    for (int i = 0; i < 2; i++) {
        orr_gpu_texture_make_mipmaps(frame->gpu, &develop->sharp[i]);
        orr_gpu_texture_fit(frame->gpu, &develop->blurred[i], desc);
    }
    desc.width = desc.width / TILE + 1;
    desc.height = desc.height / TILE + 1;
    orr_gpu_texture_fit(frame->gpu, &develop->reach, desc);
    OrrGpuPassDesc pass = {"depth of field",
                           {{&develop->reach}},
                           .inputs = {{"lens", .numbers = lens},
                                      {"light", &develop->sharp[0], {.mipmaps = ORR_GPU_NEAREST}},
                                      {"rest", &develop->sharp[1], {.mipmaps = ORR_GPU_NEAREST}}}};
    orr_pass_begin(frame, pass);
    orr_pass_draw_full_screen(frame, variant_of(frame, "post/blur_reach"), (OrrGpuState){0});
    pass.inputs[3] = (OrrGpuInput){"reach", &develop->reach};
    pass.colors[0].texture = &develop->blurred[0];
    pass.colors[1].texture = &develop->blurred[1];
    orr_pass_begin(frame, pass);
    orr_pass_draw_full_screen(frame, variant_of(frame, "post/defocus"), (OrrGpuState){0});
}

void orr_develop_finish(OrrDevelop *develop, const OrrFrame *frame, const OrrGpuTexture *scene,
                        const OrrGpuTexture *glare) {
    OrrVariant variant = variant_of(frame, "post/develop");
    const OrrGpuTexture *images = variant.defines.DEFOCUS ? develop->blurred : develop->sharp;
    if (variant.defines.DEFOCUS)
        defocus(develop, frame);
    variant.defines.BLOOM = glare != NULL;
    variant.defines.ENCODED = true;
    orr_pass_begin(frame, (OrrGpuPassDesc){"tone mapping",
                                           {{scene}, {glare}},
                                           .inputs = {{"light", &images[0]},
                                                      {"rest", &images[1]},
                                                      {"sharp_rest", &develop->sharp[1]}},
                                           .is_encoded = true});
    OrrGpuInput uniforms[ORR_MAX_UNIFORMS];
    OrrGpuDraw draw = {.inputs = {uniforms, 0}, .count = 3};
    OrrVariant with_effect = variant;
    with_effect.defines.USER_EFFECT = true;
    if (frame->effect &&
        orr_user_shaders_bind(frame, frame->effect, with_effect, &draw, uniforms) && draw.program)
        orr_gpu_draw(frame->gpu, &draw);
    else
        orr_pass_draw_full_screen(frame, variant, (OrrGpuState){0});
}

void orr_develop_free(OrrGpu *gpu, OrrDevelop *develop) {
    OrrGpuTexture *textures[] = {&develop->drawn,      &develop->sharp[0],   &develop->sharp[1],
                                 &develop->blurred[0], &develop->blurred[1], &develop->reach,
                                 &develop->other_depth};
    for (size_t i = 0; i < ORR_COUNT(textures); i++)
        orr_gpu_texture_free(gpu, textures[i]);
}
