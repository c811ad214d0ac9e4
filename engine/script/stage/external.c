#include "script/stage/external.h"
#include "script/stage/instances.h"
#include "world/components.h"
#include "world/hierarchy.h"

void orr_scripts_keep_entities(OrrScripts *scripts, OrrExternalOwner keeper) {
    scripts->keeper = keeper;
}

static bool is_kept(const OrrScripts *scripts, OrrEntity entity) {
    return scripts->keeper.is_kept && scripts->keeper.is_kept(scripts->keeper.user, entity);
}

void orr_kept_reset(const OrrScripts *scripts, OrrWorld *world) {
    for (OrrEntity entity = ORR_ROOT; orr_world_next_entity(world, &entity);) {
        if (is_kept(scripts, entity))
            continue;
        for (uint32_t child; (child = world->nodes[entity.index].first_child);)
            orr_entity_set_parent(world, orr_entity_at(world, child), ORR_ROOT, false,
                                  &(OrrError){0});
        orr_entity_destroy(world, entity);
    }
    scripts->keeper.restore(scripts->keeper.user, world);
}

void orr_kept_spare(const OrrScripts *scripts, OrrEntity top) {
    OrrWorld *world = scripts->world;
    for (uint32_t at = scripts->keeper.is_kept ? top.index : 0, next; at; at = next) {
        bool is_spared = at != top.index && is_kept(scripts, orr_entity_at(world, at));
        next = orr_hierarchy_next(world, top.index, at, !is_spared);
        if (is_spared)
            orr_entity_set_parent(world, orr_entity_at(world, at), ORR_ROOT, false, &(OrrError){0});
    }
}

/* It refuses one that is kept, and ORR_ROOT spares them. */
bool orr_call_destroy_entity(OrrCall *call, OrrEntity entity, OrrError *err) {
    const OrrScripts *scripts = call->scripts;
    lua_State *L = scripts->running;
    const OrrWorld *world = scripts->world;
    if (is_kept(scripts, entity))
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "the entity is the server's, so a client cannot destroy it; "
                        "SetVisible hides it");
    if (entity.index || !(scripts->keeper.is_kept || orr_world_count_hidden(world)))
        return orr_instances_destroy_entity(L, entity, err);
    /* Whole hierarchies first, so that a parent's OnDestroy still has its children. */
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t index = 1, end = world->state->index_count; index < end; index++) {
            OrrEntity own = orr_entity_at(world, index);
            if (!orr_entity_is_alive(world, own) || is_kept(scripts, own) ||
                orr_entity_is_hidden(world, own))
                continue;
            OrrEntity parent = orr_entity_parent(world, own);
            if ((pass || !parent.index || is_kept(scripts, parent)) &&
                !orr_instances_destroy_entity(L, own, err))
                return false;
        }
    }
    return true;
}

bool orr_kept_merge(const OrrScripts *scripts, const OrrWorldMerge *merge, OrrWorld *start,
                    OrrError *err) {
    for (OrrEntity entity = ORR_ROOT;
         scripts->keeper.is_kept && orr_world_next_entity(start, &entity);) {
        if (!orr_entity_is_alive(merge->running, entity) ||
            !orr_entity_is_alive(merge->new, entity) || !is_kept(scripts, entity))
            continue;
        /* One that came after the old set-up was not changed by it. */
        OrrWorld *old = orr_entity_is_alive(merge->old, entity) ? merge->old : start;
        OrrEntity parent = orr_entity_parent(merge->new, entity);
        if (!orr_merge_entity(&(OrrWorldMerge){merge->running, old, merge->new}, entity, &(bool){0},
                              err))
            return false;
        if (!orr_entity_equal(parent, orr_entity_parent(old, entity)))
            orr_entity_set_parent(merge->running, entity, parent, false, &(OrrError){0});
    }
    return true;
}
