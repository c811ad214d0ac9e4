/* Private to scene/. How far one mesh is from looking like another. */
#pragma once
#include "asset/asset.h"
#include "core/jobs.h"

/* Each is a length in the meshes' own space. */
typedef struct OrrMeshDifference {
    float surface; /* The farthest that a point of either is from the other. */
    float image;   /* The farthest that a texture moves, but for a few specks of this size. */
    /* Normals and vertex colours differ as much, in the root mean square over the surface, as they
     * would if the fine mesh's slid this far. */
    float shading;
} OrrMeshDifference;

/* Compares at the fine mesh's vertices, and at the middles of the coarse mesh's triangles and
 * edges. Both have triangles, and the same attributes. False if so many triangles lie on top of
 * each other that it would take too long. */
bool orr_mesh_difference(OrrAsset *fine, OrrAsset *coarse, OrrJobs *jobs, OrrMeshDifference *out);
