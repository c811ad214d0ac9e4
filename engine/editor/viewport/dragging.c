/* A drag of a gizmo, as previews of what is selected and then as one edit. */
#include "editor/viewport/state.h"

#include <math.h>

static OrrFieldName field_of(const OrrViewport *viewport) {
    static const char *const fields[] = {"position", "rotation", "scale"}; /* By OrrTool. */
    return (OrrFieldName){"Transform", fields[viewport->drag.handles.tool]};
}

static bool place(const OrrViewport *viewport, OrrEntity entity, OrrGizmo *out) {
    return orr_entity_is_alive(orr_viewport_world(viewport), entity) &&
           orr_gizmo_place(out, &viewport->projection, orr_viewport_world(viewport), entity,
                           viewport->tool, viewport->is_local);
}

/* An instance has a place of its own, whatever its template's root says. */
bool orr_viewport_place_gizmo(const OrrViewport *viewport, OrrGizmo *out) {
    const OrrEditor *editor = viewport->editor;
    return (!editor->part.template || editor->part.part ||
            orr_simulation_is_viewer(editor->engine->simulation)) &&
           place(viewport, editor->selected, out);
}

void orr_dragging_begin(OrrViewport *viewport, const OrrGizmo *handles, OrrGizmoPart handle) {
    const OrrEditor *editor = viewport->editor;
    viewport->drag = orr_drag_begin(handles, handle, orr_ui_mouse(editor->ui));
    viewport->dragged.count = 0;
    for (size_t i = 0; i <= editor->others.count; i++) {
        OrrDragged one = {.entity = i < editor->others.count ? editor->others.items[i]
                                                             : editor->selected};
        place(viewport, one.entity, &one.start); /* It need not be in view. */
        if (orr_entity_is_alive(orr_viewport_world(viewport), one.entity) &&
            !orr_editor_is_carried(editor, one.entity))
            ORR_PUSH(viewport->dragged, one);
    }
}

/* The timeline records each preview, so none is made that would change nothing. */
static bool preview(const OrrViewport *viewport, OrrEntity entity, const float vector[3],
                    OrrError *err) {
    OrrGizmo now = {0};
    OrrValue value = orr_vec3_value(vector);
    if (!orr_entity_is_alive(orr_viewport_world(viewport), entity))
        return true;
    place(viewport, entity, &now);
    return (now.value[0] == vector[0] && now.value[1] == vector[1] && now.value[2] == vector[2]) ||
           orr_edit_preview(viewport->editor->engine, (OrrSubject){.entity = entity},
                            field_of(viewport), &value, err);
}

void orr_viewport_abandon(OrrViewport *viewport) {
    for (size_t i = 0; viewport->gesture == ORR_GESTURE_DRAG && i < viewport->dragged.count; i++)
        preview(viewport, viewport->dragged.items[i].entity, viewport->dragged.items[i].start.value,
                &(OrrError){0});
    viewport->gesture = ORR_GESTURE_SPENT;
}

/* The axes that the drag has left come from the definition, wherever a script has taken them. */
static bool commit(const OrrViewport *viewport, const OrrDragged *dragged, const float vector[3],
                   OrrError *err) {
    const OrrEditor *editor = viewport->editor;
    OrrSubject subject =
        editor->part.template ? editor->part : (OrrSubject){.entity = dragged->entity};
    const OrrInspectorModel *inspected = orr_edits_inspected(editor->engine, subject);
    const OrrInspectorRow *row = orr_inspected_row(inspected, field_of(viewport));
    OrrValue value = row ? orr_row_definition(row) : (OrrValue){0};
    bool has_changed = false;
    float rounding = viewport->drag.handles.tool == ORR_TOOL_TURN ? 0.005F : 0;
    for (int i = 0; row && i < 3; i++) {
        if (fabsf(vector[i] - dragged->start.value[i]) > rounding) {
            value.vec[i] = vector[i];
            has_changed = true;
        }
    }
    return ((has_changed && !subject.template) ||
            preview(viewport, dragged->entity, dragged->start.value, err)) &&
           (!has_changed || orr_edit_set(editor->engine, subject, field_of(viewport), &value, err));
}

void orr_dragging_follow(OrrViewport *viewport, bool is_held) {
    OrrEditor *editor = viewport->editor;
    bool snaps = orr_ui_input(editor->ui)->ctrl, ok = true;
    uint64_t mark = orr_edits_mark(editor->engine);
    OrrError err;
    orr_drag_follow(&viewport->drag, orr_ui_mouse(editor->ui), snaps);
    for (size_t i = 0; ok && i < viewport->dragged.count; i++) {
        const OrrDragged *dragged = &viewport->dragged.items[i];
        float vector[3];
        orr_drag_apply(&viewport->drag, &dragged->start, snaps, vector);
        ok = is_held ? preview(viewport, dragged->entity, vector, &err)
                     : commit(viewport, dragged, vector, &err);
    }
    orr_edits_join(editor->engine, mark);
    if (ok)
        return;
    orr_editor_show_error(editor, &err);
    if (orr_edits_mark(editor->engine) != mark)
        orr_edits_undo(editor->engine, &err);
    orr_viewport_abandon(viewport);
}
