/* Compiles programs, and finds out what each reads. */
#include "gpu/gl.h"

#include <stdlib.h>

enum { MAX_NAME = 256 };

static bool attach(const GladGLContext *gl, GLuint program, OrrGpuStage stage, const char *source,
                   OrrGpuBuildLog *log) {
    GLuint shader =
        gl->CreateShader(stage == ORR_GPU_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    GLint is_compiled = 0;
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    log->stage = stage;
    if (is_compiled)
        gl->AttachShader(program, shader);
    else
        gl->GetShaderInfoLog(shader, sizeof log->text, NULL, log->text);
    gl->DeleteShader(shader); /* Once attached, it lasts as long as the program. */
    return is_compiled;
}

static GLint count_of(const GladGLContext *gl, GLuint program, GLenum what) {
    GLint count = 0;
    gl->GetProgramiv(program, what, &count);
    return count;
}

static bool link_stages(const GladGLContext *gl, GLuint program, OrrGpuBuildLog *log) {
    gl->LinkProgram(program);
    log->stage = ORR_GPU_LINK;
    gl->GetProgramInfoLog(program, sizeof log->text, NULL, log->text);
    return count_of(gl, program, GL_LINK_STATUS);
}

/* 0 if the type is no sampler that a texture of ours can serve. */
static GLenum target_of(GLenum type) {
    switch (type) {
    case GL_SAMPLER_2D:
    case GL_INT_SAMPLER_2D:
    case GL_SAMPLER_2D_SHADOW:
        return GL_TEXTURE_2D;
    case GL_SAMPLER_2D_MULTISAMPLE:
        return GL_TEXTURE_2D_MULTISAMPLE;
    case GL_SAMPLER_2D_ARRAY:
    case GL_SAMPLER_2D_ARRAY_SHADOW:
        return GL_TEXTURE_2D_ARRAY;
    case GL_SAMPLER_BUFFER:
    case GL_INT_SAMPLER_BUFFER:
    case GL_UNSIGNED_INT_SAMPLER_BUFFER:
        return GL_TEXTURE_BUFFER;
    default:
        return 0;
    }
}

static bool is_numbers(GLenum type) {
    return type == GL_FLOAT || (type >= GL_FLOAT_VEC2 && type <= GL_FLOAT_VEC4) || type == GL_INT ||
           type == GL_BOOL;
}

static void find_uniforms(const GladGLContext *gl, OrrGpuProgram *program) {
    GLint unit = 1, count = count_of(gl, program->id, GL_ACTIVE_UNIFORMS);
    for (GLint i = 0; i < count; i++) {
        char name[MAX_NAME];
        GLint size = 0;
        GLenum type = 0;
        gl->GetActiveUniform(program->id, (GLuint)i, sizeof name, NULL, &size, &type, name);
        GLint location = gl->GetUniformLocation(program->id, name);
        OrrGlInput input = {.kind = ORR_GL_NUMBERS, .place = location, .type = type};
        if (location >= 0 && target_of(type) && unit < ORR_GL_MAX_UNITS) {
            input = (OrrGlInput){.kind = ORR_GL_SAMPLER, .place = unit, .type = target_of(type)};
            gl->ProgramUniform1i(program->id, location, unit++);
        } else if (location >= 0 && is_numbers(type)) {
            gl->GetUniformfv(program->id, location, input.initial);
            if (type == GL_INT || type == GL_BOOL)
                gl->GetUniformiv(program->id, location, &input.initial_integer);
        } else {
            continue;
        }
        input.name = orr_strdup(name);
        ORR_PUSH(program->inputs, input);
    }
}

static void find_blocks_and_attributes(const GladGLContext *gl, OrrGpuProgram *program) {
    char name[MAX_NAME];
    for (GLint i = count_of(gl, program->id, GL_ACTIVE_UNIFORM_BLOCKS); i-- > 0;) {
        gl->GetActiveUniformBlockName(program->id, (GLuint)i, sizeof name, NULL, name);
        gl->UniformBlockBinding(program->id, (GLuint)i, (GLuint)i);
        ORR_PUSH(program->inputs, (OrrGlInput){orr_strdup(name), ORR_GL_BLOCK, i});
    }
    for (GLint i = count_of(gl, program->id, GL_ACTIVE_ATTRIBUTES); i-- > 0;) {
        gl->GetActiveAttrib(program->id, (GLuint)i, sizeof name, NULL, &(GLint){0}, &(GLenum){0},
                            name);
        GLint location = gl->GetAttribLocation(program->id, name);
        program->attributes |= location >= 0 ? 1U << location : 0;
    }
}

OrrGpuProgram *orr_gpu_program_create(OrrGpu *gpu, const OrrGpuProgramDesc *desc,
                                      OrrGpuBuildLog *log) {
    const GladGLContext *gl = &gpu->gl;
    OrrGpuProgram *program = orr_alloc(1, sizeof *program);
    *program = (OrrGpuProgram){.id = gl->CreateProgram(),
                               .has_optional_inputs = desc->has_optional_inputs};
    gpu->info.objects++;
    log->text[0] = '\0';
    if (!attach(gl, program->id, ORR_GPU_VERTEX, desc->sources[ORR_GPU_VERTEX], log) ||
        !attach(gl, program->id, ORR_GPU_FRAGMENT, desc->sources[ORR_GPU_FRAGMENT], log) ||
        !link_stages(gl, program->id, log)) {
        orr_gpu_program_destroy(gpu, program);
        return NULL;
    }
    find_uniforms(gl, program);
    find_blocks_and_attributes(gl, program);
    return program;
}

void orr_gpu_program_destroy(OrrGpu *gpu, OrrGpuProgram *program) {
    if (!program)
        return;
    gpu->gl.DeleteProgram(program->id);
    gpu->info.objects--;
    gpu->bound.program = NULL;
    for (size_t i = 0; i < program->inputs.count; i++)
        free(program->inputs.items[i].name);
    free(program->inputs.items);
    free(program);
}
