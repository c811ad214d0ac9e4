/* Cameras, rays, and measuring a scene. */
#include "scene/components/components.h"
#include "scene/view/view.h"
#include "world/hierarchy.h"
#include "world/transform.h"

#include <cglm/cglm.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct Scene {
    OrrRoots roots;
    OrrLog log;
    OrrAssets *assets;
    OrrWorld *world;
} Scene;

static int create(void **state) {
    Scene *scene = *state = orr_alloc(1, sizeof *scene);
    OrrError err;
    assert_true(orr_roots_init(&scene->roots, NULL, &err));
    scene->assets = orr_assets_create(&scene->roots, &scene->log, &err);
    scene->world =
        orr_world_create(orr_components_module.components, ORR_BUILTIN_COMPONENT_COUNT, NULL, &err);
    return !scene->assets || !scene->world;
}

static int destroy(void **state) {
    Scene *scene = *state;
    orr_world_destroy(scene->world);
    orr_assets_destroy(scene->assets);
    orr_roots_free(&scene->roots);
    free(scene);
    return 0;
}

static void assert_near(const float actual[3], float x, float y, float z) {
    if (!(glm_vec3_distance((float *)actual, (vec3){x, y, z}) < 1e-5F))
        fail_msg("%g %g %g is not %g %g %g", actual[0], actual[1], actual[2], x, y, z);
}

static OrrEntity add(OrrWorld *world, OrrComponentId component) {
    OrrEntity entity;
    OrrError err;
    assert_true(orr_entity_create(world, NULL, &entity, &err));
    assert_non_null(orr_component_add(world, entity, component, &err));
    return entity;
}

static OrrEntity add_camera(OrrWorld *world) {
    OrrEntity camera = add(world, ORR_COMPONENT_CAMERA);
    OrrRenderSettings *settings = orr_component_edit(world, ORR_ROOT, ORR_COMPONENT_RENDER);
    settings->camera = camera;
    return camera;
}

static OrrEntity add_shape(OrrWorld *world, OrrPrimitive shape, float x, float scale) {
    OrrEntity entity = add(world, ORR_COMPONENT_MESH);
    OrrMesh *mesh = orr_component_edit(world, entity, ORR_COMPONENT_MESH);
    mesh->source = ORR_PRIMITIVE_ASSET(shape);
    orr_entity_set_position(world, entity, (vec3){x, 0, 0});
    orr_entity_set_scale(world, entity, (vec3){scale, scale, scale});
    return entity;
}

static OrrView view_of(OrrWorld *world) {
    return orr_view_get(world, &(OrrFraming){0}, &(OrrOrbit){0}, 1);
}

static void only_a_live_entity_with_a_camera_takes_the_view(void **state) {
    OrrWorld *world = ((Scene *)*state)->world;
    float default_fov = view_of(world).fov;
    OrrEntity camera = add_camera(world);
    assert_int_equal(orr_view_camera(world).index, camera.index);
    assert_true(view_of(world).fov != default_fov);

    orr_component_remove(world, camera, ORR_COMPONENT_CAMERA);
    assert_true(view_of(world).fov == default_fov);
    orr_entity_destroy(world, add_camera(world));
    add(world, ORR_COMPONENT_CAMERA); /* In the same slot. */
    assert_int_equal(orr_view_camera(world).index, 0);
}

static void scale_and_mirroring_do_not_reach_the_eye(void **state) {
    static const float scales[][3] = {
        {1, 1, 1}, {5, 0.1F, 2}, {-1, 1, 1}, {0, 1, 1}, {1e-20F, 1e-20F, 1e-20F}, {1, 1, 0}};
    OrrWorld *world = ((Scene *)*state)->world;
    OrrEntity camera = add_camera(world);
    orr_entity_set_position(world, camera, (vec3){1, 2, 3});
    orr_entity_set_euler(world, camera, (vec3){0, 90, 0});
    for (size_t i = 0; i < ORR_COUNT(scales); i++) {
        orr_entity_set_scale(world, camera, scales[i]);
        OrrView view = view_of(world);
        vec3 point;
        orr_matrix_point(&view.eye, (vec3){10, 20, -30}, point);
        assert_near(point, 1 - 30, 2 + 20, 3 - 10);
    }
    orr_entity_set_scale(world, camera, GLM_VEC3_ZERO);
    OrrView view = view_of(world);
    assert_float_equal(orr_matrix_determinant(&view.eye), 1, 1e-5);
}

static void a_sheared_camera_looks_where_its_entity_points(void **state) {
    OrrWorld *world = ((Scene *)*state)->world;
    OrrEntity parent = add(world, ORR_COMPONENT_NET), camera = add_camera(world);
    OrrError err;
    orr_entity_set_scale(world, parent, (vec3){3, 1, 4});
    orr_entity_set_euler(world, camera, (vec3){0, 45, 0});
    assert_true(orr_entity_set_parent(world, camera, parent, false, &err));
    OrrView view = view_of(world);
    vec3 origin, direction;
    orr_view_ray(&view, 50, 50, 100, 100, origin, direction);
    assert_near(direction, -0.6F, 0, -0.8F);
}

static void near_always_comes_before_far(void **state) {
    OrrWorld *world = ((Scene *)*state)->world;
    OrrCamera *camera = orr_component_edit(world, add_camera(world), ORR_COMPONENT_CAMERA);
    *camera = (OrrCamera){.fov = 60, .near = 50, .far = 2};
    assert_true(view_of(world).near == 2 && view_of(world).far == 50);
    camera->far = 50;
    assert_true(view_of(world).near == 50 && view_of(world).far > 50);
}

static void the_ray_of_the_top_left_corner_is_the_edge_of_the_view(ORR_UNUSED void **state) {
    OrrView view = {.eye = {{{1, 0, 0, 7}, {0, 1, 0, 8}, {0, 0, 1, 9}}}, .fov = 90};
    vec3 origin, direction;
    orr_view_ray(&view, 0, 0, 200, 100, origin, direction);
    assert_near(origin, 7, 8, 9);
    assert_near(direction, -2 / sqrtf(6), 1 / sqrtf(6), -1 / sqrtf(6));
}

static void framing_holds_what_can_be_seen_and_no_more(void **state) {
    Scene *scene = *state;
    OrrWorld *world = scene->world;
    OrrMesh *hidden =
        orr_component_edit(world, add_shape(world, ORR_PRIMITIVE_CUBE, 100, 1), ORR_COMPONENT_MESH);
    hidden->visible = false;
    add_shape(world, ORR_PRIMITIVE_CUBE, 200, 0);
    add(world, ORR_COMPONENT_LIGHT);
    assert_true(orr_framing_measure(world, scene->assets).radius == 0);

    add_shape(world, ORR_PRIMITIVE_SPHERE, -2, 2);
    add_shape(world, ORR_PRIMITIVE_SPHERE, 5, -4);
    OrrFraming framing = orr_framing_measure(world, scene->assets);
    assert_near(framing.box.min, -3, -2, -2);
    assert_near(framing.box.max, 7, 2, 2);
    assert_near(framing.centre, 2, 0, 0);
    assert_float_equal(framing.radius, 5, 1e-5);
}

static void the_view_of_a_scene_at_the_end_of_floats_is_finite(void **state) {
    Scene *scene = *state;
    add_shape(scene->world, ORR_PRIMITIVE_CUBE, -3e38F, 1e37F);
    add_shape(scene->world, ORR_PRIMITIVE_CUBE, 3e38F, 3e38F);
    OrrFraming framing = orr_framing_measure(scene->world, scene->assets);
    OrrView view = orr_view_get(scene->world, &framing, &(OrrOrbit){0}, 1);
    for (int r = 0; r < 3; r++)
        assert_true(orr_all_finite(view.eye.rows[r], 4));
    assert_true(0 < view.near && view.near < view.far && isfinite(view.far));
}

#define SCENE_TEST(name) cmocka_unit_test_setup_teardown(name, create, destroy)

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(only_a_live_entity_with_a_camera_takes_the_view),
        SCENE_TEST(scale_and_mirroring_do_not_reach_the_eye),
        SCENE_TEST(a_sheared_camera_looks_where_its_entity_points),
        SCENE_TEST(near_always_comes_before_far),
        cmocka_unit_test(the_ray_of_the_top_left_corner_is_the_edge_of_the_view),
        SCENE_TEST(framing_holds_what_can_be_seen_and_no_more),
        SCENE_TEST(the_view_of_a_scene_at_the_end_of_floats_is_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
