#include "scene/lod/lod.h"
#include "asset/lod_cache.h"
#include "asset/mesh/geodesic.h"
#include "scene/lod/mesh_difference.h"

#include <math.h>
#include <stdlib.h>

enum {
    FEWEST_TRIANGLES = 32,
    CACHED_TRIANGLES = 50000,     /* The larger levels of such a mesh are kept on disk. */
    MANY_TRIANGLES = 16384,       /* Above this a level has a quarter of the last, to save time. */
    VERY_MANY_TRIANGLES = 262144, /* And above this an eighth. */
    /* To save time too, a level is measured against one with this many times its triangles, or
     * with twice MANY_TRIANGLES, whose own small error is added. */
    FINE_ENOUGH = 8,
};

static bool is_round(OrrAssetId id) {
    return id < ORR_DEFAULT_ENVIRONMENT && orr_primitive_is_round((OrrPrimitive)(id - 1));
}

/* An error measured at rest says nothing of a pose, so skinned and morphed meshes have none. The
 * sizes are those at which the measuring cannot overflow. */
bool orr_mesh_has_levels(OrrAssetId id, const OrrAsset *mesh) {
    const OrrGeometry *g = &mesh->geometry;
    return is_round(id) ||
           (g->mode == ORR_DRAW_TRIANGLES && g->index_count / 3 >= ORR_DENSE_TRIANGLES &&
            !g->joints && !g->target_count && !g->is_dynamic && g->radius > 1e-5F &&
            g->radius < 1e8F);
}

static bool simplify(const OrrGeometry *geometry, OrrGeometry *out) {
    size_t triangles = geometry->index_count / 3;
    triangles /= triangles > VERY_MANY_TRIANGLES ? 8 : triangles > MANY_TRIANGLES ? 4 : 2;
    return triangles >= FEWEST_TRIANGLES && orr_geometry_simplify(geometry, triangles, out);
}

static bool measure(OrrAsset *mesh, const OrrAsset *last, OrrAsset *level, OrrJobs *jobs) {
    OrrAsset *fine = mesh;
    size_t enough = ORR_MAX((size_t)level->geometry.index_count * FINE_ENOUGH,
                            (size_t)ORR_DENSE_TRIANGLES * 3 * 2);
    enough = ORR_MIN(enough, (size_t)MANY_TRIANGLES * 3 * 2);
    while (fine != last && fine->coarser->geometry.index_count >= enough)
        fine = fine->coarser;
    OrrMeshDifference difference;
    OrrAsset unshared = {.geometry = fine->geometry}; /* A ray may be making the mesh's own BVH. */
    bool ok = orr_mesh_difference(jobs ? fine : &unshared, level, jobs, &difference);
    free(unshared.bvh);
    if (!ok)
        return false;
    float plain = fmaxf(difference.surface, difference.shading);
    level->errors[0] = fmaxf(last->errors[0], fine->errors[0] + plain);
    level->errors[1] = fmaxf(last->errors[1], fine->errors[1] + fmaxf(plain, difference.image));
    return true;
}

static bool fill_level(OrrAssetId id, OrrAsset *mesh, const OrrAsset *last, OrrAsset *level,
                       OrrJobs *jobs) {
    if (is_round(id))
        return orr_primitive_build_coarser((OrrPrimitive)(id - 1), last->level, &level->geometry) &&
               measure(mesh, last, level, jobs);
    bool is_slow = mesh->geometry.index_count / 3 >= CACHED_TRIANGLES &&
                   last->geometry.index_count / 3 > MANY_TRIANGLES / 2;
    uint64_t key = is_slow ? orr_lod_cache_key(mesh, level->level) : 0;
    if (is_slow && orr_lod_cache_read(key, &last->geometry, level))
        return true;
    if (!simplify(&last->geometry, &level->geometry) || !measure(mesh, last, level, jobs))
        return false;
    if (is_slow)
        orr_lod_cache_write(key, level);
    return true;
}

OrrAsset *orr_lod_make(OrrAssetId id, OrrAsset *mesh, const OrrAsset *last, OrrJobs *jobs) {
    OrrAsset *level = orr_asset_create(ORR_ASSET_MESH, mesh->name);
    level->level = last->level + 1;
    if (!fill_level(id, mesh, last, level, jobs)) {
        orr_asset_release(level);
        return NULL;
    }
    level->size = orr_geometry_size(&level->geometry);
    return level;
}

void orr_lod_attach(OrrAsset *last, OrrAsset *level) {
    if (last->coarser || last->is_coarsest) {
        orr_asset_release(level);
        return;
    }
    last->coarser = level;
    last->is_coarsest = !level;
}

OrrAsset *orr_mesh_level_so_far(OrrAsset *mesh, float allowance, bool uses_uvs) {
    while (mesh->coarser && mesh->coarser->errors[uses_uvs] <= allowance)
        mesh = mesh->coarser;
    return mesh;
}

OrrAsset *orr_mesh_level(OrrAssetId id, OrrAsset *mesh, float allowance, bool uses_uvs,
                         OrrJobs *jobs) {
    OrrAsset *level;
    while (orr_lod_is_last_so_far(level = orr_mesh_level_so_far(mesh, allowance, uses_uvs)))
        orr_lod_attach(level, orr_lod_make(id, mesh, level, jobs));
    return level;
}

OrrAsset *orr_mesh_finer_level(OrrAssetId id, OrrAsset *mesh, float allowance) {
    for (uint32_t step = 0; is_round(id) && ldexpf(ORR_ROUND_ERROR, -2 * (int)step) > allowance;
         step++) {
        OrrGeometry geometry;
        if (!mesh->finer && orr_primitive_build_finer((OrrPrimitive)(id - 1), step, &geometry)) {
            mesh->finer = orr_asset_create(ORR_ASSET_MESH, mesh->name);
            mesh->finer->geometry = geometry;
            mesh->finer->level = UINT8_MAX - step;
        }
        if (!mesh->finer)
            break;
        mesh = mesh->finer;
    }
    return mesh;
}

OrrAsset *orr_sphere_level(OrrAsset *sphere, float allowance) {
    static const int frequencies[] = {1, 2, 3, 4, 5, 6, 8, 11, 16, 22};
    OrrAsset **level = &sphere->geodesic;
    for (size_t step = 0;; step++, level = &(*level)->finer) {
        if (!*level) {
            *level = orr_asset_create(ORR_ASSET_MESH, sphere->name);
            (*level)->geometry = orr_geodesic_build(frequencies[step]);
            (*level)->level = (uint8_t)(UINT8_MAX / 2 + step);
        }
        if (orr_geodesic_error(frequencies[step]) <= allowance ||
            step + 1 == ORR_COUNT(frequencies))
            return *level;
    }
}
