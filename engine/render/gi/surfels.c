#include "render/gi/surfels.h"
#include "render/gi/sampling.h"
#include "render/shader/pass.h"

#include <stdlib.h>
#include <string.h>

enum { DEPTH, FACE, BUMPED, FINISH }; /* The lanes of a texel. */
enum { IS_GLOSSY = 1 << 6, IS_SHARP = 1 << 7 };

void orr_gbuffer_draw(OrrGBuffer *gbuffer, const OrrGpuTexture *depth, OrrDrawList *seen,
                      const OrrFrame *frame, bool is_see_through) {
    OrrFrame bare = *frame;
    OrrGpuTextureDesc desc = depth->desc;
    desc.format = ORR_GPU_RGBA32F;
    gbuffer->frustum = frame->frustum;
    bare.block.picture_size[0] = (float)(gbuffer->width = desc.width);
    bare.block.picture_size[1] = (float)(gbuffer->height = desc.height);
    bare.lighting = bare.display = (OrrDefines){0};
    bare.effects = (OrrDefines){.GBUFFER = true, .ORTHOGRAPHIC = frame->effects.ORTHOGRAPHIC};
    orr_gpu_texture_fit(frame->gpu, &gbuffer->image, desc);
    orr_pass_begin(&bare, (OrrGpuPassDesc){desc.label,
                                           {{&gbuffer->image, .clears = true}},
                                           {depth, .clears = !is_see_through}});
    for (size_t i = 0; i < seen->batches.list.count; i++) {
        const OrrBatch *batch = &seen->batches.list.items[i];
        if (is_see_through ? orr_batch_is_see_through(batch) && !batch->defines.UNLIT
                           : !orr_batch_is_see_through(batch))
            orr_draw_list_draw(seen, &bare, batch, (OrrGpuState){.depth = ORR_GPU_DEPTH_WRITE});
    }
    ORR_RESERVE(gbuffer->texels, gbuffer->texels.count = (size_t)desc.width * (size_t)desc.height);
    if (gbuffer->image.id)
        orr_gpu_texture_read(frame->gpu, &gbuffer->image, gbuffer->texels.items);
    else
        memset(gbuffer->texels.items, 0, gbuffer->texels.count * sizeof(OrrLanes));
}

void orr_gbuffer_free(OrrGpu *gpu, OrrGBuffer *gbuffer) {
    free(gbuffer->texels.items);
    orr_gpu_texture_free(gpu, &gbuffer->image);
    *gbuffer = (OrrGBuffer){0};
}

static uint32_t bits_of(OrrLanes texel, int lane) {
    return texel[lane] >= 0 && texel[lane] < 0x1p24F ? (uint32_t)texel[lane] : 0;
}

static OrrLanes unpack_direction(uint32_t packed, int bits) {
    float half = (float)((1 << (bits - 1)) - 1);
    return orr_from_octahedral((float)(packed & ((1U << bits) - 1)) / half - 1,
                               (float)(packed >> bits) / half - 1);
}

bool orr_gbuffer_is_sharp(const OrrGBuffer *gbuffer, int x, int y) {
    return bits_of(gbuffer->texels.items[y * gbuffer->width + x], FINISH) & IS_SHARP;
}

OrrSurfel orr_gbuffer_surfel(const OrrGBuffer *gbuffer, int x, int y) {
    const OrrFrustum *frustum = &gbuffer->frustum;
    OrrLanes texel = gbuffer->texels.items[y * gbuffer->width + x];
    if (!(texel[DEPTH] > 0 && texel[DEPTH] < 1e15F))
        return (OrrSurfel){0};
    uint32_t finish = bits_of(texel, FINISH);
    float spread = orr_frustum_spread(frustum, texel[DEPTH]);
    OrrLanes aside =
        orr_lanes_of(frustum->rays[0]) * (((float)x * 2 + 1) / (float)gbuffer->width - 1) +
        orr_lanes_of(frustum->rays[1]) * (((float)y * 2 + 1) / (float)gbuffer->height - 1);
    OrrLanes ahead = orr_lanes_of(frustum->rays[2]);
    OrrSurfel surfel = {.position =
                            orr_lanes_of(frustum->eye) + (ahead * texel[DEPTH] + aside * spread),
                        .face = unpack_direction(bits_of(texel, FACE), 12),
                        .normal = unpack_direction(finish >> 8, 8),
                        .bumped = unpack_direction(bits_of(texel, BUMPED), 12),
                        .incoming = orr_lanes_unit(frustum->is_parallel ? ahead : ahead + aside),
                        .depth = texel[DEPTH],
                        .size = spread * 2 * frustum->slopes[1] / (float)gbuffer->height,
                        .roughness = (float)(finish & 63) / 63,
                        .is_glossy = finish & IS_GLOSSY,
                        .is_sharp = finish & IS_SHARP};
    surfel.position += surfel.face * (0.01F * surfel.size +
                                      2e-6F * orr_lanes_peak(orr_lanes_abs(surfel.position)));
    return surfel;
}

OrrRay orr_surfel_ray(const OrrSurfel *surfel, OrrLanes direction, float reach) {
    return (OrrRay){surfel->position, direction, reach,
                    2 * surfel->size / (fabsf(orr_lanes_dot(direction, surfel->face)) + 0.02F),
                    surfel->face};
}
