/* Finds the files that a picker offers. */
#pragma once
#include "editor/thumbnails/thumbnails.h"

/* Zeroed is empty. */
typedef struct OrrAssetLists {
    OrrStrings names[ORR_CATEGORY_COUNT];
    bool is_cut_short;
} OrrAssetLists;

void orr_asset_lists_scan(OrrAssetLists *lists, const OrrRoots *roots, const char *scene_path);
void orr_asset_lists_free(OrrAssetLists *lists);
