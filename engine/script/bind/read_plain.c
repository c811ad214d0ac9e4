/* From Lua to C: data that can be copied to another program. */
#include "script/bind/bridge.h"

typedef struct Reading {
    lua_State *L;
    OrrPlainLimits limits;
    size_t values, bytes;
    OrrError *err;
} Reading;

static bool read_top(Reading *job, size_t depth, OrrValue *out);

/* Each key's and value's string stays alive, in the table, for as long as the binding runs. */
static bool read_table(Reading *job, size_t depth, OrrValue *out) {
    lua_State *L = job->L;
    int table = lua_gettop(L);
    size_t count = 0, length = lua_rawlen(L, table);
    bool is_list = true;
    if (depth == job->limits.depth)
        return ORR_FAIL(job->err, ORR_ERROR_LIMIT,
                        "tables are nested more than %zu deep, or contain themselves", depth);
    luaL_checkstack(L, 8, NULL);
    for (lua_pushnil(L); count <= job->limits.values && lua_next(L, table); lua_pop(L, 1), count++)
        is_list &= lua_isinteger(L, -2) && (lua_Unsigned)lua_tointeger(L, -2) - 1 < length;
    is_list &= count == length;
    if ((job->values += count *= is_list ? 1 : 2) > job->limits.values)
        return ORR_FAIL(job->err, ORR_ERROR_LIMIT,
                        "the data is over the limit of %zu keys and values", job->limits.values);
    OrrValue *items = orr_scratch(orr_vm(L), count + 1, sizeof *items, job->err);
    *out = (OrrValue){.type = is_list ? ORR_TYPE_LIST : ORR_TYPE_RECORD, .list = {items, count}};
    if (!items)
        return false;
    for (lua_pushnil(L); lua_next(L, table);) {
        if (!read_top(job, depth + 1, is_list ? &items[lua_tointeger(L, -2) - 1] : &items[1]))
            return false;
        if (is_list)
            continue;
        if (lua_istable(L, -1) || lua_type(L, -1) == LUA_TUSERDATA)
            return ORR_FAIL(job->err, ORR_ERROR_VALUE,
                            "a key must be a string, a number, a boolean or an entity");
        lua_pushvalue(L, -1);
        if (!read_top(job, depth + 1, items))
            return false;
        items += 2;
    }
    return true;
}

OrrType orr_type_at(lua_State *L, int index) {
    switch (lua_type(L, index)) {
    case LUA_TBOOLEAN:
        return ORR_TYPE_BOOL;
    case LUA_TNUMBER:
        return lua_isinteger(L, index) ? ORR_TYPE_INT : ORR_TYPE_DOUBLE;
    case LUA_TSTRING:
        return ORR_TYPE_STRING;
    case LUA_TLIGHTUSERDATA:
        return ORR_TYPE_ENTITY;
    case LUA_TUSERDATA:
        return orr_to_object(L, index)->type->builtin;
    default:
        return ORR_TYPE_NONE;
    }
}

/* It pops the value. */
static bool read_top(Reading *job, size_t depth, OrrValue *out) {
    lua_State *L = job->L;
    int top = lua_gettop(L);
    OrrType type = orr_type_at(L, top);
    OrrField field = {.type = type == ORR_TYPE_TEXTURE ? ORR_TYPE_NONE : type,
                      .flags = ORR_FIELD_MAYBE_STALE | ORR_FIELD_BINARY};
    field.flags |= field.type == ORR_TYPE_DOUBLE ? ORR_FIELD_UNBOUNDED : 0;
    bool ok = lua_istable(L, top) ? read_table(job, depth, out)
                                  : field.type && orr_read_at(L, top, &field, out, job->err);
    if (!field.type && !lua_istable(L, top)) {
        orr_error_set(job->err, ORR_ERROR_VALUE, "only plain data can be saved or sent, not ");
        orr_describe_value(L, top, job->err);
    }
    if (ok && field.type == ORR_TYPE_STRING &&
        (job->bytes += out->string.length) > job->limits.bytes)
        ok = ORR_FAIL(job->err, ORR_ERROR_LIMIT, "the data is over the limit of %zu MB",
                      job->limits.bytes / ORR_MB);
    lua_settop(L, top - 1);
    return ok;
}

bool orr_call_read_plain(OrrCall *call, OrrRef value, OrrPlainLimits limits, OrrValue *out,
                         OrrError *err) {
    lua_State *L = call->scripts->running;
    lua_pushvalue(L, value);
    return read_top(&(Reading){L, limits, .values = 1, .err = err}, 0, out);
}
