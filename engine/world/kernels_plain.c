/* One entity at a time, on any CPU. */
#include "world/kernels.h"

#include <math.h>
#include <string.h>

#define LANES 1
#define KERNEL
typedef float Floats __attribute__((vector_size(4)));
typedef int32_t Ints __attribute__((vector_size(4)));

static inline Floats square_root(Floats value) {
    return (Floats){sqrtf(value[0])};
}

static inline void load(float *const rows[LANES], size_t offset, Floats out[4]) {
    memcpy(out, rows[0] + offset, 4 * sizeof *out);
}

static inline void store(float *const rows[LANES], size_t offset, const Floats in[4]) {
    memcpy(rows[0] + offset, in, 4 * sizeof *in);
}

#include "world/kernels.inc"

const OrrKernels orr_plain_kernels = {"plain", compose, spin};

size_t orr_kernels_available(const OrrKernels *out[3]) {
    size_t count = 0;
    out[count++] = &orr_plain_kernels;
#if defined(__x86_64__)
    out[count++] = &orr_sse2_kernels;
    if (__builtin_cpu_supports("avx2"))
        out[count++] = &orr_avx2_kernels;
#endif
    return count;
}
