/* Reading WebP files, with libwebp. */
#include "asset/image/formats.h"
#include "platform/library.h"

#include <string.h>
#include <webp/decode.h>

#define FUNCTIONS(X) X(WebPGetFeaturesInternal) X(WebPDecodeRGBAInto)

typedef struct Library {
    FUNCTIONS(ORR_LIBRARY_MEMBER)
} Library;

static bool matches(OrrBytes bytes) {
    return bytes.size >= 12 && !memcmp(bytes.data, "RIFF", 4) && !memcmp(bytes.data + 8, "WEBP", 4);
}

static bool measure(OrrBytes bytes, uint32_t size[2], OrrError *err) {
    Library webp;
    WebPBitstreamFeatures features;
    if (orr_little_endian(bytes.data + 4, 4) > bytes.size - 8)
        return ORR_IMAGE_CUT_OFF(err);
    if (!ORR_LIBRARY_BIND(&webp, FUNCTIONS, "webp", 7, err))
        return false;
    if (webp.WebPGetFeaturesInternal(bytes.data, bytes.size, &features, WEBP_DECODER_ABI_VERSION))
        return ORR_IMAGE_DAMAGED(err, "its WebP header is not valid");
    size[0] = (uint32_t)features.width;
    size[1] = (uint32_t)features.height;
    return !features.has_animation ||
           ORR_FAIL(err, ORR_ERROR_FORMAT, "it is an animation: save one frame of it");
}

static bool decode(OrrBytes bytes, const uint32_t size[2], OrrImage *out, OrrError *err) {
    Library webp;
    if (!ORR_LIBRARY_BIND(&webp, FUNCTIONS, "webp", 7, err))
        return false;
    *out = (OrrImage){size[0], size[1], orr_alloc((size_t)size[0] * size[1], 4)};
    if (webp.WebPDecodeRGBAInto(bytes.data, bytes.size, out->pixels, orr_image_size(out),
                                (int)size[0] * 4))
        return true;
    orr_image_free(out);
    return ORR_IMAGE_DAMAGED(err, "its WebP data cannot be decoded");
}

const OrrImageFormat orr_webp_format = {"WebP", matches, measure, decode};
