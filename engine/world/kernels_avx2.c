/* Eight entities at a time, where the CPU turns out to have AVX2. */
#include "world/kernels.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define LANES 8
#define KERNEL __attribute__((target("avx2")))
typedef __m256 Floats;
typedef int32_t Ints __attribute__((vector_size(32)));

KERNEL static inline Floats square_root(Floats value) {
    return _mm256_sqrt_ps(value);
}

/* Transposes the low halves as one 4x4 block, and the high halves as another. */
KERNEL static inline void transpose(const Floats in[4], Floats out[4]) {
    Floats a = _mm256_unpacklo_ps(in[0], in[1]), b = _mm256_unpacklo_ps(in[2], in[3]);
    Floats c = _mm256_unpackhi_ps(in[0], in[1]), d = _mm256_unpackhi_ps(in[2], in[3]);
    out[0] = _mm256_shuffle_ps(a, b, 0x44);
    out[1] = _mm256_shuffle_ps(a, b, 0xEE);
    out[2] = _mm256_shuffle_ps(c, d, 0x44);
    out[3] = _mm256_shuffle_ps(c, d, 0xEE);
}

KERNEL static inline void load(float *const rows[LANES], size_t offset, Floats out[4]) {
    Floats pairs[4];
    for (int i = 0; i < 4; i++)
        pairs[i] = _mm256_loadu2_m128(rows[i + 4] + offset, rows[i] + offset);
    transpose(pairs, out);
}

KERNEL static inline void store(float *const rows[LANES], size_t offset, const Floats in[4]) {
    Floats pairs[4];
    transpose(in, pairs);
    for (int i = 0; i < 4; i++)
        _mm256_storeu2_m128(rows[i + 4] + offset, rows[i] + offset, pairs[i]);
}

#include "world/kernels.inc"

const OrrKernels orr_avx2_kernels = {"AVX2", compose, spin};
#endif
