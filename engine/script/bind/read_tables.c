/* From Lua to C: records and lists, into scratch memory. */
#include "reflect/field.h"
#include "scene/synonyms.h"
#include "script/bind/bridge.h"
#include "script/vm/guard.h"

static bool check_keys(lua_State *L, int table, const OrrObjectType *type, OrrError *err) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : NULL;
        if (key && orr_field_find(type->fields, type->field_count, key))
            continue;
        OrrSuggestion suggestion = {.wrong = key ? key : ""};
        orr_error_set(err, ORR_ERROR_VALUE, "expected a table with the fields ");
        for (size_t i = 0; i < type->field_count; i++) {
            orr_error_append(err, "%s, ", type->fields[i].name);
            orr_suggest_api_name(&suggestion, type->fields[i].name);
        }
        if (key)
            orr_error_append(err, "got one with '%.60s'", key);
        else
            orr_error_append(err, "got a list");
        orr_suggest_append(&suggestion, err);
        return false;
    }
    return true;
}

/* Reads the top `count` values, and pops them unless the result refers to the stack. */
static bool read_top(const OrrReader *outer, int count, const OrrField *field, OrrValue *out,
                     OrrError *err) {
    lua_State *L = outer->L;
    int top = lua_gettop(L);
    OrrReader reader = {.L = L, .at = top - count + 1, .last = top, .from = outer->from};
    if (!orr_read_value(&reader, field, out, err))
        return false;
    if (lua_gettop(L) == top && field->type < ORR_TYPE_FUNCTION)
        lua_pop(L, count);
    luaL_checkstack(L, 8, NULL);
    return true;
}

bool orr_read_record(const OrrReader *reader, const OrrField *field, OrrValue *out, OrrError *err) {
    lua_State *L = reader->L;
    const OrrObjectType *type = field->object;
    if (!lua_istable(L, reader->at))
        return orr_wrong_type(L, reader->at, field, err);
    OrrValue *values = orr_scratch(orr_vm(L), type->field_count, sizeof *values, err);
    if (!values || !check_keys(L, reader->at, type, err))
        return false;
    for (size_t i = 0; i < type->field_count; i++) {
        lua_pushstring(L, type->fields[i].name);
        lua_rawget(L, reader->at);
        if (!read_top(reader, 1, &type->fields[i], &values[i], err))
            return ORR_FAIL_IN(err, "field '%s'", type->fields[i].name);
    }
    out->list.items = values;
    out->list.count = type->field_count;
    return true;
}

/* How a list's entries make its items. Vectors may be written out flat, three numbers each; and
 * numbers may come in groups of one size, such as {u, v} or {a, b, c}. */
typedef struct Layout {
    size_t entries_per_item, items_per_entry;
    bool is_grouped;
} Layout;

static Layout layout_of(lua_State *L, int table, OrrType item) {
    Layout layout = {1, 1, false};
    int first = lua_rawgeti(L, table, 1);
    if (first == LUA_TNUMBER && (item == ORR_TYPE_VEC3 || item == ORR_TYPE_COLOR))
        layout.entries_per_item = 3;
    if (first == LUA_TTABLE && (item == ORR_TYPE_FLOAT || item == ORR_TYPE_INT)) {
        lua_Unsigned length = lua_rawlen(L, -1);
        layout.is_grouped = length >= 1 && length <= 4;
        layout.items_per_entry = layout.is_grouped ? length : 1;
    }
    lua_pop(L, 1);
    return layout;
}

static bool read_item(const OrrReader *reader, Layout layout, size_t index, const OrrField *field,
                      OrrValue *out, OrrError *err) {
    lua_State *L = reader->L;
    orr_guard_poll_time(L);
    lua_Integer entry = (lua_Integer)(index * layout.entries_per_item / layout.items_per_entry) + 1;
    for (size_t i = 0; i < layout.entries_per_item; i++)
        lua_rawgeti(L, reader->at, entry + (lua_Integer)i);
    bool ok = !layout.is_grouped ||
              (lua_istable(L, -1) && lua_rawlen(L, -1) == layout.items_per_entry) ||
              ORR_FAIL(err, ORR_ERROR_VALUE, "expected a list of %zu numbers, like the first",
                       layout.items_per_entry);
    if (ok && layout.is_grouped) {
        lua_rawgeti(L, -1, (lua_Integer)(index % layout.items_per_entry) + 1);
        lua_remove(L, -2);
    }
    if (ok && read_top(reader, (int)layout.entries_per_item, field, out, err))
        return true;
    return ORR_FAIL_IN(err, "item %lld", entry);
}

bool orr_read_list(const OrrReader *reader, const OrrField *field, OrrValue *out, OrrError *err) {
    lua_State *L = reader->L;
    if (!lua_istable(L, reader->at))
        return orr_wrong_type(L, reader->at, field, err);
    Layout layout = layout_of(L, reader->at, field->item->type);
    size_t length = lua_rawlen(L, reader->at);
    if (length % layout.entries_per_item)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "expected three numbers each, got %zu in all",
                        length);
    OrrValue *items = orr_scratch(orr_vm(L), length / layout.entries_per_item,
                                  layout.items_per_entry * sizeof *items, err);
    if (!items)
        return false;
    out->list.items = items;
    out->list.count = length / layout.entries_per_item * layout.items_per_entry;
    for (size_t i = 0; i < out->list.count; i++)
        if (!read_item(reader, layout, i, field->item, &items[i], err))
            return false;
    return true;
}
