/* A driver's compiler cannot be interrupted, and twenty lines can keep it busy for hours. So a
 * user's shader is first compiled by the program vet-shader, which gives up at a limit. */
#pragma once
#include "gpu/gpu.h"

enum { ORR_VETTING_SECONDS = 30, ORR_VETTING_MB = 2048 };

typedef enum OrrVetting {
    ORR_NOT_VETTED,
    ORR_VETTED, /* The compiler came to an end, perhaps with errors. */
    ORR_VETTING_TOO_SLOW,
    ORR_VETTING_TOO_LARGE,
    ORR_VETTING_CRASHED,
    ORR_VETTING_NOT_RUN,
} OrrVetting;

/* vet-shader reads this, and then its parts in order. If it gives up, its standard error ends with
 * one of these. */
#define ORR_VETTING_SLOW_WORDS "vet-shader: too slow\n"
#define ORR_VETTING_LARGE_WORDS "vet-shader: too large\n"
#define ORR_VETTING_NO_GL_WORDS "vet-shader: no OpenGL\n"
typedef struct OrrVettingRequest {
    size_t source_sizes[2]; /* With their NULs. */
    size_t warm_up_size;    /* May be 0. */
} OrrVettingRequest;

uint64_t orr_vetting_key(const char *driver, const char *const sources[2]);
/* Any thread may call it. What has passed is remembered on disk. `warm_up` may be NULL. */
OrrVetting orr_vet_shader(uint64_t key, const char *const sources[2], const OrrGpuWarmUp *warm_up);
void orr_vetting_explain(OrrVetting verdict, const char *file, OrrError *err);
