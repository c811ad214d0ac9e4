#include "invariants.h"
#include "reflect/field.h"
#include "script/stage/files.h"
#include "script/stage/instances.h"
#include "script/stage/timers.h"
#include "world/components.h"
#include "world/hierarchy.h"

#define HOLDS(rule) ((rule) || ORR_FAIL(err, ORR_ERROR_VALUE, "it is not so that %s", #rule))

static bool check_node(const OrrWorld *world, uint32_t at, OrrError *err) {
    const OrrNode *node = &world->nodes[at];
    uint32_t parent = world->locals[at].parent, first = world->nodes[parent].first_child;
    uint32_t next = node->next_sibling;
    return HOLDS(orr_entity_is_alive(world, orr_entity_at(world, at))) &&
           HOLDS(world->nodes[next ? next : first].previous_sibling == at) &&
           HOLDS(!next || world->locals[next].parent == parent) &&
           HOLDS(!node->first_child || world->locals[node->first_child].parent == at) &&
           HOLDS(!(world->flags[at] & ORR_ENTITY_HAS_PARENT) == !parent) &&
           HOLDS(!(world->flags[at] & ORR_ENTITY_HAS_CHILDREN) == !node->first_child);
}

static bool check_hierarchy(const OrrWorld *world, OrrError *err) {
    uint32_t alive = 0, reached = 0;
    for (uint32_t at = 1; at < world->state->index_count; at++)
        alive += world->generations[at] & 1;
    for (uint32_t at = 0; (at = orr_hierarchy_next(world, 0, at, true));)
        if (!HOLDS(++reached <= alive) || !check_node(world, at, err))
            return false;
    return HOLDS(reached == alive) && HOLDS(alive == world->state->entity_count);
}

/* Every field holds a value that its declaration allows, and the assets that it names exist. */
static bool check_fields(OrrSimulation *sim, OrrEntity entity, OrrComponentId id, OrrError *err) {
    const OrrComponentType *type = sim->world->pools[id].type;
    for (const OrrField *field = type->fields; field < type->fields + type->field_count; field++) {
        OrrValue value = orr_field_get(sim->world, entity, id, field);
        bool is_loaded = orr_type_is_asset(value.type) && value.asset >= ORR_FIRST_LOADED_ASSET;
        if (!orr_value_check(field, &value, err) ||
            (is_loaded && !(HOLDS(orr_assets_get(sim->assets, value.asset)) &&
                            HOLDS(field->get || orr_world_uses_asset(sim->world, value.asset))))) {
            orr_error_prefix(err, "%s.%s", type->name, field->name);
            return false;
        }
    }
    return true;
}

static bool check_pool(OrrSimulation *sim, OrrComponentId id, OrrError *err) {
    const OrrWorld *world = sim->world;
    const OrrPool *pool = &world->pools[id];
    OrrComponentList list = orr_component_list(world, id);
    size_t count = 0;
    for (uint32_t at = 0; at < world->state->index_count; at++) {
        OrrEntity entity = orr_entity_at(world, at);
        bool exists = at ? orr_entity_is_alive(world, entity)
                         : pool->type->is_settings || id == ORR_COMPONENT_CLIENT_SCRIPT;
        if (!exists || !orr_component_has(world, entity, id))
            continue;
        if (!pool->type->is_required) {
            uint32_t place = ((const uint32_t *)pool->places.base)[at];
            if (!HOLDS(place < list.count && list.owners[place] == at))
                return false;
            count++;
        }
        if (!check_fields(sim, entity, id, err))
            return false;
    }
    return HOLDS(count == list.count);
}

static bool check_at_rest(const OrrScripts *scripts, OrrError *err) {
    return HOLDS(scripts->depth == 0) && HOLDS(scripts->runs == 0) &&
           HOLDS(scripts->scratch.used == 0) && HOLDS(scripts->running == scripts->main) &&
           HOLDS(lua_gettop(scripts->main) == 0) && HOLDS(!scripts->task) &&
           HOLDS(!scripts->wants_yield) && HOLDS(!scripts->guard.stopped) &&
           HOLDS(!scripts->guard.is_unlimited) && HOLDS(scripts->world == scripts->desc.world) &&
           HOLDS(!orr_stage(scripts)->defining) && HOLDS(!scripts->open_record_count) &&
           HOLDS(!scripts->trace.scope.events);
}

static bool check_instances(OrrScripts *scripts, OrrError *err) {
    const OrrStage *stage = orr_stage(scripts);
    size_t gone = 0, ending = 0;
    for (uint32_t number = 1; number < stage->instances.count; number++) {
        const OrrScriptInstance *instance = &stage->instances.items[number];
        orr_instance_push_self(scripts->main, number);
        bool has_self = lua_istable(scripts->main, -1);
        lua_pop(scripts->main, 1);
        bool is_gone = instance->state == ORR_INSTANCE_GONE;
        gone += is_gone;
        ending += instance->state == ORR_INSTANCE_ENDING;
        if (!HOLDS(has_self != is_gone) || !HOLDS(!is_gone || !instance->timers) ||
            !HOLDS(is_gone || orr_entity_is_alive(scripts->world, instance->actor.entity)) ||
            !HOLDS(is_gone || orr_instance_find(stage, instance->actor) == number))
            return false;
    }
    return HOLDS(gone == stage->gone_instances) && HOLDS(ending == stage->ending_instances);
}

static size_t count_entries(lua_State *L, int registry_key) {
    size_t count = 0;
    lua_rawgeti(L, LUA_REGISTRYINDEX, registry_key);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        count++;
    lua_pop(L, 1);
    return count;
}

static bool check_timers(OrrScripts *scripts, OrrError *err) {
    const OrrStage *stage = orr_stage(scripts);
    size_t active = 0, queued = 0;
    for (uint32_t number = 0; number < stage->instances.count; number++) {
        for (const OrrTimer *timer = stage->instances.items[number].timers; timer;
             timer = timer->next) {
            bool is_queued = timer->state == ORR_TIMER_QUEUED;
            queued += is_queued;
            if (!HOLDS(++active <= stage->timer_count) ||
                !HOLDS(is_queued || timer->state == ORR_TIMER_HELD) ||
                !HOLDS((timer->has_instance ? orr_instance_find(stage, timer->owner) : 0) ==
                       number) ||
                !HOLDS(!is_queued ||
                       stage->queues[timer->is_unscaled].items[timer->place] == timer))
                return false;
        }
    }
    return HOLDS(active == stage->timer_count) &&
           HOLDS(queued == stage->queues[0].count + stage->queues[1].count) &&
           HOLDS(count_entries(scripts->main, ORR_REGISTRY_TIMERS) == active);
}

/* A file has run to its end or has failed; none is still being loaded. */
static bool check_files(lua_State *L, OrrError *err) {
    bool is_settled = true;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_FILES);
    for (lua_pushnil(L); is_settled && lua_next(L, 1); lua_settop(L, 2))
        is_settled = lua_rawgeti(L, 3, ORR_FILE_VALUE) != LUA_TNIL ||
                     lua_rawgeti(L, 3, ORR_FILE_ERROR) != LUA_TNIL;
    lua_settop(L, 0);
    return HOLDS(is_settled);
}

bool check_invariants(OrrEngine *engine, OrrError *err) {
    OrrSimulation *sim = engine->simulation;
    bool ok = check_hierarchy(sim->world, err);
    for (OrrComponentId id = 0; ok && id < sim->world->pool_count; id++)
        ok = check_pool(sim, id, err);
    return ok && check_at_rest(sim->scripts, err) && check_instances(sim->scripts, err) &&
           check_timers(sim->scripts, err) && check_files(sim->scripts->main, err);
}
