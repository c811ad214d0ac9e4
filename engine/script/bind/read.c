/* From Lua to C: single values. */
#include "asset/glsl.h"
#include "reflect/color.h"
#include "reflect/field.h"
#include "scene/document/json_value.h"
#include "script/bind/bridge.h"
#include "script/vm/sources.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Too large a number becomes an infinity, for the checks to refuse. */
static float narrow(double number) {
    return fabs(number) > FLT_MAX ? copysignf(INFINITY, number < 0 ? -1.0F : 1.0F) : (float)number;
}

static int numbers_in_a_row(const OrrReader *reader, int most) {
    int count = 0;
    while (count < most && reader->at + count <= reader->last &&
           lua_type(reader->L, reader->at + count) == LUA_TNUMBER)
        count++;
    return count;
}

static void take_numbers(OrrReader *reader, int count, float *out) {
    for (int i = 0; i < count; i++)
        out[i] = narrow(lua_tonumber(reader->L, reader->at + i));
    reader->at += count - 1;
}

static bool read_builtin(lua_State *L, int index, OrrType type, OrrValue *out) {
    const OrrObject *object = orr_to_object(L, index);
    if (!object || object->type->builtin != type)
        return false;
    memcpy(out, object->data, object->type->size);
    return true;
}

static bool too_few_numbers(const OrrReader *reader, int count, const char *wanted, OrrError *err) {
    orr_error_set(err, ORR_ERROR_VALUE, "expected %s, got %d number%s", wanted, count,
                  count == 1 ? "" : "s");
    if (reader->at + count <= reader->last) {
        orr_error_append(err, " and then ");
        orr_describe_value(reader->L, reader->at + count, err);
    }
    return false;
}

/* Reads a Vec3, {1, 2, 3} or {x = 1, y = 2, z = 3}, given "xyz", and likewise a Quat or a colour,
 * whose alpha may be absent. For a table that is nearly right, the error says which part is not. */
static bool read_parts(lua_State *L, int index, const OrrField *field, const char *names,
                       OrrValue *out, OrrError *err) {
    if (read_builtin(L, index, field->type, out))
        return true;
    lua_Unsigned length = lua_rawlen(L, index);
    if (!lua_istable(L, index) || length > strlen(names))
        return orr_wrong_type(L, index, field, err);
    for (int i = 0; names[i]; i++, lua_pop(L, 1)) {
        if (!length)
            lua_pushlstring(L, &names[i], 1);
        int type = length ? lua_rawgeti(L, index, i + 1) : lua_rawget(L, index);
        if (type == LUA_TNUMBER) {
            out->vec[i] = narrow(lua_tonumber(L, -1));
        } else if (type != LUA_TNIL || names[i] != 'a') {
            orr_wrong_type(L, index, field, err);
            orr_error_append(err, " whose %c is ", names[i]);
            orr_describe_value(L, lua_gettop(L), err);
            lua_pop(L, 1);
            return false;
        }
    }
    return true;
}

static bool read_vector(OrrReader *reader, const OrrField *field, OrrValue *out, OrrError *err) {
    lua_State *L = reader->L;
    int count = numbers_in_a_row(reader, 3);
    if (count == 3) {
        take_numbers(reader, 3, out->vec);
        return true;
    }
    if (count == 1 && (field->flags & ORR_FIELD_UNIFORM) &&
        (reader->at == reader->last || reader->following)) {
        orr_field_spread_number(field, narrow(lua_tonumber(L, reader->at)), out->vec);
        return true;
    }
    if (count)
        return too_few_numbers(reader, count, "a vector (x, y, z)", err);
    if ((field->flags & ORR_FIELD_ROTATION) && read_builtin(L, reader->at, ORR_TYPE_QUAT, out)) {
        float quat[4];
        memcpy(quat, out->vec, sizeof quat);
        orr_normalize(quat, 4);
        orr_quat_to_euler(quat, out->vec);
        return true;
    }
    return read_parts(L, reader->at, field, "xyz", out, err);
}

static bool read_color(OrrReader *reader, const OrrField *field, OrrValue *out, OrrError *err) {
    lua_State *L = reader->L;
    int count = numbers_in_a_row(reader, 5);
    out->vec[3] = 1;
    if (count >= 3) { /* A fourth number is alpha, unless the next parameter is left needing it. */
        count -= reader->following && reader->following->type == ORR_TYPE_FLOAT;
        take_numbers(reader, ORR_CLAMP(count, 3, 4), out->vec);
        return true;
    }
    if (count)
        return too_few_numbers(reader, count, "a colour (r, g, b)", err);
    if (lua_type(L, reader->at) == LUA_TSTRING)
        return orr_color_parse(lua_tostring(L, reader->at), out->vec, err);
    return read_parts(L, reader->at, field, "rgba", out, err);
}

static bool read_string(lua_State *L, int index, const OrrField *field, OrrValue *out,
                        OrrError *err) {
    OrrValue string = {.type = ORR_TYPE_STRING};
    if (lua_type(L, index) != LUA_TSTRING)
        return orr_wrong_type(L, index, field, err);
    string.string.text = lua_tolstring(L, index, &string.string.length);
    out->string = string.string;
    return field->type == ORR_TYPE_STRING || orr_value_check(field, &string, err);
}

static bool read_choice(lua_State *L, int index, const OrrField *field, uint32_t *out,
                        OrrError *err) {
    OrrValue name = {.string.text = ""};
    return read_string(L, index, field, &name, err) &&
           orr_enum_find(field->choices, name.string.text, out, err);
}

static bool read_flags(lua_State *L, int index, const OrrField *field, OrrValue *out,
                       OrrError *err) {
    if (!lua_istable(L, index))
        return orr_wrong_type(L, index, field, err);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        uint32_t bit;
        if (!read_choice(L, lua_gettop(L), field, &bit, err))
            return false;
        out->flags |= 1U << bit;
    }
    return true;
}

static bool read_entity(lua_State *L, int index, const OrrField *field, OrrValue *out,
                        OrrError *err) {
    const void *handle = lua_touserdata(L, index);
    if (!lua_islightuserdata(L, index) || orr_handle_component_plus_one(handle))
        return orr_wrong_type(L, index, field, err);
    out->entity = orr_handle_entity(handle);
    return (field->flags & ORR_FIELD_MAYBE_STALE) ||
           orr_entity_check(orr_vm(L)->world, out->entity, err);
}

static bool read_asset(const OrrReader *reader, const OrrField *field, OrrValue *out,
                       OrrError *err) {
    lua_State *L = reader->L;
    const OrrAssetKind *kind = orr_asset_kind_of(field);
    OrrValue name = {.string.text = ""};
    if (kind == ORR_ASSET_TEXTURE && read_builtin(L, reader->at, ORR_TYPE_TEXTURE, out))
        return true;
    if (!read_string(L, reader->at, field, &name, err) ||
        !orr_files_find(L, reader->from, kind, name.string.text, &out->asset, err))
        return false;
    if (kind == ORR_ASSET_TEXTURE) { /* Its handle keeps it from being swept in the meantime. */
        luaL_checkstack(L, 8, NULL);
        orr_push_texture(L, out->asset);
    }
    return field->type != ORR_TYPE_SHADER || orr_glsl_get(orr_vm(L)->desc.assets, out->asset, err);
}

/* For the types that can only be of the wrong kind, and need no other message. */
static bool read_simple(lua_State *L, int index, const OrrField *field, OrrValue *out) {
    int type = lua_type(L, index), is_integer = 0;
    OrrObject *object = orr_to_object(L, index);
    switch (field->type) {
    case ORR_TYPE_BOOL:
        out->boolean = lua_toboolean(L, index);
        return type == LUA_TBOOLEAN;
    case ORR_TYPE_INT:
        if (type == LUA_TNUMBER)
            out->integer = lua_tointegerx(L, index, &is_integer);
        return is_integer;
    case ORR_TYPE_FLOAT:
        out->f32 = narrow(lua_tonumber(L, index));
        return type == LUA_TNUMBER;
    case ORR_TYPE_DOUBLE:
        out->f64 = lua_tonumber(L, index);
        return type == LUA_TNUMBER;
    case ORR_TYPE_OBJECT:
        out->object = object ? object->data : NULL;
        return object && orr_object_type_is(object->type, field->object);
    default:
        out->ref = index;
        return field->type == ORR_TYPE_ANY ||
               type == (field->type == ORR_TYPE_TABLE ? LUA_TTABLE : LUA_TFUNCTION);
    }
}

static bool read_present(OrrReader *reader, const OrrField *field, OrrValue *out, OrrError *err) {
    lua_State *L = reader->L;
    switch (field->type) {
    case ORR_TYPE_STRING:
        return read_string(L, reader->at, field, out, err);
    case ORR_TYPE_VEC3:
        return read_vector(reader, field, out, err);
    case ORR_TYPE_QUAT: /* Its error names no part. */
        return read_parts(L, reader->at, field, "xyzw", out, err) ||
               orr_wrong_type(L, reader->at, field, err);
    case ORR_TYPE_COLOR:
        return read_color(reader, field, out, err);
    case ORR_TYPE_ENUM:
        return read_choice(L, reader->at, field, &out->choice, err);
    case ORR_TYPE_FLAGS:
        return read_flags(L, reader->at, field, out, err);
    case ORR_TYPE_ENTITY:
        return read_entity(L, reader->at, field, out, err);
    case ORR_TYPE_TEXTURE:
    case ORR_TYPE_MESH:
    case ORR_TYPE_ENVIRONMENT:
    case ORR_TYPE_SHADER:
    case ORR_TYPE_ASSET:
        return read_asset(reader, field, out, err);
    case ORR_TYPE_RECORD:
        return orr_read_record(reader, field, out, err);
    case ORR_TYPE_LIST:
        return orr_read_list(reader, field, out, err);
    default:
        return read_simple(L, reader->at, field, out) || orr_wrong_type(L, reader->at, field, err);
    }
}

bool orr_read_value(OrrReader *reader, const OrrField *field, OrrValue *out, OrrError *err) {
    bool is_absent = reader->at > reader->last;
    memset(out, 0, sizeof *out);
    if (is_absent || lua_isnil(reader->L, reader->at)) {
        bool may_be_nil = (field->flags & ORR_FIELD_NULLABLE) || field->type == ORR_TYPE_ANY;
        if (field->default_value) {
            *out = *field->default_value;
            out->type = field->type;
        } else if (!(field->flags & ORR_FIELD_OPTIONAL) && (is_absent || !may_be_nil)) {
            return orr_wrong_type(reader->L, is_absent ? 0 : reader->at, field, err);
        }
    } else {
        if (!read_present(reader, field, out, err))
            return false;
        out->type = field->type;
        if (!orr_value_check(field, out, err))
            return false;
    }
    reader->at++;
    return true;
}

bool orr_read_at(lua_State *L, int index, const OrrField *field, OrrValue *out, OrrError *err) {
    index = lua_absindex(L, index);
    return orr_read_value(&(OrrReader){.L = L, .at = index, .last = index}, field, out, err);
}
