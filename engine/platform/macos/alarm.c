/* There are no timers of a thread's own time, so a watchdog sends it SIGUSR2. */
#include "platform/alarm.h"
#include "core/memory.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

typedef struct Watchdog {
    pthread_t watched, thread;
    _Atomic int64_t period_us; /* 0 while it is stopped. */
    atomic_bool must_quit;
    int64_t rung;
} Watchdog;

static _Thread_local OrrAlarm *volatile started; /* NOLINT(*-avoid-non-const-global-variables) */

int64_t orr_alarm_now_us(void) {
    return (int64_t)(clock_gettime_nsec_np(CLOCK_THREAD_CPUTIME_ID) / 1000);
}

static void on_signal(ORR_UNUSED int signal) {
    int saved = errno;
    OrrAlarm *alarm = started;
    Watchdog *dog = alarm ? alarm->timer : NULL;
    if (dog && orr_alarm_now_us() - dog->rung >= dog->period_us) {
        dog->rung = orr_alarm_now_us();
        alarm->ring(alarm->user);
    }
    errno = saved;
}

static void *watch(void *user) {
    enum { LONGEST_US = 10000 };
    for (Watchdog *dog = user; !dog->must_quit;) {
        int64_t period = dog->period_us;
        usleep((useconds_t)(period ? period : LONGEST_US));
        if (dog->period_us)
            pthread_kill(dog->watched, SIGUSR2);
    }
    return NULL;
}

static bool create_watchdog(OrrAlarm *alarm) {
    orr_alarm_free(alarm);
    Watchdog *dog = alarm->timer = orr_alloc(1, sizeof *dog);
    dog->watched = pthread_self();
    if (sigaction(SIGUSR2, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART},
                  NULL) == 0 &&
        pthread_create(&dog->thread, NULL, watch, dog) == 0)
        alarm->thread = (uintptr_t)dog->watched;
    else
        free(dog);
    return alarm->thread;
}

bool orr_alarm_start(OrrAlarm *alarm, int64_t period_us) {
    if (alarm->thread != (uintptr_t)pthread_self() && !create_watchdog(alarm))
        return false;
    started = alarm;
    ((Watchdog *)alarm->timer)->period_us = period_us;
    return true;
}

void orr_alarm_stop(OrrAlarm *alarm) {
    started = started == alarm ? NULL : started;
    if (alarm->thread)
        ((Watchdog *)alarm->timer)->period_us = 0;
}

void orr_alarm_free(OrrAlarm *alarm) {
    Watchdog *dog = alarm->timer;
    if (!alarm->thread)
        return;
    orr_alarm_stop(alarm);
    dog->must_quit = true;
    pthread_join(dog->thread, NULL);
    free(dog);
    alarm->thread = 0;
}
