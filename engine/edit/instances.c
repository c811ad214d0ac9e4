/* Between the parts of a template and the running entities that were made from them. */
#include "edit/state.h"

static uint64_t number_of(const OrrLayer *layer) {
    return orr_map_get(&layer->document->numbers, (uintptr_t)layer->node);
}

bool orr_layers_have_part(OrrLayers layers, const OrrPlan *plan, uint32_t part) {
    OrrLayers own = orr_plan_layers(plan, part);
    const OrrLayer *top = &own.items[own.count - 1];
    for (const OrrLayer *at = layers.items; at < layers.items + layers.count; at++)
        if (number_of(at) == number_of(top) && strcmp(at->document->path, top->document->path) == 0)
            return true;
    return false;
}

bool orr_is_made_from(OrrScripts *scripts, OrrEntity entity, const OrrPlan *plan, uint32_t part) {
    OrrProvenance from;
    orr_scripts_provenance(scripts, entity, &from);
    return orr_layers_have_part((OrrLayers){from.layers, from.layer_count}, plan, part);
}

OrrEntity orr_instance_find_part(OrrScripts *scripts, const OrrWorld *world, OrrEntity root,
                                 const OrrPlan *plan, uint32_t part) {
    if (!part)
        return root;
    uint32_t above =
        orr_instance_find_part(scripts, world, root, plan, plan->parts.items[part].parent).index;
    for (uint32_t at = above ? world->nodes[above].first_child : 0; at;
         at = world->nodes[at].next_sibling)
        if (orr_is_made_from(scripts, orr_entity_at(world, at), plan, part))
            return orr_entity_at(world, at);
    return ORR_ROOT;
}

static OrrEntity find_root(const OrrPlace *place) {
    const OrrSimulation *simulation = place->engine->simulation;
    OrrAssetId file = orr_assets_find_text(simulation->assets, place->document->path);
    return file ? orr_scripts_find_instance(simulation->scripts, file) : ORR_ROOT;
}

OrrEntity orr_edits_instance_of(OrrEngine *engine, OrrSubject part) {
    OrrPlace place;
    OrrEntity entity = ORR_ROOT;
    if (orr_place_find(engine, part, &place, &(OrrError){0}))
        entity = orr_instance_find_part(engine->simulation->scripts, engine->simulation->world,
                                        find_root(&place), &place.plan, part.part);
    orr_place_free(&place);
    return entity;
}

OrrSubject orr_edits_viewed_part(OrrEngine *engine, OrrSubject subject) {
    const OrrSimulation *simulation = engine->simulation;
    if (subject.template || !orr_ends_with(simulation->scene_path.text, ORR_TEMPLATE_SUFFIX))
        return subject;
    OrrSubject part = {
        .template = orr_edits_add_template(orr_edits_of(engine), simulation->scene_path.text)};
    OrrPlace place;
    bool is_found = !subject.entity.index;
    if (orr_place_find(engine, part, &place, &(OrrError){0})) {
        OrrEntity root = find_root(&place);
        for (uint32_t at = 0; !is_found && at < place.plan.parts.count; at++)
            is_found =
                orr_is_made_from(simulation->scripts, subject.entity, &place.plan,
                                 part.part = at) &&
                orr_entity_equal(orr_instance_find_part(simulation->scripts, simulation->world,
                                                        root, &place.plan, at),
                                 subject.entity);
    }
    orr_place_free(&place);
    return is_found ? part : subject;
}
