/* Environments as the GPU holds them: RGB9_E5 texels, times a scale that lets a sun of any
 * brightness fit. */
#pragma once
#include "asset/image/image.h"

/* Dims what is over a billion, so that sums of it stay finite. Returns the scale for the image. */
float orr_radiance_limit(OrrImage *image);
/* Packs `rgb` / `scale`. */
uint32_t orr_radiance_pack(const float rgb[3], float scale);

/* Reads an equirectangular image, with linear filtering, in a direction of any length. */
void orr_radiance_sample(const OrrImage *image, const float direction[3], float rgb[3]);
/* The whole image packed, each texel the mean of a square of `step` pixels a side, or of what is
 * left of one. The caller frees it. */
uint32_t *orr_radiance_pack_image(const OrrImage *image, uint32_t step, float scale);
