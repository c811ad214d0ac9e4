/* The assets that a simulation names, by id. Which version an id stands for is part of the
 * simulation, so it lives in an arena; the versions themselves are outside. */
#pragma once
#include "asset/asset.h"
#include "asset/primitives.h"
#include "core/arena.h"
#include "platform/roots.h"
#include "reflect/value.h"

/* Built-in assets have fixed ids, and are made when first asked for. */
#define ORR_PRIMITIVE_ASSET(primitive) ((OrrAssetId)(primitive) + 1)
#define ORR_DEFAULT_ENVIRONMENT ORR_PRIMITIVE_ASSET(ORR_PRIMITIVE_COUNT)

typedef struct OrrAssets OrrAssets;

/* The version that an id stands for now, borrowed. NULL for 0, and for a built-in asset whose file
 * is missing, which is logged once. Not for use from the job pool's threads. */
OrrAsset *orr_assets_get(OrrAssets *assets, OrrAssetId id);
