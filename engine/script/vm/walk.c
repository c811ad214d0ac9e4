#include "script/vm/walk.h"

#include <string.h>

enum { GRAIN = 16, OBJECT_BYTES = 48, THREAD_BYTES = 160, BATCH = 32 };

OrrWalk orr_walk_begin(lua_State *L, bool (*visit)(OrrWalk *walk), void *user) {
    OrrWalk walk = {.L = L, .visit = visit, .user = user};
    luaL_checkstack(L, 32, NULL);
    walk.seen_count = orr_vm(L)->heap.blocks.used / GRAIN;
    size_t size = (walk.seen_count / 64 + 1) * sizeof *walk.seen;
    walk.seen = memset(lua_newuserdatauv(L, size, 0), 0, size);
    lua_newtable(L);
    walk.pending = lua_gettop(L);
    return walk;
}

static size_t grain_of(const OrrWalk *walk, const void *address) {
    return (size_t)((uintptr_t)address - (uintptr_t)orr_vm(walk->L)->heap.blocks.base) / GRAIN;
}

static bool is_seen(const OrrWalk *walk, size_t grain) {
    return grain >= walk->seen_count || walk->seen[grain / 64] >> grain % 64 & 1;
}

/* True the first time for each address in the heap. */
static bool mark_address(OrrWalk *walk, const void *address) {
    size_t grain = grain_of(walk, address);
    if (is_seen(walk, grain))
        return false;
    walk->seen[grain / 64] |= (uint64_t)1 << grain % 64;
    return true;
}

/* Unlike lua_topointer, it does not wait for a userdata's memory. */
static const void *address_at(const OrrWalk *walk, int index) {
    lua_pushvalue(walk->L, index);
    const OrrStackValue *value = --orr_lua_thread(walk->L)->top;
    return value->tag & ORR_TAG_OBJECT ? value->pointer : NULL;
}

static bool mark(OrrWalk *walk, int index) {
    return mark_address(walk, address_at(walk, index));
}

bool orr_walk_has_reached(const OrrWalk *walk, int index) {
    return is_seen(walk, grain_of(walk, address_at(walk, index)));
}

void orr_walk_exclude(OrrWalk *walk, int index) {
    mark(walk, index);
}

void orr_walk_reach(OrrWalk *walk, int index) {
    int type = lua_type(walk->L, index);
    if (type < LUA_TSTRING || !mark(walk, index))
        return;
    walk->bytes += OBJECT_BYTES + (type == LUA_TSTRING ? lua_rawlen(walk->L, index) : 0);
    if (type != LUA_TSTRING) {
        lua_pushvalue(walk->L, index);
        lua_rawseti(walk->L, walk->pending, ++walk->pending_count);
    }
}

static bool reach_top(ORR_UNUSED lua_State *L, void *walk) {
    orr_walk_reach(walk, -1);
    return false;
}

static void each_in_frame(lua_State *L, lua_State *thread, const lua_Debug *frame, int step,
                          bool (*each)(lua_State *L, void *user), void *user) {
    /* A thread that died for want of memory may have a half-made closure or thread in a temporary.
     * Those of a running thread are the engine's, or end with the call. */
    bool skips_temporaries =
        lua_status(thread) == LUA_ERRMEM || thread == L || thread == orr_vm(L)->main;
    const char *name;
    for (int i = step; (name = lua_getlocal(thread, frame, i)); i += step) {
        if (skips_temporaries && name[0] == '(') {
            lua_pop(thread, 1);
            continue;
        }
        lua_xmove(thread, L, 1);
        if (each(L, user)) {
            lua_xmove(L, thread, 1);
            lua_setlocal(thread, frame, i);
        } else {
            lua_pop(L, 1);
        }
    }
}

static void each_in_thread(lua_State *L, lua_State *thread, bool (*each)(lua_State *L, void *user),
                           void *user) {
    lua_Debug frame;
    if (!lua_checkstack(thread, 2))
        return;
    bool has_frames = lua_getstack(thread, 0, &frame);
    for (bool more = has_frames; more; more = orr_lua_step_out(&frame)) {
        each_in_frame(L, thread, &frame, 1, each, user);
        each_in_frame(L, thread, &frame, -1, each, user); /* Its varargs. */
        lua_getinfo(thread, "f", &frame);
        lua_xmove(thread, L, 1);
        each(L, user); /* A running function cannot be exchanged. */
        lua_pop(L, 1);
    }
    if (!has_frames && lua_gettop(thread) == 1) { /* It has not started: this is its function. */
        lua_xmove(thread, L, 1);
        each(L, user);
        lua_xmove(L, thread, 1);
    }
}

void orr_walk_locals(lua_State *L, lua_State *thread, bool (*each)(lua_State *L, void *user),
                     void *user) {
    if (thread != L && thread != orr_vm(L)->main)
        each_in_thread(L, thread, each, user);
}

void orr_walk_reach_running(OrrWalk *walk) {
    each_in_thread(walk->L, walk->L, reach_top, walk);
    each_in_thread(walk->L, orr_vm(walk->L)->main, reach_top, walk);
}

/* Lua's parser limits how deeply functions nest. */
static void weigh_code(OrrWalk *walk, const OrrLuaProto *proto) { /* NOLINT(misc-no-recursion) */
    if (!mark_address(walk, proto))
        return;
    walk->bytes += sizeof *proto + (size_t)proto->code_count * (sizeof *proto->code + 1) +
                   (size_t)proto->constant_count * sizeof *proto->constants +
                   (size_t)proto->local_count * sizeof *proto->locals;
    for (int i = 0; i < proto->constant_count; i++) {
        const OrrStackValue *constant = &proto->constants[i];
        if (constant->tag & ORR_TAG_OBJECT && mark_address(walk, constant->pointer))
            walk->bytes += orr_lua_string_size(constant->pointer);
    }
    if (mark_address(walk, proto->source)) /* For `load`, that is the whole text by default. */
        walk->bytes += orr_lua_string_size(proto->source);
    for (int i = 0; i < proto->child_count; i++)
        weigh_code(walk, proto->children[i]);
}

static void reach_from_function(OrrWalk *walk, int function) {
    lua_State *L = walk->L;
    const OrrLuaClosure *closure = lua_iscfunction(L, function) ? NULL : lua_topointer(L, function);
    if (closure && closure->upvalue_count && !closure->upvalues[closure->upvalue_count - 1])
        return; /* The compiler is still at work on it. */
    if (closure && walk->is_thorough)
        weigh_code(walk, closure->proto);
    /* What a C function holds is the engine's, a wrapped coroutine aside. */
    for (int i = 1; lua_getupvalue(L, function, i); i++, lua_pop(L, 1))
        if (closure || walk->is_thorough || lua_isthread(L, -1) || lua_type(L, -1) == LUA_TSTRING)
            orr_walk_reach(walk, -1);
}

static size_t thread_size(const OrrLuaThread *thread) {
    size_t size =
        THREAD_BYTES + (size_t)(thread->stack_end - thread->stack) * sizeof(OrrStackValue);
    for (const OrrLuaFrame *frame = thread->frame; frame; frame = frame->caller)
        size += sizeof *frame;
    return size;
}

static void reach_from_top(OrrWalk *walk) {
    lua_State *L = walk->L;
    int value = lua_gettop(L);
    switch (lua_type(L, value)) {
    case LUA_TTABLE:
        walk->bytes += orr_lua_table_room(orr_lua_table(L, value));
        for (lua_pushnil(L); lua_next(L, value); lua_pop(L, 1)) {
            orr_walk_reach(walk, value + 1);
            orr_walk_reach(walk, value + 2);
        }
        if (lua_getmetatable(L, value))
            orr_walk_reach(walk, -1);
        break;
    case LUA_TFUNCTION:
        reach_from_function(walk, value);
        break;
    case LUA_TUSERDATA:
        walk->bytes += lua_rawlen(L, value);
        for (int i = 1; lua_getiuservalue(L, value, i) != LUA_TNONE; i++, lua_pop(L, 1))
            orr_walk_reach(walk, -1);
        break;
    case LUA_TTHREAD:
        walk->bytes += thread_size(orr_lua_thread(lua_tothread(L, value)));
        orr_walk_locals(L, lua_tothread(L, value), reach_top, walk);
        break;
    default:
        break;
    }
    lua_settop(L, value);
}

/* A walk mostly waits for memory, so it asks for that of many objects at once. */
static void push_batch(OrrWalk *walk) {
    int count = (int)ORR_MIN(walk->pending_count, BATCH);
    for (int i = count; i-- > 0;) {
        lua_rawgeti(walk->L, walk->pending, walk->pending_count - i);
        __builtin_prefetch(orr_stack_top(walk->L)[-1].pointer);
        __builtin_prefetch((const char *)orr_stack_top(walk->L)[-1].pointer + 48);
    }
    walk->pending_count -= count;
    for (const OrrStackValue *top = orr_stack_top(walk->L), *at = top - count; at < top; at++) {
        const OrrLuaTable *table = at->pointer;
        if (at->tag != ORR_TAG_TABLE)
            continue;
        __builtin_prefetch(table->array);
        for (size_t i = 0; i < ORR_MIN(orr_lua_node_count(table), 8); i += 2)
            __builtin_prefetch(table->nodes + i);
    }
}

void orr_walk_from(OrrWalk *walk) {
    lua_State *L = walk->L;
    luaL_checkstack(L, BATCH + 32, NULL);
    mark(walk, -1);
    for (int below = lua_gettop(L) - 1; lua_gettop(L) > below;) {
        if (lua_type(L, -1) > LUA_TSTRING && (!walk->visit || walk->visit(walk)))
            reach_from_top(walk);
        lua_pop(L, 1);
        if (lua_gettop(L) == below)
            push_batch(walk);
    }
}

void orr_walk_from_unseen(OrrWalk *walk) {
    if (lua_type(walk->L, -1) > LUA_TSTRING && mark(walk, -1))
        orr_walk_from(walk);
    else
        lua_pop(walk->L, 1);
}
