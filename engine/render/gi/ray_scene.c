#include "render/gi/ray_scene.h"
#include "core/hash.h"
#include "core/sort.h"
#include "render/geometry/pose_buffer.h"
#include "render/geometry/proxies.h"
#include "scene/lod/lod.h"

#include <cglm/cglm.h>
#include <stdlib.h>

enum { IDLE_UPDATES = 8 }; /* A mesh is kept for so many after its last use. */

/* Of an asset, or of one entity's pose. */
typedef struct OrrKeptMesh {
    OrrRayMesh rays;
    OrrGeometry geometry; /* Borrowed, but for a pose's positions and normals. */
    const OrrPose *pose;  /* Only while it is being made. */
    uint64_t key, contents;
    int idle;
    bool is_posed;
} OrrKeptMesh;

static void free_mesh(OrrKeptMesh *mesh) {
    orr_ray_mesh_free(&mesh->rays);
    if (mesh->is_posed) {
        free(mesh->geometry.positions);
        free(mesh->geometry.normals);
    }
    free(mesh);
}

static uint64_t hash_pose(const OrrFrame *frame, const OrrPose *pose) {
    const OrrPoses *poses = &frame->poses->poses;
    uint64_t hash =
        orr_hash_bytes(0, &frame->picture->world->matrices[pose->entity], sizeof(OrrMatrix));
    if (pose->joint_count)
        hash = orr_hash_bytes(hash, poses->joints.items + pose->first_joint,
                              pose->joint_count * sizeof(OrrMatrix));
    if (pose->weight_count)
        hash = orr_hash_bytes(hash, poses->weights.items + pose->first_weight,
                              pose->weight_count * sizeof(float));
    return hash;
}

typedef struct Building {
    const OrrFrame *frame;
    ORR_ARRAY(struct Stale {
        OrrKeptMesh *mesh;
        const OrrGeometry *rest;
    })
    stale;
    ORR_ARRAY(OrrBvhItem) boxes;
} Building;

/* One that is new, or has changed, is listed to be built. */
static OrrKeptMesh *keep_mesh(OrrRayScene *scene, Building *job, const OrrAsset *asset,
                              const OrrPose *pose) {
    uint64_t key = orr_hash_string(asset->hash + (pose ? pose->entity : asset->level), asset->name);
    uint64_t *place = orr_map_at(&scene->by_key, key),
             contents = (pose ? hash_pose(job->frame, pose) : 0) ^ key;
    bool is_new = !*place;
    if (is_new) {
        OrrKeptMesh *made = orr_alloc(1, sizeof *made);
        *made = (OrrKeptMesh){.key = key, .is_posed = pose};
        made->geometry.positions =
            pose ? orr_alloc(asset->geometry.vertex_count, sizeof(float[3])) : NULL;
        made->geometry.normals =
            pose ? orr_alloc(asset->geometry.vertex_count, sizeof(float[3])) : NULL;
        ORR_PUSH(scene->meshes, made);
        *place = scene->meshes.count;
    }
    OrrKeptMesh *mesh = scene->meshes.items[*place - 1];
    OrrGeometry own = mesh->geometry;
    mesh->geometry = asset->geometry;
    if ((mesh->pose = pose)) {
        mesh->geometry.positions = own.positions;
        mesh->geometry.normals = own.normals;
    }
    if (is_new || mesh->contents != contents)
        ORR_PUSH(job->stale, (struct Stale){mesh, &asset->geometry});
    mesh->contents = contents;
    mesh->idle = 0;
    return mesh;
}

static void build_meshes(void *user, size_t begin, size_t end) {
    const Building *job = user;
    for (const struct Stale *at = job->stale.items + begin; at < job->stale.items + end; at++) {
        OrrKeptMesh *mesh = at->mesh;
        for (uint32_t v = 0; mesh->pose && v < at->rest->vertex_count; v++)
            orr_pose_vertex(&job->frame->poses->poses, mesh->pose, at->rest,
                            &job->frame->picture->world->matrices[mesh->pose->entity], v,
                            mesh->geometry.positions[v], mesh->geometry.normals[v]);
        orr_ray_mesh_build(&mesh->rays, &mesh->geometry);
    }
}

static void drop_idle_meshes(OrrRayScene *scene) {
    size_t count = 0;
    orr_map_clear(&scene->by_key);
    for (size_t i = 0; i < scene->meshes.count; i++) {
        OrrKeptMesh *mesh = scene->meshes.items[i];
        if (mesh->idle++ > IDLE_UPDATES) {
            free_mesh(mesh);
            continue;
        }
        scene->meshes.items[count++] = mesh;
        *orr_map_at(&scene->by_key, mesh->key) = count;
    }
    scene->meshes.count = count;
}

/* A matrix that flattens is given a little thickness. */
static bool invert(OrrMatrix *matrix, OrrLanes columns[4]) {
    OrrMatrix inverse;
    for (int flat = 0; !orr_matrix_invert(matrix, &inverse); flat++) {
        vec3 own, a, b;
        if (flat == 3)
            return false;
        orr_matrix_column(matrix, flat, own);
        orr_matrix_column(matrix, (flat + 1) % 3, a);
        orr_matrix_column(matrix, (flat + 2) % 3, b);
        if (glm_vec3_norm2(own) > 0)
            continue;
        glm_vec3_crossn(a, b, own);
        for (int row = 0; row < 3; row++)
            matrix->rows[row][flat] = own[row] * glm_vec3_norm(a) * 1e-6F;
    }
    for (int i = 0; i < 4; i++)
        columns[i] = (OrrLanes){inverse.rows[0][i], inverse.rows[1][i], inverse.rows[2][i]};
    return true;
}

/* Returns the hash of its maps. */
static uint64_t describe_material(const OrrFrame *frame, OrrRayInstance *out) {
    OrrMaterialParts parts = orr_material_parts(frame->picture->world, out->entity);
    const OrrMaterial *material = parts.base;
    uint64_t hash = parts.mappings ? orr_hash_bytes(0, parts.mappings, sizeof *parts.mappings) : 0;
    out->is_plain = !out->geometry->colors;
    for (int slot = 0; slot < ORR_BASIC_SLOT_COUNT; slot++) {
        const OrrAsset *map =
            material->maps[slot] && slot != ORR_SLOT_NORMAL && slot != ORR_SLOT_OCCLUSION
                ? orr_assets_get(frame->picture->assets, material->maps[slot])
                : NULL;
        out->maps[slot] = map && map->image.pixels ? &map->image : NULL;
        out->is_plain &= !map;
        hash = map ? orr_hash_mix(hash + 1, map->hash) : hash;
    }
    for (int c = 0; c < 3; c++) {
        out->color[c] = orr_srgb_decode(frame->srgb, material->color[c]);
        out->emitted[c] = material->unlit ? out->color[c] / fmaxf(frame->block.exposure, 1e-6F)
                                          : orr_srgb_decode(frame->srgb, material->emissive[c]) *
                                                material->emissive_strength;
    }
    out->is_unlit = material->unlit;
    out->is_cut = material->alpha_mode != ORR_ALPHA_OPAQUE;
    out->is_double_sided = material->double_sided;
    out->roughness = material->roughness;
    out->metallic = material->metallic;
    out->gloss = 0.06F * (parts.layers ? parts.layers->specular : 1);
    return orr_hash_bytes(orr_hash_bytes(hash, material, offsetof(OrrMaterial, maps)), &out->gloss,
                          sizeof(float)) +
           out->is_unlit;
}

static void add_instance(OrrRayScene *scene, Building *job, uint32_t entity) {
    const OrrFrame *frame = job->frame;
    const OrrMesh *mesh =
        orr_component_get(scene->world, (OrrEntity){entity, 0}, ORR_COMPONENT_MESH);
    OrrAsset *asset = orr_assets_get(frame->picture->assets, mesh->source);
    /* It may be a room, so it must hold whichever level of it is drawn. */
    if (orr_material_parts(scene->world, entity).base->double_sided)
        asset = orr_mesh_finer_level(mesh->source, asset, 0);
    const OrrPose *pose = orr_poses_find(&frame->poses->poses, entity);
    OrrRayInstance instance = {.casts = mesh->shadows & ORR_SHADOW_CAST,
                               .receives = mesh->shadows & ORR_SHADOW_RECEIVE,
                               .entity = entity,
                               .geometry = &asset->geometry,
                               .matrix =
                                   pose ? orr_matrix_identity : scene->world->matrices[entity]};
    OrrBox box = pose ? pose->bounds : orr_box_transform(&asset->geometry.bounds, &instance.matrix);
    OrrLanes min = orr_lanes_of(box.min), max = orr_lanes_of(box.max);
    if (!(orr_lanes_sum(orr_lanes_abs(min) + orr_lanes_abs(max)) < 1e15F) ||
        !invert(&instance.matrix, instance.to_local))
        return;
    uint64_t hash = describe_material(frame, &instance) + mesh->shadows;
    if (instance.is_plain && !instance.is_cut && orr_lanes_sum(instance.emitted) <= 0)
        instance.shape = mesh->source == ORR_PRIMITIVE_ASSET(ORR_PRIMITIVE_CUBE) ? ORR_RAY_CUBE
                         : mesh->source == ORR_PRIMITIVE_ASSET(ORR_PRIMITIVE_SPHERE)
                             ? ORR_RAY_SPHERE
                             : ORR_RAY_MESH;
    if (instance.shape == ORR_RAY_MESH) {
        OrrKeptMesh *kept = keep_mesh(scene, job, asset, pose);
        instance.mesh = &kept->rays;
        instance.geometry = &kept->geometry;
        hash ^= kept->contents;
    }
    scene->hash = orr_hash_bytes(orr_hash_mix(scene->hash + instance.shape, hash), &instance.matrix,
                                 sizeof(OrrMatrix));
    OrrLanes slack = (orr_lanes_abs(min) + orr_lanes_abs(max)) * 2e-7F;
    ORR_PUSH(job->boxes, (OrrBvhItem){min - slack, max + slack, (uint32_t)scene->instances.count});
    ORR_PUSH(scene->instances, instance);
}

static uint32_t number_of(ORR_UNUSED void *user, const OrrBvhItem *items, ORR_UNUSED size_t count) {
    return items->number;
}

bool orr_ray_scene_update(OrrRayScene *scene, const OrrFrame *frame) {
    const OrrProxies *proxies = frame->proxies;
    bool is_kept = scene->picture && scene->picture + 1 == proxies->picture &&
                   proxies->has_few_changes && !proxies->changed.count &&
                   scene->exposure == frame->block.exposure;
    scene->picture = proxies->picture;
    scene->exposure = frame->block.exposure;
    scene->world = frame->picture->world;
    scene->srgb = frame->srgb;
    if (is_kept)
        return false;
    OrrSortList order = {0}, spare = {0};
    for (uint32_t entity = 0; entity < proxies->groups.count * ORR_GROUP_SIZE; entity++) {
        const OrrProxy *proxy = orr_proxy_of(proxies, entity);
        if (proxy && proxy->blocks_light && !proxy->is_deformed) /* Rays would meet it unmoved. */
            ORR_PUSH(order, (OrrSortItem){proxy->serial, entity});
    }
    orr_sort(&order, &spare);
    Building job = {frame};
    drop_idle_meshes(scene);
    scene->hash = scene->instances.count = 0;
    for (size_t i = 0; i < order.count; i++)
        add_instance(scene, &job, order.items[i].value);
    orr_jobs_for(frame->jobs, job.stale.count, 1, build_meshes, &job);
    orr_wide_bvh_build(&scene->bvh, &(OrrBvhDesc){job.boxes.items, job.boxes.count, 1, number_of});
    free(order.items);
    free(spare.items);
    free(job.stale.items);
    free(job.boxes.items);
    return true;
}

void orr_ray_scene_free(OrrRayScene *scene) {
    for (size_t i = 0; i < scene->meshes.count; i++)
        free_mesh(scene->meshes.items[i]);
    free((void *)scene->meshes.items);
    free(scene->instances.items);
    free(scene->bvh.nodes.items);
    orr_map_free(&scene->by_key);
    *scene = (OrrRayScene){0};
}
