/* Smaller copies of an image. Drivers' own differ in whether they average sRGB in linear light, and
 * in what they drop from an odd size. */
#pragma once
#include "asset/image/image.h"
#include "core/jobs.h"
#include "render/resources/srgb.h"

/* The next mipmap level: each side halved, rounding down to at least 1, and each pixel the mean of
 * the area that it covers. `srgb` is NULL for linear data. The caller frees the result. */
OrrImage orr_mipmap_halve(const OrrImage *image, const OrrSrgbTables *srgb, OrrJobs *jobs);
/* A copy of an sRGB image with its light multiplied by its alpha, or an empty one if it is opaque.
 * `*solid_alpha` is as for orr_cache_premultiplied. */
OrrImage orr_mipmap_premultiply(const OrrImage *image, const OrrSrgbTables *srgb,
                                float *solid_alpha);
