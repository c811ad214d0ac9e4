#include "render/target.h"
#include "core/math.h"
#include "core/memory.h"

#include <string.h>

static uint8_t to_byte(float value) {
    return (uint8_t)(ORR_CLAMP(value, 0.0F, 1.0F) * 255 + 0.5F);
}

OrrGpuOutput orr_target_prepare(OrrGpu *gpu, OrrRenderTarget *target, int width, int height,
                                bool is_encoded, const float background[4]) {
    OrrGpuTextureDesc desc = {"a picture", ORR_GPU_2D, is_encoded ? ORR_GPU_BGRA8 : ORR_GPU_SRGBA8,
                              width, height};
    orr_gpu_texture_fit(gpu, &target->color, desc);
    OrrGpuOutput output = {&target->color, .clears = true};
    for (int i = 0; i < 4; i++)
        target->background[i] = to_byte(background[i]);
    output.clear[3] = (float)target->background[3] / 255;
    for (int i = 0; i < 3; i++) {
        float linear = orr_srgb_to_linear((float)target->background[i] / 255);
        output.clear[i] = (float)to_byte(orr_linear_to_srgb(linear * output.clear[3])) / 255;
    }
    return output;
}

static void unpremultiply(const OrrRenderTarget *target, uint8_t pixel[4]) {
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
        for (size_t i = 0; i < pitch; i++)
            ORR_SWAP(top[i], bottom[i]);
    }
}

bool orr_target_read(OrrGpu *gpu, const OrrRenderTarget *target, OrrImage *out, OrrError *err) {
    const OrrGpuTextureDesc *size = &target->color.desc;
    if (!target->color.id)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "no picture has been drawn");
    size_t count = (size_t)size->width * (size_t)size->height;
    OrrImage image = {(uint32_t)size->width, (uint32_t)size->height, orr_alloc(count, 4), NULL};
    orr_gpu_texture_read(gpu, &target->color, image.pixels);
    if (!orr_gpu_check(gpu, err)) {
        orr_image_free(&image);
        return false;
    }
    turn_upright(&image);
    for (uint8_t *pixel = image.pixels; pixel < image.pixels + count * 4; pixel += 4) {
        if (target->background[3] == 255)
            pixel[3] = 255; /* Blending may have rounded it down. */
        else if (pixel[3] < 255)
            unpremultiply(target, pixel);
    }
    *out = image;
    return true;
}
