/* The viewport's state, and what its files share. */
#pragma once
#include "editor/viewport/gizmo.h"
#include "editor/viewport/viewport.h"
#include "runtime/timeline/trail.h"

/* The mark of an entity whose component has OrrEditorHints. */
typedef struct OrrMarker {
    OrrEntity entity;
    OrrPoint at;
    float metres; /* To a unit of the screen there, which grows with its distance. */
} OrrMarker;

typedef struct OrrDragged {
    OrrEntity entity;
    OrrGizmo start;
} OrrDragged;

struct OrrViewport {
    OrrEditor *editor;
    OrrProjection projection; /* As of this pass. */
    OrrTool tool;
    bool is_local;
    bool is_playing; /* The scene has the mouse and every key. */

    /* The view that stands in for the scene's camera. With no camera, the engine's orbit serves. */
    bool has_own_view;
    OrrOrbit orbit;
    OrrFraming framing;

    /* What the left button is doing. A spent one was cancelled, though the button is still down. */
    enum { ORR_GESTURE_NONE, ORR_GESTURE_LOOK, ORR_GESTURE_DRAG, ORR_GESTURE_SPENT } gesture;
    bool is_panning;
    uint8_t buttons; /* As the pass before saw them, */
    OrrPoint mouse;  /* and where the view last followed the mouse. */
    OrrGizmoDrag drag;
    ORR_ARRAY(OrrDragged) dragged;
    ORR_ARRAY(OrrMarker) markers; /* The nearest first. */

    bool hides_grid;
    OrrOverlay grid;
    ORR_ARRAY(OrrEntity) outlined;

    OrrTrails trails;
    uint64_t traced;     /* A hash of what they are of. */
    double traced_until; /* The next tracing waits until then. */
};

#define ORR_TINT_OUTLINE 0xFF9E29FFU /* As in shaders/overlay/outline.frag. */
#define ORR_CAMERA_SHAPES "F-6.5 -4 2 -4 2 4 -6.5 4 F2 0 7 -3.6 7 3.6"

static inline OrrWorld *orr_viewport_world(const OrrViewport *viewport) {
    return viewport->editor->engine->simulation->world;
}

/* navigation.c */
OrrView orr_viewport_view(const OrrViewport *viewport);
bool orr_viewport_has_camera(const OrrViewport *viewport);
void orr_viewport_toggle_view(OrrViewport *viewport);
/* Follows a drag of so many units with a button, and notches of the wheel. */
void orr_viewport_look(OrrViewport *viewport, OrrButton button, OrrPoint dragged, float wheel);
/* Fills the picture with the selection or, with none, the scene. */
void orr_viewport_frame(OrrViewport *viewport);
/* What a click there selects, or none. */
OrrEntity orr_viewport_pick(const OrrViewport *viewport, OrrPoint mouse);

/* markers.c */
void orr_markers_find(OrrViewport *viewport);
OrrEntity orr_markers_pick(const OrrViewport *viewport, OrrPoint mouse);
void orr_markers_draw(const OrrViewport *viewport, OrrEntity hovered);

/* gizmo_draw.c. `drag` may be NULL. */
void orr_gizmo_draw(OrrUi *ui, const OrrGizmo *handles, OrrGizmoPart hovered,
                    const OrrGizmoDrag *drag);

/* dragging.c */
bool orr_viewport_place_gizmo(const OrrViewport *viewport, OrrGizmo *out);
void orr_dragging_begin(OrrViewport *viewport, const OrrGizmo *handles, OrrGizmoPart handle);
/* Previews the drag while it is held, and then makes it an edit. */
void orr_dragging_follow(OrrViewport *viewport, bool is_held);

/* grid.c */
void orr_grid_build(OrrOverlay *lines, const OrrView *view);

/* trails.c */
void orr_trails_draw(OrrViewport *viewport);

/* toolbar.c */
OrrRect orr_tools_rect(const OrrViewport *viewport);
void orr_tools_run(OrrViewport *viewport);
