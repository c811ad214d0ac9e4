/* The render target of a picture: 8-bit sRGB, so that blending works in linear light, with
 * premultiplied alpha. */
#pragma once
#include "asset/image/image.h"
#include "gpu/gpu.h"

/* Zeroed is empty. */
typedef struct OrrRenderTarget {
    OrrGpuTexture color;
    uint8_t background[4]; /* As given, with straight alpha. */
} OrrRenderTarget;

/* Fits it to a size. If `is_encoded`, every pass that draws to it must be. Returns the output that
 * clears it to an sRGB colour. */
OrrGpuOutput orr_target_prepare(OrrGpu *gpu, OrrRenderTarget *target, int width, int height,
                                bool is_encoded, const float background[4]);
bool orr_target_read(OrrGpu *gpu, const OrrRenderTarget *target, OrrImage *out, OrrError *err);
