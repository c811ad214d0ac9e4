#include "render/own_shaders.h"
#include "core/hash.h"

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
    program->fault.code = ORR_OK;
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
static void report(OrrOwnShaders *shaders, OrrDevice *device, uint64_t file,
                   const OrrOwnProgram *program) {
    uint64_t fault = orr_hash_string(program->tried, program->fault.message);
    uint64_t *logged = orr_map_at(&shaders->logged, file ^ fault);
    if (!shaders->fault.code)
        shaders->fault = program->fault;
    if (*logged)
        return;
    *logged = true;
    orr_log(device->log, ORR_LOG_ERROR, "%s", program->fault.message);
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
    refresh(program, frame, material->file, features);
    if (program->fault.code)
        report(shaders, frame->device, file, program);
    if (!program->name)
        return false;
    frame->device->gl.UseProgram(program->name);
    frame->programs->in_use = program->name;
    set_uniforms(program, frame, material);
    return true;
}

void orr_own_shaders_free(OrrDevice *device, OrrOwnShaders *shaders) {
    for (size_t i = 0; i < shaders->programs.count; i++) {
        orr_gl_delete(device, ORR_GL_PROGRAM, &shaders->programs.items[i]->name);
        free(shaders->programs.items[i]);
    }
    free((void *)shaders->programs.items);
    orr_map_free(&shaders->by_key);
    orr_map_free(&shaders->logged);
}
