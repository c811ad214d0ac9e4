#include "gpu/gl.h"

#include <string.h>

static const struct Format {
    GLenum stored, channels, type;
} formats[] = {
    [ORR_GPU_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    [ORR_GPU_SRGBA8] = {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
    [ORR_GPU_BGRA8] = {GL_RGBA, GL_BGRA, GL_UNSIGNED_BYTE},
    [ORR_GPU_R8] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
    [ORR_GPU_RGB10A2] = {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},
    [ORR_GPU_RG16] = {GL_RG16, GL_RG, GL_UNSIGNED_SHORT},
    [ORR_GPU_RGBA16] = {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT},
    [ORR_GPU_RGB9E5] = {GL_RGB9_E5, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV},
    [ORR_GPU_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_FLOAT},
    [ORR_GPU_RGB32F] = {GL_RGB32F, GL_RGB, GL_FLOAT},
    [ORR_GPU_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT},
    [ORR_GPU_RGBA32I] = {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT},
    [ORR_GPU_RG32UI] = {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT},
    [ORR_GPU_R32UI] = {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
    [ORR_GPU_DEPTH16] = {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_FLOAT},
    [ORR_GPU_DEPTH32F] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
};

GLenum orr_gl_texture_target(const OrrGpuTexture *texture) {
    static const GLenum targets[] = {[ORR_GPU_2D] = GL_TEXTURE_2D,
                                     [ORR_GPU_ARRAY] = GL_TEXTURE_2D_ARRAY,
                                     [ORR_GPU_TEXEL_BUFFER] = GL_TEXTURE_BUFFER};
    return texture->desc.samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : targets[texture->desc.type];
}

/* Returns its target. */
static GLenum bind_texture(const OrrGpu *gpu, const OrrGpuTexture *texture) {
    GLenum target = orr_gl_texture_target(texture);
    gpu->gl.ActiveTexture(GL_TEXTURE0);
    gpu->gl.BindTexture(target, texture->id);
    return target;
}

static void allocate(OrrGpu *gpu, OrrGpuTexture *texture) {
    const GladGLContext *gl = &gpu->gl;
    const OrrGpuTextureDesc *desc = &texture->desc;
    struct Format format = formats[desc->format];
    texture->id = orr_gl_create(gpu, gl->GenTextures);
    GLenum target = bind_texture(gpu, texture);
    if (desc->samples > 1) {
        gl->TexImage2DMultisample(target, desc->samples, format.stored, desc->width, desc->height,
                                  GL_TRUE);
        gl->GetTexLevelParameteriv(target, 0, GL_TEXTURE_SAMPLES, &texture->stored_samples);
        return;
    }
    gl->TexParameteri(target, GL_TEXTURE_MAX_LEVEL, desc->levels - 1);
    for (int level = 0; level < desc->levels; level++) {
        int width = ORR_MAX(desc->width >> level, 1), height = ORR_MAX(desc->height >> level, 1);
        if (desc->type == ORR_GPU_ARRAY)
            gl->TexImage3D(GL_TEXTURE_2D_ARRAY, level, (GLint)format.stored, width, height,
                           desc->layers, 0, format.channels, format.type, NULL);
        else
            gl->TexImage2D(target, level, (GLint)format.stored, width, height, 0, format.channels,
                           format.type, NULL);
    }
}

bool orr_gpu_texture_fit(OrrGpu *gpu, OrrGpuTexture *texture, OrrGpuTextureDesc desc) {
    const OrrGpuTextureDesc *old = &texture->desc;
    desc.layers = ORR_MAX(desc.layers, 1);
    desc.levels = ORR_MAX(desc.levels, 1);
    desc.samples = ORR_CLAMP(desc.samples, 1, ORR_MAX(gpu->info.max_samples, 1));
    if (texture->id && old->type == desc.type && old->format == desc.format &&
        old->width == desc.width && old->height == desc.height && old->layers == desc.layers &&
        old->levels == desc.levels && old->samples == desc.samples)
        return false;
    orr_gpu_texture_free(gpu, texture);
    texture->desc = desc;
    if (ORR_MAX(desc.width, desc.height) > gpu->info.max_texture_side) {
        orr_gl_fail(gpu, ORR_ERROR_LIMIT,
                    "%s of %dx%d is over the graphics driver's limit of %d a side", desc.label,
                    desc.width, desc.height, gpu->info.max_texture_side);
        return true;
    }
    orr_gl_take_errors(gpu);
    allocate(gpu, texture);
    if (gpu->gl.GetError() != GL_NO_ERROR) {
        orr_gl_fail(gpu, ORR_ERROR_LIMIT, "the graphics driver has no room for %s of %dx%d",
                    desc.label, desc.width, desc.height);
        orr_gpu_texture_free(gpu, texture);
        texture->desc = desc;
    }
    return true;
}

void orr_gpu_texture_write(OrrGpu *gpu, const OrrGpuTexture *texture, OrrGpuRegion region,
                           const void *texels) {
    struct Format format = formats[texture->desc.format];
    OrrGpuRect rect = region.rect;
    if (!rect.width)
        rect = (OrrGpuRect){0, 0, ORR_MAX(texture->desc.width >> region.level, 1),
                            ORR_MAX(texture->desc.height >> region.level, 1)};
    if (texture->id)
        gpu->gl.TexSubImage2D(bind_texture(gpu, texture), region.level, rect.x, rect.y, rect.width,
                              rect.height, format.channels, format.type, texels);
}

void orr_gpu_texture_make_mipmaps(OrrGpu *gpu, const OrrGpuTexture *texture) {
    if (texture->id)
        gpu->gl.GenerateMipmap(bind_texture(gpu, texture));
}

void orr_gpu_texture_read(OrrGpu *gpu, const OrrGpuTexture *texture, void *out) {
    struct Format format = formats[texture->desc.format];
    if (texture->id)
        gpu->gl.GetTexImage(bind_texture(gpu, texture), 0,
                            format.channels == GL_BGRA ? GL_RGBA : format.channels,
                            texture->desc.format == ORR_GPU_RGB9E5 ? GL_FLOAT : format.type, out);
}

void orr_gpu_texel_buffer_attach(OrrGpu *gpu, OrrGpuTexture *table, OrrGpuFormat format) {
    table->desc = (OrrGpuTextureDesc){.type = ORR_GPU_TEXEL_BUFFER, .format = format, .levels = 1};
    if (!table->id)
        table->id = orr_gl_create(gpu, gpu->gl.GenTextures);
    gpu->gl.TexBuffer(bind_texture(gpu, table), formats[format].stored, table->texels.id);
}

void orr_gpu_texel_buffer_stream(OrrGpu *gpu, OrrGpuTexture *table, OrrGpuFormat format,
                                 const void *data, size_t size) {
    orr_gpu_buffer_stream(gpu, &table->texels, data, size);
    orr_gpu_texel_buffer_attach(gpu, table, format);
}

void orr_gpu_texture_free(OrrGpu *gpu, OrrGpuTexture *texture) {
    if (texture->id)
        orr_gl_forget_framebuffers(gpu, texture);
    orr_gl_delete(gpu, gpu->gl.DeleteTextures, &texture->id);
    orr_gpu_buffer_free(gpu, &texture->texels);
    *texture = (OrrGpuTexture){0};
}

GLuint orr_gl_sampler(OrrGpu *gpu, OrrGpuSampler sampler) {
    static const GLint wraps[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
    static const GLint filters[][2] = {{GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
                                       {GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
                                       {GL_LINEAR, GL_NEAREST}};
    const GladGLContext *gl = &gpu->gl;
    uint64_t key = 0;
    _Static_assert(sizeof sampler <= sizeof key, "a sampler is its own key");
    memcpy(&key, &sampler, sizeof sampler);
    uint64_t *known = orr_map_at(&gpu->samplers, key);
    if (*known)
        return (GLuint)*known;
    GLuint id = orr_gl_create(gpu, gl->GenSamplers);
    gl->SamplerParameteri(id, GL_TEXTURE_WRAP_S, wraps[sampler.wrap_u]);
    gl->SamplerParameteri(id, GL_TEXTURE_WRAP_T, wraps[sampler.wrap_v]);
    gl->SamplerParameteri(id, GL_TEXTURE_MAG_FILTER,
                          filters[ORR_GPU_FIRST_LEVEL][sampler.magnified]);
    gl->SamplerParameteri(id, GL_TEXTURE_MIN_FILTER, filters[sampler.mipmaps][sampler.minified]);
    if (sampler.is_anisotropic && gpu->info.anisotropy > 1)
        gl->SamplerParameterf(id, GL_TEXTURE_MAX_ANISOTROPY_EXT, gpu->info.anisotropy);
    if (sampler.compares) {
        gl->SamplerParameteri(id, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        gl->SamplerParameteri(id, GL_TEXTURE_COMPARE_FUNC, GL_LESS);
    }
    *known = id;
    return id;
}
