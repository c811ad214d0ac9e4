/* What a ray meets in a scene. Any thread may ask. */
#pragma once
#include "render/gi/ray_scene.h"

typedef struct OrrRayHit {
    OrrTriangleHit at;
    const OrrRayInstance *instance;
} OrrRayHit;

/* All that paths know of a material: it scatters light evenly, or else reflects it. */
typedef struct OrrRaySurface {
    OrrLanes position;     /* Just off it, on the ray's side, */
    OrrLanes face, normal; /* to which these point. */
    OrrLanes albedo, emitted;
    float roughness;
    bool is_mirror;
    const OrrRayInstance *instance;
} OrrRaySurface;

bool orr_ray_find_hit(const OrrRayScene *scene, const OrrRay *ray, OrrRayHit *out);
/* With `is_shadow`, only meshes that cast shadows count. */
bool orr_ray_is_blocked(const OrrRayScene *scene, const OrrRay *ray, bool is_shadow);
OrrRaySurface orr_ray_surface(const OrrRayScene *scene, const OrrRay *ray, const OrrRayHit *hit);
/* The glow of a point of a mesh. */
OrrLanes orr_ray_emitted(const OrrRayScene *scene, const OrrRayHit *hit);

static inline OrrLanes orr_reflect(OrrLanes direction, OrrLanes normal) {
    return direction - normal * (2 * orr_lanes_dot(direction, normal));
}

/* The same direction or, if that goes into the face, its mirror image. */
static inline OrrLanes orr_above(OrrLanes direction, OrrLanes face) {
    return direction - face * (2 * ORR_MIN(orr_lanes_dot(direction, face), 0));
}
