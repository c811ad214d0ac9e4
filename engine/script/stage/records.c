#include "script/stage/records.h"
#include "script/stage/definition.h"
#include "script/stage/instances.h"
#include "script/stage/levels.h"
#include "script/trace/shallow_copy.h"
#include "script/vm/collector.h"
#include "script/vm/invoke.h"
#include "script/vm/sources.h"
#include "script/vm/tables.h"

/* A class that serves for values, made by the million, must not pay for records. */
enum { OBJECTS_AT_ONCE = 10000, OBJECTS_A_FRAME = 10 };
enum { LEAST_SWEEP = 256, BYTES_FOR_A_RECORD = 4096 };

static void set_user_value(lua_State *L, int record, int which, int value) {
    if (value) {
        lua_pushvalue(L, value);
        lua_setiuservalue(L, record, which);
    }
}

OrrRecord *orr_record_begin(lua_State *L, OrrRecordKind kind, OrrActor actor, int key, int given) {
    OrrScripts *scripts = orr_vm(L);
    OrrStage *stage = orr_stage(scripts);
    int depth = scripts->open_record_count;
    if (!orr_stage_keeps_records(stage) || depth == ORR_MAX_INVOCATIONS)
        return NULL;
    luaL_checkstack(L, 16, NULL);
    OrrRecord *record = lua_newuserdatauv(L, sizeof *record, ORR_RECORD_USER_VALUES);
    int index = lua_gettop(L);
    *record = (OrrRecord){kind,
                          actor,
                          kind == ORR_RECORD_LEVEL ? stage->loading : orr_level_current(scripts),
                          stage->next_record_order++,
                          stage->clock,
                          stage->random,
                          stage->last_address};
    set_user_value(L, index, ORR_RECORD_KEY, key);
    set_user_value(L, index, ORR_RECORD_GIVEN, given);
    orr_entry_push(L, ORR_REGISTRY_OPEN_RECORDS, kind == ORR_RECORD_FILE ? 0 : depth);
    lua_setiuservalue(L, index, ORR_RECORD_OUTER);
    orr_entry_set(L, ORR_REGISTRY_OPEN_RECORDS, depth + 1);
    OrrDefining defining = orr_definition_begin(L);
    OrrTraceScope outer = orr_trace_begin(scripts);
    scripts->open_records[scripts->open_record_count++] =
        (OrrOpenRecord){record, L, defining, outer};
    if (key && lua_istable(L, key)) /* It was made just now, and is a part of this. */
        scripts->trace.scope.serial = orr_vm_serial(L, key) - 1;
    orr_trace_entity(L, ORR_ROOT); /* Functions read and write the settings with no handle. */
    if (kind == ORR_RECORD_INSTANCE)
        orr_trace_entity(L, actor.entity);
    return record;
}

static void close_innermost(OrrScripts *scripts) {
    const OrrOpenRecord *open = &scripts->open_records[--scripts->open_record_count];
    lua_State *L = scripts->running;
    orr_trace_end(scripts, open->outer, open->record->kind == ORR_RECORD_FILE);
    if (!scripts->open_record_count) /* To a trial, the files that it loads are its own. */
        scripts->trace.lasting.count = 0;
    orr_definition_leave(L, open->defining);
    lua_pushboolean(L, false);
    orr_entry_set(L, ORR_REGISTRY_OPEN_RECORDS, scripts->open_record_count + 1);
}

void orr_records_drop(OrrScripts *scripts) {
    while (scripts->open_record_count && lua_checkstack(scripts->running, 4) &&
           (!scripts->runs ||
            lua_status(scripts->open_records[scripts->open_record_count - 1].thread) != LUA_OK))
        close_innermost(scripts);
    if (!scripts->runs && scripts->trace.scope.events) /* A trial's. */
        orr_trace_end(scripts, (OrrTraceScope){0}, false);
}

/* What a file makes outlasts whoever loaded it, so it is no part of theirs. */
static void push_made(lua_State *L, const OrrOpenRecord *open) {
    OrrStage *stage = orr_stage(orr_vm(L));
    lua_Integer count = 0;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_MADE);
    if (open->defining.first_entry < stage->journal.count)
        lua_newtable(L);
    else
        lua_pushnil(L);
    for (size_t i = open->defining.first_entry; i < stage->journal.count; i++) {
        if (stage->journal.items[i].is_of_file)
            continue;
        stage->journal.items[i].is_of_file = open->record->kind == ORR_RECORD_FILE;
        lua_rawgeti(L, -2, (lua_Integer)i + 1);
        lua_rawseti(L, -2, ++count);
    }
    lua_remove(L, -2);
}

/* Pushes a list of the entity's scripts, as a footprint has it, or nil. */
static void push_scripts(lua_State *L, OrrEntity entity) {
    const OrrStage *stage = orr_stage(orr_vm(L));
    uint32_t number = entity.index ? orr_instance_first(stage, entity) : 0;
    if (number)
        lua_createtable(L, 2, 0);
    else
        lua_pushnil(L);
    for (lua_Integer cell = 0; number; number = stage->instances.items[number].next) {
        lua_pushinteger(L, stage->instances.items[number].actor.file);
        lua_rawseti(L, -2, ++cell);
        orr_instance_push_self(L, number);
        lua_rawseti(L, -2, ++cell);
    }
}

static void push_footprint(lua_State *L, OrrRecord *record) {
    OrrFootprint counts = record->footprint = orr_trace_push_footprint(L);
    lua_Integer cell =
        (lua_Integer)(counts.reads + counts.writes + counts.appends) * ORR_FOOTPRINT_CELLS;
    for (uint32_t i = 0; i < counts.entities; i++, cell += ORR_FOOTPRINT_CELLS) {
        lua_rawgeti(L, -1, cell + 1);
        OrrEntity entity = orr_handle_entity(lua_touserdata(L, -1));
        lua_pop(L, 1);
        push_scripts(L, orr_entity_equal(entity, record->actor.entity) ? ORR_ROOT : entity);
        lua_rawseti(L, -2, cell + 2);
    }
}

static void give_substream_to_level(lua_State *L, const OrrRecord *record) {
    const OrrScripts *scripts = orr_vm(L);
    int depth = 0, level = lua_gettop(L) + 1;
    while (depth < scripts->open_record_count &&
           scripts->open_records[depth].record->kind != ORR_RECORD_LEVEL)
        depth++;
    if (depth == scripts->open_record_count)
        return;
    orr_entry_push(L, ORR_REGISTRY_OPEN_RECORDS, depth + 1);
    if (lua_getiuservalue(L, level, ORR_RECORD_SUBSTREAMS) == LUA_TNIL) {
        lua_newtable(L);
        set_user_value(L, level, ORR_RECORD_SUBSTREAMS, lua_gettop(L));
    }
    *(OrrSubstream *)lua_newuserdatauv(L, sizeof record->substream, 0) = record->substream;
    orr_list_append(L, lua_gettop(L) - 1);
    lua_settop(L, level - 1);
}

static int complete(lua_State *L) {
    OrrScripts *scripts = orr_vm(L);
    OrrStage *stage = orr_stage(scripts);
    const OrrOpenRecord *open = &scripts->open_records[scripts->open_record_count - 1];
    OrrRecord *record = open->record;
    luaL_checkstack(L, 32, NULL);
    if (record->substream.key && !stage->is_of_old_code)
        give_substream_to_level(L, record);
    orr_entry_push(L, ORR_REGISTRY_OPEN_RECORDS, scripts->open_record_count);
    int index = lua_gettop(L);
    if (record->kind == ORR_RECORD_SPAWN)
        orr_push_handle(L, record->actor.entity, 0);
    else if (record->kind == ORR_RECORD_LEVEL)
        orr_instance_push_self(L, orr_instance_find(stage, record->actor));
    else
        lua_getiuservalue(L, index, ORR_RECORD_KEY);
    lua_setiuservalue(L, index, ORR_RECORD_KEY);
    push_made(L, open);
    lua_setiuservalue(L, index, ORR_RECORD_MADE);
    push_footprint(L, record);
    if (record->kind <= ORR_RECORD_LEVEL && !stage->is_of_old_code) {
        lua_newtable(L);
        orr_trace_push_variables(L);
        orr_copy_stage(L, (OrrCopier){index + 2, index + 3, index + 1, open->defining.serial});
        lua_pop(L, 1);
        lua_setiuservalue(L, index, ORR_RECORD_COPIES);
    }
    lua_setiuservalue(L, index, ORR_RECORD_FOOTPRINT);
    if (record->kind == ORR_RECORD_FILE && !stage->is_trial) /* After those that it required. */
        record->order = stage->next_record_order++;
    if (record->kind != ORR_RECORD_OBJECT && !orr_record_is_alive(L, index))
        return 0;
    stage->records_until_sweep -= record->kind >= ORR_RECORD_SPAWN;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_RECORDS);
    lua_getiuservalue(L, index, ORR_RECORD_KEY);
    lua_pushvalue(L, index);
    lua_rawset(L, -3);
    return 0;
}

void orr_record_end(lua_State *L, OrrRecord *record, bool is_whole) {
    OrrScripts *scripts = orr_vm(L);
    int depth = record ? scripts->open_record_count : 0;
    while (depth && scripts->open_records[depth - 1].record != record)
        depth--;
    if (!depth)
        return;
    while (scripts->open_record_count > depth)
        close_innermost(scripts);
    record->is_whole = is_whole;
    record->failures += !is_whole;
    if (depth > 1)
        scripts->open_records[depth - 2].record->failures += record->failures;
    if (orr_stage(scripts)->has_definition && !orr_vm_unlimited(L, complete, NULL, 0))
        orr_definition_forget(L);
    close_innermost(scripts);
}

bool orr_record_is_alive(lua_State *L, int index) {
    const OrrRecord *record = lua_touserdata(L, index);
    int top = lua_gettop(L);
    lua_getiuservalue(L, index, ORR_RECORD_KEY);
    bool is_alive;
    if (record->kind == ORR_RECORD_FILE) {
        is_alive = orr_files_push_part(L, record->actor.file, ORR_FILE_GLOBALS) != LUA_TNIL;
    } else if (record->kind == ORR_RECORD_SPAWN) {
        is_alive = orr_entity_is_alive(orr_vm(L)->world, record->actor.entity);
    } else if (record->kind == ORR_RECORD_OBJECT) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_RECORDS);
        lua_insert(L, -2);
        is_alive = lua_rawget(L, -2) != LUA_TNIL;
    } else {
        is_alive = orr_instance_with_self(L, record->actor.entity, -1);
    }
    lua_settop(L, top);
    return is_alive;
}

bool orr_record_is_outermost(lua_State *L, int index) {
    int top = lua_gettop(L);
    bool is_outermost = true;
    lua_pushvalue(L, index);
    while (is_outermost && lua_getiuservalue(L, top + 1, ORR_RECORD_OUTER) == LUA_TUSERDATA) {
        lua_replace(L, top + 1);
        is_outermost = !orr_record_is_alive(L, top + 1);
    }
    lua_settop(L, top);
    return is_outermost;
}

/* A record holds its object, and may hold others, so the collector cannot tell which are gone. */
void orr_records_sweep(lua_State *L) {
    int records = lua_gettop(L) + 1, key = records + 5;
    int64_t count = 0;
    OrrPinning pinning;
    OrrWalk walk = {0};
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_RECORDS);
    if (orr_stage(orr_vm(L))->has_object_records) {
        walk = orr_collector_begin_walk(L, &pinning);
        orr_walk_stage(&walk);
    }
    lua_settop(L, key - 1);
    for (lua_pushnil(L); lua_next(L, records); lua_settop(L, key)) {
        const OrrRecord *record = lua_touserdata(L, -1);
        if (record->kind == ORR_RECORD_OBJECT ? orr_walk_has_reached(&walk, key)
                                              : orr_record_is_alive(L, key + 1))
            count++;
        else
            orr_table_remove(L, records, key);
    }
    lua_settop(L, records - 1);
    orr_stage(orr_vm(L))->records_until_sweep =
        LEAST_SWEEP + count / 2 + (int64_t)(walk.bytes / BYTES_FOR_A_RECORD);
}

void orr_record_push_defined_self(lua_State *L) {
    int self = lua_gettop(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_RECORDS);
    int type = orr_table_get(L, self + 1, self);
    while (type == LUA_TUSERDATA && lua_getiuservalue(L, -1, ORR_RECORD_COPIES) == LUA_TNIL) {
        type = lua_getiuservalue(L, -2, ORR_RECORD_OUTER);
        lua_replace(L, -3);
        lua_pop(L, 1);
    }
    if (type != LUA_TUSERDATA)
        lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_COPIES);
    orr_table_get(L, lua_gettop(L), self);
    lua_copy(L, -1, self + 1);
    lua_settop(L, self + 1);
}

static int end_object(lua_State *L) {
    const OrrScripts *scripts = orr_vm(L);
    const OrrOpenRecord *open = &scripts->open_records[ORR_MAX(scripts->open_record_count, 1) - 1];
    if (scripts->open_record_count && open->thread == L && open->record->kind == ORR_RECORD_OBJECT)
        orr_record_end(L, open->record, lua_isnoneornil(L, 2));
    return 0;
}

static bool class_has_allowance(lua_State *L, OrrStage *stage) {
    lua_getmetatable(L, 1);
    int64_t *spent =
        &stage->objects_recorded[orr_vm_serial(L, -1) % ORR_COUNT(stage->objects_recorded)];
    int64_t earned = stage->clock.frame * OBJECTS_A_FRAME;
    lua_pop(L, 1);
    *spent = ORR_MAX(*spent, earned);
    return *spent < earned + OBJECTS_AT_ONCE && ++*spent;
}

int orr_record_object(lua_State *L) {
    OrrScripts *scripts = orr_vm(L);
    OrrStage *stage = orr_stage(scripts);
    int count = lua_gettop(L) - 1;
    if (!orr_stage_keeps_records(stage) || !(stage->is_trial || class_has_allowance(L, stage)))
        return 0;
    lua_createtable(L, count, 1);
    for (int i = 1; i <= count; i++) {
        lua_pushvalue(L, i + 1);
        lua_rawseti(L, -2, i);
    }
    lua_pushinteger(L, count);
    lua_setfield(L, -2, "n");
    if (lua_isnil(L, lua_upvalueindex(1))) {
        lua_newtable(L);
        lua_createtable(L, 0, 1);
        lua_pushcfunction(L, end_object);
        lua_setfield(L, -2, "__close");
        lua_setmetatable(L, -2);
        lua_replace(L, lua_upvalueindex(1));
    }
    stage->has_object_records = true;
    if (!orr_record_begin(L, ORR_RECORD_OBJECT, orr_invoke_actor(scripts), 1, lua_gettop(L)))
        return 0;
    lua_pushvalue(L, lua_upvalueindex(1));
    return 1;
}
