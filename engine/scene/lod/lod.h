/* Levels of detail: a chain of ever coarser meshes that hangs from a mesh asset. A level is made
 * when it is first wanted, and is the same whenever that is. */
#pragma once
#include "asset/store.h"
#include "core/jobs.h"

enum {
    ORR_DENSE_TRIANGLES = 1024
}; /* Beside the round primitives, only such meshes have levels. */

bool orr_mesh_has_levels(OrrAssetId id, const OrrAsset *mesh);
/* The coarsest level whose error is at most `allowance`, a length in the mesh's own space. That may
 * be the mesh itself, which must have levels. It is borrowed from the mesh. */
OrrAsset *orr_mesh_level(OrrAssetId id, OrrAsset *mesh, float allowance, bool uses_uvs,
                         OrrJobs *jobs);

/* The levels of a cylinder or a cone stray only across its axis, however long that is. */
static inline bool orr_mesh_is_straight(OrrAssetId id) {
    return id == ORR_PRIMITIVE_ASSET(ORR_PRIMITIVE_CYLINDER) ||
           id == ORR_PRIMITIVE_ASSET(ORR_PRIMITIVE_CONE);
}

/* How far the facets of a round primitive stray from its true shape. */
#define ORR_ROUND_ERROR 0.0024F
#define ORR_SPHERE_ERROR 0.0048F /* Which curves both ways, so its middles stray further. */
/* The level of one that strays by at most `allowance`, or else its finest. Any other mesh stays. */
OrrAsset *orr_mesh_finer_level(OrrAssetId id, OrrAsset *mesh, float allowance);

/* The same for the sphere where nothing uses its UVs, and either way from its own fineness. */
OrrAsset *orr_sphere_level(OrrAsset *sphere, float allowance);

/* orr_mesh_level in steps, for a caller that cannot wait. */
OrrAsset *orr_mesh_level_so_far(OrrAsset *mesh, float allowance, bool uses_uvs);

static inline bool orr_lod_is_last_so_far(const OrrAsset *level) {
    return !level->coarser && !level->is_coarsest;
}

/* The level after `last`, or NULL if there is none. With no `jobs`, any thread may call it. */
OrrAsset *orr_lod_make(OrrAssetId id, OrrAsset *mesh, const OrrAsset *last, OrrJobs *jobs);
/* Takes what that gave. */
void orr_lod_attach(OrrAsset *last, OrrAsset *level);
