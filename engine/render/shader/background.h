/* Background work for a window, which must not wait: compiling shaders and making levels of detail.
 * Pictures go on without what is not ready. */
#pragma once
#include "platform/worker.h"
#include "render/shader/programs.h"

/* A thread, and the context in which it compiles. */
typedef struct OrrCompiler {
    OrrWorker *worker;
    /* The worker's own. */
    struct OrrSurface *surface;
    OrrGpu *gpu;
    bool has_tried_gpu;
    uint64_t refused; /* The last user's shader to fail vetting, whose other variants would too. */
} OrrCompiler;

/* Zeroed is empty. */
typedef struct OrrBackground {
    OrrCompiler steady;
    OrrCompiler pool[6]; /* For a picture that waits. */
    size_t pool_size, pooled;
    OrrMap states;          /* By a key for each piece of work. */
    uint64_t finished;      /* Counts the times that some has been. */
    uint64_t missed;        /* Counts the draws that were not ready. */
    double impatient_until; /* It has been found slow, so it is not waited for. */
} OrrBackground;

typedef enum OrrPatience {
    ORR_WAITS,         /* The caller will do the work now, so it is ready from now on. */
    ORR_POOLS,         /* As that, unless an open pool takes it. */
    ORR_WAITS_BRIEFLY, /* As the next, but for what the driver has in its cache. */
    ORR_ASKS,          /* What is not ready is begun. */
    ORR_ONLY_LOOKS,
} OrrPatience;

/* Whether a draw in the present pass would be quick with this variant. `user` may be NULL. */
bool orr_background_has_shader(OrrBackground *background, OrrPrograms *programs,
                               const OrrVariant *variant, const OrrGlsl *user,
                               const OrrGpuDraw *draw, OrrPatience patience);
/* Once a shader has been slow to build, an open pool compiles the rest side by side. Closing waits
 * for them, and returns whether there were any: the picture must then be drawn again. */
void orr_background_open_pool(OrrBackground *background, OrrPrograms *programs, int threads);
bool orr_background_close_pool(OrrBackground *background);
/* Begins the level after `last`, unless that has been begun. False if there is no worker for it. */
bool orr_background_make_level(OrrBackground *background, OrrAssetId id, OrrAsset *mesh,
                               OrrAsset *last);
/* Takes in what has been done. */
void orr_background_collect(OrrBackground *background);
bool orr_background_is_idle(const OrrBackground *background);
void orr_background_free(OrrBackground *background);
