#include "asset/asset.h"

#include <stdlib.h>

OrrAsset *orr_asset_retain(OrrAsset *asset) {
    asset->references++;
    return asset;
}

void orr_asset_release(OrrAsset *asset) {
    if (!asset || --asset->references > 0)
        return;
    orr_image_free(&asset->image);
    orr_geometry_free(&asset->geometry);
    orr_bytes_free(&asset->bytes);
    free(asset->triangle_tree);
    free(asset->name);
    free(asset->path);
    free(asset);
}
