/* A row of an inspector model, in words. */
#include "editor/panels/fields.h"

#include <math.h>
#include <string.h>

#define VAST 1e6 /* A limit that is as far off as this only keeps a value sane. */

OrrUiId orr_field_id(const OrrInspectorSection *section, const OrrInspectorRow *row) {
    return orr_ui_id(orr_ui_id(0, section->name), row->field.name);
}

static void write_number(double number, OrrText *out) {
    orr_text_printf(out, "%.7g", fabs(number) < VAST ? round(number * 100) / 100 + 0.0 : number);
}

static void write_choices(const OrrEnum *choices, const OrrValue *value, OrrText *out) {
    size_t start = out->length;
    for (size_t i = 0; i < choices->value_count; i++)
        if (value->type == ORR_TYPE_ENUM ? value->choice == i : value->flags >> i & 1)
            orr_text_printf(out, "%s%s", out->length > start ? ", " : "", choices->values[i].name);
    orr_text_put(out, out->length > start ? "" : "none");
}

void orr_row_write_value(const OrrInspectorRow *row, OrrText *out) {
    const OrrValue *value = &row->value;
    switch (value->type) {
    case ORR_TYPE_BOOL:
        orr_text_put(out, value->boolean ? "true" : "false");
        break;
    case ORR_TYPE_INT:
        orr_text_printf(out, "%lld", (long long)value->integer);
        break;
    case ORR_TYPE_FLOAT:
    case ORR_TYPE_DOUBLE:
        orr_text_printf(out, "%.5g", value->type == ORR_TYPE_FLOAT ? value->f32 : value->f64);
        break;
    case ORR_TYPE_VEC3:
    case ORR_TYPE_QUAT:
        for (int axis = 0; axis < orr_row_axis_count(row); axis++) {
            orr_text_put(out, axis ? ", " : "");
            write_number(value->vec[axis], out);
        }
        break;
    case ORR_TYPE_COLOR:
        orr_text_put(out, "#");
        for (int i = 0; i < (value->vec[3] < 1 ? 4 : 3); i++)
            orr_text_printf(out, "%02lx", lroundf(ORR_CLAMP(value->vec[i], 0, 1) * 255));
        break;
    case ORR_TYPE_ENUM:
    case ORR_TYPE_FLAGS:
        write_choices(row->field.choices, value, out);
        break;
    case ORR_TYPE_STRING:
        orr_text_printf(out, "%.200s", row->label ? row->label : value->string.text);
        break;
    default:
        orr_text_put(out, "none");
    }
}

static void write_range(const OrrLimits *limits, OrrText *out) {
    bool has_min = limits->min > -VAST, has_max = limits->max < VAST;
    if (has_min && has_max)
        orr_text_printf(out, "\nRange: %.7g to %.7g", limits->min, limits->max);
    else if (has_min || has_max)
        orr_text_printf(out, "\nRange: %s %.7g", has_min ? "from" : "up to",
                        has_min ? limits->min : limits->max);
}

void orr_row_explain(OrrWidgets *widgets, const OrrInspectorRow *row) {
    const OrrField *field = &row->field;
    OrrText note = {0};
    if (row->tier == ORR_TIER_NONE)
        orr_text_put(&note, "It has no definition, so an edit is not saved.");
    else
        orr_text_printf(&note, "Definition: %.300s\nFrom: %s%s%s",
                        row->label && strchr(row->definition, '@') ? row->label : row->definition,
                        orr_tier_name(row->tier), row->source[0] ? ", " : "", row->source);
    if (field->limits)
        write_range(field->limits, &note);
    if (field->unit)
        orr_text_printf(&note, "\nUnit: %s", field->unit);
    orr_widgets_tip(widgets, field->name, field->doc, note.data);
    orr_text_free(&note);
}
