/* Meshes with fewer triangles, by meshoptimizer. */
#include "asset/mesh/geometry.h"
#include "core/memory.h"

#include <math.h>
#include <meshoptimizer.h>
#include <stdlib.h>

#if MESHOPTIMIZER_VERSION < 180
#define NO_OPTIONS_OR_ERROR NULL /* meshopt_simplify has no options yet. */
#else
#define NO_OPTIONS_OR_ERROR 0, NULL
#endif

static void *gather(const void *from, size_t size, const OrrGeometry *old, const uint32_t *places,
                    size_t count) {
    if (!from)
        return NULL;
    void *to = orr_alloc(count, size);
    meshopt_remapVertexBuffer(to, from, old->vertex_count, size, places);
    return to;
}

/* A geometry of just the vertices that `indices` use. It takes them. */
static OrrGeometry subset(const OrrGeometry *g, uint32_t *indices, size_t index_count,
                          bool keeps_normals) {
    uint32_t *places = orr_alloc(g->vertex_count, sizeof *places);
    meshopt_optimizeVertexCache(indices, indices, index_count, g->vertex_count);
    size_t count = meshopt_optimizeVertexFetchRemap(places, indices, index_count, g->vertex_count);
    meshopt_remapIndexBuffer(indices, indices, index_count, places);
    OrrGeometry out = {
        .vertex_count = (uint32_t)count,
        .index_count = (uint32_t)index_count,
        .positions = gather(g->positions, sizeof *g->positions, g, places, count),
        .normals = gather(keeps_normals ? g->normals : NULL, sizeof *g->normals, g, places, count),
        .uvs = gather(g->uvs, sizeof *g->uvs, g, places, count),
        .tangents =
            gather(keeps_normals ? g->tangents : NULL, sizeof *g->tangents, g, places, count),
        .colors = gather(g->colors, sizeof *g->colors, g, places, count),
        .uvs2 = gather(g->uvs2, sizeof *g->uvs2, g, places, count),
        .indices = orr_realloc(indices, index_count, sizeof *indices),
    };
    free(places);
    orr_geometry_finish(&out);
    return out;
}

/* The two sides of a seam that a formula makes differ by rounding, and would be simplified apart.
 */
static float *snap_positions(const OrrGeometry *g) {
    float *snapped = orr_alloc(g->vertex_count, sizeof *g->positions), step = g->radius * 0x1p-18F;
    for (size_t i = 0; i < (size_t)g->vertex_count * 3; i++)
        snapped[i] = rintf(g->positions[i / 3][i % 3] / step) * step + 0.0F; /* Never -0. */
    return snapped;
}

/* Simplifies as if vertices that agree in their first `attributes` were one. Returns how many
 * indices it wrote. */
static size_t collapse(const OrrGeometry *g, size_t attributes, size_t triangles, uint32_t *out) {
    float *snapped = snap_positions(g);
    const struct meshopt_Stream streams[] = {{snapped, sizeof(float[3]), sizeof(float[3])},
                                             {g->uvs, sizeof(float[2]), sizeof(float[2])},
                                             {g->normals, sizeof(float[3]), sizeof(float[3])}};
    uint32_t *places = orr_alloc(g->vertex_count, sizeof *places);
    size_t vertices = meshopt_generateVertexRemapMulti(places, g->indices, g->index_count,
                                                       g->vertex_count, streams, attributes);
    float *positions = gather(snapped, sizeof *g->positions, g, places, vertices);
    uint32_t *origins = orr_alloc(vertices, sizeof *origins);
    for (uint32_t i = 0; i < g->index_count; i++) {
        out[i] = places[g->indices[i]];
        origins[out[i]] = g->indices[i];
    }
    size_t count = meshopt_simplify(out, out, g->index_count, positions, vertices,
                                    sizeof *g->positions, triangles * 3, 0.1F, NO_OPTIONS_OR_ERROR);
    meshopt_remapIndexBuffer(out, out, count, origins);
    free(places);
    free(snapped);
    free(positions);
    free(origins);
    return count;
}

/* meshoptimizer keeps the seams where vertices differ, and a faceted mesh is nothing but seams. So
 * if it gets nowhere, it tries again with smooth normals, and then with no regard for UVs. */
bool orr_geometry_simplify(const OrrGeometry *geometry, size_t triangles, OrrGeometry *out) {
    uint32_t *indices = orr_alloc(geometry->index_count, sizeof *indices);
    for (size_t attributes = 3; attributes > 0; attributes--) {
        size_t count = collapse(geometry, attributes, triangles, indices);
        if (count > 0 && count <= (size_t)geometry->index_count / 3 * 2) {
            *out = subset(geometry, indices, count, attributes == 3);
            return true;
        }
    }
    free(indices);
    return false;
}
