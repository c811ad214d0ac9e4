#include "script/vm/guard.h"
#include "script/vm/collector.h"
#include "script/vm/invoke.h"
#include "script/vm/memory.h"
#include "script/vm/sources.h"
#include "script/vm/stage_state.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* In multiples of the time limit. */
enum {
    SET_UP_ALLOWANCE = 10,
    FRAME_ALLOWANCE = 10,
    MOST_REFUND = 15, /* What a call can be given back for other scripts that it ran into. */
};

static int64_t limit_us(const OrrScripts *scripts) {
    return scripts->desc.time_limit_ms * 1000;
}

static int64_t time_taken(const OrrInvocation *call, int64_t now) {
    return call->noticed ? now - call->noticed - call->refund : 0;
}

static int64_t allowance(const OrrScripts *scripts, const OrrInvocation *call) {
    /* Until one has run away with it, an entity's Init may use the time of the scene's set-up. */
    bool is_set_up = !orr_stage(scripts)->is_set_up &&
                     (call == scripts->invocations || !scripts->invocations[0].refund);
    if (!is_set_up)
        return limit_us(scripts) * (scripts->guard.loading_levels ? SET_UP_ALLOWANCE : 1);
    return SET_UP_ALLOWANCE * limit_us(scripts) -
           (scripts->guard.call_start - scripts->guard.frame_start);
}

/* The depth of the outermost call that is over its time, or -1. */
static int find_overdue(const OrrScripts *scripts, int64_t now) {
    for (int i = 0; i < scripts->depth; i++) {
        const OrrInvocation *call = &scripts->invocations[i];
        if (call->timing == ORR_OWN_TIME && time_taken(call, now) > allowance(scripts, call))
            return i;
    }
    return -1;
}

static bool frame_is_overdue(const OrrScripts *scripts, int64_t now) {
    return orr_stage(scripts) && orr_stage(scripts)->is_set_up &&
           now - scripts->guard.frame_start > FRAME_ALLOWANCE * limit_us(scripts);
}

/* A thread has one hook, which the guard shares with a trace. */
static void hook(lua_State *L, lua_Debug *event) {
    OrrScripts *scripts = orr_vm(L);
    int events = scripts->trace.scope.events;
    if (events)
        scripts->hooks.trace(L, event);
    if (event->event == LUA_HOOKCOUNT
            ? events & LUA_MASKCOUNT && !scripts->guard.is_interrupt_pending
            : events)
        return;
    lua_sethook(L, hook, scripts->trace.scope.events, 1);
    if (event->event != LUA_HOOKCOUNT)
        orr_guard_set_hook(scripts);
    else if (scripts->guard.is_interrupt_pending && orr_guard_handle_interrupt(L))
        orr_guard_raise(L);
}

void orr_guard_set_hook(OrrScripts *scripts) {
    lua_sethook(scripts->running, hook, scripts->trace.scope.events, 1);
    atomic_signal_fence(memory_order_seq_cst);
    if (scripts->guard.is_interrupt_pending)
        orr_guard_request_interrupt(scripts);
}

void orr_guard_request_interrupt(OrrScripts *scripts) {
    scripts->guard.is_interrupt_pending = true;
    lua_sethook(scripts->running, hook, LUA_MASKCOUNT | scripts->trace.scope.events, 1);
}

/* Lua follows a chain of __call with no hook, and never sees that it is a cycle. So while a call is
 * overdue, the name that Lua looks up is one that no metatable has, and the loop ends in an error.
 */
static void allow_call_metamethod(OrrScripts *scripts, bool is_allowed) {
    static const OrrLuaString no_name;
    if (scripts->guard.call_name)
        scripts->global->event_names[ORR_LUA_CALL_EVENT] =
            is_allowed ? scripts->guard.call_name : &no_name;
}

void orr_guard_open(lua_State *L) {
    orr_vm(L)->guard.call_name = orr_vm(L)->global->event_names[ORR_LUA_CALL_EVENT];
}

void orr_guard_end_stop(OrrScripts *scripts) {
    scripts->guard.stopped = 0;
    allow_call_metamethod(scripts, true);
}

/* A call's time counts from the first ring that finds it, so entering one reads no clock. */
static void ring(void *user) {
    OrrScripts *scripts = user;
    OrrGuard *guard = &scripts->guard;
    int64_t now = orr_alarm_now_us();
    int depth = scripts->depth;
    if (orr_collector_watch(scripts, now))
        orr_guard_request_interrupt(scripts);
    if (guard->is_unlimited || !depth)
        return;
    if (!scripts->invocations[0].noticed)
        guard->call_start = now;
    for (int i = 0; i < depth; i++)
        if (!scripts->invocations[i].noticed)
            scripts->invocations[i].noticed = now;
    OrrAssetId file = scripts->invocations[depth - 1].actor.file;
    guard->samples[file % ORR_COUNT(guard->samples)].file = file;
    guard->samples[file % ORR_COUNT(guard->samples)].count++;
    bool is_overdue = find_overdue(scripts, now) >= 0;
    guard->overdue_rings += is_overdue && !guard->stopped;
    allow_call_metamethod(scripts, !guard->stopped && !is_overdue);
    if (guard->stopped || is_overdue || frame_is_overdue(scripts, now))
        orr_guard_request_interrupt(scripts);
}

static bool start_alarm(OrrScripts *scripts) {
    return orr_alarm_start(&scripts->guard.alarm, ORR_CLAMP(limit_us(scripts) / 20, 1000, 10000));
}

bool orr_guard_init(OrrScripts *scripts, OrrError *err) {
    scripts->guard.alarm = (OrrAlarm){.ring = ring, .user = scripts};
    bool ok = start_alarm(scripts);
    orr_alarm_stop(&scripts->guard.alarm);
    return ok || ORR_FAIL(err, ORR_ERROR_SYSTEM, "the system gave no timer for the time limit");
}

/* Between `end` and `begin`, frame_start holds minus the time that the frame has used. */
void orr_guard_begin(OrrScripts *scripts) {
    scripts->guard.frame_start += orr_alarm_now_us();
    start_alarm(scripts);
}

void orr_guard_end(OrrScripts *scripts) {
    orr_alarm_stop(&scripts->guard.alarm);
    scripts->guard.frame_start -= orr_alarm_now_us();
}

void orr_guard_restart_deadline(OrrScripts *scripts) {
    for (int depth = 0; depth < scripts->depth && !scripts->guard.stopped; depth++)
        scripts->invocations[depth].noticed = 0;
    allow_call_metamethod(scripts, true);
}

void orr_guard_new_frame(OrrScripts *scripts) {
    scripts->guard.frame_start = scripts->runs ? orr_alarm_now_us() : 0;
    scripts->guard.printed = 0;
    memset(scripts->guard.samples, 0, sizeof scripts->guard.samples);
}

bool orr_guard_is_stopping(const OrrScripts *scripts) {
    return scripts->guard.stopped;
}

int orr_guard_place(lua_State *L, char *out, size_t size) {
    enum { DEEPEST = 32 };
    const OrrScripts *scripts = orr_vm(L);
    lua_Debug frame;
    for (int level = 0; level < DEEPEST && lua_getstack(L, level, &frame); level++) {
        orr_lua_frame_place(L, &frame);
        if (frame.currentline > 0 &&
            (frame.source[0] == '@' || strcmp(frame.source, ORR_CONSOLE_CHUNK) == 0))
            return snprintf(out, size, "%s:%d: ", frame.short_src, frame.currentline);
    }
    return snprintf(out, size, "%.*s:1: ", LUA_IDSIZE,
                    orr_files_name(scripts, orr_invoke_actor(scripts).file));
}

void orr_guard_stop(lua_State *L, int depth, const char *format, ...) {
    OrrGuard *guard = &orr_vm(L)->guard;
    if (guard->stopped) { /* The first place and reason stand. */
        guard->stopped = ORR_MIN(guard->stopped, depth + 1);
        return;
    }
    guard->stopped = depth + 1;
    orr_vm(L)->unrepeatable_events++;
    int length = guard->cause_at = orr_guard_place(L, guard->reason, sizeof guard->reason);
    va_list args;
    va_start(args, format);
    vsnprintf(guard->reason + length, sizeof guard->reason - (size_t)length, format, args);
    va_end(args);
}

void orr_guard_move_stop(OrrScripts *scripts, const char *file, int line) {
    OrrGuard *guard = &scripts->guard;
    char cause[sizeof guard->reason - LUA_IDSIZE - 16];
    snprintf(cause, sizeof cause, "%s", guard->reason + guard->cause_at);
    guard->cause_at = snprintf(guard->reason, LUA_IDSIZE + 16, "%.*s:%d: ", LUA_IDSIZE, file, line);
    memcpy(guard->reason + guard->cause_at, cause, strlen(cause) + 1);
}

/* Blames the innermost call that took most of the overdue one's time. */
static void judge_call(lua_State *L, int overdue, int64_t now) {
    OrrScripts *scripts = orr_vm(L);
    OrrInvocation *calls = scripts->invocations;
    int culprit = overdue;
    for (int i = overdue + 1; i < scripts->depth; i++)
        if (calls[i].timing == ORR_OWN_TIME &&
            time_taken(&calls[i], now) * 2 > time_taken(&calls[overdue], now))
            culprit = i;
    bool is_set_up = allowance(scripts, &calls[overdue]) > limit_us(scripts) ||
                     (culprit == 0 && !orr_stage(scripts)->is_set_up);
    int64_t refund = time_taken(&calls[culprit], now);
    for (int i = 0; i < culprit; i++) {
        if (calls[i].timing == ORR_OWN_TIME && calls[i].refund > MOST_REFUND * limit_us(scripts))
            culprit = i; /* It keeps making scripts that run away. */
        calls[i].refund += refund;
    }
    orr_guard_stop(L, culprit, "stopped: %s ran over the time limit of %lld ms (--time-limit%s)",
                   is_set_up ? "the set-up" : "the script",
                   (long long)scripts->desc.time_limit_ms * (is_set_up ? SET_UP_ALLOWANCE : 1),
                   is_set_up ? ", times ten" : "");
}

/* No one call is at fault, so the file that took the most is, with all of its instances. */
static void judge_frame(lua_State *L) {
    OrrScripts *scripts = orr_vm(L);
    OrrGuard *guard = &scripts->guard;
    size_t most = 0, printed = guard->printed;
    for (size_t i = 1; i < ORR_COUNT(guard->samples); i++)
        if (guard->samples[i].count > guard->samples[most].count)
            most = i;
    OrrAssetId file = guard->samples[most].count ? guard->samples[most].file : 0;
    char reason[160];
    snprintf(
        reason, sizeof reason,
        "stopped: a frame's calls ran over their time limit of %lld ms together (--time-limit, "
        "times ten), and this script took the most",
        (long long)scripts->desc.time_limit_ms * FRAME_ALLOWANCE);
    orr_guard_new_frame(scripts);
    guard->printed = printed;
    if (file)
        scripts->hooks.stop_actor(L, (OrrActor){.file = file}, reason);
}

bool orr_guard_handle_interrupt(lua_State *L) {
    OrrScripts *scripts = orr_vm(L);
    OrrGuard *guard = &scripts->guard;
    if (!guard->stopped && !guard->is_unlimited) {
        guard->is_interrupt_pending = false;
        guard->overdue_rings = 0;
        guard->is_unlimited = true;
        atomic_signal_fence(memory_order_seq_cst);
        allow_call_metamethod(scripts, true);
        int64_t now = orr_alarm_now_us();
        int overdue = find_overdue(scripts, now);
        if (guard->is_collector_stalled)
            orr_collector_collect(L);
        if (overdue >= 0)
            judge_call(L, overdue, now);
        else if (frame_is_overdue(scripts, now))
            judge_frame(L);
        else if (guard->is_over_memory)
            orr_memory_enforce(L);
        /* Judging is mostly the engine's time. Half is charged, so that it cannot go on for ever.
         */
        int64_t taken = orr_alarm_now_us() - now;
        for (int i = 0; i < scripts->depth && scripts->invocations[i].noticed; i++)
            scripts->invocations[i].noticed += taken / 2;
        atomic_signal_fence(memory_order_seq_cst);
        guard->is_unlimited = false;
    }
    if (guard->stopped)
        orr_guard_request_interrupt(scripts);
    return guard->stopped;
}

int orr_guard_raise(lua_State *L) {
    lua_checkstack(L, 1);
    lua_pushstring(L, orr_vm(L)->guard.reason);
    return lua_error(L);
}

bool orr_guard_check_time(lua_State *L) {
    OrrScripts *scripts = orr_vm(L);
    OrrGuard *guard = &scripts->guard;
    if (guard->is_unlimited)
        return false;
    if (guard->overdue_rings && !guard->stopped) {
        int64_t now = orr_alarm_now_us();
        int overdue = find_overdue(scripts, now);
        guard->overdue_rings = 0;
        if (overdue >= 0)
            judge_call(L, overdue, now);
    }
    return guard->stopped;
}

bool orr_guard_check_budget(lua_State *L, int64_t step_us, const char *what) {
    OrrScripts *scripts = orr_vm(L);
    int depth = orr_invoke_answerable(scripts, scripts->depth - 1);
    if (step_us <= ORR_MAX(allowance(scripts, &scripts->invocations[depth]), limit_us(scripts)))
        return false;
    orr_guard_stop(L, depth, "stopped: %s would run over the time limit of %lld ms (--time-limit)",
                   what, (long long)scripts->desc.time_limit_ms);
    orr_guard_request_interrupt(scripts);
    return true;
}

bool orr_call_check_time(OrrCall *call, OrrError *err) {
    return ORR_LIKELY(!call->scripts->guard.is_interrupt_pending) ||
           !orr_guard_check_time(call->scripts->running) ||
           ORR_FAIL(err, ORR_ERROR_TIMEOUT, "the script ran over its time limit");
}

uint64_t orr_scripts_unrepeatable_events(const OrrScripts *scripts) {
    return scripts->unrepeatable_events;
}
