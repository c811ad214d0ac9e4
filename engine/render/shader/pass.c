#include "render/shader/pass.h"

#include <assert.h>
#include <string.h>

OrrGpuInput *orr_frame_find(OrrFrame *frame, const char *name) {
    size_t i = 0;
    while (frame->inputs[i].name && strcmp(frame->inputs[i].name, name) != 0)
        i++;
    assert(i + 1 < ORR_MAX_FRAME_INPUTS);
    return &frame->inputs[i];
}

void orr_frame_share(OrrFrame *frame, const char *name, const OrrGpuTexture *texture) {
    *orr_frame_find(frame, name) = (OrrGpuInput){name, texture};
}

void orr_pass_begin(const OrrFrame *frame, OrrGpuPassDesc desc) {
    orr_gpu_buffer_stream(frame->gpu, frame->block_buffer, &frame->block, sizeof frame->block);
    desc.shared = (OrrGpuInputs){frame->inputs, ORR_MAX_FRAME_INPUTS};
    orr_gpu_begin_pass(frame->gpu, &desc);
}

void orr_pass_draw_full_screen(const OrrFrame *frame, OrrVariant shader, OrrGpuState state) {
    orr_pass_draw(frame, shader, (OrrGpuDraw){.state = state, .count = 3});
}

void orr_pass_draw(const OrrFrame *frame, OrrVariant shader, OrrGpuDraw draw) {
    if (frame->background &&
        !orr_background_has_shader(frame->background, frame->programs, &shader, NULL, &draw,
                                   frame->is_trial ? frame->patience : ORR_WAITS))
        return;
    draw.program = orr_pass_program(frame, &shader, &draw);
    orr_gpu_draw(frame->gpu, &draw);
}

bool orr_pass_has_shader(const OrrFrame *frame, const OrrVariant *variant, const OrrGlsl *user,
                         const OrrGpuDraw *draw) {
    return !frame->background || orr_background_has_shader(frame->background, frame->programs,
                                                           variant, user, draw, frame->patience);
}

const OrrGpuProgram *orr_pass_program(const OrrFrame *frame, const OrrVariant *variant,
                                      const OrrGpuDraw *draw) {
    return frame->background ? orr_programs_get_copy(frame->programs, *variant, draw)
                             : orr_programs_get(frame->programs, variant);
}
