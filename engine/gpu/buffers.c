#include "gpu/gl.h"

#include <string.h>

#define TARGET GL_COPY_WRITE_BUFFER /* No draw reads it. */

static void bind_buffer(OrrGpu *gpu, OrrGpuBuffer *buffer) {
    if (!buffer->id)
        buffer->id = orr_gl_create(gpu, gpu->gl.GenBuffers);
    gpu->gl.BindBuffer(TARGET, buffer->id);
}

void orr_gpu_buffer_store(OrrGpu *gpu, OrrGpuBuffer *buffer, const void *data, size_t size) {
    bind_buffer(gpu, buffer);
    buffer->capacity = data ? size : orr_llvmpipe_buffer_size(size);
    gpu->gl.BufferData(TARGET, (GLsizeiptr)buffer->capacity, data, GL_STATIC_DRAW);
}

void orr_gpu_buffer_patch(OrrGpu *gpu, const OrrGpuBuffer *buffer, size_t offset, const void *data,
                          size_t size) {
    gpu->gl.BindBuffer(TARGET, buffer->id);
    gpu->gl.BufferSubData(TARGET, (GLintptr)offset, (GLsizeiptr)size, data);
}

void *orr_gpu_buffer_map(OrrGpu *gpu, OrrGpuBuffer *buffer, size_t size) {
    bind_buffer(gpu, buffer);
    size = ORR_MAX(size, 1);
    if (size > buffer->capacity) {
        buffer->capacity =
            orr_llvmpipe_buffer_size(ORR_MAX(size, buffer->capacity + buffer->capacity / 2));
        gpu->gl.BufferData(TARGET, (GLsizeiptr)buffer->capacity, NULL, GL_STREAM_DRAW);
    }
    void *memory = gpu->gl.MapBufferRange(TARGET, 0, (GLsizeiptr)size,
                                          GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (!memory) {
        buffer->capacity = 0;
        orr_gl_fail(gpu, ORR_ERROR_LIMIT, "the graphics driver has no room for %zu bytes", size);
    }
    return memory;
}

void orr_gpu_buffer_unmap(OrrGpu *gpu, const OrrGpuBuffer *buffer) {
    gpu->gl.BindBuffer(TARGET, buffer->id);
    if (!gpu->gl.UnmapBuffer(TARGET))
        orr_gl_fail(gpu, ORR_ERROR_SYSTEM, "the graphics driver lost a buffer");
}

void orr_gpu_buffer_stream(OrrGpu *gpu, OrrGpuBuffer *buffer, const void *data, size_t size) {
    void *memory = orr_gpu_buffer_map(gpu, buffer, size);
    if (!memory)
        return;
    if (size)
        memcpy(memory, data, size);
    orr_gpu_buffer_unmap(gpu, buffer);
}

void orr_gpu_buffer_read(OrrGpu *gpu, const OrrGpuBuffer *buffer, void *out, size_t size) {
    if (gpu->gl.ARB_shader_image_load_store)
        gpu->gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gpu->gl.BindBuffer(TARGET, buffer->id);
    gpu->gl.GetBufferSubData(TARGET, 0, (GLsizeiptr)size, out);
}

void orr_gpu_buffer_free(OrrGpu *gpu, OrrGpuBuffer *buffer) {
    orr_gl_delete(gpu, gpu->gl.DeleteBuffers, &buffer->id);
    buffer->capacity = 0;
}
