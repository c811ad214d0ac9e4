/* What scripts ask of each other: attaching, detaching, finding and sending. */
#include "script/stage/attach.h"
#include "scene/document/document.h"
#include "script/bind/bridge.h"
#include "script/stage/definition.h"
#include "script/stage/files.h"
#include "script/stage/instances.h"
#include "script/stage/overrides.h"
#include "script/stage/properties.h"
#include "script/stage/records.h"
#include "script/stage/substreams.h"
#include "script/vm/problems.h"
#include "script/vm/tables.h"

uint32_t orr_attach_find(const OrrScripts *scripts, OrrEntity entity, const char *name) {
    const OrrStage *stage = orr_stage(scripts);
    uint32_t number = orr_instance_first(stage, entity);
    while (number && name &&
           !orr_is_same_script(orr_files_name(scripts, stage->instances.items[number].actor.file),
                               name))
        number = stage->instances.items[number].next;
    return number;
}

/* Later instances are made at their full size, so that Init does not grow them. */
static void note_self_size(lua_State *L, OrrAssetId file, int self) {
    if (orr_files_push_part(L, file, ORR_FILE_SELF_SIZE) == LUA_TNIL) {
        int count = (int)orr_table_count(L, self);
        lua_pushinteger(L, ORR_MIN(count, 32));
        orr_files_set_part(L, file, ORR_FILE_SELF_SIZE);
    }
    lua_pop(L, 1);
}

bool orr_attach_prepare(lua_State *L, OrrAssetId file, OrrError *err) {
    if (file == orr_stage(orr_vm(L))->scene)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "%s is the scene script itself",
                        orr_files_name(orr_vm(L), file));
    if (!orr_files_load(L, file, ORR_ROLE_ENTITY) || !orr_properties_declare(L, file))
        orr_problems_report_top(L);
    return true;
}

bool orr_call_find_script(OrrCall *call, const char *path, OrrAssetId *out, OrrError *err) {
    lua_State *L = call->scripts->running;
    const char *suffix = orr_files_script_suffix(path);
    bool ok = orr_files_find(L, 0, ORR_ASSET_TEXT,
                             suffix[0] ? lua_pushfstring(L, "%s%s", path, suffix) : path, out, err);
    lua_pop(L, suffix[0] ? 1 : 0);
    return ok;
}

/* Pushes the properties that were given, as they are now that they have been checked. */
static int push_checked(lua_State *L, int self, int given) {
    orr_vm_copy_table(L, given);
    for (lua_pushnil(L); lua_next(L, given); lua_rawset(L, -4)) {
        lua_copy(L, -2, -1);
        lua_pushvalue(L, -1);
        lua_rawget(L, self);
    }
    return lua_gettop(L);
}

void orr_attach_run_init(lua_State *L, uint32_t number, int self, int given) {
    OrrStage *stage = orr_stage(orr_vm(L));
    if (!stage->has_definition) {
        orr_instance_call(L, number, orr_init_callback.name, 0, false);
        return;
    }
    int top = lua_gettop(L);
    size_t entry = stage->journal.count - 1;
    OrrRecord *record =
        orr_record_begin(L, ORR_RECORD_INSTANCE, stage->instances.items[number].actor, self, given);
    OrrSubstream substream = orr_substream_run_init(L, number);
    if (record)
        record->substream = substream;
    else if (!stage->is_set_up && entry < stage->journal.count) /* Else it has been forgotten. */
        stage->journal.items[entry].substream = substream;
    orr_record_end(L, record, stage->instances.items[number].state != ORR_INSTANCE_PAUSED);
    lua_settop(L, top);
}

bool orr_attach(lua_State *L, OrrActor actor, int given, OrrError *err) {
    OrrScripts *scripts = orr_vm(L);
    const char *name = orr_files_name(scripts, actor.file);
    bool is_sound = orr_files_push_part(L, actor.file, ORR_FILE_PROPERTIES) != LUA_TNIL;
    lua_pop(L, 1);
    if (!orr_entity_check(scripts->world, actor.entity, err)) /* The top level can do anything. */
        return false;
    if (orr_attach_find(scripts, actor.entity, name))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the entity already has a script named like %s",
                        name);
    if (!orr_properties_push_self(L, actor, given, err))
        return false;
    int self = lua_gettop(L);
    if (orr_stage(scripts)->scene_file.awaits_overrides)
        orr_overrides_give_early(L, actor);
    orr_definition_note_instance(L, actor);
    lua_pushvalue(L, self);
    uint32_t number;
    if (!orr_instance_add(L, actor, is_sound ? ORR_INSTANCE_RUNNING : ORR_INSTANCE_PAUSED, &number,
                          err))
        return false;
    bool is_recorded = given && orr_stage_keeps_records(orr_stage(scripts));
    orr_attach_run_init(L, number, self, is_recorded ? push_checked(L, self, given) : 0);
    lua_settop(L, self);
    note_self_size(L, actor.file, self);
    return true;
}

bool orr_call_attach(OrrCall *call, OrrEntity entity, const char *path, const OrrValue *properties,
                     OrrValue *out, OrrError *err) {
    lua_State *L = call->scripts->running;
    OrrActor actor = {.entity = entity};
    if (!orr_call_find_script(call, path, &actor.file, err) ||
        !orr_attach_prepare(L, actor.file, err) ||
        !orr_attach(L, actor, properties->type ? properties->ref : 0, err))
        return false;
    out->ref = lua_gettop(L);
    return true;
}

bool orr_attach_refuse_name(const OrrScripts *scripts, OrrEntity entity, const char *name,
                            OrrError *err) {
    const OrrStage *stage = orr_stage(scripts);
    orr_error_set(err, ORR_ERROR_NOT_FOUND, "the entity has no script '%.60s'", name);
    const char *lead = "; it has";
    for (uint32_t number = orr_instance_first(stage, entity); number; lead = ",") {
        const OrrScriptInstance *instance = &stage->instances.items[number];
        orr_error_append(err, "%s %s", lead, orr_files_name(scripts, instance->actor.file));
        number = instance->next;
    }
    return false;
}

bool orr_call_detach(OrrCall *call, OrrEntity entity, const char *name, OrrError *err) {
    uint32_t number = orr_attach_find(call->scripts, entity, name);
    if (!number)
        return orr_attach_refuse_name(call->scripts, entity, name, err);
    orr_instance_end(call->scripts->running, number);
    return true;
}

void orr_call_get_script(OrrCall *call, OrrEntity entity, const char *name, OrrValue *out) {
    lua_State *L = call->scripts->running;
    orr_instance_push_self(L, orr_attach_find(call->scripts, entity, name));
    out->ref = lua_gettop(L);
}

void orr_call_get_scene_script(OrrCall *call, OrrValue *out) {
    lua_State *L = call->scripts->running;
    orr_files_push_part(L, orr_stage(call->scripts)->scene, ORR_FILE_GLOBALS);
    out->ref = lua_gettop(L);
}

void orr_call_send(OrrCall *call, OrrEntity entity, const char *function, const OrrValue *args,
                   size_t arg_count, OrrValue *out) {
    lua_State *L = call->scripts->running;
    const OrrStage *stage = orr_stage(call->scripts);
    size_t end = stage->instances.count; /* Scripts that the message attaches do not get it. */
    luaL_checkstack(L, (int)arg_count + 16, "too many arguments");
    lua_pushnil(L);
    out->ref = lua_gettop(L);
    for (uint32_t number = orr_instance_first(stage, entity); number && number < end;
         number = stage->instances.items[number].next) {
        for (size_t i = 0; i < arg_count; i++)
            orr_push_value(L, NULL, &args[i]);
        if (orr_instance_call(L, number, function, (int)arg_count, true) && !lua_isnil(L, -1))
            lua_replace(L, out->ref);
        lua_settop(L, out->ref);
    }
}
