#include "readers.h"
#include "../promise.h"
#include "asset/load.h"
#include "asset/model_loader.h"
#include "asset/text/csv.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Far below the engine's own, so that whatever a reader allocates without paying stands out. */
#define ROOM (8 * ORR_MB)

#define PROMISE(condition) require(condition, #condition, "")
#define FINITE(pointer, floats)                                                                    \
    PROMISE(!(pointer) || orr_all_finite((const float *)(pointer), floats))

typedef struct Input {
    const uint8_t *data;
    size_t size;
} Input;

size_t main_file_size(const uint8_t *data, size_t size) {
    const uint8_t *mark = size ? memmem(data, size, FILE_MARK, strlen(FILE_MARK)) : NULL;
    return mark ? (size_t)(mark - data) : size;
}

/* A block of its own, so that AddressSanitizer sees any read beyond it. */
static OrrBytes first_file(const uint8_t *data, size_t size) {
    size = main_file_size(data, size);
    OrrBytes bytes = {orr_alloc(size + 1, 1), size};
    if (size)
        memcpy(bytes.data, data, size);
    return bytes;
}

static bool read_beside(void *user, const char *name, OrrBytes *out, OrrError *err) {
    const Input *input = user;
    char heading[128];
    size_t length = (size_t)snprintf(heading, sizeof heading, FILE_MARK "%s\n", name);
    const uint8_t *at =
        length < sizeof heading ? memmem(input->data, input->size, heading, length) : NULL;
    if (!at)
        return ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "no such file");
    *out = first_file(at + length, input->size - (size_t)(at + length - input->data));
    return true;
}

static bool is_index(uint32_t index, size_t count) {
    return index == ORR_MODEL_NONE || index < count;
}

static void check_geometry(const OrrGeometry *g) {
    size_t count = g->vertex_count, moved = count * g->target_count;
    PROMISE(g->index_count % (3 - g->mode) == 0);
    PROMISE(count == 0 ||
            (g->positions && (g->thickness > 0 || (g->normals && g->uvs && g->tangents))));
    for (uint32_t i = 0; i < g->index_count; i++)
        PROMISE(g->indices[i] < count);
    FINITE(g->positions, count * 3);
    FINITE(g->normals, count * 3);
    FINITE(g->uvs, count * 2);
    FINITE(g->uvs2, count * 2);
    FINITE(g->tangents, count * 4);
    FINITE(g->colors, count * 4);
    FINITE(g->weights, count * 4);
    FINITE(g->target_positions, moved * 3);
    FINITE(g->target_normals, moved * 3);
    FINITE(g->target_tangents, moved * 3);
    PROMISE(isfinite(g->radius) && !g->joints == !g->weights);
    PROMISE(g->target_count <= ORR_MAX_MORPH_TARGETS && g->joint_count <= ORR_MAX_JOINTS);
    for (size_t i = 0; g->joints && i < count * 4; i++)
        PROMISE(g->joints[i / 4][i % 4] < g->joint_count);
}

static void check_material(const OrrModel *model, const OrrModelMaterial *material) {
    PROMISE(orr_all_finite((const float *)material,
                           offsetof(OrrModelMaterial, alpha_mode) / sizeof(float)));
    for (int slot = 0; slot < ORR_MODEL_MAP_COUNT; slot++) {
        const OrrModelMap *map = &material->maps[slot];
        PROMISE(is_index(map->image, model->images.count) && map->uv_set < 2);
        PROMISE(map->image == ORR_MODEL_NONE || model->images.items[map->image].pixels);
        PROMISE(orr_all_finite(map->offset, 2) && orr_all_finite(map->scale, 2));
    }
}

static void check_node(const OrrModel *model, uint32_t index) {
    const OrrModelNode *node = &model->nodes.items[index];
    PROMISE(is_index(node->parent, index) && is_index(node->mesh, model->meshes.count));
    PROMISE(is_index(node->skin, model->skins.count) && is_index(node->light, model->lights.count));
    PROMISE(is_index(node->camera, model->cameras.count));
    FINITE(&node->rest, sizeof node->rest / sizeof(float));
    FINITE(node->instances, node->instance_count * sizeof node->rest / sizeof(float));
    if (node->mesh == ORR_MODEL_NONE)
        return;
    const OrrModelMesh *mesh = &model->meshes.items[node->mesh];
    PROMISE((size_t)mesh->first_primitive + mesh->primitive_count <= model->primitives.count);
    FINITE(node->weights, mesh->target_count);
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const OrrGeometry *geometry = &model->primitives.items[mesh->first_primitive + i].geometry;
        PROMISE(geometry->target_count <= mesh->target_count);
        PROMISE(node->skin == ORR_MODEL_NONE ||
                geometry->joint_count <= model->skins.items[node->skin].joint_count);
    }
}

static void check_channel(const OrrModel *model, const OrrModelChannel *channel) {
    PROMISE(channel->node < model->nodes.count && channel->key_count > 0 && channel->width > 0);
    PROMISE(channel->path == ORR_CHANNEL_WEIGHTS ||
            channel->width == (channel->path == ORR_CHANNEL_ROTATION ? 4U : 3U));
    size_t values = channel->interpolation == ORR_INTERPOLATE_CUBIC ? 3 : 1;
    PROMISE(orr_all_finite(channel->times, channel->key_count));
    FINITE(channel->values, values * channel->key_count * channel->width);
    for (uint32_t key = 1; key < channel->key_count; key++)
        PROMISE(channel->times[key] >= channel->times[key - 1]);
}

static void check_model(const OrrModel *model) {
    PROMISE(model->scene_node_count <= model->nodes.count);
    for (uint32_t i = 0; i < model->nodes.count; i++)
        check_node(model, i);
    for (size_t i = 0; i < model->primitives.count; i++) {
        PROMISE(is_index(model->primitives.items[i].material, model->materials.count));
        check_geometry(&model->primitives.items[i].geometry);
        const uint32_t *materials = model->primitives.items[i].variant_materials;
        for (size_t v = 0; materials && v < model->variants.count; v++)
            PROMISE(is_index(materials[v], model->materials.count));
    }
    for (size_t i = 0; i < model->materials.count; i++)
        check_material(model, &model->materials.items[i]);
    for (size_t i = 0; i < model->skins.count; i++) {
        const OrrModelSkin *skin = &model->skins.items[i];
        FINITE(skin->inverse_binds, (size_t)skin->joint_count * 12);
        for (uint32_t joint = 0; joint < skin->joint_count; joint++)
            PROMISE(skin->joints[joint] < model->nodes.count);
    }
    for (size_t i = 0; i < model->animations.count; i++)
        for (size_t c = 0; c < model->animations.items[i].channels.count; c++)
            check_channel(model, &model->animations.items[i].channels.items[c]);
    for (size_t i = 0; i < model->lights.count; i++)
        FINITE(&model->lights.items[i].color, 7);
    FINITE(model->cameras.items, model->cameras.count * sizeof(OrrModelCamera) / sizeof(float));
}

static bool read_model(const char *format, const uint8_t *data, size_t size, OrrError *err) {
    Input input = {data, size};
    OrrModelSource source = {.name = "input",
                             .bytes = first_file(data, size),
                             .room = ROOM,
                             .read = read_beside,
                             .user = &input};
    OrrModel model = {0};
    char name[16];
    snprintf(name, sizeof name, ".%s", strcmp(format, "draco") == 0 ? "gltf" : format);
    bool ok =
        orr_model_reader_for(name)(&source, &model, err) && orr_model_check_entities(&model, err);
    if (ok)
        check_model(&model);
    OrrGeometry whole = {0};
    if (ok && orr_model_flatten(&source, &model, &whole, &(OrrError){0}))
        check_geometry(&whole);
    orr_geometry_free(&whole);
    orr_model_free(&model);
    orr_bytes_free(&source.bytes);
    return ok;
}

static bool read_asset(const OrrAssetKind *kind, const uint8_t *data, size_t size, OrrError *err) {
    OrrAsset *asset = orr_asset_create(kind, "input");
    OrrBytes file = first_file(data, size);
    OrrImage image = {0};
    bool ok = kind->decode(asset, &file, ROOM, err);
    PROMISE(!ok || kind != ORR_ASSET_TEXTURE || (asset->image.pixels && asset->size <= ROOM));
    if (ok && kind == ORR_ASSET_ENVIRONMENT &&
        orr_image_measure(asset->bytes, &image.width, &image.height, err) &&
        (size_t)image.width * image.height < ROOM / 16) {
        PROMISE(orr_image_decode_hdr(asset->bytes, &image, err));
        FINITE(image.radiance, (size_t)image.width * image.height * 3);
    }
    orr_image_free(&image);
    orr_bytes_free(&file);
    orr_asset_release(asset);
    return ok;
}

static bool read_table(const uint8_t *data, size_t size, OrrError *err) {
    OrrBytes file = first_file(data, size);
    OrrCsv table;
    bool ok = orr_csv_parse("input", (OrrSpan){(char *)file.data, (char *)file.data + file.size},
                            &table, err);
    for (size_t i = ok ? table.rows.items[0] : SIZE_MAX; i < table.cells.count; i++)
        PROMISE(table.cells.items[i].column < table.names.count);
    orr_csv_free(&table);
    orr_bytes_free(&file);
    return ok;
}

bool read_input(const char *format, const uint8_t *data, size_t size, OrrError *err) {
    *err = (OrrError){0};
    bool ok = strcmp(format, "texture") == 0 ? read_asset(ORR_ASSET_TEXTURE, data, size, err)
              : strcmp(format, "environment") == 0
                  ? read_asset(ORR_ASSET_ENVIRONMENT, data, size, err)
              : strcmp(format, "csv") == 0 ? read_table(data, size, err)
                                           : read_model(format, data, size, err);
    PROMISE(ok || (err->code != ORR_OK && err->message[0]));
    return ok;
}
