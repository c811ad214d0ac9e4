/* The loops that turn and place entities, built for each vector width from kernels.inc. They do
 * the same operations in the same order, so every width gives the same bits. */
#pragma once
#include "world/world.h"

typedef struct OrrKernels {
    const char *name;
    /* Sets the world matrices of entities whose parents' matrices are current. */
    void (*compose)(OrrWorld *world, const uint32_t *indices, size_t count);
    /* As orr_transforms_spin, but it marks nothing stale. */
    void (*spin)(OrrWorld *world, const uint32_t *indices, const float (*spins)[4], size_t count,
                 float dt);
} OrrKernels;

extern const OrrKernels orr_plain_kernels;

/* Fills `out` with those that this CPU can run, slowest first, and returns their count. */
size_t orr_kernels_available(const OrrKernels *out[3]);

#if defined(__x86_64__)
extern const OrrKernels orr_sse2_kernels, orr_avx2_kernels;
#endif
