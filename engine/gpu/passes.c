/* Passes and copies, and a framebuffer for each set of outputs that they have had. */
#include "gpu/gl.h"

#include <string.h>

enum { DEPTH = ORR_GPU_MAX_COLORS };

static void attach(const GladGLContext *gl, GLenum point, const OrrGpuOutput *output) {
    const OrrGpuTexture *texture = output->texture;
    if (texture->desc.type == ORR_GPU_ARRAY)
        gl->FramebufferTextureLayer(GL_FRAMEBUFFER, point, texture->id, 0, output->layer);
    else
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, point, orr_gl_texture_target(texture), texture->id,
                                 0);
}

static GLuint make_framebuffer(OrrGpu *gpu, const OrrGpuPassDesc *desc) {
    const GladGLContext *gl = &gpu->gl;
    GLuint id = orr_gl_create(gpu, gl->GenFramebuffers);
    GLenum points[ORR_GPU_MAX_COLORS] = {GL_NONE};
    int count = 0;
    gl->BindFramebuffer(GL_FRAMEBUFFER, id);
    for (; count < ORR_GPU_MAX_COLORS && desc->colors[count].texture; count++)
        attach(gl, points[count] = GL_COLOR_ATTACHMENT0 + (GLenum)count, &desc->colors[count]);
    if (desc->depth.texture)
        attach(gl, GL_DEPTH_ATTACHMENT, &desc->depth);
    gl->DrawBuffers(ORR_MAX(count, 1), points);
    gl->ReadBuffer(points[0]);
    if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        orr_gl_fail(gpu, ORR_ERROR_LIMIT, "the graphics driver cannot draw %s", desc->label);
        orr_gl_delete(gpu, gl->DeleteFramebuffers, &id);
    }
    return id;
}

static GLuint framebuffer_of(OrrGpu *gpu, const OrrGpuPassDesc *desc) {
    OrrGlFramebuffer wanted = {0};
    for (int i = 0; i <= DEPTH; i++) {
        const OrrGpuOutput *output = i == DEPTH ? &desc->depth : &desc->colors[i];
        if (output->texture)
            wanted.attachments[i] = (struct OrrGlAttachment){output->texture->id, output->layer};
    }
    for (size_t i = 0; i < gpu->framebuffers.count; i++)
        if (!memcmp(gpu->framebuffers.items[i].attachments, &wanted, sizeof wanted.attachments))
            return gpu->framebuffers.items[i].id;
    if ((wanted.id = make_framebuffer(gpu, desc)))
        ORR_PUSH(gpu->framebuffers, wanted);
    return wanted.id;
}

void orr_gl_forget_framebuffers(OrrGpu *gpu, const OrrGpuTexture *texture) {
    for (size_t i = gpu->framebuffers.count; i-- > 0;) {
        OrrGlFramebuffer *framebuffer = &gpu->framebuffers.items[i];
        for (int j = 0; j <= DEPTH; j++)
            if (framebuffer->attachments[j].id == texture->id)
                orr_gl_delete(gpu, gpu->gl.DeleteFramebuffers, &framebuffer->id);
        if (!framebuffer->id)
            *framebuffer = gpu->framebuffers.items[--gpu->framebuffers.count];
    }
}

void orr_gl_set_scissor(OrrGpu *gpu, OrrGpuRect rect) {
    orr_gl_switch(gpu, GL_SCISSOR_TEST, rect.width);
    if (rect.width)
        gpu->gl.Scissor(rect.x, rect.y, rect.width, rect.height);
    gpu->bound.scissor = rect;
}

static void clear(const OrrGpu *gpu, const OrrGpuPassDesc *desc) {
    const GladGLContext *gl = &gpu->gl;
    gl->Disable(GL_FRAMEBUFFER_SRGB); /* Drivers may round the curve their own way. */
    for (int i = 0; i < ORR_GPU_MAX_COLORS; i++)
        if (desc->colors[i].texture && desc->colors[i].clears)
            gl->ClearBufferfv(GL_COLOR, i, desc->colors[i].clear);
    if (desc->depth.clears) {
        gl->DepthMask(GL_TRUE);
        gl->ClearBufferfv(GL_DEPTH, 0, &(float){0});
    }
}

void orr_gpu_begin_pass(OrrGpu *gpu, const OrrGpuPassDesc *desc) {
    const GladGLContext *gl = &gpu->gl;
    GLuint framebuffer = gpu->failure.code ? 0 : framebuffer_of(gpu, desc);
    if (!framebuffer)
        return;
    const OrrGpuTextureDesc *size =
        &(desc->depth.texture ? desc->depth.texture : desc->colors[0].texture)->desc;
    OrrGpuRect viewport =
        desc->viewport.width ? desc->viewport : (OrrGpuRect){0, 0, size->width, size->height};
    gpu->pass = *desc;
    gpu->unflushed = 0; /* Another framebuffer does that. */
    gpu->bound = (OrrGlBound){0};
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->BindVertexArray(gpu->vertex_array);
    gl->Viewport(viewport.x, viewport.y, viewport.width, viewport.height);
    /* To clear only a part, drivers draw, at several times the cost for each pixel. */
    bool is_small =
        (double)desc->scissor.width * desc->scissor.height * 4 < (double)size->width * size->height;
    orr_gl_set_scissor(gpu, is_small || desc->keeps_rest ? desc->scissor : (OrrGpuRect){0});
    clear(gpu, desc);
    orr_gl_set_scissor(gpu, desc->scissor);
    orr_gl_switch(gpu, GL_FRAMEBUFFER_SRGB, !desc->is_encoded);
}

static GLuint framebuffer_with(OrrGpu *gpu, const OrrGpuTexture *color) {
    return framebuffer_of(gpu, &(OrrGpuPassDesc){color->desc.label, .colors[0].texture = color});
}

/* With no `to`, it goes to the window. */
void orr_gpu_copy(OrrGpu *gpu, const OrrGpuTexture *from, const OrrGpuTexture *to, int x, int y) {
    const GladGLContext *gl = &gpu->gl;
    int width = from->desc.width, height = from->desc.height;
    if (gpu->failure.code || !from->id)
        return;
    GLuint source = framebuffer_with(gpu, from), destination = to ? framebuffer_with(gpu, to) : 0;
    if (gpu->failure.code)
        return;
    orr_gl_set_scissor(gpu, (OrrGpuRect){0});
    gl->Disable(GL_FRAMEBUFFER_SRGB);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, source);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, destination);
    gl->BlitFramebuffer(0, 0, width, height, x, y, x + width, y + height, GL_COLOR_BUFFER_BIT,
                        GL_NEAREST);
}

/* Covers the viewport with the pass's source. From BGRA to BGRA, llvmpipe draws such a rectangle in
 * 8 bits, several times faster than it does glBlitFramebuffer. */
static void draw_source(OrrGpu *gpu) {
    static const OrrGpuProgramDesc program = {{
        ORR_GPU_GLSL_VERSION "out vec4 place;\n"
                             "void main() {\n"
                             "    place = vec2(gl_VertexID & 1, gl_VertexID >> 1).xyxy;\n"
                             "    gl_Position = vec4(place.xy * 2.0 - 1.0, 0.0, 1.0);\n"
                             "}\n",
        ORR_GPU_GLSL_VERSION "uniform sampler2D source;\n"
                             "in vec4 place;\n"
                             "out vec4 result;\n"
                             "void main() { result = texture(source, place.xy); }\n",
    }};
    if (!gpu->blit)
        gpu->blit = orr_gpu_program_create(gpu, &program, &(OrrGpuBuildLog){0});
    orr_gpu_draw(gpu, &(OrrGpuDraw){gpu->blit, .primitive = ORR_GPU_TRIANGLE_STRIP, .count = 4});
}

void orr_gpu_stretch(OrrGpu *gpu, const OrrGpuTexture *from, const OrrGpuTexture *to) {
    orr_gpu_begin_pass(gpu, &(OrrGpuPassDesc){"enlarging", {{to}}, .inputs = {{"source", from}}});
    draw_source(gpu);
}

void orr_gpu_present(OrrGpu *gpu, const OrrGpuTexture *from, int window_width, int window_height) {
    int width = from->desc.width, height = from->desc.height;
    orr_gl_set_scissor(gpu, (OrrGpuRect){0});
    gpu->gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    if (window_width > width || window_height > height)
        gpu->gl.ClearBufferfv(GL_COLOR, 0, (const float[]){0, 0, 0, 1});
    if (from->desc.format != ORR_GPU_BGRA8) {
        orr_gpu_copy(gpu, from, NULL, 0, window_height - height);
        return;
    }
    gpu->gl.Viewport(0, window_height - height, width, height);
    gpu->gl.Disable(GL_FRAMEBUFFER_SRGB);
    gpu->pass = (OrrGpuPassDesc){
        "the window",
        .inputs = {{"source", from, {.magnified = ORR_GPU_NEAREST, .minified = ORR_GPU_NEAREST}}}};
    gpu->bound = (OrrGlBound){0};
    draw_source(gpu);
}
