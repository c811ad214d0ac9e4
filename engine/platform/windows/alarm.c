/* There are no signals, so a watchdog suspends the thread, and rings in its stead. */
#include "platform/alarm.h"
#include "platform/windows/win32.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct Watchdog {
    OrrAlarm *alarm;
    HANDLE watched, thread, quit;
    _Atomic int64_t period_us; /* 0 while it is stopped. */
} Watchdog;

/* On a watchdog, the thread whose time counts. */
static _Thread_local HANDLE watched; /* NOLINT(*-avoid-non-const-global-variables) */

int64_t orr_alarm_now_us(void) {
    FILETIME times[4];
    GetThreadTimes(watched ? watched : GetCurrentThread(), &times[0], &times[1], &times[2],
                   &times[3]);
    uint64_t ticks = 0;
    for (int i = 2; i < 4; i++)
        ticks += (uint64_t)times[i].dwHighDateTime << 32 | times[i].dwLowDateTime;
    return (int64_t)(ticks / 10) + 1; /* Never 0, which callers take for no time. */
}

static DWORD WINAPI watch(void *user) {
    enum { MILLISECONDS = 10 }; /* The system counts a thread's time no more finely. */
    Watchdog *dog = user;
    watched = dog->watched;
    for (int64_t rung = 0; WaitForSingleObject(dog->quit, MILLISECONDS) == WAIT_TIMEOUT;) {
        int64_t period = dog->period_us;
        if (!period || orr_alarm_now_us() - rung < period ||
            SuspendThread(dog->watched) == (DWORD)-1)
            continue;
        CONTEXT context = {.ContextFlags = CONTEXT_CONTROL};
        /* It has surely stopped only once this returns. */
        if (GetThreadContext(dog->watched, &context) && dog->period_us)
            dog->alarm->ring(dog->alarm->user);
        rung = orr_alarm_now_us();
        ResumeThread(dog->watched);
    }
    return 0;
}

static bool create_watchdog(OrrAlarm *alarm) {
    orr_alarm_free(alarm);
    Watchdog *dog = alarm->timer = orr_alloc(1, sizeof *dog);
    dog->alarm = alarm;
    alarm->thread = GetCurrentThreadId();
    if ((dog->watched =
             OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT | THREAD_QUERY_INFORMATION,
                        FALSE, GetCurrentThreadId())) &&
        (dog->quit = CreateEventW(NULL, TRUE, FALSE, NULL)) &&
        (dog->thread = CreateThread(NULL, 0, watch, dog, 0, NULL)))
        return true;
    orr_alarm_free(alarm);
    return false;
}

bool orr_alarm_start(OrrAlarm *alarm, int64_t period_us) {
    if (alarm->thread != GetCurrentThreadId() && !create_watchdog(alarm))
        return false;
    ((Watchdog *)alarm->timer)->period_us = period_us;
    return true;
}

void orr_alarm_stop(OrrAlarm *alarm) {
    if (alarm->thread)
        ((Watchdog *)alarm->timer)->period_us = 0;
}

void orr_alarm_free(OrrAlarm *alarm) {
    Watchdog *dog = alarm->timer;
    if (!alarm->thread)
        return;
    orr_alarm_stop(alarm);
    if (dog->thread && SetEvent(dog->quit))
        WaitForSingleObject(dog->thread, INFINITE);
    const HANDLE handles[] = {dog->watched, dog->thread, dog->quit};
    for (size_t i = 0; i < ORR_COUNT(handles); i++)
        if (handles[i])
            CloseHandle(handles[i]);
    free(dog);
    alarm->thread = 0;
}
