/* Levels of detail, and the errors that are measured for them. */
#include "scene/lod/lod.h"
#include "scene/lod/mesh_difference.h"

#include <cglm/cglm.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { SIDE = 33, MIDDLE = SIDE * SIDE / 2 };

static OrrAsset *asset_of(OrrGeometry geometry) {
    OrrAsset *asset = orr_alloc(1, sizeof *asset);
    orr_geometry_finish(&geometry);
    *asset = (OrrAsset){
        .kind = ORR_ASSET_MESH, .name = orr_strdup("test"), .geometry = geometry, .references = 1};
    return asset;
}

/* The unit square, facing +Z, with the image laid straight on it. */
static OrrGeometry grid(uint32_t side) {
    OrrGeometry g = {.vertex_count = side * side};
    g.positions = orr_alloc(g.vertex_count, sizeof *g.positions);
    g.uvs = orr_alloc(g.vertex_count, sizeof *g.uvs);
    g.indices = orr_alloc(g.vertex_count, sizeof(uint32_t[6]));
    for (uint32_t v = 0; v < g.vertex_count; v++) {
        uint32_t x = v % side, y = v / side;
        g.uvs[v][0] = g.positions[v][0] = (float)x / (float)(side - 1);
        g.uvs[v][1] = g.positions[v][1] = (float)y / (float)(side - 1);
        const uint32_t quad[] = {v, v + 1, v + side, v + 1, v + side + 1, v + side};
        for (int i = 0; i < 6 && x + 1 < side && y + 1 < side; i++)
            g.indices[g.index_count++] = quad[i];
    }
    return g;
}

static OrrMeshDifference from_flat(OrrGeometry geometry) {
    OrrAsset *fine = asset_of(geometry), *flat = asset_of(grid(2));
    OrrMeshDifference difference;
    assert_true(orr_mesh_difference(fine, flat, NULL, &difference));
    orr_asset_release(fine);
    orr_asset_release(flat);
    return difference;
}

static void a_lost_spike_counts_at_its_full_height(ORR_UNUSED void **state) {
    assert_true(from_flat(grid(SIDE)).image < 1e-5F);
    OrrGeometry g = grid(SIDE);
    g.positions[MIDDLE][2] = 0.25F;
    assert_float_equal(from_flat(g).surface, 0.25F, 1e-5F);
}

static void a_warped_image_counts_on_a_flat_surface(ORR_UNUSED void **state) {
    OrrGeometry g = grid(SIDE);
    for (uint32_t v = MIDDLE - 10; v <= MIDDLE + 10; v++)
        g.uvs[v][0] += 0.02F;
    OrrMeshDifference difference = from_flat(g);
    assert_true(difference.surface < 1e-5F && difference.shading < 1e-5F);
    assert_true(difference.image > 0.0199F && difference.image < 0.06F);
}

static void low_ripples_count_for_their_shading(ORR_UNUSED void **state) {
    OrrGeometry g = grid(SIDE);
    for (uint32_t v = 0; v < g.vertex_count; v++)
        g.positions[v][2] = 0.005F * sinf(g.positions[v][0] * 8 * (float)M_PI);
    OrrMeshDifference difference = from_flat(g);
    assert_float_equal(difference.surface, 0.005F, 1e-4F);
    assert_true(difference.shading > 0.03F && difference.shading < 0.08F); /* Waves of 0.25. */
}

static void painted_detail_keeps_a_flat_mesh_whole(ORR_UNUSED void **state) {
    OrrAsset *plain = asset_of(grid(SIDE)), *painted = asset_of(grid(SIDE));
    OrrGeometry *g = &painted->geometry;
    g->colors = orr_alloc(g->vertex_count, sizeof *g->colors);
    for (uint32_t v = 0; v < g->vertex_count; v++)
        g->colors[v][0] = (float)(v % 2);
    assert_true(orr_mesh_level(ORR_FIRST_LOADED_ASSET, plain, 0.002F, true, NULL)->level > 2);
    assert_ptr_equal(orr_mesh_level(ORR_FIRST_LOADED_ASSET, painted, 0.002F, true, NULL), painted);
    orr_asset_release(plain);
    orr_asset_release(painted);
}

static void levels_are_made_only_as_needed_and_in_any_order_alike(ORR_UNUSED void **state) {
    OrrAssetId id = ORR_PRIMITIVE_ASSET(ORR_PRIMITIVE_SPHERE);
    OrrAsset *spheres[2];
    for (int i = 0; i < 2; i++) {
        OrrGeometry geometry;
        assert_true(orr_primitive_build(ORR_PRIMITIVE_SPHERE, "", &geometry, &(OrrError){0}));
        spheres[i] = asset_of(geometry);
    }
    assert_ptr_equal(orr_mesh_level(id, spheres[0], 1e-4F, false, NULL), spheres[0]);
    assert_null(spheres[0]->coarser->coarser);
    assert_int_equal(orr_mesh_level(id, spheres[1], 10, false, NULL)->geometry.index_count / 3, 8);
    for (int i = 0; i < 2; i++)
        assert_int_equal(
            orr_mesh_level(id, spheres[i], 0.02F, false, NULL)->geometry.index_count / 3, 224);
    orr_asset_release(spheres[0]);
    orr_asset_release(spheres[1]);
}

static void a_sphere_with_no_uvs_is_closed_and_as_round_as_asked(ORR_UNUSED void **state) {
    OrrGeometry whole;
    assert_true(orr_primitive_build(ORR_PRIMITIVE_SPHERE, "", &whole, &(OrrError){0}));
    OrrAsset *sphere = asset_of(whole);
    for (int step = 0; step < 24; step++) {
        float allowance = 0.15F * powf(0.77F, (float)step), worst = 0;
        const OrrGeometry *g = &orr_sphere_level(sphere, allowance)->geometry;
        for (uint32_t i = 0; i < g->index_count; i += 3) {
            vec3 one, other, normal;
            float *corner = g->positions[g->indices[i]];
            glm_vec3_sub(g->positions[g->indices[i + 1]], corner, one);
            glm_vec3_sub(g->positions[g->indices[i + 2]], corner, other);
            glm_vec3_cross(one, other, normal);
            worst = fmaxf(worst, 0.5F - glm_vec3_dot(normal, corner) / glm_vec3_norm(normal));
        }
        assert_true(worst <= allowance && worst > allowance / 5);
        assert_int_equal(g->vertex_count, g->index_count / 6 + 2);
    }
    assert_true(orr_sphere_level(sphere, ORR_SPHERE_ERROR)->geometry.index_count <
                whole.index_count);
    orr_asset_release(sphere);
}

static void a_heap_of_triangles_is_given_up_on(ORR_UNUSED void **state) {
    OrrGeometry heap = grid(SIDE * 2);
    for (uint32_t v = 0; v < heap.vertex_count; v++)
        for (uint32_t i = 0; i < 3; i++)
            heap.positions[v][i] = sinf((float)(v * v * (i + 2)));
    OrrAsset *mesh = asset_of(heap);
    assert_false(orr_mesh_difference(mesh, mesh, NULL, &(OrrMeshDifference){0}));
    orr_asset_release(mesh);
}

static void threads_do_not_change_what_is_measured(ORR_UNUSED void **state) {
    OrrGeometry g = grid(SIDE * 4);
    for (uint32_t v = 0; v < g.vertex_count; v++)
        g.positions[v][2] = 0.01F * sinf((float)v);
    g.positions[g.vertex_count - SIDE * 6][2] = 0.25F; /* In the last run of points. */
    OrrAsset *fine = asset_of(g), *flat = asset_of(grid(SIDE));
    OrrJobs *jobs = orr_jobs_create(3);
    OrrMeshDifference alone, together;
    assert_true(orr_mesh_difference(fine, flat, NULL, &alone));
    assert_true(orr_mesh_difference(fine, flat, jobs, &together));
    assert_memory_equal(&alone, &together, sizeof alone);
    assert_float_equal(together.surface, 0.25F, 1e-5F);
    orr_jobs_destroy(jobs);
    orr_asset_release(fine);
    orr_asset_release(flat);
}

/* Its seam is closed only to within rounding. */
static OrrGeometry ball(void) {
    OrrGeometry g = grid(SIDE);
    for (uint32_t v = 0; v < g.vertex_count; v++) {
        double around = 2 * acos(-1) * g.uvs[v][0], down = acos(-1) * (1 - g.uvs[v][1]);
        g.positions[v][0] = (float)(sin(down) * sin(around));
        g.positions[v][1] = (float)cos(down);
        g.positions[v][2] = (float)(sin(down) * cos(around));
    }
    return g;
}

/* Of a closed surface, the triangles' areas cancel as vectors. */
static void a_seam_that_rounding_left_open_does_not_crack(ORR_UNUSED void **state) {
    OrrAsset *mesh = asset_of(ball());
    assert_true(orr_mesh_level(1000, mesh, 1, false, NULL)->level >= 3);
    for (const OrrAsset *level = mesh; level; level = level->coarser) {
        const OrrGeometry *g = &level->geometry;
        double gap = 0;
        for (uint32_t i = 0; i < g->index_count; i++) {
            const float *a = g->positions[g->indices[i]],
                        *b = g->positions[g->indices[i % 3 == 2 ? i - 2 : i + 1]];
            gap += a[1] * b[2] - a[2] * b[1];
        }
        assert_float_equal(gap, 0, 1e-4);
    }
    orr_asset_release(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lost_spike_counts_at_its_full_height),
        cmocka_unit_test(a_warped_image_counts_on_a_flat_surface),
        cmocka_unit_test(low_ripples_count_for_their_shading),
        cmocka_unit_test(painted_detail_keeps_a_flat_mesh_whole),
        cmocka_unit_test(levels_are_made_only_as_needed_and_in_any_order_alike),
        cmocka_unit_test(a_seam_that_rounding_left_open_does_not_crack),
        cmocka_unit_test(a_sphere_with_no_uvs_is_closed_and_as_round_as_asked),
        cmocka_unit_test(a_heap_of_triangles_is_given_up_on),
        cmocka_unit_test(threads_do_not_change_what_is_measured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
