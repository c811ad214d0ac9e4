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

static float length_of(const float row[3]) {
    return hypotf(hypotf(row[0], row[1]), row[2]);
}

void orr_depth_view_enclose(const OrrDepthView *view, const float low[2], const float high[2],
                            float planes[4][4]) {
    float rows[4][4];
    find_projection(view, rows);
    for (int p = 0; p < 4; p++) {
        for (int i = 0; i < 4; i++)
            planes[p][i] = rows[p / 2][i] - (p % 2 ? high : low)[p / 2] * rows[3][i];
        float side = (p % 2 ? -1.0F : 1.0F) / length_of(planes[p]);
        for (int i = 0; i < 4; i++)
            planes[p][i] *= side;
    }
}

void orr_depth_view_narrow(const OrrDepthView *view, OrrGpuRect part, int side, OrrVolume *volume) {
    float unit = 2 / (float)side, low[] = {(float)part.x * unit - 1, (float)part.y * unit - 1};
    float high[] = {low[0] + (float)part.width * unit, low[1] + (float)part.height * unit};
    orr_depth_view_enclose(view, low, high, volume->planes);
}

OrrVolume orr_depth_view_volume(const OrrDepthView *view) {
    OrrVolume volume = {.count = view->is_parallel ? 5 : 4};
    orr_depth_view_enclose(view, (float[]){-1, -1}, (float[]){1, 1}, volume.planes);
    for (int i = 0; view->is_parallel && i < 4; i++)
        volume.planes[4][i] = (view->rows[2][i] + (float)(i == 3)) / length_of(view->rows[2]);
    return volume;
}

void orr_depth_view_add_extent(const OrrDepthView *view, const float centre[3], float radius,
                               OrrBox *extent) {
    float rows[4][4], low[4], high[4];
    find_projection(view, rows);
    for (int i = 0; i < 4; i++) {
        float at = glm_vec3_dot(rows[i], (float *)centre) + rows[i][3];
        low[i] = at - radius * length_of(rows[i]);
        high[i] = at + radius * length_of(rows[i]);
    }
    for (int i = 0; i < 2; i++) {
        bool is_ahead = low[3] > 0;
        float least = is_ahead ? low[i] / (low[i] < 0 ? low : high)[3] : -1;
        float most = is_ahead ? high[i] / (high[i] > 0 ? low : high)[3] : 1;
        extent->min[i] = fminf(extent->min[i], fmaxf(least, -1));
        extent->max[i] = fmaxf(extent->max[i], fminf(most, 1));
    }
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
