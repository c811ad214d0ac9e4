/* The graphics API, behind descriptors: buffers, textures, programs, passes and draws. A pass names
 * its outputs and inputs, and a draw all of its state, so nothing depends on what came before.
 *
 * The first failure is kept, and passes do nothing until `orr_gpu_check` has taken it. Every call
 * needs the context that was current when the OrrGpu was made. */
#pragma once
#include "core/error.h"

#define ORR_GPU_GLSL_VERSION "#version 410 core\n"

typedef struct OrrGpu OrrGpu;
typedef void (*OrrGlFunction)(void);
typedef OrrGlFunction (*OrrGlLoader)(const char *name);

typedef struct OrrGpuInfo {
    const char *name; /* The driver's, for itself. */
    int max_texture_side, max_samples, max_buffer_texels, max_shader_textures;
    float anisotropy; /* 0 if the driver has none worth using. */
    float far_z;      /* Where clip space ends: 0 if float depth can be finest there, else -1. */
    bool is_software, has_atomic_counters, has_early_tests, has_stencil_export;
    uint32_t objects; /* That are held now. */
    uint64_t draws;   /* So far. */
} OrrGpuInfo;

OrrGpu *orr_gpu_create(OrrGlLoader load, OrrError *err);
void orr_gpu_destroy(OrrGpu *gpu); /* Free its buffers, textures and programs first. */
const OrrGpuInfo *orr_gpu_info(const OrrGpu *gpu);
void orr_gpu_fail(OrrGpu *gpu, const OrrError *err);
/* Takes the first failure since it was last asked, if there was one. */
bool orr_gpu_check(OrrGpu *gpu, OrrError *err);
/* Has the driver start on all that was asked for. */
void orr_gpu_flush(OrrGpu *gpu);
/* Waits until all that was asked for is done. */
void orr_gpu_finish(OrrGpu *gpu);

/* Buffers. Zeroed is empty. */

typedef struct OrrGpuBuffer {
    uint32_t id;
    size_t capacity;
} OrrGpuBuffer;

/* For what seldom changes. With no `data`, it only makes room. */
void orr_gpu_buffer_store(OrrGpu *gpu, OrrGpuBuffer *buffer, const void *data, size_t size);
void orr_gpu_buffer_patch(OrrGpu *gpu, const OrrGpuBuffer *buffer, size_t offset, const void *data,
                          size_t size);
/* These replace the contents, without waiting for the draws that use them. Mapping gives memory to
 * write and not to read, or NULL on failure. */
void orr_gpu_buffer_stream(OrrGpu *gpu, OrrGpuBuffer *buffer, const void *data, size_t size);
void *orr_gpu_buffer_map(OrrGpu *gpu, OrrGpuBuffer *buffer, size_t size);
void orr_gpu_buffer_unmap(OrrGpu *gpu, const OrrGpuBuffer *buffer);
/* It waits for the shaders that write there. */
void orr_gpu_buffer_read(OrrGpu *gpu, const OrrGpuBuffer *buffer, void *out, size_t size);
void orr_gpu_buffer_free(OrrGpu *gpu, OrrGpuBuffer *buffer);

/* Textures. Zeroed is empty. */

typedef enum OrrGpuFormat {
    ORR_GPU_RGBA8,
    ORR_GPU_SRGBA8,
    ORR_GPU_BGRA8, /* Stored as windows are, so quickest to copy to one. It reads back as RGBA. */
    ORR_GPU_R8,
    ORR_GPU_RGB10A2,
    ORR_GPU_RG16,
    ORR_GPU_RGBA16,
    ORR_GPU_RGB9E5, /* It reads back as three floats. */
    ORR_GPU_RGBA16F,
    ORR_GPU_RGB32F,
    ORR_GPU_RGBA32F,
    ORR_GPU_RGBA32I,
    ORR_GPU_RG32UI,
    ORR_GPU_R32UI,
    ORR_GPU_DEPTH16,
    ORR_GPU_DEPTH32F,
} OrrGpuFormat;

typedef enum OrrGpuTextureType {
    ORR_GPU_2D,
    ORR_GPU_ARRAY,
    ORR_GPU_TEXEL_BUFFER, /* A row of texels in a buffer, for texelFetch. */
} OrrGpuTextureType;

/* A count of 0 means 1. */
typedef struct OrrGpuTextureDesc {
    const char *label; /* For errors, such as "a picture". */
    OrrGpuTextureType type;
    OrrGpuFormat format;
    int width, height, layers, levels;
    int samples; /* With several, shaders read each by itself. */
} OrrGpuTextureDesc;

typedef struct OrrGpuTexture {
    uint32_t id;
    OrrGpuTextureDesc desc;
    OrrGpuBuffer texels; /* Of a texel buffer. */
    int stored_samples;  /* Drivers round those asked for up. 0 if it is not multisampled. */
} OrrGpuTexture;

/* In texels, from the first row: that is the bottom one of what a pass draws. */
typedef struct OrrGpuRect {
    int x, y, width, height;
} OrrGpuRect;

typedef struct OrrGpuRegion {
    int level;
    OrrGpuRect rect; /* Zeroed is all of the level. */
} OrrGpuRegion;

/* Makes it anew unless it is as described. Returns whether its contents were lost so. */
bool orr_gpu_texture_fit(OrrGpu *gpu, OrrGpuTexture *texture, OrrGpuTextureDesc desc);
/* Of a 2D one. */
void orr_gpu_texture_write(OrrGpu *gpu, const OrrGpuTexture *texture, OrrGpuRegion region,
                           const void *texels);
void orr_gpu_texture_make_mipmaps(OrrGpu *gpu, const OrrGpuTexture *texture);
/* The first level of a 2D texture. It waits for what is drawn there. */
void orr_gpu_texture_read(OrrGpu *gpu, const OrrGpuTexture *texture, void *out);
/* A side, of this or one more, for a texture whose size changes from frame to frame. Some drivers
 * compile its readers again when that becomes a power of two. */
int orr_gpu_steady_side(const OrrGpu *gpu, int least);
/* Makes the texture a texel buffer of what has been put in its `texels`. */
void orr_gpu_texel_buffer_attach(OrrGpu *gpu, OrrGpuTexture *table, OrrGpuFormat format);
void orr_gpu_texel_buffer_stream(OrrGpu *gpu, OrrGpuTexture *table, OrrGpuFormat format,
                                 const void *data, size_t size);
void orr_gpu_texture_free(OrrGpu *gpu, OrrGpuTexture *texture);

typedef enum OrrGpuWrap { ORR_GPU_CLAMP, ORR_GPU_REPEAT, ORR_GPU_MIRROR } OrrGpuWrap;
typedef enum OrrGpuFilter { ORR_GPU_LINEAR, ORR_GPU_NEAREST, ORR_GPU_FIRST_LEVEL } OrrGpuFilter;

/* Zeroed is clamped and trilinear. */
typedef struct OrrGpuSampler {
    uint8_t wrap_u, wrap_v;               /* OrrGpuWrap */
    uint8_t magnified, minified, mipmaps; /* OrrGpuFilter */
    bool is_anisotropic;
    bool compares; /* It gives the share of the texels whose depth is above the one asked about. */
} OrrGpuSampler;

/* Programs. */

typedef struct OrrGpuProgram OrrGpuProgram;
typedef enum OrrGpuStage { ORR_GPU_VERTEX, ORR_GPU_FRAGMENT, ORR_GPU_LINK } OrrGpuStage;

typedef struct OrrGpuProgramDesc {
    const char *sources[2];   /* By stage. */
    bool has_optional_inputs; /* Otherwise, to draw without one is a failure. */
} OrrGpuProgramDesc;

typedef struct OrrGpuBuildLog {
    OrrGpuStage stage; /* That failed. */
    char text[4096];   /* In the driver's words. */
} OrrGpuBuildLog;

OrrGpuProgram *orr_gpu_program_create(OrrGpu *gpu, const OrrGpuProgramDesc *desc,
                                      OrrGpuBuildLog *log);
void orr_gpu_program_destroy(OrrGpu *gpu, OrrGpuProgram *program);

/* Passes. */

/* What a shader declares by this name: a sampler, a uniform block, or up to four numbers. With none
 * given, a sampler reads black, and numbers are as the shader's text has them. */
typedef struct OrrGpuInput {
    const char *name;
    const OrrGpuTexture *texture;
    OrrGpuSampler sampler;
    const OrrGpuBuffer *block;
    size_t offset, size; /* Within the block's buffer. A size of 0 is all of it. */
    const float *numbers;
} OrrGpuInput;

typedef struct OrrGpuInputs {
    const OrrGpuInput *items;
    size_t count;
} OrrGpuInputs;

typedef struct OrrGpuOutput {
    const OrrGpuTexture *texture;
    int layer;
    bool clears;
    float clear[4]; /* As it is stored, so sRGB is encoded already. Depth is cleared to 0. */
} OrrGpuOutput;

enum { ORR_GPU_MAX_COLORS = 4, ORR_GPU_MAX_PASS_INPUTS = 6 };

typedef struct OrrGpuPassDesc {
    const char *label;
    OrrGpuOutput colors[ORR_GPU_MAX_COLORS], depth;
    OrrGpuInput inputs[ORR_GPU_MAX_PASS_INPUTS]; /* Up to the first with no name, */
    OrrGpuInputs shared;                         /* and then these, which must last as it does. */
    OrrGpuRect viewport, scissor;                /* Zeroed is everything. */
    bool keeps_rest;                             /* Else a clear may go beyond the scissor. */
    bool is_encoded; /* Shaders write sRGB values, and blend them so, instead of linear light. */
} OrrGpuPassDesc;

/* It lasts until the next pass or copy. */
void orr_gpu_begin_pass(OrrGpu *gpu, const OrrGpuPassDesc *desc);
/* Of textures with one sample. An empty one copies nothing. */
void orr_gpu_copy(OrrGpu *gpu, const OrrGpuTexture *from, const OrrGpuTexture *to, int x, int y);
/* Fills `to`, with bilinear filtering. */
void orr_gpu_stretch(OrrGpu *gpu, const OrrGpuTexture *from, const OrrGpuTexture *to);
/* Copies to the top left of the window's back buffer, and makes the rest black. */
void orr_gpu_present(OrrGpu *gpu, const OrrGpuTexture *from, int window_width, int window_height);

/* Draws. */

typedef enum OrrGpuCull { ORR_GPU_CULL_NONE, ORR_GPU_CULL_BACK } OrrGpuCull;
/* Depth is reversed: what is at least as high passes. */
typedef enum OrrGpuDepth {
    ORR_GPU_DEPTH_OFF,
    ORR_GPU_DEPTH_TEST,
    ORR_GPU_DEPTH_WRITE,
    ORR_GPU_DEPTH_WRITE_NEARER, /* What is only as high fails. */
} OrrGpuDepth;

typedef enum OrrGpuBlend {
    ORR_GPU_REPLACE,
    ORR_GPU_OVER,     /* With premultiplied alpha. */
    ORR_GPU_ADD,      /* Alpha is still as for ORR_GPU_OVER. */
    ORR_GPU_MULTIPLY, /* Alpha stays as it is. */
    ORR_GPU_MIX,      /* By the state's `mix`. */
} OrrGpuBlend;

typedef struct OrrGpuState {
    OrrGpuCull cull;
    OrrGpuDepth depth;
    OrrGpuBlend blend;
    float mix;
    bool is_clockwise; /* Of front faces. */
    bool clamps_depth; /* Instead of clipping at the near and far planes. */
} OrrGpuState;

typedef struct OrrGpuAttribute {
    const OrrGpuBuffer *buffer; /* With none, the shader reads 0, 0, 0, 1. */
    size_t offset;
    uint16_t stride; /* 0 is packed, for one with no divisor. */
    uint8_t floats;  /* Or 0 for four bytes, read as 0 to 1. */
    uint8_t divisor; /* It moves on after so many instances, or if 0 with each vertex. */
} OrrGpuAttribute;

enum { ORR_GPU_MAX_ATTRIBUTES = 16 };

typedef enum OrrGpuPrimitive {
    ORR_GPU_TRIANGLES,
    ORR_GPU_TRIANGLE_STRIP,
    ORR_GPU_LINES,
    ORR_GPU_POINTS,
} OrrGpuPrimitive;

typedef struct OrrGpuDraw {
    const OrrGpuProgram *program; /* With none, nothing is drawn. */
    OrrGpuState state;
    OrrGpuRect scissor;                                 /* In place of the pass's. */
    OrrGpuInputs inputs;                                /* Before the pass's. */
    const OrrGpuBuffer *counters;                       /* The shader's atomic ones. */
    OrrGpuAttribute attributes[ORR_GPU_MAX_ATTRIBUTES]; /* By location. */
    OrrGpuPrimitive primitive;
    bool sizes_points;           /* Its shader does. Otherwise they are one pixel. */
    const OrrGpuBuffer *indices; /* Or NULL. */
    bool has_short_indices;      /* Of 16 bits, and not 32. */
    uint32_t first, count;       /* Of the indices, or else of the vertices. */
    uint32_t base_vertex, instances;
} OrrGpuDraw;

void orr_gpu_draw(OrrGpu *gpu, const OrrGpuDraw *draw);

/* Warming up. A driver compiles a program for good only at a draw, for that draw's formats and
 * state, and keeps the result on disk. So another context, on another thread, can do that first. */

typedef struct OrrGpuWarmUp OrrGpuWarmUp;

/* Equal for draws in the present pass that need the same of the driver, if their programs are. */
uint64_t orr_gpu_draw_key(const OrrGpu *gpu, const OrrGpuDraw *draw);
/* All that matters of the draw and the present pass, less its program. The caller frees it. */
OrrGpuWarmUp *orr_gpu_warm_up_create(const OrrGpu *gpu, const OrrGpuDraw *draw);
size_t orr_gpu_warm_up_size(void); /* Its bytes mean the same to another process. */
/* Compiles the sources and, unless `warm_up` is NULL, makes such a draw, of nothing. */
void orr_gpu_warm_up(OrrGpu *gpu, const char *const sources[2], const OrrGpuWarmUp *warm_up);
