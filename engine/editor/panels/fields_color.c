/* A colour: a swatch that opens a picker, and its text. */
#include "editor/panels/fields.h"
#include "reflect/color.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define PICKER_WIDTH 232.0F
#define PICKER_MARGIN 10.0F

static OrrUiColor tint_of(const float color[4]) {
    OrrUiColor tint = 0;
    for (int i = 0; i < 4; i++)
        tint = tint << 8 | (OrrUiColor)lroundf(ORR_CLAMP(color[i], 0, 1) * 255);
    return tint;
}

/* Its right half shows the alpha, over a chequer. */
static void draw_swatch(OrrUi *ui, OrrRect rect, OrrUiColor tint) {
    orr_ui_fill(ui, rect, ORR_RADIUS, tint | 0xFF);
    if ((tint & 0xFF) == 0xFF)
        return;
    OrrRect half = orr_inset(orr_cut_right(&rect, rect.height), 2, 2);
    float side = half.width / 3;
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 3; x++)
            orr_ui_fill(ui,
                        (OrrRect){half.x + (float)x * side, half.y + (float)y * side, side, side},
                        0, (x + y) % 2 ? 0x707070FF : 0xC0C0C0FF);
    orr_ui_fill(ui, half, 0, tint);
}

static void take_typed(const OrrFieldView *view) {
    const char *typed = view->context->widgets.typed;
    OrrValue value = {.type = ORR_TYPE_COLOR};
    OrrError err;
    char text[32];
    snprintf(text, sizeof text, "#%.30s", typed + (typed[0] == '#'));
    if (orr_color_parse(text, value.vec, &err)) {
        orr_field_ask(view, value);
        return;
    }
    orr_error_prefix(&err, "%s.%s", view->section, view->row->field.name);
    orr_editor_show_error(view->context->editor, &err);
}

static void run_text(const OrrFieldView *view, OrrRect rect, OrrUiColor tint) {
    OrrWidgets *widgets = &view->context->widgets;
    OrrUiId id = orr_ui_id(view->id, "text");
    OrrTextState state = orr_widgets_typing(widgets, id, rect);
    if (state == ORR_TEXT_ENTERED)
        take_typed(view);
    if (state != ORR_TEXT_IDLE)
        return;
    char text[sizeof "#rrggbbaa"];
    snprintf(text, sizeof text, "#%08x", tint);
    if ((tint & 0xFF) == 0xFF)
        text[strlen("#rrggbb")] = '\0';
    if (orr_widgets_typable(widgets, id, rect, text))
        orr_widgets_start_typing(widgets, id, text);
}

static void run_picker(const OrrFieldView *view, OrrValue value) {
    OrrWidgets *widgets = &view->context->widgets;
    OrrRect rect = {widgets->popup_corner.x, widgets->popup_corner.y,
                    PICKER_WIDTH + 2 * PICKER_MARGIN,
                    orr_ui_color_picker_height(PICKER_WIDTH) + 2 * PICKER_MARGIN};
    if (!orr_ui_begin_popup(widgets->ui, view->id, &rect, false))
        return;
    orr_widgets_draw_card(widgets, rect);
    value.type = ORR_TYPE_COLOR;
    bool is_held = orr_ui_color_picker(widgets->ui, view->id,
                                       orr_inset(rect, PICKER_MARGIN, PICKER_MARGIN), value.vec);
    for (int i = 0; i < 4; i++) /* So that a file gets a colour as short as the box's. */
        value.vec[i] = roundf(value.vec[i] * 255) / 255;
    if (is_held || view->fields->drag.id == view->id)
        orr_field_drag(view, view->id, value, is_held);
    orr_ui_end_popup(widgets->ui,
                     !is_held && (orr_widgets_take_key(widgets, ORR_KEY_ESCAPE, false) ||
                                  orr_widgets_take_key(widgets, ORR_KEY_ENTER, false)));
}

void orr_field_run_color(const OrrFieldView *view, OrrRect rect) {
    OrrWidgets *widgets = &view->context->widgets;
    OrrValue value = orr_field_shown(view);
    OrrUiColor tint = tint_of(value.vec);
    run_text(view, orr_cut_right(&rect, ORR_MIN(92, rect.width - 36)), tint);
    orr_cut_right(&rect, 3);
    OrrInteraction touch = orr_ui_area(widgets->ui, orr_ui_id(view->id, "swatch"), rect);
    draw_swatch(widgets->ui, rect, tint);
    orr_ui_frame(widgets->ui, rect, ORR_RADIUS, touch.is_hovered ? ORR_TINT_BRIGHT : 0xFFFFFF20);
    if (touch.is_clicked)
        orr_widgets_open_popup(widgets, view->id, orr_popup_below(rect));
    run_picker(view, value);
}
