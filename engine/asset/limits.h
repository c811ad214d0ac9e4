/* The limits on assets. */
#pragma once
#include "core/base.h"

#define ORR_MAX_ASSETS 1000000
#define ORR_MAX_ASSET_BYTES (2048 * ORR_MB) /* All together, decoded. */
#define ORR_MAX_ASSET_FILE (512 * ORR_MB)
#define ORR_MAX_TEXT_FILE (64 * ORR_MB)
