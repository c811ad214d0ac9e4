/* Finds the files that a picker offers. */
#pragma once
#include "editor/thumbnails/thumbnails.h"

/* Zeroed is empty. */
typedef struct OrrShelves {
    ORR_ARRAY(char *) names[ORR_SHELF_COUNT];
    bool is_cut_short;
} OrrShelves;

void orr_shelves_scan(OrrShelves *shelves, const OrrRoots *roots, const char *scene_path);
void orr_shelves_free(OrrShelves *shelves);
