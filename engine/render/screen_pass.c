#include "render/screen_pass.h"

#include <stdlib.h>

OrrScreenImage orr_screen_pass_add_image(OrrGpu *gpu, OrrScreenPass *pass, int width, int height,
                                         const uint8_t *pixels, bool has_mipmaps) {
    size_t index = 0;
    while (index < pass->images.count && pass->images.items[index].id)
        index++;
    if (index == pass->images.count)
        ORR_PUSH(pass->images, (OrrGpuTexture){0});
    OrrGpuTexture *texture = &pass->images.items[index];
    orr_gpu_texture_fit(gpu, texture,
                        (OrrGpuTextureDesc){"an image", ORR_GPU_2D, ORR_GPU_RGBA8, width, height,
                                            .levels = has_mipmaps ? 4 : 1});
    orr_gpu_texture_write(gpu, texture, (OrrGpuRegion){0}, pixels);
    if (has_mipmaps)
        orr_gpu_texture_make_mipmaps(gpu, texture);
    return (OrrScreenImage)index + 1;
}

static void draw_runs(OrrScreenPass *pass, OrrPrograms *programs, const OrrScreenDesc *desc) {
    const uint16_t stride = sizeof(OrrScreenVertex);
    OrrGpuInput image = {.name = "source"};
    OrrGpuDraw draw = {
        .program = orr_programs_get(programs, &(OrrVariant){.name = "overlay/screen"}),
        .state.blend = ORR_GPU_OVER,
        .inputs = {&image, 1},
        .attributes = {{&pass->vertices, offsetof(OrrScreenVertex, position), stride, 2},
                       {&pass->vertices, offsetof(OrrScreenVertex, uv), stride, 2},
                       {&pass->vertices, offsetof(OrrScreenVertex, color), stride}},
        .indices = &pass->indices,
        .has_short_indices = true};
    for (size_t i = 0; i < desc->run_count; i++) {
        const OrrScreenRun *run = &desc->runs[i];
        draw.scissor = (OrrGpuRect){run->left, desc->height - run->bottom, run->right - run->left,
                                    run->bottom - run->top};
        draw.first = run->first_index;
        draw.count = run->index_count;
        draw.base_vertex = run->first_vertex;
        image.texture = run->image ? &pass->images.items[run->image - 1] : NULL;
        if (draw.scissor.width > 0 && draw.scissor.height > 0)
            orr_gpu_draw(programs->gpu, &draw);
    }
}

void orr_screen_pass_draw(OrrScreenPass *pass, OrrPrograms *programs, const OrrGpuTexture *picture,
                          const OrrScreenDesc *desc) {
    OrrGpu *gpu = programs->gpu;
    const float size[2] = {(float)desc->width, (float)desc->height};
    OrrGpuPassDesc screen = {
        "the screen",
        {orr_target_prepare(gpu, &pass->target, desc->width, desc->height, true, desc->background)},
        .inputs = {{"screen_size", .numbers = size}},
        .is_encoded = true};
    orr_gpu_begin_pass(gpu, &screen);
    orr_gpu_copy(gpu, picture, &pass->target.color, desc->picture_left,
                 desc->height - desc->picture_top - picture->desc.height);
    orr_gpu_buffer_stream(gpu, &pass->vertices, desc->vertices,
                          desc->vertex_count * sizeof *desc->vertices);
    orr_gpu_buffer_stream(gpu, &pass->indices, desc->indices,
                          desc->index_count * sizeof *desc->indices);
    screen.colors[0].clears = false;
    orr_gpu_begin_pass(gpu, &screen);
    draw_runs(pass, programs, desc);
}

void orr_screen_pass_free(OrrGpu *gpu, OrrScreenPass *pass) {
    orr_gpu_texture_free(gpu, &pass->target.color);
    orr_gpu_buffer_free(gpu, &pass->vertices);
    orr_gpu_buffer_free(gpu, &pass->indices);
    for (size_t i = 0; i < pass->images.count; i++)
        orr_gpu_texture_free(gpu, &pass->images.items[i]);
    free(pass->images.items);
}
