/* The widget for one row of an inspector model, chosen by the row's declaration alone. */
#pragma once
#include "editor/context/panel_context.h"

#define ORR_FIELD_ROW 26.0F

/* A value that follows the mouse. It is previewed, and becomes one edit on release. */
typedef struct OrrDrag {
    OrrUiId id;
    bool is_seen;      /* In this pass. */
    bool is_cancelled; /* Though the button is still down. */
    OrrSubject subject;
    OrrText section, field;
    OrrValue before, value;
    double number, step; /* Unrounded; and for each unit that the mouse moves. */
    float moved;
} OrrDrag;

/* Zeroed is ready. */
typedef struct OrrFields {
    OrrDrag drag;
    bool wants_next_box; /* Tab was struck in the one before. */
} OrrFields;

typedef struct OrrFieldView {
    OrrFields *fields;
    OrrPanelContext *context;
    const char *section;
    const OrrInspectorRow *row;
    OrrUiId id;
} OrrFieldView;

float orr_field_height(const OrrFieldView *view, float width);
void orr_field_run(const OrrFieldView *view, OrrRect rect);
/* After the last of them in a pass. */
void orr_fields_end(OrrFields *fields, OrrPanelContext *context);
void orr_fields_free(OrrFields *fields);

/* For the widgets. */

/* Asks for the row's field to be set. */
void orr_field_ask(const OrrFieldView *view, OrrValue value);
/* What to show: the running value, or the dragged one. */
OrrValue orr_field_shown(const OrrFieldView *view);
/* Call it in each pass while `id` is held, and in the one that releases it. */
void orr_field_drag(const OrrFieldView *view, OrrUiId id, OrrValue value, bool is_held);
void orr_field_run_numbers(const OrrFieldView *view, OrrRect rect);
void orr_field_run_color(const OrrFieldView *view, OrrRect rect);

int orr_row_axis_count(const OrrInspectorRow *row); /* Of numbers: 1 unless it is a vector. */
/* Tells a field from the others of its inspector model. */
OrrUiId orr_field_id(const OrrInspectorSection *section, const OrrInspectorRow *row);
void orr_row_write_value(const OrrInspectorRow *row, OrrText *out); /* Briefly, for reading only. */
/* Shows its doc, its definition and where that comes from, as this pass's tooltip. */
void orr_row_explain(OrrWidgets *widgets, const OrrInspectorRow *row);
