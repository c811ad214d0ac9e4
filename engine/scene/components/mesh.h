/* The Mesh component. */
#pragma once
#include "reflect/declare.h"

typedef enum OrrShadowFlags { ORR_SHADOW_CAST = 1, ORR_SHADOW_RECEIVE = 2 } OrrShadowFlags;

typedef struct OrrMesh {
    OrrAssetId source;
    uint32_t shadows; /* OrrShadowFlags */
    float margin;
    bool visible;
    /* These two are no fields: a system derives them, with `source`, from another component. */
    bool is_derived, is_billboard;
} OrrMesh;

extern const OrrField *const orr_mesh_source_field;
