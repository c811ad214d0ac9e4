#include "script/stage/spawn_records.h"
#include "reflect/field.h"
#include "script/bind/bridge.h"
#include "script/stage/instances.h"
#include "script/stage/substreams.h"
#include "world/components.h"
#include "world/hierarchy.h"

static bool keeps_spawn_records(const OrrStage *stage) {
    return stage->has_definition && (!stage->defining || stage->is_trial);
}

void orr_spawn_record_note(lua_State *L) {
    const OrrStage *stage = orr_stage(orr_vm(L));
    if (!stage->spawn_records || !keeps_spawn_records(stage))
        return;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_SPAWN_RECORD_LOG);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_pop(L, 1);
}

static bool can_restore(const OrrField *field) {
    return orr_type_size(field->type) && (!field->get || field->set);
}

typedef struct Notes {
    OrrEntity entity;
    OrrComponentId *components; /* Before Init. NULL if there was no memory. */
    size_t component_count;
    OrrValue *fields; /* Of those components, in order. */
    lua_Integer first_made;
} Notes;

static void read_fields(lua_State *L, Notes *notes) {
    OrrWorld *world = orr_vm(L)->world;
    size_t count = 0;
    ORR_EACH_COMPONENT(id, world, notes->entity) {
        count += orr_own_field_count(world->pools[id].type);
    }
    OrrError ignored;
    OrrValue *value = notes->fields = orr_scratch(orr_vm(L), count, sizeof *value, &ignored);
    if (!value || !(notes->components = orr_scratch(orr_vm(L), world->pool_count,
                                                    sizeof(OrrComponentId), &ignored)))
        return;
    ORR_EACH_COMPONENT(id, world, notes->entity) {
        notes->components[notes->component_count++] = id;
        for (size_t i = 0; i < orr_own_field_count(world->pools[id].type); i++)
            *value++ = orr_field_get(world, notes->entity, id, &world->pools[id].type->fields[i]);
    }
}

static void append_to(lua_State *L, int spawn_record, int user_value) {
    if (lua_getiuservalue(L, spawn_record, user_value) == LUA_TNIL) {
        lua_createtable(L, 3, 0);
        lua_copy(L, -1, -2);
        lua_setiuservalue(L, spawn_record, user_value);
    }
    lua_insert(L, -2);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_pop(L, 1);
}

static void note_changes(lua_State *L, int spawn_record, const Notes *notes) {
    OrrScripts *scripts = orr_vm(L);
    const OrrValue *before = notes->fields;
    for (size_t had = 0; had < notes->component_count; had++) {
        OrrComponentId id = notes->components[had];
        const OrrComponentType *type = scripts->world->pools[id].type;
        bool is_there = orr_component_has(scripts->world, notes->entity, id);
        for (size_t i = 0; i < orr_own_field_count(type); i++, before++) {
            const OrrField *field = &type->fields[i];
            OrrValue now =
                is_there ? orr_field_get(scripts->world, notes->entity, id, field) : *before;
            if (!can_restore(field) || orr_value_equal(before, &now))
                continue;
            /* The old texture may have been freed meanwhile, and its id given to something else. */
            const OrrAsset *asset = field->type == ORR_TYPE_TEXTURE
                                        ? orr_assets_get(scripts->desc.assets, before->asset)
                                        : NULL;
            lua_pushinteger(L, id);
            append_to(L, spawn_record, ORR_SPAWN_RECORD_CHANGED);
            lua_pushinteger(L, (lua_Integer)i);
            append_to(L, spawn_record, ORR_SPAWN_RECORD_CHANGED);
            if (field->type != ORR_TYPE_TEXTURE || (asset && asset->kind == ORR_ASSET_TEXTURE))
                orr_push_value(L, field, before);
            else
                lua_pushnil(L);
            if (lua_isnil(L, -1)) { /* A list cannot hold nil, so the spawn record stands for it. */
                lua_pop(L, 1);
                lua_pushvalue(L, spawn_record);
            }
            append_to(L, spawn_record, ORR_SPAWN_RECORD_CHANGED);
        }
    }
}

static void note_added(lua_State *L, int spawn_record, const Notes *notes) {
    size_t had = 0;
    ORR_EACH_COMPONENT(id, orr_vm(L)->world, notes->entity) {
        while (had < notes->component_count && notes->components[had] < id)
            had++;
        if (notes->components && (had == notes->component_count || notes->components[had] != id)) {
            lua_pushinteger(L, id);
            append_to(L, spawn_record, ORR_SPAWN_RECORD_ADDED);
        }
    }
}

static void note_given(lua_State *L, int spawn_record, int self, int given) {
    orr_vm_copy_table(L, given);
    for (lua_pushnil(L); lua_next(L, given); lua_rawset(L, -4)) {
        lua_copy(L, -2, -1);
        lua_pushvalue(L, -1);
        lua_rawget(L, self);
    }
    lua_setiuservalue(L, spawn_record, ORR_SPAWN_RECORD_GIVEN);
}

void orr_spawn_record_run_init(lua_State *L, uint32_t number, int self, int given) {
    OrrScripts *scripts = orr_vm(L);
    OrrStage *stage = orr_stage(scripts);
    if (!stage->has_definition) {
        orr_instance_call(L, number, orr_init_callback.name, 0, false);
        return;
    }
    if (!keeps_spawn_records(stage)) {
        size_t entry = stage->journal.count - 1;
        OrrSubstream substream = orr_substream_run_init(L, number);
        if (entry < stage->journal.count) /* Else the definition has been forgotten. */
            stage->journal.items[entry].substream = substream;
        return;
    }
    luaL_checkstack(L, 16, NULL);
    OrrEntity entity = stage->instances.items[number].actor.entity;
    OrrSpawnRecord *spawn_record =
        lua_newuserdatauv(L, sizeof *spawn_record, ORR_SPAWN_RECORD_USER_VALUES);
    int index = lua_gettop(L), log = index + 1;
    *spawn_record = (OrrSpawnRecord){.clock = stage->clock,
                                     .random = stage->random,
                                     .parent = orr_entity_parent(scripts->world, entity)};
    if (given)
        note_given(L, index, self, given);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_SPAWN_RECORDS);
    lua_pushvalue(L, self);
    lua_pushvalue(L, index);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_SPAWN_RECORD_LOG);
    Notes notes = {entity, .first_made = (lua_Integer)lua_rawlen(L, log) + 1};
    read_fields(L, &notes);

    int outer_spawn_records = stage->spawn_records++;
    spawn_record->substream = orr_substream_run_init(L, number);
    stage->spawn_records = outer_spawn_records;

    spawn_record->is_whole = stage->instances.items[number].state != ORR_INSTANCE_PAUSED;
    for (lua_Integer i = notes.first_made; lua_rawgeti(L, log, i) != LUA_TNIL; i++)
        append_to(L, index, ORR_SPAWN_RECORD_MADE);
    if (!outer_spawn_records && notes.first_made <= (lua_Integer)lua_rawlen(L, log))
        orr_vm_empty_table(L, log);
    if (orr_entity_is_alive(scripts->world, entity)) {
        spawn_record->has_moved =
            !orr_entity_equal(spawn_record->parent, orr_entity_parent(scripts->world, entity));
        note_added(L, index, &notes);
        note_changes(L, index, &notes);
    }
    lua_settop(L, index - 1);
}

int orr_spawn_record_begin_spawn(lua_State *L, OrrAssetId template) {
    const OrrStage *stage = orr_stage(orr_vm(L));
    if (stage->spawn_records ||
        !keeps_spawn_records(stage)) /* Within an Init, it is part of that spawn record. */
        return 0;
    OrrSpawnRecord *spawn_record =
        lua_newuserdatauv(L, sizeof *spawn_record, ORR_SPAWN_RECORD_USER_VALUES);
    *spawn_record =
        (OrrSpawnRecord){stage->clock, stage->random, .template = template, .is_whole = true};
    lua_createtable(L, 2, 0);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, -3, ORR_SPAWN_RECORD_SPAWNED);
    return lua_gettop(L) - 1;
}

/* Drops the spawn records of spawns that are gone from the table on top, and returns how many are
 * left. */
static size_t sweep_spawns(lua_State *L) {
    int spawn_records = lua_gettop(L);
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, spawn_records); lua_settop(L, spawn_records + 1)) {
        if (!lua_islightuserdata(L, -2) ||
            orr_entity_is_alive(orr_vm(L)->world, orr_handle_entity(lua_touserdata(L, -2)))) {
            count++;
            continue;
        }
        lua_pushvalue(L, -2);
        lua_pushnil(L);
        lua_rawset(L, spawn_records);
    }
    return count;
}

void orr_spawn_record_end_spawn(lua_State *L, int spawn_record, OrrEntity root) {
    OrrStage *stage = orr_stage(orr_vm(L));
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_SPAWN_RECORDS);
    if (stage->spawns_until_sweep-- == 0)
        stage->spawns_until_sweep = sweep_spawns(L) + 64;
    orr_push_handle(L, root, 0);
    lua_pushvalue(L, spawn_record);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

bool orr_spawn_record_complete_spawn(lua_State *L) {
    int spawn_record = lua_gettop(L), spawn_records = spawn_record + 1, spawned = spawn_record + 2;
    bool is_whole = true;
    lua_pushnil(L);
    lua_setiuservalue(L, spawn_record, ORR_SPAWN_RECORD_MADE);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_SPAWN_RECORDS);
    lua_getiuservalue(L, spawn_record, ORR_SPAWN_RECORD_SPAWNED);
    for (lua_Integer i = 1; lua_rawgeti(L, spawned, i) != LUA_TNIL; i++, lua_settop(L, spawned)) {
        lua_pushvalue(L, -1);
        append_to(L, spawn_record, ORR_SPAWN_RECORD_MADE);
        if (!lua_istable(L, -1) || lua_rawget(L, spawn_records) == LUA_TNIL)
            continue;
        is_whole &= ((const OrrSpawnRecord *)lua_touserdata(L, -1))->is_whole;
        bool has_made = lua_getiuservalue(L, -1, ORR_SPAWN_RECORD_MADE) == LUA_TTABLE;
        for (lua_Integer j = 1; has_made && lua_rawgeti(L, -1, j) != LUA_TNIL; j++)
            append_to(L, spawn_record, ORR_SPAWN_RECORD_MADE);
    }
    lua_settop(L, spawn_record);
    return is_whole;
}

static void restore_fields(lua_State *L, int spawn_record, OrrEntity entity) {
    OrrWorld *world = orr_vm(L)->world;
    if (lua_getiuservalue(L, spawn_record, ORR_SPAWN_RECORD_CHANGED) != LUA_TTABLE)
        return;
    int list = lua_gettop(L);
    for (lua_Integer i = 1; i + 2 <= (lua_Integer)lua_rawlen(L, list);
         i += 3, lua_settop(L, list)) {
        for (int part = 0; part < 3; part++)
            lua_rawgeti(L, list, i + part);
        OrrComponentId id = (OrrComponentId)lua_tointeger(L, list + 1);
        const OrrField *field = &world->pools[id].type->fields[lua_tointeger(L, list + 2)];
        OrrValue value = {.type = ORR_TYPE_NONE};
        OrrError ignored; /* An entity or a mesh that it named may be gone. */
        if (lua_rawequal(L, -1, spawn_record) || orr_read_at(L, -1, field, &value, &ignored))
            orr_field_set(world, entity, id, field, &value, &ignored);
    }
}

void orr_spawn_record_undo(lua_State *L, OrrEntity entity) {
    OrrWorld *world = orr_vm(L)->world;
    int index = lua_gettop(L);
    const OrrSpawnRecord *spawn_record = lua_touserdata(L, index);
    OrrError ignored;
    if (orr_entity_is_alive(world, entity)) {
        restore_fields(L, index, entity);
        bool has_added = lua_getiuservalue(L, index, ORR_SPAWN_RECORD_ADDED) == LUA_TTABLE;
        for (lua_Integer i = 1; has_added && lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1))
            orr_component_remove(world, entity, (OrrComponentId)lua_tointeger(L, -1));
        if (spawn_record->has_moved &&
            !orr_entity_set_parent(world, entity, spawn_record->parent, false, &ignored))
            orr_entity_set_parent(world, entity, ORR_ROOT, false, &ignored);
    }
    lua_settop(L, index);
    bool has_made = lua_getiuservalue(L, index, ORR_SPAWN_RECORD_MADE) == LUA_TTABLE;
    for (lua_Integer i = 1; has_made && lua_rawgeti(L, index + 1, i) != LUA_TNIL;
         i++, lua_pop(L, 1)) {
        OrrEntity made =
            orr_handle_entity(lua_islightuserdata(L, -1) ? lua_touserdata(L, -1) : NULL);
        if (!orr_entity_is_alive(world, made))
            continue;
        while (world->nodes[made.index].first_child) /* They may be someone else's. */
            orr_entity_set_parent(world, orr_entity_at(world, world->nodes[made.index].first_child),
                                  ORR_ROOT, false, &ignored);
        orr_instances_discard_entity(L, made);
    }
    lua_settop(L, index);
}
