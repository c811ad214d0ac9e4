#include "render/geometry/batches.h"
#include "asset/glsl.h"
#include "render/geometry/detail.h"
#include "render/resources/cache.h"
#include "render/resources/triangle_order.h"

#include <stdlib.h>
#include <string.h>

enum { INSTANCES_PER_JOB = 4096 };
_Static_assert(offsetof(OrrDefines, TEXTURED) == ORR_SLOT_COUNT, "the maps' defines come first");

OrrCullView orr_cull_view_of(const OrrFrame *frame) {
    return (OrrCullView){frame->frustum,
                         frame->casters ? *frame->casters : (OrrVolume){.count = -1},
                         frame->caster_flags, frame->picture->height, frame->quality.lod_error};
}

bool orr_cull_view_equal(const OrrCullView *a, const OrrCullView *b) {
    return memcmp((const void *)a, (const void *)b, sizeof *a) == 0;
}

/* Whether the pass is of the frame's casters in their volume, rather than of meshes in view. */
static bool is_of_casters(const OrrFrame *frame) {
    return frame->casters && !frame->outlined;
}

static inline bool is_in_sight(const OrrFrame *frame, const OrrSphere *sphere) {
    if (is_of_casters(frame))
        return orr_volume_touches(frame->casters, frame->frustum.eye, sphere->centre,
                                  sphere->radius);
    float at[3];
    orr_frustum_locate(&frame->frustum, sphere->centre, at);
    return orr_frustum_touches(&frame->frustum, at, sphere->radius);
}

static inline bool is_wanted(const OrrFrame *frame, uint32_t entity, const OrrProxy *proxy) {
    if (frame->outlined && !frame->outlined[entity])
        return false;
    if (is_of_casters(frame) &&
        !(proxy->blocks_light && (proxy->shadows & frame->caster_flags) == frame->caster_flags))
        return false;
    return is_in_sight(frame, &proxy->sphere);
}

static void cull(OrrBatches *batches, const OrrFrame *frame) {
    const OrrProxies *proxies = frame->proxies;
    batches->opaque.count = batches->blended.count = 0;
    for (uint32_t number = 0; number < proxies->groups.count; number++) {
        const OrrProxyGroup *group = &proxies->groups.items[number];
        if (!group->drawn || (group->sphere.radius < 1e15F && !is_in_sight(frame, &group->sphere)))
            continue;
        for (uint64_t bits = group->drawn; bits; bits &= bits - 1) {
            uint32_t entity = number * ORR_GROUP_SIZE + (uint32_t)__builtin_ctzll(bits);
            const OrrProxy *proxy = &proxies->list.items[entity];
            if (!is_wanted(frame, entity, proxy))
                continue;
            OrrSortList *list =
                proxy->is_blended && !frame->casters ? &batches->blended : &batches->opaque;
            ORR_PUSH(*list, (OrrSortItem){proxy->serial, entity});
        }
    }
}

/* Opaque meshes by age, and blended ones from back to front and then by age. */
static void put_in_order(OrrBatches *batches, const OrrFrame *frame) {
    orr_sort(&batches->opaque, &batches->spare);
    orr_sort(&batches->blended, &batches->spare);
    for (size_t i = 0; i < batches->blended.count; i++) {
        OrrSortItem *item = &batches->blended.items[i];
        float at[3];
        orr_frustum_locate(&frame->frustum, frame->proxies->list.items[item->value].sphere.centre,
                           at);
        item->key =
            frame->proxies->list.items[item->value].catches_shadows ? 0 : orr_sort_key(-at[2]);
    }
    orr_sort(&batches->blended, &batches->spare);
}

static const OrrMesh *mesh_of(const OrrFrame *frame, uint32_t entity) {
    return orr_component_get(frame->picture->world, (OrrEntity){entity, 0}, ORR_COMPONENT_MESH);
}

/* Levels of detail are made on demand, so this is not for the job pool's threads. */
static OrrAsset *mesh_to_draw(const OrrFrame *frame, uint32_t entity) {
    const OrrProxy *proxy = &frame->proxies->list.items[entity];
    OrrAssetId source = mesh_of(frame, entity)->source;
    float at[3];
    orr_frustum_locate(&frame->frustum, proxy->sphere.centre, at);
    float radius = proxy->sphere.radius;
    float girth = orr_mesh_is_straight(source)
                      ? frame->proxies->bounds.items[source].sphere.radius / proxy->unit
                      : radius;
    float allowance = orr_detail_allowance(frame, at, radius, girth) * proxy->unit;
    return allowance > 0     ? orr_detail_level(frame, entity, source, allowance)
           : proxy->unit > 0 ? orr_detail_of_large(frame, entity, source, at[2])
                             : orr_assets_get(frame->picture->assets, source);
}

/* Which order puts the triangles of a blended mesh from back to front, or 0 if any will do. */
static uint8_t order_of(const OrrFrame *frame, uint32_t entity) {
    const OrrProxy *proxy = &frame->proxies->list.items[entity];
    if (!proxy->hides_itself || frame->casters)
        return 0;
    const OrrFrustum *frustum = &frame->frustum;
    const OrrMatrix *matrix = &frame->picture->world->matrices[entity];
    float way[3] = {0};
    for (int row = 0; row < 3; row++) {
        float ahead = frustum->axes[2][row] * proxy->sphere.radius +
                      (frustum->is_parallel ? 0 : proxy->sphere.centre[row] - frustum->eye[row]);
        for (int i = 0; i < 3; i++)
            way[i] += matrix->rows[row][i] * ahead;
    }
    return orr_triangle_order_along(way);
}

static inline uint64_t state_of(const OrrFrame *frame, uint32_t entity) {
    const OrrProxy *proxy = &frame->proxies->list.items[entity];
    uint64_t level = proxy->unit > 0 ? mesh_to_draw(frame, entity)->level : 0;
    return (is_of_casters(frame) ? proxy->depth_state : proxy->state) ^ level << 48 ^
           (uint64_t)order_of(frame, entity) << 56;
}

static bool glows(const OrrFrame *frame, uint32_t entity) {
    return frame->proxies->list.items[entity].glows && !frame->casters;
}

/* Gives each mesh a batch, whose index replaces its key. With `by_state`, it may be any earlier
 * one; without, only its neighbour's, which keeps their order. */
static void group(OrrBatches *batches, const OrrFrame *frame, OrrSortList *list, OrrMap *by_state) {
    uint64_t last = 0, index = 0;
    for (size_t i = 0; i < list->count; i++) {
        uint64_t state = state_of(frame, list->items[i].value);
        if (state != last) {
            uint64_t fresh = 0, *known = by_state ? orr_map_at(by_state, state) : &fresh;
            if (!*known) {
                ORR_PUSH(batches->list, (OrrBatch){.state = state,
                                                   .is_matt = true,
                                                   .is_dielectric = true,
                                                   .is_black = true});
                *known = batches->list.count;
            }
            last = state;
            index = *known - 1;
        }
        list->items[i].key = index;
        OrrBatch *batch = &batches->list.items[index];
        const OrrProxy *proxy = &frame->proxies->list.items[list->items[i].value];
        batch->count++;
        batch->glows |= glows(frame, list->items[i].value);
        batch->is_smooth |= proxy->is_smooth;
        batch->is_black &= proxy->is_black;
        batch->is_matt &= proxy->is_matt;
        batch->is_dielectric &= proxy->is_dielectric;
    }
}

static void place_instances(OrrBatches *batches, const OrrFrame *frame) {
    const OrrSortList *lists[] = {&batches->opaque, &batches->blended};
    uint32_t total = 0;
    for (size_t i = 0; i < batches->list.count; i++) {
        batches->list.items[i].first = total;
        total += batches->list.items[i].count;
        batches->list.items[i].count = 0;
    }
    ORR_RESERVE(batches->instances, total);
    batches->instances.count = total;
    while (batches->places.count < frame->proxies->groups.count * ORR_GROUP_SIZE)
        ORR_PUSH(batches->places, 0);
    for (size_t i = 0; i < ORR_COUNT(lists); i++) {
        for (size_t j = 0; j < lists[i]->count; j++) {
            OrrBatch *batch = &batches->list.items[lists[i]->items[j].key];
            uint32_t place = batch->first + batch->count++, entity = lists[i]->items[j].value;
            batches->instances.items[place] = entity;
            batches->places.items[entity] = place;
        }
    }
}

static void arrange(OrrBatches *batches, const OrrFrame *frame) {
    cull(batches, frame);
    put_in_order(batches, frame);
    batches->list.count = 0;
    orr_map_clear(&batches->by_state);
    group(batches, frame, &batches->opaque, &batches->by_state);
    batches->opaque_count = batches->list.count;
    group(batches, frame, &batches->blended, NULL);
    place_instances(batches, frame);
}

static size_t batch_at(const OrrBatches *batches, uint32_t place) {
    size_t low = 0;
    for (size_t high = batches->list.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(batches->list.items[middle].first <= place ? &low : &high) = middle;
    }
    return low;
}

/* Whether a changed entity is still out of sight, or still belongs just where it is. */
static bool stays(OrrBatches *batches, const OrrFrame *frame, uint32_t entity) {
    const OrrProxy *proxy = orr_proxy_of(frame->proxies, entity);
    uint32_t place = entity < batches->places.count ? batches->places.items[entity] : UINT32_MAX;
    bool was_seen = place < batches->instances.count && batches->instances.items[place] == entity;
    bool is_seen = proxy && is_wanted(frame, entity, proxy);
    if (!was_seen || !is_seen)
        return was_seen == is_seen;
    size_t number = batch_at(batches, place);
    const OrrBatch *batch = &batches->list.items[number];
    ORR_PUSH(batches->renewed, place);
    return number < batches->opaque_count && !proxy->is_new &&
           batch->state == state_of(frame, entity);
}

static bool can_keep(OrrBatches *batches, const OrrFrame *frame) {
    const OrrProxies *proxies = frame->proxies;
    OrrCullView cull_view = orr_cull_view_of(frame);
    bool can = batches->picture && batches->picture + 1 == proxies->picture && !frame->outlined &&
               proxies->has_few_changes && orr_cull_view_equal(&cull_view, &batches->cull_view);
    batches->picture = frame->outlined ? 0 : proxies->picture;
    batches->cull_view = cull_view;
    batches->renewed.count = 0;
    for (size_t i = 0; can && i < proxies->changed.count; i++)
        can = stays(batches, frame, proxies->changed.items[i]);
    return can;
}

/* Whether nothing can show the colour of a texel that has no alpha. */
static bool hides_unseen_texels(const OrrFrame *frame, OrrMaterialParts material) {
    const OrrAsset *shader =
        material.shader ? orr_assets_get(frame->picture->assets, material.shader->file) : NULL;
    if (shader && strstr((const char *)shader->bytes.data, "alpha"))
        return false;
    return material.base->alpha_mode >= ORR_ALPHA_BLEND ||
           (material.base->alpha_mode == ORR_ALPHA_MASK && material.base->alpha_cutoff > 0);
}

static void describe_stroke(const OrrGeometry *geometry, OrrDefines *defines) {
    const float widest_square = 2; /* Pixels. A point so small looks no different when round. */
    if (geometry->thickness == 0)
        return;
    defines->POINTS = geometry->mode == ORR_DRAW_POINTS;
    defines->STROKED = !defines->POINTS || geometry->thickness > widest_square;
    defines->DOUBLE_SIDED = !defines->POINTS;
    defines->BACK_THEN_FRONT = false;
}

/* From its first instance, and anew for each picture, since components and assets move. */
static void describe(OrrBatches *batches, const OrrFrame *frame, OrrBatch *batch) {
    uint32_t entity = batches->instances.items[batch->first];
    const OrrProxy *proxy = &frame->proxies->list.items[entity];
    OrrMaterial spare;
    OrrMaterialParts material = orr_material_parts(frame->picture->world, entity);
    if (frame->casters)
        material =
            orr_material_for_depth(material,
                                   frame->outlined ? material.base->alpha_mode == ORR_ALPHA_MASK
                                                   : material.base->alpha_mode != ORR_ALPHA_OPAQUE,
                                   proxy->is_deformed, &spare);
    batch->mesh = mesh_to_draw(frame, entity);
    batch->is_mirrored = proxy->is_mirrored;
    const OrrPose *pose = orr_poses_find(&frame->poses->poses, entity);
    OrrDefines *defines = &batch->defines;
    *defines = orr_material_defines(material);
    for (OrrTextureSlot slot = 0; slot < ORR_SLOT_COUNT; slot++) {
        batch->maps[slot] = orr_assets_get(frame->picture->assets,
                                           orr_material_map_in_use(material, defines, slot));
        defines->TEXTURED |= defines->values[slot] = batch->maps[slot] != NULL;
    }
    defines->SKINNED = pose && pose->joint_count;
    defines->MORPHED = pose && pose->weight_count;
    defines->VERTEX_COLORS = batch->mesh->geometry.colors != NULL;
    defines->UNSHADOWED = !(mesh_of(frame, entity)->shadows & ORR_SHADOW_RECEIVE);
    defines->SECOND_UVS = defines->MAPPED && batch->mesh->geometry.uvs2;
    defines->EMISSIVE = batch->glows;
    defines->MATT = batch->is_matt && !defines->UNLIT && !defines->CLEARCOAT &&
                    !defines->TRANSMISSION && !defines->ROUGHNESS_MAP &&
                    !defines->METALLIC_ROUGHNESS_MAP;
    if (batch->is_dielectric && !defines->UNLIT)
        defines->DIELECTRIC = defines->LAYERS && material.layers->specular == 0
                                  ? ORR_LAMBERTIAN + batch->is_black
                                  : ORR_GLOSSY;
    defines->PREMULTIPLIED = defines->COLOR_MAP && hides_unseen_texels(frame, material);
    batch->order = order_of(frame, entity);
    defines->BACK_THEN_FRONT &= !batch->order;
    defines->USER_VERTEX = proxy->is_deformed;
    describe_stroke(&batch->mesh->geometry, defines);
    const OrrSphere *sphere = &proxy->sphere;
    float at[3];
    orr_frustum_locate(&frame->frustum, sphere->centre, at);
    bool is_large =
        !frame->casters && batch->count == 1 &&
        at[0] * at[0] + at[1] * at[1] + at[2] * at[2] < 4 * sphere->radius * sphere->radius;
    batch->backdrop_radius = is_large ? sphere->radius : 0;
    if (frame->culls_back_of_solids && !defines->ALPHA_MASK && !pose && !proxy->is_deformed)
        defines->DOUBLE_SIDED = !orr_cache_mesh(frame, batch->mesh)->is_solid;
    batch->layers = defines->LAYERS ? material.layers : NULL;
    batch->mappings = defines->MAPPED ? material.mappings : NULL;
    batch->shader = material.shader;
    batch->block = batch->layers || batch->mappings ? ++batches->block_count : 0;
    orr_defines_add(&batches->defines, defines);
}

void orr_batches_build(OrrBatches *batches, const OrrFrame *frame) {
    if (!(batches->is_kept = can_keep(batches, frame)))
        arrange(batches, frame);
    batches->block_count = 0;
    batches->defines = (OrrDefines){0};
    for (size_t i = 0; i < batches->list.count; i++)
        describe(batches, frame, &batches->list.items[i]);
}

typedef struct Writing {
    const OrrFrame *frame;
    const uint32_t *entities;
    OrrInstanceData *out;
} Writing;

static void write_range(void *user, size_t begin, size_t end) {
    const Writing *job = user;
    const OrrFrame *frame = job->frame;
    const OrrWorld *world = frame->picture->world;
    const OrrPoseBuffer *poses = frame->poses;
    for (size_t i = begin; i < end; i++) {
        uint32_t entity = job->entities[i];
        const OrrProxy *proxy = &frame->proxies->list.items[entity];
        const OrrMaterial *material = orr_material_parts(world, entity).base;
        const OrrPose *pose = orr_poses_find(&poses->poses, entity);
        float start = pose ? (float)(poses->starts.items[pose - poses->poses.list.items] + 1) : 1;
        OrrInstanceData instance = {.color[3] = material->color[3],
                                    .alpha_cutoff = material->alpha_cutoff,
                                    .roughness = material->roughness,
                                    .metallic = material->metallic,
                                    .tiling = material->tiling,
                                    .handed_pose = proxy->is_mirrored ? -start : start};
        memcpy(instance.rows, world->matrices[entity].rows, sizeof instance.rows);
        if (ORR_UNLIKELY(proxy->is_billboard))
            memcpy(instance.rows,
                   orr_view_facing(&frame->picture->view, &world->matrices[entity]).rows,
                   sizeof instance.rows);
        for (int c = 0; c < 3; c++)
            instance.color[c] = orr_srgb_decode(frame->srgb, material->color[c]);
        for (int c = 0; c < 3 && glows(frame, entity); c++)
            instance.emissive[c] =
                orr_srgb_decode(frame->srgb, material->emissive[c]) * material->emissive_strength;
        job->out[i] = instance;
    }
}

void orr_batches_write(const OrrBatches *batches, const OrrFrame *frame, size_t first, size_t count,
                       OrrInstanceData *out) {
    orr_jobs_for(frame->jobs, count, INSTANCES_PER_JOB, write_range,
                 &(Writing){frame, batches->instances.items + first, out});
}

bool orr_batch_is_plain(const OrrBatch *batch, const OrrFrame *frame) {
    const OrrGlsl *glsl =
        batch->shader ? orr_glsl_get(frame->picture->assets, batch->shader->file, &(OrrError){0})
                      : NULL;
    return batch->mesh->geometry.mode == ORR_DRAW_TRIANGLES && !batch->defines.USER_VERTEX &&
           (glsl ? !glsl->may_cut : !batch->shader);
}

void orr_batches_add_extent(const OrrBatches *batches, const OrrFrame *frame, const OrrBatch *batch,
                            float margin, OrrBox *extent) {
    const OrrFrustum *frustum = &frame->frustum;
    float growth = margin > 0 ? 1 + margin / batch->mesh->geometry.radius : 1;
    for (uint32_t i = batch->first; i < batch->first + batch->count; i++) {
        const OrrSphere *sphere = &frame->proxies->list.items[batches->instances.items[i]].sphere;
        float at[3];
        orr_frustum_locate(frustum, sphere->centre, at);
        orr_frustum_add_extent(frustum, at, sphere->radius * growth, extent);
    }
}

OrrGpuRect orr_sphere_rect(const OrrFrame *frame, const float at[3], float radius, int border) {
    OrrBox extent = orr_box_empty;
    orr_frustum_add_extent(&frame->frustum, at, radius, &extent);
    return orr_extent_rect(&extent, frame->picture->width, frame->picture->height, border);
}

OrrGpuRect orr_extent_rect(const OrrBox *extent, int width, int height, int border) {
    int size[2] = {width, height}, low[2], high[2];
    for (int i = 0; i < 2; i++) {
        low[i] = (int)(ORR_CLAMP(extent->min[i], 0, 1) * (float)size[i]) - border;
        high[i] = (int)(ORR_CLAMP(extent->max[i], 0, 1) * (float)size[i]) + 1 + border;
        low[i] = ORR_CLAMP(low[i], 0, size[i] - 1);
        high[i] = ORR_CLAMP(high[i], low[i] + 1, size[i]);
    }
    return (OrrGpuRect){low[0], low[1], high[0] - low[0], high[1] - low[1]};
}

OrrGpuRect orr_rect_meet(OrrGpuRect a, OrrGpuRect b) {
    int x = ORR_MAX(a.x, b.x), width = ORR_MIN(a.x + a.width, b.x + b.width) - x;
    int y = ORR_MAX(a.y, b.y), height = ORR_MIN(a.y + a.height, b.y + b.height) - y;
    return width > 0 && height > 0 ? (OrrGpuRect){x, y, width, height} : (OrrGpuRect){0};
}

OrrBox orr_batches_box(const OrrBatches *batches, const OrrFrame *frame, size_t instance) {
    uint32_t entity = batches->instances.items[instance];
    const OrrPose *pose = orr_poses_find(&frame->poses->poses, entity);
    if (pose)
        return pose->bounds;
    const OrrProxy *proxy = &frame->proxies->list.items[entity];
    if (proxy->is_deformed || proxy->is_billboard) {
        const float *at = proxy->sphere.centre, radius = proxy->sphere.radius;
        return (OrrBox){{at[0] - radius, at[1] - radius, at[2] - radius},
                        {at[0] + radius, at[1] + radius, at[2] + radius}};
    }
    const OrrAsset *mesh = orr_assets_get(frame->picture->assets, mesh_of(frame, entity)->source);
    return orr_box_transform(&mesh->geometry.bounds, &frame->picture->world->matrices[entity]);
}

void orr_batches_free(OrrBatches *batches) {
    free(batches->list.items);
    free(batches->instances.items);
    free(batches->renewed.items);
    free(batches->places.items);
    free(batches->opaque.items);
    free(batches->blended.items);
    free(batches->spare.items);
    orr_map_free(&batches->by_state);
    *batches = (OrrBatches){0};
}
