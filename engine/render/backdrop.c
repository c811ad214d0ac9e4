#include "render/backdrop.h"

static void resize(OrrDevice *device, OrrBackdrop *backdrop, int width, int height) {
    const GladGLContext *gl = &device->gl;
    int levels = 0;
    for (int side = ORR_MAX(width, height); side; side /= 2)
        levels++;
    orr_backdrop_free(device, backdrop);
    backdrop->width = width;
    backdrop->height = height;
    backdrop->color = orr_gl_create_texture(device, GL_TEXTURE_2D, levels, GL_CLAMP_TO_EDGE);
    for (int level = 0; level < levels; level++)
        gl->TexImage2D(GL_TEXTURE_2D, level, GL_RGBA16F, ORR_MAX(width >> level, 1),
                       ORR_MAX(height >> level, 1), 0, GL_RGBA, GL_FLOAT, NULL);
    backdrop->depth = orr_gl_create(device, ORR_GL_RENDERBUFFER);
    gl->BindRenderbuffer(GL_RENDERBUFFER, backdrop->depth);
    gl->RenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT32F, width, height);
    backdrop->framebuffer = orr_gl_create(device, ORR_GL_FRAMEBUFFER);
    gl->BindFramebuffer(GL_FRAMEBUFFER, backdrop->framebuffer);
    gl->FramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, backdrop->color, 0);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                backdrop->depth);
}

void orr_backdrop_begin(OrrDevice *device, OrrBackdrop *backdrop, int width, int height,
                        const float radiance[4]) {
    const GladGLContext *gl = &device->gl;
    static const float nothing[4] = {0};
    if (backdrop->width != width || backdrop->height != height)
        resize(device, backdrop, width, height);
    gl->BindFramebuffer(GL_FRAMEBUFFER, backdrop->framebuffer);
    gl->ClearBufferfv(GL_COLOR, 0, radiance);
    gl->ClearBufferfv(GL_DEPTH, 0, nothing);
}

void orr_backdrop_end(OrrDevice *device, const OrrBackdrop *backdrop) {
    orr_gl_bind_texture(device, ORR_UNIT_BACKDROP, GL_TEXTURE_2D, backdrop->color);
    device->gl.GenerateMipmap(GL_TEXTURE_2D);
}

void orr_backdrop_free(OrrDevice *device, OrrBackdrop *backdrop) {
    orr_gl_delete(device, ORR_GL_FRAMEBUFFER, &backdrop->framebuffer);
    orr_gl_delete(device, ORR_GL_TEXTURE, &backdrop->color);
    orr_gl_delete(device, ORR_GL_RENDERBUFFER, &backdrop->depth);
    backdrop->width = backdrop->height = 0;
}
