/* The rule: vertices that agree in position, normal and UV are one. Around each, the triangles that
 * share edges and are alike in being mirrored or not form a fan. A fan's tangent is the mean of its
 * triangles' directions of u, each laid in the normal's plane and weighted by its angle there. */
#include "asset/mesh/geometry.h"
#include "core/memory.h"

#include <cglm/cglm.h>
#include <math.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SPLITS_PER_VERTEX = 3 }; /* On average. It bounds the memory that a mesh can cause. */

/* A triangle at the vertex in hand. The first of a fan stands for all of it. */
typedef struct Wedge {
    uint32_t corner, fan;
    uint32_t split;   /* The last vertex that was added for the fan, or 0. */
    float tangent[4]; /* A weighted sum, and the handedness: 0 if the UVs give no direction. */
} Wedge;

typedef struct Split {
    uint32_t origin;
    float tangent[4];
} Split;

typedef struct Maker {
    OrrGeometry *geometry;
    uint32_t *welded;  /* By corner. */
    uint32_t *moved;   /* By corner: the added vertex that it is to use, or 0. */
    uint32_t *leaving; /* By welded vertex: the last wedge whose first edge led there. */
    ORR_ARRAY(Wedge) wedges;
    ORR_ARRAY(Split) splits;
} Maker;

static uint32_t next_corner(uint32_t corner, uint32_t step) {
    return corner - corner % 3 + (corner + step) % 3;
}

/* Double precision lets a mesh be any size. */
static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* Returns the length that is left. */
static double flatten(double vector[3], const double normal[3]) {
    double height = dot(vector, normal);
    for (int i = 0; i < 3; i++)
        vector[i] -= height * normal[i];
    return sqrt(dot(vector, vector));
}

static void measure_wedge(const OrrGeometry *g, uint32_t corner, float out[4]) {
    uint32_t v = g->indices[corner];
    double normal[3] = {g->normals[v][0], g->normals[v][1], g->normals[v][2]};
    double outward[3] = {normal[0], normal[1], normal[2]}, edges[2][3], du[2], dv[2];
    for (uint32_t e = 0; e < 2; e++) {
        uint32_t other = g->indices[next_corner(corner, e + 1)];
        du[e] = (double)g->uvs[other][0] - g->uvs[v][0];
        dv[e] = (double)g->uvs[other][1] - g->uvs[v][1];
        for (int i = 0; i < 3; i++) {
            edges[e][i] = (double)g->positions[other][i] - g->positions[v][i];
            outward[i] += g->normals[other][i];
        }
    }
    double area = du[0] * dv[1] - du[1] * dv[0], across[3], face[3];
    for (int i = 0; i < 3; i++)
        across[i] = (edges[0][i] * dv[1] - edges[1][i] * dv[0]) * (area < 0 ? -1 : 1);
    cross(edges[0], edges[1], face);
    double length = flatten(across, normal);
    double sides = flatten(edges[0], normal) * flatten(edges[1], normal);
    if (area == 0 || !(length > 0) || !(sides > 0) || dot(face, face) == 0)
        return;
    double angle = acosf((float)ORR_CLAMP(dot(edges[0], edges[1]) / sides, -1, 1));
    for (int i = 0; i < 3; i++)
        out[i] = (float)(across[i] / length * angle);
    /* v grows down the image, so an unmirrored triangle has a negative area. */
    out[3] = (area < 0) == (dot(face, outward) >= 0) ? 1 : -1;
}

static Wedge *fan_of(Wedge *wedges, uint32_t at) {
    while (wedges[at].fan != at)
        at = wedges[at].fan = wedges[wedges[at].fan].fan;
    return &wedges[at];
}

static void join_fans(Maker *maker) {
    Wedge *wedges = maker->wedges.items;
    for (uint32_t i = 0; i < maker->wedges.count; i++)
        maker->leaving[maker->welded[next_corner(wedges[i].corner, 1)]] = i;
    for (uint32_t i = 0; i < maker->wedges.count; i++) {
        uint32_t end = maker->welded[next_corner(wedges[i].corner, 2)], other = maker->leaving[end];
        if (other >= maker->wedges.count ||
            maker->welded[next_corner(wedges[other].corner, 1)] != end)
            continue; /* That was noted for an earlier vertex. */
        Wedge *a = fan_of(wedges, i), *b = fan_of(wedges, other);
        if (a == b || a->tangent[3] * b->tangent[3] < 0)
            continue;
        glm_vec3_add(a->tangent, b->tangent, a->tangent);
        a->tangent[3] = a->tangent[3] != 0 ? a->tangent[3] : b->tangent[3];
        b->fan = a->fan;
    }
}

static void give_tangent(Maker *maker, uint32_t corner, Wedge *fan) {
    OrrGeometry *g = maker->geometry;
    uint32_t v = g->indices[corner];
    float *held = g->tangents[v];
    Split split = {.origin = v};
    memcpy(split.tangent, fan->tangent, sizeof split.tangent);
    if (fan->tangent[3] == 0 || !orr_normalize(split.tangent, 3))
        return;
    if (held[3] == 0)
        memcpy(held, split.tangent, sizeof split.tangent);
    if (held[3] == split.tangent[3] && glm_vec3_distance2(held, split.tangent) < 1e-8F)
        return;
    if (!fan->split || maker->splits.items[fan->split - g->vertex_count].origin != v) {
        if (maker->splits.count >= (size_t)g->vertex_count * MOST_SPLITS_PER_VERTEX)
            return;
        fan->split = g->vertex_count + (uint32_t)maker->splits.count;
        ORR_PUSH(maker->splits, split);
    }
    maker->moved[corner] = fan->split;
}

static void finish_vertex(Maker *maker, const uint32_t *corners, uint32_t count) {
    maker->wedges.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        Wedge wedge = {.corner = corners[i], .fan = i};
        measure_wedge(maker->geometry, corners[i], wedge.tangent);
        ORR_PUSH(maker->wedges, wedge);
    }
    join_fans(maker);
    for (uint32_t i = 0; i < count; i++)
        give_tangent(maker, corners[i], fan_of(maker->wedges.items, i));
}

/* Returns how many vertices are left. */
static size_t weld(const OrrGeometry *g, uint32_t *welded) {
    const struct meshopt_Stream streams[] = {{g->positions, sizeof(float[3]), sizeof(float[3])},
                                             {g->normals, sizeof(float[3]), sizeof(float[3])},
                                             {g->uvs, sizeof(float[2]), sizeof(float[2])}};
    uint32_t *places = orr_alloc(g->vertex_count, sizeof *places);
    size_t count = meshopt_generateVertexRemapMulti(places, g->indices, g->index_count,
                                                    g->vertex_count, streams, ORR_COUNT(streams));
    meshopt_remapIndexBuffer(welded, g->indices, g->index_count, places);
    free(places);
    return count;
}

static void add_splits(const Maker *maker) {
    OrrGeometry *g = maker->geometry;
    uint32_t old = g->vertex_count, count = old + (uint32_t)maker->splits.count;
    uint32_t *picks = orr_alloc(count, sizeof *picks);
    for (uint32_t v = 0; v < count; v++)
        picks[v] = v < old ? v : maker->splits.items[v - old].origin;
    orr_geometry_pick_vertices(g, picks, count);
    for (uint32_t v = old; v < count; v++)
        memcpy(g->tangents[v], maker->splits.items[v - old].tangent, sizeof *g->tangents);
    for (uint32_t i = 0; i < g->index_count; i++)
        g->indices[i] = maker->moved[i] ? maker->moved[i] : g->indices[i];
    g->split_count = count - old;
    memmove(picks, picks + old, g->split_count * sizeof *picks);
    g->split_origins = orr_realloc(picks, g->split_count, sizeof *picks);
}

static void follow_uvs(OrrGeometry *g) {
    Maker maker = {.geometry = g,
                   .welded = orr_alloc(g->index_count, sizeof(uint32_t)),
                   .moved = orr_alloc(g->index_count, sizeof(uint32_t))};
    size_t count = weld(g, maker.welded);
    maker.leaving = orr_alloc(count, sizeof *maker.leaving);
    uint32_t *starts = orr_alloc(count + 1, sizeof *starts); /* In `corners`, by welded vertex. */
    uint32_t *corners = orr_alloc(g->index_count, sizeof *corners);
    for (uint32_t i = 0; i < g->index_count; i++)
        starts[maker.welded[i]]++;
    for (size_t v = 0; v < count; v++)
        starts[v + 1] += starts[v];
    for (uint32_t i = g->index_count; i-- > 0;)
        corners[--starts[maker.welded[i]]] = i;
    for (size_t v = 0; v < count; v++)
        finish_vertex(&maker, corners + starts[v], starts[v + 1] - starts[v]);
    if (maker.splits.count)
        add_splits(&maker);
    free(starts);
    free(corners);
    free(maker.welded);
    free(maker.moved);
    free(maker.leaving);
    free(maker.wedges.items);
    free(maker.splits.items);
}

/* Lengyel's sum over each vertex's triangles, which is far quicker, and splits none. */
static void sum_uvs(OrrGeometry *g) {
    for (const uint32_t *at = g->indices; at < g->indices + g->index_count; at += 3) {
        vec3 edges[2], across, face;
        float du[2], dv[2];
        for (int e = 0; e < 2; e++) {
            glm_vec3_sub(g->positions[at[e + 1]], g->positions[at[0]], edges[e]);
            du[e] = g->uvs[at[e + 1]][0] - g->uvs[at[0]][0];
            dv[e] = g->uvs[at[e + 1]][1] - g->uvs[at[0]][1];
        }
        float area = du[0] * dv[1] - du[1] * dv[0];
        for (int i = 0; i < 3; i++)
            across[i] = (edges[0][i] * dv[1] - edges[1][i] * dv[0]) * (area < 0 ? -1.0F : 1.0F);
        glm_vec3_cross(edges[0], edges[1], face);
        for (int c = 0; area != 0 && c < 3; c++) {
            glm_vec3_add(g->tangents[at[c]], across, g->tangents[at[c]]);
            g->tangents[at[c]][3] =
                (area < 0) == (glm_vec3_dot(face, g->normals[at[c]]) >= 0) ? 1 : -1;
        }
    }
    for (uint32_t v = 0; v < g->vertex_count; v++) {
        float *tangent = g->tangents[v];
        glm_vec3_muladds(g->normals[v], -glm_vec3_dot(g->normals[v], tangent), tangent);
        if (!orr_all_finite(tangent, 3) || !orr_normalize(tangent, 3))
            tangent[3] = 0;
    }
}

void orr_geometry_make_tangents(OrrGeometry *geometry) {
    geometry->tangents = orr_alloc(geometry->vertex_count, sizeof *geometry->tangents);
    if (geometry->uvs && geometry->mode == ORR_DRAW_TRIANGLES && geometry->index_count)
        (geometry->is_dynamic || geometry->has_plain_material ? sum_uvs : follow_uvs)(geometry);
    for (uint32_t v = 0; v < geometry->vertex_count; v++) {
        float *tangent = geometry->tangents[v], *normal = geometry->normals[v];
        if (tangent[3] != 0)
            continue;
        /* The UVs give no direction, so any will do. */
        glm_vec3_cross(fabsf(normal[1]) < 0.9F ? GLM_YUP : GLM_ZUP, normal, tangent);
        if (!orr_normalize(tangent, 3))
            tangent[0] = 1;
        tangent[3] = 1;
    }
}
