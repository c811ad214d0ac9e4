/* Number boxes, alone and as vectors: a click types and a drag slides. */
#include "core/hash.h"
#include "editor/panels/fields.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_SIZE = 40 };
#define GAP 3.0F
#define LEAST_SLIDER 150.0F
#define WIDEST_GAUGE 1000 /* Limits further apart than this only keep a value sane. */

int orr_row_axis_count(const OrrInspectorRow *row) {
    if (row->field.type == ORR_TYPE_QUAT)
        return row->is_uniform ? row->axis_count : 4;
    return row->field.type == ORR_TYPE_VEC3 ? 3 : 1;
}

static double number_in(const OrrValue *value, int axis) {
    if (value->type == ORR_TYPE_INT)
        return (double)value->integer;
    return value->type == ORR_TYPE_DOUBLE ? value->f64 : value->vec[axis];
}

static bool is_gauge(const OrrField *field) {
    const OrrLimits *limits = field->limits;
    return limits && limits->max > limits->min && limits->max - limits->min <= WIDEST_GAUGE;
}

static double clamp(const OrrField *field, double number) {
    double most = field->type == ORR_TYPE_DOUBLE ? DBL_MAX : FLT_MAX;
    most = field->type == ORR_TYPE_INT ? INT32_MAX : most;
    if (field->limits)
        number = ORR_CLAMP(number, field->limits->min, field->limits->max);
    return ORR_CLAMP(number, -most, most);
}

/* The other axes come from the definition, so that an edit does not save wherever a script happens
 * to have taken them. */
static OrrValue with_number(const OrrInspectorRow *row, int axis, double number) {
    OrrValue value = row->field.type == ORR_TYPE_VEC3 ? orr_row_definition(row) : row->value;
    value.type = row->field.type;
    number = clamp(&row->field, number);
    if (value.type == ORR_TYPE_INT)
        value.integer = llround(number);
    else if (value.type == ORR_TYPE_DOUBLE)
        value.f64 = number;
    else
        value.vec[axis] = (float)number;
    return value;
}

static void write_to_fit(char text[TEXT_SIZE], OrrUi *ui, double number, float width) {
    for (int decimals = 3; decimals >= 0 && fabs(number) < 1e10; decimals--) {
        double unit = pow(10, decimals), rounded = round(number * unit) / unit;
        if (rounded == 0 && decimals == 3 && fabs(number) >= 1e-5)
            break;
        snprintf(text, TEXT_SIZE, "%.13g", rounded + 0);
        if (orr_ui_text_width(ui, ORR_FONT_PLAIN, text) <= width)
            return;
    }
    snprintf(text, TEXT_SIZE, "%.2g", number);
}

static void take_typed(const OrrFieldView *view, int axis) {
    char *text = view->context->widgets.typed, *end, *comma = strchr(text, ',');
    if (comma) /* As many keyboards have it. */
        *comma = '.';
    double number = strtod(text, &end);
    if (end > text && !end[strspn(end, " ")] && !isnan(number) &&
        (isfinite(number) || view->row->field.limits)) {
        orr_field_ask(view, with_number(view->row, axis, number));
        return;
    }
    if (comma)
        *comma = ',';
    OrrError err;
    orr_error_set(&err, ORR_ERROR_VALUE, "%s.%s: expected a number, not '%.80s'", view->section,
                  view->row->field.name, text);
    orr_editor_show_error(view->context->editor, &err);
}

static double step_for(const OrrField *field, double number) {
    if (field->type == ORR_TYPE_INT)
        return ORR_MAX(fabs(number) / 200, 0.1);
    if (field->unit && strstr(field->unit, "degrees"))
        return 0.5;
    double step = ORR_MAX(fabs(number) / 200, 0.01);
    double span = is_gauge(field) ? field->limits->max - field->limits->min : INFINITY;
    return span <= 20 ? span / 200 : step;
}

static void slide(const OrrFieldView *view, OrrUiId id, int axis, const OrrInteraction *touch,
                  float width) {
    OrrDrag *drag = &view->fields->drag;
    const OrrField *field = &view->row->field;
    if (drag->id != id) {
        drag->number = number_in(&view->row->value, axis);
        drag->step = view->row->is_slider
                         ? (field->limits->max - field->limits->min) / ORR_MAX(width, LEAST_SLIDER)
                         : step_for(field, drag->number);
        drag->moved = 0;
    }
    double step = drag->step * (orr_ui_input(view->context->widgets.ui)->shift ? 0.1 : 1);
    double grains = view->row->is_whole ? 1 : pow(10, -floor(log10(step))); /* In a unit. */
    drag->number = clamp(field, drag->number + (touch->dragged.x - drag->moved) * step);
    drag->moved = touch->dragged.x;
    orr_field_drag(view, id, with_number(view->row, axis, round(drag->number * grains) / grains),
                   touch->is_held);
}

static void draw_number(const OrrFieldView *view, OrrRect rect, int axis, double number) {
    static const OrrUiColor axis_tints[] = {ORR_TINT_RED, ORR_TINT_GREEN, ORR_TINT_ACCENT,
                                            ORR_TINT_DIM};
    const OrrField *field = &view->row->field;
    OrrUi *ui = view->context->widgets.ui;
    bool is_vector = orr_row_axis_count(view->row) > 1;
    char text[TEXT_SIZE];
    if (is_vector) {
        orr_ui_fill(ui, (OrrRect){rect.x, rect.y + 5, 2, rect.height - 10}, 0,
                    axis_tints[axis] & ~0x40U);
    } else if (is_gauge(field) || view->row->is_slider) {
        OrrRect gauge = rect;
        double along = (number - field->limits->min) / (field->limits->max - field->limits->min);
        gauge.width *= (float)ORR_CLAMP(along, 0, 1);
        orr_ui_fill(ui, gauge, ORR_RADIUS, (ORR_TINT_ACCENT & ~0xFFU) | 0x38);
    }
    orr_cut_left(&rect, 6);
    orr_cut_right(&rect, is_vector ? 1 : 7);
    write_to_fit(text, ui, number, rect.width);
    orr_cut_left(&rect, orr_ui_text(ui, rect, ORR_FONT_PLAIN, 0, ORR_TINT_BRIGHT, text) + 4);
    if (!is_vector && field->unit)
        orr_ui_text(ui, rect, ORR_FONT_SMALL, 1, ORR_TINT_FAINT, field->unit);
}

/* False unless the box is being typed in. Tab applies it like Enter, and moves to the next. */
static bool run_typing(const OrrFieldView *view, OrrUiId id, OrrRect rect, int axis) {
    OrrWidgets *widgets = &view->context->widgets;
    OrrTextState state = orr_widgets_typing(widgets, id, rect);
    bool is_tabbed = state == ORR_TEXT_TYPING && orr_widgets_take_key(widgets, ORR_KEY_TAB, false);
    if (state == ORR_TEXT_ENTERED ||
        (is_tabbed && orr_hash_string(0, widgets->typed) != widgets->untyped))
        take_typed(view, axis);
    if (is_tabbed) {
        widgets->typing = 0;
        view->fields->wants_next_box = true;
    }
    return state != ORR_TEXT_IDLE;
}

static void run_box(const OrrFieldView *view, OrrRect rect, int axis) {
    OrrWidgets *widgets = &view->context->widgets;
    OrrUiId id = orr_ui_nth_id(view->id, (uint64_t)axis);
    if (run_typing(view, id, rect, axis))
        return;
    OrrInteraction touch = orr_ui_area(widgets->ui, id, rect);
    if (touch.is_dragged)
        slide(view, id, axis, &touch, rect.width);
    OrrValue value = orr_field_shown(view);
    orr_widgets_draw_well(widgets, rect, touch.is_hovered, touch.is_held);
    draw_number(view, rect, axis, number_in(&value, axis));
    if (touch.is_hovered || touch.is_held)
        widgets->cursor = ORR_CURSOR_SIDEWAYS;
    if ((touch.is_clicked && !touch.is_dragged) ||
        (view->fields->wants_next_box && !(view->row->field.flags & ORR_FIELD_READ_ONLY))) {
        OrrText text = {0};
        orr_text_number(&text, number_in(&value, axis) + 0,
                        value.type != ORR_TYPE_DOUBLE && value.type != ORR_TYPE_INT);
        orr_widgets_start_typing(widgets, id, text.data);
        orr_text_free(&text);
        view->fields->wants_next_box = false;
    }
}

void orr_field_run_numbers(const OrrFieldView *view, OrrRect rect) {
    int count = orr_row_axis_count(view->row);
    float pitch = (rect.width + GAP) / (float)count;
    for (int axis = 0; axis < count; axis++)
        run_box(view, (OrrRect){rect.x + (float)axis * pitch, rect.y, pitch - GAP, rect.height},
                axis);
}
