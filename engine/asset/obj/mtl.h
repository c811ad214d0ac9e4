/* Private to asset/. Reads the MTL libraries that an OBJ file names. */
#pragma once
#include "asset/obj/parts.h"

typedef enum OrrMtlValue {
    ORR_MTL_KA,
    ORR_MTL_KD,
    ORR_MTL_KS,
    ORR_MTL_KE,
    ORR_MTL_NS,
    ORR_MTL_NI,
    ORR_MTL_D,
    ORR_MTL_TR,
    ORR_MTL_ILLUM,
    ORR_MTL_PR,
    ORR_MTL_PM,
    ORR_MTL_PS,
    ORR_MTL_PC,
    ORR_MTL_PCR,
    ORR_MTL_VALUES,
} OrrMtlValue;

/* The model's slots, and one that has no slot of its own. */
enum { ORR_MTL_OPACITY_MAP = ORR_MODEL_MAP_COUNT, ORR_MTL_MAPS };

typedef enum OrrMtlMatch { ORR_MTL_NO_MATCH, ORR_MTL_OTHER_CASE, ORR_MTL_EXACT } OrrMtlMatch;

/* A material as its library wrote it. */
typedef struct OrrMtl {
    OrrMtlMatch match;
    bool is_blenders;
    bool has[ORR_MTL_VALUES];
    float values[ORR_MTL_VALUES][3];
    OrrObjMap maps[ORR_MTL_MAPS];
} OrrMtl;

typedef struct OrrMtlLibraries {
    OrrMtl *materials; /* One for each that the model uses. */
    size_t count;
    OrrStrings paths; /* Of the libraries that were read. The maps point to these. */
} OrrMtlLibraries;

/* What is missing or damaged is a warning. */
OrrMtlLibraries orr_mtl_libraries_read(OrrObj *obj);
void orr_mtl_libraries_free(OrrMtlLibraries *libraries);
