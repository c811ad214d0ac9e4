#include "editor/viewport/projection.h"

#include <cglm/cglm.h>

/* Right of, above and ahead of the eye. */
static void locate(const OrrProjection *projection, const float point[3], float out[3]) {
    const float(*eye)[4] = projection->view.eye.rows;
    glm_vec3_zero(out);
    for (int r = 0; r < 3; r++)
        glm_vec3_muladds((vec3){eye[r][0], eye[r][1], -eye[r][2]}, point[r] - eye[r][3], out);
}

static float project_located(const OrrProjection *projection, const float at[3], OrrPoint *out) {
    float metres =
        2 * (float)orr_view_half_height(&projection->view, at[2]) / projection->rect.height;
    *out = (OrrPoint){projection->rect.x + projection->rect.width / 2 + at[0] / metres,
                      projection->rect.y + projection->rect.height / 2 - at[1] / metres};
    return metres;
}

float orr_projection_project(const OrrProjection *projection, const float point[3], OrrPoint *out) {
    vec3 at;
    locate(projection, point, at);
    float metres = project_located(projection, at, out);
    return at[2] >= projection->view.near && isfinite(metres + out->x + out->y) ? metres : 0;
}

bool orr_projection_project_line(const OrrProjection *projection, const float from[3],
                                 const float to[3], OrrPoint out[2]) {
    vec3 ends[2];
    float near = projection->view.near;
    locate(projection, from, ends[0]);
    locate(projection, to, ends[1]);
    if (!(fmaxf(ends[0][2], ends[1][2]) > near))
        return false;
    for (int i = 0; i < 2; i++) {
        if (ends[i][2] < near)
            glm_vec3_lerp(ends[i], ends[!i], (near - ends[i][2]) / (ends[!i][2] - ends[i][2]),
                          ends[i]);
        project_located(projection, ends[i], &out[i]);
    }
    return isfinite(out[0].x + out[0].y + out[1].x + out[1].y);
}

void orr_projection_ray(const OrrProjection *projection, OrrPoint point, float origin[3],
                        float direction[3]) {
    OrrRect rect =
        projection->rect; /* Taken as a picture of one pixel, since its size is not whole. */
    orr_view_ray(&projection->view, (point.x - rect.x - rect.width / 2) / rect.height + 0.5F,
                 (point.y - rect.y) / rect.height, 1, 1, origin, direction);
}
