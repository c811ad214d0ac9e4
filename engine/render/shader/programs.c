#include "render/shader/programs.h"
#include "core/hash.h"
#include "platform/clock.h"
#include "render/shader/loop_guard.h"
#include "render/shader/user_errors.h"
#include "render/shader/user_source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFINE_NAME(NAME) #NAME,
static const char *const define_names[] = {ORR_DEFINES(DEFINE_NAME)};

typedef struct Build {
    OrrGpu *gpu;
    const OrrShaderFiles *files;
    OrrVariant variant;
    const OrrGlsl *user; /* Or NULL. */
    bool *is_renamed;
    OrrPrograms *programs;
    const OrrGpuDraw *draw;
} Build;

static bool load_stage(const Build *build, OrrGpuStage stage, const char *preamble,
                       OrrShaderSource *out, OrrError *err) {
    char file[ORR_MAX_INCLUDE_NAME];
    snprintf(file, sizeof file, "%s.%s", build->variant.name,
             stage == ORR_GPU_VERTEX ? "vert" : "frag");
    bool is_full_screen = stage == ORR_GPU_VERTEX && !orr_shader_files_find(build->files, file);
    return orr_shader_source_load(out, build->files, is_full_screen ? "lib/full_screen.vert" : file,
                                  preamble, err);
}

static void explain(const Build *build, const OrrShaderSource *sources, const OrrGpuBuildLog *log,
                    OrrError *err) {
    if (log->stage == ORR_GPU_LINK) {
        const char *cause = strstr(log->text, "error"); /* Some drivers put a heading first. */
        cause = cause ? cause : log->text;
        if (build->user)
            orr_error_set(err, ORR_ERROR_FORMAT, "%s:1: %.*s", build->user->files.items[0].name,
                          (int)strcspn(cause, "\n"), cause);
        else
            orr_error_set(err, ORR_ERROR_FORMAT, "shader %s: %s", build->variant.name, log->text);
        return;
    }
    OrrText message = {0};
    orr_shader_source_explain(&sources[log->stage], log->text, &message);
    if (build->user)
        orr_user_errors_explain(build->user,
                                build->variant.defines.USER_EFFECT ? ORR_ENTRY_EFFECT
                                : log->stage == ORR_GPU_VERTEX     ? ORR_ENTRY_VERTEX
                                                                   : ORR_ENTRY_SURFACE,
                                orr_text_string(&message), err);
    else
        orr_error_set(err, ORR_ERROR_FORMAT, "%s", orr_text_string(&message));
    orr_text_free(&message);
}

/* Free them even after a failure. */
static bool load_sources(const Build *build, OrrShaderSource sources[2], OrrError *err) {
    OrrText preamble = {0};
    OrrDefines defines = build->user ? orr_user_source_defines(build->user, build->variant.defines)
                                     : build->variant.defines;
    orr_text_put(&preamble, ORR_GPU_GLSL_VERSION);
    if (build->user)
        orr_loop_guard_add_preamble(orr_gpu_info(build->gpu), orr_text_string(&build->user->text),
                                    &preamble);
    for (size_t i = 0; i < ORR_DEFINE_COUNT; i++)
        if (defines.values[i])
            orr_text_printf(&preamble, "#define %s %d\n", define_names[i], defines.values[i]);

    bool ok = load_stage(build, ORR_GPU_VERTEX, preamble.data, &sources[ORR_GPU_VERTEX], err) &&
              load_stage(build, ORR_GPU_FRAGMENT, preamble.data, &sources[ORR_GPU_FRAGMENT], err) &&
              (!build->user ||
               orr_user_source_append(sources, build->user, &defines, build->is_renamed, err));
    orr_text_free(&preamble);
    return ok;
}

void orr_programs_note_verdict(OrrPrograms *programs, uint64_t user, uint64_t key,
                               OrrVetting verdict) {
    *orr_map_at(&programs->verdicts, verdict == ORR_VETTED ? key : user) = verdict;
}

static bool vet(const Build *build, const OrrShaderSource loaded[2], OrrError *err) {
    const char *sources[] = {loaded[0].text.data, loaded[1].text.data};
    uint64_t key = orr_vetting_key(orr_gpu_info(build->gpu)->name, sources);
    const OrrMap *known = &build->programs->verdicts;
    OrrVetting verdict =
        (OrrVetting)ORR_MAX(orr_map_get(known, key), orr_map_get(known, build->user->hash));
    if (verdict == ORR_NOT_VETTED) {
        OrrGpuWarmUp *warm_up =
            build->draw ? orr_gpu_warm_up_create(build->gpu, build->draw) : NULL;
        verdict = orr_vet_shader(key, sources, warm_up);
        orr_programs_note_verdict(build->programs, build->user->hash, key, verdict);
        free(warm_up);
    }
    if (verdict != ORR_VETTED)
        orr_vetting_explain(verdict, build->user->files.items[0].name, err);
    return verdict == ORR_VETTED;
}

static OrrGpuProgram *compile(const Build *build, OrrError *err) {
    OrrShaderSource sources[2] = {0};
    OrrGpuProgram *program = NULL;
    double start = orr_clock_now();
    if (load_sources(build, sources, err) && (!build->user || vet(build, sources, err))) {
        OrrGpuBuildLog log;
        OrrGpuProgramDesc desc = {{sources[0].text.data, sources[1].text.data}, build->user};
        program = orr_gpu_program_create(build->gpu, &desc, &log);
        if (build->programs)
            build->programs->was_slow |= orr_clock_now() - start > 0.015;
        if (!program && log.stage == ORR_GPU_LINK && build->variant.defines.RELAY) {
            /* It reads more of the frame than there are inputs to relay it by. */
            Build retry = *build;
            retry.variant.defines.RELAY = false;
            program = compile(&retry, err);
        } else if (!program) {
            explain(build, sources, &log, err);
        }
    }
    orr_shader_source_free(&sources[0]);
    orr_shader_source_free(&sources[1]);
    return program;
}

bool orr_programs_write_sources(const OrrPrograms *programs, const OrrVariant *variant,
                                const OrrGlsl *user, OrrText out[2]) {
    OrrShaderSource sources[2] = {0};
    bool is_renamed[ORR_MAX_UNIFORMS];
    Build build = {programs->gpu, &programs->files, *variant, user, is_renamed};
    bool ok = load_sources(&build, sources, &(OrrError){0});
    for (int i = 0; i < 2; i++) {
        orr_text_put(&out[i], orr_text_string(&sources[i].text));
        orr_shader_source_free(&sources[i]);
    }
    return ok;
}

uint64_t orr_variant_key(const OrrVariant *variant) {
    return orr_hash_bytes(orr_hash_string(variant->copy, variant->name), &variant->defines,
                          sizeof variant->defines);
}

const OrrGpuProgram *orr_programs_get(OrrPrograms *programs, const OrrVariant *variant) {
    uint64_t key = orr_variant_key(variant);
    uint64_t place = orr_map_get(&programs->by_variant, key);
    if (place)
        return programs->list.items[place - 1].program;
    OrrError err;
    OrrGpuProgram *program =
        compile(&(Build){programs->gpu, &programs->files, *variant, .programs = programs}, &err);
    /* An edit may have broken only a variant that was not in use at the time. */
    if (!program && programs->first_files.files.count) {
        orr_log(programs->log, ORR_LOG_ERROR, "%s", err.message);
        program = compile(&(Build){programs->gpu, &programs->first_files, *variant}, &err);
    }
    if (!program) {
        orr_gpu_fail(programs->gpu, &err);
        return NULL;
    }
    ORR_PUSH(programs->list, (struct OrrCachedProgram){*variant, program});
    *orr_map_at(&programs->by_variant, key) = programs->list.count;
    return program;
}

const OrrGpuProgram *orr_programs_get_copy(OrrPrograms *programs, OrrVariant variant,
                                           const OrrGpuDraw *draw) {
    if (orr_gpu_info(programs->gpu)->is_software)
        variant.copy = orr_gpu_draw_key(programs->gpu, draw);
    return orr_programs_get(programs, &variant);
}

OrrGpuProgram *orr_programs_build_user(OrrPrograms *programs, const OrrVariant *variant,
                                       const OrrGlsl *glsl, const OrrGpuDraw *draw,
                                       bool is_renamed[ORR_MAX_UNIFORMS], OrrError *err) {
    return compile(
        &(Build){programs->gpu, &programs->files, *variant, glsl, is_renamed, programs, draw}, err);
}

bool orr_programs_reload(OrrPrograms *programs, const char *folder, bool *has_changed,
                         OrrError *err) {
    OrrShaderFiles files = orr_shader_files_read(folder);
    struct OrrCachedProgram *list = programs->list.items;
    OrrGpuProgram **built = (OrrGpuProgram **)orr_alloc(programs->list.count + 1, sizeof(void *));
    bool ok = true;
    *has_changed = files.hash != programs->files.hash;
    for (size_t i = 0; ok && *has_changed && i < programs->list.count; i++)
        ok = (built[i] = compile(&(Build){programs->gpu, &files, list[i].variant}, err));
    for (size_t i = 0; built[i]; i++) {
        orr_gpu_program_destroy(programs->gpu, ok ? list[i].program : built[i]);
        list[i].program = ok ? built[i] : list[i].program;
    }
    free((void *)built);
    if (!ok || !*has_changed) {
        orr_shader_files_free(&files);
        return ok;
    }
    if (programs->first_files.files.count)
        orr_shader_files_free(&programs->files);
    else
        programs->first_files = programs->files;
    programs->files = files;
    return true;
}

void orr_programs_free(OrrPrograms *programs) {
    for (size_t i = 0; i < programs->list.count; i++)
        orr_gpu_program_destroy(programs->gpu, programs->list.items[i].program);
    free(programs->list.items);
    orr_map_free(&programs->by_variant);
    orr_map_free(&programs->verdicts);
    orr_shader_files_free(&programs->files);
    orr_shader_files_free(&programs->first_files);
}
