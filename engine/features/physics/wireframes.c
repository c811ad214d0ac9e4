#include "features/physics/wireframes.h"
#include "features/physics/dynamics/meshes.h"
#include "features/physics/shapes.h"
#include "world/transform.h"

#include <stdlib.h>

enum { MOST_HULLS = 16, MOST_TRIANGLES = 4000, ARC_STEPS = 32 };

static void line(const OrrWireframePen *pen, const OrrAffine *frame, OrrVector from, OrrVector to) {
    float ends[2][3];
    orr_vector_store(orr_affine_point(frame, from), ends[0]);
    orr_vector_store(orr_affine_point(frame, to), ends[1]);
    pen->world_line(pen, ends[0], ends[1]);
}

static void arc(const OrrWireframePen *pen, const OrrAffine *frame, OrrVector centre, OrrVector x,
                OrrVector y, double from, double to) {
    for (int i = 0; i < ARC_STEPS; i++) {
        double a = from + (to - from) * i / ARC_STEPS, b = a + (to - from) / ARC_STEPS;
        line(pen, frame, centre + x * cos(a) + y * sin(a), centre + x * cos(b) + y * sin(b));
    }
}

static void draw_box(const OrrWireframePen *pen, const OrrAffine *frame) {
    for (int edge = 0; edge < 12; edge++) {
        OrrVector middle = {0}, along = {0};
        along[edge / 4] = 1;
        middle[(edge / 4 + 1) % 3] = edge & 1 ? 1 : -1;
        middle[(edge / 4 + 2) % 3] = edge & 2 ? 1 : -1;
        line(pen, frame, middle - along, middle + along);
    }
}

/* A sphere, a capsule or a cylinder. */
static void draw_round(const OrrWireframePen *pen, const OrrAffine *frame, OrrShapeKind kind) {
    OrrVector half = orr_affine_lengths(frame), sides[] = {{1, 0, 0}, {0, 0, 1}};
    double cap = kind == ORR_SHAPE_CYLINDER ? 0 : half[0] / half[1];
    for (int end = -1; end <= 1; end += 2) {
        OrrVector centre = orr_vector(0, end * (1 - cap), 0);
        arc(pen, frame, centre, sides[0], sides[1], 0, 2 * ORR_PI);
        for (int i = 0; i < 2; i++) {
            arc(pen, frame, centre, sides[i], orr_vector(0, end * cap, 0), 0, ORR_PI);
            line(pen, frame, sides[i] * (double)end - centre, sides[i] * (double)end + centre);
        }
    }
}

static void draw_hull(const OrrWireframePen *pen, const OrrAffine *frame,
                      const OrrGeometry *geometry) {
    OrrBullet bullet;
    if (!ORR_PLUGIN_BIND(&bullet, ORR_COLLISION_FUNCTIONS, "collision", &(OrrError){0}))
        return;
    OrrHull *hull = orr_hull_build(&bullet, geometry);
    for (const OrrHullFace *face = hull->faces; face < hull->faces + hull->face_count; face++)
        for (int i = 0; i < face->count; i++)
            line(pen, frame, orr_vector_of(hull->points[face->corners[i]]),
                 orr_vector_of(hull->points[face->corners[(i + 1) % face->count]]));
    free(hull);
}

static void draw_triangles(const OrrWireframePen *pen, const OrrAffine *frame,
                           const OrrGeometry *geometry) {
    OrrAffine normalizer = orr_mesh_normalizer(geometry),
              placed = orr_affine_product(frame, &normalizer);
    for (uint32_t i = 0; i < geometry->index_count; i++)
        line(pen, &placed, orr_vector_of(geometry->positions[geometry->indices[i]]),
             orr_vector_of(geometry->positions[geometry->indices[i - i % 3 + (i + 1) % 3]]));
}

/* What is too much to draw is shown as its box. */
static void draw_shapes(const OrrWireframePen *pen, bool is_whole_body) {
    OrrShapeList list = {pen->world, pen->assets, orr_physics_ids(pen->world),
                         .follows_skins = true};
    OrrEntity body = orr_body_of(pen->world, list.ids, pen->entity),
              root = body.index ? body : pen->entity;
    const OrrMatrix *matrix = orr_entity_matrix(pen->world, root);
    OrrVector scale;
    if (!orr_all_finite(matrix->rows[0], 12) || (!is_whole_body && body.index == pen->entity.index))
        return;
    OrrAffine place = orr_affine_of(orr_rigid_of_matrix(matrix, &scale), orr_vector(1, 1, 1));
    orr_shapes_gather(&list, root, scale);
    for (size_t i = 0, hulls = 0, triangles = 0; i < list.descs.count; i++) {
        const OrrFixtureDesc *desc = &list.descs.items[i];
        const OrrAsset *mesh = orr_assets_get(pen->assets, desc->mesh);
        OrrAffine frame = orr_affine_product(&place, &desc->frame);
        if (!is_whole_body && desc->collider.index != pen->entity.index)
            continue;
        if (desc->kind == ORR_SHAPE_HULL && hulls++ < MOST_HULLS)
            draw_hull(pen, &frame, &mesh->geometry);
        else if (desc->kind == ORR_SHAPE_TRIANGLES &&
                 (triangles += mesh->geometry.index_count / 3) <= MOST_TRIANGLES)
            draw_triangles(pen, &frame, &mesh->geometry);
        else if (mesh || desc->kind == ORR_SHAPE_BOX)
            draw_box(pen, &frame);
        else
            draw_round(pen, &frame, desc->kind);
    }
    orr_shapes_free(&list);
}

void orr_collider_wireframe(ORR_UNUSED const void *component, const OrrWireframePen *pen) {
    draw_shapes(pen, false);
}

void orr_body_wireframe(ORR_UNUSED const void *component, const OrrWireframePen *pen) {
    draw_shapes(pen, true);
}

void orr_joint_wireframe(const void *component, const OrrWireframePen *pen) {
    const OrrJoint *joint = component;
    const OrrMatrix *matrix = orr_entity_matrix(pen->world, pen->entity);
    const OrrAffine world = orr_affine_of_matrix(&orr_matrix_identity);
    OrrVector scale;
    if (!orr_all_finite(matrix->rows[0], 12) || pen->length <= 0)
        return;
    OrrRigid pose = orr_rigid_of_matrix(matrix, &scale);
    OrrVector anchor = orr_rigid_point(&pose, orr_vector_of(joint->anchor) * scale);
    OrrVector axis = orr_unit(orr_rotate(pose.rotation, orr_vector_of(joint->axis)));
    OrrVector arm = orr_reject(pose.position - anchor, axis);
    double size = pen->length / 4;
    OrrVector x = (orr_length(arm) > 1e-6 ? orr_unit(arm) : orr_perpendicular(axis)) * size,
              y = orr_cross(axis, x);
    line(pen, &world, pose.position, anchor);
    if (orr_entity_is_alive(pen->world, joint->other))
        line(pen, &world, anchor,
             orr_affine_of_matrix(orr_entity_matrix(pen->world, joint->other)).origin);
    arc(pen, &world, anchor, x / 3, y / 3, 0, 2 * ORR_PI);
    arc(pen, &world, anchor, x / 3, axis * size / 3, 0, 2 * ORR_PI);
    if (joint->type == ORR_JOINT_HINGE) {
        line(pen, &world, anchor - axis * 2 * size, anchor + axis * 2 * size);
        arc(pen, &world, anchor, x * 2, y * 2, ORR_CLAMP(joint->min, -180, 180) * ORR_PI / 180,
            ORR_CLAMP(joint->max, -180, 180) * ORR_PI / 180);
    } else if (joint->type == ORR_JOINT_SLIDER) {
        line(pen, &world, anchor + axis * (joint->min < -1e5 ? -4 * size : joint->min),
             anchor + axis * (joint->max > 1e5 ? 4 * size : joint->max));
    }
}
