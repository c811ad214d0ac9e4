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
    return orr_matrix_compose(position, rotation, GLM_VEC3_ONE);
}

static bool is_finite(const OrrMatrix *matrix) {
    return orr_all_finite(matrix->rows[0], 4) && orr_all_finite(matrix->rows[1], 4) &&
           orr_all_finite(matrix->rows[2], 4);
}

OrrView orr_view_from(OrrWorld *world, OrrEntity entity) {
    const OrrCamera *camera = orr_component_get(world, entity, ORR_COMPONENT_CAMERA);
    const OrrMatrix *matrix = orr_entity_matrix(world, entity);
    OrrView view = {
        /* Finite scales can multiply to infinity down a hierarchy. */
        .eye = is_finite(matrix) ? without_scale(matrix) : orr_matrix_identity,
        .fov = camera->fov,
        .near = ORR_CLAMP(fminf(camera->near, camera->far), 1e-9F, 1e30F),
    };
    view.far = fmaxf(fmaxf(camera->near, camera->far), view.near * 1.001F);
    view.height = camera->height;
    view.focus = camera->focus_distance;
    if (camera->f_stop > 0) {
        const float half_film = 0.012F; /* Of a 35 mm camera. */
        view.aperture = half_film / tanf(glm_rad(camera->fov) / 2) / (2 * camera->f_stop);
    }
    return view;
}

OrrView orr_view_get(OrrWorld *world, const OrrFraming *framing, const OrrOrbit *orbit,
                     float aspect) {
    OrrEntity camera = orr_view_camera(world);
    return camera.index ? orr_view_from(world, camera) : orr_orbit_view(orbit, framing, aspect);
}

double orr_view_half_height(const OrrView *view, double depth) {
    return view->height > 0 ? view->height / 2.0 : depth * tan(view->fov * (ORR_PI / 360));
}

void orr_view_ray(const OrrView *view, float x, float y, int width, int height, float origin[3],
                  float direction[3]) {
    double pixel = 2 * orr_view_half_height(view, 1) / ORR_MAX(height, 1);
    double right = (x - width / 2.0) * pixel, up = (height / 2.0 - y) * pixel;
    if (view->height > 0) {
        orr_matrix_point(&view->eye, (vec3){(float)right, (float)up, 0}, origin);
        orr_matrix_direction(&view->eye, (vec3){0, 0, -1}, direction);
        return;
    }
    double length = sqrt(right * right + up * up + 1);
    vec3 local = {(float)(right / length), (float)(up / length), (float)(-1 / length)};
    orr_matrix_column(&view->eye, 3, origin);
    orr_matrix_direction(&view->eye, local, direction);
}

bool orr_view_project(const OrrView *view, const float point[3], int width, int height,
                      float pixel[2]) {
    double seen[3] = {0};
    for (int row = 0; row < 3; row++)
        for (int axis = 0; axis < 3; axis++)
            seen[axis] += view->eye.rows[row][axis] * ((double)point[row] - view->eye.rows[row][3]);
    if (!(seen[2] < 0))
        return false;
    double scale = height / (2 * orr_view_half_height(view, -seen[2]));
    pixel[0] = (float)ORR_CLAMP(width / 2.0 + seen[0] * scale, -1e9, 1e9);
    pixel[1] = (float)ORR_CLAMP(height / 2.0 - seen[1] * scale, -1e9, 1e9);
    return orr_all_finite(pixel, 2);
}

OrrMatrix orr_view_facing(const OrrView *view, const OrrMatrix *matrix) {
    OrrMatrix out = *matrix;
    for (int axis = 0; axis < 3; axis++) {
        vec3 column;
        orr_matrix_column(matrix, axis, column);
        for (int row = 0; row < 3; row++)
            out.rows[row][axis] = view->eye.rows[row][axis] * glm_vec3_norm(column);
    }
    return out;
}
