/* The editor's own buttons, boxes, scroll bars, menus and tooltips, on the widget layer. */
#pragma once
#include "core/text.h"
#include "editor/widgets/icons.h"
#include "editor/widgets/layout.h"
#include "editor/widgets/theme.h"
#include "window/surface.h"

enum { ORR_LONGEST_TYPED = 4096 }; /* Bytes in a text box, with its NUL. */
#define ORR_RADIUS 4.0F

typedef struct OrrScroll {
    double offset;
    double grabbed_at; /* The offset when its bar was pressed. */
    OrrRect thumb;
    bool is_touched;
} OrrScroll;

/* Zeroed but for `ui`, it is ready. */
typedef struct OrrKit {
    OrrUi *ui;
    OrrCursor cursor;
    bool is_busy;      /* When the pass began, text was being typed or a pop-up was open. */
    bool is_key_taken; /* Something has acted on the pass's key. */
    OrrText tip_title, tip_body, tip_note;

    OrrUiId typing; /* The value that is being typed over. */
    bool is_typing_new, is_typing_seen;
    uint64_t untyped; /* A hash of the text that it began with. */
    char typed[ORR_LONGEST_TYPED];

    OrrPoint popup_corner;
    OrrScroll popup_scroll;
    int popup_choice; /* The row that Enter would take, or -1. */
} OrrKit;

/* Around all else in a pass. */
void orr_kit_begin(OrrKit *kit);
void orr_kit_end(OrrKit *kit);
void orr_kit_free(OrrKit *kit);

/* True for the first to ask, if this key was struck with Ctrl as given. */
bool orr_kit_take_key(OrrKit *kit, OrrKey key, bool with_ctrl);
/* Shows a tooltip for this pass. Any part may be NULL. */
void orr_kit_tip(OrrKit *kit, const char *title, const char *body, const char *note);

typedef enum OrrButtonLook { ORR_LOOK_FLAT, ORR_LOOK_RAISED, ORR_LOOK_PRIMARY } OrrButtonLook;

typedef struct OrrButtonDesc {
    OrrIcon icon;
    const char *label; /* This and the next two may be NULL. */
    const char *tip, *keys;
    OrrButtonLook look;
    bool is_disabled;
} OrrButtonDesc;

float orr_kit_button_width(OrrKit *kit, const OrrButtonDesc *desc);
bool orr_kit_button(OrrKit *kit, OrrUiId id, OrrRect rect, const OrrButtonDesc *desc);
/* Only its look, in the middle of the rectangle. */
void orr_kit_draw_check(OrrKit *kit, OrrRect rect, bool is_on, bool is_hovered, OrrTint tint);
/* The ground of something that can be typed in or picked from. */
void orr_kit_draw_well(OrrKit *kit, OrrRect rect, bool is_hovered, bool is_focused);
/* The ground of something that floats over the panels. */
void orr_kit_draw_card(OrrKit *kit, OrrRect rect);

/* Typing over a value. The text is in `kit->typed`; Escape and a click elsewhere abandon it. */
void orr_kit_start_typing(OrrKit *kit, OrrUiId id, const char *text);
/* Draws nothing, and is idle, unless `id` is the one. */
OrrTextState orr_kit_typing(OrrKit *kit, OrrUiId id, OrrRect rect);
/* Shows a text that can be typed over, while nobody is. Returns whether it was clicked. */
bool orr_kit_typable(OrrKit *kit, OrrUiId id, OrrRect rect, const char *text);
/* A lasting box with an icon, and a hint while it is empty. */
OrrTextState orr_kit_entry(OrrKit *kit, OrrUiId id, OrrRect rect, OrrIcon icon, const char *hint,
                           OrrFont font, OrrTextFocus focus, char text[ORR_LONGEST_TYPED]);

/* Scrolls content of this height, with a bar over the right edge of `view`. Call it before the
 * content's widgets. */
void orr_kit_scroll(OrrKit *kit, OrrUiId id, OrrRect view, double height, OrrScroll *scroll);
/* Draws its bar again, for content that has covered it. */
void orr_kit_draw_scroll_bar(OrrKit *kit, const OrrScroll *scroll);
/* Scrolls by the least that brings a stretch of the content into view. */
void orr_scroll_show(OrrScroll *scroll, float view_height, double top, float height);

typedef struct OrrMenuItem {
    OrrIcon icon;
    const char *label, *keys, *doc;
    bool is_disabled;
} OrrMenuItem;

void orr_kit_open_popup(OrrKit *kit, OrrUiId id, OrrPoint corner);
/* Moves `kit->popup_choice` with the arrow keys, keeping its row in view. */
void orr_kit_steer_popup(OrrKit *kit, size_t count, float row_height, float view_height);
/* A pop-up list. Returns the item that was chosen, or -1. */
int orr_kit_menu(OrrKit *kit, OrrUiId id, float least_width, const OrrMenuItem *items,
                 size_t count);
