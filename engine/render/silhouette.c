#include "render/silhouette.h"
#include "render/depth_view.h"
#include "world/hierarchy.h"

#include <stdlib.h>
#include <string.h>

enum { REACH = 6 }; /* In the mask's texels: as far as shaders/silhouette.frag looks. */

static void find_members(OrrSilhouette *silhouette, const OrrWorld *world, uint32_t top) {
    ORR_RESERVE(silhouette->members, world->state->index_count);
    memset(silhouette->members.items, 0, world->state->index_count);
    for (uint32_t at = top; at; at = orr_hierarchy_next(world, top, at, true))
        silhouette->members.items[at] = true;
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

static void confine(const GladGLContext *gl, const OrrBox *extent, int width, int height,
                    int margin) {
    int left = (int)(extent->min[0] * (float)width), bottom = (int)(extent->min[1] * (float)height);
    gl->Enable(GL_SCISSOR_TEST);
    gl->Scissor(left - margin, bottom - margin,
                (int)(extent->max[0] * (float)width) + 1 - left + 2 * margin,
                (int)(extent->max[1] * (float)height) + 1 - bottom + 2 * margin);
}

/* It has two texels each way for a unit of the screen, and reads as how much of them is covered. */
static bool fit_mask(OrrDevice *device, OrrCanvas *mask, const OrrPicture *picture, OrrError *err) {
    float most = (float)device->max_texture_side / (float)ORR_MAX(picture->width, picture->height);
    float density = fminf(2 / picture->outline_scale, most);
    OrrCanvasDesc desc = {.format = GL_DEPTH_COMPONENT32F,
                          .width = ORR_MAX((int)((float)picture->width * density), 1),
                          .height = ORR_MAX((int)((float)picture->height * density), 1),
                          .layers = 1};
    if (!orr_canvas_fit(device, mask, desc, err))
        return false;
    orr_gl_bind_texture(device, ORR_UNIT_IMAGE, GL_TEXTURE_2D_ARRAY, mask->texture);
    device->gl.TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE,
                             GL_COMPARE_REF_TO_TEXTURE);
    device->gl.TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_FUNC, GL_LESS);
    return true;
}

static bool trace(const OrrCanvas *mask, OrrScenePass *casters, const OrrFrame *frame,
                  const OrrTarget *target, OrrError *err) {
    const GladGLContext *gl = &frame->device->gl;
    OrrBox extent = find_extent(&casters->batches, frame);
    confine(gl, &extent, mask->desc.width, mask->desc.height, 3 * REACH);
    orr_canvas_begin_depth(frame->device, mask, 0);
    orr_frame_bind(frame);
    if (!orr_scene_pass_draw_opaque(casters, frame, err))
        return false;
    confine(gl, &extent, target->width, target->height,
            REACH * target->height / mask->desc.height + 1);
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    gl->Viewport(0, 0, target->width, target->height);
    gl->Disable(GL_FRAMEBUFFER_SRGB);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    return orr_canvas_spread(mask, frame, ORR_UNIT_IMAGE, ORR_SHADER_SILHOUETTE, 0, err);
}

bool orr_silhouette_draw(OrrSilhouette *silhouette, OrrScenePass *casters, const OrrFrame *frame,
                         const OrrTarget *target, OrrError *err) {
    const OrrPicture *picture = frame->picture;
    if (!orr_entity_is_alive(picture->world, picture->outlined)) {
        orr_silhouette_free(frame->device, silhouette);
        return true;
    }
    find_members(silhouette, picture->world, picture->outlined.index);
    OrrVolume everywhere = {0};
    OrrFrame shapes = orr_depth_view_frame(frame, &everywhere, 0);
    shapes.outlined = silhouette->members.items;
    if (!orr_scene_pass_gather(casters, &shapes, err))
        return false;
    bool ok = casters->batches.instances.count == 0 ||
              (fit_mask(frame->device, &silhouette->mask, picture, err) &&
               trace(&silhouette->mask, casters, &shapes, target, err));
    frame->device->gl.Disable(GL_SCISSOR_TEST);
    return ok;
}

void orr_silhouette_free(OrrDevice *device, OrrSilhouette *silhouette) {
    orr_canvas_free(device, &silhouette->mask);
    free(silhouette->members.items);
    *silhouette = (OrrSilhouette){0};
}
