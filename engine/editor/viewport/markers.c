/* The marks of entities that have no shape, and the wireframe of the selected one. */
#include "editor/viewport/state.h"
#include "editor/widgets/icons.h"
#include "editor/widgets/theme.h"
#include "scene/components/editor_hints.h"
#include "world/transform.h"

#include <cglm/cglm.h>
#include <stdlib.h>

enum { MOST_MARKERS = 64 };

#define RADIUS 11.0F
#define GUIDE_LENGTH 120.0F /* In units of the screen. */

static void add_markers(OrrViewport *viewport, OrrComponentId id) {
    OrrWorld *world = orr_viewport_world(viewport);
    OrrComponentList list = orr_component_list(world, id);
    OrrRect rect = viewport->projection.rect;
    for (size_t i = 0; i < list.count; i++) {
        OrrMarker marker = {.entity = orr_entity_at(world, list.owners[i])};
        const OrrEditorHints *hints = world->pools[id].type->editor_hints;
        if (hints->yields_to_mesh &&
            hints != orr_editor_hints_of(world, marker.entity, &(const void *){0}))
            continue;
        vec3 position;
        orr_matrix_column(orr_entity_matrix(world, marker.entity), 3, position);
        marker.metres = orr_projection_project(&viewport->projection, position, &marker.at);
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
    for (OrrComponentId id = 0; id < orr_viewport_world(viewport)->pool_count; id++)
        if (orr_viewport_world(viewport)->pools[id].type->editor_hints)
            add_markers(viewport, id);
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

static const char *const symbol_shapes[] = {
    [ORR_SYMBOL_DOT] = "D0 0 4",
    [ORR_SYMBOL_CAMERA] = ORR_CAMERA_SHAPES,
    [ORR_SYMBOL_SUN] = ("D0 0 3 T1.3 L4.8 0 7.5 0 L3.3941 3.3941 5.3033 5.3033 "
                        "L0 4.8 0 7.5 L-3.3941 3.3941 -5.3033 5.3033 "
                        "L-4.8 0 -7.5 0 L-3.3941 -3.3941 -5.3033 -5.3033 "
                        "L0 -4.8 0 -7.5 L3.3941 -3.3941 5.3033 -5.3033"),
    [ORR_SYMBOL_BULB] = "D0 -2 4.5 F-3.4 0.8 3.4 0.8 2 3.8 -2 3.8 T1.5 L-2 5.8 2 5.8",
    [ORR_SYMBOL_SPOT] = "F-1.8 -6.5 1.8 -6.5 3.4 -1.5 -3.4 -1.5",
};

static void draw_symbol(OrrUi *ui, OrrPoint at, const OrrWorld *world, OrrEntity entity) {
    const void *component = NULL;
    const OrrEditorHints *hints = orr_editor_hints_of(world, entity, &component);
    float color[3] = {0.8F, 0.8F, 0.8F};
    OrrMarkerSymbol symbol =
        hints && hints->symbol ? hints->symbol(component, color) : ORR_SYMBOL_DOT;
    OrrUiColor tint = 0xFF; /* Its own colour, made pale enough to show on the dark disc. */
    for (int i = 0; i < 3; i++)
        tint |= (OrrUiColor)(100 + 155 * color[i]) << (24 - 8 * i);
    orr_shapes_draw(ui, at, symbol_shapes[symbol],
                    symbol == ORR_SYMBOL_CAMERA ? ORR_TINT_TEXT : tint);
    if (symbol == ORR_SYMBOL_SPOT) /* Its beam is fainter. */
        orr_shapes_draw(ui, at, "F-3.6 -0.3 3.6 -0.3 6 6 -6 6", tint & ~0x80U);
}

#define UNSEEN_TINT 0x6EE7A090U

typedef struct Pen {
    OrrWireframePen pen;
    const OrrViewport *viewport;
    OrrMatrix matrix;
    uint32_t tint;
} Pen;

static void stroke_in_world(const OrrWireframePen *base, const float from[3], const float to[3]) {
    const Pen *pen = (const Pen *)base;
    OrrPoint ends[2];
    if (orr_projection_project_line(&pen->viewport->projection, from, to, ends))
        orr_ui_line(pen->viewport->editor->ui, ends, 2, false, 1.3F, pen->tint);
}

static void stroke(const OrrWireframePen *base, const float from[3], const float to[3]) {
    const Pen *pen = (const Pen *)base;
    vec3 a, b;
    orr_matrix_point(&pen->matrix, from, a);
    orr_matrix_point(&pen->matrix, to, b);
    stroke_in_world(base, a, b);
}

static void draw_guides(const OrrViewport *viewport, OrrEntity entity, uint32_t tint) {
    OrrWorld *world = orr_viewport_world(viewport);
    Pen pen = {{stroke, stroke_in_world, world, viewport->editor->engine->simulation->assets,
                entity,
                .aspect = viewport->projection.rect.width / viewport->projection.rect.height},
               viewport,
               *orr_entity_matrix(world, entity),
               tint};
    vec3 column;
    for (int c = 0; c < 3; c++) {
        orr_matrix_column(&pen.matrix, c, column);
        orr_normalize(column, 3);
        for (int r = 0; r < 3; r++)
            pen.matrix.rows[r][c] = column[r];
    }
    orr_matrix_column(&pen.matrix, 3, column);
    pen.pen.length =
        GUIDE_LENGTH * orr_projection_project(&viewport->projection, column, &(OrrPoint){0});
    ORR_EACH_COMPONENT(id, world, entity) {
        const OrrEditorHints *hints = world->pools[id].type->editor_hints;
        if (hints && hints->draw_wireframe)
            hints->draw_wireframe(orr_component_get(world, entity, id), &pen.pen);
    }
}

void orr_markers_draw(const OrrViewport *viewport, OrrEntity hovered) {
    const OrrEditor *editor = viewport->editor;
    if (orr_entity_is_alive(orr_viewport_world(viewport), editor->selected))
        draw_guides(viewport, editor->selected, ORR_TINT_OUTLINE & ~0x30U);
    for (size_t i = viewport->markers.count; i-- > 0;) {
        const OrrMarker *marker = &viewport->markers.items[i];
        bool is_selected = orr_editor_is_selected(editor, marker->entity);
        bool is_hovered = orr_entity_equal(marker->entity, hovered);
        const OrrEditorHints *hints =
            orr_editor_hints_of(orr_viewport_world(viewport), marker->entity, &(const void *){0});
        if (hints && hints->yields_to_mesh && !is_selected)
            draw_guides(viewport, marker->entity, UNSEEN_TINT);
        orr_ui_circle(editor->ui, marker->at, RADIUS, 0, ORR_TINT_WELL & ~0x40U);
        orr_ui_circle(editor->ui, marker->at, RADIUS, is_selected ? 2 : 1,
                      is_selected  ? ORR_TINT_OUTLINE
                      : is_hovered ? ORR_TINT_BRIGHT
                                   : 0xFFFFFF38U);
        draw_symbol(editor->ui, marker->at, orr_viewport_world(viewport), marker->entity);
    }
}
