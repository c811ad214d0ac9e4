#include "render/geometry/frustum.h"

OrrFrustum orr_frustum_of(const OrrView *view, int width, int height) {
    OrrFrustum frustum = {.near = view->near, .far = view->far};
    for (int i = 0; i < 3; i++) {
        frustum.axes[0][i] = view->eye.rows[i][0];
        frustum.axes[1][i] = view->eye.rows[i][1];
        frustum.axes[2][i] = -view->eye.rows[i][2];
        frustum.eye[i] = view->eye.rows[i][3];
    }
    frustum.slopes[1] = tanf(view->fov * (float)ORR_PI / 360);
    frustum.slopes[0] = frustum.slopes[1] * (float)width / (float)height;
    for (int i = 0; i < 2; i++)
        frustum.secants[i] = hypotf(1, frustum.slopes[i]);
    return frustum;
}

void orr_frustum_projection(const OrrFrustum *frustum, float far_z, float out[4][4]) {
    double near = frustum->near, far = frustum->far;
    double reach = (1.0 - far_z) * near / (far - near);
    for (int i = 0; i < 3; i++) {
        out[i][0] = frustum->axes[0][i] / frustum->slopes[0];
        out[i][1] = frustum->axes[1][i] / frustum->slopes[1];
        out[i][2] = frustum->axes[2][i] * (float)(far_z - reach);
        out[i][3] = frustum->axes[2][i];
    }
    out[3][0] = out[3][1] = out[3][3] = 0;
    out[3][2] = (float)(reach * far);
}
