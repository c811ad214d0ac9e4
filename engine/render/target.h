/* The render target of a picture: 8-bit sRGB, so that blending and antialiasing work in linear
 * light, with premultiplied alpha, and a float depth that is 1 at the near plane and 0 at the far.
 */
#pragma once
#include "asset/image/image.h"
#include "gpu/gpu.h"

/* Zeroed is empty. */
typedef struct OrrRenderTarget {
    OrrGpuTexture color;        /* The finished picture. */
    OrrGpuTexture multisampled; /* Empty without MSAA. */
    OrrGpuTexture depth;
    uint8_t background[4]; /* As given, with straight alpha. */
} OrrRenderTarget;

/* Fits its colour to a size and a number of samples. Returns the output that clears it to an sRGB
 * colour. */
OrrGpuOutput orr_target_prepare(OrrGpu *gpu, OrrRenderTarget *target, int width, int height,
                                int samples, const float background[4]);
bool orr_target_read(OrrGpu *gpu, const OrrRenderTarget *target, OrrImage *out, OrrError *err);
void orr_target_free(OrrGpu *gpu, OrrRenderTarget *target);
