#include "render/bloom.h"

enum { SMALLEST_SIDE = 8 };

/* So the widest glow is about the same share of a picture of any size. */
static int count_levels(const OrrPicture *picture) {
    int count = 2;
    while (count < ORR_MAX_BLOOM_LEVELS &&
           ORR_MIN(picture->width, picture->height) >> count >= SMALLEST_SIDE)
        count++;
    return count;
}

bool orr_bloom_prepare(OrrBloom *bloom, const OrrFrame *frame, OrrError *err) {
    OrrCanvasDesc desc = {GL_RGBA16F, frame->picture->width, frame->picture->height, 1};
    if (bloom->levels[0].desc.width != desc.width || bloom->levels[0].desc.height != desc.height)
        orr_bloom_free(frame->device, bloom);
    for (int i = 0; i < count_levels(frame->picture); i++) {
        if (!orr_canvas_fit(frame->device, &bloom->levels[i], desc, err))
            return false;
        desc.width = (desc.width + 1) / 2;
        desc.height = (desc.height + 1) / 2;
    }
    return true;
}

void orr_bloom_begin(OrrDevice *device, OrrBloom *bloom, const OrrTarget *target) {
    const GladGLContext *gl = &device->gl;
    if (!bloom->glare || bloom->samples != target->samples) {
        orr_gl_delete(device, ORR_GL_RENDERBUFFER, &bloom->glare);
        bloom->glare = orr_gl_create(device, ORR_GL_RENDERBUFFER);
        bloom->samples = target->samples;
        gl->BindRenderbuffer(GL_RENDERBUFFER, bloom->glare);
        gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, target->samples, GL_RGBA16F,
                                           target->width, target->height);
    }
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_RENDERBUFFER,
                                bloom->glare);
    gl->DrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    gl->ClearBufferfv(GL_COLOR, 1, (float[4]){0});
}

void orr_bloom_end(OrrDevice *device, const OrrBloom *bloom, const OrrTarget *target) {
    const GladGLContext *gl = &device->gl;
    GLuint drawn = target->samples ? target->multisampled_framebuffer : target->framebuffer;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, drawn);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, bloom->levels[0].framebuffer);
    gl->ReadBuffer(GL_COLOR_ATTACHMENT1);
    gl->BlitFramebuffer(0, 0, target->width, target->height, 0, 0, target->width, target->height,
                        GL_COLOR_BUFFER_BIT, GL_NEAREST);
    gl->BindFramebuffer(GL_FRAMEBUFFER, drawn);
    gl->ReadBuffer(GL_COLOR_ATTACHMENT0);
    gl->DrawBuffer(GL_COLOR_ATTACHMENT0);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_RENDERBUFFER, 0);
}

static bool blur(const OrrBloom *bloom, const OrrFrame *frame, int from, int to, OrrError *err) {
    orr_canvas_begin(frame->device, &bloom->levels[to]);
    return orr_canvas_spread(&bloom->levels[from], frame, ORR_UNIT_IMAGE, ORR_SHADER_BLOOM, 0, err);
}

bool orr_bloom_spread(const OrrBloom *bloom, const OrrFrame *frame, const OrrTarget *target,
                      OrrError *err) {
    const GladGLContext *gl = &frame->device->gl;
    int count = count_levels(frame->picture);
    gl->Disable(GL_BLEND);
    for (int i = 1; i < count; i++)
        if (!blur(bloom, frame, i - 1, i, err))
            return false;

    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    for (int i = count - 2; i >= 1; i--) { /* Each level ends with an equal share. */
        gl->BlendColor(0, 0, 0, 1 - 1 / (float)(count - i));
        if (!blur(bloom, frame, i + 1, i, err))
            return false;
    }

    /* A screen blend never clips, and keeps colours premultiplied. */
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    gl->Viewport(0, 0, target->width, target->height);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_COLOR);
    return orr_canvas_spread(&bloom->levels[1], frame, ORR_UNIT_IMAGE, ORR_SHADER_BLOOM,
                             ORR_FEATURE(LAST_STEP), err);
}

void orr_bloom_free(OrrDevice *device, OrrBloom *bloom) {
    orr_gl_delete(device, ORR_GL_RENDERBUFFER, &bloom->glare);
    for (int i = 0; i < ORR_MAX_BLOOM_LEVELS; i++)
        orr_canvas_free(device, &bloom->levels[i]);
}
