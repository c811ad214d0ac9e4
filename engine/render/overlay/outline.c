#include "render/overlay/outline.h"
#include "render/geometry/depth_view.h"
#include "render/shader/pass.h"
#include "world/hierarchy.h"

#include <stdlib.h>
#include <string.h>

enum { REACH = 6 }; /* In the mask's texels: as far as shaders/overlay/outline.frag looks. */

/* False if there are none. */
static bool find_members(OrrOutline *outline, const OrrPicture *picture) {
    const OrrWorld *world = picture->world;
    bool has_any = false;
    for (size_t i = 0; i < picture->outlined_count; i++) {
        uint32_t top =
            orr_entity_is_alive(world, picture->outlined[i]) ? picture->outlined[i].index : 0;
        if (top && !has_any) {
            ORR_RESERVE(outline->members, world->state->index_count);
            memset(outline->members.items, 0, world->state->index_count);
            has_any = true;
        }
        for (uint32_t at = top; at; at = orr_hierarchy_next(world, top, at, true))
            outline->members.items[at] = true;
    }
    return has_any;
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
    OrrBox extent = orr_box_empty;
    for (size_t i = 0; i < casters->batches.list.count; i++)
        orr_batches_add_extent(&casters->batches, frame, &casters->batches.list.items[i], 0,
                               &extent);
    orr_pass_begin(frame,
                   (OrrGpuPassDesc){"an outline", .depth = {mask, .clears = true},
                                    .scissor = orr_extent_rect(&extent, mask->desc.width,
                                                               mask->desc.height, 3 * REACH)});
    orr_draw_list_draw_opaque(casters, frame, (OrrGpuState){0});
    int margin = REACH * picture->desc.height / mask->desc.height + 1;
    orr_pass_begin(frame, (OrrGpuPassDesc){"an outline",
                                           {{picture}},
                                           .inputs = {{"source", mask, {.compares = true}}},
                                           .scissor = orr_extent_rect(&extent, picture->desc.width,
                                                                      picture->desc.height, margin),
                                           .is_encoded = true});
    orr_pass_draw_full_screen(frame, (OrrVariant){.name = "overlay/outline"},
                              (OrrGpuState){.blend = ORR_GPU_OVER});
}

void orr_outline_draw(OrrOutline *outline, OrrDrawList *casters, const OrrFrame *frame,
                      const OrrGpuTexture *picture) {
    if (!find_members(outline, frame->picture)) {
        orr_outline_free(frame->gpu, outline);
        return;
    }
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
