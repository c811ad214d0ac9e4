#include "api/mesh_data.h"

#include <string.h>

typedef struct Making {
    const OrrMeshArrays *given;
    const OrrGeometry *base;
    uint32_t base_count; /* Of its vertices, as they were given. */
    OrrGeometry made;
    OrrError *err;
} Making;

static bool read_indices(Making *job) {
    const OrrValue *list = &job->given->indices;
    OrrGeometry *out = &job->made;
    int64_t first = 1;
    for (size_t i = 0; i < list->list.count; i++)
        if (list->list.items[i].integer == 0)
            first = 0;
    for (uint32_t i = 0; i < out->index_count; i++) {
        int64_t index = list->list.items[i].integer;
        if (index < first || index - first >= out->vertex_count)
            return ORR_FAIL(job->err, ORR_ERROR_VALUE,
                            "index %u is %lld, but the %u vertices are numbered from %lld", i + 1,
                            (long long)index, out->vertex_count, (long long)first);
        out->indices[i] = (uint32_t)(index - first);
    }
    return true;
}

static bool keep_indices(Making *job) {
    for (uint32_t i = 0; i < job->made.index_count; i++) {
        uint32_t index = job->base->indices[i];
        if (index >= job->base_count)
            index = job->base->split_origins[index - job->base_count];
        if (index >= job->made.vertex_count)
            return ORR_FAIL(job->err, ORR_ERROR_VALUE,
                            "its triangles need %u positions, got %u; give new indices too",
                            job->base_count, job->made.vertex_count);
        job->made.indices[i] = index;
    }
    return true;
}

/* With none given or kept, the vertices are taken in turn; a line goes on from each to the next. */
static bool make_indices(Making *job) {
    const OrrValue *list = &job->given->indices;
    OrrGeometry *out = &job->made;
    bool keeps = !list->type && job->base->indices && !job->base->lacked_indices;
    bool is_line = out->mode == ORR_DRAW_LINES;
    out->lacked_indices = !list->type && !keeps;
    out->index_count = list->type ? (uint32_t)list->list.count
                       : keeps    ? job->base->index_count
                       : is_line  ? 2 * (ORR_MAX(out->vertex_count, 1) - 1)
                                  : out->vertex_count;
    if (out->mode == ORR_DRAW_TRIANGLES && (out->index_count == 0 || out->index_count % 3))
        return ORR_FAIL(job->err, ORR_ERROR_VALUE,
                        "expected three %s for each triangle, got %u in all",
                        list->type ? "indices" : "positions", out->index_count);
    out->indices = orr_alloc(out->index_count + 1, sizeof *out->indices);
    for (uint32_t i = 0; out->lacked_indices && i < out->index_count; i++)
        out->indices[i] = is_line ? (i + 1) / 2 : i;
    return out->lacked_indices || (keeps ? keep_indices : read_indices)(job);
}

/* An array with `floats` for each vertex, from the list or else from `kept`, which may be NULL. */
static bool make_floats(Making *job, const char *name, const OrrValue *list, const void *kept,
                        size_t floats, void *out_pointer) {
    size_t vertices = job->made.vertex_count, items = floats == 2 ? 2 : 1;
    size_t item_size = floats / items * sizeof(float);
    if (list->type && list->list.count != vertices * items)
        return ORR_FAIL(job->err, ORR_ERROR_VALUE, "expected %s for %zu vertices, got them for %g",
                        name, vertices, (double)list->list.count / (double)items);
    if (!list->type && kept && job->base_count != vertices)
        return ORR_FAIL(job->err, ORR_ERROR_VALUE,
                        "it has %s for %u vertices, and now has %zu; give new %s too", name,
                        job->base_count, vertices, name);
    char *array = list->type || kept ? orr_alloc(vertices + 1, floats * sizeof(float)) : NULL;
    if (!list->type && kept)
        memcpy(array, kept, vertices * floats * sizeof(float));
    for (size_t i = 0; list->type && i < list->list.count; i++)
        memcpy(array + i * item_size, list->list.items[i].vec, item_size);
    memcpy(out_pointer, (const void *)&array, sizeof array);
    return true;
}

static void tidy_given(const OrrMeshArrays *given, OrrGeometry *out) {
    for (size_t i = 0; i < given->normals.list.count; i++)
        if (!orr_normalize(out->normals[i], 3))
            out->normals[i][1] = 1;
    for (size_t i = 0; i < given->colors.list.count; i++)
        for (int part = 0; part < 3; part++)
            out->colors[i][part] = orr_srgb_to_linear(out->colors[i][part]);
}

bool orr_api_make_mesh(OrrCall *call, const OrrMeshArrays *given, const OrrGeometry *base,
                       OrrAssetId *out, OrrError *err) {
    Making job = {given, base, base->vertex_count - base->split_count, .err = err};
    OrrGeometry *made = &job.made;
    *made =
        (OrrGeometry){.mode = base->mode,
                      .vertex_count = given->positions.type ? (uint32_t)given->positions.list.count
                                                            : job.base_count,
                      .thickness = base->thickness,
                      .is_dynamic = base->positions != NULL,
                      .was_given_normals = given->normals.type || base->was_given_normals};
    bool keeps_normals =
        base->was_given_normals || (!given->positions.type && !given->indices.type);
    if (!make_floats(&job, "positions", &given->positions, base->positions, 3, &made->positions) ||
        !make_indices(&job) ||
        !make_floats(&job, "normals", &given->normals, keeps_normals ? base->normals : NULL, 3,
                     &made->normals) ||
        !make_floats(&job, "uvs", &given->uvs, base->lacked_uvs ? NULL : base->uvs, 2,
                     &made->uvs) ||
        !make_floats(&job, "colors", &given->colors, base->colors, 4, &made->colors)) {
        orr_geometry_free(made);
        return false;
    }
    tidy_given(given, made);
    orr_geometry_finish(made);
    return orr_assets_add_mesh(orr_call_assets(call), made, out, err);
}
