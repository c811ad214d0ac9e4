/* Calling scripts' callbacks for events: input, the network, a host's, and the end of a scene. */
#include "reflect/field.h"
#include "script/bind/bridge.h"
#include "script/stage/files.h"
#include "script/stage/instances.h"
#include "script/vm/guard.h"
#include "world/hierarchy.h"

typedef struct Notice {
    const OrrCallback *callback;
    const OrrValue *args;
    OrrEntity target;
    bool is_from_afar;
    const OrrEntitySink *sink;
    bool is_for_one; /* The scenes' scripts, or the target's, but not both. */
} Notice;

static int push_arguments(lua_State *L, const Notice *notice, int first) {
    int count = (int)orr_field_count(notice->callback->params, ORR_MAX_PARAMS);
    for (int i = first; i < count; i++)
        orr_push_value(L, &notice->callback->params[i], &notice->args[i]);
    return count - first;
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
    bool is_for_scenes = !notice->is_for_one || orr_entity_is_none(notice->target);
    if (notice->is_from_afar)
        orr_scene_ask(L, name, push_arguments(L, notice, 0));
    else if (is_for_scenes)
        orr_scene_call(L, name, push_arguments(L, notice, 0));
    if (notice->sink)
        drain(L, top + 1, notice->sink);
    lua_settop(L, top);
    if (notice->sink || !orr_any_entity_script_has(L, name))
        return;
    bool is_for_all = orr_entity_is_none(notice->target) && !notice->is_for_one;
    for (uint32_t number = 1; is_for_scenes && (is_for_all || stage->levels.count) && number < end;
         number++)
        if (is_for_all || stage->instances.items[number].is_level)
            orr_instance_call(L, number, name, push_arguments(L, notice, 0), false);

    uint32_t steps = world->state->entity_count; /* The callbacks may rearrange the hierarchy. */
    for (OrrEntity at = notice->target, parent; steps-- && orr_entity_is_alive(world, at);
         at = parent) {
        parent = orr_entity_parent(world, at);
        for (uint32_t number = orr_instance_first(stage, at); number && number < end;
             number = stage->instances.items[number].next)
            if (!stage->instances.items[number].is_level)
                orr_instance_call(L, number, name,
                                  push_arguments(L, notice, notice->callback->self_is_first),
                                  false);
    }
}

void orr_scripts_notify(OrrScripts *scripts, const OrrCallback *callback, const OrrValue *args,
                        OrrEntity target) {
    orr_vm_run(scripts, notify, &(Notice){callback, args, .target = target});
}

void orr_scripts_notify_one(OrrScripts *scripts, const OrrCallback *callback, const OrrValue *args,
                            OrrEntity target) {
    orr_vm_run(scripts, notify, &(Notice){callback, args, .target = target, .is_for_one = true});
}

bool orr_scripts_notify_for_host(OrrScripts *scripts, const OrrCallback *callback,
                                 const OrrValue *args, OrrEntity target, OrrError *err) {
    if (!orr_entity_is_none(target) && !orr_entity_check(scripts->world, target, err))
        return false;
    if (!scripts->depth)
        orr_guard_new_frame(scripts);
    orr_scripts_notify(scripts, callback, args, target);
    return true;
}

void orr_scripts_tell(OrrScripts *scripts, const OrrCallback *callback, const OrrValue *args,
                      const OrrEntitySink *sink) {
    orr_guard_new_frame(scripts);
    orr_vm_run(scripts, notify, &(Notice){callback, args, ORR_ROOT, true, sink});
}

typedef struct Search {
    const char *name;
    bool is_found, includes_entities;
} Search;

static void search_scene(lua_State *L, void *user) {
    Search *search = user;
    search->is_found = orr_files_push_callback(L, orr_stage(orr_vm(L))->scene, search->name) ||
                       (search->includes_entities && orr_any_entity_script_has(L, search->name));
}

bool orr_scripts_scene_has(OrrScripts *scripts, const OrrCallback *callback) {
    Search search = {.name = callback->name};
    return orr_vm_run(scripts, search_scene, &search) && search.is_found;
}

bool orr_scripts_any_has(OrrScripts *scripts, const OrrCallback *callback) {
    Search search = {.name = callback->name, .includes_entities = true};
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
    const OrrStage *stage = orr_stage(orr_vm(L));
    for (uint32_t number = (uint32_t)stage->instances.count; stage->levels.count && --number;)
        if (stage->instances.items[number].is_level)
            orr_instance_call(L, number, orr_destroy_callback.name, 0, false);
    orr_scene_call(L, orr_destroy_callback.name, 0);
}

void orr_scripts_end_scene(OrrScripts *scripts) {
    orr_vm_run(scripts, end_scene, NULL);
}
