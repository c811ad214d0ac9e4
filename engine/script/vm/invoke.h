/* Private to script/. The one way from the engine into a script's code. */
#pragma once
#include "script/vm/guard.h"

#include <stdatomic.h>

/* Turns an error into "file:line: message", with a hint if there is one and a traceback. */
int orr_invoke_explain(lua_State *L);
/* The same for an error and the coroutine that it killed, whose stack is still there. */
int orr_invoke_explain_other(lua_State *L);

/* Pushes the error for calls that are nested too deeply, and is false. */
bool orr_invoke_refuse(lua_State *L);

/* Begins an invocation. False, with an error pushed, if calls are nested too deeply. */
static inline bool orr_invoke_enter(lua_State *L, OrrScripts *scripts, OrrInvocation call) {
    int depth = scripts->depth;
    if (ORR_UNLIKELY(depth == ORR_MAX_INVOCATIONS))
        return orr_invoke_refuse(L);
    /* Member by member: copied whole, it goes through the stack and stalls the update loop. */
    OrrInvocation *slot = &scripts->invocations[depth];
    slot->actor.entity = call.actor.entity;
    slot->actor.file = call.actor.file;
    slot->what = call.what;
    slot->timing = call.timing;
    slot->noticed = slot->refund = 0;
    atomic_signal_fence(memory_order_seq_cst); /* The alarm reads it as soon as it is counted. */
    scripts->depth = depth + 1;
    return true;
}

/* Ends an invocation that failed, or while the guard wants attention. Returns whether it succeeded;
 * if not, the stack is cut back to `base` and holds the explained error after that. */
bool orr_invoke_leave_slowly(lua_State *L, int status, int base);

static inline bool orr_invoke_leave(lua_State *L, OrrScripts *scripts, int status, int base) {
    if (ORR_UNLIKELY(status != LUA_OK || scripts->guard.is_interrupt_pending))
        return orr_invoke_leave_slowly(L, status, base);
    scripts->depth--;
    return true;
}

/* As lua_pcall, of the function just above `base`. `handler` is where orr_invoke_explain is. */
static inline bool orr_invoke_with(lua_State *L, OrrScripts *scripts, int handler, int base,
                                   OrrInvocation call, int arg_count, int result_count) {
    if (ORR_UNLIKELY(!orr_invoke_enter(L, scripts, call))) {
        lua_insert(L, base + 1);
        lua_settop(L, base + 1);
        return false;
    }
    return orr_invoke_leave(L, scripts, lua_pcall(L, arg_count, result_count, handler), base);
}

/* Calls the function below its arguments. On failure, the explained error takes their place. */
bool orr_invoke(lua_State *L, OrrInvocation call, int arg_count, int result_count);

/* Who is running; the scene script if nobody is. */
OrrActor orr_invoke_actor(const OrrScripts *scripts);

/* The depth of the innermost call, from `depth` outwards, whose failure is its own. */
int orr_invoke_answerable(const OrrScripts *scripts, int depth);

/* Pops an explained error into `err`, and is false. */
bool orr_invoke_take_error(lua_State *L, OrrError *err);
