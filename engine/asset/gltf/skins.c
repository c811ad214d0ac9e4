/* Reads glTF's skins, and checks that each has the joints that its meshes name. */
#include "asset/gltf/reader.h"

#include <stdlib.h>

static void read_skin(OrrGltf *gltf, const json_t *object) {
    const json_t *joints = orr_gltf_array(gltf, object, "joints");
    const OrrGltfAccessor *binds = orr_gltf_accessor(gltf, object, "inverseBindMatrices", 16, 16);
    uint32_t count = (uint32_t)json_array_size(joints);
    if (count == 0 || count > ORR_MAX_JOINTS)
        orr_gltf_fail(gltf, "it has %u joints, and must have from 1 to %d", count, ORR_MAX_JOINTS);
    if (binds && binds->count < count)
        orr_gltf_fail(gltf, "it has %u joints and only %u matrices", count, binds->count);
    if (!orr_gltf_spend(gltf, count, sizeof(uint32_t) + sizeof(OrrMatrix)))
        return;
    OrrModelSkin skin = {count, orr_alloc(count, sizeof(uint32_t)),
                         orr_alloc(count, sizeof(OrrMatrix))};
    ORR_PUSH(gltf->model->skins, skin);
    for (uint32_t i = 0; i < count; i++) {
        float columns[16];
        uint32_t node = orr_gltf_index_of(gltf, json_array_get(joints, i), "joints", "nodes");
        if (node == ORR_MODEL_NONE ||
            (binds && !orr_gltf_get_floats(gltf, binds, &i, 1, columns, 16)))
            return;
        skin.joints[i] = gltf->node_places[node];
        skin.inverse_binds[i] = binds ? orr_gltf_matrix(columns) : orr_matrix_identity;
    }
}

void orr_gltf_read_skins(OrrGltf *gltf) {
    const OrrModel *model = gltf->model;
    for (uint32_t i = 0; i < orr_gltf_count(gltf, "skins") && !gltf->failed; i++)
        read_skin(gltf, orr_gltf_enter(gltf, "skins", i));
    uint32_t *used = orr_alloc(model->meshes.count, sizeof *used); /* Joints, by mesh. */
    for (size_t i = 0; i < model->meshes.count && !gltf->failed; i++) {
        const OrrModelMesh *mesh = &model->meshes.items[i];
        for (uint32_t p = 0; p < mesh->primitive_count; p++)
            used[i] = ORR_MAX(
                used[i], model->primitives.items[mesh->first_primitive + p].geometry.joint_count);
    }
    for (size_t i = 0; i < model->nodes.count && !gltf->failed; i++) {
        const OrrModelNode *node = &model->nodes.items[i];
        if (node->skin == ORR_MODEL_NONE || node->mesh == ORR_MODEL_NONE)
            continue;
        uint32_t count = model->skins.items[node->skin].joint_count;
        gltf->place = (OrrGltfPlace){"skins", node->skin};
        if (used[node->mesh] > count)
            orr_gltf_fail(gltf, "it has %u joints, and meshes[%u] names joint %u", count,
                          node->mesh, used[node->mesh] - 1);
    }
    free(used);
}
