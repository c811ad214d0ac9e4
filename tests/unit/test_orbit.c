/* The default view, and what the mouse does to it. */
#include "scene/view/view.h"

#include <cglm/cglm.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { WIDTH = 800, HEIGHT = 400 };

static OrrFraming box_framing(vec3 centre, vec3 half) {
    OrrFraming framing = {.radius = glm_vec3_norm(half)};
    glm_vec3_copy(centre, framing.centre);
    glm_vec3_sub(centre, half, framing.box.min);
    glm_vec3_add(centre, half, framing.box.max);
    return framing;
}

/* x and y run from -1 to 1 across the picture, and z is the depth. */
static void project(const OrrView *view, float aspect, const float point[3], vec3 out) {
    OrrMatrix inverse;
    assert_true(orr_matrix_invert(&view->eye, &inverse));
    orr_matrix_point(&inverse, point, out);
    out[2] = -out[2];
    out[0] /= out[2] * tanf(glm_rad(view->fov / 2)) * aspect;
    out[1] /= out[2] * tanf(glm_rad(view->fov / 2));
}

static void assert_fits(const OrrFraming *framing, float aspect) {
    OrrView view = orr_orbit_view(&(OrrOrbit){0}, framing, aspect);
    float widest = 0;
    for (int corner = 0; corner < 8; corner++) {
        vec3 point, seen;
        for (int i = 0; i < 3; i++)
            point[i] = corner >> i & 1 ? framing->box.max[i] : framing->box.min[i];
        project(&view, aspect, point, seen);
        assert_true(seen[2] > 5 * view.near && seen[2] < view.far / 5);
        widest = fmaxf(widest, fmaxf(fabsf(seen[0]), fabsf(seen[1])));
    }
    assert_true(widest > 0.75F && widest < 0.9F);
}

static void the_scene_fills_the_picture_at_any_size_shape_and_aspect(ORR_UNUSED void **state) {
    vec3 shapes[] = {{1, 1, 1}, {1, 0, 1}, {0.01F, 1, 0.01F}, {1, 0.01F, 0.01F}, {0.1F, 0.1F, 1}};
    const float scales[] = {1e-6F, 1, 1e9F}, aspects[] = {0.1F, 1, 16 / 9.0F, 10};
    for (size_t shape = 0; shape < ORR_COUNT(shapes); shape++) {
        for (size_t scale = 0; scale < ORR_COUNT(scales); scale++) {
            vec3 centre, half;
            glm_vec3_scale((vec3){3, -20, 7}, scales[scale], centre);
            glm_vec3_scale(shapes[shape], scales[scale], half);
            OrrFraming framing = box_framing(centre, half);
            for (size_t aspect = 0; aspect < ORR_COUNT(aspects); aspect++)
                assert_fits(&framing, aspects[aspect]);
        }
    }
}

static void an_empty_scene_is_seen_from_above_the_front_right(ORR_UNUSED void **state) {
    OrrView view = orr_orbit_view(&(OrrOrbit){0}, &(OrrFraming){0}, 1);
    vec3 eye, seen;
    orr_matrix_column(&view.eye, 3, eye);
    project(&view, 1, GLM_VEC3_ZERO, seen);
    assert_true(eye[2] > eye[0] && eye[0] > 1 && eye[1] > 1);
    assert_true(fabsf(seen[0]) + fabsf(seen[1]) < 1e-5F);
    assert_true(view.eye.rows[1][0] == 0 && view.eye.rows[1][1] > 0); /* The horizon is level. */
}

/* Where `point` is seen after the input, less where it was seen before. */
static void movement(OrrInput input, vec3 point, vec3 out) {
    OrrFraming framing = box_framing(GLM_VEC3_ZERO, GLM_VEC3_ONE);
    OrrOrbit orbit = {0};
    vec3 before;
    OrrView view = orr_orbit_view(&orbit, &framing, 2);
    project(&view, 2, point, before);
    orr_orbit_apply(&orbit, &framing, &input, WIDTH, HEIGHT);
    view = orr_orbit_view(&orbit, &framing, 2);
    project(&view, 2, point, out);
    glm_vec3_sub(out, before, out);
}

static void the_near_side_of_the_scene_follows_a_left_drag(ORR_UNUSED void **state) {
    vec3 moved;
    movement((OrrInput){.dragged[ORR_BUTTON_LEFT] = {20, 0}}, GLM_VEC3_ONE, moved);
    assert_true(moved[0] > 0.01F);
    movement((OrrInput){.dragged[ORR_BUTTON_LEFT] = {0, 20}}, GLM_VEC3_ONE, moved);
    assert_true(moved[1] < -0.01F);
    movement((OrrInput){.dragged[ORR_BUTTON_LEFT] = {20, 20}}, GLM_VEC3_ZERO, moved);
    assert_true(glm_vec3_norm(moved) < 1e-5F);
}

static void panning_keeps_the_target_under_the_mouse(ORR_UNUSED void **state) {
    for (int button = ORR_BUTTON_RIGHT; button <= ORR_BUTTON_MIDDLE; button++) {
        OrrInput input = {0};
        vec3 moved;
        glm_vec2_copy((vec2){40, -30}, input.dragged[button]);
        movement(input, GLM_VEC3_ZERO, moved);
        assert_true(glm_vec3_distance(moved, (vec3){80.0F / WIDTH, 60.0F / HEIGHT, 0}) < 1e-5F);
    }
}

static void the_wheel_away_from_the_user_moves_closer(ORR_UNUSED void **state) {
    vec3 moved;
    movement((OrrInput){.wheel = 1}, GLM_VEC3_ZERO, moved);
    assert_true(moved[2] < -0.1F && fabsf(moved[0]) + fabsf(moved[1]) < 1e-5F);
}

static void clicks_and_hovering_leave_the_view_following_the_scene(ORR_UNUSED void **state) {
    OrrOrbit orbit = {0};
    OrrInput input = {.mouse_moved = {9, 9}, .buttons_pressed = 1, .buttons_clicked = 1};
    orr_orbit_apply(&orbit, &(OrrFraming){0}, &input, WIDTH, HEIGHT);
    orr_orbit_apply(&orbit, &(OrrFraming){0}, &(OrrInput){.wheel = 1}, 0, 0); /* Minimised. */
    assert_false(orbit.is_touched);
}

static void no_amount_of_input_breaks_the_view(ORR_UNUSED void **state) {
    OrrFraming framing = box_framing(GLM_VEC3_ZERO, GLM_VEC3_ONE);
    OrrOrbit orbit = {0};
    for (int sign = -1; sign <= 1; sign += 2) {
        OrrInput input = {.wheel = 1e6F * sign, .dragged[ORR_BUTTON_LEFT] = {1e9F, 1e9F * sign}};
        orr_orbit_apply(&orbit, &framing, &input, WIDTH, HEIGHT);
        OrrView view = orr_orbit_view(&orbit, &framing, 2);
        assert_true(0 < view.near && view.near < orbit.distance);
        assert_true(orbit.distance + framing.radius < view.far && view.far < 1e9F);
        assert_true(view.eye.rows[1][1] > 0); /* Never upside down. */
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scene_fills_the_picture_at_any_size_shape_and_aspect),
        cmocka_unit_test(an_empty_scene_is_seen_from_above_the_front_right),
        cmocka_unit_test(the_near_side_of_the_scene_follows_a_left_drag),
        cmocka_unit_test(panning_keeps_the_target_under_the_mouse),
        cmocka_unit_test(the_wheel_away_from_the_user_moves_closer),
        cmocka_unit_test(clicks_and_hovering_leave_the_view_following_the_scene),
        cmocka_unit_test(no_amount_of_input_breaks_the_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
