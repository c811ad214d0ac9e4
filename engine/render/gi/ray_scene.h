/* The meshes that block light, in view or not, as rays meet them. */
#pragma once
#include "render/frame.h"
#include "render/gi/ray_mesh.h"

/* A plain cube or sphere needs no triangles. */
typedef enum OrrRayShape { ORR_RAY_MESH, ORR_RAY_CUBE, ORR_RAY_SPHERE } OrrRayShape;

typedef struct OrrRayInstance {
    OrrLanes to_local[4]; /* By columns. */
    const OrrRayMesh *mesh;
    uint8_t shape; /* OrrRayShape */
    bool is_cut, is_double_sided, casts, receives;
    bool is_plain, is_unlit; /* The first if it has no maps and no vertex colours. */
    uint32_t entity;
    OrrLanes color, emitted; /* Linear. */
    float roughness, metallic;
    float gloss;     /* The share of the light that a dielectric reflects from its surface. */
    float lamp_area; /* Not 0 if its glow is sampled as a light. */
    const OrrGeometry *geometry;
    const OrrImage *maps[ORR_BASIC_SLOT_COUNT];
    OrrMatrix matrix;
} OrrRayInstance;

/* Zeroed is empty. */
typedef struct OrrRayScene {
    ORR_ARRAY(OrrRayInstance) instances; /* Oldest first. */
    OrrWideBvh bvh;
    uint64_t hash; /* Of all that rays can tell. */
    const OrrWorld *world;
    const OrrSrgbTables *srgb;

    uint64_t picture; /* The last that it was right for, */
    float exposure;   /* and that one's, on which the light of unlit meshes depends. */
    ORR_ARRAY(struct OrrKeptMesh *) meshes;
    OrrMap by_key; /* A place in `meshes`, from 1. */
} OrrRayScene;

/* Returns whether it had to be made again. */
bool orr_ray_scene_update(OrrRayScene *scene, const OrrFrame *frame);
void orr_ray_scene_free(OrrRayScene *scene);
