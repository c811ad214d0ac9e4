#include "render/own_shaders.h"
#include "core/hash.h"
#include "render/loop_guard.h"

#include <stdlib.h>

typedef struct Uniform {
    uint32_t key;
    OrrUniformType type;
    GLint location;
    float initial[4]; /* As the shader's text gives it. */
} Uniform;

typedef struct OrrOwnProgram {
    GLuint name;    /* 0 if no version has worked. */
    uint64_t tried; /* The hash of the last version, which worked unless there is a `fault`. */
    OrrError fault;
    GLint time;
    Uniform uniforms[ORR_MAX_UNIFORMS];
    size_t uniform_count;
    OrrLoopCounters counters;
    OrrAssetId file;
    uint64_t file_key;
    uint32_t pictures; /* How many it has been part of. */
    bool is_in_picture;
    OrrError runaway;  /* Of a loop that had to be ended. The program is then not used... */
    uint64_t revision; /* ...while the store has this revision. */
} OrrOwnProgram;

static void find_uniforms(const GladGLContext *gl, OrrOwnProgram *program, const OrrGlsl *glsl,
                          const GLint *locations) {
    program->time = gl->GetUniformLocation(program->name, "scene_time");
    program->uniform_count = 0;
    for (size_t i = 0; i < glsl->uniforms.count; i++) {
        const OrrGlslUniform *declared = &glsl->uniforms.items[i];
        Uniform uniform = {declared->key, declared->type, locations[i], {0}};
        if (uniform.location < 0)
            continue;
        /* A macro may have given it a larger type than it seems to have. */
        float initial[32] = {0};
        gl->GetUniformfv(program->name, uniform.location, initial);
        for (int part = 0; part < 4; part++)
            uniform.initial[part] = initial[part];
        program->uniforms[program->uniform_count++] = uniform;
    }
}

static void refresh(OrrOwnProgram *program, const OrrFrame *frame, OrrAssetId file,
                    OrrFeatures features) {
    const OrrGlsl *glsl = orr_glsl_get(frame->picture->assets, file, &program->fault);
    uint64_t version = glsl ? orr_hash_mix(glsl->hash, frame->programs->files.hash) : 0;
    if (!glsl || version == program->tried) {
        program->tried = version;
        return;
    }
    program->tried = version;
    GLint locations[ORR_MAX_UNIFORMS];
    GLuint name = orr_programs_build_own(frame->device, frame->programs, features, glsl, locations,
                                         &program->fault);
    if (!name)
        return;
    orr_gl_delete(frame->device, ORR_GL_PROGRAM, &program->name);
    program->name = name;
    program->fault.code = program->runaway.code = ORR_OK;
    program->pictures = 0;
    if (orr_loop_guard_is_needed(orr_text_string(&glsl->text)))
        orr_loop_counters_reset(frame->device, &program->counters);
    else
        orr_loop_counters_free(frame->device, &program->counters);
    find_uniforms(&frame->device->gl, program, glsl, locations);
}

static void set_uniforms(const OrrOwnProgram *program, const OrrFrame *frame,
                         const OrrMaterialShader *material) {
    OrrDevice *device = frame->device;
    const GladGLContext *gl = &device->gl;
    const PFNGLUNIFORM1FVPROC setters[] = {gl->Uniform1fv, gl->Uniform2fv, gl->Uniform3fv,
                                           gl->Uniform4fv};
    int unit = ORR_UNIT_OWN;
    gl->Uniform1f(program->time, (float)frame->picture->time);
    for (size_t i = 0; i < program->uniform_count; i++) {
        const Uniform *uniform = &program->uniforms[i];
        const OrrUniform *given = orr_uniform_find(material, uniform->key);
        const float *numbers = given ? given->numbers : uniform->initial;
        if (uniform->type <= ORR_UNIFORM_VEC4) {
            setters[uniform->type](uniform->location, 1, numbers);
        } else if (uniform->type != ORR_UNIFORM_TEXTURE) {
            gl->Uniform1i(uniform->location, (GLint)ORR_CLAMP(numbers[0], -2e9F, 2e9F));
        } else {
            OrrAsset *image = given ? orr_assets_get(frame->picture->assets, given->texture) : NULL;
            orr_gl_bind_texture(device, unit, GL_TEXTURE_2D,
                                image ? orr_copies_texture(device, frame->copies, image, NULL) : 0);
            gl->Uniform1i(uniform->location, unit++);
        }
    }
}

/* Variants of one shader usually fail in the same words, which are logged once. */
static void report(OrrOwnShaders *shaders, OrrDevice *device, const OrrOwnProgram *program,
                   const OrrError *fault) {
    uint64_t *logged = orr_map_at(
        &shaders->logged, program->file_key ^ orr_hash_string(program->tried, fault->message));
    if (!shaders->fault.code)
        shaders->fault = *fault;
    if (*logged)
        return;
    *logged = true;
    orr_log(device->log, ORR_LOG_ERROR, "%s", fault->message);
    device->stats.asset_errors++;
}

bool orr_own_shaders_use(OrrOwnShaders *shaders, const OrrFrame *frame,
                         const OrrMaterialShader *material, OrrFeatures features) {
    uint64_t file =
        orr_hash_string(0, orr_assets_get(frame->picture->assets, material->file)->path);
    uint64_t *place = orr_map_at(&shaders->by_key, orr_hash_mix(file, features));
    if (!*place) {
        ORR_PUSH(shaders->programs, orr_alloc(1, sizeof(OrrOwnProgram)));
        *place = shaders->programs.count;
    }
    OrrOwnProgram *program = shaders->programs.items[*place - 1];
    program->file = material->file;
    program->file_key = file;
    refresh(program, frame, material->file, features);
    /* The save may have been of a uniform that the loop depends on. */
    if (program->runaway.code && program->revision != orr_assets_revision(frame->picture->assets)) {
        program->runaway.code = ORR_OK;
        program->pictures = 0;
    }
    if (program->fault.code || program->runaway.code)
        report(shaders, frame->device, program,
               program->fault.code ? &program->fault : &program->runaway);
    if (!program->name || program->runaway.code)
        return false;
    program->is_in_picture = true;
    orr_loop_counters_bind(frame->device, &program->counters);
    frame->device->gl.UseProgram(program->name);
    frame->programs->in_use = program->name;
    set_uniforms(program, frame, material);
    return true;
}

static void explain_runaway(OrrOwnProgram *program, OrrAssets *assets, size_t line) {
    const OrrGlsl *glsl = orr_glsl_get(assets, program->file, &(OrrError){0});
    bool is_known = glsl && !program->fault.code && line < glsl->lines.count;
    OrrSourceLine at = is_known ? glsl->lines.items[line] : (OrrSourceLine){0, 1};
    orr_error_set(&program->runaway, ORR_ERROR_LIMIT,
                  "%s:%u: this loop, or one around it, does not end: a pixel's loops are over the "
                  "limit of %d rounds",
                  is_known ? glsl->files.items[at.file].name
                           : orr_assets_get(assets, program->file)->name,
                  at.number, ORR_MAX_LOOP_ROUNDS);
    program->revision = orr_assets_revision(assets);
}

bool orr_own_shaders_check_loops(OrrOwnShaders *shaders, OrrDevice *device, OrrAssets *assets) {
    enum { PICTURES_BETWEEN_CHECKS = 8 }; /* Since each waits for the driver. */
    bool all_ended = true;
    for (size_t i = 0, line; i < shaders->programs.count; i++) {
        OrrOwnProgram *program = shaders->programs.items[i];
        bool is_due =
            program->is_in_picture &&
            (program->pictures++ % PICTURES_BETWEEN_CHECKS == 0 || shaders->is_waited_for);
        program->is_in_picture = false;
        if (!is_due || !orr_loop_counters_read(device, &program->counters, &line))
            continue;
        explain_runaway(program, assets, line);
        orr_loop_counters_reset(device, &program->counters);
        all_ended = false;
    }
    return all_ended;
}

void orr_own_shaders_free(OrrDevice *device, OrrOwnShaders *shaders) {
    for (size_t i = 0; i < shaders->programs.count; i++) {
        orr_gl_delete(device, ORR_GL_PROGRAM, &shaders->programs.items[i]->name);
        orr_loop_counters_free(device, &shaders->programs.items[i]->counters);
        free(shaders->programs.items[i]);
    }
    free((void *)shaders->programs.items);
    orr_map_free(&shaders->by_key);
    orr_map_free(&shaders->logged);
}
