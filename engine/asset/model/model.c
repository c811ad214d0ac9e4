#include "asset/model/model.h"
#include "asset/limits.h"
#include "core/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_WARNINGS = 8, MAX_LOSSES = 32 };

bool orr_model_spend(OrrModelSource *source, size_t count, size_t size, OrrError *err) {
    if (size && count > source->room / size)
        return ORR_FAIL(err, ORR_ERROR_LIMIT,
                        "it is too large: textures and meshes would be over their limit of %zu MB",
                        ORR_MAX_ASSET_BYTES / ORR_MB);
    source->room -= count * size;
    return true;
}

bool orr_model_read_beside(OrrModelSource *source, const char *name, OrrBytes *out, OrrError *err) {
    *out = (OrrBytes){0};
    return source->read ? source->read(source->user, name, out, err)
                        : ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "no such file");
}

void orr_model_warn(OrrModel *model, const char *format, ...) {
    if (model->warnings.count >= MAX_WARNINGS)
        return;
    char text[512];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    ORR_PUSH(model->warnings, orr_strdup(text));
}

void orr_model_note_flaw(OrrModel *model, const char *format, ...) {
    if (model->flaw_count++)
        return;
    OrrText text = {0};
    va_list args;
    va_start(args, format);
    orr_text_vprintf(&text, format, args);
    va_end(args);
    model->first_flaw = text.data;
}

void orr_model_add_loss(OrrModel *model, const char *message) {
    if (model->losses.count < MAX_LOSSES)
        ORR_PUSH(model->losses, orr_strdup(message));
}

bool orr_model_check_entities(const OrrModel *model, OrrError *err) {
    size_t count = model->scene_node_count;
    for (size_t i = 0; i < model->scene_node_count && count <= ORR_MAX_MODEL_ENTITIES; i++) {
        const OrrModelNode *node = &model->nodes.items[i];
        size_t parts =
            node->mesh == ORR_MODEL_NONE ? 0 : model->meshes.items[node->mesh].primitive_count;
        if (parts > 1 || node->instance_count)
            count += parts * ORR_MAX(node->instance_count, 1);
    }
    return count <= ORR_MAX_MODEL_ENTITIES ||
           ORR_FAIL(err, ORR_ERROR_LIMIT,
                    "it is too large: its nodes, primitives and instances are over the limit of %d",
                    ORR_MAX_MODEL_ENTITIES);
}

OrrModelMaterial orr_model_default_material(void) {
    OrrModelMaterial material = {.color = {1, 1, 1, 1},
                                 .emissive_strength = 1,
                                 .metallic = 1,
                                 .roughness = 1,
                                 .normal_scale = 1,
                                 .occlusion_strength = 1,
                                 .ior = 1.5F,
                                 .specular = 1,
                                 .specular_color = {1, 1, 1},
                                 .clearcoat_normal_scale = 1,
                                 .attenuation_color = {1, 1, 1},
                                 .iridescence_ior = 1.3F,
                                 .iridescence_thickness = {100, 400},
                                 .alpha_cutoff = 0.5F};
    for (int slot = 0; slot < ORR_MODEL_MAP_COUNT; slot++)
        material.maps[slot] = (OrrModelMap){.image = ORR_MODEL_NONE, .scale = {1, 1}};
    return material;
}

OrrModelNode orr_model_default_node(void) {
    return (OrrModelNode){.parent = ORR_MODEL_NONE,
                          .rest = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}},
                          .mesh = ORR_MODEL_NONE,
                          .skin = ORR_MODEL_NONE,
                          .light = ORR_MODEL_NONE,
                          .camera = ORR_MODEL_NONE};
}

OrrMatrix orr_model_transform_matrix(const OrrModelTransform *transform) {
    return orr_matrix_compose(transform->position, transform->rotation, transform->scale);
}

static void free_shapes(OrrModel *model) {
    for (size_t i = 0; i < model->meshes.count; i++) {
        OrrModelMesh *mesh = &model->meshes.items[i];
        for (uint32_t target = 0; mesh->target_names && target < mesh->target_count; target++)
            free(mesh->target_names[target]);
        free(mesh->target_names);
    }
    for (size_t i = 0; i < model->primitives.count; i++) {
        free(model->primitives.items[i].name);
        free(model->primitives.items[i].variant_materials);
        orr_geometry_free(&model->primitives.items[i].geometry);
    }
    for (size_t i = 0; i < model->images.count; i++)
        orr_image_free(&model->images.items[i]);
    free(model->meshes.items);
    free(model->primitives.items);
    free(model->materials.items);
    free(model->images.items);
}

static void free_motion(OrrModel *model) {
    for (size_t i = 0; i < model->skins.count; i++) {
        free(model->skins.items[i].joints);
        free(model->skins.items[i].inverse_binds);
    }
    for (size_t i = 0; i < model->animations.count; i++) {
        free(model->animations.items[i].name);
        free(model->animations.items[i].channels.items);
    }
    for (size_t i = 0; i < model->tracks.count; i++)
        free(model->tracks.items[i]);
    free(model->skins.items);
    free(model->animations.items);
    free(model->tracks.items);
}

void orr_model_free(OrrModel *model) {
    free_shapes(model);
    free_motion(model);
    for (size_t i = 0; i < model->nodes.count; i++) {
        free(model->nodes.items[i].name);
        free(model->nodes.items[i].weights);
        free(model->nodes.items[i].instances);
    }
    free(model->nodes.items);
    free(model->lights.items);
    free(model->cameras.items);
    free(model->first_flaw);
    orr_strings_free(&model->variants);
    orr_strings_free(&model->warnings);
    orr_strings_free(&model->losses);
    *model = (OrrModel){0};
}
