/* Pictures in memory, and the files that they come from and go to. */
#pragma once
#include "core/error.h"
#include "core/memory.h"

enum {
    ORR_MAX_IMAGE_SIDE = 16384,
    ORR_MAX_IMAGE_PIXELS = 16384 * 8192, /* 512 MB as `pixels`. */
};

/* Rows run from the top. Exactly one of `pixels` and `radiance` is set. */
typedef struct OrrImage {
    uint32_t width, height;
    uint8_t *pixels;  /* RGBA, with straight alpha. */
    float *radiance;  /* Linear RGB, finite and not negative. */
    const char *flaw; /* What was wrong with its file, and spoilt no pixel. Static, or NULL. */
} OrrImage;

/* PNG, JPEG, WebP, TGA or BMP, into `pixels`. Sizes are checked before anything is decoded. The
 * error gives the cause and not the file. */
bool orr_image_decode(OrrBytes bytes, OrrImage *out, OrrError *err);
/* Turns and mirrors a decoded image as the EXIF data of its `file` says, if that is a JPEG. Damaged
 * EXIF data counts as none. */
void orr_image_orient(OrrImage *image, OrrBytes file);
/* A Radiance .hdr file, into `radiance`. */
bool orr_image_decode_hdr(OrrBytes bytes, OrrImage *out, OrrError *err);
/* Replaces an OpenEXR file with a Radiance one. Any other is left as it is. */
bool orr_image_convert_exr(OrrBytes *file, size_t room, OrrError *err);
/* Reads all of a .hdr file and keeps nothing. If this passes, so will orr_image_decode_hdr. */
bool orr_image_check_hdr(OrrBytes bytes, OrrError *err);
/* The size of an image of any of these formats, from its header alone. */
bool orr_image_measure(OrrBytes bytes, uint32_t *width, uint32_t *height, OrrError *err);
/* Writes `pixels` as RGBA. The error names the file. */
bool orr_image_write_png(const OrrImage *image, const char *path, OrrError *err);
size_t orr_image_size(const OrrImage *image); /* In bytes. */
void orr_image_free(OrrImage *image);
