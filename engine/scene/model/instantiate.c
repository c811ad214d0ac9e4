#include "scene/model/instantiate.h"
#include "core/text.h"
#include "scene/skinning/rig.h"
#include "world/hierarchy.h"
#include "world/transform.h"

#include <math.h>
#include <string.h>

typedef struct Making {
    const OrrModelCopy *copy;
    const OrrAsset *asset;
    const OrrModel *model;
    bool can_move;
    OrrError *err;
} Making;

/* A name holds no slash, and one that is too long is cut between two characters. */
static void clean_name(const char *name, char out[ORR_MAX_NAME + 1]) {
    size_t length = name ? orr_utf8_fit(name, ORR_MAX_NAME) : 0;
    for (size_t i = 0; i < length; i++)
        out[i] = (char)(name[i] == '/' ? '_' : name[i]);
    out[length] = '\0';
}

static bool make_child(const Making *job, OrrEntity parent, const char *name,
                       const OrrModelTransform *transform, OrrEntity *out) {
    OrrWorld *world = job->copy->world;
    char cleaned[ORR_MAX_NAME + 1];
    clean_name(name, cleaned);
    if (!job->copy->create(job->copy->user, cleaned, out, job->err))
        return false;
    if (!orr_entity_set_parent(world, *out, parent, false, job->err)) {
        orr_entity_destroy(world, *out);
        return false;
    }
    if (transform) {
        orr_entity_set_position(world, *out, transform->position);
        orr_entity_set_quat(world, *out, transform->rotation);
        orr_entity_set_scale(world, *out, transform->scale);
    }
    return true;
}

static bool link_to(const Making *job, OrrEntity entity, uint32_t node, bool is_part) {
    OrrModelLink link;
    memset(&link, 0, sizeof link); /* Components are compared byte for byte. */
    link.root = job->copy->root;
    link.model = job->copy->model;
    link.node = node;
    link.is_part = is_part;
    return orr_component_assign(job->copy->world, entity, ORR_COMPONENT_MODEL_LINK, &link,
                                job->err);
}

static bool add_primitive(const Making *job, uint32_t node, uint32_t index, bool is_only) {
    const OrrModelCopy *copy = job->copy;
    const OrrModelNode *from = &job->model->nodes.items[node];
    const OrrModelPrimitive *primitive = &job->model->primitives.items[index];
    const OrrGeometry *geometry = &job->asset->parts.items[index]->geometry;
    OrrValue source = {.type = ORR_TYPE_MESH,
                       .asset = orr_assets_find_part(copy->assets, job->asset, index)};
    OrrWholeMaterial material = orr_model_material(copy->assets, job->asset, primitive->material);
    material.base.unlit |= primitive->is_unlit;
    for (uint32_t i = 0; i < ORR_MAX(from->instance_count, 1); i++) {
        OrrEntity entity = copy->nodes[node];
        if (!is_only &&
            !(make_child(job, entity, primitive->name,
                         from->instance_count ? &from->instances[i] : NULL, &entity) &&
              (!(geometry->joints || geometry->target_count) || link_to(job, entity, node, true))))
            return false;
        if (!orr_field_set(copy->world, entity, ORR_COMPONENT_MESH, orr_mesh_source_field, &source,
                           job->err) ||
            !orr_material_assign(copy->world, entity, &material, job->err))
            return false;
    }
    return true;
}

static bool add_mesh(const Making *job, uint32_t node) {
    const OrrModelNode *from = &job->model->nodes.items[node];
    const OrrModelMesh *mesh = &job->model->meshes.items[from->mesh];
    for (uint32_t i = 0; i < mesh->primitive_count; i++)
        if (!add_primitive(job, node, mesh->first_primitive + i,
                           mesh->primitive_count == 1 && !from->instance_count))
            return false;
    if (!from->weights)
        return true;
    OrrMorph *morph =
        orr_component_add(job->copy->world, job->copy->nodes[node], ORR_COMPONENT_MORPH, job->err);
    if (morph)
        memcpy(morph->weights, from->weights, mesh->target_count * sizeof(float));
    return morph;
}

static float degrees_within(float radians, double least, double most) {
    return (float)ORR_CLAMP(radians * (180 / ORR_PI), least, most);
}

static bool add_light(const Making *job, OrrEntity entity, const OrrModelLight *from) {
    OrrLight *light = orr_component_add(job->copy->world, entity, ORR_COMPONENT_LIGHT, job->err);
    if (!light)
        return false;
    light->type = from->type == ORR_MODEL_SPOT    ? ORR_LIGHT_SPOT
                  : from->type == ORR_MODEL_POINT ? ORR_LIGHT_POINT
                                                  : ORR_LIGHT_DIRECTIONAL;
    for (int i = 0; i < 3; i++)
        light->color[i] = from->color[i] >= 1 ? 1 : orr_linear_to_srgb(fmaxf(from->color[i], 0));
    light->intensity = ORR_CLAMP(from->intensity, 0, 1e9F);
    light->range = ORR_CLAMP(from->range, 0, 1e9F);
    light->inner_angle = degrees_within(from->inner_angle, 0, 90);
    light->outer_angle = degrees_within(from->outer_angle, 0, 90);
    return true;
}

static bool add_camera(const Making *job, OrrEntity entity, const OrrModelCamera *from) {
    OrrCamera *camera = orr_component_add(job->copy->world, entity, ORR_COMPONENT_CAMERA, job->err);
    if (!camera)
        return false;
    camera->fov = degrees_within(from->fov, 0.01, 179);
    camera->height = fminf(from->height, 1e12F);
    camera->near = ORR_CLAMP(from->near, 1e-9F, 1e15F);
    camera->far = ORR_CLAMP(from->far, 1e-9F, 1e15F);
    return true;
}

static bool make_node(const Making *job, uint32_t index) {
    const OrrModelCopy *copy = job->copy;
    const OrrModel *model = job->model;
    const OrrModelNode *node = &model->nodes.items[index];
    OrrEntity *entity = &copy->nodes[index];
    OrrEntity parent = node->parent == ORR_MODEL_NONE ? copy->root : copy->nodes[node->parent];
    return make_child(job, parent, node->name, &node->rest, entity) &&
           (!(job->can_move || node->weights) || link_to(job, *entity, index, false)) &&
           (node->mesh == ORR_MODEL_NONE || add_mesh(job, index)) &&
           (node->light == ORR_MODEL_NONE ||
            add_light(job, *entity, &model->lights.items[node->light])) &&
           (node->camera == ORR_MODEL_NONE ||
            add_camera(job, *entity, &model->cameras.items[node->camera]));
}

bool orr_model_make_entities(const OrrModelCopy *copy, OrrError *err) {
    const OrrAsset *asset = orr_assets_get(copy->assets, copy->model);
    const OrrModel *model = asset->model;
    Making job = {copy, asset, model, model->skins.count || model->animations.count, err};
    bool ok = link_to(&job, copy->root, ORR_MODEL_NONE, false);
    for (uint32_t i = 0; ok && i < model->scene_node_count; i++)
        ok = make_node(&job, i);
    return ok;
}
