/* How the handles look. Each has a dark edge, so that it shows against any picture. */
#include "editor/viewport/state.h"

#include <cglm/cglm.h>

#define TINT_HOT 0xFFE566FFU
#define TINT_SHADE 0x00000070U
#define THICKNESS 2.6F

static OrrUiColor tint_of(OrrGizmoPart handle) {
    static const OrrUiColor tints[] = {0xFF5461FFU, 0x7FDB4AFFU, 0x4596FFFFU};
    return handle == ORR_HANDLE_FREE ? 0xF0F2F8FFU : tints[handle % 3];
}

static OrrUiColor faded(OrrUiColor tint, float opacity) {
    return (tint & ~0xFFU) | (OrrUiColor)((float)(tint & 0xFF) * opacity);
}

static OrrUiColor shade_for(OrrUiColor tint) {
    return faded(TINT_SHADE, (float)(tint & 0xFF) / 255);
}

static void draw_line(OrrUi *ui, const OrrPoint *points, size_t count, float thickness,
                      OrrUiColor tint) {
    orr_ui_line(ui, points, count, false, thickness + 2, shade_for(tint));
    orr_ui_line(ui, points, count, false, thickness, tint);
}

static void draw_solid(OrrUi *ui, const OrrPoint *points, size_t count, OrrUiColor tint) {
    orr_ui_line(ui, points, count, true, 2, shade_for(tint));
    orr_ui_polygon(ui, points, count, tint);
}

static void draw_axis(OrrUi *ui, OrrTool tool, OrrPoint foot, OrrPoint tip, OrrUiColor tint) {
    float length = fmaxf(hypotf(tip.x - foot.x, tip.y - foot.y), 1e-3F);
    OrrPoint on = {(tip.x - foot.x) / length, (tip.y - foot.y) / length};
    float back = tool == ORR_TOOL_MOVE ? 11 : 5, half = tool == ORR_TOOL_MOVE ? 6 : 5;
    OrrPoint neck = {tip.x - on.x * back, tip.y - on.y * back}, side = {on.y * half, -on.x * half};
    OrrPoint end = {tip.x + on.x * 5, tip.y + on.y * 5};
    OrrPoint head[4] = {{neck.x + side.x, neck.y + side.y},
                        {neck.x - side.x, neck.y - side.y},
                        {end.x - side.x, end.y - side.y},
                        {end.x + side.x, end.y + side.y}};
    if (tool == ORR_TOOL_MOVE)
        head[2] = end;
    OrrPoint shaft[2] = {foot, length > back ? neck : foot};
    orr_ui_line(ui, shaft, 2, false, THICKNESS + 2, shade_for(tint));
    draw_solid(ui, head, tool == ORR_TOOL_MOVE ? 3 : 4, tint);
    orr_ui_line(ui, shaft, 2, false, THICKNESS, tint);
}

static void draw_handle(OrrUi *ui, const OrrGizmo *handles, OrrGizmoPart handle, bool is_hot) {
    OrrGizmoShape shape = orr_gizmo_shape(handles, handle);
    OrrUiColor tint = is_hot ? TINT_HOT : faded(tint_of(handle), shape.opacity);
    if (shape.count == 1) {
        float radius = handles->tool == ORR_TOOL_MOVE ? 7 : 9;
        orr_ui_circle(ui, handles->centre, radius, 3.6F, TINT_SHADE);
        orr_ui_circle(ui, handles->centre, radius, 1.6F, tint);
        if (is_hot)
            orr_ui_circle(ui, handles->centre, radius, 0, faded(tint, 0.4F));
    } else if (shape.count == 2) {
        draw_axis(ui, handles->tool, shape.points[0], shape.points[1], tint);
    } else if (shape.count == 4) {
        orr_ui_line(ui, shape.points, 4, true, 3, faded(shade_for(tint), 0.6F));
        orr_ui_polygon(ui, shape.points, 4, faded(tint, 0.5F));
        orr_ui_line(ui, shape.points, 4, true, 1.3F, tint);
    } else if (shape.count) {
        draw_line(ui, shape.points, shape.count, handle == ORR_HANDLE_FREE ? 1.4F : THICKNESS,
                  tint);
    }
}

/* The whole ring, and the slice that the mouse has swept. */
static void draw_turn(OrrUi *ui, const OrrGizmoDrag *drag) {
    const OrrGizmo *handles = &drag->handles;
    OrrUiColor tint = tint_of(drag->handle);
    float sweep = fmodf(drag->angle, 2 * GLM_PIf);
    for (int half = 0; fabsf(sweep) > 0.02F && half < 2; half++) { /* Each is convex. */
        OrrGizmoShape slice =
            orr_gizmo_arc(handles, drag->handle, drag->grip + sweep / 2 * (float)half, sweep / 2);
        OrrPoint fan[ORR_ARC_POINTS / 4 + 2] = {handles->centre};
        for (size_t i = 1; i < ORR_COUNT(fan); i++)
            fan[i] = slice.points[(i - 1) * 4];
        orr_ui_polygon(ui, fan, ORR_COUNT(fan), faded(tint, 0.3F));
    }
    OrrGizmoShape arc = orr_gizmo_arc(handles, drag->handle, drag->grip, 2 * GLM_PIf);
    draw_line(ui, arc.points, arc.count, THICKNESS, tint);
    arc = orr_gizmo_arc(handles, drag->handle, drag->grip, sweep);
    draw_line(ui, (OrrPoint[]){handles->centre, arc.points[0]}, 2, 1.2F, tint);
    draw_line(ui, (OrrPoint[]){handles->centre, arc.points[arc.count - 1]}, 2, 2, TINT_HOT);
}

/* A long line along each axis that the drag follows. */
static void draw_rails(OrrUi *ui, const OrrGizmoDrag *drag) {
    const OrrGizmo *handles = &drag->handles;
    for (OrrGizmoPart axis = 0; drag->handle != ORR_HANDLE_FREE && axis < 3; axis++) {
        if ((drag->handle <= ORR_HANDLE_Z) != (drag->handle % 3 == axis))
            continue;
        vec3 from, to;
        OrrPoint ends[2];
        for (int i = 0; i < 3; i++) {
            from[i] = handles->origin[i] - handles->axes[axis][i] * handles->length * 40;
            to[i] = handles->origin[i] + handles->axes[axis][i] * handles->length * 40;
        }
        if (orr_projection_project_line(&handles->projection, from, to, ends))
            orr_ui_line(ui, ends, 2, false, 1.2F, faded(tint_of(axis), 0.8F));
    }
    orr_ui_circle(ui, handles->centre, 3, 0, faded(tint_of(ORR_HANDLE_FREE), 0.7F));
}

void orr_gizmo_draw(OrrUi *ui, const OrrGizmo *handles, OrrGizmoPart hovered,
                    const OrrGizmoDrag *drag) {
    if (drag && drag->handles.tool == ORR_TOOL_TURN) {
        draw_turn(ui, drag);
    } else if (drag) {
        draw_rails(ui, drag);
        draw_handle(ui, handles, drag->handle, true);
    } else {
        for (OrrGizmoPart handle = ORR_HANDLE_NONE; handle-- > 0;)
            if (handle != hovered)
                draw_handle(ui, handles, handle, false);
        if (hovered != ORR_HANDLE_NONE)
            draw_handle(ui, handles, hovered, true);
    }
}
