/* From the arrays that a script gives to a mesh. */
#pragma once
#include "api/modules.h"

/* Each array is a list, or else has no type. */
typedef struct OrrMeshArrays {
    OrrValue positions, indices, normals, uvs, colors;
} OrrMeshArrays;

/* `base` has the new mesh's mode and thickness. If it is a whole mesh, it also has whichever arrays
 * are not given. It must stay in use meanwhile. */
bool orr_api_make_mesh(OrrCall *call, const OrrMeshArrays *given, const OrrGeometry *base,
                       OrrAssetId *out, OrrError *err);
