/* Coroutines, with the engine always knowing which thread is running. */
#include "script/sandbox/library.h"
#include "script/vm/guard.h"
#include "script/vm/memory.h"
#include "script/vm/stage_state.h"

/* Lua forgets how deep the C stack is at each close, so nested ones get this much of it. */
enum { CLOSE_STACK_BYTES = 256 * 1024 };

static lua_State *check_thread(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTHREAD);
    return lua_tothread(L, 1);
}

/* Returns what `leave` needs. */
static int enter(OrrScripts *scripts, lua_State *thread) {
    int outer = scripts->guard.coroutine_depth;
    scripts->guard.coroutine_depth = scripts->depth;
    orr_guard_switch(scripts, thread);
    return outer;
}

static void leave(OrrScripts *scripts, lua_State *L, int outer) {
    orr_guard_switch(scripts, L);
    scripts->guard.coroutine_depth = outer;
}

static bool has_failed(lua_State *thread) {
    return lua_status(thread) > LUA_YIELD;
}

/* A reload puts back whatever a trial changes, which it could not do for a coroutine. */
static void check_not_on_trial(lua_State *L, lua_State *thread) {
    uint64_t trial = orr_stage(orr_vm(L))->trial_serial;
    if (trial && (*orr_thread_marks(thread) & ~ORR_MARKS) <= trial)
        luaL_error(L, "a reload cannot try an Init that runs a coroutine of the running scene; "
                      "restart the scene to use it");
}

static int refuse(lua_State *L, const char *message) {
    lua_pushstring(L, message);
    return -1;
}

/* Moves `count` arguments to the thread and resumes it. Returns how many results it moved back, or
 * -1 with an error pushed. */
static int transfer(lua_State *L, lua_State *thread, int count) {
    OrrScripts *scripts = orr_vm(L);
    orr_guard_poll(L);
    if (*orr_thread_marks(thread) & ORR_MARK_TASK)
        return refuse(L, "cannot resume a task: the engine does, when its Wait is over");
    check_not_on_trial(L, thread);
    if (!lua_checkstack(thread, count))
        return refuse(L, "too many arguments to resume");
    lua_xmove(L, thread, count);
    int outer = enter(scripts, thread);
    int status = lua_resume(thread, L, count, &count);
    leave(scripts, L, outer);
    if (status > LUA_YIELD) {
        lua_xmove(thread, L, 1);
        if (orr_guard_check_time(thread)) {
            *orr_thread_marks(thread) |= has_failed(thread) ? ORR_MARK_STOPPED : 0;
            orr_guard_raise(L);
        }
        return -1;
    }
    if (!lua_checkstack(L, count + 1)) {
        lua_pop(thread, count);
        return refuse(L, "too many results to resume");
    }
    lua_xmove(thread, L, count);
    return count;
}

/* The one function for this that every release has. 5.4.5 alone reads a second argument. */
static int reset_thread(lua_State *thread, lua_State *from) {
    void (*volatile reset)(void) = (void (*)(void))lua_resetthread;
    return ((int (*)(lua_State *, lua_State *))reset)(thread, from);
}

/* Closes the thread's variables. Returns the status, with the error pushed unless that is OK. */
static int close_variables(lua_State *L, lua_State *thread) {
    OrrScripts *scripts = orr_vm(L);
    if (*orr_thread_marks(thread) & ORR_MARK_STOPPED) { /* It died in the hook, so it has none. */
        lua_pushliteral(L, "the coroutine was stopped at a limit, so its variables stay open");
        return LUA_ERRRUN;
    }
    uintptr_t here = (uintptr_t)__builtin_frame_address(0), first = scripts->guard.first_close;
    if (first && first - here > CLOSE_STACK_BYTES)
        luaL_error(L, "C stack overflow");
    scripts->guard.first_close = first ? first : here;
    int outer = enter(scripts, thread);
    int status = reset_thread(thread, L);
    leave(scripts, L, outer);
    scripts->guard.first_close = first;
    if (status != LUA_OK)
        lua_xmove(thread, L, 1);
    orr_guard_poll(L);
    return status;
}

static int resume(lua_State *L) {
    int count = transfer(L, check_thread(L), lua_gettop(L) - 1);
    lua_pushboolean(L, count >= 0);
    lua_replace(L, 1);
    return lua_gettop(L);
}

static int resume_wrapped(lua_State *L) {
    lua_State *thread = lua_tothread(L, lua_upvalueindex(1));
    int count = transfer(L, thread, lua_gettop(L));
    if (count >= 0)
        return count;
    int status = LUA_ERRRUN;
    if (has_failed(thread) && !(*orr_thread_marks(thread) & ORR_MARK_STOPPED))
        status = close_variables(L, thread);
    if (status != LUA_ERRMEM && lua_type(L, -1) == LUA_TSTRING) {
        luaL_where(L, 1);
        lua_insert(L, -2);
        lua_concat(L, 2);
    }
    return lua_error(L);
}

static int wrap(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_State *thread = lua_newthread(L);
    lua_pushvalue(L, 1);
    lua_xmove(L, thread, 1);
    lua_pushcclosure(L, resume_wrapped, 1);
    return 1;
}

static int close_coroutine(lua_State *L) {
    lua_State *thread = check_thread(L);
    lua_Debug frame;
    orr_guard_poll(L);
    if (*orr_thread_marks(thread) & ORR_MARK_TASK)
        return luaL_error(L, "cannot close a task: use the Cancel of what StartTask returned");
    if (lua_status(thread) == LUA_OK && lua_getstack(thread, 0, &frame))
        return luaL_error(L, "cannot close a %s coroutine", thread == L ? "running" : "normal");
    check_not_on_trial(L, thread);
    lua_settop(L, 1);
    lua_pushboolean(L, close_variables(L, thread) == LUA_OK);
    lua_replace(L, 1);
    return lua_gettop(L);
}

/* A call from the engine, as through Send, runs on its caller's coroutine. The callee must not get
 * hold of that, and cannot yield it, so it is told that it runs on the main thread. */
static int running(lua_State *L) {
    OrrScripts *scripts = orr_vm(L);
    bool is_task = L == scripts->task_thread;
    if (is_task)
        *orr_thread_marks(L) |= ORR_MARK_TASK;
    if (is_task || scripts->guard.coroutine_depth == scripts->depth) {
        lua_pushboolean(L, lua_pushthread(L));
    } else {
        lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
        lua_pushboolean(L, true);
    }
    return 2;
}

static int yield_all(lua_State *L) {
    return lua_yield(L, lua_gettop(L));
}

static int finish_yield(lua_State *L, int status, ORR_UNUSED lua_KContext context) {
    return status > LUA_YIELD ? lua_error(L) : lua_gettop(L);
}

/* Before Lua 5.4.8, closing a coroutine that waits inside xpcall takes whatever has overwritten the
 * handler for the handler. Waiting inside a protected call that has none leaves nothing to find. */
static int yield(lua_State *L) {
    orr_guard_poll(L);
    if (!(*orr_thread_marks(L) & ORR_MARK_USED_XPCALL) || !lua_isyieldable(L))
        return yield_all(L);
    lua_pushcfunction(L, yield_all);
    lua_insert(L, 1);
    return finish_yield(L, lua_pcallk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, 0, finish_yield), 0);
}

const luaL_Reg orr_library_coroutine[] = {{"close", close_coroutine}, {"resume", resume},
                                          {"running", running},       {"wrap", wrap},
                                          {"yield", yield},           {NULL, NULL}};
