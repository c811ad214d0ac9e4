#include "platform/alarm.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#define ALARM_SIGNAL (SIGRTMIN + 3)

static void on_signal(ORR_UNUSED int signal, siginfo_t *info, ORR_UNUSED void *context) {
    int saved = errno;
    const OrrAlarm *alarm = info->si_value.sival_ptr;
    if (info->si_code == SI_TIMER)
        alarm->ring(alarm->user);
    errno = saved;
}

static bool create_timer(OrrAlarm *alarm) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = ALARM_SIGNAL,
                             .sigev_value.sival_ptr = alarm};
    event._sigev_un._tid = gettid();
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, ALARM_SIGNAL);
    orr_alarm_free(alarm);
    if (sigaction(ALARM_SIGNAL, &action, NULL) != 0 ||
        pthread_sigmask(SIG_UNBLOCK, &signals, NULL) != 0 ||
        timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &alarm->timer) != 0)
        return false;
    alarm->thread = (uintptr_t)event._sigev_un._tid;
    return true;
}

static bool set_period(const OrrAlarm *alarm, int64_t period_us) {
    struct timespec period = {period_us / 1000000, period_us % 1000000 * 1000};
    return timer_settime(alarm->timer, 0, &(struct itimerspec){period, period}, NULL) == 0;
}

bool orr_alarm_start(OrrAlarm *alarm, int64_t period_us) {
    return (alarm->thread == (uintptr_t)gettid() || create_timer(alarm)) &&
           set_period(alarm, period_us);
}

void orr_alarm_stop(OrrAlarm *alarm) {
    if (alarm->thread)
        set_period(alarm, 0);
}

void orr_alarm_free(OrrAlarm *alarm) {
    if (alarm->thread)
        timer_delete(alarm->timer);
    alarm->thread = 0;
}

int64_t orr_alarm_now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}
