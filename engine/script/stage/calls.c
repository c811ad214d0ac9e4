/* The small services of script/calls.h. */
#include "script/bind/bridge.h"
#include "script/sandbox/library.h"
#include "script/stage/definition.h"
#include "script/stage/files.h"
#include "script/vm/guard.h"
#include "script/vm/invoke.h"

#define MAX_OUTPUT (16 * ORR_MB) /* In one frame, or one set-up. */

void *orr_call_scratch(OrrCall *call, size_t count, size_t size, OrrError *err) {
    return orr_scratch(call->scripts, count, size, err);
}

bool orr_call_load_asset(OrrCall *call, const OrrAssetKind *kind, const char *name, OrrAssetId *out,
                         OrrError *err) {
    return orr_files_find(call->scripts->running, 0, kind, name, out, err);
}

void orr_call_restart_deadline(OrrCall *call) {
    orr_guard_restart_deadline(call->scripts);
}

OrrAssets *orr_call_assets(OrrCall *call) {
    return call->scripts->desc.assets;
}

void orr_call_sweep_assets(OrrCall *call) {
    orr_files_sweep_assets(call->scripts->running);
}

OrrString orr_call_to_string(OrrCall *call, const OrrValue *value) {
    lua_State *L = call->scripts->running;
    OrrString string = {"nil", 3};
    if (value->type != ORR_TYPE_NONE) {
        luaL_checkstack(L, 8, "too many arguments");
        string.text = orr_library_to_string(L, value->ref, &string.length);
    }
    return string;
}

bool orr_call_convert(OrrCall *call, OrrRef value, const OrrField *as, OrrValue *out,
                      OrrError *err) {
    return orr_read_at(call->scripts->running, value, as, out, err);
}

size_t orr_call_list_length(OrrCall *call, OrrRef table) {
    return lua_rawlen(call->scripts->running, table);
}

OrrRef orr_call_list_item(OrrCall *call, OrrRef table, size_t index) {
    lua_State *L = call->scripts->running;
    luaL_checkstack(L, 1, NULL);
    lua_rawgeti(L, table, (lua_Integer)index + 1);
    return lua_gettop(L);
}

bool orr_call_function(OrrCall *call, OrrRef function, const OrrValue *args, size_t arg_count,
                       const OrrField *result, OrrValue *out, OrrError *err) {
    OrrScripts *scripts = call->scripts;
    lua_State *L = scripts->running;
    if (!orr_call_check_time(call, err)) /* The function may be one of C, which meets no hook. */
        return false;
    int top = lua_gettop(L);
    lua_pushcfunction(L, orr_invoke_explain);
    lua_pushvalue(L, function);
    for (size_t i = 0; i < arg_count; i++)
        orr_push_value(L, NULL, &args[i]);
    OrrInvocation callback = {.actor = orr_invoke_actor(scripts),
                              .what = "a function given to it",
                              .timing = ORR_CALLERS_TIME};
    bool ok =
        orr_invoke_with(L, scripts, top + 1, top + 1, callback, (int)arg_count, LUA_MULTRET) ||
        orr_invoke_take_error(L, err);
    if (ok) {
        OrrReader reader = {.L = L, .at = top + 2, .last = lua_gettop(L)};
        luaL_checkstack(L, 8, NULL);
        if (!(ok = orr_read_value(&reader, result, out, err)))
            orr_error_prefix(err, "the function's result");
    }
    lua_settop(L, top);
    return ok;
}

bool orr_call_print(OrrCall *call, const OrrString *parts, size_t count, OrrError *err) {
    OrrText *line = &call->scripts->text;
    size_t printed = call->scripts->guard.printed + 1;
    for (size_t i = 0; i < count; i++)
        printed += parts[i].length + (i > 0);
    if (printed > MAX_OUTPUT)
        return ORR_FAIL(err, ORR_ERROR_LIMIT,
                        "scripts are over their limit of %zu MB of output a frame",
                        MAX_OUTPUT / ORR_MB);
    call->scripts->guard.printed = printed;
    orr_text_clear(line);
    for (size_t i = 0; i < count; i++) {
        orr_text_add(line, "\t", i > 0);
        orr_text_add(line, parts[i].text, parts[i].length);
    }
    orr_log_bytes(call->scripts->desc.log, ORR_LOG_PRINT, orr_text_string(line), line->length);
    return true;
}

OrrTopic orr_call_topic(OrrCall *call, const OrrValue *value) {
    lua_State *L = call->scripts->running;
    switch (value->type == ORR_TYPE_NONE ? LUA_TNIL : lua_type(L, value->ref)) {
    case LUA_TSTRING:
        return (OrrTopic){.name = lua_tostring(L, value->ref)};
    case LUA_TFUNCTION: {
        const OrrFunction *function = orr_to_function(L, value->ref);
        return (OrrTopic){function ? function->name : NULL, function};
    }
    case LUA_TLIGHTUSERDATA: {
        uint32_t component = orr_handle_component_plus_one(lua_touserdata(L, value->ref));
        return (OrrTopic){.name =
                              component ? call->world->pools[component - 1].type->name : "Entity"};
    }
    case LUA_TUSERDATA:
        return (OrrTopic){.name = orr_to_object(L, value->ref)->type->name};
    default:
        return (OrrTopic){0};
    }
}

OrrRef orr_call_component(OrrCall *call, OrrEntity entity, uint32_t component_id) {
    orr_push_handle(call->scripts->running, entity, component_id + 1);
    return lua_gettop(call->scripts->running);
}

bool orr_call_create_entity(OrrCall *call, const char *name, OrrEntity *out, OrrError *err) {
    return orr_definition_create_entity(call->scripts->running, name, NULL, out, err);
}

OrrRandom *orr_call_random(OrrCall *call) {
    return orr_stage_random(orr_stage(call->scripts));
}
