#include "editor/widgets/layout.h"

OrrRect orr_cut_left(OrrRect *rect, float width) {
    OrrRect strip = {rect->x, rect->y, ORR_CLAMP(width, 0, rect->width), rect->height};
    rect->x += strip.width;
    rect->width -= strip.width;
    return strip;
}

OrrRect orr_cut_right(OrrRect *rect, float width) {
    width = ORR_CLAMP(width, 0, rect->width);
    rect->width -= width;
    return (OrrRect){rect->x + rect->width, rect->y, width, rect->height};
}

OrrRect orr_cut_top(OrrRect *rect, float height) {
    OrrRect strip = {rect->x, rect->y, rect->width, ORR_CLAMP(height, 0, rect->height)};
    rect->y += strip.height;
    rect->height -= strip.height;
    return strip;
}

OrrRect orr_cut_bottom(OrrRect *rect, float height) {
    height = ORR_CLAMP(height, 0, rect->height);
    rect->height -= height;
    return (OrrRect){rect->x, rect->y + rect->height, rect->width, height};
}

OrrRect orr_inset(OrrRect rect, float x, float y) {
    return (OrrRect){rect.x + x, rect.y + y, ORR_MAX(rect.width - 2 * x, 0),
                     ORR_MAX(rect.height - 2 * y, 0)};
}

OrrPoint orr_popup_below(OrrRect rect) {
    return (OrrPoint){rect.x, rect.y + rect.height + 3};
}
