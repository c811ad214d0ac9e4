/* The field syntax: `entity.Material.roughness`, `vector.x`, `entity:SetColor()`, and variables. */
#include "reflect/field.h"
#include "reflect/function.h"
#include "scene/synonyms.h"
#include "script/bind/bridge.h"
#include "world/components.h"
#include "world/names.h"

#include <stdio.h>

static const char *key_name(lua_State *L) {
    return lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
}

static int raise_unknown(lua_State *L, const char *owner, const OrrSuggestion *suggestion,
                         const char *advice) {
    OrrError err;
    if (lua_type(L, 2) == LUA_TSTRING) {
        orr_error_set(&err, ORR_ERROR_NOT_FOUND, "%s has no field '%.60s'", owner, key_name(L));
    } else {
        orr_error_set(&err, ORR_ERROR_NOT_FOUND, "%s cannot be indexed with ", owner);
        orr_describe_value(L, 2, &err);
    }
    if (!orr_suggest_append(suggestion, &err) && advice)
        orr_error_append(&err, "; %s", advice);
    return orr_vm_raise(L, &err);
}

static void offer_keys(lua_State *L, int table, OrrSuggestion *suggestion) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        orr_suggest_api_name(suggestion, lua_tostring(L, -2));
}

static int raise_unknown_entity_member(lua_State *L) {
    const OrrWorld *world = orr_vm(L)->world;
    OrrSuggestion suggestion = {.wrong = key_name(L)};
    char advice[200] = "keep your own data in a table, such as a script's self";
    for (uint32_t i = 0; i < world->pool_count; i++) {
        const OrrComponentType *type = world->pools[i].type;
        if (!type->is_settings && !type->primary &&
            orr_field_find(type->fields, type->field_count, key_name(L))) {
            snprintf(advice, sizeof advice, "did you mean '%s.%s'?", type->name, key_name(L));
            return raise_unknown(L, "an entity", &suggestion, advice);
        }
    }
    offer_keys(L, lua_upvalueindex(1), &suggestion);
    return raise_unknown(L, "an entity", &suggestion, advice);
}

/* Finds the field of the component handle at 1 that the key at 2 names, or raises. */
static const OrrField *component_field(lua_State *L, OrrEntity entity, OrrComponentId id) {
    const OrrWorld *world = orr_vm(L)->world;
    const OrrComponentType *type = world->pools[id].type;
    const OrrField *field = orr_field_find(type->fields, type->field_count, key_name(L));
    OrrError err;
    if (!field) {
        OrrSuggestion suggestion = {.wrong = key_name(L)};
        orr_error_set(&err, ORR_OK, "it has");
        for (size_t i = 0; i < type->field_count; i++) {
            orr_suggest_api_name(&suggestion, type->fields[i].name);
            orr_error_append(&err, "%s %s", i ? "," : "", type->fields[i].name);
        }
        raise_unknown(L, type->name, &suggestion, err.message);
    } else if (!type->is_settings &&
               !(orr_entity_check(world, entity, &err) &&
                 (orr_component_has(world, entity, id) ||
                  ORR_FAIL(&err, ORR_ERROR_STALE, "the component has been removed")))) {
        orr_error_prefix(&err, "%s.%s", type->name, field->name);
        orr_vm_raise(L, &err);
    }
    return field;
}

static int index_handle(lua_State *L) {
    OrrWorld *world = orr_vm(L)->world;
    const void *handle = lua_touserdata(L, 1);
    OrrEntity entity = orr_handle_entity(handle);
    uint32_t component = orr_handle_component_plus_one(handle);
    if (component) {
        const OrrField *field = component_field(L, entity, component - 1);
        OrrValue value = orr_field_get(world, entity, component - 1, field);
        orr_push_value(L, field, &value);
        return 1;
    }
    lua_pushvalue(L, 2);
    int type = lua_rawget(L, lua_upvalueindex(1));
    if (type != LUA_TNUMBER)
        return type == LUA_TNIL ? raise_unknown_entity_member(L) : 1;
    OrrComponentId id = (OrrComponentId)lua_tointeger(L, -1);
    OrrError err;
    if (!orr_entity_check(world, entity, &err)) {
        orr_error_prefix(&err, "entity.%s", key_name(L));
        return orr_vm_raise(L, &err);
    }
    if (!orr_component_has(world, entity, id))
        return 0;
    orr_push_handle(L, entity, id + 1);
    return 1;
}

/* Assigns the value at 3 to a field of the entity's component, whose id plus one is given, or with
 * 0 for that, of the owner's data. */
static int write_field(lua_State *L, const char *owner_name, const OrrField *field, OrrOwner owner,
                       uint32_t component) {
    OrrScripts *scripts = orr_vm(L);
    size_t scratch = scripts->scratch.used;
    OrrValue value;
    OrrError err;
    owner.world = scripts->world;
    bool ok =
        (!orr_field_is_read_only(field) || ORR_FAIL(&err, ORR_ERROR_VALUE, "it is read-only")) &&
        orr_read_at(L, 3, field, &value, &err) &&
        (component ? orr_field_set(owner.world, owner.entity, component - 1, field, &value, &err)
                   : orr_field_write(field, owner, &value, &err));
    orr_arena_resize(&scripts->scratch, scratch);
    if (ok)
        return 0;
    orr_error_prefix(&err, "%s%s%s", owner_name, owner_name[0] ? "." : "", field->name);
    return orr_vm_raise(L, &err);
}

static int assign_handle(lua_State *L) {
    const void *handle = lua_touserdata(L, 1);
    OrrEntity entity = orr_handle_entity(handle);
    uint32_t component = orr_handle_component_plus_one(handle);
    if (component)
        return write_field(L, orr_vm(L)->world->pools[component - 1].type->name,
                           component_field(L, entity, component - 1), (OrrOwner){.entity = entity},
                           component);
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TNIL)
        return raise_unknown_entity_member(L);
    OrrError err;
    orr_error_set(&err, ORR_ERROR_VALUE, "an entity's '%s' cannot be assigned%s", key_name(L),
                  lua_isinteger(L, -1) ? "; set its fields one by one" : "");
    return orr_vm_raise(L, &err);
}

static int handle_to_string(lua_State *L) {
    const OrrWorld *world = orr_vm(L)->world;
    OrrEntity entity = orr_handle_entity(lua_touserdata(L, 1));
    uint32_t component = orr_handle_component_plus_one(lua_touserdata(L, 1));
    const char *kind = component ? world->pools[component - 1].type->name : "Entity";
    bool is_alive = orr_entity_is_alive(world, entity);
    const char *name = is_alive ? orr_entity_name(world, entity) : "destroyed";
    if (orr_entity_is_none(entity))
        lua_pushstring(L, kind);
    else
        lua_pushfstring(L, "%s(%d:%d%s%s)", kind, (int)entity.index,
                        (int)(entity.generation + 1) / 2, name[0] ? " " : "", name);
    return 1;
}

/* Upvalue 1 maps names to methods and, as light userdata, to fields. */
static int find_member(lua_State *L, const OrrObject *object) {
    lua_pushvalue(L, 2);
    int type = lua_rawget(L, lua_upvalueindex(1));
    if (type != LUA_TNIL)
        return type;
    OrrSuggestion suggestion = {.wrong = key_name(L)};
    offer_keys(L, lua_upvalueindex(1), &suggestion);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_ENTITY_MEMBERS);
    if (lua_getfield(L, -1, key_name(L)) != LUA_TNIL)
        return raise_unknown(L, object->type->name, &suggestion, "that belongs to an entity");
    OrrError fields = {0};
    for (size_t i = 0; i < object->type->field_count; i++)
        orr_error_append(&fields, "%s %s", i ? "," : "it has", object->type->fields[i].name);
    return raise_unknown(L, object->type->name, &suggestion,
                         fields.message[0] ? fields.message : NULL);
}

static int read_field(lua_State *L, const OrrField *field, void *data) {
    OrrValue value = orr_field_read(field, (OrrOwner){.world = orr_vm(L)->world, .data = data});
    orr_push_value(L, field, &value);
    return 1;
}

static int index_object(lua_State *L) {
    OrrObject *object = lua_touserdata(L, 1);
    if (find_member(L, object) == LUA_TFUNCTION)
        return 1;
    void *data = object->data;
    if (object->type->builtin == ORR_TYPE_TEXTURE)
        data = orr_assets_get(orr_vm(L)->desc.assets, *(OrrAssetId *)object->data);
    return read_field(L, lua_touserdata(L, -1), data);
}

/* The parts of a vector, a quaternion or a colour are floats in a row, each named by a letter. */
static int index_value(lua_State *L) {
    const OrrObject *object = lua_touserdata(L, 1);
    const char *key = key_name(L);
    for (size_t i = 0; key[0] && !key[1] && i < object->type->field_count; i++) {
        const OrrField *field = &object->type->fields[i];
        if (field->name[0] == key[0] && !field->name[1] && lua_rawlen(L, 2) == 1) {
            lua_pushnumber(L, orr_float_widen(*(const float *)(object->data + field->offset)));
            return 1;
        }
    }
    return index_object(L);
}

static int assign_object(lua_State *L) {
    OrrObject *object = lua_touserdata(L, 1);
    if (find_member(L, object) == LUA_TLIGHTUSERDATA && !object->type->builtin)
        return write_field(L, object->type->name, lua_touserdata(L, -1),
                           (OrrOwner){.data = object->data}, 0);
    OrrError err;
    orr_error_set(&err, ORR_ERROR_VALUE, "%s.%s cannot be changed", object->type->name,
                  key_name(L));
    if (object->type->builtin)
        orr_error_append(&err, ": the value is immutable, so make a new one");
    if (object->type->builtin == ORR_TYPE_VEC3)
        orr_error_append(&err, ", as in v + Vec3(0, 1, 0) or Vec3(v.x, 2, v.z)");
    return orr_vm_raise(L, &err);
}

static int object_to_string(lua_State *L) {
    const OrrObject *object = lua_touserdata(L, 1);
    const OrrObjectType *type = object->type;
    OrrText *text = &orr_vm(L)->text;
    orr_text_clear(text);
    orr_text_printf(text, "%s(", type->name);
    if (type->builtin == ORR_TYPE_TEXTURE)
        orr_text_put(text, orr_assets_name(orr_vm(L)->desc.assets, *(OrrAssetId *)object->data));
    else if (!type->builtin)
        orr_text_printf(text, "%llu", (unsigned long long)object->serial);
    else
        for (size_t i = 0; i < type->size / sizeof(float); i++)
            orr_text_printf(text, "%s%.6g", i ? ", " : "", ((const float *)object->data)[i] + 0.0);
    lua_pushfstring(L, "%s)", text->data);
    return 1;
}

/* Vectors, quaternions and colours are equal by value. */
static int values_are_equal(lua_State *L) {
    const OrrObject *a = lua_touserdata(L, 1), *b = lua_touserdata(L, 2);
    bool equal = a->type == b->type;
    for (size_t i = 0; equal && i < a->type->size / sizeof(float); i++)
        equal = ((const float *)a->data)[i] == ((const float *)b->data)[i];
    lua_pushboolean(L, equal);
    return 1;
}

/* Fills the metatable below the table of members, and pops the latter. */
static void finish_metatable(lua_State *L, const char *name, const luaL_Reg *events) {
    luaL_setfuncs(L, events, 1);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__name");
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__metatable"); /* Hides it, so that no script can alter it. */
}

static void add_members(lua_State *L, const OrrItem *item, const OrrObjectType *type) {
    if (type->parent)
        add_members(L, item, type->parent);
    /* An inherited method gets the `user` of its own module. */
    const OrrItem *own = orr_registry_find(orr_vm(L)->desc.registry, ORR_KIND_TYPE, type->name);
    for (size_t i = 0; i < type->field_count; i++) {
        lua_pushlightuserdata(L, (void *)&type->fields[i]);
        lua_setfield(L, -2, type->fields[i].name);
    }
    for (size_t i = 0; i < type->method_count; i++) {
        const OrrFunction *method = type->methods[i];
        orr_push_function(L, method, own ? own : item, item->type);
        lua_setfield(L, orr_function_is_operator(method) ? -3 : -2, method->name);
    }
}

static void open_type(lua_State *L, const OrrItem *item) {
    const OrrObjectType *type = item->type;
    bool is_value = type->builtin && type->builtin != ORR_TYPE_TEXTURE;
    const luaL_Reg events[] = {{"__index", is_value ? index_value : index_object},
                               {"__newindex", assign_object},
                               {NULL, NULL}};
    lua_newtable(L);
    lua_pushcfunction(L, object_to_string);
    lua_setfield(L, -2, "__tostring");
    if (is_value) {
        lua_pushcfunction(L, values_are_equal);
        lua_setfield(L, -2, "__eq");
    }
    lua_newtable(L);
    add_members(L, item, type);
    finish_metatable(L, type->name, events);
    lua_rawsetp(L, LUA_REGISTRYINDEX, type);
    if (type->builtin)
        orr_vm(L)->builtin_types[type->builtin] = type;
}

static const OrrItem *variable_named(lua_State *L) {
    lua_pushvalue(L, 2);
    lua_rawget(L, lua_upvalueindex(1));
    const OrrItem *item = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return item;
}

static int index_globals(lua_State *L) {
    const OrrItem *item = variable_named(L);
    return item ? read_field(L, &item->variable->field, item->user) : 0;
}

static int assign_globals(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE); /* Scripts can reach this function. */
    lua_settop(L, 3);
    const OrrItem *item = variable_named(L);
    if (item)
        return write_field(L, "", &item->variable->field, (OrrOwner){.data = item->user}, 0);
    lua_rawset(L, 1);
    return 0;
}

void orr_bridge_add_variables(lua_State *L) {
    static const luaL_Reg events[] = {
        {"__index", index_globals}, {"__newindex", assign_globals}, {NULL, NULL}};
    lua_createtable(L, 0, 2);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_VARIABLES);
    luaL_setfuncs(L, events, 1);
    lua_setmetatable(L, -2);
}

static void set_in(lua_State *L, int registry_key, const char *name) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, registry_key);
    lua_insert(L, -2);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

static void open_item(lua_State *L, const OrrItem *item) {
    if (item->kind == ORR_KIND_FUNCTION) {
        orr_push_function(L, item->function, item, NULL);
        if (orr_function_is_method(item->function)) {
            lua_pushvalue(L, -1);
            set_in(L, ORR_REGISTRY_ENTITY_MEMBERS, item->name);
        }
        set_in(L, ORR_REGISTRY_GLOBALS, item->name);
    } else if (item->kind == ORR_KIND_CONSTANT) {
        orr_push_value(L, NULL, &item->constant->value);
        set_in(L, ORR_REGISTRY_GLOBALS, item->name);
    } else if (item->kind == ORR_KIND_VARIABLE) {
        lua_pushlightuserdata(L, (void *)item);
        set_in(L, ORR_REGISTRY_VARIABLES, item->name);
    }
}

void orr_bridge_open(lua_State *L) {
    static const luaL_Reg events[] = {{"__index", index_handle},
                                      {"__newindex", assign_handle},
                                      {"__tostring", handle_to_string},
                                      {NULL, NULL}};
    const OrrRegistry *registry = orr_vm(L)->desc.registry;
    ORR_EACH_ITEM(item, registry) {
        if (item->kind == ORR_KIND_TYPE && item->type->size)
            open_type(L, item);
    }
    ORR_EACH_ITEM(item, registry) {
        open_item(L, item);
    }
    for (uint32_t id = 0; id < registry->components.count; id++) {
        const OrrComponentType *type = registry->components.items[id];
        if (type->primary)
            continue;
        if (type->is_settings)
            orr_push_handle(L, ORR_ROOT, id + 1);
        else
            lua_pushinteger(L, id);
        set_in(L, type->is_settings ? ORR_REGISTRY_GLOBALS : ORR_REGISTRY_ENTITY_MEMBERS,
               type->name);
    }
    lua_pushlightuserdata(L, NULL);
    lua_newtable(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_ENTITY_MEMBERS);
    finish_metatable(L, "Entity", events);
    lua_setmetatable(L, -2);

    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_TEXTURES);
    orr_vm_make_weak(L, "v");
    lua_pop(L, 2);
}
