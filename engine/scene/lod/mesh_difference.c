#include "scene/lod/mesh_difference.h"
#include "core/hash.h"
#include "core/map.h"
#include "scene/query/mesh_bvh.h"

#include <cglm/cglm.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { NORMAL, COLOR, SHADES };
enum { STEPS_PER_POINT = 500 }; /* Several times what ordinary meshes take. */
enum { POINTS_PER_RUN = 4096 };
enum { BINS = 160, BINS_PER_OCTAVE = 8 };
/* The area over which an image may move by more than the error, in squares of the error. Without
 * it, one speck that has gone would count as a mistake the size of the triangle beneath it. */
enum { SPECKS = 32 };

/* How much a difference in anything but position counts when points are paired. A little is enough
 * to choose the right side of a seam or of a thin wall. */
#define LOOKS_WEIGHT 0.05F

typedef struct Point {
    vec3 position;
    vec2 uvs[2];
    float shades[SHADES][4];
} Point;

/* A point of one mesh against its counterpart on the other. All are squared lengths. */
typedef struct Pair {
    float cost, surface, image, shades[SHADES];
} Pair;

typedef struct Comparison {
    float slopes[SHADES]; /* The square of how fast each changes along the fine mesh. */
    const OrrGeometry *other;
    const OrrMeshBvh *tree;
    uint32_t last_triangle; /* The next point is usually near it too. */
    int64_t steps_left;
    float surface;
    double area, shades[SHADES];
    float span;         /* No image moves farther than this. */
    double moved[BINS]; /* The area whose image moves at most bin_top(), and more than the next. */
} Comparison;

/* The points of one mesh, against the other. They are compared in runs of a fixed length, which are
 * added up in order, so the result does not depend on the threads. */
typedef struct Side {
    const OrrGeometry *geometry;
    Point (*point)(const OrrGeometry *geometry, size_t number);
    size_t count;
    float *areas; /* How much of the surface each point stands for. 0 leaves it out. */
    Comparison *runs;
    atomic_llong steps_left;
} Side;

static float distance2(const float *a, const float *b, int count) {
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

static void add_scaled(float *sum, const float *values, float weight, int count) {
    for (int i = 0; i < count; i++)
        sum[i] += values[i] * weight;
}

static Point point_at(const OrrGeometry *g, const uint32_t *vertices, const float *weights,
                      int count) {
    Point point = {0};
    for (int i = 0; i < count; i++) {
        add_scaled(point.position, g->positions[vertices[i]], weights[i], 3);
        add_scaled(point.uvs[0], g->uvs[vertices[i]], weights[i], 2);
        add_scaled(point.shades[NORMAL], g->normals[vertices[i]], weights[i], 3);
        if (g->uvs2)
            add_scaled(point.uvs[1], g->uvs2[vertices[i]], weights[i], 2);
        if (g->colors)
            add_scaled(point.shades[COLOR], g->colors[vertices[i]], weights[i], 4);
    }
    glm_vec3_normalize(point.shades[NORMAL]);
    return point;
}

static Point vertex_at(const OrrGeometry *geometry, size_t vertex) {
    return point_at(geometry, &(uint32_t){(uint32_t)vertex}, (const float[]){1}, 1);
}

/* Each triangle has four: those of its edges, and its own. */
static Point middle_at(const OrrGeometry *geometry, size_t middle) {
    static const float weights[4][3] = {
        {0.5F, 0.5F, 0}, {0, 0.5F, 0.5F}, {0.5F, 0, 0.5F}, {1 / 3.0F, 1 / 3.0F, 1 / 3.0F}};
    return point_at(geometry, geometry->indices + middle / 4 * 3, weights[middle % 4], 3);
}

static float area_of(const OrrGeometry *g, const uint32_t triangle[3]) {
    vec3 a, b, normal;
    glm_vec3_sub(g->positions[triangle[1]], g->positions[triangle[0]], a);
    glm_vec3_sub(g->positions[triangle[2]], g->positions[triangle[0]], b);
    glm_vec3_cross(a, b, normal);
    return glm_vec3_norm(normal) / 2;
}

/* The weights of the triangle's point that is nearest to `p`, and its squared distance. */
static float nearest_point(const OrrGeometry *g, const uint32_t triangle[3], float p[3],
                           float weights[3]) {
    vec3 edges[3], offsets[3], normal;
    for (int i = 0; i < 3; i++) {
        glm_vec3_sub(g->positions[triangle[(i + 1) % 3]], g->positions[triangle[i]], edges[i]);
        glm_vec3_sub(p, g->positions[triangle[i]], offsets[i]);
    }
    glm_vec3_cross(edges[0], edges[1], normal);
    float size = glm_vec3_norm2(normal), least = INFINITY, inside[3];
    for (int i = 0; i < 3; i++) {
        vec3 across;
        glm_vec3_cross(edges[i], offsets[i], across);
        inside[(i + 2) % 3] = size > 0 ? glm_vec3_dot(across, normal) / size : -1;
        if (inside[(i + 2) % 3] >= 0)
            continue;
        float length = glm_vec3_norm2(edges[i]);
        float along = length > 0 ? glm_clamp_zo(glm_vec3_dot(offsets[i], edges[i]) / length) : 0;
        glm_vec3_scale(edges[i], along, across);
        float distance = distance2(across, offsets[i], 3);
        if (distance < least) {
            least = distance;
            weights[i] = 1 - along, weights[(i + 1) % 3] = along, weights[(i + 2) % 3] = 0;
        }
    }
    if (least < INFINITY)
        return least;
    glm_vec3_copy(inside, weights);
    float height = glm_vec3_dot(offsets[0], normal);
    return height * height / size;
}

/* How far along the triangle the image must move for its UV to change by `from` - `to`, squared.
 * A triangle cannot show a mistake that is larger than itself. */
static float image_slide(const OrrGeometry *g, float (*uvs)[2], const uint32_t triangle[3],
                         const float from[2], const float to[2]) {
    if (distance2(from, to, 2) < 1e-11F)
        return 0;
    vec3 edges[2], slide = {0};
    vec2 spans[2], change = {from[0] - to[0], from[1] - to[1]};
    for (int i = 0; i < 2; i++) {
        glm_vec3_sub(g->positions[triangle[i + 1]], g->positions[triangle[0]], edges[i]);
        glm_vec2_sub(uvs[triangle[i + 1]], uvs[triangle[0]], spans[i]);
    }
    float size = fmaxf(fmaxf(glm_vec3_norm2(edges[0]), glm_vec3_norm2(edges[1])),
                       distance2(edges[0], edges[1], 3));
    float area = glm_vec2_cross(spans[0], spans[1]);
    if (area == 0)
        return size;
    add_scaled(slide, edges[0], glm_vec2_cross(change, spans[1]) / area, 3);
    add_scaled(slide, edges[1], glm_vec2_cross(spans[0], change) / area, 3);
    return fminf(glm_vec3_norm2(slide), size);
}

static void try_triangle(Comparison *c, Point *point, uint32_t number, Pair *best) {
    const OrrGeometry *g = c->other;
    const uint32_t *triangle = g->indices + (size_t)number * 3;
    float weights[3] = {0}, distance = nearest_point(g, triangle, point->position, weights);
    best->surface = ORR_MIN(distance, best->surface);
    if (!(distance < best->cost))
        return;
    Point there = point_at(g, triangle, weights, 3);
    Pair pair = {.surface = best->surface,
                 .image = image_slide(g, g->uvs, triangle, point->uvs[0], there.uvs[0])};
    if (g->uvs2)
        pair.image =
            fmaxf(pair.image, image_slide(g, g->uvs2, triangle, point->uvs[1], there.uvs[1]));
    for (int i = 0; i < SHADES; i++)
        pair.shades[i] = distance2(point->shades[i], there.shades[i], 4) / c->slopes[i];
    pair.cost = distance + LOOKS_WEIGHT * (pair.image + pair.shades[NORMAL] + pair.shades[COLOR]);
    pair.image += distance;
    if (pair.cost < best->cost) {
        *best = pair;
        c->last_triangle = number;
    }
}

static float box_distance2(const OrrBox *box, const float point[3]) {
    float sum = 0;
    for (int i = 0; i < 3; i++) {
        float above = ORR_MAX(point[i], box->min[i]), gap = ORR_MIN(above, box->max[i]) - point[i];
        sum += gap * gap;
    }
    return sum;
}

/* To its box, which is far quicker to find. */
static float least_distance2(const OrrGeometry *g, uint32_t number, const float point[3]) {
    const uint32_t *triangle = g->indices + (size_t)number * 3;
    const float *a = g->positions[triangle[0]], *b = g->positions[triangle[1]],
                *c = g->positions[triangle[2]];
    OrrBox box;
    for (int i = 0; i < 3; i++) {
        box.min[i] = ORR_MIN(ORR_MIN(a[i], b[i]), c[i]);
        box.max[i] = ORR_MAX(ORR_MAX(a[i], b[i]), c[i]);
    }
    return box_distance2(&box, point);
}

static void search(Comparison *c, Point *point, const OrrBvhNode *node, Pair *best) {
    c->steps_left -= node->count;
    for (uint32_t i = 0; i < node->count; i++) {
        uint32_t number = c->tree->triangles[node->first + i];
        if (number != c->last_triangle &&
            least_distance2(c->other, number, point->position) < best->cost)
            try_triangle(c, point, number, best);
    }
    if (node->count || c->steps_left-- < 0)
        return;
    const OrrBvhNode *children = &c->tree->nodes[node->first];
    float gaps[2] = {box_distance2(&children[0].box, point->position),
                     box_distance2(&children[1].box, point->position)};
    for (int i = 0, nearer = gaps[1] < gaps[0]; i < 2; i++)
        if (gaps[i ^ nearer] < best->cost)
            search(c, point, &children[i ^ nearer], best);
}

static float bin_top(const Comparison *c, int bin) {
    return c->span * exp2f(-(float)bin / BINS_PER_OCTAVE);
}

/* `area` is how much of its surface the point stands for. */
static void compare_point(Comparison *c, Point point, float area) {
    Pair best = {INFINITY, INFINITY, INFINITY, {INFINITY, INFINITY}};
    try_triangle(c, &point, c->last_triangle, &best);
    search(c, &point, c->tree->nodes, &best);
    c->surface = fmaxf(c->surface, best.surface);
    float bin = log2f(c->span / sqrtf(best.image)) * BINS_PER_OCTAVE;
    c->moved[(int)fminf(fmaxf(bin, 0), BINS - 1)] += area;
    c->area += area;
    for (int i = 0; i < SHADES; i++)
        c->shades[i] += (double)best.shades[i] * area;
}

/* Finds the slopes, and returns the area around each vertex, which the caller frees. Nothing counts
 * as flatter than the bounding sphere, or any change to a plain one would be infinite. */
static float *sample_surface(const OrrGeometry *g, float slopes[SHADES]) {
    float *areas = orr_alloc(g->vertex_count, sizeof *areas);
    double total = 0, sums[SHADES] = {0};
    Point *points = orr_alloc(g->vertex_count, sizeof *points);
    for (size_t v = 0; v < g->vertex_count; v++)
        points[v] = vertex_at(g, v);
    for (const uint32_t *t = g->indices; t < g->indices + g->index_count; t += 3) {
        float area = area_of(g, t), lengths = 0, changes[SHADES] = {0};
        for (int i = 0; i < 3; i++) {
            const Point *a = &points[t[i]], *b = &points[t[(i + 1) % 3]];
            areas[t[i]] += area / 3;
            lengths += distance2(a->position, b->position, 3);
            for (int s = 0; s < SHADES; s++)
                changes[s] += distance2(a->shades[s], b->shades[s], 4);
        }
        total += area;
        for (int s = 0; s < SHADES && lengths > 0; s++)
            sums[s] += area * sqrtf(changes[s] / lengths);
    }
    for (int s = 0; s < SHADES; s++)
        slopes[s] = powf(fmaxf(total > 0 ? (float)(sums[s] / total) : 0, 1 / g->radius), 2);
    free(points);
    return areas;
}

/* A faceted mesh turns only between its triangles, which shows once their normals are shared. */
static float slope_of_facets(const OrrGeometry *g) {
    OrrGeometry smooth = *g;
    OrrMap firsts = {0}; /* By the hash of a position: the first vertex there, plus 1. */
    smooth.normals = orr_alloc(g->vertex_count, sizeof *smooth.normals);
    smooth.indices = orr_alloc(g->index_count, sizeof *smooth.indices);
    for (uint32_t i = 0; i < g->index_count; i++) {
        uint32_t v = g->indices[i];
        uint64_t *first = orr_map_at(&firsts, orr_hash_bytes(0, g->positions[v], sizeof(vec3)));
        *first = *first ? *first : v + 1;
        smooth.indices[i] = (uint32_t)*first - 1;
        add_scaled(smooth.normals[*first - 1], g->normals[v], 1, 3);
    }
    float slopes[SHADES];
    free(sample_surface(&smooth, slopes));
    free(smooth.normals);
    free(smooth.indices);
    orr_map_free(&firsts);
    return slopes[NORMAL];
}

static bool is_faceted(const OrrGeometry *g) {
    for (uint32_t i = 0; i < g->index_count; i++)
        if (distance2(g->normals[g->indices[i]], g->normals[g->indices[i - i % 3]], 3) > 1e-6F)
            return false;
    return true;
}

/* The area around each middle. An edge that two triangles share is measured once. */
static float *sample_middles(const OrrGeometry *g) {
    float *areas = orr_alloc(g->index_count / 3, sizeof(float[4]));
    OrrMap firsts = {0}; /* By an edge's vertices: its first middle, plus 1. */
    for (size_t number = 0; number < g->index_count / 3; number++) {
        const uint32_t *t = g->indices + number * 3;
        float area = areas[number * 4 + 3] = area_of(g, t) / 4;
        for (size_t i = 0; i < 3; i++) {
            uint64_t a = t[i], b = t[(i + 1) % 3];
            uint64_t *first = orr_map_at(&firsts, ORR_MIN(a, b) << 32 | ORR_MAX(a, b));
            *first = *first ? *first : number * 4 + i + 1;
            areas[*first - 1] += area;
        }
    }
    orr_map_free(&firsts);
    return areas;
}

static void compare_runs(void *user, size_t begin, size_t end) {
    Side *side = user;
    for (size_t run = begin; run < end; run++) {
        Comparison c = side->runs[run];
        int64_t steps = c.steps_left = atomic_load(&side->steps_left);
        size_t last = ORR_MIN((run + 1) * POINTS_PER_RUN, side->count);
        for (size_t i = run * POINTS_PER_RUN; i < last && c.steps_left > 0; i++)
            if (side->areas[i] > 0)
                compare_point(&c, side->point(side->geometry, i), side->areas[i]);
        atomic_fetch_sub(&side->steps_left, steps - c.steps_left);
        side->runs[run] = c;
    }
}

/* Leaves this side's sums in `c`, and frees its areas. False if it ran out of steps. */
static bool compare_side(Comparison *c, Side *side, OrrAsset *other, OrrJobs *jobs) {
    c->other = &other->geometry;
    c->tree = orr_triangle_tree(other);
    c->area = c->shades[NORMAL] = c->shades[COLOR] = 0;
    memset(c->moved, 0, sizeof c->moved);
    atomic_init(&side->steps_left, c->steps_left + (int64_t)side->count * STEPS_PER_POINT);
    size_t count = (side->count + POINTS_PER_RUN - 1) / POINTS_PER_RUN;
    side->runs = orr_alloc(count, sizeof *side->runs);
    for (size_t i = 0; i < count; i++)
        side->runs[i] = *c;
    orr_jobs_for(jobs, count, 1, compare_runs, side);
    for (const Comparison *run = side->runs; run < side->runs + count; run++) {
        c->surface = fmaxf(c->surface, run->surface);
        c->area += run->area;
        for (int i = 0; i < SHADES; i++)
            c->shades[i] += run->shades[i];
        for (int i = 0; i < BINS; i++)
            c->moved[i] += run->moved[i];
    }
    free(side->runs);
    free(side->areas);
    c->steps_left = atomic_load(&side->steps_left);
    return c->steps_left > 0;
}

static float image_of(const Comparison *c) {
    double area = 0;
    for (int bin = 0; bin < BINS - 1; bin++) {
        area += c->moved[bin];
        if (area > SPECKS * powf(bin_top(c, bin + 1), 2))
            return bin_top(c, bin);
    }
    return 0;
}

static double shading_of(const Comparison *c) {
    return c->area > 0 ? sqrt(fmax(c->shades[NORMAL], c->shades[COLOR]) / c->area) : INFINITY;
}

bool orr_mesh_difference(OrrAsset *fine, OrrAsset *coarse, OrrJobs *jobs, OrrMeshDifference *out) {
    Comparison c = {.span = 2 * fine->geometry.radius};
    const OrrGeometry *g = &fine->geometry;
    Side vertices = {.geometry = g,
                     .point = vertex_at,
                     .count = g->vertex_count,
                     .areas = sample_surface(g, c.slopes)};
    if (is_faceted(g))
        c.slopes[NORMAL] = slope_of_facets(g);
    if (!compare_side(&c, &vertices, coarse, jobs))
        return false;
    double shading = shading_of(&c);
    float image = image_of(&c);

    g = &coarse->geometry;
    Side middles = {.geometry = g,
                    .point = middle_at,
                    .count = (size_t)g->index_count / 3 * 4,
                    .areas = sample_middles(g)};
    if (!compare_side(&c, &middles, fine, jobs))
        return false;
    *out = (OrrMeshDifference){sqrtf(c.surface), fmaxf(image, image_of(&c)),
                               (float)fmax(shading, shading_of(&c))};
    return true;
}
