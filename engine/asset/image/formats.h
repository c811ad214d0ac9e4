/* What image.c knows of each file format. stb_image trusts its input too far: it fills in what a
 * cut file lacks, and some damage makes it overrun its tables. So a file reaches it only after the
 * checks here. Private to this module. */
#pragma once
#include "asset/image/byte_order.h"
#include "asset/image/image.h"

typedef struct OrrImageFormat {
    const char *name;
    bool (*matches)(OrrBytes bytes);
    /* Reads the header alone. */
    bool (*measure)(OrrBytes bytes, uint32_t size[2], OrrError *err);
    /* Given a measured file whose size is within the limits. NULL for an environment's format. */
    bool (*decode)(OrrBytes bytes, const uint32_t size[2], OrrImage *out, OrrError *err);
} OrrImageFormat;

extern const OrrImageFormat orr_png_format, orr_jpeg_format, orr_bmp_format, orr_tga_format,
    orr_webp_format, orr_radiance_format, orr_exr_format;

/* stb_image, for a file that has passed its format's checks. */
bool orr_image_decode_vetted(OrrBytes bytes, const char *format, OrrImage *out, OrrError *err);

/* The TIFF structure in a JPEG's EXIF segment, borrowed. Empty for any other file. */
OrrBytes orr_jpeg_exif(OrrBytes file);

bool orr_image_check_size(const uint32_t size[2], OrrError *err);

#define ORR_IMAGE_CUT_OFF(err) ORR_FAIL(err, ORR_ERROR_FORMAT, "the image is cut off")
#define ORR_IMAGE_DAMAGED(err, ...)                                                                \
    ORR_FAIL(err, ORR_ERROR_FORMAT, "the image is damaged: " __VA_ARGS__)
