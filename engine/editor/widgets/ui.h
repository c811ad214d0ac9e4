/* The widget layer: all that the editor uses of Dear ImGui, as C. Places and sizes are in units,
 * which are pixels of a 96 dpi screen, from the window's top left. Text is only ever text: it is
 * no format and no identifier, and a control character shows as a mark. */
#pragma once
#include "core/error.h"
#include "render/screen.h"
#include "window/surface.h"

typedef struct OrrUi OrrUi;

typedef struct OrrPoint {
    float x, y;
} OrrPoint;

typedef struct OrrRect {
    float x, y, width, height;
} OrrRect;

typedef uint32_t OrrUiColor; /* 0xRRGGBBAA, in sRGB. */
typedef uint32_t OrrUiId;    /* Names a widget from one pass to the next. Zero means none. */

/* `data_dir` holds fonts/. With no `window`, the text boxes share a clipboard of their own. */
OrrUi *orr_ui_create(OrrRenderer *renderer, const char *data_dir, OrrSurface *window,
                     OrrError *err);
void orr_ui_destroy(OrrUi *ui);

/* What one pass sees. */
typedef struct OrrUiInput {
    int width, height; /* In pixels, like the mouse. */
    float scale;       /* Pixels for each unit. */
    float dt;
    float mouse[2], wheel;
    bool has_mouse;
    uint8_t buttons; /* A bit for each OrrButton that is down. */
    bool ctrl, shift, alt;
    OrrKey key;        /* Struck in this pass, or ORR_KEY_COUNT. Never so in two running. */
    const char *typed; /* UTF-8, or NULL. */
} OrrUiInput;

/* A pass runs every widget once. The functions further down are for use between these two. */
void orr_ui_begin(OrrUi *ui, const OrrUiInput *input);
void orr_ui_end(OrrUi *ui);
/* Between passes: no widget keeps the mouse or the keyboard, and every pop-up closes. */
void orr_ui_clear_focus(OrrUi *ui);
/* Draws the screen: the view's picture, with its corner at these pixels, and the last pass. */
bool orr_ui_draw(OrrUi *ui, const struct OrrRenderView *view, int picture_left, int picture_top,
                 OrrUiColor background, OrrError *err);

/* --- Input --- */

const OrrUiInput *orr_ui_input(const OrrUi *ui);
OrrPoint orr_ui_mouse(const OrrUi *ui);
/* Whether the mouse is in the rectangle, and neither clipped away nor behind a pop-up. */
bool orr_ui_has_mouse(const OrrUi *ui, OrrRect rect);
/* Likewise, and it has rested for long enough to want a tooltip. */
bool orr_ui_is_hovered_long(const OrrUi *ui, OrrRect rect);
bool orr_ui_is_typing(const OrrUi *ui);
bool orr_ui_has_popup(const OrrUi *ui);

OrrUiId orr_ui_id(OrrUiId parent, const char *name);
OrrUiId orr_ui_nth_id(OrrUiId parent, uint64_t number);

/* What the mouse is doing to an area. All but `is_right_clicked` speak of the left button. */
typedef struct OrrInteraction {
    bool is_hovered;
    bool is_dwelt_on; /* For long enough to want a tooltip. */
    bool is_pressed, is_held, is_released;
    bool is_dragged; /* It is held or just released, and has moved further than a click may. */
    bool is_clicked, is_double_clicked, is_right_clicked;
    OrrPoint dragged; /* Since the press. */
} OrrInteraction;

/* Of areas that overlap, the first has the mouse. */
OrrInteraction orr_ui_area(OrrUi *ui, OrrUiId id, OrrRect rect);

/* --- Drawing --- */

typedef enum OrrUiFont {
    ORR_FONT_PLAIN,
    ORR_FONT_BOLD,
    ORR_FONT_SMALL,
    ORR_FONT_MONO,
    ORR_FONT_COUNT,
} OrrUiFont;

/* Narrows what can be drawn on and touched, until the matching orr_ui_unclip. */
void orr_ui_clip(OrrUi *ui, OrrRect rect);
void orr_ui_unclip(OrrUi *ui);
/* What is drawn for the rest of the pass goes over everything, pop-ups included. */
void orr_ui_draw_on_top(OrrUi *ui);

/* These two snap to whole pixels. */
void orr_ui_fill(OrrUi *ui, OrrRect rect, float radius, OrrUiColor tint);
void orr_ui_frame(OrrUi *ui, OrrRect rect, float radius, OrrUiColor tint);
void orr_ui_line(OrrUi *ui, const OrrPoint *points, size_t count, bool is_closed, float thickness,
                 OrrUiColor tint);
void orr_ui_polygon(OrrUi *ui, const OrrPoint *points, size_t count, OrrUiColor tint); /* Convex. */
/* With a `thickness` of 0 it is filled. */
void orr_ui_circle(OrrUi *ui, OrrPoint centre, float radius, float thickness, OrrUiColor tint);
void orr_ui_image(OrrUi *ui, OrrRect rect, float radius, OrrScreenImage image);

float orr_ui_text_width(OrrUi *ui, OrrUiFont font, const char *text);
/* One line, halfway up the rectangle, and cut short with an ellipsis if it is too long. `align` is
 * 0 for the left, 0.5 for the middle and 1 for the right. Returns its width. */
float orr_ui_text(OrrUi *ui, OrrRect rect, OrrUiFont font, float align, OrrUiColor tint,
                  const char *text);
/* Text that wraps at `width`. Returns its size; with a `tint` of 0 that is all that it does. */
OrrPoint orr_ui_paragraph(OrrUi *ui, OrrPoint corner, float width, OrrUiFont font, OrrUiColor tint,
                          const char *text);

/* --- Widgets --- */

typedef enum OrrTextFocus {
    ORR_FOCUS_LEAVE,      /* A click gives it the keyboard. */
    ORR_FOCUS_SELECT_ALL, /* It takes the keyboard now, and reads `text` again. */
    ORR_FOCUS_AT_END,
} OrrTextFocus;

typedef enum OrrTextState { ORR_TEXT_IDLE, ORR_TEXT_TYPING, ORR_TEXT_ENTERED } OrrTextState;

/* A line of editable text, with no background. Escape puts back the text that it began with. */
OrrTextState orr_ui_text_box(OrrUi *ui, OrrUiId id, OrrRect rect, OrrUiFont font,
                             OrrTextFocus focus, char *text, size_t capacity);
/* A square of saturation and value, and bars of hue and alpha. True while the mouse holds one. */
bool orr_ui_color_picker(OrrUi *ui, OrrUiId id, OrrRect rect, float color[4]);
float orr_ui_color_picker_height(float width);

void orr_ui_open_popup(OrrUi *ui, OrrUiId id);
bool orr_ui_is_popup_open(OrrUi *ui, OrrUiId id);
/* False unless it is open; if true, finish with orr_ui_end_popup. Its rectangle is moved to fit in
 * the window, and has no background. A click outside it closes it, unless it is modal. So does a
 * pass that leaves it out. */
bool orr_ui_begin_popup(OrrUi *ui, OrrUiId id, OrrRect *rect, bool is_modal);
void orr_ui_end_popup(OrrUi *ui, bool should_close);
