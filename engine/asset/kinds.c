/* The built-in kinds of asset. */
#include "asset/limits.h"
#include "asset/load.h"
#include "asset/text/plain_text.h"
#include "core/text.h"
#include "text/face.h"

#define SUFFIXES(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool decode_texture(OrrAsset *asset, OrrBytes *file, size_t room, OrrError *err) {
    uint32_t width, height;
    if (!orr_image_measure(*file, &width, &height, err) ||
        !orr_asset_fits((size_t)width * height * 4, room, err) ||
        !orr_image_decode(*file, &asset->image, err))
        return false;
    if (asset->image.flaw)
        ORR_PUSH(asset->warnings, orr_strdup(asset->image.flaw));
    orr_image_orient(&asset->image, *file);
    asset->size = orr_image_size(&asset->image);
    return true;
}

static bool decode_environment(OrrAsset *asset, OrrBytes *file, size_t room, OrrError *err) {
    if (!orr_image_convert_exr(file, room, err))
        return false;
    asset->bytes = *file;
    asset->size = file->size;
    *file = (OrrBytes){0};
    return orr_image_check_hdr(asset->bytes, err);
}

static bool decode_text(OrrAsset *asset, OrrBytes *file, ORR_UNUSED size_t room, OrrError *err) {
    bool ok = orr_plain_text_read(*file, &asset->bytes, err);
    asset->size = asset->bytes.size;
    return ok;
}

static bool decode_font(OrrAsset *asset, OrrBytes *file, ORR_UNUSED size_t room, OrrError *err) {
    asset->bytes = *file;
    asset->size = file->size;
    *file = (OrrBytes){0};
    return (asset->data = orr_face_open(asset->bytes, 0, asset->hash, err)) &&
           orr_face_check(asset->data, err);
}

static void close_font(void *face) {
    orr_face_close(face);
}

const OrrAssetKind orr_font_kind = {"font",
                                    SUFFIXES(".ttf", ".otf", ".ttc"),
                                    ORR_MAX_FONT_MB *ORR_MB,
                                    decode_font,
                                    close_font,
                                    .keeps_bytes = true,
                                    .stays_loaded = true,
                                    .affects_scripts = true};
const OrrAssetKind orr_texture_kind = {"texture",
                                       SUFFIXES(".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp"),
                                       .decode = decode_texture};
const OrrAssetKind orr_environment_kind = {"environment", SUFFIXES(".hdr", ".exr"),
                                           .decode = decode_environment};
const OrrAssetKind orr_text_kind = {"file", .max_file_size = ORR_MAX_TEXT_FILE,
                                    .decode = decode_text, .keeps_bytes = true,
                                    .affects_scripts = true};
const OrrAssetKind orr_mesh_kind = {"mesh", .affects_scripts = true};
const OrrAssetKind orr_model_kind = {"model", .affects_scripts = true};

bool orr_has_suffix(const char *name, const char *const *suffixes) {
    for (; suffixes && *suffixes; suffixes++)
        if (orr_ends_with_any_case(name, *suffixes))
            return true;
    return false;
}
