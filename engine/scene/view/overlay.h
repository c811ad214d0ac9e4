/* What is drawn over the scene for one frame: lines in the world, then panels, text and images in
 * pixels, in the order added. It is in arenas, so that a rewound frame shows what it showed. */
#pragma once
#include "core/arena.h"
#include "reflect/value.h"
#include "text/layout.h"

typedef struct OrrOverlayLine {
    float from[3], to[3];
    float color[4]; /* sRGB, like every colour here. */
} OrrOverlayLine;

typedef enum OrrOverlayKind {
    ORR_OVERLAY_PANEL,
    ORR_OVERLAY_TEXT,
    ORR_OVERLAY_IMAGE
} OrrOverlayKind;

/* It has no padding, so equal frames have equal bytes. */
typedef struct OrrOverlayItem {
    OrrOverlayKind kind;
    float x, y;          /* Its top left, in pixels. */
    float width, height; /* Text wraps at its width, unless that is 0. */
    float size;          /* A panel's corner radius, text's em, or an image's turn in degrees. */
    float color[4];
    OrrAssetId asset; /* An image's texture, or text's font, which may be 0. */
    float outline[4];
    OrrTextAlign align;
    uint32_t is_fixed_width;          /* It advances ORR_OVERLAY_MONO_WIDTH ems a character. */
    uint32_t text_start, text_length; /* Of its UTF-8, in `text`. */
} OrrOverlayItem;

#define ORR_OVERLAY_MONO_WIDTH 0.60205F

enum {
    ORR_MAX_OVERLAY_LINES = 1000000,
    ORR_MAX_OVERLAY_ITEMS = 65536,
    ORR_MAX_OVERLAY_TEXT = 1 << 20,
};

typedef struct OrrOverlay {
    OrrArena lines; /* OrrOverlayLine */
    OrrArena items; /* OrrOverlayItem */
    OrrArena text;
} OrrOverlay;

bool orr_overlay_init(OrrOverlay *overlay, OrrError *err);
void orr_overlay_free(OrrOverlay *overlay);
void orr_overlay_clear(OrrOverlay *overlay);
/* How much an overlay holds, to cut it back to. Zeroed, it is nothing. */
typedef struct OrrOverlayMark {
    size_t lines, items, text;
} OrrOverlayMark;

OrrOverlayMark orr_overlay_mark(const OrrOverlay *overlay);
void orr_overlay_cut(OrrOverlay *overlay, OrrOverlayMark mark);
void orr_overlay_copy(OrrOverlay *to, OrrOverlay *from); /* Short of memory, it is empty. */
void orr_overlay_list_arenas(OrrOverlay *overlay, OrrArenaList *list);

bool orr_overlay_add_line(OrrOverlay *overlay, const OrrOverlayLine *line, OrrError *err);
/* Copies `text`, which may be NULL, and notes its place in the item. */
bool orr_overlay_add(OrrOverlay *overlay, OrrOverlayItem item, const char *text, size_t length,
                     OrrError *err);
bool orr_overlay_uses_asset(const OrrOverlay *overlay, OrrAssetId id);
/* How a text item is laid out, in its face. */
OrrLayoutDesc orr_overlay_layout_desc(const OrrOverlayItem *item, const char *text, OrrFace *face);
