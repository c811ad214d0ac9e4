#include "render/batches.h"
#include "core/hash.h"
#include "render/detail.h"

#include <stdlib.h>
#include <string.h>

enum { MESHES_PER_JOB = 4096 };

typedef struct Job {
    const OrrBatches *batches;
    const OrrFrame *frame;
    OrrComponentList meshes;
    OrrInstance *out;
} Job;

static Job job_for(const OrrBatches *batches, const OrrFrame *frame) {
    return (Job){batches, frame, orr_component_list(frame->picture->world, ORR_COMPONENT_MESH),
                 NULL};
}

static const OrrMaterial *material_of(const Job *job, size_t item) {
    const OrrMaterial *material =
        orr_component_get(job->frame->picture->world, (OrrEntity){job->meshes.owners[item], 0},
                          ORR_COMPONENT_MATERIAL);
    return material ? material : orr_material_type.defaults;
}

/* For depth, all that counts is what a material cuts out. */
static OrrMaterialParts depth_material(const Job *job, OrrMaterialParts parts, OrrMaterial *spare) {
    bool is_cut = job->frame->outlined ? parts.base->alpha_mode == ORR_ALPHA_MASK
                                       : parts.base->alpha_mode != ORR_ALPHA_OPAQUE;
    *spare = is_cut ? *parts.base : *(const OrrMaterial *)orr_material_type.defaults;
    spare->alpha_mode = is_cut ? ORR_ALPHA_MASK : ORR_ALPHA_OPAQUE;
    spare->unlit = spare->double_sided = true;
    return (OrrMaterialParts){.base = spare,
                              .mappings = is_cut ? parts.mappings : NULL,
                              .shader = is_cut ? parts.shader : NULL};
}

/* The material that decides a mesh's batch. */
static inline OrrMaterialParts batch_material(const Job *job, size_t item, OrrMaterial *spare) {
    OrrMaterialParts parts =
        orr_material_parts(job->frame->picture->world, job->meshes.owners[item]);
    return ORR_UNLIKELY(job->frame->casters) ? depth_material(job, parts, spare) : parts;
}

static const OrrPose *pose_of(const Job *job, size_t item) {
    const OrrPoses *poses = &job->frame->poses->poses;
    return poses->list.count ? orr_poses_find(poses, job->meshes.owners[item]) : NULL;
}

static OrrFeatures pose_features(const OrrPose *pose) {
    return (pose && pose->joint_count ? ORR_FEATURE(SKINNED) : 0) |
           (pose && pose->weight_count ? ORR_FEATURE(MORPHED) : 0);
}

/* Lines, points and glass let light by. */
static bool blocks_light(const Job *job, size_t item, const OrrGeometry *geometry) {
    OrrMaterialParts parts =
        orr_material_parts(job->frame->picture->world, job->meshes.owners[item]);
    return geometry->mode == ORR_DRAW_TRIANGLES &&
           (!parts.layers || parts.layers->transmission < 0.5F);
}

static bool is_wanted(const OrrFrame *frame, const OrrMesh *mesh, const float centre[3],
                      const float at[3], float radius) {
    if (!frame->casters || frame->outlined)
        return orr_frustum_touches(&frame->frustum, at, radius);
    return (mesh->shadows & frame->caster_flags) == frame->caster_flags &&
           orr_volume_touches(frame->casters, frame->frustum.eye, centre, radius);
}

/* The store may not be asked from other threads, so this comes before culling. */
static void look_up_bounds(OrrBatches *batches, const Job *job) {
    const OrrMesh *meshes = job->meshes.items;
    batches->picture++;
    for (size_t i = 0; i < job->meshes.count; i++) {
        OrrAssetId id = meshes[i].source;
        while (batches->bounds.count <= id)
            ORR_PUSH(batches->bounds, (OrrMeshBound){0});
        OrrMeshBound *bound = &batches->bounds.items[id];
        if (bound->picture == batches->picture)
            continue;
        OrrAsset *asset = orr_assets_get(job->frame->picture->assets, id);
        *bound = (OrrMeshBound){.picture = batches->picture};
        if (!asset || asset->geometry.index_count == 0)
            continue;
        const OrrBox *box = &asset->geometry.bounds;
        bound->asset = asset;
        bound->has_levels = orr_mesh_has_levels(id, asset);
        bound->radius = asset->geometry.radius;
        for (int axis = 0; axis < 3; axis++)
            bound->centre[axis] = box->min[axis] / 2 + box->max[axis] / 2;
    }
}

static float column_dot(const OrrMatrix *matrix, int a, int b) {
    const float(*m)[4] = matrix->rows;
    return m[0][a] * m[0][b] + m[1][a] * m[1][b] + m[2][a] * m[2][b];
}

/* At least the most that the matrix lengthens anything, and exactly that without shear. */
static float stretch_of(const OrrMatrix *m) {
    float xy = fabsf(column_dot(m, 0, 1)), xz = fabsf(column_dot(m, 0, 2));
    float yz = fabsf(column_dot(m, 1, 2));
    float x = column_dot(m, 0, 0) + xy + xz, y = column_dot(m, 1, 1) + xy + yz;
    float z = column_dot(m, 2, 2) + xz + yz;
    return sqrtf(ORR_MAX(ORR_MAX(x, y), z));
}

static uint64_t state_of(OrrAssetId mesh, OrrMaterialParts parts, const OrrPose *pose,
                         bool is_mirrored) {
    const OrrMaterial *material = parts.base;
    uint64_t state = (uint64_t)mesh << 8 | material->alpha_mode << 3 | material->unlit << 2 |
                     material->double_sided << 1 | is_mirrored,
             plain = state;
    for (int slot = 0; slot < (material->unlit ? ORR_SLOT_COLOR + 1 : ORR_BASIC_SLOT_COUNT); slot++)
        if (material->maps[slot])
            state = orr_hash_mix(state, ((uint64_t)material->maps[slot] << 3 | slot) << 32);
    if (parts.layers)
        state = orr_hash_bytes(state, parts.layers, sizeof *parts.layers);
    if (parts.mappings)
        state = orr_hash_bytes(state, parts.mappings, sizeof *parts.mappings);
    if (parts.shader)
        state = orr_hash_bytes(state, parts.shader, sizeof *parts.shader);
    if (pose)
        state = orr_hash_mix(state, pose_features(pose));
    return state == plain ? state : state | 1ULL << 63;
}

/* Returns the radius. */
static float sphere_around(const OrrBox *box, float centre[3]) {
    float square = 0;
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = box->min[axis] / 2 + box->max[axis] / 2;
        square += (box->max[axis] - centre[axis]) * (box->max[axis] - centre[axis]);
    }
    return sqrtf(square);
}

static OrrSighting sight(const Job *job, size_t item) {
    const OrrWorld *world = job->frame->picture->world;
    const OrrMesh *mesh = (const OrrMesh *)job->meshes.items + item;
    const OrrMeshBound *bound = &job->batches->bounds.items[mesh->source];
    if (!mesh->visible || !bound->asset)
        return (OrrSighting){0};
    uint32_t owner = job->meshes.owners[item];
    if (job->frame->outlined && !job->frame->outlined[owner])
        return (OrrSighting){0};
    const OrrMatrix *matrix = &world->matrices[owner];
    float centre[3], at[3], radius = bound->radius * stretch_of(matrix);
    orr_matrix_point(matrix, bound->centre, centre);
    const OrrPose *pose = pose_of(job, item);
    if (pose)
        radius = sphere_around(&pose->bounds, centre);
    orr_frustum_locate(&job->frame->frustum, centre, at);
    bool has_size = radius > 0 || bound->asset->geometry.mode == ORR_DRAW_POINTS;
    if (!(has_size && radius < INFINITY) || !is_wanted(job->frame, mesh, centre, at, radius))
        return (OrrSighting){0};
    if (job->frame->casters && !job->frame->outlined &&
        !blocks_light(job, item, &bound->asset->geometry))
        return (OrrSighting){0};

    OrrMaterial spare;
    OrrMaterialParts parts = batch_material(job, item, &spare);
    const OrrMaterial *material = parts.base;
    const float *glow = material->emissive;
    if (pose && pose->joint_count)
        matrix = &job->frame->poses->poses.joints.items[pose->first_joint];
    bool is_mirrored = orr_matrix_mirrors(matrix, world->locals[owner].scale);
    return (OrrSighting){
        .serial = world->nodes[owner].serial,
        .state = state_of(mesh->source, parts, pose, is_mirrored) ^
                 (mesh->shadows & ORR_SHADOW_RECEIVE ? 0 : 1ULL << 62),
        .depth = at[2],
        .allowance = bound->has_levels
                         ? orr_detail_allowance(job->frame, at, radius) * bound->radius / radius
                         : 0,
        .is_mirrored = is_mirrored,
        .is_blended = material->alpha_mode == ORR_ALPHA_BLEND,
        .glows = !material->unlit && glow[0] + glow[1] + glow[2] > 0,
    };
}

static void sight_range(void *user, size_t begin, size_t end) {
    const Job *job = user;
    for (size_t i = begin; i < end; i++)
        job->batches->sightings.items[i] = sight(job, i);
}

/* Opaque meshes by age, and blended ones from back to front and then by age. */
static void put_in_order(OrrBatches *batches, size_t count) {
    const OrrSighting *sightings = batches->sightings.items;
    batches->opaque.count = batches->blended.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        OrrSortList *list = sightings[i].is_blended ? &batches->blended : &batches->opaque;
        if (sightings[i].state)
            ORR_PUSH(*list, (OrrSortItem){sightings[i].serial, i});
    }
    orr_sort(&batches->opaque, &batches->spare);
    orr_sort(&batches->blended, &batches->spare);
    for (size_t i = 0; i < batches->blended.count; i++) {
        OrrSortItem *item = &batches->blended.items[i];
        item->key = orr_sort_key(-sightings[item->value].depth);
    }
    orr_sort(&batches->blended, &batches->spare);
}

/* Levels of detail are made on demand, so this is not for the job pool's threads. */
static OrrAsset *mesh_to_draw(const Job *job, uint32_t item) {
    OrrAssetId source = ((const OrrMesh *)job->meshes.items)[item].source;
    float allowance = job->batches->sightings.items[item].allowance;
    return allowance > 0 ? orr_detail_level(job->frame, job->meshes.owners[item], source, allowance)
                         : job->batches->bounds.items[source].asset;
}

static void add_batch(OrrBatches *batches, const Job *job, uint32_t item) {
    OrrMaterial spare;
    OrrMaterialParts material = batch_material(job, item, &spare);
    const OrrSighting *sighting = &batches->sightings.items[item];
    OrrBatch batch = {.mesh = mesh_to_draw(job, item),
                      .features =
                          orr_material_features(material) | pose_features(pose_of(job, item)),
                      .is_mirrored = sighting->is_mirrored};
    for (OrrTextureSlot slot = 0; slot < ORR_SLOT_COUNT; slot++) {
        batch.maps[slot] = orr_assets_get(job->frame->picture->assets,
                                          orr_material_map_in_use(material, batch.features, slot));
        if (batch.maps[slot])
            batch.features |= (OrrFeatures)1 << slot | ORR_FEATURE(TEXTURED);
    }
    if (batch.mesh->geometry.colors)
        batch.features |= ORR_FEATURE(VERTEX_COLORS);
    if (!(((const OrrMesh *)job->meshes.items)[item].shadows & ORR_SHADOW_RECEIVE))
        batch.features |= ORR_FEATURE(UNSHADOWED);
    if (batch.features & ORR_FEATURE(MAPPED) && batch.mesh->geometry.uvs2)
        batch.features |= ORR_FEATURE(SECOND_UVS);
    batch.layers = batch.features & ORR_FEATURE(LAYERS) ? material.layers : NULL;
    batch.mappings = batch.features & ORR_FEATURE(MAPPED) ? material.mappings : NULL;
    batch.shader = material.shader;
    batch.block = batch.layers || batch.mappings ? ++batches->block_count : 0;
    batches->features |= batch.features;
    ORR_PUSH(batches->list, batch);
}

/* Gives each mesh a batch, whose index replaces its key. With `by_state`, it may be any earlier
 * one; without, only its neighbour's, which keeps their order. */
static void group(OrrBatches *batches, const Job *job, OrrSortList *list, OrrMap *by_state) {
    uint64_t state = 0, index = 0;
    for (size_t i = 0; i < list->count; i++) {
        OrrSighting *sighting = &batches->sightings.items[list->items[i].value];
        uint32_t level =
            sighting->allowance > 0 ? mesh_to_draw(job, list->items[i].value)->level : 0;
        sighting->state ^= (uint64_t)level << 48;
        if (sighting->state != state) {
            uint64_t fresh = 0, *known = by_state ? orr_map_at(by_state, sighting->state) : &fresh;
            if (!*known) {
                add_batch(batches, job, list->items[i].value);
                *known = batches->list.count;
            }
            state = sighting->state;
            index = *known - 1;
        }
        list->items[i].key = index;
        batches->list.items[index].count++;
        batches->list.items[index].features |= sighting->glows ? ORR_FEATURE(EMISSIVE) : 0;
    }
}

static void place_instances(OrrBatches *batches) {
    const OrrSortList *lists[] = {&batches->opaque, &batches->blended};
    uint32_t total = 0;
    for (size_t i = 0; i < batches->list.count; i++) {
        batches->list.items[i].first = total;
        total += batches->list.items[i].count;
        batches->list.items[i].count = 0;
    }
    ORR_RESERVE(batches->instances, total);
    batches->instances.count = total;
    for (size_t i = 0; i < ORR_COUNT(lists); i++) {
        for (size_t j = 0; j < lists[i]->count; j++) {
            OrrBatch *batch = &batches->list.items[lists[i]->items[j].key];
            batches->instances.items[batch->first + batch->count++] = lists[i]->items[j].value;
        }
    }
}

void orr_batches_build(OrrBatches *batches, const OrrFrame *frame) {
    Job job = job_for(batches, frame);
    look_up_bounds(batches, &job);
    ORR_RESERVE(batches->sightings, job.meshes.count);
    orr_jobs_for(frame->device->jobs, job.meshes.count, MESHES_PER_JOB, sight_range, &job);
    put_in_order(batches, job.meshes.count);

    batches->list.count = batches->block_count = batches->features = 0;
    orr_map_clear(&batches->by_state);
    group(batches, &job, &batches->opaque, &batches->by_state);
    batches->opaque_count = batches->list.count;
    group(batches, &job, &batches->blended, NULL);
    place_instances(batches);
}

static void write_range(void *user, size_t begin, size_t end) {
    const Job *job = user;
    const OrrSrgbTables *srgb = job->frame->srgb;
    const OrrMatrix *matrices = job->frame->picture->world->matrices;
    for (size_t i = begin; i < end; i++) {
        uint32_t item = job->batches->instances.items[i];
        const OrrSighting *sighting = &job->batches->sightings.items[item];
        const OrrMaterial *material = material_of(job, item);
        const OrrPoseBuffer *poses = job->frame->poses;
        const OrrPose *pose = pose_of(job, item);
        float start = pose ? (float)(poses->starts.items[pose - poses->poses.list.items] + 1) : 1;
        OrrInstance instance = {.color[3] = material->color[3],
                                .alpha_cutoff = material->alpha_cutoff,
                                .roughness = material->roughness,
                                .metallic = material->metallic,
                                .tiling = material->tiling,
                                .handed_pose = sighting->is_mirrored ? -start : start};
        memcpy(instance.rows, matrices[job->meshes.owners[item]].rows, sizeof instance.rows);
        for (int c = 0; c < 3; c++)
            instance.color[c] = orr_srgb_decode(srgb, material->color[c]);
        for (int c = 0; c < 3 && sighting->glows; c++)
            instance.emissive[c] =
                orr_srgb_decode(srgb, material->emissive[c]) * material->emissive_strength;
        job->out[i] = instance;
    }
}

void orr_batches_write(const OrrBatches *batches, const OrrFrame *frame, OrrInstance *out) {
    Job job = job_for(batches, frame);
    job.out = out;
    orr_jobs_for(frame->device->jobs, batches->instances.count, MESHES_PER_JOB, write_range, &job);
}

OrrBox orr_batches_box(const OrrBatches *batches, const OrrFrame *frame, size_t instance) {
    Job job = job_for(batches, frame);
    uint32_t item = batches->instances.items[instance];
    const OrrPose *pose = pose_of(&job, item);
    if (pose)
        return pose->bounds;
    const OrrAsset *mesh =
        batches->bounds.items[((const OrrMesh *)job.meshes.items)[item].source].asset;
    return orr_box_transform(&mesh->geometry.bounds,
                             &frame->picture->world->matrices[job.meshes.owners[item]]);
}

void orr_batches_free(OrrBatches *batches) {
    free(batches->list.items);
    free(batches->instances.items);
    free(batches->bounds.items);
    free(batches->sightings.items);
    free(batches->opaque.items);
    free(batches->blended.items);
    free(batches->spare.items);
    orr_map_free(&batches->by_state);
    *batches = (OrrBatches){0};
}
