#include "features/physics/geometry/faces.h"
#include "core/base.h"
#include "core/memory.h"

#include <string.h>

#define PARALLEL 0.9995 /* The cosine of 2 degrees. */

/* A polygon, an edge, or with no points a shape that is round there. */
typedef struct Face {
    int count;
    OrrVector normal, points[ORR_MOST_CLIPPED];
} Face;

static void add_point(Face *face, const OrrConvex *shape, OrrVector local) {
    face->points[face->count++] = orr_affine_point(&shape->frame, local);
}

static void box_face(const OrrConvex *box, OrrVector direction, Face *face) {
    const OrrVector *axes = box->frame.axes;
    OrrVector along =
        orr_vector(orr_dot(orr_unit(axes[0]), direction), orr_dot(orr_unit(axes[1]), direction),
                   orr_dot(orr_unit(axes[2]), direction));
    int axis = fabs(along[1]) > fabs(along[0]);
    axis = fabs(along[2]) > fabs(along[axis]) ? 2 : axis;
    face->normal = orr_unit(axes[axis]) * copysign(1, along[axis]);
    for (int i = 0; i < 4; i++) {
        OrrVector corner = {0};
        corner[axis] = copysign(1, along[axis]);
        corner[(axis + 1) % 3] = i < 2 ? 1 : -1;
        corner[(axis + 2) % 3] = i == 1 || i == 2 ? 1 : -1;
        add_point(face, box, corner);
    }
}

/* A tilted cap has a corner where it is lowest. */
static void cylinder_face(const OrrConvex *cylinder, OrrVector direction, Face *face) {
    enum { SIDES = 12 };
    const OrrVector *axes = cylinder->frame.axes;
    double along = orr_dot(orr_unit(axes[1]), direction);
    OrrVector out =
        orr_unit(orr_vector(orr_dot(axes[0], direction), 0, orr_dot(axes[2], direction)));
    if (fabs(along) < 0.7) {
        add_point(face, cylinder, out + orr_vector(0, 1, 0));
        add_point(face, cylinder, out - orr_vector(0, 1, 0));
        return;
    }
    face->normal = orr_unit(axes[1]) * copysign(1, along);
    out = fabs(along) > PARALLEL ? orr_vector(1, 0, 0) : out;
    for (int i = 0; i < SIDES; i++) {
        add_point(face, cylinder, out + orr_vector(0, copysign(1, along), 0));
        out = out * sqrt(0.75) + orr_cross(orr_vector(0, 0.5, 0), out);
    }
}

static void hull_face(const OrrConvex *shape, OrrVector direction, Face *face) {
    const OrrVector *axes = shape->frame.axes;
    OrrAffine normals = {
        {orr_cross(axes[1], axes[2]), orr_cross(axes[2], axes[0]), orr_cross(axes[0], axes[1])}};
    double sign = copysign(1, orr_dot(normals.axes[0], axes[0])), most = -1;
    const OrrHullFace *best = NULL;
    for (uint32_t i = 0; i < shape->hull->face_count; i++) {
        const OrrHullFace *other = &shape->hull->faces[i];
        OrrVector normal = orr_affine_direction(&normals, orr_vector_of(other->normal) * sign);
        double along = orr_dot(normal, direction);
        if (along > 0 && along * along > most * orr_dot(normal, normal)) {
            most = along * along / orr_dot(normal, normal);
            best = other;
            face->normal = orr_unit(normal);
        }
    }
    for (int i = 0; best && i < best->count; i++)
        add_point(face, shape, orr_vector_of(shape->hull->points[best->corners[i]]));
}

static void find_face(const OrrConvex *shape, OrrVector direction, Face *face) {
    face->count = 0;
    face->normal = (OrrVector){0};
    if (shape->kind == ORR_SHAPE_BOX) {
        box_face(shape, direction, face);
    } else if (shape->kind == ORR_SHAPE_CYLINDER) {
        cylinder_face(shape, direction, face);
    } else if (shape->kind == ORR_SHAPE_HULL) {
        hull_face(shape, direction, face);
    } else if (shape->kind == ORR_SHAPE_CAPSULE) {
        for (int i = 0; i < 2; i++) {
            add_point(face, shape, shape->core * (i ? 1 : -1));
            face->points[i] += direction * shape->margin;
        }
    } else if (shape->kind == ORR_SHAPE_TRIANGLES) {
        for (int i = 0; i < 3; i++)
            add_point(face, shape, orr_vector(i == 1, i == 2, 0));
        face->normal = shape->frame.axes[2] * copysign(1, orr_dot(shape->frame.axes[2], direction));
    }
}

/* Sutherland and Hodgman's way. It keeps what is behind the plane. */
static void clip(Face *face, OrrVector point, OrrVector normal) {
    OrrVector kept[ORR_MOST_CLIPPED + 1];
    int count = 0;
    for (int i = 0; i < face->count && count < ORR_MOST_CLIPPED - 1; i++) {
        OrrVector from = face->points[i], to = face->points[(i + 1) % face->count];
        double a = orr_dot(from - point, normal), b = orr_dot(to - point, normal);
        if (a <= 0)
            kept[count++] = from;
        if ((a <= 0) != (b <= 0) && (face->count > 2 || i == 0))
            kept[count++] = from + (to - from) * (a / (a - b));
    }
    memcpy(face->points, kept, (size_t)count * sizeof *kept);
    face->count = count;
}

static void clip_to_sides(Face *face, const Face *reference) {
    const OrrVector *points = reference->points;
    for (int i = 0, count = reference->count; i < count; i++) {
        OrrVector edge = points[(i + 1) % count] - points[i];
        OrrVector out = count == 2 ? -edge : orr_cross(edge, reference->normal);
        bool is_inward = count > 2 && orr_dot(out, points[(i + 2) % count] - points[i]) > 0;
        clip(face, points[i], is_inward ? -out : out);
    }
}

int orr_faces_clip(const OrrConvex *a, const OrrConvex *b, const OrrProximity *nearest,
                   double reach, OrrProximity out[ORR_MOST_CLIPPED], bool *is_on_face) {
    Face faces[2];
    OrrVector normal = nearest->normal;
    find_face(a, -normal, &faces[0]);
    find_face(b, normal, &faces[1]);
    double fits[2] = {-orr_dot(faces[0].normal, normal), orr_dot(faces[1].normal, normal)};
    *is_on_face = fits[1] > 1 - 1e-7;
    if (faces[0].count == 2 && faces[1].count == 2) {
        faces[1].normal = normal;
        fits[1] = fabs(orr_dot(orr_unit(faces[0].points[1] - faces[0].points[0]),
                               orr_unit(faces[1].points[1] - faces[1].points[0])));
    }
    bool is_on_b = fits[1] + 1e-6 >= fits[0];
    Face *reference = &faces[is_on_b], *other = &faces[!is_on_b];
    int count = 0;
    double deepest = INFINITY;
    if (fits[is_on_b] > 0.98 && other->count)
        clip_to_sides(other, reference);
    for (int i = 0; fits[is_on_b] > 0.98 && i < other->count; i++) {
        OrrVector point = other->points[i];
        double distance = orr_dot(point - reference->points[0], reference->normal) / fits[is_on_b];
        deepest = ORR_MIN(deepest, distance);
        if (distance < reach)
            out[count++] =
                (OrrProximity){is_on_b ? point - normal * distance : point, normal, distance};
    }
    /* The face that fits best may not hold the deepest point. */
    if (count < ORR_MOST_CLIPPED && (!count || nearest->distance < deepest - reach / 4))
        out[count++] = *nearest;
    return count;
}

/* It starts from no deepest point, since which of equal ones that is would change in every step. */
int orr_manifold_reduce(OrrProximity *points, int count) {
    if (count <= 4)
        return count;
    OrrVector normal = points[0].normal, way = orr_perpendicular(normal);
    double deepest = INFINITY;
    for (int kept = 0; kept < 4; kept++) {
        int best = kept;
        double most = -INFINITY;
        for (int i = kept; i < count; i++) {
            OrrVector offset = points[i].point - points[0].point;
            double score = kept == 1
                               ? orr_length(offset) + 0.01 * orr_dot(offset, orr_cross(normal, way))
                               : orr_dot(offset, way);
            best = score > most ? i : best;
            most = ORR_MAX(most, score);
        }
        ORR_SWAP(points[kept], points[best]);
        deepest = ORR_MIN(deepest, points[kept].distance);
        OrrVector span = points[kept > 0].point - points[0].point;
        way = kept == 1 ? orr_cross(normal, span) + span * 0.01 : -way;
    }
    for (int i = 5; i < count; i++)
        if (points[i].distance < points[4].distance)
            ORR_SWAP(points[4], points[i]);
    return points[4].distance < deepest - 1e-4 ? 5 : 4;
}
