/* Keeps the scene file true to a template's part that is renamed or moved. */
#include "edit/state.h"
#include "world/hierarchy.h"
#include "world/names.h"

#include <string.h>

typedef struct Following {
    OrrChange scene;
    OrrScripts *scripts;
    const OrrWorld *base;
    const OrrPlan *plan; /* Of the template, as it was. */
    uint32_t part, parent;
    const char *name;
} Following;

static uint64_t number_of(const OrrLayer *layer) {
    return orr_map_get(&layer->document->numbers, (uintptr_t)layer->node);
}

/* The plan's documents are the scratch simulation's own, so nodes are compared by file and number.
 */
static bool is_made_from(const Following *job, OrrEntity entity, uint32_t part) {
    OrrLayers layers = orr_plan_layers(job->plan, part);
    const OrrLayer *top = &layers.items[layers.count - 1];
    OrrProvenance from;
    orr_scripts_provenance(job->scripts, entity, &from);
    for (const OrrLayer *at = from.layers; at < from.layers + from.layer_count; at++)
        if (strcmp(at->document->path, top->document->path) == 0 && number_of(at) == number_of(top))
            return true;
    return false;
}

/* The entity for a part, in the instance that `entity` is the changed part of. None if a script has
 * rearranged that instance. */
static OrrEntity find_fellow(const Following *job, OrrEntity entity, uint32_t part) {
    const OrrPart *parts = job->plan->parts.items;
    if (!part) {
        for (uint32_t at = job->part; at && entity.index; at = parts[at].parent)
            entity = orr_entity_parent(job->base, entity);
        return entity.index && is_made_from(job, entity, 0) ? entity : ORR_ROOT;
    }
    uint32_t above = find_fellow(job, entity, parts[part].parent).index;
    for (uint32_t at = above ? job->base->nodes[above].first_child : 0; at;
         at = job->base->nodes[at].next_sibling)
        if (is_made_from(job, orr_entity_at(job->base, at), part))
            return orr_entity_at(job->base, at);
    return ORR_ROOT;
}

/* The scene file's node that describes the entity further, or NULL. */
static json_t *own_node(const Following *job, OrrEntity entity) {
    OrrProvenance from;
    orr_scripts_provenance(job->scripts, entity, &from);
    const OrrLayer *top = from.layer_count ? &from.layers[from.layer_count - 1] : NULL;
    return top && top->document == job->scene.place.document ? orr_change_layer(&job->scene, top)
                                                             : NULL;
}

/* The same, added if need be; NULL if a part on the way to it has no name. */
static json_t *node_for(const Following *job, OrrEntity entity) {
    json_t *node = entity.index ? own_node(job, entity) : NULL;
    const char *name = entity.index ? orr_entity_name(job->base, entity) : "";
    return node || !name[0]
               ? node
               : orr_node_child_at(node_for(job, orr_entity_parent(job->base, entity)), name);
}

static bool follow(Following *job, OrrEntity entity) {
    OrrChange *scene = &job->scene;
    json_t *node = own_node(job, entity);
    if (!orr_change_foresee(scene))
        return false;
    if (strcmp(orr_entity_name(job->base, entity), job->plan->parts.items[job->part].name) == 0 &&
        !orr_entity_set_name(scene->future, entity, job->name, scene->err))
        return false;
    json_object_set_new(node, "name", json_string(job->name));
    OrrEntity parent = find_fellow(job, entity, job->parent);
    if (!parent.index || job->parent == job->plan->parts.items[job->part].parent)
        return true;
    json_t *holder = node ? node_for(job, parent) : NULL;
    if (node && !holder)
        return ORR_FAIL(scene->err, ORR_ERROR_VALUE,
                        "%s describes '%s' further, so its new parent needs a name",
                        scene->place.document->name, job->name);
    if (node) {
        orr_change_take_node(scene, node);
        json_array_append_new(orr_json_list_at(holder, "children"), node);
    }
    return orr_entity_set_parent(scene->future, entity, parent, false, scene->err);
}

bool orr_change_commit_part(OrrChange *change, const char *verb, uint32_t parent,
                            const char *name) {
    const OrrPlace *place = &change->place;
    Following job = {.scripts = orr_place_scripts(place),
                     .plan = &place->plan,
                     .part = place->subject.part,
                     .parent = parent,
                     .name = name};
    bool ok = true;
    if (orr_change_begin(&job.scene, place->engine, (OrrSubject){0}, change->err)) {
        job.base = orr_place_base(&job.scene.place);
        job.scene.goes_with_previous = true;
        for (uint32_t at = 0; ok && (at = orr_hierarchy_next(job.base, 0, at, true));) {
            OrrEntity entity = orr_entity_at(job.base, at);
            ok = !is_made_from(&job, entity, job.part) || follow(&job, entity);
        }
    }
    change->sequel = job.scene.future ? &job.scene : NULL;
    ok = ok && orr_change_commit(change, "%s %s", verb, orr_place_label(place));
    change->sequel = NULL;
    return orr_change_end(&job.scene, ok);
}
