/* The scripts' part of a frame. */
#include "script/lua54/stack.h"
#include "script/profiler.h"
#include "script/stage/files.h"
#include "script/stage/instances.h"
#include "script/stage/records.h"
#include "script/vm/invoke.h"

/* One callback's turn through the instances. */
typedef struct Round {
    const char *name;
    size_t number; /* Whose turn it is. */
    OrrActor actor;
} Round;

/* The hottest loop of a scripted scene. Each file's callback is looked up once, and waits on the
 * stack in a value that the file's id picks. It is inlined, so that with no `costs` it has no trace
 * of them. */
__attribute__((always_inline)) static inline void go_round(lua_State *L, Round *round,
                                                           OrrCosts *costs) {
    enum { SLOTS = 64, AHEAD = 4 };
    OrrScripts *scripts = orr_vm(L);
    const OrrStage *stage = orr_stage(scripts);
    struct {
        OrrAssetId file;
        bool has_callback;
    } slots[SLOTS] = {{0}};
    luaL_checkstack(L, SLOTS + 100, NULL);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_SELVES);
    int selves = lua_gettop(L);
    lua_settop(L, selves + SLOTS);
    double dt = stage->clock.dt;

    for (size_t number = round->number; number < stage->due_instances; number++) {
        const OrrScriptInstance *instance = &stage->instances.items[number];
        OrrActor actor = instance->actor;
        int slot = (int)(actor.file % SLOTS);
        if (instance->state != ORR_INSTANCE_RUNNING)
            continue;
        if (ORR_UNLIKELY(instance->is_level)) {
            orr_costs_switch(costs, actor.file);
            lua_pushnumber(L, dt);
            orr_instance_call(L, (uint32_t)number, round->name, 1, false);
            continue;
        }
        if (ORR_UNLIKELY(slots[slot].file != actor.file)) {
            slots[slot].file = actor.file;
            if ((slots[slot].has_callback = orr_files_push_callback(L, actor.file, round->name)))
                lua_replace(L, selves + 1 + slot);
        }
        if (!slots[slot].has_callback)
            continue;
        if (costs && costs->running != actor.file)
            orr_costs_switch(costs, actor.file);
        if (number + AHEAD < stage->due_instances) { /* Most scripts move their entity. */
            uint32_t next = instance[AHEAD].actor.entity.index;
            __builtin_prefetch(&scripts->world->generations[next]);
            __builtin_prefetch(&scripts->world->locals[next]);
        }
        round->number = number;
        round->actor = actor;
        if (ORR_UNLIKELY(!orr_invoke_enter(L, scripts,
                                           (OrrInvocation){.actor = actor, .what = round->name}))) {
            orr_instance_fail(L, actor);
            continue;
        }
        lua_pushvalue(L, selves + 1 + slot);
        if (lua_rawgeti(L, selves, (lua_Integer)number) == LUA_TTABLE)
            orr_stack_fetch_ahead(orr_stack_top(L) - 1);
        lua_pushnumber(L, dt);
        lua_call(L, 2, 0);
        if (ORR_UNLIKELY(!orr_invoke_leave(L, scripts, LUA_OK, selves + SLOTS)))
            orr_instance_fail(L, actor);
    }
}

static int run_round(lua_State *L) {
    Round *round = lua_touserdata(L, 1);
    if (orr_vm(L)->costs)
        go_round(L, round, orr_vm(L)->costs);
    else
        go_round(L, round, NULL);
    return 0;
}

/* One protected call serves them all. An error ends it, and the next goes on from there. */
static void call_every_instance(lua_State *L, const char *name) {
    OrrScripts *scripts = orr_vm(L);
    if (!orr_any_entity_script_has(L, name))
        return;
    lua_pushcfunction(L, orr_invoke_explain);
    int handler = lua_gettop(L), depth = scripts->depth;
    for (Round round = {name, .number = 1};; round.number++) {
        lua_pushcfunction(L, run_round);
        lua_pushlightuserdata(L, &round);
        int status = lua_pcall(L, 1, 0, handler);
        if (status == LUA_OK)
            break;
        if (scripts->depth == depth) /* It was in no script. */
            lua_error(L);
        orr_invoke_leave(L, scripts, status, handler);
        orr_instance_fail(L, round.actor);
    }
    lua_pop(L, 1);
}

static void call_everyone(lua_State *L, void *user) {
    const OrrCallback *callback = user;
    lua_pushnumber(L, orr_stage(orr_vm(L))->clock.dt);
    orr_scene_call(L, callback->name, 1);
    call_every_instance(L, callback->name);
    orr_costs_switch(orr_vm(L)->costs, 0);
}

static void begin_frame(lua_State *L, ORR_UNUSED void *user) {
    OrrStage *stage = orr_stage(orr_vm(L));
    orr_instances_compact(L);
    if (stage->records_until_sweep < 0)
        orr_records_sweep(L);
    orr_files_sweep_assets(L);
    stage->due_instances = stage->instances.count;
}

void orr_scripts_begin_frame(OrrScripts *scripts, double dt) {
    OrrSceneClock *clock = orr_scripts_clock(scripts);
    orr_guard_new_frame(scripts);
    clock->frame++;
    clock->unscaled_time += dt;
    clock->dt = dt * clock->scale;
    /* Compensated, so that sixty steps of 1/60 make 1. */
    double step = clock->dt - clock->rounding, time = clock->time + step;
    clock->rounding = clock->dt == 0 ? clock->rounding : (time - clock->time) - step;
    clock->time = clock->dt == 0 ? clock->time : time;
    orr_vm_run(scripts, begin_frame, NULL);
    orr_costs_begin_part(scripts, ORR_COST_INPUT);
}

void orr_scripts_update(OrrScripts *scripts) {
    orr_costs_begin_part(scripts, ORR_COST_UPDATE);
    orr_vm_run(scripts, call_everyone, (void *)&orr_update_callback);
}

void orr_scripts_late_update(OrrScripts *scripts) {
    orr_costs_begin_part(scripts, ORR_COST_LATE_UPDATE);
    orr_vm_run(scripts, call_everyone, (void *)&orr_late_update_callback);
    orr_costs_begin_part(scripts, ORR_COST_PART_COUNT);
}

static void repeat_updates(lua_State *L, ORR_UNUSED void *user) {
    OrrStage *stage = orr_stage(orr_vm(L));
    stage->clock.dt = 0;
    stage->due_instances = stage->instances.count;
    call_everyone(L, (void *)&orr_update_callback);
    call_everyone(L, (void *)&orr_late_update_callback);
}

void orr_scripts_repeat_updates(OrrScripts *scripts) {
    orr_guard_new_frame(scripts);
    orr_vm_run(scripts, repeat_updates, NULL);
}
