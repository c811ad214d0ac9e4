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
typedef enum OrrAssetShelf {
    ORR_SHELF_TEXTURES,
    ORR_SHELF_MESHES,
    ORR_SHELF_MODELS,
    ORR_SHELF_ENVIRONMENTS,
    ORR_SHELF_SHADERS,
    ORR_SHELF_SCRIPTS,
    ORR_SHELF_TEMPLATES,
    ORR_SHELF_OTHERS,
    ORR_SHELF_COUNT,
} OrrAssetShelf;

/* For a field of one of the asset types. */
OrrAssetShelf orr_shelf_of(OrrType type);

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
OrrCandidates orr_thumbnails_candidates(OrrThumbnails *thumbnails, OrrAssetShelf shelf);

/* A square image that lasts until the next orr_thumbnails_update. It is 0 until it has been made,
 * and for "none" and a shelf with no pictures. A file that cannot be read gets a placeholder. */
OrrScreenImage orr_thumbnails_get(OrrThumbnails *thumbnails, OrrAssetShelf shelf, const char *name);

/* Makes a few of those that were asked for since the last call, or whose files have changed. Call
 * it once a frame, before any widget. */
void orr_thumbnails_update(OrrThumbnails *thumbnails);
