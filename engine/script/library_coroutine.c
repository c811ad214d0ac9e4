/* Coroutines, with the engine always knowing which thread is running. */
#include "script/guard.h"
#include "script/library.h"

/* Moves `count` arguments to the thread and resumes it. Returns how many results it moved back, or
 * -1 with an error pushed. */
static int transfer(lua_State *L, lua_State *thread, int count) {
    OrrScripts *scripts = orr_vm(L);
    if (!lua_checkstack(thread, count)) {
        lua_pushliteral(L, "too many arguments to resume");
        return -1;
    }
    lua_xmove(L, thread, count);
    orr_guard_switch(scripts, thread);
    int status = lua_resume(thread, L, count, &count);
    orr_guard_switch(scripts, L);
    if (status > LUA_YIELD) {
        lua_xmove(thread, L, 1);
        return -1;
    }
    if (!lua_checkstack(L, count + 1)) {
        lua_pop(thread, count);
        lua_pushliteral(L, "too many results to resume");
        return -1;
    }
    lua_xmove(thread, L, count);
    return count;
}

static int resume(lua_State *L) {
    luaL_argexpected(L, lua_isthread(L, 1), 1, "coroutine");
    int count = transfer(L, lua_tothread(L, 1), lua_gettop(L) - 1);
    lua_pushboolean(L, count >= 0);
    lua_replace(L, 1);
    return lua_gettop(L);
}

static int resume_wrapped(lua_State *L) {
    int count = transfer(L, lua_tothread(L, lua_upvalueindex(1)), lua_gettop(L));
    return count >= 0 ? count : lua_error(L);
}

static int wrap(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_State *thread = lua_newthread(L);
    lua_pushvalue(L, 1);
    lua_xmove(L, thread, 1);
    lua_pushcclosure(L, resume_wrapped, 1);
    return 1;
}

const luaL_Reg orr_library_coroutine[] = {{"resume", resume}, {"wrap", wrap}, {NULL, NULL}};
