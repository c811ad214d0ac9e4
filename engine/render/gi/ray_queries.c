#include "render/gi/ray_queries.h"
#include "scene/query/surface.h"

typedef struct Search {
    const OrrRayScene *scene;
    const OrrRay *ray;
    OrrRayHit hit;
    const OrrRayInstance *tried;
    bool takes_any, is_shadow;
} Search;

static inline OrrLanes turn_to_local(const OrrRayInstance *instance, OrrLanes v) {
    return instance->to_local[0] * v[0] + instance->to_local[1] * v[1] +
           instance->to_local[2] * v[2];
}

static OrrSurfacePoint point_of(const OrrRayInstance *instance, const OrrTriangleHit *at) {
    return (OrrSurfacePoint){instance->geometry,
                             instance->geometry->indices + (size_t)at->triangle * 3,
                             {1 - at->u - at->v, at->u, at->v}};
}

static OrrLanes normal_to_world(const OrrRayInstance *instance, OrrLanes normal) {
    OrrLanes turned = {orr_lanes_dot(instance->to_local[0], normal),
                       orr_lanes_dot(instance->to_local[1], normal),
                       orr_lanes_dot(instance->to_local[2], normal)};
    return orr_lanes_unit(turned / (orr_lanes_peak(orr_lanes_abs(turned)) + 1e-37F));
}

static OrrLanes face_of(const OrrRayInstance *instance, uint32_t triangle) {
    OrrLanes first = orr_triangle_corner(instance->geometry, triangle, 0);
    return normal_to_world(
        instance, orr_lanes_cross(orr_triangle_corner(instance->geometry, triangle, 1) - first,
                                  orr_triangle_corner(instance->geometry, triangle, 2) - first));
}

/* Whether a face within the ray's skin is that which it starts from, and not the next wall. */
static bool is_own(const OrrRay *ray, OrrLanes face) {
    return orr_lanes_dot(face, ray->direction) > 0 && orr_lanes_dot(face, ray->face) > 0.25F;
}

static bool stops_at(const void *user, const OrrTriangleHit *at) {
    const Search *search = user;
    if (at->distance < search->ray->skin &&
        is_own(search->ray, face_of(search->tried, at->triangle)))
        return false;
    if (!search->tried->is_cut)
        return true;
    OrrMaterialParts material = orr_material_parts(search->scene->world, search->tried->entity);
    OrrSurfacePoint point = point_of(search->tried, at);
    return orr_surface_alpha(&point, material, search->tried->maps[ORR_SLOT_COLOR]) >=
           material.base->alpha_cutoff;
}

/* Where a ray enters and leaves a unit cube or sphere. If it misses, the first is the greater. */
static inline void cross_shape(OrrRayShape shape, const OrrRay *ray, float *in, float *out) {
    if (shape == ORR_RAY_CUBE) {
        OrrLanes inverse = orr_ray_inverse(ray->direction);
        OrrLanes a = (-0.5F - ray->origin) * inverse, b = (0.5F - ray->origin) * inverse;
        *in = orr_lanes_peak(orr_lanes_min(a, b));
        *out = -orr_lanes_peak(-orr_lanes_max(a, b));
        return;
    }
    float scale = 1 / orr_lanes_dot(ray->direction, ray->direction);
    float middle = -orr_lanes_dot(ray->origin, ray->direction) * scale;
    OrrLanes nearest = ray->origin + ray->direction * middle;
    float square = (0.25F - orr_lanes_dot(nearest, nearest)) * scale;
    float half = square > 0 ? sqrtf(square) : -INFINITY;
    *in = middle - half;
    *out = middle + half;
}

static OrrLanes face_of_shape(const OrrRayInstance *instance, OrrLanes local) {
    OrrLanes size = orr_lanes_abs(local);
    if (instance->shape == ORR_RAY_CUBE)
        local = orr_lanes_choose(size >= orr_lanes_peak(size), local, orr_lanes(0));
    return normal_to_world(instance, local);
}

static inline bool visit_instance(void *user, uint32_t leaf) {
    Search *search = user;
    const OrrRayInstance *instance = search->tried = &search->scene->instances.items[leaf];
    if (search->is_shadow && !instance->casts)
        return false;
    OrrRay local = {turn_to_local(instance, search->ray->origin) + instance->to_local[3],
                    turn_to_local(instance, search->ray->direction), search->hit.at.distance};
    if (instance->shape == ORR_RAY_MESH) {
        OrrHitFilter filter = {stops_at, search, instance->is_cut ? INFINITY : search->ray->skin,
                               search->takes_any};
        if (!orr_ray_mesh_intersect(instance->mesh, &local, &filter, &search->hit.at))
            return false;
    } else {
        float in, out;
        cross_shape(instance->shape, &local, &in, &out);
        float distance = in > 0 ? in : out;
        if (!(in <= out && distance < local.reach && distance > 0) ||
            (in <= 0 && out < search->ray->skin &&
             is_own(search->ray, face_of_shape(instance, local.origin + local.direction * out))))
            return false;
        search->hit.at.distance = distance;
    }
    search->hit.instance = instance;
    return search->takes_any;
}

bool orr_ray_find_hit(const OrrRayScene *scene, const OrrRay *ray, OrrRayHit *out) {
    Search search = {scene, ray, {{ray->reach}}};
    orr_wide_bvh_walk(&scene->bvh, ray->origin, ray->direction, &search.hit.at.distance,
                      visit_instance, &search);
    *out = search.hit;
    return out->instance;
}

bool orr_ray_is_blocked(const OrrRayScene *scene, const OrrRay *ray, bool is_shadow) {
    Search search = {scene, ray, {{ray->reach}}, .takes_any = true, .is_shadow = is_shadow};
    return orr_wide_bvh_walk(&scene->bvh, ray->origin, ray->direction, &ray->reach, visit_instance,
                             &search);
}

/* On the front. */
static void find_normals(const OrrRayHit *hit, OrrRaySurface *surface) {
    const OrrRayInstance *instance = hit->instance;
    if (instance->shape != ORR_RAY_MESH) {
        surface->face = surface->normal = face_of_shape(
            instance, turn_to_local(instance, surface->position) + instance->to_local[3]);
        return;
    }
    const OrrGeometry *geometry = instance->geometry;
    OrrSurfacePoint point = point_of(instance, &hit->at);
    OrrLanes normal = {0};
    surface->face = face_of(instance, hit->at.triangle);
    for (int corner = 0; corner < 3; corner++)
        normal += orr_lanes_of(geometry->normals[point.corners[corner]]) * point.weights[corner];
    normal = normal_to_world(instance, normal);
    surface->normal = orr_lanes_dot(normal, surface->face) > 0.1F ? normal : surface->face;
}

static OrrLanes read_map(const OrrRayScene *scene, const OrrRayHit *hit, OrrTextureSlot slot) {
    if (!hit->instance->maps[slot])
        return orr_lanes(1);
    OrrSurfacePoint point = point_of(hit->instance, &hit->at);
    OrrLanes texel =
        orr_surface_texel(&point, orr_material_parts(scene->world, hit->instance->entity), slot,
                          hit->instance->maps[slot]);
    for (int c = 0; c < 3 && (slot == ORR_SLOT_COLOR || slot == ORR_SLOT_EMISSIVE); c++)
        texel[c] = orr_srgb_decode(scene->srgb, texel[c]);
    return texel;
}

static OrrLanes tint_at(const OrrRayScene *scene, const OrrRayHit *hit) {
    OrrSurfacePoint point = point_of(hit->instance, &hit->at);
    return read_map(scene, hit, ORR_SLOT_COLOR) * orr_surface_vertex_color(&point);
}

OrrLanes orr_ray_emitted(const OrrRayScene *scene, const OrrRayHit *hit) {
    const OrrRayInstance *instance = hit->instance;
    if (instance->is_plain || orr_lanes_sum(instance->emitted) <= 0)
        return instance->emitted;
    return instance->emitted *
           (instance->is_unlit ? tint_at(scene, hit) : read_map(scene, hit, ORR_SLOT_EMISSIVE));
}

OrrRaySurface orr_ray_surface(const OrrRayScene *scene, const OrrRay *ray, const OrrRayHit *hit) {
    const float roughest_mirror = 0.4F;
    const OrrRayInstance *instance = hit->instance;
    OrrRaySurface surface = {ray->origin + ray->direction * hit->at.distance,
                             .roughness = instance->roughness, .instance = instance};
    find_normals(hit, &surface);
    bool is_back = orr_lanes_dot(surface.face, ray->direction) > 0;
    if (is_back) {
        surface.face = -surface.face;
        surface.normal = -surface.normal;
    }
    if (!is_back || instance->is_double_sided)
        surface.emitted = orr_ray_emitted(scene, hit);
    surface.position += surface.face * (2e-6F * orr_lanes_peak(orr_lanes_abs(surface.position)) +
                                        1e-5F * hit->at.distance);
    if (instance->is_unlit)
        return surface;
    OrrLanes color = instance->color;
    float metallic = instance->metallic;
    if (!instance->is_plain) {
        OrrLanes finish = read_map(scene, hit, ORR_SLOT_METALLIC_ROUGHNESS);
        color *= tint_at(scene, hit);
        surface.roughness *= finish[1] * read_map(scene, hit, ORR_SLOT_ROUGHNESS)[1];
        metallic *= finish[2] * read_map(scene, hit, ORR_SLOT_METALLIC)[2];
    }
    color = orr_lanes_min(orr_lanes_max(color, orr_lanes(0)), orr_lanes(1));
    surface.is_mirror = metallic > 0.5F && surface.roughness < roughest_mirror;
    float away = 1 - fabsf(orr_lanes_dot(surface.normal, ray->direction));
    float white =
        surface.is_mirror ? (away * away) * (away * away) * away : instance->gloss * (1 - metallic);
    surface.albedo = orr_lanes_with(color + (1 - color) * white, 0);
    return surface;
}
