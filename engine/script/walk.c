#include "script/walk.h"

#include <string.h>

enum { GRAIN = 16, ENTRY_BYTES = 24, OBJECT_BYTES = 48, THREAD_BYTES = 1024, DEEPEST_FRAME = 2000 };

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

/* True the first time for each value that lives in the heap. */
static bool mark(OrrWalk *walk, int index) {
    const uint8_t *address = lua_topointer(walk->L, index);
    size_t grain =
        (size_t)((uintptr_t)address - (uintptr_t)orr_vm(walk->L)->heap.blocks.base) / GRAIN;
    if (grain >= walk->seen_count || walk->seen[grain / 64] >> grain % 64 & 1)
        return false;
    walk->seen[grain / 64] |= (uint64_t)1 << grain % 64;
    return true;
}

void orr_walk_exclude(OrrWalk *walk, int index) {
    mark(walk, index);
}

void orr_walk_reach(OrrWalk *walk, int index) {
    int type = lua_type(walk->L, index);
    if (type < LUA_TSTRING || !mark(walk, index))
        return;
    walk->bytes += OBJECT_BYTES + (type == LUA_TTABLE ? 0 : lua_rawlen(walk->L, index));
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
     */
    bool is_starved = lua_status(thread) == LUA_ERRMEM;
    const char *name;
    for (int i = step; (name = lua_getlocal(thread, frame, i)); i += step) {
        if (is_starved && name[0] == '(') {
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

void orr_walk_locals(lua_State *L, lua_State *thread, bool (*each)(lua_State *L, void *user),
                     void *user) {
    lua_Debug frame;
    int level = 0;
    if (thread == L || thread == orr_vm(L)->main || !lua_checkstack(thread, 2))
        return;
    for (; level < DEEPEST_FRAME && lua_getstack(thread, level, &frame); level++) {
        each_in_frame(L, thread, &frame, 1, each, user);
        each_in_frame(L, thread, &frame, -1, each, user); /* Its varargs. */
        lua_getinfo(thread, "f", &frame);
        lua_xmove(thread, L, 1);
        each(L, user); /* A running function cannot be exchanged. */
        lua_pop(L, 1);
    }
    if (level == 0 && lua_gettop(thread) == 1) { /* It has not started: this is its function. */
        lua_xmove(thread, L, 1);
        each(L, user);
        lua_xmove(L, thread, 1);
    }
}

static void reach_from_top(OrrWalk *walk) {
    lua_State *L = walk->L;
    int value = lua_gettop(L);
    switch (lua_type(L, value)) {
    case LUA_TTABLE:
        for (lua_pushnil(L); lua_next(L, value); lua_pop(L, 1)) {
            walk->bytes += ENTRY_BYTES;
            orr_walk_reach(walk, value + 1);
            orr_walk_reach(walk, value + 2);
        }
        if (lua_getmetatable(L, value))
            orr_walk_reach(walk, -1);
        break;
    case LUA_TFUNCTION: /* What a C function holds is the engine's, a wrapped coroutine aside. */
        for (int i = 1; lua_getupvalue(L, value, i); i++, lua_pop(L, 1))
            if (!lua_iscfunction(L, value) || lua_isthread(L, -1) || lua_type(L, -1) == LUA_TSTRING)
                orr_walk_reach(walk, -1);
        break;
    case LUA_TUSERDATA:
        for (int i = 1; lua_getiuservalue(L, value, i) != LUA_TNONE; i++, lua_pop(L, 1))
            orr_walk_reach(walk, -1);
        break;
    case LUA_TTHREAD:
        walk->bytes += THREAD_BYTES;
        orr_walk_locals(L, lua_tothread(L, value), reach_top, walk);
        break;
    default:
        break;
    }
    lua_settop(L, value);
}

void orr_walk_from(OrrWalk *walk) {
    lua_State *L = walk->L;
    mark(walk, -1);
    for (;;) {
        if (lua_type(L, -1) > LUA_TSTRING && (!walk->visit || walk->visit(walk)))
            reach_from_top(walk);
        lua_pop(L, 1);
        if (!walk->pending_count)
            return;
        lua_rawgeti(L, walk->pending, walk->pending_count--);
    }
}

void orr_walk_from_unseen(OrrWalk *walk) {
    if (lua_type(walk->L, -1) > LUA_TSTRING && mark(walk, -1))
        orr_walk_from(walk);
    else
        lua_pop(walk->L, 1);
}
