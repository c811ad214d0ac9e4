/* Private to script/. The one way from the engine into a script's code. */
#pragma once
#include "script/vm.h"

/* Turns an error into "file:line: message", with a hint if there is one and a traceback. */
int orr_invoke_explain(lua_State *L);
/* The same for an error and the coroutine that it killed, whose stack is still there. */
int orr_invoke_explain_other(lua_State *L);

/* False, with an error pushed, if calls are nested too deeply. */
bool orr_invoke_refuse(lua_State *L);

static inline bool orr_invoke_enter(lua_State *L, OrrScripts *scripts, OrrActor actor,
                                    const char *what) {
    int depth = scripts->depth;
    if (ORR_UNLIKELY(depth == ORR_MAX_INVOCATIONS))
        return orr_invoke_refuse(L);
    scripts->invocations[depth] = (OrrInvocation){.actor = actor, .what = what};
    scripts->depth = depth + 1;
    return true;
}

static inline void orr_invoke_leave(OrrScripts *scripts) {
    scripts->depth--;
}

/* As lua_pcall. `handler` is where orr_invoke_explain is on the stack. */
static inline bool orr_invoke_with(lua_State *L, OrrScripts *scripts, int handler, OrrActor actor,
                                   const char *what, int arg_count, int result_count) {
    if (ORR_UNLIKELY(!orr_invoke_enter(L, scripts, actor, what))) {
        lua_insert(L, -arg_count - 2);
        lua_pop(L, arg_count + 1);
        return false;
    }
    int status = lua_pcall(L, arg_count, result_count, handler);
    orr_invoke_leave(scripts);
    return status == LUA_OK;
}

/* Calls the function below its arguments. On failure it leaves the explained error in their place.
 */
bool orr_invoke(lua_State *L, OrrActor actor, const char *what, int arg_count, int result_count);

/* Who is running; the scene script if nobody is. */
OrrActor orr_invoke_actor(const OrrScripts *scripts);

/* Pops an explained error into `err`, and is false. */
bool orr_invoke_take_error(lua_State *L, OrrError *err);
