#include "render/geometry/depth_view.h"
#include "render/shader/pass.h"

#include <cglm/cglm.h>

void orr_depth_view_axes(const float direction[3], float axes[3][3]) {
    for (int i = 0; i < 3; i++)
        axes[2][i] = direction[i];
    glm_vec3_crossn(fabsf(direction[1]) < 0.999F ? GLM_YUP : GLM_ZUP, axes[2], axes[0]);
    glm_vec3_cross(axes[2], axes[0], axes[1]);
}

/* By rows, with a depth from 0 to 1. */
static void find_projection(const OrrDepthView *view, float out[4][4]) {
    for (int i = 0; i < 4; i++) {
        float one = i == 3;
        out[0][i] = view->rows[0][i];
        out[1][i] = view->rows[1][i];
        out[2][i] = view->is_parallel ? (view->rows[2][i] + one) / 2 : one;
        out[3][i] = view->is_parallel ? one : view->rows[2][i];
    }
}

OrrVolume orr_depth_view_volume(const OrrDepthView *view) {
    OrrVolume volume = {.count = view->is_parallel ? 5 : 4};
    float rows[4][4];
    find_projection(view, rows);
    for (int p = 0; p < volume.count; p++) {
        float *plane = volume.planes[p];
        for (int i = 0; i < 4; i++)
            plane[i] = p == 4 ? rows[2][i] : rows[3][i] + rows[p / 2][i] * (p % 2 ? -1.0F : 1.0F);
        float length = hypotf(hypotf(plane[0], plane[1]), plane[2]);
        for (int i = 0; i < 4; i++)
            plane[i] /= length;
    }
    return volume;
}

void orr_depth_view_draw(const OrrDepthView *view, OrrDrawList *casters, const OrrFrame *frame,
                         OrrGpuPassDesc pass) {
    OrrFrame seen = *frame;
    float rows[4][4], far_z = frame->block.far_z;
    find_projection(view, rows);
    for (int i = 0; i < 4; i++) {
        rows[2][i] = rows[2][i] * (1 - far_z) + rows[3][i] * far_z;
        for (int row = 0; row < 4; row++)
            seen.block.clip_from_relative[i][row] = rows[row][i];
    }
    orr_pass_begin(&seen, pass);
    /* Casters nearer the light than a parallel view are flattened onto it. */
    orr_draw_list_draw_opaque(casters, &seen, (OrrGpuState){.clamps_depth = view->is_parallel});
}

OrrFrame orr_depth_view_frame(const OrrFrame *frame, const OrrVolume *volume, uint32_t flags) {
    OrrFrame out = *frame;
    out.casters = volume;
    out.caster_flags = flags;
    out.lighting = out.display = out.effects = (OrrDefines){0};
    out.effects.DEPTH_ONLY = true;
    return out;
}
