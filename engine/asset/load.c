#include "asset/load.h"
#include "asset/store.h"
#include "core/hash.h"

#include <string.h>

bool orr_asset_fits(size_t size, size_t room, OrrError *err) {
    return size <= room ||
           ORR_FAIL(err, ORR_ERROR_LIMIT, "textures and meshes would be over their limit of %zu MB",
                    ORR_MAX_ASSET_BYTES / ORR_MB);
}

bool orr_asset_read(const OrrRoots *roots, const OrrAssetKind *kind, const char *path,
                    const char *name, const OrrAsset *current, size_t room, OrrAsset **out,
                    OrrError *err) {
    OrrBytes file;
    *out = NULL;
    if (!orr_roots_read(roots, path, kind->max_file_size ? kind->max_file_size : ORR_MAX_ASSET_FILE,
                        &file, err))
        return false;
    bool ok = true;
    uint64_t hash = orr_hash_bytes(0, file.data, file.size);
    if (!current || current->hash != hash) {
        OrrAsset *asset = orr_asset_create(kind, name);
        asset->path = orr_strdup(path);
        asset->hash = hash;
        if (roots->keeps_files && !kind->keeps_bytes)
            asset->file = orr_bytes_copy(file);
        if ((ok = kind->decode(asset, &file, room, err) && orr_asset_fits(asset->size, room, err)))
            *out = asset;
        else
            orr_asset_release(asset);
    }
    orr_bytes_free(&file);
    return ok;
}

OrrAsset *orr_asset_from_text(const char *path, const char *name, const char *text) {
    OrrAsset *asset = orr_asset_create(ORR_ASSET_TEXT, name);
    asset->path = orr_strdup(path);
    asset->size = strlen(text);
    asset->bytes = (OrrBytes){(uint8_t *)orr_strdup(text), asset->size};
    asset->hash = orr_hash_bytes(0, text, asset->size);
    return asset;
}
