/* Making the trace. */
#include "reflect/field.h"
#include "scene/document/json_value.h"
#include "script/trace/entries.h"
#include "script/trace/uses.h"
#include "script/vm/guard.h"
#include "script/vm/memory.h"
#include "world/hierarchy.h"

#include <math.h>
#include <string.h>

enum { LEAST_BUDGET = 100000, BYTES_FOR_AN_INSTRUCTION = 4, LONGEST_CHAIN = 64, SMALL_MAP = 256 };
enum { RECENT_IMAGES = 8 };
enum { EVERY_EVENT = LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT };

/* Lua 5.4's opcodes. */
enum {
    GETUPVAL = 9,
    SETUPVAL,
    GETTABUP,
    GETTABLE,
    GETI,
    GETFIELD,
    SETTABUP,
    SETTABLE,
    SETI,
    SETFIELD
};
enum { ADDI = 21, ADDK, SUBK, ADD = 34, SUB, LEN = 52 };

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

static bool is_older_object(const OrrTrace *trace, uint64_t serial) {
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
    return is_older_object(&orr_vm(L)->trace, orr_vm_serial(L, index));
}

uint64_t orr_slot_hash(lua_State *L, int object, int key) {
    if (lua_isfunction(L, object))
        return orr_hash_mix(
            0, (uintptr_t)lua_upvalueid(L, object, key ? (int)lua_tointeger(L, key) : 1));
    bool is_whole = !key || orr_slot_is_whole(L, key);
    return orr_hash_mix((uintptr_t)lua_topointer(L, object), is_whole ? 0 : orr_hash_value(L, key));
}

static bool has_met(const OrrTrace *trace, uint64_t hash) {
    return orr_map_get(&trace->latest, hash) > trace->scope.first;
}

/* Pops the entry's cells. */
static void add_entry(lua_State *L, uint64_t hash) {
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
    if (!trace->scope.events || has_met(trace, hash))
        return;
    lua_pushvalue(L, object);
    lua_pushvalue(L, key);
    orr_slot_push(L, object, key);
    add_entry(L, hash);
}

void orr_trace_whole(lua_State *L, int object) {
    const OrrTrace *trace = &orr_vm(L)->trace;
    uint64_t hash = orr_slot_hash(L, object, 0);
    if (!trace->scope.events || has_met(trace, hash))
        return;
    lua_pushvalue(L, object);
    lua_pushlightuserdata(L, ORR_SLOT_WHOLE);
    if (orr_copy_push(L, object, 0))
        add_entry(L, hash);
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

static bool is_unmet_entity(const OrrScripts *scripts, OrrEntity entity) {
    const OrrWorld *world = scripts->world;
    return (!entity.index ||
            (orr_entity_is_alive(world, entity) &&
             orr_trace_is_older_entity(&scripts->trace, world->nodes[entity.index].serial))) &&
           !has_met(&scripts->trace, entity_hash(entity));
}

/* Its ancestors come before it, since they say where it is. */
static void trace_lineage(lua_State *L, OrrEntity entity, int depth) {
    if (!is_unmet_entity(orr_vm(L), entity))
        return;
    OrrEntity parent = orr_entity_parent(orr_vm(L)->world, entity);
    if (parent.index && depth < LONGEST_CHAIN)
        trace_lineage(L, parent, depth + 1);
    orr_push_handle(L, entity, 0);
    lua_pushnil(L);
    orr_push_entity_image(L, entity);
    add_entry(L, entity_hash(entity));
}

void orr_trace_entity(lua_State *L, OrrEntity entity) {
    if (orr_vm(L)->trace.scope.events)
        trace_lineage(L, entity, 0);
}

/* What follows is the hook. Whatever allocates is called through `protect`, since a thread that
 * fails in a hook can no longer be stopped. */

static void protect(lua_State *L, lua_CFunction function, int arg_count) {
    lua_pushcfunction(L, function);
    lua_insert(L, -1 - arg_count);
    if (lua_pcall(L, arg_count, 0, 0) != LUA_OK) {
        orr_vm(L)->trace.has_failed = true;
        lua_pop(L, 1);
    }
}

static int meet_slot(lua_State *L) {
    orr_trace_slot(L, 1, 2);
    return 0;
}

static int meet_whole(lua_State *L) {
    orr_trace_whole(L, 1);
    return 0;
}

static int meet_entity(lua_State *L) {
    orr_trace_entity(L, orr_handle_entity(lua_touserdata(L, 1)));
    return 0;
}

/* It meets them all, since the functions that it makes may use them. */
static int meet_function(lua_State *L) {
    OrrTrace *trace = &orr_vm(L)->trace;
    const char *name;
    for (int i = 1; lua_settop(L, 1), (name = lua_getupvalue(L, 1, i)); i++) {
        uint64_t hash = orr_hash_mix(0, (uintptr_t)lua_upvalueid(L, 1, i));
        if (has_met(trace, hash) || strcmp(name, "_ENV") == 0)
            continue;
        lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_ACCESSORS);
        lua_call(L, 0, 1);
        lua_upvaluejoin(L, 3, 1, 1, i);
        *orr_table_marks(L, 3) = orr_vm_serial(L, 1); /* It is as old as the variable. */
        lua_pushinteger(L, 1);
        lua_pushvalue(L, 2);
        add_entry(L, hash);
    }
    *orr_map_at(&trace->latest, (uintptr_t)lua_topointer(L, 1)) = trace->scope.first + 1;
    return 0;
}

/* The library and the engine pass blocks of their own to C functions too. */
static bool is_mutable_object(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TUSERDATA || luaL_getmetafield(L, index, "__index") == LUA_TNIL)
        return false;
    lua_pop(L, 1);
    return !orr_to_object(L, index)->type->builtin;
}

static bool meet_any(OrrWalk *walk) {
    lua_State *L = walk->L;
    int object = lua_gettop(L);
    if (!lua_isuserdata(L, object) && orr_vm_serial(L, object) <= orr_vm(L)->state->library_serial)
        return false;
    if (lua_isthread(L, object) || lua_iscfunction(L, object) ||
        (lua_isuserdata(L, object) && !is_mutable_object(L, object)) ||
        !orr_trace_is_older(L, object))
        return true;
    lua_pushcfunction(L, lua_isfunction(L, object) ? meet_function : meet_whole);
    lua_pushvalue(L, object);
    lua_call(L, 1, 0);
    return true;
}

static int meet_everything(lua_State *L) {
    OrrWalk walk = orr_walk_begin(L, meet_any, NULL);
    orr_walk_reach_running(&walk);
    orr_walk_stage(&walk);
    return 0;
}

static void push_raw(lua_State *L, const OrrStackValue *value) {
    lua_pushnil(L);
    OrrStackValue *top = orr_stack_top(L) - 1;
    top->integer = value->integer;
    top->tag = value->tag;
}

static bool is_older_raw(const OrrTrace *trace, const OrrStackValue *value) {
    return is_older_object(trace, ((const uint64_t *)value->pointer)[-1] & ~ORR_MARKS);
}

static double number_of(const OrrStackValue *value) {
    return value->tag == ORR_TAG_INTEGER ? (double)value->integer
           : value->tag == ORR_TAG_FLOAT ? value->number
                                         : NAN;
}

static void note_use(lua_State *L, uint64_t slot, const OrrStackValue *held,
                     const double *written) {
    if (written)
        orr_use_note_write(orr_vm(L), slot, orr_tag_is_nil(held->tag) ? 0 : number_of(held),
                           *written);
    else
        orr_use_note_read(orr_vm(L), slot);
}

/* The table and the key are on top. `written` is NULL for a read, and NaN for what is no number. A
 * function that is only read is code, which is always today's.
 */
static void look_at_slot(lua_State *L, const double *written) {
    const OrrTrace *trace = &orr_vm(L)->trace;
    bool is_write = written;
    int table = lua_gettop(L) - 1, key = table + 1;
    for (int depth = 0; depth < LONGEST_CHAIN && lua_istable(L, table); depth++) {
        int type = orr_table_get(L, table, key);
        bool is_older = orr_trace_is_older(L, table);
        if (is_older && (type == LUA_TNUMBER || type == LUA_TNIL))
            note_use(L, orr_slot_hash(L, table, key), orr_stack_top(L) - 1, written);
        if ((is_write || type != LUA_TFUNCTION) && !lua_isnil(L, key) &&
            lua_rawequal(L, key, key) && is_older &&
            !has_met(trace, orr_slot_hash(L, table, key))) {
            lua_pushvalue(L, table);
            lua_pushvalue(L, key);
            protect(L, meet_slot, 2);
        }
        if (type != LUA_TNIL ||
            luaL_getmetafield(L, table, is_write ? "__newindex" : "__index") != LUA_TTABLE)
            break;
        lua_replace(L, table);
        lua_settop(L, key);
    }
    lua_settop(L, table - 1);
}

/* The list and the index are on top. */
static void note_pop(lua_State *L) {
    if ((lua_Unsigned)lua_tointeger(L, -1) == lua_rawlen(L, -2))
        orr_use_note_pop(orr_vm(L), orr_slot_hash(L, lua_gettop(L) - 1, lua_gettop(L)));
}

static void look_at_arithmetic(OrrTrace *trace, const OrrLuaFrame *frame, uint32_t code) {
    uint32_t op = code & 127, right = code >> 24;
    if (op != ADD && op != SUB && (op < ADDI || op > SUBK))
        return;
    const OrrStackValue *registers = frame->function + 1;
    const OrrLuaClosure *closure = frame->function->pointer;
    orr_use_note_addition(
        trace, number_of(&registers[code >> 16 & 255]),
        op == ADDI ? right - 127.0
                   : number_of(op < ADD ? &closure->proto->constants[right] : &registers[right]),
        op == SUB || op == SUBK);
}

static void look_at_instruction(lua_State *L) {
    OrrTrace *trace = &orr_vm(L)->trace;
    const OrrLuaFrame *frame = orr_lua_thread(L)->frame;
    uint32_t code = frame->next_instruction[-1], op = code & 127;
    if (--trace->scope.budget == 0) {
        protect(L, meet_everything, 0);
        trace->scope.events = LUA_MASKCALL;
    }
    if (op < GETUPVAL || op > SETFIELD) {
        look_at_arithmetic(trace, frame, code);
        return;
    }
    const OrrLuaClosure *closure = frame->function->pointer;
    const OrrStackValue *registers = frame->function + 1;
    if (op < GETTABUP) {
        size_t nth = code >> 16 & 255;
        note_use(L, orr_hash_mix(0, (uintptr_t)closure->upvalues[nth]),
                 closure->upvalues[nth]->value,
                 op == GETUPVAL ? NULL : &(double){number_of(&registers[code >> 7 & 255])});
        return;
    }
    bool is_write = op >= SETTABUP;
    uint32_t which = code >> (is_write ? 7 : 16) & 255, key = code >> (is_write ? 16 : 24) & 255;
    op -= is_write ? SETTABUP - GETTABUP : 0;
    const OrrStackValue *table =
        op == GETTABUP ? closure->upvalues[which]->value : &registers[which];
    if (table->tag != ORR_TAG_TABLE ||
        !(is_older_raw(trace, table) ||
          (is_write && ((const OrrLuaTable *)table->pointer)->metatable)))
        return;
    push_raw(L, table);
    if (op == GETI)
        lua_pushinteger(L, key);
    else
        push_raw(L, op == GETTABLE ? &registers[key] : &closure->proto->constants[key]);
    if (!is_write) {
        look_at_slot(L, NULL);
        return;
    }
    /* As in `list[#list] = nil`. */
    if (op == GETTABLE && frame->next_instruction - 1 > closure->proto->code &&
        (frame->next_instruction[-2] & 0x7FFF) == (LEN | key << 7))
        note_pop(L);
    look_at_slot(L, &(double){number_of(
                        &(code >> 15 & 1 ? closure->proto->constants : registers)[code >> 24])});
}

static void look_at_handle(lua_State *L, const OrrStackValue *value) {
    if (value->tag == ORR_TAG_POINTER && value->pointer && /* NULL is the engine's own. */
        is_unmet_entity(orr_vm(L), orr_handle_entity(value->pointer))) {
        push_raw(L, value);
        protect(L, meet_entity, 1);
    }
}

/* A list's last item may be added or taken without a copy of the list. */
static void look_at_table(lua_State *L, lua_CFunction function, int arg_count) {
    const OrrTrace *trace = &orr_vm(L)->trace;
    bool appends = function == trace->users[0].function && arg_count == 2;
    if (appends || (function == trace->users[1].function && arg_count == 1)) {
        lua_pushinteger(L, (lua_Integer)lua_rawlen(L, -1) + appends);
        if (!appends)
            note_pop(L);
        look_at_slot(L, &(double){NAN});
    } else {
        protect(L, meet_whole, 1);
    }
}

static void look_at_call(lua_State *L) {
    const OrrTrace *trace = &orr_vm(L)->trace;
    const OrrLuaFrame *frame = orr_lua_thread(L)->frame; /* Its stack may move. */
    if (frame->function->tag == ORR_TAG_LUA_FUNCTION) {
        if (is_older_raw(trace, frame->function) &&
            !has_met(trace, (uintptr_t)frame->function->pointer)) {
            push_raw(L, frame->function);
            protect(L, meet_function, 1);
        }
        return;
    }
    push_raw(L, frame->function);
    lua_CFunction function = lua_tocfunction(L, -1);
    lua_pop(L, 1);
    for (int i = 1, count = lua_gettop(L); i <= count; i++) {
        look_at_handle(L, frame->function + i);
        if (is_mutable_object(L, i) && orr_trace_is_older(L, i)) {
            lua_pushvalue(L, i);
            protect(L, meet_whole, 1);
        }
        for (size_t at = 0; lua_istable(L, i) && trace->users[at].function; at++) {
            if (trace->users[at].function == function && trace->users[at].table == i &&
                orr_trace_is_older(L, i)) {
                lua_pushvalue(L, i);
                look_at_table(L, function, count);
            }
        }
    }
}

void orr_trace_hook(lua_State *L, lua_Debug *event) {
    const OrrLuaFrame *frame = orr_lua_thread(L)->frame;
    if (event->event == LUA_HOOKCOUNT)
        look_at_instruction(L);
    else if (event->event != LUA_HOOKRET)
        look_at_call(L);
    else if (frame->function->tag != ORR_TAG_LUA_FUNCTION && lua_gettop(L))
        look_at_handle(L, orr_stack_top(L) - 1); /* As Find returns. */
}
