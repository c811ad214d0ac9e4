#include "asset/mesh/geodesic.h"
#include "core/map.h"
#include "core/memory.h"

#include <cglm/cglm.h>

typedef struct Builder {
    OrrGeometry geometry;
    OrrMap vertices; /* By the weights of the corners: an index, plus one. */
    uint32_t vertex_count, index_count;
    int frequency;
} Builder;

/* A pole, two rings of five, and the other pole. */
static void find_corner(int corner, vec3 out) {
    bool is_pole = corner == 0 || corner == 11;
    float angle = GLM_PIf * (0.4F * (float)corner + (corner > 5 ? 0.2F : 0));
    float out_by = is_pole ? 0 : 2 / sqrtf(5), height = is_pole ? 1 : 1 / sqrtf(5);
    glm_vec3_copy((vec3){out_by * sinf(angle), corner > 5 ? -height : height, out_by * cosf(angle)},
                  out);
}

static void add_corner(Builder *builder, const int face[3], int second, int third) {
    const int weights[] = {builder->frequency - second - third, second, third};
    uint64_t key = 0;
    vec3 sum = {0}, corner;
    for (int i = 0; i < 3; i++) {
        key |= (uint64_t)weights[i] << 5 * face[i];
        find_corner(face[i], corner);
        glm_vec3_muladds(corner, (float)weights[i], sum);
    }
    uint64_t *known = orr_map_at(&builder->vertices, key);
    if (!*known) {
        *known = ++builder->vertex_count;
        glm_vec3_normalize_to(sum, builder->geometry.normals[*known - 1]);
        glm_vec3_scale_as(sum, 0.5F, builder->geometry.positions[*known - 1]);
    }
    builder->geometry.indices[builder->index_count++] = (uint32_t)*known - 1;
}

static void add_face(Builder *builder, const int face[3]) {
    for (int i = 0; i < builder->frequency; i++) {
        for (int j = 0; i + j < builder->frequency; j++) {
            const int steps[][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
            for (int k = 0; k < (i + j + 1 < builder->frequency ? 6 : 3); k++)
                add_corner(builder, face, i + steps[k][0], j + steps[k][1]);
        }
    }
}

OrrGeometry orr_geodesic_build(int frequency) {
    uint32_t triangles = 20 * (uint32_t)(frequency * frequency), vertices = triangles / 2 + 2;
    Builder builder = {{.vertex_count = vertices,
                        .index_count = 3 * triangles,
                        .positions = orr_alloc(vertices, sizeof(vec3)),
                        .normals = orr_alloc(vertices, sizeof(vec3)),
                        .uvs = orr_alloc(vertices, sizeof(vec2)),
                        .indices = orr_alloc(triangles, sizeof(uint32_t[3]))},
                       .frequency = frequency};
    for (int i = 0; i < 5; i++) {
        int upper = 1 + i, next = 1 + (i + 1) % 5;
        add_face(&builder, (const int[]){0, upper, next});
        add_face(&builder, (const int[]){upper, upper + 5, next});
        add_face(&builder, (const int[]){next, upper + 5, next + 5});
        add_face(&builder, (const int[]){upper + 5, 11, next + 5});
    }
    orr_map_free(&builder.vertices);
    orr_geometry_finish(&builder.geometry);
    return builder.geometry;
}
