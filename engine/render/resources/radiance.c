#include "render/resources/radiance.h"

#include <math.h>

enum { MANTISSA_BITS = 9, EXPONENT_BIAS = 15, MANTISSA_MAX = (1 << MANTISSA_BITS) - 1 };

static const float max_radiance = 1e9F;
static const float max_packed = 65408;

float orr_radiance_limit(OrrImage *image) {
    float peak = 0;
    for (size_t i = 0; i < (size_t)image->width * image->height * 3; i++) {
        image->radiance[i] = ORR_MIN(image->radiance[i], max_radiance);
        peak = ORR_MAX(peak, image->radiance[i]);
    }
    int exponent = 0; /* A power of two changes no mantissa. */
    frexpf(ORR_MAX(peak, 1e-20F) / max_packed, &exponent);
    return ldexpf(1, exponent);
}

uint32_t orr_radiance_pack(const float rgb[3], float scale) {
    float peak = ORR_MAX(ORR_MAX(rgb[0], rgb[1]), rgb[2]) / scale;
    int exponent = 0; /* Of the peak once it is rounded, which may carry. */
    frexpf(ORR_CLAMP(peak, 0x1p-16F, max_packed) * (1 + 0x1p-10F), &exponent);
    float factor = ldexpf(1, MANTISSA_BITS - exponent) / scale;
    uint32_t texel = (uint32_t)(exponent + EXPONENT_BIAS) << (3 * MANTISSA_BITS);
    for (int i = 0; i < 3; i++)
        texel |= (uint32_t)ORR_MIN(rgb[i] * factor + 0.5F, MANTISSA_MAX) << (i * MANTISSA_BITS);
    return texel;
}

void orr_radiance_sample(const OrrImage *image, const float direction[3], float rgb[3]) {
    const float *d = direction, pi = (float)ORR_PI;
    int width = (int)image->width, height = (int)image->height;
    float x = (0.5F + atan2f(d[2], d[0]) / (2 * pi)) * (float)width - 0.5F;
    float y = atan2f(sqrtf(d[0] * d[0] + d[2] * d[2]), d[1]) / pi * (float)height - 0.5F;
    int left = (int)(x + 1) - 1, top = (int)(y + 1) - 1;
    float across = ORR_MAX(x - (float)left, 0), down = ORR_MAX(y - (float)top, 0);
    rgb[0] = rgb[1] = rgb[2] = 0;
    for (int corner = 0; corner < 4; corner++) {
        size_t column = (size_t)((left + (corner & 1) + width) % width);
        size_t row = (size_t)ORR_CLAMP(top + (corner >> 1), 0, height - 1);
        float weight = (corner & 1 ? across : 1 - across) * (corner >> 1 ? down : 1 - down);
        for (int i = 0; i < 3; i++)
            rgb[i] += weight * image->radiance[(row * image->width + column) * 3 + i];
    }
}

static uint32_t pack_square(const OrrImage *image, size_t left, size_t top, size_t side,
                            float scale) {
    size_t right = ORR_MIN(left + side, image->width), bottom = ORR_MIN(top + side, image->height);
    float sum[3] = {0};
    for (size_t y = top; y < bottom; y++)
        for (size_t x = left; x < right; x++)
            for (int i = 0; i < 3; i++)
                sum[i] += image->radiance[(y * image->width + x) * 3 + i];
    return orr_radiance_pack(sum, scale * (float)((right - left) * (bottom - top)));
}

uint32_t *orr_radiance_pack_image(const OrrImage *image, uint32_t step, float scale) {
    size_t width = (image->width + step - 1) / step, height = (image->height + step - 1) / step;
    uint32_t *texels = orr_alloc(width * height, sizeof *texels);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            texels[y * width + x] = pack_square(image, x * step, y * step, step, scale);
    return texels;
}
