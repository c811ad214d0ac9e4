/* Convex shapes, as their support functions give them. For C and C++. */
#pragma once
#include "features/physics/geometry/vector.h"

#include <stdint.h>

enum { ORR_HULL_POINTS = 128, ORR_FACE_POINTS = 16 };

typedef struct OrrHullFace {
    float normal[3];
    uint8_t count, corners[ORR_FACE_POINTS]; /* In order, either way round. */
} OrrHullFace;

/* Of a solid of density 1. */
typedef struct OrrMoments {
    double volume;
    OrrVector centre, covariance[3]; /* About the centre, for each unit of volume. */
} OrrMoments;

/* The convex hull of a mesh whose box has been taken to the cube from -1 to 1. */
typedef struct OrrHull {
    uint32_t users, point_count, face_count;
    OrrMoments moments;
    float points[ORR_HULL_POINTS][3];
    OrrHullFace faces[];
} OrrHull;

/* Each fills the cube from -1 to 1. Cylinders and capsules stand on Y. */
typedef enum OrrShapeKind {
    ORR_SHAPE_BOX,
    ORR_SHAPE_SPHERE,
    ORR_SHAPE_CAPSULE,
    ORR_SHAPE_CYLINDER,
    ORR_SHAPE_HULL,
    ORR_SHAPE_TRIANGLES, /* A convex one is a single triangle: see orr_triangle. */
} OrrShapeKind;

/* All that lies within `margin` of a core. Shapes that touch then still have cores that are apart,
 * and the distance between those is quick to find. */
typedef struct OrrConvex {
    OrrShapeKind kind;
    OrrAffine frame;
    OrrVector core; /* Multiplies the frame's axes. */
    double margin;
    const OrrHull *hull;
} OrrConvex;

/* Its frame has a corner, two edges and the normal. */
static inline OrrConvex orr_triangle(OrrVector a, OrrVector b, OrrVector c) {
    OrrConvex triangle = {ORR_SHAPE_TRIANGLES,
                          {{b - a, c - a, orr_unit(orr_cross(b - a, c - a))}, a},
                          orr_vector(1, 1, 0)};
    return triangle;
}

static inline OrrConvex orr_ball(OrrVector centre, double radius) {
    OrrConvex ball = {ORR_SHAPE_SPHERE,
                      orr_affine_of_box(centre, orr_vector(radius, radius, radius)),
                      orr_vector(0, 0, 0), radius};
    return ball;
}

static inline OrrVector orr_hull_support(const OrrHull *hull, OrrVector direction) {
    uint32_t best = 0;
    double farthest = -INFINITY;
    for (uint32_t i = 0; i < hull->point_count; i++) {
        double reach = orr_dot(orr_vector_of(hull->points[i]), direction);
        best = reach > farthest ? i : best;
        farthest = reach > farthest ? reach : farthest;
    }
    return orr_vector_of(hull->points[best]);
}

/* The core's farthest point in a direction, from the frame's origin. */
static inline OrrVector orr_convex_support(const OrrConvex *shape, OrrVector direction) {
    const OrrVector *axes = shape->frame.axes;
    OrrVector d = shape->core * orr_vector(orr_dot(axes[0], direction), orr_dot(axes[1], direction),
                                           orr_dot(axes[2], direction));
    OrrVector point = orr_vector(copysign(1, d[0]), copysign(1, d[1]), copysign(1, d[2]));
    if (shape->kind == ORR_SHAPE_CYLINDER)
        point = orr_unit(orr_vector(d[0], 0, d[2])) + orr_vector(0, point[1], 0);
    else if (shape->kind == ORR_SHAPE_HULL)
        point = orr_hull_support(shape->hull, d);
    else if (shape->kind == ORR_SHAPE_TRIANGLES)
        point = orr_vector(d[0] > 0 && d[0] >= d[1] ? 1 : 0, d[1] > 0 && d[1] > d[0] ? 1 : 0, 0);
    return orr_affine_direction(&shape->frame, point * shape->core);
}

/* Where two shapes are nearest, or deepest in each other. */
typedef struct OrrProximity {
    OrrVector point, normal; /* On the second, and out of it. */
    double distance;
} OrrProximity;
