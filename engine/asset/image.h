/* Pictures in memory, and the files that they come from and go to. */
#pragma once
#include "core/error.h"
#include "core/memory.h"

enum { ORR_MAX_IMAGE_SIDE = 16384 };

/* Rows run from the top. Exactly one of `pixels` and `radiance` is set. */
typedef struct OrrImage {
    uint32_t width, height;
    uint8_t *pixels; /* RGBA, with straight alpha. */
    float *radiance; /* Linear RGB, finite and not negative. */
} OrrImage;

/* PNG, JPEG, TGA or BMP, into `pixels`. Sizes are checked before anything is decoded. The error
 * gives the cause and not the file. */
bool orr_image_decode(OrrBytes bytes, OrrImage *out, OrrError *err);
/* A Radiance .hdr file, into `radiance`. */
bool orr_image_decode_hdr(OrrBytes bytes, OrrImage *out, OrrError *err);
/* The error names the file. */
bool orr_image_write_png(const OrrImage *image, const char *path, OrrError *err);
size_t orr_image_size(const OrrImage *image); /* In bytes. */
void orr_image_free(OrrImage *image);
