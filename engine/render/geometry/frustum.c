#include "render/geometry/frustum.h"

#include <string.h>

OrrFrustum orr_frustum_of(const OrrView *view, int width, int height) {
    OrrFrustum frustum = {.near = view->near, .far = view->far, .is_parallel = view->height > 0};
    frustum.slopes[1] = (float)orr_view_half_height(view, 1);
    frustum.slopes[0] = frustum.slopes[1] * (float)width / (float)height;
    for (int i = 0; i < 3; i++) {
        const float *row = view->eye.rows[i];
        frustum.eye[i] = row[3];
        frustum.rays[2][i] = frustum.axes[2][i] = -row[2];
        for (int side = 0; side < 2; side++) {
            frustum.axes[side][i] = row[side] + view->shift[side] * row[2];
            frustum.rays[side][i] = row[side] * frustum.slopes[side];
            frustum.rays[2][i] += row[side] * view->shift[side];
        }
    }
    for (int i = 0; i < 2; i++)
        frustum.secants[i] = frustum.is_parallel ? 1 : hypotf(1, frustum.slopes[i]);
    return frustum;
}

void orr_frustum_projection(const OrrFrustum *frustum, float far_z, float out[4][4]) {
    double near = frustum->near, far = frustum->far, range = (1.0 - far_z) / (far - near);
    bool is_parallel = frustum->is_parallel;
    for (int i = 0; i < 3; i++) {
        out[i][0] = frustum->axes[0][i] / frustum->slopes[0];
        out[i][1] = frustum->axes[1][i] / frustum->slopes[1];
        out[i][2] = frustum->axes[2][i] * (float)(is_parallel ? -range : far_z - range * near);
        out[i][3] = is_parallel ? 0 : frustum->axes[2][i];
    }
    out[3][0] = out[3][1] = 0;
    out[3][2] = (float)(is_parallel ? far_z + range * far : range * near * far);
    out[3][3] = is_parallel;
}

void orr_frustum_add_extent(const OrrFrustum *frustum, const float at[3], float radius,
                            OrrBox *extent) {
    for (int axis = 0; axis < 2; axis++) {
        float unit = 0.5F / frustum->slopes[axis], span[2];
        orr_frustum_span(frustum, at, radius, axis, span);
        extent->min[axis] = fminf(extent->min[axis], fmaxf(span[0] * unit + 0.5F, 0));
        extent->max[axis] = fmaxf(extent->max[axis], fminf(span[1] * unit + 0.5F, 1));
    }
}

OrrMatrix orr_frustum_locating(const OrrFrustum *frustum, const OrrMatrix *matrix) {
    OrrMatrix axes = {0}, from_eye = *matrix;
    for (int i = 0; i < 3; i++) {
        from_eye.rows[i][3] -= frustum->eye[i];
        memcpy(axes.rows[i], frustum->axes[i], sizeof frustum->axes[i]);
    }
    return orr_matrix_multiply(&axes, &from_eye);
}
