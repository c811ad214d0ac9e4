/* Whatever the parent does to space, what was taken hold of follows the mouse. */
#include "check.h"
#include "editor/viewport/gizmo.h"
#include "scene/components/components.h"
#include "world/hierarchy.h"
#include "world/transform.h"

typedef struct Rig {
    OrrWorld *world;
    OrrEntity entity;
    OrrProjection projection;
    OrrGizmo handles;
} Rig;

static const struct {
    float rotation[3], scale[3];
} parents[] = {
    {{0, 0, 0}, {1, 1, 1}},   {{20, 40, -15}, {1, 1, 1}},  {{10, 25, 5}, {2, 0.7F, 1.4F}},
    {{0, 15, 0}, {-1, 1, 1}}, {{-15, 10, 20}, {2, -1, 3}}, {{5, -10, 0}, {-0.01F, -0.01F, -0.01F}},
};

static Rig make_rig(size_t parent_index) {
    static const OrrComponentType *const types[] = {&orr_transform_type};
    OrrError err;
    OrrEntity parent;
    Rig rig = {.world = orr_world_create(types, 1, NULL, &err),
               .projection.rect = {200, 40, 640.5F, 480}};
    OrrOrbit orbit = {.is_touched = true, .distance = 14, .yaw = 40, .pitch = 33};
    rig.projection.view = orr_orbit_view(&orbit, &(OrrFraming){0}, 1);
    assert_true(orr_entity_create(rig.world, NULL, &parent, &err) &&
                orr_entity_create(rig.world, NULL, &rig.entity, &err) &&
                orr_entity_set_parent(rig.world, rig.entity, parent, false, &err));
    orr_entity_set_euler(rig.world, parent, parents[parent_index].rotation);
    orr_entity_set_scale(rig.world, parent, parents[parent_index].scale);
    orr_entity_set_position(rig.world, rig.entity, (float[]){0.3F, 0.1F, -0.4F});
    orr_entity_set_euler(rig.world, rig.entity, (float[]){0, 10, 0});
    return rig;
}

static void place(Rig *rig, OrrTool tool, bool is_local) {
    assert_true(
        orr_gizmo_place(&rig->handles, &rig->projection, rig->world, rig->entity, tool, is_local));
}

/* Where the point so far from the handles' origin along two directions is seen. */
static OrrPoint seen(const Rig *rig, const float u[3], float a, const float v[3], float b) {
    float point[3];
    OrrPoint out;
    for (int i = 0; i < 3; i++)
        point[i] = rig->handles.origin[i] + u[i] * a + v[i] * b;
    assert_true(orr_projection_project(&rig->projection, point, &out) > 0);
    return out;
}

static OrrGizmoDrag drag(const Rig *rig, OrrGizmoPart handle, OrrPoint from, OrrPoint to,
                         bool snaps) {
    OrrGizmoDrag made = orr_drag_begin(&rig->handles, handle, from);
    orr_drag_follow(&made, to, snaps);
    return made;
}

static void each_case(void (*check)(Rig *rig, OrrGizmoPart handle), OrrTool tool) {
    int checked = 0;
    for (size_t i = 0; i < 2 * ORR_COUNT(parents); i++) {
        for (OrrGizmoPart handle = 0; handle < ORR_HANDLE_NONE; handle++) {
            Rig rig = make_rig(i / 2);
            place(&rig, tool, i % 2);
            if (orr_gizmo_shape(&rig.handles, handle).count) {
                check(&rig, handle);
                checked++;
            }
            orr_world_destroy(rig.world);
        }
    }
    assert_true(checked >= 45);
}

static void check_move(Rig *rig, OrrGizmoPart handle) {
    float u[3], v[3] = {0}, after[3];
    if (handle > ORR_HANDLE_Z)
        orr_gizmo_span(&rig->handles, handle, u, v);
    for (int i = 0; handle <= ORR_HANDLE_Z && i < 3; i++)
        u[i] = rig->handles.axes[handle][i];
    OrrGizmoDrag made =
        drag(rig, handle, seen(rig, u, 0.5F, v, 0.5F), seen(rig, u, 2, v, -0.25F), false);
    orr_entity_set_position(rig->world, rig->entity, made.value);
    orr_matrix_column(orr_entity_matrix(rig->world, rig->entity), 3, after);
    for (int i = 0; i < 3; i++)
        assert_near(after[i], rig->handles.origin[i] + 1.5 * u[i] - 0.75 * v[i], 0.01);
}

static void moving_follows_the_mouse(ORR_UNUSED void **state) {
    each_case(check_move, ORR_TOOL_MOVE);
}

static void check_turn(Rig *rig, OrrGizmoPart ring) {
    float u[3], v[3], held[3], after[3];
    OrrMatrix inverse;
    orr_gizmo_span(&rig->handles, ring, u, v);
    if (orr_gizmo_facing(&rig->handles, u, v) < 0.3F)
        return;
    assert_true(orr_matrix_invert(orr_entity_matrix(rig->world, rig->entity), &inverse));
    orr_matrix_direction(&inverse, u, held);
    OrrGizmoDrag made = drag(rig, ring, seen(rig, u, 1, v, 0), seen(rig, u, 0.6F, v, 0.8F), false);
    orr_entity_set_euler(rig->world, rig->entity, made.value);
    orr_matrix_direction(orr_entity_matrix(rig->world, rig->entity), held, after);
    for (int i = 0; i < 3; i++)
        u[i] = 0.6F * u[i] + 0.8F * v[i];
    assert_true(orr_normalize(after, 3) && orr_normalize(u, 3));
    for (int i = 0; i < 3; i++)
        assert_near(after[i], u[i], 0.005);
}

static void turning_follows_the_mouse(ORR_UNUSED void **state) {
    each_case(check_turn, ORR_TOOL_TURN);
}

static void check_scale(Rig *rig, OrrGizmoPart handle) {
    orr_entity_set_scale(rig->world, rig->entity, (float[]){-1, 2, 3});
    place(rig, ORR_TOOL_SCALE, false);
    OrrPoint centre = rig->handles.centre, from = centre;
    OrrPoint to = {centre.x + ORR_HANDLE_LENGTH, centre.y};
    if (handle != ORR_HANDLE_FREE) {
        from = orr_gizmo_shape(&rig->handles, handle).points[1];
        to = (OrrPoint){2 * from.x - centre.x, 2 * from.y - centre.y};
    }
    OrrGizmoDrag made = drag(rig, handle, from, to, false);
    for (OrrGizmoPart i = 0; i < 3; i++)
        assert_near(made.value[i],
                    rig->handles.value[i] * (handle == i || handle == ORR_HANDLE_FREE ? 2 : 1), 0);
}

static void scaling_by_a_handles_length_doubles_and_keeps_the_sign(ORR_UNUSED void **state) {
    each_case(check_scale, ORR_TOOL_SCALE);
}

static void snapping_gives_round_numbers_and_leaves_the_other_axes(ORR_UNUSED void **state) {
    Rig rig = make_rig(0);
    const float x[3] = {1, 0, 0}, z[3] = {0, 0, 1};
    place(&rig, ORR_TOOL_MOVE, false);
    OrrGizmoDrag made =
        drag(&rig, ORR_HANDLE_X, seen(&rig, x, 1, z, 0), seen(&rig, x, 2, z, 0), true);
    assert_memory_equal(made.value, ((float[]){1.25F, 0.1F, -0.4F}), sizeof made.value);
    place(&rig, ORR_TOOL_TURN, false);
    made = drag(&rig, ORR_HANDLE_Y, seen(&rig, z, 1, x, 0), seen(&rig, z, 1, x, 0.9F), true);
    assert_memory_equal(made.value, ((float[]){0, 55, 0}), sizeof made.value);
    orr_world_destroy(rig.world);
}

static void a_ring_seen_edge_on_turns_with_its_near_rim(ORR_UNUSED void **state) {
    Rig rig = make_rig(0);
    rig.projection.view =
        orr_orbit_view(&(OrrOrbit){true, {0.3F, 0.1F, -0.4F}, 9, 0, 0}, &(OrrFraming){0}, 1);
    place(&rig, ORR_TOOL_TURN, false);
    OrrPoint from = rig.handles.centre, to = {from.x + ORR_HANDLE_LENGTH, from.y};
    assert_near(drag(&rig, ORR_HANDLE_Y, from, to, false).value[1], 10 + 180 / M_PI, 0.06);
    place(&rig, ORR_TOOL_MOVE, false);
    assert_int_equal(orr_gizmo_shape(&rig.handles, ORR_HANDLE_Z).count, 0);
    assert_int_equal(orr_gizmo_shape(&rig.handles, ORR_HANDLE_ZX).count, 0);
    orr_world_destroy(rig.world);
}

static void handles_keep_their_size_and_are_picked_where_they_are_seen(ORR_UNUSED void **state) {
    static const float distances[] = {0.01F, 5, 5000};
    static const struct {
        float x, y;
        OrrGizmoPart handle;
    } spots[] = {{0, 0, ORR_HANDLE_FREE},  {84, 3, ORR_HANDLE_X},     {-3, -60, ORR_HANDLE_Y},
                 {35, -35, ORR_HANDLE_XY}, {100, 0, ORR_HANDLE_NONE}, {-40, 0, ORR_HANDLE_NONE}};
    Rig rig = make_rig(0);
    for (size_t i = 0; i < ORR_COUNT(distances); i++) {
        OrrOrbit orbit = {true, {0.3F, 0.1F, -0.4F}, distances[i], 0, 0};
        rig.projection.view = orr_orbit_view(&orbit, &(OrrFraming){0}, 1);
        place(&rig, ORR_TOOL_MOVE, false);
        for (size_t j = 0; j < ORR_COUNT(spots); j++)
            assert_int_equal(
                orr_gizmo_pick(&rig.handles, (OrrPoint){520.25F + spots[j].x, 280 + spots[j].y}),
                spots[j].handle);
    }
    orr_world_destroy(rig.world);
}

static void what_cannot_be_placed_or_pointed_at_changes_nothing(ORR_UNUSED void **state) {
    Rig rig = make_rig(0);
    place(&rig, ORR_TOOL_MOVE, false);
    OrrGizmoDrag made =
        drag(&rig, ORR_HANDLE_ZX, rig.handles.centre, (OrrPoint){500, -3000}, false);
    assert_memory_equal(made.value, rig.handles.value, sizeof made.value); /* Above the horizon. */
    orr_entity_set_position(rig.world, rig.entity, (float[]){50, 50, 50});
    assert_false(orr_gizmo_place(&rig.handles, &rig.projection, rig.world, rig.entity, 0, false));
    orr_entity_set_position(rig.world, rig.entity, (float[]){0, 0, 0});
    orr_entity_set_scale(rig.world, orr_entity_parent(rig.world, rig.entity), (float[]){1, 0, 1});
    assert_false(orr_gizmo_place(&rig.handles, &rig.projection, rig.world, rig.entity, 0, false));
    orr_world_destroy(rig.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moving_follows_the_mouse),
        cmocka_unit_test(turning_follows_the_mouse),
        cmocka_unit_test(scaling_by_a_handles_length_doubles_and_keeps_the_sign),
        cmocka_unit_test(snapping_gives_round_numbers_and_leaves_the_other_axes),
        cmocka_unit_test(a_ring_seen_edge_on_turns_with_its_near_rim),
        cmocka_unit_test(handles_keep_their_size_and_are_picked_where_they_are_seen),
        cmocka_unit_test(what_cannot_be_placed_or_pointed_at_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
