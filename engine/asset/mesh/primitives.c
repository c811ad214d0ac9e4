#include "asset/mesh/primitives.h"
#include "asset/image/byte_order.h"
#include "core/memory.h"
#include "platform/files.h"

#include <cglm/cglm.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SEGMENTS = 32, /* Around the sphere, the cylinder and the cone. */
    FINEST = 8,    /* A finer level has up to this many times as many. */
    SPHERE_RINGS = 16,
    CONE_RINGS = 8,
    TORUS_SEGMENTS = 48,
    TORUS_RINGS = 20,
    /* Quads across one band. Two rows of a band's vertices stay in a GPU's vertex cache. */
    BAND = 8,
};

#define TORUS_TUBE_RADIUS 0.15F

typedef struct Vertex {
    vec3 position, normal;
    vec2 uv;
    vec3 tangent; /* No shape here mirrors its image, so every tangent's w is 1. */
} Vertex;

typedef struct Builder {
    int segments; /* As SEGMENTS, for this level of detail. The other counts keep in proportion. */
    ORR_ARRAY(Vertex) vertices;
    ORR_ARRAY(uint32_t) indices;
} Builder;

/* One circle of a shape that is turned about +Y. A radius of 0 makes it a pole. */
typedef struct Ring {
    float radius, y;
    float normal_out, normal_y;
    float v;
} Ring;

static void add_triangle(Builder *builder, size_t a, size_t b, size_t c) {
    ORR_PUSH(builder->indices, (uint32_t)a);
    ORR_PUSH(builder->indices, (uint32_t)b);
    ORR_PUSH(builder->indices, (uint32_t)c);
}

/* The sine of `step`/`steps` of a turn. Exact at quarter turns, so that seams close. */
static float turn_sin(int step, int steps) {
    double value = sin(2 * ORR_PI * (step % steps) / steps);
    return fabs(value) < 1e-9 ? 0 : (float)value;
}

static float turn_cos(int step, int steps) {
    return turn_sin(4 * step + steps, 4 * steps);
}

/* A point of a flat face that is `depth` from the origin. x and y run from -0.5 to 0.5. */
static void add_flat_vertex(Builder *builder, vec3 normal, float depth, float x, float y) {
    Vertex vertex = {.uv = {0.5F + x, 0.5F - y}};
    vec3 up = {0, 1 - fabsf(normal[1]), -normal[1]}; /* On top, the image's top is at -Z. */
    glm_vec3_copy(normal, vertex.normal);
    glm_vec3_cross(up, normal, vertex.tangent);
    for (int i = 0; i < 3; i++)
        vertex.position[i] = normal[i] * depth + vertex.tangent[i] * x + up[i] * y + 0.0F;
    ORR_PUSH(builder->vertices, vertex);
}

static void add_square(Builder *builder, vec3 normal, float depth) {
    size_t first = builder->vertices.count;
    add_flat_vertex(builder, normal, depth, -0.5F, -0.5F);
    add_flat_vertex(builder, normal, depth, 0.5F, -0.5F);
    add_flat_vertex(builder, normal, depth, 0.5F, 0.5F);
    add_flat_vertex(builder, normal, depth, -0.5F, 0.5F);
    add_triangle(builder, first, first + 1, first + 2);
    add_triangle(builder, first, first + 2, first + 3);
}

/* The top (`side` 1) or the bottom (-1) of the unit cube's cylinder. */
static void add_disc(Builder *builder, float side) {
    vec3 normal = {0, side, 0};
    size_t centre = builder->vertices.count;
    int segments = builder->segments;
    add_flat_vertex(builder, normal, 0.5F, 0, 0);
    for (int i = 0; i < segments; i++) {
        add_flat_vertex(builder, normal, 0.5F, turn_cos(i, segments) / 2,
                        turn_sin(i, segments) / 2);
        add_triangle(builder, centre, centre + 1 + i, centre + 1 + (i + 1) % segments);
    }
}

/* The image's middle faces +Z. A pole has one vertex for each segment, at the segment's middle. */
static void add_ring(Builder *builder, const Ring *ring, int segments) {
    bool is_pole = ring->radius == 0;
    for (int half = is_pole; half <= 2 * segments; half += 2) {
        float x = turn_sin(half + segments, 2 * segments);
        float z = turn_cos(half + segments, 2 * segments);
        Vertex vertex = {
            .position = {x * ring->radius + 0.0F, ring->y, z * ring->radius + 0.0F},
            .normal = {x * ring->normal_out, ring->normal_y, z * ring->normal_out},
            .uv = {(float)half / (float)(2 * segments), ring->v},
            .tangent = {z, 0, -x},
        };
        ORR_PUSH(builder->vertices, vertex);
    }
}

/* Joins rings that run down the outside of the shape. */
static void add_lathe(Builder *builder, const Ring *rings, int ring_count, int segments) {
    size_t *starts = orr_alloc(ring_count, sizeof *starts);
    for (int r = 0; r < ring_count; r++) {
        starts[r] = builder->vertices.count;
        add_ring(builder, &rings[r], segments);
    }
    for (int band = 0; band < segments; band += BAND) {
        for (int r = 0; r + 1 < ring_count; r++) {
            for (int s = band; s < ORR_MIN(band + BAND, segments); s++) {
                size_t above = starts[r] + s, below = starts[r + 1] + s;
                if (rings[r].radius == 0) {
                    add_triangle(builder, above, below, below + 1);
                    continue;
                }
                add_triangle(builder, above, below, above + 1);
                if (rings[r + 1].radius != 0)
                    add_triangle(builder, above + 1, below, below + 1);
            }
        }
    }
    free(starts);
}

static int share(const Builder *builder, int full, int least) {
    return ORR_MAX((full * builder->segments + SEGMENTS / 2) / SEGMENTS, least);
}

static void build_cube(Builder *builder) {
    for (int face = 0; face < 6; face++) {
        vec3 normal = {0};
        normal[face / 2] = face % 2 ? -1 : 1;
        add_square(builder, normal, 0.5F);
    }
}

static void build_plane(Builder *builder) {
    add_square(builder, GLM_YUP, 0);
}

static void build_sphere(Builder *builder) {
    Ring rings[SPHERE_RINGS * FINEST + 1];
    int count = share(builder, SPHERE_RINGS, 2);
    for (int r = 0; r <= count; r++) {
        float out = turn_sin(r, 2 * count), y = turn_cos(r, 2 * count);
        rings[r] = (Ring){out / 2, y / 2, out, y, (float)r / (float)count};
    }
    add_lathe(builder, rings, count + 1, builder->segments);
}

static void build_cylinder(Builder *builder) {
    static const Ring rings[] = {{0.5F, 0.5F, 1, 0, 0}, {0.5F, -0.5F, 1, 0, 1}};
    add_lathe(builder, rings, ORR_COUNT(rings), builder->segments);
    add_disc(builder, 1);
    add_disc(builder, -1);
}

/* Triangles that meet at the tip shade as facets and shear the image, so the rings crowd towards
 * it and keep those small. */
static void build_cone(Builder *builder) {
    Ring rings[CONE_RINGS + 1];
    int count = ORR_MIN(share(builder, CONE_RINGS, 1), CONE_RINGS);
    for (int r = 0; r <= count; r++) {
        float v = (float)(r * r) / (float)(count * count);
        rings[r] = (Ring){v / 2, 0.5F - v, 2 / sqrtf(5), 1 / sqrtf(5), v};
    }
    add_lathe(builder, rings, count + 1, builder->segments);
    add_disc(builder, -1);
}

/* The image starts in the hole and runs over the top, so it is upright on the outside. */
static void build_torus(Builder *builder) {
    Ring rings[TORUS_RINGS * FINEST + 1];
    int count = share(builder, TORUS_RINGS, 4);
    for (int r = 0; r <= count; r++) {
        float out = -turn_cos(r, count), y = turn_sin(r, count);
        rings[r] = (Ring){0.5F + (out - 1) * TORUS_TUBE_RADIUS, y * TORUS_TUBE_RADIUS, out, y,
                          (float)r / (float)count};
    }
    add_lathe(builder, rings, count + 1, share(builder, TORUS_SEGMENTS, 4));
}

static OrrGeometry allocate(uint32_t vertex_count) {
    return (OrrGeometry){.vertex_count = vertex_count,
                         .positions = orr_alloc(vertex_count, sizeof(float[3])),
                         .normals = orr_alloc(vertex_count, sizeof(float[3])),
                         .uvs = orr_alloc(vertex_count, sizeof(float[2]))};
}

static OrrGeometry build_shape(OrrPrimitive primitive, int segments) {
    static void (*const shapes[ORR_PRIMITIVE_COUNT])(Builder *) = {
        [ORR_PRIMITIVE_CUBE] = build_cube,   [ORR_PRIMITIVE_SPHERE] = build_sphere,
        [ORR_PRIMITIVE_PLANE] = build_plane, [ORR_PRIMITIVE_CYLINDER] = build_cylinder,
        [ORR_PRIMITIVE_CONE] = build_cone,   [ORR_PRIMITIVE_TORUS] = build_torus,
    };
    Builder builder = {.segments = segments};
    shapes[primitive](&builder);
    OrrGeometry geometry = allocate((uint32_t)builder.vertices.count);
    geometry.tangents = orr_alloc(geometry.vertex_count, sizeof *geometry.tangents);
    for (uint32_t v = 0; v < geometry.vertex_count; v++) {
        Vertex *vertex = &builder.vertices.items[v];
        glm_vec3_copy(vertex->position, geometry.positions[v]);
        glm_vec3_copy(vertex->normal, geometry.normals[v]);
        glm_vec2_copy(vertex->uv, geometry.uvs[v]);
        glm_vec3_copy(vertex->tangent, geometry.tangents[v]);
        geometry.tangents[v][3] = 1;
    }
    geometry.indices = builder.indices.items;
    geometry.index_count = (uint32_t)builder.indices.count;
    free(builder.vertices.items);
    return geometry;
}

static uint32_t next_word(const uint8_t **at) {
    *at += 2;
    return orr_little_endian(*at - 2, 2);
}

static float next_signed_fraction(const uint8_t **at) {
    return (float)(int16_t)next_word(at) / INT16_MAX;
}

/* assets/tools/export_monkey.py describes the file. Any bits make a finite number. */
static bool parse_monkey(OrrBytes bytes, OrrGeometry *out) {
    enum { MAGIC_SIZE = 8, HEADER_SIZE = 12, VERTEX_SIZE = 16, TRIANGLE_SIZE = 6 };
    if (bytes.size < HEADER_SIZE || memcmp(bytes.data, "ORRMESH1", MAGIC_SIZE) != 0)
        return false;
    const uint8_t *at = bytes.data + MAGIC_SIZE;
    size_t vertices = next_word(&at), triangles = next_word(&at);
    if (!triangles ||
        bytes.size != HEADER_SIZE + vertices * VERTEX_SIZE + triangles * TRIANGLE_SIZE)
        return false;

    *out = allocate((uint32_t)vertices);
    out->index_count = (uint32_t)triangles * 3;
    out->indices = orr_alloc(out->index_count, sizeof *out->indices);
    bool ok = true;
    for (size_t v = 0; v < vertices; v++) {
        for (int i = 0; i < 3; i++)
            out->positions[v][i] = next_signed_fraction(&at);
        for (int i = 0; i < 3; i++)
            out->normals[v][i] = next_signed_fraction(&at);
        for (int i = 0; i < 2; i++)
            out->uvs[v][i] = (float)next_word(&at) / UINT16_MAX;
        ok &= orr_normalize(out->normals[v], 3);
    }
    for (uint32_t i = 0; i < out->index_count; i++) {
        out->indices[i] = next_word(&at);
        ok &= out->indices[i] < vertices;
    }
    if (!ok)
        orr_geometry_free(out);
    return ok;
}

static bool load_monkey(const char *data_dir, OrrGeometry *out, OrrError *err) {
    OrrPath path;
    OrrBytes bytes = {0};
    if (!orr_path_join(&path, data_dir, "assets/monkey.mesh"))
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the path of the engine's files is too long");
    bool ok = orr_file_read(path.text, 2 * ORR_MB, &bytes, err) &&
              (parse_monkey(bytes, out) || ORR_FAIL(err, ORR_ERROR_FORMAT, "the file is damaged"));
    if (!ok)
        orr_error_prefix(err, "the monkey, '%s'", path.text);
    orr_bytes_free(&bytes);
    return ok;
}

bool orr_primitive_build(OrrPrimitive primitive, const char *data_dir, OrrGeometry *out,
                         OrrError *err) {
    if (primitive != ORR_PRIMITIVE_MONKEY)
        *out = build_shape(primitive, SEGMENTS);
    else if (!load_monkey(data_dir, out, err))
        return false;
    orr_geometry_finish(out);
    return true;
}

bool orr_primitive_is_round(OrrPrimitive primitive) {
    return primitive == ORR_PRIMITIVE_SPHERE || primitive == ORR_PRIMITIVE_CYLINDER ||
           primitive == ORR_PRIMITIVE_CONE || primitive == ORR_PRIMITIVE_TORUS;
}

bool orr_primitive_build_coarser(OrrPrimitive primitive, size_t step, OrrGeometry *out) {
    static const int segments[] = {24, 16, 12, 8, 6, 4};
    if (step >= ORR_COUNT(segments))
        return false;
    *out = build_shape(primitive, segments[step]);
    orr_geometry_finish(out);
    return true;
}

bool orr_primitive_build_finer(OrrPrimitive primitive, size_t step, OrrGeometry *out) {
    bool is_round_both_ways = primitive == ORR_PRIMITIVE_SPHERE || primitive == ORR_PRIMITIVE_TORUS;
    if (2 << step > (is_round_both_ways ? FINEST / 2 : FINEST))
        return false;
    *out = build_shape(primitive, SEGMENTS * (2 << step));
    orr_geometry_finish(out);
    return true;
}
