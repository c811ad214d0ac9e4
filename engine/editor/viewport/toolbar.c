/* The row of buttons at the foot of the picture, and the caption above it. */
#include "editor/viewport/state.h"
#include "editor/widgets/icons.h"
#include "editor/widgets/layout.h"
#include "editor/widgets/theme.h"

#include <math.h>
#include <stdio.h>

#define SIDE 28.0F
#define PAD 3.0F
#define GAP 9.0F /* Between groups. */
#define AXES_WIDTH 48.0F
#define TINT_GROUND (ORR_TINT_PANEL & ~0x10U)

/* The first three are the tools. */
typedef enum Button { MOVE, TURN, SCALE, AXES, FRAME, GRID, CAMERA, PLAY, BUTTON_COUNT } Button;

static const struct {
    const char *hint;
    const char *shapes; /* About its middle. NULL: it has words instead. */
    bool starts_group;
} buttons[BUTTON_COUNT] = {
    [MOVE] = {"Move (W). Ctrl snaps.", "T1.5 L0 0 6 0 F9 0 5 3 5 -3 L0 0 0 6 F0 9 -3 5 3 5 "
                                       "L0 0 -6 0 F-9 0 -5 -3 -5 3 L0 0 0 -6 F0 -9 3 -5 -3 -5"},
    [TURN] = {"Turn (E). Ctrl snaps.",
              "T1.6 A0 0 6.5 17.1887 303.6676 16 F7.5 -1.5 1.2 -2.2 6.8 -7.8"},
    [SCALE] = {"Scale (R). Ctrl snaps.", "R-7 0 7 7 1 T1.5 L-1 1 5 -5 F7 -7 1 -7 7 -1"},
    [AXES] = {"Move and turn by the world's axes, or the entity's own", .starts_group = true},
    [FRAME] = {"Frame the selection (F), or the whole scene",
               "T1.4 L-2.5 -6.5 -6.5 -6.5 -6.5 -2.5 L2.5 -6.5 6.5 -6.5 6.5 -2.5 "
               "L-2.5 6.5 -6.5 6.5 -6.5 2.5 L2.5 6.5 6.5 6.5 6.5 2.5 D0 0 2.2",
               .starts_group = true},
    [GRID] = {"Show or hide the grid on the ground",
              "R-7 -5 15 1 0 R-5 -7 1 15 0 R-7 0 15 1 0 R0 -7 1 15 0 R-7 5 15 1 0 R5 -7 1 15 0"},
    [CAMERA] = {"Look through the scene's camera, or around freely", ORR_CAMERA_SHAPES},
    [PLAY] = {"Give the mouse and the keys to the scene", /* A game's controller. */
              "B-9 -6 18 12 5 R-6 -1 6 2 0 R-4 -3 2 6 0 D2.8 1.3 1.3 D5.2 -1.3 1.3",
              .starts_group = true},
};

/* A button that is absent has no width. */
static float width_of(const OrrViewport *viewport, Button button) {
    bool is_absent = button == CAMERA && !orr_viewport_has_camera(viewport);
    return is_absent ? 0 : button == AXES ? AXES_WIDTH : SIDE;
}

OrrRect orr_tools_rect(const OrrViewport *viewport) {
    OrrRect picture = viewport->editor->picture;
    float width = 2 * PAD;
    for (Button button = 0; button < BUTTON_COUNT; button++)
        width += (buttons[button].starts_group ? GAP : 0) + width_of(viewport, button);
    return (OrrRect){roundf(picture.x + (picture.width - width) / 2),
                     roundf(picture.y + picture.height) - SIDE - 2 * PAD - 8, width,
                     SIDE + 2 * PAD};
}

static bool is_lit(const OrrViewport *viewport, Button button) {
    if (button <= SCALE)
        return !viewport->is_playing && viewport->tool == (OrrTool)button;
    if (button == GRID)
        return !viewport->hides_grid;
    return button == PLAY ? viewport->is_playing : button == CAMERA && !viewport->has_own_view;
}

static void press(OrrViewport *viewport, Button button) {
    if (button <= SCALE) {
        viewport->tool = (OrrTool)button;
        viewport->is_playing = false;
    } else if (button == AXES) {
        viewport->is_local = !viewport->is_local;
    } else if (button == FRAME) {
        orr_viewport_frame(viewport);
    } else if (button == GRID) {
        viewport->hides_grid = !viewport->hides_grid;
    } else if (button == CAMERA) {
        orr_viewport_toggle_view(viewport);
    } else {
        viewport->is_playing = !viewport->is_playing;
    }
}

static void draw_caption(OrrUi *ui, OrrRect bar, const char *text) {
    float width = orr_ui_text_width(ui, ORR_FONT_SMALL, text) + 20;
    OrrRect rect = {roundf(bar.x + (bar.width - width) / 2), bar.y - 28, width, 22};
    orr_ui_fill(ui, rect, 6, TINT_GROUND);
    orr_ui_text(ui, rect, ORR_FONT_SMALL, 0.5F, ORR_TINT_BRIGHT, text);
}

static void caption_drag(OrrUi *ui, OrrRect bar, const OrrGizmoDrag *drag) {
    static const char *const names[] = {"X  ", "Y  ", "Z  ", "YZ  ", "XZ  ", "XY  ", ""};
    static const char *const units[] = {" m", "°", " ×"};
    char text[128];
    snprintf(text, sizeof text, "%s%.4g%s     Ctrl snaps, Esc cancels", names[drag->handle],
             drag->amount + 0.0, units[drag->handles.tool]);
    draw_caption(ui, bar, text);
}

static void run_button(OrrViewport *viewport, Button button, OrrRect rect, OrrRect bar) {
    OrrUi *ui = viewport->editor->ui;
    OrrInteraction touch = orr_ui_area(ui, orr_ui_nth_id(orr_ui_id(0, "tools"), button), rect);
    if (touch.is_clicked)
        press(viewport, button);
    bool lit = is_lit(viewport, button);
    OrrUiColor tint = lit || touch.is_hovered ? ORR_TINT_BRIGHT : ORR_TINT_DIM;
    if (buttons[button].starts_group)
        orr_ui_fill(ui, (OrrRect){rect.x - 5, rect.y + 5, 1, SIDE - 10}, 0, ORR_TINT_EDGE);
    if (lit || touch.is_hovered)
        orr_ui_fill(ui, rect, 5, lit ? ORR_TINT_SELECTED | 0x20 : ORR_TINT_HOVER);
    if (buttons[button].shapes)
        orr_shapes_draw(ui, (OrrPoint){rect.x + SIDE / 2, rect.y + SIDE / 2},
                        buttons[button].shapes, tint);
    else
        orr_ui_text(ui, rect, ORR_FONT_SMALL, 0.5F, touch.is_hovered ? tint : ORR_TINT_TEXT,
                    viewport->is_local ? "Local" : "World");
    if (touch.is_dwelt_on)
        draw_caption(ui, bar, buttons[button].hint);
}

void orr_tools_run(OrrViewport *viewport) {
    OrrUi *ui = viewport->editor->ui;
    OrrRect bar = orr_tools_rect(viewport), strip = orr_inset(bar, PAD, PAD);
    orr_ui_fill(ui, bar, 8, TINT_GROUND);
    orr_ui_frame(ui, bar, 8, ORR_TINT_EDGE);
    for (Button button = 0; button < BUTTON_COUNT; button++) {
        orr_cut_left(&strip, buttons[button].starts_group ? GAP : 0);
        OrrRect rect = orr_cut_left(&strip, width_of(viewport, button));
        if (rect.width > 0)
            run_button(viewport, button, rect, bar);
    }
    if (viewport->gesture == ORR_GESTURE_DRAG)
        caption_drag(ui, bar, &viewport->drag);
}
