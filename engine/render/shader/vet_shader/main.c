/* The program vet-shader: see render/shader/vetting.h. It keeps its own limits, so that it ends
 * even if the engine has. */
#include "platform/clock.h"
#include "platform/headless.h"
#include "platform/process.h"
#include "platform/streams.h"
#include "platform/worker.h"
#include "render/shader/vetting.h"

#include <stdlib.h>

static void *read_part(size_t size) {
    void *part = size ? orr_alloc(1, size) : NULL;
    if (part && fread(part, size, 1, stdin) != 1)
        _Exit(EXIT_FAILURE);
    return part;
}

static void compile(ORR_UNUSED void *user) {
    OrrError ignored;
    const OrrVettingRequest *request = read_part(sizeof *request);
    const char *vertex = read_part(request->source_sizes[ORR_GPU_VERTEX]);
    const char *fragment = read_part(request->source_sizes[ORR_GPU_FRAGMENT]);
    const OrrGpuWarmUp *warm_up = read_part(request->warm_up_size);
    OrrHeadless *context = orr_headless_open(&ignored);
    OrrGpu *gpu = context ? orr_gpu_create(orr_headless_gl_loader(context), &ignored) : NULL;
    if (gpu)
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
    OrrVetting verdict = ORR_VETTING_TOO_SLOW;
    /* Counted, so that a machine that is put to sleep uses up none of the time. */
    for (int i = 0; i < ORR_VETTING_SECONDS * CHECKS_A_SECOND; i++) {
        if (orr_own_memory() > ORR_VETTING_MB * ORR_MB) {
            verdict = ORR_VETTING_TOO_LARGE;
            break;
        }
        orr_clock_sleep(1.0 / CHECKS_A_SECOND);
    }
    fputs(verdict == ORR_VETTING_TOO_SLOW ? ORR_VETTING_SLOW_WORDS : ORR_VETTING_LARGE_WORDS,
          stderr);
    fflush(stderr);
    _Exit(EXIT_FAILURE);
}
