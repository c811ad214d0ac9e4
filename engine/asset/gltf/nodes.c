/* Reads glTF's nodes, parents first, with their transforms and instances. */
#include "asset/gltf/reader.h"

#include <math.h>
#include <stdlib.h>

OrrMatrix orr_gltf_matrix(const float columns[16]) {
    OrrMatrix matrix;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            matrix.rows[row][column] = columns[column * 4 + row];
    return matrix;
}

static double column_dot(const OrrMatrix *matrix, int a, int b) {
    const float(*m)[4] = matrix->rows;
    return (double)m[0][a] * m[0][b] + (double)m[1][a] * m[1][b] + (double)m[2][a] * m[2][b];
}

/* By more than a file's rounding explains. */
static bool has_shear(const OrrMatrix *m) {
    for (int a = 0, b = 1; a < 3; a++, b = (a + 1) % 3)
        if (fabs(column_dot(m, a, b)) > 1e-3 * sqrt(column_dot(m, a, a) * column_dot(m, b, b)))
            return true;
    return false;
}

/* Jacobi's method: turns pairs of columns until all are at right angles. Returns the rotation R
 * such that the new matrix times R is the old one. */
static OrrMatrix take_out_shear(OrrMatrix *m) {
    OrrMatrix turn = orr_matrix_identity;
    for (int step = 0; step < 24; step++) {
        int a = step % 3, b = (a + 1) % 3;
        double across = column_dot(m, a, b), gap = column_dot(m, a, a) - column_dot(m, b, b);
        double angle = atan2(gap < 0 ? -2 * across : 2 * across, fabs(gap)) / 2;
        float c = (float)cos(angle), s = (float)sin(angle);
        for (int i = 0; i < 3; i++) {
            float x = m->rows[i][a], y = m->rows[i][b], u = turn.rows[a][i], v = turn.rows[b][i];
            m->rows[i][a] = c * x + s * y, m->rows[i][b] = c * y - s * x;
            turn.rows[a][i] = c * u + s * v, turn.rows[b][i] = c * v - s * u;
        }
    }
    return turn;
}

static void split(OrrGltf *gltf, const OrrMatrix *matrix, OrrModelTransform *out) {
    orr_matrix_split(matrix, out->position, out->rotation, out->scale);
    if (!orr_all_finite(out->rotation, 4) || !orr_all_finite(out->scale, 3))
        orr_gltf_fail(gltf, "its 'matrix' is too large");
    orr_quat_normalize(out->rotation);
}

/* The specification forbids shear, but exporters write it. One transform cannot hold it and two
 * can, so such a node gets a parent of its own. */
static void read_matrix(OrrGltf *gltf, const json_t *object, OrrModelNode *node) {
    float columns[16] = {0};
    orr_gltf_numbers(gltf, object, "matrix", columns, 16);
    OrrMatrix matrix = orr_gltf_matrix(columns);
    if (has_shear(&matrix) && orr_gltf_spend(gltf, 1, sizeof *node)) {
        OrrModelNode holder = orr_model_default_node();
        OrrMatrix turn = take_out_shear(&matrix);
        split(gltf, &matrix, &holder.rest);
        holder.parent = node->parent;
        node->parent = (uint32_t)gltf->model->nodes.count;
        ORR_PUSH(gltf->model->nodes, holder);
        matrix = turn;
    }
    split(gltf, &matrix, &node->rest);
}

static void read_transform(OrrGltf *gltf, const json_t *object, OrrModelNode *node) {
    OrrModelTransform *out = &node->rest;
    if (orr_gltf_array(gltf, object, "matrix"))
        read_matrix(gltf, object, node);
    orr_gltf_numbers(gltf, object, "translation", out->position, 3);
    orr_gltf_numbers(gltf, object, "rotation", out->rotation, 4);
    orr_gltf_numbers(gltf, object, "scale", out->scale, 3);
    orr_quat_normalize(out->rotation);
}

static void read_instances(OrrGltf *gltf, const json_t *attributes, OrrModelNode *node) {
    const OrrGltfAccessor *parts[] = {orr_gltf_accessor(gltf, attributes, "TRANSLATION", 3, 3),
                                      orr_gltf_accessor(gltf, attributes, "ROTATION", 4, 4),
                                      orr_gltf_accessor(gltf, attributes, "SCALE", 3, 3)};
    uint32_t count = 0;
    for (size_t i = 0; i < ORR_COUNT(parts); i++) {
        if (parts[i] && count && parts[i]->count != count)
            orr_gltf_fail(gltf, "its instances' attributes differ in length");
        count = parts[i] ? parts[i]->count : count;
    }
    if (count > ORR_MAX_MODEL_ENTITIES)
        orr_gltf_fail(gltf, "it has %u instances, and the limit is %d", count,
                      ORR_MAX_MODEL_ENTITIES);
    if (count == 0 || !(node->instances = orr_gltf_alloc(gltf, count, sizeof *node->instances)))
        return;
    node->instance_count = count;
    for (uint32_t i = 0; i < count; i++)
        node->instances[i] = orr_model_default_node().rest;
    float *first = (float *)node->instances;
    const size_t offsets[] = {offsetof(OrrModelTransform, position),
                              offsetof(OrrModelTransform, rotation),
                              offsetof(OrrModelTransform, scale)};
    for (size_t i = 0; i < ORR_COUNT(parts); i++)
        if (parts[i])
            orr_gltf_get_floats(gltf, parts[i], NULL, count, first + offsets[i] / sizeof(float),
                                sizeof *node->instances / sizeof(float));
    for (uint32_t i = 0; i < count; i++)
        orr_quat_normalize(node->instances[i].rotation);
}

static void read_weights(OrrGltf *gltf, const json_t *object, OrrModelNode *node) {
    uint32_t count = gltf->model->meshes.items[node->mesh].target_count;
    if (count == 0 || !(node->weights = orr_gltf_alloc(gltf, count, sizeof(float))))
        return;
    OrrGltfPlace place = gltf->place;
    orr_gltf_numbers(gltf, orr_gltf_enter(gltf, "meshes", node->mesh), "weights", node->weights,
                     count);
    gltf->place = place;
    orr_gltf_numbers(gltf, object, "weights", node->weights, count);
    orr_gltf_forgive(gltf, "they are left out");
}

static void read_node(OrrGltf *gltf, const json_t *object, uint32_t parent, bool is_bare) {
    OrrModelNode node = orr_model_default_node();
    node.name = orr_gltf_name(object);
    node.parent = parent;
    node.mesh = orr_gltf_index(gltf, object, "mesh", "meshes");
    node.skin = orr_gltf_index(gltf, object, "skin", "skins");
    node.camera = orr_gltf_index(gltf, object, "camera", "cameras");
    node.light = orr_gltf_index(gltf, orr_gltf_extension(gltf, object, "KHR_lights_punctual"),
                                "light", "lights");
    orr_gltf_forgive(gltf, "that is left out");
    if (is_bare)
        node.mesh = node.skin = node.camera = node.light = ORR_MODEL_NONE;
    read_transform(gltf, object, &node);
    if (orr_gltf_forgive(gltf, "it has its parent's place"))
        node.rest = orr_model_default_node().rest;
    if (node.mesh != ORR_MODEL_NONE) {
        const json_t *instancing = orr_gltf_extension(gltf, object, "EXT_mesh_gpu_instancing");
        read_weights(gltf, object, &node);
        read_instances(gltf, orr_gltf_object(gltf, instancing, "attributes"), &node);
    }
    ORR_PUSH(gltf->model->nodes, node);
}

#define PENDING (ORR_MODEL_NONE - 1) /* As a place: the node is on the stack. */

typedef struct Forest {
    OrrGltf *gltf;
    uint32_t count;
    uint32_t *parents, *pending; /* By the file's index; and a stack of those. */
} Forest;

static void find_parents(const Forest *forest) {
    OrrGltf *gltf = forest->gltf;
    for (uint32_t i = 0; i < forest->count; i++)
        forest->parents[i] = gltf->node_places[i] = ORR_MODEL_NONE;
    for (uint32_t i = 0; i < forest->count && !gltf->failed; i++) {
        const json_t *children = orr_gltf_array(gltf, orr_gltf_enter(gltf, "nodes", i), "children");
        for (size_t c = 0; c < json_array_size(children) && !gltf->failed; c++) {
            uint32_t child =
                orr_gltf_index_of(gltf, json_array_get(children, c), "children", "nodes");
            if (orr_gltf_forgive(gltf, "that is passed over") || child == ORR_MODEL_NONE)
                continue;
            if (forest->parents[child] == ORR_MODEL_NONE) {
                forest->parents[child] = i;
                continue;
            }
            orr_model_note_flaw(
                gltf->model,
                "nodes[%u]: nodes[%u] is already a child of nodes[%u], and stays there", i, child,
                forest->parents[child]);
        }
    }
}

/* Parents first. A `bare` tree is there only to move joints, and shows nothing. */
static void read_tree(const Forest *forest, uint32_t top, bool is_bare) {
    OrrGltf *gltf = forest->gltf;
    forest->pending[0] = top;
    gltf->node_places[top] = PENDING;
    for (size_t depth = 1; depth && !gltf->failed;) {
        uint32_t index = forest->pending[--depth], parent = forest->parents[index];
        const json_t *object = orr_gltf_enter(gltf, "nodes", index);
        const json_t *children = json_object_get(object, "children");
        read_node(gltf, object, parent == ORR_MODEL_NONE ? parent : gltf->node_places[parent],
                  is_bare);
        gltf->node_places[index] = (uint32_t)gltf->model->nodes.count - 1;
        for (size_t c = json_array_size(children); c-- > 0;) {
            double number = json_number_value(json_array_get(children, c));
            uint32_t child = number >= 0 && number < forest->count ? (uint32_t)number : index;
            if (forest->parents[child] == index && gltf->node_places[child] == ORR_MODEL_NONE) {
                gltf->node_places[child] = PENDING;
                forest->pending[depth++] = child;
            }
        }
    }
}

static uint32_t root_of(const Forest *forest, uint32_t node) {
    while (forest->parents[node] != ORR_MODEL_NONE)
        node = forest->parents[node];
    return node;
}

static void check_for_cycles(const Forest *forest) {
    uint32_t *walks = forest->pending; /* By node: which walk upwards met it first, from 1. */
    for (uint32_t i = 0; i < forest->count && !forest->gltf->failed; i++) {
        uint32_t at = i;
        for (; at != ORR_MODEL_NONE && !walks[at]; at = forest->parents[at])
            walks[at] = i + 1;
        forest->gltf->place = (OrrGltfPlace){"nodes", i};
        if (at != ORR_MODEL_NONE && walks[at] == i + 1)
            orr_gltf_fail(forest->gltf, "its ancestors form a cycle");
    }
}

/* Exporters list nodes that have parents. One whose root is not listed too becomes a root. */
static void read_scene(const Forest *forest, uint32_t scene) {
    OrrGltf *gltf = forest->gltf;
    const json_t *tops = orr_gltf_array(gltf, orr_gltf_enter(gltf, "scenes", scene), "nodes");
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < json_array_size(tops) && !gltf->failed; i++) {
            gltf->place = (OrrGltfPlace){"scenes", scene};
            uint32_t top = orr_gltf_index_of(gltf, json_array_get(tops, i), "nodes", "nodes");
            if (orr_gltf_forgive(gltf, "that is passed over") || top == ORR_MODEL_NONE)
                continue;
            if (pass == 0 && forest->parents[top] != ORR_MODEL_NONE) {
                orr_model_note_flaw(gltf->model,
                                    "scenes[%u] lists nodes[%u], which is a child of nodes[%u]",
                                    scene, top, forest->parents[top]);
            } else if (gltf->node_places[top] == ORR_MODEL_NONE) {
                forest->parents[top] = ORR_MODEL_NONE;
                read_tree(forest, top, false);
            }
        }
    }
}

/* Those of the scene's skins that it does not list. */
static void read_missing_joints(const Forest *forest) {
    OrrGltf *gltf = forest->gltf;
    const json_t *skins = orr_gltf_array(gltf, gltf->root, "skins");
    bool *is_done = orr_alloc(json_array_size(skins), sizeof *is_done);
    for (size_t n = 0, count = gltf->model->nodes.count; n < count && !gltf->failed; n++) {
        uint32_t skin = gltf->model->nodes.items[n].skin;
        if (skin == ORR_MODEL_NONE || is_done[skin])
            continue;
        is_done[skin] = true;
        const json_t *joints = json_object_get(json_array_get(skins, skin), "joints");
        for (size_t j = 0; j < json_array_size(joints) && !gltf->failed; j++) {
            double joint = json_number_value(json_array_get(joints, j));
            if (joint >= 0 && joint < forest->count &&
                gltf->node_places[(size_t)joint] == ORR_MODEL_NONE)
                read_tree(forest, root_of(forest, (uint32_t)joint), true);
        }
    }
    free(is_done);
}

static void read_forest(const Forest *forest) {
    OrrGltf *gltf = forest->gltf;
    OrrModel *model = gltf->model;
    uint32_t scene = orr_gltf_index(gltf, gltf->root, "scene", "scenes");
    orr_gltf_forgive(gltf, "that is passed over");
    bool has_scenes = orr_gltf_count(gltf, "scenes") > 0;
    find_parents(forest);
    check_for_cycles(forest);
    if (has_scenes)
        read_scene(forest, scene == ORR_MODEL_NONE ? 0 : scene);
    read_missing_joints(forest);
    model->scene_node_count = (uint32_t)model->nodes.count;
    for (uint32_t i = 0; i < forest->count && !gltf->failed; i++)
        if (forest->parents[i] == ORR_MODEL_NONE && gltf->node_places[i] == ORR_MODEL_NONE)
            read_tree(forest, i, false);
    if (!has_scenes)
        model->scene_node_count = (uint32_t)model->nodes.count;
}

void orr_gltf_read_nodes(OrrGltf *gltf) {
    Forest forest = {.gltf = gltf, .count = orr_gltf_count(gltf, "nodes")};
    if (!orr_gltf_spend(gltf, forest.count, sizeof(OrrModelNode)))
        return;
    gltf->node_places = orr_alloc(forest.count, sizeof(uint32_t));
    forest.parents = orr_alloc(forest.count, sizeof(uint32_t));
    forest.pending = orr_alloc(forest.count, sizeof(uint32_t));
    read_forest(&forest);
    free(forest.parents);
    free(forest.pending);
    OrrError cause;
    gltf->place = (OrrGltfPlace){0};
    if (!gltf->failed && !orr_model_check_entities(gltf->model, &cause))
        orr_gltf_refuse(gltf, &cause);
}
