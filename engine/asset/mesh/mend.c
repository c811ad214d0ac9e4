#include "asset/mesh/mend.h"
#include "core/memory.h"

#include <cglm/cglm.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CREASE 0.82F /* The cosine of 35 degrees, between a face and a smooth normal of its. */

static void drop_unused_vertices(OrrGeometry *geometry) {
    uint32_t *places = orr_alloc(geometry->vertex_count, sizeof *places), count = 0;
    uint32_t *picks = orr_alloc(geometry->vertex_count, sizeof *picks);
    for (uint32_t i = 0; i < geometry->index_count; i++)
        places[geometry->indices[i]] = 1;
    for (uint32_t v = 0; v < geometry->vertex_count; v++)
        if (places[v])
            picks[places[v] = count++] = v;
    for (uint32_t i = 0; count < geometry->vertex_count && i < geometry->index_count; i++)
        geometry->indices[i] = places[geometry->indices[i]];
    if (count < geometry->vertex_count)
        orr_geometry_pick_vertices(geometry, picks, count);
    free(places);
    free(picks);
}

static const char *drop_bad_elements(OrrGeometry *geometry) {
    const char *flaw = NULL;
    uint32_t kept = 0, corners = 3 - geometry->mode;
    bool is_finite =
        orr_all_finite((float *)geometry->positions, (size_t)geometry->vertex_count * 3);
    for (uint32_t i = 0; i + corners <= geometry->index_count; i += corners) {
        const char *own = NULL;
        for (uint32_t c = 0; c < corners; c++) {
            uint32_t vertex = geometry->indices[kept + c] = geometry->indices[i + c];
            if (vertex >= geometry->vertex_count)
                own = "an index names no vertex, so its face is left out";
            else if (!is_finite && !orr_all_finite(geometry->positions[vertex], 3))
                own = "a position is not a finite number, so its faces are left out";
        }
        kept += own ? 0 : corners;
        flaw = flaw ? flaw : own;
    }
    geometry->index_count = kept;
    drop_unused_vertices(geometry);
    return flaw;
}

/* Returns whether there were any. */
static bool replace_non_finite(void *array, size_t count, float instead) {
    float *values = array;
    if (!values || orr_all_finite(values, count))
        return false;
    for (size_t i = 0; i < count; i++)
        values[i] = isfinite(values[i]) ? values[i] : instead;
    return true;
}

/* Quantised directions are only roughly of length 1. Those that have none become zero. */
static size_t normalize_all(float *directions, size_t count, size_t stride, bool *has_nan) {
    size_t bad = 0;
    for (float *at = directions; at && at < directions + count * stride; at += stride) {
        bool is_finite = orr_all_finite(at, stride);
        *has_nan |= !is_finite;
        if (!is_finite || !orr_normalize(at, 3)) {
            memset(at, 0, stride * sizeof *at);
            bad++;
        }
    }
    return bad;
}

static void drop_tangents(OrrGeometry *geometry) {
    free(geometry->tangents);
    free(geometry->target_tangents);
    geometry->tangents = NULL;
    geometry->target_tangents = NULL;
}

static void mend_normals(OrrGeometry *geometry, bool *has_nan) {
    float(*given)[3] = geometry->normals;
    size_t bad = normalize_all((float *)given, geometry->vertex_count, 3, has_nan);
    if (!bad)
        return;
    geometry->normals = NULL;
    if (bad == geometry->vertex_count) {
        drop_tangents(geometry);
        free(geometry->target_normals);
        geometry->target_normals = NULL;
    } else {
        orr_geometry_make_normals(geometry);
        for (size_t v = 0; v < geometry->vertex_count; v++)
            if (glm_vec3_norm2(given[v]) > 0)
                glm_vec3_copy(given[v], geometry->normals[v]);
    }
    free(given);
}

static void mend_tangents(OrrGeometry *geometry, bool *has_nan) {
    size_t count = geometry->vertex_count;
    if (normalize_all((float *)geometry->tangents, count, 4, has_nan) > count / 10)
        drop_tangents(geometry);
    for (size_t v = 0; geometry->tangents && v < count; v++) {
        float *tangent = geometry->tangents[v];
        if (glm_vec3_norm2(tangent) == 0)
            tangent[fabsf(geometry->normals[v][0]) > 0.7F] = 1;
        tangent[3] = tangent[3] < 0 ? -1 : 1;
    }
}

const char *orr_geometry_mend(OrrGeometry *geometry) {
    OrrGeometry *g = geometry;
    const char *flaw = drop_bad_elements(g);
    size_t count = g->vertex_count, moved = count * g->target_count * 3;
    bool has_nan = replace_non_finite(g->uvs, count * 2, 0);
    has_nan |= replace_non_finite(g->uvs2, count * 2, 0);
    has_nan |= replace_non_finite(g->colors, count * 4, 1);
    has_nan |= replace_non_finite(g->target_positions, moved, 0);
    has_nan |= replace_non_finite(g->target_normals, moved, 0);
    has_nan |= replace_non_finite(g->target_tangents, moved, 0);
    mend_normals(g, &has_nan);
    mend_tangents(g, &has_nan);
    return flaw || !has_nan ? flaw
                            : "some values of its vertices are not finite, and were replaced";
}

void orr_geometry_make_creased(OrrGeometry *geometry) {
    OrrGeometry *g = geometry;
    uint32_t count = g->vertex_count;
    uint32_t *picks = orr_alloc((size_t)count + g->index_count, sizeof *picks);
    ORR_ARRAY(float) flat = {0};
    orr_geometry_make_normals(g);
    for (uint32_t v = 0; v < count; v++)
        picks[v] = v;
    for (uint32_t *face = g->indices; face < g->indices + g->index_count; face += 3) {
        vec3 edges[2], normal;
        glm_vec3_sub(g->positions[face[1]], g->positions[face[0]], edges[0]);
        glm_vec3_sub(g->positions[face[2]], g->positions[face[0]], edges[1]);
        glm_vec3_cross(edges[0], edges[1], normal);
        for (int c = 0; c < 3 && orr_all_finite(normal, 3) && orr_normalize(normal, 3); c++) {
            if (glm_vec3_dot(normal, g->normals[face[c]]) >= CREASE)
                continue;
            picks[count] = face[c];
            face[c] = count++;
            for (int i = 0; i < 3; i++)
                ORR_PUSH(flat, normal[i]);
        }
    }
    if (flat.count) {
        orr_geometry_pick_vertices(g, picks, count);
        memcpy(g->normals + count - flat.count / 3, flat.items, flat.count * sizeof(float));
        drop_unused_vertices(g);
    }
    free(flat.items);
    free(picks);
}
