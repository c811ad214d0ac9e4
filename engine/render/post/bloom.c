#include "render/post/bloom.h"
#include "render/shader/pass.h"

enum { SMALLEST_SIDE = 8 };

/* So the widest glow is about the same share of a picture of any size. */
static int count_levels(const OrrPicture *picture) {
    int count = 3;
    while (count < ORR_MAX_BLOOM_LEVELS &&
           ORR_MIN(picture->width, picture->height) >> count >= SMALLEST_SIDE)
        count++;
    return count;
}

OrrGpuOutput orr_bloom_prepare(OrrBloom *bloom, const OrrFrame *frame, int samples) {
    OrrGpuTextureDesc desc = {"bloom",
                              ORR_GPU_2D,
                              ORR_GPU_RGBA16, /* Quicker to write than half floats. */
                              frame->picture->width,
                              frame->picture->height,
                              .samples = samples};
    for (int i = 0; i < count_levels(frame->picture); i++) {
        orr_gpu_texture_fit(frame->gpu, &bloom->levels[i], desc);
        desc.samples = 1;
        desc.format = ORR_GPU_RGBA16F;
        desc.width = (desc.width + 1) / 2;
        desc.height = (desc.height + 1) / 2;
    }
    orr_gpu_texture_fit(frame->gpu, &bloom->softened, bloom->levels[2].desc);
    desc = bloom->levels[1].desc;
    desc.format = ORR_GPU_RGB10A2;
    orr_gpu_texture_fit(frame->gpu, &bloom->glow, desc);
    return (OrrGpuOutput){&bloom->levels[0], .clears = true};
}

static void halve(const OrrFrame *frame, const OrrGpuTexture *levels, const OrrTiles *tiles) {
    orr_pass_begin(frame, (OrrGpuPassDesc){"bloom",
                                           {{&levels[1], .clears = tiles->share < 1}},
                                           .inputs = {{"source", levels}}});
    orr_tiles_draw(tiles, frame, (OrrVariant){"post/halve", {.MSAA = levels->stored_samples}});
}

static void filter(const OrrFrame *frame, const OrrGpuTexture *from, const OrrGpuTexture *to,
                   OrrGpuState state) {
    orr_pass_begin(frame, (OrrGpuPassDesc){"bloom", {{to}}, .inputs = {{"source", from}}});
    orr_pass_draw_full_screen(frame, (OrrVariant){"post/bloom"}, state);
}

const OrrGpuTexture *orr_bloom_draw(const OrrBloom *bloom, const OrrFrame *frame,
                                    const OrrTiles *tiles) {
    const OrrGpuTexture *levels = bloom->levels;
    int count = count_levels(frame->picture);
    halve(frame, levels, tiles);
    for (int i = 2; i < count; i++)
        filter(frame, &levels[i - 1], &levels[i], (OrrGpuState){0});
    for (int i = count - 2; i >= 2; i--) /* Each level ends with an equal share. */
        filter(frame, &levels[i + 1], &levels[i],
               (OrrGpuState){.blend = ORR_GPU_MIX, .mix = 1 - 1 / (float)(count - i)});
    /* Blurring it before it is enlarged takes a quarter of the taps. */
    filter(frame, &levels[2], &bloom->softened, (OrrGpuState){0});
    float share = 1 / (float)(count - 1);
    orr_pass_begin(frame, (OrrGpuPassDesc){"bloom",
                                           {{&bloom->glow}},
                                           .inputs = {{"finest", &levels[1]},
                                                      {"rest", &bloom->softened},
                                                      {"share", .numbers = &share}}});
    orr_pass_draw_full_screen(frame, (OrrVariant){"post/glow"}, (OrrGpuState){0});
    return &bloom->glow;
}

void orr_bloom_free(OrrGpu *gpu, OrrBloom *bloom) {
    orr_gpu_texture_free(gpu, &bloom->softened);
    orr_gpu_texture_free(gpu, &bloom->glow);
    for (int i = 0; i < ORR_MAX_BLOOM_LEVELS; i++)
        orr_gpu_texture_free(gpu, &bloom->levels[i]);
}
