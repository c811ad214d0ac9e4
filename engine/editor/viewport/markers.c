/* The marks of lights and cameras, and the lines that show where the selected one points. */
#include "editor/viewport/state.h"
#include "editor/widgets/theme.h"
#include "scene/components/components.h"
#include "world/transform.h"

#include <cglm/cglm.h>
#include <stdlib.h>

enum { MOST_MARKERS = 64, CIRCLE_STEPS = 48 };

#define RADIUS 11.0F
#define GUIDE_LENGTH 120.0F /* In units of the screen. */

static OrrWorld *world_of(const OrrViewport *viewport) {
    return viewport->editor->engine->simulation->world;
}

static void add_markers(OrrViewport *viewport, OrrComponentId id) {
    OrrWorld *world = world_of(viewport);
    OrrComponentList list = orr_component_list(world, id);
    OrrRect rect = viewport->lens.rect;
    for (size_t i = 0; i < list.count; i++) {
        OrrMarker marker = {.entity = orr_entity_at(world, list.owners[i])};
        vec3 position;
        orr_matrix_column(orr_entity_matrix(world, marker.entity), 3, position);
        marker.metres = orr_lens_project(&viewport->lens, position, &marker.at);
        if (marker.metres > 0 && marker.at.x > rect.x && marker.at.x < rect.x + rect.width &&
            marker.at.y > rect.y && marker.at.y < rect.y + rect.height)
            ORR_PUSH(viewport->markers, marker);
    }
}

static int compare_markers(const void *a, const void *b) {
    const OrrMarker *x = a, *y = b;
    if (x->metres != y->metres)
        return x->metres < y->metres ? -1 : 1;
    return (int)x->entity.index - (int)y->entity.index;
}

void orr_markers_find(OrrViewport *viewport) {
    viewport->markers.count = 0;
    add_markers(viewport, ORR_COMPONENT_LIGHT);
    add_markers(viewport, ORR_COMPONENT_CAMERA);
    if (viewport->markers.count)
        qsort(viewport->markers.items, viewport->markers.count, sizeof(OrrMarker), compare_markers);
    viewport->markers.count = ORR_MIN(viewport->markers.count, MOST_MARKERS);
}

OrrEntity orr_markers_pick(const OrrViewport *viewport, OrrPoint mouse) {
    for (size_t i = 0; i < viewport->markers.count; i++) {
        const OrrMarker *marker = &viewport->markers.items[i];
        if (hypotf(mouse.x - marker->at.x, mouse.y - marker->at.y) <= RADIUS + 1)
            return marker->entity;
    }
    return (OrrEntity){0};
}

void orr_markers_draw_camera(OrrUi *ui, OrrPoint at, OrrTint tint) {
    float x = at.x, y = at.y;
    orr_ui_polygon(
        ui, (OrrPoint[]){{x - 6.5F, y - 4}, {x + 2, y - 4}, {x + 2, y + 4}, {x - 6.5F, y + 4}}, 4,
        tint);
    orr_ui_polygon(ui, (OrrPoint[]){{x + 2, y}, {x + 7, y - 3.6F}, {x + 7, y + 3.6F}}, 3, tint);
}

static void draw_light(OrrUi *ui, OrrPoint at, const OrrLight *light) {
    OrrTint tint = 0xFF; /* Its own colour, made pale enough to show on the dark disc. */
    for (int i = 0; i < 3; i++)
        tint |= (OrrTint)(100 + 155 * light->color[i]) << (24 - 8 * i);
    float x = at.x, y = at.y;
    if (light->type == ORR_LIGHT_DIRECTIONAL) {
        orr_ui_circle(ui, at, 3, 0, tint);
        for (int i = 0; i < 8; i++) {
            float c = cosf((float)i * GLM_PI_4f), s = sinf((float)i * GLM_PI_4f);
            orr_ui_line(ui,
                        (OrrPoint[]){{x + 4.8F * c, y + 4.8F * s}, {x + 7.5F * c, y + 7.5F * s}}, 2,
                        false, 1.3F, tint);
        }
    } else if (light->type == ORR_LIGHT_POINT) {
        orr_ui_circle(ui, (OrrPoint){x, y - 2}, 4.5F, 0, tint);
        orr_ui_polygon(
            ui,
            (OrrPoint[]){
                {x - 3.4F, y + 0.8F}, {x + 3.4F, y + 0.8F}, {x + 2, y + 3.8F}, {x - 2, y + 3.8F}},
            4, tint);
        orr_ui_line(ui, (OrrPoint[]){{x - 2, y + 5.8F}, {x + 2, y + 5.8F}}, 2, false, 1.5F, tint);
    } else {
        orr_ui_polygon(ui,
                       (OrrPoint[]){{x - 1.8F, y - 6.5F},
                                    {x + 1.8F, y - 6.5F},
                                    {x + 3.4F, y - 1.5F},
                                    {x - 3.4F, y - 1.5F}},
                       4, tint);
        orr_ui_polygon(
            ui,
            (OrrPoint[]){
                {x - 3.6F, y - 0.3F}, {x + 3.6F, y - 0.3F}, {x + 6, y + 6}, {x - 6, y + 6}},
            4, tint & ~0x80U);
    }
}

/* Draws in an entity's space, with its scale left out. */
typedef struct Pen {
    const OrrViewport *viewport;
    OrrMatrix matrix;
} Pen;

static void stroke(const Pen *pen, const float from[3], const float to[3]) {
    vec3 a, b;
    OrrPoint ends[2];
    orr_matrix_point(&pen->matrix, from, a);
    orr_matrix_point(&pen->matrix, to, b);
    if (orr_lens_project_line(&pen->viewport->lens, a, b, ends))
        orr_ui_line(pen->viewport->editor->ui, ends, 2, false, 1.3F, ORR_TINT_OUTLINE & ~0x30U);
}

/* About an axis, `ahead` along its negative. */
static void stroke_circle(const Pen *pen, int axis, float radius, float ahead) {
    vec3 points[2] = {{0}};
    for (int i = 0; i <= CIRCLE_STEPS; i++) {
        float angle = (float)i * 2 * GLM_PIf / CIRCLE_STEPS, *point = points[i % 2];
        point[axis] = -ahead;
        point[(axis + 1) % 3] = radius * cosf(angle);
        point[(axis + 2) % 3] = radius * sinf(angle);
        if (i)
            stroke(pen, points[0], points[1]);
    }
}

static void guide_light(const Pen *pen, const OrrLight *light, float length) {
    if (light->type == ORR_LIGHT_POINT) {
        for (int axis = 0; light->range > 0 && axis < 3; axis++)
            stroke_circle(pen, axis, light->range, 0);
        return;
    }
    bool is_spot = light->type == ORR_LIGHT_SPOT;
    length = is_spot && light->range > 0 ? light->range : length;
    float radius = is_spot ? length * sinf(glm_rad(light->outer_angle)) : length / 7;
    float ahead = is_spot ? length * cosf(glm_rad(light->outer_angle)) : length;
    stroke_circle(pen, 2, radius, is_spot ? ahead : 0);
    for (int i = 0; i < 4; i++) {
        float x = radius * cosf((float)i * GLM_PI_2f), y = radius * sinf((float)i * GLM_PI_2f);
        stroke(pen, is_spot ? GLM_VEC3_ZERO : (vec3){x, y, 0}, (vec3){x, y, -ahead});
    }
}

static void guide_camera(const Pen *pen, const OrrCamera *camera, float length) {
    static const float corners[5][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}};
    OrrRect rect = pen->viewport->lens.rect;
    bool is_parallel = camera->height > 0;
    float y = is_parallel ? camera->height / 2 : length * sinf(glm_rad(camera->fov) / 2);
    float x = y * rect.width / rect.height;
    float z = is_parallel ? -length : -length * cosf(glm_rad(camera->fov) / 2);
    for (int i = 0; i < 4; i++) {
        vec3 corner = {corners[i][0] * x, corners[i][1] * y, z};
        stroke(pen, is_parallel ? (vec3){corner[0], corner[1], 0} : GLM_VEC3_ZERO, corner);
        stroke(pen, corner, (vec3){corners[i + 1][0] * x, corners[i + 1][1] * y, z});
    }
}

static void draw_guides(const OrrViewport *viewport, OrrEntity entity) {
    OrrWorld *world = world_of(viewport);
    Pen pen = {viewport, *orr_entity_matrix(world, entity)};
    vec3 column;
    for (int c = 0; c < 3; c++) {
        orr_matrix_column(&pen.matrix, c, column);
        orr_normalize(column, 3);
        for (int r = 0; r < 3; r++)
            pen.matrix.rows[r][c] = column[r];
    }
    orr_matrix_column(&pen.matrix, 3, column);
    float length = GUIDE_LENGTH * orr_lens_project(&viewport->lens, column, &(OrrPoint){0});
    const OrrLight *light = orr_component_get(world, entity, ORR_COMPONENT_LIGHT);
    const OrrCamera *camera = orr_component_get(world, entity, ORR_COMPONENT_CAMERA);
    if (light)
        guide_light(&pen, light, length);
    if (camera && length > 0)
        guide_camera(&pen, camera, length);
}

void orr_markers_draw(const OrrViewport *viewport, OrrEntity hovered) {
    const OrrEditor *editor = viewport->editor;
    if (orr_entity_is_alive(world_of(viewport), editor->selected))
        draw_guides(viewport, editor->selected);
    for (size_t i = viewport->markers.count; i-- > 0;) {
        const OrrMarker *marker = &viewport->markers.items[i];
        const OrrLight *light =
            orr_component_get(world_of(viewport), marker->entity, ORR_COMPONENT_LIGHT);
        bool is_selected = orr_entity_equal(marker->entity, editor->selected);
        bool is_hovered = orr_entity_equal(marker->entity, hovered);
        orr_ui_circle(editor->ui, marker->at, RADIUS, 0, ORR_TINT_WELL & ~0x40U);
        orr_ui_circle(editor->ui, marker->at, RADIUS, is_selected ? 2 : 1,
                      is_selected  ? ORR_TINT_OUTLINE
                      : is_hovered ? ORR_TINT_BRIGHT
                                   : 0xFFFFFF38U);
        if (light)
            draw_light(editor->ui, marker->at, light);
        else
            orr_markers_draw_camera(editor->ui, marker->at, ORR_TINT_TEXT);
    }
}
