/* Measuring OpenEXR files. asset/convert/decode_exr.cpp decodes them. */
#include "asset/convert/convert.h"
#include "asset/image/formats.h"

#include <string.h>

static bool matches(OrrBytes bytes) {
    return bytes.size >= 8 && memcmp(bytes.data, "v/1\1", 4) == 0;
}

/* The header is a list of attributes: a name, a type, a size and a value. */
static bool measure(OrrBytes bytes, uint32_t size[2], OrrError *err) {
    const uint8_t *end = bytes.data + bytes.size;
    for (const uint8_t *name = bytes.data + 8; name < end && *name;) {
        const uint8_t *type = memchr(name, 0, (size_t)(end - name));
        const uint8_t *value = type ? memchr(type + 1, 0, (size_t)(end - type - 1)) : NULL;
        if (!value || end - value < 5 ||
            orr_little_endian(value + 1, 4) > (size_t)(end - value - 5))
            return ORR_IMAGE_CUT_OFF(err);
        size_t length = orr_little_endian(value + 1, 4);
        value += 5;
        if (strcmp((const char *)name, "dataWindow") == 0 && length == 16) {
            for (size_t i = 0; i < 2; i++)
                size[i] = orr_little_endian(value + 8 + 4 * i, 4) -
                          orr_little_endian(value + 4 * i, 4) + 1;
            return true;
        }
        name = value + length;
    }
    return ORR_IMAGE_DAMAGED(err, "its OpenEXR header gives no size");
}

const OrrImageFormat orr_exr_format = {"an OpenEXR", matches, measure, NULL};

bool orr_image_convert_exr(OrrBytes *file, size_t room, OrrError *err) {
    static const OrrConverter converter = {"decode-exr", .cache_version = 1};
    enum { HEADER_SIZE = 128 };
    uint32_t size[2];
    OrrBytes radiance;
    if (!matches(*file))
        return true;
    if (!measure(*file, size, err) || !orr_image_check_size(size, err))
        return false;
    size_t most = (size_t)size[0] * size[1] * 4 + HEADER_SIZE;
    if (most > room)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "there is no room for its %zu MB", most / ORR_MB);
    if (!orr_convert(&converter, *file, ".exr", most, &radiance, err))
        return false;
    orr_bytes_free(file);
    *file = radiance;
    return true;
}
