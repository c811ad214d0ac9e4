/* What dragging a handle does to a Transform. */
#include "editor/viewport/gizmo.h"

#include <cglm/cglm.h>
#include <string.h>

/* A ring that faces the eye less than this is pulled along its rim, since its plane is a sliver. */
#define LEAST_FACING 0.3F
#define LEAST_FACTOR 0.01F

static float snap(float value, float step) {
    return roundf(value / step) * step;
}

/* Drops the digits finer than `error`, so that a file gets 1.25 and not 1.2499998. */
static float tidy(float value, float error) {
    double step = pow(10, floor(log10((double)error)));
    return step > 0 && isfinite(step) ? (float)(round(value / step) * step) + 0.0F : value;
}

/* Where the mouse points in the plane through the origin, as multiples of `u` and `v`. */
static bool meet_plane(const OrrGizmo *handles, float u[3], float v[3], OrrPoint mouse,
                       float out[2]) {
    vec3 from, direction, normal, across;
    orr_projection_ray(&handles->projection, mouse, from, direction);
    for (int i = 0; i < 3; i++)
        from[i] -= handles->origin[i];
    glm_vec3_cross(u, v, normal);
    float slant = glm_vec3_dot(normal, direction);
    if (!(fabsf(slant) > 0.01F * glm_vec3_norm(normal)) || glm_vec3_dot(normal, from) / slant > 0)
        return false;
    glm_vec3_cross(from, direction, across);
    out[0] = -glm_vec3_dot(across, v) / slant;
    out[1] = glm_vec3_dot(across, u) / slant;
    return true;
}

/* The mouse is first taken to the nearest point of the axis on the screen. */
static bool meet_axis(const OrrGizmo *handles, OrrGizmoPart axis, OrrPoint mouse, float out[2]) {
    OrrPoint centre = handles->centre, tip = orr_gizmo_shape(handles, axis).points[1];
    float x = tip.x - centre.x, y = tip.y - centre.y;
    float along = ((mouse.x - centre.x) * x + (mouse.y - centre.y) * y) / (x * x + y * y);
    vec3 u, v, sight;
    memcpy(u, handles->axes[axis], sizeof u);
    orr_projection_ray(&handles->projection, centre, v, sight);
    glm_vec3_crossn(u, sight, v);
    bool meets =
        meet_plane(handles, u, v, (OrrPoint){centre.x + x * along, centre.y + y * along}, out);
    out[1] = 0;
    return meets;
}

static void move(OrrGizmoDrag *drag, OrrPoint mouse, bool snaps) {
    const OrrGizmo *handles = &drag->handles;
    bool is_axis = drag->handle <= ORR_HANDLE_Z;
    vec3 span[2] = {{0}}, shift = {0};
    float ends[2][2];
    if (is_axis)
        memcpy(span[0], handles->axes[drag->handle], sizeof(vec3));
    else
        orr_gizmo_span(handles, drag->handle, span[0], span[1]);
    for (int i = 0; i < 2; i++)
        if (!(is_axis ? meet_axis(handles, drag->handle, i ? mouse : drag->start, ends[i])
                      : meet_plane(handles, span[0], span[1], i ? mouse : drag->start, ends[i])))
            return;
    for (int i = 0; i < 2; i++) {
        float way = ends[1][i] - ends[0][i];
        glm_vec3_muladds(span[i], snaps && handles->is_local ? snap(way, ORR_SNAP_METRES) : way,
                         shift);
    }
    for (int i = 0; snaps && !handles->is_local && i < 3; i++)
        if (span[0][i] != 0 || span[1][i] != 0)
            shift[i] = snap(handles->origin[i] + shift[i], ORR_SNAP_METRES) - handles->origin[i];
    drag->amount = is_axis ? glm_vec3_dot(shift, span[0]) : glm_vec3_norm(shift);
    glm_vec3_copy(shift, drag->shift);
}

static void apply_move(const OrrGizmoDrag *drag, const OrrGizmo *handles, bool snaps,
                       float out[3]) {
    vec3 local;
    orr_matrix_direction(&handles->to_parent, drag->shift, local);
    float metres = snaps ? 1e-5F : drag->handles.length / ORR_HANDLE_LENGTH / 3;
    for (int i = 0; i < 3; i++) {
        vec3 axis;
        orr_matrix_column(&handles->parent, i, axis);
        float error = metres / glm_vec3_norm(axis);
        out[i] = fabsf(local[i]) < error / 2 ? handles->value[i]
                                             : tidy(handles->value[i] + local[i], error);
    }
}

static void follow_ring(OrrGizmoDrag *drag, float u[3], float v[3], OrrPoint mouse) {
    const OrrGizmo *handles = &drag->handles;
    float from[2], to[2];
    if (orr_gizmo_facing(handles, u, v) < LEAST_FACING) {
        OrrGizmoShape arc = orr_gizmo_shape(handles, drag->handle);
        OrrPoint a = arc.points[0], b = arc.points[arc.count - 1];
        float x = b.x - a.x, y = b.y - a.y;
        drag->angle = ((mouse.x - drag->start.x) * x + (mouse.y - drag->start.y) * y) /
                      fmaxf(hypotf(x, y), 1) / ORR_HANDLE_LENGTH;
    } else if (meet_plane(handles, u, v, drag->start, from) &&
               meet_plane(handles, u, v, mouse, to)) {
        float angle = atan2f(to[1], to[0]) - atan2f(from[1], from[0]);
        drag->angle += remainderf(angle - drag->angle, 2 * GLM_PIf); /* It may go round again. */
    }
}

/* Takes a ring's span into the parent's space. */
static void find_axis(const OrrGizmo *handles, const vec3 u, const vec3 v, vec3 local_u,
                      vec3 local_v, vec3 axis) {
    orr_matrix_direction(&handles->to_parent, u, local_u);
    orr_matrix_direction(&handles->to_parent, v, local_v);
    glm_vec3_cross(local_u, local_v, axis);
    orr_normalize(axis, 3);
}

/* The turn is worked out in the parent's space, which makes it right under any mirror or stretch:
 * what was under the grip stays in line with the mouse. */
static void turn(OrrGizmoDrag *drag, OrrPoint mouse, bool snaps) {
    const OrrGizmo *handles = &drag->handles;
    vec3 u, v, local_u, local_v, axis, ends[2], across;
    orr_gizmo_span(handles, drag->handle, u, v);
    follow_ring(drag, u, v, mouse);
    find_axis(handles, u, v, local_u, local_v, axis);
    for (int i = 0; i < 2; i++) {
        float angle = drag->grip + (float)i * drag->angle;
        glm_vec3_scale(local_u, cosf(angle), ends[i]);
        glm_vec3_muladds(local_v, sinf(angle), ends[i]);
    }
    glm_vec3_cross(ends[0], ends[1], across);
    float angle = atan2f(glm_vec3_dot(across, axis), glm_vec3_dot(ends[0], ends[1]));
    angle = drag->angle + remainderf(angle - drag->angle, 2 * GLM_PIf);
    drag->amount = snap(glm_deg(angle), snaps ? ORR_SNAP_DEGREES : 0.1F);
}

static void apply_turn(const OrrGizmoDrag *drag, const OrrGizmo *handles, ORR_UNUSED bool snaps,
                       float out[3]) {
    vec3 u, v, local_u, local_v, axis, degrees;
    orr_gizmo_span(&drag->handles, drag->handle, u, v);
    find_axis(handles, u, v, local_u, local_v, axis);
    versor before, change, after;
    memcpy(before, handles->rotation, sizeof before);
    glm_quatv(change, glm_rad(drag->amount), axis);
    glm_quat_mul(change, before, after);
    orr_quat_to_euler(after, degrees);
    for (int i = 0; i < 3; i++)
        out[i] = drag->amount == 0 ? handles->value[i] : tidy(degrees[i], 2e-3F);
}

static void scale(OrrGizmoDrag *drag, OrrPoint mouse, bool snaps) {
    const OrrGizmo *handles = &drag->handles;
    float x = mouse.x - drag->start.x, y = mouse.y - drag->start.y, factor;
    if (drag->handle == ORR_HANDLE_FREE) {
        factor = exp2f((x - y) / ORR_HANDLE_LENGTH);
    } else {
        OrrPoint tip = orr_gizmo_shape(handles, drag->handle).points[1];
        OrrPoint way = {tip.x - handles->centre.x, tip.y - handles->centre.y};
        factor = 1 + (x * way.x + y * way.y) / (way.x * way.x + way.y * way.y);
    }
    float step = snaps ? ORR_SNAP_FACTOR : LEAST_FACTOR;
    drag->amount = fmaxf(snap(factor, step), step);
}

static void apply_scale(const OrrGizmoDrag *drag, const OrrGizmo *handles, ORR_UNUSED bool snaps,
                        float out[3]) {
    for (OrrGizmoPart i = 0; i < 3; i++) {
        float before = handles->value[i]; /* A scale of 0 has to grow by adding. */
        float after = before == 0 ? fmaxf(drag->amount - 1, 0) : before * drag->amount;
        bool changes = drag->amount != 1 && (drag->handle == ORR_HANDLE_FREE || drag->handle == i);
        out[i] = changes ? tidy(after, fabsf(after) * 1e-4F) : before;
    }
}

static float find_grip(const OrrGizmo *handles, OrrGizmoPart ring, OrrPoint mouse) {
    vec3 u, v, from, sight;
    float at[2];
    orr_gizmo_span(handles, ring, u, v);
    if (orr_gizmo_facing(handles, u, v) >= LEAST_FACING && meet_plane(handles, u, v, mouse, at))
        return atan2f(at[1], at[0]);
    orr_projection_ray(&handles->projection, mouse, from, sight);
    return atan2f(-glm_vec3_dot(sight, v), -glm_vec3_dot(sight, u));
}

OrrGizmoDrag orr_drag_begin(const OrrGizmo *handles, OrrGizmoPart handle, OrrPoint mouse) {
    OrrGizmoDrag drag = {.handles = *handles,
                         .handle = handle,
                         .start = mouse,
                         .grip =
                             handles->tool == ORR_TOOL_TURN ? find_grip(handles, handle, mouse) : 0,
                         .amount = handles->tool == ORR_TOOL_SCALE ? 1 : 0};
    memcpy(drag.value, handles->value, sizeof drag.value);
    return drag;
}

void orr_drag_apply(const OrrGizmoDrag *drag, const OrrGizmo *other, bool snaps, float out[3]) {
    static void (*const tools[])(const OrrGizmoDrag *, const OrrGizmo *, bool,
                                 float[3]) = {apply_move, apply_turn, apply_scale};
    tools[drag->handles.tool](drag, other, snaps, out);
}

void orr_drag_follow(OrrGizmoDrag *drag, OrrPoint mouse, bool snaps) {
    static void (*const tools[])(OrrGizmoDrag *, OrrPoint, bool) = {move, turn, scale};
    OrrGizmoDrag next = *drag;
    tools[drag->handles.tool](&next, mouse, snaps);
    orr_drag_apply(&next, &next.handles, snaps, next.value);
    if (orr_all_finite(next.value, 3))
        *drag = next;
}
