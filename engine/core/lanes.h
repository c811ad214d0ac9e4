/* Four floats in one register: a vector or a colour with a spare, or one value of four things. */
#pragma once
#include "core/base.h"

#include <math.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

typedef float OrrLanes __attribute__((vector_size(16)));
typedef int32_t OrrLaneMask __attribute__((vector_size(16))); /* What comparing them gives. */

static inline OrrLanes orr_lanes(float value) {
    return (OrrLanes){value, value, value, value};
}

static inline OrrLanes orr_lanes_of(const float xyz[3]) {
    return (OrrLanes){xyz[0], xyz[1], xyz[2], 0};
}

static inline OrrLanes orr_lanes_with(OrrLanes xyz, float w) {
    xyz[3] = w;
    return xyz;
}

static inline OrrLanes orr_lanes_choose(OrrLaneMask mask, OrrLanes yes, OrrLanes no) {
    return (OrrLanes)((mask & (OrrLaneMask)yes) | (~mask & (OrrLaneMask)no));
}

/* Where either is NaN, these give `b`. */
static inline OrrLanes orr_lanes_min(OrrLanes a, OrrLanes b) {
#ifdef __SSE__
    return _mm_min_ps(a, b);
#else
    return orr_lanes_choose(a < b, a, b);
#endif
}

static inline OrrLanes orr_lanes_max(OrrLanes a, OrrLanes b) {
#ifdef __SSE__
    return _mm_max_ps(a, b);
#else
    return orr_lanes_choose(a > b, a, b);
#endif
}

/* A bit for each lane. */
static inline unsigned orr_lanes_bits(OrrLaneMask mask) {
#ifdef __SSE__
    return (unsigned)_mm_movemask_ps((OrrLanes)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

static inline OrrLanes orr_lanes_abs(OrrLanes lanes) {
    return (OrrLanes)((OrrLaneMask)lanes & INT32_MAX);
}

/* The rest are of the first three. */

static inline float orr_lanes_sum(OrrLanes v) {
    return v[0] + v[1] + v[2];
}

static inline float orr_lanes_peak(OrrLanes v) {
    return ORR_MAX(ORR_MAX(v[0], v[1]), v[2]);
}

static inline float orr_lanes_dot(OrrLanes a, OrrLanes b) {
    return orr_lanes_sum(a * b);
}

static inline OrrLanes orr_lanes_cross(OrrLanes a, OrrLanes b) {
    OrrLanes turned =
        a * (OrrLanes){b[1], b[2], b[0], b[3]} - (OrrLanes){a[1], a[2], a[0], a[3]} * b;
    return (OrrLanes){turned[1], turned[2], turned[0], turned[3]};
}

/* Zero stays zero. */
static inline OrrLanes orr_lanes_unit(OrrLanes v) {
    return v * (1 / sqrtf(orr_lanes_dot(v, v) + 1e-37F));
}
