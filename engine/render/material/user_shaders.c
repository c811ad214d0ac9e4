#include "render/material/user_shaders.h"
#include "core/hash.h"
#include "render/resources/cache.h"
#include "render/shader/loop_guard.h"
#include "render/shader/pass.h"
#include "render/shader/user_source.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Uniform {
    uint32_t key;
    char name[sizeof ORR_USER_PREFIX + ORR_MAX_GLSL_NAME]; /* In the program. */
} Uniform;

typedef struct OrrUserProgram {
    OrrGpuProgram *built; /* NULL if no version has worked. */
    uint64_t tried; /* The hash of the last version, which worked unless there is a `fault`. */
    OrrError fault;
    Uniform uniforms[ORR_MAX_UNIFORMS];
    size_t uniform_count;
    OrrGpuBuffer counters;
    OrrAssetId file;
    uint64_t file_key;
    uint32_t pictures; /* How many it has been part of. */
    bool is_in_picture, uses_time;
    OrrError runaway;  /* Of a loop that had to be ended. The program is then not used... */
    uint64_t revision; /* ...while the store has this revision. */
} OrrUserProgram;

static bool reads_time(const char *text) {
    OrrGlslToken token = orr_glsl_token_at(text, false);
    while (token.length && !orr_glsl_token_is(token, "time"))
        token = orr_glsl_token_at(token.text + token.length, false);
    return token.length;
}

static void refresh(OrrUserProgram *program, const OrrFrame *frame, const OrrGlsl *glsl,
                    const OrrVariant *variant, const OrrGpuDraw *draw) {
    uint64_t version = glsl ? orr_hash_mix(glsl->hash, frame->programs->files.hash) : 0;
    if (!glsl || version == program->tried) {
        program->tried = version;
        return;
    }
    program->tried = version;
    bool is_renamed[ORR_MAX_UNIFORMS];
    OrrGpuProgram *built =
        orr_programs_build_user(frame->programs, variant, glsl, draw, is_renamed, &program->fault);
    if (!built)
        return;
    orr_gpu_program_destroy(frame->gpu, program->built);
    program->built = built;
    program->fault.code = program->runaway.code = ORR_OK;
    program->pictures = 0;
    program->uses_time = reads_time(orr_text_string(&glsl->text));
    if (orr_loop_guard_is_needed(orr_text_string(&glsl->text)))
        orr_loop_counters_reset(frame->gpu, &program->counters);
    else
        orr_gpu_buffer_free(frame->gpu, &program->counters);
    program->uniform_count = glsl->uniforms.count;
    for (size_t i = 0; i < glsl->uniforms.count; i++) {
        Uniform *uniform = &program->uniforms[i];
        uniform->key = glsl->uniforms.items[i].key;
        snprintf(uniform->name, sizeof uniform->name, "%s%s", is_renamed[i] ? ORR_USER_PREFIX : "",
                 glsl->uniforms.items[i].name);
    }
}

static OrrGpuInput input_of(const OrrFrame *frame, const OrrMaterialShader *material, uint32_t key,
                            const char *name) {
    const OrrUniform *given = orr_uniform_find(material, key);
    OrrAsset *image = given ? orr_assets_get(frame->picture->assets, given->texture) : NULL;
    return (OrrGpuInput){name,
                         image ? orr_cache_texture(frame, image, false) : NULL,
                         {ORR_GPU_REPEAT, ORR_GPU_REPEAT, .is_anisotropic = true},
                         .numbers = given ? given->numbers : NULL};
}

/* Variants of one shader usually fail in the same words, which are logged once. */
static void report(const OrrFrame *frame, const OrrUserProgram *program, const OrrError *fault) {
    uint64_t *logged =
        orr_map_at(&frame->user_shaders->logged,
                   program->file_key ^ orr_hash_string(program->tried, fault->message));
    if (!frame->stats->shader_fault.code)
        frame->stats->shader_fault = *fault;
    if (*logged)
        return;
    *logged = true;
    orr_log(frame->log, ORR_LOG_ERROR, "%s", fault->message);
    frame->stats->asset_errors++;
}

/* It, or else a twin of it, or NULL. */
static OrrUserProgram *built_one(const OrrUserShaders *shaders, OrrUserProgram *program,
                                 OrrDefines defines) {
    for (int i = 0; !program->built && i < ORR_TWIN_COUNT; i++) {
        OrrDefines twin = orr_defines_twin(defines, i);
        uint64_t place =
            orr_map_get(&shaders->by_key, orr_hash_bytes(program->file_key, &twin, sizeof twin));
        program = place ? shaders->programs.items[place - 1] : program;
    }
    return program->built ? program : NULL;
}

bool orr_user_shaders_bind(const OrrFrame *frame, const OrrMaterialShader *material,
                           OrrVariant variant, OrrGpuDraw *draw, OrrGpuInput *more) {
    OrrUserShaders *shaders = frame->user_shaders;
    variant.defines.TEXTURED = true;
    uint64_t file =
        orr_hash_string(0, orr_assets_get(frame->picture->assets, material->file)->path);
    uint64_t *place = orr_map_at(&shaders->by_key,
                                 orr_hash_bytes(file, &variant.defines, sizeof variant.defines));
    if (!*place) {
        ORR_PUSH(shaders->programs, orr_alloc(1, sizeof(OrrUserProgram)));
        *place = shaders->programs.count;
    }
    OrrUserProgram *program = shaders->programs.items[*place - 1];
    program->file = material->file;
    program->file_key = file;
    const OrrGlsl *glsl = orr_glsl_get(frame->picture->assets, material->file, &program->fault);
    OrrGpuDraw whole = *draw;
    for (size_t i = 0; glsl && i < glsl->uniforms.count; i++, whole.inputs.count++)
        more[i] =
            input_of(frame, material, glsl->uniforms.items[i].key, glsl->uniforms.items[i].name);
    if (!glsl || orr_pass_has_shader(frame, &variant, glsl, &whole))
        refresh(program, frame, glsl, &variant, &whole);
    else if (!program->built && program->fault.code)
        return false; /* The plain material stays until it is mended. */
    else if (frame->is_trial || !(program = built_one(shaders, program, variant.defines)))
        return true; /* With no program. An older version would do, were the frame the same. */
    /* The save may have been of a uniform that the loop depends on. */
    if (program->runaway.code && program->revision != orr_assets_revision(frame->picture->assets)) {
        program->runaway.code = ORR_OK;
        program->pictures = 0;
    }
    if (program->fault.code || program->runaway.code)
        report(frame, program, program->fault.code ? &program->fault : &program->runaway);
    if (!program->built || program->runaway.code)
        return false;
    program->is_in_picture = true;
    frame->stats->uses_time |= program->uses_time;
    draw->program = program->built;
    draw->counters = program->counters.id ? &program->counters : NULL;
    for (size_t i = 0; i < program->uniform_count; i++, draw->inputs.count++)
        more[i] = input_of(frame, material, program->uniforms[i].key, program->uniforms[i].name);
    return true;
}

static void explain_runaway(OrrUserProgram *program, OrrAssets *assets, size_t line) {
    const OrrGlsl *glsl = orr_glsl_get(assets, program->file, &(OrrError){0});
    bool is_known = glsl && !program->fault.code && line < glsl->lines.count;
    OrrSourceLine at = is_known ? glsl->lines.items[line] : (OrrSourceLine){0, 1};
    orr_error_set(&program->runaway, ORR_ERROR_LIMIT,
                  "%s:%u: this loop, or one around it, does not end: the loops are over the "
                  "limit of %d rounds for a pixel or a vertex",
                  is_known ? glsl->files.items[at.file].name
                           : orr_assets_get(assets, program->file)->name,
                  at.number, ORR_MAX_LOOP_ROUNDS);
    program->revision = orr_assets_revision(assets);
}

bool orr_user_shaders_check_loops(OrrUserShaders *shaders, OrrGpu *gpu, OrrAssets *assets,
                                  bool checks_all) {
    enum { PICTURES_BETWEEN_CHECKS = 8 }; /* Since each waits for the driver. */
    bool all_ended = true;
    for (size_t i = 0, line; i < shaders->programs.count; i++) {
        OrrUserProgram *program = shaders->programs.items[i];
        bool is_due = program->is_in_picture &&
                      (program->pictures++ % PICTURES_BETWEEN_CHECKS == 0 || checks_all);
        program->is_in_picture = false;
        if (!is_due || !orr_loop_counters_read(gpu, &program->counters, &line))
            continue;
        explain_runaway(program, assets, line);
        orr_loop_counters_reset(gpu, &program->counters);
        all_ended = false;
    }
    return all_ended;
}

void orr_user_shaders_free(OrrGpu *gpu, OrrUserShaders *shaders) {
    for (size_t i = 0; i < shaders->programs.count; i++) {
        orr_gpu_program_destroy(gpu, shaders->programs.items[i]->built);
        orr_gpu_buffer_free(gpu, &shaders->programs.items[i]->counters);
        free(shaders->programs.items[i]);
    }
    free((void *)shaders->programs.items);
    orr_map_free(&shaders->by_key);
    orr_map_free(&shaders->logged);
}
