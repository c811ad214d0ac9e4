/* The row of buttons at the foot of the picture, and the caption above it. */
#include "editor/viewport/state.h"
#include "editor/widgets/theme.h"

#include <cglm/cglm.h>
#include <stdio.h>

#define SIDE 28.0F
#define PAD 3.0F
#define GAP 9.0F /* Between groups. */
#define AXES_WIDTH 48.0F
#define TINT_GROUND (ORR_TINT_PANEL & ~0x10U)

/* The first three are the tools. */
typedef enum Button { MOVE, TURN, SCALE, AXES, FRAME, GRID, CAMERA, PLAY, BUTTON_COUNT } Button;

static void draw_move(OrrUi *ui, float x, float y, OrrUiColor tint) {
    for (int i = 0; i < 4; i++) {
        float c = cosf((float)i * GLM_PI_2f), s = sinf((float)i * GLM_PI_2f);
        orr_ui_line(ui, (OrrPoint[]){{x, y}, {x + 6 * c, y + 6 * s}}, 2, false, 1.5F, tint);
        orr_ui_polygon(ui,
                       (OrrPoint[]){{x + 9 * c, y + 9 * s},
                                    {x + 5 * c - 3 * s, y + 5 * s + 3 * c},
                                    {x + 5 * c + 3 * s, y + 5 * s - 3 * c}},
                       3, tint);
    }
}

static void draw_turn(OrrUi *ui, float x, float y, OrrUiColor tint) {
    OrrPoint arc[16];
    for (int i = 0; i < 16; i++)
        arc[i] =
            (OrrPoint){x + 6.5F * cosf(0.3F + (float)i / 3), y + 6.5F * sinf(0.3F + (float)i / 3)};
    orr_ui_line(ui, arc, 16, false, 1.6F, tint);
    orr_ui_polygon(ui,
                   (OrrPoint[]){{x + 7.5F, y - 1.5F}, {x + 1.2F, y - 2.2F}, {x + 6.8F, y - 7.8F}},
                   3, tint);
}

static void draw_scale(OrrUi *ui, float x, float y, OrrUiColor tint) {
    orr_ui_fill(ui, (OrrRect){x - 7, y, 7, 7}, 1, tint);
    orr_ui_line(ui, (OrrPoint[]){{x - 1, y + 1}, {x + 5, y - 5}}, 2, false, 1.5F, tint);
    orr_ui_polygon(ui, (OrrPoint[]){{x + 7, y - 7}, {x + 1, y - 7}, {x + 7, y - 1}}, 3, tint);
}

static void draw_frame(OrrUi *ui, float x, float y, OrrUiColor tint) {
    for (int i = 0; i < 4; i++) {
        float a = i % 2 ? 1 : -1, b = i / 2 ? 1 : -1;
        orr_ui_line(ui,
                    (OrrPoint[]){{x + 2.5F * a, y + 6.5F * b},
                                 {x + 6.5F * a, y + 6.5F * b},
                                 {x + 6.5F * a, y + 2.5F * b}},
                    3, false, 1.4F, tint);
    }
    orr_ui_circle(ui, (OrrPoint){x, y}, 2.2F, 0, tint);
}

static void draw_grid(OrrUi *ui, float x, float y, OrrUiColor tint) {
    for (int i = -1; i <= 1; i++) {
        orr_ui_fill(ui, (OrrRect){x - 7, y + 5 * (float)i, 15, 1}, 0, tint);
        orr_ui_fill(ui, (OrrRect){x + 5 * (float)i, y - 7, 1, 15}, 0, tint);
    }
}

/* A game's controller. */
static void draw_play(OrrUi *ui, float x, float y, OrrUiColor tint) {
    orr_ui_frame(ui, (OrrRect){x - 9, y - 6, 18, 12}, 5, tint);
    orr_ui_fill(ui, (OrrRect){x - 6, y - 1, 6, 2}, 0, tint);
    orr_ui_fill(ui, (OrrRect){x - 4, y - 3, 2, 6}, 0, tint);
    orr_ui_circle(ui, (OrrPoint){x + 2.8F, y + 1.3F}, 1.3F, 0, tint);
    orr_ui_circle(ui, (OrrPoint){x + 5.2F, y - 1.3F}, 1.3F, 0, tint);
}

static const struct {
    void (*draw)(OrrUi *ui, float x, float y, OrrUiColor tint);
    bool starts_group;
    const char *hint;
} buttons[BUTTON_COUNT] = {
    {draw_move, false, "Move (W). Ctrl snaps."},
    {draw_turn, false, "Turn (E). Ctrl snaps."},
    {draw_scale, false, "Scale (R). Ctrl snaps."},
    {NULL, true, "Move and turn by the world's axes, or the entity's own"},
    {draw_frame, true, "Frame the selection (F), or the whole scene"},
    {draw_grid, false, "Show or hide the grid on the ground"},
    {orr_markers_draw_camera, false, "Look through the scene's camera, or around freely"},
    {draw_play, true, "Give the mouse and the keys to the scene"},
};

/* Gives each button's left edge, and returns the whole width. One that is absent has no width. */
static float lay_out(const OrrViewport *viewport, float lefts[BUTTON_COUNT],
                     float widths[BUTTON_COUNT]) {
    float x = PAD;
    for (Button button = 0; button < BUTTON_COUNT; button++) {
        bool is_absent = button == CAMERA && !orr_viewport_has_camera(viewport);
        lefts[button] = x + (buttons[button].starts_group ? GAP : 0);
        widths[button] = is_absent ? 0 : button == AXES ? AXES_WIDTH : SIDE;
        x = lefts[button] + widths[button];
    }
    return x + PAD;
}

OrrRect orr_tools_rect(const OrrViewport *viewport) {
    OrrRect picture = viewport->editor->picture;
    float width = lay_out(viewport, (float[BUTTON_COUNT]){0}, (float[BUTTON_COUNT]){0});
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
    if (buttons[button].draw)
        buttons[button].draw(ui, rect.x + SIDE / 2, rect.y + SIDE / 2, tint);
    else
        orr_ui_text(ui, rect, ORR_FONT_SMALL, 0.5F, touch.is_hovered ? tint : ORR_TINT_TEXT,
                    viewport->is_local ? "Local" : "World");
    if (touch.is_dwelt_on)
        draw_caption(ui, bar, buttons[button].hint);
}

void orr_tools_run(OrrViewport *viewport) {
    OrrUi *ui = viewport->editor->ui;
    OrrRect bar = orr_tools_rect(viewport);
    float lefts[BUTTON_COUNT], widths[BUTTON_COUNT];
    lay_out(viewport, lefts, widths);
    orr_ui_fill(ui, bar, 8, TINT_GROUND);
    orr_ui_frame(ui, bar, 8, ORR_TINT_EDGE);
    for (Button button = 0; button < BUTTON_COUNT; button++)
        if (widths[button] > 0)
            run_button(viewport, button,
                       (OrrRect){bar.x + lefts[button], bar.y + PAD, widths[button], SIDE}, bar);
    if (viewport->gesture == ORR_GESTURE_DRAG)
        caption_drag(ui, bar, &viewport->drag);
}
