#include "render/shader/vetting.h"
#include "core/hash.h"
#include "platform/cache.h"
#include "platform/names.h"
#include "platform/process.h"

#include <inttypes.h>
#include <string.h>

#define CACHE "vetted-shaders"

enum { CACHED_VERDICTS = 2000 };

uint64_t orr_vetting_key(const char *driver, const char *const sources[2]) {
    return orr_hash_string(orr_hash_string(orr_hash_string(0, driver), sources[0]), sources[1]);
}

static OrrVetting run(const char *const sources[2], const OrrGpuWarmUp *warm_up) {
    OrrPath program;
    OrrError ignored;
    OrrChild *child = orr_path_engine_plugins(&program, &ignored) &&
                              orr_path_join(&program, program.text, "vet-shader" ORR_PROGRAM_SUFFIX)
                          ? orr_child_start((const char *[]){program.text, NULL}, &ignored)
                          : NULL;
    if (!child)
        return ORR_VETTING_NOT_RUN;
    OrrVettingRequest request = {{strlen(sources[0]) + 1, strlen(sources[1]) + 1},
                                 warm_up ? orr_gpu_warm_up_size() : 0};
    orr_child_write(child, &request, sizeof request);
    for (int stage = 0; stage < 2; stage++)
        orr_child_write(child, sources[stage], request.source_sizes[stage]);
    orr_child_write(child, warm_up, request.warm_up_size);
    OrrText words = {0};
    OrrVetting verdict =
        orr_child_finish(child, &words) == ORR_CHILD_SUCCEEDED ? ORR_VETTED : ORR_VETTING_CRASHED;
    if (orr_ends_with(orr_text_string(&words), ORR_VETTING_SLOW_WORDS))
        verdict = ORR_VETTING_TOO_SLOW;
    if (orr_ends_with(orr_text_string(&words), ORR_VETTING_LARGE_WORDS))
        verdict = ORR_VETTING_TOO_LARGE;
    if (orr_ends_with(orr_text_string(&words), ORR_VETTING_NO_GL_WORDS))
        verdict = ORR_VETTING_NOT_RUN;
    orr_text_free(&words);
    return verdict;
}

OrrVetting orr_vet_shader(uint64_t key, const char *const sources[2], const OrrGpuWarmUp *warm_up) {
    char name[32];
    OrrPath cached;
    OrrBytes empty;
    snprintf(name, sizeof name, "%016" PRIx64, key);
    bool has_cache = warm_up && orr_cache_path(CACHE, name, &cached);
    if (has_cache && orr_cache_read(&cached, 1, &empty)) {
        orr_bytes_free(&empty);
        return ORR_VETTED;
    }
    OrrVetting verdict = run(sources, warm_up);
    if (has_cache && verdict == ORR_VETTED && orr_file_write(cached.text, "", 0, &(OrrError){0}))
        orr_cache_trim(CACHE, (size_t)CACHED_VERDICTS * ORR_CACHE_FILE_OVERHEAD);
    return verdict;
}

void orr_vetting_explain(OrrVetting verdict, const char *file, OrrError *err) {
    bool is_slow = verdict == ORR_VETTING_TOO_SLOW;
    if (verdict == ORR_VETTING_NOT_RUN)
        orr_error_set(err, ORR_ERROR_SYSTEM, "%s:1: cannot start the engine's program vet-shader",
                      file);
    else if (verdict == ORR_VETTING_CRASHED)
        orr_error_set(err, ORR_ERROR_LIMIT, "%s:1: the graphics driver crashed in compiling it",
                      file);
    else
        orr_error_set(err, ORR_ERROR_LIMIT,
                      "%s:1: compiling it is over the limit of %d %s. Each call of a function or "
                      "a macro is compiled as a copy of it, so call large ones from a loop",
                      file, is_slow ? ORR_VETTING_SECONDS : ORR_VETTING_MB, is_slow ? "s" : "MB");
}
