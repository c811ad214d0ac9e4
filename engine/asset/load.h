/* Private to asset/. Makes asset versions, each with one reference. */
#pragma once
#include "asset/asset.h"
#include "asset/files/roots.h"

/* Reads and decodes a file, into at most `room` bytes. `*out` is NULL if the file's hash is that
 * of `current`, which may be NULL. The error gives the cause alone. */
bool orr_asset_read(const OrrRoots *roots, const OrrAssetKind *kind, const char *path,
                    const char *name, const OrrAsset *current, size_t room, OrrAsset **out,
                    OrrError *err);

/* A text as if a file at `path` held it. */
OrrAsset *orr_asset_from_text(const char *path, const char *name, const char *text);

bool orr_asset_fits(size_t size, size_t room, OrrError *err);
