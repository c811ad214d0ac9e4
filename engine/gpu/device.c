/* The context: its functions, its limits and its failures. */
#include "gpu/gl.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int get_integer(const GladGLContext *gl, GLenum name) {
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

static OrrGpuInfo describe(const GladGLContext *gl) {
    OrrGpuInfo info = {.name = (const char *)gl->GetString(GL_RENDERER),
                       .max_texture_side = get_integer(gl, GL_MAX_TEXTURE_SIZE),
                       .max_samples = ORR_MIN(get_integer(gl, GL_MAX_COLOR_TEXTURE_SAMPLES),
                                              get_integer(gl, GL_MAX_DEPTH_TEXTURE_SAMPLES)),
                       .max_buffer_texels = get_integer(gl, GL_MAX_TEXTURE_BUFFER_SIZE),
                       .max_shader_textures = get_integer(gl, GL_MAX_TEXTURE_IMAGE_UNITS),
                       .far_z = gl->ARB_clip_control ? 0 : -1,
                       .has_atomic_counters = gl->ARB_shader_atomic_counters &&
                                              get_integer(gl, GL_MAX_VERTEX_ATOMIC_COUNTERS) >= 3,
                       .has_stencil_export = gl->ARB_shader_stencil_export,
                       .has_early_tests = gl->ARB_shader_image_load_store};
    info.is_software = strstr(info.name, "llvmpipe");
    /* llvmpipe's is slower than a shader's own, and blurs magnified textures. */
    if (gl->EXT_texture_filter_anisotropic && !info.is_software)
        gl->GetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &info.anisotropy);
    return info;
}

OrrGpu *orr_gpu_create(OrrGlLoader load, OrrError *err) {
    OrrGpu *gpu = orr_alloc(1, sizeof *gpu);
    GladGLContext *gl = &gpu->gl;
    if (!gladLoadGLContext(gl, load) || !gl->VERSION_4_1) {
        free(gpu);
        orr_error_set(err, ORR_ERROR_SYSTEM, "the graphics driver lacks OpenGL 4.1");
        return NULL;
    }
    gpu->info = describe(gl);
    if (gl->ARB_clip_control)
        gl->ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    gl->Disable(GL_DITHER);
    gl->PixelStorei(GL_PACK_ALIGNMENT, 1);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gpu->vertex_array = orr_gl_create(gpu, gl->GenVertexArrays);
    return gpu;
}

void orr_gpu_destroy(OrrGpu *gpu) {
    if (!gpu)
        return;
    orr_gpu_program_destroy(gpu, gpu->blit);
    orr_gpu_program_destroy(gpu, gpu->sampler_reset);
    for (size_t i = 0; i < gpu->samplers.capacity; i++)
        orr_gl_delete(gpu, gpu->gl.DeleteSamplers,
                      &(GLuint){(GLuint)gpu->samplers.entries[i].value});
    orr_gl_delete(gpu, gpu->gl.DeleteVertexArrays, &gpu->vertex_array);
    orr_map_free(&gpu->samplers);
    free(gpu->framebuffers.items);
    free(gpu);
}

const OrrGpuInfo *orr_gpu_info(const OrrGpu *gpu) {
    return &gpu->info;
}

void orr_gpu_fail(OrrGpu *gpu, const OrrError *err) {
    if (!gpu->failure.code)
        gpu->failure = *err;
}

void orr_gl_fail(OrrGpu *gpu, OrrErrorCode code, const char *format, ...) {
    OrrError err = {code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err.message, sizeof err.message, format, arguments);
    va_end(arguments);
    orr_gpu_fail(gpu, &err);
}

void orr_gl_take_errors(OrrGpu *gpu) {
    GLenum code;
    for (int i = 0; i < 8 && (code = gpu->gl.GetError()); i++) { /* A lost context never ends. */
        if (code == GL_OUT_OF_MEMORY)
            orr_gl_fail(gpu, ORR_ERROR_LIMIT, "the graphics driver is out of memory");
        else
            orr_gl_fail(gpu, ORR_ERROR_SYSTEM, "the graphics driver reported error 0x%04X", code);
    }
}

bool orr_gpu_check(OrrGpu *gpu, OrrError *err) {
    orr_gl_take_errors(gpu);
    if (!gpu->failure.code)
        return true;
    *err = gpu->failure;
    gpu->failure.code = ORR_OK;
    return false;
}

void orr_gpu_flush(OrrGpu *gpu) {
    gpu->gl.Flush();
}

void orr_gpu_finish(OrrGpu *gpu) {
    gpu->gl.Finish();
}

GLuint orr_gl_create(OrrGpu *gpu, PFNGLGENBUFFERSPROC make) {
    GLuint id = 0;
    make(1, &id);
    gpu->info.objects += id != 0;
    return id;
}

void orr_gl_delete(OrrGpu *gpu, PFNGLDELETEBUFFERSPROC destroy, GLuint *id) {
    if (!*id)
        return;
    destroy(1, id);
    gpu->info.objects--;
    gpu->bound = (OrrGlBound){0}; /* Its name may be given again. */
    *id = 0;
}

void orr_gl_switch(const OrrGpu *gpu, GLenum capability, bool is_on) {
    (is_on ? gpu->gl.Enable : gpu->gl.Disable)(capability);
}
