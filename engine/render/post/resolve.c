#include "render/post/resolve.h"
#include "render/shader/pass.h"

/* These hold sRGB values, and are filtered as such. */
static const OrrGpuTexture *fit(OrrGpu *gpu, OrrGpuTexture *texture, OrrGpuFormat format, int width,
                                int height) {
    orr_gpu_texture_fit(gpu, texture,
                        (OrrGpuTextureDesc){"a picture", ORR_GPU_2D, format, width, height});
    return texture;
}

static void resolve_into(const OrrFrame *frame, const OrrResolveDesc *desc, OrrGpuOutput to) {
    int samples = desc->scene->desc.samples;
    if (samples == 1 && !desc->glow) {
        orr_gpu_copy(frame->gpu, desc->scene, to.texture, 0, 0);
        return;
    }
    if (desc->drawn && desc->drawn->share < 1)
        orr_pass_begin(frame, (OrrGpuPassDesc){"the background", {to}});
    orr_pass_begin(frame,
                   (OrrGpuPassDesc){"resolving",
                                    {{to.texture}},
                                    .inputs = {{"source", desc->scene}, {"glow", desc->glow}},
                                    .is_encoded = true});
    OrrDefines defines = {.MSAA = desc->scene->stored_samples, .BLOOM = desc->glow != NULL};
    if (desc->drawn)
        orr_tiles_draw(desc->drawn, frame, (OrrVariant){"post/resolve", defines});
    else
        orr_pass_draw_full_screen(frame, (OrrVariant){"post/resolve", defines}, (OrrGpuState){0});
}

void orr_resolve_draw(OrrResolve *resolve, const OrrFrame *frame, const OrrResolveDesc *desc) {
    OrrGpu *gpu = frame->gpu;
    const OrrGpuTexture *picture = desc->picture.texture;
    int width = desc->scene->desc.width, height = desc->scene->desc.height;
    bool is_smaller = width != picture->desc.width || height != picture->desc.height;
    if (!desc->has_fxaa && !is_smaller) {
        orr_resolve_free(gpu, resolve);
        resolve_into(frame, desc, desc->picture);
        return;
    }
    const OrrGpuTexture *image = fit(gpu, &resolve->resolved, ORR_GPU_RGBA8, width, height);
    resolve_into(frame, desc, (OrrGpuOutput){image});
    const OrrGpuTexture *smoothed =
        is_smaller ? fit(gpu, &resolve->smoothed, ORR_GPU_BGRA8, width, height) : picture;
    const float sharpening = is_smaller ? 0.7F : 0;
    orr_pass_begin(frame, (OrrGpuPassDesc){
                              "smoothing",
                              {{smoothed}},
                              .inputs = {{"source", image}, {"sharpening", .numbers = &sharpening}},
                              .is_encoded = true});
    orr_pass_draw_full_screen(frame, (OrrVariant){"post/fxaa", {.FXAA = desc->has_fxaa}},
                              (OrrGpuState){0});
    if (is_smaller)
        orr_gpu_stretch(gpu, smoothed, picture);
}

void orr_resolve_free(OrrGpu *gpu, OrrResolve *resolve) {
    orr_gpu_texture_free(gpu, &resolve->resolved);
    orr_gpu_texture_free(gpu, &resolve->smoothed);
}
