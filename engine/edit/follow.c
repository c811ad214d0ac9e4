/* Keeps the running scenes' files true to a template's part that is renamed or moved. */
#include "edit/state.h"
#include "world/hierarchy.h"
#include "world/names.h"

#include <stdlib.h>
#include <string.h>

typedef struct Following {
    OrrChange *scene;
    OrrScripts *scripts;
    const OrrWorld *base;
    const OrrPartMove *move;
} Following;

/* The entity for a part, in the instance that `entity` is the changed part of. None if a script has
 * rearranged that instance. */
static OrrEntity find_fellow(const Following *job, OrrEntity entity, uint32_t part) {
    const OrrPlan *plan = job->move->plan;
    for (uint32_t at = job->move->part; at && entity.index; at = plan->parts.items[at].parent)
        entity = orr_entity_parent(job->base, entity);
    return entity.index && orr_is_made_from(job->scripts, entity, plan, 0)
               ? orr_instance_find_part(job->scripts, job->base, entity, plan, part)
               : ORR_ROOT;
}

/* The scene file's node that describes the entity further, or NULL. */
static json_t *own_node(const Following *job, OrrEntity entity) {
    OrrProvenance from;
    orr_scripts_provenance(job->scripts, entity, &from);
    const OrrLayer *top = from.layer_count ? &from.layers[from.layer_count - 1] : NULL;
    return top && top->document == job->scene->place.document ? orr_change_layer(job->scene, top)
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

static bool follow(const Following *job, OrrEntity entity) {
    OrrChange *scene = job->scene;
    json_t *node = own_node(job, entity);
    if (!orr_change_foresee(scene))
        return false;
    if (strcmp(orr_entity_name(job->base, entity),
               job->move->plan->parts.items[job->move->part].name) == 0 &&
        !orr_entity_set_name(scene->future, entity, job->move->name, scene->err))
        return false;
    json_object_set_new(node, "name", json_string(job->move->name));
    OrrEntity parent = find_fellow(job, entity, job->move->parent);
    if (!parent.index || job->move->parent == job->move->plan->parts.items[job->move->part].parent)
        return true;
    json_t *holder = node ? node_for(job, parent) : NULL;
    if (node && !holder)
        return ORR_FAIL(scene->err, ORR_ERROR_VALUE,
                        "%s describes '%s' further, so its new parent needs a name",
                        scene->place.document->name, job->move->name);
    if (node) {
        orr_change_take_node(scene, node);
        json_array_append_new(orr_json_list_at(holder, "children"), node);
    }
    return orr_entity_set_parent(scene->future, entity, parent, false, scene->err);
}

static bool follow_in_scene(OrrChange *scene, const OrrPartMove *move) {
    Following job = {scene, orr_place_scripts(&scene->place), orr_place_base(&scene->place), move};
    bool ok = true;
    for (uint32_t at = 0; ok && (at = orr_hierarchy_next(job.base, 0, at, true));) {
        OrrEntity entity = orr_entity_at(job.base, at);
        OrrProvenance from;
        if (!orr_is_made_from(job.scripts, entity, move->plan, move->part))
            continue;
        orr_scripts_provenance(job.scripts, entity, &from);
        ok = !orr_entity_equal(from.scene, scene->place.from.scene) || follow(&job, entity);
    }
    return ok;
}

/* The changes that go with the template's own, which is `first`. */
typedef struct Chain {
    OrrChange *first;
    const OrrPartMove *move;
    bool ok;
} Chain;

static bool has_file(const Chain *chain, const char *path) {
    for (const OrrChange *at = chain->first; at; at = at->sequel)
        if (strcmp(at->place.document->path, path) == 0)
            return true;
    return false;
}

/* It takes the change. */
static void add_change(Chain *chain, OrrChange *change, bool is_begun) {
    if (!is_begun || has_file(chain, change->place.document->path)) {
        orr_change_end(change, true);
        free(change);
        return;
    }
    change->goes_with_previous = true;
    change->sequel = chain->first->sequel;
    chain->first->sequel = change;
    chain->ok = chain->ok && (change->is_unloaded ? orr_change_follow_part
                                                  : follow_in_scene)(change, chain->move);
}

static void add_file(void *user, const char *path) {
    Chain *chain = user;
    OrrEngine *engine = chain->first->place.engine;
    if (has_file(chain, path))
        return;
    OrrChange *change = orr_alloc(1, sizeof *change);
    bool is_begun = orr_change_begin_file(change, engine, path, chain->first->err);
    if (!is_begun)
        orr_log(&engine->simulation->log, ORR_LOG_WARNING,
                "orrery: warning: a file could not be mended: %s", chain->first->err->message);
    add_change(chain, change, is_begun);
}

bool orr_change_commit_part(OrrChange *change, const char *verb, uint32_t parent,
                            const char *name) {
    const OrrPlace *place = &change->place;
    OrrEngine *engine = place->engine;
    OrrPartMove move = {&place->plan, place->subject.part, parent, name};
    Chain chain = {change, &move, true};
    OrrEntity scene;
    ORR_EACH_SCENE(scene, engine) {
        OrrChange *other = orr_alloc(1, sizeof *other);
        add_change(&chain, other,
                   orr_change_begin(other, engine, (OrrSubject){.level = scene}, change->err));
    }
    orr_folder_search(engine->simulation->roots.scene.text, ORR_SCENE_SUFFIX, add_file, &chain);
    orr_folder_search(engine->simulation->roots.scene.text, ORR_TEMPLATE_SUFFIX, add_file, &chain);
    if (chain.ok) {
        orr_change_follow_references(change, &move);
        orr_edits_warn_of_scripts(engine, &move);
    }
    bool ok = chain.ok && orr_change_commit(change, "%s %s", verb, orr_place_label(place));
    for (OrrChange *other; (other = change->sequel); free(other)) {
        change->sequel = other->sequel;
        orr_change_end(other, ok);
    }
    return ok;
}
