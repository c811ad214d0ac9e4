/* Making the trace. */
#include "reflect/field.h"
#include "scene/document/json_value.h"
#include "script/trace/entries.h"
#include "script/vm/guard.h"
#include "script/vm/memory.h"
#include "world/hierarchy.h"

#include <string.h>

enum { LEAST_BUDGET = 100000, BYTES_FOR_AN_INSTRUCTION = 4, SMALL_MAP = 256 };
enum { RECENT_IMAGES = 8 };
enum { EVERY_EVENT = LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT };

void orr_trace_open(lua_State *L) {
    static const struct {
        const char *library, *name;
        int table;
    } users[] = {{"table", "insert", 1}, {"table", "remove", 1}, {"table", "sort", 1},
                 {"table", "move", 1},   {"table", "move", 5},   {"table", "concat", 1},
                 {"table", "unpack", 1}, {NULL, "pairs", 1},     {NULL, "ipairs", 1},
                 {NULL, "next", 1},      {NULL, "rawset", 1},    {NULL, "setmetatable", 1}};
    static const char maker[] = "local variable return function() return variable end";
    for (size_t i = 0, top = (size_t)lua_gettop(L); i < ORR_COUNT(users); i++) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_GLOBALS);
        if (users[i].library)
            lua_getfield(L, -1, users[i].library);
        lua_getfield(L, -1, users[i].name);
        orr_vm(L)->trace.users[i].function = lua_tocfunction(L, -1);
        orr_vm(L)->trace.users[i].table = users[i].table;
        lua_settop(L, (int)top);
    }
    if (luaL_loadbufferx(L, maker, strlen(maker), "=an accessor", "t") != LUA_OK)
        lua_error(L);
    lua_rawseti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_ACCESSORS);
}

OrrTraceScope orr_trace_begin(OrrScripts *scripts) {
    OrrTrace *trace = &scripts->trace;
    OrrTraceScope outer = trace->scope;
    size_t budget = LEAST_BUDGET + scripts->state->lua_bytes / BYTES_FOR_AN_INSTRUCTION;
    trace->scope =
        (OrrTraceScope){trace->count, scripts->state->next_serial,
                        scripts->world->state->next_serial, (int64_t)budget, EVERY_EVENT};
    trace->has_failed &= outer.events != 0;
    orr_guard_set_hook(scripts);
    return outer;
}

static void empty_map(OrrMap *map) {
    if (map->capacity > SMALL_MAP)
        orr_map_free(map);
    else
        orr_map_clear(map);
}

void orr_trace_end(OrrScripts *scripts, OrrTraceScope outer, bool is_lasting) {
    OrrTrace *trace = &scripts->trace;
    lua_State *L = scripts->running;
    if (is_lasting) {
        ORR_PUSH(trace->lasting, trace->scope);
        ORR_PUSH(trace->lasting,
                 (OrrTraceScope){.serial = scripts->state->next_serial,
                                 .entity_serial = scripts->world->state->next_serial});
    }
    trace->scope = outer;
    empty_map(&trace->summed);
    orr_guard_set_hook(scripts);
    if (outer.events)
        return;
    if (lua_checkstack(L, 2)) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_TRACE);
        for (size_t cell = trace->count * ORR_ENTRY_CELLS; cell > 0; cell--) {
            lua_pushnil(L);
            lua_rawseti(L, -2, (lua_Integer)cell);
        }
        lua_pop(L, 1);
    }
    trace->count = trace->lasting.count = trace->addition_count = 0;
    empty_map(&trace->latest);
}

bool orr_trace_is_older_object(const OrrTrace *trace, uint64_t serial) {
    bool is_older = serial <= trace->scope.serial;
    for (size_t i = 0; i < trace->lasting.count; i += 2)
        is_older |=
            serial > trace->lasting.items[i].serial && serial <= trace->lasting.items[i + 1].serial;
    return is_older;
}

bool orr_trace_is_older_entity(const OrrTrace *trace, uint64_t serial) {
    bool is_older = serial < trace->scope.entity_serial;
    for (size_t i = 0; i < trace->lasting.count; i += 2)
        is_older |= serial >= trace->lasting.items[i].entity_serial &&
                    serial < trace->lasting.items[i + 1].entity_serial;
    return is_older;
}

bool orr_trace_is_older(lua_State *L, int index) {
    return orr_trace_is_older_object(&orr_vm(L)->trace, orr_vm_serial(L, index));
}

uint64_t orr_slot_hash(lua_State *L, int object, int key) {
    if (lua_isfunction(L, object))
        return orr_hash_mix(
            0, (uintptr_t)lua_upvalueid(L, object, key ? (int)lua_tointeger(L, key) : 1));
    bool is_whole = !key || orr_slot_is_whole(L, key);
    return orr_hash_mix((uintptr_t)lua_topointer(L, object), is_whole ? 0 : orr_hash_value(L, key));
}

bool orr_trace_has_met(const OrrTrace *trace, uint64_t hash) {
    return orr_map_get(&trace->latest, hash) > trace->scope.first;
}

void orr_trace_add_entry(lua_State *L, uint64_t hash) {
    OrrTrace *trace = &orr_vm(L)->trace;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_TRACE);
    lua_insert(L, -1 - ORR_ENTRY_CELLS);
    for (int cell = 1; cell <= ORR_ENTRY_CELLS; cell++) {
        lua_pushvalue(L, cell - 1 - ORR_ENTRY_CELLS);
        lua_rawseti(L, -2 - ORR_ENTRY_CELLS, (lua_Integer)trace->count * ORR_ENTRY_CELLS + cell);
    }
    lua_pop(L, 1 + ORR_ENTRY_CELLS);
    *orr_map_at(&trace->latest, hash) = ++trace->count;
}

void orr_slot_push(lua_State *L, int object, int key) {
    if (lua_isfunction(L, object))
        lua_getupvalue(L, object, 1);
    else if (lua_isuserdata(L, object))
        orr_copy_push(L, object, 0);
    else
        orr_table_get(L, object, key);
}

void orr_slot_set(lua_State *L, int object, int key) {
    orr_trace_slot(L, object, key);
    if (lua_isfunction(L, object)) {
        lua_setupvalue(L, object, 1);
    } else if (lua_isuserdata(L, object)) {
        orr_copy_revert(L, object, lua_gettop(L));
        lua_pop(L, 1);
    } else {
        lua_pushvalue(L, key);
        lua_insert(L, -2);
        lua_rawset(L, object);
    }
}

void orr_trace_slot(lua_State *L, int object, int key) {
    const OrrTrace *trace = &orr_vm(L)->trace;
    uint64_t hash = orr_slot_hash(L, object, key);
    if (!trace->scope.events || orr_trace_has_met(trace, hash))
        return;
    lua_pushvalue(L, object);
    lua_pushvalue(L, key);
    orr_slot_push(L, object, key);
    orr_trace_add_entry(L, hash);
}

void orr_trace_whole(lua_State *L, int object) {
    const OrrTrace *trace = &orr_vm(L)->trace;
    uint64_t hash = orr_slot_hash(L, object, 0);
    if (!trace->scope.events || orr_trace_has_met(trace, hash))
        return;
    lua_pushvalue(L, object);
    lua_pushlightuserdata(L, ORR_SLOT_WHOLE);
    if (orr_copy_push(L, object, 0))
        orr_trace_add_entry(L, hash);
    else
        lua_pop(L, 2);
}

/* The trace's table holds the settings' last image and a few recent others, before its entries. */
static lua_Integer recent_key(OrrEntity entity) {
    return entity.index ? -2 - (lua_Integer)(entity.index % RECENT_IMAGES) : -1;
}

void orr_offer_entity_image(lua_State *L, int index) {
    const OrrEntityImage *image = lua_touserdata(L, index);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_TRACE);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, recent_key(image->entity));
    lua_pop(L, 1);
}

const OrrEntityImage *orr_push_entity_image(lua_State *L, OrrEntity entity) {
    const OrrWorld *world = orr_vm(L)->world;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_TRACE);
    lua_rawgeti(L, -1, recent_key(entity));
    lua_remove(L, -2);
    OrrEntityImage *image = lua_touserdata(L, -1);
    if (image && orr_entity_image_is_current(world, entity, image))
        return image;
    lua_pop(L, 1);
    image = lua_newuserdatauv(L, orr_entity_image_size(world, entity), 0);
    orr_entity_image_take(world, entity, image);
    orr_offer_entity_image(L, lua_gettop(L));
    return image;
}

void orr_entity_image_forget_freed(const OrrScripts *scripts, OrrEntityImage *image) {
    const OrrWorld *world = scripts->world;
    for (OrrComponentId id = 0; id < world->pool_count; id++) {
        char *data = orr_entity_image_component(world, image, id);
        for (size_t i = 0; data && i < orr_own_field_count(world->pools[id].type); i++) {
            const OrrField *field = &world->pools[id].type->fields[i];
            if (field->get || !orr_type_is_asset(field->type))
                continue;
            OrrAssetId *named = (OrrAssetId *)(data + field->offset);
            const OrrAsset *asset = orr_assets_get(scripts->desc.assets, *named);
            if (*named >= ORR_FIRST_LOADED_ASSET &&
                !(asset && asset->kind == orr_asset_kind_of(field)))
                *named = 0;
        }
    }
}

const OrrEntityImage *orr_to_entity_image(lua_State *L, int index) {
    OrrEntityImage *image = lua_touserdata(L, index);
    if (image)
        orr_entity_image_forget_freed(orr_vm(L), image);
    return image;
}

static uint64_t entity_hash(OrrEntity entity) {
    return orr_hash_mix(1, orr_entity_bits(entity));
}

bool orr_trace_is_unmet_entity(const OrrScripts *scripts, OrrEntity entity) {
    const OrrWorld *world = scripts->world;
    return (!entity.index ||
            (orr_entity_is_alive(world, entity) &&
             orr_trace_is_older_entity(&scripts->trace, world->nodes[entity.index].serial))) &&
           !orr_trace_has_met(&scripts->trace, entity_hash(entity));
}

/* Its ancestors come before it, since they say where it is. */
static void trace_lineage(lua_State *L, OrrEntity entity, int depth) {
    if (!orr_trace_is_unmet_entity(orr_vm(L), entity))
        return;
    OrrEntity parent = orr_entity_parent(orr_vm(L)->world, entity);
    if (parent.index && depth < ORR_LONGEST_CHAIN)
        trace_lineage(L, parent, depth + 1);
    orr_push_handle(L, entity, 0);
    lua_pushnil(L);
    orr_push_entity_image(L, entity);
    orr_trace_add_entry(L, entity_hash(entity));
}

void orr_trace_entity(lua_State *L, OrrEntity entity) {
    if (orr_vm(L)->trace.scope.events)
        trace_lineage(L, entity, 0);
}
