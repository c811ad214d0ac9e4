#include "scene/view/view.h"
#include "scene/components/components.h"
#include "world/transform.h"

#include <cglm/cglm.h>
#include <math.h>

OrrEntity orr_view_camera(const OrrWorld *world) {
    const OrrRenderSettings *settings = orr_component_get(world, ORR_ROOT, ORR_COMPONENT_RENDER);
    if (settings && orr_entity_is_alive(world, settings->camera) &&
        orr_component_has(world, settings->camera, ORR_COMPONENT_CAMERA))
        return settings->camera;
    return (OrrEntity){0};
}

/* Keeps the matrix's position, the way that its -Z points and, as far as it can, its +Y. */
static OrrMatrix without_scale(const OrrMatrix *matrix) {
    vec3 position, scale, forward, up;
    versor rotation;
    orr_matrix_split(matrix, position, rotation, scale);
    orr_matrix_direction(matrix, (vec3){0, 0, -1}, forward);
    orr_matrix_column(matrix, 1, up);
    if (scale[1] != 0 && scale[2] != 0) /* Under shear, the split keeps X instead. */
        orr_quat_look(forward, up, rotation);

    mat3 basis;
    glm_quat_mat3(rotation, basis);
    OrrMatrix out;
    for (int r = 0; r < 3; r++) {
        for (int c = 0; c < 3; c++)
            out.rows[r][c] = basis[c][r];
        out.rows[r][3] = position[r];
    }
    return out;
}

static bool is_finite(const OrrMatrix *matrix) {
    return orr_all_finite(matrix->rows[0], 4) && orr_all_finite(matrix->rows[1], 4) &&
           orr_all_finite(matrix->rows[2], 4);
}

/* Every pass assumes perspective, so an orthographic view is one from far away. From farther than
 * this, rounding would show more than what is left of the perspective does. */
static void make_orthographic(OrrView *view, float height) {
    const float heights_away = 1000;
    view->setback = height * heights_away;
    view->fov = glm_deg(2 * atanf(0.5F / heights_away));
    view->near += view->setback;
    view->far = fmaxf(view->far + view->setback, view->near * 1.00001F);
    for (int i = 0; i < 3; i++)
        view->eye.rows[i][3] += view->eye.rows[i][2] * view->setback;
}

OrrView orr_view_get(OrrWorld *world, const OrrFraming *framing, const OrrOrbit *orbit,
                     float aspect) {
    OrrEntity entity = orr_view_camera(world);
    if (entity.index == 0)
        return orr_orbit_view(orbit, framing, aspect);

    const OrrCamera *camera = orr_component_get(world, entity, ORR_COMPONENT_CAMERA);
    const OrrMatrix *matrix = orr_entity_matrix(world, entity);
    OrrView view = {
        /* Finite scales can multiply to infinity down a hierarchy. */
        .eye = is_finite(matrix) ? without_scale(matrix) : orr_matrix_identity,
        .fov = camera->fov,
        .near = ORR_CLAMP(fminf(camera->near, camera->far), 1e-9F, 1e30F),
    };
    view.far = fmaxf(fmaxf(camera->near, camera->far), view.near * 1.001F);
    if (camera->height > 0)
        make_orthographic(&view, camera->height);
    return view;
}

void orr_view_ray(const OrrView *view, float x, float y, int width, int height, float origin[3],
                  float direction[3]) {
    double pixel = 2 * tan(view->fov * (ORR_PI / 360)) / ORR_MAX(height, 1);
    double right = (x - width / 2.0) * pixel, up = (height / 2.0 - y) * pixel;
    double length = sqrt(right * right + up * up + 1);
    vec3 local = {(float)(right / length), (float)(up / length), (float)(-1 / length)};
    orr_matrix_column(&view->eye, 3, origin);
    orr_matrix_direction(&view->eye, local, direction);
    glm_vec3_muladds(direction, view->setback, origin);
}
