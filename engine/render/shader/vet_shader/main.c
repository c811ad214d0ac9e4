/* The program vet-shader: see render/shader/vetting.h. It keeps its own limits, so that it ends
 * even if the engine has. */
#include "platform/clock.h"
#include "platform/process.h"
#include "platform/streams.h"
#include "platform/worker.h"
#include "render/shader/vetting.h"
#include "window/surface.h"

#include <stdlib.h>

static void *read_part(size_t size) {
    void *part = size ? orr_alloc(1, size) : NULL;
    if (part && fread(part, size, 1, stdin) != 1)
        _Exit(EXIT_FAILURE);
    return part;
}

_Noreturn static void give_up(const char *words) {
    fputs(words, stderr);
    fflush(stderr);
    _Exit(EXIT_FAILURE);
}

static void compile(ORR_UNUSED void *user) {
    OrrError ignored;
    const OrrVettingRequest *request = read_part(sizeof *request);
    const char *vertex = read_part(request->source_sizes[ORR_GPU_VERTEX]);
    const char *fragment = read_part(request->source_sizes[ORR_GPU_FRAGMENT]);
    const OrrGpuWarmUp *warm_up = read_part(request->warm_up_size);
    OrrSurface *surface = orr_surface_open_headless(&ignored);
    if (!surface) /* A system may have OpenGL for windows alone. */
        surface = orr_surface_open_window(&(OrrWindowDesc){"", 1, 1, .is_hidden = true}, &ignored);
    OrrGpu *gpu = surface ? orr_gpu_create(orr_surface_gl_loader(surface), &ignored) : NULL;
    if (!gpu)
        give_up(ORR_VETTING_NO_GL_WORDS);
    orr_gpu_warm_up(gpu, (const char *[]){vertex, fragment}, warm_up);
    _Exit(EXIT_SUCCESS);
}

int main(void) {
    enum { CHECKS_A_SECOND = 50 };
    orr_streams_guard();
    OrrWorker *worker = orr_worker_create();
    if (!worker)
        return EXIT_FAILURE;
    orr_worker_add(worker, (OrrTask){compile});
    /* Counted, so that a machine that is put to sleep uses up none of the time. */
    for (int i = 0; i < ORR_VETTING_SECONDS * CHECKS_A_SECOND; i++) {
        if (orr_own_memory() > ORR_VETTING_MB * ORR_MB)
            give_up(ORR_VETTING_LARGE_WORDS);
        orr_clock_sleep(1.0 / CHECKS_A_SECOND);
    }
    give_up(ORR_VETTING_SLOW_WORDS);
}
