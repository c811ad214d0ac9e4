#include "editor/thumbnails/thumbnails.h"
#include "core/hash.h"
#include "editor/thumbnails/preview.h"
#include "editor/thumbnails/scan.h"
#include "platform/clock.h"

#include <stdlib.h>
#include <string.h>

/* In seconds. A frame starts no more pictures once it has spent its allowance. */
#define FRAME_ALLOWANCE 0.006
#define RESCAN_PERIOD 2.0

enum { MOST_KEPT = 512 }; /* 44 MB. Beyond that, those that are not on show are dropped. */

typedef struct Thumbnail {
    OrrAssetCategory category;
    char *name;
    OrrText paths; /* Where its files were looked for, each with its NUL. */
    OrrScreenImage texture;
    bool is_current, is_wanted;
} Thumbnail;

struct OrrThumbnails {
    OrrPreviewRenderer preview;
    OrrWatch *watch;
    OrrAssetLists lists;
    double scanned_at, asked_at; /* 0: never. */
    ORR_ARRAY(Thumbnail) list;
    OrrMap places; /* In `list`, from 1. */
    Thumbnail *making;
};

OrrAssetCategory orr_category_of(OrrType type) {
    return type == ORR_TYPE_TEXTURE       ? ORR_CATEGORY_TEXTURES
           : type == ORR_TYPE_MESH        ? ORR_CATEGORY_MESHES
           : type == ORR_TYPE_ENVIRONMENT ? ORR_CATEGORY_ENVIRONMENTS
           : type == ORR_TYPE_SHADER      ? ORR_CATEGORY_SHADERS
                                          : ORR_CATEGORY_OTHERS;
}

static void watch_path(void *user, const char *path) {
    OrrThumbnails *thumbnails = user;
    orr_watch_add(thumbnails->watch, path);
    orr_text_add(&thumbnails->making->paths, path, strlen(path) + 1);
}

OrrThumbnails *orr_thumbnails_create(OrrEngine *engine) {
    OrrThumbnails *thumbnails = orr_alloc(1, sizeof *thumbnails);
    thumbnails->preview =
        (OrrPreviewRenderer){.engine = engine, .on_look = watch_path, .user = thumbnails};
    thumbnails->watch = orr_watch_create();
    return thumbnails;
}

/* With `all` false, it keeps those that are wanted. */
static void drop(OrrThumbnails *thumbnails, bool all) {
    size_t kept = 0;
    orr_map_clear(&thumbnails->places);
    for (size_t i = 0; i < thumbnails->list.count; i++) {
        Thumbnail *one = &thumbnails->list.items[i];
        if (one->is_wanted && !all) {
            thumbnails->list.items[kept++] = *one;
            *orr_map_at(&thumbnails->places, orr_hash_string(one->category, one->name)) = kept;
        } else {
            orr_renderer_remove_image(thumbnails->preview.engine->renderer, one->texture);
            orr_text_free(&one->paths);
            free(one->name);
        }
    }
    thumbnails->list.count = kept;
}

void orr_thumbnails_destroy(OrrThumbnails *thumbnails) {
    if (!thumbnails)
        return;
    drop(thumbnails, true);
    free(thumbnails->list.items);
    orr_map_free(&thumbnails->places);
    orr_asset_lists_free(&thumbnails->lists);
    orr_preview_free(&thumbnails->preview);
    orr_watch_destroy(thumbnails->watch);
    free(thumbnails);
}

static void scan(OrrThumbnails *thumbnails) {
    const OrrSimulation *simulation = thumbnails->preview.engine->simulation;
    OrrRoots roots = simulation->roots;
    roots.on_look = NULL; /* Else the scene would watch every file that is offered. */
    orr_asset_lists_scan(&thumbnails->lists, &roots, simulation->scene_path.text);
    thumbnails->scanned_at = orr_clock_now();
}

OrrCandidates orr_thumbnails_candidates(OrrThumbnails *thumbnails, OrrAssetCategory category) {
    if (thumbnails->scanned_at == 0)
        scan(thumbnails);
    thumbnails->asked_at = orr_clock_now();
    const OrrAssetLists *lists = &thumbnails->lists;
    return (OrrCandidates){(const char *const *)lists->names[category].items,
                           lists->names[category].count, lists->is_cut_short};
}

OrrScreenImage orr_thumbnails_get(OrrThumbnails *thumbnails, OrrAssetCategory category,
                                  const char *name) {
    if (category > ORR_CATEGORY_ENVIRONMENTS || !name[0] || strcmp(name, "none") == 0)
        return 0;
    uint64_t *place = orr_map_at(&thumbnails->places, orr_hash_string(category, name));
    if (!*place) {
        ORR_PUSH(thumbnails->list, (Thumbnail){.category = category, .name = orr_strdup(name)});
        *place = thumbnails->list.count;
    }
    Thumbnail *one = &thumbnails->list.items[*place - 1];
    one->is_wanted = true;
    return one->texture;
}

static void make(OrrThumbnails *thumbnails, Thumbnail *one) {
    OrrRenderer *renderer = thumbnails->preview.engine->renderer;
    thumbnails->making = one;
    orr_text_clear(&one->paths);
    OrrImage image = orr_preview_picture(&thumbnails->preview, one->category, one->name);
    orr_renderer_remove_image(renderer, one->texture);
    one->texture = orr_renderer_add_image(renderer, ORR_THUMBNAIL_SIDE, ORR_THUMBNAIL_SIDE,
                                          image.pixels, true);
    one->is_current = true;
    orr_image_free(&image);
}

static void notice_changes(OrrThumbnails *thumbnails) {
    for (size_t i = 0; i < thumbnails->list.count; i++) {
        Thumbnail *one = &thumbnails->list.items[i];
        for (size_t at = 0; at < one->paths.length; at += strlen(one->paths.data + at) + 1)
            one->is_current &= !orr_watch_has_changed(thumbnails->watch, one->paths.data + at);
    }
    orr_watch_accept(thumbnails->watch);
}

void orr_thumbnails_update(OrrThumbnails *thumbnails) {
    double start = orr_clock_now();
    if (thumbnails->asked_at > thumbnails->scanned_at + RESCAN_PERIOD)
        scan(thumbnails);
    if (orr_watch_poll(thumbnails->watch, start))
        notice_changes(thumbnails);
    if (thumbnails->list.count > MOST_KEPT)
        drop(thumbnails, false);
    for (size_t i = 0, made = 0; i < thumbnails->list.count; i++) {
        Thumbnail *one = &thumbnails->list.items[i];
        if (one->is_wanted && !one->is_current &&
            (made++ == 0 || orr_clock_now() < start + FRAME_ALLOWANCE))
            make(thumbnails, one);
        one->is_wanted = false;
    }
}
