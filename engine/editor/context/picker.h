/* A pop-up list with a search box: of assets, entities, components, or things to create. */
#pragma once
#include "core/memory.h"
#include "editor/thumbnails/thumbnails.h"
#include "editor/widgets/widgets.h"

enum { ORR_MOST_PICKS = 500 }; /* In the list at once. Searching reaches the rest. */

typedef struct OrrPick {
    char *name;
    const char *doc; /* NULL, or static. */
    OrrIcon icon;
    bool has_thumbnail;
    OrrAssetCategory category;
    OrrEntity entity;
} OrrPick;

/* Zeroed but for `thumbnails`, it is closed. One is open at a time. */
typedef struct OrrPicker {
    OrrThumbnails *thumbnails;
    char query[ORR_LONGEST_TYPED];
    uint64_t filled_for; /* A hash of the query. */
    bool is_new, is_cut_short;
    ORR_ARRAY(OrrPick) picks;
    OrrPick typed;
} OrrPicker;

typedef struct OrrPickerDesc {
    OrrUiId id;
    /* Offers everything, when the list opens and when the search changes. */
    void (*fill)(OrrPicker *picker, const void *user);
    const void *user;
    bool is_compact; /* Its rows stay small, though some have thumbnails. */
} OrrPickerDesc;

void orr_picker_open(OrrPicker *picker, OrrWidgets *widgets, OrrUiId id, OrrPoint corner);
/* What was picked, which lasts until the next call; or NULL. With nothing in the list, Enter takes
 * the text as it is. */
const OrrPick *orr_picker_run(OrrPicker *picker, OrrWidgets *widgets, const OrrPickerDesc *desc);
void orr_picker_free(OrrPicker *picker);

/* For `fill`. `name` is copied, in place of the pick's own. */
void orr_picker_offer(OrrPicker *picker, const char *name, OrrPick pick);
void orr_picker_offer_category(OrrPicker *picker, OrrAssetCategory category);

/* An asset's picture, or else an icon for its kind. */
void orr_thumbnail_draw(OrrUi *ui, OrrRect rect, OrrThumbnails *thumbnails,
                        OrrAssetCategory category, const char *name);
