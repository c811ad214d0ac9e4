#include "core/hash.h"
#include "gpu/gl.h"
#include "platform/clock.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_INPUTS = 80,
    OUTPUTS = ORR_GPU_MAX_COLORS + 1, /* The last is the depth. */
    BUFFER_SIZE = 16384,              /* The largest block that OpenGL promises. */
};

struct OrrGpuWarmUp {
    OrrGpuDraw draw; /* Of its buffers, only whether it has each means anything. */
    bool is_encoded;
    OrrGpuTextureDesc outputs[OUTPUTS]; /* With no levels where there is none. */
    struct Input {
        char name[80];
        OrrGpuTextureDesc texture;
        OrrGpuSampler sampler;
    } inputs[MAX_INPUTS];
    size_t input_count;
};

/* Of its size, drivers care only whether each side is a power of two. */
static OrrGpuTextureDesc shrink(const OrrGpuTexture *texture) {
    OrrGpuTextureDesc desc = texture && texture->id ? texture->desc : (OrrGpuTextureDesc){0};
    desc.width = desc.width & (desc.width - 1) ? 3 : 4;
    desc.height = desc.height & (desc.height - 1) ? 3 : 4;
    desc.levels = ORR_MIN(desc.levels, 2);
    desc.layers = 1;
    return desc;
}

static const OrrGpuTexture *output_of(const OrrGpu *gpu, int index) {
    return index < ORR_GPU_MAX_COLORS ? gpu->pass.colors[index].texture : gpu->pass.depth.texture;
}

uint64_t orr_gpu_draw_key(const OrrGpu *gpu, const OrrGpuDraw *draw) {
    uint64_t key = draw->state.blend << 8 | draw->state.depth << 4 | draw->state.clamps_depth;
    for (int i = 0; i < OUTPUTS; i++) {
        OrrGpuTextureDesc desc = shrink(output_of(gpu, i));
        key = orr_hash_mix(key, (uint64_t)desc.samples << 8 | desc.format);
        if (gpu->info.is_software) /* What the pass reads is mostly of the same kind of size. */
            key = orr_hash_mix(key, (uint64_t)(desc.width << 4 | desc.height));
    }
    for (size_t i = 0; i < draw->inputs.count; i++) {
        const OrrGpuInput *input = &draw->inputs.items[i];
        OrrGpuTextureDesc desc = shrink(input->texture);
        if (!desc.levels || desc.type == ORR_GPU_TEXEL_BUFFER)
            continue;
        key = orr_hash_mix(key, (uint64_t)(desc.width << 8 | desc.height << 4 | desc.levels));
        key = orr_hash_bytes(key, &input->sampler, sizeof input->sampler);
    }
    return key;
}

static void add_inputs(OrrGpuWarmUp *warm_up, OrrGpuInputs inputs) {
    for (size_t i = 0;
         i < inputs.count && inputs.items[i].name && warm_up->input_count < MAX_INPUTS; i++) {
        struct Input *input = &warm_up->inputs[warm_up->input_count++];
        snprintf(input->name, sizeof input->name, "%s", inputs.items[i].name);
        input->texture = shrink(inputs.items[i].texture);
        input->sampler = inputs.items[i].sampler;
    }
}

OrrGpuWarmUp *orr_gpu_warm_up_create(const OrrGpu *gpu, const OrrGpuDraw *draw) {
    OrrGpuWarmUp *warm_up = orr_alloc(1, sizeof *warm_up);
    warm_up->draw = *draw;
    warm_up->is_encoded = gpu->pass.is_encoded;
    for (int i = 0; i < OUTPUTS; i++) {
        warm_up->outputs[i] = shrink(output_of(gpu, i));
        warm_up->outputs[i].width = warm_up->outputs[i].height = 4;
    }
    add_inputs(warm_up, draw->inputs);
    add_inputs(warm_up, (OrrGpuInputs){gpu->pass.inputs, ORR_GPU_MAX_PASS_INPUTS});
    add_inputs(warm_up, gpu->pass.shared);
    return warm_up;
}

size_t orr_gpu_warm_up_size(void) {
    return sizeof(OrrGpuWarmUp);
}

static const OrrGpuTexture *make(OrrGpu *gpu, OrrGpuTexture *texture, OrrGpuTextureDesc desc) {
    if (!desc.levels)
        return NULL;
    if (desc.type == ORR_GPU_TEXEL_BUFFER)
        orr_gpu_texel_buffer_stream(gpu, texture, desc.format, (const float[12]){0},
                                    sizeof(float[12]));
    else
        orr_gpu_texture_fit(gpu, texture, desc);
    return texture;
}

static void draw_nothing(OrrGpu *gpu, const OrrGpuWarmUp *warm_up, const OrrGpuProgram *program) {
    OrrGpuTexture textures[OUTPUTS + MAX_INPUTS] = {0};
    OrrGpuInput inputs[MAX_INPUTS];
    OrrGpuBuffer zeros = {0};
    void *bytes = orr_alloc(1, BUFFER_SIZE);
    orr_gpu_buffer_store(gpu, &zeros, bytes, BUFFER_SIZE);
    free(bytes);
    OrrGpuPassDesc pass = {"warming up", .shared = {inputs, warm_up->input_count},
                           .is_encoded = warm_up->is_encoded};
    for (int i = 0; i < OUTPUTS; i++)
        (i < ORR_GPU_MAX_COLORS ? &pass.colors[i] : &pass.depth)->texture =
            make(gpu, &textures[i], warm_up->outputs[i]);
    for (size_t i = 0; i < warm_up->input_count; i++) {
        const struct Input *input = &warm_up->inputs[i];
        inputs[i] = (OrrGpuInput){input->name, make(gpu, &textures[OUTPUTS + i], input->texture),
                                  input->sampler, &zeros};
    }
    const OrrGpuDraw *like = &warm_up->draw;
    OrrGpuDraw draw = {program,
                       like->state,
                       .counters = orr_gpu_info(gpu)->has_atomic_counters ? &zeros : NULL,
                       .primitive = like->primitive,
                       .indices = &zeros,
                       .count = 3};
    for (int i = 0; i < ORR_GPU_MAX_ATTRIBUTES; i++) {
        draw.attributes[i] = like->attributes[i];
        draw.attributes[i].buffer = like->attributes[i].buffer ? &zeros : NULL;
        draw.attributes[i].offset = 0;
    }
    orr_gpu_begin_pass(gpu, &pass);
    orr_gpu_draw(gpu, &draw);
    orr_gpu_finish(gpu);
    orr_gpu_check(gpu, &(OrrError){0}); /* The real draw will report it. */
    for (size_t i = 0; i < ORR_COUNT(textures); i++)
        orr_gpu_texture_free(gpu, &textures[i]);
    orr_gpu_buffer_free(gpu, &zeros);
}

void orr_gpu_warm_up(OrrGpu *gpu, const char *const sources[2], const OrrGpuWarmUp *warm_up) {
    /* A driver writes its cache on yet another thread, which gets time after a real compile. */
    const double real_seconds = 0.06, write_seconds = 0.04;
    double start = orr_clock_now();
    OrrGpuProgramDesc desc = {{sources[0], sources[1]}, true};
    OrrGpuProgram *program = orr_gpu_program_create(gpu, &desc, &(OrrGpuBuildLog){0});
    if (program && warm_up)
        draw_nothing(gpu, warm_up, program);
    orr_gpu_program_destroy(gpu, program);
    if (orr_clock_now() - start > real_seconds)
        orr_clock_sleep(write_seconds);
}
