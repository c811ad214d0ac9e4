#include "script/stage/timers.h"
#include "script/bind/bridge.h"
#include "script/profiler.h"
#include "script/stage/definition.h"
#include "script/stage/instances.h"
#include "script/vm/invoke.h"

#include <math.h>

enum { MAX_TIMERS = 2000000 };

/* A timer for 0.5 s must not miss frame 30 by a rounding error. */
#define TOLERANCE 1e-7

static bool is_before(const OrrTimer *a, const OrrTimer *b) {
    double gap = b->due - a->due;
    return gap > TOLERANCE / 100 || (gap >= -TOLERANCE / 100 && a->order < b->order);
}

/* Puts the timer where it belongs in the queue, starting from the vacant `place`. */
static void settle(OrrStage *stage, OrrTimer *timer, size_t place) {
    OrrTimer **queue = stage->queues[timer->is_unscaled].items;
    size_t count = stage->queues[timer->is_unscaled].count;
    for (size_t other;; place = other) {
        other = place * 2 + 1;
        if (other + 1 < count && is_before(queue[other + 1], queue[other]))
            other++;
        if (other >= count || !is_before(queue[other], timer))
            break;
        (queue[place] = queue[other])->place = (uint32_t)place;
    }
    for (; place > 0 && is_before(timer, queue[(place - 1) / 2]); place = (place - 1) / 2)
        (queue[place] = queue[(place - 1) / 2])->place = (uint32_t)place;
    (queue[place] = timer)->place = (uint32_t)place;
}

/* The queue has room for every active timer. */
static void enqueue(OrrStage *stage, OrrTimer *timer) {
    timer->state = ORR_TIMER_QUEUED;
    timer->due = timer->start + (timer->firings + 1) * timer->seconds;
    if (timer->seconds < 2 * TOLERANCE) /* No time at all means the next frame. */
        timer->due = orr_timer_now(stage, timer) + 2 * TOLERANCE;
    settle(stage, timer, stage->queues[timer->is_unscaled].count++);
}

static void dequeue(OrrStage *stage, OrrTimer *timer, OrrTimerState state) {
    if (timer->state == ORR_TIMER_QUEUED) {
        OrrTimer *last =
            stage->queues[timer->is_unscaled].items[--stage->queues[timer->is_unscaled].count];
        if (last != timer)
            settle(stage, last, timer->place);
    }
    timer->state = state;
}

void orr_timer_hold(OrrStage *stage, OrrTimer *timer) {
    dequeue(stage, timer, ORR_TIMER_HELD);
}

void orr_timer_requeue(OrrStage *stage, OrrTimer *timer) {
    dequeue(stage, timer, ORR_TIMER_HELD);
    enqueue(stage, timer);
}

void orr_timer_release(lua_State *L, OrrTimer *timer) {
    OrrStage *stage = orr_stage(orr_vm(L));
    if (timer->state != ORR_TIMER_HELD)
        return;
    if (timer->kind == ORR_TIMER_TASK && timer->has_failed) {
        orr_timer_cancel(L, timer);
        return;
    }
    if (timer->kind == ORR_TIMER_EVERY && timer->seconds > 0)
        timer->firings =
            floor((orr_timer_now(stage, timer) + TOLERANCE - timer->start) / timer->seconds);
    enqueue(stage, timer);
}

static OrrScriptInstance *owner_of(OrrStage *stage, const OrrTimer *timer) {
    return &stage->instances
                .items[timer->has_instance ? orr_instance_find(stage, timer->owner) : 0];
}

void orr_timer_cancel(lua_State *L, OrrTimer *timer) {
    OrrStage *stage = orr_stage(orr_vm(L));
    if (timer->state == ORR_TIMER_ENDED || timer->stage != stage)
        return;
    dequeue(stage, timer, ORR_TIMER_ENDED);
    *(timer->previous ? &timer->previous->next : &owner_of(stage, timer)->timers) = timer->next;
    if (timer->next)
        timer->next->previous = timer->previous;
    stage->timer_count--;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_TIMERS);
    lua_rawgetp(L, -1, timer);
    lua_pushnil(L);
    lua_setiuservalue(L, -2, ORR_TIMER_THREAD);
    lua_pushnil(L);
    lua_rawsetp(L, -3, timer);
    lua_pop(L, 2);
}

/* Runs the task whose thread is on top until it waits. Returns lua_resume's status, with an
 * explained error pushed if that is one. */
static int resume(lua_State *L, OrrTimer *timer) {
    OrrScripts *scripts = orr_vm(L);
    lua_State *thread = lua_tothread(L, -1);
    int base = lua_gettop(L);
    if (!orr_invoke_enter(L, scripts, (OrrInvocation){.actor = timer->owner, .what = "a task"}))
        return LUA_ERRRUN;
    OrrTimer *outer = scripts->task;
    lua_State *outer_thread = scripts->task_thread;
    int result_count;
    timer->start = orr_timer_now(orr_stage(scripts), timer);
    timer->seconds = 0; /* A bare coroutine.yield() waits for the next frame. */
    scripts->task = timer;
    scripts->task_thread = thread;
    orr_guard_switch(scripts, thread);
    OrrAssetId caller = orr_costs_switch(scripts->costs, timer->owner.file);
    int status = lua_resume(thread, L, 0, &result_count);
    orr_costs_switch(scripts->costs, caller);
    orr_guard_switch(scripts, L);
    scripts->task = outer;
    scripts->task_thread = outer_thread;
    if (status == LUA_YIELD)
        lua_pop(thread, result_count);
    if (status > LUA_YIELD)
        lua_xmove(thread, L, 1);
    if (status > LUA_YIELD && status != LUA_ERRMEM) {
        lua_pushcfunction(L, orr_invoke_explain_other);
        lua_insert(L, -2);
        lua_pushvalue(L, -3);
        lua_pcall(L, 2, 1, 0);
    }
    return orr_invoke_leave_slowly(L, status, base) ? status : LUA_ERRRUN;
}

/* The timer's object is on top, where it keeps the timer alive even if that is cancelled. */
static void fire(lua_State *L, OrrTimer *timer) {
    OrrStage *stage = orr_stage(orr_vm(L));
    int object = lua_gettop(L);
    bool ok, is_done = timer->kind == ORR_TIMER_AFTER;
    dequeue(stage, timer, ORR_TIMER_RUNNING);
    if (timer->kind == ORR_TIMER_TASK) {
        lua_getiuservalue(L, object, ORR_TIMER_THREAD);
        int status = resume(L, timer);
        ok = status <= LUA_YIELD;
        is_done = status == LUA_OK;
    } else {
        timer->firings++;
        lua_getiuservalue(L, object, ORR_TIMER_FUNCTION);
        ok = orr_invoke(L, (OrrInvocation){.actor = timer->owner, .what = "a timer"}, 0, 0);
    }
    if ((timer->has_failed = !ok))
        orr_instance_fail(L, timer->has_instance ? timer->owner : (OrrActor){0});
    if (is_done)
        orr_timer_cancel(L, timer);
    else if (timer->state == ORR_TIMER_RUNNING && ok)
        enqueue(stage, timer);
    else if (timer->state == ORR_TIMER_RUNNING)
        timer->state = ORR_TIMER_HELD;
    lua_settop(L, object);
}

bool orr_timer_has_lost_entity(const OrrWorld *world, const OrrTimer *timer) {
    return !timer->has_instance && timer->owner.entity.index &&
           !orr_entity_is_alive(world, timer->owner.entity);
}

static void fire_due(lua_State *L, ORR_UNUSED void *user) {
    OrrStage *stage = orr_stage(orr_vm(L));
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_TIMERS);
    for (size_t i = 0; i < ORR_COUNT(stage->queues); i++) {
        while (stage->queues[i].count) {
            OrrTimer *timer = stage->queues[i].items[0];
            if (timer->due > orr_timer_now(stage, timer) + TOLERANCE)
                break;
            if (orr_timer_has_lost_entity(orr_vm(L)->world, timer)) {
                orr_timer_cancel(L, timer);
            } else if (owner_of(stage, timer)->state == ORR_INSTANCE_PAUSED) {
                orr_timer_hold(stage, timer);
            } else {
                lua_rawgetp(L, -1, timer);
                fire(L, timer);
                lua_pop(L, 1);
            }
        }
    }
    lua_pop(L, 1);
}

void orr_scripts_run_timers(OrrScripts *scripts) {
    orr_costs_begin_part(scripts, ORR_COST_TIMERS);
    if (orr_stage(scripts)->timer_count)
        orr_vm_run(scripts, fire_due, NULL);
}

/* Nothing tells a timer when an entity with no script goes, so they are looked over now and then.
 */
static void sweep(lua_State *L, OrrStage *stage) {
    stage->timers_until_sweep = 64;
    for (OrrTimer *timer = stage->instances.items[0].timers, *next; timer; timer = next) {
        next = timer->next;
        if (orr_timer_has_lost_entity(orr_vm(L)->world, timer))
            orr_timer_cancel(L, timer);
        else
            stage->timers_until_sweep++;
    }
}

/* Its object is on top, and the queue has room for it. */
static void join_stage(lua_State *L, OrrTimer *timer) {
    OrrStage *stage = orr_stage(orr_vm(L));
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_TIMERS);
    lua_pushvalue(L, -2);
    lua_rawsetp(L, -2, timer); /* The last step that can fail. */
    lua_pop(L, 1);
    OrrScriptInstance *owner = owner_of(stage, timer);
    if ((timer->next = owner->timers))
        timer->next->previous = timer;
    owner->timers = timer;
    timer->previous = NULL;
    timer->stage = stage;
    stage->timer_count++;
}

void orr_timer_adopt(lua_State *L, bool is_late) {
    OrrStage *stage = orr_stage(orr_vm(L));
    OrrTimer *timer = orr_to_timer(L, -1);
    timer->state = ORR_TIMER_ENDED;
    if (timer->has_instance && !orr_instance_find(stage, timer->owner))
        return;
    if (!ORR_HEAP_RESERVE(&orr_vm(L)->heap, stage->queues[timer->is_unscaled],
                          stage->timer_count + 1))
        orr_vm_out_of_memory(L);
    join_stage(L, timer);
    timer->start = orr_timer_now(stage, timer);
    timer->order = is_late ? stage->next_timer_order++ : timer->order;
    enqueue(stage, timer);
}

static void start_thread(lua_State *L, int object) {
    lua_State *thread = lua_newthread(L);
    lua_getiuservalue(L, object, ORR_TIMER_FUNCTION);
    lua_xmove(L, thread, 1);
    lua_setiuservalue(L, object, ORR_TIMER_THREAD);
}

/* A script that is ending, or has ended, can only mean it for the scene. */
static void choose_owner(OrrScripts *scripts, const OrrTimerDesc *desc, OrrTimer *timer) {
    const OrrStage *stage = orr_stage(scripts);
    timer->owner = orr_invoke_actor(scripts);
    if (desc->has_owner) {
        timer->owner.entity = desc->owner;
        return;
    }
    uint32_t number = orr_instance_find(stage, timer->owner);
    timer->has_instance = number && stage->instances.items[number].state != ORR_INSTANCE_ENDING;
    if (!timer->has_instance &&
        (number || !orr_entity_is_alive(scripts->world, timer->owner.entity)))
        timer->owner.entity = ORR_ROOT;
}

bool orr_call_start_timer(OrrCall *call, const OrrTimerDesc *desc, OrrValue *out, OrrError *err) {
    OrrScripts *scripts = call->scripts;
    lua_State *L = scripts->running;
    OrrStage *stage = orr_stage(scripts);
    OrrTimerKind kind = desc->kind;
    if (stage->timer_count >= MAX_TIMERS ||
        !ORR_HEAP_RESERVE(&scripts->heap, stage->queues[desc->is_unscaled], stage->timer_count + 1))
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the scene is at its limit of %d timers and tasks",
                        MAX_TIMERS);
    OrrTimer *timer = orr_push_object(L, desc->type, sizeof *timer, ORR_TIMER_USER_VALUES);
    int object = lua_gettop(L);
    *out = (OrrValue){.type = ORR_TYPE_ANY, .ref = object};
    *timer = (OrrTimer){.kind = kind, .is_unscaled = desc->is_unscaled, .seconds = desc->seconds};
    timer->start = orr_timer_now(stage, timer);
    choose_owner(scripts, desc, timer);
    if (!timer->has_instance && timer->owner.entity.index && !stage->timers_until_sweep--)
        sweep(L, stage);
    lua_pushvalue(L, desc->function);
    lua_setiuservalue(L, object, ORR_TIMER_FUNCTION);
    if (kind == ORR_TIMER_TASK)
        start_thread(L, object);
    orr_definition_note_timer(L);
    join_stage(L, timer);
    timer->order = stage->next_timer_order++;
    if (kind == ORR_TIMER_TASK)
        fire(L, timer);
    else
        enqueue(stage, timer);
    return true;
}

void orr_call_cancel_timer(OrrCall *call, OrrTimer *timer) {
    orr_timer_cancel(call->scripts->running, timer);
}

bool orr_timer_is_active(const OrrTimer *timer) {
    return timer->state != ORR_TIMER_ENDED;
}

int orr_task_time(lua_State *L) {
    const OrrScripts *scripts = orr_vm(L);
    const OrrStage *stage = orr_stage(scripts);
    lua_pushnumber(L, scripts->task ? orr_timer_now(stage, scripts->task) : stage->clock.time);
    return 1;
}

bool orr_call_wait(OrrCall *call, double seconds, OrrError *err) {
    OrrScripts *scripts = call->scripts;
    if (scripts->running != scripts->task_thread)
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "only a task can wait: call it from the function given to StartTask");
    if (!lua_isyieldable(scripts->running))
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "a task cannot wait inside a call that the engine made, as Send, "
                        "AttachScript and require do; start another task there");
    scripts->task->seconds = seconds;
    scripts->wants_yield = true;
    return true;
}
