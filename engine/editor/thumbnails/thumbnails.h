/* What an asset picker offers, and a small picture of each. Files are read aside from the
 * simulation, which never learns of it. Every call needs the engine's OpenGL context. */
#pragma once
#include "render/screen.h"
#include "runtime/engine.h"

enum {
    ORR_THUMBNAIL_SIDE = 128,
    /* A scan of one folder, with those inside it, stops at either of these. */
    ORR_MOST_SCANNED_NAMES = 20000,
    ORR_DEEPEST_SCAN = 8,
};

/* The last three have no pictures. */
typedef enum OrrAssetCategory {
    ORR_CATEGORY_TEXTURES,
    ORR_CATEGORY_MESHES,
    ORR_CATEGORY_MODELS,
    ORR_CATEGORY_ENVIRONMENTS,
    ORR_CATEGORY_SHADERS,
    ORR_CATEGORY_SCRIPTS,
    ORR_CATEGORY_TEMPLATES,
    ORR_CATEGORY_OTHERS,
    ORR_CATEGORY_COUNT,
} OrrAssetCategory;

/* For a field of one of the asset types. */
OrrAssetCategory orr_category_of(OrrType type);

typedef struct OrrCandidates {
    /* As a field takes them: the built-in ones, then the scene's files, then the engine's. */
    const char *const *names;
    size_t count;
    bool is_cut_short; /* The scan met one of its limits. */
} OrrCandidates;

typedef struct OrrThumbnails OrrThumbnails;

OrrThumbnails *orr_thumbnails_create(OrrEngine *engine);
void orr_thumbnails_destroy(OrrThumbnails *thumbnails);

/* Cheap enough for every frame. The names last until the next orr_thumbnails_update. */
OrrCandidates orr_thumbnails_candidates(OrrThumbnails *thumbnails, OrrAssetCategory category);

/* A square image that lasts until the next orr_thumbnails_update. It is 0 until it has been made,
 * and for "none" and a category with no pictures. A file that cannot be read gets a placeholder. */
OrrScreenImage orr_thumbnails_get(OrrThumbnails *thumbnails, OrrAssetCategory category,
                                  const char *name);

/* Makes a few of those that were asked for since the last call, or whose files have changed. Call
 * it once a frame, before any widget. */
void orr_thumbnails_update(OrrThumbnails *thumbnails);
