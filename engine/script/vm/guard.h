/* Private to script/. Stops scripts that run too long or hold too much.
 *
 * A Lua hook costs two thirds again of a script's time, so none is set until something is wrong.
 * An alarm looks at the calls under way, and the allocator at the heap; either asks for attention,
 * which sets a hook on the running thread. The hook decides, outside any signal or allocation, who
 * is to be stopped. A stopped call raises again at every instruction, so nothing can catch it. */
#pragma once
#include "script/vm/vm.h"

#define ORR_CONSOLE_CHUNK "=console"

bool orr_guard_init(OrrScripts *scripts, OrrError *err);
void orr_guard_open(lua_State *L); /* Once Lua has started. */
/* Around each stretch of the engine's work that may call scripts. */
void orr_guard_begin(OrrScripts *scripts);
void orr_guard_end(OrrScripts *scripts);
/* Starts the count of what a frame's calls take together, and of what they print. */
void orr_guard_new_frame(OrrScripts *scripts);

/* Starts the clocks of the calls under way again, after long work that was the engine's own. */
void orr_guard_restart_deadline(OrrScripts *scripts);

/* Safe in a signal handler and in the allocator. */
void orr_guard_request_interrupt(OrrScripts *scripts);

/* Judges whatever asked for attention, and tells whether the running call has been stopped. */
bool orr_guard_handle_interrupt(lua_State *L);
int orr_guard_raise(lua_State *L);
/* Stops the invocation at `depth`, and with it those inside it. */
void orr_guard_stop(lua_State *L, int depth, const char *format, ...) ORR_PRINTF(3, 4);
/* Call as the outermost stopped invocation ends. */
void orr_guard_end_stop(OrrScripts *scripts);
/* Gives the stop that is under way another place. */
void orr_guard_move_stop(OrrScripts *scripts, const char *file, int line);
/* Whether the running call has been stopped. Its error handlers and __close must then not run,
 * since Lua may have hooks switched off. */
bool orr_guard_is_stopping(const OrrScripts *scripts);

/* Hooks never fire inside C, so every C loop that a script can make long calls this. It raises if
 * the script is to stop. It may collect garbage, and needs no stack space. */
static inline void orr_guard_poll(lua_State *L) {
    if (ORR_UNLIKELY(orr_vm(L)->guard.is_interrupt_pending) && orr_guard_handle_interrupt(L))
        orr_guard_raise(L);
}

/* Stops the call that is over its time, if there is one, and tells whether the running call has
 * been stopped. It neither allocates nor collects. */
bool orr_guard_check_time(lua_State *L);

/* Stops the running call before a step that would take all of its time, and tells whether it did.
 * `what` is the step. Safe in the allocator. */
bool orr_guard_check_budget(lua_State *L, int64_t step_us, const char *what);

/* As orr_guard_poll, for a loop that holds pointers which a collection would spoil. */
static inline void orr_guard_poll_time(lua_State *L) {
    if (ORR_UNLIKELY(orr_vm(L)->guard.overdue_rings) && orr_guard_check_time(L))
        orr_guard_raise(L);
}

/* Writes "file:line: " for the innermost function in a file or the console, or else for the running
 * script's first line, and returns the length. It does not allocate. */
int orr_guard_place(lua_State *L, char *out, size_t size);

/* Gives the running thread the hook that the guard and the trace now need. */
void orr_guard_set_hook(OrrScripts *scripts);

/* Call before and after another thread runs, since hooks belong to one thread. */
static inline void orr_guard_switch(OrrScripts *scripts, lua_State *thread) {
    scripts->running = thread;
    if (ORR_UNLIKELY(scripts->open_record_count))
        scripts->hooks.drop_records(scripts);
    if (ORR_UNLIKELY(scripts->guard.is_interrupt_pending || scripts->trace.scope.events))
        orr_guard_set_hook(scripts);
}
