#include "render/device.h"

#include <string.h>

static int get_integer(const GladGLContext *gl, GLenum name) {
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

bool orr_device_init(OrrDevice *device, OrrGlFunction (*load)(const char *name), OrrError *err) {
    GladGLContext *gl = &device->gl;
    if (!gladLoadGLContext(gl, load) || !gl->VERSION_4_1)
        return ORR_FAIL(err, ORR_ERROR_SYSTEM, "the graphics driver lacks OpenGL 4.1");
    device->stats.renderer = (const char *)gl->GetString(GL_RENDERER);
    device->max_texture_side = get_integer(gl, GL_MAX_TEXTURE_SIZE);
    device->max_picture_side = get_integer(gl, GL_MAX_RENDERBUFFER_SIZE);
    device->max_samples = get_integer(gl, GL_MAX_SAMPLES);
    device->max_buffer_texels = get_integer(gl, GL_MAX_TEXTURE_BUFFER_SIZE);
    device->max_shader_textures = get_integer(gl, GL_MAX_TEXTURE_IMAGE_UNITS);
    device->is_llvmpipe = strstr(device->stats.renderer, "llvmpipe");
    /* llvmpipe's is slower than ours, and blurs magnified textures. */
    if (gl->EXT_texture_filter_anisotropic && !device->is_llvmpipe)
        gl->GetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &device->anisotropy);

    if (gl->ARB_clip_control)
        gl->ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    gl->Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    gl->Disable(GL_DITHER);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    return true;
}

bool orr_device_check(OrrDevice *device, OrrError *err) {
    GLenum code = device->gl.GetError();
    if (code == GL_OUT_OF_MEMORY)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the graphics driver is out of memory");
    return code == GL_NO_ERROR ||
           ORR_FAIL(err, ORR_ERROR_SYSTEM, "the graphics driver reported error 0x%04X", code);
}

GLuint orr_gl_create(OrrDevice *device, OrrGlKind kind) {
    const GladGLContext *gl = &device->gl;
    GLuint name = 0;
    switch (kind) {
    case ORR_GL_BUFFER:
        gl->GenBuffers(1, &name);
        break;
    case ORR_GL_TEXTURE:
        gl->GenTextures(1, &name);
        break;
    case ORR_GL_VERTEX_ARRAY:
        gl->GenVertexArrays(1, &name);
        break;
    case ORR_GL_FRAMEBUFFER:
        gl->GenFramebuffers(1, &name);
        break;
    case ORR_GL_RENDERBUFFER:
        gl->GenRenderbuffers(1, &name);
        break;
    case ORR_GL_PROGRAM:
        name = gl->CreateProgram();
        break;
    case ORR_GL_SAMPLER:
        gl->GenSamplers(1, &name);
        break;
    }
    device->stats.gl_objects += name != 0;
    return name;
}

void orr_gl_delete(OrrDevice *device, OrrGlKind kind, GLuint *name) {
    const GladGLContext *gl = &device->gl;
    if (!*name)
        return;
    switch (kind) {
    case ORR_GL_BUFFER:
        gl->DeleteBuffers(1, name);
        break;
    case ORR_GL_TEXTURE:
        gl->DeleteTextures(1, name);
        break;
    case ORR_GL_VERTEX_ARRAY:
        gl->DeleteVertexArrays(1, name);
        break;
    case ORR_GL_FRAMEBUFFER:
        gl->DeleteFramebuffers(1, name);
        break;
    case ORR_GL_RENDERBUFFER:
        gl->DeleteRenderbuffers(1, name);
        break;
    case ORR_GL_PROGRAM:
        gl->DeleteProgram(*name);
        break;
    case ORR_GL_SAMPLER:
        gl->DeleteSamplers(1, name);
        break;
    }
    device->stats.gl_objects--;
    *name = 0;
}

void orr_gl_delete_all(OrrDevice *device, OrrGlKind kind, OrrMap *names) {
    for (size_t i = 0; i < names->capacity; i++)
        orr_gl_delete(device, kind, &(GLuint){(GLuint)names->entries[i].value});
    orr_map_free(names);
}

void orr_gl_bind_texture(OrrDevice *device, int unit, GLenum target, GLuint texture) {
    device->gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    device->gl.BindTexture(target, texture);
}

GLuint orr_gl_create_texture(OrrDevice *device, GLenum target, int levels, GLint wrap) {
    const GladGLContext *gl = &device->gl;
    GLuint texture = orr_gl_create(device, ORR_GL_TEXTURE);
    orr_gl_bind_texture(device, ORR_UNIT_IMAGE, target, texture);
    gl->TexParameteri(target, GL_TEXTURE_MAX_LEVEL, levels - 1);
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER,
                      levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, wrap);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, wrap);
    return texture;
}

void orr_gl_attribute(OrrDevice *device, GLuint location, int floats, size_t stride, size_t offset,
                      GLuint divisor) {
    const GladGLContext *gl = &device->gl;
    gl->EnableVertexAttribArray(location);
    gl->VertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, (GLsizei)stride,
                            (const void *)offset); /* NOLINT(performance-no-int-to-ptr) */
    gl->VertexAttribDivisor(location, divisor);
}

void orr_gl_draw(OrrDevice *device, GLenum mode, int vertices, size_t instances) {
    device->gl.DrawArraysInstanced(mode, 0, vertices, (GLsizei)instances);
    device->stats.draw_calls++;
}

void *orr_stream_map(OrrDevice *device, OrrStream *stream, GLenum target, size_t size) {
    const GladGLContext *gl = &device->gl;
    if (!stream->buffer)
        stream->buffer = orr_gl_create(device, ORR_GL_BUFFER);
    gl->BindBuffer(target, stream->buffer);
    size = ORR_MAX(size, 1);
    if (size > stream->capacity) {
        stream->capacity = ORR_MAX(size, stream->capacity + stream->capacity / 2);
        gl->BufferData(target, (GLsizeiptr)stream->capacity, NULL, GL_STREAM_DRAW);
    }
    void *memory = gl->MapBufferRange(target, 0, (GLsizeiptr)size,
                                      GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (!memory)
        stream->capacity = 0;
    return memory;
}

void orr_stream_write(OrrDevice *device, OrrStream *stream, GLenum target, const void *data,
                      size_t size) {
    void *memory = orr_stream_map(device, stream, target, size);
    if (!memory)
        return; /* orr_device_check reports it. */
    if (size)
        memcpy(memory, data, size);
    device->gl.UnmapBuffer(target);
}

void orr_stream_free(OrrDevice *device, OrrStream *stream) {
    orr_gl_delete(device, ORR_GL_BUFFER, &stream->buffer);
    stream->capacity = 0;
}

void orr_buffer_texture_write(OrrDevice *device, OrrBufferTexture *to, OrrUnit unit, GLenum format,
                              const void *data, size_t size) {
    orr_stream_write(device, &to->stream, GL_TEXTURE_BUFFER, data, size);
    if (!to->texture)
        to->texture = orr_gl_create(device, ORR_GL_TEXTURE);
    orr_gl_bind_texture(device, (int)unit, GL_TEXTURE_BUFFER, to->texture);
    device->gl.TexBuffer(GL_TEXTURE_BUFFER, format, to->stream.buffer);
}

void orr_buffer_texture_free(OrrDevice *device, OrrBufferTexture *texture) {
    orr_gl_delete(device, ORR_GL_TEXTURE, &texture->texture);
    orr_stream_free(device, &texture->stream);
}
