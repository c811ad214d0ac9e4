#include "scene/view/overlay.h"

#include <string.h>

bool orr_overlay_init(OrrOverlay *overlay, OrrError *err) {
    *overlay = (OrrOverlay){0};
    if (orr_arena_init(&overlay->lines, ORR_MAX_OVERLAY_LINES * sizeof(OrrOverlayLine), err) &&
        orr_arena_init(&overlay->items, ORR_MAX_OVERLAY_ITEMS * sizeof(OrrOverlayItem), err) &&
        orr_arena_init(&overlay->text, ORR_MAX_OVERLAY_TEXT, err))
        return true;
    orr_overlay_free(overlay);
    return false;
}

void orr_overlay_free(OrrOverlay *overlay) {
    orr_arena_free(&overlay->lines);
    orr_arena_free(&overlay->items);
    orr_arena_free(&overlay->text);
}

OrrOverlayMark orr_overlay_mark(const OrrOverlay *overlay) {
    return (OrrOverlayMark){overlay->lines.used, overlay->items.used, overlay->text.used};
}

void orr_overlay_cut(OrrOverlay *overlay, OrrOverlayMark mark) {
    orr_arena_resize(&overlay->lines, mark.lines);
    orr_arena_resize(&overlay->items, mark.items);
    orr_arena_resize(&overlay->text, mark.text);
}

void orr_overlay_clear(OrrOverlay *overlay) {
    orr_overlay_cut(overlay, (OrrOverlayMark){0});
}

void orr_overlay_list_arenas(OrrOverlay *overlay, OrrArenaList *list) {
    orr_arena_list_add(list, &overlay->lines);
    orr_arena_list_add(list, &overlay->items);
    orr_arena_list_add(list, &overlay->text);
}

/* Not orr_arena_push, whose alignment would leave gaps in the arrays. */
static bool append(OrrArena *arena, const void *bytes, size_t size, OrrError *err) {
    size_t start = arena->used;
    if (!orr_arena_resize(arena, start + size))
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the system is out of memory");
    if (size)
        memcpy(arena->base + start, bytes, size);
    return true;
}

void orr_overlay_copy(OrrOverlay *to, OrrOverlay *from) {
    if (!orr_arena_copy(&to->lines, &from->lines) || !orr_arena_copy(&to->items, &from->items) ||
        !orr_arena_copy(&to->text, &from->text))
        orr_overlay_clear(to);
}

bool orr_overlay_add_line(OrrOverlay *overlay, const OrrOverlayLine *line, OrrError *err) {
    if (overlay->lines.used / sizeof *line >= ORR_MAX_OVERLAY_LINES)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "over the limit of %d lines in one frame",
                        ORR_MAX_OVERLAY_LINES);
    return append(&overlay->lines, line, sizeof *line, err);
}

bool orr_overlay_add(OrrOverlay *overlay, OrrOverlayItem item, const char *text, size_t length,
                     OrrError *err) {
    if (overlay->items.used / sizeof item >= ORR_MAX_OVERLAY_ITEMS)
        return ORR_FAIL(err, ORR_ERROR_LIMIT,
                        "over the limit of %d texts, rectangles and images in one frame",
                        ORR_MAX_OVERLAY_ITEMS);
    if (text && length > ORR_MAX_OVERLAY_TEXT - overlay->text.used)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "over the limit of %d MB of text in one frame",
                        ORR_MAX_OVERLAY_TEXT >> 20);
    item.text_start = (uint32_t)overlay->text.used;
    item.text_length = text ? (uint32_t)length : 0;
    return append(&overlay->text, text, item.text_length, err) &&
           append(&overlay->items, &item, sizeof item, err);
}

bool orr_overlay_uses_asset(const OrrOverlay *overlay, OrrAssetId id) {
    for (size_t i = 0; i < overlay->items.used / sizeof(OrrOverlayItem); i++)
        if (((const OrrOverlayItem *)overlay->items.base)[i].asset == id)
            return true;
    return false;
}

OrrLayoutDesc orr_overlay_layout_desc(const OrrOverlayItem *item, const char *text, OrrFace *face) {
    return (OrrLayoutDesc){text,
                           item->text_length,
                           face,
                           item->align,
                           item->size > 0 ? item->width / item->size : 0,
                           item->is_fixed_width};
}
