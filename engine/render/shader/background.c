#include "render/shader/background.h"
#include "core/hash.h"
#include "platform/clock.h"
#include "scene/lod/lod.h"
#include "window/surface.h"

#include <stdlib.h>

enum { UNKNOWN, BEGUN, READY };

static bool begin(OrrBackground *background, uint64_t key, OrrTask task) {
    if (!background->worker && !(background->worker = orr_worker_create())) {
        task.finish(task.user, false);
        return false;
    }
    *orr_map_at(&background->states, key) = BEGUN;
    orr_worker_add(background->worker, task);
    return true;
}

typedef struct ShaderTask {
    OrrBackground *background;
    OrrPrograms *programs;
    uint64_t key;
    uint64_t user, vetting_key; /* The hash of a user's shader, or 0. */
    OrrVetting verdict;
    OrrText sources[2];
    OrrGpuWarmUp *warm_up;
} ShaderTask;

static void compile(void *user) {
    ShaderTask *task = user;
    OrrBackground *background = task->background;
    const char *sources[] = {task->sources[0].data, task->sources[1].data};
    if (task->user && background->refused != task->user)
        task->verdict = orr_vet_shader(task->vetting_key, sources, task->warm_up);
    if (task->user && task->verdict != ORR_VETTED) {
        background->refused = task->user;
        return;
    }
    OrrError ignored;
    if (!background->has_tried_gpu && (background->surface = orr_surface_open_headless(&ignored)))
        background->gpu = orr_gpu_create(orr_surface_gl_loader(background->surface), &ignored);
    background->has_tried_gpu = true;
    if (background->gpu)
        orr_gpu_warm_up(background->gpu, sources, task->warm_up);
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

bool orr_background_has_shader(OrrBackground *background, OrrPrograms *programs,
                               const OrrVariant *variant, const OrrGlsl *user,
                               const OrrGpuDraw *draw, OrrPatience patience) {
    uint64_t key = orr_hash_mix(orr_variant_key(variant),
                                orr_gpu_draw_key(programs->gpu, draw) + (user ? user->hash : 0));
    if (patience == ORR_WAITS)
        *orr_map_at(&background->states, key) = READY;
    uint64_t state = orr_map_get(&background->states, key);
    if (state == UNKNOWN && patience != ORR_ONLY_LOOKS) {
        ShaderTask *task = orr_alloc(1, sizeof *task);
        *task = (ShaderTask){background, programs, key, user ? user->hash : 0,
                             .warm_up = orr_gpu_warm_up_create(programs->gpu, draw)};
        if (orr_programs_write_sources(programs, variant, user, task->sources)) {
            if (user)
                task->vetting_key =
                    orr_vetting_key(orr_gpu_info(programs->gpu)->name,
                                    (const char *[]){task->sources[0].data, task->sources[1].data});
            begin(background, key, (OrrTask){compile, finish_shader, task});
        } else { /* The caller will find the fault soon enough. */
            finish_shader(task, false);
        }
        if (patience == ORR_WAITS_BRIEFLY)
            wait_briefly(background, key);
        state = orr_map_get(&background->states, key);
    }
    background->missed += state != READY;
    return state == READY;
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
    return begin(background, (uintptr_t)last, (OrrTask){make_level, finish_level, task});
}

void orr_background_collect(OrrBackground *background) {
    background->finished += background->worker && orr_worker_collect(background->worker);
}

bool orr_background_is_idle(const OrrBackground *background) {
    return !background->worker || orr_worker_is_idle(background->worker);
}

static void close_gpu(void *user) {
    OrrBackground *background = user;
    orr_gpu_destroy(background->gpu);
    orr_surface_close(background->surface);
}

void orr_background_free(OrrBackground *background) {
    orr_worker_destroy(background->worker, (OrrTask){close_gpu, .user = background});
    orr_map_free(&background->states);
}
