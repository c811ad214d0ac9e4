#include "script/vm/invoke.h"
#include "script/profiler.h"
#include "script/vm/memory.h"
#include "script/vm/stage_state.h"

#include <string.h>

enum { TRACEBACK_LEVELS = 14 };

/* Whether a message starts "name:12:". */
static bool has_place(const char *message) {
    const char *colon = orr_message_find_place(message);
    return colon && colon - message <= LUA_IDSIZE;
}

/* Replaces the error on top by text. Its __tostring is script code, and may fail in turn. */
static void make_text(lua_State *L) {
    if (lua_isstring(L, -1)) {
        lua_tostring(L, -1);
        return;
    }
    int error = lua_gettop(L);
    if (!orr_guard_is_stopping(orr_vm(L)) &&
        luaL_getmetafield(L, error, "__tostring") != LUA_TNIL) {
        lua_pushvalue(L, error);
        lua_pcall(L, 1, 1, 0);
    } else if (lua_istable(L, error)) {
        orr_vm_get_inherited(L, error, "message");
    }
    if (lua_type(L, -1) != LUA_TSTRING) {
        OrrError err;
        orr_error_set(&err, ORR_ERROR_SCRIPT, "error() was called with ");
        orr_vm(L)->hooks.describe_value(L, error, &err);
        lua_pushstring(L, err.message);
    }
    lua_replace(L, error);
    lua_settop(L, error);
}

static void add_traceback(OrrScripts *scripts, lua_State *thread, OrrText *text) {
    lua_Debug frame, caller;
    int invocation = scripts->depth - 1;
    for (int level = 0, shown = 0; lua_getstack(thread, level, &frame); level++) {
        if (shown == TRACEBACK_LEVELS || level == 4 * TRACEBACK_LEVELS) {
            orr_text_put(text, "\n\t...");
            break;
        }
        lua_getinfo(thread, "Slnt", &frame);
        if (frame.currentline <= 0)
            continue;
        if (shown++ == 0)
            orr_text_put(text, "\nstack traceback:");
        orr_text_printf(text, "\n\t%s:%d: in ", frame.short_src, frame.currentline);
        /* A function that the engine called has no name in Lua's eyes. */
        bool from_c = !lua_getstack(thread, level + 1, &caller) ||
                      (lua_getinfo(thread, "Sn", &caller) && caller.what[0] == 'C' &&
                       !(caller.name && strstr(caller.name, "pcall")));
        const char *what =
            from_c && invocation >= 0 ? scripts->invocations[invocation--].what : NULL;
        if (frame.name)
            orr_text_printf(text, "function '%.80s'", frame.name);
        else if (frame.what[0] == 'm')
            orr_text_put(text, "the top level");
        else if (what && !frame.istailcall)
            orr_text_printf(text, strchr(what, ' ') ? "%.80s" : "function '%.80s'", what);
        else
            orr_text_printf(text, "the function at line %d", frame.linedefined);
    }
}

static void explain(lua_State *L, lua_State *thread) {
    orr_guard_check_time(thread); /* The error may be the end of a cycle of __call. */
    make_text(L);
    orr_guard_check_time(thread); /* So may its __tostring have been. */
    const char *message = lua_tostring(L, -1);
    if (strstr(message, "\nstack traceback:"))
        return; /* It comes from a nested call, whose traceback includes ours. */

    OrrError hint = {0};
    if (!orr_guard_is_stopping(orr_vm(L)))
        orr_vm(L)->hooks.hint_for_error(L, thread, message, &hint);
    OrrScripts *scripts = orr_vm(L);
    OrrText *text = &scripts->text;
    orr_text_clear(text);
    char place[LUA_IDSIZE + 16];
    if (!has_place(message) && orr_vm_place(thread, place, sizeof place))
        orr_text_put(text, place);
    size_t length = lua_rawlen(L, -1), most = sizeof hint.message;
    /* Recursion through coroutine.wrap repeats the place so often that the cause would be cut. */
    for (size_t word = strcspn(message, " ") + 1;
         length > most && 2 * word < length && !memcmp(message, message + word, word);
         length -= word)
        message += word;
    orr_text_add(text, message, ORR_MIN(length, most));
    orr_text_printf(text, "%s%s", length > most ? "..." : "", hint.message);
    add_traceback(scripts, thread, text);
    lua_pushlstring(L, text->data, text->length);
    lua_remove(L, -2);
}

int orr_invoke_explain(lua_State *L) {
    explain(L, L);
    return 1;
}

int orr_invoke_explain_other(lua_State *L) {
    lua_pushvalue(L, 1);
    explain(L, lua_tothread(L, 2));
    return 1;
}

static int explain_refusal(lua_State *L) {
    lua_pushfstring(L, "calls between scripts are nested too deeply: the limit is %d",
                    ORR_MAX_INVOCATIONS);
    return orr_invoke_explain(L);
}

/* Like any other way for an invocation to fail, it never raises: its caller has work to finish. */
bool orr_invoke_refuse(lua_State *L) {
    orr_vm(L)->overflows++;
    lua_pushcfunction(L, explain_refusal);
    lua_pcall(L, 0, 1, 0);
    return false;
}

bool orr_invoke_leave_slowly(lua_State *L, int status, int base) {
    OrrScripts *scripts = orr_vm(L);
    OrrGuard *guard = &scripts->guard;
    if (status > LUA_YIELD) /* Not every error passes through `explain`. */
        orr_guard_check_time(L);
    /* Memory is judged while the call still counts as running, in case it is the culprit. */
    if (guard->is_over_memory)
        orr_guard_handle_interrupt(L);
    if (guard->stopped) { /* It may have caught its error and ended without another instruction. */
        const char *error =
            status > LUA_YIELD && lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "";
        if (strncmp(error, guard->reason, strlen(guard->reason)) != 0) {
            lua_settop(L, base + 1);
            orr_vm_replace_error(L, guard->reason);
        }
        status = LUA_ERRRUN;
    } else if (status == LUA_ERRMEM) {
        orr_memory_explain(L);
    }
    if (guard->stopped == scripts->depth)
        orr_guard_end_stop(scripts);
    if (--scripts->depth == 0 && guard->is_interrupt_pending)
        orr_guard_handle_interrupt(L);
    return status <= LUA_YIELD;
}

bool orr_invoke(lua_State *L, OrrInvocation call, int arg_count, int result_count) {
    int handler = lua_gettop(L) - arg_count;
    lua_pushcfunction(L, orr_invoke_explain);
    lua_insert(L, handler);
    OrrAssetId caller = orr_costs_switch(orr_vm(L)->costs, call.actor.file);
    bool ok = orr_invoke_with(L, orr_vm(L), handler, handler, call, arg_count, result_count);
    orr_costs_switch(orr_vm(L)->costs, caller);
    lua_remove(L, handler);
    return ok;
}

OrrActor orr_invoke_actor(const OrrScripts *scripts) {
    return scripts->depth ? scripts->invocations[scripts->depth - 1].actor
                          : (OrrActor){.file = orr_stage(scripts)->scene};
}

int orr_invoke_answerable(const OrrScripts *scripts, int depth) {
    while (depth > 0 && scripts->invocations[depth].timing != ORR_OWN_TIME)
        depth--;
    return depth;
}

bool orr_invoke_take_error(lua_State *L, OrrError *err) {
    const char *message = lua_tostring(L, -1);
    orr_error_set(err, ORR_ERROR_SCRIPT, "%s", message ? message : "an error with no message");
    lua_pop(L, 1);
    return false;
}
