#include "editor/viewport/viewport.h"
#include "editor/panels/fields.h"
#include "editor/viewport/state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const fields[] = {"position", "rotation", "scale"}; /* By OrrTool. */

OrrViewport *orr_viewport_create(OrrEditor *editor) {
    OrrViewport *viewport = orr_alloc(1, sizeof *viewport);
    viewport->editor = editor;
    return viewport;
}

void orr_viewport_destroy(OrrViewport *viewport) {
    if (viewport)
        free(viewport->markers.items);
    free(viewport);
}

static bool is_alive(const OrrViewport *viewport, OrrEntity entity) {
    return orr_entity_is_alive(viewport->editor->engine->simulation->world, entity);
}

/* Sets the dragged field, by orr_edit_preview or orr_edit_set. */
static bool set_field(const OrrViewport *viewport, __typeof__(orr_edit_set) *edit,
                      const float vector[3]) {
    OrrValue value = orr_vec3_value(vector);
    OrrError err;
    if (edit(viewport->editor->engine, (OrrSubject){.entity = viewport->dragged},
             (OrrFieldName){"Transform", fields[viewport->drag.handles.tool]}, &value, &err))
        return true;
    orr_editor_show_error(viewport->editor, &err);
    return false;
}

void orr_viewport_abandon(OrrViewport *viewport) {
    if (viewport->gesture == ORR_GESTURE_DRAG && is_alive(viewport, viewport->dragged))
        set_field(viewport, orr_edit_preview, viewport->drag.handles.value);
    viewport->gesture = ORR_GESTURE_SPENT;
}

static bool place_handles(const OrrViewport *viewport, OrrGizmo *out) {
    const OrrEditor *editor = viewport->editor;
    return is_alive(viewport, editor->selected) &&
           orr_gizmo_place(out, &viewport->projection, editor->engine->simulation->world,
                           editor->selected, viewport->tool, viewport->is_local);
}

/* False if the drag has changed nothing. */
static bool find_result(const OrrViewport *viewport, OrrValue *out) {
    const OrrGizmoDrag *drag = &viewport->drag;
    const OrrInspectorModel *inspected =
        orr_edits_inspected(viewport->editor->engine, (OrrSubject){.entity = viewport->dragged});
    *out = orr_vec3_value(drag->handles.value);
    for (size_t i = 0; inspected && i < inspected->section_count; i++) {
        const OrrInspectorSection *section = &inspected->sections[i];
        for (size_t row = 0; !strcmp(section->name, "Transform") && row < section->row_count; row++)
            if (strcmp(section->rows[row].field.name, fields[drag->handles.tool]) == 0)
                orr_row_read_definition(&section->rows[row], out);
    }
    bool has_changed = false;
    float rounding = drag->handles.tool == ORR_TOOL_TURN ? 0.005F : 0;
    for (int i = 0; i < 3; i++) {
        if (fabsf(drag->value[i] - drag->handles.value[i]) > rounding) {
            out->vec[i] = drag->value[i];
            has_changed = true;
        }
    }
    return has_changed;
}

/* The timeline records each preview, so none is made that would change nothing. */
static bool is_shown(const OrrViewport *viewport) {
    OrrGizmo now;
    if (!place_handles(viewport, &now))
        return false;
    const float *value = viewport->drag.value;
    return now.value[0] == value[0] && now.value[1] == value[1] && now.value[2] == value[2];
}

static void follow_drag(OrrViewport *viewport, OrrInteraction touch) {
    OrrUi *ui = viewport->editor->ui;
    OrrValue result;
    orr_drag_follow(&viewport->drag, orr_ui_mouse(ui), orr_ui_input(ui)->ctrl);
    bool ok =
        touch.is_held
            ? is_shown(viewport) || set_field(viewport, orr_edit_preview, viewport->drag.value)
            : find_result(viewport, &result) && set_field(viewport, orr_edit_set, result.vec);
    if (!ok)
        orr_viewport_abandon(viewport);
}

static OrrGizmoPart handle_at(const OrrViewport *viewport, OrrPoint mouse, OrrGizmo *handles) {
    return place_handles(viewport, handles) ? orr_gizmo_pick(handles, mouse) : ORR_HANDLE_NONE;
}

static OrrPoint take_mouse_step(OrrViewport *viewport) {
    OrrPoint from = viewport->mouse;
    viewport->mouse = orr_ui_mouse(viewport->editor->ui);
    return (OrrPoint){viewport->mouse.x - from.x, viewport->mouse.y - from.y};
}

static void follow_left_button(OrrViewport *viewport, OrrInteraction touch) {
    OrrEditor *editor = viewport->editor;
    OrrPoint mouse = orr_ui_mouse(editor->ui);
    OrrGizmo handles;
    if (touch.is_pressed) {
        OrrGizmoPart handle = handle_at(viewport, mouse, &handles);
        viewport->gesture = handle == ORR_HANDLE_NONE ? ORR_GESTURE_LOOK : ORR_GESTURE_DRAG;
        viewport->mouse = mouse;
        viewport->dragged = editor->selected;
        if (handle != ORR_HANDLE_NONE)
            viewport->drag = orr_drag_begin(&handles, handle, mouse);
    }
    if (viewport->gesture == ORR_GESTURE_DRAG &&
        (!is_alive(viewport, viewport->dragged) || !(touch.is_held || touch.is_released)))
        orr_viewport_abandon(viewport);
    if (viewport->gesture == ORR_GESTURE_DRAG && touch.is_dragged)
        follow_drag(viewport, touch);
    else if (viewport->gesture == ORR_GESTURE_LOOK && touch.is_dragged)
        orr_viewport_look(viewport, ORR_BUTTON_LEFT, take_mouse_step(viewport), 0);
    else if (viewport->gesture != ORR_GESTURE_SPENT && touch.is_released)
        editor->selected = orr_viewport_pick(viewport, mouse);
    if (!touch.is_held)
        viewport->gesture = ORR_GESTURE_NONE;
}

static void follow_other_buttons(OrrViewport *viewport, bool is_hovered) {
    const OrrUiInput *input = orr_ui_input(viewport->editor->ui);
    if (is_hovered && input->buttons >> ORR_BUTTON_RIGHT && !viewport->buttons) {
        viewport->is_panning = true;
        take_mouse_step(viewport);
    }
    viewport->is_panning &= input->buttons >> ORR_BUTTON_RIGHT && !viewport->gesture;
    if (viewport->is_panning)
        orr_viewport_look(viewport, ORR_BUTTON_RIGHT, take_mouse_step(viewport), 0);
    if (is_hovered && viewport->gesture != ORR_GESTURE_DRAG)
        orr_viewport_look(viewport, ORR_BUTTON_RIGHT, (OrrPoint){0}, input->wheel);
}

/* With nothing selected the letters are the scene's, which may well use W. */
static bool take_key(OrrViewport *viewport) {
    const OrrUiInput *input = orr_ui_input(viewport->editor->ui);
    OrrKey key = input->key;
    if (viewport->gesture == ORR_GESTURE_DRAG) {
        if (key == ORR_KEY_ESCAPE)
            orr_viewport_abandon(viewport);
        return key < ORR_KEY_F1;
    }
    if (input->ctrl || input->alt || !is_alive(viewport, viewport->editor->selected))
        return false;
    if (key == ORR_KEY_F)
        orr_viewport_frame(viewport);
    else if (key == ORR_KEY_W || key == ORR_KEY_E || key == ORR_KEY_R)
        viewport->tool = key == ORR_KEY_W   ? ORR_TOOL_MOVE
                         : key == ORR_KEY_E ? ORR_TOOL_TURN
                                            : ORR_TOOL_SCALE;
    else
        return false;
    return true;
}

static void take_view(OrrViewport *viewport) {
    viewport->projection = (OrrProjection){orr_viewport_view(viewport), viewport->editor->picture};
    orr_markers_find(viewport);
}

static void draw_aids(OrrViewport *viewport, bool is_hovered) {
    OrrUi *ui = viewport->editor->ui;
    OrrGizmo handles;
    is_hovered &= !viewport->gesture && !viewport->is_panning;
    OrrGizmoPart hovered =
        is_hovered ? handle_at(viewport, orr_ui_mouse(ui), &handles) : ORR_HANDLE_NONE;
    orr_markers_draw(viewport, is_hovered && hovered == ORR_HANDLE_NONE
                                   ? orr_markers_pick(viewport, orr_ui_mouse(ui))
                                   : (OrrEntity){0});
    if (place_handles(viewport, &handles))
        orr_gizmo_draw(ui, &handles, hovered,
                       viewport->gesture == ORR_GESTURE_DRAG ? &viewport->drag : NULL);
}

static void edit(OrrViewport *viewport, OrrInputCapture *claims, bool is_hovered) {
    OrrEditor *editor = viewport->editor;
    if (!claims->has_keyboard && !claims->has_key)
        claims->has_key = take_key(viewport);
    OrrInteraction touch = {0};
    if (is_hovered || viewport->gesture)
        touch = orr_ui_area(editor->ui, orr_ui_id(0, "picture"), editor->picture);
    follow_left_button(viewport, touch);
    follow_other_buttons(viewport, touch.is_hovered);
    take_view(viewport); /* It may have moved. */
    draw_aids(viewport, touch.is_hovered);
}

void orr_viewport_run(OrrViewport *viewport, OrrInputCapture *claims) {
    OrrEditor *editor = viewport->editor;
    bool is_on_tools = orr_ui_has_mouse(editor->ui, orr_tools_rect(viewport));
    take_view(viewport);
    orr_ui_clip(editor->ui, editor->picture);
    if (!viewport->is_playing)
        edit(viewport, claims, !is_on_tools && !claims->has_mouse);
    orr_tools_run(viewport);
    orr_ui_unclip(editor->ui);
    claims->has_mouse |= is_on_tools || !viewport->is_playing;
    viewport->buttons = orr_ui_input(editor->ui)->buttons;
}

bool orr_viewport_draw(OrrViewport *viewport, OrrError *err) {
    OrrEditor *editor = viewport->editor;
    OrrEngine *engine = editor->engine;
    OrrView view = orr_viewport_view(viewport);
    engine->aids = (OrrPictureOverrides){
        &view, viewport->is_playing ? (OrrEntity){0} : editor->selected, editor->scale};
    bool ok = orr_engine_draw(engine, err);
    engine->aids = (OrrPictureOverrides){0};
    engine->is_picture_current = false;
    return ok;
}
