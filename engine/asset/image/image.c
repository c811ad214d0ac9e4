#include "asset/image/image.h"
#include "asset/image/formats.h"

#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

/* TGA has no signature, so it comes last. */
static const OrrImageFormat *const formats[] = {
    &orr_png_format, &orr_jpeg_format,     &orr_bmp_format, &orr_webp_format,
    &orr_exr_format, &orr_radiance_format, &orr_tga_format};

/* What a file that we do not read seems to be. */
static const char *other_kind(OrrBytes bytes) {
    static const struct {
        size_t offset;
        const char *signature, *kind;
    } kinds[] = {
        {0, "GIF8", "a GIF"},
        {0, "II*", "a TIFF"},
        {0, "8BPS", "a Photoshop"},
        {0, "DDS ", "a DDS"},
        {1, "KTX ", "a KTX"},
        {4, "ftypavif", "an AVIF"},
        {4, "ftypheic", "a HEIC"},
        {0, "<svg", "an SVG"},
        {0, "version https://git-lfs", "a Git LFS pointer"},
    };
    for (size_t i = 0; i < ORR_COUNT(kinds); i++) {
        size_t length = strlen(kinds[i].signature);
        if (bytes.size >= kinds[i].offset + length &&
            memcmp(bytes.data + kinds[i].offset, kinds[i].signature, length) == 0)
            return kinds[i].kind;
    }
    return NULL;
}

static const OrrImageFormat *find_format(OrrBytes bytes, OrrError *err) {
    for (size_t i = 0; i < ORR_COUNT(formats); i++)
        if (formats[i]->matches(bytes))
            return formats[i];
    const char *kind = other_kind(bytes);
    orr_error_set(err, ORR_ERROR_FORMAT, "not a PNG, JPEG, WebP, TGA or BMP image");
    if (bytes.size == 0)
        orr_error_append(err, ": the file is empty");
    else if (kind)
        orr_error_append(err, ": it is %s file", kind);
    return NULL;
}

bool orr_image_check_size(const uint32_t size[2], OrrError *err) {
    if (size[0] == 0 || size[1] == 0)
        return ORR_IMAGE_DAMAGED(err, "it is %ux%u pixels", size[0], size[1]);
    if (size[0] > ORR_MAX_IMAGE_SIDE || size[1] > ORR_MAX_IMAGE_SIDE ||
        size[0] * size[1] > ORR_MAX_IMAGE_PIXELS)
        return ORR_FAIL(err, ORR_ERROR_LIMIT,
                        "the image is too large: %ux%u pixels is over the limit of %d a side and "
                        "%d million in all",
                        size[0], size[1], ORR_MAX_IMAGE_SIDE, ORR_MAX_IMAGE_PIXELS / 1000000);
    return true;
}

bool orr_image_measure(OrrBytes bytes, uint32_t *width, uint32_t *height, OrrError *err) {
    const OrrImageFormat *format = find_format(bytes, err);
    uint32_t size[2];
    if (!format || !format->measure(bytes, size, err) || !orr_image_check_size(size, err))
        return false;
    *width = size[0];
    *height = size[1];
    return true;
}

bool orr_image_decode_vetted(OrrBytes bytes, const char *format, OrrImage *out, OrrError *err) {
    if (bytes.size > INT_MAX)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the file is over the limit of 2048 MB");
    int width = 0, height = 0, channels = 0;
    uint8_t *pixels = stbi_load_from_memory(bytes.data, (int)bytes.size, &width, &height, &channels,
                                            STBI_rgb_alpha);
    if (pixels) {
        *out = (OrrImage){(uint32_t)width, (uint32_t)height, .pixels = pixels};
        return true;
    }
    const char *reason = stbi_failure_reason();
    if (reason && strcmp(reason, "outofmem") == 0)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "there is not enough memory for the image");
    return ORR_IMAGE_DAMAGED(err, "its %s data cannot be decoded", format);
}

bool orr_image_decode(OrrBytes bytes, OrrImage *out, OrrError *err) {
    const OrrImageFormat *format = find_format(bytes, err);
    if (!format)
        return false;
    if (!format->decode)
        return ORR_FAIL(
            err, ORR_ERROR_FORMAT,
            "not a PNG, JPEG, WebP, TGA or BMP image: it is %s file, for an environment",
            format->name);
    uint32_t size[2];
    return format->measure(bytes, size, err) && orr_image_check_size(size, err) &&
           format->decode(bytes, size, out, err);
}

size_t orr_image_size(const OrrImage *image) {
    return (size_t)image->width * image->height * (image->radiance ? 3 * sizeof(float) : 4);
}

void orr_image_free(OrrImage *image) {
    free(image->pixels);
    free(image->radiance);
    *image = (OrrImage){0};
}
