#include "asset/mesh/geometry.h"
#include "core/hash.h"
#include "core/memory.h"

#include <cglm/cglm.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One corner of a triangle. The sums are in double precision, so that a mesh may be any size. */
typedef struct Corner {
    double edges[2][3]; /* To the other two vertices, in winding order. */
    double normal[3];   /* Of length 1, or zero if the triangle has no area. */
    double area;        /* Twice the triangle's. */
    /* Weighting by angle makes the result independent of how faces were cut into triangles. */
    float angle;
} Corner;

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static double normalize(double vector[3]) {
    double length = sqrt(dot(vector, vector)), scale = length > 0 ? 1 / length : 0;
    for (int i = 0; i < 3; i++)
        vector[i] *= scale;
    return length;
}

/* atan2 for a sine above 0, by Abramowitz and Stegun's 4.4.49: as exact as a float, and quicker. */
static inline float angle_of(double sine, double cosine) {
    static const float terms[] = {0.0028662257F,  -0.0161657367F, 0.0429096138F,
                                  -0.0752896400F, 0.1065626393F,  -0.1420889944F,
                                  0.1999355085F,  -0.3333314528F, 1};
    bool is_steep = sine > fabs(cosine);
    float ratio = (float)(is_steep ? cosine / sine : sine / cosine), sum = 0;
    for (size_t i = 0; i < ORR_COUNT(terms); i++)
        sum = sum * ratio * ratio + terms[i];
    return is_steep ? (float)ORR_PI / 2 - sum * ratio
                    : sum * ratio + (cosine < 0 ? (float)ORR_PI : 0);
}

static inline Corner corner_at(const OrrGeometry *geometry, uint32_t index) {
    const uint32_t *triangle = geometry->indices + (index - index % 3);
    const float *at = geometry->positions[triangle[index % 3]];
    Corner corner = {0};
    for (uint32_t e = 0; e < 2; e++)
        for (int i = 0; i < 3; i++)
            corner.edges[e][i] =
                (double)geometry->positions[triangle[(index + 1 + e) % 3]][i] - at[i];
    const double *a = corner.edges[0], *b = corner.edges[1];
    for (int i = 0; i < 3; i++)
        corner.normal[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    corner.area = normalize(corner.normal);
    corner.angle = corner.area > 0 ? angle_of(corner.area, dot(a, b)) : 0;
    return corner;
}

/* Three angles add up to half a turn, so two give the third. */
static void add_face_normal(OrrGeometry *geometry, uint32_t index) {
    Corner corner = corner_at(geometry, index);
    const double *a = corner.edges[0], *b = corner.edges[1];
    if (corner.area == 0)
        return;
    float second = angle_of(corner.area, dot(a, a) - dot(a, b));
    const float angles[] = {corner.angle, second, (float)ORR_PI - corner.angle - second};
    for (uint32_t c = 0; c < 3; c++)
        for (int i = 0; i < 3; i++)
            geometry->normals[geometry->indices[index + c]][i] +=
                (float)corner.normal[i] * ORR_MAX(angles[c], 1e-7F);
}

void orr_geometry_make_normals(OrrGeometry *geometry) {
    geometry->normals = orr_alloc(geometry->vertex_count, sizeof *geometry->normals);
    for (uint32_t i = 0; geometry->mode == ORR_DRAW_TRIANGLES && i < geometry->index_count; i += 3)
        add_face_normal(geometry, i);
    for (uint32_t v = 0; v < geometry->vertex_count; v++)
        if (!orr_normalize(geometry->normals[v], 3))
            geometry->normals[v][1] = 1;
}

static void measure(OrrGeometry *geometry) {
    OrrBox box = geometry->vertex_count ? orr_box_empty : (OrrBox){0};
    for (uint32_t v = 0; v < geometry->vertex_count; v++)
        orr_box_add(&box, geometry->positions[v]);
    double farthest = 0;
    for (uint32_t v = 0; v < geometry->vertex_count; v++) {
        double offset[3];
        for (int i = 0; i < 3; i++)
            offset[i] = geometry->positions[v][i] - ((double)box.min[i] + box.max[i]) / 2;
        farthest = ORR_MAX(farthest, dot(offset, offset));
    }
    geometry->bounds = box;
    geometry->radius = (float)fmin(sqrt(farthest), FLT_MAX);
}

static OrrBox *empty_boxes(size_t count) {
    OrrBox *boxes = orr_alloc(count, sizeof *boxes);
    for (size_t i = 0; i < count; i++)
        boxes[i] = orr_box_empty;
    return boxes;
}

static void measure_joints(OrrGeometry *geometry) {
    geometry->joint_count = 1;
    for (uint32_t v = 0; v < geometry->vertex_count; v++)
        for (int i = 0; i < 4; i++)
            geometry->joint_count = ORR_MAX(geometry->joint_count, geometry->joints[v][i] + 1U);
    geometry->joint_bounds = empty_boxes(geometry->joint_count);
    for (uint32_t v = 0; v < geometry->vertex_count; v++)
        for (int i = 0; i < 4; i++)
            if (geometry->weights[v][i] > 0)
                orr_box_add(&geometry->joint_bounds[geometry->joints[v][i]],
                            geometry->positions[v]);
}

static void measure_targets(OrrGeometry *geometry) {
    geometry->target_bounds = empty_boxes(geometry->target_count);
    for (size_t target = 0; target < geometry->target_count; target++)
        for (uint32_t v = 0; v < geometry->vertex_count; v++)
            orr_box_add(&geometry->target_bounds[target],
                        geometry->target_positions[target * geometry->vertex_count + v]);
}

/* Frees `old`, which holds `layers` runs of one element for each vertex, and returns the same with
 * one for each of the `count` picks. */
static void *gather(const OrrGeometry *geometry, void *old, size_t size, size_t layers,
                    const uint32_t *picks, size_t count) {
    if (!old)
        return NULL;
    char *picked = orr_alloc(layers * count, size), *to = picked;
    for (size_t layer = 0; layer < layers; layer++)
        for (size_t i = 0; i < count; i++, to += size)
            memcpy(to, (char *)old + (layer * geometry->vertex_count + picks[i]) * size, size);
    free(old);
    return picked;
}

void orr_geometry_pick_vertices(OrrGeometry *geometry, const uint32_t *picks, uint32_t count) {
    OrrGeometry *g = geometry;
    size_t targets = g->target_count;
    g->positions = gather(g, g->positions, sizeof *g->positions, 1, picks, count);
    g->normals = gather(g, g->normals, sizeof *g->normals, 1, picks, count);
    g->uvs = gather(g, g->uvs, sizeof *g->uvs, 1, picks, count);
    g->uvs2 = gather(g, g->uvs2, sizeof *g->uvs2, 1, picks, count);
    g->tangents = gather(g, g->tangents, sizeof *g->tangents, 1, picks, count);
    g->colors = gather(g, g->colors, sizeof *g->colors, 1, picks, count);
    g->joints = gather(g, g->joints, sizeof *g->joints, 1, picks, count);
    g->weights = gather(g, g->weights, sizeof *g->weights, 1, picks, count);
    g->target_positions = gather(g, g->target_positions, sizeof(float[3]), targets, picks, count);
    g->target_normals = gather(g, g->target_normals, sizeof(float[3]), targets, picks, count);
    g->target_tangents = gather(g, g->target_tangents, sizeof(float[3]), targets, picks, count);
    g->vertex_count = count;
}

/* Each target's normals are those of the faces as that target alone leaves them. */
static void make_target_normals(OrrGeometry *geometry) {
    size_t count = geometry->vertex_count;
    OrrGeometry moved = {.positions = orr_alloc(count, sizeof *moved.positions),
                         .indices = geometry->indices};
    geometry->target_normals = orr_alloc(geometry->target_count * count, sizeof(float[3]));
    for (size_t first = 0; first < geometry->target_count * count; first += count) {
        for (size_t v = 0; v < count; v++)
            glm_vec3_add(geometry->positions[v], geometry->target_positions[first + v],
                         moved.positions[v]);
        for (uint32_t v = 0; v < count; v++) {
            Corner corner = corner_at(&moved, v);
            for (int i = 0; i < 3 && corner.angle > 0; i++)
                geometry->target_normals[first + v][i] =
                    (float)corner.normal[i] - geometry->normals[v][i];
        }
    }
    free(moved.positions);
}

void orr_geometry_make_flat(OrrGeometry *geometry) {
    OrrGeometry *g = geometry;
    orr_geometry_pick_vertices(g, g->indices, g->index_count);
    for (uint32_t i = 0; i < g->index_count; i++)
        g->indices[i] = i;
    orr_geometry_make_normals(g);
    if (g->target_count)
        make_target_normals(g);
}

void orr_geometry_finish(OrrGeometry *geometry) {
    bool has_surface = geometry->thickness == 0;
    if (has_surface && !geometry->normals)
        orr_geometry_make_normals(geometry);
    if (has_surface && !geometry->tangents)
        orr_geometry_make_tangents(geometry);
    if ((geometry->lacked_uvs = !geometry->uvs) && has_surface)
        geometry->uvs = orr_alloc(geometry->vertex_count, sizeof *geometry->uvs);
    measure(geometry);
    if (geometry->joints)
        measure_joints(geometry);
    if (geometry->target_count)
        measure_targets(geometry);
}

void orr_geometry_morph(const OrrGeometry *geometry, const float *weights, uint32_t vertex,
                        float position[3], float normal[3]) {
    glm_vec3_copy(geometry->positions[vertex], position);
    if (normal)
        glm_vec3_copy(geometry->normals[vertex], normal);
    for (size_t target = 0; weights && target < geometry->target_count; target++) {
        size_t at = target * geometry->vertex_count + vertex;
        if (weights[target] == 0)
            continue;
        glm_vec3_muladds(geometry->target_positions[at], weights[target], position);
        if (normal && geometry->target_normals)
            glm_vec3_muladds(geometry->target_normals[at], weights[target], normal);
    }
}

/* Rounded, since the two sides of a seam may differ in their last bits. */
static uint64_t hash_of_place(const OrrGeometry *geometry, const float place[3]) {
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++)
        hash = orr_hash_mix(hash, (uint64_t)llrint((double)(place[i] - geometry->bounds.min[i]) /
                                                   geometry->radius * 100003));
    return hash;
}

/* It is closed if every edge has a twin that runs the other way, and then their hashes cancel. */
bool orr_geometry_is_solid(const OrrGeometry *geometry) {
    if (geometry->mode != ORR_DRAW_TRIANGLES || geometry->is_dynamic || !isnormal(geometry->radius))
        return false;
    uint64_t balance = 0;
    double volume = 0;
    for (const uint32_t *at = geometry->indices; at < geometry->indices + geometry->index_count;
         at += 3) {
        vec3 corners[3], across;
        uint64_t hashes[3];
        for (int i = 0; i < 3; i++) {
            hashes[i] = hash_of_place(geometry, geometry->positions[at[i]]);
            glm_vec3_sub(geometry->positions[at[i]], (float *)geometry->bounds.min, corners[i]);
        }
        for (int i = 0; i < 3; i++)
            balance += orr_hash_mix(hashes[i] * 3, hashes[(i + 1) % 3]) -
                       orr_hash_mix(hashes[(i + 1) % 3] * 3, hashes[i]);
        glm_vec3_cross(corners[0], corners[1], across);
        volume += glm_vec3_dot(across, corners[2]);
    }
    return balance == 0 && volume > 0;
}

size_t orr_geometry_size(const OrrGeometry *geometry) {
    size_t surface = sizeof *geometry->normals + sizeof *geometry->uvs + sizeof *geometry->tangents;
    size_t vertex = sizeof *geometry->positions + (geometry->thickness == 0 ? surface : 0) +
                    (geometry->colors ? sizeof *geometry->colors : 0) +
                    (geometry->uvs2 ? sizeof *geometry->uvs2 : 0) +
                    (geometry->joints ? sizeof *geometry->joints + sizeof *geometry->weights : 0);
    size_t layers = 1U + (geometry->target_normals != NULL) + (geometry->target_tangents != NULL);
    vertex += layers * geometry->target_count * sizeof *geometry->target_positions;
    return geometry->vertex_count * vertex + geometry->index_count * sizeof *geometry->indices;
}

void orr_geometry_free(OrrGeometry *geometry) {
    free(geometry->positions);
    free(geometry->normals);
    free(geometry->uvs);
    free(geometry->tangents);
    free(geometry->colors);
    free(geometry->uvs2);
    free(geometry->indices);
    free(geometry->split_origins);
    free(geometry->joints);
    free(geometry->weights);
    free(geometry->joint_bounds);
    free(geometry->target_positions);
    free(geometry->target_normals);
    free(geometry->target_tangents);
    free(geometry->target_bounds);
    *geometry = (OrrGeometry){0};
}
