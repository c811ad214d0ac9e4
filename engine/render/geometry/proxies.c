#include "render/geometry/proxies.h"
#include "core/hash.h"
#include "scene/lod/lod.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GROUPS_PER_JOB = 64 };

typedef struct Update {
    OrrProxies *proxies;
    OrrWorld *world;
    OrrAssets *assets;
    const OrrPoses *poses;
} Update;

/* NULL unless the entity has one that is visible. */
static const OrrMesh *mesh_of(const OrrWorld *world, uint32_t index) {
    const OrrMesh *mesh = orr_component_get(world, (OrrEntity){index, 0}, ORR_COMPONENT_MESH);
    return mesh && mesh->visible ? mesh : NULL;
}

/* While a shader is broken, its last good version is drawn. */
static bool deforms(const OrrGlsl *glsl, bool did) {
    return glsl ? glsl->has_vertex || (did && strstr(orr_text_string(&glsl->text), "Vertex")) : did;
}

/* The store may not be asked from other threads, so this comes first. */
static void look_up_bound(const Update *update, OrrAssetId id) {
    OrrProxies *proxies = update->proxies;
    while (proxies->bounds.count <= id)
        ORR_PUSH(proxies->bounds, (OrrMeshBound){0});
    OrrMeshBound *bound = &proxies->bounds.items[id];
    if (bound->picture == proxies->picture)
        return;
    const OrrAsset *asset = orr_assets_get(update->assets, id);
    bool is_shader = asset && asset->kind == ORR_ASSET_TEXT;
    const OrrGlsl *glsl = is_shader ? orr_glsl_get(update->assets, id, &(OrrError){0}) : NULL;
    *bound =
        (OrrMeshBound){.picture = proxies->picture,
                       .deforms = is_shader && deforms(glsl, bound->deforms),
                       .reads_uvs = is_shader && (bound->reads_uvs || !glsl || glsl->reads_uvs)};
    if (!asset || asset->geometry.index_count == 0)
        return;
    bound->geometry = &asset->geometry;
    bound->has_levels = orr_mesh_has_levels(id, asset);
    orr_box_sphere(&asset->geometry.bounds, bound->sphere.centre);
    bound->sphere.radius = asset->geometry.radius;
}

static void disturb(OrrProxies *proxies, const OrrProxy *proxy) {
    if (proxy->blocks_light && proxy->shadows & ORR_SHADOW_CAST)
        ORR_PUSH(proxies->disturbed, proxy->sphere);
}

static void mark_changed(const Update *update, uint32_t index) {
    OrrProxies *proxies = update->proxies;
    OrrProxyGroup *group = &proxies->groups.items[index / ORR_GROUP_SIZE];
    uint64_t bit = 1ULL << index % ORR_GROUP_SIZE;
    const OrrMesh *mesh = mesh_of(update->world, index);
    if (group->changed & bit || !(mesh || group->drawn & bit))
        return;
    if (!group->changed)
        ORR_PUSH(proxies->changed_groups, index / ORR_GROUP_SIZE);
    group->changed |= bit;
    if (mesh)
        look_up_bound(update, mesh->source);
    const OrrMaterialShader *shader =
        orr_component_get(update->world, (OrrEntity){index, 0}, ORR_COMPONENT_MATERIAL_SHADER);
    if (mesh && shader)
        look_up_bound(update, shader->file);
    if (!(proxies->has_few_changes &= proxies->changed.count < ORR_FEW_CHANGES))
        return;
    ORR_PUSH(proxies->changed, index);
    if (group->drawn & bit)
        disturb(proxies, &proxies->list.items[index]);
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

/* Likewise, of what is square to Y. */
static float width_of(const OrrMatrix *m) {
    return sqrtf(ORR_MAX(column_dot(m, 0, 0), column_dot(m, 2, 2)) + fabsf(column_dot(m, 0, 2)));
}

static inline uint64_t state_of(const OrrMesh *mesh, OrrMaterialParts parts, const OrrPose *pose,
                                bool is_mirrored) {
    const OrrMaterial *material = parts.base;
    uint64_t state = (uint64_t)mesh->source << 8 | mesh->is_billboard << 7 |
                     material->shadow_catcher << 6 |
                     (material->alpha_cutoff <= 0 && material->alpha_mode) << 5 |
                     material->alpha_mode << 3 | material->unlit << 2 |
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
        state = orr_hash_mix(state, (pose->joint_count ? 1 : 0) | (pose->weight_count ? 2 : 0));
    return (state == plain ? state : state | 1ULL << 63) ^
           (mesh->shadows & ORR_SHADOW_RECEIVE ? 0 : 1ULL << 62);
}

static inline bool may_be_smooth(OrrMaterialParts parts) {
    const float roughest = 0.14F; /* As in shaders/gi/gbuffer.glsl. */
    const OrrMaterial *material = parts.base;
    return !material->unlit &&
           (material->roughness < roughest || material->maps[ORR_SLOT_METALLIC_ROUGHNESS] ||
            material->maps[ORR_SLOT_ROUGHNESS] || parts.shader ||
            (parts.layers && parts.layers->clearcoat > 0));
}

static inline bool uses_uvs(const OrrProxies *proxies, OrrMaterialParts parts) {
    OrrAssetId any = 0;
    for (int slot = 0; slot < ORR_BASIC_SLOT_COUNT; slot++)
        any |= parts.base->maps[slot];
    for (size_t i = 0; parts.layers && i < ORR_COUNT(parts.layers->maps); i++)
        any |= parts.layers->maps[i];
    return any || (parts.layers && parts.layers->anisotropy > 0) ||
           (parts.shader && proxies->bounds.items[parts.shader->file].reads_uvs);
}

static bool may_hide_itself(OrrAssetId id, const OrrGeometry *geometry) {
    bool is_convex = id < ORR_DEFAULT_ENVIRONMENT &&
                     id != ORR_PRIMITIVE_ASSET(ORR_PRIMITIVE_MONKEY) &&
                     id != ORR_PRIMITIVE_ASSET(ORR_PRIMITIVE_TORUS);
    return geometry->mode == ORR_DRAW_TRIANGLES && geometry->vertex_count > 4 && !is_convex &&
           geometry->bounds.max[2] > geometry->bounds.min[2];
}

static void widen_sphere(OrrSphere *sphere, const OrrMesh *mesh, const OrrMatrix *matrix,
                         bool is_deformed) {
    if (is_deformed)
        sphere->radius +=
            mesh->margin > 0 ? mesh->margin * fmaxf(stretch_of(matrix), 1) : sphere->radius;
    if (!mesh->is_billboard)
        return;
    float square = 0;
    for (int i = 0; i < 3; i++) {
        square +=
            (sphere->centre[i] - matrix->rows[i][3]) * (sphere->centre[i] - matrix->rows[i][3]);
        sphere->centre[i] = matrix->rows[i][3];
    }
    sphere->radius += sqrtf(square);
}

static bool blocks_light(const OrrMesh *mesh, const OrrGeometry *geometry, OrrMaterialParts parts) {
    return geometry->mode == ORR_DRAW_TRIANGLES && !mesh->is_billboard &&
           !parts.base->shadow_catcher && parts.base->alpha_mode != ORR_ALPHA_ADD &&
           (!parts.layers || parts.layers->transmission < 0.5F);
}

static float unit_of(const OrrMesh *mesh, const OrrMeshBound *bound, const OrrMatrix *matrix,
                     float radius) {
    return orr_mesh_is_straight(mesh->source) && !mesh->is_billboard
               ? 1 / fmaxf(width_of(matrix), 1e-6F * radius)
               : bound->sphere.radius / radius;
}

/* False if it is not drawn. */
static bool find_proxy(const Update *update, uint32_t index, const OrrProxy *old, OrrProxy *out) {
    const OrrWorld *world = update->world;
    const OrrMesh *mesh = mesh_of(world, index);
    const OrrMeshBound *bound = mesh ? &update->proxies->bounds.items[mesh->source] : NULL;
    if (!bound || !bound->geometry)
        return false;
    const OrrMatrix *matrix = &world->matrices[index];
    const OrrPose *pose = orr_poses_find(update->poses, index);
    OrrSphere sphere = {.radius = bound->sphere.radius * stretch_of(matrix)};
    orr_matrix_point(matrix, bound->sphere.centre, sphere.centre);
    if (pose)
        sphere.radius = orr_box_sphere(&pose->bounds, sphere.centre);
    OrrMaterialParts parts = orr_material_parts(world, index);
    bool is_deformed = parts.shader && update->proxies->bounds.items[parts.shader->file].deforms;
    if (ORR_UNLIKELY(is_deformed || mesh->is_billboard))
        widen_sphere(&sphere, mesh, matrix, is_deformed);
    bool has_size = sphere.radius > 0 || bound->geometry->mode == ORR_DRAW_POINTS;
    if (!(has_size && sphere.radius < INFINITY && isfinite(sphere.centre[0]) &&
          isfinite(sphere.centre[1]) && isfinite(sphere.centre[2])))
        return false;

    OrrMaterial spare;
    const float *glow = parts.base->emissive;
    matrix = orr_pose_winding_matrix(update->poses, pose, matrix);
    bool is_mirrored =
        !mesh->is_billboard && orr_matrix_mirrors(matrix, world->locals[index].scale);
    bool is_cut = parts.base->alpha_mode != ORR_ALPHA_OPAQUE;
    bool glows = !parts.base->unlit && glow[0] + glow[1] + glow[2] > 0;
    bool is_smooth = may_be_smooth(parts), is_blended = parts.base->alpha_mode == ORR_ALPHA_BLEND;
    bool is_concave = may_hide_itself(mesh->source, bound->geometry);
    bool is_matt = parts.base->roughness >= 1, is_dielectric = parts.base->metallic == 0;
    bool is_black = parts.base->color[0] + parts.base->color[1] + parts.base->color[2] == 0;
    bool is_new = !old || old->serial != world->nodes[index].serial || old->glows != glows ||
                  old->is_smooth != is_smooth || old->is_matt != is_matt ||
                  old->is_dielectric != is_dielectric || old->is_black != is_black;
    *out = (OrrProxy){
        .sphere = sphere,
        .serial = world->nodes[index].serial,
        .state = state_of(mesh, parts, pose, is_mirrored),
        .depth_state = state_of(mesh, orr_material_for_depth(parts, is_cut, is_deformed, &spare),
                                pose, is_mirrored),
        .unit = bound->has_levels && !is_deformed ? unit_of(mesh, bound, matrix, sphere.radius) : 0,
        .shadows = (uint8_t)mesh->shadows,
        .blocks_light = blocks_light(mesh, bound->geometry, parts),
        .is_mirrored = is_mirrored,
        .is_blended = parts.base->alpha_mode >= ORR_ALPHA_BLEND || parts.base->shadow_catcher,
        .glows = glows,
        .is_smooth = is_smooth,
        .is_matt = is_matt,
        .is_black = is_black,
        .is_dielectric = is_dielectric,
        .is_concave = is_concave,
        .hides_itself = is_blended && is_concave,
        .catches_shadows = parts.base->shadow_catcher,
        .is_billboard = mesh->is_billboard,
        .is_deformed = is_deformed,
        .uses_uvs = bound->has_levels && uses_uvs(update->proxies, parts),
        .is_new = is_new,
    };
    return true;
}

static void measure_group(OrrProxyGroup *group, const OrrProxy *members) {
    OrrBox box = orr_box_empty;
    for (uint64_t bits = group->drawn; bits; bits &= bits - 1) {
        const OrrSphere *sphere = &members[__builtin_ctzll(bits)].sphere;
        for (int i = 0; i < 3; i++) {
            box.min[i] = ORR_MIN(box.min[i], sphere->centre[i] - sphere->radius);
            box.max[i] = ORR_MAX(box.max[i], sphere->centre[i] + sphere->radius);
        }
    }
    float *centre = group->sphere.centre, radius = orr_box_sphere(&box, centre);
    /* With room for rounding. It may be infinite or NaN, which must count as being everywhere. */
    group->sphere.radius =
        radius + 1e-5F * (radius + fabsf(centre[0]) + fabsf(centre[1]) + fabsf(centre[2]));
}

static void update_groups(void *user, size_t begin, size_t end) {
    const Update *update = user;
    for (size_t i = begin; i < end; i++) {
        uint32_t number = update->proxies->changed_groups.items[i], first = number * ORR_GROUP_SIZE;
        OrrProxyGroup *group = &update->proxies->groups.items[number];
        OrrProxy *members = &update->proxies->list.items[first];
        uint64_t was_drawn = group->drawn;
        group->drawn &= ~group->changed;
        for (; group->changed; group->changed &= group->changed - 1) {
            uint32_t at = (uint32_t)__builtin_ctzll(group->changed);
            const OrrProxy *old = was_drawn >> at & 1 ? &members[at] : NULL;
            group->drawn |= (uint64_t)find_proxy(update, first + at, old, &members[at]) << at;
        }
        measure_group(group, members);
    }
}

/* A pose follows from other entities, so it always counts as changed, and once more if it ends. */
static void mark_posed(const Update *update) {
    OrrIndexList *posed = &update->proxies->posed;
    for (size_t i = 0; i < posed->count; i++)
        mark_changed(update, posed->items[i]);
    posed->count = 0;
    for (size_t i = 0; i < update->poses->list.count; i++) {
        ORR_PUSH(*posed, update->poses->list.items[i].entity);
        mark_changed(update, posed->items[i]);
    }
}

void orr_proxies_update(OrrProxies *proxies, const OrrPicture *picture, const OrrPoses *poses,
                        OrrJobs *jobs) {
    Update update = {proxies, (OrrWorld *)picture->world, picture->assets, poses};
    const OrrIndexList *changes =
        orr_changes_read(update.world, &proxies->reader, orr_assets_revision(picture->assets));
    proxies->picture++;
    proxies->changed.count = proxies->disturbed.count = proxies->changed_groups.count = 0;
    if (!(proxies->has_few_changes = changes))
        proxies->groups.count = proxies->posed.count = 0;
    while (proxies->groups.count * ORR_GROUP_SIZE < update.world->state->index_count)
        ORR_PUSH(proxies->groups, (OrrProxyGroup){0});
    ORR_RESERVE(proxies->list, proxies->groups.count * ORR_GROUP_SIZE);

    OrrComponentList meshes = orr_component_list(update.world, ORR_COMPONENT_MESH);
    for (size_t i = 0; i < (changes ? changes->count : meshes.count); i++)
        mark_changed(&update, changes ? changes->items[i] : meshes.owners[i]);
    orr_changes_clear(update.world, &proxies->reader);
    mark_posed(&update);
    orr_jobs_for(jobs, proxies->changed_groups.count, GROUPS_PER_JOB, update_groups, &update);

    for (size_t i = 0; proxies->has_few_changes && i < proxies->changed.count; i++) {
        const OrrProxy *proxy = orr_proxy_of(proxies, proxies->changed.items[i]);
        if (proxy)
            disturb(proxies, proxy);
    }
}

void orr_proxies_free(OrrProxies *proxies) {
    free(proxies->list.items);
    free(proxies->groups.items);
    free(proxies->changed.items);
    free(proxies->disturbed.items);
    free(proxies->changed_groups.items);
    free(proxies->posed.items);
    free(proxies->bounds.items);
    *proxies = (OrrProxies){0};
}
