/* The Mesh component. */
#pragma once
#include "reflect/declare.h"

typedef enum OrrShadowFlags { ORR_SHADOW_CAST = 1, ORR_SHADOW_RECEIVE = 2 } OrrShadowFlags;

typedef struct OrrMesh {
    OrrAssetId source;
    uint32_t shadows; /* OrrShadowFlags */
    bool visible;
} OrrMesh;

extern const OrrField *const orr_mesh_source_field;
