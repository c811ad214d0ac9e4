/* Interrupts a thread every so often while it computes. It counts the thread's own processor time,
 * so a busy machine, a blocked pipe or a debugger sets nothing off. On Linux it uses the signal
 * SIGRTMIN+3. */
#pragma once
#include "core/base.h"

/* Set `ring` and `user` and leave the rest zero. It must not move once started. */
typedef struct OrrAlarm {
    void (*ring)(void *user); /* Runs as a signal handler, while the thread that started the alarm
                                 is stopped. */
    void *user;
    void *timer;
    uintptr_t thread; /* That the timer belongs to, or 0 if there is none. */
} OrrAlarm;

bool orr_alarm_start(OrrAlarm *alarm, int64_t period_us);
void orr_alarm_stop(OrrAlarm *alarm);
void orr_alarm_free(OrrAlarm *alarm);

/* The calling thread's processor time. Safe in `ring`. */
int64_t orr_alarm_now_us(void);
