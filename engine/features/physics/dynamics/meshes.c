#include "features/physics/dynamics/meshes.h"
#include "features/physics/geometry/mass.h"
#include "scene/query/mesh_bvh.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SAMPLED = 50000, MOST_FACES = 2 * ORR_HULL_POINTS };

OrrAffine orr_mesh_box(const OrrGeometry *geometry) {
    OrrVector min = orr_vector_of(geometry->bounds.min), max = orr_vector_of(geometry->bounds.max);
    double least = orr_length(max - min) * 1e-6 + 1e-30;
    return orr_affine_of_box((min + max) / 2,
                             orr_vector_max((max - min) / 2, orr_vector(least, least, least)));
}

OrrAffine orr_mesh_normalizer(const OrrGeometry *geometry) {
    OrrAffine box = orr_mesh_box(geometry);
    OrrVector scale = orr_vector(1 / box.axes[0][0], 1 / box.axes[1][1], 1 / box.axes[2][2]);
    return orr_affine_of_box(-box.origin * scale, scale);
}

/* The axes, the cube's diagonals, and then a Fibonacci spiral. */
static OrrVector sample_direction(int number) {
    OrrVector direction = {0};
    if (number < 6)
        direction[number / 2] = number % 2 ? -1 : 1;
    if (number < 14)
        return number < 6
                   ? direction
                   : orr_vector(number & 1 ? 1 : -1, number & 2 ? 1 : -1, number & 4 ? 1 : -1);
    double y = 1 - 2 * (number - 13.5) / (ORR_HULL_POINTS - 14), angle = number * 2.399963229728653;
    return orr_vector(sqrt(1 - y * y) * cos(angle), y, sqrt(1 - y * y) * sin(angle));
}

static uint32_t pick_points(const OrrGeometry *geometry, OrrVector out[ORR_HULL_POINTS]) {
    OrrAffine normalizer = orr_mesh_normalizer(geometry);
    OrrVector scale = orr_affine_lengths(&normalizer);
    int flat = -1; /* An axis along which it has no thickness, so that each point becomes two. */
    for (int i = 0; i < 3; i++)
        flat = (geometry->bounds.max[i] - geometry->bounds.min[i]) * scale[i] < 1 ? i : flat;
    uint32_t count = ORR_MIN(geometry->vertex_count, ORR_HULL_POINTS / (flat < 0 ? 1U : 2U));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t best = i, stride = i < 14 ? 1 : geometry->vertex_count / MOST_SAMPLED + 1;
        OrrVector direction = sample_direction((int)(flat < 0 || i < 14 ? i : 2 * i)) * scale;
        double farthest = -INFINITY;
        for (uint32_t at = 0; count < geometry->vertex_count && at < geometry->vertex_count;
             at += stride) {
            double reach = orr_dot(orr_vector_of(geometry->positions[at]), direction);
            best = reach > farthest ? at : best;
            farthest = ORR_MAX(farthest, reach);
        }
        out[i] = orr_affine_point(&normalizer, orr_vector_of(geometry->positions[best]));
        if (flat >= 0) {
            out[count + i] = out[i];
            out[count + i][flat] = -(out[i][flat] = 1);
        }
    }
    return flat < 0 ? count : 2 * count;
}

typedef struct Corner {
    double angle;
    uint8_t point;
} Corner;

static int compare_corners(const void *first, const void *second) {
    const Corner *a = first, *b = second;
    return a->angle != b->angle ? (a->angle > b->angle) - (a->angle < b->angle)
                                : a->point - b->point;
}

/* A face has all the points that are nearly in its plane, since rounding breaks flat sides up. */
static void add_face(OrrHull *hull, const OrrVector *points, OrrVector inside, OrrProximity plane) {
    Corner corners[ORR_HULL_POINTS];
    OrrVector normal =
        plane.normal * (orr_dot(plane.point - inside, plane.normal) < -1e-9 ? -1 : 1);
    OrrVector middle = {0}, across = orr_perpendicular(normal);
    int count = 0;
    for (uint32_t i = 0; i < hull->face_count; i++)
        if (orr_dot(orr_vector_of(hull->faces[i].normal), normal) > 0.99999)
            return;
    for (uint32_t i = 0; i < hull->point_count; i++) {
        if (orr_dot(points[i] - plane.point, normal) > -2e-4) {
            corners[count++].point = (uint8_t)i;
            middle += points[i];
        }
    }
    if (count < 3 || orr_vector_is_zero(normal))
        return;
    for (int i = 0; i < count; i++) {
        OrrVector offset = points[corners[i].point] - middle / (double)count;
        corners[i].angle =
            atan2(orr_dot(offset, across), orr_dot(offset, orr_cross(normal, across)));
    }
    qsort(corners, (size_t)count, sizeof *corners, compare_corners);
    OrrHullFace *face = &hull->faces[hull->face_count++];
    orr_vector_store(normal, face->normal);
    face->count = (uint8_t)ORR_MIN(count, ORR_FACE_POINTS);
    for (int i = 0; i < face->count; i++)
        face->corners[i] = corners[i * count / face->count].point;
    for (int i = 2; i < count; i++) {
        OrrMoments part = orr_tetrahedron_moments(points[corners[0].point] - inside,
                                                  points[corners[i - 1].point] - inside,
                                                  points[corners[i].point] - inside);
        part.centre += inside;
        orr_moments_add(&hull->moments, &part);
    }
}

static size_t size_of(const OrrHull *hull) {
    return sizeof *hull + hull->face_count * sizeof *hull->faces;
}

OrrHull *orr_hull_build(const OrrBullet *bullet, const OrrGeometry *geometry) {
    OrrVector points[ORR_HULL_POINTS], inside = {0};
    OrrProximity planes[MOST_FACES];
    OrrHull *hull = orr_alloc(1, sizeof *hull + MOST_FACES * sizeof *hull->faces);
    hull->point_count = pick_points(geometry, points);
    int plane_count = bullet->orr_bullet_hull(points, &hull->point_count, planes);
    for (uint32_t i = 0; i < hull->point_count; i++) {
        orr_vector_store(points[i], hull->points[i]);
        inside += points[i] / (double)hull->point_count;
    }
    for (int i = 0; i < plane_count; i++)
        add_face(hull, points, inside, planes[i]);
    return hull;
}

static OrrHull *keep_hull(OrrSpace *space, const OrrGeometry *geometry) {
    OrrHull *hull = orr_hull_build(&space->tools->bullet, geometry);
    OrrHull *kept = orr_heap_alloc(space->heap, size_of(hull));
    if (kept)
        memcpy(kept, hull, size_of(hull));
    free(hull);
    space->tools->work -= 300 + ORR_MIN(geometry->vertex_count, MOST_SAMPLED) / 8;
    return kept;
}

static OrrHull *find_hull(OrrSpace *space, const OrrFixture *fixture) {
    uint64_t offset = orr_table_find(&space->hulls, fixture->desc.mesh_hash | 1);
    return offset ? (OrrHull *)(space->heap->blocks.base + offset) : NULL;
}

const OrrConvex *orr_fixture_convex(OrrSpace *space, OrrFixture *fixture) {
    if (!fixture->desc.mesh || fixture->convex.hull)
        return &fixture->convex;
    OrrHull *hull = find_hull(space, fixture);
    const OrrAsset *mesh = orr_assets_get(space->tools->assets, fixture->desc.mesh);
    if (!hull && mesh && (hull = keep_hull(space, &mesh->geometry)) &&
        !orr_table_set(&space->hulls, space->heap, fixture->desc.mesh_hash | 1,
                       (uint64_t)((uint8_t *)hull - space->heap->blocks.base))) {
        orr_heap_free(space->heap, hull, size_of(hull));
        hull = NULL;
    }
    if (hull) {
        hull->users++;
        fixture->convex.kind = ORR_SHAPE_HULL;
        fixture->convex.hull = hull;
    }
    return &fixture->convex;
}

void orr_fixture_release_hull(OrrSpace *space, OrrFixture *fixture) {
    OrrHull *hull = fixture->convex.hull ? find_hull(space, fixture) : NULL;
    fixture->convex.hull = NULL;
    if (hull && !--hull->users) {
        orr_table_set(&space->hulls, space->heap, fixture->desc.mesh_hash | 1, 0);
        orr_heap_free(space->heap, hull, size_of(hull));
    }
}

typedef struct Walk {
    const OrrGeometry *geometry;
    const OrrMeshBvh *bvh;
    OrrAffine frame,
        spread; /* The second takes a box's half sides to those of the box around it. */
    const OrrSweptBox *swept;
    OrrPieceVisitor visit;
    void *user;
    int64_t *work;
    uint32_t nodes;
} Walk;

static bool visit_triangle(const Walk *walk, uint32_t number) {
    OrrVector corners[3];
    for (size_t i = 0; i < 3; i++)
        corners[i] = orr_affine_point(
            &walk->frame,
            orr_vector_of(
                walk->geometry->positions[walk->geometry->indices[3 * (size_t)number + i]]));
    OrrAabb box = {orr_vector_min(corners[0], orr_vector_min(corners[1], corners[2])),
                   orr_vector_max(corners[0], orr_vector_max(corners[1], corners[2]))};
    if (!orr_swept_box_meets(walk->swept, &box))
        return true;
    OrrConvex triangle = orr_triangle(corners[0], corners[1], corners[2]);
    return orr_vector_is_zero(triangle.frame.axes[2]) || walk->visit(walk->user, &triangle);
}

static bool walk_node(Walk *walk, const OrrBvhNode *node) {
    OrrVector min = orr_vector_of(node->box.min), max = orr_vector_of(node->box.max);
    OrrVector centre = orr_affine_point(&walk->frame, (min + max) / 2);
    OrrVector half = orr_affine_direction(&walk->spread, (max - min) * 0.500001);
    if (!orr_swept_box_meets(walk->swept, &(OrrAabb){centre - half, centre + half}))
        return true;
    if ((*walk->work -= ++walk->nodes % 8 == 0) <= 0)
        return false;
    for (uint32_t i = 0; i < node->count; i++)
        if (!visit_triangle(walk, walk->bvh->triangles[node->first + i]) || *walk->work <= 0)
            return false;
    return node->count || (walk_node(walk, &walk->bvh->nodes[node->first]) &&
                           walk_node(walk, &walk->bvh->nodes[node->first + 1]));
}

void orr_fixture_walk(OrrSpace *space, OrrFixture *fixture, const OrrSweptBox *swept,
                      OrrPieceVisitor visit, void *user) {
    if (space->tools->work <= 0)
        return;
    if (fixture->desc.kind != ORR_SHAPE_TRIANGLES) {
        visit(user, orr_fixture_convex(space, fixture));
        return;
    }
    OrrAsset *mesh = orr_assets_get(space->tools->assets, fixture->desc.mesh);
    OrrAffine normalizer = orr_mesh_normalizer(&mesh->geometry);
    Walk walk = {&mesh->geometry,
                 orr_triangle_tree(mesh),
                 orr_affine_product(&fixture->convex.frame, &normalizer),
                 .swept = swept,
                 .visit = visit,
                 .user = user,
                 .work = &space->tools->work};
    for (int i = 0; i < 3; i++)
        walk.spread.axes[i] = orr_vector_abs(walk.frame.axes[i]);
    walk_node(&walk, walk.bvh->nodes);
}

OrrProximity orr_nearest(OrrWorkspace *tools, const OrrConvex *a, const OrrConvex *b) {
    OrrProximity nearest;
    bool is_apart = tools->bullet.orr_bullet_nearest(a, b, &nearest);
    int points = (int)((a->hull ? a->hull->point_count : 0) + (b->hull ? b->hull->point_count : 0));
    bool is_round = a->kind == ORR_SHAPE_CYLINDER || b->kind == ORR_SHAPE_CYLINDER;
    tools->work -= (int64_t)(1 + points / 32 + 2 * is_round) * (is_apart ? 1 : 16);
    return nearest;
}
