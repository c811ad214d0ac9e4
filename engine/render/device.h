/* The OpenGL context as the renderer sees it: its functions, its limits, and a count of what we
 * hold and do there. */
#pragma once
#include "core/map.h"
#include "render/renderer.h"

#include <glad/gl.h>

/* Each sampler of the shaders has one texture unit. A material's maps come first, by slot. */
typedef enum OrrUnit {
    ORR_UNIT_ENVIRONMENT = 16, /* From here to ORR_UNIT_IMAGE is what lighting may read. */
    ORR_UNIT_BRDF_TABLE,
    ORR_UNIT_LIGHTS,
    ORR_UNIT_CLUSTER_CELLS,
    ORR_UNIT_CLUSTER_LIGHTS,
    ORR_UNIT_SHADOWS,
    ORR_UNIT_OCCLUSION,
    ORR_UNIT_IMAGE, /* The sky, the glyphs, and any texture while it is being filled. */
    ORR_UNIT_BEAM_MAPS,
    ORR_UNIT_BACKDROP,
    ORR_UNIT_POSES,
    ORR_UNIT_MORPH_TARGETS,
    ORR_UNIT_OWN, /* And those after it: the textures of a scene's own shader. */
} OrrUnit;

/* Of the uniform blocks. */
enum { ORR_FRAME_BINDING, ORR_BEAMS_BINDING, ORR_MATERIAL_BINDING = 7 };

typedef enum OrrGlKind {
    ORR_GL_BUFFER,
    ORR_GL_TEXTURE,
    ORR_GL_VERTEX_ARRAY,
    ORR_GL_FRAMEBUFFER,
    ORR_GL_RENDERBUFFER,
    ORR_GL_PROGRAM,
    ORR_GL_SAMPLER,
} OrrGlKind;

typedef struct OrrDevice {
    GladGLContext gl;
    const char *data_dir;
    OrrJobs *jobs;
    const OrrLog *log;
    int max_texture_side, max_picture_side, max_samples, max_buffer_texels, max_shader_textures;
    float anisotropy; /* 0 if the driver has none worth using, and the shaders do it. */
    bool is_llvmpipe;
    OrrRenderStats stats;
} OrrDevice;

bool orr_device_init(OrrDevice *device, OrrGlFunction (*load)(const char *name), OrrError *err);
/* Fails if the driver has refused anything since it was last asked. */
bool orr_device_check(OrrDevice *device, OrrError *err);

GLuint orr_gl_create(OrrDevice *device, OrrGlKind kind);
/* Zeroes the name, and does nothing if it is zero already. */
void orr_gl_delete(OrrDevice *device, OrrGlKind kind, GLuint *name);
/* Deletes the objects that are the map's values, and frees the map. */
void orr_gl_delete_all(OrrDevice *device, OrrGlKind kind, OrrMap *names);

void orr_gl_bind_texture(OrrDevice *device, int unit, GLenum target, GLuint texture);
/* A texture with linear filtering between `levels` levels, left bound to ORR_UNIT_IMAGE. */
GLuint orr_gl_create_texture(OrrDevice *device, GLenum target, int levels, GLint wrap);
/* Points a vertex attribute at floats in the bound array buffer. */
void orr_gl_attribute(OrrDevice *device, GLuint location, int floats, size_t stride, size_t offset,
                      GLuint divisor);
void orr_gl_draw(OrrDevice *device, GLenum mode, int vertices, size_t instances);

/* A buffer that is written anew for each use, without waiting for the last. Zeroed is empty. */
typedef struct OrrStream {
    GLuint buffer;
    size_t capacity;
} OrrStream;

/* Both leave the buffer bound to `target`. Mapping gives NULL if the driver is out of memory. */
void *orr_stream_map(OrrDevice *device, OrrStream *stream, GLenum target, size_t size);
void orr_stream_write(OrrDevice *device, OrrStream *stream, GLenum target, const void *data,
                      size_t size);
void orr_stream_free(OrrDevice *device, OrrStream *stream);

/* A stream that shaders read as a texture. Zeroed is empty. */
typedef struct OrrBufferTexture {
    OrrStream stream;
    GLuint texture;
} OrrBufferTexture;

/* Leaves it bound to `unit`. */
void orr_buffer_texture_write(OrrDevice *device, OrrBufferTexture *to, OrrUnit unit, GLenum format,
                              const void *data, size_t size);
void orr_buffer_texture_free(OrrDevice *device, OrrBufferTexture *texture);
