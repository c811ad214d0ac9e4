/* Making a new definition whose entities have the handles of those that they stand for. */
#include "script/reload/reload.h"
#include "script/stage/levels.h"

enum { MOST_PASSES = 3 };

/* Has a place for each entity of the journal, with the handle that that got. */
static OrrHandlePlan plan_as_made(const OrrComparison *comparison, const OrrStage *stage) {
    OrrEntity *handles =
        orr_reload_alloc(comparison->reload, stage->journal.count, sizeof *handles);
    uint32_t *groups = orr_reload_alloc(comparison->reload, stage->journal.count, sizeof *groups);
    OrrHandlePlan plan = {handles, groups, .reserved = comparison->old.world};
    EACH_MADE(made, stage, ORR_MADE_ENTITY) {
        groups[plan.count] = made->group;
        handles[plan.count++] = made->entity;
    }
    return plan;
}

static bool is_fresh(const OrrComparison *comparison, OrrEntity entity) {
    const OrrWorld *running = comparison->reload->running.world;
    return orr_entity_equal(entity, orr_entity_next_at(running, entity.index)) &&
           !orr_entity_is_alive(comparison->old.world, entity);
}

/* Plans the handles that the new journal's entities should have had, and tells whether they did. */
static bool plan_handles(const OrrComparison *comparison, OrrHandlePlan *plan) {
    const OrrStage *stage = comparison->new.stage;
    const uint32_t *partners = orr_reload_match(comparison, ORR_MADE_ENTITY);
    *plan = plan_as_made(comparison, stage);
    OrrEntity *handle = (OrrEntity *)plan->handles;
    bool were_right = true;
    EACH_MADE(made, stage, ORR_MADE_ENTITY) {
        uint32_t partner = partners[made - stage->journal.items];
        *handle = partner ? comparison->old.stage->journal.items[partner - 1].entity : ORR_ROOT;
        if (made->is_kept)
            were_right &= partner ? orr_entity_equal(*handle, made->entity)
                                  : is_fresh(comparison, made->entity);
        else
            *handle = ORR_ROOT;
        handle++;
    }
    return were_right;
}

/* Scripts hold handles as plain values, so an entity must have the right one from the moment that
 * it is made, which is before it can be matched. Most edits make the same entities in the same
 * order, so that is tried first; after the others, the set-up runs again. */
bool orr_reload_define(OrrComparison *comparison, OrrDefine *run, void *user) {
    OrrReload *reload = comparison->reload;
    OrrHandlePlan plan = plan_as_made(comparison, comparison->old.stage);
    for (int pass = 1, top = lua_gettop(reload->L);; pass++, lua_settop(reload->L, top)) {
        if (!run(user, plan, &comparison->new))
            return false;
        if (pass == MOST_PASSES || plan_handles(comparison, &plan))
            return true;
        orr_stage_free(orr_vm(reload->L), comparison->new.stage);
    }
}

void orr_reload_spend_handles(const OrrReload *reload, const OrrStage *stage) {
    OrrWorld *world = reload->running.world;
    OrrError ignored;
    for (size_t i = 0; i < stage->journal.count; i++) {
        OrrEntity entity = stage->journal.items[i].entity;
        if (entity.index && orr_entity_equal(orr_entity_next_at(world, entity.index), entity) &&
            orr_entity_create_as(world, NULL, entity, &ignored))
            orr_entity_destroy(world, entity);
    }
}

void orr_reload_unload_gone_levels(const OrrReload *reload, const OrrWorld *old) {
    const OrrStage *stage = orr_stage(orr_vm(reload->L));
    for (size_t i = stage->levels.count; i-- > 0;) {
        OrrEntity root = stage->levels.items[i]->root;
        if (orr_entity_is_alive(old, root) && !orr_entity_is_alive(reload->running.world, root))
            orr_level_unload(reload->L, root);
    }
}
