/* What the files of gpu/ share: OpenGL 4.1, and what has been set in it. */
#pragma once
#include "core/map.h"
#include "core/memory.h"
#include "gpu/gpu.h"

#include <glad/gl.h>

/* Textures are bound to unit 0 only to be filled. A program's samplers take the units after it. */
enum { ORR_GL_MAX_UNITS = 48 };

typedef enum OrrGlInputKind { ORR_GL_SAMPLER, ORR_GL_BLOCK, ORR_GL_NUMBERS } OrrGlInputKind;

typedef struct OrrGlInput {
    char *name;
    OrrGlInputKind kind;
    GLint place; /* A texture unit, a binding or a location. */
    GLenum type; /* A sampler's texture target, or the type of the numbers. */
    float initial[4];
    GLint initial_integer;
} OrrGlInput;

struct OrrGpuProgram {
    GLuint id;
    ORR_ARRAY(OrrGlInput) inputs;
    uint32_t attributes; /* A bit for each location that it reads. */
    bool has_optional_inputs;
};

typedef struct OrrGlFramebuffer {
    struct OrrGlAttachment {
        GLuint id;
        int layer;
    } attachments[ORR_GPU_MAX_COLORS + 1]; /* The last is the depth. */
    GLuint id;
} OrrGlFramebuffer;

/* What the draws of this pass have set, so that the next need not. Zeroed knows nothing. */
typedef struct OrrGlBound {
    const OrrGpuProgram *program;
    bool has_state;
    OrrGpuState state;
    OrrGpuRect scissor;
    GLuint textures[ORR_GL_MAX_UNITS], samplers[ORR_GL_MAX_UNITS];
} OrrGlBound;

struct OrrGpu {
    GladGLContext gl;
    OrrGpuInfo info;
    OrrError failure;
    GLuint vertex_array;
    uint32_t enabled_attributes;
    uint64_t unflushed; /* Vertices. */
    OrrMap samplers;    /* By their descriptions. */
    ORR_ARRAY(OrrGlFramebuffer) framebuffers;
    OrrGpuProgram *blit, *sampler_reset; /* Each is made when it is first needed. */
    OrrGpuPassDesc pass;
    OrrGlBound bound;
};

/* `make` and `destroy` are such as glGenBuffers and glDeleteBuffers. These keep count, and deleting
 * zeroes the name. */
GLuint orr_gl_create(OrrGpu *gpu, PFNGLGENBUFFERSPROC make);
void orr_gl_delete(OrrGpu *gpu, PFNGLDELETEBUFFERSPROC destroy, GLuint *id);
void orr_gl_fail(OrrGpu *gpu, OrrErrorCode code, const char *format, ...) ORR_PRINTF(3, 4);
/* Keeps what the driver has refused so far as the failure, so that it is not blamed on what
 * follows. */
void orr_gl_take_errors(OrrGpu *gpu);
void orr_gl_switch(const OrrGpu *gpu, GLenum capability, bool is_on);

GLenum orr_gl_texture_target(const OrrGpuTexture *texture);
GLuint orr_gl_sampler(OrrGpu *gpu, OrrGpuSampler sampler);
/* Deletes the framebuffers that hold the texture. */
void orr_gl_forget_framebuffers(OrrGpu *gpu, const OrrGpuTexture *texture);
void orr_gl_set_scissor(OrrGpu *gpu, OrrGpuRect rect);

/* In a pass, before the program is bound. */
void orr_llvmpipe_prepare(OrrGpu *gpu, const OrrGpuProgram *program);
size_t orr_llvmpipe_buffer_size(size_t least);
