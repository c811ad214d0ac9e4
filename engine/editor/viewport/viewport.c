#include "editor/viewport/viewport.h"
#include "editor/viewport/state.h"

#include <stdlib.h>

OrrViewport *orr_viewport_create(OrrEditor *editor) {
    OrrViewport *viewport = orr_alloc(1, sizeof *viewport);
    viewport->editor = editor;
    viewport->hides_grid = !orr_overlay_init(&viewport->grid, &(OrrError){0});
    return viewport;
}

void orr_viewport_destroy(OrrViewport *viewport) {
    if (!viewport)
        return;
    free(viewport->markers.items);
    free(viewport->dragged.items);
    free(viewport->outlined.items);
    orr_overlay_free(&viewport->grid);
    orr_trails_free(&viewport->trails);
    free(viewport);
}

static OrrGizmoPart handle_at(const OrrViewport *viewport, OrrPoint mouse, OrrGizmo *handles) {
    return orr_viewport_place_gizmo(viewport, handles) ? orr_gizmo_pick(handles, mouse)
                                                       : ORR_HANDLE_NONE;
}

static OrrPoint take_mouse_step(OrrViewport *viewport) {
    OrrPoint from = viewport->mouse;
    viewport->mouse = orr_ui_mouse(viewport->editor->ui);
    return (OrrPoint){viewport->mouse.x - from.x, viewport->mouse.y - from.y};
}

static void select_at(const OrrViewport *viewport, OrrPoint mouse) {
    OrrEditor *editor = viewport->editor;
    const OrrUiInput *input = orr_ui_input(editor->ui);
    OrrEntity picked = orr_viewport_pick(viewport, mouse);
    if (!input->ctrl && !input->shift) {
        editor->selected = picked;
        editor->others.count = 0;
    } else if (picked.index) {
        orr_editor_toggle(editor, picked);
    }
}

static void follow_left_button(OrrViewport *viewport, OrrInteraction touch) {
    OrrEditor *editor = viewport->editor;
    OrrPoint mouse = orr_ui_mouse(editor->ui);
    OrrGizmo handles;
    if (touch.is_pressed) {
        OrrGizmoPart handle = handle_at(viewport, mouse, &handles);
        viewport->gesture = handle == ORR_HANDLE_NONE ? ORR_GESTURE_LOOK : ORR_GESTURE_DRAG;
        viewport->mouse = mouse;
        if (handle != ORR_HANDLE_NONE)
            orr_dragging_begin(viewport, &handles, handle);
    }
    if (viewport->gesture == ORR_GESTURE_DRAG &&
        (!orr_entity_is_alive(orr_viewport_world(viewport), editor->selected) ||
         !(touch.is_held || touch.is_released)))
        orr_viewport_abandon(viewport);
    if (viewport->gesture == ORR_GESTURE_DRAG && touch.is_dragged)
        orr_dragging_follow(viewport, touch.is_held);
    else if (viewport->gesture == ORR_GESTURE_LOOK && touch.is_dragged)
        orr_viewport_look(viewport, ORR_BUTTON_LEFT, take_mouse_step(viewport), 0);
    else if (viewport->gesture != ORR_GESTURE_SPENT && touch.is_released)
        select_at(viewport, mouse);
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
    if (input->ctrl || input->alt ||
        !orr_entity_is_alive(orr_viewport_world(viewport), viewport->editor->selected))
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
    orr_trails_draw(viewport);
    orr_markers_draw(viewport, is_hovered && hovered == ORR_HANDLE_NONE
                                   ? orr_markers_pick(viewport, orr_ui_mouse(ui))
                                   : (OrrEntity){0});
    if (orr_viewport_place_gizmo(viewport, &handles))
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
    bool has_grid = !viewport->hides_grid && !viewport->is_playing;
    viewport->outlined.count = 0;
    for (size_t i = 0; !viewport->is_playing && i <= editor->others.count; i++)
        ORR_PUSH(viewport->outlined, i ? editor->others.items[i - 1] : editor->selected);
    if (has_grid)
        orr_grid_build(&viewport->grid, &view);
    engine->aids =
        (OrrPictureOverrides){&view, has_grid ? &viewport->grid : NULL, viewport->outlined.items,
                              viewport->outlined.count, editor->scale};
    bool ok = orr_engine_draw(engine, err);
    engine->aids = (OrrPictureOverrides){0};
    engine->is_picture_current = false;
    return ok;
}
