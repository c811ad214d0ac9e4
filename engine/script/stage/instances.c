#include "script/stage/instances.h"
#include "script/stage/external.h"
#include "script/stage/files.h"
#include "script/stage/levels.h"
#include "script/stage/timers.h"
#include "script/vm/invoke.h"
#include "script/vm/problems.h"
#include "script/vm/tables.h"
#include "world/hierarchy.h"

#include <string.h>

enum { MAX_INSTANCES = 8000000 }; /* Their numbers must fit OrrScriptInstance.next. */

uint32_t orr_instance_first(const OrrStage *stage, OrrEntity entity) {
    if (entity.index >= stage->first_instances.count)
        return 0;
    uint32_t number = stage->first_instances.items[entity.index];
    return orr_entity_equal(stage->instances.items[number].actor.entity, entity) ? number : 0;
}

OrrAssetId orr_scripts_attached(const OrrScripts *scripts, OrrEntity entity, size_t index) {
    const OrrStage *stage = orr_stage(scripts);
    uint32_t number = stage ? orr_instance_first(stage, entity) : 0;
    index += number && stage->instances.items[number].is_level;
    for (; number && index; index--)
        number = stage->instances.items[number].next;
    return number ? stage->instances.items[number].actor.file : 0;
}

uint32_t orr_instance_find(const OrrStage *stage, OrrActor actor) {
    uint32_t number = orr_instance_first(stage, actor.entity);
    while (number && stage->instances.items[number].actor.file != actor.file)
        number = stage->instances.items[number].next;
    return number;
}

void orr_instance_push_self(lua_State *L, uint32_t number) {
    orr_entry_push(L, ORR_REGISTRY_SELVES, number);
}

uint32_t orr_instance_with_self(lua_State *L, OrrEntity entity, int index) {
    const OrrStage *stage = orr_stage(orr_vm(L));
    index = lua_absindex(L, index);
    uint32_t number = orr_instance_first(stage, entity);
    for (; number; number = stage->instances.items[number].next) {
        orr_instance_push_self(L, number);
        bool is_it = lua_rawequal(L, -1, index);
        lua_pop(L, 1);
        if (is_it)
            break;
    }
    return number;
}

static void link_last(OrrStage *stage, uint32_t number) {
    OrrScriptInstance *instances = stage->instances.items;
    uint32_t *first = &stage->first_instances.items[instances[number].actor.entity.index];
    uint32_t last = *first;
    while (last && instances[last].next)
        last = instances[last].next;
    if (last)
        instances[last].next = number;
    else
        *first = number;
    instances[number].next = 0;
}

bool orr_instance_add(lua_State *L, OrrActor actor, OrrInstanceState state, uint32_t *out,
                      OrrError *err) {
    OrrScripts *scripts = orr_vm(L);
    OrrStage *stage = orr_stage(scripts);
    size_t slots = (size_t)actor.entity.index + 1;
    if (stage->instances.count > MAX_INSTANCES ||
        !ORR_HEAP_RESERVE(&scripts->heap, stage->instances, stage->instances.count + 1) ||
        !ORR_HEAP_RESERVE(&scripts->heap, stage->first_instances, slots))
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the scene is at its limit of %d attached scripts",
                        MAX_INSTANCES);
    while (stage->first_instances.count < slots)
        stage->first_instances.items[stage->first_instances.count++] = 0;
    *out = (uint32_t)stage->instances.count;
    orr_entry_set(L, ORR_REGISTRY_SELVES, *out); /* The last step that can fail. */
    stage->instances.items[stage->instances.count++] =
        (OrrScriptInstance){.actor = actor, .state = state};
    link_last(stage, *out);
    return true;
}

void orr_instance_remove(lua_State *L, uint32_t number) {
    OrrStage *stage = orr_stage(orr_vm(L));
    OrrScriptInstance *instances = stage->instances.items, *instance = &instances[number];
    if (instance->state == ORR_INSTANCE_GONE)
        return;
    while (instance->timers)
        orr_timer_cancel(L, instance->timers);
    uint32_t *first = &stage->first_instances.items[instance->actor.entity.index];
    uint32_t before = *first;
    while (before != number && instances[before].next != number)
        before = instances[before].next;
    if (before == number)
        *first = instance->next;
    else
        instances[before].next = instance->next;
    stage->ending_instances -= instance->state == ORR_INSTANCE_ENDING;
    instance->state = ORR_INSTANCE_GONE; /* It keeps `next`, for a walk that is standing on it. */
    stage->gone_instances++;
    if (instance->is_level)
        orr_level_unload(L, instance->actor.entity);
    if (stage->has_definition) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_RECORDS);
        orr_instance_push_self(L, number);
        lua_pushnil(L);
        lua_rawset(L, -3);
        lua_pop(L, 1);
    }
    lua_pushboolean(L, false); /* Not nil, which would turn the array into a hash table. */
    orr_entry_set(L, ORR_REGISTRY_SELVES, number);
}

/* An entity may be moved to safety after its OnDestroy has run. Its scripts then go on. */
static void revive_survivors(OrrStage *stage) {
    for (size_t i = 1; stage->ending_instances && i < stage->instances.count; i++)
        if (stage->instances.items[i].state == ORR_INSTANCE_ENDING)
            stage->instances.items[i].state = ORR_INSTANCE_RUNNING;
    stage->ending_instances = 0;
}

void orr_instances_compact(lua_State *L) {
    OrrStage *stage = orr_stage(orr_vm(L));
    revive_survivors(stage);
    if (stage->gone_instances * 4 < stage->instances.count)
        return;
    OrrScriptInstance *instances = stage->instances.items;
    uint32_t count = (uint32_t)stage->instances.count, kept = 1;
    for (uint32_t i = 1; i < count; i++)
        stage->first_instances.items[instances[i].actor.entity.index] = 0;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_SELVES);
    for (uint32_t i = 1; i < count; i++) {
        if (instances[i].state == ORR_INSTANCE_GONE)
            continue;
        lua_rawgeti(L, -1, i);
        lua_rawseti(L, -2, kept);
        instances[kept] = instances[i];
        link_last(stage, kept++);
    }
    for (uint32_t i = kept; i < count; i++) {
        lua_pushboolean(L, false);
        lua_rawseti(L, -2, i);
    }
    lua_pop(L, 1);
    stage->instances.count = kept;
    stage->gone_instances = 0;
}

void orr_instances_put_first(lua_State *L, const uint32_t *numbers, size_t count) {
    OrrStage *stage = orr_stage(orr_vm(L));
    size_t in_place = 0, total = stage->instances.count;
    while (in_place < count && numbers[in_place] == in_place + 1)
        in_place++;
    if (in_place == count)
        return;
    OrrScriptInstance *instances = stage->instances.items;
    OrrScriptInstance *before =
        memcpy(lua_newuserdatauv(L, total * sizeof *before, 0), instances, total * sizeof *before);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_SELVES);
    orr_vm_copy_table(L, -1);
    for (size_t i = 1; i < total; i++, lua_rawseti(L, -3, (lua_Integer)i - 1)) {
        stage->first_instances.items[instances[i].actor.entity.index] = 0;
        lua_pushboolean(L, false);
    }
    uint32_t next = 1;
    for (size_t i = 0; i + 1 < count + total; i++) {
        size_t number = i < count ? numbers[i] : i - count + 1;
        if (before[number].state == ORR_INSTANCE_GONE)
            continue;
        lua_rawgeti(L, -1, (lua_Integer)number);
        lua_rawseti(L, -3, next);
        instances[next] = before[number];
        link_last(stage, next++);
        before[number].state = ORR_INSTANCE_GONE;
    }
    lua_pop(L, 3);
    stage->instances.count = next;
    stage->gone_instances = 0;
}

void orr_instance_fail(lua_State *L, OrrActor actor) {
    OrrStage *stage = orr_stage(orr_vm(L));
    OrrScriptInstance *instance = &stage->instances.items[orr_instance_find(stage, actor)];
    /* While its caller is being stopped, the fault is not its own. */
    if (instance->state == ORR_INSTANCE_RUNNING && !orr_guard_is_stopping(orr_vm(L)))
        instance->state = ORR_INSTANCE_PAUSED;
    orr_problems_report_top(L);
}

void orr_instances_stop(lua_State *L, OrrActor group, const char *reason) {
    OrrScripts *scripts = orr_vm(L);
    OrrStage *stage = orr_stage(scripts);
    scripts->unrepeatable_events++;
    for (size_t i = 1; i < stage->instances.count; i++) {
        OrrScriptInstance *instance = &stage->instances.items[i];
        if (instance->state == ORR_INSTANCE_RUNNING && orr_actor_covers(group, instance->actor))
            instance->state = ORR_INSTANCE_PAUSED;
    }
    if (orr_entity_is_none(group.entity) && lua_checkstack(L, 4)) {
        for (OrrTimer *timer = stage->instances.items[0].timers; timer; timer = timer->next)
            if (timer->owner.file == group.file)
                orr_timer_hold(stage, timer);
        lua_pushboolean(L, true);
        orr_files_set_part(L, group.file, ORR_FILE_PAUSED);
    }
    for (int depth = 0; depth < scripts->depth; depth++) {
        if (orr_actor_covers(group, scripts->invocations[depth].actor)) {
            orr_guard_stop(L, orr_invoke_answerable(scripts, depth), "%s", reason);
            return;
        }
    }
    OrrError report;
    orr_error_set(&report, ORR_ERROR_LIMIT, "%s:1: %s", orr_files_name(scripts, group.file),
                  reason);
    orr_scripts_report(scripts, &report);
}

static bool push_level_callback(lua_State *L, uint32_t number, const char *name) {
    orr_instance_push_self(L, number);
    bool found = orr_files_push_global_function(L, -1, name);
    lua_remove(L, found ? -2 : -1);
    return found;
}

bool orr_instance_call(lua_State *L, uint32_t number, const char *name, int arg_count,
                       bool keep_result) {
    OrrScriptInstance instance = orr_stage(orr_vm(L))->instances.items[number];
    luaL_checkstack(L, 8, NULL);
    if (instance.state == ORR_INSTANCE_GONE || instance.state == ORR_INSTANCE_PAUSED ||
        !(instance.is_level ? push_level_callback(L, number, name)
                            : orr_files_push_callback(L, instance.actor.file, name))) {
        lua_pop(L, arg_count);
        return false;
    }
    int selves = !instance.is_level;
    if (selves)
        orr_instance_push_self(L, number);
    lua_rotate(L, -arg_count - 1 - selves, 1 + selves);
    if (orr_invoke(L, (OrrInvocation){.actor = instance.actor, .what = name}, arg_count + selves,
                   keep_result))
        return true;
    orr_instance_fail(L, instance.actor);
    return false;
}

static bool call_scene(lua_State *L, const char *name, int arg_count, bool is_asking) {
    uint64_t stops = orr_vm(L)->unrepeatable_events;
    OrrAssetId scene = orr_stage(orr_vm(L))->scene;
    int top = lua_gettop(L);
    int paused = orr_files_push_part(L, scene, ORR_FILE_PAUSED);
    bool is_paused =
        paused == LUA_TBOOLEAN || (paused == LUA_TTABLE && lua_getfield(L, -1, name) != LUA_TNIL);
    lua_settop(L, top);
    if (is_paused || !orr_files_push_callback(L, scene, name)) {
        lua_pop(L, arg_count);
        return true;
    }
    lua_insert(L, -arg_count - 1);
    if (orr_invoke(L, (OrrInvocation){.actor.file = scene, .what = name}, arg_count,
                   is_asking ? LUA_MULTRET : 0))
        return true;
    orr_problems_report_top(L);
    if (is_asking && stops == orr_vm(L)->unrepeatable_events)
        return false;
    if (orr_files_push_part(L, scene, ORR_FILE_PAUSED) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
    }
    if (lua_istable(L, -1)) {
        lua_pushboolean(L, true);
        lua_setfield(L, -2, name);
    }
    orr_files_set_part(L, scene, ORR_FILE_PAUSED);
    return false;
}

bool orr_scene_call(lua_State *L, const char *name, int arg_count) {
    return call_scene(L, name, arg_count, false);
}

void orr_scene_ask(lua_State *L, const char *name, int arg_count) {
    call_scene(L, name, arg_count, true);
}

bool orr_any_entity_script_has(lua_State *L, const char *name) {
    int top = lua_gettop(L);
    bool found = orr_stage(orr_vm(L))->levels.count;
    OrrAssetId scene = orr_stage(orr_vm(L))->scene;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_FILES);
    for (lua_pushnil(L); !found && lua_next(L, top + 1); lua_settop(L, top + 2)) {
        OrrAssetId file = (OrrAssetId)lua_tointeger(L, -2);
        found = file != scene && orr_files_push_callback(L, file, name);
    }
    lua_settop(L, top);
    return found;
}

static void call_on_destroy(lua_State *L, uint32_t number) {
    OrrScriptInstance *instance = &orr_stage(orr_vm(L))->instances.items[number];
    if (instance->state != ORR_INSTANCE_RUNNING)
        return;
    instance->state = ORR_INSTANCE_ENDING;
    orr_stage(orr_vm(L))->ending_instances++;
    orr_instance_call(L, number, orr_destroy_callback.name, 0, false);
}

void orr_instance_end(lua_State *L, uint32_t number) {
    call_on_destroy(L, number);
    orr_instance_remove(L, number);
}

/* Lists the instances of the entity and its descendants, parents first, in scratch memory. */
static uint32_t *list_instances(OrrScripts *scripts, OrrEntity top, size_t *count, OrrError *err) {
    const OrrStage *stage = orr_stage(scripts);
    uint32_t *list = orr_scratch(scripts, 0, sizeof *list, err), at = top.index;
    *count = 0;
    do {
        uint32_t number = at ? orr_instance_first(stage, orr_entity_at(scripts->world, at)) : 0;
        for (; list && number; number = stage->instances.items[number].next) {
            if (!orr_arena_resize(&scripts->scratch, scripts->scratch.used + sizeof *list)) {
                orr_error_set(err, ORR_ERROR_LIMIT, "the system is out of memory");
                return NULL;
            }
            list[(*count)++] = number;
        }
    } while ((at = orr_hierarchy_next(scripts->world, top.index, at, true)));
    return list;
}

bool orr_instances_destroy_entity(lua_State *L, OrrEntity entity, OrrError *err) {
    OrrScripts *scripts = orr_vm(L);
    OrrWorld *world = scripts->world;
    const OrrStage *stage = orr_stage(scripts);
    const uint32_t *list;
    size_t count;
    orr_kept_spare(scripts, entity);
    /* OnDestroy may do anything, such as moving a child to safety, or another entity in. Those
     * that it makes get no OnDestroy themselves, or this might never end. */
    uint64_t reparent_count, first_new = world->state->next_serial;
    do {
        reparent_count = world->reparent_count;
        if (!(list = list_instances(scripts, entity, &count, err)))
            return false;
        for (size_t i = 0; i < count; i++) {
            uint32_t owner = stage->instances.items[list[i]].actor.entity.index;
            if (world->nodes[owner].serial < first_new &&
                (!entity.index || reparent_count == world->reparent_count ||
                 orr_hierarchy_is_within(world, owner, entity.index)))
                call_on_destroy(L, list[i]);
            if (entity.index && !orr_entity_is_alive(world, entity))
                return true;
        }
    } while (reparent_count != world->reparent_count);
    orr_kept_spare(scripts, entity);
    if (count && !(list = list_instances(scripts, entity, &count, err)))
        return false;
    for (size_t i = 0; i < count; i++)
        orr_instance_remove(L, list[i]);
    orr_entity_destroy(world, entity);
    return true;
}

void orr_instances_discard_entity(lua_State *L, OrrEntity entity) {
    OrrWorld *world = orr_vm(L)->world;
    const OrrStage *stage = orr_stage(orr_vm(L));
    orr_kept_spare(orr_vm(L), entity);
    for (uint32_t at = entity.index, number; at;
         at = orr_hierarchy_next(world, entity.index, at, true))
        while ((number = orr_instance_first(stage, orr_entity_at(world, at))))
            orr_instance_remove(L, number);
    orr_entity_destroy(world, entity);
}
