/* A value that follows the mouse, from the press to the edit that it ends in. */
#include "editor/panels/fields.h"

#include <string.h>

static void preview(const OrrDrag *drag, OrrEngine *engine, const OrrValue *value) {
    OrrFieldName name = {drag->section.data, drag->field.data};
    /* A value that is refused on the way is passed over; on release it is reported. */
    orr_edit_preview(engine, drag->subject, name, value, &(OrrError){0});
}

static void start_drag(const OrrFieldView *view, OrrUiId id) {
    OrrDrag *drag = &view->fields->drag;
    orr_fields_end(view->fields, view->context);
    drag->id = id;
    drag->is_cancelled = false;
    drag->subject = view->context->subject;
    drag->before = view->row->value;
    orr_text_clear(&drag->section);
    orr_text_clear(&drag->field);
    orr_text_put(&drag->section, view->section);
    orr_text_put(&drag->field, view->row->field.name);
}

void orr_field_drag(const OrrFieldView *view, OrrUiId id, OrrValue value, bool is_held) {
    OrrDrag *drag = &view->fields->drag;
    OrrPanelContext *context = view->context;
    if (drag->id != id)
        start_drag(view, id);
    drag->is_seen = true;
    drag->value = value;
    if (!drag->is_cancelled && orr_widgets_take_key(&context->widgets, ORR_KEY_ESCAPE, false)) {
        drag->is_cancelled = true;
        preview(drag, context->engine, &drag->before);
    }
    if (!is_held)
        drag->id = 0;
    if (drag->is_cancelled)
        return;
    if (is_held) {
        preview(drag, context->engine, &value);
        return;
    }
    orr_field_ask(view, value);
    context->pending.action.before_preview = drag->before;
}

OrrValue orr_field_shown(const OrrFieldView *view) {
    const OrrDrag *drag = &view->fields->drag;
    bool is_dragged = drag->id && !drag->is_cancelled &&
                      !strcmp(drag->section.data, view->section) &&
                      !strcmp(drag->field.data, view->row->field.name);
    return is_dragged ? drag->value : view->row->value;
}

void orr_fields_end(OrrFields *fields, OrrPanelContext *context) {
    OrrDrag *drag = &fields->drag;
    if (drag->id && !drag->is_seen) {
        preview(drag, context->engine, &drag->before);
        drag->id = 0;
    }
    drag->is_seen = fields->wants_next_box = false;
}

void orr_fields_free(OrrFields *fields) {
    orr_text_free(&fields->drag.section);
    orr_text_free(&fields->drag.field);
}
