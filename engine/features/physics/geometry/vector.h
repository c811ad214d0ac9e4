/* Vectors, rotations and frames in double precision, for C and C++. */
#pragma once
#include <math.h>
#include <stdbool.h>

/* x, y, z and 0; or a quaternion. */
typedef double OrrVector __attribute__((vector_size(32), aligned(8)));

typedef struct OrrAffine {
    OrrVector axes[3], origin;
} OrrAffine;

/* A place and a rotation, with no scale. */
typedef struct OrrRigid {
    OrrVector position, rotation;
} OrrRigid;

typedef struct OrrAabb {
    OrrVector min, max;
} OrrAabb;

static inline OrrVector orr_vector(double x, double y, double z) {
    OrrVector v = {x, y, z, 0};
    return v;
}

static inline OrrVector orr_vector_of(const float v[3]) {
    return orr_vector(v[0], v[1], v[2]);
}

static inline void orr_vector_store(OrrVector v, float out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = (float)v[i];
}

static inline double orr_dot(OrrVector a, OrrVector b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline OrrVector orr_cross(OrrVector a, OrrVector b) {
    return orr_vector(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                      a[0] * b[1] - a[1] * b[0]);
}

static inline double orr_length(OrrVector v) {
    return sqrt(orr_dot(v, v));
}

static inline bool orr_vector_is_zero(OrrVector v) {
    return v[0] == 0 && v[1] == 0 && v[2] == 0;
}

/* Zero stays zero. */
static inline OrrVector orr_unit(OrrVector v) {
    double length = orr_length(v);
    return length > 0 ? v * (1 / length) : v;
}

static inline OrrVector orr_vector_abs(OrrVector v) {
    return orr_vector(fabs(v[0]), fabs(v[1]), fabs(v[2]));
}

static inline OrrVector orr_vector_min(OrrVector a, OrrVector b) {
    return orr_vector(a[0] < b[0] ? a[0] : b[0], a[1] < b[1] ? a[1] : b[1],
                      a[2] < b[2] ? a[2] : b[2]);
}

static inline OrrVector orr_vector_max(OrrVector a, OrrVector b) {
    return -orr_vector_min(-a, -b);
}

/* Less its part along a unit vector. */
static inline OrrVector orr_reject(OrrVector v, OrrVector unit) {
    return v - unit * orr_dot(v, unit);
}

/* It changes smoothly about each axis. */
static inline OrrVector orr_perpendicular(OrrVector unit) {
    OrrVector odd = orr_vector(0.8, 0.36, 0.48);
    return orr_unit(orr_cross(unit, fabs(orr_dot(unit, odd)) < 0.95 ? odd : orr_vector(0, 1, 0)));
}

static inline OrrVector orr_no_rotation(void) {
    OrrVector q = {0, 0, 0, 1};
    return q;
}

static inline OrrVector orr_conjugate(OrrVector q) {
    OrrVector signs = {-1, -1, -1, 1};
    return q * signs;
}

static inline OrrVector orr_rotate(OrrVector q, OrrVector v) {
    OrrVector twice = orr_cross(q, v) * 2;
    return v + twice * q[3] + orr_cross(q, twice);
}

/* `b`, and then `a`. */
static inline OrrVector orr_rotation_product(OrrVector a, OrrVector b) {
    OrrVector q = a * b[3] + b * a[3] + orr_cross(a, b);
    q[3] = a[3] * b[3] - orr_dot(a, b);
    return q;
}

static inline OrrVector orr_rotation_unit(OrrVector q) {
    return q * (1 / sqrt(orr_dot(q, q) + q[3] * q[3]));
}

/* `q`, and then about an axis by its length in radians. */
static inline OrrVector orr_rotation_turned(OrrVector q, OrrVector turn) {
    double angle = orr_length(turn);
    if (angle == 0)
        return q;
    OrrVector by = turn * (sin(angle / 2) / angle);
    by[3] = cos(angle / 2);
    return orr_rotation_unit(orr_rotation_product(by, q));
}

/* The least turn from one to the other, as above. */
static inline OrrVector orr_turn_between(OrrVector from, OrrVector to) {
    OrrVector q = orr_rotation_product(to, orr_conjugate(from));
    double angle = 2 * atan2(orr_length(q), fabs(q[3]));
    return orr_unit(orr_vector(q[0], q[1], q[2])) * (q[3] < 0 ? -angle : angle);
}

static inline OrrVector orr_rigid_point(const OrrRigid *rigid, OrrVector point) {
    return orr_rotate(rigid->rotation, point) + rigid->position;
}

static inline OrrRigid orr_rigid_product(OrrRigid a, OrrRigid b) {
    OrrRigid both = {orr_rigid_point(&a, b.position), orr_rotation_product(a.rotation, b.rotation)};
    return both;
}

/* `rigid` as it is seen from `frame`. */
static inline OrrRigid orr_rigid_within(OrrRigid frame, OrrRigid rigid) {
    OrrVector back = orr_conjugate(frame.rotation);
    OrrRigid local = {orr_rotate(back, rigid.position - frame.position),
                      orr_rotation_product(back, rigid.rotation)};
    return local;
}

static inline OrrVector orr_affine_direction(const OrrAffine *frame, OrrVector v) {
    return frame->axes[0] * v[0] + frame->axes[1] * v[1] + frame->axes[2] * v[2];
}

static inline OrrVector orr_affine_point(const OrrAffine *frame, OrrVector v) {
    return orr_affine_direction(frame, v) + frame->origin;
}

static inline OrrAffine orr_affine_product(const OrrAffine *a, const OrrAffine *b) {
    OrrAffine both = {{orr_affine_direction(a, b->axes[0]), orr_affine_direction(a, b->axes[1]),
                       orr_affine_direction(a, b->axes[2])},
                      orr_affine_point(a, b->origin)};
    return both;
}

static inline OrrAffine orr_affine_of(OrrRigid rigid, OrrVector scale) {
    OrrAffine frame = {{orr_rotate(rigid.rotation, orr_vector(scale[0], 0, 0)),
                        orr_rotate(rigid.rotation, orr_vector(0, scale[1], 0)),
                        orr_rotate(rigid.rotation, orr_vector(0, 0, scale[2]))},
                       rigid.position};
    return frame;
}

/* What takes the cube from -1 to 1 to this box. */
static inline OrrAffine orr_affine_of_box(OrrVector centre, OrrVector half) {
    OrrAffine frame = {
        {orr_vector(half[0], 0, 0), orr_vector(0, half[1], 0), orr_vector(0, 0, half[2])}, centre};
    return frame;
}

static inline OrrVector orr_affine_lengths(const OrrAffine *frame) {
    return orr_vector(orr_length(frame->axes[0]), orr_length(frame->axes[1]),
                      orr_length(frame->axes[2]));
}

/* Around that cube, once the frame has placed it. */
static inline OrrAabb orr_affine_bounds(const OrrAffine *frame) {
    OrrVector half = orr_vector_abs(frame->axes[0]) + orr_vector_abs(frame->axes[1]) +
                     orr_vector_abs(frame->axes[2]);
    OrrAabb box = {frame->origin - half, frame->origin + half};
    return box;
}

static inline OrrAabb orr_aabb_union(OrrAabb a, OrrAabb b) {
    OrrAabb box = {orr_vector_min(a.min, b.min), orr_vector_max(a.max, b.max)};
    return box;
}

static inline OrrAabb orr_aabb_grown(OrrAabb box, double margin) {
    OrrVector all = orr_vector(margin, margin, margin);
    OrrAabb grown = {box.min - all, box.max + all};
    return grown;
}

static inline OrrAabb orr_aabb_swept(OrrAabb box, OrrVector motion) {
    OrrAabb moved = {box.min + motion, box.max + motion};
    return orr_aabb_union(box, moved);
}

static inline bool orr_aabbs_overlap(const OrrAabb *a, const OrrAabb *b) {
    return a->min[0] <= b->max[0] && b->min[0] <= a->max[0] && a->min[1] <= b->max[1] &&
           b->min[1] <= a->max[1] && a->min[2] <= b->max[2] && b->min[2] <= a->max[2];
}

static inline bool orr_aabb_holds(const OrrAabb *outer, const OrrAabb *inner) {
    for (int i = 0; i < 3; i++)
        if (inner->min[i] < outer->min[i] || inner->max[i] > outer->max[i])
            return false;
    return true;
}

/* A box that moves, or stays. A visitor may shorten `fraction`, of its motion. */
typedef struct OrrSweptBox {
    OrrAabb box;
    OrrVector motion;
    double fraction;
} OrrSweptBox;

static inline bool orr_swept_box_meets(const OrrSweptBox *swept, const OrrAabb *box) {
    double enter = 0, leave = swept->fraction;
    for (int i = 0; i < 3; i++) {
        double low = box->min[i] - swept->box.max[i], high = box->max[i] - swept->box.min[i];
        double motion = swept->motion[i];
        if (motion == 0 && (low > 0 || high < 0))
            return false;
        if (motion != 0) {
            double from = (motion > 0 ? low : high) / motion,
                   to = (motion > 0 ? high : low) / motion;
            enter = from > enter ? from : enter;
            leave = to < leave ? to : leave;
        }
    }
    return enter <= leave;
}
