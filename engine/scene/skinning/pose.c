#include "scene/skinning/pose.h"
#include "world/transform.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_MISSING_ANCESTORS = 256 };

typedef struct Posing {
    OrrPoses *poses;
    OrrWorld *world;
    const OrrModel *model;
    const OrrModelLink *link;
} Posing;

/* A joint that has no entity rests on its nearest ancestor that has. */
static OrrMatrix joint_matrix(const Posing *job, uint32_t node, OrrMatrix below) {
    OrrEntity root = job->link->root;
    for (int step = 0; node != ORR_MODEL_NONE && step < MOST_MISSING_ANCESTORS; step++) {
        OrrEntity entity = node < job->model->scene_node_count
                               ? orr_rigs_find(&job->poses->rigs, job->world, root, node)
                               : ORR_ROOT;
        if (entity.index)
            return orr_matrix_multiply(orr_entity_matrix(job->world, entity), &below);
        OrrMatrix local = orr_model_transform_matrix(&job->model->nodes.items[node].rest);
        below = orr_matrix_multiply(&local, &below);
        node = job->model->nodes.items[node].parent;
    }
    return orr_entity_is_alive(job->world, root)
               ? orr_matrix_multiply(orr_entity_matrix(job->world, root), &below)
               : below;
}

/* The meshes of one skin share its matrices. */
static uint32_t add_skin(const Posing *job, uint32_t index) {
    OrrPoses *poses = job->poses;
    const OrrModelSkin *skin = &job->model->skins.items[index];
    uint64_t *first = orr_map_at(&poses->by_skin, orr_rig_key(job->link->root, index));
    if (!*first) {
        *first = poses->joints.count + 1;
        for (uint32_t i = 0; i < skin->joint_count; i++)
            ORR_PUSH(poses->joints, joint_matrix(job, skin->joints[i], skin->inverse_binds[i]));
    }
    return (uint32_t)*first - 1;
}

static void add_weights(const Posing *job, OrrEntity entity, const OrrGeometry *geometry,
                        OrrPose *pose) {
    OrrPoses *poses = job->poses;
    if (job->link->is_part)
        entity = orr_rigs_find(&poses->rigs, job->world, job->link->root, job->link->node);
    const OrrMorph *morph = orr_component_or_defaults(job->world, entity, ORR_COMPONENT_MORPH);
    pose->first_weight = (uint32_t)poses->weights.count;
    pose->weight_count = geometry->target_count;
    for (uint32_t i = 0; i < geometry->target_count; i++)
        ORR_PUSH(poses->weights, morph->weights[i]);
}

static void add_box(OrrBox *sum, OrrBox box, const OrrBox *shift, const OrrMatrix *matrix) {
    if (orr_box_is_empty(&box))
        return;
    for (int i = 0; i < 3; i++) {
        box.min[i] += shift->min[i];
        box.max[i] += shift->max[i];
    }
    box = orr_box_transform(&box, matrix);
    orr_box_add(sum, box.min);
    orr_box_add(sum, box.max);
}

/* A skinned vertex lies among the places where its joints alone would put it. */
static OrrBox bounds_of(const OrrPoses *poses, const OrrPose *pose, const OrrGeometry *geometry,
                        const OrrMatrix *matrix) {
    OrrBox shift = {0}, bounds = orr_box_empty;
    for (uint32_t target = 0; target < pose->weight_count; target++) {
        float weight = poses->weights.items[pose->first_weight + target];
        const OrrBox *box = &geometry->target_bounds[target];
        for (int i = 0; i < 3; i++) {
            shift.min[i] += fminf(weight * box->min[i], weight * box->max[i]);
            shift.max[i] += fmaxf(weight * box->min[i], weight * box->max[i]);
        }
    }
    if (pose->joint_count == 0)
        add_box(&bounds, geometry->bounds, &shift, matrix);
    for (uint32_t joint = 0; joint < pose->joint_count; joint++)
        add_box(&bounds, geometry->joint_bounds[joint], &shift,
                &poses->joints.items[pose->first_joint + joint]);
    return bounds;
}

const OrrPose *orr_poses_add(OrrPoses *poses, OrrWorld *world, OrrAssets *assets, OrrEntity entity,
                             const OrrGeometry *geometry) {
    Posing job = {.poses = poses, .world = world};
    if (!geometry->joints && !geometry->target_count)
        return NULL;
    job.model = orr_rig_model(world, assets, entity, &job.link);
    if (!job.model || job.link->node >= job.model->nodes.count)
        return NULL;
    /* A script may have given the entity another model's mesh. */
    uint32_t skin = job.model->nodes.items[job.link->node].skin;
    OrrPose pose = {.entity = entity.index};
    if (geometry->joints && skin != ORR_MODEL_NONE &&
        geometry->joint_count <= job.model->skins.items[skin].joint_count) {
        pose.first_joint = add_skin(&job, skin);
        pose.joint_count = geometry->joint_count;
    }
    if (geometry->target_count)
        add_weights(&job, entity, geometry, &pose);
    if (!pose.joint_count && !pose.weight_count)
        return NULL;
    pose.bounds = bounds_of(poses, &pose, geometry, orr_entity_matrix(world, entity));
    ORR_PUSH(poses->list, pose);
    *orr_map_at(&poses->by_entity, entity.index) = poses->list.count;
    return &poses->list.items[poses->list.count - 1];
}

void orr_poses_build(OrrPoses *poses, OrrWorld *world, OrrAssets *assets) {
    orr_map_clear(&poses->by_entity);
    orr_map_clear(&poses->by_skin);
    poses->joints.count = poses->weights.count = poses->list.count = 0;
    orr_rigs_clear(&poses->rigs);
    OrrComponentList links = orr_component_list(world, ORR_COMPONENT_MODEL_LINK);
    for (size_t i = 0; i < links.count; i++) {
        OrrEntity entity = orr_entity_at(world, links.owners[i]);
        const OrrMesh *mesh = orr_component_get(world, entity, ORR_COMPONENT_MESH);
        const OrrAsset *asset = mesh && mesh->visible ? orr_assets_get(assets, mesh->source) : NULL;
        if (asset)
            orr_poses_add(poses, world, assets, entity, &asset->geometry);
    }
}

void orr_pose_vertex(const OrrPoses *poses, const OrrPose *pose, const OrrGeometry *geometry,
                     const OrrMatrix *matrix, uint32_t vertex, float position[3], float normal[3]) {
    float local[3], local_normal[3];
    OrrMatrix blend = {0};
    orr_geometry_morph(geometry,
                       pose->weight_count ? poses->weights.items + pose->first_weight : NULL,
                       vertex, local, normal ? local_normal : NULL);
    for (int i = 0; pose->joint_count && i < 4; i++)
        if (geometry->weights[vertex][i] > 0)
            orr_matrix_add_scaled(
                &blend, &poses->joints.items[pose->first_joint + geometry->joints[vertex][i]],
                geometry->weights[vertex][i]);
    orr_matrix_point(pose->joint_count ? &blend : matrix, local, position);
    if (normal)
        orr_matrix_normal(pose->joint_count ? &blend : matrix, local_normal, normal);
}

OrrBox orr_pose_measure(const OrrPoses *poses, const OrrPose *pose, const OrrGeometry *geometry,
                        const OrrMatrix *matrix) {
    OrrBox box = orr_box_empty;
    for (uint32_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        float position[3];
        orr_pose_vertex(poses, pose, geometry, matrix, vertex, position, NULL);
        orr_box_add(&box, position);
    }
    return box;
}

void orr_poses_free(OrrPoses *poses) {
    free(poses->joints.items);
    free(poses->weights.items);
    free(poses->list.items);
    orr_map_free(&poses->by_entity);
    orr_map_free(&poses->by_skin);
    orr_rigs_free(&poses->rigs);
    *poses = (OrrPoses){0};
}
