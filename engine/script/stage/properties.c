#include "script/stage/properties.h"
#include "core/suggest.h"
#include "reflect/color.h"
#include "reflect/field.h"
#include "scene/document/json_value.h"
#include "script/bind/bridge.h"
#include "script/sandbox/library.h"
#include "script/stage/callback_hints.h"
#include "script/stage/files.h"
#include "script/vm/tables.h"

#include <math.h>
#include <string.h>

/* A declared property is a userdata that holds this, with these user values, which keep its strings
 * alive. */
typedef struct Property {
    OrrField field;
    OrrLimits limits;
    OrrEnum choices; /* It has no values unless the property is a choice. */
    OrrChoice values[];
} Property;

enum { NAME = 1, DEFAULT, CHOICES, DOC, USER_VALUE_COUNT = DOC, MAX_PROPERTIES = 4096 };

/* What a declaration's `type` may say. "choice" is a string from a list. */
static const OrrChoice type_names[] = {{.name = "number"}, {.name = "integer"}, {.name = "boolean"},
                                       {.name = "string"}, {.name = "vector"},  {.name = "color"},
                                       {.name = "choice"}, {.name = "entity"},  {.name = "texture"},
                                       {.name = "any"},    {.name = "colour"},  {.name = "vec3"}};
static const OrrType types[] = {ORR_TYPE_DOUBLE,  ORR_TYPE_INT,   ORR_TYPE_BOOL,   ORR_TYPE_STRING,
                                ORR_TYPE_VEC3,    ORR_TYPE_COLOR, ORR_TYPE_STRING, ORR_TYPE_ENTITY,
                                ORR_TYPE_TEXTURE, ORR_TYPE_ANY,   ORR_TYPE_COLOR,  ORR_TYPE_VEC3};
_Static_assert(ORR_COUNT(type_names) == ORR_COUNT(types), "a type for each name");
static const OrrEnum type_enum = ORR_ENUM(NULL, type_names, NULL);

enum { SPEC_TYPE, SPEC_DEFAULT, SPEC_MIN, SPEC_MAX, SPEC_CHOICES, SPEC_DOC, SPEC_COUNT };

static const OrrField spec_fields[] = {
    [SPEC_TYPE] = ORR_FIELD("type", ENUM, NULL, .flags = ORR_FIELD_OPTIONAL, .choices = &type_enum),
    [SPEC_DEFAULT] = ORR_FIELD("default", ANY, NULL, .flags = ORR_FIELD_OPTIONAL),
    [SPEC_MIN] =
        ORR_FIELD("min", DOUBLE, NULL, .flags = ORR_FIELD_UNBOUNDED, ORR_DEFAULT(.f64 = -INFINITY)),
    [SPEC_MAX] =
        ORR_FIELD("max", DOUBLE, NULL, .flags = ORR_FIELD_UNBOUNDED, ORR_DEFAULT(.f64 = INFINITY)),
    [SPEC_CHOICES] = ORR_FIELD("choices", LIST, NULL, .flags = ORR_FIELD_OPTIONAL,
                               .item = &(const OrrField){.type = ORR_TYPE_STRING}),
    [SPEC_DOC] = ORR_FIELD("doc", STRING, NULL, .flags = ORR_FIELD_OPTIONAL),
};

static const OrrField spec_record = {
    .type = ORR_TYPE_RECORD,
    .object = &(const OrrObjectType){.fields = spec_fields, .field_count = SPEC_COUNT}};

static bool is_spec(lua_State *L, int index) {
    bool found = false;
    for (size_t i = 0; lua_istable(L, index) && i < SPEC_COUNT && !found; i++) {
        lua_pushstring(L, spec_fields[i].name);
        found = lua_rawget(L, index) != LUA_TNIL;
        lua_pop(L, 1);
    }
    return found;
}

OrrType orr_property_type_of(lua_State *L, int index) {
    OrrValue value;
    OrrError ignored;
    OrrType type = orr_type_at(L, index);
    /* A default such as "red" or "#123" may as well be a word or a number. */
    if (type == ORR_TYPE_STRING && lua_tostring(L, index)[0] == '#' &&
        lua_rawlen(L, index) >= strlen("#rrggbb") &&
        orr_color_parse(lua_tostring(L, index), value.vec, &ignored))
        return ORR_TYPE_COLOR;
    if (type)
        return type == ORR_TYPE_INT ? ORR_TYPE_DOUBLE : type;
    if (!lua_istable(L, index))
        return ORR_TYPE_ANY;
    if (orr_read_at(L, index, &(OrrField){.type = ORR_TYPE_VEC3}, &value, &ignored))
        return ORR_TYPE_VEC3;
    bool is_color = lua_rawlen(L, index) == 0 &&
                    orr_read_at(L, index, &(OrrField){.type = ORR_TYPE_COLOR}, &value, &ignored);
    return is_color ? ORR_TYPE_COLOR : ORR_TYPE_ANY;
}

/* Checks the value on top, and replaces it by its proper form: {1, 2, 3} becomes a Vec3. */
static bool convert_top(lua_State *L, int index, OrrAssetId from, OrrError *err) {
    const Property *property = lua_touserdata(L, index);
    int top = lua_gettop(L);
    OrrValue value;
    if (!orr_read_value(&(OrrReader){.L = L, .at = top, .last = top, .from = from},
                        &property->field, &value, err) ||
        (value.type == ORR_TYPE_STRING && property->choices.value_count &&
         !orr_enum_find(&property->choices, value.string.text, &(uint32_t){0}, err)))
        return false;
    if (value.type != ORR_TYPE_DOUBLE && value.type != ORR_TYPE_STRING) { /* 1 stays an integer. */
        orr_push_value(L, &property->field, &value);
        lua_replace(L, top);
    }
    lua_settop(L, top);
    return true;
}

static void push_blank_default(lua_State *L, const Property *property, const OrrValue *choices) {
    OrrValue blank = {.type = property->field.type};
    double number = ORR_CLAMP(0, property->limits.min, property->limits.max);
    if (blank.type == ORR_TYPE_DOUBLE || blank.type == ORR_TYPE_INT) {
        lua_pushnumber(L, blank.type == ORR_TYPE_INT ? ceil(number) : number);
        return;
    }
    if (blank.type == ORR_TYPE_STRING)
        blank = choices->type ? choices->list.items[0] : orr_string_value("");
    else if (blank.type == ORR_TYPE_COLOR)
        blank.vec[0] = blank.vec[1] = blank.vec[2] = blank.vec[3] = 1;
    orr_push_value(L, NULL, &blank);
}

static bool check_spec(const OrrValue *spec, OrrError *err) {
    bool has_choices = spec[SPEC_CHOICES].type && spec[SPEC_CHOICES].list.count;
    bool is_choice =
        spec[SPEC_TYPE].type && strcmp(type_names[spec[SPEC_TYPE].choice].name, "choice") == 0;
    if ((is_choice || spec[SPEC_CHOICES].type) && !has_choices)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "a choice needs a list of `choices`");
    return spec[SPEC_MIN].f64 <= spec[SPEC_MAX].f64 ||
           ORR_FAIL(err, ORR_ERROR_VALUE, "its `min` is not below its `max`");
}

/* Pushes the property for the name and the declaration at `name` and the index after it. */
static bool push_property(lua_State *L, OrrAssetId file, int name, OrrError *err) {
    OrrValue short_form[SPEC_COUNT] = {[SPEC_DEFAULT] = {.type = ORR_TYPE_ANY, .ref = name + 1},
                                       [SPEC_MIN].f64 = -INFINITY,
                                       [SPEC_MAX].f64 = INFINITY};
    OrrValue record = {.list.items = short_form};
    if (is_spec(L, name + 1) && !orr_read_at(L, name + 1, &spec_record, &record, err))
        return false;
    const OrrValue *spec = record.list.items;
    if (!check_spec(spec, err))
        return false;

    size_t choice_count = spec[SPEC_CHOICES].list.count;
    Property *property =
        lua_newuserdatauv(L, sizeof *property + choice_count * sizeof(OrrChoice), USER_VALUE_COUNT);
    int index = lua_gettop(L);
    *property = (Property){.limits = {spec[SPEC_MIN].f64, spec[SPEC_MAX].f64},
                           .choices = {.values = property->values, .value_count = choice_count}};
    bool has_limits = isfinite(property->limits.min) || isfinite(property->limits.max);
    OrrField *field = &property->field;
    field->name = lua_tostring(L, name);
    field->limits = has_limits ? &property->limits : NULL;
    field->flags = ORR_FIELD_OPTIONAL | ORR_FIELD_BINARY;
    field->type = spec[SPEC_TYPE].type      ? types[spec[SPEC_TYPE].choice]
                  : spec[SPEC_CHOICES].type ? ORR_TYPE_STRING
                  : spec[SPEC_DEFAULT].type ? orr_property_type_of(L, spec[SPEC_DEFAULT].ref)
                  : has_limits              ? ORR_TYPE_DOUBLE
                                            : ORR_TYPE_ANY;
    lua_pushvalue(L, name);
    lua_setiuservalue(L, index, NAME);
    orr_push_value(L, NULL, &spec[SPEC_CHOICES]);
    for (size_t i = 0; i < choice_count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        property->values[i] = (OrrChoice){.name = lua_tostring(L, -1)};
    }
    lua_setiuservalue(L, index, CHOICES);
    orr_push_value(L, NULL, &spec[SPEC_DOC]);
    field->doc = lua_tostring(L, -1);
    lua_setiuservalue(L, index, DOC);
    if (spec[SPEC_DEFAULT].type)
        lua_pushvalue(L, spec[SPEC_DEFAULT].ref);
    else
        push_blank_default(L, property, &spec[SPEC_CHOICES]);
    if (!convert_top(L, index, file, err))
        return ORR_FAIL_IN(err, "its default");
    lua_setiuservalue(L, index, DEFAULT);
    return true;
}

/* Adds what the table on top declares and is not yet in `list`, and pops it. */
static bool add_properties(lua_State *L, OrrAssetId file, int list, OrrError *err) {
    int table = lua_gettop(L);
    if (!lua_istable(L, table) && !lua_isnil(L, table))
        return orr_wrong_type(L, table, &(OrrField){.type = ORR_TYPE_TABLE}, err);
    for (lua_pushnil(L); lua_istable(L, table) && lua_next(L, table); lua_settop(L, table + 1)) {
        if (lua_type(L, -2) != LUA_TSTRING)
            return ORR_FAIL(err, ORR_ERROR_VALUE, "every property needs a name: { speed = 1 }");
        const char *name = lua_tostring(L, -2);
        if (lua_getfield(L, list, name) != LUA_TNIL)
            continue;
        if (lua_rawlen(L, list) == MAX_PROPERTIES)
            return ORR_FAIL(err, ORR_ERROR_LIMIT, "the limit is %d properties", MAX_PROPERTIES);
        if (strcmp(name, "entity") == 0)
            return ORR_FAIL(err, ORR_ERROR_VALUE, "'entity' is taken: it is self.entity");
        if (!push_property(L, file, table + 1, err))
            return ORR_FAIL_IN(err, "property '%s'", name);
        lua_pushvalue(L, -1);
        lua_setfield(L, list, name);
        /* In order of name, so that every run builds its instances alike. */
        lua_Integer place = (lua_Integer)lua_rawlen(L, list);
        for (; place > 0; place--) {
            lua_rawgeti(L, list, place);
            if (strcmp(((const OrrField *)lua_touserdata(L, -1))->name, name) < 0) {
                lua_pop(L, 1);
                break;
            }
            lua_rawseti(L, list, place + 1);
        }
        lua_rawseti(L, list, place + 1);
    }
    lua_settop(L, table - 1);
    return true;
}

/* A class's own come first, then its ancestors', then those among the file's globals. */
static bool add_all_properties(lua_State *L, OrrAssetId file, int list, bool *any, OrrError *err) {
    static const OrrFilePart holders[] = {ORR_FILE_VALUE, ORR_FILE_GLOBALS};
    for (size_t i = 0; i < ORR_COUNT(holders); i++) {
        bool more = orr_files_push_part(L, file, holders[i]) == LUA_TTABLE;
        for (int steps = 0; more && steps < 100; steps++, more = orr_vm_step_to_parent(L)) {
            lua_pushliteral(L, "Properties");
            *any |= lua_rawget(L, -2) != LUA_TNIL;
            if (!add_properties(L, file, list, err))
                return false;
        }
        lua_settop(L, list);
    }
    return true;
}

static int line_of_declaration(const OrrScripts *scripts, OrrAssetId file) {
    const char *text = (const char *)orr_assets_get(scripts->desc.assets, file)->bytes.data;
    const char *found = strstr(text, "Properties");
    int line = 1;
    for (; found && text < found; text++)
        line += *text == '\n';
    return line;
}

bool orr_properties_declare(lua_State *L, OrrAssetId file) {
    int list = lua_gettop(L) + 1;
    bool is_known = orr_files_push_part(L, file, ORR_FILE_PROPERTIES) != LUA_TNIL, any = false;
    lua_pop(L, 1);
    if (is_known)
        return true;
    OrrError err;
    luaL_checkstack(L, 32, NULL);
    lua_newtable(L);
    if (!add_all_properties(L, file, list, &any, &err)) {
        lua_settop(L, list - 1);
        lua_pushfstring(L, "%s:%d: Properties: %s", orr_files_name(orr_vm(L), file),
                        line_of_declaration(orr_vm(L), file), err.message);
        return false;
    }
    if (orr_files_push_part(L, file, ORR_FILE_VALUE) == LUA_TTABLE) {
        lua_pushliteral(L, "__index");
        if (lua_rawget(L, -2) == LUA_TNIL) { /* Else the class is its own metatable. */
            lua_createtable(L, 0, 1);
            lua_pushvalue(L, -3);
            lua_setfield(L, -2, "__index");
        } else {
            lua_pop(L, 1);
        }
        orr_files_set_part(L, file, ORR_FILE_METATABLE);
    }
    lua_settop(L, list);
    if (!any)
        lua_pushboolean(L, false);
    orr_files_set_part(L, file, ORR_FILE_PROPERTIES);
    lua_settop(L, list - 1);
    orr_hint_for_callbacks(L, file, 0, ORR_ROLE_ENTITY);
    return true;
}

static bool unknown_property(lua_State *L, OrrAssetId file, int list, OrrError *err) {
    const char *name = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
    if (!name)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "properties are given by name: { speed = 1 }");
    OrrSuggestion suggestion = {.wrong = name};
    orr_error_set(err, ORR_ERROR_VALUE, "%s has no property '%.60s'",
                  orr_files_name(orr_vm(L), file), name);
    OrrError names = {0};
    for (lua_Integer i = 1; lua_rawgeti(L, list, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
        const OrrField *field = lua_touserdata(L, -1);
        orr_suggest_offer(&suggestion, field->name);
        orr_error_append(&names, "%s%s", i > 1 ? ", " : "; it has ", field->name);
    }
    if (!orr_suggest_append(&suggestion, err))
        orr_error_append(err, "%s", names.message);
    return false;
}

bool orr_properties_find(lua_State *L, OrrAssetId file, const char *name, const OrrField **out,
                         OrrError *err) {
    int list = lua_gettop(L) + 1;
    bool ok = strcmp(name, "entity") != 0 ||
              ORR_FAIL(err, ORR_ERROR_VALUE, "'entity' is taken: it is self.entity");
    *out = NULL;
    if (orr_files_push_part(L, file, ORR_FILE_PROPERTIES) == LUA_TTABLE && ok) {
        lua_getfield(L, list, name);
        *out = lua_touserdata(L, -1);
        lua_pushstring(L, name);
        ok = *out || unknown_property(L, file, list, err);
    }
    lua_settop(L, list - 1);
    return ok;
}

/* Each instance gets a table of its own. */
static void push_default(lua_State *L, int property) {
    if (lua_getiuservalue(L, property, DEFAULT) == LUA_TTABLE) {
        orr_vm_copy_table(L, -1);
        lua_remove(L, -2);
    }
}

bool orr_properties_convert(lua_State *L, OrrAssetId file, const char *name, OrrAssetId from,
                            OrrError *err) {
    int value = lua_gettop(L), property = value + 2;
    if (orr_files_push_part(L, file, ORR_FILE_PROPERTIES) == LUA_TTABLE &&
        lua_getfield(L, -1, name) == LUA_TUSERDATA) {
        const OrrField *field = lua_touserdata(L, property);
        if (lua_isnil(L, value) && !orr_type_is_named(field->type))
            push_default(L, property);
        else
            lua_pushvalue(L, value);
        if (!convert_top(L, property, from, err))
            return ORR_FAIL_IN(err, "property '%s' of %s", name, orr_files_name(orr_vm(L), file));
        lua_replace(L, value);
    }
    lua_settop(L, value);
    return true;
}

bool orr_properties_describe(lua_State *L, OrrAssetId file, size_t place, OrrField *out) {
    if (orr_files_push_part(L, file, ORR_FILE_PROPERTIES) != LUA_TTABLE ||
        lua_rawgeti(L, -1, (lua_Integer)place + 1) == LUA_TNIL)
        return false;
    const Property *property = lua_touserdata(L, -1);
    *out = property->field;
    out->choices = property->choices.value_count ? &property->choices : NULL;
    lua_getiuservalue(L, -1, DEFAULT);
    return true;
}

static bool set_given(lua_State *L, OrrAssetId file, int list, int self, int given, OrrError *err) {
    for (lua_pushnil(L); lua_next(L, given); lua_settop(L, self + 1)) {
        int value = lua_gettop(L), key = value - 1;
        if (lua_istable(L, list)) {
            if (lua_type(L, key) != LUA_TSTRING || orr_table_get(L, list, key) == LUA_TNIL) {
                lua_settop(L, key);
                return unknown_property(L, file, list, err);
            }
            lua_pushvalue(L, value);
            if (!convert_top(L, value + 1, 0, err))
                return ORR_FAIL_IN(err, "property '%s' of %s", lua_tostring(L, key),
                                   orr_files_name(orr_vm(L), file));
        }
        orr_table_put(L, self, key, lua_gettop(L));
    }
    return true;
}

bool orr_properties_push_self(lua_State *L, OrrActor actor, int given, OrrError *err) {
    luaL_checkstack(L, 32, NULL);
    orr_files_push_part(L, actor.file, ORR_FILE_SELF_SIZE);
    int size = (int)lua_tointeger(L, -1), list = lua_gettop(L), self = list + 1;
    lua_pop(L, 1);
    bool has_list = orr_files_push_part(L, actor.file, ORR_FILE_PROPERTIES) == LUA_TTABLE;
    lua_createtable(L, 0, size);
    orr_push_handle(L, actor.entity, 0); /* First, so that it gets the quickest slot. */
    lua_setfield(L, self, "entity");
    for (lua_Integer i = 1; has_list && lua_rawgeti(L, list, i) != LUA_TNIL; i++) {
        lua_getiuservalue(L, self + 1, NAME);
        push_default(L, self + 1);
        lua_rawset(L, self);
        lua_pop(L, 1);
    }
    lua_settop(L, self);
    if (given && !set_given(L, actor.file, list, self, given, err))
        return false;
    orr_push_handle(L, actor.entity, 0);
    lua_setfield(L, self, "entity");
    if (orr_files_push_part(L, actor.file, ORR_FILE_METATABLE) == LUA_TTABLE)
        orr_library_set_metatable(L, self);
    lua_copy(L, self, list);
    lua_settop(L, list);
    return true;
}
