#include "asset/asset.h"
#include "asset/glsl.h"
#include "core/hash.h"

#include <stdlib.h>

uint64_t orr_asset_key(const OrrAssetKind *kind, const char *path_or_name) {
    return orr_hash_string((uintptr_t)kind, path_or_name);
}

OrrAsset *orr_asset_create(const OrrAssetKind *kind, const char *name) {
    OrrAsset *asset = orr_alloc(1, sizeof *asset);
    asset->kind = kind;
    asset->name = orr_strdup(name);
    asset->references = 1;
    return asset;
}

OrrAsset *orr_asset_copy_text(const OrrAsset *text, const char *path, const char *name) {
    OrrAsset *copy = orr_asset_create(ORR_ASSET_TEXT, name);
    copy->path = orr_strdup(path);
    copy->bytes = orr_bytes_copy(text->bytes);
    copy->size = text->size;
    copy->hash = text->hash;
    copy->is_optional = text->is_optional;
    return copy;
}

OrrAsset *orr_asset_retain(OrrAsset *asset) {
    asset->references++;
    return asset;
}

void orr_asset_release(OrrAsset *asset) {
    if (!asset || --asset->references > 0)
        return;
    if (asset->data)
        asset->kind->free_data(asset->data);
    orr_image_free(&asset->image);
    orr_geometry_free(&asset->geometry);
    if (asset->model)
        orr_model_free(asset->model);
    free(asset->model);
    for (size_t i = 0; i < asset->parts.count; i++) {
        if (asset->parts.items[i])
            asset->parts.items[i]->pins--;
        orr_asset_release(asset->parts.items[i]);
    }
    free(asset->parts.items);
    for (size_t i = 0; i < asset->named_files.count; i++) {
        free(asset->named_files.items[i].name);
        free(asset->named_files.items[i].path);
        orr_bytes_free(&asset->named_files.items[i].bytes);
    }
    free(asset->named_files.items);
    orr_strings_free(&asset->warnings);
    orr_bytes_free(&asset->bytes);
    orr_bytes_free(&asset->file);
    free(asset->bvh);
    orr_asset_release(asset->coarser);
    orr_asset_release(asset->finer);
    orr_asset_release(asset->geodesic);
    orr_glsl_destroy(asset->glsl);
    if (asset->document)
        asset->destroy_document(asset->document);
    free(asset->name);
    free(asset->path);
    free(asset);
}
