#include "render/shader/background.h"
#include "core/hash.h"
#include "platform/clock.h"
#include "scene/lod/lod.h"
#include "window/surface.h"

#include <stdlib.h>

enum { UNKNOWN, BEGUN, POOLED, READY };

static bool begin(OrrCompiler *compiler, OrrTask task) {
    if (!compiler->worker && !(compiler->worker = orr_worker_create())) {
        task.finish(task.user, false);
        return false;
    }
    orr_worker_add(compiler->worker, task);
    return true;
}

typedef struct ShaderTask {
    OrrBackground *background;
    OrrCompiler *compiler;
    OrrPrograms *programs;
    uint64_t key;
    uint64_t user, vetting_key; /* The hash of a user's shader, or 0. */
    OrrVetting verdict;
    OrrText sources[2];
    OrrGpuWarmUp *warm_up;
} ShaderTask;

static void compile(void *user) {
    ShaderTask *task = user;
    OrrCompiler *compiler = task->compiler;
    const char *sources[] = {task->sources[0].data, task->sources[1].data};
    if (task->user && compiler->refused != task->user)
        task->verdict = orr_vet_shader(task->vetting_key, sources, task->warm_up);
    if (task->user && task->verdict != ORR_VETTED) {
        compiler->refused = task->user;
        return;
    }
    OrrError ignored;
    if (!compiler->has_tried_gpu && (compiler->surface = orr_surface_open_headless(&ignored)))
        compiler->gpu = orr_gpu_create(orr_surface_gl_loader(compiler->surface), &ignored);
    compiler->has_tried_gpu = true;
    if (compiler->gpu)
        orr_gpu_warm_up(compiler->gpu, sources, task->warm_up);
}

static void finish_shader(void *user, ORR_UNUSED bool has_run) {
    ShaderTask *task = user;
    *orr_map_at(&task->background->states, task->key) = READY;
    if (task->verdict)
        orr_programs_note_verdict(task->programs, task->user, task->vetting_key, task->verdict);
    orr_text_free(&task->sources[0]);
    orr_text_free(&task->sources[1]);
    free(task->warm_up);
    free(task);
}

/* What the driver has in its cache is ready this soon. */
static void wait_briefly(OrrBackground *background, uint64_t key) {
    const double slow_seconds = 0.06;
    double start = orr_clock_now();
    if (start < background->impatient_until)
        return;
    while (orr_map_get(&background->states, key) != READY) {
        if (orr_clock_now() - start > slow_seconds) {
            background->impatient_until = start + 1;
            return;
        }
        orr_clock_sleep(0.001);
        orr_background_collect(background);
    }
}

static void begin_shader(ShaderTask wanted, const OrrVariant *variant, const OrrGlsl *user,
                         const OrrGpuDraw *draw) {
    ShaderTask *task = orr_alloc(1, sizeof *task);
    OrrGpu *gpu = wanted.programs->gpu;
    *task = wanted;
    task->warm_up = orr_gpu_warm_up_create(gpu, draw);
    if (!orr_programs_write_sources(task->programs, variant, user, task->sources)) {
        finish_shader(task, false); /* The caller will find the fault soon enough. */
        return;
    }
    if (user) {
        task->user = user->hash;
        task->vetting_key =
            orr_vetting_key(orr_gpu_info(gpu)->name,
                            (const char *[]){task->sources[0].data, task->sources[1].data});
    }
    begin(task->compiler, (OrrTask){compile, finish_shader, task});
}

bool orr_background_has_shader(OrrBackground *background, OrrPrograms *programs,
                               const OrrVariant *variant, const OrrGlsl *user,
                               const OrrGpuDraw *draw, OrrPatience patience) {
    uint64_t key = orr_hash_mix(orr_variant_key(variant),
                                orr_gpu_draw_key(programs->gpu, draw) + (user ? user->hash : 0));
    uint64_t state = orr_map_get(&background->states, key);
    ShaderTask task = {background, &background->steady, programs, key};
    if (state == READY)
        return true;
    bool may_pool = patience == ORR_POOLS && background->pool_size;
    if (may_pool && !user && !programs->was_slow) /* Most of the work is left for its first draw. */
        orr_programs_get_copy(programs, *variant, draw);
    if (may_pool && programs->was_slow) {
        if (state != POOLED) {
            background->pooled++;
            task.compiler =
                &background->pool[(user ? user->hash : background->pooled) % background->pool_size];
            *orr_map_at(&background->states, key) = POOLED;
            begin_shader(task, variant, user, draw);
        }
    } else if (patience <= ORR_POOLS) {
        *orr_map_at(&background->states, key) = READY;
    } else if (state == UNKNOWN && patience != ORR_ONLY_LOOKS) {
        *orr_map_at(&background->states, key) = BEGUN;
        begin_shader(task, variant, user, draw);
        if (patience == ORR_WAITS_BRIEFLY)
            wait_briefly(background, key);
    }
    state = orr_map_get(&background->states, key);
    background->missed += state != READY;
    return state == READY;
}

static void close_gpu(void *user) {
    OrrCompiler *compiler = user;
    orr_gpu_destroy(compiler->gpu);
    orr_surface_close(compiler->surface);
}

static void free_compiler(OrrCompiler *compiler) {
    orr_worker_destroy(compiler->worker, (OrrTask){close_gpu, .user = compiler});
    *compiler = (OrrCompiler){0};
}

void orr_background_open_pool(OrrBackground *background, OrrPrograms *programs, int threads) {
    background->pool_size = threads > 1 ? ORR_MIN((size_t)threads, ORR_COUNT(background->pool)) : 0;
    programs->was_slow = false;
}

bool orr_background_close_pool(OrrBackground *background) {
    bool has_any = background->pooled;
    for (size_t i = 0; has_any && i < background->pool_size; i++) {
        OrrWorker *worker = background->pool[i].worker;
        while (worker && !orr_worker_is_idle(worker))
            if (!orr_worker_collect(worker))
                orr_clock_sleep(0.001);
        free_compiler(&background->pool[i]);
    }
    background->pool_size = background->pooled = 0;
    return has_any;
}

typedef struct LevelTask {
    OrrBackground *background;
    OrrAssetId id;
    OrrAsset *mesh, *last, *made;
} LevelTask;

static void make_level(void *user) {
    LevelTask *task = user;
    task->made = orr_lod_make(task->id, task->mesh, task->last, NULL);
}

static void finish_level(void *user, bool has_run) {
    LevelTask *task = user;
    *orr_map_at(&task->background->states, (uintptr_t)task->last) = UNKNOWN;
    if (has_run)
        orr_lod_attach(task->last, task->made);
    orr_asset_release(task->mesh);
    free(task);
}

bool orr_background_make_level(OrrBackground *background, OrrAssetId id, OrrAsset *mesh,
                               OrrAsset *last) {
    if (orr_map_get(&background->states, (uintptr_t)last) == BEGUN)
        return true;
    LevelTask *task = orr_alloc(1, sizeof *task);
    *task = (LevelTask){background, id, orr_asset_retain(mesh), last};
    *orr_map_at(&background->states, (uintptr_t)last) = BEGUN;
    return begin(&background->steady, (OrrTask){make_level, finish_level, task});
}

void orr_background_collect(OrrBackground *background) {
    OrrWorker *worker = background->steady.worker;
    background->finished += worker && orr_worker_collect(worker);
}

bool orr_background_is_idle(const OrrBackground *background) {
    return !background->steady.worker || orr_worker_is_idle(background->steady.worker);
}

void orr_background_free(OrrBackground *background) {
    free_compiler(&background->steady);
    orr_map_free(&background->states);
}
