/* The scripts' part of a frame. */
#include "reflect/field.h"
#include "script/bridge.h"
#include "script/costs.h"
#include "script/files.h"
#include "script/instances.h"
#include "script/invoke.h"
#include "script/slots.h"
#include "script/timers.h"
#include "world/hierarchy.h"

#define DT_PARAM                                                                                   \
    { .name = "dt", .type = ORR_TYPE_DOUBLE, .unit = "s", .doc = "The time since the last frame." }

const OrrCallback orr_init_callback = {
    .name = "Init",
    .doc =
        "Sets the scene or the entity up. The scene script's runs after its top level; an entity "
        "script's, inside AttachScript.",
    .example = "function Init()\n  CreateMonkey():SetColor(\"#e8a33d\")\nend",
    .see = "Update AttachScript",
};

const OrrCallback orr_update_callback = {
    .name = "Update",
    .doc =
        "Runs every frame: the scene script's first, then entity scripts' in the order attached.",
    .example = "local cube = CreateCube()\nfunction Update(dt)\n"
               "  cube:SetPosition(0, math.sin(GetTime()), 0)\nend",
    .see = "LateUpdate Every",
    .params = {DT_PARAM},
};

const OrrCallback orr_late_update_callback = {
    .name = "LateUpdate",
    .doc = "Runs every frame, after every Update and the rotators: the place to follow something.",
    .example = "local camera, ball = CreateCamera(), CreateSphere()\ncamera:SetPosition(0, 2, 5)\n"
               "function LateUpdate(dt)\n  camera:LookAt(ball:GetWorldPosition())\nend",
    .see = "Update",
    .params = {DT_PARAM},
};

const OrrCallback orr_destroy_callback = {
    .name = "OnDestroy",
    .doc = "Runs just before an entity script's entity is destroyed or the script is detached, and "
           "in the scene script before the scene restarts or ends.",
    .example = "function OnDestroy()\n  print(\"goodbye\")\nend",
    .see = "Destroy DetachScript",
};

static bool any_entity_script_has(lua_State *L, const char *name) {
    int top = lua_gettop(L);
    bool found = false;
    OrrAssetId scene = orr_stage(orr_vm(L))->scene;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_FILES);
    for (lua_pushnil(L); !found && lua_next(L, top + 1); lua_settop(L, top + 2)) {
        OrrAssetId file = (OrrAssetId)lua_tointeger(L, -2);
        found = file != scene && orr_files_push_callback(L, file, name);
    }
    lua_settop(L, top);
    return found;
}

/* One callback's turn through the instances. */
typedef struct Round {
    const char *name;
    size_t number; /* Whose turn it is. */
    OrrActor actor;
} Round;

/* The hottest loop of a scripted scene. Each file's callback is looked up once, and waits on the
 * stack in a slot that the file's id picks. It is inlined, so that with no `costs` it has no trace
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
        const OrrInstance *instance = &stage->instances.items[number];
        OrrActor actor = instance->actor;
        int slot = (int)(actor.file % SLOTS);
        if (instance->state != ORR_INSTANCE_RUNNING)
            continue;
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
        if (lua_rawgeti(L, selves, (lua_Integer)number) == LUA_TTABLE && scripts->has_slots)
            orr_slots_fetch_ahead(orr_slots_top(L) - 1);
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
    if (!any_entity_script_has(L, name))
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

static void call_everyone(lua_State *L, const OrrCallback *callback) {
    lua_pushnumber(L, orr_stage(orr_vm(L))->clock.dt);
    orr_scene_call(L, callback->name, 1);
    call_every_instance(L, callback->name);
    orr_costs_switch(orr_vm(L)->costs, 0);
}

static void begin_frame(lua_State *L, ORR_UNUSED void *user) {
    OrrStage *stage = orr_stage(orr_vm(L));
    orr_instances_compact(L);
    orr_files_sweep_assets(L);
    stage->due_instances = stage->instances.count;
}

void orr_scripts_begin_frame(OrrScripts *scripts, double dt) {
    OrrSceneClock *clock = orr_scripts_clock(scripts);
    orr_guard_new_frame(scripts);
    clock->frame++;
    clock->dt = dt * clock->scale;
    /* Compensated, so that sixty steps of 1/60 make 1. */
    double step = clock->dt - clock->rounding, time = clock->time + step;
    clock->rounding = clock->dt == 0 ? clock->rounding : (time - clock->time) - step;
    clock->time = clock->dt == 0 ? clock->time : time;
    orr_vm_run(scripts, begin_frame, NULL);
    orr_costs_begin_part(scripts, ORR_COST_INPUT);
}

static void update(lua_State *L, ORR_UNUSED void *user) {
    orr_costs_begin_part(orr_vm(L), ORR_COST_TIMERS);
    orr_timers_run(L);
    orr_costs_begin_part(orr_vm(L), ORR_COST_UPDATE);
    call_everyone(L, &orr_update_callback);
}

void orr_scripts_update(OrrScripts *scripts) {
    orr_vm_run(scripts, update, NULL);
}

static void late_update(lua_State *L, ORR_UNUSED void *user) {
    call_everyone(L, &orr_late_update_callback);
}

void orr_scripts_late_update(OrrScripts *scripts) {
    orr_costs_begin_part(scripts, ORR_COST_LATE_UPDATE);
    orr_vm_run(scripts, late_update, NULL);
    orr_costs_begin_part(scripts, ORR_COST_PART_COUNT);
}

typedef struct Notice {
    const OrrCallback *callback;
    const OrrValue *args;
    OrrEntity target;
    bool is_from_afar;
    const OrrEntitySink *sink;
} Notice;

static int push_arguments(lua_State *L, const Notice *notice) {
    int count = (int)orr_field_count(notice->callback->params, ORR_MAX_PARAMS);
    for (int i = 0; i < count; i++)
        orr_push_value(L, &notice->callback->params[i], &notice->args[i]);
    return count;
}

/* Each result, from `first` on, may be an entity or a table that has entities for keys or values.
 */
static void drain(lua_State *L, int first, const OrrEntitySink *sink) {
    luaL_checkstack(L, 8, "too many results");
    for (int at = first, last = lua_gettop(L); at <= last; at++) {
        if (lua_islightuserdata(L, at))
            sink->take(sink->user, orr_handle_entity(lua_touserdata(L, at)));
        for (lua_pushnil(L); lua_istable(L, at) && lua_next(L, at); lua_pop(L, 1)) {
            int side = lua_islightuserdata(L, -1) ? -1 : -2;
            if (lua_islightuserdata(L, side) && lua_toboolean(L, -1))
                sink->take(sink->user, orr_handle_entity(lua_touserdata(L, side)));
        }
        lua_settop(L, last);
    }
}

static void notify(lua_State *L, void *user) {
    const Notice *notice = user;
    const char *name = notice->callback->name;
    const OrrWorld *world = orr_vm(L)->world;
    const OrrStage *stage = orr_stage(orr_vm(L));
    size_t end = stage->instances.count;
    int top = lua_gettop(L);
    if (notice->is_from_afar)
        orr_scene_ask(L, name, push_arguments(L, notice));
    else
        orr_scene_call(L, name, push_arguments(L, notice));
    if (notice->sink)
        drain(L, top + 1, notice->sink);
    lua_settop(L, top);
    if (notice->sink || !any_entity_script_has(L, name))
        return;
    for (uint32_t number = 1; orr_entity_is_none(notice->target) && number < end; number++)
        orr_instance_call(L, number, name, push_arguments(L, notice), false);

    uint32_t steps = world->state->entity_count; /* The callbacks may rearrange the hierarchy. */
    for (OrrEntity at = notice->target, parent; steps-- && orr_entity_is_alive(world, at);
         at = parent) {
        parent = orr_entity_parent(world, at);
        for (uint32_t number = orr_instance_first(stage, at); number && number < end;
             number = stage->instances.items[number].next)
            orr_instance_call(L, number, name, push_arguments(L, notice), false);
    }
}

void orr_scripts_notify(OrrScripts *scripts, const OrrCallback *callback, const OrrValue *args,
                        OrrEntity target) {
    orr_vm_run(scripts, notify, &(Notice){callback, args, .target = target});
}

void orr_scripts_tell(OrrScripts *scripts, const OrrCallback *callback, const OrrValue *args,
                      const OrrEntitySink *sink) {
    orr_guard_new_frame(scripts);
    orr_vm_run(scripts, notify, &(Notice){callback, args, ORR_ROOT, true, sink});
}

typedef struct Search {
    const char *name;
    bool is_found;
} Search;

static void search_scene(lua_State *L, void *user) {
    Search *search = user;
    search->is_found = orr_files_push_callback(L, orr_stage(orr_vm(L))->scene, search->name);
}

bool orr_scripts_scene_has(OrrScripts *scripts, const OrrCallback *callback) {
    Search search = {.name = callback->name};
    return orr_vm_run(scripts, search_scene, &search) && search.is_found;
}

static void destroy_entity(lua_State *L, void *entity) {
    orr_instances_destroy_entity(L, *(const OrrEntity *)entity, &(OrrError){0});
}

void orr_scripts_destroy_entity(OrrScripts *scripts, OrrEntity entity) {
    orr_guard_new_frame(scripts);
    orr_vm_run(scripts, destroy_entity, &entity);
}

static void end_scene(lua_State *L, ORR_UNUSED void *user) {
    orr_scene_call(L, orr_destroy_callback.name, 0);
}

void orr_scripts_end_scene(OrrScripts *scripts) {
    orr_vm_run(scripts, end_scene, NULL);
}
