/* Private to script/. Lua 5.4's internal structs, as far as the sandbox reads them.
 *
 * They are the same from 5.4.3 on, but no header promises that, and the library that is loaded need
 * not be the one that was built against. So nothing here or elsewhere asks for the release at
 * compile time, and orr_layout_check tests the running library before any script starts. */
#pragma once
#include "core/arena.h"
#include "script/lua54/stack.h"

/* Bits of an object's `color`. With neither a white nor the black, it is gray. */
enum { ORR_LUA_AGE = 7, ORR_LUA_WHITES = 3 << 3, ORR_LUA_BLACK = 1 << 5 };
/* Phases of the collector. Those up to the atomic one mark. */
enum { ORR_LUA_ATOMIC = 2, ORR_LUA_PAUSE = 8 };
enum { ORR_LUA_NEWINDEX_EVENT = 1, ORR_LUA_CALL_EVENT = 23, ORR_LUA_EVENTS = 25 };

typedef struct OrrLuaObject {
    struct OrrLuaObject *next;
    uint8_t tag, color;
} OrrLuaObject;

typedef struct OrrLuaString {
    OrrLuaObject *next;
    uint8_t tag, color, extra, short_length;
    unsigned hash;
    size_t long_length;
} OrrLuaString;

typedef struct OrrLuaNode {
    OrrRawValue value;
    uint8_t tag, key_tag;
    int next;
    OrrRawValue key;
} OrrLuaNode;

typedef struct OrrLuaTable {
    OrrLuaObject *next;
    uint8_t tag, color, flags, log_node_count;
    unsigned array_limit;
    OrrStackValue *array;
    OrrLuaNode *nodes, *last_free; /* The second is NULL if there is no hash part. */
    struct OrrLuaTable *metatable;
    void *next_gray;
} OrrLuaTable;

typedef struct OrrLuaProto {
    OrrLuaObject *next;
    uint8_t tag, color, parameter_count, has_varargs, register_count;
    int upvalue_count, constant_count, code_count, line_step_count, child_count, local_count,
        line_mark_count, first_line, last_line;
    OrrStackValue *constants;
    uint32_t *code;
    struct OrrLuaProto **children;
    struct {
        OrrLuaString *name;
        uint8_t is_local, index; /* A register of the enclosing function, or else its upvalue. */
    } * upvalues;
    int8_t *line_steps; /* From the instruction before; INT8_MIN where there is a mark instead. */
    struct {
        int at, line;
    } * line_marks;
    struct {
        void *name;
        int start, end;
    } * locals;
    OrrLuaString *source;
} OrrLuaProto;

typedef struct OrrLuaUpvalue {
    OrrLuaObject *next;
    uint8_t tag, color;
    OrrStackValue *value;
} OrrLuaUpvalue;

typedef struct OrrLuaClosure {
    OrrLuaObject *next;
    uint8_t tag, color, upvalue_count;
    void *next_gray;
    OrrLuaProto *proto;
    OrrLuaUpvalue *upvalues[]; /* NULL while the closure is being made. */
} OrrLuaClosure;

typedef struct OrrLuaFrame {
    OrrStackValue *function, *top;
    struct OrrLuaFrame *caller, *callee; /* The outermost, which has no caller, is no call. */
    const uint32_t *next_instruction;    /* Of a Lua function. */
    void *rest[3];
} OrrLuaFrame;

typedef struct OrrLuaGlobal {
    lua_Alloc allocate;
    void *user, *counts[6];
    OrrStackValue registry, nil;
    unsigned seed;
    uint8_t white, phase, settings[9];
    OrrLuaObject *objects, **sweep, *finalizable;
    void *gray, *gray_again, *other_lists[14];
    lua_State *main;
    void *memory_message;
    const void *volatile event_names[ORR_LUA_EVENTS];
} OrrLuaGlobal;

typedef struct OrrLuaThread {
    OrrLuaObject *next;
    uint8_t tag, color, status, allows_hooks;
    OrrStackValue *top;
    OrrLuaGlobal *global;
    OrrLuaFrame *frame;
    OrrStackValue *stack_end, *stack;
} OrrLuaThread;

/* Whether the library is laid out as this file and script/lua54/stack.h say. It needs a new state,
 * and the arena that it allocates from. */
bool orr_layout_check(lua_State *L, OrrArena *heap);

static inline OrrLuaThread *orr_lua_thread(lua_State *L) {
    return (OrrLuaThread *)L;
}

/* The running C function's first argument, or the top if it has none. */
static inline OrrStackValue *orr_lua_arguments(lua_State *L) {
    return orr_lua_thread(L)->frame->function + 1;
}

static inline OrrLuaTable *orr_lua_table(lua_State *L, int index) {
    return (OrrLuaTable *)lua_topointer(L, index);
}

static inline size_t orr_lua_node_count(const OrrLuaTable *table) {
    return table->last_free ? (size_t)1 << table->log_node_count : 0;
}

static inline size_t orr_lua_string_size(const OrrLuaString *string) {
    bool is_short = string->tag == LUA_TSTRING;
    return sizeof *string + 1 + (is_short ? string->short_length : string->long_length);
}

static inline const char *orr_lua_string_text(const OrrLuaString *string) {
    return (const char *)(string + 1);
}

/* NULL unless the value is a function written in Lua. */
static inline OrrLuaProto *orr_lua_proto(lua_State *L, int index) {
    return lua_isfunction(L, index) && !lua_iscfunction(L, index)
               ? ((const OrrLuaClosure *)lua_topointer(L, index))->proto
               : NULL;
}

/* An object that the state holds elsewhere too. The stack must have room. */
static inline void orr_lua_push_object(lua_State *L, void *object, uint8_t tag) {
    *orr_lua_thread(L)->top++ = (OrrStackValue){.pointer = object, .tag = tag};
}

size_t orr_lua_array_size(const OrrLuaTable *table);
/* The memory of its array and its hash part, however little they hold. */
size_t orr_lua_table_room(const OrrLuaTable *table);

/* Pushes a table with the same bytes in its parts, and no metatable; or else nothing, and is false.
 */
bool orr_lua_push_clone(lua_State *L, const OrrLuaTable *table);

/* Goes from a frame that lua_getstack gave to its caller's, in one step. False if it has none. */
bool orr_lua_step_out(lua_Debug *frame);

/* As lua_getinfo with "Sl", but it also works in the allocator, while the stack is being moved. */
void orr_lua_frame_place(lua_State *L, lua_Debug *frame);

/* A thread's stack is there to be read unless it is being moved, which from 5.4.5 on leaves offsets
 * in place of pointers. This gives the pointer in either case. */
static inline OrrStackValue *orr_lua_stack_pointer(const OrrLuaThread *thread,
                                                   OrrStackValue *pointer) {
    uintptr_t offset = (uintptr_t)pointer;
    return offset < (uintptr_t)thread->stack ? thread->stack + offset / sizeof *pointer : pointer;
}

int orr_lua_line_of(const OrrLuaProto *proto, int instruction);
