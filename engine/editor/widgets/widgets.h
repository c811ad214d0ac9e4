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
typedef struct OrrWidgets {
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
} OrrWidgets;

/* Around all else in a pass. */
void orr_widgets_begin(OrrWidgets *widgets);
void orr_widgets_end(OrrWidgets *widgets);
void orr_widgets_free(OrrWidgets *widgets);

/* True for the first to ask, if this key was struck with Ctrl as given. */
bool orr_widgets_take_key(OrrWidgets *widgets, OrrKey key, bool with_ctrl);
/* Shows a tooltip for this pass. Any part may be NULL. */
void orr_widgets_tip(OrrWidgets *widgets, const char *title, const char *body, const char *note);

typedef enum OrrButtonLook { ORR_LOOK_FLAT, ORR_LOOK_RAISED, ORR_LOOK_PRIMARY } OrrButtonLook;

typedef struct OrrButtonDesc {
    OrrIcon icon;
    const char *label; /* This and the next two may be NULL. */
    const char *tip, *keys;
    OrrButtonLook look;
    bool is_disabled;
} OrrButtonDesc;

float orr_widgets_button_width(OrrWidgets *widgets, const OrrButtonDesc *desc);
bool orr_widgets_button(OrrWidgets *widgets, OrrUiId id, OrrRect rect, const OrrButtonDesc *desc);
/* Only its look, in the middle of the rectangle. */
void orr_widgets_draw_check(OrrWidgets *widgets, OrrRect rect, bool is_on, bool is_hovered,
                            OrrUiColor tint);
/* The ground of something that can be typed in or picked from. */
void orr_widgets_draw_well(OrrWidgets *widgets, OrrRect rect, bool is_hovered, bool is_focused);
/* The ground of something that floats over the panels. */
void orr_widgets_draw_card(OrrWidgets *widgets, OrrRect rect);

/* Typing over a value. The text is in `widgets->typed`; Escape and a click elsewhere abandon it. */
void orr_widgets_start_typing(OrrWidgets *widgets, OrrUiId id, const char *text);
/* Draws nothing, and is idle, unless `id` is the one. */
OrrTextState orr_widgets_typing(OrrWidgets *widgets, OrrUiId id, OrrRect rect);
/* Shows a text that can be typed over, while nobody is. Returns whether it was clicked. */
bool orr_widgets_typable(OrrWidgets *widgets, OrrUiId id, OrrRect rect, const char *text);
/* A lasting box with an icon, and a hint while it is empty. */
OrrTextState orr_widgets_entry(OrrWidgets *widgets, OrrUiId id, OrrRect rect, OrrIcon icon,
                               const char *hint, OrrUiFont font, OrrTextFocus focus,
                               char text[ORR_LONGEST_TYPED]);

/* Scrolls content of this height, with a bar over the right edge of `view`. Call it before the
 * content's widgets. */
void orr_widgets_scroll(OrrWidgets *widgets, OrrUiId id, OrrRect view, double height,
                        OrrScroll *scroll);
/* Draws its bar again, for content that has covered it. */
void orr_widgets_draw_scroll_bar(OrrWidgets *widgets, const OrrScroll *scroll);
/* Scrolls by the least that brings a stretch of the content into view. */
void orr_scroll_show(OrrScroll *scroll, float view_height, double top, float height);

typedef struct OrrMenuItem {
    OrrIcon icon;
    const char *label, *keys, *doc;
    bool is_disabled;
} OrrMenuItem;

void orr_widgets_open_popup(OrrWidgets *widgets, OrrUiId id, OrrPoint corner);
/* Moves `widgets->popup_choice` with the arrow keys, keeping its row in view. */
void orr_widgets_steer_popup(OrrWidgets *widgets, size_t count, float row_height,
                             float view_height);
/* A pop-up list. Returns the item that was chosen, or -1. */
int orr_widgets_menu(OrrWidgets *widgets, OrrUiId id, float least_width, const OrrMenuItem *items,
                     size_t count);
