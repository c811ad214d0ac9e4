/* From C to Lua. */
#include "script/bind/bridge.h"
#include "script/vm/tables.h"

#include <string.h>

void *orr_push_object(lua_State *L, const OrrObjectType *type, size_t size, int user_values) {
    OrrObject *object = lua_newuserdatauv(L, sizeof *object + size, user_values);
    object->type = type;
    object->serial = orr_vm(L)->state->next_serial;
    memset(object->data, 0, size);
    lua_rawgetp(L, LUA_REGISTRYINDEX, type);
    lua_setmetatable(L, -2);
    return object->data;
}

void orr_push_texture(lua_State *L, OrrAssetId id) {
    if (orr_entry_push(L, ORR_REGISTRY_TEXTURES, id) == LUA_TNIL && id) {
        lua_pop(L, 1);
        const OrrObjectType *type = orr_vm(L)->builtin_types[ORR_TYPE_TEXTURE];
        *(OrrAssetId *)orr_push_object(L, type, sizeof id, 0) = id;
        lua_pushvalue(L, -1);
        orr_entry_set(L, ORR_REGISTRY_TEXTURES, id);
    }
}

static void push_flags(lua_State *L, const OrrEnum *choices, uint32_t flags) {
    lua_newtable(L);
    for (lua_Integer count = 0; flags; flags &= flags - 1) {
        lua_pushstring(L, choices->values[__builtin_ctz(flags)].name);
        lua_rawseti(L, -2, ++count);
    }
}

static void push_list(lua_State *L, const OrrField *field, const OrrValue *value) {
    bool is_record = value->type == ORR_TYPE_RECORD;
    int count = (int)value->list.count;
    luaL_checkstack(L, 4, NULL);
    lua_createtable(L, is_record ? 0 : count, is_record ? count : 0);
    for (int i = 0; i < count; i++) {
        const OrrField *item = is_record ? &field->object->fields[i] : field ? field->item : NULL;
        orr_push_value(L, item, &value->list.items[i]);
        if (is_record)
            lua_setfield(L, -2, item->name);
        else
            lua_rawseti(L, -2, i + 1);
    }
}

/* A record with no declared type holds keys and values in turn. */
static void push_pairs(lua_State *L, const OrrValue *value) {
    luaL_checkstack(L, 8, NULL);
    lua_createtable(L, 0, (int)(value->list.count / 2));
    for (size_t i = 0; i + 1 < value->list.count; i += 2) {
        orr_push_value(L, NULL, &value->list.items[i]);
        orr_push_value(L, NULL, &value->list.items[i + 1]);
        lua_rawset(L, -3);
    }
}

static void push_declared(lua_State *L, const OrrField *field, const OrrValue *value) {
    if (value->type == ORR_TYPE_RECORD && !(field && field->object))
        push_pairs(L, value);
    else if (!field)
        luaL_error(L, "an enum, a flag set or an object needs its declaration");
    else if (value->type == ORR_TYPE_ENUM && value->choice < field->choices->value_count)
        lua_pushstring(L, field->choices->values[value->choice].name);
    else if (value->type == ORR_TYPE_FLAGS)
        push_flags(L, field->choices,
                   value->flags & (uint32_t)((1ULL << field->choices->value_count) - 1));
    else if (value->type == ORR_TYPE_OBJECT && value->object)
        memcpy(orr_push_object(L, field->object, field->object->size, 0), value->object,
               field->object->size);
    else if (value->type == ORR_TYPE_RECORD && value->list.count <= field->object->field_count)
        push_list(L, field, value);
    else
        lua_pushnil(L);
}

void orr_push_value(lua_State *L, const OrrField *field, const OrrValue *value) {
    OrrScripts *scripts = orr_vm(L);
    switch (value->type) {
    case ORR_TYPE_NONE:
        lua_pushnil(L);
        break;
    case ORR_TYPE_BOOL:
        lua_pushboolean(L, value->boolean);
        break;
    case ORR_TYPE_INT:
        lua_pushinteger(L, value->integer);
        break;
    case ORR_TYPE_FLOAT:
        lua_pushnumber(L, orr_float_widen(value->f32));
        break;
    case ORR_TYPE_DOUBLE:
        lua_pushnumber(L, value->f64);
        break;
    case ORR_TYPE_STRING:
        lua_pushlstring(L, value->string.text, value->string.length);
        break;
    case ORR_TYPE_VEC3:
    case ORR_TYPE_QUAT:
    case ORR_TYPE_COLOR: {
        const OrrObjectType *type = scripts->builtin_types[value->type];
        memcpy(orr_push_object(L, type, type->size, 0), value->vec, type->size);
        break;
    }
    case ORR_TYPE_ENTITY:
        if (orr_entity_is_none(value->entity))
            lua_pushnil(L);
        else
            orr_push_handle(L, value->entity, 0);
        break;
    case ORR_TYPE_TEXTURE:
        orr_push_texture(L, value->asset);
        break;
    case ORR_TYPE_MESH:
    case ORR_TYPE_ENVIRONMENT:
        lua_pushstring(L, orr_assets_name(scripts->desc.assets, value->asset));
        break;
    case ORR_TYPE_SHADER:
    case ORR_TYPE_ASSET:
        lua_pushstring(L,
                       value->asset ? orr_assets_name(scripts->desc.assets, value->asset) : NULL);
        break;
    case ORR_TYPE_LIST:
        push_list(L, field, value);
        break;
    case ORR_TYPE_ENUM:
    case ORR_TYPE_FLAGS:
    case ORR_TYPE_OBJECT:
    case ORR_TYPE_RECORD:
        push_declared(L, field, value);
        break;
    case ORR_TYPE_FUNCTION:
    case ORR_TYPE_TABLE:
    case ORR_TYPE_ANY:
        if (value->ref > 0 && value->ref <= lua_gettop(L))
            lua_pushvalue(L, value->ref);
        else
            lua_pushnil(L);
        break;
    }
}
