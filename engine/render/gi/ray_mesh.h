/* A mesh's triangles, laid out for rays. */
#pragma once
#include "asset/mesh/geometry.h"
#include "render/gi/bvh.h"

typedef struct OrrRay {
    OrrLanes origin, direction;
    float reach;
    /* Its origin comes from a picture, and may be a little inside what rays see. So it passes
     * through the backs of faces that are nearer than `skin`, and turned much as `face` is. */
    float skin;
    OrrLanes face;
} OrrRay;

typedef struct OrrTriangleHit {
    float distance, u, v;
    uint32_t triangle;
} OrrTriangleHit;

typedef struct OrrTrianglePack {
    OrrLanes corners[3], edges[2][3]; /* By axis, of four triangles. */
    uint32_t triangles[4];
} OrrTrianglePack;

/* Zeroed is empty. */
typedef struct OrrRayMesh {
    OrrWideBvh bvh;
    ORR_ARRAY(OrrTrianglePack) packs;
} OrrRayMesh;

/* Says whether a ray stops there. */
typedef struct OrrHitFilter {
    bool (*stops)(const void *user, const OrrTriangleHit *hit);
    const void *user;
    float reach;    /* Farther hits stop it unasked. */
    bool takes_any; /* It need not be the nearest. */
} OrrHitFilter;

void orr_ray_mesh_build(OrrRayMesh *mesh, const OrrGeometry *geometry);
bool orr_ray_mesh_intersect(const OrrRayMesh *mesh, const OrrRay *ray, const OrrHitFilter *filter,
                            OrrTriangleHit *out);
void orr_ray_mesh_free(OrrRayMesh *mesh);

static inline OrrLanes orr_triangle_corner(const OrrGeometry *geometry, size_t triangle,
                                           size_t corner) {
    return orr_lanes_of(geometry->positions[geometry->indices[triangle * 3 + corner]]);
}
