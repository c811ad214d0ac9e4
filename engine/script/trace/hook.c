/* The hook that watches a set-up's instructions and calls, to trace what it uses. Whatever
 * allocates is called through `protect`, since a thread that fails in a hook can no longer be
 * stopped. */
#include "script/trace/entries.h"
#include "script/trace/uses.h"
#include "script/vm/memory.h"

#include <math.h>
#include <string.h>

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
enum { LOADI = 1, LOADF, LOADK, ADDI = 21, ADDK, SUBK, ADD = 34, SUB, LEN = 52 };
static const uint32_t jump_over_one = 56 | 1U << 31;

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
        if (orr_trace_has_met(trace, hash) || strcmp(name, "_ENV") == 0)
            continue;
        lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_ACCESSORS);
        lua_call(L, 0, 1);
        lua_upvaluejoin(L, 3, 1, 1, i);
        *orr_table_marks(L, 3) = orr_vm_serial(L, 1); /* It is as old as the variable. */
        lua_pushinteger(L, 1);
        lua_pushvalue(L, 2);
        orr_trace_add_entry(L, hash);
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
    return orr_trace_is_older_object(trace, ((const uint64_t *)value->pointer)[-1] & ~ORR_MARKS);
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
    for (int depth = 0; depth < ORR_LONGEST_CHAIN && lua_istable(L, table); depth++) {
        int type = orr_table_get(L, table, key);
        bool is_older = orr_trace_is_older(L, table);
        if (is_older && (type == LUA_TNUMBER || type == LUA_TNIL))
            note_use(L, orr_slot_hash(L, table, key), orr_stack_top(L) - 1, written);
        if ((is_write || type != LUA_TFUNCTION) && !lua_isnil(L, key) &&
            lua_rawequal(L, key, key) && is_older &&
            !orr_trace_has_met(trace, orr_slot_hash(L, table, key))) {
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

/* The list is on top. */
static void note_last(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)lua_rawlen(L, -1));
    orr_use_note_last(orr_vm(L), orr_slot_hash(L, lua_gettop(L) - 1, lua_gettop(L)));
    lua_pop(L, 1);
}

/* The table and the key are on top. */
static void note_removal(lua_State *L) {
    orr_use_note_removal(orr_vm(L), orr_slot_hash(L, lua_gettop(L) - 1, lua_gettop(L)));
}

static void look_at_length(lua_State *L, const OrrStackValue *value) {
    if (value->tag == ORR_TAG_TABLE && is_older_raw(&orr_vm(L)->trace, value)) {
        push_raw(L, value);
        note_last(L);
        lua_pop(L, 1);
    }
}

/* One that an `or` may jump over is a default. */
static void look_at_constant(OrrTrace *trace, const OrrLuaFrame *frame, uint32_t code) {
    const OrrLuaProto *proto = ((const OrrLuaClosure *)frame->function->pointer)->proto;
    if (frame->next_instruction - 1 > proto->code && frame->next_instruction[-2] == jump_over_one)
        orr_use_note_default(trace, (code & 127) == LOADK ? number_of(&proto->constants[code >> 15])
                                                          : (code >> 15) - 65535.0);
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
        if (op == LEN)
            look_at_length(L, frame->function + 1 + (code >> 16 & 255));
        else if (op >= LOADI && op <= LOADK)
            look_at_constant(trace, frame, code);
        else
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
    const OrrStackValue *value =
        &(code >> 15 & 1 ? closure->proto->constants : registers)[code >> 24];
    if (op == GETTABLE && orr_tag_is_nil(value->tag))
        note_removal(L);
    look_at_slot(L, &(double){number_of(value)});
}

static void look_at_handle(lua_State *L, const OrrStackValue *value) {
    if (value->tag == ORR_TAG_POINTER && value->pointer && /* NULL is the engine's own. */
        orr_trace_is_unmet_entity(orr_vm(L), orr_handle_entity(value->pointer))) {
        push_raw(L, value);
        protect(L, meet_entity, 1);
    }
}

/* A list's last item may be added or taken without a copy of the list. */
static void look_at_table(lua_State *L, lua_CFunction function, int arg_count) {
    const OrrTrace *trace = &orr_vm(L)->trace;
    bool appends = function == trace->users[0].function && arg_count == 2;
    if (appends || (function == trace->users[1].function && arg_count == 1)) {
        note_last(L);
        lua_pushinteger(L, (lua_Integer)lua_rawlen(L, -1) + appends);
        if (!appends)
            note_removal(L);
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
            !orr_trace_has_met(trace, (uintptr_t)frame->function->pointer)) {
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
