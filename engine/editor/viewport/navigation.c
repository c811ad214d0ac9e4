/* Looking around, and finding what is under the mouse. Neither changes the simulation. */
#include "editor/viewport/state.h"
#include "scene/query/query.h"
#include "scene/skinning/rig.h"
#include "script/origins.h"
#include "world/hierarchy.h"
#include "world/transform.h"

#include <cglm/cglm.h>

#define FRAMING_MARGIN 1.3F

static OrrSimulation *simulation_of(const OrrViewport *viewport) {
    return viewport->editor->engine->simulation;
}

bool orr_viewport_has_camera(const OrrViewport *viewport) {
    return !orr_entity_is_none(orr_view_camera(orr_viewport_world(viewport)));
}

OrrView orr_viewport_view(const OrrViewport *viewport) {
    const OrrEngine *engine = viewport->editor->engine;
    float aspect = (float)engine->width / (float)engine->height;
    if (viewport->has_own_view && orr_viewport_has_camera(viewport))
        return orr_orbit_view(&viewport->orbit, &viewport->framing, aspect);
    return orr_view_get(engine->simulation->world, &engine->simulation->frame->framing,
                        &engine->orbit, aspect);
}

static bool cast(const OrrViewport *viewport, OrrPoint through, OrrHit *hit) {
    vec3 origin, direction;
    orr_projection_ray(&viewport->projection, through, origin, direction);
    return orr_query_pick(orr_viewport_world(viewport), simulation_of(viewport)->assets,
                          &viewport->projection.view, origin, direction, hit);
}

/* Half the height that an orbit sees, one metre away. */
static float orbit_slope(void) {
    return tanf(glm_rad(orr_orbit_view(&(OrrOrbit){0}, &(OrrFraming){0}, 1).fov) / 2);
}

/* One that looks the same way as the view. */
static OrrOrbit orbit_about(const OrrView *view, const float target[3], float distance) {
    vec3 back;
    orr_matrix_column(&view->eye, 2, back);
    return (OrrOrbit){.is_touched = true,
                      .target = {target[0], target[1], target[2]},
                      .distance = ORR_CLAMP(distance, 1e-9F, 1e15F),
                      .yaw = glm_deg(atan2f(-view->eye.rows[2][0], view->eye.rows[0][0])),
                      .pitch = glm_deg(asinf(ORR_CLAMP(back[1], -0.9998F, 0.9998F)))};
}

/* It turns about what is in the middle of the camera's picture, and sees that as large. */
static void start_own_view(OrrViewport *viewport) {
    const OrrProjection *projection = &viewport->projection;
    OrrPoint middle = {projection->rect.x + projection->rect.width / 2,
                       projection->rect.y + projection->rect.height / 2};
    viewport->framing =
        orr_framing_measure(orr_viewport_world(viewport), simulation_of(viewport)->assets);
    vec3 target, direction;
    OrrHit hit;
    orr_projection_ray(projection, middle, target, direction);
    float depth = cast(viewport, middle, &hit)
                      ? hit.distance
                      : glm_vec3_distance(target, viewport->framing.centre);
    depth = fmaxf(depth, 10 * projection->view.near);
    glm_vec3_muladds(direction, depth, target);
    float half_height = (float)orr_view_half_height(&projection->view, depth);
    viewport->orbit = orbit_about(&projection->view, target, half_height / orbit_slope());
    viewport->has_own_view = true;
}

void orr_viewport_toggle_view(OrrViewport *viewport) {
    if (viewport->has_own_view)
        viewport->has_own_view = false;
    else
        start_own_view(viewport);
}

static OrrOrbit *take_orbit(OrrViewport *viewport, const OrrFraming **framing) {
    if (!orr_viewport_has_camera(viewport)) {
        *framing = &simulation_of(viewport)->frame->framing;
        return &viewport->editor->engine->orbit;
    }
    if (!viewport->has_own_view)
        start_own_view(viewport);
    *framing = &viewport->framing;
    return &viewport->orbit;
}

void orr_viewport_look(OrrViewport *viewport, OrrButton button, OrrPoint dragged, float wheel) {
    const OrrEditor *editor = viewport->editor;
    if (dragged.x == 0 && dragged.y == 0 && wheel == 0)
        return;
    const OrrFraming *framing;
    OrrOrbit *orbit = take_orbit(viewport, &framing);
    OrrInput input = {.wheel = wheel};
    input.dragged[button][0] = dragged.x * editor->scale;
    input.dragged[button][1] = dragged.y * editor->scale;
    orr_orbit_apply(orbit, framing, &input, editor->engine->width, editor->engine->height);
}

void orr_viewport_frame(OrrViewport *viewport) {
    OrrSimulation *simulation = simulation_of(viewport);
    OrrEntity entity = viewport->editor->selected;
    const OrrFraming *framing;
    OrrOrbit *orbit = take_orbit(viewport, &framing);
    if (!orr_entity_is_alive(simulation->world, entity)) {
        viewport->framing = orr_framing_measure(simulation->world, simulation->assets);
        *orbit = (OrrOrbit){0};
        return;
    }
    OrrBox box = orr_query_bounds(simulation->world, simulation->assets, entity, (OrrTimeCheck){0});
    vec3 centre;
    float radius = orr_box_is_empty(&box) ? 0 : glm_vec3_distance(box.min, box.max) / 2;
    if (radius > 0) {
        glm_vec3_center(box.min, box.max, centre);
    } else { /* It has no size, so some of what surrounds it is shown. */
        orr_matrix_column(orr_entity_matrix(simulation->world, entity), 3, centre);
        radius = framing->radius > 0 ? framing->radius / 4 : 1;
    }
    OrrRect rect = viewport->projection.rect;
    float slope = orbit_slope() * fminf(rect.width / rect.height, 1);
    if (orr_all_finite(centre, 3))
        *orbit = orbit_about(&viewport->projection.view, centre, FRAMING_MARGIN * radius / slope);
}

/* The ancestor whose own script built the entity, or else the entity. */
static uint32_t find_builder(const OrrSimulation *simulation, uint32_t entity) {
    const OrrWorld *world = simulation->world;
    for (uint32_t at = entity; at; at = world->locals[at].parent) {
        OrrProvenance from;
        orr_scripts_provenance(simulation->scripts, orr_entity_at(world, at), &from);
        if (orr_scripts_attached(simulation->scripts, orr_entity_at(world, at), 0))
            return at;
        if (!from.is_self_made)
            break;
    }
    return entity;
}

static bool is_part_of_template(const OrrSimulation *simulation, uint32_t entity) {
    OrrProvenance from;
    orr_scripts_provenance(simulation->scripts, orr_entity_at(simulation->world, entity), &from);
    for (size_t i = 0; i < from.layer_count; i++)
        if (!from.layers[i].document->is_scene &&
            from.layers[i].node != from.layers[i].document->nodes.items[0])
            return true;
    return false;
}

/* The outermost model that holds the entity, or else its builder; and then the outermost instance
 * of a template that this is part of. */
static uint32_t find_whole(const OrrSimulation *simulation, uint32_t entity) {
    const OrrWorld *world = simulation->world;
    uint32_t whole = find_builder(simulation, entity);
    for (uint32_t at = entity; at; at = world->locals[at].parent) {
        const OrrModelLink *link =
            orr_component_get(world, orr_entity_at(world, at), ORR_COMPONENT_MODEL_LINK);
        /* What hangs on a model, as a sword in a hand, counts as part of it. */
        if (link && link->node == ORR_MODEL_NONE)
            whole = at;
    }
    /* Of a template that is shown alone, the parts are what there is to choose from. */
    uint32_t top = orr_simulation_is_viewer(simulation) ? world->nodes[0].first_child : 0;
    while (world->locals[whole].parent && world->locals[whole].parent != top &&
           is_part_of_template(simulation, whole))
        whole = world->locals[whole].parent;
    return whole;
}

/* The next step from `above` towards `leaf`. It passes over nodes that only hold one other. */
static uint32_t step_towards(const OrrWorld *world, uint32_t above, uint32_t leaf) {
    uint32_t step = leaf;
    for (uint32_t at = leaf; at != above; at = world->locals[at].parent) {
        uint32_t first = world->nodes[at].first_child;
        if (!first || world->nodes[first].next_sibling ||
            orr_component_has(world, orr_entity_at(world, at), ORR_COMPONENT_MESH))
            step = at;
    }
    return step;
}

OrrEntity orr_viewport_pick(const OrrViewport *viewport, OrrPoint mouse) {
    const OrrWorld *world = orr_viewport_world(viewport);
    OrrEntity marked = orr_markers_pick(viewport, mouse), selected = viewport->editor->selected;
    OrrHit hit;
    if (!orr_entity_is_none(marked) || !cast(viewport, mouse, &hit))
        return marked;
    uint32_t leaf = hit.entity.index, whole = find_whole(simulation_of(viewport), leaf),
             shared = selected.index;
    if (!orr_entity_is_alive(world, selected) || shared == leaf ||
        !orr_hierarchy_is_within(world, shared, whole))
        return orr_entity_at(world, whole);
    while (!orr_hierarchy_is_within(world, leaf, shared))
        shared = world->locals[shared].parent;
    return orr_entity_at(world, step_towards(world, shared, leaf));
}
