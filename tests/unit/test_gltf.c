/* What the glTF reader makes, where scripts cannot see it. The samples are in ../shared/testdata.
 */
#include "asset/gltf/gltf.h"
#include "asset/model_loader.h"
#include "asset/store.h"

#include <jansson.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void check_count(const json_t *facts, const char *key, size_t count, const char *name) {
    if (json_integer_value(json_object_get(facts, key)) != (json_int_t)count)
        fail_msg("%s has %zu %s", name, count, key);
}

static void check_shapes(const OrrAsset *asset, const json_t *facts) {
    const OrrModel *model = asset->model;
    size_t shapes[3] = {0}, nodes = model->scene_node_count;
    for (size_t i = 0; i < nodes; i++) {
        const OrrModelNode *node = &model->nodes.items[i];
        OrrModelMesh mesh =
            node->mesh == ORR_MODEL_NONE ? (OrrModelMesh){0} : model->meshes.items[node->mesh];
        for (uint32_t p = 0; p < mesh.primitive_count; p++) {
            const OrrGeometry *geometry = &asset->parts.items[mesh.first_primitive + p]->geometry;
            shapes[geometry->mode] += (size_t)geometry->index_count / (3 - geometry->mode) *
                                      ORR_MAX(node->instance_count, 1);
        }
    }
    check_count(facts, "triangles", shapes[ORR_DRAW_TRIANGLES], asset->name);
    check_count(facts, "lines", shapes[ORR_DRAW_LINES], asset->name);
    check_count(facts, "points", shapes[ORR_DRAW_POINTS], asset->name);
    check_count(facts, "scene_nodes", nodes, asset->name);
}

static void check_lists(const OrrModel *model, const json_t *facts, const char *name) {
    check_count(facts, "nodes", model->nodes.count, name);
    check_count(facts, "meshes", model->meshes.count, name);
    check_count(facts, "materials", model->materials.count, name);
    check_count(facts, "images", model->images.count, name);
    check_count(facts, "skins", model->skins.count, name);
    check_count(facts, "cameras", model->cameras.count, name);
    check_count(facts, "lights", model->lights.count, name);
    const json_t *animations = json_object_get(facts, "animations");
    assert_int_equal(model->animations.count, json_array_size(animations));
    for (size_t i = 0; i < model->animations.count; i++) {
        const OrrModelAnimation *animation = &model->animations.items[i];
        const json_t *wanted = json_array_get(animations, i);
        const char *title = json_string_value(json_object_get(wanted, "name"));
        assert_string_equal(animation->name ? animation->name : "", title ? title : "");
        assert_float_equal(animation->duration,
                           json_number_value(json_object_get(wanted, "duration")), 1e-5);
    }
}

static void every_sample_has_its_counts_and_animations(void **state) {
    OrrRoots roots = {0};
    OrrPath path;
    OrrError err;
    assert_true(orr_roots_init(&roots, NULL, &err));
    orr_path_join(&path, roots.assets.text, "../../shared/testdata");
    if (!orr_path_join(&path, path.text, *state) || !orr_path_real(&roots.scene, path.text)) {
        print_message("needs the test data in ../shared, which is absent\n");
        skip();
    }
    orr_path_join(&path, roots.scene.text, "expected.json");
    json_t *expected = json_load_file(path.text, 0, NULL), *facts;
    const char *name;
    assert_true(json_object_size(expected) >= 50);
    json_object_foreach(expected, name, facts) {
        OrrAsset *asset;
        orr_path_join(&path, roots.scene.text, name);
        bool ok = orr_model_file_read(&roots, ORR_ASSET_MODEL, path.text, name, NULL,
                                      ORR_MAX_ASSET_BYTES, &asset, &err);
        if (ok != json_is_true(json_object_get(facts, "should_load")))
            fail_msg("%s: %s", name, ok ? "it was not refused" : err.message);
        if (ok) {
            check_shapes(asset, facts);
            check_lists(asset->model, facts, name);
        }
        orr_asset_release(asset);
    }
    json_decref(expected);
}

static bool read_triangle(ORR_UNUSED void *user, ORR_UNUSED const char *name, OrrBytes *out,
                          ORR_UNUSED OrrError *err) {
    static const float data[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, /* Positions. */
                                 0, 0, 0, 0, 0, 0, 0, 0, 1, /* A target that tilts it. */
                                 0, 1, 1, 1, 0, 0,          /* UVs whose u goes along X, */
                                 0, 0, 0, 1, 1, 0};         /* and along Y. */
    *out = (OrrBytes){memcpy(orr_alloc(sizeof data + 1, 1), data, sizeof data), sizeof data};
    return true;
}

static void made_normals_follow_targets_and_made_tangents_the_normal_map(ORR_UNUSED void **state) {
    char text[] =
        "{'asset': {'version': '2.0'}, 'buffers': [{'uri': 'a', 'byteLength': 120}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 120}], 'accessors': ["
        "{'bufferView': 0, 'count': 3, 'componentType': 5126, 'type': 'VEC3'},"
        "{'bufferView': 0, 'count': 3, 'componentType': 5126, 'type': 'VEC3', 'byteOffset': 36},"
        "{'bufferView': 0, 'count': 3, 'componentType': 5126, 'type': 'VEC2', 'byteOffset': 72},"
        "{'bufferView': 0, 'count': 3, 'componentType': 5126, 'type': 'VEC2', 'byteOffset': 96}],"
        "'textures': [{}], 'materials': [{'normalTexture': {'index': 0, 'texCoord': 1}}],"
        "'meshes': [{'primitives': [{'material': 0, 'targets': [{'POSITION': 1}],"
        "'attributes': {'POSITION': 0, 'TEXCOORD_0': 2, 'TEXCOORD_1': 3}}]}]}";
    for (char *quote; (quote = strchr(text, '\''));)
        *quote = '"';
    OrrModelSource source = {
        .bytes = {(uint8_t *)text, strlen(text)}, .room = ORR_MB, .read = read_triangle};
    OrrModel model = {0};
    OrrError err;
    assert_true(orr_gltf_read(&source, &model, &err));
    const OrrGeometry *geometry = &model.primitives.items[0].geometry;
    float position[3], normal[3];
    orr_geometry_morph(geometry, &(float){1}, 0, position, normal);
    assert_float_equal(normal[1], -M_SQRT1_2, 1e-6);
    assert_float_equal(normal[2], M_SQRT1_2, 1e-6);
    assert_float_equal(geometry->tangents[0][1], 1, 1e-6);
    assert_float_equal(geometry->uvs[0][1], 1, 0);
    orr_model_free(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_sample_has_its_counts_and_animations, "gltf"),
        cmocka_unit_test_prestate(every_sample_has_its_counts_and_animations, "gltf-generator"),
        cmocka_unit_test(made_normals_follow_targets_and_made_tangents_the_normal_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
