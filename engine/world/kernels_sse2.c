/* Four entities at a time, on every x86-64 CPU. */
#include "world/kernels.h"

#if defined(__x86_64__)
#include <emmintrin.h>

#define LANES 4
#define KERNEL
typedef __m128 Floats;
typedef int32_t Ints __attribute__((vector_size(16)));

static inline Floats square_root(Floats value) {
    return _mm_sqrt_ps(value);
}

static inline void load(float *const rows[LANES], size_t offset, Floats out[4]) {
    for (int i = 0; i < 4; i++)
        out[i] = _mm_loadu_ps(rows[i] + offset);
    _MM_TRANSPOSE4_PS(out[0], out[1], out[2], out[3]);
}

static inline void store(float *const rows[LANES], size_t offset, const Floats in[4]) {
    Floats v[4] = {in[0], in[1], in[2], in[3]};
    _MM_TRANSPOSE4_PS(v[0], v[1], v[2], v[3]);
    for (int i = 0; i < 4; i++)
        _mm_storeu_ps(rows[i] + offset, v[i]);
}

#include "world/kernels.inc"

const OrrKernels orr_sse2_kernels = {"SSE2", compose, spin};
#endif
