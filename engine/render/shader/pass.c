#include "render/shader/pass.h"

#include <assert.h>
#include <string.h>

void orr_frame_share(OrrFrame *frame, const char *name, const OrrGpuTexture *texture) {
    size_t i = 0;
    while (frame->inputs[i].name && strcmp(frame->inputs[i].name, name) != 0)
        i++;
    assert(i + 1 < ORR_MAX_FRAME_INPUTS);
    frame->inputs[i] = (OrrGpuInput){name, texture};
}

void orr_pass_begin(const OrrFrame *frame, OrrGpuPassDesc desc) {
    orr_gpu_buffer_stream(frame->gpu, frame->block_buffer, &frame->block, sizeof frame->block);
    desc.shared = (OrrGpuInputs){frame->inputs, ORR_MAX_FRAME_INPUTS};
    orr_gpu_begin_pass(frame->gpu, &desc);
}

void orr_pass_draw_full_screen(const OrrFrame *frame, OrrVariant shader, OrrGpuState state) {
    orr_gpu_draw(frame->gpu,
                 &(OrrGpuDraw){orr_programs_get(frame->programs, &shader), state, .count = 3});
}
