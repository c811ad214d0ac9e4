#include "editor/viewport/gizmo.h"
#include "world/hierarchy.h"
#include "world/transform.h"

#include <cglm/cglm.h>
#include <string.h>

/* In units of the screen. */
#define REACH 8.0F
#define FREE_REACH 11.0F
/* In lengths of a handle. */
#define AXIS_FOOT 0.17F
#define PLANE_NEAR 0.3F
#define PLANE_FAR 0.52F
#define FREE_RING 1.16F

bool orr_gizmo_place(OrrGizmo *out, const OrrProjection *projection, OrrWorld *world,
                     OrrEntity entity, OrrTool tool, bool is_local) {
    const OrrLocal *local = &world->locals[entity.index];
    *out = (OrrGizmo){.projection = *projection,
                      .tool = tool,
                      .is_local = is_local || tool == ORR_TOOL_SCALE,
                      .parent = *orr_entity_matrix(world, orr_entity_parent(world, entity))};
    versor rotation;
    orr_entity_quat(world, entity, rotation);
    memcpy(out->rotation, rotation, sizeof rotation);
    if (tool == ORR_TOOL_TURN)
        orr_entity_euler(world, entity, out->value);
    else
        memcpy(out->value, tool == ORR_TOOL_MOVE ? local->position : local->scale, sizeof(vec3));
    for (int i = 0; i < 3; i++) {
        out->axes[i][i] = 1;
        if (!out->is_local)
            continue;
        vec3 turned;
        glm_quat_rotatev(rotation, out->axes[i], turned);
        orr_matrix_direction(&out->parent, turned, out->axes[i]);
        orr_normalize(out->axes[i], 3);
    }
    orr_matrix_point(&out->parent, local->position, out->origin);
    out->length = ORR_HANDLE_LENGTH * orr_projection_project(projection, out->origin, &out->centre);
    return orr_matrix_invert(&out->parent, &out->to_parent) && out->length > 0;
}

void orr_gizmo_span(const OrrGizmo *handles, OrrGizmoPart handle, float u[3], float v[3]) {
    if (handle == ORR_HANDLE_FREE) {
        orr_matrix_column(&handles->projection.view.eye, 0, u);
        orr_matrix_column(&handles->projection.view.eye, 1, v);
    } else {
        memcpy(u, handles->axes[(handle + 1) % 3], sizeof(vec3));
        memcpy(v, handles->axes[(handle + 2) % 3], sizeof(vec3));
    }
}

static void find_way_to_eye(const OrrGizmo *handles, float out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = handles->projection.view.height > 0
                     ? handles->projection.view.eye.rows[i][2]
                     : handles->projection.view.eye.rows[i][3] - handles->origin[i];
    orr_normalize(out, 3);
}

float orr_gizmo_facing(const OrrGizmo *handles, float u[3], float v[3]) {
    vec3 normal, to_eye;
    glm_vec3_crossn(u, v, normal);
    find_way_to_eye(handles, to_eye);
    return fabsf(glm_vec3_dot(normal, to_eye));
}

/* Where `a` lengths along `u` and `b` along `v` from the origin is seen. */
static OrrPoint place_of(const OrrGizmo *handles, const float u[3], float a, const float v[3],
                         float b) {
    vec3 point;
    OrrPoint out;
    for (int i = 0; i < 3; i++)
        point[i] = handles->origin[i] + (u[i] * a + v[i] * b) * handles->length;
    return orr_projection_project(&handles->projection, point, &out) > 0 ? out : handles->centre;
}

static OrrPoint ring_point(const OrrGizmo *handles, OrrGizmoPart ring, float angle) {
    vec3 u, v;
    float radius = ring == ORR_HANDLE_FREE ? FREE_RING : 1;
    orr_gizmo_span(handles, ring, u, v);
    return place_of(handles, u, radius * cosf(angle), v, radius * sinf(angle));
}

OrrGizmoShape orr_gizmo_arc(const OrrGizmo *handles, OrrGizmoPart ring, float from, float sweep) {
    OrrGizmoShape shape = {.count = ORR_ARC_POINTS, .opacity = 1};
    for (int i = 0; i < ORR_ARC_POINTS; i++)
        shape.points[i] = ring_point(handles, ring, from + sweep * (float)i / (ORR_ARC_POINTS - 1));
    return shape;
}

/* The half that is nearer the eye, which closes as the ring comes to face it. */
static OrrGizmoShape ring_shape(const OrrGizmo *handles, OrrGizmoPart ring) {
    vec3 u, v, to_eye;
    orr_gizmo_span(handles, ring, u, v);
    find_way_to_eye(handles, to_eye);
    float closing =
        ring == ORR_HANDLE_FREE ? 1 : glm_smoothstep(0.88F, 0.96F, orr_gizmo_facing(handles, u, v));
    float half = GLM_PI_2f * (1 + closing);
    return orr_gizmo_arc(handles, ring,
                         atan2f(glm_vec3_dot(to_eye, v), glm_vec3_dot(to_eye, u)) - half, 2 * half);
}

static OrrGizmoShape axis_shape(const OrrGizmo *handles, const float axis[3]) {
    OrrPoint tip = place_of(handles, axis, 1, axis, 0);
    float seen = hypotf(tip.x - handles->centre.x, tip.y - handles->centre.y) / ORR_HANDLE_LENGTH;
    return (OrrGizmoShape){{place_of(handles, axis, AXIS_FOOT, axis, 0), tip},
                           seen > 0.2F ? 2 : 0,
                           glm_smoothstep(0.1F, 0.35F, seen)};
}

static OrrGizmoShape plane_shape(const OrrGizmo *handles, OrrGizmoPart plane) {
    vec3 u, v;
    orr_gizmo_span(handles, plane, u, v);
    float facing = orr_gizmo_facing(handles, u, v);
    return (OrrGizmoShape){{place_of(handles, u, PLANE_NEAR, v, PLANE_NEAR),
                            place_of(handles, u, PLANE_FAR, v, PLANE_NEAR),
                            place_of(handles, u, PLANE_FAR, v, PLANE_FAR),
                            place_of(handles, u, PLANE_NEAR, v, PLANE_FAR)},
                           facing > 0.2F ? 4 : 0,
                           glm_smoothstep(0.1F, 0.35F, facing)};
}

OrrGizmoShape orr_gizmo_shape(const OrrGizmo *handles, OrrGizmoPart handle) {
    if (handle >= ORR_HANDLE_YZ && handle <= ORR_HANDLE_XY)
        return handles->tool == ORR_TOOL_MOVE ? plane_shape(handles, handle) : (OrrGizmoShape){0};
    if (handles->tool == ORR_TOOL_TURN)
        return ring_shape(handles, handle);
    return handle == ORR_HANDLE_FREE ? (OrrGizmoShape){{handles->centre}, 1, 1}
                                     : axis_shape(handles, handles->axes[handle]);
}

static float distance_to_line(OrrPoint point, OrrPoint from, OrrPoint to) {
    float x = to.x - from.x, y = to.y - from.y;
    float along = ((point.x - from.x) * x + (point.y - from.y) * y) / fmaxf(x * x + y * y, 1e-6F);
    along = ORR_CLAMP(along, 0, 1);
    return hypotf(point.x - from.x - x * along, point.y - from.y - y * along);
}

static bool is_inside(OrrPoint point, const OrrPoint corners[4]) {
    int lefts = 0;
    for (int i = 0; i < 4; i++) {
        OrrPoint a = corners[i], b = corners[(i + 1) % 4];
        lefts += (b.x - a.x) * (point.y - a.y) > (b.y - a.y) * (point.x - a.x);
    }
    return lefts % 4 == 0;
}

static float distance_to(const OrrGizmoShape *shape, OrrPoint mouse) {
    const OrrPoint *points = shape->points;
    if (shape->count == 1)
        return distance_to_line(mouse, points[0], points[0]) < FREE_REACH ? 0 : INFINITY;
    if (shape->count == 4 && is_inside(mouse, points))
        return 0;
    float distance = INFINITY;
    for (size_t i = 1; i < shape->count; i++)
        distance = fminf(distance, distance_to_line(mouse, points[i - 1], points[i]));
    return shape->count == 4 ? distance + REACH / 2 : distance;
}

OrrGizmoPart orr_gizmo_pick(const OrrGizmo *handles, OrrPoint mouse) {
    OrrGizmoPart nearest = ORR_HANDLE_NONE;
    float least = REACH;
    for (OrrGizmoPart handle = 0; handle < ORR_HANDLE_NONE; handle++) {
        OrrGizmoShape shape = orr_gizmo_shape(handles, handle);
        float distance = distance_to(&shape, mouse);
        if (distance <= least) {
            least = distance;
            nearest = handle;
        }
    }
    return nearest;
}
