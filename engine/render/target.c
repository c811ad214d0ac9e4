#include "render/target.h"

#include <string.h>

static GLuint attach(OrrDevice *device, const OrrTarget *target, GLenum attachment, int samples) {
    const GladGLContext *gl = &device->gl;
    GLenum format = attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT32F : GL_SRGB8_ALPHA8;
    GLuint buffer = orr_gl_create(device, ORR_GL_RENDERBUFFER);
    gl->BindRenderbuffer(GL_RENDERBUFFER, buffer);
    gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, target->width,
                                       target->height);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

static GLuint add_framebuffer(OrrDevice *device) {
    GLuint framebuffer = orr_gl_create(device, ORR_GL_FRAMEBUFFER);
    device->gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

static bool resize(OrrDevice *device, OrrTarget *target, int width, int height, int samples,
                   OrrError *err) {
    if (ORR_MAX(width, height) > device->max_picture_side)
        return ORR_FAIL(err, ORR_ERROR_LIMIT,
                        "a picture of %dx%d is over the graphics driver's limit of %d a side",
                        width, height, device->max_picture_side);
    orr_target_free(device, target);
    *target = (OrrTarget){.width = width, .height = height, .samples = samples};
    target->framebuffer = add_framebuffer(device);
    target->color = attach(device, target, GL_COLOR_ATTACHMENT0, 0);
    if (samples) {
        target->multisampled_framebuffer = add_framebuffer(device);
        target->multisampled_color = attach(device, target, GL_COLOR_ATTACHMENT0, samples);
    }
    target->depth = attach(device, target, GL_DEPTH_ATTACHMENT, samples);
    if (orr_device_check(device, err) &&
        device->gl.CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
        return true;
    orr_target_free(device, target);
    return ORR_FAIL(err, ORR_ERROR_LIMIT,
                    "the graphics driver has no room for a picture of %dx%d with MSAA %d", width,
                    height, samples);
}

static uint8_t to_byte(float value) {
    return (uint8_t)(ORR_CLAMP(value, 0.0F, 1.0F) * 255 + 0.5F);
}

static void clear(OrrDevice *device, OrrTarget *target, const float background[4]) {
    const GladGLContext *gl = &device->gl;
    float stored[3];
    for (int i = 0; i < 4; i++)
        target->background[i] = to_byte(background[i]);
    float alpha = (float)target->background[3] / 255;
    for (int i = 0; i < 3; i++) {
        float linear = orr_srgb_to_linear((float)target->background[i] / 255);
        stored[i] = (float)to_byte(orr_linear_to_srgb(linear * alpha)) / 255;
    }
    gl->Disable(GL_FRAMEBUFFER_SRGB); /* Drivers may round the curve their own way. */
    gl->DepthMask(GL_TRUE);
    gl->ClearColor(stored[0], stored[1], stored[2], alpha);
    gl->ClearDepth(0);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    gl->Enable(GL_FRAMEBUFFER_SRGB);
}

bool orr_target_begin(OrrDevice *device, OrrTarget *target, const OrrPicture *picture,
                      const float background[4], OrrError *err) {
    int samples = ORR_MIN(picture->msaa, device->max_samples);
    samples = samples > 1 ? samples : 0;
    bool fits = target->width == picture->width && target->height == picture->height &&
                target->samples == samples;
    if (!fits && !resize(device, target, picture->width, picture->height, samples, err))
        return false;
    device->gl.BindFramebuffer(GL_FRAMEBUFFER,
                               samples ? target->multisampled_framebuffer : target->framebuffer);
    device->gl.Viewport(0, 0, target->width, target->height);
    clear(device, target, background);
    return true;
}

static void copy(const GladGLContext *gl, const OrrTarget *target, GLuint from, GLuint to,
                 int top) {
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, from);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    gl->BlitFramebuffer(0, 0, target->width, target->height, 0, top - target->height, target->width,
                        top, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void orr_target_resolve(OrrDevice *device, OrrTarget *target) {
    if (target->samples)
        copy(&device->gl, target, target->multisampled_framebuffer, target->framebuffer,
             target->height);
}

void orr_target_present(OrrDevice *device, const OrrTarget *target, int window_width,
                        int window_height) {
    const GladGLContext *gl = &device->gl;
    gl->Disable(GL_FRAMEBUFFER_SRGB);
    if (window_width > target->width || window_height > target->height) {
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        gl->ClearBufferfv(GL_COLOR, 0, (const float[]){0, 0, 0, 1});
    }
    if (target->framebuffer) /* Premultiplied is over black. */
        copy(gl, target, target->framebuffer, 0, window_height);
}

static void straighten(const OrrTarget *target, uint8_t pixel[4]) {
    /* Whatever is drawn raises the alpha, so this is the background, whose colour premultiplying
     * may have rounded away. */
    if (pixel[3] <= target->background[3]) {
        memcpy(pixel, target->background, 4);
        return;
    }
    for (int i = 0; i < 3; i++) {
        float linear = orr_srgb_to_linear((float)pixel[i] / 255);
        pixel[i] = to_byte(orr_linear_to_srgb(linear * 255 / (float)pixel[3]));
    }
}

static void turn_upright(OrrImage *image) {
    size_t pitch = (size_t)image->width * 4;
    for (size_t y = 0; y < image->height / 2; y++) {
        uint8_t *top = image->pixels + y * pitch;
        uint8_t *bottom = image->pixels + (image->height - 1 - y) * pitch;
        for (size_t i = 0; i < pitch; i++) {
            uint8_t byte = top[i];
            top[i] = bottom[i];
            bottom[i] = byte;
        }
    }
}

bool orr_target_read(OrrDevice *device, const OrrTarget *target, OrrImage *out, OrrError *err) {
    const GladGLContext *gl = &device->gl;
    if (!target->framebuffer)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "no picture has been drawn");
    size_t count = (size_t)target->width * (size_t)target->height;
    OrrImage image = {(uint32_t)target->width, (uint32_t)target->height, orr_alloc(count, 4), NULL};
    gl->Disable(GL_FRAMEBUFFER_SRGB);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    gl->ReadPixels(0, 0, target->width, target->height, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels);
    if (!orr_device_check(device, err)) {
        orr_image_free(&image);
        return false;
    }
    turn_upright(&image);
    for (uint8_t *pixel = image.pixels; pixel < image.pixels + count * 4; pixel += 4) {
        if (target->background[3] == 255)
            pixel[3] = 255; /* Blending may have rounded it down. */
        else if (pixel[3] < 255)
            straighten(target, pixel);
    }
    *out = image;
    return true;
}

void orr_target_free(OrrDevice *device, OrrTarget *target) {
    orr_gl_delete(device, ORR_GL_FRAMEBUFFER, &target->framebuffer);
    orr_gl_delete(device, ORR_GL_FRAMEBUFFER, &target->multisampled_framebuffer);
    orr_gl_delete(device, ORR_GL_RENDERBUFFER, &target->color);
    orr_gl_delete(device, ORR_GL_RENDERBUFFER, &target->multisampled_color);
    orr_gl_delete(device, ORR_GL_RENDERBUFFER, &target->depth);
    *target = (OrrTarget){0};
}
