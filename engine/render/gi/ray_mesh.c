#include "render/gi/ray_mesh.h"

#include <stdlib.h>

typedef struct Packing {
    OrrRayMesh *mesh;
    const OrrGeometry *geometry;
} Packing;

static uint32_t make_pack(void *user, const OrrBvhItem *items, size_t count) {
    const Packing *job = user;
    OrrTrianglePack pack = {0};
    for (size_t i = 0; i < count; i++) {
        OrrLanes first = orr_triangle_corner(job->geometry, pack.triangles[i] = items[i].number, 0);
        for (size_t edge = 0; edge < 2; edge++) {
            OrrLanes along = orr_triangle_corner(job->geometry, items[i].number, edge + 1) - first;
            for (int axis = 0; axis < 3; axis++) {
                pack.corners[axis][i] = first[axis];
                pack.edges[edge][axis][i] = along[axis];
            }
        }
    }
    ORR_PUSH(job->mesh->packs, pack);
    return (uint32_t)job->mesh->packs.count - 1;
}

void orr_ray_mesh_build(OrrRayMesh *mesh, const OrrGeometry *geometry) {
    size_t triangles = geometry->index_count / 3, count = 0;
    OrrBvhItem *items = orr_alloc(triangles + 1, sizeof *items);
    for (uint32_t i = 0; i < triangles; i++) {
        OrrLanes a = orr_triangle_corner(geometry, i, 0), b = orr_triangle_corner(geometry, i, 1),
                 c = orr_triangle_corner(geometry, i, 2);
        items[count] = (OrrBvhItem){orr_lanes_min(orr_lanes_min(a, b), c),
                                    orr_lanes_max(orr_lanes_max(a, b), c), i};
        count += orr_lanes_sum(orr_lanes_abs(a) + orr_lanes_abs(b) + orr_lanes_abs(c)) < 1e15F;
    }
    mesh->packs.count = 0;
    orr_wide_bvh_build(&mesh->bvh,
                       &(OrrBvhDesc){items, count, 4, make_pack, &(Packing){mesh, geometry}});
    free(items);
}

typedef struct Search {
    const OrrRayMesh *mesh;
    const OrrRay *ray;
    const OrrHitFilter *filter;
    OrrTriangleHit hit;
} Search;

static inline void cross(const OrrLanes a[3], const OrrLanes b[3], OrrLanes out[3]) {
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
}

static inline OrrLanes dot(const OrrLanes a[3], const OrrLanes b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Moller and Trumbore's test (1997). Triangles overlap a little, so that no ray slips between. */
static inline bool visit_pack(void *user, uint32_t leaf) {
    const float overlap = 2e-6F;
    Search *search = user;
    const OrrTrianglePack *pack = &search->mesh->packs.items[leaf];
    OrrLanes direction[3], from[3], p[3], q[3];
    for (int axis = 0; axis < 3; axis++) {
        direction[axis] = orr_lanes(search->ray->direction[axis]);
        from[axis] = search->ray->origin[axis] - pack->corners[axis];
    }
    cross(direction, pack->edges[1], p);
    cross(from, pack->edges[0], q);
    OrrLanes scale = 1 / dot(pack->edges[0], p);
    OrrLanes u = dot(from, p) * scale, v = dot(direction, q) * scale,
             t = dot(pack->edges[1], q) * scale;
    unsigned met = orr_lanes_bits((u >= -overlap) & (v >= -overlap) & (u + v <= 1 + overlap) &
                                  (t > 0) & (t < search->hit.distance));
    for (; met; met &= met - 1) {
        int lane = __builtin_ctz(met);
        OrrTriangleHit hit = {t[lane], u[lane], v[lane], pack->triangles[lane]};
        if (hit.distance >= search->hit.distance ||
            (hit.distance < search->filter->reach &&
             !search->filter->stops(search->filter->user, &hit)))
            continue;
        search->hit = hit;
        if (search->filter->takes_any)
            return true;
    }
    return false;
}

bool orr_ray_mesh_intersect(const OrrRayMesh *mesh, const OrrRay *ray, const OrrHitFilter *filter,
                            OrrTriangleHit *out) {
    Search search = {mesh, ray, filter, {ray->reach}};
    orr_wide_bvh_walk(&mesh->bvh, ray->origin, ray->direction, &search.hit.distance, visit_pack,
                      &search);
    if (!(search.hit.distance < ray->reach))
        return false;
    *out = search.hit;
    return true;
}

void orr_ray_mesh_free(OrrRayMesh *mesh) {
    free(mesh->bvh.nodes.items);
    free(mesh->packs.items);
    *mesh = (OrrRayMesh){0};
}
