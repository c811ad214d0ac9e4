/* Which declaration stands behind a script's value. */
#include "script/bridge.h"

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
