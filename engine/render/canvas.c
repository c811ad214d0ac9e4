#include "render/canvas.h"

#include <string.h>

enum { MAX_COLOR_LAYERS = 8 };

static bool holds_depth(GLenum format) {
    return format == GL_DEPTH_COMPONENT16 || format == GL_DEPTH_COMPONENT32F;
}

static void attach_layers(const GladGLContext *gl, const OrrCanvas *canvas) {
    GLenum buffers[MAX_COLOR_LAYERS];
    if (holds_depth(canvas->desc.format)) {
        gl->FramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, canvas->texture, 0, 0);
        gl->DrawBuffer(GL_NONE);
        gl->ReadBuffer(GL_NONE);
        return;
    }
    for (int i = 0; i < canvas->desc.layers; i++) {
        buffers[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
        gl->FramebufferTextureLayer(GL_FRAMEBUFFER, buffers[i], canvas->texture, 0, i);
    }
    gl->DrawBuffers(canvas->desc.layers, buffers);
}

bool orr_canvas_fit(OrrDevice *device, OrrCanvas *canvas, OrrCanvasDesc desc, OrrError *err) {
    const GladGLContext *gl = &device->gl;
    if (memcmp(&canvas->desc, &desc, sizeof desc) == 0)
        return true;
    orr_canvas_free(device, canvas);
    canvas->desc = desc;
    canvas->texture = orr_gl_create_texture(device, GL_TEXTURE_2D_ARRAY, 1, GL_CLAMP_TO_EDGE);
    gl->TexImage3D(GL_TEXTURE_2D_ARRAY, 0, (GLint)desc.format, desc.width, desc.height, desc.layers,
                   0, holds_depth(desc.format) ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, NULL);
    canvas->empty_vertex_array = orr_gl_create(device, ORR_GL_VERTEX_ARRAY);
    canvas->framebuffer = orr_gl_create(device, ORR_GL_FRAMEBUFFER);
    gl->BindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    attach_layers(gl, canvas);
    if (orr_device_check(device, err) &&
        gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
        return true;
    orr_canvas_free(device, canvas);
    return ORR_FAIL(err, ORR_ERROR_LIMIT,
                    "the graphics driver has no room for the %d images of %dx%d that shadows, "
                    "occlusion, glass or bloom need",
                    desc.layers, desc.width, desc.height);
}

void orr_canvas_begin(OrrDevice *device, const OrrCanvas *canvas) {
    device->gl.BindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    device->gl.Viewport(0, 0, canvas->desc.width, canvas->desc.height);
}

void orr_canvas_begin_depth(OrrDevice *device, const OrrCanvas *canvas, int layer) {
    const GladGLContext *gl = &device->gl;
    orr_canvas_begin(device, canvas);
    gl->FramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, canvas->texture, 0, layer);
    gl->DepthMask(GL_TRUE);
    gl->ClearDepth(0);
    gl->Clear(GL_DEPTH_BUFFER_BIT);
}

bool orr_canvas_spread(const OrrCanvas *canvas, const OrrFrame *frame, OrrUnit unit,
                       OrrShader shader, OrrFeatures features, OrrError *err) {
    OrrDevice *device = frame->device;
    if (!orr_programs_use(device, frame->programs, shader, features, err))
        return false;
    orr_gl_bind_texture(device, (int)unit, GL_TEXTURE_2D_ARRAY, canvas->texture);
    device->gl.BindVertexArray(canvas->empty_vertex_array);
    device->gl.Disable(GL_CULL_FACE);
    device->gl.Disable(GL_DEPTH_TEST);
    orr_gl_draw(device, GL_TRIANGLES, 3, 1);
    return true;
}

void orr_canvas_free(OrrDevice *device, OrrCanvas *canvas) {
    orr_gl_delete(device, ORR_GL_FRAMEBUFFER, &canvas->framebuffer);
    orr_gl_delete(device, ORR_GL_VERTEX_ARRAY, &canvas->empty_vertex_array);
    orr_gl_delete(device, ORR_GL_TEXTURE, &canvas->texture);
    *canvas = (OrrCanvas){0};
}
