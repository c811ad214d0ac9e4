/* Textures and meshes that scripts computed, and that so have no file to send. */
#pragma once
#include "asset/store.h"

OrrBytes orr_generated_pack(const OrrAsset *asset);
/* Checks the contents, and adds them to the store, where they get the name that they had. */
bool orr_generated_unpack(OrrAssets *assets, const OrrAssetKind *kind, OrrBytes packed,
                          OrrAssetId *out, OrrError *err);
