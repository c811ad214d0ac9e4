/* Vertices are carried into a space where the ray is the +Z axis, as in Woop, Benthin and Wald,
 * "Watertight Ray/Triangle Intersection" (2013). Triangles that share an edge then agree on which
 * side the ray passes; and no matrix is inverted, so a flattened entity can be hit too. */
#include "core/lanes.h"
#include "scene/query/mesh_bvh.h"
#include "scene/query/query.h"
#include "scene/query/surface.h"
#include "scene/skinning/pose.h"
#include "world/transform.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Boxes are this much larger, so that rounding cannot hide a triangle that lies in a side. */
#define SLACK 1e-6

typedef struct Ray {
    int axes[3]; /* The world's axes that become x, y and z. */
    double origin[3], shear[3];
} Ray;

/* From a mesh's space to the ray's, where z is the distance along it. */
typedef struct Space {
    double rows[3][4];
} Space;

typedef struct Extent {
    double centre[3], half[3];
} Extent;

typedef struct Nearest {
    float distance;
    uint32_t entity; /* 0: nothing yet. */
    const OrrGeometry *geometry;
    const uint32_t *corners;
    double weights[3], exact_distance;
    bool is_clockwise; /* In the world, as the ray sees it. */
    bool is_front;
} Nearest;

/* A ray and a mesh's box, for a first test in single precision that nearly every entity fails. */
typedef struct Sieve {
    OrrLanes centre, half;
    OrrLanes doubt; /* What rounding may add, for each unit in the matrix. */
    float shear[2], offset[2], offset_doubt;
} Sieve;

typedef struct Cast {
    OrrWorld *world;
    OrrAssets *assets;
    Ray ray;
    double start; /* It meets nothing nearer. */
    Nearest nearest;
    OrrPoses poses;
    OrrTimeCheck time_check;
    const OrrView *view;          /* Only of a pick: billboards face it, and alpha hides things. */
    const OrrQueryFilter *filter; /* Or NULL. */
    bool is_patient;
    /* Of the last mesh, which the next is likely to share. */
    OrrAssetId source;
    OrrAsset *asset; /* NULL if it has no triangles. */
    Sieve sieve;
} Cast;

static Ray aim(const float origin[3], const double direction[3]) {
    int z = 0;
    for (int i = 1; i < 3; i++)
        if (fabs(direction[i]) > fabs(direction[z]))
            z = i;
    int flip = direction[z] < 0; /* Swapping x and y then keeps the space right-handed. */
    int x = (z + 1 + flip) % 3, y = (z + 2 - flip) % 3;
    return (Ray){{x, y, z},
                 {origin[x], origin[y], origin[z]},
                 {direction[x] / direction[z], direction[y] / direction[z], 1 / direction[z]}};
}

static Space make_space(const Ray *ray, const OrrMatrix *matrix) {
    Space space;
    for (int i = 0; i < 4; i++) {
        double column[3];
        for (int row = 0; row < 3; row++)
            column[row] = matrix->rows[ray->axes[row]][i] - (i == 3 ? ray->origin[row] : 0);
        space.rows[0][i] = column[0] - ray->shear[0] * column[2];
        space.rows[1][i] = column[1] - ray->shear[1] * column[2];
        space.rows[2][i] = ray->shear[2] * column[2];
    }
    return space;
}

static inline double apply(const double row[4], const float point[3]) {
    return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
}

static inline Extent extent_of(const OrrBox *box) {
    Extent extent;
    for (int i = 0; i < 3; i++) {
        extent.centre[i] = ((double)box->max[i] + box->min[i]) / 2;
        extent.half[i] = ((double)box->max[i] - box->min[i]) / 2 * (1 + SLACK);
    }
    return extent;
}

/* Whether the box has a point whose coordinate, by this row, is from 0 to `most`. */
static inline bool reaches(const double row[4], const Extent *box, double most) {
    double centre = row[3], half = 0;
    for (int i = 0; i < 3; i++) {
        centre += row[i] * box->centre[i];
        half += fabs(row[i]) * box->half[i];
    }
    return centre + half >= 0 && centre - half <= most * (1 + SLACK);
}

/* Twice the area that an edge makes with the ray. The reversed edge gives exactly the opposite,
 * since the build forbids fusing a product with the subtraction. */
static double edge_area(const double a[3], const double b[3]) {
    return a[0] * b[1] - a[1] * b[0];
}

/* Fills the weights, distances and winding of `out` if the ray passes through the triangle. */
static bool meets(const Space *space, float (*positions)[3], const uint32_t corners[3],
                  Nearest *out) {
    double points[3][3];
    for (int i = 0; i < 3; i++)
        for (int axis = 0; axis < 3; axis++)
            points[i][axis] = apply(space->rows[axis], positions[corners[i]]);
    double u = edge_area(points[1], points[2]), v = edge_area(points[2], points[0]);
    double w = edge_area(points[0], points[1]), area = u + v + w;
    if (((u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0)) || area == 0)
        return false;
    double distance = (u * points[0][2] + v * points[1][2] + w * points[2][2]) / area;
    *out = (Nearest){.distance = (float)distance,
                     .corners = corners,
                     .weights = {u / area, v / area, w / area},
                     .exact_distance = distance,
                     .is_clockwise = area > 0};
    return distance >= 0;
}

static bool is_nearer(const OrrWorld *world, const Nearest *a, const Nearest *b) {
    if (a->distance != b->distance)
        return a->distance < b->distance;
    return !b->entity || world->nodes[a->entity].serial < world->nodes[b->entity].serial;
}

static bool is_unseen(const OrrWorld *world, OrrAssets *assets, const Nearest *found) {
    const float faintest = 0.05F;
    OrrMaterialParts material = orr_material_parts(world, found->entity);
    if (material.base->alpha_mode == ORR_ALPHA_OPAQUE)
        return false;
    OrrSurfacePoint point = {
        found->geometry,
        found->corners,
        {(float)found->weights[0], (float)found->weights[1], (float)found->weights[2]}};
    const OrrAsset *map = orr_assets_get(assets, material.base->maps[ORR_SLOT_COLOR]);
    return orr_surface_alpha(&point, material, map ? &map->image : NULL) <
           (material.base->alpha_mode == ORR_ALPHA_MASK ? material.base->alpha_cutoff : faintest);
}

static void offer(Cast *cast, uint32_t entity, const OrrMatrix *winding, Nearest found) {
    const OrrWorld *world = cast->world;
    const OrrMaterial *material =
        orr_component_get(world, orr_entity_at(world, entity), ORR_COMPONENT_MATERIAL);
    bool has_backs = material && material->double_sided;
    found.entity = entity;
    found.geometry = &cast->asset->geometry;
    found.is_front = found.is_clockwise == orr_matrix_mirrors(winding, world->locals[entity].scale);
    if ((has_backs || found.is_front) && is_nearer(world, &found, &cast->nearest) &&
        found.exact_distance >= cast->start &&
        !(cast->view && is_unseen(world, cast->assets, &found)))
        cast->nearest = found;
}

static bool can_hit(const Space *space, const OrrBox *bounds, const Nearest *nearest) {
    Extent box = extent_of(bounds);
    return reaches(space->rows[0], &box, 0) && reaches(space->rows[1], &box, 0) &&
           reaches(space->rows[2], &box, nearest->distance);
}

/* No tree fits a mesh that bends, so every triangle is tried, once the ray has met its box. */
static void cast_at_pose(Cast *cast, uint32_t entity) {
    const OrrPose *pose = orr_poses_find(&cast->poses, entity);
    const OrrGeometry *geometry = &cast->asset->geometry;
    const OrrMatrix *matrix = &cast->world->matrices[entity];
    Space space = make_space(&cast->ray, &orr_matrix_identity);
    if (!can_hit(&space, &pose->bounds, &cast->nearest))
        return;
    float(*positions)[3] = orr_alloc(geometry->vertex_count, sizeof *positions);
    for (uint32_t v = 0; v < geometry->vertex_count; v++)
        orr_pose_vertex(&cast->poses, pose, geometry, matrix, v, positions[v], NULL);
    const OrrMatrix *winding = orr_pose_winding_matrix(&cast->poses, pose, matrix);
    Nearest found;
    for (uint32_t i = 0; i < geometry->index_count; i += 3)
        if (meets(&space, positions, geometry->indices + i, &found))
            offer(cast, entity, winding, found);
    free(positions);
}

static void cast_at_mesh(Cast *cast, uint32_t entity, const OrrMatrix *matrix) {
    const OrrGeometry *geometry = &cast->asset->geometry;
    Space space = make_space(&cast->ray, matrix);
    const OrrMeshBvh *tree = orr_triangle_tree(cast->asset);
    uint32_t pending[ORR_TREE_MAX_DEPTH + 2] = {0};
    for (size_t count = 1; count;) {
        const OrrBvhNode *node = &tree->nodes[pending[--count]];
        if (!can_hit(&space, &node->box, &cast->nearest))
            continue;
        for (uint32_t i = 0; !node->count && i < 2; i++)
            pending[count++] = node->first + i;
        for (uint32_t i = 0; i < node->count; i++) {
            Nearest found;
            size_t triangle = tree->triangles[node->first + i];
            if (meets(&space, geometry->positions, geometry->indices + triangle * 3, &found))
                offer(cast, entity, matrix, found);
        }
    }
}

/* Turns a normal by the matrix's cofactors, which exist even if it has no inverse. The result
 * points out of the side from which the triangle is anticlockwise in the world. */
static bool turn_normal(const OrrMatrix *matrix, const double normal[3], double sign,
                        float out[3]) {
    double turned[3] = {0}, length = 0;
    for (int row = 0; row < 3; row++) {
        for (int i = 0; i < 3; i++)
            turned[row] += normal[i] * orr_matrix_cofactor(matrix, row, i);
        length = hypot(length, turned[row]);
    }
    for (int i = 0; length > 0 && i < 3; i++)
        out[i] = (float)(sign * turned[i] / length) + 0.0F; /* Never -0. */
    return length > 0;
}

static OrrHit describe_hit(const Cast *cast, const float origin[3], const double direction[3]) {
    const OrrWorld *world = cast->world;
    const Nearest *nearest = &cast->nearest;
    OrrHit hit = {.entity = orr_entity_at(world, nearest->entity), .distance = nearest->distance};
    const OrrGeometry *geometry = nearest->geometry;
    const float *a = geometry->positions[nearest->corners[0]];
    const float *b = geometry->positions[nearest->corners[1]];
    const float *c = geometry->positions[nearest->corners[2]];
    double smooth[3] = {0}, flat[3];
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        hit.point[i] = (float)(origin[i] + direction[i] * nearest->exact_distance);
        flat[i] = ((double)b[j] - a[j]) * (c[k] - a[k]) - ((double)b[k] - a[k]) * (c[j] - a[j]);
        for (int corner = 0; corner < 3; corner++)
            smooth[i] += nearest->weights[corner] * geometry->normals[nearest->corners[corner]][i];
    }
    const OrrMesh *mesh = orr_component_get(world, hit.entity, ORR_COMPONENT_MESH);
    OrrMatrix matrix = world->matrices[nearest->entity];
    if (mesh->is_billboard && cast->view)
        matrix = orr_view_facing(cast->view, &matrix);
    double sign = nearest->is_clockwise ? -1 : 1;
    if (!turn_normal(&matrix, smooth, sign, hit.normal))
        turn_normal(&matrix, flat, sign, hit.normal);
    return hit;
}

static void pose_normal(const OrrWorld *world, const OrrPoses *poses, const Nearest *nearest,
                        float out[3]) {
    const OrrPose *pose = orr_poses_find(poses, nearest->entity);
    double sign = nearest->is_front ? 1 : -1;
    float sum[3] = {0}, position[3], normal[3];
    for (int corner = 0; pose && corner < 3; corner++) {
        orr_pose_vertex(poses, pose, nearest->geometry, &world->matrices[nearest->entity],
                        nearest->corners[corner], position, normal);
        for (int i = 0; i < 3; i++)
            sum[i] += (float)(sign * nearest->weights[corner] * normal[i]);
    }
    if (orr_normalize(sum, 3))
        memcpy(out, sum, sizeof sum);
}

static Sieve make_sieve(const Ray *ray, const OrrBox *bounds) {
    Extent box = extent_of(bounds);
    Sieve sieve = {.centre = {0, 0, 0, 1}, .doubt = {0, 0, 0, (float)SLACK}};
    for (int i = 0; i < 3; i++) {
        sieve.centre[i] = (float)box.centre[i];
        sieve.half[i] = (float)box.half[i];
        sieve.doubt[i] = (float)((fabs(box.centre[i]) + box.half[i]) * SLACK);
        sieve.offset_doubt += (float)(fabs(ray->origin[i]) * SLACK);
    }
    for (int i = 0; i < 2; i++) {
        sieve.shear[i] = (float)ray->shear[i];
        sieve.offset[i] = (float)(ray->origin[i] - ray->shear[i] * ray->origin[2]);
    }
    return sieve;
}

static inline float sum_of(OrrLanes lanes) {
    return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
}

static inline bool surely_misses(const Sieve *sieve, const Ray *ray, const OrrMatrix *matrix,
                                 int side) {
    OrrLanes own, along;
    memcpy(&own, matrix->rows[ray->axes[side]], sizeof own);
    memcpy(&along, matrix->rows[ray->axes[2]], sizeof along);
    OrrLanes row = own - along * sieve->shear[side];
    OrrLanes half = orr_lanes_abs(row) * sieve->half +
                    (orr_lanes_abs(own) + orr_lanes_abs(along)) * sieve->doubt;
    return fabsf(sum_of(row * sieve->centre) - sieve->offset[side]) >
           sum_of(half) + sieve->offset_doubt;
}

bool orr_query_ignores(const OrrQueryFilter *filter, const OrrWorld *world, uint32_t entity) {
    for (; filter->ignored_count && entity; entity = world->locals[entity].parent)
        for (size_t i = 0; i < filter->ignored_count; i++)
            if (orr_entity_equal(filter->ignored[i].entity, orr_entity_at(world, entity)))
                return true;
    return false;
}

/* Its matrix must be current. */
static inline void cast_at(Cast *cast, uint32_t entity, const OrrMesh *mesh) {
    if (ORR_UNLIKELY(mesh->source != cast->source)) {
        OrrAsset *asset = orr_assets_get(cast->assets, cast->source = mesh->source);
        bool is_solid =
            asset && asset->geometry.mode == ORR_DRAW_TRIANGLES && asset->geometry.index_count;
        if ((cast->asset = is_solid ? asset : NULL))
            cast->sieve = make_sieve(&cast->ray, &asset->geometry.bounds);
    }
    if (!cast->asset || !mesh->visible ||
        (ORR_UNLIKELY(cast->filter) && orr_query_ignores(cast->filter, cast->world, entity)))
        return;
    OrrWorld *world = cast->world;
    const OrrGeometry *geometry = &cast->asset->geometry;
    const OrrMatrix *matrix = &world->matrices[entity];
    OrrMatrix turned;
    if (ORR_UNLIKELY(mesh->is_billboard) && cast->view) {
        turned = orr_view_facing(cast->view, matrix);
        matrix = &turned;
    }
    if ((geometry->joints || geometry->target_count) &&
        orr_poses_add(&cast->poses, world, cast->assets, orr_entity_at(world, entity), geometry)) {
        cast->is_patient = orr_time_check_lasts(cast->time_check);
        cast_at_pose(cast, entity);
    } else if (!surely_misses(&cast->sieve, &cast->ray, matrix, 0) &&
               !surely_misses(&cast->sieve, &cast->ray, matrix, 1) &&
               (cast->is_patient = orr_time_check_lasts(cast->time_check))) {
        cast_at_mesh(cast, entity, matrix);
    }
}

static bool cast_at_candidate(void *user, uint32_t index) {
    Cast *cast = user;
    OrrEntity entity = orr_entity_at(cast->world, index);
    const OrrMesh *mesh = orr_component_get(cast->world, entity, ORR_COMPONENT_MESH);
    if (mesh) {
        orr_entity_matrix(cast->world, entity);
        cast_at(cast, index, mesh);
    }
    return cast->is_patient;
}

static void cast_at_all(Cast *cast) {
    orr_transforms_update(cast->world);
    OrrComponentList list = orr_component_list(cast->world, ORR_COMPONENT_MESH);
    for (size_t i = 0; i < list.count && cast->is_patient; i++)
        cast_at(cast, list.owners[i], (const OrrMesh *)list.items + i);
}

static bool run(Cast *cast, OrrSceneBvh *index, const float origin[3], const float direction[3],
                OrrHit *out) {
    double length = hypot(hypot((double)direction[0], direction[1]), direction[2]);
    if (!(length > 0))
        return false;
    OrrRayWalk walk = {{origin[0], origin[1], origin[2]},
                       {direction[0] / length, direction[1] / length, direction[2] / length},
                       &cast->nearest.distance,
                       cast_at_candidate,
                       cast};
    cast->ray = aim(origin, walk.direction);
    cast->is_patient = true;
    if (!index || !orr_scene_bvh_walk(index, cast->world, cast->assets, &walk))
        cast_at_all(cast);
    if (cast->nearest.entity) {
        *out = describe_hit(cast, origin, walk.direction);
        pose_normal(cast->world, &cast->poses, &cast->nearest, out->normal);
    }
    orr_poses_free(&cast->poses);
    return cast->nearest.entity && cast->is_patient;
}

bool orr_query_raycast(OrrWorld *world, OrrAssets *assets, OrrSceneBvh *index,
                       const float origin[3], const float direction[3], float reach,
                       const OrrQueryFilter *filter, OrrTimeCheck time_check, OrrHit *out) {
    return run(&(Cast){world, assets, .nearest.distance = reach, .time_check = time_check,
                       .filter = filter->ignored_count ? filter : NULL},
               index, origin, direction, out);
}

bool orr_query_pick(OrrWorld *world, OrrAssets *assets, const OrrView *view, const float origin[3],
                    const float direction[3], OrrHit *out) {
    float ahead = 0;
    for (int i = 0; i < 3; i++)
        ahead -= view->eye.rows[i][2] * direction[i];
    ahead = fmaxf(ahead, 1e-6F);
    return run(&(Cast){world, assets, .start = view->near / ahead,
                       .nearest.distance = view->far / ahead, .view = view},
               NULL, origin, direction, out);
}
