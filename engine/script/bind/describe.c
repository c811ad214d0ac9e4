/* Saying what was wanted and what came. */
#include "script/bind/bridge.h"
#include "world/names.h"

#include <string.h>

static const char *article(const char *noun) {
    return strchr("AEIOaeio", noun[0]) ? "an" : "a";
}

static void describe_wanted(const OrrField *field, OrrError *err) {
    static const char *const phrases[] = {
        [ORR_TYPE_NONE] = "nothing",
        [ORR_TYPE_BOOL] = "a boolean",
        [ORR_TYPE_INT] = "an integer",
        [ORR_TYPE_FLOAT] = "a number",
        [ORR_TYPE_DOUBLE] = "a number",
        [ORR_TYPE_STRING] = "a string",
        [ORR_TYPE_VEC3] = "a vector (three numbers, a Vec3 or {x, y, z})",
        [ORR_TYPE_QUAT] = "a Quat",
        [ORR_TYPE_COLOR] = "a colour (r, g, b from 0 to 1, a Color or \"#rrggbb\")",
        [ORR_TYPE_ENUM] = "a string such as",
        [ORR_TYPE_FLAGS] = "a list of strings such as",
        [ORR_TYPE_ENTITY] = "an entity",
        [ORR_TYPE_TEXTURE] = "a texture or the path of one",
        [ORR_TYPE_MESH] = "the name of a shape or the path of a model",
        [ORR_TYPE_ENVIRONMENT] = "the path of a .hdr or .exr file, \"default\" or \"none\"",
        [ORR_TYPE_SHADER] = "the path of a .glsl file",
        [ORR_TYPE_RECORD] = "a table",
        [ORR_TYPE_LIST] = "a list",
        [ORR_TYPE_FUNCTION] = "a function",
        [ORR_TYPE_TABLE] = "a table",
        [ORR_TYPE_ANY] = "a value",
    };
    if (field->type == ORR_TYPE_OBJECT)
        orr_error_append(err, "%s %s", article(field->object->name), field->object->name);
    else if (field->type == ORR_TYPE_ASSET)
        orr_error_append(err, "the path of %s %s", article(field->asset_kind->name),
                         field->asset_kind->name);
    else
        orr_error_append(err, "%s", phrases[field->type]);
    if (field->type == ORR_TYPE_RECORD && field->object->field_count)
        orr_error_append(err, " such as {%s = ...}", field->object->fields[0].name);
    if (field->choices)
        orr_error_append(err, " \"%s\"", field->choices->values[0].name);
    if (field->flags & ORR_FIELD_UNIFORM)
        orr_error_append(err, " or a number");
    if (field->flags & ORR_FIELD_NULLABLE)
        orr_error_append(err, " or nil");
}

static void describe_handle(const OrrWorld *world, const void *handle, OrrError *err) {
    OrrEntity entity = orr_handle_entity(handle);
    uint32_t component = orr_handle_component_plus_one(handle);
    if (component)
        orr_error_append(err, "the component %s", world->pools[component - 1].type->name);
    else if (!orr_entity_is_alive(world, entity))
        orr_error_append(err, "a destroyed entity");
    else if (orr_entity_name(world, entity)[0])
        orr_error_append(err, "an entity (\"%.40s\")", orr_entity_name(world, entity));
    else
        orr_error_append(err, "an entity");
}

void orr_describe_value(lua_State *L, int index, OrrError *err) {
    int type = index ? lua_type(L, index) : LUA_TNONE;
    switch (type) {
    case LUA_TNONE:
    case LUA_TNIL:
        orr_error_append(err, type == LUA_TNIL ? "nil" : "nothing");
        break;
    case LUA_TBOOLEAN:
        orr_error_append(err, "a boolean (%s)", lua_toboolean(L, index) ? "true" : "false");
        break;
    case LUA_TNUMBER:
        orr_error_append(err, "a number (%.14g)", lua_tonumber(L, index));
        break;
    case LUA_TSTRING:
        orr_error_append(err, "a string (\"%.40s%s\")", lua_tostring(L, index),
                         lua_rawlen(L, index) > 40 ? "..." : "");
        break;
    case LUA_TLIGHTUSERDATA:
        describe_handle(orr_vm(L)->world, lua_touserdata(L, index), err);
        break;
    case LUA_TUSERDATA: {
        const OrrObjectType *object = orr_to_object(L, index)->type;
        const char *name = object->builtin == ORR_TYPE_TEXTURE ? "texture" : object->name;
        orr_error_append(err, "%s %s", article(name), name);
        break;
    }
    default:
        orr_error_append(err, "a %s", lua_typename(L, type));
        if (type == LUA_TTABLE && lua_rawlen(L, index))
            orr_error_append(err, " of length %llu", lua_rawlen(L, index));
    }
}

static bool holds_entity(lua_State *L, int index) {
    if (!lua_istable(L, index))
        return false;
    lua_pushliteral(L, "entity");
    bool holds = lua_rawget(L, index) == LUA_TLIGHTUSERDATA;
    lua_pop(L, 1);
    return holds;
}

bool orr_wrong_type(lua_State *L, int index, const OrrField *wanted, OrrError *err) {
    orr_error_set(err, ORR_ERROR_VALUE, "expected ");
    describe_wanted(wanted, err);
    orr_error_append(err, ", got ");
    orr_describe_value(L, index, err);
    if (!index)
        return false;
    bool is_entity =
        lua_islightuserdata(L, index) && !orr_handle_component_plus_one(lua_touserdata(L, index));
    if (wanted->type == ORR_TYPE_ENTITY && holds_entity(L, index))
        orr_error_append(err, "; did you mean self.entity? (self is the script's own table)");
    else if (wanted->type == ORR_TYPE_ENTITY && lua_type(L, index) == LUA_TSTRING)
        orr_error_append(err, "; Find(name) gives the entity of a name");
    else if (wanted->type == ORR_TYPE_VEC3 && is_entity)
        orr_error_append(err, "; GetWorldPosition(entity) gives its position");
    return false;
}
