/* Scripts' properties as an editor sees and sets them. */
#include "script/bind/bridge.h"
#include "script/origins.h"
#include "script/stage/attach.h"
#include "script/stage/files.h"
#include "script/stage/instances.h"
#include "script/stage/properties.h"
#include "script/stage/records.h"
#include "script/vm/guard.h"

typedef struct Visit {
    const OrrPropertyVisitor *visitor;
    OrrActor actor;
} Visit;

/* A property of any type is shown if it holds a plain value. */
static OrrValue read_top(lua_State *L, OrrType type) {
    OrrField field = {.type = type, .flags = ORR_FIELD_UNBOUNDED};
    OrrValue value;
    int top = lua_gettop(L), held = lua_type(L, top);
    if (type == ORR_TYPE_ANY)
        field.type = held == LUA_TNUMBER    ? ORR_TYPE_DOUBLE
                     : held == LUA_TBOOLEAN ? ORR_TYPE_BOOL
                                            : ORR_TYPE_STRING;
    /* A script may have put a texture's path there, and reading that would load it. */
    if ((type == ORR_TYPE_TEXTURE && held == LUA_TSTRING) ||
        !orr_read_at(L, top, &field, &value, &(OrrError){0}))
        value = (OrrValue){.type = ORR_TYPE_NONE};
    lua_settop(L, top - 1);
    return value;
}

/* Pushes a field of the table at `table`, or nil if that is none. It runs no script code. */
static void push_field(lua_State *L, int table, const char *name) {
    lua_pushstring(L, name);
    if (lua_istable(L, table)) {
        lua_rawget(L, table);
    } else {
        lua_pop(L, 1);
        lua_pushnil(L);
    }
}

/* Pushes the instance's `self`, and above it what that held when the set-up ended, or nil. */
static int push_selves(lua_State *L, uint32_t number) {
    orr_instance_push_self(L, number);
    orr_record_push_defined_self(L);
    return lua_gettop(L) - 1;
}

static void visit_script(lua_State *L, const OrrPropertyVisitor *visitor, OrrAssetId file,
                         uint32_t number) {
    int self = push_selves(L, number), top = lua_gettop(L);
    OrrPropertyView view;
    bool declares = orr_files_push_part(L, file, ORR_FILE_PROPERTIES) == LUA_TTABLE;
    if (visitor->on_script)
        visitor->on_script(visitor->user, file, declares);
    for (size_t i = 0; orr_properties_describe(L, file, i, &view.field); i++, lua_settop(L, top)) {
        view.fallback = view.defined = view.running = read_top(L, view.field.type);
        if (number) {
            push_field(L, self, view.field.name);
            view.running = read_top(L, view.field.type);
            push_field(L, self + 1, view.field.name);
            view.defined = read_top(L, view.field.type);
        }
        visitor->on_property(visitor->user, &view);
    }
    lua_settop(L, self - 1);
}

static void visit_instances(lua_State *L, void *user) {
    const Visit *visit = user;
    const OrrStage *stage = orr_stage(orr_vm(L));
    for (uint32_t number = orr_instance_first(stage, visit->actor.entity); number;
         number = stage->instances.items[number].next)
        if (!stage->instances.items[number].is_level)
            visit_script(L, visit->visitor, stage->instances.items[number].actor.file, number);
}

void orr_scripts_visit_instances(OrrScripts *scripts, OrrEntity entity,
                                 const OrrPropertyVisitor *visitor) {
    orr_vm_run(scripts, visit_instances, &(Visit){visitor, {.entity = entity}});
}

static void visit_file(lua_State *L, void *user) {
    const Visit *visit = user;
    orr_guard_new_frame(orr_vm(L));
    if (orr_files_load(L, visit->actor.file, ORR_ROLE_ENTITY))
        orr_properties_declare(L, visit->actor.file);
    visit_script(L, visit->visitor, visit->actor.file, 0);
}

void orr_scripts_visit_file(OrrScripts *scripts, OrrAssetId file,
                            const OrrPropertyVisitor *visitor) {
    orr_vm_run(scripts, visit_file, &(Visit){visitor, {.file = file}});
}

typedef struct Setting {
    OrrEntity entity;
    const char *script, *property;
    json_t *value;
    OrrError *err;
    bool ok;
} Setting;

static bool push_given(lua_State *L, const Setting *job, OrrAssetId file) {
    OrrScripts *scripts = orr_vm(L);
    const OrrField *field;
    OrrValue value;
    if (!orr_properties_find(L, file, job->property, &field, job->err) ||
        !orr_call_read_json(&(OrrCall){.scripts = scripts}, job->value, &value, job->err))
        return false;
    if (field && field->type == ORR_TYPE_ENTITY && value.type == ORR_TYPE_STRING) {
        OrrPaths paths = orr_scripts_paths(scripts, scripts->world);
        value = (OrrValue){.type = ORR_TYPE_ENTITY,
                           .entity = orr_paths_find(&paths, value.string.text)};
        orr_scripts_paths_free(&paths);
        if (!value.entity.index)
            return ORR_FAIL(job->err, ORR_ERROR_NOT_FOUND, "there is no entity '%.200s'",
                            json_string_value(job->value));
    }
    orr_push_value(L, NULL, &value);
    return orr_properties_convert(L, file, job->property, 0, job->err);
}

static void set_property(lua_State *L, void *user) {
    Setting *job = user;
    uint32_t number = orr_attach_find(orr_vm(L), job->entity, job->script);
    if (!number) {
        orr_attach_refuse_name(orr_vm(L), job->entity, job->script, job->err);
        return;
    }
    int self = push_selves(L, number);
    lua_pushstring(L, job->property);
    if (!job->value)
        push_field(L, self + 1, job->property);
    else if (!push_given(L, job, orr_stage(orr_vm(L))->instances.items[number].actor.file))
        return;
    lua_rawset(L, self);
    job->ok = true;
}

bool orr_scripts_set_property(OrrScripts *scripts, OrrEntity entity, const char *script,
                              const char *property, json_t *value, OrrError *err) {
    Setting job = {entity, script, property, value, .err = err};
    orr_error_set(err, ORR_ERROR_LIMIT, "the scripts are out of memory");
    return orr_vm_run(scripts, set_property, &job) && job.ok;
}
