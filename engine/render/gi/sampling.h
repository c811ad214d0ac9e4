/* Numbers for paths, and directions from those. They depend on nothing but an index and a seed. */
#pragma once
#include "core/hash.h"
#include "core/lanes.h"

typedef struct OrrSample2 {
    float u, v; /* From 0 up to 1. */
} OrrSample2;

static inline OrrSample2 orr_sample2_of(uint32_t u, uint32_t v) {
    return (OrrSample2){(float)(u >> 8) * 0x1p-24F, (float)(v >> 8) * 0x1p-24F};
}

static inline OrrSample2 orr_random_pair(uint64_t *state) {
    uint64_t bits = orr_hash_mix(0, ++*state);
    return orr_sample2_of((uint32_t)bits, (uint32_t)(bits >> 32));
}

static inline uint32_t orr_reverse_bits(uint32_t x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    return __builtin_bswap32((x & 0x0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F));
}

/* Flips each bit by a hash of those below it (Laine and Karras, 2011). */
static inline uint32_t orr_scramble(uint32_t x, uint32_t seed) {
    x ^= x * 0x9E3779B8U;
    x += seed;
    x *= seed >> 16 | 1;
    x ^= x * 0x85EBCA6AU;
    return x ^ x * 0xC2B2AE36U;
}

/* Sobol's points, shuffled and scrambled as by Burley (2020). Those of any run of indices that is a
 * power of two long, and starts at a multiple of that, cover the square evenly. */
static inline OrrSample2 orr_even_pair(uint32_t index, uint64_t seed) {
    uint32_t x = orr_reverse_bits(orr_scramble(orr_reverse_bits(index), (uint32_t)seed)), y = x;
    y ^= y >> 1 & 0x55555555;
    y ^= y >> 2 & 0x33333333;
    y ^= y >> 4 & 0x0F0F0F0F;
    y ^= y >> 8 & 0x00FF00FF;
    y ^= y >> 16;
    return orr_sample2_of(orr_reverse_bits(orr_scramble(x, (uint32_t)(seed >> 32))),
                          orr_reverse_bits(orr_scramble(y, (uint32_t)(seed >> 16))));
}

/* The unit vector at an angle to `axis`, and a share of a turn about it. */
static inline OrrLanes orr_direction_about(OrrLanes axis, float cosine, float turn) {
    float angle = (turn - 0.5F) * (float)ORR_PI, square = angle * angle; /* Half of it. */
    float s = angle * (1 + square * (-0.16665F + square * (0.008306F - square * 0.000184F)));
    float c = sqrtf(ORR_MAX(1 - s * s, 0)), sine = sqrtf(ORR_MAX(1 - cosine * cosine, 0));
    /* Tangents as by Duff and others (2017). */
    float side = axis[2] < 0 ? -1 : 1, a = -1 / (side + axis[2]), b = axis[0] * axis[1] * a;
    OrrLanes right = {1 + side * axis[0] * axis[0] * a, side * b, -side * axis[0]};
    OrrLanes up = {b, side + axis[1] * axis[1] * a, -axis[1]};
    return right * (sine * (1 - 2 * s * s)) + up * (sine * 2 * s * c) + axis * cosine;
}

/* As a matt surface scatters. */
static inline OrrLanes orr_cosine_direction(OrrLanes normal, OrrSample2 pair) {
    return orr_direction_about(normal, sqrtf(1 - pair.u), pair.v);
}

/* The normal of a microfacet, by the GGX distribution. */
static inline OrrLanes orr_microfacet(OrrLanes normal, float roughness, OrrSample2 pair) {
    float alpha2 = (roughness * roughness) * (roughness * roughness);
    return orr_direction_about(normal, sqrtf((1 - pair.u) / (1 - pair.u + alpha2 * pair.u)),
                               pair.v);
}

/* Which of `count` running totals is the first above a share of the last. The share becomes how far
 * into that item it fell. */
static inline size_t orr_pick(const float *totals, size_t count, float *share) {
    float wanted = *share * totals[count - 1];
    size_t low = 0;
    for (size_t left = count; left > 1; left -= left / 2)
        low += totals[low + left / 2 - 1] <= wanted ? left / 2 : 0;
    float before = low ? totals[low - 1] : 0, within = (wanted - before) / (totals[low] - before);
    *share = within > 0 ? ORR_MIN(within, 0.999999F) : 0;
    return low;
}

/* From -1 to 1 across an octahedral map with +Y in the middle, as in shaders/lib/octahedral.glsl.
 */
static inline OrrSample2 orr_to_octahedral(OrrLanes direction) {
    OrrLanes p = direction / (orr_lanes_sum(orr_lanes_abs(direction)) + 1e-30F);
    if (p[1] < 0)
        return (OrrSample2){copysignf(1 - fabsf(p[2]), p[0]), copysignf(1 - fabsf(p[0]), p[2])};
    return (OrrSample2){p[0], p[2]};
}

static inline OrrLanes orr_from_octahedral(float u, float v) {
    float y = 1 - fabsf(u) - fabsf(v), fold = ORR_MAX(-y, 0);
    return orr_lanes_unit((OrrLanes){u - copysignf(fold, u), y, v - copysignf(fold, v)});
}
