/* Makes the picture of one asset, with a store, a world and a view of its own. */
#pragma once
#include "editor/thumbnails/thumbnails.h"

/* Set the first three, and leave the rest zero. It must not move once it has been used. */
typedef struct OrrPreviewRenderer {
    const OrrEngine *engine;
    void (*on_look)(void *user, const char *path); /* As in OrrRoots. */
    void *user;
    OrrRoots roots;
    OrrAssets *assets;
    OrrWorld *world;
    OrrRenderView *view;
} OrrPreviewRenderer;

/* A square of ORR_THUMBNAIL_SIDE, which the caller frees: the asset's picture, or a placeholder. */
OrrImage orr_preview_picture(OrrPreviewRenderer *preview, OrrAssetCategory category,
                             const char *name);
void orr_preview_free(OrrPreviewRenderer *preview);
