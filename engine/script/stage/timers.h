/* Private to script/. Timers and tasks. Each is the struct of the object that scripts hold. */
#pragma once
#include "script/bind/bridge.h"
#include "script/stage/stage.h"

/* The object's user values. */
enum { ORR_TIMER_FUNCTION = 1, ORR_TIMER_THREAD, ORR_TIMER_USER_VALUES = ORR_TIMER_THREAD };

typedef enum OrrTimerState {
    ORR_TIMER_ENDED, /* Fired, finished or cancelled. */
    ORR_TIMER_QUEUED,
    ORR_TIMER_RUNNING,
    ORR_TIMER_HELD, /* It failed, or came due while its owner was paused. */
} OrrTimerState;

struct OrrTimer {
    OrrTimerKind kind;
    OrrTimerState state;
    bool has_failed, is_unscaled;
    bool has_instance; /* Else it is listed with the scene's, and ends with any entity that owns it.
                        */
    /* A trial can reach the running stage's timers, and must leave them be. */
    const OrrStage *stage;
    OrrActor owner;            /* With no entity, it is the scene's. */
    uint32_t place;            /* In the queue. */
    OrrTimer *next, *previous; /* Among its owner's. */
    double start, seconds;     /* The nth firing is due at start + n * seconds. */
    double firings, due;
    uint64_t order; /* Breaks ties: first made, first run. */
};

static inline OrrTimer *orr_to_timer(lua_State *L, int index) {
    return (OrrTimer *)((OrrObject *)lua_touserdata(L, index))->data;
}

static inline double orr_timer_now(const OrrStage *stage, const OrrTimer *timer) {
    return timer->is_unscaled ? stage->clock.unscaled_time : stage->clock.time;
}

/* For tween.lua: the time by the running task's clock. */
int orr_task_time(lua_State *L);

void orr_timer_cancel(lua_State *L, OrrTimer *timer);
void orr_timer_hold(OrrStage *stage, OrrTimer *timer);
/* Lets a held timer go on, without the firings that it missed. A task that failed ends. */
void orr_timer_release(lua_State *L, OrrTimer *timer);
/* After its times or its order have been changed. */
void orr_timer_requeue(OrrStage *stage, OrrTimer *timer);
/* Moves the timer on top from another stage to the current one, starting now. */
void orr_timer_adopt(lua_State *L, bool is_late);
