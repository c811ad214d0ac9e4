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
    OrrAssetShelf shelf;
    char *name;
    OrrText paths; /* Where its files were looked for, each with its NUL. */
    OrrScreenImage texture;
    bool is_current, is_wanted;
} Thumbnail;

struct OrrThumbnails {
    OrrStudio studio;
    OrrWatch *watch;
    OrrShelves shelves;
    double scanned_at, asked_at; /* 0: never. */
    ORR_ARRAY(Thumbnail) list;
    OrrMap places; /* In `list`, from 1. */
    Thumbnail *making;
};

OrrAssetShelf orr_shelf_of(OrrType type) {
    return type == ORR_TYPE_TEXTURE       ? ORR_SHELF_TEXTURES
           : type == ORR_TYPE_MESH        ? ORR_SHELF_MESHES
           : type == ORR_TYPE_ENVIRONMENT ? ORR_SHELF_ENVIRONMENTS
           : type == ORR_TYPE_SHADER      ? ORR_SHELF_SHADERS
                                          : ORR_SHELF_OTHERS;
}

static void watch_path(void *user, const char *path) {
    OrrThumbnails *thumbnails = user;
    orr_watch_add(thumbnails->watch, path);
    orr_text_add(&thumbnails->making->paths, path, strlen(path) + 1);
}

OrrThumbnails *orr_thumbnails_create(OrrEngine *engine) {
    OrrThumbnails *thumbnails = orr_alloc(1, sizeof *thumbnails);
    thumbnails->studio = (OrrStudio){.engine = engine, .on_look = watch_path, .user = thumbnails};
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
            *orr_map_at(&thumbnails->places, orr_hash_string(one->shelf, one->name)) = kept;
        } else {
            orr_renderer_remove_image(thumbnails->studio.engine->renderer, one->texture);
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
    orr_shelves_free(&thumbnails->shelves);
    orr_studio_free(&thumbnails->studio);
    orr_watch_destroy(thumbnails->watch);
    free(thumbnails);
}

static void scan(OrrThumbnails *thumbnails) {
    const OrrSimulation *simulation = thumbnails->studio.engine->simulation;
    OrrRoots roots = simulation->roots;
    roots.on_look = NULL; /* Else the scene would watch every file that is offered. */
    orr_shelves_scan(&thumbnails->shelves, &roots, simulation->scene_path.text);
    thumbnails->scanned_at = orr_clock_now();
}

OrrCandidates orr_thumbnails_candidates(OrrThumbnails *thumbnails, OrrAssetShelf shelf) {
    if (thumbnails->scanned_at == 0)
        scan(thumbnails);
    thumbnails->asked_at = orr_clock_now();
    const OrrShelves *shelves = &thumbnails->shelves;
    return (OrrCandidates){(const char *const *)shelves->names[shelf].items,
                           shelves->names[shelf].count, shelves->is_cut_short};
}

OrrScreenImage orr_thumbnails_get(OrrThumbnails *thumbnails, OrrAssetShelf shelf,
                                  const char *name) {
    if (shelf > ORR_SHELF_ENVIRONMENTS || !name[0] || strcmp(name, "none") == 0)
        return 0;
    uint64_t *place = orr_map_at(&thumbnails->places, orr_hash_string(shelf, name));
    if (!*place) {
        ORR_PUSH(thumbnails->list, (Thumbnail){.shelf = shelf, .name = orr_strdup(name)});
        *place = thumbnails->list.count;
    }
    Thumbnail *one = &thumbnails->list.items[*place - 1];
    one->is_wanted = true;
    return one->texture;
}

static void make(OrrThumbnails *thumbnails, Thumbnail *one) {
    OrrRenderer *renderer = thumbnails->studio.engine->renderer;
    thumbnails->making = one;
    orr_text_clear(&one->paths);
    OrrImage image = orr_studio_picture(&thumbnails->studio, one->shelf, one->name);
    orr_renderer_remove_image(renderer, one->texture);
    one->texture =
        orr_renderer_add_image(renderer, ORR_THUMBNAIL_SIDE, ORR_THUMBNAIL_SIDE, image.pixels);
    orr_renderer_smooth_image(renderer, one->texture);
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
