#include "render/overlay/outline.h"
#include "render/geometry/depth_view.h"
#include "render/shader/pass.h"
#include "world/hierarchy.h"

#include <stdlib.h>
#include <string.h>

enum { REACH = 6 }; /* In the mask's texels: as far as shaders/overlay/outline.frag looks. */

static void find_members(OrrOutline *outline, const OrrWorld *world, uint32_t top) {
    ORR_RESERVE(outline->members, world->state->index_count);
    memset(outline->members.items, 0, world->state->index_count);
    for (uint32_t at = top; at; at = orr_hierarchy_next(world, top, at, true))
        outline->members.items[at] = true;
}

/* In x and y, the part of the picture that the meshes may cover, from 0 to 1 across it. */
static OrrBox find_extent(const OrrBatches *batches, const OrrFrame *frame) {
    const OrrFrustum *frustum = &frame->frustum;
    OrrBox extent = orr_box_empty;
    for (size_t i = 0; i < batches->instances.count; i++) {
        OrrBox box = orr_batches_box(batches, frame, i);
        for (int corner = 0; corner < 8; corner++) {
            float point[3], at[3];
            for (int axis = 0; axis < 3; axis++)
                point[axis] = corner >> axis & 1 ? box.max[axis] : box.min[axis];
            orr_frustum_locate(frustum, point, at);
            if (!(at[2] > frustum->near))
                return (OrrBox){.max = {1, 1}};
            for (int axis = 0; axis < 2; axis++)
                at[axis] = fminf(fmaxf(at[axis] / at[2] / frustum->slopes[axis], -1), 1) / 2 + 0.5F;
            orr_box_add(&extent, at);
        }
    }
    return extent;
}

static OrrGpuRect part_of(const OrrGpuTexture *texture, const OrrBox *extent, int margin) {
    float width = (float)texture->desc.width, height = (float)texture->desc.height;
    int left = (int)(extent->min[0] * width), bottom = (int)(extent->min[1] * height);
    return (OrrGpuRect){left - margin, bottom - margin,
                        (int)(extent->max[0] * width) + 1 - left + 2 * margin,
                        (int)(extent->max[1] * height) + 1 - bottom + 2 * margin};
}

/* It has two texels each way for a unit of the screen. */
static void fit_mask(OrrGpu *gpu, OrrGpuTexture *mask, const OrrPicture *picture) {
    float most = (float)orr_gpu_info(gpu)->max_texture_side /
                 (float)ORR_MAX(picture->width, picture->height);
    float density = fminf(2 / picture->outline_scale, most);
    orr_gpu_texture_fit(gpu, mask,
                        (OrrGpuTextureDesc){"an outline", ORR_GPU_2D, ORR_GPU_DEPTH32F,
                                            ORR_MAX((int)((float)picture->width * density), 1),
                                            ORR_MAX((int)((float)picture->height * density), 1)});
}

static void trace(const OrrGpuTexture *mask, OrrDrawList *casters, const OrrFrame *frame,
                  const OrrGpuTexture *picture) {
    OrrBox extent = find_extent(&casters->batches, frame);
    orr_pass_begin(frame, (OrrGpuPassDesc){"an outline", .depth = {mask, .clears = true},
                                           .scissor = part_of(mask, &extent, 3 * REACH)});
    orr_draw_list_draw_opaque(casters, frame, (OrrGpuState){0});
    int margin = REACH * picture->desc.height / mask->desc.height + 1;
    orr_pass_begin(frame, (OrrGpuPassDesc){"an outline",
                                           {{picture}},
                                           .inputs = {{"source", mask, {.compares = true}}},
                                           .scissor = part_of(picture, &extent, margin),
                                           .is_encoded = true});
    orr_pass_draw_full_screen(frame, (OrrVariant){.name = "overlay/outline"},
                              (OrrGpuState){.blend = ORR_GPU_OVER});
}

void orr_outline_draw(OrrOutline *outline, OrrDrawList *casters, const OrrFrame *frame,
                      const OrrGpuTexture *picture) {
    const OrrWorld *world = frame->picture->world;
    if (!orr_entity_is_alive(world, frame->picture->outlined)) {
        orr_outline_free(frame->gpu, outline);
        return;
    }
    find_members(outline, world, frame->picture->outlined.index);
    OrrVolume everywhere = {0};
    OrrFrame members = orr_depth_view_frame(frame, &everywhere, 0);
    members.outlined = outline->members.items;
    orr_draw_list_gather(casters, &members);
    if (casters->batches.instances.count == 0)
        return;
    fit_mask(frame->gpu, &outline->mask, frame->picture);
    trace(&outline->mask, casters, &members, picture);
}

void orr_outline_free(OrrGpu *gpu, OrrOutline *outline) {
    orr_gpu_texture_free(gpu, &outline->mask);
    free(outline->members.items);
    *outline = (OrrOutline){0};
}
