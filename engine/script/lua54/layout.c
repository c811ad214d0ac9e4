#include "script/lua54/layout.h"

#include <lauxlib.h>

size_t orr_lua_array_size(const OrrLuaTable *table) {
    enum { LIMIT_IS_A_HINT = 1 << 7 }; /* The array's size is then the next power of two. */
    size_t length = table->array_limit;
    while (table->flags & LIMIT_IS_A_HINT && length & (length - 1))
        length += length & -length;
    return length;
}

size_t orr_lua_table_room(const OrrLuaTable *table) {
    return orr_lua_array_size(table) * sizeof(OrrStackValue) +
           orr_lua_node_count(table) * sizeof(OrrLuaNode);
}

bool orr_lua_push_clone(lua_State *L, const OrrLuaTable *table) {
    size_t length = orr_lua_array_size(table), nodes = orr_lua_node_count(table);
    lua_createtable(L, (int)length, (int)nodes);
    OrrLuaTable *clone = orr_lua_table(L, -1);
    /* Making it may have let the collector mark it, and that would then miss what it is given. */
    if (!(clone->color & ORR_LUA_WHITES) || length != orr_lua_array_size(table) ||
        nodes != orr_lua_node_count(table)) {
        lua_pop(L, 1);
        return false;
    }
    clone->flags = 0; /* Which metamethods it is known to lack. */
    if (length)
        memcpy(clone->array, table->array, length * sizeof *table->array);
    if (nodes) { /* Their links are relative. */
        memcpy(clone->nodes, table->nodes, nodes * sizeof *table->nodes);
        clone->last_free = clone->nodes + (table->last_free - table->nodes);
    }
    return true;
}

bool orr_lua_step_out(lua_Debug *frame) {
    OrrLuaFrame *caller = ((OrrLuaFrame *)frame->i_ci)->caller;
    frame->i_ci = (struct CallInfo *)caller;
    return caller->caller;
}

void orr_lua_frame_place(lua_State *L, lua_Debug *frame) {
    struct CallInfo *original = frame->i_ci;
    OrrLuaFrame copy;
    memcpy(&copy, original, sizeof copy);
    copy.function = orr_lua_stack_pointer(orr_lua_thread(L), copy.function);
    frame->i_ci = (struct CallInfo *)&copy;
    lua_getinfo(L, "Sl", frame);
    frame->i_ci = original;
}

int orr_lua_line_of(const OrrLuaProto *proto, int instruction) {
    int line = proto->first_line;
    for (int at = 0, mark = 0; at <= instruction; at++)
        line = proto->line_steps[at] == INT8_MIN ? proto->line_marks[mark++].line
                                                 : line + proto->line_steps[at];
    return line;
}

#define HEAP_KEY "heap"

/* Each check follows a pointer only once it has seen that it leads into the heap. */
static bool is_in_heap(lua_State *L, const void *start, size_t size) {
    lua_getfield(L, LUA_REGISTRYINDEX, HEAP_KEY);
    const OrrArena *blocks = lua_touserdata(L, -1);
    lua_pop(L, 1);
    uintptr_t offset = (uintptr_t)start - (uintptr_t)blocks->base;
    return offset < blocks->used && size <= blocks->used - offset;
}

/* Gets a pointer, 7, 0.5 and a string. */
static int check_call(lua_State *L) {
    const OrrLuaThread *thread = orr_lua_thread(L);
    const OrrStackValue *args = orr_stack_top(L) - 4;
    lua_Debug frame;
    lua_getstack(L, 0, &frame);
    bool ok = is_in_heap(L, args - 1, 5 * sizeof *args) && args[0].tag == ORR_TAG_POINTER &&
              args[0].pointer == L && args[1].tag == ORR_TAG_INTEGER && args[1].integer == 7 &&
              args[2].tag == ORR_TAG_FLOAT && args[2].number == 0.5 &&
              args[3].tag == ORR_TAG_SHORT_STRING && is_in_heap(L, args[-1].pointer, 40) &&
              orr_stack_upvalue(args) == lua_touserdata(L, lua_upvalueindex(1)) &&
              thread->stack < args && args < thread->stack_end &&
              (void *)thread->frame == frame.i_ci && thread->frame->function == args - 1 &&
              lua_getstack(L, 1, &frame) && (void *)thread->frame->caller == frame.i_ci;
    lua_pushboolean(L, ok);
    return 1;
}

static bool check_stack(lua_State *L) {
    lua_newuserdatauv(L, 1, 0);
    lua_pushcclosure(L, check_call, 1);
    lua_pushlightuserdata(L, L);
    lua_pushinteger(L, 7);
    lua_pushnumber(L, 0.5);
    lua_pushliteral(L, "1");
    lua_call(L, 4, 1);
    return lua_toboolean(L, -1);
}

static bool check_table(lua_State *L) {
    lua_createtable(L, 3, 1);
    const OrrLuaTable *table = orr_lua_table(L, -1);
    lua_pushinteger(L, 7);
    lua_rawseti(L, -2, -5);
    lua_newtable(L);
    const OrrLuaTable *empty = orr_lua_table(L, -1);
    lua_setmetatable(L, -2);
    return table->metatable == empty && !orr_lua_table_room(empty) &&
           orr_lua_table_room(table) == 3 * sizeof(OrrStackValue) + sizeof(OrrLuaNode) &&
           is_in_heap(L, table->nodes, sizeof *table->nodes) && table->nodes->key.integer == -5 &&
           table->nodes->key_tag == ORR_TAG_INTEGER && table->nodes->value.integer == 7;
}

static bool check_function(lua_State *L) {
    static const char text[] = "local a = 0.25\nreturn function() return a end";
    if (luaL_loadstring(L, text) != LUA_OK)
        return false;
    const OrrLuaClosure *closure = lua_topointer(L, -1);
    const OrrLuaProto *proto = closure->proto;
    return closure->upvalue_count == 1 && is_in_heap(L, proto, sizeof *proto) &&
           proto->constant_count == 1 && proto->child_count == 1 && proto->local_count == 1 &&
           proto->code_count == 5 && is_in_heap(L, proto->constants, sizeof(OrrStackValue)) &&
           proto->constants->number == 0.25 && is_in_heap(L, proto->locals, 1) &&
           proto->locals->start == 2 && orr_lua_line_of(proto, 3) == 2 &&
           proto->children[0]->first_line == 2 && is_in_heap(L, proto->source, 1) &&
           orr_lua_string_size(proto->source) == sizeof(OrrLuaString) + sizeof text &&
           is_in_heap(L, proto->upvalues, sizeof *proto->upvalues) && proto->upvalues->is_local &&
           is_in_heap(L, proto->upvalues->name, sizeof(OrrLuaString)) &&
           strcmp(orr_lua_string_text(proto->upvalues->name), "_ENV") == 0;
}

static bool check_collector(lua_State *L) {
    const OrrLuaGlobal *global = orr_lua_thread(L)->global;
    void *user;
    lua_getallocf(L, &user);
    lua_pushliteral(L, "__call");
    if (!is_in_heap(L, global, sizeof *global) || global->user != user || global->main != L ||
        global->event_names[ORR_LUA_CALL_EVENT] != lua_topointer(L, -1))
        return false;
    lua_gc(L, LUA_GCCOLLECT);
    lua_newuserdatauv(L, 0, 0);
    const OrrLuaObject *newest = orr_stack_top(L)[-1].pointer;
    return global->objects == newest && newest->color == global->white &&
           global->white & ORR_LUA_WHITES && global->phase == ORR_LUA_PAUSE;
}

bool orr_layout_check(lua_State *L, OrrArena *heap) {
    lua_pushlightuserdata(L, heap);
    lua_setfield(L, LUA_REGISTRYINDEX, HEAP_KEY);
    int top = lua_gettop(L);
    lua_gc(L, LUA_GCSTOP);
    bool ok = check_stack(L) && check_table(L) && check_function(L) && check_collector(L);
    lua_gc(L, LUA_GCRESTART);
    lua_settop(L, top);
    return ok;
}
