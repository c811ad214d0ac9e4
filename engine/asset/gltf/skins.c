/* Reads glTF's skins, and sees that each has the joints that its meshes name. */
#include "asset/gltf/reader.h"

#include <stdlib.h>

static void read_binds(OrrGltf *gltf, const json_t *object, OrrModelSkin *skin, uint32_t count) {
    const OrrGltfAccessor *binds = orr_gltf_accessor(gltf, object, "inverseBindMatrices", 16, 16);
    if (binds && binds->count < count)
        orr_gltf_fail(gltf, "it has %u joints and only %u matrices", count, binds->count);
    for (uint32_t i = 0; i < count; i++) {
        float columns[16];
        bool has_own =
            binds && i < binds->count && orr_gltf_get_floats(gltf, binds, &i, 1, columns, 16);
        if (has_own && columns[0] == 0 && columns[1] == 0 && columns[2] == 0 && columns[15] == 0)
            has_own = orr_gltf_fail(gltf, "the matrix of joint %u is zero", i);
        skin->inverse_binds[i] = has_own ? orr_gltf_matrix(columns) : orr_matrix_identity;
    }
    orr_gltf_forgive(gltf, "such a joint is taken to rest at the origin");
}

/* It has no joints after a fault. */
static OrrModelSkin read_skin(OrrGltf *gltf, const json_t *object, uint32_t used) {
    const json_t *joints = orr_gltf_array(gltf, object, "joints");
    uint32_t count = (uint32_t)json_array_size(joints), all = ORR_MAX(count, used);
    if (count == 0 || count > ORR_MAX_JOINTS)
        orr_gltf_fail(gltf, "it has %u joints, and must have from 1 to %d", count, ORR_MAX_JOINTS);
    if (!orr_gltf_spend(gltf, all, sizeof(uint32_t) + sizeof(OrrMatrix)))
        return (OrrModelSkin){0};
    OrrModelSkin skin = {0, orr_alloc(all, sizeof(uint32_t)), orr_alloc(all, sizeof(OrrMatrix))};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t node = orr_gltf_index_of(gltf, json_array_get(joints, i), "joints", "nodes");
        if (node == ORR_MODEL_NONE)
            return skin;
        skin.joints[i] = gltf->node_places[node];
    }
    read_binds(gltf, object, &skin, count);
    if (used > count)
        orr_model_note_flaw(
            gltf->model,
            "skins[%zu]: it has %u joints, and a mesh names joint %u; the first stands in",
            gltf->place.index, count, used - 1);
    for (skin.joint_count = count; skin.joint_count < all; skin.joint_count++) {
        skin.joints[skin.joint_count] = skin.joints[0];
        skin.inverse_binds[skin.joint_count] = skin.inverse_binds[0];
    }
    return skin;
}

void orr_gltf_read_skins(OrrGltf *gltf) {
    OrrModel *model = gltf->model;
    uint32_t count = orr_gltf_count(gltf, "skins");
    uint32_t *by_mesh = orr_alloc(model->meshes.count, sizeof *by_mesh); /* The joints in use. */
    uint32_t *by_skin = orr_alloc(count, sizeof *by_skin);
    for (size_t i = 0; i < model->meshes.count; i++) {
        const OrrModelMesh *mesh = &model->meshes.items[i];
        for (uint32_t p = 0; p < mesh->primitive_count; p++)
            by_mesh[i] =
                ORR_MAX(by_mesh[i],
                        model->primitives.items[mesh->first_primitive + p].geometry.joint_count);
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        const OrrModelNode *node = &model->nodes.items[i];
        if (node->skin != ORR_MODEL_NONE && node->mesh != ORR_MODEL_NONE)
            by_skin[node->skin] = ORR_MAX(by_skin[node->skin], by_mesh[node->mesh]);
    }
    for (uint32_t i = 0; i < count && !gltf->failed; i++) {
        ORR_PUSH(model->skins, read_skin(gltf, orr_gltf_enter(gltf, "skins", i), by_skin[i]));
        orr_gltf_forgive(gltf, "the skin is left out");
    }
    for (size_t i = 0; i < model->nodes.count && !gltf->failed; i++) {
        OrrModelNode *node = &model->nodes.items[i];
        if (node->skin != ORR_MODEL_NONE && !model->skins.items[node->skin].joint_count)
            node->skin = ORR_MODEL_NONE;
    }
    free(by_mesh);
    free(by_skin);
}
