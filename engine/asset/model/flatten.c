/* Makes one mesh of all of a model's triangles. */
#include "asset/model/model.h"

#include <stdlib.h>
#include <string.h>

typedef struct Flattening {
    const OrrModel *model;
    OrrMatrix *matrices; /* By node. */
    OrrGeometry *out;    /* NULL while counting. */
    size_t vertex_count, index_count;
    bool has_colors;
} Flattening;

static OrrMatrix joint_matrix(const Flattening *job, const OrrModelSkin *skin, uint32_t joint) {
    return orr_matrix_multiply(&job->matrices[skin->joints[joint]], &skin->inverse_binds[joint]);
}

static OrrMatrix skin_matrix(const Flattening *job, const OrrModelSkin *skin,
                             const OrrGeometry *geometry, uint32_t vertex) {
    OrrMatrix sum = {0};
    for (int i = 0; i < 4; i++) {
        OrrMatrix matrix = joint_matrix(job, skin, geometry->joints[vertex][i]);
        orr_matrix_add_scaled(&sum, &matrix, geometry->weights[vertex][i]);
    }
    return sum;
}

static void add_vertex(const Flattening *job, const OrrModelNode *node, const OrrGeometry *from,
                       uint32_t vertex, const OrrMatrix *matrix) {
    OrrGeometry *out = job->out;
    size_t to = job->vertex_count + vertex;
    float position[3], normal[3];
    orr_geometry_morph(from, node->weights, vertex, position, normal);
    orr_matrix_point(matrix, position, out->positions[to]);
    orr_matrix_normal(matrix, normal, out->normals[to]);
    memcpy(out->uvs[to], from->uvs[vertex], sizeof *out->uvs);
    for (int i = 0; out->colors && i < 4; i++)
        out->colors[to][i] = from->colors ? from->colors[vertex][i] : 1;
}

static void add_geometry(Flattening *job, const OrrModelNode *node, const OrrGeometry *from,
                         const OrrMatrix *matrix) {
    const OrrModelSkin *skin =
        from->joints && node->skin != ORR_MODEL_NONE ? &job->model->skins.items[node->skin] : NULL;
    /* A skin ignores its node's matrix. Its first joint decides, as it does when it is drawn. */
    OrrMatrix placed = skin ? joint_matrix(job, skin, 0) : *matrix;
    bool mirrors = orr_matrix_determinant(&placed) < 0;
    for (uint32_t v = 0; job->out && v < from->vertex_count; v++) {
        OrrMatrix own = skin ? skin_matrix(job, skin, from, v) : *matrix;
        add_vertex(job, node, from, v, &own);
    }
    for (uint32_t i = 0; job->out && i < from->index_count; i++)
        job->out->indices[job->index_count + i] =
            (uint32_t)job->vertex_count + from->indices[mirrors ? i + 2 - 2 * (i % 3) : i];
    job->vertex_count += from->vertex_count;
    job->index_count += from->index_count;
    job->has_colors |= from->colors != NULL;
}

static void add_nodes(Flattening *job) {
    const OrrModel *model = job->model;
    job->vertex_count = job->index_count = 0;
    for (size_t n = 0; n < model->scene_node_count; n++) {
        const OrrModelNode *node = &model->nodes.items[n];
        const OrrModelMesh *mesh =
            node->mesh == ORR_MODEL_NONE ? NULL : &model->meshes.items[node->mesh];
        for (uint32_t p = 0; mesh && p < mesh->primitive_count; p++) {
            const OrrGeometry *from = &model->primitives.items[mesh->first_primitive + p].geometry;
            if (from->mode == ORR_DRAW_TRIANGLES && node->instance_count == 0)
                add_geometry(job, node, from, &job->matrices[n]);
            for (uint32_t i = 0; from->mode == ORR_DRAW_TRIANGLES && i < node->instance_count;
                 i++) {
                OrrMatrix local = orr_model_transform_matrix(&node->instances[i]);
                OrrMatrix matrix = orr_matrix_multiply(&job->matrices[n], &local);
                add_geometry(job, node, from, &matrix);
            }
        }
    }
}

static bool build(Flattening *job, OrrModelSource *source, OrrGeometry *out, OrrError *err) {
    add_nodes(job);
    if (job->index_count == 0)
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "it has no triangles");
    if (!orr_model_spend(source, job->vertex_count, sizeof(float[3 + 3 + 2 + 4 + 4]), err) ||
        !orr_model_spend(source, job->index_count, sizeof *out->indices, err))
        return false;
    size_t count = job->vertex_count;
    *out = (OrrGeometry){.vertex_count = (uint32_t)count,
                         .index_count = (uint32_t)job->index_count,
                         .positions = orr_alloc(count, sizeof *out->positions),
                         .normals = orr_alloc(count, sizeof *out->normals),
                         .uvs = orr_alloc(count, sizeof *out->uvs),
                         .colors = job->has_colors ? orr_alloc(count, sizeof *out->colors) : NULL,
                         .indices = orr_alloc(job->index_count, sizeof *out->indices)};
    job->out = out;
    add_nodes(job);
    if (!orr_all_finite((const float *)out->positions, count * 3))
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "its vertices are too far from its origin");
    orr_geometry_finish(out);
    return true;
}

bool orr_model_flatten(OrrModelSource *source, const OrrModel *model, OrrGeometry *out,
                       OrrError *err) {
    Flattening job = {.model = model, .matrices = orr_alloc(model->nodes.count, sizeof(OrrMatrix))};
    for (size_t i = 0; i < model->nodes.count; i++) {
        const OrrModelNode *node = &model->nodes.items[i];
        OrrMatrix local = orr_model_transform_matrix(&node->rest);
        job.matrices[i] = node->parent == ORR_MODEL_NONE
                              ? local
                              : orr_matrix_multiply(&job.matrices[node->parent], &local);
    }
    bool ok = build(&job, source, out, err);
    free(job.matrices);
    return ok;
}
