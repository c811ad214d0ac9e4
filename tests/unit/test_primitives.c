/* The built-in shapes, and the normals and tangents that any geometry is given. */
#include "asset/mesh/primitives.h"
#include "platform/files.h"

#include <cglm/cglm.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static int build_all(void **state) {
    OrrGeometry *shapes = *state = orr_alloc(ORR_PRIMITIVE_COUNT, sizeof *shapes);
    OrrPath data;
    OrrError err;
    assert_true(orr_path_engine_data(&data, &err));
    for (int p = 0; p < ORR_PRIMITIVE_COUNT; p++)
        assert_true(orr_primitive_build((OrrPrimitive)p, data.text, &shapes[p], &err));
    return 0;
}

static int free_all(void **state) {
    for (int p = 0; p < ORR_PRIMITIVE_COUNT; p++)
        orr_geometry_free((OrrGeometry *)*state + p);
    free(*state);
    return 0;
}

static void assert_near(const float *actual, const float *expected, int count, float tolerance) {
    for (int i = 0; i < count; i++)
        if (!(fabsf(actual[i] - expected[i]) <= tolerance))
            fail_msg("[%d] is %g, not %g", i, actual[i], expected[i]);
}

/* A triangle's normal, and the ways that its image's right and top point, each of length 1. */
typedef struct Face {
    vec3 normal, right, up;
    float area;
} Face;

static Face face_at(const OrrGeometry *shape, const uint32_t *corners) {
    vec3 edges[2];
    vec2 uv[2];
    for (int e = 0; e < 2; e++) {
        glm_vec3_sub(shape->positions[corners[e + 1]], shape->positions[corners[0]], edges[e]);
        glm_vec2_sub(shape->uvs[corners[e + 1]], shape->uvs[corners[0]], uv[e]);
    }
    Face face;
    glm_vec3_cross(edges[0], edges[1], face.normal);
    face.area = glm_vec3_norm(face.normal) / 2;
    for (int i = 0; i < 3; i++) {
        face.right[i] =
            (edges[0][i] * uv[1][1] - edges[1][i] * uv[0][1]) / glm_vec2_cross(uv[0], uv[1]);
        face.up[i] =
            (edges[0][i] * uv[1][0] - edges[1][i] * uv[0][0]) / glm_vec2_cross(uv[0], uv[1]);
    }
    orr_normalize(face.normal, 3);
    orr_normalize(face.right, 3);
    orr_normalize(face.up, 3);
    return face;
}

static void shapes_are_centred_and_of_their_stated_sizes(void **state) {
    static const float sizes[ORR_PRIMITIVE_COUNT][3] = {
        {1, 1, 1}, {1, 1, 1}, {1.3F, 0.93F, 0.77F}, {1, 0, 1}, {1, 1, 1}, {1, 1, 1}, {1, 0.3F, 1}};
    OrrGeometry *shapes = *state;
    for (int p = 0; p < ORR_PRIMITIVE_COUNT; p++) {
        vec3 size, centre;
        glm_vec3_sub(shapes[p].bounds.max, shapes[p].bounds.min, size);
        glm_vec3_center(shapes[p].bounds.max, shapes[p].bounds.min, centre);
        assert_near(size, sizes[p], 3, p == ORR_PRIMITIVE_MONKEY ? 0.03F : 0);
        assert_near(centre, GLM_VEC3_ZERO, 3, 0);
    }
    assert_int_equal(shapes[ORR_PRIMITIVE_CUBE].index_count, 3 * 12);
    assert_int_equal(shapes[ORR_PRIMITIVE_SPHERE].index_count, 3 * (32 * 16 * 2 - 2 * 32));
    assert_float_equal(shapes[ORR_PRIMITIVE_SPHERE].radius, 0.5, 1e-6);
}

/* Edges that no triangle runs along in the other direction. Equal positions are one point. */
static size_t count_open_edges(const OrrGeometry *shape) {
    size_t count = shape->vertex_count, open = 0;
    uint32_t *point = orr_alloc(count, sizeof *point);
    for (size_t v = 0; v < count; v++)
        while (!glm_vec3_eqv(shape->positions[point[v]], shape->positions[v]))
            point[v]++;
    int8_t *balance = orr_alloc(count, count);
    for (size_t i = 0; i < shape->index_count; i++) {
        size_t a = point[shape->indices[i]], b = point[shape->indices[i - i % 3 + (i + 1) % 3]];
        balance[a * count + b]++;
        balance[b * count + a]--;
    }
    for (size_t i = 0; i < count * count; i++)
        open += balance[i] > 0;
    free(point);
    free(balance);
    return open;
}

static void solids_are_closed(void **state) {
    /* Suzanne's eyes are separate pieces, open at the back, in open sockets. */
    static const size_t open[ORR_PRIMITIVE_COUNT] = {
        [ORR_PRIMITIVE_PLANE] = 4, [ORR_PRIMITIVE_MONKEY] = 84};
    for (int p = 0; p < ORR_PRIMITIVE_COUNT; p++)
        assert_int_equal(count_open_edges((OrrGeometry *)*state + p), open[p]);
}

static void solids_wind_outwards_around_their_true_volumes(void **state) {
    const double volumes[ORR_PRIMITIVE_COUNT] = {
        [ORR_PRIMITIVE_CUBE] = 1,
        [ORR_PRIMITIVE_SPHERE] = M_PI / 6,
        [ORR_PRIMITIVE_CYLINDER] = M_PI / 4,
        [ORR_PRIMITIVE_CONE] = M_PI / 12,
        [ORR_PRIMITIVE_TORUS] = 2 * M_PI * M_PI * 0.35 * 0.15 * 0.15,
    };
    for (int p = 0; p < ORR_PRIMITIVE_COUNT; p++) {
        const OrrGeometry *shape = (OrrGeometry *)*state + p;
        double volume = 0;
        for (uint32_t i = 0; i < shape->index_count; i += 3) {
            Face face = face_at(shape, shape->indices + i);
            assert_true(face.area > 1e-7F);
            volume +=
                face.area * glm_vec3_dot(face.normal, shape->positions[shape->indices[i]]) / 3;
        }
        if (p == ORR_PRIMITIVE_MONKEY)
            assert_true(volume > 0.2);
        else
            assert_float_equal(volume, volumes[p], 0.025 * volumes[p]);
    }
}

static void tangent_frames_agree_with_faces_and_unmirrored_images(void **state) {
    for (int p = 0; p < ORR_PRIMITIVE_COUNT; p++) {
        const OrrGeometry *shape = (OrrGeometry *)*state + p;
        /* The monkey has tight folds, where a smooth frame is far from a face's. */
        float least = p == ORR_PRIMITIVE_MONKEY ? 0 : 0.95F;
        int askew = 0;
        for (uint32_t i = 0; i < shape->index_count; i++) {
            Face face = face_at(shape, shape->indices + (i - i % 3));
            float *normal = shape->normals[shape->indices[i]];
            float *tangent = shape->tangents[shape->indices[i]];
            vec3 up;
            glm_vec3_cross(normal, tangent, up);
            assert_float_equal(glm_vec3_norm(normal), 1, 1e-5);
            assert_float_equal(glm_vec3_norm(tangent), 1, 1e-5);
            assert_float_equal(glm_vec3_dot(normal, tangent), 0, 1e-5);
            assert_true(tangent[3] == 1);
            assert_true(glm_vec3_dot(normal, face.normal) > least);
            askew +=
                !(glm_vec3_dot(tangent, face.right) > least && glm_vec3_dot(up, face.up) > least);
        }
        /* Blender's UVs shrink almost to a point in the crease of one ear. */
        assert_int_equal(askew, p == ORR_PRIMITIVE_MONKEY ? 4 : 0);
    }
}

static void flat_faces_show_the_whole_image_upright(void **state) {
    const OrrGeometry *cube = (OrrGeometry *)*state + ORR_PRIMITIVE_CUBE;
    const OrrGeometry *plane = (OrrGeometry *)*state + ORR_PRIMITIVE_PLANE;
    for (uint32_t v = 0; v < cube->vertex_count; v++) {
        assert_true(fabsf(cube->uvs[v][0] - 0.5F) == 0.5F && fabsf(cube->uvs[v][1] - 0.5F) == 0.5F);
        if (cube->normals[v][1] == 0)
            assert_true(cube->uvs[v][1] == 0.5F - cube->positions[v][1]);
    }
    for (uint32_t v = 0; v < plane->vertex_count; v++) {
        const float *position = plane->positions[v];
        assert_near(plane->normals[v], GLM_YUP, 3, 0);
        assert_near(plane->uvs[v], (vec2){0.5F + position[0], 0.5F + position[2]}, 2, 0);
    }
}

static void the_sphere_is_equirectangular_with_the_middle_of_the_image_in_front(void **state) {
    const OrrGeometry *sphere = (OrrGeometry *)*state + ORR_PRIMITIVE_SPHERE;
    for (uint32_t v = 0; v < sphere->vertex_count; v++) {
        float longitude = (sphere->uvs[v][0] - 0.5F) * 2 * GLM_PIf;
        float latitude = (0.5F - sphere->uvs[v][1]) * GLM_PIf;
        vec3 out = {cosf(latitude) * sinf(longitude), sinf(latitude),
                    cosf(latitude) * cosf(longitude)};
        assert_near(sphere->normals[v], out, 3, 1e-6F);
        glm_vec3_scale(out, 0.5F, out);
        assert_near(sphere->positions[v], out, 3, 1e-6F);
    }
}

static void the_monkey_looks_along_z_with_its_chin_down(void **state) {
    const OrrGeometry *monkey = (OrrGeometry *)*state + ORR_PRIMITIVE_MONKEY;
    for (uint32_t v = 0; v < monkey->vertex_count; v++) {
        const float *position = monkey->positions[v];
        if (position[1] == monkey->bounds.min[1]) /* The chin. */
            assert_true(position[2] > 0.1F);
        if (position[0] == monkey->bounds.max[0]) /* An ear. */
            assert_true(position[2] < -0.1F && position[1] > 0);
    }
}

static void large_shapes_reuse_a_small_vertex_cache(void **state) {
    enum { CACHE_SIZE = 24 };
    const OrrPrimitive large[] = {ORR_PRIMITIVE_SPHERE, ORR_PRIMITIVE_MONKEY, ORR_PRIMITIVE_TORUS};
    for (size_t p = 0; p < ORR_COUNT(large); p++) {
        const OrrGeometry *shape = (OrrGeometry *)*state + large[p];
        uint32_t *expires = orr_alloc(shape->vertex_count, sizeof *expires), misses = 0;
        for (uint32_t i = 0; i < shape->index_count; i++)
            if (expires[shape->indices[i]] <= misses)
                expires[shape->indices[i]] = ++misses + CACHE_SIZE;
        assert_in_range(misses, shape->vertex_count, shape->vertex_count * 14 / 10);
        free(expires);
    }
}

static void a_missing_or_damaged_monkey_is_an_error_that_names_the_file(ORR_UNUSED void **state) {
    char folder[] = "/tmp/orrery-test-XXXXXX";
    OrrPath data, path, assets;
    OrrBytes bytes;
    OrrGeometry shape = {0};
    OrrError err;
    assert_non_null(mkdtemp(folder));
    assert_false(orr_primitive_build(ORR_PRIMITIVE_MONKEY, folder, &shape, &err));
    assert_non_null(strstr(err.message, "monkey.mesh': no such file"));

    assert_true(orr_path_engine_data(&data, &err));
    orr_path_join(&path, data.text, "assets/monkey.mesh");
    assert_true(orr_file_read(path.text, ORR_MB, &bytes, &err));
    orr_path_join(&assets, folder, "assets");
    orr_path_join(&path, assets.text, "monkey.mesh");
    assert_true(orr_folder_create(assets.text, &err));
    bytes.data[bytes.size - 1] = 0xFF; /* An index out of range. */
    const size_t sizes[] = {0, 11, bytes.size / 2, bytes.size};
    for (size_t i = 0; i < ORR_COUNT(sizes); i++) {
        assert_true(orr_file_write(path.text, bytes.data, sizes[i], &err));
        assert_false(orr_primitive_build(ORR_PRIMITIVE_MONKEY, folder, &shape, &err));
        assert_non_null(strstr(err.message, "monkey.mesh': the file is damaged"));
    }
    orr_bytes_free(&bytes);
    assert_int_equal(unlink(path.text) | rmdir(assets.text) | rmdir(folder), 0);
}

static void *copy(const void *items, size_t size) {
    return memcpy(orr_alloc(size, 1), items, size);
}

/* A square that faces +Z, a triangle with no area, and a vertex that nothing uses. */
static OrrGeometry square(float edge) {
    const float positions[5][3] = {{0, 0, 0}, {edge, 0, 0}, {edge, edge, 0}, {0, edge, 0}, {0}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 1, 1, 2};
    return (OrrGeometry){.vertex_count = 5,
                         .index_count = 9,
                         .positions = copy(positions, sizeof positions),
                         .indices = copy(indices, sizeof indices)};
}

static void finishing_gives_bare_positions_of_any_size_a_sound_frame(ORR_UNUSED void **state) {
    const float edges[] = {1e-30F, 1, 1e30F};
    for (size_t e = 0; e < ORR_COUNT(edges); e++) {
        OrrGeometry shape = square(edges[e]);
        orr_geometry_finish(&shape);
        for (uint32_t v = 0; v < shape.vertex_count; v++) {
            assert_near(shape.normals[v], v < 4 ? GLM_ZUP : GLM_YUP, 3, 0);
            assert_near(shape.uvs[v], GLM_VEC2_ZERO, 2, 0);
            assert_true(glm_vec3_norm(shape.tangents[v]) == 1);
            assert_true(glm_vec3_dot(shape.tangents[v], shape.normals[v]) == 0);
        }
        assert_float_equal(shape.radius / edges[e], sqrtf(0.5F), 1e-6);
        assert_int_equal(orr_geometry_size(&shape), 5 * 48 + 9 * 4);
        orr_geometry_free(&shape);
    }
}

static void a_mirrored_image_gets_left_handed_tangents(ORR_UNUSED void **state) {
    const float uvs[5][2] = {{1, 1}, {0, 1}, {0, 0}, {1, 0}};
    OrrGeometry shape = square(1);
    shape.uvs = copy(uvs, sizeof uvs);
    orr_geometry_finish(&shape);
    for (int v = 0; v < 4; v++)
        assert_near(shape.tangents[v], (vec4){-1, 0, 0, -1}, 4, 0);
    orr_geometry_free(&shape);
}

/* The image is mirrored about the square's diagonal, whose vertices both triangles use. */
static void a_mirrored_seam_is_split(ORR_UNUSED void **state) {
    const float uvs[5][2] = {{0, 1}, {1, 1}, {1, 0}, {1, 1}};
    OrrGeometry shape = square(1);
    shape.uvs = copy(uvs, sizeof uvs);
    orr_geometry_finish(&shape);
    assert_int_equal(shape.vertex_count, 5 + 2);
    for (int i = 0; i < 6; i++)
        assert_near(shape.tangents[shape.indices[i]],
                    i < 3 ? (vec4){1, 0, 0, 1} : (vec4){0, 1, 0, -1}, 4, 1e-6F);
    orr_geometry_free(&shape);
}

/* Two steep triangles that share an edge but no index. Seen along the normal, they fill 90 and 45
 * degrees around the origin, and u grows along +X in one and along (1, 1) in the other. */
static void
tangents_are_flattened_and_weighted_by_angle_over_equal_vertices(ORR_UNUSED void **state) {
    const float positions[6][3] = {{0}, {1, 0, 3}, {0, 1, 0}, {0}, {0, 1, 0}, {-1, 1, 5}};
    const float uvs[6][2] = {{0}, {1, 0}, {0, -1}, {0}, {0, -1}, {-1, -2}};
    const float normals[6][3] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    const uint32_t indices[6] = {0, 1, 2, 3, 4, 5};
    OrrGeometry shape = {.vertex_count = 6,
                         .index_count = 6,
                         .positions = copy(positions, sizeof positions),
                         .normals = copy(normals, sizeof normals),
                         .uvs = copy(uvs, sizeof uvs),
                         .indices = copy(indices, sizeof indices)};
    orr_geometry_finish(&shape);
    vec4 wanted = {2 + sqrtf(0.5F), sqrtf(0.5F), 0, 1};
    glm_vec3_normalize(wanted);
    assert_near(shape.tangents[0], wanted, 4, 1e-6F);
    assert_near(shape.tangents[3], wanted, 4, 1e-6F);
    orr_geometry_free(&shape);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_are_centred_and_of_their_stated_sizes),
        cmocka_unit_test(solids_are_closed),
        cmocka_unit_test(solids_wind_outwards_around_their_true_volumes),
        cmocka_unit_test(tangent_frames_agree_with_faces_and_unmirrored_images),
        cmocka_unit_test(flat_faces_show_the_whole_image_upright),
        cmocka_unit_test(the_sphere_is_equirectangular_with_the_middle_of_the_image_in_front),
        cmocka_unit_test(the_monkey_looks_along_z_with_its_chin_down),
        cmocka_unit_test(large_shapes_reuse_a_small_vertex_cache),
        cmocka_unit_test(a_missing_or_damaged_monkey_is_an_error_that_names_the_file),
        cmocka_unit_test(finishing_gives_bare_positions_of_any_size_a_sound_frame),
        cmocka_unit_test(a_mirrored_image_gets_left_handed_tangents),
        cmocka_unit_test(a_mirrored_seam_is_split),
        cmocka_unit_test(tangents_are_flattened_and_weighted_by_angle_over_equal_vertices),
    };
    return cmocka_run_group_tests(tests, build_all, free_all);
}
