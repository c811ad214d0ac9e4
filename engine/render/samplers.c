#include "render/samplers.h"

static GLuint create(OrrDevice *device, OrrSampler sampler) {
    static const GLint wraps[] = {[ORR_WRAP_REPEAT] = GL_REPEAT,
                                  [ORR_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [ORR_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    static const GLint minified[][2] = {{GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
                                        {GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
                                        {GL_LINEAR, GL_NEAREST}};
    const GladGLContext *gl = &device->gl;
    GLuint name = orr_gl_create(device, ORR_GL_SAMPLER);
    int levels = sampler.filter & ORR_FILTER_NO_MIPMAPS      ? 2
                 : sampler.filter & ORR_FILTER_NEAREST_LEVEL ? 1
                                                             : 0;
    bool is_blocky = sampler.filter & ORR_FILTER_NEAREST_MAGNIFIED;
    gl->SamplerParameteri(name, GL_TEXTURE_WRAP_S, wraps[sampler.wrap_u % ORR_COUNT(wraps)]);
    gl->SamplerParameteri(name, GL_TEXTURE_WRAP_T, wraps[sampler.wrap_v % ORR_COUNT(wraps)]);
    gl->SamplerParameteri(name, GL_TEXTURE_MAG_FILTER, is_blocky ? GL_NEAREST : GL_LINEAR);
    gl->SamplerParameteri(name, GL_TEXTURE_MIN_FILTER,
                          minified[levels][(sampler.filter & ORR_FILTER_NEAREST_MINIFIED) != 0]);
    if (device->anisotropy > 1 && !is_blocky) /* With it, some drivers smooth whatever is asked. */
        gl->SamplerParameterf(name, GL_TEXTURE_MAX_ANISOTROPY_EXT, device->anisotropy);
    return name;
}

void orr_samplers_bind(OrrDevice *device, OrrSamplers *samplers, int unit, OrrSampler sampler) {
    uint64_t *name = orr_map_at(
        samplers, (uint32_t)(sampler.filter << 16 | sampler.wrap_u << 8 | sampler.wrap_v));
    if (!*name)
        *name = create(device, sampler);
    device->gl.BindSampler((GLuint)unit, (GLuint)*name);
}

void orr_samplers_free(OrrDevice *device, OrrSamplers *samplers) {
    orr_gl_delete_all(device, ORR_GL_SAMPLER, samplers);
}
